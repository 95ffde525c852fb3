"""Saved games.

A save is the last resting point as plain data by name, then the moves since. It holds no position in a
flow, so it outlives edits to the content and to the engine. Names can be edited too, so it also holds a
mark of each thing that it names (`landmarks.py`), by which that is found again (`edits.py`).
"""

from .claiming import SaveFile
from .loading import OutdatedSaveError, load_playthrough, with_its_past
from .writing import save_playthrough

__all__ = ["OutdatedSaveError", "SaveFile", "load_playthrough", "save_playthrough", "with_its_past"]
