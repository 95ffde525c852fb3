"""A seat's view, in the shape that the templates ask for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..runtime import Choice, IllegalMoveError, Move, State, View, view
from ..runtime.kernel.moves import Argument

# The rules list these for one seat, though others may announce them. That one may be a bot.
_VERBS_OF_THE_GROUP = ("leave", "next", "update", "play", "skip", "lay", "lift", "finish")


@dataclass(frozen=True)
class Hand:
    seat: str
    label: str
    view: View
    choices: tuple[Choice, ...]

    def having(self, *verbs: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.move.verb in verbs]

    def apart_from(self, *verbs: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.move.verb not in verbs]

    def find(self, verb: str, *arguments: Argument) -> Choice | None:
        return next((choice for choice in self.choices if choice.move[1:] == (verb, arguments)), None)


def hands(state: State, seats: Sequence[str]) -> Iterator[Hand]:
    """The group's decisions are offered once, to the first of these seats that may announce them."""
    undecided = [move for move in state.moves() if move.seat not in seats]
    for seat in seats:
        own = view(state, seat)
        shared = [move for move in undecided if may_announce(state, seat, move)]
        undecided = [move for move in undecided if move not in shared]
        choices = (*own.choices, *(_as_announced(state, seat, move) for move in shared))
        yield Hand(seat, state.labels[state.seat_numbers[seat]], own, choices)


def may_announce(state: State, seat: str, move: Move) -> bool:
    """Whether another seat's move is the group's decision, and this seat may make it too."""
    if move.verb in _VERBS_OF_THE_GROUP and (own := move._replace(seat=seat)) not in state.moves():
        with suppress(IllegalMoveError):
            return bool(state.read(str(own)))
    return False


def _as_announced(state: State, seat: str, move: Move) -> Choice:
    question, env = state.question(state.owner_for(state.seat_numbers[move.seat]))
    return Choice(move._replace(seat=seat), question.label(state, env, move))
