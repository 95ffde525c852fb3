"""The order in which the questions are put: games first, then the sketch, and last the full model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import groupby

from ...runtime import ContentError, Game
from .blaming import Blame, blame, insight_of
from .budget import USUAL_BUDGET, Budget, OutOfReachError
from .games.lines import Games, Line, StoppedGame
from .goals import WIN, Query, coming_by, settling, stopping
from .marks import Mark
from .prover import Hints, Prover, Result, Unknown
from .questions import Seating
from .scouting import GoalSearch
from .snaring import Snaring, TrapRecord
from .sweeping import Sweep
from .tracing.linking import TracingLinker
from .trapping import TrapHunt

PENDING = "the proof has not got that far"
STOP = "stop"

_PATIENCE = 12  # games in a row that come by nothing new
_LEAST_TIME_FOR_DOOM = 5.0  # seconds. Or twice as long as all the rest, or what is beyond the usual budget


class Inquiry:
    """`report` is told the name of the question in hand, whenever the work moves on."""

    def __init__(
        self,
        game: Game,
        seatings: Sequence[Seating],
        budget: Budget,
        report: Callable[[str], None],
        *,
        reachability: bool,
    ) -> None:
        self._budget, self.link = budget, TracingLinker(game)
        self.games = games = Games(
            self.link, list(self.link.marks.values()) if reachability else [], self._budget
        )
        self.wins, self.traps, self.dooms = (dict[Seating, Result]() for _ in range(3))
        self.blames: list[Blame] = []
        self._softlocks = TrapRecord(False, self.traps, self.blames, self.wins)
        self._dooms = TrapRecord(True, self.dooms, self.blames, self.wins)
        self.memory, self.unsettled = (
            Hints(games, report),
            Unknown(PENDING),
        )  # stands for each missing result
        self._ruled_out = defaultdict[Hashable, set[Prover]](set)  # of a claim, a mark or `STOP`
        self._doubts: dict[Hashable, str] = {}
        self._questions: dict[Hashable, Query] = {STOP: stopping(games)}
        self._questions |= {claim: settling(games, claim) for claim in self.link.mission.claims}
        startable = filter(self._can_start, seatings)
        self._scouts = [
            GoalSearch(Prover(games, list(some), self.memory)) for _, some in groupby(startable, len)
        ]

    def _can_start(self, seating: Seating) -> bool:
        try:
            self.games.start(seating)
        except ContentError as error:
            self.games.stops.setdefault(error.place, StoppedGame(None, None, error, seating))
            self.wins[seating] = self.traps[seating] = None
            return False
        return True

    def doubt(self, what: Hashable) -> str:
        """Why it is not ruled out for every seating."""
        if len(self._ruled_out[what]) == len(self._scouts):
            return ""
        return self._doubts.get(what, self.unsettled.reason)

    def hangs_on(self) -> str:
        return self.memory.hangs_on(self.link)

    def settle_all(self) -> None:
        self.memory.work_on(WIN.name)
        with suppress(OutOfReachError):
            if self._scouts and (line := self._scouts[0].prover.quick_win()):
                self.wins[line.state.seats] = line
        self._in_turn(
            self._win_by_a_few_games,
            self._marks_by_games,
            self._traps_by_games,
            self._traps_by_the_sketch,
            self._questions_by_the_sketch,
            self._marks_by_the_sketch,
            self._win_by_games,
            self._win_by_the_sketch,
            self._by_exploring,
            self._by_the_full_model,
        )
        if self.unsettled.reason == PENDING:
            self._settle_doom(max(2 * self._budget.worked, self._budget.seconds - USUAL_BUDGET))

    def _settle_doom(self, seconds: float) -> None:
        """If the diagrams of the smallest parties take half the time, the rest will not do for the others."""

        def by_diagrams(scout: GoalSearch) -> None:
            is_one_of_several = scout is self._scouts[0] and len(self._scouts) > 1
            with self._budget.limited(
                max(_LEAST_TIME_FOR_DOOM, seconds / 2 if is_one_of_several else seconds)
            ):
                self._doom_by_diagrams(scout)

        with self._budget.limited(max(_LEAST_TIME_FOR_DOOM, seconds)):
            self._in_turn(self._doom_by_games, by_diagrams)

    def find_wins(self) -> None:
        self._in_turn(self._win_by_games)

    def settle_marks(self) -> None:
        self.memory.work_on("marks")
        self._in_turn(
            self._marks_by_games, self._marks_by_the_sketch, self._wander, self._marks_by_the_full_model
        )

    def _in_turn(self, *stages: Callable[[GoalSearch], None]) -> None:
        """Each stage is for every size of party, in case the budget runs out."""
        try:
            for stage in stages:
                for scout in self._scouts:
                    stage(scout)
        except OutOfReachError as error:
            self.unsettled = Unknown(f"{error}{self.memory.hangs_on(self.link)}")

    def _open(self, scout: GoalSearch) -> dict[Hashable, Query]:
        """The questions that no game has answered, and that are not ruled out for these parties."""
        prover = scout.prover
        start = prover.start(prover.seatings[0])
        return {
            what: one
            for what, one in self._questions.items()
            if prover not in self._ruled_out[what] and not one.goal(start)
        }

    def _open_marks(self, scout: GoalSearch) -> list[Mark]:
        return [mark for mark in self.games.unseen.values() if scout.prover not in self._ruled_out[mark]]

    # The stages

    def _win_by_games(self, scout: GoalSearch) -> None:
        scout.look_for(WIN, self.wins, one_is_enough=False)

    def _win_by_a_few_games(self, scout: GoalSearch) -> None:
        """A win that is hard to find is not to hold up the other verdicts."""
        scout.look_for(WIN, self.wins, one_is_enough=False, is_patient=False)

    def _traps_by_games(self, scout: GoalSearch) -> None:
        Snaring(scout, self._softlocks).among_games()

    def _marks_by_games(self, scout: GoalSearch) -> None:
        wins = (self.wins.get(seating) for seating in scout.prover.seatings)
        scout.look_for_marks(next((one for one in wins if type(one) is Line), None))

    def _win_by_the_sketch(self, scout: GoalSearch) -> None:
        scout.rule_out(WIN, self.wins)

    def _traps_by_the_sketch(self, scout: GoalSearch) -> None:
        scout.rule_out(WIN, self.wins, quickly=True)
        if any(self.traps.values()):  # larger parties may have shown a way into it
            self._traps_by_games(scout)
        Sweep(scout, self._softlocks).run()

    def _questions_by_the_sketch(self, scout: GoalSearch) -> None:
        for what, question in self._open(scout).items():
            scout.settle(question, results := dict[Seating, Result]())
            if len(results) == len(scout.prover.seatings) and not any(results.values()):
                self._ruled_out[what].add(scout.prover)

    def _marks_by_the_sketch(self, scout: GoalSearch) -> None:
        for mark in scout.out_of_reach(self._open_marks(scout)):
            self._ruled_out[mark].add(scout.prover)

    def _by_exploring(self, scout: GoalSearch) -> None:
        prover = scout.prover
        for seating in [one for one in prover.seatings if one not in self.wins]:
            is_hopeful = any(self.wins.values())  # what one seating can do, the next mostly can too
            tries = (
                prover.explore(seating, WIN.name, WIN.goal, guesses=False)
                for _ in range(_PATIENCE // 2 if is_hopeful else 1)
            )
            if not (line := next(filter(None, tries), None)):
                break
            self.wins[seating] = line
        self._wander(scout)

    def _wander(self, scout: GoalSearch) -> None:
        prover = scout.prover
        if self._open_marks(scout) or self._open(scout) or not self.traps.keys() >= set(prover.seatings):
            prover.wander(_PATIENCE)

    def _by_the_full_model(self, scout: GoalSearch) -> None:
        prover = scout.prover
        prover.can_reach(WIN, self.wins, one_is_enough=False)
        self._hunt(prover, self._softlocks)
        for what, question in self._open(scout).items():
            self._settle([what], prover, question)
        self._marks_by_the_full_model(scout)
        prover.forget()

    def _marks_by_the_full_model(self, scout: GoalSearch) -> None:
        """All at once, until the diagrams find one within reach that no game comes to."""
        prover, marks = scout.prover, list[Mark]()
        while marks != (marks := self._open_marks(scout)) and marks:
            self._settle(marks, prover, coming_by(self.games, marks))
        for mark in marks:
            if prover in self._ruled_out[mark.within]:
                self._ruled_out[mark].add(prover)
            elif mark.sign in self.games.unseen:
                self._doubts.pop(mark, None)
                self._settle([mark], prover, coming_by(self.games, [mark]))

    def _settle(self, things: Sequence[Hashable], prover: Prover, question: Query) -> None:
        results: dict[Seating, Result] = {}
        if not question.goal(prover.start(prover.seatings[0])):
            prover.can_reach(question, results, one_is_enough=True)
        for what in things if results else ():
            if unknown := next((one for one in results.values() if type(one) is Unknown), None):
                self._doubts.setdefault(what, unknown.reason)
            elif all(one is None for one in results.values()):
                self._ruled_out[what].add(prover)

    def _hunt(self, prover: Prover, record: TrapRecord) -> None:
        only_wins, results, _, _ = record
        for seating, outlook in TrapHunt(prover, results, only_wins=only_wins).run().items():
            if type(line := results[seating]) is Line:
                self.blames.append(
                    blame(prover, line, insight_of(outlook) if outlook else None, only_wins=only_wins)
                )
                results[seating] = self.blames[-1].line

    def _doom_by_games(self, scout: GoalSearch) -> None:
        prover = scout.prover
        for seating in prover.seatings:
            if type(self.wins[seating]) is not Line or self.traps[seating] is not None:
                self.dooms[seating] = Unknown("")  # the graver fault comes first
            elif not self.link.can_be_lost:
                self.dooms[seating] = None
        if scout is self._scouts[0] or any(type(one) is Line for one in self.dooms.values()):
            Snaring(scout, self._dooms).among_games()

    def _doom_by_diagrams(self, scout: GoalSearch) -> None:
        if scout is not self._scouts[0] and self._dooms.name in self.memory.snares:  # it may be new
            Snaring(scout, self._dooms).among_games()
        Sweep(scout, self._dooms).run()
        self._hunt(scout.prover, self._dooms)
        scout.prover.forget()
