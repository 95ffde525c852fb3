"""A picture or a sound has an address only once it has been shown, and one that cannot be guessed before."""

import io
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..runtime import FileError, Game
from ..runtime.common.images import inspected, is_drawing, opened, scaled
from ..runtime.common.media import check
from ..runtime.common.pictures import last_change, media_file
from ..runtime.common.sounds import playable
from .art import named
from .table import Table

_LONGEST_SIDE = 2_048  # enough to read a map by
_HEAVIEST = 500_000  # bytes that a phone is sent as they are
_NOTES = {"exif", "xmp", "comment", "photoshop"}  # these may say where a photo was taken
_SOUND_TYPES = {".mp3": "mpeg", ".m4a": "mp4", ".opus": "ogg"}  # the others go by their ending


class Asset(NamedTuple):
    content: bytes | Path
    media_type: str


class Pictures:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._shown: dict[str, str] = {}
        self._played: dict[str, str] = {}

    def address(self, name: str) -> str:
        try:
            edition = name and inspected(self.table.root, name).edition
        except FileError:
            return ""
        return edition and self._give(self._shown, f"picture {edition}", name)

    def size(self, name: str) -> tuple[int, int] | None:
        try:
            return inspected(self.table.root, name).size if name else None
        except FileError:
            return None

    def sound(self, name: str) -> str:
        try:
            return name and self._give(self._played, last_change(playable(self.table.root, name)), name)
        except FileError:
            return ""

    def _give(self, given: dict[str, str], edition: object, name: str) -> str:
        address = "/picture/" + self.table.seating.key(f"{edition} {name}")
        given[address] = name
        return address

    def asset(self, address: str) -> Asset | None:
        try:
            if address in self._played:
                file = playable(self.table.root, self._played[address])
                return Asset(file, "audio/" + _SOUND_TYPES.get(suffix := file.suffix.lower(), suffix[1:]))
            return _for_a_phone(self.table.root, self._shown[address], address)
        except (KeyError, FileError):
            return None


@lru_cache(maxsize=256)
def _for_a_phone(root: Path, name: str, edition: str) -> Asset:
    """The picture, light and without a camera's notes. Raises `FileError`."""
    if not is_drawing(file := media_file(root, name)):
        with opened(file, name) as picture:
            if picture.format == "PNG":
                picture.load()  # its notes may come last
            has_frames = getattr(picture, "is_animated", False)
            moves = has_frames and picture.format != "MPO"  # a camera's has frames too
            is_light = max(picture.size) <= _LONGEST_SIDE and file.stat().st_size <= _HEAVIEST
            if moves or (is_light and _NOTES.isdisjoint(picture.info)):
                return Asset(file.read_bytes(), picture.get_format_mimetype() or "")
    scaled(root, name, _LONGEST_SIDE).save(copy := io.BytesIO(), "WEBP", quality=88, method=2)
    return Asset(copy.getvalue(), "image/webp")


def faults(game: Game, root: Path) -> list[str]:
    """Why each file that cannot be used cannot. It needs no source, and so serves for a bundle too."""
    found = []
    for place, key, name in named(game):
        try:
            check(root, key, name)
        except FileError as error:
            found.append(f"{place}: {error}")
    return found
