"""Sum up a whole round at one location as relations, so that a search takes it in one step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from ..story.actions import Action
from ..story.terms import Tones
from .sets import NEXT, NOW, ORIGIN, Field, Fields, Relation, Set
from .stages import Part, Stages


class Step(NamedTuple):
    """An effect on the visible fields."""

    action: Action
    tones: Tones
    exact: Relation  # it still reads the hidden fields
    possible: Relation
    hidden: Fields  # those that it may depend on


class Visit:
    """`start` holds every state from which the group may set out, and `scratch` the visit's own fields."""

    def __init__(self, stages: Stages, steps: Sequence[Step], start: Set, scratch: Fields) -> None:
        self.stages, self.space, self.scratch = stages, stages.space, scratch
        self.steps = steps
        self.choices = [list(group) for _, group in groupby(steps, lambda step: step.action)]
        self.relations = [step.possible for step in steps]
        self.writes = frozenset(field for one in self.relations for field in one.writes) - scratch
        self._start = start

    @cached_property
    def _journeys(self) -> Set:
        """Every state of the visit, which remembers in ORIGIN how the visit began."""
        return self.stages.onward(self._start & self.space.same(self.writes, ORIGIN, NOW), self.relations)

    def exits(self, states: Set) -> Set:
        return self.space.without(self.stages.exits(states, self.relations), self.scratch)

    @cached_property
    def possible(self) -> Relation:
        return self.space.relation(self.exits(self._journeys), self.writes)

    @cached_property
    def sure(self) -> Relation:
        """From each start to the very ends that the players can bring about, whatever is hidden."""
        if not any(step.hidden for step in self.steps):
            return self.possible
        space, between = self.space, ~self.stages.visiting
        ends = between & space.same(self.writes, ORIGIN, NOW)
        ways = self.sure_of(ends, space.without(self._journeys, self.writes, ORIGIN), space.nothing)
        starts = space.without(ways & between, self.scratch)
        return Relation(space.renamed(starts, self.writes, ORIGIN, NEXT), self.writes)

    def inside(self, starts: Set) -> Set:
        """These states, and those of the visits that begin in them."""
        space = self.space
        return space.joined(
            space.renamed(starts, self.writes, NOW, ORIGIN), self._journeys, self.writes, ORIGIN
        )

    def starts_for(self, states: Set) -> Set:
        """The starts from which a visit may come to these states."""
        space = self.space
        origins = space.joined(states, self._journeys, self.writes | self.scratch, NOW)
        return space.renamed(origins, self.writes, ORIGIN, NOW)

    def sure_of(
        self,
        goal: Set,
        among: Set,
        known: Set,
        aim: Callable[[Step, Set], Set] = lambda step, goal: goal,
    ) -> Set:
        """The states from which the goal is sure. `aim` may narrow it for a step."""
        space = self.space

        def before(choice: list[Step], parts: list[Part | None], later: Set) -> Set:
            states, hidden = space.nothing, frozenset[Field]()
            for step, part in zip(choice, parts, strict=True):
                if part:
                    states |= space.before(aim(step, later & part.targets), part.relation)
                    hidden |= step.hidden
            return space.whatever(states, hidden)

        choices = [(choice, [step.exact for step in choice]) for choice in self.choices]
        return self.stages.backward(known, goal, among, choices, before)

    def hope_of(self, goal: Set, among: Set) -> Set:
        """The states from which the goal is possible."""

        def before(choice: None, parts: list[Any], later: Set) -> Set:
            return self.space.before(later & parts[0].targets, parts[0].relation)

        choices = [(None, [relation]) for relation in self.relations]
        return self.stages.backward(self.space.nothing, goal, among, choices, before)
