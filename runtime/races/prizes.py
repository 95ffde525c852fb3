"""Prizes: the few things that a race is about. Each belongs to a field, and is dormant until invoked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from ..common.counters import Seizable
from ..kernel.flows import YOU, Env, Result, Step
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.piles import Cards, with_card, without
from ..kernel.state import State
from ..kernel.things import Content, Kind
from ..kernel.variables import BUILT_IN
from ..words.slots import LIST_OF, NUMBER, PLAYER, Many, Reference, Target
from ..words.vocabulary import Vocabulary
from .track import FIELD, RACE, Field

words = Vocabulary()


def _are_prizes(state: State, names: Any) -> bool:
    every = [name for prizes in state.content.every(Prizes) for name in prizes.names]
    return type(names) is tuple and all(name in every for name in names)


DORMANT = BUILT_IN.per_seat("the dormant prizes", (), _are_prizes)
INVOKED = BUILT_IN.per_seat("the invoked prizes", (), _are_prizes)


def _shift(state: State, name: str, source: int | None, target: int | None) -> None:
    """Move a prize from one variable to another. `None` is the supply."""
    if source is not None:
        state.values[source] = without(state.values[source], name)
    if target is not None:
        state.values[target] = with_card(state.values[target], name)


@words.declaration("prizes <name> [<title>]", holds=("prizes",))
@dataclass(eq=False, kw_only=True, repr=False)
class Prizes(Seizable):
    """A set of prizes to gain, seize and invoke in a race. Dormant ones are lost before invoked ones."""

    kind: ClassVar = Kind("set of prizes", ("resource", "seizable"), type=NUMBER, amount=NUMBER)
    fields: tuple[Field, ...]

    def prepare(self, content: Content) -> None:
        self.names = tuple(field.name for field in self.fields)

    def counted_in(self, amount: int, tr: Phrasebook) -> str:
        return tr("{} of the {}", amount, self.label)

    def _among(self, state: State, variable: int) -> list[str]:
        return [name for name in state.values[variable] if name in self.names]

    def _held(self, state: State) -> list[str]:
        seats = range(len(state.seats))
        return [
            name
            for first in (DORMANT, INVOKED)
            for seat in seats
            for name in self._among(state, first + seat)
        ]

    def in_supply(self, state: State) -> list[Field]:
        held = self._held(state)
        return [field for field in self.fields if field.name not in held]

    def shares(self, state: State, seat: int) -> tuple[int, ...]:
        return len(self._among(state, DORMANT + seat)), len(self._among(state, INVOKED + seat))

    def read(self, state: State, seat: int) -> Any:
        return sum(self.shares(state, seat))

    def room(self, state: State, seat: int) -> int:
        return len(self.fields) - int(self.read(state, seat))

    def gain(self, state: State, env: Env, amount: int) -> Result:
        left = self.in_supply(state)
        if amount and not left:
            state.note("{}: none is left in the supply.", self.label)
        for field in left[:amount]:
            _shift(state, field.name, None, DORMANT + env[YOU])
            state.note("{} gains {}.", state.labels[env[YOU]], field.label)
        return None

    def lose(self, state: State, env: Env, amount: int) -> Result:
        held = [name for first in (DORMANT, INVOKED) for name in self._among(state, first + env[YOU])]
        for name in held[:amount]:
            _forfeit(state, env[YOU], self.fields[self.names.index(name)])
        return None

    def faults(self, state: State) -> Iterator[str]:
        if len(set(held := self._held(state))) != len(held):
            yield f"one of `{self.word}` is held twice"


words.field("prizes", "fields", Many(Reference(FIELD)), "One field for each, which names it.", required=True)

_PRIZE = {"prize": Target(FIELD)}


def _invoke(state: State, seat: int, prize: Any) -> None:
    if prize.name in state.values[DORMANT + seat]:
        _shift(state, prize.name, DORMANT + seat, INVOKED + seat)
        state.note("{} invokes {}.", state.labels[seat], prize.label)


def _forfeit(state: State, seat: int, prize: Field) -> None:
    for variable in (DORMANT + seat, INVOKED + seat):
        if prize.name in state.values[variable]:
            _shift(state, prize.name, variable, None)
            state.note("{} loses {}.", state.labels[seat], prize.label)


@words.instruction("invoke <prize>", _PRIZE, where=RACE, printed="Invoke {prize}.")
def invoke(prize: Callable[[State, Env], Field]) -> Step:
    """Turn one of your dormant prizes into an invoked one."""
    return lambda state, env: _invoke(state, env[YOU], prize(state, env))


@words.instruction("forfeit <prize>", _PRIZE, where=RACE, printed="Return {prize} to the supply.")
def forfeit(prize: Callable[[State, Env], Field]) -> Step:
    """Return one of your prizes to the supply."""
    return lambda state, env: _forfeit(state, env[YOU], prize(state, env))


@words.value(
    "dormant",
    LIST_OF + FIELD,
    of=PLAYER,
    where=RACE,
    printed={
        "": "{whose} dormant prizes",
        "none": "no dormant prize",
        "amount": Phrase("{amount} dormant prize", "{amount} dormant prizes"),
    },
)
def dormant(state: State, name: str) -> Cards:
    """The prizes that they hold and have not invoked."""
    return state.of_player(name, DORMANT, ())


def _assume_invoked(state: State, name: str, value: int) -> None:
    for prize in dormant(state, name)[: max(0, value - invoked(state, name))]:
        _invoke(state, state.seat_numbers[name], state.content.things[str(prize)])


@words.value(
    "invoked",
    NUMBER,
    of=PLAYER,
    where=RACE,
    assume=_assume_invoked,
    printed={
        "": "{whose} number of invoked prizes",
        "none": "no invoked prize",
        "amount": Phrase("{amount} invoked prize", "{amount} invoked prizes"),
    },
)
def invoked(state: State, name: str) -> int:
    """How many of their prizes are invoked."""
    return len(state.of_player(name, INVOKED, ()))
