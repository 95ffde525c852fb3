"""Sum up each action's graph as relations: what it can make of any state."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ...runtime.missions.agents import AWAY
from ...runtime.missions.locations import Location
from .answers import Special
from .graph import Detour, Exit, Footprint, Graph, Point, points_from
from .ordering import in_order
from .overlap import clashes
from .sets import NEXT, NOW, ORIGIN, Field, Fields, Relation, Set, Space
from .story import Tone
from .tracing import Derived, Row, Variable
from .turns import Action, is_busy, is_quiet, may_trade


class Effect(NamedTuple):
    action: Action
    tones: frozenset[Tone]
    relation: Relation
    reads: Fields


class Sighting(NamedTuple):
    """The states from which an action comes by a mark."""

    action: Action
    tones: frozenset[Tone]
    states: Set
    reads: Fields


class _Summary(NamedTuple):
    exits: dict[frozenset[Tone], Relation]
    sightings: dict[tuple[Any, frozenset[Tone]], Set]
    reads: Fields


class _Conditions(NamedTuple):
    """Of one location."""

    quiet: Derived
    trading: Derived
    busy: list[Derived]


class Effects:
    def __init__(self, graph: Graph) -> None:
        self.story = story = graph.story
        self._conditions = {here: self._derive(here) for here in graph.actions}
        story.tracer.finish()
        listed = [action for actions in graph.actions.values() for action in actions]
        prints = {action: Footprint.of(points_from(action.points)) for action in listed}
        self.space = space = Space(in_order(story, prints), story.tracer.budget)
        self._fleeting = fleeting = space.fields_of(story.fleeting)
        self.scratch = {
            here: space.fields_of(variable for (at, _), variable in story.locals.items() if at is here)
            - fleeting
            for here in graph.actions
        }
        self._edges = cache(self._edges_of)
        self._keeps = cache(self._keeps_of)
        self.at: dict[Location | None, list[Effect]] = {here: [] for here in graph.actions}
        self.sightings: dict[Any, list[Sighting]] = defaultdict(list)
        self._fight = cache(self._fight_of)
        for action in listed:
            exits, sightings, reads = self._sum_up(action.points, self._fleeting)
            self.at[action.here] += [Effect(action, tones, one, reads) for tones, one in exits.items()]
            for (mark, tones), states in sightings.items():
                if states.satisfiable():
                    self.sightings[mark].append(Sighting(action, tones, states, reads))
        self.clashes = {here: clashes(story, actions) for here, actions in graph.actions.items()}

    def _derive(self, here: Location | None) -> _Conditions:
        story = self.story
        story.here = here
        return _Conditions(
            story.derive("is quiet", lambda: is_quiet(story)),
            story.derive("may trade", lambda: may_trade(story)),
            [story.derive(("is busy", s), lambda s=s: is_busy(story, s)) for s in range(len(story.seats))],  # type: ignore[misc]
        )

    def quiet(self, here: Location | None) -> Set:
        return self.space.holds(self._conditions[here].quiet, True)

    # One action

    def _edges_of(self, point: Point) -> list[tuple[Any, Special | None, Relation]]:
        groups: dict[tuple[Any, Special | None], list[Row]] = defaultdict(list)
        for row in point.rows:
            special = next((mark for mark in row.marks if isinstance(mark, Special)), None)
            groups[row.result, special].append(row)
        return [(target, special, self._joined(rows)) for (target, special), rows in groups.items()]

    def _joined(self, rows: list[Row]) -> Relation:
        space = self.space
        by_writes: dict[tuple[Variable, ...], Set] = {}
        for row in rows:
            pairs = space.guard(row.reads)
            for variable, value in row.writes.items():
                pairs &= space.holds(variable, value, NEXT)
            written = tuple(row.writes)
            by_writes[written] = by_writes[written] | pairs if written in by_writes else pairs
        writes = space.fields_of(variable for written in by_writes for variable in written)
        return Relation(
            space.union(
                pairs & space.same(writes - space.fields_of(written), NOW, NEXT)
                for written, pairs in by_writes.items()
            ),
            writes,
        )

    def _sum_up(self, starts: list[Point], fleeting: Fields) -> _Summary:
        """`fleeting` are the fields that are at their initial value before and after."""
        space, points = self.space, points_from(starts, detours=False)
        footprint = Footprint.of(points_from(starts))
        touched = space.fields_of((*footprint.reads, *footprint.writes))
        fleeting &= touched
        edges: dict[Any, Any] = {}
        for point in points:
            edges[point] = self._edges(point)
            for detour in [target for target, _, _ in edges[point] if isinstance(target, Detour)]:
                edges[detour] = [(detour.then, None, one) for one in self._fight(detour.inner).exits.values()]
        writes = space.fields_of(footprint.writes) - fleeting
        if any(Special.TRADE in row.marks for point in points_from(starts) for row in point.rows):
            writes |= frozenset(field for field in touched if field.is_share)
        if any(special is Special.STUCK for listed in edges.values() for _, special, _ in listed):
            edges = self._with_specials(edges, frozenset(field for field in touched if field.is_share))
        start = space.same(writes, ORIGIN, NOW) & space.single({}, fleeting)
        summary = _Summary({}, defaultdict(lambda: space.nothing), touched - fleeting)
        for target, states in self._spread(dict.fromkeys(starts, start), edges).items():
            if isinstance(target, Exit):
                summary.exits[target.tones] = space.relation(space.without(states, fleeting), writes)
                continue
            for key, guard in self._marked(target):
                origins = space.without(states & guard, writes | fleeting)
                summary.sightings[key] |= space.renamed(origins, writes, ORIGIN, NOW)
        return summary

    def _marked(self, point: Point | Detour) -> Iterator[tuple[tuple[Any, frozenset[Tone]], Set]]:
        if isinstance(point, Detour):
            for (mark, tones), guard in self._fight(point.inner).sightings.items():
                yield (mark, tones | point.then.tones), guard
            return
        rows: dict[Any, list[Row]] = defaultdict(list)
        for row in point.rows:
            for mark in row.marks:
                if not isinstance(mark, Special):
                    rows[mark, row.result.tones].append(row)
        for key, marked in rows.items():
            yield key, self.space.union(self.space.guard(row.reads) for row in marked)

    def _fight_of(self, start: Point) -> _Summary:
        upshot = self.story.locals[start.node.here, "upshot"]
        return self._sum_up([start], self._fleeting - self.space.fields_of([upshot]))

    def _spread(self, sets: dict[Any, Set], edges: dict[Point, Any]) -> dict[Any, Set]:
        space, points = self.space, list(edges)
        rank = {point: index for index, point in enumerate(points)}
        due = sorted((0, rank[point]) for point in sets)
        waiting = set(sets)
        while due:
            sweep, index = heapq.heappop(due)
            waiting.remove(point := points[index])
            for target, _, relation in edges[point]:
                old = sets.get(target, space.nothing)
                if (new := old | space.after(sets[point], relation)) != old:
                    sets[target] = new
                    if target in rank and target not in waiting:
                        waiting.add(target)
                        heapq.heappush(due, (sweep + (rank[target] <= index), rank[target]))
        return sets

    def _with_specials(self, edges: dict[Point, Any], shares: Fields) -> dict[Point, Any]:
        """In a group conflict, trading is free at first; and the group is stuck if it has no way out."""
        space = self.space
        edges = {
            point: [
                (target, special, Relation(relation.pairs, shares) if special is Special.TRADE else relation)
                for target, special, relation in listed
            ]
            for point, listed in edges.items()
        }
        ways_out = dict.fromkeys(edges, space.nothing)
        while True:
            before = dict(ways_out)
            for point in reversed(edges):
                ways_out[point] = space.union(
                    space.before(ways_out.get(target, space.everything), relation)
                    for target, special, relation in edges[point]
                    if special not in (Special.STUCK, Special.GIVEN_UP)
                )
            if before == ways_out:
                break
        for point, listed in edges.items():
            for index, (target, special, (pairs, writes)) in enumerate(listed):
                if special is Special.STUCK:
                    listed[index] = target, special, Relation(pairs & ~ways_out[point], writes)
        return edges

    # Trading

    def trade_reads(self, here: Location | None) -> Fields:
        conditions, story = self._conditions[here], self.story
        sources = [source for one in (conditions.trading, *conditions.busy) for source in one.sources]
        return self.space.fields_of([*sources, *(story.variables[AWAY + s] for s in range(len(story.seats)))])

    def trade(self, here: Location, shares: Fields) -> Effect:
        """Any number of gifts. Whoever holds a card can only receive, and whoever is away not even that."""
        space, conditions = self.space, self._conditions[here]
        pairs = space.holds(conditions.trading, True)
        for seat, busy in enumerate(conditions.busy):
            no_less, no_change = self._keeps(shares, self.story.seats[seat])
            is_away = space.where(self.story.variables[AWAY + seat], bool)
            pairs &= space.where(busy, bool).imp(no_less) & is_away.imp(no_change)
        action = Action("trade", here, here.place, {})
        return Effect(action, frozenset(), Relation(pairs, shares), self.trade_reads(here))

    def _keeps_of(self, shares: Fields, name: str) -> tuple[Set, Set]:
        space = self.space
        no_less = no_change = space.everything
        for share in sorted(shares, key=lambda field: -field.bits.start):
            counts = self._counts(share, name)
            no_less &= space.union(now & then for now, then, change in counts if change >= 0)
            no_change &= space.union(now & then for now, then, change in counts if change == 0)
        return no_less, no_change

    def _counts(self, share: Field, name: str) -> list[tuple[Set, Set, int]]:
        """For each two amounts that the agent could hold, now and next: where they do, and the change."""
        space, found = self.space, []
        for family in space.families[share.variable]:
            now: dict[int, Set] = defaultdict(lambda: space.nothing)
            then: dict[int, Set] = defaultdict(lambda: space.nothing)
            for holders in family:
                now[holders.count(name)] |= space.holds(share.variable, holders)
                then[holders.count(name)] |= space.part(share, holders, NEXT)
            found += [(now[had], then[has], has - had) for had in now for has in then]
        return found
