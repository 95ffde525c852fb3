"""Try every way out of a real game, for agents who can always pay."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from ....runtime import ContentError, Move, State
from ....runtime.common.endings import ENDING
from ....runtime.missions.crystals import RETURN_CARD
from ....runtime.missions.rules import mission_of
from ..budget import OutOfReachError, TooManyError
from ..tracing.ideal import (
    bring_all_back,
    can_be_topped_up,
    is_at_the_last_crystal,
    is_between_visits,
    top_up,
    waiving,
    without_control,
)
from ..tracing.program import Halt, halt_for, halt_of
from .lines import Games, Line
from .moves import is_guess


@dataclass(eq=False, slots=True)
class _Node:
    state: State | None  # until its moves have been tried
    has_one: bool | None
    onward: dict[_Node, None] = field(default_factory=dict)
    sources: list[_Node] = field(default_factory=list)

    def leads_out(self) -> None:
        """And so does whatever leads to it."""
        due = [self]
        while due:
            node = due.pop()
            due += node.sources
            node.has_one, node.sources, node.onward = True, [], {}


class WaysOut:
    """`judge` may know whether a state has one. If only wins count, `fateful` lines may be left out."""

    def __init__(
        self, games: Games, judge: Callable[[State], bool | None], most: int, *, only_wins: bool
    ) -> None:
        self._games, self._judge, self._most, self._only_wins = games, judge, most, only_wins
        self._nodes: dict[Hashable, _Node] = {}
        self._waiving = waiving(games.link.mission)

    def is_stuck(self, state: State) -> bool:
        """Raises `OutOfReachError`."""
        if state.outcome:
            return not self._only_wins and halt_of(state, state.outcome) is Halt.DEAD_END
        if is_in_suspense(state):
            return False
        if (cause := state.values[ENDING]) and halt_for(state, cause) is Halt.OUT_OF_CRYSTALS:
            return False  # the game is lost already, and its `failure:` block is being read
        all_back = _changed(state, bring_all_back) if without_control(state) else ()
        return not any(map(self._has_one, (*all_back, state)))

    def is_lost(self, state: State) -> bool:
        """As `is_stuck`; or at a draw, however that falls."""
        return not self._has_one(state) if state.awaits_chance else self.is_stuck(state)

    def _verdict(self, state: State) -> bool | None:
        if outcome := state.outcome:
            return outcome.won if self._only_wins else bool(outcome.ending)
        verdict = self._judge(state)  # it takes whoever has lost control to be back
        return None if verdict and without_control(state) and not is_between_visits(state) else verdict

    def _has_one(self, start: State) -> bool:
        """Breadth first. What it learns is kept for the next state."""
        first = self._node(start)
        queue, seen = deque([first]), {first}
        while queue and first.has_one is None:
            self._games.budget.check()
            if len(seen) > self._most:
                raise TooManyError(f"there are more than {self._most:,} ways on to try")
            if (node := queue.popleft()).has_one is None:
                self._expand(node)
                queue += (new := [one for one in node.onward if one not in seen])
                seen.update(new)
        if first.has_one is None:
            if not self._games.is_complete:
                raise OutOfReachError("it hangs on how a clock is played")
            for node in seen:
                node.has_one = False
        return bool(first.has_one)

    def _node(self, state: State) -> _Node:
        if (key := self._games.key(state)) not in self._nodes:
            verdict = self._verdict(state)
            self._nodes[key] = _Node(state if verdict is None else None, verdict)
        return self._nodes[key]

    def _expand(self, node: _Node) -> None:
        for later in map(self._node, self._onward(node.state) if node.state else ()):
            if later.has_one:
                node.leads_out()
                break
            if later.has_one is None:
                node.onward[later] = None
                later.sources.append(node)
        node.state = None  # only now, as a move may have too many variants

    def _onward(self, state: State) -> Iterator[State]:
        mission = mission_of(state)
        for seat in () if is_at_the_last_crystal(state) else range(len(state.seats)):
            if can_be_topped_up(state, seat):
                yield from _changed(state, partial(top_up, seat=seat))
        steps = [moves for moves in self._games.steps(state, pays=False) if not is_guess(state, moves[0])]
        for_free = state.copy()
        for_free.rules = self._waiving
        for start, moves in product((for_free, state), steps):
            for later in filter(None, self._after(start, moves)):
                later.state.rules = mission
                later.state.values[RETURN_CARD] = min(later.state.values[RETURN_CARD], mission.box)
                yield later.state

    def _after(self, state: State, moves: Sequence[Move]) -> Iterable[Line | None]:
        if self._only_wins:
            return self._games.variants(state, moves)
        return [self._games.after(Line(state), *moves, is_real=False)]


def is_in_suspense(state: State) -> bool:
    """No game counts as stuck here, whatever follows."""
    return state.awaits_chance or is_at_the_last_crystal(state)


def _changed(state: State, change: Callable[[State], None]) -> Iterator[State]:
    """A copy, unless the content cannot go on from there."""
    state = state.copy()
    try:
        change(state)
        state.settle()
    except ContentError:
        return
    yield state
