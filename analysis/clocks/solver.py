"""Place given cards so that the reveal passes, with all hands open and the order of play left aside."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...runtime import Game, SetupError, State
from ...runtime.clocks.attempt import EMPTY, HANDS, PLACED
from ...runtime.clocks.cards import DEALT, SEGMENTS, SuitCard, card, check_deal, read_cards
from ...runtime.clocks.clock import Clock
from ...runtime.clocks.reveal import reenacted
from ...runtime.kernel.phrasebook import ENGLISH, Phrasebook
from ...runtime.words.slots import LARGEST
from ..naming import one_named, what_there_is
from .effort import GivenUpError
from .groups import OfSize, count_of_subsets, mask_of
from .judge import Judge, Layout
from .room import ANY_ROOM, Leeway
from .search import LayoutSearch, LayoutTask, Plan
from .sizes import every_way, leeway

STEPS = 2_000_000  # some seconds of search
_SHORT_TRIES = (30, 1_000)
_LONG_GUESS = 20_000  # steps; a search that guesses first cards is far quicker than one that looks at all
_MOST_GROUPS = 70_000
_STEPS_TO_BEGIN, _STEPS_TO_WEIGH, _GROUPS_PER_STEP, _WAYS_PER_STEP = 25, 40, 4, 2
_FIRST_TRY_BY_SIZES = 100  # steps; each round has four times as many
_LAST = len(SEGMENTS) - 1


class Solution(NamedTuple):
    solvable: bool | None  # `None` if the search was given up
    segments: Layout = ()  # from segment 1, each in the order in which to play its cards
    hand: int = SEGMENTS[0]
    dial: int = 0
    left_aside: tuple[str, ...] = ()  # the rules of play, which it may break

    def told(self, tr: Phrasebook = ENGLISH) -> Iterator[str]:
        if not self.solvable:
            yield (
                tr("The search was given up.")
                if self.solvable is None
                else tr("No layout of these cards passes.")
            )
            return
        for at, cards in zip(SEGMENTS, self.segments, strict=True):
            yield tr("Segment {}: {}", at, " ".join(cards)) + f"  ({tr('start')})" * (
                at == self.hand != SEGMENTS[0]
            )
        if self.dial:
            yield tr("The dial must end up turned by {}, clockwise.", self.dial)
        if self.left_aside:
            yield tr("Left aside: {}.", "; ".join(self.left_aside))


def clock_named(game: Game, name: str | None) -> Clock:
    """The named clock, or the only one. Raises `SetupError`."""
    clocks: dict[str, Clock] = {one.name: one for one in game.content.every(Clock)}
    if not name and len(clocks) != 1:
        raise SetupError(f"Say which clock, with --clock.{what_there_is(clocks, 'clock')}")
    return one_named(clocks, "clock", name or next(iter(clocks)))


def on_the_table(game: Game, name: str | None) -> State:
    """A state with that clock laid out. Raises `SetupError`."""
    return game.start(name=clock_named(game, name).name)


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


class Solver:
    def __init__(self, judge: Judge, steps: int = STEPS) -> None:
        self.judge, self.steps = judge, steps
        self._plans = [Plan(judge, arrangement) for arrangement in judge.arrangements]

    def solve(self, cards: Sequence[SuitCard]) -> Solution:
        check_deal(cards, with_draws=self.judge.draws)
        solution = self.complete(cards, ANY_ROOM, EMPTY, self.steps)
        if not solution.solvable:
            return solution
        assert not self.judge.verdict(solution.segments), "the runtime rejects the solver's layout"
        return solution._replace(left_aside=self.judge.left_aside)

    def complete(self, cards: Sequence[SuitCard], room: Leeway, lying: Layout, steps: int) -> Solution:
        """A layout of the cards that fits the room, and begins with those of them that lie already."""
        if mask_of(cards) & ~room.anywhere:
            return Solution(False)
        problem = _Problem(self.judge, cards, room, lying)
        try:
            if room.sizes is None or len(cards) == DEALT:  # then it is quick, and often settles it
                solution = self._with_any_sizes(problem, steps)
                if not solution.solvable or room.has_sizes([*map(len, solution.segments)]):
                    return solution
            return self._size_by_size(problem, steps)
        finally:
            self.judge.effort.steps += problem.groups_made() // _GROUPS_PER_STEP

    def _with_any_sizes(self, problem: "_Problem", steps: int) -> Solution:
        """Most deals have a layout that is quick to find, so each arrangement gets a short try first."""
        plans = self._plans.copy()
        for largest, share, guesses in self._rounds(len(problem.loose), problem.most, steps // len(plans)):
            for plan in plans.copy():
                try:
                    layout = self._search(plan, problem.task(largest), share, guesses=guesses)
                except GivenUpError:
                    continue
                if layout:
                    self._plans.sort(key=lambda other: other is not plan)  # it may well suit the next deal
                    return Solution(True, layout, *plan.arrangement)
                if largest == problem.most and not (guesses and plan.of_firsts):
                    plans.remove(plan)
        return Solution(None if plans else False)

    def _size_by_size(self, problem: "_Problem", steps: int) -> Solution:
        """Try each way to share the cards out that play can come to, the most promising first."""
        effort, share = self.judge.effort, _FIRST_TRY_BY_SIZES
        last_step = effort.steps + steps
        ways = sorted((way for plan in self._plans for way in problem.ways(plan)), key=lambda way: -way.ease)
        while ways:
            unsettled = []
            for way in ways:
                if effort.steps > last_step:
                    return Solution(None)
                if not problem.room.accepts(way.sizes):
                    continue
                try:
                    if layout := self._search(way.plan, problem.task_with(way.sizes), share, guesses=False):
                        return Solution(True, layout, *way.plan.arrangement)
                except GivenUpError:
                    unsettled.append(way)
            ways, share = unsettled, 4 * share
        return Solution(False)

    def _search(self, plan: Plan, task: LayoutTask, steps: int, *, guesses: bool) -> Layout | None:
        self.judge.arrange(plan.arrangement)
        search = LayoutSearch(plan, task, steps, guesses=guesses)
        try:
            return search.run()
        finally:
            self.judge.effort.steps += _STEPS_TO_BEGIN + steps - search.steps

    def _rounds(self, loose: int, largest: int, steps: int) -> Iterator[tuple[int, int, bool]]:
        """How many loose cards a segment may get, the steps for each arrangement, and whether to guess."""
        if not self.judge.is_by_sum:  # every group must be ranked, and there are many large ones
            while count_of_subsets(loose, largest) > _MOST_GROUPS:
                largest -= 1
            yield from ((size, min(steps, _SHORT_TRIES[-1]), True) for size in (2, 3, 4) if size < largest)
        if len(self._plans) > 1 or self._plans[0].of_firsts:
            yield from ((largest, few, True) for few in _SHORT_TRIES if few < steps)
        if self._plans[0].of_firsts and steps > _LONG_GUESS:
            yield largest, _LONG_GUESS, True
        yield largest, steps, False


class _Way(NamedTuple):
    plan: Plan
    sizes: Sequence[int]
    ease: int


class _Problem:
    """Cards to lay out, with their groups as far as some search has asked for them."""

    def __init__(self, judge: Judge, cards: Sequence[SuitCard], room: Leeway, lying: Layout) -> None:
        self.judge, self.cards, self.room, self.lying = judge, cards, room, lying
        placed = set(sum(lying, ()))
        self.loose = [one for one in cards if one not in placed]
        self.most = min(len(self.loose), len(cards) - _LAST)  # of those, at one segment
        self._tasks: dict[int, LayoutTask] = {}
        self._of_size: dict[tuple[int, int], OfSize] = {}
        judge.deal(cards)

    def task(self, largest: int) -> LayoutTask:
        """With at most so many loose cards at a segment."""
        if largest not in self._tasks:
            ranks, groups = self.judge.by_rank(self.loose, largest, self.lying)
            self._tasks[largest] = LayoutTask(
                self.cards, self.lying, self.room.cards, ranks, groups, self.room.quotas
            )
        return self._tasks[largest]

    def task_with(self, sizes: Sequence[int]) -> LayoutTask:
        largest = max(size - len(lying) for size, lying in zip(sizes, self.lying, strict=True))
        if not self.judge.is_by_sum and count_of_subsets(len(self.loose), largest) > _MOST_GROUPS:
            raise GivenUpError
        task = self.task(max([largest, *self._tasks]))
        groups = [
            self._of_size.setdefault((id(some), size), OfSize(some, size))
            for some, size in zip(task.groups, sizes, strict=True)
        ]
        return task._replace(groups=groups, sizes=sizes)

    def ways(self, plan: Plan) -> list[_Way]:
        """The sizes in the room that the values of the cards do not rule out."""
        judge, sizes = self.judge, every_way(len(self.cards)) if self.room.sizes is None else self.room.sizes
        there = np.array([len(some) for some in self.lying])
        sizes = sizes[(sizes >= there).all(axis=1)]
        judge.effort.steps += _STEPS_TO_WEIGH + len(sizes) // _WAYS_PER_STEP
        if judge.is_by_sum:
            order, values = [at - 1 for at in plan.order], [one.value for one in self.loose]
            worths = [sum(one.value for one in self.lying[at]) for at in order]
            limit = LARGEST if judge.limit is None else judge.limit
            eases = leeway((sizes - there)[:, order], worths, values, judge.ascent, limit)
            sizes, eases = sizes[eases >= 0], eases[eases >= 0]
        else:
            eases = -sizes.max(axis=1)
        return [_Way(plan, *way) for way in zip(sizes.tolist(), eases.tolist(), strict=True)]

    def groups_made(self) -> int:
        made = {id(groups): groups for task in self._tasks.values() for groups in task.groups}
        return sum(len(some) for groups in made.values() for some in groups.values())
