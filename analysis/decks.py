"""The exact odds of drawing from any deck. Hands are counted, never listed.

Cards stay out once drawn. With `reshuffle`, all go back after one of those cards, or when none is left.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from math import comb, factorial, lcm, perm
from operator import add, mul
from typing import TypeVar

from ..runtime import Game, SetupError, State
from ..runtime.common.decks import Deck
from ..runtime.kernel.piles import Cards
from ..runtime.races.race import Race
from .naming import one_named

Card = TypeVar("Card", bound=Hashable)
Tally = TypeVar("Tally", bound=Hashable)  # what is asked of the cards drawn, such as their sum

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


def chance_of_holding(
    cards: Sequence[Card], wanted: Sequence[Card], draws: int, reshuffle: Collection[Card] | None = None
) -> Fraction:
    """The chance that the cards drawn include all of `wanted`, each as often as it is named there."""
    if _may_come_again(cards, draws, reshuffle):
        needs = Counter(wanted)
        chances = _with_shuffles(
            cards,
            draws,
            reshuffle or (),
            lambda card, copies: tuple(copies * (card == kind) for kind in needs),
            lambda some, more: tuple(map(min, map(add, some, more), needs.values())),
        )
        return chances.get(tuple(needs.values()), Fraction())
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


def chances_of_sums(
    cards: Sequence[int], draws: int, reshuffle: Collection[int] | None = None
) -> dict[int, Fraction]:
    """The chance of each sum that the cards drawn can have, from the lowest."""
    if _may_come_again(cards, draws, reshuffle):
        return dict(sorted(_with_shuffles(cards, draws, reshuffle or (), mul, add).items()))
    hands, left, budget = _hands(len(cards), draws), len(cards), _Budget(draws)
    ways: list[dict[int, int]] = [defaultdict(int) for _ in range(draws + 1)]  # by cards held, then sum
    ways[0][0] = 1
    for value, copies in Counter(cards).items():
        left -= copies
        for held in reversed(range(draws)):  # from the top, so that no card is taken twice
            for taken in range(max(1, draws - held - left), min(copies, draws - held) + 1):
                choices, step, into = comb(copies, taken), taken * value, ways[held + taken]
                budget.spend(len(ways[held]))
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


def _may_come_again(cards: Sequence[Card], draws: int, reshuffle: Collection[Card] | None) -> bool:
    return bool(cards) and reshuffle is not None and (bool(reshuffle) or draws > len(cards))


def _with_shuffles(
    cards: Sequence[Card],
    draws: int,
    reshuffle: Collection[Card],
    tally: Callable[[Card, int], Tally],
    join: Callable[[Tally, Tally], Tally],
) -> dict[Tally, Fraction]:
    """The draws fall into rounds that each end with a shuffle, and a last one that need not."""
    budget, size, nothing = _Budget(draws), len(cards), tally(cards[0], 0)

    def combine(
        some: dict[Tally, int], others: dict[Tally, int], weight: int, into: dict[Tally, int]
    ) -> None:
        budget.spend(1 + len(some) * len(others))
        for one, count in some.items():
            weighted = count * weight
            for other, more in others.items():
                into[join(one, other)] += weighted * more

    def by_length(longest: int) -> list[dict[Tally, int]]:
        budget.spend(longest**2)  # the numbers grow with each draw
        return [defaultdict(int) for _ in range(longest + 1)]

    # Hands with no card that shuffles, by their size.
    plain = by_length(min(draws, sum(card not in reshuffle for card in cards)))
    plain[0][nothing] = 1
    shuffling: dict[Tally, int] = defaultdict(int)
    for card, copies in Counter(cards).items():
        if card in reshuffle:
            shuffling[tally(card, 1)] += copies
            continue
        for held in reversed(range(len(plain))):
            for taken in range(1, min(copies, len(plain) - 1 - held) + 1):
                combine(plain[held], {tally(card, taken): comb(copies, taken)}, 1, plain[held + taken])

    # Chances are kept as whole numbers, times `unit` for each draw: fractions would be far slower.
    unit = lcm(*range(max(1, size - min(draws, len(plain)) + 1), size + 1))

    def weight(held: int, length: int) -> int:
        return factorial(held) * int(unit**length) // perm(size, length)

    rounds = by_length(min(draws, size, len(plain)))
    for held, hands in enumerate(plain):
        if held == size:
            combine(hands, {nothing: 1}, weight(held, held), rounds[held])
        elif held < draws:
            combine(hands, shuffling, weight(held, held + 1), rounds[held + 1])
    shuffled = by_length(draws)  # by the draws so far, where the deck is whole after them
    shuffled[0][nothing] = 1
    found: dict[Tally, int] = defaultdict(int)
    for drawn, so_far in enumerate(shuffled):
        for length, one_round in enumerate(rounds[: draws - drawn + 1]):
            if one_round:
                combine(so_far, one_round, 1, shuffled[drawn + length])
        if (rest := draws - drawn) < min(len(plain), size):
            combine(so_far, plain[rest], weight(rest, rest), found)
    return {one: Fraction(count, unit**draws) for one, count in found.items()}


class _Budget:
    def __init__(self, draws: int) -> None:
        self._draws, self._left = draws, _MOST_STEPS

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise SetupError(f"{self._draws} of these cards fall in too many ways to count. Draw fewer.")
