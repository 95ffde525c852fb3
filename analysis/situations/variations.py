"""Made-up situations: every value of each variable that the odds read, whether or not play leads there."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, takewhile
from typing import Any

from ...runtime import State
from ...runtime.missions.items import REMOVED, THE_GROUP, Item
from ..reads import StateRead
from .situation import Measured, Situation

_MOST_VALUES = 100  # of one variable
_MOST_COPIES = 6


class UnlistableError(Exception):
    """The values of a variable cannot be listed."""


def variations(
    situation: Situation, measure: Callable[[Situation], Measured], factors: set[int]
) -> Iterator[Measured]:
    """A variable is varied only where it is read, so one behind a false condition costs nothing."""
    pending = [(situation.state, frozenset[StateRead]())]  # each with what it is not to vary
    while pending:
        state, fixed = pending.pop()
        measured = measure(situation._replace(state=state))
        yield measured
        for read in sorted(one for one in measured.read - fixed if one.variable in factors):
            for value in _other_values(state, read, fixed):
                twin = state.copy()
                twin.values[read.variable] = value
                pending.append((twin, fixed | {read}))
            fixed |= {read}


def _other_values(state: State, read: StateRead, fixed: Collection[StateRead]) -> Iterable[Any]:
    """One for each other answer to the read, of those that leave the fixed answers as they are."""
    now, kept = state.values[read.variable], [one for one in fixed if one.variable == read.variable]
    return {
        read.of(value): value
        for value in _values_of(state, read.variable)
        if read.of(value) != read.of(now) and all(one.of(value) == one.of(now) for one in kept)
    }.values()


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
