"""A picture or a sound has an address only once it has been shown, and one that cannot be guessed before."""

import asyncio
import io
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from starlette.responses import FileResponse, Response

from ..runtime import FileError, Game, Place
from ..runtime.common.images import inspected, is_drawing, opened, scaled
from ..runtime.common.media import check
from ..runtime.common.pictures import SOUND, files_named, last_change, media_file
from ..runtime.common.sounds import playable
from .table import Table

_LONGEST_SIDE = 2_048  # enough to read a map by
_HEAVIEST = 500_000  # bytes that a phone is sent as they are
_NOTES = {"exif", "xmp", "comment", "photoshop"}  # these may say where a photo was taken
_KEPT = {"Cache-Control": "private, max-age=86400"}
_SOUND_TYPES = {".mp3": "mpeg", ".m4a": "mp4", ".opus": "ogg"}  # the others go by their ending


class Pictures:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._shown: dict[str, str] = {}
        self._played: dict[str, str] = {}
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def address(self, name: str) -> str:
        """Empty where there is no picture to show."""
        try:
            edition = name and inspected(self._table.root, name).edition
        except FileError:
            return ""
        return edition and self._give(self._shown, f"picture {edition}", name)

    def size(self, name: str) -> tuple[int, int] | None:
        try:
            return inspected(self._table.root, name).size if name else None
        except FileError:
            return None

    def sound(self, name: str) -> str:
        """Its address. Empty where there is no sound to play."""
        try:
            return name and self._give(self._played, last_change(playable(self._table.root, name)), name)
        except FileError:
            return ""

    def _give(self, given: dict[str, str], edition: object, name: str) -> str:
        given[key := self._table.seating.key(f"{edition} {name}")] = name
        return f"/picture/{key}"

    async def response(self, key: str) -> Response | None:
        try:
            if key in self._played:
                file = playable(self._table.root, self._played[key])
                kind = _SOUND_TYPES.get(suffix := file.suffix.lower(), suffix[1:])
                return FileResponse(file, media_type=f"audio/{kind}", headers=_KEPT)
            name = self._shown[key]
            async with self._turns[key]:  # every phone asks at once, and the first has it made for all
                data, type_ = await asyncio.to_thread(_for_a_phone, self._table.root, name, key)
        except (KeyError, FileError):
            return None
        return Response(data, media_type=type_, headers=_KEPT)


@lru_cache(maxsize=256)
def _for_a_phone(root: Path, name: str, edition: str) -> tuple[bytes, str | None]:
    """The picture, light and without a camera's notes, and its media type. Raises `FileError`."""
    if not is_drawing(file := media_file(root, name)):
        with opened(file, name) as picture:
            if picture.format == "PNG":
                picture.load()  # its notes may come last
            has_frames = getattr(picture, "is_animated", False)
            moves = has_frames and picture.format != "MPO"  # a camera's has frames too
            is_light = max(picture.size) <= _LONGEST_SIDE and file.stat().st_size <= _HEAVIEST
            if moves or (is_light and _NOTES.isdisjoint(picture.info)):
                return file.read_bytes(), picture.get_format_mimetype()
    scaled(root, name, _LONGEST_SIDE).save(copy := io.BytesIO(), "WEBP", quality=88, method=2)
    return copy.getvalue(), "image/webp"


def named(game: Game) -> Iterator[tuple[Place, str, str]]:
    """The place of what has a picture or a sound, its field, and the name of the file."""
    nodes = (node for declared in game.declared.values() for node in declared.walk())
    return ((node.place, key, name) for node in nodes for key, name in files_named(node))


@lru_cache(maxsize=2)
def has_sounds(game: Game) -> bool:
    return any(key == SOUND for _, key, _ in named(game))


def faults(game: Game, root: Path) -> list[str]:
    """Why each file that cannot be used cannot. It needs no source, and so serves for a bundle too."""
    found = []
    for place, key, name in named(game):
        try:
            check(root, key, name)
        except FileError as error:
            found.append(f"{place}: {error}")
    return found
