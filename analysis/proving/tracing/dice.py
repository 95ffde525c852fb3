"""Forget of a roll what can be done without. Otherwise each fight would have thousands of points.

A symbol goes once the rest of the block does not name it. And while a player may roll some dice again, it is
as with a deck that is not followed: any may lie there, and a sure way has to work for all of them.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ....runtime.common.rolling import Roll
from ....runtime.kernel.flows import Call, Env, Flow, Frame, Jump, Result
from ....runtime.kernel.machine import unwound
from ....runtime.words.expressions import Comparison, LocalName, Loop, Quote, walk
from ....runtime.words.nodes import TypedNode
from .probe import Probe
from .tracer import Lifetime, Traced


def symbols_read(lines: Sequence[TypedNode], result: str) -> frozenset[str] | None:
    """Of a roll with symbols, which these lines know by that name. `None` if they look at it as a whole."""
    parts = list(walk(*(one for line in lines for node in line.walk() for one in node.expressions())))
    symbols = list[str]()
    for part in parts:
        match part:
            case Loop("where", LocalName(name), own, Comparison("==", LocalName(member), Quote(symbol))):
                symbols += [symbol] if (name, member) == (result, own) else []
    return frozenset(symbols) if len(symbols) == parts.count(LocalName(result)) else None


class _AnyDice(NamedTuple):
    """Stands for a roll under way, as the last of its locals."""

    roll: Roll
    lying: Traced


def is_rerolling(env: Env) -> bool:
    last = env[-1]
    return isinstance(last, tuple) and bool(last) and isinstance(last[0], Roll) and bool(last[0].reroll)


class Forgetting:
    """`read` has the symbols that a roll's block names from a step on."""

    def __init__(self, probe: Probe, read: Mapping[tuple[Flow, int], frozenset[str] | None]) -> None:
        self._probe, self._read = probe, read
        self._lying: dict[object, Traced] = {}

    def without_unread_symbols(self, stack: Frame | None) -> Frame | None:
        if not self._read:
            return stack
        kept: Frame | None = None
        for flow, at, env, _ in reversed(list(unwound(stack))):
            kept = flow, at, self._what_is_read(flow, at, env), kept
        return kept

    def _what_is_read(self, flow: Flow, at: int, env: Env) -> Env:
        if (symbols := self._read.get((flow, at))) is None or not isinstance(shown := env[-1], tuple):
            return env
        return (*env[:-1], tuple([one for one in shown if one in symbols]))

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
            return flow, self._what_is_read(flow, 0, env)
        dice, roll = env[-1], env[-1][0]
        if (flow, roll) not in self._lying:
            self._lying[flow, roll] = self._probe.variables.extra("the dice", dice, Lifetime.UNTRACKED)
        self._probe.tracer.admit(self._lying[flow, roll], dice)
        return flow, (*env[:-1], _AnyDice(roll, self._lying[flow, roll]))
