"""Deal hidden hands anew, so that a bot cannot look into them."""

from random import Random
from typing import Any

from ..common.decks import Deck
from ..common.hands import HAND
from ..kernel.piles import unordered
from ..kernel.state import State

_PASSES = 8  # a swap that would break a card's limit is left out, so one pass is no full shuffle


def deal_anew(state: State, seat: int, deck: Deck, rng: Random) -> None:
    """Shuffle the deck's cards that the seat cannot see. The backs in each hand stay the same."""
    values, pile = state.values, deck.pile
    cards: dict[Any, Any] = state.content.things
    hands = {other: list(values[HAND + other]) for other in range(len(state.seats)) if other != seat}
    stack, out = [*values[pile.top], *values[pile.bottom]], list(values[deck.out])
    held = []
    for hand in hands.values():
        for index, name in enumerate(hand):
            if name in out:
                out.remove(name)
                held.append((hand, index))
    slots = [*held, *((stack, index) for index in range(len(stack)))]

    def fits(name: str, holder: list[str]) -> bool:
        return holder is stack or holder.count(name) != cards[name].limit

    for hand, index in held * _PASSES:
        other, there = rng.choice(slots)
        mine, theirs = hand[index], other[there]
        if fits(theirs, hand) and fits(mine, other) and cards[mine].decks == cards[theirs].decks:
            hand[index], other[there] = theirs, mine
    values[deck.out] = unordered([*out, *(hand[index] for hand, index in held)])
    values[pile.top], values[pile.bottom] = unordered(stack), ()
    for other_seat, hand in hands.items():
        values[HAND + other_seat] = unordered(hand)
