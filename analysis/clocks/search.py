"""The search for one deal's layout, under one arrangement of the hand and the dial."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, permutations
from typing import Any

from ...runtime.clocks.cards import SEGMENTS, Card
from ...runtime.clocks.values import FROM
from .groups import SOLAR_BITS, cards_in, mask_of
from .judge import UNFILLED, Arrangement, Judge, Memo, Reach, Ruling, stand_in

_FARTHEST_LOOK = 26  # groups with higher sums are too many to look through for a bound
_MOST_LOOKS = 300_000
_GROUPS_PER_STEP, _STEPS_PER_RULING = 32, 2
_LAST = len(SEGMENTS) - 1

Layout = tuple[tuple[Card, ...], ...]


class GivenUpError(Exception):
    """The search has used up its steps."""


class _Watched(list[Any]):
    """A layout that notes which segments are looked at."""

    looked_at: set[int]

    def __getitem__(self, index: Any) -> Any:
        self.looked_at.add(index + 1)
        return super().__getitem__(index)


class Plan:
    """The rules under one arrangement, with all that has been learned of them from earlier deals."""

    def __init__(self, judge: Judge, arrangement: Arrangement) -> None:
        self.judge, self.arrangement = judge, arrangement
        self.order = FROM[arrangement.hand]
        self.sieves = judge.own_sieves(arrangement)
        self.of_the_deal, self.of_values, self.of_the_layout, self.of_ends = (
            judge.rulings(arrangement.dial, reach)
            for reach in (Reach.DEAL, Reach.VALUES, Reach.LAYOUT, Reach.ENDS)
        )
        self.looks_back = bool(self.of_the_layout or self.of_ends)
        self.reads_last = any(read.what == "last" for rule, _ in self.of_ends for read in rule.reads)
        self.of_firsts = judge.of_first_cards(arrangement.dial)
        self.looked_at: set[int] = set(SEGMENTS if self.of_firsts else ())
        self.may_come_first = cache(
            lambda values: judge.allows(self.of_firsts, self.laid([*map(stand_in, values)]))
        )
        self.looks = 0  # ahead, for the deal in hand
        self.has_a_future = lru_cache(_MOST_LOOKS)(self._has_a_future)
        self._may_begin = lru_cache(_MOST_LOOKS // 4)(
            lambda values: judge.allows(self.of_values, self.laid([*map(stand_in, values)]))
        )

    def laid(self, groups: Sequence[Any]) -> list[Any]:
        """Groups from the hand on, as a layout from segment 1."""
        full = [*groups, *[UNFILLED] * (len(SEGMENTS) - len(groups))]
        cut = len(SEGMENTS) + 1 - self.arrangement.hand
        return full[cut:] + full[:cut]

    def allows(self, rulings: Sequence[Ruling], groups: Sequence[Any]) -> bool:
        layout = _Watched(self.laid(groups))
        layout.looked_at = self.looked_at
        return self.judge.allows(rulings, layout)

    def _has_a_future(self, values: tuple[int, ...], rest: int) -> bool:
        """Whether the other segments can share the rest so that the rules about values hold."""
        self.looks += 1
        if self.looks > _MOST_LOOKS:
            raise GivenUpError
        left, limit = len(SEGMENTS) - len(values), self.judge.limit
        if (limit is not None and rest > limit * left) or not self._may_begin(values):
            return False
        following = range(rest // left if left else 0, (rest if left == 1 else values[-1]) - 1, -1)
        return not left or any(self.has_a_future((*values, one), rest - one) for one in following)


class Search:
    """Fills the segments from the hand on, each with a group of no lower rank than the one before."""

    def __init__(
        self,
        plan: Plan,
        cards: Sequence[Card],
        ranks: Sequence[int],
        groups: dict[int, list[int]],
        steps: int,
    ) -> None:
        self.plan, self.judge, self.ranks, self.groups, self.steps = plan, plan.judge, ranks, groups, steps
        self.cards = cards
        self.passes = [self._sieve(own, at) for own, at in zip(plan.sieves, plan.order, strict=True)]
        self.chosen: list[int] = []
        self.futures: dict[object, bool] = {}
        self.dead_ends: dict[object, int] = {}  # with the lowest rank that has been tried from there

    def _sieve(self, own: Memo | None, segment: int) -> Callable[[int], bool] | None:
        rulings = [one for one in self.plan.of_the_deal if one.segment == segment]
        if not rulings:
            return None if own is None else own.__getitem__
        more = self.judge.sieve(rulings)
        return lambda group: (own is None or own[group]) and more[group]

    def run(self) -> Layout | None:
        self.plan.looks = 0
        if not self._find_bounds():
            return None
        return self._fill(mask_of(self.cards), sum(one.value for one in self.cards), ())

    def _first_rank(self, level: int, ranks: Sequence[int]) -> int | None:
        passes = self.passes[level]
        return next((rank for rank in ranks if not passes or any(map(passes, self.groups[rank]))), None)

    def _find_bounds(self) -> bool:
        """The lowest and highest rank that each segment can have, given its rules and its neighbours'."""
        self.lows: list[int] = []
        self.highs: list[int] = []
        ranks = self.ranks
        for level in range(len(SEGMENTS)):
            if (low := self._first_rank(level, ranks)) is None:
                return False
            self.lows.append(low)
            ranks = ranks[ranks.index(low) :]
        ranks, total = self.ranks[::-1], sum(one.value for one in self.cards)
        for level in range(_LAST, -1, -1):
            if self.judge.is_by_sum:
                ranks = ranks[max(0, ranks[0] - total // (len(SEGMENTS) - level)) :]
            is_far = self.judge.is_by_sum and ranks and ranks[0] > _FARTHEST_LOOK
            if (high := ranks[0] if is_far else self._first_rank(level, ranks)) is None:
                return False
            self.highs.insert(0, high)
            ranks = ranks[ranks.index(high) :]
        self.room_after = [*accumulate(self.highs[:0:-1])][::-1]
        return True

    def _ranks_for(self, level: int, floor: int, rest: int) -> Sequence[int]:
        if not self.judge.is_by_sum:
            return [rank for rank in self.ranks if floor <= rank <= self.highs[level]]
        left = len(SEGMENTS) - level
        highest = min(self.highs[level], rest // left, rest - sum(self.lows[level + 1 :]))
        return _middle_first(max(floor, rest - self.room_after[level]), highest)

    def _fill(self, remaining: int, rest: int, ranks: tuple[int, ...]) -> Layout | None:
        plan, level, chosen = self.plan, len(ranks), self.chosen
        floor, passes = max(ranks[-1], self.lows[level]) if ranks else self.lows[0], self.passes[level]
        self.steps -= 1
        if self.steps < 0:
            raise GivenUpError
        if level == _LAST:
            rank = rest if self.judge.is_by_sum else self.judge.rank[remaining]
            fits = (
                rank is not None and floor <= rank <= self.highs[level] and (not passes or passes(remaining))
            )
            return self._so_far([*chosen, remaining]) if fits else None
        if self.dead_ends.get(self._place(remaining, ranks), floor + 1) <= floor:
            return None
        gone, most = ~remaining, remaining.bit_count() - (_LAST - level)
        twins = remaining & SOLAR_BITS if self.judge.is_suit_blind else 0
        for rank in self._ranks_for(level, floor, rest):
            if plan.of_values and not plan.has_a_future((*ranks, rank), rest - rank):
                continue
            self.steps -= len(self.groups[rank]) // _GROUPS_PER_STEP
            for group in reversed(self.groups[rank]):  # high cards are the hardest to place later
                # Of two twins that no rule can tell apart, the solar one is placed first.
                if group & gone or group >> 1 & twins & ~group or group.bit_count() > most:
                    continue
                if not passes or passes(group):
                    chosen.append(group)
                    if (not plan.looks_back or self._so_far(chosen)) and (
                        found := self._fill(remaining ^ group, rest - rank, (*ranks, rank))
                    ):
                        return found
                    chosen.pop()
        self.dead_ends[self._place(remaining, ranks)] = floor
        return None

    def _place(self, remaining: int, ranks: tuple[int, ...]) -> object:
        """The past matters only as far as some rule has looked back at it."""
        seen = self.plan.looked_at
        past = seen and tuple(
            [at in seen and one for at, one in zip(self.plan.order, self.chosen, strict=False)]
        )
        return remaining, ranks if self.plan.of_values else len(ranks), past or ()

    def _so_far(self, groups: list[int]) -> Layout | None:
        """These groups as a layout that no rule of several segments objects to yet, if there is one."""
        plan, cards = self.plan, [*map(cards_in, groups)]
        self.steps -= _STEPS_PER_RULING * len(plan.of_the_layout)
        return self._ordered([], cards) if plan.allows(plan.of_the_layout, cards) else None

    def _firsts_have_a_future(self, firsts: tuple[int, ...], left: tuple[int, ...]) -> bool:
        """Whether cards of the values that are left can come first in the other segments."""
        if not self.plan.may_come_first(firsts):
            return False
        if len(firsts) == len(SEGMENTS):
            return True
        if (firsts, left) not in self.futures:
            self.steps -= 1
            self.futures[firsts, left] = any(
                self._firsts_have_a_future((*firsts, value), left[:at] + left[at + 1 :])
                for at, value in enumerate(left)
            )
        return self.futures[firsts, left]

    def _ordered(self, done: list[tuple[Card, ...]], groups: list[tuple[Card, ...]]) -> Layout | None:
        """Choose each segment's first and last card, where a rule cares."""
        plan = self.plan
        if plan.of_firsts and not groups:
            left = cards_in(mask_of(self.cards) ^ sum(map(mask_of, done)))
            if not self._firsts_have_a_future(
                tuple(cards[0].value for cards in done), tuple(one.value for one in left)
            ):
                return None
        if not plan.of_ends or not groups:
            return tuple(plan.laid(done + groups))
        for cards in _orders(groups[0], plan.reads_last):
            self.steps -= _STEPS_PER_RULING
            begun = [*done, cards]
            if plan.allows(plan.of_ends, begun) and (found := self._ordered(begun, groups[1:])):
                return found
        return None


@cache
def _middle_first(lowest: int, highest: int) -> list[int]:
    """An extreme choice leaves the other segments little freedom."""
    return sorted(range(lowest, highest + 1), key=lambda rank: abs(2 * rank - lowest - highest))


def _orders(cards: tuple[Card, ...], last_too: bool) -> Iterator[tuple[Card, ...]]:
    for ends in permutations(cards, min(1 + last_too, len(cards))):
        yield ends[0], *(one for one in cards if one not in ends), *ends[1:]
