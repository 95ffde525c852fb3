"""Which variables something reads, found by watching it run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

from ..runtime import Game, QuestwrightError, State
from ..runtime.common.counters import Resource
from ..runtime.kernel.events import PUBLIC
from ..runtime.kernel.flows import Getter
from ..runtime.kernel.moves import CHANCE
from ..runtime.kernel.state import NONSENSE
from ..runtime.kernel.things import Content
from ..runtime.language import VOCABULARY
from ..runtime.missions.agents import present
from ..runtime.missions.items import Item
from ..runtime.words.expressions import AmountOf, BuiltIn, Expr, MemberOf
from ..runtime.words.linker import Linker
from ..runtime.words.nodes import TypedNode
from ..runtime.words.vocabulary import Body
from .declining import only_offers
from .mentions import mentions

_Result = TypeVar("_Result")


class StateRead(NamedTuple):
    """A variable, or of a thing only how many one holder has. Far more states agree in that."""

    variable: int
    holder: str = ""

    def of(self, value: Any) -> Any:
        """What it tells of the variable's value."""
        return value.count(self.holder) if self.holder else value


COMPANY = StateRead(-1)  # no variable, but who else is in the party


class _Holders:
    """Stands in for the holders of a thing. Like any bag, they are only counted, searched or gone through."""

    __slots__ = ("_holders", "_read", "_variable")

    def __init__(self, holders: tuple[str, ...], variable: int, read: set[StateRead]) -> None:
        self._holders, self._variable, self._read = holders, variable, read

    def count(self, holder: str) -> int:
        self._read.add(StateRead(self._variable, holder))
        return self._holders.count(holder)

    def __contains__(self, holder: str) -> bool:
        return self.count(holder) > 0

    def __iter__(self) -> Iterator[str]:
        self._read.add(StateRead(self._variable))
        return iter(self._holders)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Watched(list[Any]):
    """A state's values, which note what is read. So do their copies."""

    __slots__ = ("read", "reads")

    def __init__(self, values: list[Any], read: set[StateRead], reads: Sequence[StateRead | None]) -> None:
        """`reads` has each variable's own, and nothing for a thing."""
        super().__init__(values)
        self.read, self.reads = read, reads

    def __getitem__(self, index: Any) -> Any:
        value = list.__getitem__(self, index)
        if type(index) is slice:
            self.read.update(map(StateRead, range(*index.indices(len(self)))))
        elif whole := self.reads[index]:
            self.read.add(whole)
        else:
            return _Holders(value, index, self.read)
        return value

    def copy(self) -> Watched:
        return Watched(self, self.read, self.reads)


@lru_cache(maxsize=4)
def _whole_reads(content: Content) -> list[StateRead | None]:
    things = {item.index for item in content.every(Item)}
    return [None if index in things else StateRead(index) for index in range(len(content.variables))]


def watched(state: State, read: set[StateRead]) -> State:
    """A copy that adds to the set. What is in its memo was read before, and is not read again."""
    twin = state.copy()
    twin.values = Watched(twin.values, read, _whole_reads(state.content))
    return twin


def reads_of(watched: State) -> set[StateRead]:
    return cast(Watched, watched.values).read


class _Seats(tuple[Any, ...]):
    """Something of each seat. Anything but one seat's own entry tells of the company."""

    own: int
    read: set[StateRead]
    minds_size: bool

    @property
    def plain(self) -> tuple[Any, ...]:
        return tuple(tuple.__iter__(self))

    def __len__(self) -> int:
        if self.minds_size:
            self.read.add(COMPANY)
        return tuple.__len__(self)

    def __getitem__(self, index: Any) -> Any:
        if index != self.own:
            self.read.add(COMPANY)
        return tuple.__getitem__(self, index)

    def __iter__(self) -> Iterator[Any]:
        self.read.add(COMPANY)
        return tuple.__iter__(self)

    def __contains__(self, value: object) -> bool:
        return any(one == value for one in self)


class _SeatNumbers(Mapping[str, int]):
    def __init__(self, seats: _Seats) -> None:
        self._seats = seats

    def __getitem__(self, name: str) -> int:
        if name == self._seats[self._seats.own]:
            return self._seats.own
        if name == CHANCE:
            raise KeyError(name)
        return {one: number for number, one in enumerate(self._seats)}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._seats)

    def __len__(self) -> int:
        return len(self._seats)


def with_company_watched(state: State, seat: int, *, minds_size: bool = True) -> State:
    """The same watched state. From now on it also notes a look at who sits in the other seats."""
    seats, hosts = (_Seats(getattr(one, "plain", one)) for one in (state.seats, state.cast))
    for watcher in (seats, hosts):
        watcher.own, watcher.read, watcher.minds_size = seat, reads_of(state), minds_size
    state.seats, state.cast, state.seat_numbers = cast(Any, (seats, hosts, _SeatNumbers(seats)))
    return state


def variables_in(read: Iterable[StateRead]) -> set[int]:
    return {one.variable for one in read if one is not COMPANY}


class Recall(Generic[_Result]):
    """The results of one piece of work, each kept for all states that agree in what it read."""

    def __init__(self) -> None:
        self._results: dict[tuple[StateRead, ...], dict[tuple[Any, ...], _Result]] = {}

    def of(
        self, state: State, work: Callable[[State], _Result], read: set[StateRead], but: int | None
    ) -> _Result:
        """What it reads is added to `read`. The variable `but` is for the caller to tell apart."""
        for reads, results in self._results.items():
            if (answers := answers_to(reads, state)) in results:
                read.update(reads)
                return results[answers]
        its_own: set[StateRead] = set()
        result = work(watched(state, its_own))
        reads = tuple(sorted(one for one in its_own if one.variable != but))
        self._results.setdefault(reads, {})[answers_to(reads, state)] = result
        read.update(reads)
        return result


def answers_to(reads: Sequence[StateRead], state: State) -> tuple[Any, ...]:
    values = state.values
    return tuple(
        [state.seats if one is COMPANY else one.of(list.__getitem__(values, one.variable)) for one in reads]
    )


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
def _getters(game: Game) -> dict[Expr, Getter]:
    collector = _Collector()
    collector.link(game.bundle["declarations"])
    return collector.leaves


def read_by_the_story(game: Game, state: State) -> set[int]:
    """The variables that the content's conditions and amounts ask about, such as the run or azrak."""
    return _read_by(_getters(game).values(), state)


def read_in_checks(game: Game, state: State) -> set[int]:
    """Those that a difficulty, or a reaction which does more than offer, may ask about or charge."""
    parts: list[object] = []
    for node in (one for declaration in game.declared.values() for one in declaration.walk()):
        parts.append(node.data.get("difficulty"))
        if node.word.key in ("on check", "on fate", "resolve") and not only_offers(game.block_of(node)):
            parts.append(node.data)
    words = mentions(game, parts, lambda thing: thing.kind.name not in ("location", "host"))
    getters = [
        get
        for leaf, get in _getters(game).items()
        if isinstance(leaf, BuiltIn | MemberOf) and leaf.key in words
    ]
    things = (game.content.things.get(word) for word in words)
    getters += [one.reader() for one in things if isinstance(one, Resource)]
    for_others = {key for key, word in VOCABULARY.instructions.items() if word.body is Body.WHOLE}
    if words & {"shared", *for_others}:  # such as `each agent`
        getters.append(lambda state, env: present(state))
    return _read_by(getters, state)


def changed_by_paying(game: Game) -> set[int]:
    """The variables that the ruleset's price of a check, or running out of something, may change."""
    parts = [
        node.data
        for declaration in game.declared.values()
        if declaration.word.key == "ruleset"
        for node in declaration.parts()
        if node.word.into == "shortages" or (node.word.into == "prices" and node.text("move") == "check")
    ]
    words = mentions(game, parts, lambda thing: thing.kind.name not in ("location", "host"))
    return {index for index, variable in enumerate(game.content.variables) if variable.name in words}


def _read_by(getters: Iterable[Getter], state: State) -> set[int]:
    read: set[StateRead] = set()
    twin = watched(state, read)
    for get in getters:
        for seat in range(len(state.seats)):
            with suppress(QuestwrightError, *NONSENSE):  # a value of cards or things has no owner here
                get(twin, (seat, PUBLIC))
    return variables_in(read)
