"""Sum up the saved games that people have sent."""

from .summary import Playtests, read_playtests

__all__ = ["Playtests", "read_playtests"]
