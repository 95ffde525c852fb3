"""Sets of cards as bit masks: bit 0 is S1, bit 1 is L1, bit 2 is S2, and so on."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb

from ...runtime.clocks.cards import DECK, SuitCard

BITS: dict[str, int] = {one: 1 << index for index, one in enumerate(DECK)}
ALL_CARDS = sum(BITS.values())
SOLAR_BITS = sum(BITS[one] for one in DECK[::2])


def mask_of(cards: Iterable[str]) -> int:
    return sum(map(BITS.__getitem__, cards))


@lru_cache(maxsize=1 << 16)
def cards_in(group: int) -> tuple[SuitCard, ...]:
    return (*cards_in(group ^ 1 << (top := group.bit_length() - 1)), DECK[top]) if group else ()


def suit_blind(group: int) -> int:
    """One group for all that have the same values: each lunar card that lacks its twin turns solar."""
    return group - (group >> 1 & SOLAR_BITS & ~group)


def subsets(cards: Sequence[SuitCard], largest: int) -> list[int]:
    bits = [BITS[one] for one in cards]
    return [sum(some) for size in range(1, largest + 1) for some in combinations(bits, size)]


def count_of_subsets(cards: int, largest: int) -> int:
    return sum(comb(cards, size) for size in range(1, largest + 1))


class BySum(dict[int, list[int]]):
    """The groups of these cards that have each sum, worked out only as far as they are asked for."""

    def __init__(self, cards: Sequence[SuitCard], largest: int) -> None:
        super().__init__({0: [0]})
        self._cards = [(BITS[one], one.value) for one in sorted(cards, key=BITS.__getitem__)]
        self._largest = largest

    def __missing__(self, total: int) -> list[int]:
        found: list[int] = []
        for bit, value in self._cards:
            if value > total:
                break
            smaller = self[total - value]  # in ascending order, so those without a later card come first
            found += map(bit.__or__, smaller[: bisect_left(smaller, bit)])
        found = self[total] = [group for group in found if group.bit_count() <= self._largest]
        return found


class OfSize(dict[int, list[int]]):
    """Of each rank's groups, those with so many cards."""

    def __init__(self, groups: Mapping[int, list[int]], size: int) -> None:
        self._groups, self._size = groups, size

    def __missing__(self, rank: int) -> list[int]:
        found = self[rank] = [group for group in self._groups[rank] if group.bit_count() == self._size]
        return found


class Joined(dict[int, list[int]]):
    """By their sum, the groups that come of adding some to the cards that lie at a segment already."""

    def __init__(self, added: BySum, lying: Sequence[SuitCard]) -> None:
        self._added, self._lying, self._worth = added, mask_of(lying), sum(one.value for one in lying)

    def __missing__(self, total: int) -> list[int]:
        added = self._added[total - self._worth] if total >= self._worth else []
        found = self[total] = [self._lying | group for group in added]
        return found
