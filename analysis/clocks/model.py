"""What bots make of a clock before any card is dealt: how well each group of cards would suit each segment.

A rule that reads only its own segment is exact here. Any other becomes a tilt, learned by judging random
layouts with it: towards certain cards at a segment, certain ranks side by side, or a segment for a turn.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.clocks.ascent import Ascent
from ...runtime.clocks.cards import DEALT, DECK, HIGHEST, SEGMENTS, SuitCard, card
from ...runtime.clocks.values import FROM
from .judge import Arrangement, Extent, Judge, Ruling, stand_in

Floats = NDArray[Any]
Ints = NDArray[np.int64]

SIX = len(SEGMENTS)
CARD_BITS = 1 << np.arange(len(DECK))
VALUES = np.array([one.value for one in DECK])
_LARGEST_GROUP = 5
_MOST_RANKS = 64
_LESSONS, _TRIES_FOR_EASE = 4_000, 120_000
_ROUNDS = 4
_LEEWAY, _EAGERNESS, _STRICTNESS = 3, 2.5, 3  # found by trying


class Groups:
    """Every group that a bot considers, by row. Row 0 stands for all others."""

    def __init__(self, ranks: tuple[int, ...], by_rank: tuple[tuple[int, ...], ...], ascent: Ascent) -> None:
        self.ranks = list(ranks)
        self.masks = np.array([0, *(group for some in by_rank for group in some)])
        self.rank_of = np.repeat(np.arange(-1, len(by_rank)), [1, *map(len, by_rank)]).clip(0)
        self.follows = np.array([[ascent.allows(before, rank) for rank in ranks] for before in ranks])
        self.random_layouts = cache(self._random_layouts)

    @property
    def row_of(self) -> NDArray[np.uint16]:
        """By mask."""
        return _rows_of(self)

    def _random_layouts(self, tries: int) -> tuple[Ints, Ints, Ints]:
        """Ascending ones within the limit: each one's cards in turn, their levels, and the levels' rows."""
        rng = np.random.default_rng(0)
        deals = rng.random((tries, len(DECK))).argsort(axis=1)[:, :DEALT]
        one_each = np.tile(np.arange(SIX), (tries, 1))
        piles = rng.permuted(np.c_[one_each, rng.integers(SIX, size=(tries, DEALT - SIX))], axis=1)
        masks = [(CARD_BITS[deals] * (piles == pile)).sum(axis=1) for pile in range(SIX)]
        rows = self.row_of[np.stack(masks, axis=1)].astype(np.int64)
        by_rank = self.rank_of[rows].argsort(axis=1)
        levels = np.take_along_axis(by_rank.argsort(axis=1), piles, axis=1)
        rows = np.take_along_axis(rows, by_rank, axis=1)
        ranks = self.rank_of[rows]
        kept = rows.all(axis=1) & self.follows[ranks[:, :-1], ranks[:, 1:]].all(axis=1)
        return deals[kept], levels[kept], rows[kept]


_alike = lru_cache(maxsize=8)(Groups)


def groups_for(judge: Judge) -> Groups:
    """Most clocks have the same."""
    every, (groups, *_) = judge.by_rank(DECK, _LARGEST_GROUP)
    ranks = tuple([rank for rank in every if groups[rank]][:_MOST_RANKS] or [0])
    return _alike(ranks, tuple([tuple(groups.get(rank, ())) for rank in ranks]), judge.ascent)


@lru_cache(maxsize=1)  # it takes 32 MB, and little time
def _rows_of(groups: Groups) -> NDArray[np.uint16]:
    rows = np.zeros(1 << len(DECK), np.uint16)
    rows[groups.masks] = np.arange(len(groups.masks))
    return rows


class ClockModel:
    """Segments are counted from the hand on, as levels."""

    def __init__(self, judge: Judge, groups: Groups, arrangement: Arrangement) -> None:
        self.groups, self.arrangement = groups, arrangement
        self.order = FROM[arrangement.hand]
        judge.arrange(arrangement)
        masks = groups.masks.tolist()
        self.fitness = np.ones((SIX, len(masks)))
        for level, sieve in enumerate(judge.own_sieves(arrangement)):
            if sieve is not None:
                self.fitness[level, 1:] = [sieve[group] for group in masks[1:]]
        self.fitness[:, 0] = 0
        self.steps = np.array([groups.follows] * (SIX - 1), float)  # from one level's rank to the next one's
        self.by_turn = np.ones((len(DECK), SIX))
        others = _other_rulings(judge, arrangement)
        of_firsts = judge.of_first_cards(arrangement.dial)
        self._firsts = _passing_firsts(judge, of_firsts)
        if others := [one for one in others if one not in of_firsts]:
            self._learn(judge, others)

    def by_opening(self, opened: Mapping[int, float]) -> Floats:
        """By card and segment: how it suits the rules about first cards, given those that lie already."""
        factors = np.ones((len(DECK), SIX))
        if len(self._firsts):
            misses = self._firsts[:, [at - 1 for at in opened]] - np.array([*opened.values()])
            weights = np.exp(-(misses**2).sum(axis=1) / _LEEWAY)
            for at in set(SEGMENTS) - opened.keys():
                fits = np.bincount(self._firsts[:, at - 1], weights, HIGHEST + 1) + 1e-300
                factors[:, at - 1] = (_EAGERNESS * fits[VALUES] / fits.max()) ** _STRICTNESS + 1e-4
        return factors

    def _learn(self, judge: Judge, rulings: Sequence[Ruling]) -> None:
        deals, levels, rows = (part[:_LESSONS] for part in self.groups.random_layouts(8 * _LESSONS))
        ranks = self.groups.rank_of[rows]
        passed = np.array(
            [
                _judged(judge, rulings, self.order, *one)
                for one in zip(deals.tolist(), levels.tolist(), strict=True)
            ]
        )
        where = np.full((len(deals), len(DECK)), SIX)
        np.put_along_axis(where, deals, levels, axis=1)
        count = len(self.groups.ranks)
        pairs = ranks[:, :-1] * count + ranks[:, 1:]
        by_card = np.ones((len(DECK), SIX + 1))
        for ruling, passes in zip(rulings, passed.T if len(deals) else (), strict=False):
            reach = judge.reach[ruling.rule]
            self.fitness[0] *= passes.mean() + 1 / _LESSONS  # so that endings can be compared
            if reach is Extent.PLAY:
                self.by_turn[:DEALT] *= _tilts(passes, levels, SIX)
            elif reach is Extent.VALUES or not any(
                read.what in ("cards", "first", "last") for read in ruling.rule.reads
            ):
                self.steps *= _tilts(passes, pairs, count * count).reshape(self.steps.shape)
            else:
                by_card *= _tilts(passes, where, SIX + 1)
        holds = self.groups.masks[:, None] & CARD_BITS > 0
        self.fitness *= np.exp(holds @ np.log(by_card[:, :SIX] / by_card[:, SIX:])).T


def ease(judge: Judge, groups: Groups, arrangement: Arrangement) -> float:
    """The share of random ascending layouts that pass. A model's tilts are too rough to tell that."""
    judge.arrange(arrangement)
    deals, levels, rows = groups.random_layouts(_TRIES_FOR_EASE)
    fitting = np.arange(len(rows))
    for level, sieve in enumerate(judge.own_sieves(arrangement)):
        if sieve is not None:
            fits = np.array([False, *map(sieve.__getitem__, groups.masks[1:].tolist())])
            fitting = fitting[fits[rows[fitting, level]]]
    rulings, tried = _other_rulings(judge, arrangement), fitting[: _LESSONS // 2]
    passed = sum(
        all(_judged(judge, rulings, FROM[arrangement.hand], *one))
        for one in zip(deals[tried].tolist(), levels[tried].tolist(), strict=True)
    )
    return len(fitting) / max(1, len(rows)) * passed / max(1, len(tried))


def _other_rulings(judge: Judge, arrangement: Arrangement) -> list[Ruling]:
    return judge.rulings(arrangement.dial, *(reach for reach in Extent if reach is not Extent.OWN))


def _judged(
    judge: Judge, rulings: Sequence[Ruling], order: Sequence[int], deal: list[int], levels: list[int]
) -> list[bool]:
    layout: list[list[SuitCard]] = [[] for _ in SEGMENTS]
    cards = [card(DECK[index], turn) for turn, index in enumerate(deal, 1)]
    for one, level in zip(cards, levels, strict=True):
        layout[order[level] - 1].append(one)
    judge.deal(cards)
    return [judge.allows((ruling,), layout) for ruling in rulings]


def _passing_firsts(judge: Judge, rulings: Sequence[Ruling]) -> Ints:
    """Values for the six first cards that pass, from a random walk that keeps to such once it can."""
    rng, found = Random(0), []
    values, passes = [HIGHEST // 2] * SIX, False
    for _ in range(_LESSONS * 3 if rulings else 0):
        tried, at = values.copy(), rng.randrange(SIX)
        tried[at] = (tried[at] + rng.choice((-3, -2, -1, 1, 2, 3)) - 1) % HIGHEST + 1
        is_allowed = tried.count(tried[at]) <= 2 and judge.allows(rulings, [*map(stand_in, tried)])
        if is_allowed or not passes:
            values, passes = tried, is_allowed
        found += [values] * passes
    return np.array(found[::3], int).reshape(-1, SIX)


def _tilts(passes: NDArray[np.bool_], features: Ints, size: int) -> Floats:
    """For each column of features, a factor for each of its values, so that their product predicts a pass."""
    tilts = np.ones((features.shape[1], size))
    expected = np.full(len(passes), passes.mean())
    for _ in range(_ROUNDS):
        for tilt, column in zip(tilts, features.T, strict=True):
            expected /= tilt[column]
            tilt[:] = (np.bincount(column, passes, size) + 0.5) / (np.bincount(column, expected, size) + 0.5)
            expected *= tilt[column]
    return tilts
