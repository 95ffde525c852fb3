"""Place given cards so that the reveal passes, with all hands open and the order of play left aside."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import comb
from random import Random
from typing import NamedTuple

from ...runtime import Game, SetupError, State
from ...runtime.clocks.attempt import HANDS, PLACED
from ...runtime.clocks.cards import SEGMENTS, Card, card, check_deal, read_cards
from ...runtime.clocks.clock import Clock
from ...runtime.clocks.reveal import reenacted
from ...runtime.kernel.phrasebook import ENGLISH, Phrasebook
from ..naming import one_named, what_there_is
from .groups import Halved
from .judge import Judge
from .search import GivenUpError, Layout, Plan, Search

STEPS = 2_000_000  # some seconds of search
_SHORT_TRIES = (30, 1_000)
_LONG_GUESS = 20_000  # steps; a search that guesses first cards is far quicker than one that looks at all
_MOST_GROUPS = 70_000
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


def on_the_table(game: Game, name: str | None) -> State:
    """A state with the named clock, or the only one, laid out. Raises `SetupError`."""
    clocks = {one.name: one for one in game.content.every(Clock)}
    if not name and len(clocks) != 1:
        raise SetupError(f"Say which clock, with --clock.{what_there_is(clocks, 'clock')}")
    return game.start(name=one_named(clocks, "clock", name or next(iter(clocks))).name)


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

    def solve(self, cards: Sequence[Card], rng: Random | None = None) -> Solution:
        """Most deals have a layout that is quick to find, so each arrangement gets a short try first.

        With `rng` it makes only short tries, with a random half of the groups, to find yet another layout.
        """
        judge, plans = self.judge, self._plans.copy()
        check_deal(cards, with_draws=judge.draws)
        by_rank = cache(partial(judge.by_rank, cards))
        share = _SHORT_TRIES[-1] if rng else self.steps // len(plans)
        for largest, steps, guesses in self._rounds(len(cards), share):
            if not plans:
                break
            ranks, groups = by_rank(largest)
            groups = Halved(groups, rng) if rng else groups
            for plan in plans.copy():
                judge.arrange(plan.arrangement)
                judge.deal(cards)
                try:
                    layout = Search(plan, cards, ranks, groups, steps, guesses=guesses).run()
                except GivenUpError:
                    continue
                if layout:
                    assert not judge.verdict(layout), "the runtime rejects the solver's layout"
                    self._plans.sort(key=lambda other: other is not plan)  # it may well suit the next deal
                    return Solution(True, layout, *plan.arrangement, judge.left_aside)
                if largest == len(cards) - _LAST and not (guesses and plan.of_firsts):
                    plans.remove(plan)
        return Solution(None if plans or rng else False)

    def _rounds(self, cards: int, steps: int) -> Iterator[tuple[int, int, bool]]:
        """How many cards a segment may have, the steps for each arrangement, and whether to guess."""
        largest = cards - _LAST
        if not self.judge.is_by_sum:  # every group must be ranked, and there are many large ones
            while sum(comb(cards, size) for size in range(largest + 1)) > _MOST_GROUPS:
                largest -= 1
            yield from ((size, min(steps, _SHORT_TRIES[-1]), True) for size in (2, 3, 4))
        if len(self._plans) > 1 or self._plans[0].of_firsts:
            yield from ((largest, few, True) for few in _SHORT_TRIES if few < steps)
        if self._plans[0].of_firsts and steps > _LONG_GUESS:
            yield largest, _LONG_GUESS, True
        yield largest, steps, False
