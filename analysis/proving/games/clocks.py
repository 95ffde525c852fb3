"""Play a clock within a mission to the result that is wanted."""

from random import Random

from ....runtime import ContentError, Move, State
from ....runtime.clocks.attempt import HANDS, PLAYS
from ....runtime.clocks.clock import ATTEMPT, has_passed
from ....runtime.clocks.reveal import LAST
from ....runtime.kernel.flows import Flow

_DEALS = 60


class StoppedError(ContentError):
    """Play stops at the last of the moves, so the clock's result is not known."""

    def __init__(self, error: ContentError, moves: list[Move]) -> None:
        super().__init__(error.message, error.place)
        self.moves = moves


class _OneAttempt(set[Flow]):
    """A game's trail that takes the result as the next attempt begins, which may be within the same move."""

    def __init__(self, state: State) -> None:
        self._state, self._stage, state.trail = state, state.stage, self
        self._result: bool | None = None

    def add(self, flow: Flow) -> None:
        if flow is ATTEMPT:
            self._result = self.has_passed

    @property
    def goes_on(self) -> bool:
        return self._result is None and self._state.stage is self._stage and not self._state.outcome

    @property
    def has_passed(self) -> bool:
        if self._result is not None:
            return self._result
        return bool(self._state.values[LAST]) and has_passed(self._state)


def attempt_at_clock(start: State, *, is_to_pass: bool) -> list[Move] | None:
    """Luck is free, so deal until the cards allow it. `None` means only that no such game was found."""
    from ...clocks.playing import winning_moves  # it needs numpy

    for seed in range(_DEALS):
        rng, state, moves = Random(seed), start.copy(), list[Move]()
        attempt, is_solved = _OneAttempt(state), not is_to_pass
        while attempt.goes_on:
            onward = [rng.choice(state.moves())]
            is_dealt = not state.awaits_chance and any(state.values[HANDS]) and not state.values[PLAYS]
            if is_dealt and not is_solved:
                is_solved, onward = True, winning_moves(state) or onward
            for move in onward:
                if attempt.goes_on:
                    moves.append(move)
                    try:
                        state.apply(move)
                    except ContentError as error:
                        raise StoppedError(error, moves) from None
        if is_to_pass == attempt.has_passed:
            return moves
    return None
