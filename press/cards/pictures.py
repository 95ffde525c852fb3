"""A writer's pictures, made ready to print."""

import io
from pathlib import Path

from PIL import Image

from ...runtime.common.images import scaled
from .pieces import Face

MOST_PIXELS = 1_600  # along a side: over 300 to the inch on the largest card


def pixels_for(face: Face) -> int:
    """Along the longer side of its picture."""
    if face.layout == "panorama":
        return min(max(1_100 * int(face.drawing["panorama"][1]), MOST_PIXELS), 9_000)
    return 3_000 if face.layout == "map" else MOST_PIXELS


def prepared(root: Path, name: str, pixels: int = MOST_PIXELS) -> bytes:
    """A JPEG: upright, on white, small enough, and without a camera's notes. Raises `FileError`."""
    coloured = scaled(root, name, pixels)
    on_white = Image.alpha_composite(Image.new("RGBA", coloured.size, "white"), coloured).convert("RGB")
    on_white.save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return file.getvalue()
