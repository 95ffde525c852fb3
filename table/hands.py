"""A seat's view, in the shape that the templates ask for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..runtime import Choice, IllegalMoveError, State, View, view
from ..runtime.kernel.moves import Argument

# The rules list these for one seat, though others may announce them. That one may be a bot.
_VERBS_OF_THE_GROUP = ("leave", "next", "update")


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
    for seat in seats:
        own = view(state, seat)
        shared = _for_the_group(state, seat, seats) if seat == seats[0] else ()
        yield Hand(seat, state.labels[state.seat_numbers[seat]], own, (*own.choices, *shared))


def _for_the_group(state: State, seat: str, seats: Sequence[str]) -> Iterator[Choice]:
    for listed in state.moves():
        if listed.verb in _VERBS_OF_THE_GROUP and listed.seat not in seats:
            with suppress(IllegalMoveError):
                move = listed._replace(seat=seat)
                state.read(str(move))
                question, env = state.question(state.owner_for(state.seat_numbers[listed.seat]))
                yield Choice(move, question.label(state, env, listed))
