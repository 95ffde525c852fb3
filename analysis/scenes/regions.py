"""Search a chart with sets of codes, as decision diagrams: where games get to, and where they can go on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cache, partial
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

from ...runtime import Move
from ..proving.budget import Budget
from ..proving.diagrams.space import NEXT, NOW, Relation, Set, Space, minus
from ..proving.tracing.outline import Variables
from ..proving.tracing.tracer import Traced
from .chart import BitField, Chart, ChartPoint, ChartPosition, PointKind, Way
from .graphs import loops_first

NO_ROOM = "its states do not fit into memory"  # for a `MemoryError`

Region: TypeAlias = dict[ChartPoint, Set]  # a point without states is left out


@dataclass(eq=False)
class Passage:
    """The ways between two points that write the same cells and have the same signs."""

    source: ChartPoint
    target: ChartPoint
    signs: frozenset[Hashable]
    ways: list[Way]
    relation: Relation
    dropped: Variables  # written, or no longer live


Passable: TypeAlias = Callable[[Passage], object]


class _Arrival(NamedTuple):
    states: Set  # that were new
    passage: Passage | None
    before: Set


class Spread(NamedTuple):
    """Where a forward search has got to, and how."""

    region: Region
    arrivals: dict[ChartPoint, list[_Arrival]]


class Route(NamedTuple):
    start: ChartPoint
    states: Set  # at the start, from which it can be gone
    legs: list[tuple[Passage, Set]]  # each with the states to come to


class _Agenda:
    """The points that are due, with what is new at each."""

    def __init__(self, order: Mapping[ChartPoint, int]) -> None:
        self._order, self._heap = order, list[tuple[int, ChartPoint]]()
        self.news: Region = {}

    def add(self, point: ChartPoint, states: Set) -> None:
        if point in self.news:
            self.news[point] |= states
        else:
            self.news[point] = states
            heappush(self._heap, (self._order[point], point))

    def pop(self) -> tuple[ChartPoint, Set]:
        _, point = heappop(self._heap)
        return point, self.news.pop(point)


class Atlas:
    """A chart, and the diagrams of its ways."""

    def __init__(self, chart: Chart, budget: Budget) -> None:
        self.chart, self.whole = chart, self  # the one that it is narrowed from
        self._traced = {
            one.shift: Traced(one.cell.name, 0, values=one.numbers.values()) for one in chart.fields
        }
        self.space = Space(self._traced.values(), budget)
        self._variables, self._exactly = cache(self._variables_in), cache(self._set_of)
        self._onward = {point: list(self._passages(point)) for point in chart.points}
        self._backward: dict[ChartPoint, list[Passage]] = {point: [] for point in chart.points}
        for passage in self.passages():
            self._backward[passage.target].append(passage)
        tails, heads = chart.edges()
        self._forward_order, self.backward_order = (
            {chart.points[number]: rank for rank, number in enumerate(loops_first(len(chart.points), *edges))}
            for edges in ((tails, heads), (heads, tails))
        )
        self.start = {chart.start: self._exactly(chart.start.live, chart.code & chart.start.live, NOW)}

    def narrowed(self, passable: Passable) -> Atlas:
        """With only these passages."""
        twin = copy(self)
        twin._onward, twin._backward = (
            {point: [*filter(passable, passages)] for point, passages in by_point.items()}
            for by_point in (self._onward, self._backward)
        )
        return twin

    def passages(self) -> Iterable[Passage]:
        return (passage for passages in self._onward.values() for passage in passages)

    def _variables_in(self, bits: int) -> Variables:
        return frozenset(self._traced[one.shift] for one in self.chart.fields_in(bits))

    def _set_of(self, bits: int, code: int, copy: int) -> Set:
        fields = self.chart.fields_in(bits)
        return self.space.meet([(self._traced[one.shift], one.number_in(code)) for one in fields], copy)

    def _passages(self, point: ChartPoint) -> Iterable[Passage]:
        alike = defaultdict[tuple[ChartPoint, int, frozenset[Hashable]], list[Way]](list)
        for way in point.ways:
            alike[way.target, way.written, way.signs].append(way)
        for (target, written, signs), ways in alike.items():
            pairs = [
                self._exactly(way.tested, way.needed, NOW) & self._exactly(written, way.given, NEXT)
                for way in ways
            ]
            relation = Relation(self.space.union(pairs), self._variables(written))
            dropped = self._variables(written | point.live & ~target.live)
            yield Passage(point, target, signs, ways, relation, dropped)

    # Searches

    def after(self, states: Set, passage: Passage) -> Set:
        pairs, writes, _ = passage.relation
        return self.space.renamed(self.space.joined(states, pairs, passage.dropped), (writes, NEXT, NOW))

    def spread(self, seeds: Region, passable: Passable = lambda passage: True) -> Spread:
        nothing, agenda = self.space.nothing, _Agenda(self._forward_order)
        found = Spread(dict(seeds), defaultdict(list))
        for point, states in seeds.items():
            agenda.add(point, states)
            found.arrivals[point].append(_Arrival(states, None, states))
        while agenda.news:
            point, states = agenda.pop()
            for passage in filter(passable, self._onward[point]):
                known = found.region.get(passage.target, nothing)
                if (new := minus(self.after(states, passage), known)) != nothing:
                    found.region[passage.target] = known | new
                    found.arrivals[passage.target].append(_Arrival(new, passage, states))
                    agenda.add(passage.target, new)
        return found

    def leading_to(self, goal: Region, within: Region, passable: Passable, *, surely: bool = False) -> Region:
        """The states from which some game gets there. If `surely`, however each doubt turns out."""
        space, agenda = self.space, _Agenda(self.backward_order)
        found = dict(goal)
        for point, states in found.items():
            agenda.add(point, states)
        while agenda.news:
            point, states = agenda.pop()
            for passage in filter(passable, self._backward[point]):
                if (source := passage.source) not in within:
                    continue
                if (known := found.get(source, space.nothing)) == within[source]:
                    continue
                new = minus(space.before(states, passage.relation) & within[source], known)
                for other in self._onward[source] if surely and source.kind is PointKind.DOUBT else ():
                    there = found.get(other.target, space.nothing) if passable(other) else space.nothing
                    new = minus(new, space.before(minus(within[other.target], there), other.relation))
                if new != space.nothing:
                    found[source] = known | new
                    agenda.add(source, new)
        return found

    def apart_from(self, region: Region, other: Region, *kinds: PointKind) -> Region:
        """At the points of these kinds."""
        nothing = self.space.nothing
        rests = {
            point: minus(states, other.get(point, nothing))
            for point, states in region.items()
            if point.kind in kinds
        }
        return {point: states for point, states in rests.items() if states != nothing}

    def shared(self, region: Region, other: Region) -> Region:
        both = {point: states & other[point] for point, states in region.items() if point in other}
        return {point: states for point, states in both.items() if states != self.space.nothing}

    def arriving(self, point: ChartPoint, region: Region, passable: Passable) -> Set:
        """The states at the point that are the start, or one passage away from the region."""
        passages = [one for one in self._backward[point] if one.source in region and passable(one)]
        states = [self.after(region[one.source], one) for one in passages]
        return self.space.union([*states, self.start.get(point, self.space.nothing)])

    def count(self, states: Set, point: ChartPoint, bits: int) -> int:
        """How many codes the states at the point have in these of its live bits."""
        states = self.space.without(states, self._variables(point.live & ~bits))
        return self.space.count(states, self._variables(bits))

    def values_in(self, states: Set, point: ChartPoint) -> dict[BitField, list[int]]:
        """The numbers of each live cell's values."""
        found, pending = {}, [(self.chart.fields_in(point.live), states)]
        while pending:
            fields, states = pending.pop()
            if len(fields) == 1:
                holds = partial(self.space.holds, self._traced[fields[0].shift])
                found[fields[0]] = [
                    one for one in range(len(fields[0].numbers)) if (states & holds(one)).satisfiable()
                ]
            elif fields:
                halves = fields[: len(fields) // 2], fields[len(fields) // 2 :]
                for kept, others in (halves[::-1], halves):
                    pending.append(
                        (kept, self.space.without(states, self._variables(sum(one.mask for one in others))))
                    )
        return found

    def signs_in(self, region: Region) -> set[Hashable]:
        found = set[Hashable]()
        for passage in self.passages():
            states = None if passage.signs <= found else region.get(passage.source)
            if states is not None and (states & passage.relation.pairs).satisfiable():
                found |= passage.signs
        return found

    # Single games

    def route(self, spread: Spread, goal: Region) -> Route | None:
        """To the first of these states that the search came to, by the first that lead there."""
        nothing = self.space.nothing
        for point, known in spread.region.items():
            if point in goal and (wanted := known & goal[point]) != nothing:
                break
        else:
            return None
        legs: list[tuple[Passage, Set]] = []
        while True:
            states, passage, before = next(
                one for one in spread.arrivals[point] if one[0] & wanted != nothing
            )
            wanted &= states
            if passage is None:
                return Route(point, wanted, legs[::-1])
            legs.append((passage, wanted))
            point, wanted = passage.source, self.space.before(wanted, passage.relation) & before

    def moves(self, *routes: Route) -> list[Move]:
        """From the start of the game."""
        code, moves = self.chart.code, list[Move]()
        for passage, wanted in (leg for route in routes for leg in route.legs):
            ways = (way for way in passage.ways if code & way.tested == way.needed)
            way = next(way for way in ways if self._has(wanted, way.after(code), way.target))
            code = way.after(code)
            moves += way.moves
        return moves

    def holds(self, region: Region, position: ChartPosition) -> bool:
        """For a region that has all that leads into it. Of any other, a `False` is still right."""
        pending, seen = [position], {position}
        for point, code in pending:
            if not point.is_kept:
                onward = {ChartPosition(way.target, way.after(code)) for way in point.open_ways(code)} - seen
                seen |= onward
                pending += onward
            elif point in region and self._has(region[point], code, point):
                return True
        return False

    def _has(self, states: Set, code: int, point: ChartPoint) -> bool:
        return (states & self._set_of(point.live, code, NOW)).satisfiable()
