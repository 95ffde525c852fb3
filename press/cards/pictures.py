"""A writer's pictures, made ready to print."""

import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps

from ...runtime import FileError
from ...runtime.common.pictures import picture_file

MOST_PIXELS = 1_600  # along a side: over 300 to the inch on the largest card

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def prepared(root: Path, name: str) -> bytes:
    """A JPEG: upright, on white, small enough, and without a camera's notes. Raises `FileError`."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture: Image.Image = Image.open(picture_file(root, name), formats=_FORMATS)
        with picture:
            picture.draft("RGB", (MOST_PIXELS, MOST_PIXELS))
            upright = ImageOps.exif_transpose(picture)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise FileError(f"The picture {name} has more than {Image.MAX_IMAGE_PIXELS:,} pixels.") from None
    except (OSError, ValueError, SyntaxError):
        raise FileError(f"The picture {name} is damaged, or is no picture.") from None
    if upright.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        upright = upright.point(lambda value: value / 256)
    coloured = upright.convert("RGBA")
    coloured.thumbnail((MOST_PIXELS, MOST_PIXELS))
    on_white = Image.alpha_composite(Image.new("RGBA", coloured.size, "white"), coloured).convert("RGB")
    on_white.save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return file.getvalue()
