"""What anyone can guess about the hidden cards, if every player tends to make the promising moves.

It uses only what is public, so all bots work out the same, and that is their convention.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...runtime.clocks.attempt import Play
from ...runtime.clocks.cards import DECK
from .model import CARD_BITS, SIX, VALUES, ClockModel, Floats, Ints
from .outlook import Outlook

WORLDS = 160
SHARPNESS = 12  # how strongly a player is taken to prefer the better move
DOUBT = 0.01  # that a move followed the convention at all

_OF_SUIT = {one.colour: np.array([other.suit == one.suit for other in DECK], float) for one in DECK[:2]}

Hands = tuple[tuple[str, ...], ...]  # each seat's suits, the reserve's too


class Seen(NamedTuple):
    """A move as everyone saw it."""

    holder: int
    suit: str
    segment: int
    card: int | None  # its index in the deck, if it lies face up

    @classmethod
    def of(cls, play: Play) -> "Seen":
        index = DECK.index(play.card)
        return cls(play.holder, DECK[index].colour, play.segment, index if play.face_up else None)


def _certain(card: int) -> Floats:
    return np.eye(1, len(DECK), card).ravel()


@dataclass(eq=False)
class Beliefs:
    """For each placed card, and for the cards in each hand, the odds of its being each card of the deck."""

    model: ClockModel
    hands: Hands
    placed: Sequence[tuple[int, Floats]]  # each with its segment
    in_hand: Floats
    chooses: bool  # no rule dictates which card a player plays

    @classmethod
    def at_first(cls, model: ClockModel, hands: Hands, *, chooses: bool) -> "Beliefs":
        return cls(model, hands, [], np.ones((len(hands), len(DECK))), chooses)

    def imagine(self, seed: int, seat: int, own: Sequence[int], known: Mapping[int, int]) -> Ints:
        """For a seat that holds `own` and knows some placed cards: worlds of the placed, then the held."""
        hands = [list(suits) for suits in self.hands]
        for one in own:
            hands[seat].remove(DECK[one].colour)
        placed = [_certain(known[at]) if at in known else odds for at, (_, odds) in enumerate(self.placed)]
        unknown = [self.in_hand[who] * _OF_SUIT[suit] for who, suits in enumerate(hands) for suit in suits]
        return _worlds(np.array([*placed, *unknown]).reshape(-1, len(DECK)), own, seed)

    def outlook(self, model: ClockModel, worlds: Ints, own: Sequence[int]) -> Outlook:
        masks = np.zeros((SIX, WORLDS), int)
        for at, (segment, _) in enumerate(self.placed):
            masks[model.order.index(segment)] |= CARD_BITS[worlds[:, at]]
        unknown = np.random.default_rng(0).permuted(CARD_BITS[worlds[:, len(self.placed) :]], axis=1)
        firsts = {segment: at for at, (segment, _) in reversed([*enumerate(self.placed)])}
        opened = {segment: VALUES[worlds[:, at]].mean() for segment, at in firsts.items()}
        by_turn = np.roll(model.by_turn[len(self.placed)], model.order[0] - 1)
        return Outlook(model, masks, own, unknown, model.by_opening(opened) * by_turn)

    @cached_property
    def _public_worlds(self) -> Ints:
        return self.imagine(0, 0, (), {})

    @property
    def public(self) -> Outlook:
        return self.outlook(self.model, self._public_worlds, ())

    @cached_property
    def convention(self) -> Floats:
        """For each card, the share of the ways to pass that have it at each segment."""
        ways = self.public.of_any_card() + 1e-300
        shares: Floats = ways / ways.sum(axis=1, keepdims=True)
        return shares

    def _rivals(self, holder: int, suit: str, pull: Floats) -> Floats:
        """In each world, how strongly each of the holder's other cards asks to be played."""
        first, suits = len(self.placed) + sum(map(len, self.hands[:holder])), self.hands[holder]
        others = [first + at for at in range(len(suits)) if at != suits.index(suit)]
        rivals: Floats = pull[self._public_worlds[:, others if self.chooses else []]]
        return rivals

    def likelihood(self, holder: int, suit: str) -> Floats:
        """By card and segment: that the holder, having that card, plays it there."""
        appeal = self.convention**SHARPNESS
        pull = appeal.sum(axis=1)
        chosen = (1 / (pull[:, None] + self._rivals(holder, suit, pull).sum(axis=1))).mean(axis=1)
        odds: Floats = appeal * chosen[:, None] + DOUBT * self.convention + 1e-9
        odds *= (self.in_hand[holder] * _OF_SUIT[suit])[:, None]
        return odds

    def after(self, seen: Seen, hands: Hands) -> "Beliefs":
        holder, suit, segment, card = seen
        odds = self.likelihood(holder, suit)[:, segment - 1] if card is None else _certain(card)
        odds, in_hand = odds / odds.sum(), self.in_hand.copy()
        pull = (self.convention**SHARPNESS).sum(axis=1)
        rivals = self._rivals(holder, suit, pull)[:32]
        if rivals.size:  # the holder had nothing that was much more pressing
            rest = pull[:, None] + rivals[:, 1:].sum(axis=1)
            passed_over = (1 / (rest[:, :, None] + pull)).mean(axis=1)
            factor = odds @ (passed_over / passed_over.max(axis=1, keepdims=True))
            in_hand[holder] *= factor / factor.max() + 0.05
        return Beliefs(self.model, hands, [*self.placed, (segment, odds)], in_hand, self.chooses)


@lru_cache(maxsize=32)  # the public worlds always have the same
def _noise(seed: int, rows: int) -> Floats:
    return np.random.default_rng(seed).exponential(size=(rows, WORLDS, len(DECK)))


def _worlds(odds: Floats, taken: Sequence[int], seed: int) -> Ints:
    """For each world, a different card for each row of the odds. The surest rows choose first."""
    keys = (odds[:, None, :] + 1e-30) / _noise(seed, len(odds))
    is_free = np.ones((WORLDS, len(DECK)))
    is_free[:, list(taken)] = 0
    worlds, each = np.zeros((WORLDS, len(odds)), int), np.arange(WORLDS)
    for row in np.argsort(odds.sum(axis=1) / odds.max(axis=1, initial=0), kind="stable"):
        worlds[:, row] = (keys[row] * is_free).argmax(axis=1)
        is_free[each, worlds[:, row]] = 0
    return worlds
