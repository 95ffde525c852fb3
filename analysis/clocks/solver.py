"""Place given cards so that the reveal passes, with all hands open and the order of play left aside."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, permutations
from math import comb
from typing import Any, NamedTuple

from ...runtime import Game, SetupError, State
from ...runtime.clocks.attempt import HANDS, PLACED
from ...runtime.clocks.cards import SEGMENTS, Card, card, check_deal, read_cards
from ...runtime.clocks.clock import Clock
from ...runtime.clocks.reveal import reenacted
from ...runtime.clocks.values import FROM
from ...runtime.kernel.text import did_you_mean, listed
from .groups import SOLAR_BITS, cards_in, mask_of
from .judge import UNFILLED, Arrangement, Judge, Memo, Reach, Ruling

STEPS = 2_000_000  # some seconds of search
_FARTHEST_LOOK = 26  # groups with higher sums are too many to look through for a bound
_MOST_GROUPS = 70_000
_GROUPS_PER_STEP, _STEPS_PER_RULING = 32, 2
_LAST = len(SEGMENTS) - 1

Layout = tuple[tuple[Card, ...], ...]


class Solution(NamedTuple):
    solvable: bool | None  # `None` if the search was given up
    segments: Layout = ()  # from segment 1, each in the order in which to play its cards
    hand: int = SEGMENTS[0]
    dial: int = 0
    left_aside: tuple[str, ...] = ()  # the rules of play, which it may break

    def told(self) -> Iterator[str]:
        if not self.solvable:
            yield "The search was given up." if self.solvable is None else "No layout of these cards passes."
            return
        for at, cards in zip(SEGMENTS, self.segments, strict=True):
            yield f"Segment {at}: {' '.join(cards)}" + "  (start)" * (at == self.hand != SEGMENTS[0])
        if self.dial:
            yield f"The dial must end up turned by {self.dial}, clockwise."
        if self.left_aside:
            yield f"Left aside: {'; '.join(self.left_aside)}."


class _GivenUpError(Exception):
    pass


def on_the_table(game: Game, name: str | None) -> State:
    """A state with the named clock, or the only one, laid out. Raises `SetupError`."""
    clocks = [one.name for one in game.content.every(Clock)]
    if name not in clocks and (name or len(clocks) != 1):
        known = (
            f" There is {listed(f'`{one}`' for one in clocks)}." if clocks else " The content has no clock."
        )
        problem = f"No clock is called `{name}`." if name else "Say which clock, with --clock."
        raise SetupError(problem + (did_you_mean(name or "", clocks) or known))
    return game.start(name=name or clocks[0])


def solve(game: Game, clock: str | None, deal: str) -> Solution:
    """For cards as in `"S1 L4 …"`. Raises `SetupError` for a bad deal. For many deals, keep a `Solver`."""
    return Solver(Judge(on_the_table(game, clock))).solve(read_cards(deal))


def layout_that_passes(state: State) -> Solution | None:
    """What could have been done with the cards of the last attempt, if there was one."""
    last = reenacted(state)
    if last is None:
        return None
    judge = Judge(last)
    cards = [card(one) for one in (*last.values[PLACED], *sum(last.values[HANDS], ()))]
    return Solver(judge).solve(cards)


@cache
def _worth(value: int) -> tuple[Card]:
    """A segment of that value, for rules that look no closer."""
    stand_in = Card("?")
    stand_in.value = value
    return (stand_in,)


class _Watched(list[Any]):
    """A layout that notes which segments are looked at."""

    looked_at: set[int]

    def __getitem__(self, index: Any) -> Any:
        self.looked_at.add(index + 1)
        return super().__getitem__(index)


class _Plan:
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
        self.looked_at: set[int] = set()
        self.reads_last = any(read.what == "last" for rule, _ in self.of_ends for read in rule.reads)
        self.has_a_future = cache(self._has_a_future)
        self._may_begin = cache(
            lambda values: judge.allows(self.of_values, self.laid([*map(_worth, values)]))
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
        left, limit = len(SEGMENTS) - len(values), self.judge.limit
        if (limit is not None and rest > limit * left) or not self._may_begin(values):
            return False
        following = range(rest // left if left else 0, (rest if left == 1 else values[-1]) - 1, -1)
        return not left or any(self.has_a_future((*values, one), rest - one) for one in following)


class Solver:
    def __init__(self, judge: Judge, steps: int = STEPS) -> None:
        self.judge, self.steps = judge, steps
        self._plans = [_Plan(judge, arrangement) for arrangement in judge.arrangements]

    def solve(self, cards: Sequence[Card]) -> Solution:
        judge, largest = self.judge, len(cards) - _LAST
        check_deal(cards, with_draws=judge.draws)
        if (
            not judge.is_by_sum
        ):  # every group must be ranked, so with very many cards the large ones are left out
            while sum(comb(len(cards), size) for size in range(largest + 1)) > _MOST_GROUPS:
                largest -= 1
        ranks, groups = judge.by_rank(cards, largest)
        is_complete = largest == len(cards) - _LAST
        for plan in self._plans:
            judge.arrange(plan.arrangement)
            judge.deal(cards)
            try:
                layout = _Search(plan, cards, ranks, groups, self.steps // len(self._plans)).run()
            except _GivenUpError:
                layout, is_complete = None, False
            if layout:
                assert not judge.verdict(layout), "the runtime rejects the solver's layout"
                return Solution(True, layout, *plan.arrangement, judge.left_aside)
        return Solution(False if is_complete else None)


class _Search:
    """Fills the segments from the hand on, each with a group of no lower rank than the one before."""

    def __init__(
        self,
        plan: _Plan,
        cards: Sequence[Card],
        ranks: Sequence[int],
        groups: dict[int, list[int]],
        steps: int,
    ) -> None:
        self.plan, self.judge, self.ranks, self.groups, self.steps = plan, plan.judge, ranks, groups, steps
        self.cards = cards
        self.passes = [self._sieve(own, at) for own, at in zip(plan.sieves, plan.order, strict=True)]
        self.chosen: list[int] = []
        self.dead_ends: dict[object, int] = {}  # with the lowest rank that has been tried from there

    def _sieve(self, own: Memo | None, segment: int) -> Callable[[int], bool] | None:
        rulings = [one for one in self.plan.of_the_deal if one.segment == segment]
        if not rulings:
            return None if own is None else own.__getitem__
        more = self.judge.sieve(rulings)
        return lambda group: (own is None or own[group]) and more[group]

    def run(self) -> Layout | None:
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
            raise _GivenUpError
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

    def _ordered(self, done: list[tuple[Card, ...]], groups: list[tuple[Card, ...]]) -> Layout | None:
        """Choose each segment's first and last card, where a rule cares."""
        plan = self.plan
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
