"""Search within a visit, one phase after the other.

A visit never goes back to an earlier phase. So each phase is finished by itself, on sets that hold only its
own states, and only the steps that stay in it are repeated.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from ..story.state import Story
from ..story.terms import Phase
from .sets import Relation, Set, Space

T = TypeVar("T")


class Part(NamedTuple):
    """A relation, for the states of one phase."""

    relation: Relation
    targets: Set  # the phases to which it leads
    stays: bool


class Stages:
    def __init__(self, space: Space, story: Story) -> None:
        self.space = space
        self._phase = space.fields_of([story.phase])
        self._others = space.fields_of(space.fields) - self._phase
        inner = [space.holds(story.phase, one) for one in (*story.entering, Phase.VISIT, Phase.TRANSITION)]
        self.visiting = space.union(inner)
        self.phases = [~self.visiting, *inner]
        self.part = cache(self._part)

    def _part(self, relation: Relation, stage: int) -> Part | None:
        space, phase = self.space, self.phases[stage]
        own = Relation(relation.pairs & phase, relation.writes)
        if not own.pairs.satisfiable():
            return None
        targets = space.without(space.after(phase, own), self._others)
        return Part(own, targets, stage > 0 and (targets & phase).satisfiable())

    def onward(self, states: Set, relations: Sequence[Relation]) -> Set:
        """Those states, and the ones that they lead to before the visit is over."""
        after = self.space.after
        for stage, phase in enumerate(self.phases):
            own, before = states & phase, self.space.nothing
            parts = [
                part for relation in relations if own.satisfiable() and (part := self.part(relation, stage))
            ]
            while own != before:
                before = own
                for part in parts:
                    own |= after(own, part.relation) & phase if part.stays else self.space.nothing
            states |= own
            for part in parts:
                if (part.targets & self.visiting & ~phase).satisfiable():
                    states |= after(own, part.relation) & self.visiting
        return states

    def exits(self, states: Set, relations: Sequence[Relation]) -> Set:
        """The states between visits to which these lead in one step."""
        return ~self.visiting & self.space.union(
            self.space.after(states & phase, part.relation)
            for stage, phase in enumerate(self.phases)
            for relation in relations
            if (part := self.part(relation, stage)) and (part.targets & ~self.visiting).satisfiable()
        )

    def backward(
        self,
        states: Set,
        goal: Set,
        among: Set,
        choices: Sequence[tuple[T, Sequence[Relation]]],
        before: Callable[[T, list[Part | None], Set], Set],
    ) -> Set:
        """Add to the states those from which the choices lead to them, or to the goal.

        `before` gives the states from which one choice, in the given parts, leads into a set.
        """
        for stage, phase in reversed(list(enumerate(self.phases))):
            wanted, own = among & phase, states & phase
            if not wanted.satisfiable():
                continue
            later = goal | (states & self.visiting)
            due = [(choice, [self.part(one, stage) for one in relations]) for choice, relations in choices]
            due = [(choice, parts) for choice, parts in reversed(due) if any(parts)]
            while due and own != wanted:
                old = own
                for choice, parts in due:
                    own |= before(choice, parts, later | (own & self.visiting)) & wanted
                due = [one for one in due if own != old and any(part and part.stays for part in one[1])]
            states |= own
        return states
