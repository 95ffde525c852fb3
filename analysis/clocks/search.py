"""The search for one deal's layout, under one arrangement of the hand and the dial."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce
from itertools import accumulate, permutations
from typing import Any, NamedTuple

from ...runtime.clocks.cards import SEGMENTS, SuitCard
from ...runtime.clocks.values import FROM
from .effort import GivenUpError
from .groups import ALL_CARDS, BITS, SOLAR_BITS, cards_in, mask_of, suit_blind
from .judge import Arrangement, Extent, Groups, Judge, Layout, Memo, Ruling, stand_in
from .room import Quota
from .unknown import UNKNOWN

_FARTHEST_LOOK = 26  # groups with higher sums are too many to look through for a bound
_MOST_LOOKS = 300_000
_GROUPS_PER_STEP, _LOOKS_PER_STEP, _STEPS_PER_RULING = 32, 8, 2
_LAST = len(SEGMENTS) - 1


class LayoutTask(NamedTuple):
    """What is to be laid out."""

    cards: Sequence[SuitCard]  # with those that lie already
    lying: Layout
    permitted: Sequence[int]  # for each segment, the cards that can get there
    ranks: Sequence[int]
    groups: Sequence[Groups]  # for each segment
    quotas: Sequence[Quota] = ()
    sizes: Sequence[int] = ()  # of each segment's groups, if they have but one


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
        self.of_the_deal, self.of_values = (
            judge.rulings(arrangement.dial, reach) for reach in (Extent.DEAL, Extent.VALUES)
        )
        self.of_firsts = judge.of_first_cards(arrangement.dial)
        of_ends = judge.rulings(arrangement.dial, Extent.ENDS)
        self.of_the_layout = judge.rulings(arrangement.dial, Extent.LAYOUT)
        self.of_the_layout += [one for one in of_ends if one not in self.of_firsts]
        # How many cards of a segment have a place that some rule cares about: none, the first, or both ends.
        self.ends = bool(of_ends) + any(read.what == "last" for rule, _ in of_ends for read in rule.reads)
        self.looked_at: set[int] = set()
        self.may_come_first = cache(
            lambda values: judge.allows(self.of_firsts, self.laid([*map(stand_in, values)]))
        )
        self.looks_left = 0  # ahead, for the search in hand
        self.has_a_future = lru_cache(_MOST_LOOKS)(self._has_a_future)
        self._may_begin = lru_cache(_MOST_LOOKS // 4)(
            lambda values: judge.allows(self.of_values, self.laid([*map(stand_in, values)]))
        )

    def laid(self, groups: Sequence[Any]) -> list[Any]:
        """Groups from the hand on, as a layout from segment 1."""
        full = [*groups, *[UNKNOWN] * (len(SEGMENTS) - len(groups))]
        cut = len(SEGMENTS) + 1 - self.arrangement.hand
        return full[cut:] + full[:cut]

    def allows(self, rulings: Sequence[Ruling], groups: Sequence[Any]) -> bool:
        layout = _Watched(self.laid(groups))
        layout.looked_at = self.looked_at
        return self.judge.allows(rulings, layout)

    def _has_a_future(self, values: tuple[int, ...], rest: int) -> bool:
        """Whether the other segments can share the rest so that the rules about values hold."""
        self.looks_left -= 1
        if self.looks_left < 0:
            raise GivenUpError
        left, limit = len(SEGMENTS) - len(values), self.judge.limit
        if (limit is not None and rest > limit * left) or not self._may_begin(values):
            return False
        if not left:
            return True
        lowest = max(self.judge.ascent.least_after(values[-1]), rest if left == 1 else 1)
        following = range(self.judge.highest_share(rest, left), lowest - 1, -1)
        return any(self.has_a_future((*values, one), rest - one) for one in following)


class LayoutSearch:
    """Fills the segments from the hand on, each with a group whose rank may follow the one before."""

    def __init__(self, plan: Plan, task: LayoutTask, steps: int, *, guesses: bool) -> None:
        """If it `guesses` which cards can come first in the later segments, it may miss a layout."""
        self.plan, self.judge, self.steps, self.guesses = plan, plan.judge, steps, guesses
        self.cards, self.ranks, self.permitted = task.cards, task.ranks, task.permitted
        self.quotas = task.quotas
        self.sizes = [task.sizes[at - 1] for at in plan.order if task.sizes]
        self.groups = [task.groups[at - 1] for at in plan.order]
        self.lying = [task.lying[at - 1] for at in plan.order]
        self.passes = [self._sieve(own, at) for own, at in zip(plan.sieves, plan.order, strict=True)]
        if self.sizes or any(self.lying):  # then a rank may well have no group
            self.passes = [passes or bool for passes in self.passes]
        self.twins = self._twins() if self.judge.is_suit_blind else 0
        self.chosen: list[tuple[SuitCard, ...]] = []
        self.objections = 0  # so far, by rules that look back at the cards of earlier segments
        self.openers: dict[int, int] = {}
        self.futures: dict[object, bool] = {}
        self.dead_ends: dict[object, int] = {}  # with the lowest rank that has been tried from there

    def _twins(self) -> int:
        """The solar card of each pair of twins that may go to the same segments."""
        twins = SOLAR_BITS
        for cards in {*self.permitted, *(quota.cards for quota in self.quotas)}:
            twins &= ~(cards ^ cards >> 1)
        lying = mask_of(sum(self.lying, ()))
        return twins & ~(lying | lying >> 1)

    def _sieve(self, own: Memo | None, segment: int) -> Callable[[int], bool] | None:
        tests: list[Callable[[int], bool]] = []
        if barred := ALL_CARDS & ~self.permitted[segment - 1]:
            tests.append(lambda group: not group & barred)
        tests += [quota.is_met_by for quota in self.quotas if quota.segment == segment]
        if own is not None:
            tests.append(own.__getitem__)
        if rulings := [one for one in self.plan.of_the_deal if one.segment == segment]:
            tests.append(self.judge.sieve(rulings).__getitem__)
        return reduce(_both, tests) if tests else None

    def run(self) -> Layout | None:
        self.plan.looks_left = min(_MOST_LOOKS, _LOOKS_PER_STEP * self.steps)
        if not self.ranks or not self._find_bounds():
            return None
        return self._fill(mask_of(self.cards), sum(one.value for one in self.cards), ())

    def _first_rank(self, level: int, ranks: Sequence[int]) -> int | None:
        passes, groups = self.passes[level], self.groups[level]
        return next((rank for rank in ranks if not passes or any(map(passes, groups[rank]))), None)

    def _find_bounds(self) -> bool:
        """The lowest and highest rank that each segment can have, given its rules and its neighbours'."""
        self.lows: list[int] = []
        self.highs: list[int] = []
        ranks, ascent = self.ranks, self.judge.ascent
        for level in range(len(SEGMENTS)):
            if (low := self._first_rank(level, ranks)) is None:
                return False
            self.lows.append(low)
            ranks = self.ranks[bisect_left(self.ranks, ascent.least_after(low)) :]
        ceiling, total = self.ranks[-1], sum(one.value for one in self.cards)
        for level in range(_LAST, -1, -1):
            if self.judge.is_by_sum:
                ceiling = min(ceiling, self.judge.highest_share(total, len(SEGMENTS) - level))
            ranks = self.ranks[: bisect_right(self.ranks, ceiling)][::-1]
            is_far = self.judge.is_by_sum and ranks and ranks[0] > _FARTHEST_LOOK
            if (high := ranks[0] if is_far else self._first_rank(level, ranks)) is None:
                return False
            self.highs.insert(0, high)
            ceiling = ascent.most_before(high)
        self.room_after = [*accumulate(self.highs[:0:-1])][::-1]
        return True

    def _ranks_for(self, level: int, floor: int, rest: int) -> Sequence[int]:
        if not self.judge.is_by_sum:
            return [rank for rank in self.ranks if floor <= rank <= self.highs[level]]
        share = self.judge.highest_share(rest, len(SEGMENTS) - level)
        highest = min(self.highs[level], share, rest - sum(self.lows[level + 1 :]))
        return _middle_first(max(floor, rest - self.room_after[level]), highest)

    def _fill(self, remaining: int, rest: int, ranks: tuple[int, ...]) -> Layout | None:
        plan, level = self.plan, len(ranks)
        if level == len(SEGMENTS):
            return tuple(plan.laid(self.chosen))
        floor, passes = self.lows[level], self.passes[level]
        if ranks:
            floor = max(floor, self.judge.ascent.least_after(ranks[-1]))
        self.steps -= 1
        if self.steps < 0:
            raise GivenUpError
        if level == _LAST:
            rank = rest if self.judge.is_by_sum else self.judge.rank[remaining]
            fits = (
                rank is not None and floor <= rank <= self.highs[level] and (not passes or passes(remaining))
            )
            return self._lay(remaining, 0, 0, (*ranks, rank)) if fits else None
        if self.sizes and self.judge.is_by_sum and not self._may_share_out(remaining, level, floor):
            return None
        place, objections = (remaining, ranks if plan.of_values else level), self.objections
        if self.dead_ends.get(place, floor + 1) <= floor:
            return None
        if objections and self.dead_ends.get((place, self._past()), floor + 1) <= floor:
            self.objections += 1
            return None
        gone, most = ~remaining, remaining.bit_count() - (_LAST - level)
        twins, groups = remaining & self.twins, self.groups[level]
        for rank in self._ranks_for(level, floor, rest):
            if plan.of_values and not plan.has_a_future((*ranks, rank), rest - rank):
                continue
            self.steps -= len(groups[rank]) // _GROUPS_PER_STEP
            for group in reversed(groups[rank]):  # high cards are the hardest to place later
                # Of two twins that no rule can tell apart, the solar one is placed first.
                if group & gone or group >> 1 & twins & ~group or group.bit_count() > most:
                    continue
                if (not passes or passes(group)) and (
                    found := self._lay(group, remaining ^ group, rest - rank, (*ranks, rank))
                ):
                    return found
        # If no rule that looks back had a say, this is a dead end however it is reached.
        self.dead_ends[place if self.objections == objections else (place, self._past())] = floor
        return None

    def _may_share_out(self, remaining: int, level: int, floor: int) -> bool:
        """The fullest segments must find enough low cards, and the emptiest enough high ones."""
        values = [one.value for one in cards_in(remaining)]
        segments = sorted(zip(self.sizes[level:], self.highs[level:], strict=True))
        count, least = 0, min(floor, self.judge.ascent.least_after(floor, _LAST - level))
        for number, (size, _) in enumerate(segments, 1):
            count += size
            if sum(values[-count:]) < least * number:
                return False
        count = room = 0
        for size, high in reversed(segments):
            count, room = count + size, room + high
            if sum(values[:count]) > room:
                return False
        return True

    def _past(self) -> object:
        """It matters only as far as some rule has looked back at it."""
        plan = self.plan
        return tuple(
            cards if at in plan.looked_at else bool(plan.of_firsts) and cards[0].value
            for at, cards in zip(plan.order, self.chosen, strict=False)
        )

    def _lay(self, group: int, remaining: int, rest: int, ranks: tuple[int, ...]) -> Layout | None:
        """Go on with the group at the next segment, in each order that a rule could tell apart."""
        plan, chosen = self.plan, self.chosen
        for cards in _orders(cards_in(group), self.lying[len(chosen)], plan.ends):
            chosen.append(cards)
            if (plan.of_firsts or plan.of_the_layout) and self._is_objected_to(remaining):
                self.objections += 1
            elif found := self._fill(remaining, rest, ranks):
                return found
            chosen.pop()
        return None

    def _is_objected_to(self, remaining: int) -> bool:
        plan = self.plan
        self.steps -= _STEPS_PER_RULING * len(plan.of_the_layout)
        if plan.of_the_layout and not plan.allows(plan.of_the_layout, self.chosen):
            return True
        if not plan.of_firsts:
            return False
        if not self.guesses:  # a full look ahead is dear, so one serves all groups with these first cards
            remaining = mask_of(self.cards) - mask_of(cards[0] for cards in self.chosen)
        firsts = tuple([cards[0].value for cards in self.chosen])
        return not self._firsts_have_a_future(firsts, suit_blind(remaining))

    def _openers(self, level: int) -> int:
        """The solar card of each value that the segment's own rules let it hold."""
        passes, low, high = self.passes[level], self.lows[level], self.highs[level]
        if not passes or (self.judge.is_by_sum and high > _FARTHEST_LOOK):
            return SOLAR_BITS
        if level not in self.openers:
            held = 0
            groups = self.groups[level]
            for group in (group for rank in self.ranks if low <= rank <= high for group in groups[rank]):
                if group & ~held and passes(group):
                    held |= group
            self.openers[level] = suit_blind(held) & SOLAR_BITS
        return self.openers[level]

    def _firsts_have_a_future(self, firsts: tuple[int, ...], left: int) -> bool:
        """Whether cards that are left can come first in the other segments."""
        if not self.plan.may_come_first(firsts):
            return False
        if len(firsts) == len(SEGMENTS):
            return True
        if lying := self.lying[len(firsts)]:
            return self._firsts_have_a_future((*firsts, lying[0].value), left)
        if (firsts, left) not in self.futures:
            self.steps -= 1
            cards = cards_in(left & self._openers(len(firsts)))
            if self.guesses:  # such rules mostly have the cards ascend, or start again from the lowest
                cards = (*[one for one in cards if one.value >= firsts[-1]][:1], *cards[:1])
            self.futures[firsts, left] = any(
                self._firsts_have_a_future((*firsts, one.value), suit_blind(left ^ BITS[one]))
                for one in cards
            )
        return self.futures[firsts, left]


@cache
def _middle_first(lowest: int, highest: int) -> list[int]:
    """An extreme choice leaves the other segments little freedom."""
    return sorted(range(lowest, highest + 1), key=lambda rank: abs(2 * rank - lowest - highest))


def _both(first: Callable[[int], bool], second: Callable[[int], bool]) -> Callable[[int], bool]:
    return lambda group: first(group) and second(group)


@lru_cache(1 << 16)
def _orders(
    cards: tuple[SuitCard, ...], lying: tuple[SuitCard, ...], ends: int
) -> list[tuple[SuitCard, ...]]:
    """Those that lie already come first."""
    rest = [one for one in cards if one not in lying]
    if lying and ends < 2:
        return [(*lying, *rest)]
    return [
        (*lying, *some[:1], *(one for one in rest if one not in some), *some[1:])
        for some in permutations(rest, min(ends, len(rest)))
    ]
