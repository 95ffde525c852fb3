"""Azrak and magic, as content reads, gains and loses them."""

from typing import Any, ClassVar

from ..common.counters import Resource
from ..kernel.flows import YOU, Env, Result
from ..kernel.phrasebook import marked
from ..kernel.state import State
from ..kernel.things import STANDARD, Kind
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import NUMBER
from ..words.vocabulary import Vocabulary
from .agents import ALLOWANCES, MISSION, allowance
from .crystals import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX, crystals, shift

words = Vocabulary()

MAGIC = BUILT_IN.per_seat("the magic", 0, whole(0, max(each.magic for each in ALLOWANCES.values())))

_STOCK = Kind("stock", ("resource",), type=NUMBER, amount=NUMBER)


class Azrak(Resource):
    """The crystals that bind an agent to a host, and pay for every action."""

    kind: ClassVar = _STOCK

    def read(self, state: State, seat: int) -> Any:
        return crystals(state).held(state, seat)

    def assume(self, state: State, seat: int, value: Any) -> None:
        if value > 0:
            shift(state, value - self.read(state, seat), VORTEX, AZRAK + seat)

    def gain(self, state: State, env: Env, amount: int) -> Result:
        # Whoever has lost control comes back only through a standard update.
        seat, stock = env[YOU], crystals(state)
        if not amount or not stock.has_control(state, seat):
            return None
        if gained := stock.refill(state, seat, amount):
            state.note("{} gains {} azrak.", state.labels[seat], gained)
        if gained < amount:
            state.note("{} can take only {} of {} azrak.", state.labels[seat], gained, amount)
        return None

    def lose(self, state: State, env: Env, amount: int) -> Result:
        seat, stock = env[YOU], crystals(state)
        if amount and stock.has_control(state, seat):
            state.note("{} loses {} azrak.", state.labels[seat], amount)
        return stock.pay(state, seat, amount)


class Magic(Resource):
    """What powers and spells cost. It cannot be traded."""

    kind: ClassVar = _STOCK

    def read(self, state: State, seat: int) -> Any:
        return state.values[MAGIC + seat]

    def assume(self, state: State, seat: int, value: Any) -> None:
        state.values[MAGIC + seat] = max(0, min(value, allowance(state).magic))

    def gain(self, state: State, env: Env, amount: int) -> Result:
        before = self.read(state, env[YOU])
        self.assume(state, env[YOU], before + amount)
        if change := self.read(state, env[YOU]) - before:
            state.note(
                "{} gains {} magic." if change > 0 else "{} spends {} magic.",
                state.labels[env[YOU]],
                abs(change),
            )
        return None

    def lose(self, state: State, env: Env, amount: int) -> Result:
        return self.gain(state, env, -amount)


words.things += [Azrak(name=STANDARD + marked("azrak")), Magic(name=STANDARD + marked("magic"))]


def _assume_vortex(state: State, value: int) -> None:
    shift(state, state.values[VORTEX] - value, VORTEX, RETURN_CARD)


def _assume_return_card(state: State, value: int) -> None:
    shift(state, value - state.values[RETURN_CARD], VORTEX, RETURN_CARD)


def _assume_free_updates(state: State, value: int) -> None:
    state.values[FREE_UPDATES] = max(0, min(value, allowance(state).free_updates))


@words.value("vortex", NUMBER, where=MISSION, assume=_assume_vortex, printed="the azrak in the vortex")
def vortex(state: State, env: Env) -> Any:
    """The crystals in the vortex."""
    return state.values[VORTEX]


@words.value(
    "return_card", NUMBER, where=MISSION, assume=_assume_return_card, printed="the azrak on the return card"
)
def return_card(state: State, env: Env) -> Any:
    """The crystals on the mission-return card."""
    return state.values[RETURN_CARD]


@words.value(
    "free_updates", NUMBER, where=MISSION, assume=_assume_free_updates, printed="the free updates left"
)
def free_updates(state: State, env: Env) -> Any:
    """The free updates that the party has left."""
    return state.values[FREE_UPDATES]
