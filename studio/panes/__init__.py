"""What is shown beside the text: the game, the card, the odds and the map."""

from .routes import ROUTES

__all__ = ["ROUTES"]
