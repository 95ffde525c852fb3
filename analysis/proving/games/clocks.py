"""Play a clock within a mission to the result that is wanted."""

from random import Random

from ....runtime import ContentError, Move, State
from ....runtime.clocks.attempt import HANDS, PLAYS
from ....runtime.clocks.clock import has_passed
from ....runtime.clocks.reveal import LAST

_DEALS = 60


class StoppedError(ContentError):
    """Play stops at the last of the moves, so the clock's result is not known."""

    def __init__(self, error: ContentError, moves: list[Move]) -> None:
        super().__init__(error.message, error.place)
        self.moves = moves


def attempt_at_clock(start: State, *, is_to_pass: bool) -> list[Move] | None:
    """Luck is free, so deal until the cards allow it. `None` means only that no such game was found."""
    from ...clocks.playing import winning_moves  # it needs numpy

    def goes_on(state: State) -> bool:
        return state.stage is start.stage and not state.outcome

    for seed in range(_DEALS):
        rng, state, moves = Random(seed), start.copy(), list[Move]()
        is_solved = not is_to_pass
        while goes_on(state):
            onward = [rng.choice(state.moves())]
            is_dealt = not state.awaits_chance and any(state.values[HANDS]) and not state.values[PLAYS]
            if is_dealt and not is_solved:
                is_solved, onward = True, winning_moves(state) or onward
            for move in onward:
                if goes_on(state):
                    moves.append(move)
                    try:
                        state.apply(move)
                    except ContentError as error:
                        raise StoppedError(error, moves) from None
        if is_to_pass == (bool(state.values[LAST]) and has_passed(state)):
            return moves
    return None
