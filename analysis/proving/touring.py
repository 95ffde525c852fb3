"""Play games that come by each location, card, item, option and ending."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from operator import is_

from ...runtime import CHANCE
from ...runtime.kernel.machine import TABLE
from ...runtime.missions.agents import HELD
from ...runtime.missions.exploring import ACTION_STEP, EXPLORE
from ...runtime.missions.transition import TRANSITION
from .games.lines import Line, is_at_a_menu
from .lookout import Lookout
from .marks import Mark
from .planning.handling import Handling
from .prover import Result
from .questions import Seating
from .scouting import ANY_GAME, GoalSearch, by_party
from .sketch.threads import Thread

_FAILURES = 3  # parties that may look for one mark in vain


class Tour:
    def __init__(self, scout: GoalSearch, wins: Mapping[Seating, Result]) -> None:
        self._scout, self._prover, self._games, self._wins = scout, scout.prover, scout.games, wins
        self._toured, self._novel = set[object](), 0  # what has been tried, and beside how many novel games
        self._failures = Counter[Mark]()
        self._stops = cache(self._stops_of)

    def beside_the_win(self) -> None:
        """And by letting time run out, from the start and from near the win."""
        self._prover.memory.work_on("marks")
        starts = [self._prover.start(self._prover.seatings[0])]
        if win := next((one for one in self._wins.values() if type(one) is Line), None):
            self._tour(win)
            starts += self._stops(win.state.seats)[-2:-1] if self._games.unseen else []
        for start in starts:
            if self._games.unseen and (
                line := self._scout.idle(start, lambda line: bool(line.state.outcome))
            ):
                self._tour(line)

    def by_plans(self) -> None:
        """One game for each mark that is left."""
        self._prover.memory.work_on("marks")
        for orders in by_party(self._prover.seatings):
            if not self._games.unseen or not (lookout := self._scout.lookout):
                return
            latest = None
            for mark in self._worth_a_try(lookout, orders):
                if found := self._come_by(lookout, mark, orders[0], latest):
                    self._tour(found)
                self._failures[mark] += not found
                latest = found if found and not found.state.outcome else None

    def _worth_a_try(self, lookout: Lookout, orders: Sequence[Seating]) -> Iterator[Mark]:
        """The nearest first. After a failure, other hosts may have other ways."""
        unseen, seatings = self._games.unseen, self._prover.seatings
        for mark in lookout.closure(seatings, ANY_GAME).reached:
            if type(mark) is Mark and mark.sign in unseen and self._failures[mark] < _FAILURES:
                bounds = (
                    self._scout.quick_bounds(lookout, lambda: seatings, ANY_GAME)
                    if self._failures[mark]
                    else ()
                )
                if mark in lookout.closure(orders, ANY_GAME).reached and all(
                    bound.may_come_to(partial(is_, mark), orders) for bound in bounds
                ):
                    yield mark

    def _come_by(self, lookout: Lookout, mark: Mark, seating: Seating, latest: Line | None) -> Line | None:
        """From the nearest point of the party's win or of the latest game, and else from the start."""
        start, is_it = self._prover.start(seating), partial(is_, mark)
        nearest = lookout.nearest([*filter(None, [latest]), start, *self._stops(seating)], is_it, ANY_GAME)
        for line in [nearest, start] if nearest and nearest is not start else [start]:
            if found := self._scout.pursue(
                line, lambda _: mark.sign not in self._games.unseen, is_it, ANY_GAME
            ):
                return found
        return None

    def _stops_of(self, seating: Seating) -> list[Line]:
        """Where its winning game stands between two visits."""
        win = self._wins.get(seating)
        steps = self._games.replayed(self._prover.start(seating), win.moves() if type(win) is Line else ())
        return [
            one for one in steps if is_at_a_menu(one.state) and one.state.question(TABLE)[0] is TRANSITION
        ]

    def _tour(self, line: Line) -> None:
        """Try, beside a game, whatever it has passed by that may show something new."""
        games = self._games
        if not games.unseen or not (lookout := self._scout.lookout):
            return
        for step in games.replayed(self._prover.start(line.state.seats), line.moves()):
            self._try_beside(lookout.handling, step)
        while self._novel < len(games.novel):
            self._novel += 1
            self._try_beside(lookout.handling, games.novel[self._novel - 1])

    def _try_beside(self, handling: Handling, line: Line) -> None:
        state = line.state
        if not state.outcome and state.floor is None and state.stage is state.rules:
            if state.question(TABLE)[0] is ACTION_STEP:
                self._try_the_cards(handling, line)
            elif state.awaits_chance:
                self._try_the_draws(handling, line)

    def _try_the_draws(self, handling: Handling, line: Line) -> None:
        """Of the table's, as for the random events at the end of a round."""
        is_first = not line.past or line.past.moves[-1].seat != CHANCE
        key = frozenset(line.state.moves()), line.state.stacks[TABLE], self._prover.story.key(line.state)
        if is_first and self._has_unseen(handling, None) and key not in self._toured:
            self._toured.add(key)
            for _ in self._scout.deeds(ANY_GAME).outcomes(line):
                pass

    def _has_unseen(self, handling: Handling, thread: Thread | None) -> bool:
        return any(mark.sign in self._games.unseen for mark in handling.marks(thread))

    def _try_the_cards(self, handling: Handling, line: Line) -> None:
        state, deeds = line.state, self._scout.deeds(ANY_GAME)
        readers = {state.values[HELD + seat]: seat for seat in state.stacks if seat != TABLE}
        offered = {move.arguments[0] for move in state.moves() if move.verb == EXPLORE.verb}
        for thread in handling.threads_at(state):
            is_open = not thread.card or thread.card in offered or thread.card in readers
            if is_open and self._has_unseen(handling, thread):
                seat = readers.get(thread.card) if thread.card else None
                if (key := handling.situation(thread, state, seat is None)) not in self._toured:
                    self._toured.add(key)
                    for _ in (
                        handling.outcomes(deeds, line, thread) if seat is None else deeds.outcomes(line, seat)
                    ):
                        if not self._has_unseen(handling, thread):
                            break
