"""Lead real games into a trap that the sketch can see."""

from __future__ import annotations

import sys
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, takewhile
from operator import eq
from typing import NamedTuple

from ...runtime import Move, State
from ...runtime.common.endings import Ending
from ...runtime.missions.exploring import ACTION_STEP
from ...runtime.missions.locations import here
from .blaming import Blame, Insight, blame
from .budget import TooManyError
from .challenge import ideal
from .games.exploring import Explorer
from .games.fate import since_fate
from .games.lines import Goal, Line, between_visits, has_won, is_quiet, spread, start_of_the_last_run
from .games.ways_out import WaysOut
from .goals import is_a_win
from .lookout import Lookout
from .prospects import Prospects, Snare
from .prover import Result, Unknown
from .questions import Seating
from .runs import Runs
from .scouting import ANY_GAME, GoalSearch
from .sketch.legs import Target
from .sketch.positions import Position, is_placed, position_of
from .sketch.reach import Terms
from .tracing.program import Halt
from .trapping import surely

CANDIDATES = 3  # that come to nothing, before it gives up on one way of looking
_NEARBY = 200  # states that are tried on the way to a menu, where the sketch can tell
_LOOKS_BACK = 1, 3, sys.maxsize  # menus
_WAITS, _CARELESS_GAMES, _CARELESS_MOVES = 4, 4, 6_000
_SAMPLE = 150  # of the points that games have come to

IsLost = Callable[[Position], bool]


class TrapRecord(NamedTuple):
    """If `only_wins` count as ways out, a trap that a `fateful` block has sprung is none."""

    only_wins: bool
    results: dict[Seating, Result]
    blames: list[Blame]
    wins: Mapping[Seating, Result]

    @property
    def name(self) -> str:
        return "doom" if self.only_wins else "softlock"

    @property
    def way_out(self) -> Terms:
        return Terms(sparing=self.only_wins)

    def is_a_dead_end(self, target: Target) -> bool:
        return target is Halt.DEAD_END and not self.only_wins

    def is_out(self, target: Target) -> bool:
        return is_a_win(target) if self.only_wins else isinstance(target, Ending)


class Snaring:
    def __init__(self, scout: GoalSearch, record: TrapRecord) -> None:
        self.scout, self._prover, self._games, self.record = scout, scout.prover, scout.games, record
        self.prospects = cache(lambda lookout: Prospects(lookout, record.is_out, record.way_out))
        self._steps_of = lru_cache(1)(self._replayed)
        self.runs = Runs(scout, record.wins)
        self._served: Snare | None = None  # the latest that a game has been led into
        self._last_moment: Line | None = None  # of a run that was idled away

    def due(self) -> list[Seating]:
        return [seating for seating in self._prover.seatings if seating not in self.record.results]

    def goal(self, lookout: Lookout, is_lost: IsLost | None = None) -> Goal:
        """That a game is lost: by that test, or else even if nothing more goes wrong."""

        def is_in_a_trap(line: Line) -> bool:
            if line.state.outcome:
                return self._ways_out(lambda state: None, 0).is_stuck(line.state)
            position = position_of(lookout.sketch, line.state)
            return position is not None and (is_lost or self.prospects(lookout).is_stuck)(position)

        return is_in_a_trap

    def _ways_out(self, judge: Callable[[State], bool | None], most: int) -> WaysOut:
        return WaysOut(self._games, judge, most, only_wins=self.record.only_wins)

    def _nearby(self, lookout: Lookout, is_lost: Goal) -> WaysOut:
        """As far as the next menus, at which the sketch can tell."""

        def judge(state: State) -> bool | None:
            return position_of(lookout.sketch, state) and not is_lost(Line(state))

        return self._ways_out(judge, _NEARBY)

    def _since_fate(self, lookout: Lookout, is_lost: Goal, steps: Sequence[Line]) -> Sequence[Line]:
        try:
            return since_fate(self._games, steps, surely(self._nearby(lookout, is_lost).is_lost))
        except TooManyError:  # any of them may be due to fate
            return steps[-1:]

    def play_a_way_out(self, start: Line, goal: Goal) -> Line | None:
        scout, record = self.scout, self.record
        by_idling = None if record.only_wins else scout.idle(start, goal, is_real=False)
        return by_idling or scout.pursue(start, goal, record.is_out, record.way_out, is_real=False)

    # Where to look

    def among_games(self) -> None:
        """Those that have been played for other goals; and, for what costs the win, slips beside one."""
        if not self.due() or not (lookout := self.scout.lookout):
            return
        prover = self._prover
        prover.memory.work_on(self.record.name)
        self._into_the_last_trap(lookout)
        played = (*self._games.novel, *prover.seen[:_SAMPLE])
        own = (line for line in played if line.state.seats in prover.seatings)
        self.among(lookout, chain(self.blunders(lookout) if self.record.only_wins else (), own))
        is_cornered = self.prospects(lookout).is_cornered
        line = self._last_moment
        if line and line.state.seats in self.due() and self.goal(lookout, is_cornered)(line):
            self.spring(lookout, line, is_cornered)

    def among_careless_games(self, lookout: Lookout) -> None:
        """For a trap that takes several steps. They wait on the way to a win, or do all that can be done."""
        is_cornered = self.prospects(lookout).is_cornered
        is_lost, deeds, tries = self.goal(lookout, is_cornered), self.scout.deeds(ANY_GAME), CANDIDATES
        for line in self._careless_games():
            at_rest = deeds.standing_by(line)
            if at_rest and is_lost(at_rest):
                tries -= not self.spring_for_all(lookout, at_rest, is_cornered)
            if not tries or not self.due():
                return

    def _run_to_slip_in(self, seating: Seating) -> list[Line]:
        return self.runs.late_win(seating) or next(self.runs.to_slip_in(seating))

    def start_for_a_trap(self, seating: Seating) -> Line:
        return self._run_to_slip_in(seating)[0] if self.record.only_wins else self._prover.start(seating)

    def _careless_games(self) -> Iterator[Line]:
        prover, seating = self._prover, self.due()[0]
        if self.record.only_wins:
            stops = spread(between_visits(self._run_to_slip_in(seating)), _WAITS)
            yield from filter(None, map(self.runs.at_the_last_moment, stops))
        start = self.start_for_a_trap(seating)
        for _ in range(_CARELESS_GAMES):
            explorer = Explorer(self._games, prover.story, lambda line: False, prover.rng, guesses=True)
            if last := explorer.exhaust(start, _CARELESS_MOVES):
                yield last

    def among(self, lookout: Lookout, lines: Iterable[Line]) -> None:
        prospects, deeds, tries = self.prospects(lookout), self.scout.deeds(ANY_GAME), CANDIDATES
        is_lost = self.goal(lookout, lambda at: prospects.seems_stuck(at) and prospects.is_stuck(at))
        for line in lines:
            if line.state.seats in self.record.results:
                continue
            at_rest = line if is_placed(line.state) else deeds.standing_by(line)
            if at_rest and is_lost(at_rest):
                tries -= not self.spring_for_all(lookout, at_rest)
                if not tries or not self.due():
                    return

    def blunders(self, lookout: Lookout) -> Iterator[Line]:
        """Games that leave the way to a win for a trap."""
        for run in chain(*map(self.runs.to_slip_in, self.due()[:1])):
            # A fresh one for each run, as it learns what is harmless.
            prospects = Prospects(lookout, self.record.is_out, self.record.way_out)
            for line in run:
                for snare in prospects.blunders(line.state) if is_quiet(line.state) else ():
                    found = self.into(lookout, snare, line)
                    if found and not self._is_fated(lookout, found):
                        yield found
            yield from filter(None, self._rash_games(lookout, run))

    def _rash_games(self, lookout: Lookout, run: Sequence[Line]) -> Iterator[Line | None]:
        """One that makes straight for where the run ends, and one that lets the hours go by."""
        start, place = run[0], next(filter(None, (here(one.state) for one in reversed(run))), None)
        if place:
            steps = Snare(place, ACTION_STEP, {}).steps(lookout.sketch)
            yield self.scout.pursue(
                start, lambda line: here(line.state) is place, lambda target: False, ANY_GAME, more=steps
            )
        if lookout.graph.countdown and (line := self.runs.at_the_last_moment(start)):
            self._last_moment = line
            yield line

    def into(self, lookout: Lookout, snare: Snare, start: Line, name: str = "") -> Line | None:
        goal, steps = self.goal(lookout), snare.steps(lookout.sketch)
        pursue = partial(self.scout.pursue, more=steps, by=lookout, name=name)
        line = pursue(start, goal, lambda target: False, ANY_GAME)
        self._served = snare if line else self._served
        return line

    def _into_the_last_trap(self, lookout: Lookout) -> None:
        prover, name, failures = self._prover, self.record.name, Counter[int]()
        for seating in self.due():
            snares = prover.memory.snares.get(name)
            if snares and failures[len(seating)] < CANDIDATES and seating not in self.record.results:
                start = prover.start(seating)
                line = prover.repertoire.performed(name, start, self.goal(lookout))
                if not line:
                    line = self.into(lookout, snares[0], self._start_for(seating, lookout, snares[0]), name)
                if not (line and self.spring(lookout, line)):
                    failures[len(seating)] += 1
                    snares.reverse()

    def _start_for(self, seating: Seating, lookout: Lookout, snare: Snare) -> Line:
        if not self.record.only_wins:
            return self._prover.start(seating)
        is_late = any(one.name in snare.values for one in lookout.sketch.run)
        return (is_late and self.runs.start_of_the_last(seating)) or self.runs.winning(seating)[0]

    # A game that is lost

    def spring_for_all(self, lookout: Lookout, line: Line, is_lost: IsLost | None = None) -> bool:
        """As `spring`, and with games of their own for the seatings that cannot play it after."""
        is_a_trap = self.spring(lookout, line, is_lost)
        self._into_the_last_trap(lookout)
        return is_a_trap

    def spring(
        self, lookout: Lookout, line: Line, is_lost: IsLost | None = None, *, is_dear: bool = False
    ) -> bool:
        """Keep the game, and play it after for the other seatings, unless that `is_dear`.

        Returns whether it is a trap at all.
        """
        prover, (only_wins, results, blames, _), name = self._prover, self.record, self.record.name
        prospects, goal = self.prospects(lookout), self.goal(lookout, is_lost)
        if not self.is_a_trap(lookout, goal, line):
            return False
        steps = self._from_menu_to_menu(lookout, goal, line)
        if not only_wins:  # else it might drop what had made a win possible
            steps = self._from_menu_to_menu(lookout, goal, prover.shortened(steps[-1], goal))
        is_stuck = surely(self._nearby(lookout, goal).is_stuck)
        first = next((one for one in steps[:-1] if is_stuck(one.state)), steps[-1])
        insight = Insight(lookout.sketch.outline, prospects.indices, prospects.ahead, prospects.perils)
        blames.append(found := blame(prover, first, insight, only_wins=only_wins))
        results[line.state.seats] = found.line
        prover.repertoire.learn(name, steps[-1])
        if snares := [*filter(None, [self._served, prospects.snare_of(steps[-1].state)])]:
            prover.memory.snares[name] = snares
        if only_wins and not self.scout.is_small:  # each would need a win of its own, and this is a warning
            results |= dict.fromkeys(self.due(), Unknown(""))
        elif is_dear:
            results |= dict.fromkeys(self.due(), Unknown("a soft-lock has been found for another party"))
        for seating in self.due():
            other = prover.repertoire.performed(name, prover.start(seating), goal, most=1)
            if other and self.is_a_trap(lookout, goal, other):
                results[seating] = other
                blames.append(found._replace(line=other))
        return True

    def _replayed(self, seating: Seating, moves: tuple[Move, ...]) -> list[Line]:
        return [*self._games.replayed(self._prover.start(seating), moves)]

    def _from_menu_to_menu(self, lookout: Lookout, is_lost: Goal, line: Line, back: int = 1) -> list[Line]:
        """The steps to the first menu at which the game is known to be lost, from so many menus before."""
        moves = line.moves()
        steps = self._steps_of(line.state.seats, tuple(moves))
        run = start_of_the_last_run(moves)
        menus = [at for at in range(run, len(steps) - 1) if position_of(lookout.sketch, steps[at].state)]
        first = bisect(menus, False, key=lambda at: is_lost(steps[at]))
        return steps[menus[first - back] if first >= back else run : [*menus, len(steps) - 1][first] + 1]

    def _is_fated(self, lookout: Lookout, lost: Line) -> bool:
        if not self.record.only_wins:
            return False
        steps = self._from_menu_to_menu(lookout, goal := self.goal(lookout), lost)
        return len(self._since_fate(lookout, goal, steps)) == 1 < len(steps)

    def is_a_trap(self, lookout: Lookout, is_lost: Goal, line: Line) -> bool:
        """If only wins count, one was to be had since fate last took a hand. A loss may be slow to show."""
        if not self.record.only_wins or self._is_plain_folly(line):
            return True
        for back in _LOOKS_BACK:
            steps = self._from_menu_to_menu(lookout, is_lost, line, back)
            first, *others = self._since_fate(lookout, is_lost, steps)
            if others and any(self._can_win(first, sparing=one) for one in (True, False)):
                return True
            if first is not steps[0]:
                break
        return False

    def _is_plain_folly(self, lost: Line) -> bool:
        """Whether it has left a game that wins, and has come here by nothing fateful since."""
        seating, moves = lost.state.seats, lost.moves()
        for win in self.runs.known_wins(seating):
            shared = sum(1 for _ in takewhile(bool, map(eq, win, moves)))
            if not start_of_the_last_run([*win[shared:], *moves[shared:]]):
                since = self._steps_of(seating, tuple(moves))[shared + 1 :]
                if all(self._games.link.fateful.isdisjoint(step.ran) for step in since):
                    return True
        return False

    def _can_win(self, line: Line, *, sparing: bool) -> bool:
        """A win may need what `fateful` blocks do, as where it waits for an hour."""
        start, terms = ideal(self._games, line, only_wins=sparing), Terms(sparing=sparing)
        return bool(self.scout.pursue(start, has_won, is_a_win, terms, is_real=False))
