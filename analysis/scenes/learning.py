"""Chart a game by running each of its steps on every value that it may meet there.

What a point may meet is its box: some values for each cell, in any combination. That is more than games come
to, so a chart has ways that are never open. But it has the right ones for every state that a game can be in.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any, NamedTuple, TypeAlias

from ...runtime import Move, State
from ...runtime.kernel.events import PUBLIC
from ..proving.budget import Budget, OutOfReachError
from .cells import StateCell
from .chart import CERTAIN, BitField, Chart, ChartPoint, PointKind, Way
from .linking import SceneLinker
from .probe import Fork, Found, Standing, StepProbe

TOO_MANY_CARDS = "the characters' cards make too many states"

_WAYS_PER_MEGABYTE = 700
_MOST_VALUES = 12_000


class TooManyStatesError(OutOfReachError):
    """`names` are the writer's things that have the most values."""

    def __init__(self, what: str, names: list[str]) -> None:
        super().__init__(f"there are too many {what}")
        self.names = names

    def worded(self, link: SceneLinker) -> str:
        is_of_cards = "" in self.names[:1] and link.opening.shared.has_decks
        return TOO_MANY_CARDS if is_of_cards else f"{self}{link.blame(self.names)}"


class _CellValues:
    """Those of one cell. Each has a bit in a box."""

    __slots__ = ("bits", "by_place", "mask")

    def __init__(self) -> None:
        self.bits: dict[Hashable, int] = {}
        self.by_place: dict[int, Hashable] = {}
        self.mask = 0

    def among(self, box: int) -> Iterator[tuple[Hashable, int]]:
        box &= self.mask
        while box:
            bit = box & -box
            yield self.by_place[bit.bit_length()], bit
            box ^= bit


class _Split(NamedTuple):
    cell: StateCell
    branches: dict[Hashable, _Tree]  # by its value


class _StepEnd(NamedTuple):
    target: _Spot
    writes: dict[StateCell, Any]
    signs: frozenset[Hashable] = frozenset()
    move: Move | None = None
    weight: Fraction = CERTAIN


_Tree: TypeAlias = _Split | _StepEnd


class _Spot:
    """A point while it is learnt: a step, with the answers that it has been given so far."""

    __slots__ = ("answers", "box", "done", "number", "point", "standing", "trees")

    def __init__(self, number: int, standing: Any, answers: tuple[Hashable, ...], point: ChartPoint) -> None:
        self.number, self.standing, self.answers, self.point = number, standing, answers, point
        self.box = self.done = 0  # `done` is the part that has been passed on
        self.trees: list[_Tree] | None = None if point.kind is PointKind.FIXED else []


def chart_of(probe: StepProbe, budget: Budget, share: float = 1) -> Chart:
    """It may take that share of the memory. Raises `OutOfReachError`."""
    return _Learner(probe, budget, int(budget.megabytes * _WAYS_PER_MEGABYTE * share)).chart()


class _Learner:
    def __init__(self, probe: StepProbe, budget: Budget, most_ways: int) -> None:
        self._probe, self._budget, self._ways_left = probe, budget, most_ways
        self._values: dict[StateCell, _CellValues] = {cell: _CellValues() for cell in probe.link.cells.all}
        self._places = 0
        self._used: dict[StateCell, None] = {}  # in the order of their first use, which suits the diagrams
        self._spots: dict[Hashable, _Spot] = {}
        self._due: list[tuple[int, _Spot]] = []

    def chart(self) -> Chart:
        probe = self._probe
        initial = {cell: cell.value(probe.content.variables.initial) for cell in self._values}
        start = self._spot(Standing((probe.rules.opening, 0, (0, PUBLIC), None), ()))
        self._pass_on(_StepEnd(start, initial), 0)
        while self._due:
            _, spot = heappop(self._due)
            box, news, spot.done = spot.box, spot.box & ~spot.done, spot.box
            if spot.trees is None:
                self._begin(spot)
            for tree in spot.trees or ():
                self._follow(tree, spot, spot.answers, box, news)
        fields = self._fields()
        for spot in self._spots.values():
            spot.point.ways = [way for tree in spot.trees or () for way in _ways(tree, fields, 0, 0)]
        points = {key: spot.point for key, spot in self._spots.items() if not spot.answers}

        def point_of(state: State) -> ChartPoint | None:
            return points.get((probe.standing_of(state), ()))

        return Chart(start.point, _bits(initial, fields)[1], list(fields.values()), point_of, probe.supposes)

    def _spot(self, standing: Standing, answers: tuple[Hashable, ...] = ()) -> _Spot:
        if (spot := self._spots.get(key := (standing, answers))) is None:
            spot = self._spots[key] = _Spot(len(self._spots), standing, answers, ChartPoint(PointKind.FIXED))
            spot.point.is_fated = self._probe.is_fated(standing.stack)
        return spot

    def _end(self, kind: PointKind, note: Any) -> _Spot:
        if (spot := self._spots.get(key := (kind, getattr(note, "place", note)))) is None:
            spot = self._spots[key] = _Spot(len(self._spots), None, (), ChartPoint(kind, note))
        return spot

    def _begin(self, spot: _Spot) -> None:
        grown = self._grown(spot, spot.answers, spot.box)
        if isinstance(grown, Fork):
            spot.point.kind, spot.trees = grown.kind, []
            if grown.kind is PointKind.QUESTION:
                spot.point.note = self._probe.link.line_in_hand(spot.standing.stack)
            total = sum(weight for _, weight, _ in grown.options)
            for answer, weight, move in grown.options:
                target = self._spot(spot.standing, (*spot.answers, answer))
                chance = Fraction(weight, total) if grown.kind is PointKind.CHANCE else CERTAIN
                spot.trees.append(_StepEnd(target, {}, frozenset(), move, chance))
        else:
            spot.trees = [grown]

    def _grown(self, spot: _Spot, answers: tuple[Hashable, ...], box: int) -> Any:
        """A tree with one leaf, for some values of the box; or the fork that the spot itself is."""
        self._ways_left -= 1
        if not self._ways_left & 0xFF:
            self._budget.check()
        if self._ways_left < 0:
            raise self._too_large("points and ways")
        supposed: list[tuple[StateCell, Hashable]] = []

        def suppose(cell: StateCell) -> Hashable:
            supposed.append((cell, next(self._values[cell].among(box))[0]))
            return supposed[-1][1]

        progress = self._probe.step(spot.standing, answers, suppose)
        tree: _Tree
        if isinstance(progress, Fork):
            if not supposed and answers is spot.answers:
                return progress
            tree = _StepEnd(self._spot(spot.standing, (*answers, *(value for _, value in supposed))), {})
        elif isinstance(progress, Found):
            tree = _StepEnd(self._spot(spot.standing, progress.answers), {})
        else:
            to, writes, signs, note = progress
            tree = _StepEnd(
                self._end(to, note) if isinstance(to, PointKind) else self._spot(to), writes, signs
            )
            self._used |= dict.fromkeys(sorted(writes, key=lambda cell: cell.indices))
        for cell, value in reversed(supposed):
            tree = _Split(cell, {value: tree})
            self._used[cell] = None
        return tree

    def _follow(self, tree: _Tree, spot: _Spot, answers: tuple[Hashable, ...], box: int, news: int) -> None:
        if isinstance(tree, _StepEnd):
            self._pass_on(tree, box)
            return
        values = self._values[tree.cell]
        rest, other_news = box & ~values.mask, news & ~values.mask
        for value, bit in values.among(box if other_news else news):
            narrowed, longer = rest | bit, (*answers, value)
            if (branch := tree.branches.get(value)) is None:
                branch = tree.branches[value] = self._grown(spot, longer, narrowed)
            self._follow(branch, spot, longer, narrowed, narrowed if news & bit else other_news)

    def _pass_on(self, leaf: _StepEnd, box: int) -> None:
        for cell, value in leaf.writes.items():
            values = self._values[cell]
            bit = values.bits.get(value) or self._add(values, value)
            box = box & ~values.mask | bit
        target = leaf.target
        if box & ~target.box:
            if target.box == target.done:
                heappush(self._due, (target.number, target))
            target.box |= box

    def _add(self, values: _CellValues, value: Hashable) -> int:
        if self._places > _MOST_VALUES + len(self._values):
            raise self._too_large("values")
        values.bits[value] = bit = 1 << self._places
        values.mask |= bit
        self._places += 1
        values.by_place[self._places] = value
        return bit

    def _too_large(self, what: str) -> TooManyStatesError:
        sizes = Counter({cell.name: len(values.bits) for cell, values in self._values.items()})
        return TooManyStatesError(what, [name for name, size in sizes.most_common(4) if size > 2])

    def _fields(self) -> dict[StateCell, BitField]:
        fields, shift = {}, 0
        for cell in self._used:
            values: list[Any] = list(self._values[cell].bits)
            if len(values) > 1:
                values = sorted(values) if type(values[0][0]) in (int, bool) else values
                fields[cell] = BitField(cell, shift, {value: number for number, value in enumerate(values)})
                shift += fields[cell].width
        return fields


def _bits(values: dict[StateCell, Any], fields: dict[StateCell, BitField]) -> tuple[int, int]:
    """Those of the cells, and what they are for these values."""
    mask = bits = 0
    for cell, value in values.items():
        if field := fields.get(cell):
            mask, bits = mask | field.mask, bits | field.numbers[value] << field.shift
    return mask, bits


def _ways(tree: _Tree, fields: dict[StateCell, BitField], tested: int, needed: int) -> Iterator[Way]:
    if isinstance(tree, _StepEnd):
        target, writes, signs, move, weight = tree
        yield Way(
            target.point, tested, needed, *_bits(writes, fields), signs, (move,) if move else (), weight
        )
        return
    for value, branch in tree.branches.items():
        mask, bits = _bits({tree.cell: value}, fields) if len(tree.branches) > 1 else (0, 0)
        yield from _ways(branch, fields, tested | mask, needed | bits)
