"""Riddles, for the bots of every rule system. Whoever has seen the clues is taken to solve one."""

from collections.abc import Sequence

from ...runtime import ContentError, Move, State
from ...runtime.common.riddles import Riddle
from ...runtime.kernel.moves import Quoted


def riddle_for(state: State, move: Move) -> Riddle:
    """The one that an `answer` is for."""
    riddle, _ = state.question(state.owner_for(state.seat_numbers[move.seat]))
    assert isinstance(riddle, Riddle)
    return riddle


def with_known_answers(state: State, moves: Sequence[Move]) -> list[Move]:
    """The moves, with each answer that the players could know in place of a riddle's blank."""
    if moves[0].verb != "answer":
        return list(moves)
    riddle = riddle_for(state, moves[0])
    answers = riddle.answers if riddle.is_known(state) else ()
    return [*(moves[0]._replace(arguments=(Quoted(answer.texts[0]),)) for answer in answers), *moves[1:]]


def solutions(state: State, moves: Sequence[Move]) -> list[Move]:
    """Whoever has solved a riddle does not give the answer that loses the game."""
    options = with_known_answers(state, moves)
    return [move for move in options if move.verb != "answer" or not loses_at_once(state, move)]


def loses_at_once(state: State, move: Move) -> bool:
    """It runs text that may not have been shown, so it is only for those who could know."""
    after = state.copy()
    try:
        after.apply(move)
    except ContentError:
        return False  # a fault is for the real game to report
    return after.outcome is not None and not after.outcome.won
