"""Count the solvable deals exactly, where each rule reads only its own segment.

There is one bit for each of the 2^24 sets of cards, in each of seven arrays: the sets that can fill the first
0, 1, … 6 segments. Groups are added in stages, by the highest rank that they leave to the first segment, so a
group joins only sets that it may follow in the ascent.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.clocks.cards import DEALT, DECK, SEGMENTS
from .groups import cards_in
from .judge import Judge, Memo
from .solver import Solver

DEALS = comb(len(DECK), DEALT)

# The six highest cards pick a bit in a word, and each other card has an axis. Groups are mostly of low cards,
# so those get the outer axes, and what is left when they are fixed lies together in memory.
_AXES = len(DECK) - 6
_FEW = 1_200
_HIGHEST_TOTAL = sum(one.value for one in DECK[-DEALT:])
_WITHOUT = [np.uint64(sum(1 << bit for bit in range(64) if not bit & high)) for high in range(64)]

Bits = NDArray[np.uint64]


def count_solvable(judge: Judge, progress: Callable[[float], object] = lambda share: None) -> int:
    ranks, groups = judge.by_rank(DECK, DEALT - len(SEGMENTS) + 1)
    solved, seen = _nothing(), set()
    for arrangement in judge.arrangements:
        judge.arrange(arrangement)
        sieves = judge.own_sieves(arrangement)
        if (key := tuple(map(id, sieves))) not in seen and not _is_nearly_done(solved):
            seen.add(key)
            _sweep(_Candidates(judge, sieves, ranks, groups), solved)
        progress(1 / len(judge.arrangements))
    if not _is_nearly_done(solved):
        return _deals_in(solved)
    solver = Solver(judge, steps=sys.maxsize)
    return _deals_in(solved) + sum(bool(solver.solve(cards_in(deal)).solvable) for deal in _missing(solved))


def _is_nearly_done(solved: Bits) -> bool:
    """The last few deals are quicker to solve one by one than by sweeping with the many large groups."""
    return DEALS - _deals_in(solved) <= _FEW


def _missing(solved: Bits) -> Iterator[int]:
    words = (~solved.ravel() & _of_twelve()).reshape(solved.shape)
    for index in np.argwhere(words).tolist():
        word, low = int(words[tuple(index)]), sum(bit << axis for axis, bit in enumerate(index))
        yield from (high << _AXES | low for high in range(64) if word >> high & 1)


class _Candidates:
    """The groups that can lie at each segment from the hand on."""

    def __init__(
        self, judge: Judge, sieves: Sequence[Memo | None], ranks: Sequence[int], groups: dict[int, list[int]]
    ) -> None:
        self._sieves, self._groups = sieves, groups
        self.stages: dict[int, list[tuple[int, int]]] = defaultdict(list)  # of levels, each with a rank
        fitting = list(ranks)
        for level in reversed(range(len(SEGMENTS))):
            if judge.is_by_sum:
                highest = judge.highest_share(_HIGHEST_TOTAL, len(SEGMENTS) - level)
                fitting = [rank for rank in fitting if rank <= highest]
            while fitting and not any(self.at(level, fitting[-1])):
                fitting.pop()
            if not fitting:
                self.stages.clear()
                return
            for rank in fitting:
                self.stages[judge.ascent.most_before(rank, level)].insert(0, (level, rank))
            fitting = [rank for rank in ranks if judge.ascent.allows(rank, fitting[-1])]

    def at(self, level: int, rank: int) -> Iterable[int]:
        sieve = self._sieves[level]
        return self._groups[rank] if sieve is None else filter(sieve.__getitem__, self._groups[rank])


def _sweep(candidates: _Candidates, solved: Bits) -> None:
    filled = [*(_nothing() for _ in SEGMENTS), solved]
    filled[0][(0,) * _AXES] = 1
    fewest = [0, *[len(DECK)] * len(SEGMENTS)]  # cards in any set of each array
    for _, stage in sorted(candidates.stages.items()):
        for level, rank in stage:
            room = DEALT - fewest[level] - (len(SEGMENTS) - 1 - level)
            for group in candidates.at(level, rank) if room > 0 else ():
                if (size := group.bit_count()) <= room:
                    _join(filled[level], group, filled[level + 1], is_first=not level)
                    fewest[level + 1] = min(fewest[level + 1], fewest[level] + size)
        if _is_nearly_done(solved):
            return


def _join(sets: Bits, group: int, joined: Bits, *, is_first: bool) -> None:
    """Add the group to each set that has none of its cards."""
    high, low = divmod(group, 1 << _AXES)
    if is_first:
        joined[tuple(low >> axis & 1 for axis in range(_AXES))] |= np.uint64(1 << high)
        return
    (before, after), (before_too, after_too) = _halves(low & 511), _halves(low >> 9)
    source, target = sets[before + before_too], joined[after + after_too]
    target |= (source & _WITHOUT[high]) << np.uint64(high) if high else source


@cache
def _halves(nine: int) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Indices of nine axes: for the sets with none of these cards, and for those with all."""
    has = [nine >> axis & 1 for axis in range(9)]
    return tuple(0 if bit else slice(None) for bit in has), tuple(1 if bit else slice(None) for bit in has)


def _nothing() -> Bits:
    return np.zeros((2,) * _AXES, np.uint64)


@cache
def _of_twelve() -> Bits:
    sizes = np.bitwise_count(np.arange(1 << _AXES))
    words = [
        sum(1 << bit for bit in range(64) if bit.bit_count() + size == DEALT) for size in range(_AXES + 1)
    ]
    return np.array(words, np.uint64)[sizes]


def _deals_in(sets: Bits) -> int:
    return int(np.bitwise_count(sets.ravel() & _of_twelve()).sum())
