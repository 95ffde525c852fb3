"""Losing and paying: alone, in one of several ways, or as a group."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias, cast

from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Call, Env, Flow, Getter, Question, Result, Step
from ..kernel.moves import Move, move, moves_for_each
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..words.linker import Linker
from ..words.slots import Price, Reference
from ..words.vocabulary import Vocabulary
from .counters import SHARE, Resource, at_least_0

words = Vocabulary()
words.verb("pay N [WHAT]", "Choose a way to pay, or put in your part of a shared price.")

PRICE = Price(Reference("resource"))

_LARGEST_PART = 99  # of a shared price, in one move

Way: TypeAlias = tuple[tuple[int, Resource], ...]
WrittenWay: TypeAlias = tuple[tuple[int | Getter, Resource], ...]


class Cost(NamedTuple):
    """Ways to pay, of which one will do. With none, it is free."""

    ways: tuple[Way, ...] = ()
    shared: bool = False
    varying: tuple[WrittenWay, ...] = ()  # in place of `ways`, where an amount has yet to be worked out

    @classmethod
    def of(cls, ways: tuple[WrittenWay, ...], shared: bool = False) -> "Cost":
        """As it is written. Ask `at` for what it comes to."""
        if any(callable(amount) for way in ways for amount, _ in way):
            return cls((), shared, ways)
        return cls(cast(tuple[Way, ...], ways), shared)

    def at(self, state: State, env: Env) -> "Cost":
        """What it comes to now. Less than 1 of something is nothing to pay."""
        if not self.varying:
            return self
        ways = []
        for way in self.varying:
            dues = [(amount(state, env) if callable(amount) else amount, what) for amount, what in way]
            ways.append(tuple([(amount, what) for amount, what in dues if amount > 0]))
        return Cost(tuple(ways), self.shared) if all(ways) else Cost()

    def worded(self, tr: Phrasebook) -> str:
        ways = f" {tr('or')} ".join(_worded(way, tr) for way in self.ways)
        return tr("{}, shared", ways) if self.shared else ways

    def suffix(self, tr: Phrasebook) -> str:
        return " " + tr("(for {})", self.worded(tr)) if self.ways else ""

    def open_ways(self, state: State, seat: int) -> list[Way]:
        return [way for way in self.ways if state.fact(_affords, seat, way, self.shared)]

    def can_pay(self, state: State, seat: int) -> bool:
        ways, shared, _ = self
        for way in ways:
            for amount, what in way:  # a generator would cost more than the rule
                if not state.fact(_can_spare, seat, amount, what, shared):
                    break
            else:
                return True
        return not ways

    def then(self, flow: Flow, env: Env) -> Result:
        """Pay, then run the flow."""
        if len(self.ways) > 1:
            return [(_PAY, (env[YOU], PUBLIC, self)), (flow, env)]
        return [*_dues(env[YOU], self.ways[0], self.shared), (flow, env)] if self.ways else (flow, env)


def _worded(way: Way, tr: Phrasebook) -> str:
    return f" {tr('and')} ".join(what.counted_in(amount, tr) for amount, what in way)


def _spare(state: State, seat: int, what: Resource) -> int:
    return int(what.read(state, seat)) - what.low


def _is_active(state: State, seat: int) -> bool:
    return seat in state.stage.active(state)


def _to_share(state: State, seat: int, what: Resource, most: int) -> int:
    """What the seat could put into a shared price."""
    return min(most, state.fact(_spare, seat, what)) if state.fact(_is_active, seat) else 0


def _can_spare(state: State, seat: int, amount: int, what: Resource, shared: bool) -> bool:
    if shared and not what.is_common:
        return state.total(_to_share, range(len(state.seats)), what, amount) >= amount
    return _spare(state, seat, what) >= amount


def _affords(state: State, seat: int, way: Way, shared: bool) -> bool:
    return Cost((way,), shared).can_pay(state, seat)


def _due(seat: int, amount: int, what: Resource, shared: bool) -> Call:
    return _COLLECT if shared and not what.is_common else PAYMENT, (seat, PUBLIC, amount, what)


def _dues(seat: int, way: Way, shared: bool) -> list[Call]:
    return [_due(seat, amount, what, shared) for amount, what in way]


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
        seat, _, cost = env
        return _dues(seat, self._ways(state, env)[move], cost.shared)

    def unanswered(self, state: State, env: Env) -> Result:
        seat, _, cost = env
        return _dues(seat, (cost.open_ways(state, seat) or cost.ways)[0], cost.shared)

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("How do you pay?")

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Pay {}", _worded(self._ways(state, env)[move], state.tr))


class WhoPays(Question):
    """Anyone may put in any part, until the sum is reached or nobody has any left."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return self._offers(state, env, state.stage.active(state))

    def candidates(self, state: State, env: Env) -> Sequence[Move]:
        return self._offers(state, env, state.each(range(len(state.seats))))

    def _offers(self, state: State, env: Env, seats: Sequence[int]) -> list[Move]:
        _, _, amount, what = env
        offers: list[Move] = []
        for seat in seats:
            most = state.fact(_to_share, seat, what, min(amount, _LARGEST_PART))
            offers += moves_for_each(state.seats[seat], "pay", range(1, 1 + most))
        return offers

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, _, amount, what = env
        part = int(move.arguments[0])
        return [_due(state.seat_numbers[move.seat], part, what, False), _due(seat, amount - part, what, True)]

    def prompt(self, state: State, env: Env) -> str:
        _, _, amount, what = env
        return state.tr("The group owes {}. Who pays?", what.counted_in(amount, state.tr))

    def label(self, state: State, env: Env, move: Move) -> str:
        _, _, _, what = env
        return state.tr("Pay {}", what.counted_in(move.arguments[0], state.tr))


def _lose(state: State, env: Env) -> Result:
    _, _, amount, what = env
    result: Result = what.lose(state, env, amount)
    return result


PAYMENT = Flow("a payment", _lose)
_COLLECT = Flow("a shared payment", WhoPays())
_PAY = Flow("a price", _WhichWay())


@words.instruction(
    "lose <amount> <what> [shared]",
    {"amount": SHARE, "what": Reference("resource")},
    printed={
        "": "Lose {counted}[{shared}, shared out among you as you like].",
        "all": "Lose {counted}[{shared}, shared out among you as you like].",
        "all counter": "Set {what} to 0.",
        "counter": "Lower {what} by {amount}.",
        "own counter": "Lower your {what} by {amount}[{shared}, shared out among you as you like].",
    },
)
def lose(link: Linker, amount: Getter, what: Resource, shared: bool = False) -> Step:
    """Lose some or `all` of something, as far as there is any. If `shared`, the players split it as they
    like."""
    if shared:
        return lambda state, env: _due(env[YOU], at_least_0(amount(state, env)), what, shared)
    pay = link.calling(PAYMENT)
    return lambda state, env: pay(state, (env[YOU], PUBLIC, at_least_0(amount(state, env)), what))
