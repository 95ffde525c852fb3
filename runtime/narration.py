"""What is told only in a game that people follow, so that bots and proofs do not pay for the wording."""

from contextlib import suppress

from .kernel.errors import ContentError
from .kernel.events import PUBLIC
from .kernel.moves import CHANCE, Move
from .kernel.state import NONSENSE, State
from .kernel.text import Prose, Run
from .kernel.views import question_for


def narrate(state: State, move: Move, after: State) -> None:
    """Add to the events of the state that the move has just led to."""
    if exchange := _exchange(state, move):
        _, secrecy, seat, _, _ = after.log[0]
        after.log.insert(1, ("choice", secrecy, seat, exchange, ()))
    if account := _account(state, move):
        after.log.insert(1, ("note", PUBLIC, 0, "{}", (account,)))
    if move.seat == CHANCE and (account := _account_of_a_draw(state, move)):
        _, secrecy, seat, _, _ = after.log[0]
        after.log.insert(2, ("note", secrecy, seat, "{}", (account,)))
    with suppress(ContentError, *NONSENSE):  # it is only for show
        for sentence in after.rules.afterword(after) if after.outcome and not state.outcome else ():
            after.note("{}", sentence)


def _account(state: State, move: Move) -> str:
    if move.seat == CHANCE:
        return ""
    if state.rules.interruption(state, move):
        seat = state.seat_numbers[move.seat]
        return state.rules.interruptions[move.verb].account(state, (seat, PUBLIC), seat, move)
    question, env = question_for(state, move.seat)
    return question.account(state, env, move)


def _account_of_a_draw(state: State, move: Move) -> str:
    """It follows the note of what has fallen, and is as secret as the text that called for the draw."""
    question, env = state.question(state.owner_for(None))
    with suppress(ContentError, *NONSENSE):  # it is only for show
        return question.account(state, env, move)
    return ""


def _exchange(state: State, move: Move) -> Prose:
    """A writer's question and its answer."""
    if move.seat == CHANCE or state.rules.interruption(state, move):
        return ()
    question, env = question_for(state, move.seat)
    if question.is_told:
        with suppress(ContentError, *NONSENSE):  # a view reports that
            answer = state.tr(
                "{}: {}", state.labels[state.seat_numbers[move.seat]], question.label(state, env, move)
            )
            return Run(question.prompt(state, env) + " "), Run(answer, "bold")
    return ()
