"""A game as a graph: points, and ways between them that test and set the bits of one number, its `code`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ...runtime import Move, State
from .cells import StateCell
from .graphs import Array

GUESS = "a guess"  # the sign of an answer whose clues have not been seen
# The signs of a chart that supposes lines to be left out.
SPARED = "a `fateful` line is left out"
UNDONE = "another line or a price is, in a scene that a `fateful` block may leave"
LEFT_BY_FATE = "a `fateful` block leaves the scene, or ends the game"
CERTAIN = Fraction(1)


class PointKind(Enum):
    """Who decides between the open ways from a point. From `WIN` on, it has none."""

    FIXED = "one way is open"
    CHANCE = "luck, by their weights"
    QUESTION = "the players, who are asked here"
    CHOICE = "the players, within the same move"
    DOUBT = "what a sketch leaves out"
    ASIDE = "one way is open, but players may be asked about what a sketch leaves out"
    OPTIONAL = "a real game goes one way, and the other supposes that a line is left out"
    WIN = "a win"
    LOSS = "a loss"
    STOP = "a line cannot be carried out"
    BEYOND = "the chart does not follow the game from here"


class Way(NamedTuple):
    """It is open if the `tested` bits of a code are as `needed`, and makes its `written` bits the `given`."""

    target: ChartPoint
    tested: int = 0
    needed: int = 0
    written: int = 0
    given: int = 0
    signs: frozenset[Hashable] = frozenset()
    moves: tuple[Move, ...] = ()  # that go this way; others may too
    weight: Fraction = CERTAIN

    def after(self, code: int) -> int:
        return (code & ~self.written | self.given) & self.target.live


class ChartPoint:
    __slots__ = ("is_fated", "is_kept", "kind", "live", "note", "ways")

    def __init__(self, kind: PointKind, note: Any = None) -> None:
        self.kind = kind
        # The error of a `STOP`, the reason of a `BEYOND`, the line of a `QUESTION`; or, where lines are
        # left out, the scene of a `WIN` that has no ending.
        self.note = note
        self.is_fated = False  # it is within a `fateful` block, in a chart that tells those apart
        self.ways: list[Way] = []
        self.live = 0  # the bits that can still make a difference
        self.is_kept = False  # or else the points before it lead past it

    def open_ways(self, code: int) -> Iterator[Way]:
        return (way for way in self.ways if code & way.tested == way.needed)


class ChartPosition(NamedTuple):
    point: ChartPoint
    code: int


@dataclass(eq=False)
class BitField:
    """The bits for one cell."""

    cell: StateCell
    shift: int
    numbers: Mapping[Hashable, int]  # of its values

    @property
    def width(self) -> int:
        return (len(self.numbers) - 1).bit_length()

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift

    def number_in(self, code: int) -> int:
        return (code & self.mask) >> self.shift


@dataclass
class Chart:
    start: ChartPoint
    code: int  # at the start
    fields: list[BitField]
    point_of: Callable[[State], ChartPoint | None]
    supposes: bool  # it also has ways that leave lines out
    points: list[ChartPoint] = field(
        default_factory=list
    )  # those that are kept, each after one that leads to it

    def of_kind(self, *kinds: PointKind) -> list[ChartPoint]:
        return [point for point in self.points if point.kind in kinds]

    def edges(self, points: Sequence[ChartPoint] | None = None) -> tuple[Array, Array]:
        """Between these points, or else all, by their places."""
        numbers = {point: number for number, point in enumerate(self.points if points is None else points)}
        pairs = {
            (numbers[one], numbers[way.target])
            for one in numbers
            for way in one.ways
            if way.target in numbers
        }
        tails, heads = np.array(sorted(pairs), dtype=int).reshape(-1, 2).T
        return tails, heads

    def fields_in(self, bits: int) -> list[BitField]:
        return [one for one in self.fields if bits >> one.shift & 1]

    def position_of(self, state: State) -> ChartPosition | None:
        """Of a real game. A value that no way gives is one that no way asks about."""
        point = self.point_of(state)
        code = sum(one.numbers.get(one.cell.value(state.values), 0) << one.shift for one in self.fields)
        return ChartPosition(point, code) if point else None


def reachable(starts: Iterable[ChartPoint]) -> list[ChartPoint]:
    """The nearest first."""
    points = list(dict.fromkeys(starts))
    seen = set(points)
    for point in points:
        for way in point.ways:
            if way.target not in seen:
                seen.add(way.target)
                points.append(way.target)
    return points


def sources(points: Iterable[ChartPoint]) -> dict[ChartPoint, dict[ChartPoint, None]]:
    """For each, those that lead to it."""
    found: dict[ChartPoint, dict[ChartPoint, None]] = {point: {} for point in points}
    for point in found:
        for way in point.ways:
            found[way.target][point] = None
    return found
