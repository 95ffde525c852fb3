"""List the states of a chart and the steps between them, many at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ...proving.budget import Budget
from ..chart import BitField, Chart, ChartPoint, PointKind, Way
from ..graphs import Array, adjacency, components, loops_first, spans
from ..learning import TooManyStatesError

ROUNDING = 1e-11  # as a share of a chance. It is far more than floats can be off by

Estimate: TypeAlias = Callable[[ChartPoint, Array], Array]  # of the chances for these codes, or NaN


class StateGraph(NamedTuple):
    """At a state, either the players choose an edge, or luck does by their weights."""

    is_choice: Array  # by state
    tails: Array
    heads: Array
    weights: Array  # each is a place in `fractions`
    fractions: Sequence[Fraction]

    def only(self, edges: Array) -> StateGraph:
        return self._replace(tails=self.tails[edges], heads=self.heads[edges], weights=self.weights[edges])


class Listed(NamedTuple):
    """The states at one point."""

    codes: Array  # in order
    numbers: Array


class Listing(NamedTuple):
    graph: StateGraph
    entries: dict[ChartPoint, Array]  # the numbers of the states that it was begun from
    states: dict[ChartPoint, Listed]


class _EdgeBatch(NamedTuple):
    """Edges on their way to a point."""

    codes: Array
    tails: Array
    weights: Array
    least: Array  # with a lower chance than this, best play would not take the edge


class _WayTable:
    """The ways to one point that test the same bits."""

    def __init__(self, ways: list[Way], census: Census) -> None:
        pack, kind = census.pack, census.kind
        ways.sort(key=lambda way: pack(way.needed))
        self.target, self._tested = ways[0].target, pack(ways[0].tested)
        needed: Array = np.array([pack(way.needed) for way in ways], kind)
        self._keys, firsts = np.unique(needed, return_index=True)
        self._firsts = np.append(firsts, len(ways))
        self._kept: Array = np.array([pack(way.target.live & ~way.written) for way in ways], kind)
        self._given: Array = np.array([pack(way.given) for way in ways], kind)
        places = census.fractions
        self._weights = np.array([places.setdefault(way.weight, len(places)) for way in ways], np.int32)

    def taken(self, codes: Array) -> tuple[Array, Array, Array]:
        """For each open way: the place of its code among these, the code after it, and its weight."""
        keys = codes & self._tested
        found = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        rows = np.flatnonzero(self._keys[found] == keys)
        ways = found[rows]
        if len(self._keys) < len(self._kept):
            firsts, ends = self._firsts[ways], self._firsts[ways + 1]
            rows, ways = np.repeat(rows, ends - firsts), spans(firsts, ends)
        return rows, codes[rows] & self._kept[ways] | self._given[ways], self._weights[ways]


def tables_of(ways: Iterable[Way], census: Census) -> list[_WayTable]:
    alike = defaultdict[tuple[ChartPoint, int], list[Way]](list)
    for way in ways:
        alike[way.target, way.tested].append(way)
    return [_WayTable(some, census) for some in alike.values()]


class Census:
    """Its codes are packed: cells that are never live together share their bits, to fit a machine's word."""

    def __init__(
        self, chart: Chart, budget: Budget, ways: Mapping[ChartPoint, list[Way]] | None = None
    ) -> None:
        """The `ways` take the place of the points' own."""
        self.chart, self.budget = chart, budget
        self._shifts, width = _shifts(chart)
        self.kind: type = np.int64 if width < 64 else object
        self.pack = cache(self._packed)
        self.fractions = dict[Fraction, int]()
        self.tables = {point: tables_of(ways[point] if ways else point.ways, self) for point in chart.points}
        tails, heads = chart.edges()
        ranks = enumerate(loops_first(len(chart.points), tails, heads))
        self.order = {chart.points[number]: rank for rank, number in ranks}
        # A point at which nothing is decided needs no states, unless a loop has only such points.
        is_fixed = np.array([point.kind is PointKind.FIXED for point in chart.points])
        inner = is_fixed[tails] & is_fixed[heads]
        labels = components(adjacency(len(chart.points), tails[inner], heads[inner]))
        looping = {chart.points[number] for number in tails[inner & (labels[tails] == labels[heads])]}
        self.passed = set() if ways else set(chart.of_kind(PointKind.FIXED)) - looping

    def _packed(self, bits: int) -> int:
        return sum(field.number_in(bits) << self._shifts[field.shift] for field in self.chart.fields)

    def start(self, bits: int = -1) -> dict[ChartPoint, Array]:
        point = self.chart.start
        return {point: np.array([self.pack(self.chart.code & point.live & bits)], self.kind)}

    def numbers_in(self, codes: Array, field: BitField) -> Array:
        numbers: Array = codes >> self._shifts[field.shift] & field.mask >> field.shift
        return numbers.astype(np.int64, copy=False)

    def codes_for(self, values: Mapping[BitField, Array]) -> Array:
        """Every combination, in the order of an array with these axes."""
        codes: Array = np.zeros(1, self.kind)
        for field, numbers in values.items():
            codes = (codes[:, None] | numbers.astype(self.kind) << self._shifts[field.shift]).ravel()
        return codes

    def listing(
        self,
        entries: Mapping[ChartPoint, Array],
        inside: Collection[ChartPoint],
        most_edges: int,
        estimate: Estimate | None = None,
    ) -> Listing:
        """With an `estimate`, it leaves out what best play would not do. Raises `OutOfReachError`."""
        return _Lister(self, inside, most_edges, estimate).listing(entries)


def _shifts(chart: Chart) -> tuple[dict[int, int], int]:
    """For each field's shift, that in a packed code; and the width of that."""
    shifts, taken = dict[int, int](), {point.live: 0 for point in chart.points}
    for field in chart.fields:
        where, busy, shift = [live for live in taken if live & field.mask], 0, 0
        for live in where:
            busy |= taken[live]
        while busy >> shift & (ones := field.mask >> field.shift):
            shift += 1
        shifts[field.shift] = shift
        taken |= {live: taken[live] | ones << shift for live in where}
    return shifts, max(taken.values()).bit_length()


class _Lister:
    def __init__(
        self, census: Census, inside: Collection[ChartPoint], most_edges: int, estimate: Estimate | None
    ) -> None:
        self._census, self._inside, self._edges_left, self._estimate = census, inside, most_edges, estimate
        self._known: dict[ChartPoint, Listed] = {}
        self._due = defaultdict[ChartPoint, list[_EdgeBatch]](list)
        self._size, self._is_choice = 0, list[Array]()
        nothing = np.zeros(0, np.int32)
        self._edges: list[tuple[Array, Array, Array]] = [(nothing, nothing, nothing)]

    def listing(self, entries: Mapping[ChartPoint, Array]) -> Listing:
        census, due = self._census, self._due
        begun = {point: self._arrive(point, codes) for point, codes in entries.items()}
        while due:
            census.budget.check()
            point = min(due, key=census.order.__getitem__)
            batch = _EdgeBatch(*map(np.concatenate, zip(*due.pop(point), strict=True)))
            if self._estimate:
                is_kept = ~(self._estimate(point, batch.codes) < batch.least)
                batch = _EdgeBatch(*(part[is_kept] for part in batch))
            if point in census.passed and point in self._inside:
                self._go_on(point, batch, is_passing=True)
            elif len(batch.codes):
                self._edges.append((batch.tails, self._arrive(point, batch.codes), batch.weights))
        tails, heads, weights = map(np.concatenate, zip(*self._edges, strict=True))
        graph = StateGraph(np.concatenate(self._is_choice), tails, heads, weights, list(census.fractions))
        return Listing(graph, begun, self._known)

    def _arrive(self, point: ChartPoint, arriving: Array) -> Array:
        """Returns the number of each code's state."""
        codes, which = np.unique(arriving, return_inverse=True)
        numbers = np.empty(len(codes), np.int32)
        known = self._known.get(point) or Listed(codes[:0], numbers[:0])
        places = np.searchsorted(known.codes, codes)
        is_new = places == len(known.codes)
        is_new[~is_new] = known.codes[places[~is_new]] != codes[~is_new]
        new = Listed(codes[is_new], np.arange(self._size, self._size + is_new.sum(), dtype=np.int32))
        numbers[is_new], numbers[~is_new] = new.numbers, known.numbers[places[~is_new]]
        self._known[point] = Listed(
            *(np.insert(old, places[is_new], more) for old, more in zip(known, new, strict=True))
        )
        self._size += len(new.codes)
        self._is_choice.append(np.full(len(new.codes), point.kind is not PointKind.CHANCE))
        if point in self._inside:
            least = np.zeros(len(new.codes))
            if self._estimate and point.kind is PointKind.CHOICE:
                least = self._estimate(point, new.codes) * (1 - ROUNDING)
            self._go_on(point, _EdgeBatch(new.codes, new.numbers, new.numbers, least), is_passing=False)
        return numbers[which]

    def _go_on(self, point: ChartPoint, batch: _EdgeBatch, *, is_passing: bool) -> None:
        for table in self._census.tables[point] if len(batch.codes) else ():
            rows, codes, weights = table.taken(batch.codes)
            self._edges_left -= 0 if is_passing else len(rows)
            if self._edges_left < 0:
                raise TooManyStatesError("states", self._most_varied())
            if len(rows):
                weights = batch.weights[rows] if is_passing else weights
                self._due[table.target].append(
                    _EdgeBatch(codes, batch.tails[rows], weights, batch.least[rows])
                )

    def _most_varied(self) -> list[str]:
        """At the point with the most states."""
        census = self._census
        point, (codes, _) = max(self._known.items(), key=lambda pair: len(pair[1].codes))
        sizes = {
            one.cell.name: len(np.unique(census.numbers_in(codes, one)))
            for one in census.chart.fields_in(point.live)
        }
        return [name for name, size in sizes.items() if size > 1]
