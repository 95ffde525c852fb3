"""Print-and-play: a game's cards, tokens, boards and rules, as a PDF or as sheets for Tabletop Simulator."""

from .packing import packed
from .pieces import PrintError

__all__ = ["PrintError", "packed"]
