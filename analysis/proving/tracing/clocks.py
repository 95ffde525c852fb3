"""A clock within a mission. A trace does not play it, but asks whether it can be passed at all."""

from functools import cache

from ....runtime import Game, State
from ....runtime.clocks.clock import PlayClock
from ....runtime.kernel.flows import Env, Result
from .probe import Probe
from .tracer import BeyondError


class ClockStandIn:
    def __init__(self, game: Game, played: PlayClock) -> None:
        self._game, self.played = game, played
        self.results = cache(self._results)

    def _results(self, players: int) -> dict[bool, bool | None] | None:
        """Whether an attempt can pass, and fail, if that is known. `None` if it does more than that."""
        from ...clocks.evidence import can_be_passed, outside_things  # they need numpy
        from ...clocks.solver import clock_named
        from ..games.clocks import attempt_at_clock

        name = self.played.clock.name
        if outside_things(self._game, clock_named(self._game, name)):
            return None
        failure = attempt_at_clock(self._game.start(players=players, name=name), is_to_pass=False)
        return {True: can_be_passed(self._game, name, players), False: bool(failure) or None}

    def __call__(self, state: State, env: Env) -> Result:
        if not isinstance(state, Probe):
            return self.played(state, env)
        results = self.results(len(state.seats))
        if results is None:
            raise BeyondError(f"the clock `{self.played.clock.name}` reads or changes the story")
        has_passed = state.tracer.fork([one for one, can in results.items() if can is not False])
        state.require(results[has_passed] or state.tracer.read(state.modes.lenient))
        return self.played.passed if has_passed else self.played.failed
