"""Ways to share cards out among the six segments, by their number alone."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...runtime.clocks.ascent import Ascent
from ...runtime.clocks.cards import SEGMENTS

Sizes: TypeAlias = NDArray[np.int64]  # a row for each way, with a column for each segment

# While play is followed, a set of ways is a whole number with a bit for each cell of an array of this shape.
_MANY = 6  # a segment with more cards is counted as having this many
_SHAPE = (_MANY + 1,) * len(SEGMENTS)
NO_CARDS = 1

_SOME_SEGMENTS = np.array(list(product((0, 1), repeat=len(SEGMENTS)))[1:]).T


def with_card_at(ways: int, segment: int) -> int:
    full = ways & _with_many_at(segment)
    shifted: int = (ways ^ full) << (_MANY + 1) ** (len(SEGMENTS) - segment)
    return shifted | full


@cache
def _with_many_at(segment: int) -> int:
    has_many = np.indices(_SHAPE, np.uint8)[segment - 1] == _MANY
    return int.from_bytes(np.packbits(has_many, bitorder="little").tobytes(), "little")


@cache
def every_way(cards: int) -> Sizes:
    """With no segment empty."""
    cuts = np.array(list(combinations(range(1, cards), len(SEGMENTS) - 1)))
    return np.diff(cuts, axis=1, prepend=0, append=cards)


def listed(ways: int, cards: int) -> Sizes:
    cells = (_MANY + 1) ** len(SEGMENTS)
    bits = np.frombuffer(ways.to_bytes(cells // 8 + 1, "little"), np.uint8)
    is_in = np.unpackbits(bits, count=cells, bitorder="little").reshape(_SHAPE).astype(bool)
    found: Sizes = every_way(cards)[is_in[tuple(every_way(cards).clip(max=_MANY).T)]]
    return found


def leeway(added: Sizes, lying: Sequence[int], loose: Sequence[int], ascent: Ascent, limit: int) -> Sizes:
    """For each way to add the loose values to ascending sums, a measure of its ease. Below 0 it cannot be."""
    levels, total = np.arange(len(SEGMENTS)), sum(lying) + sum(loose)
    lowest, highest = np.cumsum([0, *sorted(loose)]), np.cumsum([0, *sorted(loose, reverse=True)])
    # Less what the ascent adds at each step, a sum is no lower than the one before.
    rises = np.array([ascent.least_after(0, level) for level in range(len(SEGMENTS))])
    floors = np.maximum.accumulate(lowest[added] + lying - rises, axis=1)
    ceilings = (highest[added] + lying).clip(max=limit) - rises
    shares = (total - rises.sum() - (floors.cumsum(axis=1) - floors)) // (len(SEGMENTS) - levels)
    ceilings = np.minimum.accumulate(np.minimum(ceilings, shares)[:, ::-1], axis=1)[:, ::-1]
    # Any segments together must find so many cards that are low enough, and so many that are high enough.
    counts = added @ _SOME_SEGMENTS
    below = (ceilings + rises - lying) @ _SOME_SEGMENTS - lowest[counts]
    above = highest[counts] - (floors + rises - lying) @ _SOME_SEGMENTS
    spare = np.minimum(below, above)
    ease: Sizes = np.where((spare.min(axis=1) < 0) | (ceilings < floors).any(axis=1), -1, spare.sum(axis=1))
    return ease
