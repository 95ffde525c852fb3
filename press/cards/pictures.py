"""A writer's pictures, made ready to print."""

import io
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import PIL
from PIL import Image, ImageFilter

from ...runtime.caching import Cache
from ...runtime.common import drawings, images
from ...runtime.files import MEGABYTE
from ...themes.colours import WHITE, Colour
from .pieces import Face, Size


class Room(NamedTuple):
    """The most pixels of a picture that can show."""

    longest: int
    across: int


DOTS_PER_INCH = 300
BLEED = 3  # millimetres
IN_A_CHAPTER, IN_A_PASSAGE = Room(1_600, 1_600), Room(1_000, 1_000)

_MOST_PIXELS = 9_000
_SAMPLE = 48, 48  # pixels, by which to judge whether a picture stands out
_ENOUGH_TO_SEE = 0.15  # the share of it that must: an outline will do
_RIM = 0.012  # of its longer side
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


def prepared(root: Path, name: str, room: Room = IN_A_CHAPTER, paper: Colour | None = None) -> bytes:
    """Upright, small enough, and without a camera's notes. Raises `FileError`.

    It is a JPEG on white, or a PNG where a theme's `paper` shows through.
    """
    key = f"{_pipeline()} {images.edition_of(root, name)} {room} {paper}".encode()
    if found := _PREPARED.find(key):
        return found
    pixels = room.longest
    if room.across < pixels and not images.is_drawing(Path(name)):  # to measure a drawing is to draw it
        width, height = images.inspected(root, name).size
        pixels = min(pixels, room.across * max(width, height) // width)
    coloured, file = images.scaled(root, name, pixels), io.BytesIO()
    if paper and not _is_opaque(coloured):
        ground = ground_for(coloured, paper)
        (_rimmed(coloured, ground) if ground else coloured).save(file, "PNG", compress_level=3)
    else:
        on_white = Image.new("RGB", coloured.size, "white")
        on_white.paste(coloured, mask=coloured)
        on_white.save(file, "JPEG", quality=90, subsampling=0)
    _PREPARED.store(key, file.getvalue())
    return file.getvalue()


def suffix_of(picture: bytes) -> str:
    return "png" if picture.startswith(b"\x89PNG") else "jpg"


def ground_for(picture: Image.Image, paper: Colour) -> Colour | None:
    """What must lie behind a picture that would be lost on this paper."""
    if _is_opaque(picture):
        return None
    data = picture.resize(_SAMPLE, Image.Resampling.NEAREST).tobytes()
    pixels = [(Colour(*data[at : at + 3]), data[at + 3]) for at in range(0, len(data), 4)]
    least = 3 if paper.opposite == WHITE else 1.5  # dark inks run together, where pale ones stay apart
    seen = sum(opacity for colour, opacity in pixels if colour.contrast(paper) >= least)
    is_lost = seen < _ENOUGH_TO_SEE * sum(opacity for _, opacity in pixels)
    return paper.mixed(paper.opposite, 0.88) if is_lost else None


def _is_opaque(picture: Image.Image) -> bool:
    return picture.getchannel("A").getextrema() == (255, 255)


def _rimmed(picture: Image.Image, colour: Colour) -> Image.Image:
    """On a ground that follows its outline."""
    spread = picture.getchannel("A").filter(ImageFilter.GaussianBlur(_RIM * max(picture.size)))
    ground = Image.new("RGBA", picture.size, tuple(colour))
    ground.putalpha(spread.point(lambda opacity: min(255, max(0, 32 * (opacity - 8)))))
    return Image.alpha_composite(ground, picture)


@cache
def _pipeline() -> str:
    """Its source, as a clone changes without a new version number."""
    code = b"".join(Path(str(file)).read_bytes() for file in (__file__, images.__file__, drawings.__file__))
    return PIL.__version__ + sha256(code).hexdigest()
