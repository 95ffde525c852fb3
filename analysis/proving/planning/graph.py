"""The sketch as a graph of single states, with one step for each deed or journey."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from operator import itemgetter
from typing import Literal, NamedTuple, TypeAlias

from ....runtime import State
from ....runtime.common.endings import Ending
from ....runtime.missions.exploring import ACTION_STEP
from ....runtime.missions.locations import Location
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import DESTINATION, LEAVING, WHERE_TO
from ..diagrams.space import NEXT, Relation, minus
from ..sketch.legs import Post, Target
from ..sketch.positions import Position, position_of
from ..sketch.reach import Terms
from ..sketch.rooms import Sketch
from ..sketch.threads import CROWD, Arc, Thread
from ..tracing.house_rules import common_prices
from ..tracing.program import Halt
from ..tracing.tallies import dates
from ..tracing.tracer import Traced

Slot: TypeAlias = int  # where a variable stands among a state's numbers
Label: TypeAlias = Thread | Location | Literal[Halt.GIVEN_UP] | None  # `None` is to leave, or to go on
Arcs: TypeAlias = Mapping[tuple[Target, Thread | None], Sequence[Arc]]
_Writes: TypeAlias = tuple[tuple[Slot, int], ...]

_MANY_VALUES = 16  # of anything else, above which it is taken as a pile of cards
_FEW_VALUES = 4  # of a counter, above which it is taken as an amount
_LONG = 10  # values, from which on an amount may be a countdown
_WEIGHT_OF_A_PRICE = 1 / 64
_MOST_WRITES = 96  # that are followed, of one arc
_MOST_STATES, _MOST_EVENTS = 16, 96  # the same at one post: within a deed, and within a step of the table's


class StoryState(NamedTuple):
    post: Target
    numbers: tuple[int, ...]  # of each variable's value


class StoryStep(NamedTuple):
    """From one menu at which all stand by to the next, or to a goal."""

    label: Label
    before: StoryState
    after: StoryState
    reads: frozenset[Slot]
    starts_over: bool = False
    has_a_check: bool = False
    delay: int = 0  # time that it takes beyond its quickest way, where the hour matters
    is_observed: bool = False  # a real game has turned out so, though the graph may know no such step

    @property
    def is_last(self) -> bool:
        return type(self.after.post) is not Post

    @property
    def changed(self) -> list[Slot]:
        pairs = enumerate(zip(self.before.numbers, self.after.numbers, strict=True))
        return [slot for slot, (old, new) in pairs if old != new]


class Countdown(NamedTuple):
    """An amount that runs down or up wherever the group goes."""

    slot: Slot
    last: int  # the number at which it is out
    is_uniform: bool  # it matters only once it is nearly out; or else things happen at certain hours


class _Effect:
    """What an arc can write, by the values that it finds. With no host at all, that is what any party can."""

    def __init__(self, graph: StoryGraph, relation: Relation) -> None:
        self._graph, self._relation = graph, relation
        self._inputs = graph.space.bottom_up(relation.reads | relation.writes)
        self.touches = graph.slots_of(self._inputs)
        self._party = graph.party if self.touches & graph.party else frozenset()
        self.touches |= self._party
        self._key = itemgetter(0, *self.touches)
        self._known: dict[object, list[_Writes]] = {}
        self.reads = frozenset(graph.slots[one] for one in relation.reads)

    def __call__(self, numbers: tuple[int, ...]) -> list[_Writes]:
        if (key := self._key(numbers)) not in self._known:
            graph, (pairs, writes, _) = self._graph, self._relation
            values = {one: graph.values[(slot := graph.slots[one])][numbers[slot]] for one in self._inputs}
            if self._party and not any(numbers[at] for at in self._party):
                pairs = graph.sketch.agents.for_every_party(pairs)
            found = graph.space.members(graph.space.fixed(pairs, values), writes, NEXT)
            every = (tuple((graph.slots[one], number) for one, number in some) for some in found)
            self._known[key] = list(islice(filter(graph.is_sensible, every), _MOST_WRITES))
        return self._known[key]


class StoryGraph:
    """One agent acts at a time, and nobody has to take a card on entering."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.space = sketch, sketch.space
        probe = sketch.program.probe
        self.modes = probe.modes.guessing, probe.modes.sparing
        self.variables = [*self.modes, *self.space.bottom_up(sketch.story | sketch.jobs)]
        self.slots = {variable: slot for slot, variable in enumerate(self.variables)}
        self.party = self.slots_of(sketch.agents.party.values())
        self.values = [list(self.space.numbers[one]) for one in self.variables]
        counters = {one for one in self.variables if all(type(value) is int for value in one.values)}
        self.amounts = self.slots_of(_amounts(sketch, counters))
        # A plan has each move at its cheapest, so what it pays is of the least account.
        self.prices = self.slots_of(probe.variables.at(*common_prices(sketch.program.link.mission.house)))
        self._weights = dict.fromkeys(self.amounts, 1.0) | dict.fromkeys(self.prices, _WEIGHT_OF_A_PRICE)
        self.initial = tuple(self.space.numbers[one].get(one.initial, 0) for one in self.variables)
        self._codes = [
            (one, self.space.numbers[one], first)
            for one, first in zip(self.variables, self.initial, strict=True)
        ]
        piles = (
            one
            for one in sketch.story - sketch.map - {sketch.program.here}
            if one in probe.variables.decks.values()
            or (len(one.values) > _MANY_VALUES and one not in counters)
        )
        only_set = (one for one in sketch.story if self.slots[one] not in self.amounts)
        # No estimate follows these.
        self.aside = frozenset(dates(sketch.outline)).intersection(only_set).union(piles)
        # A real game need not agree in these.
        self.unheeded = self.slots_of(sketch.vague | sketch.jobs | self.aside)
        self._senseless = {
            self._fact(sketch.agents.is_beaten, True),
            *(self._fact(job, CROWD) for job in sketch.jobs),
        }
        self._passed_over_by: dict[object, frozenset[Slot]] = {
            question: self.slots_of(probe.variables.at(index))
            for question, index in ((ACTION_STEP, LEAVING), (WHERE_TO, DESTINATION))
        }
        self.steps = [arc for arc in sketch.steps if not _is_a_use_in_transition(arc)]
        self.onward = [arc for arc in self.steps if type(arc.target) is Post]
        self.touched_by = defaultdict[Thread | None, frozenset[Slot]](frozenset)
        for arc in self.steps:
            self.touched_by[arc.thread] |= self.slots_of(arc.relation.reads | arc.relation.writes)
        self.last_of_a_run = [
            Arc(arc.source, Halt.GIVEN_UP, arc.relation, arc.thread)
            for arc in self.steps
            if isinstance(arc.target, Ending) and arc.relation.writes & sketch.lasting
        ]
        # Players who may not start over can mostly idle until a block begins the next run.
        self.restarts = [arc for arc in sketch.restarts if arc.source is Halt.GIVEN_UP] or [
            replace(arc, source=Halt.GIVEN_UP) for arc in self.onward if arc.source == sketch.next_run
        ]
        self._effect = cache(lambda relation: _Effect(self, self._at_its_quickest(relation)))

    @cached_property
    def countdown(self) -> Countdown | None:
        long = [at for at in self.amounts - self.slots_of(self.sketch.run) if len(self.values[at]) >= _LONG]
        found = filter(None, map(self._as_a_countdown, sorted(long)))
        return min(
            found, key=lambda one: (one.slot not in self.prices, -len(self.values[one.slot])), default=None
        )

    @cached_property
    def clock(self) -> frozenset[Slot]:
        return frozenset([self.countdown.slot] if self.countdown else [])

    def delayed(self, step: StoryStep, delay: int) -> StoryStep:
        if not delay or not self.countdown:
            return step
        slot, last, _ = self.countdown
        delay = min(delay, self.time_left(step.after))
        number = step.after.numbers[slot] + (delay if last else -delay)
        after = step.after._replace(numbers=_written(step.after.numbers, ((slot, number),)))
        return step._replace(after=after, delay=delay)

    def _at_its_quickest(self, relation: Relation) -> Relation:
        if not self.countdown or (variable := self.variables[self.countdown.slot]) not in relation.writes:
            return relation
        return self.space.at_best(relation, variable, is_highest=not self.countdown.last)

    def size_at(self, state: StoryState) -> int:
        size = self.sketch.agents.size
        return int(self.values[slot][state.numbers[slot]] if (slot := self.slots.get(size)) else size.initial)

    def time_left(self, state: StoryState) -> int:
        return abs(self.countdown.last - state.numbers[self.countdown.slot]) if self.countdown else 0

    def time_in(self, state: State) -> int:
        """That is left in a real game."""
        if not self.countdown or not (observe := self.variables[self.countdown.slot].observe):
            return 0
        return int(abs(self.values[self.countdown.slot][self.countdown.last] - observe(state)))

    def _as_a_countdown(self, slot: Slot) -> Countdown | None:
        space, variable, values = self.space, self.variables[slot], self.values[slot]
        arcs = [arc for arc in self.steps if variable in arc.relation.reads | arc.relation.writes]
        rounds = (arc.source for arc in arcs if not arc.thread and variable in arc.relation.writes)
        places = {post.here for post in rounds if type(post) is Post}
        falls, margin, itself = 2 * self.initial[slot] > len(values), len(values) // 4, frozenset([variable])
        plenty = space.where(variable, (values[margin:] if falls else values[:-margin]).__contains__)
        first, last = (values[-1], values[0]) if falls else (values[0], values[-1])
        losses = (
            arc.relation for arc in arcs if isinstance(arc.target, Ending) and arc.target.result != "win"
        )
        guards = (space.without(one.pairs, one.writes, NEXT) for one in losses)
        runs_out = slot in self.prices or any(
            minus(space.fixed(one, {variable: last}), space.fixed(one, {variable: first})).satisfiable()
            for one in guards
        )
        if not runs_out and None not in places and 2 * len(places) < len(self.sketch.rooms):
            return None
        effects = (space.without(arc.relation.pairs, itself, NEXT) & plenty for arc in arcs)
        is_uniform = all(space.without(one, itself) & plenty == one for one in effects)
        return (
            Countdown(slot, 0 if falls else len(values) - 1, is_uniform) if is_uniform or runs_out else None
        )

    def slots_of(self, variables: Iterable[Traced]) -> frozenset[Slot]:
        return frozenset(self.slots[one] for one in variables if one in self.slots)

    def _fact(self, variable: Traced, value: object) -> tuple[Slot | None, int | None]:
        return self.slots.get(variable), self.space.numbers[variable].get(value)

    def is_sensible(self, writes: _Writes) -> bool:
        return self._senseless.isdisjoint(writes)

    def state_at(self, position: Position, terms: Terms) -> StoryState:
        values = position.values | dict(zip(self.modes, (terms.guessing, terms.sparing), strict=True))
        numbers = [known[values[one]] if one in values else first for one, known, first in self._codes]
        return StoryState(position.post, tuple(numbers))

    def state_of(self, state: State, terms: Terms) -> StoryState | None:
        position = position_of(self.sketch, state)
        return position and self.state_at(position, terms)

    def difference(self, one: Sequence[int], other: Sequence[int], slots: Iterable[Slot]) -> float:
        weights = self._weights
        return sum(
            abs(one[slot] - other[slot]) * weights[slot] if slot in weights else 2
            for slot in slots
            if one[slot] != other[slot]
        )

    def misfit(self, real: StoryState, step: StoryStep, slots: frozenset[Slot]) -> float:
        """To have paid more for its moves than was planned is none, unless the hour matters."""
        spare = self.prices if not self.countdown or self.countdown.is_uniform else ()
        overspent = [slot for slot in spare if real.numbers[slot] < step.after.numbers[slot]]
        return self.difference(real.numbers, step.after.numbers, slots.difference(overspent))

    def misses(self, step: StoryStep, slot: Slot, before: State, after: State) -> bool:
        """Whether a real deed has not done that to the slot. Others may have changed an amount meanwhile."""
        values, observe = self.values[slot], self.variables[slot].observe
        old, new = values[step.before.numbers[slot]], values[step.after.numbers[slot]]
        if not observe or observe(after) == new:
            return False
        return slot not in self.amounts or bool(observe(after) - observe(before) != new - old)

    def spent(self, before: StoryState, after: StoryState) -> int:
        return sum(before.numbers[slot] - after.numbers[slot] for slot in self.prices)

    def labels(self, post: Post) -> list[Label]:
        assert post.point
        if post.point.question is WHERE_TO:
            return list(self.sketch.rooms)
        return [None, *(self.sketch.rooms[post.here].threads if post.point.question is ACTION_STEP else ())]

    def steps_from(
        self, start: StoryState, label: Label, arcs: Arcs, touched: set[Slot] | None = None
    ) -> Iterator[StoryStep]:
        """`touched` gains all that has had a bearing on them, or may have been changed."""
        thread = label if type(label) is Thread else None
        if touched is not None:
            touched.update(*self._passed_over_by.values())
        first = arcs.get((Halt.GIVEN_UP if label is Halt.GIVEN_UP else start.post, thread), ())
        begun = StoryStep(label, start, start, frozenset(), label is Halt.GIVEN_UP)
        due: list[tuple[StoryStep, Sequence[Arc]]] = [
            (begun, [one for one in first if label_of(one) is label])
        ]
        most_time, crowds = dict[Hashable, int](), Counter[Target]()
        clock = self.countdown.slot if self.countdown else len(self.variables)
        for (_, _, (_, numbers), reads, starts_over, has_a_check, _, _), some in due:  # it grows meanwhile
            for arc in some:
                effect = self._effect(arc.relation)
                if touched is not None:
                    touched |= effect.touches
                for writes in effect(numbers):
                    later = StoryState(arc.target, _written(numbers, writes))
                    key = arc.target, arc.pauses, later.numbers[:clock], later.numbers[clock + 1 :]
                    if (time := self.time_left(later)) <= most_time.get(key, -1):
                        continue
                    most_time[key] = time
                    step = StoryStep(
                        label, start, later, reads | effect.reads, starts_over, has_a_check or arc.is_a_check
                    )
                    is_busy = thread is not None and self._is_busy(later, thread)
                    if rest := arc.pauses:
                        yield from [step] if rest.point is None else []  # the card can be put down
                        if (
                            later != start and crowds[rest] < _MOST_STATES
                        ):  # or else those are among the first
                            crowds[rest] += 1
                            due.append((step, [one for one in first if one.resumes == rest]))
                    elif not is_busy and self._is_an_end(later):
                        yield step
                    elif crowds[arc.target] < (_MOST_STATES if thread else _MOST_EVENTS):
                        crowds[arc.target] += 1
                        if arc.target in (Halt.GIVEN_UP, self.sketch.next_run):
                            step = step._replace(starts_over=True)
                        due.append((step, arcs.get((arc.target, thread if is_busy else None), ())))

    def _is_busy(self, state: StoryState, thread: Thread) -> bool:
        post, job = state.post, self.slots[thread.job]
        return type(post) is Post and (post.thread is not None or state.numbers[job] != self.initial[job])

    def _is_an_end(self, state: StoryState) -> bool:
        """A goal, or a menu at which a real game waits."""
        post, numbers = state
        if type(post) is not Post:
            return post is not Halt.GIVEN_UP
        if not post.point or not post.is_fresh or not post.asks:
            return False
        return all(
            numbers[slot] == self.initial[slot] for slot in self._passed_over_by.get(post.point.question, ())
        )


def _amounts(sketch: Sketch, counters: Collection[Traced]) -> set[Traced]:
    """Those that are gained or lost. One that is only ever set is like a name, as of a room or a role."""
    space, found = sketch.space, set[Traced]()
    for relation in {step.relation for step in sketch.steps}:
        for counter in relation.writes.intersection(counters) - found:
            if len(counter.values) > _FEW_VALUES:
                itself = frozenset([counter])
                own = space.hiding(relation, (relation.reads | relation.writes) - itself).pairs
                changes = minus(own, space.same(itself))
                any_to_any = space.without(changes, itself) & space.without(changes, itself, NEXT)
                found |= itself if minus(any_to_any, space.same(itself)) != changes else set()
    return found


def by_source(arcs: Collection[Arc]) -> Arcs:
    found = defaultdict[tuple[Target, Thread | None], list[Arc]](list)
    for arc in arcs:
        found[arc.source, arc.thread].append(arc)
    return found


def label_of(arc: Arc) -> Label:
    """Of a step that begins with it."""
    source, target = arc.source, arc.target
    if source is Halt.GIVEN_UP:
        return source
    is_a_journey = type(source) is Post and source.point and source.point.question is WHERE_TO
    return target.here if is_a_journey and type(target) is Post else arc.thread


def _written(numbers: tuple[int, ...], writes: _Writes) -> tuple[int, ...]:
    if not writes:
        return numbers
    changed = list(numbers)
    for slot, number in writes:
        changed[slot] = number
    return tuple(changed)


def _is_a_use_in_transition(arc: Arc) -> bool:
    """A thing can be used during a visit just as well."""
    source, target = arc.source, arc.target
    is_in_transition = type(source) is Post and source.point and source.point.question is TRANSITION
    return bool(is_in_transition) and not (type(target) is Post and target.is_fresh and target != source)


def is_the_transition(target: Target) -> bool:
    return type(target) is Post and target.point is not None and target.point.question is TRANSITION
