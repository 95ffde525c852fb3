"""The exact odds of a character's draw: from a fresh deck, as a game stands, and as harm piles up.

Where several cards are drawn, the best is played. Talents, deeds and `on` blocks are left out.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import comb
from typing import TypeAlias

from ..runtime import Game, SetupError, State
from ..runtime.kernel.text import listed
from ..runtime.scenes.board import DeckState, OutcomeCard, deck_states, outcome_cards
from ..runtime.scenes.cards import DECKS, LADDER, SUCCESSES
from ..runtime.scenes.characters import Character
from .decks import chances_of_best
from .naming import one_named

Odds: TypeAlias = dict[str, Fraction]  # by result, from the worst


def character_odds(game: Game, character: str, deck: str, draws: int = 1, state: State | None = None) -> Odds:
    """From the character's fresh deck, or from the deck as it lies in the state. Raises `SetupError`."""
    return odds_of(_deck(game, character, deck, state), draws)


def odds_by_harm(
    game: Game, character: str, deck: str, most: int, draws: int = 1, state: State | None = None
) -> list[Odds]:
    """From the shuffled deck, after no more harm cards, after one from the pile, and so on up to `most`."""
    lying, who = _deck(game, character, deck, state), _character(game, character)
    number = next(one.number for one in DECKS if one.word == deck)
    pile = who.rules.harm_piles[number].next_cards(state) if state else who.rules.harm_cards[number]
    own, harm = _ranks(lying.cards + lying.discards), _ranks(outcome_cards(who, pile))
    table = []
    for taken in range(min(most, len(pile)) + 1):
        at_most = [_no_better(rank, own, harm, len(pile), taken, draws) for rank in range(len(LADDER))]
        table.append(_from_totals(at_most))
    return table


def odds_of(deck: DeckState, draws: int = 1) -> Odds:
    """If the deck runs out, the rest is drawn from the shuffled discards."""
    top, discards = _ranks(deck.cards), _ranks(deck.discards)
    ranks = range(len(LADDER))
    if draws <= len(top):
        return dict(zip(LADDER, chances_of_best(top, ranks, draws).values(), strict=True))
    best = max(top, default=0)
    rest = [max(rank, best) for rank in discards] or [best]
    chances = chances_of_best(rest, ranks, min(draws - len(top), len(rest)))
    return dict(zip(LADDER, chances.values(), strict=True))


def chance_to_pass(odds: Mapping[str, Fraction]) -> Fraction:
    return sum((odds[result] for result in SUCCESSES), Fraction())


def _ranks(cards: Sequence[OutcomeCard]) -> list[int]:
    """Drawing goes on after a card that is played at once, so it changes no odds."""
    return [LADDER.index(card.result) for card in cards if card.result]


def _no_better(rank: int, own: list[int], harm: list[int], pile: int, taken: int, draws: int) -> Fraction:
    """The chance that no card drawn is above the rank, over every way of taking the harm cards."""
    own_low, low = sum(one <= rank for one in own), sum(one <= rank for one in harm)
    chance = Fraction()
    for lows, highs in product(range(taken + 1), repeat=2):
        if lows + highs <= taken:
            ways = (
                comb(low, lows) * comb(len(harm) - low, highs) * comb(pile - len(harm), taken - lows - highs)
            )
            size = len(own) + lows + highs
            chance += Fraction(ways * comb(own_low + lows, min(draws, size)), comb(size, min(draws, size)))
    return chance / comb(pile, taken)


def _from_totals(at_most: list[Fraction]) -> Odds:
    return {
        result: high - low for result, high, low in zip(LADDER, at_most, [Fraction(), *at_most], strict=False)
    }


def _character(game: Game, name: str) -> Character:
    characters: dict[str, Character] = {one.name: one for one in game.content.every(Character)}
    return one_named(characters, "character", name)


def _deck(game: Game, name: str, deck: str, state: State | None) -> DeckState:
    character, decks = _character(game, name), [one.word for one in DECKS]
    if deck not in decks:
        raise SetupError(f"A character's decks are {listed(decks)}, not `{deck}`.")
    if state is None:
        return DeckState(deck, outcome_cards(character, character.fresh_decks[decks.index(deck)]), ())
    if name not in state.seats:
        raise SetupError(f"{character.label} is not in that game. The party is {listed(state.seats)}.")
    return deck_states(state, character)[decks.index(deck)]
