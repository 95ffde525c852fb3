"""A clock's compiled rules, sorted by what they read, and asked about groups and layouts of cards."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache, cached_property
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...runtime import ContentError, State
from ...runtime.clocks import attempt, reads
from ...runtime.clocks.ascent import Ascent
from ...runtime.clocks.attempt import DIAL, HAND, HANDS, LAYOUT, PLACED, RESERVES, SHEET
from ...runtime.clocks.cards import DECK, SEGMENTS, SuitCard, card
from ...runtime.clocks.effects import DrawCards, TurnDial
from ...runtime.clocks.placing import blank
from ...runtime.clocks.reveal import BrokenRule, failures, judged_at
from ...runtime.clocks.sheets import ALOUD, Condition, Sheet, Trigger
from ...runtime.clocks.values import FROM
from ...runtime.kernel.state import NONSENSE, nonsense
from .effort import StepCount
from .groups import BySum, Joined, cards_in, mask_of, subsets, suit_blind
from .sizes import Sizes
from .unknown import UndecidedError, cards_at, only_at

_OF_CARDS = {"cards", "total"}
_OF_ORDER = {"turn", "first", "last"}
_STEPS_PER_RULING, _STEPS_PER_WIDE_RULING, _GROUPS_PER_STEP = 2, 4, 8

Layout: TypeAlias = tuple[tuple[SuitCard, ...], ...]
Groups: TypeAlias = Mapping[int, list[int]]  # by rank


class Extent(Enum):
    """How much of an attempt must be known to judge a rule."""

    TABLE = "no card at all"
    OWN = "its segment's cards"
    DEAL = "those, and which cards were dealt"
    VALUES = "what the segments are worth"
    LAYOUT = "the cards of several segments"
    ENDS = "which card came first or last in a segment"
    PLAY = "the order of play"


class Arrangement(NamedTuple):
    """Where the hand and the dial stand at the reveal."""

    hand: int
    dial: int


class Ruling(NamedTuple):
    """A rule where it is judged."""

    rule: Condition
    segment: int | None


@cache
def stand_in(value: int) -> tuple[SuitCard]:
    """A segment with one card of that value, for rules that look no closer."""
    only = SuitCard("?")
    only.value = value
    return (only,)


class Memo(dict[int, Any]):
    """An answer for each group, worked out when it is first asked for."""

    def __init__(self, work_out: Callable[[int], Any], *, is_suit_blind: bool) -> None:
        self._work_out, self._is_suit_blind = work_out, is_suit_blind

    def __missing__(self, group: int) -> Any:
        like = suit_blind(group) if self._is_suit_blind else group
        answer = self[group] = self._work_out(group) if like == group else self[like]
        return answer


def _sees_suits(rules: Iterable[Condition]) -> bool:
    return any(read.what in ("suit", "identity") for rule in rules for read in rule.reads)


def _reads_only_its_segment(rule: Condition) -> bool:
    return not {read.origin for read in rule.reads} & {reads.ELSEWHERE, reads.PLACED}


def _faced(cards: Sequence[SuitCard], most: int) -> Iterator[tuple[SuitCard, ...]]:
    """The cards with each choice of at most so many face up."""
    for count in range(min(most, len(cards)) + 1):
        for shown in combinations(cards, count):
            yield tuple(card(one, 0, one in shown) for one in cards)


def described(rule: Condition | Trigger, empty: State) -> str:
    return (f"Segment {rule.at}: " if rule.at else "") + rule.sentence(empty)


class Judge:
    """It works on its own copy of a state that has the clock on the table."""

    def __init__(
        self,
        state: State,
        effort: StepCount | None = None,
        *,
        is_final: bool = False,
        most_shown: int = len(DECK),
    ) -> None:
        """If the state `is_final`, the dial and all else but the cards stand as they will at the reveal."""
        self.effort, self._is_final = effort or StepCount(), is_final
        self.most_shown = most_shown  # cards that can lie face up
        self.state = state = state.copy()
        self.sheet: Sheet = state.values[SHEET]
        self.standing = Arrangement(state.values[HAND], state.values[DIAL])
        state.values[HANDS] = state.values[RESERVES] = ()
        self.ascent: Ascent = self.sheet.ascent
        self.limit = attempt.limit(state)
        self.is_by_sum = not (self.sheet.value or self.sheet.order)
        self.draws = self.sheet.may_run(DrawCards)
        self.turns = not is_final and self.sheet.may_run(TurnDial)
        self.reach = {rule: self._reach(rule) for rule in self.sheet.requires}
        self._steps = {
            rule: _STEPS_PER_RULING if _reads_only_its_segment(rule) else _STEPS_PER_WIDE_RULING
            for rule in self.reach
        }
        self.is_suit_blind = self.is_by_sum and not _sees_suits(self.reach)
        self.rank = Memo(self._rank, is_suit_blind=False)
        self._memos: dict[object, Memo] = {}

    def _reach(self, rule: Condition) -> Extent:
        whats = {read.what for read in rule.reads}
        may_change = self.sheet.triggers and not self._is_final and whats & {"second_hand", "counter"}
        if whats & {"turn", "face_up"} or may_change:
            return Extent.PLAY
        if whats & {"first", "last"}:
            return Extent.ENDS
        origins = {read.origin for read in rule.reads} - {reads.TABLE}
        if self._is_final and not whats & _OF_CARDS and not origins & {reads.HERE, reads.PLACED}:
            return Extent.TABLE
        if reads.ELSEWHERE not in origins and (rule.at or rule.is_for_each_segment):
            return Extent.DEAL if reads.PLACED in origins else Extent.OWN
        return Extent.VALUES if self.is_by_sum and not whats & {"cards", "placed"} else Extent.LAYOUT

    @cached_property
    def arrangements(self) -> list[Arrangement]:
        """Each way in which the hand and the dial might end up, but for turning the whole clock."""
        hand, dial = self.standing
        if self.sheet.hand == "movable":
            return [Arrangement(start, dial) for start in FROM[hand]]
        if self.turns and self.sheet.hand == "fixed":
            return [Arrangement(hand, (dial + steps) % len(SEGMENTS)) for steps in range(len(SEGMENTS))]
        return [self.standing]

    def arrange(self, arrangement: Arrangement) -> None:
        self.state.values[HAND], self.state.values[DIAL] = arrangement

    def rulings(self, dial: int, *reaches: Extent) -> list[Ruling]:
        fitting = (rule for rule, reach in self.reach.items() if reach in reaches)
        return [Ruling(rule, at) for rule in fitting for at in judged_at(rule, dial)]

    def of_first_cards(self, dial: int) -> list[Ruling]:
        """The rules that read nothing but the value of each segment's first card."""
        enough = {"first", "number", "segments", "here"}
        return [
            one for one in self.rulings(dial, Extent.ENDS) if {read.what for read in one.rule.reads} <= enough
        ]

    def of_faces(self) -> list[Ruling]:
        """The rules about which cards lie face up, but not about the order of play."""
        rulings = self.rulings(self.standing.dial, Extent.PLAY) if self._is_final else ()
        return [one for one in rulings if not {read.what for read in one.rule.reads} & _OF_ORDER]

    def allows(self, rulings: Iterable[Ruling], layout: Sequence[Sequence[SuitCard]]) -> bool:
        """False if the layout breaks one of the rules, whatever comes to its `UNKNOWN` segments."""
        state = self.state
        state.values[LAYOUT] = layout
        for rule, segment in rulings:
            state.values[attempt.HERE] = segment or SEGMENTS[0]
            self.effort.steps += self._steps[rule]
            try:
                if not rule.holds(state, ALOUD):
                    return False
            except UndecidedError:
                pass
            except NONSENSE as error:
                raise nonsense(error, state) from error
        return True

    def may_allow(self, rulings: Iterable[Ruling], layout: Sequence[Sequence[SuitCard]]) -> bool:
        """The same for a layout that play may never come to, so that an error in a rule proves nothing."""
        try:
            return self.allows(rulings, layout)
        except ContentError:
            return True

    def may_allow_whole(self, rulings: Iterable[Ruling], layout: Sequence[Sequence[SuitCard]]) -> bool:
        """The same where no other card is in play."""
        before = self.state.values[PLACED]
        self.deal([one for cards in layout for one in cards])
        verdict = self.may_allow(rulings, layout)
        self.deal(before)
        return verdict

    def of_allowed(self, sizes: Sizes) -> Sizes:
        """The ways that no segment's own rules forbid by the number of its cards alone."""
        own = self.rulings(self.standing.dial, Extent.OWN)
        for segment in SEGMENTS:
            rulings = [one for one in own if one.segment == segment]
            layouts = {size: only_at(segment, cards_at(segment, size)) for size in range(1, len(DECK))}
            allowed = [size for size, layout in layouts.items() if self.may_allow(rulings, layout)]
            sizes = sizes[np.isin(sizes[:, segment - 1], allowed)]
        return sizes

    def deal(self, cards: Sequence[SuitCard]) -> None:
        self.state.values[PLACED] = tuple(cards)

    def sieve(self, rulings: Sequence[Ruling]) -> Memo:
        """Whether a group, as the cards of their one segment, passes these rules with some of them shown."""
        of_faces = [one for one in rulings if self.reach[one.rule] is Extent.PLAY]
        others = [one for one in rulings if one not in of_faces]

        def passes(group: int) -> bool:
            cards = cards_in(group)
            if not self.allows(others, (cards,) * len(SEGMENTS)):
                return False
            return not of_faces or any(
                self.may_allow(of_faces, (faced,) * len(SEGMENTS)) for faced in _faced(cards, self.most_shown)
            )

        return Memo(passes, is_suit_blind=self.is_by_sum and not _sees_suits(rule for rule, _ in rulings))

    def own_sieves(self, arrangement: Arrangement) -> list[Memo | None]:
        """For each segment from the hand on, the sieve of its own rules, if any. `arrange` before use."""
        rulings, sieves = self.rulings(arrangement.dial, Extent.OWN), []
        rulings += [one for one in self.of_faces() if _reads_only_its_segment(one.rule)]
        for segment in FROM[arrangement.hand]:
            own = [one for one in rulings if one.segment == segment]
            knows_where = any(read.what in ("number", "dial") for rule, _ in own for read in rule.reads)
            key = tuple(rule for rule, _ in own), knows_where and (segment, arrangement.dial)
            sieves.append(self._memos.setdefault(key, self.sieve(own)) if own else None)
        return sieves

    def _rank(self, group: int) -> int | None:
        """What must ascend, or nothing if the group is over the limit."""
        self.state.values[LAYOUT] = (cards_in(group),) * len(SEGMENTS)
        self.effort.steps += _STEPS_PER_RULING
        try:
            worth = attempt.worth(self.state, 1)
            if self.limit is not None and worth > self.limit:
                return None
            return attempt.rank(self.state, 1) if self.sheet.order else worth
        except NONSENSE as error:
            raise nonsense(error, self.state) from error

    def by_rank(
        self, cards: Sequence[SuitCard], largest: int, lying: Layout = attempt.EMPTY
    ) -> tuple[Sequence[int], list[Groups]]:
        """The ranks in ascending order, and for each segment its groups within the limit.

        A group is what lies there, and at most so many of the cards.
        """
        if self.is_by_sum:
            highest = sum(sorted((one.value for one in cards), reverse=True)[:largest])
            highest += max(sum(one.value for one in some) for some in lying)
            added = BySum(cards, largest)
            ranks = range(1, 1 + (highest if self.limit is None else min(highest, self.limit)))
            return ranks, [Joined(added, some) if some else added for some in lying]
        additions = [0, *subsets(cards, largest)]
        ranked: dict[int, dict[int, list[int]]] = {}
        for there in set(map(mask_of, lying)):
            groups = ranked[there] = defaultdict(list)
            self.effort.steps += len(additions) // _GROUPS_PER_STEP
            for group in filter(None, map(there.__or__, additions)):
                if (rank := self.rank[group]) is not None:
                    groups[rank].append(group)
        return sorted(set().union(*ranked.values())), [ranked[mask_of(some)] for some in lying]

    def highest_share(self, total: int, segments: int) -> int:
        """The most that the first of so many ascending segments can be worth, if they share this total."""
        return (total - self.ascent.least_after(0, segments * (segments - 1) // 2)) // segments

    def verdict(self, layout: Sequence[Sequence[SuitCard]]) -> list[BrokenRule]:
        """The runtime's own reveal, without the rules that are left aside."""
        attempt.set_plays(self.state, [(one, at, 0, 0, False) for at in SEGMENTS for one in layout[at - 1]])
        return [
            one
            for one in failures(self.state)
            if not isinstance(one.rule, Condition) or self.reach[one.rule] is not Extent.PLAY
        ]

    @cached_property
    def left_aside(self) -> tuple[str, ...]:
        """The rules that open hands and a free order of play say nothing about."""
        of_play = [rule for rule, reach in self.reach.items() if reach is Extent.PLAY]
        empty = blank(self.state)
        told = [described(rule, empty) for rule in (*of_play, *self.sheet.allows)]
        told += ["Where the dial ends up"] * (self.turns and self.sheet.hand == "fixed")
        told += ["The cards that are drawn"] * self.draws
        return tuple(told or [one.sentence(empty) for one in self.sheet.triggers])
