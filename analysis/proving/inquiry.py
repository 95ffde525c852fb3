"""The order in which the questions are put: games first, then the sketch, and last the full model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial

from ...runtime import ContentError, Game
from .blaming import Blame, blame, insight_of
from .budget import TOO_LONG, USUAL_BUDGET, Budget, OutOfReachError, OutOfTimeError
from .games.lines import Games, Line, StoppedGame
from .goals import WIN, Query, coming_by, settling, stopping
from .marks import Mark
from .prover import Hints, Prover, Result, Unknown
from .questions import Seating
from .racing import Races
from .scouting import Depth, GoalSearch, by_size
from .snaring import Snaring, TrapRecord
from .sweeping import Sweep
from .touring import Tour
from .tracing.linking import TracingLinker
from .trapping import TrapHunt

PENDING = "the proof has not got that far"
STOP = "stop"

_PATIENCE = 12  # games in a row that come by nothing new
# Seconds for the steps that cost the win. Or as long as all the rest, or what is beyond the usual budget.
_TIME_FOR_DOOM = 15.0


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
        # The sizes of party, for a claim, a mark or `STOP`.
        self._ruled_out = defaultdict[Hashable, set[int]](set)
        self._doubts: dict[Hashable, str] = {}
        self._questions: dict[Hashable, Query] = {STOP: stopping(games)}
        self._questions |= {claim: settling(games, claim) for claim in self.link.mission.claims}
        self._seatings = [*filter(self._can_start, seatings)]
        self._sizes = {*map(len, self._seatings)}
        self._scout = GoalSearch(Prover(games, self._seatings, self.memory))
        self._tour, self._snaring = Tour(self._scout, self.wins), Snaring(self._scout, self._softlocks)
        self._slips, self._races = Snaring(self._scout, self._dooms), Races(self._scout)
        self._sweep = Sweep(self._snaring, self._races).work()

    @cached_property
    def _provers(self) -> list[Prover]:
        """One for each size of party."""
        return [*map(self._scout.prover.only_for, by_size(self._seatings))]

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
        if self._ruled_out[what] == self._sizes:
            return ""
        return self._doubts.get(what, self.unsettled.reason)

    def hangs_on(self) -> str:
        return self.memory.hangs_on(self.link)

    def settle_all(self) -> None:
        self.memory.work_on(WIN.name)
        self._in_turn(
            self._win_at_a_glance,
            self._win_by_a_few_games,
            self._tour.beside_the_win,
            self._snaring.among_games,
            self._tour.by_short_plans,
            self._snaring.among_games,
            self._traps_by_the_sketch,
            partial(self._questions_by_the_sketch, Depth.MODEST),
            partial(self._win_by_the_sketch, Depth.MODEST),
            self._win_by_games,
            self._doom_before_the_marks,
            self._marks_with_modest_effort,
            self._traps_at_any_cost,
            partial(self._win_by_the_sketch, Depth.FULL),
            partial(self._questions_by_the_sketch, Depth.FULL),
            partial(self._marks_by_the_sketch, Depth.FULL),
            self._for_each_size(self._by_exploring),
            self._for_each_size(self._by_the_full_model),
            self._settle_doom,
        )

    def _doom_before_the_marks(self) -> None:
        """In a long mission, the last few of those may use up the budget."""
        if not self._scout.is_small and all(one in self.wins and one in self.traps for one in self._seatings):
            self._settle_doom()

    def _settle_doom(self) -> None:
        budget = self._budget
        try:
            with budget.limited(max(_TIME_FOR_DOOM, budget.worked, budget.seconds - USUAL_BUDGET)):
                if not self.dooms:
                    self._doom_by_games()
                    self._doom_by_the_sketch()
                    self._for_each_size(self._doom_by_the_full_model)()
        except OutOfReachError as error:
            unknown = Unknown(f"{error}{self.hangs_on()}")
            self.dooms |= {one: unknown for one in self._seatings if one not in self.dooms}
            budget.check()

    def find_wins(self) -> None:
        self._in_turn(self._win_by_games)

    def settle_marks(self) -> None:
        self.memory.work_on("marks")
        self._in_turn(
            self._tour.beside_the_win,
            self._tour.by_short_plans,
            self._marks_with_modest_effort,
            partial(self._marks_by_the_sketch, Depth.FULL),
            self._for_each_size(self._wander),
            self._for_each_size(self._marks_by_the_full_model),
        )

    def _in_turn(self, *stages: Callable[[], None]) -> None:
        try:
            for stage in stages if self._seatings else ():
                stage()
        except OutOfReachError as error:
            self.unsettled = Unknown(f"{error}{self.memory.hangs_on(self.link)}")

    def _for_each_size(self, stage: Callable[[Prover], None]) -> Callable[[], None]:
        def work() -> None:
            for prover in self._provers:
                stage(prover)

        return work

    def _is_open(self, what: Hashable, prover: Prover) -> bool:
        return not self._ruled_out[what].issuperset(map(len, prover.seatings))

    def _rule_out(self, what: Hashable, seatings: Sequence[Seating]) -> None:
        self._ruled_out[what].update(map(len, seatings))

    def _open(self, prover: Prover) -> dict[Hashable, Query]:
        """The questions that no game has answered, and that are not ruled out for these parties."""
        start = prover.start(prover.seatings[0])
        questions = self._questions.items()
        return {what: one for what, one in questions if self._is_open(what, prover) and not one.goal(start)}

    def _open_marks(self, prover: Prover) -> list[Mark]:
        return [mark for mark in self.games.unseen.values() if self._is_open(mark, prover)]

    # By games and by the sketch

    def _win_at_a_glance(self) -> None:
        if line := self._scout.prover.quick_win():
            self.wins[line.state.seats] = line

    def _win_by_games(self) -> None:
        self._scout.look_for(WIN, self.wins, one_is_enough=False)

    def _win_by_a_few_games(self) -> None:
        """A win that is hard to find is not to hold up the other verdicts."""
        self._scout.look_for(WIN, self.wins, one_is_enough=False, is_patient=False)

    def _win_by_the_sketch(self, depth: Depth) -> None:
        self._scout.rule_out(WIN, self.wins, depth)

    def _traps_by_the_sketch(self) -> None:
        self._scout.rule_out(WIN, self.wins, Depth.QUICK)
        next(self._sweep, None)

    def _traps_at_any_cost(self) -> None:
        for _ in self._sweep:
            pass

    def _questions_by_the_sketch(self, depth: Depth) -> None:
        for what, question in self._open(self._scout.prover).items():
            results: dict[Seating, Result] = {
                one: None for one in self._seatings if len(one) in self._ruled_out[what]
            }
            if depth is Depth.FULL:
                self._scout.rule_out(question, results, depth)
            else:
                self._scout.settle(question, results, self._races.games())
            for seatings in by_size(self._seatings):
                if all(one in results and results[one] is None for one in seatings):
                    self._rule_out(what, seatings)

    def _marks_by_the_sketch(self, depth: Depth) -> None:
        for mark in self._scout.out_of_reach(self._open_marks(self._scout.prover), depth):
            self._rule_out(mark, self._seatings)

    def _marks_with_modest_effort(self) -> None:
        self._marks_by_the_sketch(Depth.SLIGHT)
        with self._scout.glance():
            self._marks_by_the_sketch(Depth.MODEST)
        self._tour.by_long_plans(partial(self._is_open, prover=self._scout.prover))
        self._marks_by_the_sketch(Depth.MODEST)

    def _doom_by_games(self) -> None:
        for seating in self._seatings:
            if type(self.wins[seating]) is not Line or self.traps[seating] is not None:
                self.dooms[seating] = Unknown("")  # the graver fault comes first
            elif not self.link.can_be_lost:
                self.dooms[seating] = None
        self._slips.among_games()

    def _doom_by_the_sketch(self) -> None:
        for _ in Sweep(self._slips, self._races).work():
            pass

    # For the parties of one size

    def _by_exploring(self, prover: Prover) -> None:
        for seating in [one for one in prover.seatings if one not in self.wins]:
            is_hopeful = any(self.wins.values())  # what one seating can do, the next mostly can too
            tries = (
                prover.explore(seating, WIN.name, WIN.goal, guesses=False)
                for _ in range(_PATIENCE // 2 if is_hopeful else 1)
            )
            if not (line := next(filter(None, tries), None)):
                break
            self.wins[seating] = line
        self._wander(prover)

    def _wander(self, prover: Prover) -> None:
        if self._open_marks(prover) or self._open(prover) or not self.traps.keys() >= set(prover.seatings):
            prover.wander(_PATIENCE)

    def _by_the_full_model(self, prover: Prover) -> None:
        prover.can_reach(WIN, self.wins, one_is_enough=False)
        self._hunt(prover, self._softlocks)
        for what, question in self._open(prover).items():
            self._settle([what], prover, question)
        self._marks_by_the_full_model(prover)
        prover.forget()

    def _marks_by_the_full_model(self, prover: Prover) -> None:
        """All at once, until the diagrams find one within reach that no game comes to."""
        marks = list[Mark]()
        while marks != (marks := self._open_marks(prover)) and marks:
            self._settle(marks, prover, coming_by(self.games, marks))
        for mark in marks:
            if not self._is_open(mark.within, prover):
                self._rule_out(mark, prover.seatings)
            elif mark.sign in self.games.unseen:
                self._doubts.pop(mark, None)
                self._settle([mark], prover, coming_by(self.games, [mark]))

    def _doom_by_the_full_model(self, prover: Prover) -> None:
        is_worth_a_try = self._scout.is_small or self._budget.is_raised
        if not is_worth_a_try and not self.dooms.keys() >= set(prover.seatings):
            raise OutOfTimeError(TOO_LONG)
        self._hunt(prover, self._dooms)
        prover.forget()

    def _settle(self, things: Sequence[Hashable], prover: Prover, question: Query) -> None:
        results: dict[Seating, Result] = {}
        if not question.goal(prover.start(prover.seatings[0])):
            prover.can_reach(question, results, one_is_enough=True)
        for what in things if results else ():
            if unknown := next((one for one in results.values() if type(one) is Unknown), None):
                self._doubts.setdefault(what, unknown.reason)
            elif all(one is None for one in results.values()):
                self._rule_out(what, prover.seatings)

    def _hunt(self, prover: Prover, record: TrapRecord) -> None:
        only_wins, results, _, _ = record
        for seating, outlook in TrapHunt(prover, results, only_wins=only_wins).run().items():
            if type(line := results[seating]) is Line:
                self.blames.append(
                    blame(prover, line, insight_of(outlook) if outlook else None, only_wins=only_wins)
                )
                results[seating] = self.blames[-1].line
