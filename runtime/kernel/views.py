"""What one seat sees. A view is built from what the seat may know, never by deleting from the whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from .events import PUBLIC
from .flows import SECRECY, Env, Question
from .moves import CHANCE, Barred, Move, Stakes
from .state import NONSENSE, Outcome, State, nonsense
from .text import Prose


@dataclass(frozen=True)
class Exhibit:
    """Something face up that anyone may read again: an item, a power, a background."""

    name: str
    title: str
    text: tuple[Prose, ...]
    copies: int = 1
    picture: str = ""


@dataclass(frozen=True)
class Choice:
    move: Move
    label: str
    stakes: Stakes = field(default_factory=Stakes)


@dataclass(frozen=True)
class View:
    seat: str | None  # `None` is an onlooker
    board: object  # the rule system's own record of what lies on the table
    prompt: str
    choices: tuple[Choice, ...]
    private: bool  # the prompt and choices come from a text that only this seat has read
    waiting_for: tuple[str, ...]
    outcome: Outcome | None
    barred: tuple[Barred, ...] = ()
    idle: str = ""  # why the seat has no move, where there is more to say than that others have
    statuses: Mapping[str, str] = field(default_factory=dict)  # by awaited seat, what anyone may know of why


def view(state: State, seat: str | None) -> View:
    number = None if seat is None else state.seat_numbers[seat]
    waiting = tuple(dict.fromkeys(move.seat for move in state.moves() if move.seat != CHANCE))
    try:
        statuses = {one: status for one in waiting if (status := _status(state, one))}
        board = state.stage.board(state, number)
        seen = View(seat, board, "", (), False, waiting, state.outcome, statuses=statuses)
        if seat is None or number is None or not waiting:
            return seen
        question, env = question_for(state, seat)
        barred = tuple(question.barred(state, env, number))
        if seat not in waiting:
            return replace(seen, barred=barred, idle=state.stage.refusal(state, number) or "")
        return replace(
            seen,
            prompt=question.prompt(state, env),
            choices=tuple(choice(state, move) for move in state.moves() if move.seat == seat),
            private=question.private and bool(env[SECRECY]),
            barred=barred,
        )
    except NONSENSE as error:
        raise nonsense(error, state) from error


def choice(state: State, move: Move) -> Choice:
    """A legal move of a seat, as its player is shown it."""
    if state.rules.interruption(state, move):
        action, seat = state.rules.interruptions[move.verb], state.seat_numbers[move.seat]
        arguments = state, (seat, PUBLIC), seat, move
        return Choice(move, action.label(*arguments), action.stakes(*arguments))
    question, env = question_for(state, move.seat)
    return Choice(move, question.label(state, env, move), question.stakes(state, env, move))


def question_for(state: State, seat: str) -> tuple[Question, Env]:
    """The one that a move of this seat would answer."""
    return state.question(state.owner_for(state.seat_numbers[seat]))


def _status(state: State, seat: str) -> str:
    question, env = question_for(state, seat)
    return question.status(state, env, state.seat_numbers[seat])
