"""A group that knows the scenario. They follow a route to a win, and find another if luck spoils it."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from random import Random

from ....runtime import Move, State
from ....runtime.missions.agents import AWAY
from ..answers import loses_at_once
from .errands import Errand, Runner, is_at
from .newcomers import Newcomers
from .routes import Habits, OutOfMovesError, Route, Scout
from .story import story_of

_TRIES = 6  # of one errand
_SECOND_THOUGHTS = 3  # in one game
_MOVES_TO_CHECK = 500  # whether an errand could still go well


class Veterans(Newcomers):
    """They play every seat, and never see a draw ahead. With no route left, they explore."""

    def __init__(self, state: State, route: Route, habits: Habits, moves_to_think: int) -> None:
        super().__init__(*state.seats)
        needs_runs = any(errand.starts_over for errand in route)  # to begin again for luck alone is no plan
        self._scout, self._story = (
            Scout(Random(0), habits._replace(has_runs=needs_runs)),
            story_of(state.content),
        )
        self.moves_to_think = moves_to_think  # that are left for this game
        self._moves = self._follow(state, route)

    def choose(self, imagined: State, rng: Random) -> Move | None:
        return next(self._moves, None) or super().choose(imagined, rng)

    def start_over(self, state: State, *, runs_differ: bool) -> Move | None:
        if state.outcome and (move := next(self._moves, None)):
            return move
        return super().start_over(state, runs_differ=runs_differ)

    def safe(self, state: State, moves: Sequence[Move]) -> Sequence[Move]:
        return [move for move in moves if not loses_at_once(state, move)]

    def _follow(self, state: State, route: Route) -> Iterator[Move]:
        thoughts = 0
        while route:
            errand, route = route[0], route[1:]
            went_well = yield from self._try(state, errand, is_last=not route)
            if not went_well and not state.outcome and thoughts < _SECOND_THOUGHTS:
                thoughts += 1
                route = self._reconsidered(state, route)

    def _try(self, state: State, errand: Errand, *, is_last: bool) -> Generator[Move, None, bool]:
        """Again and again, while only luck stands in the way."""
        for _ in range(_TRIES):
            seat = state.seat_numbers.get(errand.opening.seat)
            is_away = seat is not None and state.values[AWAY + seat]
            if not errand.is_journey and (is_away or not is_at(state, errand.place)):
                yield from Runner(state, Errand.to(errand.place)).moves()
            before, runner = state.values.copy(), Runner(state, errand)
            yield from runner.moves()
            if self._story.falls_short(errand.gains, before, state) and not state.outcome:
                continue
            if runner.has_begun and not is_last and self._story.has_brought(errand.gains, before, state):
                return True
            if state.outcome or not self._is_worth_another_try(state, errand):
                break
        return False

    def _is_worth_another_try(self, state: State, errand: Errand) -> bool:
        if not errand.is_journey and not is_at(state, errand.place):
            return True
        self._scout.moves_left = _MOVES_TO_CHECK
        tried = None
        with suppress(OutOfMovesError):
            tried, _ = self._scout.run(state, errand)
        if tried is None:
            return False
        if tried.state.outcome:
            return tried.state.outcome.won
        return bool(errand.gains) and self._story.has_brought(errand.gains, state.values, tried.state)

    def _reconsidered(self, state: State, route: Route) -> Route:
        scout = self._scout
        scout.moves_left, holds = self.moves_to_think, False
        with suppress(OutOfMovesError):
            holds = scout.follow(state, route) is not None
        if not holds and (found := scout.route_from(state)):
            route = scout.shortened(state, found)
        self.moves_to_think = max(0, scout.moves_left)
        return route
