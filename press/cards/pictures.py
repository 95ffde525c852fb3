"""A writer's pictures, made ready to print."""

import io
from pathlib import Path

from PIL import Image

from ...runtime.common.images import opened, upright
from ...runtime.common.pictures import picture_file

MOST_PIXELS = 1_600  # along a side: over 300 to the inch on the largest card


def prepared(root: Path, name: str) -> bytes:
    """A JPEG: upright, on white, small enough, and without a camera's notes. Raises `FileError`."""
    with opened(picture_file(root, name), name) as picture:
        coloured = upright(picture, MOST_PIXELS)
    on_white = Image.alpha_composite(Image.new("RGBA", coloured.size, "white"), coloured).convert("RGB")
    on_white.save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return file.getvalue()
