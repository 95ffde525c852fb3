"""Count the solvable deals exactly, where each rule reads only its own segment.

There is one bit for each of the 2^24 sets of cards, in each of seven arrays: the sets that can fill the first
0, 1, … 6 segments. Groups are added in stages, by the highest rank that they leave to the first segment, so a
group joins only sets that it may follow in the ascent.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from math import comb, inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.clocks.attempt import EMPTY
from ...runtime.clocks.cards import DEALT, DECK, SEGMENTS, SuitCard
from ...runtime.clocks.values import FROM
from .effort import GivenUpError
from .groups import ALL_CARDS, cards_in, count_of_subsets, mask_of
from .judge import Groups, Judge, Memo
from .room import ANY_ROOM, Leeway
from .sizes import every_way
from .solver import STEPS, Solver

DEALS = comb(len(DECK), DEALT)

# The six highest cards pick a bit in a word, and each other card has an axis. Groups are mostly of low cards,
# so those get the outer axes, and what is left when they are fixed lies together in memory.
_AXES = len(DECK) - 6
_WORDS_PER_RUN = 4
_FEW = 2_500  # sets
_SMALL = 4  # cards in a group
_WORDS_PER_STEP, _GROUPS_PER_STEP, _STEPS_PER_RANK = 1_800, 6, 2
_WITHOUT = [np.uint64(sum(1 << bit for bit in range(64) if not bit & high)) for high in range(64)]

Bits = NDArray[np.uint64]
Fitting = Callable[[int, int], Iterable[int]]  # the groups for a level and a rank


class Count:
    """The sets of so many cards that have a layout within the room, by the rules of single segments alone.

    Its methods raise `GivenUpError` once the judge's effort is past `last_step`.
    """

    def __init__(self, judge: Judge, room: Leeway = ANY_ROOM, cards: int = DEALT) -> None:
        self._judge, self._room, self._cards, self._last_step = judge, room, cards, inf
        self._solved, self._found, self._is_complete = _nothing(), 0, False

    def total(self, last_step: float = inf) -> int:
        """The last few sets are quicker to solve one by one than by sweeping with the many large groups."""
        self.sweep(comb(self._room.anywhere.bit_count(), self._cards) - _FEW, last_step)
        solver = Solver(self._judge)
        for cards in () if self._is_complete else self._unsolved():
            solvable = solver.complete(cards, self._room, EMPTY, STEPS).solvable
            self._spend(0)
            if solvable is None:
                raise GivenUpError
            high, low = divmod(mask_of(cards), 1 << _AXES)
            self._solved[_index(low)] |= np.uint64(solvable << high)
            self._found += solvable
        self._is_complete = True
        return self._found

    def sweep(self, enough: int, last_step: float = inf) -> int:
        """How many sets have been found. Unless that is `enough`, there are no others."""
        judge, largest, self._last_step = self._judge, self._largest(), last_step
        # Unless it goes by sums, every group must be ranked. The large ones are many, and seldom needed.
        for size in [largest] if judge.is_by_sum or largest <= _SMALL else [_SMALL, largest]:
            if self._is_complete or self._found >= enough:
                return self._found
            ranking = 0 if judge.is_by_sum else _STEPS_PER_RANK * count_of_subsets(len(DECK), size)
            if judge.effort.steps + ranking > last_step:
                raise GivenUpError
            self._sweep_each_way(size, enough)
        self._is_complete = self._found < enough
        return self._found

    def _unsolved(self) -> Iterator[Sequence[SuitCard]]:
        """Of the cards that can be played."""
        high, low = divmod(ALL_CARDS & ~self._room.anywhere, 1 << _AXES)
        playable = _halves(low & 511)[0] + _halves(low >> 9)[0]
        unsolved = _nothing()
        unsolved[playable] = ~self._solved[playable] & _WITHOUT[high]
        return self._sets(unsolved)

    def _sweep_each_way(self, largest: int, enough: int) -> None:
        judge, seen = self._judge, set()
        ranks, (groups, *_) = judge.by_rank(cards_in(self._room.anywhere), largest)
        for arrangement in judge.arrangements:
            judge.arrange(arrangement)
            sieves, order = judge.own_sieves(arrangement), FROM[arrangement.hand]
            key = tuple(map(id, sieves)), self._room.is_any or order
            if key not in seen and self._found < enough:
                seen.add(key)
                self._sweep(ranks, partial(self._fitting, groups, sieves, order), enough)

    def __contains__(self, cards: Sequence[SuitCard]) -> bool:
        high, low = divmod(mask_of(cards), 1 << _AXES)
        return bool(int(self._solved[_index(low)]) >> high & 1)

    def found(self) -> Iterator[Sequence[SuitCard]]:
        return self._sets(self._solved)

    def _spend(self, steps: int) -> None:
        self._judge.effort.steps += steps
        if self._judge.effort.steps > self._last_step:
            raise GivenUpError

    def _largest(self) -> int:
        """The most cards that one segment can have."""
        sizes = every_way(self._cards) if self._room.sizes is None else self._room.sizes
        return int(self._judge.of_allowed(sizes).max(initial=1))

    def _fitting(
        self, groups: Groups, sieves: Sequence[Memo | None], order: Sequence[int], level: int, rank: int
    ) -> Iterable[int]:
        """The groups of that rank that can lie so many segments after the hand."""
        some: Iterable[int] = groups[rank]
        self._spend(len(groups[rank]) // _GROUPS_PER_STEP)
        if not self._room.is_any:
            some = filter(partial(self._room.admits, order[level]), some)
        return some if (sieve := sieves[level]) is None else filter(sieve.__getitem__, some)

    def _stages(self, ranks: Sequence[int], fitting: Fitting) -> list[list[tuple[int, int]]]:
        """Each is a list of levels, with the rank of the groups to add there."""
        judge, highest_total = self._judge, sum(one.value for one in DECK[-self._cards :])
        stages: dict[int, list[tuple[int, int]]] = defaultdict(list)
        possible = list(ranks)
        for level in reversed(range(len(SEGMENTS))):
            if judge.is_by_sum:
                highest = judge.highest_share(highest_total, len(SEGMENTS) - level)
                possible = [rank for rank in possible if rank <= highest]
            while possible and not any(fitting(level, possible[-1])):
                possible.pop()
            if not possible:
                return []
            for rank in possible:
                stages[judge.ascent.most_before(rank, level)].insert(0, (level, rank))
            possible = [rank for rank in ranks if judge.ascent.allows(rank, possible[-1])]
        return [stages[stage] for stage in sorted(stages)]

    def _sweep(self, ranks: Sequence[int], fitting: Fitting, enough: int) -> None:
        filled = [*(_nothing() for _ in SEGMENTS), self._solved]
        filled[0][(0,) * _AXES] = 1
        fewest = [0, *[len(DECK)] * len(SEGMENTS)]  # cards in any set of each array
        for stage in self._stages(ranks, fitting):
            for level, rank in stage:
                most = self._cards - fewest[level] - (len(SEGMENTS) - 1 - level)
                for group in fitting(level, rank) if most > 0 else ():
                    if (size := group.bit_count()) <= most:
                        words = _join(filled[level], group, filled[level + 1], is_first=not level)
                        fewest[level + 1] = min(fewest[level + 1], fewest[level] + size)
                        self._spend(1 + words // _WORDS_PER_STEP)
            self._found = int(np.bitwise_count(self._solved.ravel() & _of_size(self._cards)).sum())
            if self._found >= enough:
                return

    def _sets(self, bits: Bits) -> Iterator[Sequence[SuitCard]]:
        words = (bits.ravel() & _of_size(self._cards)).reshape(bits.shape)
        for index in np.argwhere(words):
            word = int(words[tuple(index)])
            low = sum(int(bit) << axis for axis, bit in enumerate(index))
            yield from (cards_in(high << _AXES | low) for high in range(64) if word >> high & 1)


def _join(sets: Bits, group: int, joined: Bits, *, is_first: bool) -> int:
    """Add the group to each set that has none of its cards. Returns the work, measured in words."""
    high, low = divmod(group, 1 << _AXES)
    if is_first:
        joined[_index(low)] |= np.uint64(1 << high)
        return 1
    (before, after), (before_too, after_too) = _halves(low & 511), _halves(low >> 9)
    source, target = sets[before + before_too], joined[after + after_too]
    target |= (source & _WITHOUT[high]) << np.uint64(high) if high else source
    runs = source.size >> _AXES - low.bit_length()  # of words that lie together
    return int(source.size + _WORDS_PER_RUN * runs)


@cache
def _halves(nine: int) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Indices of nine axes: for the sets with none of these cards, and for those with all."""
    has = [nine >> axis & 1 for axis in range(9)]
    return tuple(0 if bit else slice(None) for bit in has), tuple(1 if bit else slice(None) for bit in has)


def _index(low: int) -> tuple[int, ...]:
    return tuple(low >> axis & 1 for axis in range(_AXES))


def _nothing() -> Bits:
    return np.zeros((2,) * _AXES, np.uint64)


@cache
def _of_size(cards: int) -> Bits:
    sizes = np.bitwise_count(np.arange(1 << _AXES))
    words = [
        sum(1 << bit for bit in range(64) if bit.bit_count() + size == cards) for size in range(_AXES + 1)
    ]
    return np.array(words, np.uint64)[sizes]
