"""What each point of a finished program can touch, and what can be come to at each location."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import TypeAlias, TypeVar

from ....runtime.kernel.machine import TABLE, tidying_only
from ....runtime.missions.attempts import ATTEMPT, BONUS
from ....runtime.missions.locations import OPEN, Location
from ....runtime.missions.mission import RUN
from ....runtime.missions.travel import DESTINATION, WHERE_TO
from .program import CYCLE, LONG_LOOP, Edge, Halt, Point, Program
from .tracer import Derived, Lifetime, Row, Trace, Traced, overflow_of

_Member = TypeVar("_Member")
Variables: TypeAlias = frozenset[Traced]
Here: TypeAlias = Location | None  # `None` is between visits
NONE: Variables = frozenset()


@dataclass
class Footprint:
    """Of a point, and all that follows it until the stack waits."""

    reads: Variables
    writes: Variables
    is_local: bool  # it depends on the location
    waits: frozenset[Point]  # at which it leaves a stack
    raises: Variables  # those that it gives a true value
    can_stop: bool  # the game, or another seat's stack


@dataclass(eq=False)
class LocalReach:
    """What can be come to at one location."""

    here: Here
    waiting: list[Point]
    offers: set[Traced]


class Outline:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.read_by, self.changed_by = cache(self._read_by), cache(self._changed_by)
        self.tails_of = cache(self._tails_of)
        self.added_to = cache(_added_to)
        self._terms, self._raised_by = cache(self._terms_of), cache(self._raised_by_rows)
        variables = program.probe.variables
        counts = (one for bag in variables.bags.values() for one in bag.counts.values())
        self.offers = frozenset(one for one in counts if one.kind is Lifetime.SCRATCH)
        self.lasting = frozenset(variables.at(*program.probe.remembered)) - {variables.variable(RUN)}
        self._attempt = variables.variable(ATTEMPT)
        self._broken_off = frozenset(chair.is_broken_off for chair in program.probe.chairs)
        self._add_restarts()
        self.footprints: dict[Point, Footprint] = {}
        for point in program.points.values():
            self._measure(point)
        self._raised: set[Traced] = set()
        self.reaches = [self._reach(here) for here in program.here.values]
        self.slots = self._slots()
        used = {one for variable in self._raised for one in program.alike(variable)} | self.offers
        for bag in variables.bags.values():
            for variable in {*bag.counts.values(), *filter(None, [bag.size])} - used:
                variable.values = {variable.initial: 0}  # nothing is ever put there

    def may_restart_for_ever(self) -> bool:
        """Whether a run may come to a `next_run` before any player has moved.

        The captain has a choice of where to go, unless something on the way has dictated it or shut a place.
        """
        program, is_forced = self.program, False
        statuses = (one.status for one in program.link.mission.locations)
        the_map = set(program.probe.variables.at(DESTINATION, *statuses))
        points, choices = [program.points[TABLE, program.opening, False]], list[Point]()
        for point in points:  # it grows
            edges = point.otherwise if point.question and not point.question.is_draw else point.edges
            if point.question is WHERE_TO and not is_forced:
                edges, choices = [], [*choices, point]
            if any((program.outcome, Halt.NEXT_RUN) in edge.writes for edge in edges):
                return True
            rows = (row for edge in edges for row in edge.trace.rows[edge.result])
            if any(row.writes[one] != OPEN for row in rows for one in the_map.intersection(row.writes)):
                points += choices
                is_forced, choices = True, []
            later = (one for edge in edges for one in (*edge.onward, *self.waiting_after(edge)))
            points += {one: None for one in later if one not in points}
        return False

    def sources(self, variable: Traced) -> Variables:
        return self.read_by(variable.trace) if isinstance(variable, Derived) else frozenset([variable])

    def _read_by(self, trace: Trace) -> Variables:
        read = {variable for rows in trace.rows.values() for row in rows for variable in row.reads}
        return NONE.union(*map(self.sources, read))

    def _changed_by(self, trace: Trace, result: object) -> Variables:
        rows = trace.rows[result]
        cleared = {id(group): group for row in rows for group in row.cleared}.values()
        return NONE.union(
            *(group.values() for group in cleared), *(row.writes.keys() | row.adds for row in rows)
        )

    def _add_restarts(self) -> None:
        """Players can start over at a question within a check or a payment too, where no stack waits here.

        That matters only once what lasts has changed, so it is taken to be possible after each such change.
        """
        gate, halting = (self.program.probe.modes.restarting, True), self.program.halting(Halt.GIVEN_UP)
        for point in self.program.points.values() if self.lasting else ():
            point.asides += [
                replace(edge, gates=(*edge.gates, gate), writes=halting, call=None, target=None)
                for edge in point.ways
                if edge.target and not self.lasting.isdisjoint(self.changed_by(edge.trace, edge.result))
            ]

    def _measure(self, start: Point) -> None:
        """Each point after those that it leads to. An edge that closes a circle is cut."""
        stack, begun = [start], set[Point]()
        while stack:
            point = stack[-1]
            if point in self.footprints:
                stack.pop()
            elif point in begun:
                self.footprints[point] = self._footprint(point)
            else:
                begun.add(point)
                for edge in point.edges:
                    if any(one in begun and one not in self.footprints for one in edge.onward):
                        edge.writes, edge.call, edge.target = self.program.halting(CYCLE), None, None
                    stack += edge.onward

    def _footprint(self, point: Point) -> Footprint:
        edges = point.edges
        onward = [self.footprints[one] for edge in edges for one in edge.onward]
        own = {self.read_by(edge.trace) for edge in edges}
        own |= {self.sources(variable) for edge in edges for variable, _ in edge.gates}
        own |= {self.added_to(edge.trace) for edge in edges}
        changed = {self.changed_by(edge.trace, edge.result) for edge in edges}
        changed.add(frozenset(variable for edge in edges for variable, _ in edge.writes))
        raised = {self._raised_by(edge.trace, edge.result) for edge in edges}
        waits = {one for edge in edges if edge.writes for one in self.waiting_after(edge)}
        is_local = any(self.program.here in one or not self.offers.isdisjoint(one) for one in own)
        return Footprint(
            _union({*own, *(one.reads for one in onward)}),
            _union({*changed, *(one.writes for one in onward)}),
            is_local or any(one.is_local for one in onward),
            _union({frozenset(waits), *(one.waits for one in onward)}),
            _union({*raised, *(one.raises for one in onward)}),
            any(self._stops(point, edge) for edge in edges) or any(one.can_stop for one in onward),
        )

    def _stops(self, point: Point, edge: Edge) -> bool:
        if not edge.stops:
            is_broken_off = not point.is_inner and not self._broken_off.isdisjoint(
                self._raised_by(edge.trace, edge.result)
            )
            is_cut = any((self.program.outcome, why) in edge.writes for why in (CYCLE, LONG_LOOP))
            return is_broken_off or edge.result.halt is not None or is_cut
        return any(self._can_be_taken(row, point) for row in edge.trace.rows[edge.result])

    def _can_be_taken(self, row: Row, point: Point) -> bool:
        """Outside a check none is under way; and within one, a bonus that is not followed does no harm."""
        return not self.is_rough_overflow(row.result) and (point.is_inner or not row.reads.get(self._attempt))

    def is_rough_overflow(self, result: object) -> bool:
        return not self.program.detail.follows_checks and result == overflow_of(
            self.program.probe.variables.variable(BONUS)
        )

    def _tails_of(self, edge: Edge) -> frozenset[Point | Traced]:
        """What it leaves a seat to do."""
        frames = self.program.stacks_written(edge)
        waits = [self.program.points[owner, frame, False] for owner, frame in frames if owner != TABLE]
        return frozenset([*waits, *self._raised_by(edge.trace, edge.result) & self.offers])

    def offers_needed_by(self, edge: Edge) -> Variables:
        return NONE.union(*(offers for _, offers in self._terms(edge.trace, edge.result)))

    def _terms_of(self, trace: Trace, result: object) -> set[tuple[object, Variables]]:
        """For each row: the location that it needs, if any, and the checks that must be on offer."""
        return {
            (
                row.reads.get(self.program.here, ...),
                frozenset(one for one in self.offers.intersection(row.reads) if row.reads[one]),
            )
            for row in trace.rows[result]
        }

    def is_open(self, edge: Edge, reach: LocalReach) -> bool:
        terms = self._terms(edge.trace, edge.result)
        return any((here is ... or here is reach.here) and offers <= reach.offers for here, offers in terms)

    def waiting_after(self, edge: Edge) -> Iterator[Point]:
        """Where the edge leaves stacks standing; and where they would stand if they were then broken off."""
        for owner, frame in self.program.stacks_written(edge):
            for one in (frame, tidying_only(frame) if owner != TABLE else None):
                if one:
                    yield self.program.points[owner, one, False]

    def _entries(self, here: Here) -> Iterator[Point]:
        """Where the table stands when the group has just arrived there, or has just left."""
        program = self.program
        if here is None:
            yield program.points[TABLE, program.opening, False]
        for edge in (*program.journeys, *program.starting_over):
            if edge.result.goes_to is here or (here is None and edge.result.restarted):
                yield from self.waiting_after(edge)

    def _reach(self, here: Here) -> LocalReach:
        reach, waiting = LocalReach(here, [], set()), dict.fromkeys(self._entries(here))
        seen, shut = set(waiting), list[Edge]()
        edges = [edge for point in waiting for edge in point.edges]
        while edges:
            edge = edges.pop()
            if not self.is_open(edge, reach):
                shut.append(edge)
                continue
            stays = getattr(edge.result, "goes_to", False) in (False, here)
            waits = list(self.waiting_after(edge)) if stays and edge.writes else []
            waiting |= dict.fromkeys(waits)
            for point in (*edge.onward, *waits):
                if point not in seen:
                    seen.add(point)
                    edges += point.edges
            raised = self._raised_by(
                edge.trace, edge.result, here if self.program.here in self.read_by(edge.trace) else None
            )
            self._raised |= raised
            if made := (raised & self.offers) - reach.offers:
                reach.offers |= made
                edges, shut = [*edges, *shut], []
        reach.waiting = list(waiting)
        return reach

    def _raised_by_rows(self, trace: Trace, result: object, here: Here = None) -> Variables:
        rows = [
            row for row in trace.rows[result] if not here or row.reads.get(self.program.here, here) is here
        ]
        return frozenset(one for row in rows for one, value in (row.writes | row.adds).items() if value)

    def _slots(self) -> dict[Traced, Traced]:
        """Checks that are never on offer at one location share a variable."""
        variables, slots = self.program.probe.variables, dict[Traced, Traced]()
        firsts: dict[tuple[int, int], Traced] = {}
        numbers: dict[Traced, int] = {}
        for offer in [one for one in variables.made if one in self.offers]:
            bag = variables.indices[offer]
            rivals = {one for reach in self.reaches if offer in reach.offers for one in reach.offers}
            taken = {numbers.get(one) for one in rivals if variables.indices[one] == bag}
            numbers[offer] = next(number for number in count() if number not in taken)
            slots[offer] = firsts.setdefault((bag, numbers[offer]), offer)
        return slots


def _added_to(trace: Trace) -> Variables:
    return frozenset(variable for rows in trace.rows.values() for row in rows for variable in row.adds)


def _union(sets: set[frozenset[_Member]]) -> frozenset[_Member]:
    """The largest of them, if that has all: most points share theirs with the next."""
    largest = max(sets, key=len, default=frozenset())
    return largest if all(one <= largest for one in sets) else largest.union(*sets)
