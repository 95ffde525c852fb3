"""Bots for every seat of a simulated game."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from ...runtime import ContentError, Event, Game, Move, State
from ...runtime.common.riddles import sights
from ...runtime.missions.crystals import AZRAK, RETURN_CARD, VORTEX
from ...runtime.missions.mission import RUN
from ...runtime.missions.rules import mission_of
from ..reads import read_by_the_story
from . import Bot, bot_move, make_bots
from .missions.newcomers import Newcomers
from .missions.planned import planned_route
from .missions.routes import Habits, Route, Scout
from .missions.veterans import Veterans
from .scenes import Veteran

Reporter: TypeAlias = Callable[[float], object]  # told each further share of the most that the work may take

LONGEST_GAME = 20_000
WITH_A_STORY = ("missions", "scenes")  # the rule systems in which there is something to know beforehand

_MOVES_TO_FIND_A_ROUTE, _MOVES_TO_PREPARE = 150_000, 220_000
_COST_OF_A_REHEARSED_MOVE, _MOVES_PER_REPORT = 3, 2_000
_MOVES_TO_THINK = 15_000
_COMPARISONS, _MOVES_TO_COMPARE = 100, 100_000
_ROUTES, _REHEARSALS, _FEWEST_REHEARSALS = 3, 6, 2


class Briefing(NamedTuple):
    """What a group is told before it plays. It is plain data, to be sent to other processes."""

    knows_the_scenario: bool = False
    habits: Habits = Habits()
    route: Route = ()
    moves_to_think: int = 0  # that they may try out in one game, when luck has spoilt the route


class Team:
    def __init__(self, state: State, briefing: Briefing) -> None:
        self._state, self._briefing = state, briefing
        self._bots: dict[str, Bot] = {}
        self._veterans: dict[str, Bot] = {}  # of a scene
        self._group: Newcomers | None = None
        if state.rules.system == "missions":
            knows = briefing.knows_the_scenario
            self._group = (
                Veterans(state, briefing.route, briefing.habits, briefing.moves_to_think)
                if knows
                else Newcomers(*state.seats)
            )
        elif briefing.knows_the_scenario:
            self._veterans = {seat: Veteran(seat) for seat in state.seats}
        else:
            self._bots = make_bots("purposeful", state, state.seats, ())
        self.overhear(state.events())

    @property
    def moves_thought(self) -> int:
        group = self._group
        return self._briefing.moves_to_think - group.moves_to_think if isinstance(group, Veterans) else 0

    def overhear(self, events: Sequence[Event]) -> None:
        for bot in filter(None, (self._group, *self._bots.values())):
            bot.overhear(events)

    def move(self, rng: Random) -> Move | None:
        """Their next move, a draw too, or `None` if the game is over and they do not begin another run."""
        state, group = self._state, self._group
        if state.outcome and (state.outcome.won or not group):
            return None
        if state.awaits_chance:
            return state.luck()
        if group and (move := group.start_over(state, runs_differ=self._briefing.habits.runs_differ)):
            return move
        if state.outcome or (group and group.has_given_up):
            return None
        if group and state.stage is state.rules:
            return group.choose(state, rng) or rng.choice(state.moves())
        if self._veterans and state.stage is state.rules:
            return bot_move(state, self._veterans, rng) or rng.choice(state.moves())
        self._bots = self._bots or make_bots("purposeful", state, state.seats, ())
        return bot_move(state, self._bots, rng) or rng.choice(state.moves())


def habits_of(game: Game, state: State) -> Habits:
    read = read_by_the_story(game, state)
    carries_over = any(item.kept for item in mission_of(state).items) or RUN in read
    return Habits(
        has_runs=mission_of(state).may_start_over and (carries_over or bool(sights(game.content))),
        runs_differ=RUN in read,
        counts_crystals=bool(read & {AZRAK, VORTEX, RETURN_CARD}),
    )


def briefings(game: Game, state: State, progress: Reporter = lambda share: None) -> list[Briefing]:
    """For a first evening, and then for a group that knows the scenario, where there is one to know."""
    if state.rules.system != "missions":
        return (
            [Briefing(), Briefing(knows_the_scenario=True)]
            if state.rules.system in WITH_A_STORY
            else [Briefing()]
        )
    first = Briefing(habits=habits_of(game, state))
    return [first, _Briefer(first._replace(knows_the_scenario=True), progress).rehearsed(game, state)]


class _Briefer(Scout):
    """All that it tries, its rehearsals too, comes out of one allowance."""

    def __init__(self, briefing: Briefing, progress: Reporter) -> None:
        super().__init__(Random(0), briefing.habits)
        self._briefing, self._progress, self._spent = briefing, progress, 0

    def spend(self, moves: int) -> None:
        self._count(moves)
        super().spend(moves)

    def _count(self, moves: int) -> None:
        if (self._spent + moves) // _MOVES_PER_REPORT > self._spent // _MOVES_PER_REPORT:
            self._progress(_MOVES_PER_REPORT / _MOVES_TO_PREPARE)
        self._spent += moves

    def rehearsed(self, game: Game, start: State) -> Briefing:
        """With the route that wins most often, of a few. One found with the best of luck may be frail."""
        best, most_merit = self._briefing, (-1, False)
        for route in self._routes(game, start):
            self.moves_left = _MOVES_TO_PREPARE - self._spent
            candidate = self._briefing._replace(
                route=self.shortened(start, route), moves_to_think=_MOVES_TO_THINK
            )
            wins = sum(self._wins(start, candidate, seed) for seed in range(_REHEARSALS))
            merit = wins, not any(errand.starts_over for errand in candidate.route)
            if merit > most_merit:
                # Second thoughts are slow, and not worth it where they have never led to a win.
                best, most_merit = candidate if wins else candidate._replace(moves_to_think=0), merit
            if merit == (_REHEARSALS, True):
                return best
        return self._or_unbriefed(start, best) if best.route else best

    def _or_unbriefed(self, start: State, briefed: Briefing) -> Briefing:
        """Where luck decides much, a route can do worse than none. Then they play without one."""
        unbriefed, lead = briefed._replace(knows_the_scenario=False), 0
        self._spent = max(self._spent, _MOVES_TO_PREPARE - _MOVES_TO_COMPARE)
        for seed in range(_REHEARSALS, _REHEARSALS + _COMPARISONS):
            if self._spent > _MOVES_TO_PREPARE:
                break
            lead += self._played(start, unbriefed, seed) - self._played(start, briefed, seed)
        return unbriefed if lead > 1 else briefed

    def _routes(self, game: Game, start: State) -> Iterator[Route]:
        """Those that it climbs to, and then the prover's, with an allowance of its own."""
        for _ in range(_ROUTES):
            self.moves_left = _MOVES_TO_FIND_A_ROUTE - self._spent
            if (route := self.route_from(start)) is None:
                break
            yield route
        self._spent = min(self._spent, _MOVES_TO_FIND_A_ROUTE)
        self.moves_left = _MOVES_TO_PREPARE - self._spent
        if route := planned_route(game, start, self):
            yield route

    def _wins(self, start: State, briefing: Briefing, seed: int) -> bool:
        if seed >= _FEWEST_REHEARSALS and self._spent > _MOVES_TO_PREPARE:
            return False
        return self._played(start, briefing, seed)

    def _played(self, start: State, briefing: Briefing, seed: int) -> bool:
        """Whether the game is won."""
        state, rng = start.copy(), Random(seed)
        state.seed = seed
        team = Team(state, briefing)
        try:
            for _ in range(LONGEST_GAME):
                if not (move := team.move(rng)):
                    break
                self._count(_COST_OF_A_REHEARSED_MOVE)
                state.apply(move)
                team.overhear(state.events())
        except ContentError:
            return False
        self._count(team.moves_thought)
        return state.outcome is not None and state.outcome.won
