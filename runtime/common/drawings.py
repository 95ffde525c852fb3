"""SVG. It reaches no page and no PDF as it is: resvg, which knows no scripts and no network, makes it pixels.

resvg would read any file that an `href` names, so `Drawing.embed` leaves none that names a file.
"""

import io
import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import resources
from math import inf
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PIL import Image, ImageFont

from .pictures import MediaError

MOST_SECONDS = 120

_RENDER = "import json, sys, resvg_py as r; sys.stdout.buffer.write(r.svg_to_bytes(**json.load(sys.stdin)))"
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PER_INCH = {"": 96, "px": 96, "pt": 72, "pc": 6, "mm": 25.4, "cm": 2.54, "in": 1}
_SVG = "{http://www.w3.org/2000/svg}"
_DEEPEST = 200  # groups within groups. The renderer goes down them on its stack
_TYPEFACE = "Source Sans Pro"  # for text whose own font is not in the project
_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
_AS_PATHS = "convert the text to paths, or outlines"


class Drawing:
    """Raises `MediaError` for one that cannot be drawn as its artist saw it."""

    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        try:
            self._tree = ElementTree.fromstring(data)  # it expands Illustrator's entities, but reads no file
        except (ElementTree.ParseError, ValueError, LookupError):
            raise self._damaged() from None
        if _bare(self._tree.tag) != "svg" or _depth(self._tree) > _DEEPEST:
            raise self._damaged()
        if self._tree.tag == "svg":
            self._tree.set("xmlns", _SVG.strip("{}"))
        self.text = self._text_in("text")
        if self._text_in("flowRoot"):
            raise MediaError(name, "has flowed text, which only Inkscape can draw", _AS_PATHS)
        if self._all("meshgradient"):
            raise MediaError(name, "has a mesh gradient, which only Inkscape can draw", "export it as a PNG")

    def links(self) -> Iterator[tuple[Element, str]]:
        """Each picture within it, and the address of that."""
        ids = {f"#{one.get('id')}" for one in self._tree.iter()}
        for element in self._all("image", "feImage"):
            address = next((element.attrib[key].strip() for key in _hrefs(element)), "")
            if address and not (_bare(element.tag) == "feImage" and address in ids):
                yield element, address

    def embed(self, fetch: Callable[[str], tuple[str, tuple[int, int] | None]]) -> str:
        """Its markup, with what `fetch` gives for each address: a `data:` URL, and the size that it had."""
        linked = dict(self.links())
        hidden = {inner for one in self._tree.iter() if _is_hidden(one) for inner in one.iter()}
        for element in self._tree.iter():
            addresses = [element.attrib.pop(key).strip() for key in _hrefs(element)]
            if element in linked:
                with suppress(*[MediaError] * (element in hidden)):  # such as a photo that was traced
                    url, size = fetch(linked[element])
                    element.set("href", url)
                    if size and element.attrib.keys().isdisjoint(("width", "height")):
                        element.attrib |= {"width": str(size[0]), "height": str(size[1])}
            elif addresses and addresses[0].startswith("#"):
                element.set("href", addresses[0])
        return ElementTree.tostring(self._tree, encoding="unicode")

    def shape(self) -> float | None:
        """Its width over its height, if it says so."""
        box = re.findall(_NUMBER, self._tree.get("viewBox", ""))[2:]
        written = [self._tree.get(key, "100%") for key in ("width", "height")]
        width, height = (
            map(float, box) if written == ["100%"] * 2 and len(box) == 2 else map(_length, written)
        )
        if width is None or height is None:
            return None
        if not (0 < width < inf and 0 < height < inf):
            raise self._damaged()
        return width / height

    def fonts(self, root: Path) -> list[Path]:
        fonts = [*own_fonts(root), *_standard_fonts()] if self.text else []
        if lacking := _lacking(self.text, fonts):
            hint = f"put a font that has it into the project's `fonts` folder, or {_AS_PATHS}"
            raise MediaError(self._name, f"has text with {lacking[0]}, which no font has", hint)
        return fonts

    def rendered(self, markup: str, longest_side: int, root: Path) -> Image.Image:
        options = {
            "svg_string": markup,
            "width": longest_side,
            "height": longest_side,
            "dpi": 96,
            "skip_system_fonts": True,
            "font_files": [str(font) for font in self.fonts(root)],
            **{f"{family}_family": _TYPEFACE for family in _FAMILIES},
        }
        # In a process of its own, it holds up no table, and can be stopped.
        command, order = [sys.executable, "-P", "-c", _RENDER], json.dumps(options).encode()
        try:
            png = subprocess.run(command, input=order, capture_output=True, timeout=MOST_SECONDS, check=True)
        except subprocess.TimeoutExpired:
            fault = f"takes more than {MOST_SECONDS} seconds to draw"
            raise MediaError(self._name, fault, "export it as a PNG") from None
        except (subprocess.CalledProcessError, OSError):
            raise MediaError(self._name, "cannot be drawn", "export it as a PNG") from None
        return _without_slivers(Image.open(io.BytesIO(png.stdout)).convert("RGBA"))

    def _all(self, *tags: str) -> list[Element]:
        return [one for one in self._tree.iter() if _bare(one.tag) in tags]

    def _text_in(self, tag: str) -> str:
        return "".join(text for one in self._all(tag) for text in one.itertext()).strip()

    def _damaged(self) -> MediaError:
        hint = "open it in a drawing program, and save it again"
        return MediaError(self._name, "is damaged, or is no picture", hint)


def _without_slivers(picture: Image.Image) -> Image.Image:
    """The renderer rounds the size up, which can leave a last row or column that is only partly painted."""
    (width, height), alpha = picture.size, picture.getchannel("A")
    last_row, last_column = (0, height - 1, width, height), (width - 1, 0, width, height)
    if width < height and width > 1 and not alpha.crop(last_column).histogram()[255]:
        width -= 1
    elif 1 < height < width and not alpha.crop(last_row).histogram()[255]:
        height -= 1
    return picture.crop((0, 0, width, height))


def own_fonts(root: Path) -> list[Path]:
    files = sorted((root / "fonts").rglob("*"))
    return [file for file in files if file.suffix.lower() in (".ttf", ".otf", ".ttc") and file.is_file()]


def _standard_fonts() -> list[Path]:
    folder = Path(str(resources.files("font_source_sans_pro"))) / "files"
    return [folder / f"SourceSansPro-{style}.ttf" for style in ("Regular", "It", "Bold", "BoldIt")]


def _lacking(text: str, fonts: list[Path]) -> list[str]:
    """The characters that each font draws as it draws one that does not exist."""
    lacking = [one for one in dict.fromkeys(text) if unicodedata.category(one)[0] in "LNPS"]
    for file in fonts:
        with suppress(OSError):
            font = ImageFont.truetype(file, 24, layout_engine=ImageFont.Layout.BASIC)
            missing = bytes(font.getmask("\U0010ffff"))
            lacking = [one for one in lacking if bytes(font.getmask(one)) == missing]
    return lacking


def _length(text: str) -> float | None:
    found = re.fullmatch(f"({_NUMBER})([a-z]*)", text.strip())
    return float(found[1]) / _PER_INCH[found[2]] if found and found[2] in _PER_INCH else None


def _is_hidden(element: Element) -> bool:
    return element.get("display") == "none" or bool(re.search(r"display:\s*none", element.get("style", "")))


def _bare(name: str) -> str:
    return name.rpartition("}")[2]


def _hrefs(element: Element) -> list[str]:
    return [key for key in element.attrib if _bare(key) == "href"]


def _depth(tree: Element) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [inner for one in level for inner in one]
    return depth
