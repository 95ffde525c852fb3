"""Sending an agent to a card."""

from collections.abc import Iterable

from ..kernel.flows import Env, Getter, Step
from ..kernel.moves import Move
from ..kernel.state import State
from ..kernel.things import Content
from ..words.linker import Linker
from ..words.slots import PLAYER, Expression, Mention
from ..words.vocabulary import Vocabulary
from .agents import MISSION, is_there
from .locations import here, holds
from .rules import mission_of

words = Vocabulary()

_SUMMONS = "the card to be taken next"


def summons_in(content: Content) -> int | None:
    """The variable for each seat's, which only content that sends anyone has."""
    return next((at for at, one in enumerate(content.variables) if one.name == _SUMMONS), None)


def _summons(state: State, seat: int, variable: int) -> str:
    name: str = state.values[variable + seat]
    location = name and here(state)
    return name if location and location.card_at(state, name) else ""


def summons_of(state: State, seat: int) -> str:
    """The card to which the agent has been sent, as long as it is in the panorama."""
    variable = mission_of(state).summons
    return "" if variable is None else state.fact(_summons, seat, variable)


def summoned_move(state: State, moves: Iterable[Move]) -> Move | None:
    """The first of these by which an agent goes where they have been sent."""
    explorations = (move for move in moves if move.verb == "explore") if mission_of(state).summons else ()
    return next((move for move in explorations if summons_of(state, state.seat_numbers[move.seat])), None)


def answer_summons(state: State, seat: int) -> None:
    if (variable := mission_of(state).summons) is not None:
        state.values[variable + seat] = ""


@words.instruction(
    "send <player> to <card>",
    {"player": Expression(PLAYER), "card": Mention("story card")},
    where=MISSION,
    printed={
        "": "Send {player} to {card}: they must take it next, for free, even if it is sealed.",
        "you": "You must take {card} next, for free, even if it is sealed.",
    },
)
def send(link: Linker, player: Getter, card: str) -> Step:
    """The agent must take that card next, for free and even if it is sealed, as in `send you to cellar.C`."""
    place, _, letter = card.partition(".")
    if summons_in(link.content) is None:
        link.content.variables.per_seat(_SUMMONS, "")

    def step(state: State, env: Env) -> None:
        seat, location = state.seat_numbers.get(player(state, env)), here(state)
        if seat is None or location is None or location.name != place or not is_there(state, seat):
            return
        if location.card_at(state, letter) and not state.fact(holds, seat, letter):
            state.values[(mission_of(state).summons or 0) + seat] = letter
            state.note("{} is sent to card {}.", state.labels[seat], letter)

    return step
