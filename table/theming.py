"""A theme on the page: its style sheet, typefaces and icons. Each has no address until it is shown."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from ..runtime import FileError, Game
from ..runtime.common.images import inspected
from ..runtime.common.pictures import last_change
from ..themes import PLAIN, theme_of
from ..themes.colours import WHITE
from ..themes.pictures import drawing, is_a_file
from ..themes.screen import page_colours
from ..themes.theme import OWN
from ..themes.typefaces import FontFile, typeface
from .art import Icons
from .pictures import Asset, Pictures

_ROUNDING = {"double": 0.3, "cut": 0.15, "round": 1.7}
_FALLBACK = '"Iowan Old Style", Palatino, Georgia, "Liberation Serif", serif'

# The pieces of the page that are a card's back, with its kind and the colour that it has on paper.
_BACKS = {".back": ("story", "teal"), ".spot": ("map", "brown")}


class Theming:
    """What is missing or damaged is left out, and `faults` says so."""

    def __init__(self, game: Game, pictures: Pictures) -> None:
        self.game, self._pictures = game, pictures
        self._given: dict[str, tuple[Callable[[], bytes], str]] = {}
        self._theme = PLAIN
        with suppress(FileError):
            self._theme = theme_of(game.bundle.get("theme"))
        icons = {one: icon for one in game.content.things.values() if (icon := self._theme.icon_of(one))}
        counted = (one for one in icons if one.kind.name not in ("token", "flag"))
        self.icons = Icons(
            partial(self._address, "icon", colour="ink"),
            pictures={name.lower(): picture for name, picture in self._theme.icons.items()},
            by_thing={one.name: icon for one, icon in icons.items()},
            by_label={one.label_in(game.content.tr): icons[one] for one in counted},
        )

    def sheet(self) -> str:
        if self._theme == PLAIN:
            return ""
        try:
            sheet = "\n".join(self._rules())
        except FileError:
            return ""
        return self._give(sheet, sheet.encode, "text/css")

    def asset(self, address: str) -> Asset | None:
        try:
            read, media_type = self._given[address]
            return Asset(read(), media_type)
        except (KeyError, OSError):
            return None

    def _give(self, edition: str, read: Callable[[], bytes], media_type: str) -> str:
        digest = sha256(edition.encode(errors="replace")).hexdigest()
        address = "/theme/" + self._pictures.table.seating.key(f"theme {digest}")
        self._given[address] = read, media_type
        return address

    def _address(self, field: str, name: str, colour: str) -> str:
        if not name or is_a_file(name):
            return self._pictures.address(name)
        try:
            markup = drawing(self._theme, field, name).replace(
                "currentColor", str(self._theme.colour(colour))
            )
        except FileError:
            return ""
        return self._give(markup, markup.encode, "image/svg+xml")

    def _rules(self) -> Iterator[str]:
        """Nothing that the writer wrote stands in them: only colours as numbers, and our own addresses."""
        theme, roles = self._theme, []
        for role, family in theme.fonts.items():
            with suppress(FileError):
                files = typeface(self._pictures.table.root, family)
                yield from (self._font_face(role, one) for one in files)
                roles += [role] * bool(files)
        values = {
            **page_colours(theme),
            "serif": f"theme-text, {_FALLBACK}" if "text" in roles else _FALLBACK,
            "titles": "theme-titles, var(--serif)" if "titles" in roles else "var(--serif)",
            "rounding": _ROUNDING.get(theme.style("story").frame, 1),
        }
        scheme = "dark" if theme.colour("table").opposite == WHITE else "light"
        yield _rule(":root", {"color-scheme": scheme} | {f"--{key}": one for key, one in values.items()})
        yield from (self._back(selector, *card) for selector, card in _BACKS.items())
        yield from self._story_side()

    def _back(self, selector: str, kind: str, usual_colour: str) -> str:
        style = self._theme.style(kind)
        colour = style.colour or usual_colour
        values: dict[str, object] = {"--own": self._theme.colour(colour)}
        for field in ("back", "emblem"):
            address = self._address(field, style.pictures.get(field, ""), colour)
            values[f"--{field}"] = f"url({address})" if address else "none"
        return _rule(selector, values)

    def _story_side(self) -> Iterator[str]:
        """The story lies on the ground of a story card, as a panel of paper."""
        style = self._theme.style("story")
        colour = style.colour or _BACKS[".back"][1]
        if address := self._address("background", style.pictures.get("background", ""), colour):
            edge = self._theme.colour(colour if style.edge == OWN else style.edge or "paper")
            panel = "linear-gradient(var(--paper), var(--paper)) padding-box"
            ground = f"url({address}) center / cover border-box {edge}"
            yield _rule("#story", {"border": "0.5rem solid #0000", "background": f"{panel}, {ground}"})

    def _font_face(self, role: str, font: FontFile) -> str:
        edition = f"{font.path} {font.number} {last_change(font.path)}"
        values = {
            "font-family": f"theme-{role}",
            "src": f"url({self._give(edition, partial(_font, font), 'font/ttf')})",
            "font-weight": "{} {}".format(*font.weights),
            "font-style": "italic" if font.is_italic else "normal",
            "font-display": "swap",
        }
        return _rule("@font-face", values)


def _rule(selector: str, values: Mapping[str, object]) -> str:
    return f"{selector} {{ {' '.join(f'{key}: {value};' for key, value in values.items())} }}"


def _font(font: FontFile) -> bytes:
    """A browser takes no collection."""
    if not font.path.suffix.lower().endswith("c"):
        return font.path.read_bytes()
    from fontTools.ttLib import TTFont

    with TTFont(font.path, fontNumber=font.number, recalcBBoxes=False) as one:
        one.save(file := io.BytesIO())
    return file.getvalue()


def faults(game: Game, root: Path) -> list[str]:
    """What the game's theme lacks here. A bundle may have come without its folder."""
    found = []
    try:
        theme = theme_of(game.bundle.get("theme"))
        page_colours(theme)
    except FileError as error:
        return [str(error)]
    checks: list[Callable[[], object]] = [partial(typeface, root, one) for one in theme.fonts.values()]
    checks += [partial(inspected, root, name) for name in sorted(theme.pictures) if is_a_file(name)]
    for check in checks:
        try:
            check()
        except FileError as error:
            found.append(str(error))
    return found
