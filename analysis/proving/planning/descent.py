"""Plan by the diagrams, where no estimate finds the way: as when several timers have to fall together."""

from __future__ import annotations

from bisect import bisect
from heapq import heappop, heappush
from itertools import chain, count

from ..sketch.reach import Reach
from .graph import StoryState, StoryStep
from .problem import Plan, Problem

_MOST_STATES = 1_500  # that are gone on from


class Descent:
    """It goes on from the state that is nearest to the goal, as far as the variables in view can tell."""

    def __init__(self, problem: Problem, reach: Reach) -> None:
        self._problem, self._graph = problem, problem.graph
        self._layers = reach.layers_before(tuple(problem.goal_arcs))
        self._slots = [(one, self._graph.slots[one]) for one in reach.model.visible]

    def plan(self, start: StoryState) -> Plan | None:
        problem = self._problem
        due, ties, ways = [(0, 0, start)], count(1), dict[StoryState, StoryStep | None]({start: None})
        for _ in range(_MOST_STATES):
            if not due:
                break
            self._graph.space.budget.check()
            *_, state = heappop(due)
            steps = (problem.steps_from(state, label) for label in problem.labels_at(state))
            for step in chain.from_iterable(steps):
                if step.is_last:
                    way = [step]
                    while earlier := ways[way[-1].before]:
                        way.append(earlier)
                    return problem.as_a_plan(way[::-1])
                if step.after not in ways and (rank := self._rank(step.after)) is not None:
                    ways[step.after] = step
                    heappush(due, (rank, next(ties), step.after))
        return None

    def _rank(self, state: StoryState) -> int | None:
        layers, values, pattern = self._layers[state.post], self._graph.values, self._graph.sketch.pattern
        bits = [bit for one, slot in self._slots for bit in pattern(one, values[slot][state.numbers[slot]])]
        first = bisect(layers, False, key=lambda layer: layer.states.eval(bits))
        return layers[first].rank if first < len(layers) else None
