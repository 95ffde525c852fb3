"""What a theme says, once it is laid over the one that it is based on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..runtime import FileError
from ..runtime.kernel.things import Thing
from .colours import Colour, colour_of

OWN = "own"  # in place of a colour: that of the card
FRAMES = ("line", "double", "cut", "round", "none")
SIZES = {"mini": (44, 68), "bridge": (57, 89), "poker": (63, 88), "square": (70, 70), "tarot": (70, 120)}
SMALLEST, LARGEST = (20, 20), (190, 260)  # both A4 and Letter have room for that
NO_CARDS = ("token", "dial", "board")
WITH_ICONS = ("attribute", "counter", "token", "flag")
STOCKS = ("azrak", "magic")  # the rules' own things that can have an icon

# The printer gives each card one of these.
PALETTE = {
    "slate": "#3d4756",
    "teal": "#17676b",
    "green": "#356b32",
    "amber": "#9a6408",
    "red": "#9c2f2a",
    "blue": "#2a5191",
    "violet": "#5d3f8c",
    "brown": "#6f4c2c",
    "grey": "#70757d",
    "yellow": "#c9a20a",
}
_COLOURS = {
    "paper": "#ffffff",
    "ink": "#1c1b1f",
    "accent": "teal",
    "table": "#101820",
    "highlight": "#eec267",
}
NAMED_COLOURS = {**PALETTE, **_COLOURS}
_FOR_CARDS_ONLY = ("size", "corner", "margin")
_SHIPPED = Path(__file__).with_name("shipped")


class CardStyle(NamedTuple):
    """As it is written. A picture is a file of the project, or the name of a drawing that is shipped."""

    size: str = ""
    colour: str = ""
    edge: str = ""
    frame: str = "line"
    heading: str = "tint"
    corner: str = ""
    background: str = ""
    back: str = ""
    emblem: str = ""
    margin: str = "2.5"
    panel: str = "100"

    @property
    def pictures(self) -> dict[str, str]:
        named = {key: getattr(self, key) for key in ("frame", "corner", "background", "back", "emblem")}
        return {
            key: name
            for key, name in named.items()
            if name not in ("", *(FRAMES if key == "frame" else ["none"]))
        }

    @property
    def opacity(self) -> float:
        return number_in(self.panel) / 100


@dataclass(frozen=True)
class Theme:
    fonts: Mapping[str, str] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    cards: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # a deck's is under `deck NAME`
    icons: Mapping[str, str] = field(default_factory=dict)
    layout: str = ""

    def colour(self, text: str) -> Colour:
        """One of its own, such as `paper` or `red`, or any other. Raises `FileError`."""
        unused = {**NAMED_COLOURS, **self.colours}
        while text in unused:  # `accent: red` is the theme's red, and `red: red` is anybody's
            text = unused.pop(text)
        if colour := colour_of(text):
            return colour
        raise FileError(f"The theme's `{text}` is no colour.")

    def style(self, kind: str) -> CardStyle:
        """What is said of all cards, of their kind, and of their deck."""
        shared = dict(self.cards.get("all", {}))
        if kind in NO_CARDS:
            unfit = (*_FOR_CARDS_ONLY, *CardStyle(**shared).pictures.keys() & {"frame"})
            shared = {key: value for key, value in shared.items() if key not in unfit}
        return CardStyle(
            **{**shared, **self.cards.get(kind.partition(" ")[0], {}), **self.cards.get(kind, {})}
        )

    @property
    def pictures(self) -> set[str]:
        return {
            *self.icons.values(),
            *(one for kind in self.cards for one in self.style(kind).pictures.values()),
        }

    def edges(self, style: CardStyle) -> list[Colour]:
        """The colours that the ground of such a card can have."""
        own = [style.colour] if style.colour else PALETTE
        return [self.colour(one) for one in (own if style.edge == OWN else [style.edge or "paper"])]

    def icon_of(self, thing: Thing) -> str:
        """The name of the icon that stands for it, if one does."""
        is_a_stock = thing.name != thing.word and thing.word in STOCKS
        return (
            thing.word if thing.word in self.icons and (is_a_stock or thing.kind.name in WITH_ICONS) else ""
        )


PLAIN = Theme()


def theme_of(written: Mapping[str, Any] | None) -> Theme:
    """From a bundle's `theme`, or any other that fits the schema."""
    if not written:
        return PLAIN
    base = theme_of(shipped(written["based_on"])) if "based_on" in written else PLAIN
    decks = {f"deck {name}": style for name, style in written.get("decks", {}).items()}
    own = {**written.get("cards", {}), **decks}
    return Theme(
        {**base.fonts, **written.get("fonts", {})},
        {**base.colours, **written.get("colours", {})},
        {kind: {**base.cards.get(kind, {}), **own.get(kind, {})} for kind in {**base.cards, **own}},
        {name: one for name, one in {**base.icons, **written.get("icons", {})}.items() if one != "none"},
        written.get("layout", ""),
    )


def shipped_names() -> list[str]:
    return sorted(file.stem for file in _SHIPPED.glob("*.yaml"))


@cache
def shipped(name: str) -> Mapping[str, Any]:
    from ruamel.yaml import YAML

    if name not in shipped_names():
        raise FileError(f"The theme `{name}` does not come with this Questwright.")
    written: Mapping[str, Any] = YAML(typ="base", pure=True).load(_SHIPPED / f"{name}.yaml")
    return written


def number_in(text: str) -> float:
    """Of `3.5 mm`, `3,5` or `80%`."""
    return float(re.sub(r"[^\d.]", "", text.replace(",", ".")))


def millimetres(size: str) -> tuple[int, int]:
    """Of `tarot` or `70 x 120 mm`, to the nearest. Raises `FileError` for one that cannot be printed."""
    sides = [round(number_in(side)) for side in re.findall(r"[\d.,]+", size)]
    width, height = sides or SIZES[size]
    if not (SMALLEST[0] <= width <= LARGEST[0] and SMALLEST[1] <= height <= LARGEST[1]):
        raise FileError(f"A card of {width} × {height} mm cannot be printed.")
    return width, height
