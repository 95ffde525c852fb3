"""What one seat sees. A view is built from what the seat may know, never by deleting from the whole."""

from dataclasses import dataclass

from .flows import SECRECY
from .moves import CHANCE, Move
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


@dataclass(frozen=True)
class View:
    seat: str | None  # `None` is an onlooker
    board: object  # the rule system's own record of what lies on the table
    prompt: str
    choices: tuple[Choice, ...]
    private: bool  # the prompt and choices come from a text that only this seat has read
    waiting_for: tuple[str, ...]
    outcome: Outcome | None


def view(state: State, seat: str | None) -> View:
    number = None if seat is None else state.seat_numbers[seat]
    moves = [move for move in state.moves() if move.seat == seat]
    waiting = tuple(dict.fromkeys(move.seat for move in state.moves() if move.seat != CHANCE))
    try:
        board = state.stage.board(state, number)
        if not moves:
            return View(seat, board, "", (), False, waiting, state.outcome)
        question, env = state.question(state.owner_for(number))
        choices = tuple(Choice(move, question.label(state, env, move)) for move in moves)
        private = question.private and bool(env[SECRECY])
        return View(seat, board, question.prompt(state, env), choices, private, waiting, state.outcome)
    except NONSENSE as error:
        raise nonsense(error, state) from error
