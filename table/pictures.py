"""A picture has an address only once it has been shown, and one that cannot be guessed before."""

import asyncio
import io
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from starlette.responses import Response

from ..runtime import FileError, Game, Place
from ..runtime.common.images import opened, sound_picture, upright
from ..runtime.common.pictures import PICTURE, picture_file
from .table import Table

_LONGEST_SIDE = 2_048  # enough to read a map by
_HEAVIEST = 500_000  # bytes that a phone is sent as they are
_NOTES = {"exif", "xmp", "comment", "photoshop"}  # these may say where a photo was taken


class Pictures:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._shown: dict[str, str] = {}

    def address(self, name: str) -> str:
        """Empty where there is no picture to show."""
        try:
            edition = sound_picture(self._table.root, name).stat().st_mtime_ns if name else None
        except (FileError, OSError):
            edition = None
        if edition is None:
            return ""
        key = self._table.seating.key(f"picture {edition} {name}")
        self._shown[key] = name
        return f"/picture/{key}"

    async def response(self, key: str) -> Response | None:
        try:
            data, kind = await asyncio.to_thread(_for_a_phone, self._table.root, self._shown[key], key)
        except (KeyError, FileError):
            return None
        return Response(data, media_type=kind, headers={"Cache-Control": "private, max-age=86400"})


@lru_cache(maxsize=256)
def _for_a_phone(root: Path, name: str, edition: str) -> tuple[bytes, str | None]:
    """The picture, light and without a camera's notes, and its media type. Raises `FileError`."""
    with opened(file := picture_file(root, name), name) as picture:
        if picture.format == "PNG":
            picture.load()  # its notes may come last
        moves = picture.format != "MPO" and getattr(
            picture, "is_animated", False
        )  # a camera's has frames too
        is_light = max(picture.size) <= _LONGEST_SIDE and file.stat().st_size <= _HEAVIEST
        if moves or (is_light and _NOTES.isdisjoint(picture.info)):
            return file.read_bytes(), picture.get_format_mimetype()
        upright(picture, _LONGEST_SIDE).save(copy := io.BytesIO(), "WEBP", quality=88, method=2)
    return copy.getvalue(), "image/webp"


def named(game: Game) -> Iterator[tuple[Place, str]]:
    """Each picture, with the place of what has it."""
    nodes = (node for declared in game.declared.values() for node in declared.walk())
    return ((node.place, name) for node in nodes if (name := node.text(PICTURE)))


def faults(game: Game, root: Path) -> list[str]:
    """Why each picture that cannot be shown cannot. It needs no source, and so serves for a bundle too."""
    found = []
    for place, name in named(game):
        try:
            sound_picture(root, name)
        except FileError as error:
            found.append(f"{place}: {error}")
    return found
