"""A pile of cards: an unordered part above an ordered bottom, and discards beside it.

The top has no order to leak or to save. Chance picks from it at the moment of the draw.
"""

from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar

from .moves import Argument
from .state import State
from .variables import Variables

Cards = tuple[Argument, ...]
_Card = TypeVar("_Card", bound=Argument)


def unordered(cards: Iterable[Argument]) -> Cards:
    """The one way to write these cards, so that equal piles are equal values."""
    return tuple(sorted(cards, key=str))


_shuffled = lru_cache(maxsize=1 << 12)(unordered)  # a die is shuffled after every roll


def with_card(cards: Cards, card: Argument) -> Cards:
    """Cards that are `unordered`, with one more."""
    more = [*cards]
    more.insert(bisect(cards, str(card), key=str), card)
    return tuple(more)


def without(cards: tuple[_Card, ...], card: Argument) -> tuple[_Card, ...]:
    rest: list[Any] = [*cards]
    rest.remove(card)
    return tuple(rest)


class Pile:
    def __init__(
        self, variables: Variables, name: str, cards: Iterable[Argument], *, saved: bool = True
    ) -> None:
        """One that is not `saved` is whole again at each resting point."""
        fits = _are_cards if saved else None
        self.name = name
        self.top = variables.one(name, unordered(cards), fits)
        self.bottom = variables.one(f"bottom of {name}", (), fits)
        self.discards = variables.one(f"discards of {name}", (), fits)

    def next_cards(self, state: State) -> Cards:
        """The cards that the next draw may bring, all equally likely."""
        cards: Cards = state.values[self.top] or state.values[self.bottom][:1]
        return cards

    def draw(self, state: State, card: Argument) -> None:
        part = self.top if state.values[self.top] else self.bottom
        state.values[part] = without(state.values[part], card)

    def discard(self, state: State, card: Argument) -> None:
        state.values[self.discards] += (card,)

    def put_under(self, state: State, card: Argument) -> None:
        state.values[self.bottom] += (card,)

    def take_out(self, state: State, card: Argument) -> None:
        """Remove a card from wherever it lies, the discards first."""
        part = next(part for part in (self.discards, self.bottom, self.top) if card in state.values[part])
        state.values[part] = without(state.values[part], card)

    def cards(self, state: State) -> Cards:
        """All of them, the discards too."""
        return _shuffled(state.values[self.top] + state.values[self.bottom] + state.values[self.discards])

    def shuffle(self, state: State) -> None:
        """Shuffle the whole pile, with the discards."""
        state.values[self.top] = self.cards(state)
        state.values[self.bottom] = state.values[self.discards] = ()


def _are_cards(state: State, value: Any) -> bool:
    return type(value) is tuple and all(type(card) in (int, str) for card in value)
