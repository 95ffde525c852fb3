"""Join the legs into steps between nodes: all that may happen to the story."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

from ....runtime.common.endings import Ending
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD, OFFERS
from ....runtime.missions.checks import OFFERED_TO_ALL
from ....runtime.missions.exploring import ACTION_STEP, WAIT, enter
from ....runtime.missions.mission import RUN, next_run
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import DESTINATION, IS_FREE, WHERE_TO
from ..budget import Budget, OutOfReachError
from ..diagrams.effects import Effects
from ..diagrams.space import NEXT, NOW, Relation, Set
from ..games.lines import settles
from ..marks import Mark
from ..tracing.house_rules import broken_premise, common_prices
from ..tracing.linking import TracingLinker
from ..tracing.outline import NONE, Here, Outline, Variables
from ..tracing.program import Halt
from ..tracing.solo import SoloProgram
from ..tracing.tracer import OVERFLOW, Lifetime, Traced
from ..tracing.values import Detail
from .agents import Agents, Summary
from .legs import Legs, Post, Target, Walker
from .loops import EndlessLoops
from .ordering import in_order
from .summing import Summing
from .threads import CROWD, FOR_ALL, Arc, Choices, Thread, after_their_successors, job_at, label_of
from .wear import Wear
from .weaving import Weave

_WIDE = 8  # values of a variable, above which it is at first not followed step by step
_MOST_JOBS = 1 << 10  # posts at which one thread can wait


@dataclass(eq=False)
class SketchRoom:
    """A location, or the time between visits. The table's posts stand with the last first."""

    here: Here
    posts: list[Post] = field(default_factory=list)
    entering: Post | None = None
    menu: Post | None = None  # the action step
    threads: list[Thread] = field(default_factory=list)
    departure: set[Target] = field(default_factory=set)  # the table's posts from the action step on


class Sketch:
    """Raises `OutOfReachError` for a mission in which the seats cannot be taken out of the story."""

    def __init__(
        self, link: TracingLinker, sizes: Sequence[int], detail: Detail, marks: Iterable[Mark], budget: Budget
    ) -> None:
        self.program = program = SoloProgram(link, sizes, detail, budget)
        self._claims = {claim: program.fact(settles, claim) for claim in link.mission.claims}
        program.finish()
        variables = program.probe.variables
        self.decks_too_large = variables.decks_too_large()
        self.outline = outline = Outline(program)
        self._check_premises()
        self.broken_premise = broken_premise(link.mission.house)
        self._jobs, summary = self._job_variables(), Summary.of(program)
        self.has_changed_for_good = variables.extra("a final change", False, Lifetime.GHOST, [True])
        self.wear = Wear(outline, program)
        counts = [
            one for bag in variables.bags.values() if bag.size for one in (bag.size, *bag.counts.values())
        ]
        read = [*self._claims.values(), *counts, *program.leaders.values(), program.held, *program.summons]
        read += self.wear.counters
        jobs = {job.name: job for job in self._jobs.values()}
        party = [*summary.party.values(), program.probe.size]
        self.effects = Effects(outline, read, partial(in_order, jobs=jobs, party=party))
        self.space = space = self.effects.space
        self.agents = Agents(outline, program, space, summary)
        summing = Summing(program, self.effects, self.agents, self.wear, {mark.sign: mark for mark in marks})
        self.walker = Walker(program, self.effects, self.agents, summing)
        self._loops = EndlessLoops(self.walker, self.effects, self.agents)
        self._possibly, self.legs = self.agents.possibly, cache(self._legs)
        self.hiding, self.pattern = cache(space.hiding), cache(space.pattern)
        self.is_idempotent = cache(space.is_idempotent)
        self.reads_from, self.has_a_move = cache(self._reads_from), cache(self._has_a_move)
        self._choices = cache(partial(Choices, outline))
        self.opening = Post(None, program.points[TABLE, program.opening, False])
        self.next_run = self.walker.next_run
        self.lasting = space.variables & outline.lasting - self.agents.personal
        self.run = space.variables.intersection(variables.at(RUN))
        self.rooms = self._rooms()
        self.jobs = frozenset(self._jobs.values())
        self.story = frozenset(
            one
            for one in space.variables - self.agents.personal - self.jobs
            if one.kind in (Lifetime.LASTING, Lifetime.SCRATCH)
        ) - {
            *self.agents.of_a_stack,
            *(one for one in outline.offers if variables.seat_of(one) is not None),
        }
        self.overflowing = frozenset(one for one in self.story if OVERFLOW in one.values)
        statuses = (location.status for location in link.mission.locations)
        self.map = self.story_at(DESTINATION, IS_FREE, *statuses)
        self.wide = frozenset(
            one for one in self.story - self.map - {program.here} if len(one.values) > _WIDE
        )
        self.prices = self.story_at(*common_prices(link.mission.house))
        # A real game need not have the same values of these.
        notes = self.agents.is_short, self.agents.is_beaten, *self.agents.sent_to.values()
        self.vague = self.overflowing.union(notes, self.story & outline.offers)
        self.steps = [step for room in self.rooms.values() for step in self._steps_at(room)]
        self.steps += self._to_claims()
        summing.forget()

    def _check_premises(self) -> None:
        program = self.program
        probe, others = program.probe, program.seats[1:]
        variables = probe.variables
        if any(variables.bag(OFFERS + seat).counts for seat in others):
            raise OutOfReachError("a card offers a check to another agent")
        if any(set(probe.names).intersection(env) for _, env in variables.bag(OFFERED_TO_ALL).counts):
            raise OutOfReachError("a check for all is about one of the agents")
        if not ACTION_STEP.offers(WAIT.verb):
            raise OutOfReachError("a card cannot be put down")
        theirs = [(variables.variable(HELD + seat), probe.chairs[seat].is_broken_off) for seat in others]
        traces = {edge.trace for one in program.points.values() if one.owner != TABLE for edge in one.ways}
        for row in (row for trace in traces for rows in trace.rows.values() for row in rows):
            if any(card in row.writes and broken_off not in row.writes for card, broken_off in theirs):
                raise OutOfReachError("a card can be taken from the agent who is reading it")

    def _job_variables(self) -> dict[Hashable, Traced]:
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
        return {
            key: extra(name, None, Lifetime.SCRATCH, range(_MOST_JOBS - 1)) for key, name in names.items()
        }

    # The table

    def _legs(self, post: Post, lenient: bool) -> Legs:
        assert post.point
        if post.point.question is ACTION_STEP:
            edges = [edge for edge in self._choices(post).by_label[None] if edge.action is not WAIT]
            return self.walker.by_moves(post, post.point, edges, lenient)
        legs = self.walker.legs(post, lenient)
        legs = self._loops.added_to(legs, post) if lenient else legs
        return {target: self._all_back(post, target, leg) for target, leg in legs.items()}

    def _reads_from(self, post: Post) -> Variables:
        """All that the sure legs read, until the table begins afresh."""

        def inner(one: Post) -> list[Post]:
            return [later for later in self.legs(one, False) if type(later) is Post and not later.is_fresh]

        posts = after_their_successors([post], inner)
        return NONE.union(*(leg.reads for one in posts for leg in self.legs(one, False).values()))

    def _has_a_move(self, post: Post) -> Set:
        """Where the table may really wait. With no move to offer, its question is passed over."""
        assert post.point
        if post.point.question is ACTION_STEP:
            return self.space.holds(self.agents.is_beaten, False)
        if post.point.question is not WHERE_TO:
            return self.space.everything
        legs = self.walker.openings(post, post.point.ways, True).values()
        return self.space.union([self._guard(leg).pairs for leg in legs])

    def may_open(self, thread: Thread) -> Relation:
        legs = [leg for target, leg in thread.opening(True).items() if type(target) is Post]
        guard = self.space.either([self._guard(leg) for leg in legs])
        return self.space.given(guard, {self.agents.is_beaten: False})

    def _guard(self, leg: Relation) -> Relation:
        pairs, writes, reads = self._possibly(leg)
        return Relation(self.space.without(pairs, writes, NEXT), NONE, reads)

    def _all_back(self, post: Post, target: Target, leg: Relation) -> Relation:
        """One who stays away at the transition has lost control, and that is no removal."""
        is_short = self.agents.is_short
        begins = type(target) is Post and target.point and target.point.question is TRANSITION
        if begins and post.is_fresh and not post.asks and is_short in leg.writes:
            return leg._replace(pairs=leg.pairs & self.space.holds(is_short, False, NEXT))
        return leg

    @cached_property
    def _starting_over(self) -> Legs:
        if not self.lasting and not self.run:
            return {}
        legs = self.walker.openings(self.opening, self.program.starting_over, True)
        return {target: self.walker.having_left(leg, None) for target, leg in legs.items()}

    def _rooms(self) -> dict[Here, SketchRoom]:
        """The time between visits comes first, and then the locations in the order of the source."""

        def spots_among(targets: Iterable[Target]) -> list[Post]:
            return [one for one in targets if type(one) is Post]

        rooms = {here: SketchRoom(here) for here in (None, *self.program.link.mission.locations)}
        starts = [self.opening, *spots_among(self._starting_over)]
        starts += [self.next_run] if self.program.link.words[next_run] else []
        for post in after_their_successors(starts, lambda one: spots_among(self.legs(one, True))):
            assert post.point
            room, (flow, at, _, _) = rooms[post.here], post.point.frame
            room.posts.append(post)
            if flow.steps[at] is enter:
                room.entering = post
            elif flow.steps[at] is ACTION_STEP:
                room.menu, choices = post, self._choices(post)
                jobs = (
                    (label, self._jobs.get((post.here, label), self._jobs.get(label)))
                    for label in choices.by_label
                )
                threads = (
                    Thread(self.walker, self._loops, choices, label, job) for label, job in jobs if job
                )
                room.threads = sorted(
                    (one for one in threads if one.posts or one.opening(True)),
                    key=lambda one: one.card or "~",
                )
                room.departure = {
                    *after_their_successors(
                        [post], lambda one: spots_among(self.legs(one, True)) if one.here else []
                    )
                }
        self._name_jobs([thread for room in rooms.values() for thread in room.threads])
        return {here: room for here, room in rooms.items() if room.posts}

    def _name_jobs(self, threads: Sequence[Thread]) -> None:
        values: dict[Traced, dict[Hashable, None]] = {job: {None: None} for job in self._jobs.values()}
        for thread in threads:
            waits = [*thread.rests, *filter(None, [thread.taken])]
            values[thread.job] |= dict.fromkeys(
                [*map(job_at, waits), *([CROWD] if waits and thread.is_shared else [])]
            )
        for job, its_values in values.items():
            if len(its_values) > _MOST_JOBS:
                raise OutOfReachError(f"`{job.name}` can wait in too many ways")
            self.space.narrow(job, list(its_values))

    def _steps_at(self, room: SketchRoom) -> Iterator[Arc]:
        for post in reversed(room.posts):
            yield from (
                Arc(post, target, self._possibly(leg)) for target, leg in self.legs(post, True).items()
            )
        if room.menu:
            yield from Weave(self.walker, self.agents, room.menu, room.threads).steps()

    def _to_claims(self) -> list[Arc]:
        steps, space = [], self.space
        menus = [post for room in self.rooms.values() for post in room.posts if post.is_fresh and post.asks]
        for claim, derived in self._claims.items():
            reads = self.effects.sources([derived])
            condition = space.without(self.effects.holds(derived, True), reads & self.effects.untracked)

            def at(post: Post) -> Relation:
                known = {} if post.has_left else {self.program.here: post.here}
                return self._possibly(space.trimmed(space.given(Relation(condition, NONE, reads), known)))  # noqa: B023

            steps += [Arc(post, claim, at(post)) for post in menus]
            for step in self.steps:
                if isinstance(step.target, Ending) and type(step.source) is Post:
                    steps.append(
                        Arc(step.source, claim, space.then(step.relation, at(step.source)), step.thread)
                    )
        return steps

    @cached_property
    def where_to(self) -> Post | None:
        """At which the group chooses its next location."""
        return next(
            (one for one in self.rooms[None].posts if one.point and one.point.question is WHERE_TO), None
        )

    @cached_property
    def is_eventful(self) -> bool:
        """Then the end of a round is dearer to follow than all the visits, and not worth it after each."""
        sources = [step.source for step in self.steps if type(step.source) is Post]
        return 2 * sum(post.has_left for post in sources) > len(sources)

    @cached_property
    def changed_by(self) -> dict[Thread | None, Variables]:
        """`None` is the table."""
        found = defaultdict[Thread | None, Variables](frozenset)
        for step in self.steps:
            found[step.thread] |= step.relation.writes
        return found

    @cached_property
    def sends(self) -> dict[Thread | Here, list[Thread]]:
        """The cards to which a thread can send an agent; or the table, at a location."""
        found = defaultdict[Thread | Here, dict[Thread, None]](dict)
        for step in self.steps if self.agents.sent_to else ():
            if type(step.target) is Post and (here := step.target.here):
                cards = [card for card, note in self.agents.sent_to.items() if note in step.relation.writes]
                found[step.thread or here] |= {
                    one: None for one in self.rooms[here].threads if one.card in cards
                }
        return defaultdict(list, {sender: list(cards) for sender, cards in found.items()})

    @cached_property
    def restarts(self) -> list[Arc]:
        """Players can give up whenever they are asked. That matters just after what lasts has changed."""
        if not self.program.link.mission.may_start_over:
            return []
        posts = [one for one in self._starting_over if type(one) is Post]
        steps = [
            Arc(Halt.GIVEN_UP, post, self._skipping_runs(self._possibly(self._starting_over[post])))
            for post in posts
        ]
        steps += [
            Arc(post, Halt.GIVEN_UP, Relation(self.space.everything))
            for post in (self.opening, *posts)
            if posts
        ]
        for step in self.steps:
            if step.relation.writes & self.lasting and (
                type(step.target) is Post or self.program.is_over(step.target)
            ):
                steps.append(Arc(step.source, Halt.GIVEN_UP, step.relation, step.thread))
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

    def story_at(self, *indices: int) -> Variables:
        """Those of the story's variables that stand for these of the game's."""
        return self.story.intersection(self.program.probe.variables.at(*indices))

    def start(self, seatings: Iterable[Sequence[str]], visible: Variables) -> Set:
        values = ((one, one.initial) for one in visible & self.story - self.agents.cast)
        parties = [self.agents.only(one) for one in {*map(frozenset, seatings)}]
        return self.space.meet(values) & self.space.union(parties)

    def parties_in(self, sets: Iterable[Set]) -> Callable[[Sequence[str]], bool]:
        """Tells whether a party has a share in any of the sets."""
        space, story = self.space, self.space.variables - self.agents.cast
        parties = space.union([space.without(space.without(one, story, NEXT), story) for one in sets])
        return lambda seating: (parties & self.agents.only(frozenset(seating))).satisfiable()
