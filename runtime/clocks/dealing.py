"""Dealing and drawing. Everyone sees a card's suit, and only its holder its value."""

from collections.abc import Sequence

from ..kernel.flows import AGAIN, Draw, Env, Result
from ..kernel.moves import Move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from .attempt import HANDS, RESERVES, STOCK
from .cards import DEALT, SuitCard

FIRST_HAND_OF_TWO = 4  # the rest of each one's six cards is the reserve
PLAYS_BEFORE_THE_RESERVE = 4

_DEALT = BUILT_IN.one("the deal so far", ())


def hand_out(state: State, cards: Sequence[SuitCard]) -> None:
    """The first seat gets the first cards, and so on."""
    each = DEALT // len(state.seats)
    shares = [tuple(cards[start : start + each]) for start in range(0, DEALT, each)]
    state.values[HANDS] = tuple([share[:FIRST_HAND_OF_TWO] for share in shares])
    state.values[RESERVES] = tuple([share[FIRST_HAND_OF_TWO:] for share in shares])


class FromTheStock(Draw):
    def source(self, state: State, env: Env) -> str:
        return "the clock's cards"

    def outcomes(self, state: State, env: Env) -> tuple[SuitCard, ...]:
        stock: tuple[SuitCard, ...] = state.values[STOCK]
        return stock

    def take(self, state: State, move: Move) -> SuitCard:
        state.log.clear()  # the draw itself is for nobody's eyes
        stock: tuple[SuitCard, ...] = state.values[STOCK]
        index = stock.index(move.arguments[0])
        state.values[STOCK] = stock[:index] + stock[index + 1 :]
        return stock[index]


class Deal(FromTheStock):
    def answer(self, state: State, env: Env, move: Move) -> Result:
        values = state.values
        values[_DEALT] += (self.take(state, move),)
        if len(values[_DEALT]) < DEALT:
            return AGAIN
        hand_out(state, values[_DEALT])
        values[_DEALT] = ()
        return None
