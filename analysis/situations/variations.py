"""Made-up situations: every value of each variable that the odds read, whether or not play leads there."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement, takewhile
from typing import Any

from ...runtime import State
from ...runtime.missions.items import REMOVED, THE_GROUP, Item
from .situation import Measured, Situation

_MOST_VALUES = 100  # of one variable
_MOST_COPIES = 6


class UnlistableError(Exception):
    """The values of a variable cannot be listed."""


def variations(
    situation: Situation, measure: Callable[[Situation], Measured], factors: set[int]
) -> Iterator[Measured]:
    """A variable is varied only where it is read, so one behind a false condition costs nothing."""
    pending = [(situation.state, frozenset[int]())]  # each with the variables that it is not to vary
    while pending:
        state, fixed = pending.pop()
        measured = measure(situation._replace(state=state))
        yield measured
        for index in sorted(measured.read & factors - fixed):
            fixed |= {index}
            for value in _values_of(state, index):
                if value != state.values[index]:
                    twin = state.copy()
                    twin.values[index] = value
                    pending.append((twin, fixed))


def _values_of(state: State, index: int) -> Sequence[Any]:
    variable, now = state.content.variables[index], state.values[index]
    fits, item = variable.fits, state.content.things.get(variable.name)
    if type(now) is bool:
        return False, True
    if fits and type(now) is int:
        runs = (
            takewhile(lambda value: fits(state, value), range(now, now + step * _MOST_VALUES, step))
            for step in (1, -1)
        )
        values = {value for run in runs for value in run}
        if len(values) < _MOST_VALUES:
            return sorted(values)
    if fits and isinstance(item, Item) and item.copies <= _MOST_COPIES:
        holders = sorted((*state.seats, THE_GROUP, REMOVED))
        out = (
            one for copies in range(item.copies + 1) for one in combinations_with_replacement(holders, copies)
        )
        return [one for one in out if fits(state, one)]
    raise UnlistableError
