"""Settle each question for the parties of one size: by games where they can, and else by the diagrams."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple, TypeVar

from oxidd.util import DDMemoryError

from ...runtime import State
from ...runtime.kernel.machine import TABLE
from ...runtime.missions.intentions import Claim
from .budget import OutOfReachError
from .challenge import challenge_reach, challenge_ways_out
from .diagrams.effects import Rules
from .diagrams.model import Diagrams, Model
from .diagrams.search import Search
from .diagrams.space import Set
from .games.census import TooManyError, census
from .games.exploring import Explorer, replayed, shortened
from .games.guide import Guide, Story
from .games.lines import MENUS, Games, Goal, Line, has_won, holds_no_card, settles
from .games.ways_out import WaysOut
from .questions import FAIR, TROUBLE, Outlook, Seating, reach, traps
from .tracing.linking import Mark
from .tracing.program import HALTED, Halt, Program
from .tracing.values import Detail

T = TypeVar("T")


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
_SHORTENINGS = 60


class Unknown(NamedTuple):
    reason: str


Result = Line | Unknown | None  # a game that shows it; or nothing, if there is none


class Question(NamedTuple):
    """Whether a game can come to a goal."""

    name: str  # what has settled it for one size is tried first for the next
    goal: Goal
    states: Callable[[Prover, Model], tuple[Model, Set]]
    rules: Rules


class Memory:
    """What helps from one size of party to the next."""

    def __init__(self) -> None:
        self.shown: dict[str, set[str]] = {}
        self.guides: dict[str, list[Guide]] = {}
        self.unfollowed: frozenset[str] = frozenset()


class Prover:
    def __init__(self, games: Games, seatings: Sequence[Seating], memory: Memory) -> None:
        self.games, self.seatings, self.memory = games, seatings, memory
        self.story, self.rng = Story(games.link.content), Random(0)
        self.seen: list[Line] = []
        self._widest: Search | None = None  # of all that can happen to any seating, once that is challenged
        self.start, self._diagrams = cache(games.start), cache(self._trace)

    # The diagrams

    def _trace(self, detail: Detail) -> Diagrams | Unknown:
        games, size = self.games, len(self.seatings[0])
        try:
            detail = detail._replace(unfollowed=self.memory.unfollowed)
            program = Program(games.link, size, detail, games.unseen.values(), games.budget)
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
        games.last_run = max(diagrams.last_run, games.last_run if games.last_run < 99 else 1)
        return diagrams

    def forget(self) -> None:
        """The diagrams take much memory."""
        self._diagrams.cache_clear()
        self._widest = None

    def _model(self, name: str, detail: Detail) -> Model:
        diagrams = self._diagrams(detail)
        if isinstance(diagrams, Unknown):
            raise OutOfReachError(diagrams.reason)
        shown = self.memory.shown.get(name, ())
        return diagrams.model(diagrams.least).showing(
            one for one in diagrams.space.variables if one.family in shown
        )

    def _remember(self, name: str, model: Model) -> None:
        self.memory.shown[name] = {one.family for one in model.visible - model.diagrams.least}

    def _with_effort(self, name: str, work: Callable[[Effort], T]) -> T | Unknown:
        """With ever more detail and patience."""
        reason = ""
        for effort in _EFFORTS:
            try:
                self.games.budget.check()
                return work(effort)
            except (DDMemoryError, MemoryError):
                reason = "the states do not fit into the memory that a proof may take"
            except RecursionError:
                reason = "a block can begin again within itself"
            except OutOfReachError as error:
                reason = str(error)
                if error.is_final:
                    break
        return Unknown(reason + self.games.link.blame(self.memory.shown.get(name, ())))

    def _attempt(self, work: Callable[[], T]) -> T | None:
        """Where the diagrams fail, the games may still do."""
        try:
            return work()
        except OutOfReachError as error:
            if error.is_final:
                raise
        except DDMemoryError:
            pass
        return None

    # Games

    def explore(
        self, seating: Seating, name: str, goal: Goal, *, guesses: bool, outlook: Outlook | None = None
    ) -> Line | None:
        """A few games: by what has worked for other parties, and then afresh."""
        guides, start = self.memory.guides.setdefault(name, []), self.start(seating)
        for guide in [one for one in guides[-3:] for _ in range(2)][::-1]:
            if line := Explorer(self.games, self.story, goal, self.rng, guesses=guesses).play(start, guide):
                return line
        for number in range(_GAMES * (4 if outlook and outlook.distance(start.state) is None else 1)):
            story = (
                Story(self.games.link.content, outlook.model.indices)
                if outlook and number % 2
                else self.story
            )
            is_worth = _is_worth(outlook if name == "win" else None)
            explorer = Explorer(self.games, story, goal, self.rng, guesses=guesses, is_worth=is_worth)
            line = explorer.play(start)
            self.seen += explorer.seen
            if line:
                return self.polished(name, line, goal, guesses=guesses)
        return None

    def polished(self, name: str, line: Line, goal: Goal, *, guesses: bool) -> Line:
        line = shortened(self.games, self.story, line, goal, guesses=guesses, tries=_SHORTENINGS)
        self.memory.guides.setdefault(name, []).append(
            Guide.of(self.start(line.state.seats).state, line.moves(), self.story)
        )
        return line

    def wander(self, patience: int) -> None:
        """Games without a goal, for what they come by. It ends after so many that bring nothing new."""
        games, fruitless = self.games, 0
        hopes = [claim for claim in games.link.mission.claims if not claim.is_always]

        def found() -> int:
            return len(games.claims) + len(games.stops) - len(games.unseen)

        while fruitless < patience:
            before = found()
            explorer = Explorer(games, self.story, lambda line: False, self.rng, guesses=True)
            explorer.play(self.start(self.rng.choice(self.seatings)))
            self.seen += explorer.seen
            if games.unseen or not games.claims.keys() >= set(hopes):
                fruitless += found() == before
            else:
                fruitless += patience if len(self.seen) > _ENOUGH_SEEN else patience // 3

    # The questions

    def can_reach(self, question: Question, results: dict[Seating, Result], *, one_is_enough: bool) -> None:
        """Fills in the results for each seating that has none."""
        name, goal, states, rules = question

        def due() -> Iterator[Seating]:
            for seating in self.seatings:
                if seating not in results and not (
                    one_is_enough and any(type(one) is Line for one in results.values())
                ):
                    yield seating

        def ask(detail: Detail) -> Outlook:
            model, wanted = states(self, self._model(name, detail))
            left, outlook = reach(model, wanted, rules, list(due()))
            self._remember(name, outlook.model)
            ruled_out = [seating for seating in due() if seating not in left]
            challenge_reach(self.games, outlook, ruled_out, self.seen, self.rng, is_fair=not rules.guessing)
            results.update(dict.fromkeys(ruled_out))
            return outlook

        def work(effort: Effort) -> None:
            outlook = self._attempt(lambda: ask(effort.detail))
            for seating in due():
                line = self.explore(seating, name, goal, guesses=rules.guessing, outlook=outlook)
                start, is_fair = self.start(seating), not rules.guessing
                results[seating] = line or census(
                    self.games,
                    start,
                    goal,
                    effort.states,
                    is_fair=is_fair,
                    is_worth=_is_worth(outlook),
                    bearings=outlook,
                )

        if self._is_ruled_out_already(question):
            results.update(dict.fromkeys(list(due())))
        if any(due()) and (unknown := self._with_effort(name, work)):
            results.update(dict.fromkeys(list(due()), unknown))

    def _is_ruled_out_already(self, question: Question) -> bool:
        if self._widest is None or question.rules.sought:
            return False
        model, wanted = question.states(self, self._widest.model)
        return model is self._widest.model and not self._widest.meets(wanted | model.diagrams.beyond)

    def can_get_stuck(
        self, results: dict[Seating, Result], *, only_wins: bool
    ) -> dict[Seating, Outlook | None]:
        """Fills in the results, each with a game that ends at its first point without a way out."""
        name, outlooks = "doom" if only_wins else "softlock", dict[Seating, Outlook | None]()
        self.memory.shown.setdefault(name, self.memory.shown.get("softlock", set()))

        def due() -> list[Seating]:
            return [seating for seating in self.seatings if seating not in results]

        def is_stuck_by(outlook: Outlook | None, most: int) -> Callable[[State], bool]:
            judge = outlook.judge if outlook else lambda state: None
            return WaysOut(self.games, judge, most, only_wins=only_wins).is_stuck

        def note(line: Line | None, outlook: Outlook | None, is_stuck: Callable[[State], bool]) -> bool:
            if line and (line := self._first_stuck(line, is_stuck, excuses=only_wins)):
                results[line.state.seats], outlooks[line.state.seats] = line, outlook
            return line is not None

        def look_in_games(outlook: Outlook) -> bool:
            """Only where the model alone shows that there is no way out."""
            is_stuck = _quietly(is_stuck_by(outlook, 0))
            if first := next(
                (one for one in self.seen if one.state.seats not in results and is_stuck(one.state)), None
            ):
                line = self.polished(name, first, lambda line: is_stuck(line.state), guesses=True)
                if note(line, outlook, is_stuck) or note(first, outlook, is_stuck):
                    for seating in due():
                        note(
                            self.explore(seating, name, lambda line: is_stuck(line.state), guesses=True),
                            outlook,
                            is_stuck,
                        )
            return not due()

        def ask(detail: Detail) -> tuple[Outlook, Outlook | None]:
            outlook, doubtful = traps(
                self._model(name, detail), due(), only_wins=only_wins, is_enough=look_in_games
            )
            self._remember(name, outlook.model)
            left, way = list[Seating](), None
            if due() and doubtful.satisfiable() and not look_in_games(outlook):
                left, way = reach(
                    outlook.model, doubtful, TROUBLE._replace(ideal=not detail.follows_crystals), due()
                )
            safe = [seating for seating in due() if seating not in left]
            challenge_reach(self.games, outlook, safe, self.seen, self.rng, is_fair=False)
            challenge_ways_out(self.games, self.story, safe, self.seen, self.rng, only_wins=only_wins)
            results.update(dict.fromkeys(safe))
            if len(safe) == len(self.seatings):
                self._widest = outlook.search
            return outlook, way

        def work(effort: Effort) -> None:
            outlook, way = self._attempt(lambda: ask(effort.detail)) or (None, None)
            is_stuck = is_stuck_by(outlook, effort.states)
            for seating in due():
                if way and note(
                    self._towards_a_trap(seating, name, _quietly(is_stuck_by(outlook, 0)), way),
                    outlook,
                    is_stuck,
                ):
                    continue
                line = self._every_trap(seating, is_stuck, way, effort.states, excuses=only_wins)
                results[seating], outlooks[seating] = line, outlook

        if due() and (unknown := self._with_effort(name, work)):
            results.update(dict.fromkeys(due(), unknown))
        return outlooks

    def _towards_a_trap(
        self, seating: Seating, name: str, is_stuck: Callable[[State], bool], way: Outlook
    ) -> Line | None:
        return self.explore(seating, name, lambda line: is_stuck(line.state), guesses=True, outlook=way)

    def _every_trap(
        self,
        seating: Seating,
        is_stuck: Callable[[State], bool],
        way: Outlook | None,
        most: int,
        *,
        excuses: bool,
    ) -> Line | None:
        def is_a_trap(line: Line) -> bool:
            return not (excuses and self._is_fateful(line)) and is_stuck(line.state)

        def is_worth(line: Line) -> bool:
            return not (excuses and is_stuck(line.state)) and _is_worth(way)(line)

        return census(
            self.games, self.start(seating), is_a_trap, most, is_fair=False, is_worth=is_worth, bearings=way
        )

    def _is_fateful(self, line: Line) -> bool:
        return not self.games.link.fateful.isdisjoint(line.ran)

    def _first_stuck(self, line: Line, is_stuck: Callable[[State], bool], *, excuses: bool) -> Line | None:
        """The same game, as far as its first point without a way out. `None` if `fateful` may be to blame."""
        steps = list(replayed(self.games, self.start(line.state.seats), line.moves()))
        first = next(one for one in steps if _quietly(is_stuck)(one.state) or one is steps[-1])
        return None if excuses and any(map(self._is_fateful, steps[: steps.index(first) + 1][-1:])) else first


def _is_worth(outlook: Outlook | None) -> Goal:
    return lambda line: outlook is None or bool(line.state.outcome) or outlook.judge(line.state) is not False


def _quietly(is_stuck: Callable[[State], bool]) -> Callable[[State], bool]:
    """False where that cannot be told."""

    def is_surely_stuck(state: State) -> bool:
        try:
            return is_stuck(state)
        except TooManyError:
            return False

    return is_surely_stuck


# What can be asked

WIN = Question("win", has_won, lambda prover, model: (model, model.diagrams.endings("win")), FAIR)


def stopping(games: Games) -> Question:
    def states(prover: Prover, model: Model) -> tuple[Model, Set]:
        return model, model.diagrams.halts(Halt.FAULT, Halt.FAULT_AFTER_A_QUESTION)

    return Question("stop", lambda line: bool(games.stops), states, TROUBLE)


def coming_by(games: Games, marks: Sequence[Mark]) -> Question:
    def goal(line: Line) -> bool:
        return any(mark.sign not in games.unseen for mark in marks)

    def states(prover: Prover, model: Model) -> tuple[Model, Set]:
        return model, model.diagrams.halts(Halt.FOUND)

    return Question("marks", goal, states, TROUBLE._replace(sought=frozenset(marks)))


def settling(games: Games, claim: Claim) -> Question:
    def states(prover: Prover, model: Model) -> tuple[Model, Set]:
        diagrams, space = model.diagrams, model.space
        condition, table = diagrams.conditions[claim], diagrams.program.stacks[TABLE]
        model = model.showing(diagrams.effects.sources([condition]))
        at_a_menu = space.where(
            table, lambda frame: frame not in (None, HALTED) and frame[0].steps[frame[1]] in MENUS
        )
        chairs = diagrams.program.probe.chairs
        for seat, chair in enumerate(chairs):
            at_a_menu &= space.holds(chair.is_busy, False) & diagrams.effects.holds(
                diagrams.conditions[seat], True
            )
        is_quiet = at_a_menu | space.holds(table, HALTED) & diagrams.endings("win", "loss")
        return model, is_quiet & space.without(
            diagrams.effects.holds(condition, True), diagrams.effects.untracked
        )

    return Question(
        f"claim at {claim.place}",
        lambda line: claim in games.claims,
        states,
        TROUBLE if claim.is_always else FAIR,
    )
