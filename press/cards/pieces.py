"""What is in the box, before any of it is laid out: pages, stacks of pieces, and the text on them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from ...runtime import Place, QuestwrightError
from ...runtime.kernel.text import Prose, Run
from ...themes import PLAIN, Theme

# `assets/text.typ` draws each look.
Look: TypeAlias = Literal[
    "prose",
    "do",
    "note",
    "heading",
    "step",
    "when",
    "option",
    "box",
    "fight",
    "row",
    "scores",
    "table",
    "blanks",
    "lines",
    "ticks",
]


class PrintError(QuestwrightError):
    """The content cannot go on paper as it is. Each problem names its card."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class Block(NamedTuple):
    """A paragraph or an instruction, with whatever depends on it."""

    look: Look
    text: Prose
    children: Blocks = ()
    spoils: bool = False  # it must not be read before it happens
    holds: bool = False  # what follows waits for it
    leaves: bool = False  # in a gamebook, what follows is never come to
    stops: bool = False  # it ends the loop around it

    def walk(self) -> Iterator[Block]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)


Blocks: TypeAlias = tuple[Block, ...]


def plain(text: object, style: str = "") -> Prose:
    return (Run(str(text), style),) if text != "" else ()


class Size(NamedTuple):
    """In millimetres, with the type sizes to try, in points. Each fills an A4 or a Letter sheet well."""

    width: int
    height: int
    points: tuple[float, ...]


TOKEN = Size(27, 27, (10, 8.5, 7, 6, 5.5))
POKER = Size(63, 88, (10.5, 9.5, 8.5, 8, 7.5))
TALL = Size(63, 126, (10.5, 9.5, 8.5, 8, 7.5))
LARGE = Size(88, 126, (12, 11, 10, 9, 8, 7.5))
BOARD = Size(190, 252, (12, 11, 10, 9, 8, 7))


@dataclass(frozen=True)
class Face:
    """One side of a piece. `assets/faces.typ` draws each layout."""

    layout: Literal["text", "emblem", "token", "clock", "race", "panorama", "map"]
    colour: str
    title: str = ""
    kicker: str = ""  # small, above the title
    mark: str = ""  # a number or a letter to find it by
    icon: str = ""
    blocks: Blocks = ()
    footer: Prose = ()
    picture: str = ""
    drawing: Mapping[str, Any] = field(default_factory=dict)  # what only its layout needs
    kind: str = ""  # that of its stack
    is_back: bool = False
    name: str = ""  # that of its piece, for a project's own layout to blame


class Cutout(NamedTuple):
    name: str  # as an error calls it
    place: Place | None
    front: Face
    back: Face
    copies: int = 1


class Stack(NamedTuple):
    """Pieces that lie together. All get the first of the sizes in which all fit."""

    title: str
    pieces: list[Cutout]
    sizes: tuple[Size, ...] = (POKER, TALL, LARGE)
    family: str = ""  # stacks that are shuffled together get the same size
    kind: str = ""  # as a theme calls it, such as "story"; or "deck NAME"


class Section(NamedTuple):
    """Text that runs over as many pages as it needs."""

    title: str
    place: Place | None
    blocks: Blocks
    picture: str = ""
    columns: int = 1
    on_a_new_page: bool = False


@dataclass
class Box:
    title: str
    authors: str
    language: str
    words: Mapping[str, str]  # the fixed words that the templates use
    chapters: list[Section] = field(default_factory=list)
    stacks: list[Stack] = field(default_factory=list)
    passages: dict[int, Section] = field(default_factory=dict)  # their titles are never printed
    grid: list[list[str]] = field(default_factory=list)
    is_a_gamebook: bool = False  # its passages are the game
    theme: Theme = PLAIN
