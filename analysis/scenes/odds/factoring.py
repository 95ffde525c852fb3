"""Find the chances for many states at once, by keeping a book's scores apart from its story.

The story's states are listed without the scores, and the scores' without the story. A point then has a matrix
of chances, with a row for each of the one and a column for each of the other. What an edge of the story does
to the scores is a sparse matrix. Most states of the story lead to the same rows as others, and share one.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ...proving.budget import OutOfReachError
from ..chart import CERTAIN, ChartPoint, PointKind, Way
from ..graphs import Array, stages_of
from ..regions import Atlas, Region
from .bounding import is_the_same
from .counting import Census, Listing, StateGraph, tables_of
from .lumping import by_stage, hash_futures, mixed

_EDGES_PER_MEGABYTE = 2_000  # of either listing
_MOST_SCORES = 7  # the counters with the most values, of which any may be a score
_COST_OF_A_ROW, _COST_OF_A_STEP = 100, 5_000  # in chances worked out
_WORK_PER_SECOND = 30_000_000  # with time to spare


_Effect: TypeAlias = tuple[
    ChartPoint, tuple[Way, ...], Hashable
]  # what some of a point's ways do to the scores


class _Edges(NamedTuple):
    """Some of the story's from one point, of which no two have the same tail."""

    tails: Array  # among the rows in hand
    target: ChartPoint
    heads: Array
    effect: csr_array | None  # from the target's columns to its own, unless they are the same


def _scores(atlas: Atlas, reach: Region) -> int:
    """The bits of those counters with which the largest point takes the least work."""
    point = max(reach, key=lambda one: atlas.count(reach[one], one, one.live))
    counters = [one for one in atlas.chart.fields_in(point.live) if len(one.numbers) > 3]
    masks = [one.mask for one in sorted(counters, key=lambda one: -len(one.numbers))[:_MOST_SCORES]]

    def work(bits: int) -> int:
        rows, columns = (atlas.count(reach[point], point, one) for one in (point.live & ~bits, bits))
        return rows * (columns + _COST_OF_A_ROW)

    return min((sum(some) for size in range(len(masks) + 1) for some in combinations(masks, size)), key=work)


def _part(way: Way, bits: int) -> Way:
    target, tested, needed, written, given, *_ = way
    return Way(target, tested & bits, needed & bits, written & bits, given & bits, weight=way.weight)


def _distinct(ways: Iterable[Way], bits: int) -> list[Way]:
    return list({_part(way, bits)._replace(weight=CERTAIN): None for way in ways})


def _apart(ways: Iterable[Way]) -> Iterator[tuple[Hashable, Way]]:
    """Each with a key. Of those with the same key, at most one is open for a code."""
    seen = Counter[Hashable]()
    for way in ways:
        seen[way[:3]] += 1
        yield (way.target, way.tested, seen[way[:3]]), way


class Factored:
    """Raises `OutOfReachError`."""

    def __init__(self, whole: Census, atlas: Atlas, reach: Region, seconds: float) -> None:
        self._whole, self._scores, self._order = whole, _scores(atlas, reach), atlas.backward_order
        self._room, self._work_left = whole.budget.megabytes * (1 << 19), seconds * _WORK_PER_SECOND
        points, numbers = whole.chart.points, dict[_Effect, int]()
        story = self._listing(
            {point: list(self._story_ways(point, numbers)) for point in points}, ~self._scores
        )
        scores = self._listing({point: _distinct(point.ways, self._scores) for point in points}, self._scores)
        self._effects, self._graph, self._rows = list(numbers), story.graph, story.states
        self._columns = {point: listed.codes for point, listed in scores.states.items()}
        self._matrix = cache(self._matrix_of)
        self._chances, self._filled = dict[ChartPoint, Array](), Counter[ChartPoint]()
        self._numbers = {point: number for number, point in enumerate(points)}
        # By state of the story: its point's number, its row there, and a hash of that row.
        self._points, self._slots = np.zeros((2, len(story.graph.is_choice)), np.int32)
        self._futures = np.zeros(len(self._slots), np.uint64)
        for point, listed in story.states.items():
            self._points[listed.numbers] = self._numbers[point]

    def _listing(self, ways: dict[ChartPoint, list[Way]], bits: int) -> Listing:
        census = Census(self._whole.chart, self._whole.budget, ways)
        return census.listing(
            census.start(bits), set(ways), int(census.budget.megabytes * _EDGES_PER_MEGABYTE)
        )

    def _story_ways(self, point: ChartPoint, numbers: dict[_Effect, int]) -> Iterator[Way]:
        """The weight of each is the number of its effect."""
        effects = defaultdict[Way, list[Way]](list)
        for way in point.ways:
            effects[_part(way, ~self._scores)._replace(weight=CERTAIN)].append(_part(way, self._scores))
        split: list[tuple[Way, list[Way]]] = []
        for story, ways in effects.items():
            parts = defaultdict[Hashable, list[Way]](list)
            for key, way in _apart(ways):
                parts[point.kind is PointKind.CHOICE and key].append(way)
            split += [(story, part) for part in parts.values()]
        for (key, story), (_, ways) in zip(_apart(story for story, _ in split), split, strict=True):
            number = numbers.setdefault((point, tuple(ways), key), len(numbers))
            yield story._replace(weight=Fraction(number))

    def _matrix_of(self, point: ChartPoint, ways: tuple[Way, ...]) -> csr_array | None:
        own, onward = self._columns[point], self._columns[ways[0].target]
        rows, codes, weights = map(
            np.concatenate, zip(*(one.taken(own) for one in tables_of(ways, self._whole)), strict=True)
        )
        weights = np.array(list(map(float, self._whole.fractions)))[weights]
        columns, every = np.searchsorted(onward, codes), np.arange(len(onward))
        if (
            len(own) == len(onward)
            and (weights == 1).all()
            and all(np.array_equal(one, every) for one in (rows, columns))
        ):
            return None
        return csr_array((weights, (columns, rows)), shape=(len(onward), len(own)))

    def chance(self) -> float:
        """From the start."""
        graph = self._graph
        stages = stages_of(len(graph.is_choice), graph.tails, graph.heads)
        for point, (_, numbers) in self._rows.items():
            # The states that lead nowhere have its first row.
            width = len(self._columns.get(point, ()))
            self._chances[point] = np.full((1, width), float(point.kind is PointKind.WIN))
            self._futures[numbers] = _digests(np.zeros((1, 1)), ~self._numbers[point])
        for stage, edges in by_stage(graph, stages):
            hash_futures(edges, self._futures, stage, may_pass=False)
            states = np.unique(edges.tails, return_index=True)[0]
            _, firsts, which = np.unique(self._futures[states], return_index=True, return_inverse=True)
            rows = self._allot(states[firsts])
            self._slots[states] = self._slots[states[firsts]][which]
            self._settle(self._edges(edges.only(np.isin(edges.tails, states[firsts])), rows), rows, stage)
            for point, slots in rows.items():
                own = states[self._points[states] == self._numbers[point]]
                digests = _digests(self._chances[point][slots], self._numbers[point])
                self._futures[own] = digests[self._slots[own] - slots.start]
        ((point, code),) = self._whole.start().items()
        return float(self.estimate(point, code)[0])

    def _allot(self, states: Array) -> dict[ChartPoint, slice]:
        """A new row of its point's matrix for each."""
        rows = {}
        for number in np.flatnonzero(np.bincount(self._points[states])):
            point, own = self._whole.chart.points[number], states[self._points[states] == number]
            chances, first = self._chances[point], self._filled[point] + 1
            rows[point], self._slots[own] = slice(first, first + len(own)), first + np.arange(len(own))
            self._filled[point] += len(own)
            if (missing := first + len(own) - len(chances)) > 0:
                more = np.zeros((max(missing, len(chances) // 2), chances.shape[1]))
                self._chances[point], self._room = np.concatenate([chances, more]), self._room - more.nbytes
            if self._room < 0:
                raise OutOfReachError
        return rows

    def _edges(self, graph: StateGraph, rows: dict[ChartPoint, slice]) -> dict[ChartPoint, list[_Edges]]:
        found: dict[ChartPoint, list[_Edges]] = {point: [] for point in rows}
        order = np.argsort(graph.weights)
        for edges in np.split(order, np.flatnonzero(np.diff(graph.weights[order])) + 1):
            point, ways, _ = self._effects[int(graph.fractions[graph.weights[edges[0]]])]
            if point in self._columns and ways[0].target in self._columns:
                tails = self._slots[graph.tails[edges]] - rows[point].start
                heads = self._slots[graph.heads[edges]]
                found[point].append(_Edges(tails, ways[0].target, heads, self._matrix(point, ways)))
        return found

    def _settle(
        self, edges: dict[ChartPoint, list[_Edges]], rows: dict[ChartPoint, slice], stage: int
    ) -> None:
        chances, due = self._chances, set(rows)
        while due:
            self._whole.budget.check()
            due.remove(point := min(due, key=self._order.__getitem__))
            new = np.zeros_like(chances[point][rows[point]])
            combine = np.add if point.kind is PointKind.CHANCE else np.maximum
            for tails, target, heads, effect in edges[point]:
                onward = chances[target][heads] if effect is None else chances[target][heads] @ effect
                new[tails] = combine(new[tails], onward)
                self._work_left -= onward.size + _COST_OF_A_STEP
            if self._work_left < 0:
                raise OutOfReachError
            if stage % 2 and not is_the_same(chances[point][rows[point]], new):
                due.update(one for one, some in edges.items() if any(edge.target is point for edge in some))
            chances[point][rows[point]] = new

    def estimate(self, point: ChartPoint, codes: Array) -> Array:
        scores, (story, states) = self._whole.pack(point.live & self._scores), self._rows[point]
        rows = self._slots[states[np.searchsorted(story, codes & ~scores)]]
        chances: Array = self._chances[point][rows, np.searchsorted(self._columns[point], codes & scores)]
        return chances


def _digests(rows: Array, salt: int) -> Array:
    factors = mixed((np.arange(rows.shape[1]) + (salt << 32)).astype(np.uint64))
    digests: Array = mixed(rows.view(np.uint64) ^ factors).sum(1)
    return digests
