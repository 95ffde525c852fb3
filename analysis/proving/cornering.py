"""Play games that shut one way out after another, for a trap that takes several steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import inf
from typing import NamedTuple

from .diagrams.space import Relation, Set, numbers_in
from .games.lines import Line
from .lookout import Lookout
from .planning.estimating import Estimate, ValueFact
from .planning.graph import StoryState
from .sketch.reach import Terms
from .sketch.threads import Arc
from .snaring import Snaring
from .tracing.outline import NONE
from .tracing.program import Halt

_IN_THIS_RUN = Terms(guessing=True)
_MOST_LOSSES, _MOST_FAILURES = 40, 6  # in one game
_AGAIN = 3  # times that one fact is lost, if it can be had back
_EFFORT, _GLANCES = 200, 0.75  # for one loss, and for one game


class _Loss(NamedTuple):
    """Of a fact that a way out builds on. It is a waste if none of the `gains` that need it is made."""

    fact: ValueFact
    gains: frozenset[ValueFact] = frozenset()


class Cornering:
    def __init__(self, snaring: Snaring, lookout: Lookout) -> None:
        self._snaring, self._scout, self._lookout = snaring, snaring.scout, lookout
        self._way_out = lookout.problem(snaring.record.is_out, snaring.record.way_out)
        self._sketch, self._space, self._graph = lookout.sketch, lookout.sketch.space, lookout.graph
        self._steps = cache(self._steps_to)

    def run(self) -> None:
        """A loss that is no waste is mostly a step on the way. But such steps may shut the other ways out."""
        snaring = self._snaring
        for wastes_first in (True, False):
            while due := snaring.due():  # some seatings cannot play another's trap after
                trap, start = None, snaring.start_for_a_trap(due[0])
                with self._scout.glance(_GLANCES):
                    trap = self._trap(start, wastes_first=wastes_first)
                if not trap or not snaring.spring_for_all(self._lookout, trap):
                    break

    def _trap(self, start: Line, *, wastes_first: bool) -> Line | None:
        """It takes back a loss that leaves no way out, but is nobody's fault."""
        if not (line := self._scout.deeds(_IN_THIS_RUN).standing_by(start)):
            return None
        is_lost, times, failures = self._snaring.goal(self._lookout), Counter[_Loss](), 0
        for _ in range(_MOST_LOSSES):
            if failures == _MOST_FAILURES or not (loss := self._next_loss(line, times, wastes_first)):
                break
            later = self._after(loss, line)
            if later and not is_lost(later):
                line, times[loss] = later, times[loss] + 1
            elif later and self._snaring.is_a_trap(self._lookout, is_lost, later):
                return later
            else:
                times[loss], failures = _AGAIN, failures + 1
        return None

    def _next_loss(self, line: Line, times: Counter[_Loss], wastes_first: bool) -> _Loss | None:
        state = self._graph.state_of(line.state, self._way_out.terms)
        if not state or not (estimate := self._way_out.estimate(state)):
            return None
        losses = [one for one in self._losses(state, estimate) if times[one] < _AGAIN and self._steps(one)]
        harm = {fact: self._distance_without(state, fact) for fact in {one.fact for one in losses}}
        losses.sort(key=lambda one: (times[one], bool(one.gains) != wastes_first, -harm[one.fact]))
        return next((one for one in losses if self._may_follow(state, one)), None)

    def _losses(self, state: StoryState, estimate: Estimate) -> Iterator[_Loss]:
        way_out = self._way_out
        needs = way_out.estimator.needs_of(state, way_out.goals(), ())
        for fact in (one for one in estimate.keeps if one.slot not in self._graph.clock):
            served = (one.fact for one in estimate.subgoals if fact in needs.get(one.arc, ()))
            gains = frozenset(one for one in served if one and one.slot != fact.slot)
            yield from {_Loss(fact, gains): None, _Loss(fact): None}

    def _distance_without(self, state: StoryState, fact: ValueFact) -> float:
        others = numbers_in(~fact.mask & (1 << len(self._graph.values[fact.slot])) - 1)
        numbers = list(state.numbers)
        numbers[fact.slot] = min(others, key=lambda one: abs(one - state.numbers[fact.slot]))
        estimate = self._way_out.estimate(state._replace(numbers=tuple(numbers)))
        return estimate.distance if estimate else inf

    def _may_follow(self, state: StoryState, loss: _Loss) -> bool:
        return bool(
            self._lookout.problem(lambda target: False, _IN_THIS_RUN, self._steps(loss)).estimate(state)
        )

    def _states(self, fact: ValueFact) -> Set:
        return self._space.among(self._graph.variables[fact.slot], fact.mask)

    def _steps_to(self, loss: _Loss) -> list[Arc]:
        """To a dead end, from the menus at which it may just have happened."""
        sketch, space, variables = self._sketch, self._space, self._graph.variables
        holds, no_gain = self._states(loss.fact), ~space.union([*map(self._states, loss.gains)])
        is_lost = Relation(
            ~holds & no_gain, NONE, frozenset(variables[one.slot] for one in (loss.fact, *loss.gains))
        )
        changes = (arc for arc in self._graph.onward if variables[loss.fact.slot] in arc.relation.writes)
        causes = (
            arc
            for arc in changes
            if (space.after(holds & no_gain, arc.relation) & is_lost.pairs).satisfiable()
        )
        menus = dict.fromkeys(
            sketch.rooms[arc.thread.here].menu if arc.thread else sketch.where_to for arc in causes
        )
        return [Arc(menu, Halt.DEAD_END, is_lost) for menu in menus if menu]

    def _after(self, loss: _Loss, start: Line) -> Line | None:
        def has_happened(line: Line) -> bool:
            state = self._graph.state_of(line.state, _IN_THIS_RUN)
            return state is not None and not any(one.holds(state) for one in (loss.fact, *loss.gains))

        scout, steps = self._scout, self._steps(loss)
        line = scout.pursue(
            start,
            has_happened,
            lambda target: False,
            _IN_THIS_RUN,
            more=steps,
            by=self._lookout,
            effort=_EFFORT,
        )
        return scout.deeds(_IN_THIS_RUN).standing_by(line)
