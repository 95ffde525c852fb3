"""A theme on the page: its style sheet, typefaces and icons. Each has no address until it is shown."""

import asyncio
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup
from starlette.responses import Response

from ..runtime import FileError, Game
from ..runtime.common.images import inspected
from ..runtime.common.pictures import last_change
from ..themes import PLAIN, theme_of
from ..themes.colours import WHITE
from ..themes.pictures import drawing, is_a_file
from ..themes.screen import page_colours
from ..themes.theme import OWN
from ..themes.typefaces import FontFile, typeface
from .pictures import Pictures
from .table import Table

_KEPT = {"Cache-Control": "private, max-age=86400"}
_ROUNDING = {"double": 0.3, "cut": 0.15, "round": 1.7}
_FALLBACK = '"Iowan Old Style", Palatino, Georgia, "Liberation Serif", serif'

# In rendered HTML: a tag, or an element that can hold only text, to be stepped over; or else a mark.
_MARK = re.compile(r"<(option|pre|svg|textarea|title)\b.*?</\1>|<[^>]*>|\[([^\s\[\]<>]+)\]", re.DOTALL)

# The pieces of the page that are a card's back, with its kind and the colour that it has on paper.
_BACKS = {".back": ("story", "teal"), ".spot": ("map", "brown")}


class Theming:
    """What is missing or damaged is left out, and `faults` says so."""

    def __init__(self, table: Table, pictures: Pictures) -> None:
        self._table, self._pictures = table, pictures
        self._given: dict[str, tuple[Callable[[], bytes], str]] = {}
        self._game: Game | None = None
        self._theme = PLAIN
        self._icons: dict[str, str] = {}  # by their names in small letters
        self._by_name: dict[str, str] = {}  # each thing's icon
        self._by_label: dict[str, str] = {}

    def take_up(self, game: Game) -> bool:
        """Whether it is another than before."""
        if game is self._game:
            return False
        self._game, self._theme = game, PLAIN
        with suppress(FileError):
            self._theme = theme_of(game.bundle.get("theme"))
        self._icons = {name.lower(): picture for name, picture in self._theme.icons.items()}
        icons = {one: icon for one in game.content.things.values() if (icon := self._theme.icon_of(one))}
        self._by_name = {one.name: icon for one, icon in icons.items()}
        counted = (one for one in icons if one.kind.name not in ("token", "flag"))
        self._by_label = {one.label_in(game.content.tr): icons[one] for one in counted}
        return True

    def link(self) -> Markup:
        if self._theme == PLAIN:
            return Markup()
        try:
            sheet = "\n".join(self._rules())
        except FileError:
            return Markup()
        address = self._give(sheet, sheet.encode, "text/css")
        return Markup(
            '<link rel="stylesheet" href="/static/themed.css"><link rel="stylesheet" href="{}">'
        ).format(address)

    def icon_for_thing(self, name: str) -> Markup:
        return self._icon(self._by_name.get(name, ""))

    def icon_for_label(self, label: str) -> Markup:
        """For a figure, which a board gives by its label."""
        return self._icon(self._by_label.get(label, ""))

    def with_icons(self, html: str) -> str:
        """Each `[name]` in its text becomes the icon, which keeps the name for a screen reader."""

        def drawn(found: re.Match[str]) -> str:
            return (found[2] and self._icon(found[2], is_spoken=True)) or found[0]

        return _MARK.sub(drawn, html) if self._icons and "[" in html else html

    async def response(self, key: str) -> Response | None:
        try:
            read, media_type = self._given[key]
            return Response(await asyncio.to_thread(read), media_type=media_type, headers=_KEPT)
        except (KeyError, OSError):
            return None

    def _give(self, edition: str, read: Callable[[], bytes], media_type: str) -> str:
        key = self._table.seating.key(f"theme {sha256(edition.encode(errors='replace')).hexdigest()}")
        self._given[key] = read, media_type
        return f"/theme/{key}"

    def _icon(self, name: str, *, is_spoken: bool = False) -> Markup:
        if not (address := self._address("icon", self._icons.get(name.lower(), ""), "ink")):
            return Markup()
        words = Markup('<span class="unseen">{}</span>').format(name.replace("_", " ")) if is_spoken else ""
        return Markup('<span class="icon"><img src="{}" alt="">{}</span>').format(address, words)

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
                files = typeface(self._table.root, family)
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
