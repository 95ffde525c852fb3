"""A theme's pictures: drawings that are shipped, which take on its colours, and the project's own files."""

import re
from functools import cache, lru_cache
from pathlib import Path

from ..runtime import FileError
from .colours import Colour
from .theme import CardStyle, Theme, millimetres, number_in

# The folder of the drawings that each field can name.
FOLDERS = {
    "icon": "icons",
    "corner": "corners",
    "background": "grounds",
    "back": "grounds",
    "emblem": "emblems",
}

CANVAS_BLEED = 3  # millimetres by which a picture for a whole card is larger all round

_PADDING = 2.8  # between the margin and the text
_DRAWINGS = Path(__file__).with_name("drawings")
_PATCHES = 32  # along a side. A speck that is smaller than one hides no word


def is_a_file(name: str) -> bool:
    return "." in name or "/" in name


@cache
def drawings(field: str) -> dict[str, Path]:
    files = (_DRAWINGS / FOLDERS[field]).glob("*.svg") if field in FOLDERS else ()
    return {file.stem: file for file in sorted(files)}


def drawing(theme: Theme, field: str, name: str) -> str:
    """Its SVG, in which `currentColor` stands for the card's colour. Raises `FileError`."""
    if name not in drawings(field):
        raise FileError(f"The theme's drawing `{name}` does not come with this Questwright.")
    markup = drawings(field)[name].read_text("utf-8")
    return re.sub(r"var\(--(\w+)\)", lambda found: str(theme.colour(found[1])), markup)


def grounds(theme: Theme, style: CardStyle, root: Path) -> list[Colour]:
    """The darkest and the lightest that text stands on, where the panel can be seen through."""
    if style.opacity == 1:
        return []
    edges = theme.edges(style)
    beneath = list(edges)
    if style.background and is_a_file(style.background):
        from ..runtime.common.images import edition_of

        patches = _patches(root, style._replace(panel=""), edition_of(root, style.background))
        beneath = [edge.mixed(colour, opacity) for edge in edges for colour, opacity in patches]
    elif style.background:
        beneath += map(theme.colour, ("white", "black"))
    ends = (choose(beneath, key=lambda one: one.luminance) for choose in (min, max))
    return [one.mixed(theme.colour("paper"), style.opacity) for one in ends]


@lru_cache(maxsize=64)
def _patches(root: Path, style: CardStyle, edition: str) -> list[tuple[Colour, float]]:
    """The colours of the background within the margin, each with its opacity."""
    from PIL import Image, ImageOps

    from ..runtime.common.images import scaled

    width, height = (side + 2 * CANVAS_BLEED for side in millimetres(style.size or "poker"))
    canvas = ImageOps.fit(scaled(root, style.background, 400), (width, height))
    rim = min(CANVAS_BLEED + round(number_in(style.margin) + _PADDING), width // 3, height // 3)
    data = ImageOps.crop(canvas, rim).resize((_PATCHES, _PATCHES), Image.Resampling.BOX).tobytes()
    return list({(Colour(*data[at : at + 3]), data[at + 3] / 255) for at in range(0, len(data), 4)})
