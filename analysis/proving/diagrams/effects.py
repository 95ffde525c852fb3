"""Sum up each action's graph as relations: what it can make of any state."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ....runtime.missions.locations import Location
from ..story.actions import Action
from ..story.graph import Detour, Exit, Footprint, Graph, Point, points_from
from ..story.seats import Conditions
from ..story.terms import Special, Tone
from ..story.tracing import OutOfReachError, Row, Variable
from .ordering import in_order
from .overlap import clashes
from .sets import NEXT, NOW, ORIGIN, Fields, Relation, Set, Space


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


class Effects:
    def __init__(self, graph: Graph) -> None:
        self.story = story = graph.story
        self.conditions = {here: Conditions.at(story, here) for here in graph.actions}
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
        self.at: dict[Location | None, list[Effect]] = {here: [] for here in graph.actions}
        self.sightings: dict[Any, list[Sighting]] = defaultdict(list)
        self._fight = cache(self._fight_of)
        self._fights_begun: set[Point] = set()
        for action in listed:
            exits, sightings, reads = self._sum_up(action.points, self._fleeting)
            self.at[action.here] += [Effect(action, tones, one, reads) for tones, one in exits.items()]
            for (mark, tones), states in sightings.items():
                if states.satisfiable():
                    self.sightings[mark].append(Sighting(action, tones, states, reads))
        self.clashes = {here: clashes(story, actions) for here, actions in graph.actions.items()}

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
        footprint = Footprint.of(with_fights := points_from(starts))
        touched = space.fields_of((*footprint.reads, *footprint.writes))
        fleeting &= touched
        edges: dict[Any, Any] = {}
        for point in points:
            edges[point] = self._edges(point)
            for detour in [target for target, _, _ in edges[point] if isinstance(target, Detour)]:
                edges[detour] = [(detour.then, None, one) for one in self._fight(detour.inner).exits.values()]
        writes = space.fields_of(footprint.writes) - fleeting
        if any(point.is_group_turn for point in with_fights):
            writes |= frozenset(field for field in touched if field.is_share)
        if any(special is Special.STUCK for listed in edges.values() for _, special, _ in listed):
            edges = self._with_specials(edges, frozenset(field for field in touched if field.is_share))
        for turn in reversed([point for point in points if point.is_group_turn]):
            edges[turn] = [(turn, None, self._exchange(turn, edges, writes | fleeting)), *edges[turn]]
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
        if start in self._fights_begun:  # and not finished, or the cache would have it
            raise OutOfReachError("a group conflict can start again within itself")
        self._fights_begun.add(start)
        upshot = self.story.locals[start.node.here, "upshot"]
        return self._sum_up([start], self._fleeting - self.space.fields_of([upshot]))

    def _exchange(self, turn: Point, edges: dict[Point, Any], writes: Fields) -> Relation:
        """From a fight's turn to the next, in one step. It saves going through every point for each blow."""
        space = self.space
        cut = {
            point: [(None if target is turn else target, *rest) for target, *rest in listed]
            for point, listed in edges.items()
        }
        back = self._spread({turn: space.same(writes, ORIGIN, NOW)}, cut).get(None, space.nothing)
        return space.relation(back, writes)

    def _spread(self, sets: dict[Any, Set], edges: dict[Point, Any]) -> dict[Any, Set]:
        space, points = self.space, list(edges)
        rank = {point: index for index, point in enumerate(points)}
        due = sorted((0, rank[point]) for point in sets)
        waiting = set(sets)
        while due:
            sweep, index = heapq.heappop(due)
            waiting.remove(point := points[index])
            for loop in [relation for target, _, relation in edges[point] if target is point]:
                while (more := sets[point] | space.after(sets[point], loop)) != sets[point]:
                    sets[point] = more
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
