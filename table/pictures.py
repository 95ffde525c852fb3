"""A picture has an address only once it has been shown, and one that cannot be guessed before."""

from pathlib import Path
from typing import Any

from ..runtime import FileError, Game
from ..runtime.common.pictures import picture_file
from .table import Table


class Pictures:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._shown: dict[str, str] = {}

    def address(self, name: str) -> str:
        """Empty where there is no picture to show."""
        try:
            edition = picture_file(self._table.root, name).stat().st_mtime_ns if name else None
        except (FileError, OSError):
            edition = None
        if edition is None:
            return ""
        key = self._table.seating.key(f"picture {edition} {name}")
        self._shown[key] = name
        return f"/picture/{key}"

    def file(self, key: str) -> Path | None:
        try:
            return picture_file(self._table.root, self._shown[key])
        except (KeyError, FileError):
            return None


def faults(game: Game, root: Path) -> list[str]:
    """Why each picture that cannot be shown cannot."""
    names: set[str] = set()
    nodes: list[Any] = [game.bundle["declarations"]]
    for node in nodes:
        if isinstance(node, dict):
            names.update(name for name in [node.get("picture")] if isinstance(name, str))
            nodes += node.values()
        elif isinstance(node, list):
            nodes += node
    found = []
    for name in sorted(names):
        try:
            picture_file(root, name)
        except FileError as error:
            found.append(str(error))
    return found
