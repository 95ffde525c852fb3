"""Odds are for players who decline whatever is optional, so a reaction that only offers need not run."""

from collections.abc import Collection
from functools import lru_cache

from ..runtime import Outcome, State
from ..runtime.common.control import If
from ..runtime.common.questions import May
from ..runtime.kernel.events import PUBLIC
from ..runtime.kernel.flows import Env, Flow, Result, Signal
from ..runtime.kernel.store import Conditional

LOST = Outcome("", "lost", won=False)


class _Declining(State):
    __slots__ = ()

    def copy(self) -> State:
        twin = super().copy()
        twin.__class__ = type(self)
        return twin

    def calls_where(self, conditionals: tuple[Conditional, ...]) -> Result:
        return super().calls_where(_with_an_effect(conditionals))


class _InOneRun(_Declining):
    __slots__ = ()

    def forget(self, but: Collection[int]) -> None:
        pass

    def restart(self, flow: Flow, env: Env = (0, PUBLIC)) -> Signal:
        return self.finish(LOST)


def in_one_run(state: State) -> State:
    """The same state, declining. Where the next run would begin, the game is lost as it stands."""
    state.__class__ = _InOneRun
    return state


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
