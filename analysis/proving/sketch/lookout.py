"""What a relaxed sketch can tell of real games."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from functools import cache
from typing import Any

from ....runtime import State
from ..diagrams.space import Relation
from ..tracing.outline import NONE, Here, Variables
from ..tracing.program import Halt
from ..tracing.tracer import Beyond, Lifetime, Traced
from .handling import Handling
from .legs import Post
from .positions import Position, position_of
from .pursuit import Planner, Subgoals
from .reach import Bound, Terms
from .relaxed import Closure, Need, Relaxation, Wanted
from .rooms import Sketch
from .subgoals import subgoals_of
from .threads import Arc

_MOST_KEPT = 2  # variables that a plan is made to do without changing
_PLANS = 8  # that are kept


class Lookout:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.handling, self._relaxation = sketch, Handling(sketch), Relaxation(sketch)

    def from_the_start(
        self, seatings: Collection[Collection[str]], is_wanted: Wanted, terms: Terms
    ) -> Closure:
        sketch = self.sketch
        values: dict[Traced, Collection[Any]] = {one: [one.initial] for one in sketch.story}
        values |= {
            one: {host.name in seating for seating in seatings} for host, one in sketch.agents.party.items()
        }
        return Closure(self._relaxation, sketch.opening, values, terms, is_wanted)

    def onward(
        self,
        position: Position,
        is_wanted: Wanted,
        terms: Terms,
        relaxation: Relaxation | None = None,
        shunned: Collection[Arc] = (),
        kept: Collection[Traced] = (),
    ) -> Closure:
        values: dict[Traced, Collection[Any]] = {one: (value,) for one, value in position.values.items()}
        return Closure(
            relaxation or self._relaxation,
            position.post,
            values | position.jobs,
            terms,
            is_wanted,
            shunned,
            kept,
        )

    def loosely(self, variables: Variables, seatings: Collection[Sequence[str]], terms: Terms) -> Relation:
        """The values that each of these may have."""
        if not variables:
            return Relation(self.sketch.space.everything)
        states, masks = (
            self.sketch.space.everything,
            self.from_the_start(seatings, lambda target: False, terms).masks,
        )
        for variable in variables:
            states &= self._relaxation.among(variable, masks[variable])
        return Relation(states, NONE, variables)

    def bound(self, seatings: Collection[Sequence[str]], terms: Terms) -> Bound:
        """For them all at once; and if that is too wide, for each party."""
        closure = cache(lambda some: self.from_the_start(some, lambda target: False, terms))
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

    def planner(self, is_wanted: Wanted, terms: Terms, more: Sequence[Arc]) -> Planner:
        relaxation = Relaxation(self.sketch, more) if more else self._relaxation

        def plan(state: State, shunned: Collection[Arc]) -> Subgoals | None:
            if (position := position_of(self.sketch, state)) is None:
                return []
            needs = self.onward(position, is_wanted, terms, relaxation, shunned).plan()
            kept = set[Traced]()
            for variable in _spoilt(needs)[:_MOST_KEPT]:
                if others := self.onward(
                    position, is_wanted, terms, relaxation, shunned, {*kept, variable}
                ).plan():
                    needs, kept = others, {*kept, variable}
            return subgoals_of(needs) if needs else None

        return plan


class Prospects:
    """Tells where no way out is left even if nothing more is lost."""

    def __init__(self, lookout: Lookout, is_a_way_out: Wanted, terms: Terms) -> None:
        self._lookout, self._terms = lookout, terms
        self._is_wanted: Wanted = lambda target: is_a_way_out(target) or type(target) is Beyond
        self._known: dict[Hashable, bool] = {}
        self._plans: list[list[Need]] = []

    def is_stuck(self, position: Position) -> bool:
        if (
            key := (position.post, *position.values.values(), *map(frozenset, position.jobs.values()))
        ) not in self._known:
            self._known[key] = not self._lookout.onward(position, self._is_wanted, self._terms).found
        return self._known[key]

    def seems_stuck(self, position: Position) -> bool:
        """Quicker for many: it passes over a game in which an earlier plan would still do."""
        if any(_would_do(plan, position) for plan in self._plans):
            return False
        if plan := self._plan(position):
            self._plans = [plan, *self._plans[:_PLANS]]
        return not plan

    def _plan(self, position: Position) -> list[Need]:
        return self._lookout.onward(position, self._is_wanted, self._terms).plan()

    def indices(self, state: State) -> set[int]:
        """Of the variables that matter to the way out from there."""
        sketch = self._lookout.sketch
        plan = self._plan(position) if (position := position_of(sketch, state)) else []
        read = {variable for need in plan for variable, _ in need.supports} or sketch.story
        indices = sketch.program.probe.variables.indices
        return {indices[one] for one in read if one in indices and one.kind is Lifetime.LASTING}

    def ahead(self, state: State) -> set[Here] | None:
        if (position := position_of(self._lookout.sketch, state)) is None:
            return None
        closure = self._lookout.onward(position, lambda target: False, self._terms._replace(guessing=True))
        return {one.here for one in closure.reached if type(one) is Post}


def _spoilt(plan: Sequence[Need]) -> list[Traced]:
    """Those that it changes, although a later step needs them as they are now."""
    gains, changed, spoilt = {need.gain for need in plan}, set[Traced](), dict[Traced, None]()
    for _, step, gain, supports in plan:
        present = (fact[0] for fact in supports if fact not in gains)
        spoilt |= {one: None for one in present if one in changed and one not in step.relation.writes}
        changed |= {gain[0]} if gain and gain[0].kind is Lifetime.LASTING else set()
    return list(spoilt)


def _would_do(plan: Sequence[Need], position: Position) -> bool:
    """The group is taken to be where the plan began, with nothing under way."""
    facts: set[object] = {*position.values.items(), plan[0].step.source, Halt.GIVEN_UP}

    def holds(variable: Traced, value: Any) -> bool:
        is_passing = variable.kind is Lifetime.SCRATCH and value == variable.initial
        return is_passing or variable.kind is Lifetime.MODE or (variable, value) in facts

    for _, step, gain, supports in plan:
        if step.source in facts and all(holds(*fact) for fact in supports):
            facts |= {gain, step.target}
    return plan[-1].step.target in facts
