"""Facts that listing the moves asks for again and again, though what they read seldom changes."""

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, Generic, TypeAlias, TypeVar

from .state import State

_Argument = TypeVar("_Argument", bound=Hashable)
_Answer = TypeVar("_Answer")

_Look: TypeAlias = Callable[[list[Any]], Hashable]  # gives the values of some variables

_MOST_ANSWERS = 3_000  # past that many, what it reads changes too often
_MOST_CASES = 128


class _Watched:
    """Stands in for a state's values, and notes which are read."""

    def __init__(self, values: list[Any]) -> None:
        self.values, self.read = values, set[int]()

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            self.read.update(range(len(self.values))[index])
        else:
            self.read.add(index)
        return self.values[index]

    def __setitem__(self, index: int, value: Any) -> None:
        self.values[index] = value


class RecalledFact(Generic[_Argument, _Answer]):
    """Work that reads only the values and who plays what, as for `state.fact`. Nobody may change its answer.

    An answer is kept for all states that agree in each variable which the work has ever read.
    """

    __slots__ = ("_cases", "_room", "_work")

    def __init__(self, work: Callable[[State, _Argument], _Answer]) -> None:
        self._work, self._room = work, _MOST_ANSWERS
        self._cases: dict[Hashable, tuple[set[int], _Look, dict[Hashable, _Answer]]] = {}

    def of(self, state: State, argument: _Argument) -> _Answer:
        values = state.values
        if not self._room or type(values) is not list:  # whoever traces the values must see each reading
            return self._work(state, argument)
        case = state.rules, state.seats, argument
        try:
            _, look, answers = self._cases[case]
            return answers[look(values)]
        except KeyError:
            is_kept = state.content.recalls_facts and not state.lists_lazily  # a replay does not come back
        return self._learned(state, argument, case) if is_kept else self._work(state, argument)

    def _learned(self, state: State, argument: _Argument, case: Hashable) -> _Answer:
        answer, read = self._watch(state, argument)
        self._room = max(0, self._room - 1)
        if not self._room or len(self._cases) > _MOST_CASES:
            self._cases.clear()
        variables, look, answers = self._cases.setdefault(case, (read, _look_at(read), {}))
        if not read <= variables:
            variables = variables | read
            _, look, answers = self._cases[case] = variables, _look_at(variables), {}
        answers[look(state.values)] = answer
        return answer

    def _watch(self, state: State, argument: _Argument) -> tuple[_Answer, set[int]]:
        values, memo = state.values, state.memo
        watched: Any = _Watched(values)
        state.values, state.memo = watched, {}  # what is in the memo would be had without a reading
        try:
            return self._work(state, argument), watched.read
        finally:
            state.values, state.memo = values, memo | state.memo


def _look_at(variables: set[int]) -> _Look:
    return itemgetter(*variables) if variables else len
