"""Losing and paying: alone, in one of several ways, or as a group."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Call, Env, Flow, Getter, Jump, Question, Result, Step
from ..kernel.moves import Move, move, moves_for_each
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..words.slots import Price, Reference
from ..words.vocabulary import Vocabulary
from .counters import AMOUNT, Resource

words = Vocabulary()
words.verb("pay N [WHAT]", "Choose a way to pay, or put in your part of a shared price.")

PRICE = Price(Reference("resource"))

Way: TypeAlias = tuple[tuple[int, Resource], ...]


class Cost(NamedTuple):
    """Ways to pay, of which one will do. With none, it is free."""

    ways: tuple[Way, ...] = ()
    shared: bool = False

    def worded(self, tr: Phrasebook) -> str:
        ways = f" {tr('or')} ".join(_worded(way, tr) for way in self.ways)
        return tr("{}, shared", ways) if self.shared else ways

    def suffix(self, tr: Phrasebook) -> str:
        return " " + tr("(for {})", self.worded(tr)) if self.ways else ""

    def open_ways(self, state: State, seat: int) -> list[Way]:
        return [way for way in self.ways if _affords(state, seat, way, self.shared)]

    def can_pay(self, state: State, seat: int) -> bool:
        ways, shared = self
        for way in ways:
            if _affords(state, seat, way, shared):
                return True
        return not ways

    def then(self, flow: Flow, env: Env) -> Result:
        """Pay, then run the flow."""
        return [(_PAY, (env[YOU], PUBLIC, self)), (flow, env)] if self.ways else (flow, env)


def _worded(way: Way, tr: Phrasebook) -> str:
    return f" {tr('and')} ".join(what.counted_in(amount, tr) for amount, what in way)


def _spare(state: State, seat: int, what: Resource) -> int:
    return what.read(state, seat) - what.low  # type: ignore[no-any-return]


def _affords(state: State, seat: int, way: Way, shared: bool) -> bool:
    for amount, what in way:
        if shared and not what.is_common:
            if sum([_spare(state, payer, what) for payer in state.stage.active(state)]) < amount:
                return False
        elif _spare(state, seat, what) < amount:
            return False
    return True


def _due(seat: int, amount: int, what: Resource, shared: bool) -> Call:
    return _COLLECT if shared and not what.is_common else _LOSE, (seat, PUBLIC, amount, what)


class _WhichWay(Question):
    """Asked only where there is a choice."""

    def _ways(self, state: State, env: Env) -> dict[Move, Way]:
        seat, _, cost = env
        return {
            move(
                state.seats[seat], "pay", *[word for amount, what in way for word in (amount, what.word)]
            ): way
            for way in cost.open_ways(state, seat)
        }

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        ways = self._ways(state, env)
        return list(ways) if len(ways) > 1 else ()

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return Jump(_PAY_ONLY_WAY, (env[YOU], PUBLIC, Cost((self._ways(state, env)[move],), env[2].shared)))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("How do you pay?")

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Pay {}", _worded(self._ways(state, env)[move], state.tr))


def _pay_only_way(state: State, env: Env) -> Result:
    seat, _, cost = env
    return [_due(seat, amount, what, cost.shared) for amount, what in cost.open_ways(state, seat)[0]]


class WhoPays(Question):
    """Anyone may put in any part, until the sum is reached or nobody has any left."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        _, _, amount, what = env
        return [
            offer
            for seat in state.stage.active(state)
            for offer in moves_for_each(
                state.seats[seat], "pay", range(1, 1 + min(amount, _spare(state, seat, what), 99))
            )
        ]

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, _, amount, what = env
        part = int(move.arguments[0])
        return [_due(state.seat_numbers[move.seat], part, what, False), _due(seat, amount - part, what, True)]

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("The group owes {}. Who pays?", env[3].counted_in(env[2], state.tr))

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Pay {}", env[3].counted_in(move.arguments[0], state.tr))


_LOSE = Flow("a payment", lambda state, env: env[3].lose(state, env, env[2]))
_COLLECT = Flow("a shared payment", WhoPays())
_PAY = Flow("a price", _WhichWay(), _pay_only_way)
_PAY_ONLY_WAY = Flow("a price", _pay_only_way)


@words.instruction(
    "lose <amount> <what> [shared]",
    {"amount": AMOUNT, "what": Reference("resource")},
    printed={
        "": "Lose {counted}[{shared}, shared out among you as you like].",
        "counter": "Lower {what} by {amount}.",
        "own counter": "Lower your {what} by {amount}[{shared}, shared out among you as you like].",
    },
)
def lose(amount: Getter, what: Resource, shared: bool = False) -> Step:
    """Lose some of something, as far as there is any. If `shared`, the players split it as they like."""
    return lambda state, env: _due(env[YOU], max(0, amount(state, env)), what, shared)
