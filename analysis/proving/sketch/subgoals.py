"""A relaxed plan in terms that a real game can follow: where to go, what to take up, and what for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ....runtime import State
from ..tracing.outline import Here
from ..tracing.program import Halt
from ..tracing.tracer import OVERFLOW, Lifetime
from .legs import Post
from .relaxed import Fact, Need
from .threads import Arc, Thread


def holds(fact: Fact, state: State) -> bool:
    variable, value = fact
    return not variable.observe or value is OVERFLOW or bool(variable.observe(state) == value)


class Subgoal(NamedTuple):
    step: Arc
    gains: tuple[Fact, ...]  # none, if it is the goal itself
    supports: tuple[Fact, ...]

    @property
    def here(self) -> Here:
        return self.step.source.here if type(self.step.source) is Post else None

    @property
    def thread(self) -> Thread | None:
        """Unless it falls to the table."""
        return self.step.thread

    @property
    def starts_over(self) -> bool:
        return self.step.source is Halt.GIVEN_UP

    def is_ready(self, state: State) -> bool:
        return all(holds(fact, state) for fact in self.supports)

    def is_done(self, state: State) -> bool:
        return bool(self.gains) and all(holds(fact, state) for fact in self.gains)


def subgoals_of(plan: Sequence[Need]) -> list[Subgoal]:
    """A step that only gets a thread or the table ready for another is part of that one's subgoal."""
    lasting: dict[object, dict[Fact, None]] = {}  # what it takes to have a passing fact, or to be at a post
    subgoals: dict[object, Subgoal] = {}
    for layer, step, gain, supports in plan:
        needed = dict(lasting.get(step.source, {}))
        for fact in supports:
            needed |= {fact: None} if fact[0].kind is Lifetime.LASTING else lasting.get(fact, {})
        is_the_goal = type(step.target) is not Post and not gain
        if gain and gain[0].kind is not Lifetime.LASTING:
            lasting[gain] = needed
        elif gain or is_the_goal:
            known = subgoals.get((layer, step), Subgoal(step, (), ()))
            gains = (*known.gains, gain) if gain else known.gains
            subgoals[layer, step] = known._replace(gains=gains, supports=(*known.supports, *needed))
        elif type(step.target) is Post and not step.target.is_fresh:
            lasting[step.target] = needed
    return [one for one in subgoals.values() if one.here or one.starts_over or not one.gains]
