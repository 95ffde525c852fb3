"""Look for games that have no way out, for the parties of one size."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ...runtime import State
from .budget import TooManyError
from .challenge import challenge_reach, challenge_ways_out
from .games.census import census
from .games.fate import since_fate
from .games.lines import Line, start_of_the_last_run
from .games.ways_out import WaysOut
from .prover import Effort, Prover, Result, may_lead_there
from .questions import TROUBLE, Forecast, Seating, reach, traps
from .tracing.ideal import is_at_the_last_crystal
from .tracing.values import Detail

IsStuck = Callable[[State], bool]


class TrapHunt:
    """If `only_wins` count as ways out, a trap that a `fateful` block has sprung is none."""

    def __init__(self, prover: Prover, results: dict[Seating, Result], *, only_wins: bool) -> None:
        self._prover, self._games, self._results, self._only_wins = prover, prover.games, results, only_wins
        self._name = "doom" if only_wins else "softlock"
        self._outlooks: dict[Seating, Forecast | None] = {}

    def run(self) -> dict[Seating, Forecast | None]:
        """Fills in the results, each with a game that ends at its first point without a way out."""
        shown = self._prover.memory.shown
        shown.setdefault(self._name, shown.get("softlock", set()))
        if self._due() and (unknown := self._prover.with_effort(self._name, self._work)):
            self._results.update(dict.fromkeys(self._due(), unknown))
        return self._outlooks

    def _due(self) -> list[Seating]:
        return [seating for seating in self._prover.seatings if seating not in self._results]

    def _work(self, effort: Effort) -> None:
        outlook = way = None
        with self._prover.trying():
            outlook, way = self._ask(effort.detail)
        ways_out = self._ways_out(outlook, effort.states)
        for seating in self._due():
            line = self._explore(seating, surely(self._ways_out(outlook, 0).is_stuck), way) if way else None
            if not self._note(line, outlook, ways_out):
                self._results[seating] = self._census(seating, ways_out, way, effort.states)
                self._outlooks[seating] = outlook

    def _ask(self, detail: Detail) -> tuple[Forecast, Forecast | None]:
        """The outlook on a way out; and that on the states without a sure one, if any are left."""
        prover, games, only_wins = self._prover, self._games, self._only_wins
        model = prover.model(self._name, detail)
        outlook, doubtful = traps(model, self._due(), only_wins=only_wins, is_enough=self._look_in_games)
        prover.remember(self._name, outlook.model)
        left, way = list[Seating](), None
        if self._due() and doubtful.satisfiable() and not self._look_in_games(outlook):
            rules = TROUBLE._replace(ideal=not detail.follows_crystals)
            left, way = reach(outlook.model, doubtful, rules, self._due())
        safe = [seating for seating in self._due() if seating not in left]
        challenge_reach(games, outlook.foresees, outlook.covers(safe), prover.seen, prover.rng, is_fair=False)
        challenge_ways_out(games, prover.way_out, safe, prover.seen, prover.rng, only_wins=only_wins)
        self._results.update(dict.fromkeys(safe))
        if len(safe) == len(prover.seatings):
            prover.widest = outlook.search
        return outlook, way

    def _ways_out(self, outlook: Forecast | None, most: int) -> WaysOut:
        judge = outlook.judge if outlook else lambda state: None
        return WaysOut(self._games, judge, most, only_wins=self._only_wins)

    def _look_in_games(self, outlook: Forecast) -> bool:
        """Only where the model alone shows that there is no way out. Returns whether that settles all."""
        prover, ways_out = self._prover, self._ways_out(outlook, 0)
        is_trapped = surely(ways_out.is_stuck)
        unsettled = (line for line in prover.seen if line.state.seats not in self._results)
        if first := next((line for line in unsettled if is_trapped(line.state)), None):
            short = prover.polished(self._name, first, lambda line: is_trapped(line.state))
            if self._note(short, outlook, ways_out) or self._note(first, outlook, ways_out):
                for seating in self._due():
                    self._note(self._explore(seating, is_trapped, None), outlook, ways_out)
        return not self._due()

    def _explore(self, seating: Seating, is_stuck: IsStuck, way: Forecast | None) -> Line | None:
        return self._prover.explore(
            seating, self._name, lambda line: is_stuck(line.state), guesses=True, outlook=way
        )

    def _census(self, seating: Seating, ways_out: WaysOut, way: Forecast | None, most: int) -> Line | None:
        def is_a_trap(line: Line) -> bool:
            return ways_out.is_stuck(line.state) and not self._is_excused(self._steps_of(line), ways_out)

        def is_worth(line: Line) -> bool:
            return not (self._only_wins and ways_out.is_stuck(line.state)) and may_lead_there(way)(line)

        start = self._prover.start(seating)
        return census(self._games, start, is_a_trap, most, is_fair=False, is_worth=is_worth, bearings=way)

    def _note(self, line: Line | None, outlook: Forecast | None, ways_out: WaysOut) -> bool:
        """Keep the game as far as its first point without a way out, unless that is excused."""
        if line is None:
            return False
        steps, is_stuck = self._steps_of(line), surely(ways_out.is_stuck)
        first = next((at for at, one in enumerate(steps[:-1]) if is_stuck(one.state)), len(steps) - 1)
        with suppress(TooManyError):
            if not self._is_excused(steps[: first + 1], ways_out):
                self._results[line.state.seats], self._outlooks[line.state.seats] = steps[first], outlook
                return True
        return False

    def _steps_of(self, line: Line) -> list[Line]:
        return [*self._prover.steps_of(line)][start_of_the_last_run(line.moves()) if self._only_wins else 0 :]

    def _is_excused(self, steps: list[Line], ways_out: WaysOut) -> bool:
        """No step has cost the win unless the run could be won since fate last had a hand in it.

        Raises `TooManyError` where that cannot be told.
        """
        if not self._only_wins:
            return False
        *before, _ = since_fate(self._games, steps, ways_out.is_lost)
        doubt = None
        for state in (one.state for one in reversed(before) if one.state.stage is one.state.rules):
            try:
                if not is_at_the_last_crystal(state) and not ways_out.is_lost(state):
                    return False
            except TooManyError as error:
                doubt = error
        if doubt:
            raise doubt
        return True


def surely(is_stuck: IsStuck) -> IsStuck:
    """False where that cannot be told, as within a clock."""

    def is_stuck_for_sure(state: State) -> bool:
        try:
            return state.stage is state.rules and is_stuck(state)
        except TooManyError:
            return False

    return is_stuck_for_sure
