"""The exact odds of drawing from any deck, without putting cards back. Hands are counted, never listed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from math import comb
from typing import TypeVar

from ..runtime import Game, SetupError, State
from ..runtime.common.decks import Deck
from ..runtime.kernel.piles import Cards
from ..runtime.races.race import Race
from .naming import one_named

Card = TypeVar("Card", bound=Hashable)

_MOST_STEPS = 10_000_000  # a few seconds


def deck_named(game: Game, name: str) -> Deck:
    """An author's deck, or else a standard one. Raises `SetupError`."""
    decks: dict[str, Deck] = {deck.word: deck for deck in game.content.every(Deck)[::-1]}
    hint = " For a character's deck, add --character." * (name in ("mental", "physical", "social"))
    return one_named(decks, "deck", name, hint)


def cards_in_play(game: Game, deck: Deck, start: str | None = None) -> Cards:
    """The full deck, less what the race of that name is played `without`. Raises `SetupError`."""
    rules = game.playable(start) if start else None
    if not (isinstance(rules, Race) and rules.without):
        return deck.cards
    state = State(game.content, rules, (), 0)
    for card in rules.without:
        card.fetch(state)
    left = Counter(deck.pile.cards(state))
    return tuple(card for card in dict.fromkeys(deck.cards) for _ in range(left[card]))


def chance_of_holding(cards: Sequence[Card], wanted: Sequence[Card], draws: int) -> Fraction:
    """The chance that the cards drawn include all of `wanted`, each as often as it is named there."""
    hands, copies = _hands(len(cards), draws), Counter(cards)
    ways = [1]  # to draw so many cards of the kinds seen so far, and have enough of each
    for card, least in Counter(wanted).items():
        more = [0] * min(len(ways) + copies[card], draws + 1)
        for taken in range(least, min(copies[card], draws) + 1):
            choices = comb(copies[card], taken)
            for held, count in enumerate(ways[: len(more) - taken]):
                more[held + taken] += count * choices
        ways = more
    others = len(cards) - sum(copies[card] for card in set(wanted))
    return Fraction(sum(count * comb(others, draws - held) for held, count in enumerate(ways)), hands)


def chances_of_sums(cards: Sequence[int], draws: int) -> dict[int, Fraction]:
    """The chance of each sum that the cards drawn can have, from the lowest."""
    hands, left = _hands(len(cards), draws), len(cards)
    steps = 0
    ways: list[dict[int, int]] = [
        {0: 1},
        *[defaultdict(int) for _ in range(draws)],
    ]  # by cards held, then sum
    for value, copies in Counter(cards).items():
        left -= copies
        for held in reversed(range(draws)):  # from the top, so that no card is taken twice
            for taken in range(max(1, draws - held - left), min(copies, draws - held) + 1):
                choices, step, into = comb(copies, taken), taken * value, ways[held + taken]
                if (steps := steps + len(ways[held])) > _MOST_STEPS:
                    raise SetupError(f"{draws} of these cards have too many sums to count. Draw fewer.")
                for total, count in ways[held].items():
                    into[total + step] += count * choices
    return {total: Fraction(count, hands) for total, count in sorted(ways[draws].items())}


def chances_of_best(cards: Sequence[Card], ranking: Iterable[Card], draws: int) -> dict[Card, Fraction]:
    """The chance of each card to be the best of those drawn. `ranking` names every card, from the worst."""
    hands, copies = _hands(len(cards), draws), Counter(cards)
    chances, worse = {}, 0
    for card in ranking:
        chances[card] = Fraction(comb(worse + copies[card], draws) - comb(worse, draws), hands)
        worse += copies[card]
    return chances


def _hands(cards: int, draws: int) -> int:
    if not 0 <= draws <= cards:
        raise SetupError(f"{draws} cards cannot be drawn from a deck of {cards}.")
    return comb(cards, draws)
