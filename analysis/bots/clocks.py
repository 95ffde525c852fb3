"""A partner at a clock. It knows no clock in particular: all that it does follows from the compiled rules."""

from random import Random

from ...runtime import Move, State
from ...runtime.clocks.attempt import BONUS, MOST_BONUS, MOVER, PLAYS, face_up_left
from ...runtime.clocks.clock import IS_PLACING
from ..clocks.partner import choose
from . import Bot


class Purposeful(Bot):
    def lets_people_begin(self, imagined: State) -> bool:
        """The first card ends the talk."""
        return bool(imagined.values[IS_PLACING] and imagined.values[MOVER] is None)

    def among_people(self, imagined: State, move: Move) -> Move:
        """It leaves the last card that may go face up."""
        face_down = move._replace(arguments=move.arguments[:-1])
        is_shown = move.verb == "place" and face_down in imagined.moves()
        return face_down if is_shown and face_up_left(imagined) == 1 else move

    def choose(self, imagined: State, rng: Random) -> Move | None:
        moves = self.own_moves(imagined)
        by_verb = {move.verb: move for move in reversed(moves)}
        if by_verb.keys() & {"place", "hand"}:
            # People have the first seats, and may want to begin.
            is_first = imagined.values[PLAYS] or imagined.moves()[0].seat == self.seat
            return choose(imagined, imagined.seat_numbers[self.seat], moves, rng) if is_first else None
        if "skip" in by_verb and imagined.values[BONUS] == MOST_BONUS:
            return by_verb["skip"]
        return by_verb.get("finish") or by_verb.get("play") or rng.choice(moves)
