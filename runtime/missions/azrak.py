"""Azrak and magic. Every crystal that an agent spends or loses goes through `pay`."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ..common.counters import Resource
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Jump, Question, Result
from ..kernel.moves import Move, move
from ..kernel.phrasebook import marked
from ..kernel.state import State
from ..kernel.things import STANDARD, Kind
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import LARGEST, NUMBER
from ..words.vocabulary import Vocabulary
from .agents import ALLOWANCES, MISSION, allowance, send_away

words = Vocabulary()

AZRAK = BUILT_IN.per_seat("the azrak", 0, whole(0, LARGEST))
MAGIC = BUILT_IN.per_seat("the magic", 0, whole(0, max(each.magic for each in ALLOWANCES.values())))
VORTEX = BUILT_IN.one("the vortex", 0, whole(0, LARGEST))
RETURN_CARD = BUILT_IN.one("the return card", 0, whole(0, LARGEST))
FREE_UPDATES = BUILT_IN.one("the free updates", 0, whole(0, max(a.free_updates for a in ALLOWANCES.values())))


def start_value(state: State, seat: int) -> int:
    return state.cast[seat].azrak  # type: ignore[no-any-return]


def party_azrak(state: State) -> int:
    """What all the agents hold between them."""
    return sum(state.values[AZRAK : AZRAK + len(state.seats)])


def shift(state: State, amount: int, source: int, target: int) -> None:
    """Crystals only ever move from one place to another."""
    state.values[source] -= amount
    state.values[target] += amount


def pay(state: State, seat: int, amount: int) -> Result:
    """Pay crystals to the vortex. The last one is a question; an agent who has lost control pays nothing."""
    held = state.values[AZRAK + seat]
    if amount < held:
        shift(state, amount, AZRAK + seat, VORTEX)
    elif held:
        shift(state, held - 1, AZRAK + seat, VORTEX)
        return _LAST_CRYSTAL, (seat, PUBLIC, amount - held)
    return None


def refill(state: State, seat: int, amount: int) -> int:
    """Take crystals from the vortex, as far as it has them and the host can hold them."""
    amount = min(amount, state.values[VORTEX], start_value(state, seat) - state.values[AZRAK + seat])
    shift(state, amount, VORTEX, AZRAK + seat)
    return amount


def emergency_update(state: State, seat: int, *, free: bool) -> None:
    shift(state, 1, AZRAK + seat, VORTEX if free else RETURN_CARD)
    state.values[FREE_UPDATES] -= free
    regained = refill(state, seat, LARGEST)
    state.note(
        "{} takes a free emergency update: {} azrak." if free else "{} takes an emergency update: {} azrak.",
        state.labels[seat],
        regained,
    )


def update_moves(state: State, seat: int) -> tuple[Move, ...]:
    """With an empty vortex there is no update."""
    if not state.values[VORTEX]:
        return ()
    paid = move(state.seats[seat], "update")
    return (move(state.seats[seat], "update", "free"), paid) if state.values[FREE_UPDATES] else (paid,)


def update_label(state: State, move: Move, *, is_emergency: bool) -> str:
    if move.arguments:
        left = state.values[FREE_UPDATES]
        return (
            state.tr("Take a free emergency update ({} left)", left)
            if is_emergency
            else state.tr("Take a free standard update ({} left)", left)
        )
    if is_emergency:
        return state.tr("Take the emergency update (1 azrak goes to the return card)")
    return state.tr("Take the standard update (1 azrak goes to the return card)")


class LastCrystal(Question):
    def moves(self, state: State, env: Env) -> Sequence[Move]:
        updates = update_moves(state, env[YOU])
        return (*updates, move(state.seats[env[YOU]], "no")) if updates else ()

    def answer(self, state: State, env: Env, move: Move) -> Result:
        if move.verb == "no":
            return None
        emergency_update(state, env[YOU], free=bool(move.arguments))
        return Jump(_PAY_THE_REST, env)

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        return Move(move.seat, "update") if move == Move(state.seats[env[YOU]], "yes") else None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("This is your last crystal. Do you call for an emergency update?")

    def label(self, state: State, env: Env, move: Move) -> str:
        return (
            state.tr("Lose control of the host")
            if move.verb == "no"
            else update_label(state, move, is_emergency=True)
        )


def _lose_control(state: State, env: Env) -> None:
    shift(state, 1, AZRAK + env[YOU], VORTEX)
    state.note("{} loses control, and is removed from the location.", state.labels[env[YOU]])
    send_away(state, env[YOU])


_LAST_CRYSTAL = Flow("the last crystal", LastCrystal(), _lose_control)
_PAY_THE_REST = Flow("the rest of a payment", lambda state, env: pay(state, env[YOU], env[2]))

_STOCK = Kind("stock", ("resource",), type=NUMBER, amount=NUMBER)


class Azrak(Resource):
    """The crystals that bind an agent to a host, and pay for every action."""

    kind: ClassVar = _STOCK

    def read(self, state: State, seat: int) -> Any:
        return state.values[AZRAK + seat]

    def assume(self, state: State, seat: int, value: Any) -> None:
        if value > 0:
            shift(state, value - self.read(state, seat), VORTEX, AZRAK + seat)

    def gain(self, state: State, env: Env, amount: int) -> Result:
        # Whoever has lost control comes back only through a standard update.
        if self.read(state, env[YOU]) and (gained := refill(state, env[YOU], amount)):
            state.note("{} gains {} azrak.", state.labels[env[YOU]], gained)
        return None

    def lose(self, state: State, env: Env, amount: int) -> Result:
        if amount and self.read(state, env[YOU]):
            state.note("{} loses {} azrak.", state.labels[env[YOU]], amount)
        return pay(state, env[YOU], amount)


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
