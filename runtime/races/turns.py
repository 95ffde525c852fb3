"""Rounds and turns: transfer and free actions, then a roll or an action in its place."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..common.offers import TERMS, Offer
from ..common.rivals import side_of
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Jump, Question, Result
from ..kernel.moves import Move, move
from ..kernel.phrasebook import marked
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import LIST_OF, NUMBER, PLAYER
from ..words.vocabulary import NAMED, Body, Vocabulary
from .dice import Roll, die_at
from .figures import DESERT, PLACE, START, finish, in_game, landing, sit_out, walk
from .track import RACE

words = Vocabulary()
words.verb("roll", "Roll the die, and move that far.")
words.verb("transfer", "Cross between the ring and a tip of the pentagram, before you roll.")

MOST_ROUNDS = 9_999
ROUND_LIMIT = marked("The round limit")
_TRANSFER = "(transfer)"

ROUNDS_PLAYED = BUILT_IN.one("the rounds played", 0, whole(0, MOST_ROUNDS))
MOVER = BUILT_IN.one("the mover", 0)


@words.part(
    "action <name> [<title>] [free] [for <cost>] [if <only_if>]",
    {**NAMED, **TERMS},
    where=("race",),
    into="actions",
    many=True,
    distinct="name",
    body=Body.WHOLE,
    printed="**{label}**[, for {cost}][, if {only_if}][{free} (free)]:",
)
@dataclass(eq=False, kw_only=True)
class Action(Offer):
    """Something to `use` instead of rolling. A `free` one comes before the roll, once in a turn."""

    name: str
    free: bool = False


def _begin_round(state: State, env: Env) -> Result:
    state.come_to_rest()
    return _turn_from(state, 0) if state.values[ROUNDS_PLAYED] < state.rules.rounds else _call_time(state)


def _call_time(state: State) -> Result:
    standings: dict[Sequence[int], int] = {}
    for seat in in_game(state):
        side = side_of(state, seat)
        standings[side] = standings.get(side, 0) + state.rules.standing(state, (seat, PUBLIC))
    leaders = [side for side, standing in standings.items() if standing == max(standings.values())]
    return (
        finish(state, state.tr(ROUND_LIMIT), *leaders)
        if len(leaders) == 1
        else finish(state, state.tr("{}: a draw", state.tr(ROUND_LIMIT)))
    )


def _turn_from(state: State, first: int) -> Result:
    values = state.values
    for seat in range(first, len(state.seats)):
        if values[PLACE + seat] >= START:
            values[MOVER] = seat
            return Jump(_TURN, (seat, state.rules.secrecy, ()))
        if values[PLACE + seat] == DESERT:
            sit_out(state, seat)
    values[ROUNDS_PLAYED] += 1
    return Jump(ROUND, (0, PUBLIC))


def _end_turn(state: State, env: Env) -> Result:
    return _turn_from(state, env[YOU] + 1)


class _Turn(Question):
    """Its local is what has been done in this turn already."""

    private = True

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat, _, done = env
        place, name, race = state.values[PLACE + seat], state.seats[seat], state.rules
        if place < START:
            return ()
        moves = [move(name, "roll")]
        if place in race.track.across and _TRANSFER not in done:
            moves.append(move(name, "transfer"))
        for action in race.actions.values():
            if action.is_ready(state, seat) and action.name not in done:
                moves.append(move(name, "use", action.name))
        return moves

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, secrecy, done = env
        place, track = state.values[PLACE + seat], state.rules.track
        if move.verb == "roll":
            return Jump(_MOVE, (seat, PUBLIC, die_at(state, place)))
        if move.verb == "transfer":
            state.values[PLACE + seat] = across = track.across[place]
            state.note("{} crosses to {}.", state.labels[seat], track.whereabouts(across, state.tr))
            return Jump(_TURN, (seat, secrecy, (*done, _TRANSFER)))
        action: Action = state.rules.actions[move.arguments[0]]
        if action.free:
            return Jump(_FREE_ACTION, (seat, secrecy, (*done, action.name), action))
        return action.price.then(action.body, (seat, PUBLIC))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Your turn.")

    def label(self, state: State, env: Env, move: Move) -> str:
        place, race = state.values[PLACE + env[YOU]], state.rules
        if move.verb == "roll":
            return state.tr("Roll the d{}", die_at(state, place))
        if move.verb == "transfer":
            return (
                state.tr("Cross into the pentagram")
                if place < race.track.ring_length
                else state.tr("Cross to the ring")
            )
        action: Action = race.actions[move.arguments[0]]
        return (action.title or action.name) + action.price.suffix(state.tr)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        seat, _, done = env
        if move.seat != state.seats[seat]:
            return None
        if move.verb == "transfer" and not move.arguments:
            if _TRANSFER in done:
                return state.tr("You have crossed in this turn already.")
            return state.tr("You can cross only from a tip of the pentagram, or from the field before one.")
        if move.verb != "use" or len(move.arguments) != 1:
            return None
        actions: dict[str, Action] = state.rules.actions
        name = str(move.arguments[0])
        if name not in actions:
            return state.tr("There is no action called `{}`.{}", name, state.tr.did_you_mean(name, actions))
        if name in done:
            return state.tr("You have done that in this turn already.")
        return actions[name].obstacle(state, seat)


class _Movement(Roll):
    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, race = env[YOU], state.rules
        laps = walk(state, seat, int(move.arguments[0]))
        field = race.track.fields[state.values[PLACE + seat]]
        state.note("{} rolls {}: {}.", state.labels[seat], move.arguments[0], field.label)
        if laps and race.lap:
            return [*[(race.lap, env[:2])] * laps, (_LANDING, (*env[:2], state.values[PLACE + seat]))]
        return landing(state, seat)


def _land_unless_moved(state: State, env: Env) -> Result:
    return landing(state, env[YOU]) if state.values[PLACE + env[YOU]] == env[2] else None


_LANDING = Flow("a landing", _land_unless_moved)
_MOVE = Flow("a move", _Movement(), _end_turn)
_TURN = Flow("a turn", _Turn(), _end_turn)
_FREE_ACTION = Flow(
    "a free action",
    lambda state, env: env[3].price.then(env[3].body, (env[YOU], PUBLIC)),
    lambda state, env: Jump(_TURN, env[:3]),
)
ROUND = Flow("a round", _begin_round)


def _assume_mover(state: State, name: str) -> None:
    if name in state.seat_numbers:
        state.values[MOVER] = seat = state.seat_numbers[name]
        state.restart(_TURN, (seat, state.rules.secrecy, ()))


def _assume_round(state: State, number: int) -> None:
    state.values[ROUNDS_PLAYED] = max(0, min(number, state.rules.rounds) - 1)


@words.value("mover", PLAYER, where=RACE, assume=_assume_mover, printed="the player whose turn it is")
def mover(state: State, env: Env) -> str:
    """Whose turn it is."""
    return state.seats[state.values[MOVER]]  # type: ignore[no-any-return]


@words.value("round", NUMBER, where=RACE, assume=_assume_round, printed="the round’s number")
def round_number(state: State, env: Env) -> int:
    """The number of this round, from 1."""
    return int(min(state.values[ROUNDS_PLAYED] + 1, state.rules.rounds))


@words.value("winners", LIST_OF + PLAYER, where=RACE, printed="the winners")
def winners(state: State, env: Env) -> tuple[str, ...]:
    """Who has won, once the race is over."""
    return state.outcome.winners if state.outcome else ()
