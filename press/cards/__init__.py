"""Print-and-play: a game's cards, tokens, boards and rules, as a PDF or as sheets for Tabletop Simulator."""

from .packing import packed
from .pieces import PrintError
from .tabletop import tabletop_files
from .typesetting import Typesetter

__all__ = ["PrintError", "Typesetter", "packed", "tabletop_files"]
