"""Layouts to aim for while one deal is played."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from operator import sub
from random import Random
from typing import NamedTuple

from ...runtime.clocks.attempt import EMPTY
from ...runtime.clocks.cards import DEALT, SEGMENTS, SuitCard, card
from .effort import GivenUpError, StepCount
from .groups import mask_of
from .judge import Extent, Layout
from .outline import DealOutline, FinalTable, Positions
from .positions import START
from .room import Quota
from .solver import Solution


class Progress(NamedTuple):
    """How far play has come."""

    lying: Layout = EMPTY
    positions: Positions = frozenset([START])
    starter: int | None = None  # the seat whose card came first

    @property
    def turns(self) -> int:
        return sum(map(len, self.lying))

    def to_add(self, sizes: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(sub, sizes, map(len, self.lying)))


class Objective(NamedTuple):
    ending: FinalTable
    layout: Layout


class Goals:
    def __init__(
        self,
        outline: DealOutline,
        hands: Sequence[Sequence[SuitCard]],
        stock: Sequence[SuitCard],
        effort: StepCount,
    ) -> None:
        self._outline, self._effort, self._rng = outline, effort, Random(0)
        self._hands = [mask_of(hand) for hand in hands]
        self.cards = [*(one for hand in hands for one in hand), *stock]
        self._solutions: dict[Hashable, tuple[Solution, int]] = {}  # each with the steps that it was given
        self.doubts = 0  # how often there was no goal, though there may be one

    def after(self, progress: Progress, name: str, segment: int) -> Progress:
        lying, starter = list(progress.lying), progress.starter
        lying[segment - 1] += (card(name, progress.turns + 1),)
        if starter is None:
            starter = next(seat for seat, hand in enumerate(self._hands) if hand & mask_of([name]))
        return Progress(tuple(lying), self._outline.after(progress.positions, segment), starter)

    def is_kept(self, goal: Objective, progress: Progress, segment: int) -> bool:
        """Whether the goal is still in reach, now that one of its cards was played at this segment."""
        ending, wanted, there = goal.ending, goal.layout[segment - 1], progress.lying[segment - 1]
        if not ending.suits_turn(segment, progress.turns):
            return False
        if Extent.ENDS in ending.judge.reach.values() and wanted[len(there) - 1] != there[-1]:
            return False
        permitted = self._permitted(ending, progress)
        if any(mask_of(cards) & ~mask for cards, mask in zip(goal.layout, permitted, strict=True)):
            return False
        if not all(
            one.is_met_by(mask_of(goal.layout[one.segment - 1])) for one in self._quotas(ending, progress)
        ):
            return False
        return ending.may_follow(progress.positions, progress.to_add(map(len, goal.layout)))

    def find(
        self, progress: Progress, in_play: int, first: Sequence[FinalTable], steps: int, last_step: int
    ) -> Objective | None:
        """One that keeps the cards where they lie. The solver gets so many `steps` for each ending."""
        endings, is_sure = self._outline.endings.copy(), self._outline.is_sure
        self._rng.shuffle(endings)
        # More cards take longer to lay out, and a schedule is sure to be played.
        endings.sort(key=lambda ending: (ending.cards, not ending.schedule))
        for ending in dict.fromkeys([*first, *endings]):
            if ending.cards >= in_play and ending.may_come_of(progress.positions, progress.lying):
                if self._effort.steps > last_step:
                    raise GivenUpError
                solution = self._solve(ending, progress, steps)
                if solution.solvable:
                    return Objective(ending, solution.segments)
                is_sure = is_sure and solution.solvable is False
        self.doubts += not is_sure
        return None

    def _solve(self, ending: FinalTable, progress: Progress, steps: int) -> Solution:
        lying = progress.lying if self._outline.minds_order else tuple(map(mask_of, progress.lying))
        key = ending, lying, progress.positions, progress.starter
        solution, steps_given = self._solutions.get(key, (Solution(None), 0))
        if solution.solvable is None and steps_given < steps:
            room = replace(
                ending.room,
                cards=self._permitted(ending, progress),
                quotas=self._quotas(ending, progress),
                accepts=lambda sizes: ending.may_follow(progress.positions, progress.to_add(sizes)),
            )
            solution = ending.solver.complete(self.cards[: ending.cards], room, progress.lying, steps)
            self._solutions[key] = solution, steps
        return solution

    def _permitted(self, ending: FinalTable, progress: Progress) -> tuple[int, ...]:
        """A card can get to a segment only in a turn of its holder. With no draw, those are known."""
        if progress.starter is None or ending.cards > DEALT:
            return ending.room.cards
        holders = self._outline.holders(progress.starter)[progress.turns :]
        permitted = [mask_of(cards) for cards in progress.lying]
        for holder, segments in zip(holders, ending.open_segments(progress.positions), strict=False):
            for segment in segments:
                permitted[segment - 1] |= self._hands[holder]
        return tuple(permitted[at - 1] & ending.room.cards[at - 1] for at in SEGMENTS)

    def _quotas(self, ending: FinalTable, progress: Progress) -> tuple[Quota, ...]:
        """Where each turn that is left has its segment, it is known how many cards each hand sends there."""
        open_to = ending.open_segments(progress.positions)
        if progress.starter is None or ending.cards > DEALT or any(len(some) > 1 for some in open_to):
            return ()
        holders = self._outline.holders(progress.starter)[progress.turns :]
        sent = Counter(zip(holders, open_to, strict=False))
        left = ~mask_of(sum(progress.lying, ()))
        return tuple(
            Quota(at, hand & left, sent[seat, frozenset([at])])
            for seat, hand in enumerate(self._hands)
            for at in SEGMENTS
        )
