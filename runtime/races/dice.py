"""The dice of a race's own rules: for moving, and for rolling against each other."""

from collections.abc import Sequence
from functools import partial

from ..common.dice import Die
from ..common.rivals import rivals_of
from ..kernel.events import PUBLIC
from ..kernel.flows import SECRECY, YOU, Draw, Env, Flow, Jump, Result, Step
from ..kernel.moves import Move
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..words.slots import MOST_SIDES, Whole
from ..words.vocabulary import Body, Vocabulary
from .figures import PLACE, START, track_of
from .rules import RaceRules
from .track import RACE

words = Vocabulary()

SIDES = Whole(2, MOST_SIDES)


class DieRoll(Draw):
    """The die is the last of its locals."""

    def source(self, state: State, env: Env) -> str:
        die: Die = env[-1]
        return die.name

    def outcomes(self, state: State, env: Env) -> tuple[int, ...]:
        die: Die = env[-1]
        return die.faces


class _RollOff(DieRoll):
    """Each rolls in turn. Those who tie for the lowest roll again."""

    def answer(self, state: State, env: Env, move: Move) -> Result:
        you, _, seats, rolls, then, its_env, die = env
        state.note("{} rolls {}.", state.labels[seats[len(rolls)]], move.arguments[0])
        rolls += move.arguments
        if len(rolls) == len(seats):
            seats = tuple(seat for seat, one in zip(seats, rolls, strict=True) if one == min(rolls))
            rolls = ()
            if len(seats) > 1:
                state.note("{} tie, and roll again.", partial(_listed, state.labels, seats))
        if len(seats) > 1:
            return Jump(_ROLL_OFF, (you, PUBLIC, seats, rolls, then, its_env, die))
        return Jump(then, (*its_env, *seats))


_ROLL_OFF = Flow("a roll for the lowest", _RollOff())


def _listed(labels: Sequence[str], seats: Sequence[int], tr: Phrasebook) -> str:
    return tr.listed(labels[seat] for seat in seats)


def lowest_roller(state: State, seats: Sequence[int], then: Flow, env: Env) -> Result:
    """Run the flow with the seat that rolls lowest added to its locals. The first one's die is used."""
    if len(seats) == 1:
        return then, (*env, *seats)
    die = state.rules_as(RaceRules).die_at(state.values[PLACE + seats[0]])
    who = partial(_listed, state.labels, seats)
    state.note("{} roll the d{} against each other. The lowest loses.", who, die.sides)
    return _ROLL_OFF, (env[YOU], PUBLIC, tuple(seats), (), then, env, die)


def _lose_duel(state: State, env: Env) -> Result:
    _, _, body, its_env, loser = env
    state.note("{} loses the duel.", state.labels[loser])
    return body, (loser, *its_env[SECRECY:])


_DUEL = Flow("a duel", _lose_duel)


@words.instruction(
    "duel", where=RACE, body=Body.WHOLE, printed="If rivals stand here, all of you roll. For the lowest:"
)
def duel(body: Flow) -> Step:
    """If rivals stand where you do, all roll. The block runs with the lowest roller as `you`."""

    def step(state: State, env: Env) -> Result:
        values, spot_at, seat = state.values, track_of(state).spot_at, env[YOU]
        if values[PLACE + seat] < START:
            return None
        spot = spot_at[values[PLACE + seat]]
        places = enumerate(values[PLACE : PLACE + len(state.seats)])
        here = [other for other, place in places if place >= START and spot_at[place] == spot]
        met = [rival for rival in rivals_of(state, seat) if rival in here] if len(here) > 1 else []
        return lowest_roller(state, (seat, *met), _DUEL, (seat, PUBLIC, body, env)) if met else None

    return step
