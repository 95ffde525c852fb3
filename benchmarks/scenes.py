"""Scenes under random play, against the dominoes; and the exact odds of a draw, against icepool."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import icepool

from questwright.analysis.characters import character_odds
from questwright.analysis.decks import chance_of_holding, chances_of_sums
from questwright.compiler import compile_text
from questwright.runtime.scenes.cards import LADDER

from .measure import Matchup

REPEATS = 15


def _least(work: Callable[[int], Any]) -> float:
    """Each repeat has cards of its own, so that icepool cannot answer from its cache."""
    times = []
    for repeat in range(REPEATS):
        start = time.process_time()
        work(repeat)
        times.append(time.process_time() - start)
    return min(times)


def _odds_row(title: str, ours: Callable[[int], Any], peer: Callable[[int], Any]) -> Matchup:
    assert ours(-1) == peer(-1), title  # the same answer
    mine, theirs = _least(ours), _least(peer)
    return Matchup(
        f"Exact odds: {title}", f"{mine * 1e3:.2f} ms", f"icepool {theirs * 1e3:.2f} ms", theirs / mine, 2
    )


def _chances(die: Any) -> dict[Any, Fraction]:
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


def _sums(title: str, cards: list[int], draws: int) -> Matchup:
    def deck(repeat: int) -> list[int]:
        return [card + 1000 * repeat for card in cards]

    return _odds_row(
        title,
        lambda repeat: chances_of_sums(deck(repeat), draws),
        lambda repeat: _chances(icepool.Deck(deck(repeat)).deal(draws).sum()),
    )


def _holding(title: str, cards: list[int], wanted: list[int], draws: int) -> Matchup:
    def ours(repeat: int) -> Fraction:
        return chance_of_holding(
            [c + 1000 * repeat for c in cards], [c + 1000 * repeat for c in wanted], draws
        )

    def peer(repeat: int) -> Fraction:
        hand = icepool.Deck([card + 1000 * repeat for card in cards]).deal(draws)
        return _chances(hand.issuperset(Counter(card + 1000 * repeat for card in wanted)))[True]

    return _odds_row(title, ours, peer)


def _best_of_two() -> Matchup:
    game = compile_text("character ada:\n  attributes: constitution +3").game()
    copies = (1, 2, 3, 3, 4, 2)

    def peer(repeat: int) -> dict[str, Fraction]:
        deck = icepool.Deck({rank + 6 * repeat: count for rank, count in enumerate(copies)})
        best = _chances(deck.deal(2).highest(1).sum())
        return {result: best.get(rank + 6 * repeat, Fraction()) for rank, result in enumerate(LADDER)}

    return _odds_row(
        "a character draws two, plays one", lambda _: character_odds(game, "ada", "physical", 2), peer
    )


def rows(seed: int) -> Iterator[Matchup]:
    rng = random.Random(seed)
    yield _best_of_two()
    yield _sums("the sum of 3 of 12 cards", [rng.randint(-3, 3) for _ in range(12)], 3)
    yield _sums("the sum of 5 of 52 cards", list(range(1, 14)) * 4, 5)
    yield _sums("the sum of 20 of 200 cards", [rng.randint(1, 30) for _ in range(200)], 20)
    yield _holding("holding 3 given cards in 7 of 60", [number // 4 for number in range(60)], [0, 0, 1], 7)
