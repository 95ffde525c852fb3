"""A writer's pictures, made ready to print."""

import io
from functools import cache
from hashlib import sha256
from pathlib import Path

import PIL
from PIL import Image

from ...runtime.caching import Cache
from ...runtime.common import drawings, images
from ...runtime.files import MEGABYTE
from .pieces import Face, Size

DOTS_PER_INCH = 300
BLEED = 3  # millimetres
IN_A_CHAPTER, IN_A_PASSAGE = 1_600, 1_000  # pixels along the longer side

_MOST_PIXELS = 9_000
_PREPARED = Cache("picture", 512 * MEGABYTE, 2_000)


def pixels_for(face: Face, size: Size) -> int:
    """Along the longer side of its picture: enough to fill the card, or a panorama's row, with bleed."""
    cards = int(face.drawing["panorama"][1]) if face.layout == "panorama" else 1
    millimetres = max(cards * size.width, size.height) + 2 * BLEED
    return min(round(millimetres / 25.4 * DOTS_PER_INCH), _MOST_PIXELS)


def prepared(root: Path, name: str, pixels: int = IN_A_CHAPTER) -> bytes:
    """A JPEG: upright, on white, small enough, and without a camera's notes. Raises `FileError`."""
    key = f"{_pipeline()} {images.edition_of(root, name)} {pixels}".encode()
    if found := _PREPARED.find(key):
        return found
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
