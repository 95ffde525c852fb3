"""Odds are for players who decline whatever is optional, so a reaction that only offers need not run."""

from functools import lru_cache

from ..runtime import State
from ..runtime.common.control import If
from ..runtime.common.questions import May
from ..runtime.kernel.flows import Flow, Result
from ..runtime.kernel.store import Conditional


class _Declining(State):
    __slots__ = ()

    def copy(self) -> State:
        return declining(super().copy())

    def calls_where(self, conditionals: tuple[Conditional, ...]) -> Result:
        return super().calls_where(_with_an_effect(conditionals))


def declining(state: State) -> State:
    """The same state. From now on it never reads who holds such a reaction, or whether they could pay."""
    state.__class__ = _Declining
    return state


@lru_cache(maxsize=1024)
def _with_an_effect(conditionals: tuple[Conditional, ...]) -> tuple[Conditional, ...]:
    return tuple(one for one in conditionals if not only_offers(one.call[0]))


def only_offers(block: Flow | None) -> bool:
    """Whether it does nothing once each `may` is declined."""
    return block is None or all(map(_only_offers, block.steps))


def _only_offers(step: object) -> bool:
    if isinstance(step, If):
        return all(map(only_offers, [step.body, *(one.body for one in step.branches), step.otherwise]))
    return step is None or (isinstance(step, May) and only_offers(step.otherwise))
