"""Moves that do not say what they answer. After an edit, a `yes` must not go to another question."""

from functools import lru_cache

from ..kernel.errors import ContentError
from ..kernel.moves import Move
from ..kernel.state import State
from .marks import overlap, sketch, words_in

_BY_PROMPT = ("yes", "no", "answer")
_BY_LABEL = ("check",)  # `check wits 2` is whichever comes second
_ALIKE = 0.5  # the overlap of two that count as one question


def asked(state: State, move: Move) -> str:
    """A sketch of what the move answers, or nothing if it says so itself."""
    if move.verb not in _BY_PROMPT + _BY_LABEL:
        return ""
    question, env = state.question(state.owner_for(state.seat_numbers[move.seat]))
    try:
        text = question.label(state, env, move) if move.verb in _BY_LABEL else question.prompt(state, env)
    except ContentError:
        return ""
    return _sketched(text)


def awaited(state: State) -> str:
    """A sketch of the question that holds everyone up, or else of the table's."""
    if state.outcome:
        return ""
    *_, (question, env) = state.questions()
    try:
        return _sketched(question.prompt(state, env))
    except ContentError:
        return ""


def still_awaits(state: State, question: str) -> bool:
    return overlap(question, awaited(state)) > _ALIKE


@lru_cache(maxsize=1024)
def _sketched(text: str) -> str:
    return sketch(words_in(text))


def answering(state: State, move: Move, question: str) -> Move | None:
    """The move that now answers the question which this legal one did, if that is still asked."""
    moves = [move]
    if move.verb in _BY_LABEL:
        moves += [
            one for one in state.moves() if one[:2] == move[:2] and one.arguments[0] == move.arguments[0]
        ]
    best = max(moves, key=lambda one: overlap(question, asked(state, one)))
    return best if overlap(question, asked(state, best)) > _ALIKE else None
