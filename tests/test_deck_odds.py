"""The odds of a draw equal a count over every hand."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questwright.analysis.decks import chance_of_holding, chances_of_best, chances_of_sums
from questwright.runtime import SetupError

CARD = st.integers(-3, 4)
DRAWS = st.lists(CARD, min_size=1, max_size=9).flatmap(
    lambda cards: st.tuples(st.just(cards), st.integers(1, len(cards)))
)


def counted(cards, draws, read):
    hands = list(combinations(cards, draws))
    return {value: Fraction(count, len(hands)) for value, count in Counter(map(read, hands)).items()}


@given(DRAWS, st.lists(CARD, max_size=4))
def test_holding(draw, wanted):
    cards, draws = draw
    expected = counted(cards, draws, lambda hand: Counter(wanted) <= Counter(hand)).get(True, 0)
    assert chance_of_holding(cards, wanted, draws) == expected


@given(DRAWS)
def test_sums(draw):
    assert chances_of_sums(*draw) == counted(*draw, sum)


@given(DRAWS)
def test_best(draw):
    cards, draws = draw
    found = chances_of_best(cards, range(-3, 5), draws)
    assert {card: chance for card, chance in found.items() if chance} == counted(cards, draws, max)


def test_more_draws_than_cards_are_refused():
    with pytest.raises(SetupError, match="4 cards cannot be drawn from a deck of 3"):
        chance_of_holding("abc", "a", 4)
