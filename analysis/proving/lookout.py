"""What a relaxed sketch can tell of real games."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ...runtime import State
from ...runtime.common.endings import Ending
from .diagrams.space import NEXT, Relation, Set
from .games.lines import Line
from .planning.estimating import Estimate, Estimator
from .planning.graph import StoryGraph, StoryState
from .planning.handling import Handling
from .planning.packing import Packing
from .planning.problem import Gist, Problem
from .sketch.legs import Post, Target
from .sketch.pairs import Pairs
from .sketch.positions import Position, position_of
from .sketch.ranking import Clock, Ranking
from .sketch.reach import Bound, Terms
from .sketch.relaxed import Closure, Relaxation, Shortage, Wanted
from .sketch.rooms import Sketch
from .sketch.staging import Gain
from .sketch.threads import Arc
from .tracing.outline import NONE, Here, Variables
from .tracing.tracer import Beyond, Lifetime, Traced

_PACKINGS = 4  # for so many goals, the steps that have been worked out are kept
_LITTLE_TIME = 4


class Route(NamedTuple):
    """A rough way to a goal."""

    variables: Variables = NONE  # that it changes or builds on
    places: Sequence[Here] = ()  # with the earliest first
    gains: Sequence[Gain] = ()
    exact: Variables = NONE  # to be followed step by step, however wide


class Lookout:
    def __init__(self, sketch: Sketch, awkward: set[Gist]) -> None:
        self._awkward = awkward
        self._packing = lru_cache(_PACKINGS)(lambda arcs: Packing(self.graph, arcs))
        self.sketch, self.handling, self._relaxation = sketch, Handling(sketch), Relaxation(sketch)
        self._pairs = cache(partial(Pairs, sketch))
        self._closure = cache(
            lambda parties, terms: self.from_the_start(parties, lambda target: False, terms)
        )

    def from_the_start(
        self, seatings: Collection[Collection[str]], is_wanted: Wanted, terms: Terms
    ) -> Closure:
        sketch = self.sketch
        values: dict[Traced, Collection[Any]] = {one: [one.initial] for one in sketch.story}
        values |= sketch.agents.casts_of(seatings)
        return Closure(self._relaxation, sketch.opening, values, terms, is_wanted)

    def closure(self, seatings: Iterable[Collection[str]], terms: Terms) -> Closure:
        """All that may follow from the start, with the nearest first."""
        closure: Closure = self._closure(frozenset(map(frozenset, seatings)), terms)
        return closure

    def nearest(self, lines: Iterable[Line], is_wanted: Wanted, terms: Terms) -> Line | None:
        """The first of those from which the way to such a target seems shortest."""
        problem = self.problem(is_wanted, terms)
        states = ((self.graph.state_of(line.state, terms), line) for line in lines)
        estimates = ((state and problem.estimate(state), line) for state, line in states)
        return min(
            ((one.distance, line) for one, line in estimates if one), key=itemgetter(0), default=(0, None)
        )[1]

    def route(self, lines: Iterable[Line], is_wanted: Wanted, terms: Terms) -> Route:
        """From the first of these games that stands at a menu."""
        start = next(filter(None, (self.graph.state_of(line.state, terms) for line in lines)), None)
        if not (estimate := start and self.problem(is_wanted, terms).estimate(start)):
            return Route()
        facts = [*estimate.keeps, *filter(None, (one.fact for one in estimate.subgoals))]
        posts = (one.arc.source for one in estimate.subgoals)
        return Route(
            frozenset(self.graph.variables[one.slot] for one in facts),
            [here for here, _ in groupby(post.here for post in posts if type(post) is Post and post.here)],
            [*self._gains(estimate)],
        )

    def _gains(self, estimate: Estimate) -> Iterator[Gain]:
        """Of an amount, it does not know when there is enough."""
        for _, arc, fact, _ in estimate.subgoals:
            if fact and fact.slot not in self.graph.amounts and type(arc.source) is Post:
                variable = self.graph.variables[fact.slot]
                yield Gain(
                    variable, self.sketch.space.among(variable, fact.mask), arc.source.here, arc.thread
                )

    def onward(self, position: Position, is_wanted: Wanted, terms: Terms) -> Closure:
        values: dict[Traced, Collection[Any]] = {one: (value,) for one, value in position.values.items()}
        is_timed = terms.sparing and self.graph.countdown
        shortage = self.shortage(self.graph.state_at(position, terms)) if is_timed else None
        return Closure(self._relaxation, position.post, values | position.jobs, terms, is_wanted, shortage)

    def shortage(self, state: StoryState) -> Shortage | None:
        """If time is nearly out."""
        graph = self.graph
        if not graph.countdown or graph.time_left(state) > _LITTLE_TIME:
            return None
        slot, last, _ = graph.countdown
        low, high = sorted([last, state.numbers[slot]])
        return Shortage(graph.variables[slot], (2 << high) - (1 << low))

    def loosely(self, variables: Variables, seatings: Collection[Sequence[str]], terms: Terms) -> Relation:
        """The values that each of these may have."""
        if not variables:
            return Relation(self.sketch.space.everything)
        states, masks = self.sketch.space.everything, self.closure(seatings, terms).masks
        for variable in variables:
            states &= self.sketch.space.among(variable, masks[variable])
        return Relation(states, NONE, variables)

    def bound(self, seatings: Collection[Sequence[str]], terms: Terms) -> Bound:
        """For them all at once; and if that is too wide, for each party."""
        if self.sketch.broken_premise:
            return Bound(lambda is_wanted, some: True, lambda state: True)
        closure = partial(self.closure, terms=terms)
        parties = frozenset(map(frozenset, seatings))

        def may_come_to(is_wanted: Wanted, some: Sequence[Sequence[str]]) -> bool:
            def has_it(these: frozenset[frozenset[str]]) -> bool:
                return any(is_wanted(target) or type(target) is Beyond for target in closure(these).reached)

            return has_it(parties) and any(has_it(frozenset([frozenset(one)])) for one in some)

        def foresees(state: State) -> bool:
            if (position := position_of(self.sketch, state)) is None:
                return True
            own = closure(parties)
            followed = {one: value for one, value in position.values.items() if one not in self.sketch.vague}
            return position.post in own.reached and own.allows(followed)

        return Bound(may_come_to, foresees)

    def clockwork(self, *, with_the_countdown: bool) -> Variables:
        """What any way out is likely to hang on."""
        graph, sketch = self.graph, self.sketch
        times = sketch.prices | {
            graph.variables[one.slot] for one in [graph.countdown] if one and with_the_countdown
        }
        return times | sketch.run | sketch.map if times else NONE

    def is_ended_by_the_countdown(self, beside: Variables = NONE) -> bool:
        """At some post and hour, and with some values `beside` it, whatever else has happened."""
        sketch, space, guards = self.sketch, self.sketch.space, defaultdict[Target, list[Set]](list)
        clock = beside.union(self.graph.variables[slot] for slot in self.graph.clock)
        for step in sketch.steps:
            is_final = isinstance(step.target, Ending) or step.target == sketch.next_run
            if is_final and not step.thread and clock & step.relation.reads:
                guards[step.source].append(space.without(step.relation.pairs, step.relation.writes, NEXT))
        others = self.changeable - clock - sketch.run
        return any(space.whatever(space.union(some), others).satisfiable() for some in guards.values())

    @cached_property
    def changeable(self) -> Variables:
        """The writer's own variables."""
        sketch = self.sketch
        return (
            frozenset(one for one in sketch.story if one.kind is Lifetime.LASTING)
            - sketch.map
            - sketch.agents.cast
        )

    def ranking(self, shown: Variables) -> Ranking | None:
        """If the countdown is in view."""
        graph = self.graph
        if not graph.countdown or (countdown := graph.variables[graph.countdown.slot]) not in shown:
            return None
        runs = [Clock(one, True) for one in self.sketch.run & shown]
        return Ranking(self.sketch.space, [*runs, Clock(countdown, bool(graph.countdown.last))])

    def pairs(self, seatings: Collection[Sequence[str]], terms: Terms) -> Pairs:
        return self._pairs(tuple(seatings), terms)

    def problem(self, is_wanted: Wanted, terms: Terms, more: Sequence[Arc] = ()) -> Problem:
        """`more` has steps to other goals, which the sketch does not know."""
        goals = [*more, *(arc for arc in self.graph.steps if is_wanted(arc.target))]
        return Problem(self.graph, self._estimator, goals, terms, self._awkward, self._packing)

    @cached_property
    def graph(self) -> StoryGraph:
        return StoryGraph(self.sketch)

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator(self.graph)
