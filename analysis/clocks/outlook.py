"""How many ways to pass are left after each move, averaged over what the hidden cards may be.

The segments form a chain, so the ways are counted forwards and backwards along it. What is carried along is
the last rank, and which cards have been used: each of one's own by name, and all others only by their number.
"""

from collections.abc import Sequence
from functools import cache
from math import factorial

import numpy as np

from .model import CARD_BITS, SIX, ClockModel, Floats, Ints

_MOST_ADDED = 4  # of the unknown cards, to one segment
_FEWER_WORLDS = 64
_FAINT = 1e-6


class _Shares:
    """The ways to share out some named cards and a number of others. A share is `others << named | which`."""

    def __init__(self, named: int, others: int) -> None:
        self.count = (others + 1) << named
        self.small = (min(others, _MOST_ADDED) + 1) << named
        so_far, added = np.divmod(np.arange(self.count * self.small), self.small)
        fits = (so_far & added & (1 << named) - 1 == 0) & (so_far + added < self.count)
        so_far, added = so_far[fits], added[fits]
        together = so_far + added
        self.to_together = _Products(so_far, added, together)
        self.to_so_far = _Products(together, added, so_far)
        self.to_added = _Products(so_far, together, added)


class _Products:
    """Multiplies pairs of rows, and adds up those that have the same label. Every label from 0 up occurs."""

    def __init__(self, lefts: Ints, rights: Ints, labels: Ints) -> None:
        order = labels.argsort(kind="stable")
        self._lefts, self._rights = lefts[order], rights[order]
        self._starts = np.flatnonzero(np.diff(labels[order], prepend=-1))

    def __call__(self, left: Floats, right: Floats) -> Floats:
        products = left.take(self._lefts, axis=0)
        products *= right.take(self._rights, axis=0)
        return np.add.reduceat(products, self._starts)


_shares = cache(_Shares)


class Outlook:
    """`placed` has a mask for each level and world, and `unknown` a row of card bits for each world.

    `leanings` are factors by card and segment, for what the order of play asks of the next move.
    """

    def __init__(
        self, model: ClockModel, placed: Ints, own: Sequence[int], unknown: Ints, leanings: Floats
    ) -> None:
        self._model, self._own, self._leanings = model, own, leanings
        self._shares = _shares(len(own), unknown.shape[1])
        some = np.cumsum(np.c_[np.zeros(len(unknown), int), unknown[:, :_MOST_ADDED]], axis=1).T
        which = (np.arange(1 << len(own))[:, None] >> np.arange(len(own)) & 1) @ CARD_BITS[list(own)]
        self._with_others = (
            placed[:, None, None, :] | some[:, None, :]
        )  # by level, number of others and world
        self._ways = self._weigh(self._with_others | which[:, None]).reshape(SIX, self._shares.small, -1)
        self._rest = self._weigh_the_rest()

    def _weigh(self, masks: Ints) -> Floats:
        """Groups by level, number of others, addition and world become weights, by rank in place of world."""
        groups, count = self._model.groups, len(self._model.groups.ranks)
        rows = groups.row_of.take(masks).astype(np.intp)  # `take` is twice as fast as indexing
        *shape, worlds = rows.shape
        cells = groups.rank_of.take(rows)
        cells += np.arange(0, rows.size // worlds * count, count).reshape(*shape, 1)
        rows += np.arange(0, self._model.fitness.size, len(groups.masks)).reshape(SIX, 1, 1, 1)
        fitness = self._model.fitness.take(rows)
        ways = np.bincount(cells.ravel(), fitness.ravel(), rows.size // worlds * count).reshape(*shape, count)
        orders = np.array([factorial(others) for others in range(shape[1])])
        # No weight is quite nothing, so that a hopeless attempt is still played as well as it can be.
        weights: Floats = (ways / worlds + _FAINT) / orders[:, None, None]
        return weights

    def _weigh_the_rest(self) -> Floats:
        """The weight of all other levels, for each level's share and rank."""
        shares, steps, ways = self._shares, self._model.steps, self._ways
        before, after = np.zeros((2, SIX, shares.count, ways.shape[-1]))
        # The first level's share is all that has been used after it, and the last one's is all that is left.
        first, last = np.s_[: shares.small], np.s_[: -shares.small - 1 : -1]
        before[1, first], after[-2, last] = ways[0] @ steps[0], ways[-1] @ steps[-1].T
        for level, back in zip(range(1, SIX - 1), range(SIX - 2, 0, -1), strict=True):
            before[level + 1] = shares.to_together(before[level], ways[level]) @ steps[level]
            after[back - 1] = shares.to_so_far(after[back], ways[back]) @ steps[back - 1].T
        between = map(shares.to_added, before[1:-1], after[1:-1])
        return np.stack([after[0, first], *between, before[-1, last]])

    def of_ranks(self) -> Floats:
        """The ways by level and rank."""
        ways: Floats = (self._ways * self._rest).sum(axis=1)
        return ways

    def of_own_cards(self) -> Floats:
        """The ways by own card and segment."""
        has = np.arange(self._shares.small) >> np.arange(len(self._own))[:, None] & 1
        return self._by_segment(has @ (self._ways * self._rest).sum(axis=2).T, self._own)

    def of_any_card(self) -> Floats:
        """With no own cards: the ways by card of the deck and segment, if that card is one of the unknown."""
        without = self._with_others[:, :-1, :, :_FEWER_WORLDS]
        is_free = without & CARD_BITS[:, None] == 0
        ways = self._weigh((without | CARD_BITS[:, None]) * is_free)
        ways /= is_free.mean(axis=3, keepdims=True).clip(0.1)
        return self._by_segment(np.einsum("lncr,lnr->cl", ways, self._rest[:, 1:]), range(len(CARD_BITS)))

    def _by_segment(self, by_level: Floats, cards: Sequence[int]) -> Floats:
        ways: Floats = np.roll(by_level, self._model.order[0] - 1, axis=1) * self._leanings[list(cards)]
        return ways
