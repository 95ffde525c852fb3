"""A project's look, for paper and screen alike. The compiler checks it, and a bundle holds it as written."""

from .theme import PLAIN, CardStyle, Theme, theme_of

__all__ = ["PLAIN", "CardStyle", "Theme", "theme_of"]
