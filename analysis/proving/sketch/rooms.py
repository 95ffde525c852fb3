"""Join the legs into steps between nodes: all that may happen to the story, for the parties of one size."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

from ....runtime.common.endings import Ending
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD, OFFERS
from ....runtime.missions.checks import OFFERED_TO_ALL
from ....runtime.missions.exploring import ACTION_STEP, WAIT, enter
from ....runtime.missions.mission import RUN
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import DESTINATION, WHERE_TO
from ..budget import Budget, OutOfReachError
from ..diagrams.effects import Effects
from ..diagrams.space import NEXT, NOW, Relation, Set
from ..games.lines import settles
from ..tracing.linking import Mark, TracingLinker
from ..tracing.outline import NONE, Here, Outline, Variables
from ..tracing.program import Halt
from ..tracing.solo import SoloProgram
from ..tracing.tracer import OVERFLOW, Kind, Variable
from ..tracing.values import Detail
from .agents import Agents, Summary
from .legs import Legs, Spot, Target, Walker
from .ordering import in_order
from .summing import Summing
from .threads import CROWD, FOR_ALL, Choices, Step, Thread, after_their_successors, job_at, label_of
from .weaving import Weave

_MOST_JOBS = 1 << 10  # spots at which one thread can wait


@dataclass(eq=False)
class Room:
    """A location, or the time between visits. The table's spots stand with the last first."""

    here: Here
    spots: list[Spot] = field(default_factory=list)
    entering: Spot | None = None
    menu: Spot | None = None  # the action step
    threads: list[Thread] = field(default_factory=list)
    departure: set[Target] = field(default_factory=set)  # the table's spots from the action step on


class Sketch:
    """Raises `OutOfReachError` for a mission in which the seats cannot be taken out of the story."""

    def __init__(
        self, link: TracingLinker, size: int, detail: Detail, marks: Iterable[Mark], budget: Budget
    ) -> None:
        self.program = program = SoloProgram(link, size, detail, budget)
        self._claims = {claim: program.fact(settles, claim) for claim in link.mission.claims}
        program.finish()
        variables = program.probe.variables
        self.decks_too_large = variables.decks_too_large()
        self.outline = outline = Outline(program)
        self._check_premises()
        self._jobs, summary = self._job_variables(), Summary.of(program)
        counts = [
            one for bag in variables.bags.values() if bag.size for one in (bag.size, *bag.counts.values())
        ]
        read = [*self._claims.values(), *counts, *program.leaders.values(), program.held]
        jobs = {job.name: job for job in self._jobs.values()}
        self.effects = Effects(outline, read, partial(in_order, jobs=jobs))
        self.space = space = self.effects.space
        self.agents = Agents(program, space, summary)
        summing = Summing(program, self.effects, self.agents, {mark.sign: mark for mark in marks})
        self.walker = Walker(program, self.effects, self.agents, summing)
        self._possibly, self.legs = self.agents.possibly, cache(self._legs)
        self.hiding, self.pattern = cache(space.hiding), cache(space.pattern)
        self.is_idempotent = cache(space.is_idempotent)
        self.reads_from, self.has_a_move = cache(self._reads_from), cache(self._has_a_move)
        self._choices = cache(partial(Choices, outline))
        self.opening = Spot(None, program.points[TABLE, program.opening, False])
        self.lasting = space.variables & outline.lasting - self.agents.personal
        self.run = space.variables.intersection(variables.at(RUN))
        self.rooms = self._rooms()
        self.jobs = frozenset(self._jobs.values())
        self.story = frozenset(
            one
            for one in space.variables - self.agents.personal - self.jobs
            if one.kind in (Kind.LASTING, Kind.SCRATCH)
        ) - {
            program.here,
            *self.agents.of_a_stack,
            *(one for one in outline.offers if variables.seat_of(one) is not None),
        }
        self.overflowing = frozenset(one for one in self.story if OVERFLOW in one.values)
        statuses = (location.status for location in link.mission.locations)
        self.map = self.story.intersection(variables.at(DESTINATION, *statuses))
        # A real game need not have the same values of these.
        notes = self.agents.is_short, self.agents.is_beaten
        self.vague = self.overflowing.union(notes, self.story & outline.offers)
        self.steps = [step for room in self.rooms.values() for step in self._steps_at(room)]
        self.steps += self._to_claims()

    def _check_premises(self) -> None:
        program, outline = self.program, self.outline
        probe, others = program.probe, program.seats[1:]
        variables = probe.variables
        if any(variables.bag(OFFERS + seat).counts for seat in others):
            raise OutOfReachError("a card offers a check to another agent")
        if any(set(probe.seats).intersection(env) for _, env in variables.bag(OFFERED_TO_ALL).counts):
            raise OutOfReachError("a check for all is about one of the agents")
        if not ACTION_STEP.offers(WAIT.verb):
            raise OutOfReachError("a card cannot be put down")
        for point in program.points.values():
            for edge in point.ways if point.owner != TABLE else ():
                changed = outline.changed_by(edge.trace, edge.result)
                if any(
                    variables.variable(HELD + seat) in changed
                    and probe.chairs[seat].is_broken_off not in changed
                    for seat in others
                ):
                    raise OutOfReachError("a card can be taken from the agent who is reading it")

    def _job_variables(self) -> dict[Hashable, Variable]:
        """By the thread's label, and by its location too unless it is a use."""
        program, names = self.program, dict[Hashable, str]()
        for location in program.link.mission.locations:
            names[location, FOR_ALL] = f"{location.name}.A"
            names |= {(location, letter): f"{location.name}.{letter}" for letter in location.takeable}
        for point in program.points.values():
            for edge in point.ways if point.question is ACTION_STEP else ():
                if (label := label_of(edge)) not in (None, FOR_ALL) and not isinstance(label, str):
                    names[label] = f"use {len(names)}"
        extra = program.probe.variables.extra
        return {key: extra(name, None, Kind.SCRATCH, range(_MOST_JOBS - 1)) for key, name in names.items()}

    # The table

    def _legs(self, spot: Spot, lenient: bool) -> Legs:
        assert spot.point
        if spot.point.question is ACTION_STEP:
            edges = [edge for edge in self._choices(spot).by_label[None] if edge.action is not WAIT]
            return self.walker.by_moves(spot, spot.point, edges, lenient)
        legs = self.walker.legs(spot, lenient)
        return {target: self._all_back(spot, target, leg) for target, leg in legs.items()}

    def _reads_from(self, spot: Spot) -> Variables:
        """All that the sure legs read, until the table begins afresh."""

        def inner(one: Spot) -> list[Spot]:
            return [later for later in self.legs(one, False) if type(later) is Spot and not later.is_fresh]

        spots = after_their_successors([spot], inner)
        return NONE.union(*(leg.reads for one in spots for leg in self.legs(one, False).values()))

    def _has_a_move(self, spot: Spot) -> Set:
        """Where the table may really wait. With no move to offer, its question is passed over."""
        assert spot.point
        if spot.point.question is ACTION_STEP:
            return self.space.holds(self.agents.is_beaten, False)
        if spot.point.question is not WHERE_TO:
            return self.space.everything
        legs = self.walker.openings(spot, spot.point.ways, True).values()
        return self.space.union([self._guard(leg).pairs for leg in legs])

    def may_open(self, thread: Thread) -> Relation:
        legs = [leg for target, leg in thread.opening(True).items() if type(target) is Spot]
        guard = self.space.either([self._guard(leg) for leg in legs])
        return self.space.given(guard, {self.agents.is_beaten: False})

    def _guard(self, leg: Relation) -> Relation:
        pairs, writes, reads = self._possibly(leg)
        return Relation(self.space.without(pairs, writes, NEXT), NONE, reads)

    def _all_back(self, spot: Spot, target: Target, leg: Relation) -> Relation:
        """One who stays away at the transition has lost control, and that is no removal."""
        is_short = self.agents.is_short
        begins = type(target) is Spot and target.point and target.point.question is TRANSITION
        if begins and spot.is_fresh and not spot.asks and is_short in leg.writes:
            return leg._replace(pairs=leg.pairs & self.space.holds(is_short, False, NEXT))
        return leg

    @cached_property
    def _starting_over(self) -> Legs:
        if not self.lasting and not self.run:
            return {}
        return self.walker.openings(self.opening, self.program.starting_over, True)

    def _rooms(self) -> dict[Here, Room]:
        """The time between visits comes first, and then the locations in the order of the source."""

        def spots_among(targets: Iterable[Target]) -> list[Spot]:
            return [one for one in targets if type(one) is Spot]

        rooms = {here: Room(here) for here in (None, *self.program.link.mission.locations)}
        starts = [self.opening, *spots_among(self._starting_over)]
        for spot in after_their_successors(starts, lambda one: spots_among(self.legs(one, True))):
            assert spot.point
            room, (flow, at, _, _) = rooms[spot.here], spot.point.frame
            room.spots.append(spot)
            if flow.steps[at] is enter:
                room.entering = spot
            elif flow.steps[at] is ACTION_STEP:
                room.menu, choices = spot, self._choices(spot)
                jobs = (
                    (label, self._jobs.get((spot.here, label), self._jobs.get(label)))
                    for label in choices.by_label
                )
                threads = (Thread(self.walker, choices, label, job) for label, job in jobs if job)
                room.threads = sorted(
                    (one for one in threads if one.spots or one.opening(True)),
                    key=lambda one: one.card or "~",
                )
                room.departure = {
                    *after_their_successors(
                        [spot], lambda one: spots_among(self.legs(one, True)) if one.here else []
                    )
                }
        self._name_jobs([thread for room in rooms.values() for thread in room.threads])
        return {here: room for here, room in rooms.items() if room.spots}

    def _name_jobs(self, threads: Sequence[Thread]) -> None:
        values: dict[Variable, dict[Hashable, None]] = {job: {None: None} for job in self._jobs.values()}
        for thread in threads:
            waits = [*thread.rests, *filter(None, [thread.taken])]
            values[thread.job] |= dict.fromkeys(
                [*map(job_at, waits), *([CROWD] if waits and not thread.card else [])]
            )
        for job, its_values in values.items():
            if len(its_values) > _MOST_JOBS:
                raise OutOfReachError(f"`{job.name}` can wait in too many ways")
            self.space.narrow(job, list(its_values))

    def _steps_at(self, room: Room) -> Iterator[Step]:
        for spot in reversed(room.spots):
            yield from (
                Step(spot, target, self._possibly(leg)) for target, leg in self.legs(spot, True).items()
            )
        if room.menu:
            yield from Weave(self.walker, self.agents, room.menu, room.threads).steps()

    def _to_claims(self) -> list[Step]:
        steps, space = [], self.space
        menus = [spot for room in self.rooms.values() for spot in room.spots if spot.is_fresh and spot.asks]
        for claim, derived in self._claims.items():
            reads = self.effects.sources([derived])
            condition = space.without(self.effects.holds(derived, True), reads & self.effects.untracked)

            def at(here: Here) -> Relation:
                known = {self.program.here: here}
                return self._possibly(space.trimmed(space.given(Relation(condition, NONE, reads), known)))  # noqa: B023

            steps += [Step(spot, claim, at(spot.here)) for spot in menus]
            for step in self.steps:
                if isinstance(step.target, Ending) and type(step.source) is Spot:
                    steps.append(
                        Step(step.source, claim, space.then(step.relation, at(step.source.here)), step.thread)
                    )
        return steps

    @cached_property
    def restarts(self) -> list[Step]:
        """Players can give up whenever they are asked. That matters just after what lasts has changed."""
        spots = [one for one in self._starting_over if type(one) is Spot]
        steps = [
            Step(Halt.GIVEN_UP, spot, self._skipping_runs(self._possibly(self._starting_over[spot])))
            for spot in spots
        ]
        steps += [
            Step(spot, Halt.GIVEN_UP, Relation(self.space.everything))
            for spot in (self.opening, *spots)
            if spots
        ]
        for step in self.steps:
            if step.relation.writes & self.lasting and (
                type(step.target) is Spot or self.program.is_over(step.target)
            ):
                steps.append(Step(step.source, Halt.GIVEN_UP, step.relation, step.thread))
        return steps

    def _skipping_runs(self, restart: Relation) -> Relation:
        """From the first of the runs that are all alike, it may go on to any other of them."""
        space = self.space
        for run in self.run:
            last: int = max(run.values)
            relations = {step.relation.pairs for step in self.steps if run in step.relation.reads}
            finals = {one: space.fixed(one, {run: last}) for one in relations}
            while last > 1 and all(
                space.fixed(one, {run: last - 1}) == final for one, final in finals.items()
            ):
                last -= 1
            late = space.where(run, last.__le__)
            later = space.without(restart.pairs & late, self.run, NEXT) & space.renamed(
                late, (self.run, NOW, NEXT)
            )
            restart = restart._replace(pairs=restart.pairs | later)
        return restart

    # Real games

    def start(self, seatings: Iterable[Sequence[str]], visible: Variables) -> Set:
        things, party = self.program.link.content.things, self.agents.party
        parties = {frozenset(map(things.get, seating)) for seating in seatings}
        values = ((one, one.initial) for one in (visible & self.story).difference(party.values()))
        return self.space.meet(values) & self.space.union([self.agents.only(one) for one in parties])

    def has_party(self, states: Set, seating: Sequence[str]) -> bool:
        return (states & self.start([seating], NONE)).satisfiable()
