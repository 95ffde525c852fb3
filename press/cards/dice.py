"""Chance on paper, where it has to be left to dice that a household has."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

_COMMON_DICE = (6, 8, 10, 12, 20, 100)


class DieTable(NamedTuple):
    sides: int
    rows: list[str]  # the numbers for each entry
    has_gaps: bool  # some numbers stand for nothing


def die_table(weights: Sequence[int]) -> DieTable:
    """The plainest die that gives each entry its share."""
    total = sum(weights)
    sides = next((sides for sides in _COMMON_DICE if sides >= total), total)
    bounds = accumulate((weight * (sides // total) for weight in weights), initial=0)
    rows = [f"{low + 1}–{high}" if high > low + 1 else str(high) for low, high in pairwise(bounds)]
    return DieTable(sides, rows, sides % total > 0)
