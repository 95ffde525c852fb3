"""A seat's view, in the shape that the templates ask for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..runtime import Choice, IllegalMoveError, Move, State, View, view
from ..runtime.kernel.moves import Argument
from ..runtime.kernel.views import choice, question_for


@dataclass(frozen=True)
class Hand:
    seat: str
    label: str
    view: View
    choices: tuple[Choice, ...]
    is_asked: bool = False  # a text has put a question to it, which others do not wait for

    def having(self, *verbs: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.move.verb in verbs]

    def apart_from(self, *verbs: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.move.verb not in verbs]

    def find(self, verb: str, *arguments: Argument) -> Choice | None:
        return next((choice for choice in self.choices if choice.move[1:] == (verb, arguments)), None)


def hands(state: State, seats: Sequence[str]) -> Iterator[Hand]:
    """The rules list the group's decisions for one seat. Each that may announce them is offered them."""
    for seat in seats:
        own = view(state, seat)
        shared = [move for move in state.moves() if move.seat != seat and may_announce(state, seat, move)]
        announced = (replace(choice(state, move), move=move._replace(seat=seat)) for move in shared)
        is_asked = bool(own.choices) and question_for(state, seat)[0].patient
        yield Hand(seat, state.labels[state.seat_numbers[seat]], own, (*own.choices, *announced), is_asked)


def may_announce(state: State, seat: str, move: Move) -> bool:
    """Whether another seat's move is the group's decision, and this seat may make it too."""
    question, env = question_for(state, move.seat)
    own = move._replace(seat=seat)
    if question.stakes(state, env, move).is_for_the_group and own not in state.moves():
        with suppress(IllegalMoveError):
            return bool(state.read(str(own)))
    return False
