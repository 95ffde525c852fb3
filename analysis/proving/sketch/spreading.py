"""Follow the sketch's steps, forwards or backwards, until no set of states grows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from math import inf
from typing import Any, NamedTuple

from ..diagrams.space import Set
from ..tracing.program import Halt
from .legs import Post, Target
from .rooms import Sketch
from .threads import Arc

FEW_NODES = 3_000  # in a set of states, for a question that is not worth more
_SELDOM = 64  # steps, after which a set's nodes are counted


class TangledError(Exception):
    """A set of states has more nodes than it may."""


class Layer(NamedTuple):
    rank: int  # from each of the states, a step leads into a layer of a lower one
    states: Set


def forwards(
    sketch: Sketch, arcs: Sequence[Arc], start: Mapping[Target, Set], most_nodes: float = inf
) -> dict[Target, Set]:
    """These states, and all that may follow them. Raises `TangledError`."""
    onward = [arc for arc in arcs if type(arc.target) is Post or arc.target is Halt.GIVEN_UP]
    spread = _Spread(sketch, onward, start, most_nodes)
    _saturate(_in_stages(sketch, onward, is_chained=not sketch.is_eventful), spread.apply)
    return spread.states


def backwards(
    sketch: Sketch,
    arcs: Sequence[Arc],
    goals: Mapping[Any, Set],
    within: Mapping[Target, Set],
    most_nodes: float = inf,
    start: Set | None = None,
) -> dict[Target, Set]:
    """These states, and all from which one of them may follow. It stops once it has met a `start`."""
    gathering, check = _Gathering(sketch, goals, within), _size_check(most_nodes)

    def apply(arc: Arc) -> bool:
        if start is not None and (gathering.states[sketch.opening] & start).satisfiable():
            return False
        if has_grown := gathering.apply(arc):
            check(gathering.states[arc.source])
        return has_grown

    _saturate(_reversed(_in_stages(sketch, arcs, is_chained=not sketch.is_eventful)), apply)
    return gathering.states


def in_layers(
    sketch: Sketch, arcs: Sequence[Arc], goals: Mapping[Any, Set], within: Mapping[Target, Set]
) -> dict[Target, list[Layer]]:
    """As `backwards`, but round by round, and with each set as it has grown."""
    gathering, ranks = _Gathering(sketch, goals, within), count()
    layers = defaultdict[Target, list[Layer]](list)

    def apply(arc: Arc) -> bool:
        if has_grown := gathering.apply(arc):
            layers[arc.source].append(Layer(next(ranks), gathering.states[arc.source]))
        return has_grown

    _saturate(_reversed(_in_stages(sketch, arcs, is_chained=False)), apply)
    return layers


class _Gathering:
    def __init__(self, sketch: Sketch, goals: Mapping[Any, Set], within: Mapping[Target, Set]) -> None:
        self._space, self._within, self._applied = sketch.space, within, dict[Arc, Set]()
        self.states = defaultdict[Target, Set](lambda: sketch.space.nothing, goals)

    def apply(self, arc: Arc) -> bool:
        space, goal, known = self._space, self.states[arc.target], self.states[arc.source]
        if self._applied.get(arc, space.nothing) == goal:
            return False
        self._applied[arc] = goal
        self.states[arc.source] = known | space.before(goal, arc.relation) & self._within[arc.source]
        return bool(self.states[arc.source] != known)


class _Spread:
    def __init__(
        self, sketch: Sketch, arcs: Sequence[Arc], start: Mapping[Target, Set], most_nodes: float
    ) -> None:
        self._sketch, self._space, self._check = sketch, sketch.space, _size_check(most_nodes)
        self.states = defaultdict[Target, Set](lambda: sketch.space.nothing, start)
        self._applied: dict[Arc, Set] = {}
        self._loops = defaultdict[Target, list[Arc]](list)
        for arc in arcs:
            self._loops[arc.source] += [arc] if arc.source == arc.target else []
        self._unaffected = cache(self._unaffected_by)

    def apply(self, arc: Arc) -> bool:
        states, known = self.states[arc.source], self.states[arc.target]
        if self._applied.get(arc, self._space.nothing) == states:
            return False
        self._applied[arc] = states
        later = (
            self._space.after(states, arc.relation) if arc.relation.writes else states & arc.relation.pairs
        )
        if (larger := known | later) == known:
            return False
        self.states[arc.target] = larger
        self._check(larger)
        self._applied |= {one: larger for one in self._unaffected(arc) if self._applied.get(one) == known}
        return True

    def _unaffected_by(self, arc: Arc) -> list[Arc]:
        """The loops at its node that have nothing to add after it, if they had nothing before."""
        if arc.source != arc.target:
            return []
        _, writes, reads = arc.relation
        others = (
            one
            for one in self._loops[arc.source]
            if writes.isdisjoint(one.relation.reads | one.relation.writes)
        )
        unaffected = [one for one in others if reads.isdisjoint(one.relation.writes)]
        return [*unaffected, arc] if self._sketch.is_idempotent(arc.relation) else unaffected


def _size_check(most_nodes: float) -> Callable[[Set], None]:
    calls = count(1)

    def check(states: Set) -> None:
        if not next(calls) % _SELDOM and states.node_count() > most_nodes:
            raise TangledError

    return check


def _reversed(stages: Sequence[Sequence[Arc]]) -> list[Sequence[Arc]]:
    return [stage[::-1] for stage in reversed(stages)]


def _in_stages(sketch: Sketch, arcs: Sequence[Arc], *, is_chained: bool) -> list[list[Arc]]:
    """In the order of a round, for one location after another. Each stage is worth repeating by itself.

    If it `is_chained`, each visit is a round of its own.
    """
    outside, stages = [], defaultdict[tuple[object, int], list[Arc]](list)
    for arc in arcs:
        here = next((one.here for one in (arc.source, arc.target) if type(one) is Post and one.here), None)
        room = sketch.rooms[here]
        if here is None:
            outside.append(arc)
        elif arc.thread:
            stages[here, 1].append(arc)
        else:
            stages[here, 2 if arc.source in room.departure else 0].append(arc)
    between = outside if is_chained else []
    rounds = ([stages[here, 0], stages[here, 1], stages[here, 2], between] for here in sketch.rooms if here)
    return [outside, *(stage for one in rounds for stage in one if stage)]


def _saturate(stages: Sequence[Sequence[Arc]], apply: Callable[[Arc], bool]) -> None:
    is_growing = True
    while is_growing:
        is_growing = False
        for stage in stages:
            while any([apply(arc) for arc in stage]):  # noqa: C419 - each is to be applied
                is_growing = True
