"""A writer's pictures, made ready to print."""

import io
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import PIL
from PIL import Image

from ...runtime.caching import Cache
from ...runtime.common import drawings, images
from ...runtime.files import MEGABYTE
from .pieces import Face, Size


class Room(NamedTuple):
    """The most pixels of a picture that can show."""

    longest: int
    across: int


DOTS_PER_INCH = 300
BLEED = 3  # millimetres
IN_A_CHAPTER, IN_A_PASSAGE = Room(1_600, 1_600), Room(1_000, 1_000)

_MOST_PIXELS = 9_000
_PREPARED = Cache("picture", 512 * MEGABYTE, 2_000)


def room_on(face: Face, size: Size, *, may_be_cropped: bool) -> Room:
    """The card, or a panorama's row of them, with bleed."""
    cards = int(face.drawing["panorama"][1]) if face.layout == "panorama" else 1
    across, down = (
        min(round((side + 2 * BLEED) / 25.4 * DOTS_PER_INCH), _MOST_PIXELS)
        for side in (cards * size.width, size.height)
    )
    longest = max(across, down)
    return Room(longest, longest if may_be_cropped or face.layout in ("panorama", "map") else across)


def prepared(root: Path, name: str, room: Room = IN_A_CHAPTER) -> bytes:
    """A JPEG: upright, on white, small enough, and without a camera's notes. Raises `FileError`."""
    key = f"{_pipeline()} {images.edition_of(root, name)} {room}".encode()
    if found := _PREPARED.find(key):
        return found
    pixels = room.longest
    if room.across < pixels and not images.is_drawing(Path(name)):  # to measure a drawing is to draw it
        width, height = images.inspected(root, name).size
        pixels = min(pixels, room.across * max(width, height) // width)
    coloured = images.scaled(root, name, pixels)
    on_white = Image.new("RGB", coloured.size, "white")
    on_white.paste(coloured, mask=coloured)
    on_white.save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    _PREPARED.store(key, file.getvalue())
    return file.getvalue()


@cache
def _pipeline() -> str:
    """Its source, as a clone changes without a new version number."""
    code = b"".join(Path(str(file)).read_bytes() for file in (__file__, images.__file__, drawings.__file__))
    return PIL.__version__ + sha256(code).hexdigest()
