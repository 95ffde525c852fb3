"""Forget which dice lie on the table while a player may roll some again.

Otherwise each fight would wait at hundreds of points. It is as with a deck that is not followed: any dice may
lie there, and a sure way has to work for all of them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ....runtime.common.rolling import Roll
from ....runtime.kernel.flows import Call, Env, Jump, Result
from .probe import Probe
from .tracer import Lifetime, Traced


class _AnyDice(NamedTuple):
    """Stands for a roll under way, as the last of its locals."""

    roll: Roll
    lying: Traced


def is_rerolling(env: Env) -> bool:
    last = env[-1]
    return isinstance(last, tuple) and bool(last) and isinstance(last[0], Roll) and bool(last[0].reroll)


class Rerolls:
    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._lying: dict[object, Traced] = {}

    def with_any_dice(self, work: Callable[[Env], Result], env: Env) -> Result:
        """For the work of a question that `is_rerolling`."""
        if type(env[-1]) is _AnyDice:
            env = (*env[:-1], self._probe.tracer.read(env[-1].lying))
        result: Any = work(env)
        if isinstance(result, Jump):
            return Jump(*self._forgetting((result.flow, result.env)))
        if isinstance(result, list):
            return [*map(self._forgetting, result)]
        return self._forgetting(result) if isinstance(result, tuple) else result

    def _forgetting(self, call: Call) -> Call:
        flow, env = call
        if not is_rerolling(env):
            return call
        dice, roll = env[-1], env[-1][0]
        if (flow, roll) not in self._lying:
            self._lying[flow, roll] = self._probe.variables.extra("the dice", dice, Lifetime.UNTRACKED)
        self._probe.tracer.admit(self._lying[flow, roll], dice)
        return flow, (*env[:-1], _AnyDice(roll, self._lying[flow, roll]))
