"""A theme as Typst takes it: fonts, pictures, `theme.json` and the project's own layout."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import typst
from PIL import Image

from ...runtime.common.images import scaled
from ...themes import PLAIN, CardStyle
from ...themes.colours import WHITE, Colour
from ...themes.layouts import layout_files
from ...themes.pictures import drawing, grounds, is_a_file
from ...themes.theme import FRAMES, OWN, PALETTE, number_in
from ...themes.typefaces import BUILT_IN, FontFile, typeface
from .pictures import ground_for
from .pieces import Box, PrintError, Size

_PIXELS = {"icon": 400, "corner": 300, "emblem": 700}  # along a side; any other fills a card
_PIXELS_OF_A_CARD = 1_600
_X_HEIGHT = 0.429  # of the built-in typeface, for which the type sizes are chosen
_WASH = 0.16  # the share of a colour in the darkest ground on which it is written
_OWN_FOLDER = "project/"
_PLACE = re.compile(rf"{_OWN_FOLDER}(.*?\.typ):(\d+):\d+")


class Outfit:
    """Raises `FileError` for what a bundle's theme names and its folder lacks."""

    def __init__(self, box: Box, root: Path, font_folders: Sequence[Path]) -> None:
        self._theme, self._root = box.theme, root
        self.paper = None if box.theme == PLAIN else box.theme.colour("paper")
        self._typefaces = {role: typeface(root, name) for role, name in box.theme.fonts.items()}
        folders = [*font_folders, *(one.path.parent for files in self._typefaces.values() for one in files)]
        self.fonts = typst.Fonts(include_system_fonts=False, font_paths=list(dict.fromkeys(folders)))
        self.files = self._layout()
        code = sha256(b"".join(self.files.values())).hexdigest() if box.theme.layout else ""
        self._pictures: dict[tuple[str, str], str] = {}
        styles = {stack.kind: box.theme.style(stack.kind) for stack in box.stacks}
        data = {
            "fonts": self._families(),
            "tones": self._tones(list(dict.fromkeys(styles.values()))),
            "styles": {kind: self._style(style) for kind, style in styles.items()},
            "icons": {name.lower(): self._picture("icon", one) for name, one in box.theme.icons.items()},
            "plates": {"cards": self._plates(box.theme.colour("paper")), "pages": self._plates(WHITE)},
        }
        self._data: dict[str, Any] = data | {"layout": code}
        self.files["theme.json"] = json.dumps(self._data, sort_keys=True).encode()

    def bearing_on(self, kind: str, words: str) -> object:
        """All of it that decides the look of a face of this kind, with these words."""
        data = self._data
        icons = data["icons"] if data["layout"] else self.icons_in(words)
        return data["fonts"], data["tones"]["cards"], data["styles"][kind], icons, data["layout"]

    def icons_in(self, words: str) -> dict[str, object]:
        return {name: one for name, one in self._data["icons"].items() if f"[{name}]" in words.lower()}

    def for_the_type(self, sizes: tuple[Size, ...]) -> tuple[Size, ...]:
        """A typeface with tall small letters is as readable, and takes as much room, at fewer points."""
        files = self._typefaces.get("text")
        if not (files and files[0].x_height):
            return sizes
        scale = min(1, max(0.86, _X_HEIGHT / files[0].x_height))
        return tuple(
            size._replace(points=tuple(round(one * scale, 1) for one in size.points)) for size in sizes
        )

    @contextmanager
    def blaming(self, template: str) -> Iterator[None]:
        """Turns a fault of the project's own layout into a `PrintError`."""
        try:
            yield
        except typst.TypstError as error:
            if not self._theme.layout or template == "glyphs.typ":
                raise
            place = _PLACE.search(f"{error.diagnostic}\n{error}".replace("\\", "/"))
            where = f"{place[1]}:{place[2]}" if place else self._theme.layout
            cause = re.sub(r"^assertion failed: | \(searched at .*\)", "", error.message)
            raise PrintError(". ".join([f"{where}: {cause}", *error.hints]) + ".") from None

    def _layout(self) -> dict[str, bytes]:
        if not self._theme.layout:
            return {"layout.typ": b"#let card = none"}
        files = layout_files(self._root, self._theme.layout)
        main = json.dumps(_OWN_FOLDER + next(iter(files)), ensure_ascii=False)
        return {"layout.typ": f"#import {main}: card".encode()} | {
            _OWN_FOLDER + name: read() for name, read in files.items()
        }

    def _families(self) -> dict[str, object]:
        def named(files: Sequence[FontFile]) -> list[str]:
            """Typst shortens some families' names."""
            fonts = ((one, Path(one.path or ""), one.index) for one in self.fonts.fonts())
            own = [one.family for one, *where in fonts if files and where == [files[0].path, files[0].number]]
            return own[:1]

        def has(files: Sequence[FontFile], weight: int) -> bool:
            return any(one.weights[0] <= weight <= one.weights[1] for one in files)

        text = self._typefaces.get("text", [])
        titles = self._typefaces.get("titles", text)
        return {
            "text": [*named(text), BUILT_IN],
            "titles": [*(named(titles) or [BUILT_IN]), *named(text), BUILT_IN],
            "title_weight": 600 if has(titles, 600) else 700,
            "name_weight": 700 if text else 600,  # in most typefaces, semibold hardly stands out
        }

    def _tones(self, styles: Sequence[CardStyle]) -> dict[str, object]:
        theme = self._theme
        names = [*PALETTE, "accent", "ink", "highlight", *(style.colour for style in styles if style.colour)]
        fills = {name: theme.colour(name) for name in names}

        def on(paper: Colour, others: Sequence[Colour]) -> dict[str, object]:
            def readable(colour: Colour) -> Colour:
                for _ in range(3):  # its wash deepens with it
                    colour = colour.readable_on(paper, paper.mixed(colour, _WASH), *others)
                return colour

            colours = dict(fills) if theme == PLAIN else {name: readable(one) for name, one in fills.items()}
            colours["ink"] = fills["ink"].readable_on(paper, paper.mixed(paper.opposite, 0.3), *others)
            if paper.opposite != theme.colour("paper").opposite:
                colours["ink"] = theme.colour("paper")
            colours |= {"black": colours["ink"], "white": paper.mixed(paper.opposite, 0.295)}
            return {
                "colours": {name: str(one) for name, one in colours.items()},
                "fills": {name: str(one) for name, one in (colours | fills | {"paper": paper}).items()},
                "deepest": str(paper.opposite),
            }

        beneath = [one for style in styles for one in grounds(theme, style, self._root)]
        return {"cards": on(theme.colour("paper"), beneath), "pages": on(WHITE, ())}

    def _plates(self, paper: Colour) -> dict[str, str]:
        """The colour behind each of the writer's icons that would be lost on this paper."""
        files = {
            name: self._picture("icon", one) for name, one in self._theme.icons.items() if is_a_file(one)
        }
        return {
            name.lower(): str(ground)
            for name, file in files.items()
            if (ground := ground_for(Image.open(io.BytesIO(self.files[file])).convert("RGBA"), paper))
        }

    def _style(self, style: CardStyle) -> dict[str, object]:
        edge = style.edge or "paper"
        pictures = {field: self._picture(field, name) for field, name in style.pictures.items()}
        return {
            "edge": edge if edge == OWN else "" if self._theme == PLAIN else str(self._theme.colour(edge)),
            "frame": style.frame if style.frame in FRAMES else "none",
            "frame_picture": pictures.get("frame", ""),
            "heading": style.heading,
            "margin": number_in(style.margin),
            "panel": style.opacity,
            **{field: pictures.get(field, "") for field in ("corner", "background", "back", "emblem")},
        }

    def _picture(self, field: str, name: str) -> str:
        """Its file, which is named for what is in it."""
        if (field, name) not in self._pictures:
            if is_a_file(name):
                picture = scaled(self._root, name, _PIXELS.get(field, _PIXELS_OF_A_CARD))
                suffix = "png" if picture.getchannel("A").getextrema() != (255, 255) else "jpeg"
                picture = picture if suffix == "png" else picture.convert("RGB")
                picture.save(file := io.BytesIO(), suffix, quality=92, subsampling=0)
                content = file.getvalue()
            else:
                content, suffix = drawing(self._theme, field, name).encode(), "svg"
            self._pictures[field, name] = f"theme-{sha256(content).hexdigest()[:16]}.{suffix}"
            self.files[self._pictures[field, name]] = content
        return self._pictures[field, name]
