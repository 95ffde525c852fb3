"""Settle a question: by games where they can, and else by the full model, which is for one size of party."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from random import Random
from typing import NamedTuple

from oxidd.util import DDMemoryError

from ...runtime.missions.mission import LAST_RUN
from .budget import OutOfReachError
from .challenge import challenge_reach
from .diagrams.model import Diagrams, FullModel
from .diagrams.search import Search
from .games.census import census
from .games.exploring import Explorer
from .games.lines import Games, Goal, Line, has_won, holds_no_card, settles
from .games.repertoire import Repertoire, shortened
from .games.story import StoryChanges
from .goals import Query
from .planning.planner import NARROW
from .planning.problem import Gist
from .prospects import Snare
from .questions import Forecast, Seating, reach
from .tracing.house_rules import common_prices
from .tracing.linking import TracingLinker
from .tracing.program import Program
from .tracing.tracer import Traced
from .tracing.values import Detail


class Effort(NamedTuple):
    detail: Detail
    states: int  # that a census may try


_CLOSELY = Detail(steps=8, small_counter=2_000, follows_checks=True, follows_fate=True)
_EFFORTS = (
    Effort(Detail(), 1_000),
    Effort(_CLOSELY, 1_000),
    Effort(_CLOSELY._replace(follows_crystals=True), 100_000),
    Effort(Detail(steps=64, small_counter=20_000, follows_checks=True), 1_500_000),
)
_ENOUGH_SEEN = 100  # points of games, to challenge a proof with
_GAMES = 12  # that are played for a goal before the diagrams are asked, and again after
_QUICK = 3_000  # moves
_SHORTENINGS, _FEW_RUNS = 30, 3


class Unknown(NamedTuple):
    reason: str


Result = Line | Unknown | None  # a game that shows it; or nothing, if there is none


class Hints:
    """What helps from one size of party to the next."""

    def __init__(self, games: Games, report: Callable[[str], None]) -> None:
        self.repertoire = Repertoire(games)
        self._report, self._in_hand = report, ""
        self.shown: dict[str, set[str]] = {}
        self.snares: dict[str, list[Snare]] = {}  # for the latest trap, by the question's name
        self.manner = NARROW if common_prices(games.link.mission.house) else None  # of the scan for a win
        self.awkward: set[Gist] = set()  # deeds that plans had better do without
        self.unfollowed: frozenset[str] = frozenset()

    def work_on(self, name: str) -> None:
        """Or say that the work on that question has moved on."""
        self._in_hand = name
        self._report(name)

    def hangs_on(self, link: TracingLinker) -> str:
        return link.blame(self.shown.get(self._in_hand, ()))


class Prover:
    def __init__(self, games: Games, seatings: Sequence[Seating], memory: Hints) -> None:
        self.games, self.seatings, self.memory = games, seatings, memory
        self.story, self.rng = StoryChanges(games.link.content), Random(0)
        self.seen: list[Line] = []
        self._likely_last_run = _FEW_RUNS
        self.repertoire = memory.repertoire
        self.widest: Search | None = None  # of all that can happen to any seating, once that is challenged
        self.start, self._diagrams = cache(games.start), cache(self._trace)

    def steps_of(self, line: Line) -> Iterator[Line]:
        """From the very start."""
        return self.games.replayed(self.start(line.state.seats), line.moves())

    def only_for(self, seatings: Sequence[Seating]) -> Prover:
        prover = Prover(self.games, seatings, self.memory)
        prover.seen = [line for line in self.seen if len(line.state.seats) == len(seatings[0])]
        return prover

    # The diagrams

    def _trace(self, detail: Detail) -> Diagrams | Unknown:
        games, size = self.games, len(self.seatings[0])
        try:
            detail = detail._replace(unfollowed=self.memory.unfollowed)
            program = Program(games.link, [size], detail, games.unseen.values(), games.budget)
            claims = {claim: program.fact(settles, claim) for claim in games.link.mission.claims}
            idle = [program.fact(holds_no_card, seat) for seat in range(size)]
            program.finish()
            if too_large := program.probe.variables.decks_too_large():
                self.memory.unfollowed |= too_large
                return self._trace(detail)
            diagrams = Diagrams(program, {**claims, **dict(enumerate(idle))})
        except OutOfReachError as error:
            games.budget.check()
            return Unknown(str(error))
        self._likely_last_run = max(self._likely_last_run, diagrams.last_run)
        if detail.follows_crystals:  # in less detail, runs can look alike that differ in a price or a bonus
            games.last_run = max(diagrams.last_run, games.last_run if games.last_run < LAST_RUN else 1)
        return diagrams

    def forget(self) -> None:
        """The diagrams take much memory."""
        self._diagrams.cache_clear()
        self.widest = None

    def model(self, name: str, detail: Detail) -> FullModel:
        diagrams = self._diagrams(detail)
        if isinstance(diagrams, Unknown):
            raise OutOfReachError(diagrams.reason)
        shown = self.memory.shown.get(name, ())
        return diagrams.model(diagrams.least).showing(
            one for one in diagrams.space.variables if one.family in shown
        )

    def remember(self, name: str, model: FullModel) -> None:
        self.note(name, model.visible - model.diagrams.least)

    def note(self, name: str, shown: Iterable[Traced]) -> None:
        self.memory.shown[name] = {one.family for one in shown}
        self.memory.work_on(name)

    def with_effort(self, name: str, work: Callable[[Effort], None]) -> Unknown | None:
        """With ever more detail and patience."""
        reason = ""
        for effort in _EFFORTS:
            try:
                self.games.budget.check()
                self.memory.work_on(name)
                work(effort)
                return None
            except (DDMemoryError, MemoryError):
                reason = "the states do not fit into the memory that a proof may take"
            except RecursionError:
                reason = "a block can begin again within itself"
            except OutOfReachError as error:
                reason = str(error)
                if error.is_final:
                    break
        return Unknown(reason + self.games.link.blame(self.memory.shown.get(name, ())))

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Where one way to the answer fails, another may still do."""
        try:
            yield
        except OutOfReachError as error:
            if error.is_final:
                raise
        except DDMemoryError:
            pass

    # Games

    def explore(
        self, seating: Seating, name: str, goal: Goal, *, guesses: bool, outlook: Forecast | None = None
    ) -> Line | None:
        """A few games: by what has worked for other parties, and then afresh."""
        if line := self.repertoire.performed(name, start := self.start(seating), goal):
            return line
        narrow = StoryChanges(self.games.link.content, outlook.model.indices) if outlook else self.story
        is_worth = may_lead_there(outlook if name == "win" else None)
        for number in range(_GAMES * (4 if outlook and outlook.distance(start.state) is None else 1)):
            story = narrow if number % 2 else self.story
            explorer = Explorer(self.games, story, goal, self.rng, guesses=guesses, is_worth=is_worth)
            line = explorer.play(self._in_a_later_run(start) if number % 3 == 2 else start)
            self.seen += explorer.seen
            if line:
                return self.polished(name, line, goal)
        return None

    def _in_a_later_run(self, line: Line) -> Line:
        for _ in range(self.rng.randrange(min(self.games.last_run, self._likely_last_run))):
            restart = None if line.state.awaits_chance else self.games.starting_over(line.state)
            line = (restart and self.games.after(line, restart)) or line
        return line

    def polished(self, name: str, line: Line, goal: Goal) -> Line:
        """Only the first for this size of party is worth shortening."""
        if not self.repertoire.knows(name, len(line.state.seats)):
            line = self.shortened(line, goal)
        self.repertoire.learn(name, line)
        return line

    def shortened(self, line: Line, goal: Goal) -> Line:
        return shortened(self.games, line, goal, tries=_SHORTENINGS)

    def quick_win(self) -> Line | None:
        """A short try for the first seating. It needs no diagrams, which may be too much for the machine."""
        explorer = Explorer(self.games, self.story, has_won, self.rng)
        return explorer.play(self.start(self.seatings[0]), most=_QUICK)

    def way_out(self, start: Line, goal: Goal) -> Line | None:
        explorers = (Explorer(self.games, self.story, goal, self.rng, is_real=False) for _ in range(3))
        return next(filter(None, (one.play(start) for one in explorers)), None)

    def wander(self, patience: int) -> None:
        """Games without a goal, for what they come by. It ends after so many that bring nothing new."""
        games, fruitless = self.games, 0
        hopes = {claim for claim in games.link.mission.claims if not claim.is_always}

        def found() -> int:
            return len(games.claims) + len(games.stops) - len(games.unseen)

        while fruitless < patience:
            before = found()
            guesses = games.claims.keys() >= hopes or self.rng.random() < 0.3  # a hope needs a fair game
            explorer = Explorer(games, self.story, lambda line: False, self.rng, guesses=guesses)
            explorer.play(self.start(self.rng.choice(self.seatings)))
            self.seen += explorer.seen
            if games.unseen or not games.claims.keys() >= hopes:
                fruitless += found() == before
            else:
                fruitless += patience if len(self.seen) > _ENOUGH_SEEN else patience // 3

    # The questions

    def can_reach(self, question: Query, results: dict[Seating, Result], *, one_is_enough: bool) -> None:
        """Fills in the results for each seating that has none."""
        name, goal, states, rules, _ = question

        def due() -> Iterator[Seating]:
            for seating in self.seatings:
                if seating not in results and not (
                    one_is_enough and any(type(one) is Line for one in results.values())
                ):
                    yield seating

        def ask(detail: Detail) -> Forecast:
            model, wanted = states(self.model(name, detail))
            left, outlook = reach(model, wanted, rules, list(due()))
            self.remember(name, outlook.model)
            ruled_out = [seating for seating in due() if seating not in left]
            challenge_reach(
                self.games,
                outlook.foresees,
                outlook.covers(ruled_out),
                self.seen,
                self.rng,
                is_fair=not rules.guessing,
            )
            results.update(dict.fromkeys(ruled_out))
            return outlook

        def work(effort: Effort) -> None:
            outlook = None
            with self.trying():
                outlook = ask(effort.detail)
            for seating in due():
                line = self.explore(seating, name, goal, guesses=rules.guessing, outlook=outlook)
                start, is_fair = self.start(seating), not rules.guessing
                results[seating] = line or census(
                    self.games,
                    start,
                    goal,
                    effort.states,
                    is_fair=is_fair,
                    is_worth=may_lead_there(outlook),
                    bearings=outlook,
                )

        if self._is_ruled_out_already(question):
            results.update(dict.fromkeys(list(due())))
        if any(due()) and (unknown := self.with_effort(name, work)):
            results.update(dict.fromkeys(list(due()), unknown))

    def _is_ruled_out_already(self, question: Query) -> bool:
        if self.widest is None or question.rules.sought:
            return False
        model, wanted = question.states(self.widest.model)
        return model is self.widest.model and not self.widest.meets(wanted | model.diagrams.beyond)


def may_lead_there(outlook: Forecast | None) -> Goal:
    return lambda line: outlook is None or bool(line.state.outcome) or outlook.judge(line.state) is not False
