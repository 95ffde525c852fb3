"""Runs that come to a win, beside which a slip may cost it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import groupby

from ...runtime import Move
from ...runtime.missions.mission import next_run
from .games.lines import Line, has_won, is_in_a_later_run, run_of, start_of_the_last_run
from .goals import is_a_win
from .planning.planner import GREAT_EFFORT
from .prover import Result
from .questions import Seating
from .scouting import GoalSearch
from .sketch.reach import Terms

_MOST_RUNS = 8  # that are idled away to come to the last


class Runs:
    """Each is given step by step."""

    def __init__(self, scout: GoalSearch, wins: Mapping[Seating, Result]) -> None:
        self._scout, self._games, self._wins = scout, scout.games, wins
        self.winning, self.late_win = lru_cache(1)(self._winning), lru_cache(1)(self._late_win)
        self._late_wins: dict[Seating, Line] = {}

    def to_slip_in(self, seating: Seating) -> Iterator[list[Line]]:
        """Where a block begins run after run, a slip may cost the win only in the last."""
        yield from reversed([[*steps] for _, steps in groupby(self.winning(seating), run_of)])
        if late := self.late_win(seating):
            yield late

    def _late_win(self, seating: Seating) -> list[Line]:
        """In the last run, if the party's own win is in an earlier one."""
        start = self.start_of_the_last(seating)
        pursue = partial(self._scout.pursue, name="a late win", effort=GREAT_EFFORT)
        if not start or not (win := pursue(start, has_won, is_a_win, Terms())):
            return []
        self._late_wins[seating] = win
        return [*self._games.replayed(start, win.moves(start))]

    def known_wins(self, seating: Seating) -> list[list[Move]]:
        return [
            one.moves()
            for one in (self._wins.get(seating), self._late_wins.get(seating))
            if type(one) is Line
        ]

    def _winning(self, seating: Seating) -> list[Line]:
        """Since the players last started over. Without a win, only the start."""
        start, win = self._scout.prover.start(seating), self._wins.get(seating)
        moves = win.moves() if type(win) is Line else []
        return [*self._games.replayed(start, moves)][start_of_the_last_run(moves) :]

    def start_of_the_last(self, seating: Seating) -> Line | None:
        """With all that the party's win has kept. `None` if the runs never end, or the win is in the last."""
        if not self._games.link.words[next_run]:
            return None
        steps = self.winning(seating)
        line = first = next(one for one in steps if run_of(one) == run_of(steps[-1]))
        for _ in range(_MOST_RUNS):
            if not (later := self._scout.idle(line, partial(is_in_a_later_run, line))):
                return None if line is first else line
            line = later
        return None

    def at_the_last_moment(self, start: Line) -> Line | None:
        """The last point of a run in which the group only lets the hours go by."""
        is_over = partial(is_in_a_later_run, start)
        points = reversed(self._scout.idled(start, is_over))
        return next((line for line in points if not line.state.outcome and not is_over(line)), None)
