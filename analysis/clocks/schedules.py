"""The orders in which the segments can get their cards, under rules that compare turns across segments.

The rules are shown cards whose turn is left open. Where one asks about it, each answer is tried.
"""

import operator
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from random import Random
from typing import Any, NamedTuple, TypeAlias

from ...runtime.clocks import reads
from ...runtime.clocks.cards import SEGMENTS
from .effort import GivenUpError
from .judge import Extent, Judge, Ruling
from .unknown import with_turn

Schedule: TypeAlias = tuple[int, ...]  # the segment of each turn

_MOST_SCHEDULES, _MOST_STEPS = 60, 250_000
_STEPS_PER_CASE = 12
_OF_VALUES = {"value", "total", "suit", "first", "last", "face_up"}


class _Case(NamedTuple):
    """What is taken to hold of the cards, which are numbered from segment 1 on."""

    turns: tuple[frozenset[int], ...]  # that each may have
    earlier: frozenset[tuple[int, int]]  # pairs of cards


class _ForkError(Exception):
    """The answer differs between the cases that are its arguments."""


class _OpenTurn:
    def __init__(self, case: _Case, card: int) -> None:
        self._case, self._card = case, card

    def _is(self, test: Callable[[int], bool]) -> bool:
        turns, earlier = self._case
        fitting = frozenset(filter(test, turns[self._card]))
        if fitting and fitting != turns[self._card]:
            parts = fitting, turns[self._card] - fitting
            raise _ForkError(
                *(_Case((*turns[: self._card], one, *turns[self._card + 1 :]), earlier) for one in parts)
            )
        return bool(fitting)

    def _compared(self, other: Any, how: Callable[[int, int], bool]) -> bool:
        if not isinstance(other, _OpenTurn):
            return self._is(lambda turn: how(turn, other))
        (turns, earlier), pair = self._case, (self._card, other._card)
        if self._card == other._card or how(0, 1) == how(1, 0):
            return how(*pair)
        for (first, second), answer in ((pair, how(0, 1)), (pair[::-1], how(1, 0))):
            if (first, second) in earlier or max(turns[first]) <= min(turns[second]):
                return answer
        raise _ForkError(*(_Case(turns, earlier | {(one, two)}) for one, two in (pair, pair[::-1])))

    def __index__(self) -> int:
        first = min(self._case.turns[self._card])
        self._is(first.__eq__)
        return first

    def __lt__(self, other: object) -> bool:
        return self._compared(other, operator.lt)

    def __le__(self, other: object) -> bool:
        return self._compared(other, operator.le)

    def __gt__(self, other: object) -> bool:
        return self._compared(other, operator.gt)

    def __ge__(self, other: object) -> bool:
        return self._compared(other, operator.ge)

    def __eq__(self, other: object) -> bool:
        return self._compared(other, operator.eq)

    def __hash__(self) -> int:
        return int(self)

    def __add__(self, other: Any) -> int:
        return int(self) + int(other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> int:
        return int(self) - int(other)

    def __rsub__(self, other: Any) -> int:
        return int(other) - int(self)

    def __neg__(self) -> int:
        return -int(self)

    def __abs__(self) -> int:
        return int(self)


def rulings_on_order(judge: Judge) -> list[Ruling]:
    """Those that read turns beyond their own segment, and nothing of what the cards are."""
    return [
        one
        for one in judge.rulings(judge.standing.dial, Extent.PLAY)
        if reads.Read(reads.ELSEWHERE, "turn") in one.rule.reads
        and not {read.what for read in one.rule.reads} & _OF_VALUES
    ]


def schedules(
    judge: Judge, ways: Sequence[Sequence[int]], open_to: Sequence[frozenset[int]]
) -> tuple[list[Schedule], bool]:
    """Some of those for these numbers of cards, the most even first; and whether there are no others."""
    last_step, rng = judge.effort.steps + _MOST_STEPS, Random(0)
    even_first = sorted(ways, key=lambda sizes: sum(size * size for size in sizes))
    pending = deque(_with_sizes(judge, sizes, open_to, rng, last_step) for sizes in even_first)
    found: list[Schedule] = []
    try:
        while pending and len(found) < _MOST_SCHEDULES:
            if schedule := next(pending[0], None):
                found.append(schedule)
                pending.rotate(-1)
            else:
                pending.popleft()
    except GivenUpError:
        return found, False
    return found, not pending


def _with_sizes(
    judge: Judge, sizes: Sequence[int], open_to: Sequence[frozenset[int]], rng: Random, last_step: int
) -> Iterator[Schedule]:
    cards = [range(first, end) for first, end in pairwise(accumulate(sizes, initial=0))]
    turns = [frozenset(turn for turn, some in enumerate(open_to, 1) if at in some) for at in SEGMENTS]
    in_segments = frozenset(
        (one, later) for some in cards for one in some for later in range(one + 1, some.stop)
    )
    pending = [_Case(tuple(turns[at] for at, some in enumerate(cards) for _ in some), in_segments)]
    rulings = rulings_on_order(judge)
    while pending:
        judge.effort.steps += _STEPS_PER_CASE
        if judge.effort.steps > last_step:
            raise GivenUpError
        if not (case := _narrowed(pending.pop())):
            continue
        layout = [tuple(with_turn(_OpenTurn(case, one)) for one in some) for some in cards]
        try:
            if judge.may_allow(rulings, layout):
                yield from _orders(case, cards, (), set(), rng)
        except _ForkError as fork:
            pending += reversed(fork.args)


def _narrowed(case: _Case) -> _Case | None:
    turns, before = list(case.turns), None
    while turns != before:
        before = turns.copy()
        for first, second in case.earlier:
            if not (turns[first] and turns[second]):
                return None
            if (least := min(turns[first])) >= min(turns[second]):
                turns[second] = frozenset(turn for turn in turns[second] if turn > least)
            if turns[second] and (most := max(turns[second])) <= max(turns[first]):
                turns[first] = frozenset(turn for turn in turns[first] if turn < most)
        taken = [turn for some in turns if len(some) == 1 for turn in some]
        if len(set(taken)) < len(taken):
            return None
        turns = [some if len(some) == 1 else some.difference(taken) for some in turns]
    return case._replace(turns=tuple(turns)) if all(turns) else None


def _orders(
    case: _Case, cards: Sequence[range], played: tuple[int, ...], dead: set[frozenset[int]], rng: Random
) -> Iterator[Schedule]:
    if len(played) == len(case.turns):
        yield tuple(next(at for at in SEGMENTS if one in cards[at - 1]) for one in played)
        return
    waiting = {second for first, second in case.earlier if first not in played}.union(played)
    ready = [one for one, turns in enumerate(case.turns) if len(played) + 1 in turns and one not in waiting]
    is_dead = True
    for one in rng.sample(ready, len(ready)) if frozenset(played) not in dead else ():
        for schedule in _orders(case, cards, (*played, one), dead, rng):
            is_dead = False
            yield schedule
    if is_dead:
        dead.add(frozenset(played))
