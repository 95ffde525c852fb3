"""Which variables something reads, found by watching it run."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Generic, TypeVar

from ..runtime import Game, QuestwrightError, State
from ..runtime.kernel.events import PUBLIC
from ..runtime.kernel.flows import Getter
from ..runtime.kernel.state import NONSENSE
from ..runtime.language import VOCABULARY
from ..runtime.words.expressions import AmountOf, BuiltIn, Expr, MemberOf
from ..runtime.words.linker import Linker
from ..runtime.words.nodes import TypedNode

_Result = TypeVar("_Result")


class Watched(list[Any]):
    """A state's values, which note each index that is read. So do their copies."""

    __slots__ = ("read",)

    def __init__(self, values: list[Any], read: set[int]) -> None:
        super().__init__(values)
        self.read = read

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            self.read.update(range(*index.indices(len(self))))
        else:
            self.read.add(index)
        return list.__getitem__(self, index)

    def copy(self) -> Watched:
        return Watched(self, self.read)


def watched(state: State, read: set[int]) -> State:
    """A copy that adds to the set. What is in its memo was read before, and is not read again."""
    twin = state.copy()
    twin.values = Watched(twin.values, read)
    return twin


class Recall(Generic[_Result]):
    """The results of one piece of work, each kept for all states that agree in what it read."""

    def __init__(self) -> None:
        self._results: dict[tuple[int, ...], dict[tuple[Any, ...], _Result]] = {}  # by indices and values

    def of(self, state: State, work: Callable[[State], _Result], read: set[int], but: int) -> _Result:
        """What it reads is added to `read`. The variable `but` is for the caller to tell apart."""
        for indices, results in self._results.items():
            if (values := tuple([state.values[index] for index in indices])) in results:
                read.update(indices)
                return results[values]
        its_own: set[int] = set()
        result = work(watched(state, its_own))
        indices = tuple(sorted(its_own - {but}))
        self._results.setdefault(indices, {})[tuple([state.values[index] for index in indices])] = result
        read.update(indices)
        return result


class _Collector(Linker):
    """Collects the expressions that read a state, but for those of endings and tests."""

    def __init__(self) -> None:
        super().__init__(VOCABULARY)
        self.leaves: dict[Expr, Getter] = {}
        self._counts_now = True

    def build(self, node: TypedNode) -> Any:
        if node.word.role == "declaration":
            self._counts_now = node.word.key not in ("ending", "test")
        return super().build(node)

    def getter(self, expression: Expr) -> Getter:
        match expression:
            case BuiltIn() if self._counts_now:
                self.leaves[expression] = super().getter(expression)
            case AmountOf(name) if self._counts_now:
                self.leaves[AmountOf(name)] = super().getter(AmountOf(name))
            case MemberOf(of, key) if self._counts_now:
                own = MemberOf(of, key, BuiltIn("you"))
                self.leaves[own] = super().getter(own)
        return super().getter(expression)


@lru_cache(maxsize=4)
def _getters(game: Game) -> list[Getter]:
    collector = _Collector()
    collector.link(game.bundle["declarations"])
    return list(collector.leaves.values())


def read_by_the_story(game: Game, state: State) -> set[int]:
    """The variables that the content's conditions and amounts ask about, such as the run or azrak."""
    read: set[int] = set()
    twin = watched(state, read)
    for get in _getters(game):
        for seat in range(len(state.seats)):
            with suppress(QuestwrightError, *NONSENSE):  # a value of cards or things has no owner here
                get(twin, (seat, PUBLIC))
    return read
