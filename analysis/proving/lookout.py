"""What a relaxed sketch can tell of real games."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ...runtime import State
from ...runtime.common.endings import Ending
from ...runtime.kernel.flows import Question
from .diagrams.space import NOW, Relation, Set
from .games.lines import Line
from .planning.estimating import Estimate, Estimator, ValueFact
from .planning.graph import Slot, StoryGraph, StoryState
from .planning.handling import Handling
from .planning.packing import Packing
from .planning.problem import Gist, Problem
from .sketch.legs import Post
from .sketch.pairs import Pairs
from .sketch.positions import Position, position_of
from .sketch.ranking import Clock, Ranking
from .sketch.reach import Bound, Reach, SketchModel, TangledError, Terms
from .sketch.relaxed import Closure, Relaxation, Shortage, Wanted
from .sketch.rooms import Sketch
from .sketch.threads import Arc
from .tracing.outline import NONE, Here, Variables
from .tracing.program import Halt
from .tracing.tracer import Beyond, Lifetime, Traced

_PACKINGS = 4  # for so many goals, the steps that have been worked out are kept
_LITTLE_TIME, _FEW_NODES = 4, 3_000


class Snare(NamedTuple):
    """What makes a trap, in terms that hold for any size of party."""

    here: Here
    menu: Question | None
    values: dict[str, object]  # by the names of their variables

    def steps(self, sketch: Sketch) -> list[Arc]:
        """To a dead end, for a pursuit."""
        values = {one: self.values[one.name] for one in sketch.story if one.name in self.values}
        guard = Relation(sketch.space.meet(values.items()), NONE, frozenset(values))
        posts = sketch.rooms[self.here].posts if self.here in sketch.rooms else []
        return [
            Arc(post, Halt.DEAD_END, guard)
            for post in posts
            if post.is_fresh and post.point and post.point.question is self.menu
        ]


class Route(NamedTuple):
    """A rough way to a goal."""

    variables: Variables = NONE  # that it changes or builds on
    places: Sequence[Here] = ()  # with the earliest first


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
        )

    def onward(self, position: Position, is_wanted: Wanted, terms: Terms) -> Closure:
        values: dict[Traced, Collection[Any]] = {one: (value,) for one, value in position.values.items()}
        shortage = self.shortage(position) if terms.sparing else None
        return Closure(self._relaxation, position.post, values | position.jobs, terms, is_wanted, shortage)

    def shortage(self, position: Position) -> Shortage | None:
        """If time is nearly out."""
        graph, state = self.graph, self.graph.state_at(position, Terms())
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
            states &= self._relaxation.among(variable, masks[variable])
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


class Prospects:
    """Tells where no way out is left even if nothing more is lost."""

    def __init__(self, lookout: Lookout, is_a_way_out: Wanted, terms: Terms) -> None:
        self._lookout, self._terms = lookout, terms
        self._is_wanted: Wanted = lambda target: is_a_way_out(target) or type(target) is Beyond
        self._known, self._cornered = dict[Hashable, bool](), dict[Hashable, bool]()
        self._problem = lookout.problem(self._is_wanted, terms)
        self._is_hopeful = cache(self._is_hopeful_at)
        self._keeps: dict[Here, list[ValueFact]] = {}

    def is_stuck(self, position: Position) -> bool:
        if self._lookout.sketch.broken_premise:
            return False
        if (
            key := (position.post, *position.values.values(), *map(frozenset, position.jobs.values()))
        ) not in self._known:
            self._known[key] = not self._lookout.onward(position, self._is_wanted, self._terms).found
        return self._known[key]

    def is_cornered(self, position: Position) -> bool:
        """As `is_stuck`, but it also counts what is used up. That is dear, unless little is left to do."""
        if self.is_stuck(position):
            return True
        if position.jobs or self._lookout.sketch.broken_premise:
            return False
        if (key := (position.post, *position.values.values())) not in self._cornered:
            try:
                onward = self._nowhere.from_position(position, _FEW_NODES)
                self._cornered[key] = not any(one.satisfiable() for one in onward.origins(self._is_wanted))
            except TangledError:
                self._cornered[key] = False
        return self._cornered[key]

    @cached_property
    def _nowhere(self) -> Reach:
        """The reach of no game at all, to be set going from a position. All is in view but the countdown."""
        graph, sketch = self._problem.graph, self._lookout.sketch
        shown = sketch.story.difference(graph.variables[slot] for slot in graph.clock)
        return Reach(SketchModel(sketch, shown), [], self._terms)

    def seems_stuck(self, position: Position) -> bool:
        """It is much quicker. Hope at a place is taken to last as long as all that it has built on."""
        if self._terms.sparing and self._lookout.shortage(position):
            return True
        state = self._problem.graph.state_at(position, self._terms)
        keeps = self._keeps.get(position.post.here)
        if keeps is not None and all(fact.holds(state) for fact in keeps):
            return False
        return not self._is_hopeful(state)

    def _is_hopeful_at(self, state: StoryState) -> bool:
        assert type(state.post) is Post
        if estimate := self._problem.estimate(state):
            self._keeps[state.post.here] = estimate.keeps
        return bool(estimate)

    def _estimate(self, position: Position) -> Estimate | None:
        return self._problem.estimate(self._problem.graph.state_at(position, self._terms))

    def blunders(self, state: State) -> Iterator[Snare]:
        """Those that are near at hand."""
        start = self._problem.graph.state_of(state, self._terms)
        return filter(None, map(self._snare, self._problem.blunders(start) if start else ()))

    def snare_of(self, state: State) -> Snare | None:
        start = self._problem.graph.state_of(state, self._terms)
        return start and self._snare(start)

    def snare_among(self, post: Post, states: Set, visible: Variables) -> Snare | None:
        """Of one of these states, which depend on nothing else."""
        graph, space = self._problem.graph, self._lookout.sketch.space
        values = {
            one: graph.values[graph.slots[one]][number]
            for one, number in next(space.members(states, visible, NOW))
        }
        return self._snare(
            graph.state_at(Position(post, values, {}), self._terms),
            graph.slots_of(graph.sketch.story - visible),
        )

    def _snare(self, state: StoryState, unknown: Collection[Slot] = ()) -> Snare | None:
        graph, essence, (post, numbers) = self._problem.graph, self._problem.essence(state, unknown), state
        assert type(post) is Post and post.point
        if essence is None:
            return None
        values = {graph.variables[slot].name: graph.values[slot][numbers[slot]] for slot in essence}
        return Snare(post.here, post.point.question, values)

    def indices(self, state: State) -> set[int]:
        """Of the variables that matter to the way out from there. To set a needed flag does no harm."""
        sketch, variables = self._lookout.sketch, self._problem.graph.variables
        estimate = self._estimate(position) if (position := position_of(sketch, state)) else None
        if not estimate:
            return self._indices_of(sketch.story)
        wanted = (variables[one.fact.slot] for one in estimate.subgoals if one.fact)
        kept = (variables[fact.slot] for fact in estimate.keeps)
        return self._indices_of([*kept, *(one for one in wanted if len(one.values) > 2)])

    def perils(self) -> list[int]:
        """Of the counters that a losing ending looks at, with the countdown first."""
        graph, sketch = self._problem.graph, self._lookout.sketch
        endings = (arc for arc in graph.steps if isinstance(arc.target, Ending))
        read = NONE.union(*(arc.relation.reads for arc in endings if not self._is_wanted(arc.target)))
        counters = (one for one in read & sketch.story - sketch.run - sketch.map if len(one.values) > 2)
        clock = self._indices_of(graph.variables[slot] for slot in graph.clock)
        return [*clock, *sorted(self._indices_of(counters) - clock)]

    def _indices_of(self, variables: Iterable[Traced]) -> set[int]:
        indices = self._lookout.sketch.program.probe.variables.indices
        return {indices[one] for one in variables if one in indices and one.kind is Lifetime.LASTING}

    def ahead(self, state: State) -> set[Here] | None:
        if (position := position_of(self._lookout.sketch, state)) is None:
            return None
        closure = self._lookout.onward(position, lambda target: False, self._terms._replace(guessing=True))
        return {one.here for one in closure.reached if type(one) is Post}
