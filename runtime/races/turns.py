"""Rounds and turns: transfer and free actions, then a roll or an action in its place."""

from collections.abc import Sequence
from functools import lru_cache

from ..common.rivals import side_of
from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Jump, Result, make_call
from ..kernel.moves import Move, Stakes, moves_for_each
from ..kernel.phrasebook import Phrase, Phrasebook, marked
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import LIST_OF, NUMBER, PLAYER
from ..words.vocabulary import Vocabulary
from .dice import DieRoll
from .figures import DESERT, PLACE, START, finish, in_game, landing, on_ring, sit_out, walk
from .rules import RaceAction, RaceRules
from .track import RACE, Field

words = Vocabulary()

MOST_ROUNDS = 9_999
ROUND_LIMIT = marked("The round limit")

ROUNDS_PLAYED = BUILT_IN.one("the rounds played", 0, whole(0, MOST_ROUNDS))
MOVER = BUILT_IN.one("the mover", 0)


def _begin_round(state: State, env: Env) -> Result:
    state.come_to_rest()
    race = state.rules_as(RaceRules)
    return (
        _turn_from(state, race, 0) if state.values[ROUNDS_PLAYED] < race.rounds else _call_time(state, race)
    )


def _call_time(state: State, race: RaceRules) -> Result:
    standings: dict[Sequence[int], int] = {}
    for seat in in_game(state):
        side = side_of(state, seat)
        standings[side] = standings.get(side, 0) + race.standing(state, (seat, PUBLIC))
    for side, standing in standings.items():
        state.note("The standing of {}: {}.", state.tr.listed(state.labels[seat] for seat in side), standing)
    leaders = [side for side, standing in standings.items() if standing == max(standings.values())]
    if len(leaders) == 1:
        return finish(state, state.tr(ROUND_LIMIT), *leaders)
    return finish(state, state.tr("{}: a draw", state.tr(ROUND_LIMIT)))


def _turn_from(state: State, race: RaceRules, first: int) -> Result:
    values = state.values
    for seat in range(first, len(state.seats)):
        if values[PLACE + seat] >= START:
            values[MOVER] = seat
            return _to_the_turn(race, seat)
        if values[PLACE + seat] == DESERT and (escape := sit_out(state, seat)):
            values[MOVER] = seat
            return Jump(_ESCAPE, (seat, PUBLIC, race, (escape, (seat, PUBLIC))))
    values[ROUNDS_PLAYED] += 1
    return _TO_THE_NEXT_ROUND


@lru_cache(maxsize=256)
def _to_the_turn(race: RaceRules, seat: int) -> Jump:
    """A turn's locals are the race, and what has been done in the turn already."""
    return Jump(WHOLE_TURN, (seat, race.secrecy, race, ()))


def _end_turn(state: State, env: Env) -> Result:
    seat, _, race, _ = env
    return _turn_from(state, race, seat + 1)


@words.action("roll")
class RollToMove(Action):
    """Roll the die, and move that far."""

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        _, _, race, _ = env
        return Jump(_MOVE, (seat, PUBLIC, race, race.die_at(state.values[PLACE + seat])))

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "On the ring, roll the d{ring_die} and move that far clockwise.[ In the pentagram, roll the "
                "d{pentagram_die} and follow the arrows, straight on at each crossing.] Then do what the "
                "field says on which you land."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        _, _, race, _ = env
        return state.tr("Roll the d{}", race.die_at(state.values[PLACE + seat]).sides)


@words.action("transfer")
class Transfer(Action):
    """Cross between the ring and a tip of the pentagram, before you roll."""

    _TWICE = because("You have crossed in this turn already.")
    _NO_WAY = because("You can cross only from a tip of the pentagram, or from the field before one.")

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        _, _, race, done = env
        if self in done:
            return self._TWICE
        return None if state.values[PLACE + seat] in race.track.across else self._NO_WAY

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        _, secrecy, race, done = env
        state.values[PLACE + seat] = across = race.track.across[state.values[PLACE + seat]]
        state.note("{} crosses to {}.", state.labels[seat], race.track.addresses[across])
        return Jump(WHOLE_TURN, (seat, secrecy, race, (*done, self)))

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "[{pentagram}Before you roll, you may cross once between a tip and the field that it is "
                "joined to.]"
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        is_on_ring = on_ring(state, state.seats[seat])
        return state.tr("Cross into the pentagram" if is_on_ring else "Cross to the ring")

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=False)


class UseAction(Action):
    """Take one of the race's own actions."""

    verb = "use"
    _TWICE = because("You have done that in this turn already.")

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        _, _, race, _ = env
        return moves_for_each(state.seats[seat], self.verb, tuple(race.actions))

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        _, _, race, done = env
        action: RaceAction = race.actions[move.arguments[0]]
        return self._TWICE if action in done else action.obstacle(state, seat)

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if len(move.arguments) != 1:
            return None
        _, _, race, _ = env
        name = str(move.arguments[0])
        return because("There is no action called `{}`.{}", name, state.tr.did_you_mean(name, race.actions))

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        _, secrecy, race, done = env
        action: RaceAction = race.actions[move.arguments[0]]
        if action.free:
            return Jump(FREE_ACTION, (seat, secrecy, race, (*done, action)))
        return action.price(state, seat).then(action.body, (seat, PUBLIC))

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "You may take an action in place of the roll. A free one comes before the roll, once in a "
                "turn."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        _, _, race, _ = env
        action: RaceAction = race.actions[move.arguments[0]]
        return action.label + action.price(state, seat).suffix(state.tr)

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        _, _, race, _ = env
        return Stakes(is_final=not race.can_be_called_off(race.actions[move.arguments[0]]))

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """Those whose condition holds. Of the others the board says what they lack."""
        _, _, race, _ = env
        names = (
            name
            for name, one in race.actions.items()
            if not one.only_if or one.only_if(state, (seat, PUBLIC))
        )
        return moves_for_each(state.seats[seat], self.verb, tuple(names))


class _Turn(Menu):
    private = True

    def actors(self, state: State, env: Env) -> Sequence[int]:
        """A free action may have cost the mover their place."""
        seat = env[YOU]
        return (seat,) if state.values[PLACE + seat] >= START else ()

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """Only a race's own action has a guard that reads more than the place and what has been done."""
        seat, _, race, done = env
        key = state.seats[seat], state.values[PLACE + seat], done
        listed, offers = race.turns.get(key) or race.turns.keep(key, self._before_obstacles(state, env))
        moves: tuple[Move, ...] = listed
        for offer in offers:
            if not _USE.obstacle(state, env, seat, offer):
                moves += (offer,)
        return moves

    def _before_obstacles(self, state: State, env: Env) -> tuple[Sequence[Move], Sequence[Move]]:
        seat = env[YOU]
        if seat not in self.actors(state, env):
            return (), ()
        listed = (*_ROLL.moves(state, env, seat), *_TRANSFER.moves(state, env, seat))
        return listed, () if _USE.bar(state, env, seat) else _USE.candidates(state, env, seat)

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Your turn.")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("It is {}'s turn.", state.labels[seat])


def _take_free_action(state: State, env: Env) -> Result:
    seat, _, _, done = env
    action: RaceAction = done[-1]
    return action.price(state, seat).then(action.body, (seat, PUBLIC))


class _Movement(DieRoll):
    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, _, race, _ = env
        (pips,) = move.arguments
        laps = walk(state, race.track, seat, int(pips))
        place = state.values[PLACE + seat]
        field: Field = race.track.fields[place]
        state.note(
            "{} rolls {}: {}. [{}]", state.labels[seat], pips, field.label, race.track.addresses[place]
        )
        if laps and race.lap:
            return [*[(race.lap, (seat, PUBLIC))] * laps, (_LANDING, (seat, PUBLIC, place))]
        return field.body, (seat, PUBLIC)


def _land_unless_moved(state: State, env: Env) -> Result:
    seat, _, place = env
    return landing(state, seat) if state.values[PLACE + seat] == place else None


_ROLL, _TRANSFER, _USE = RollToMove(), Transfer(), UseAction()
TURN = _Turn(_ROLL, _TRANSFER, _USE)
_LANDING = Flow("a landing", _land_unless_moved)
_MOVE = Flow("a move", _Movement(), _end_turn)
WHOLE_TURN = Flow("a turn", TURN, _end_turn)
FREE_ACTION = Flow("a free action", _take_free_action, lambda state, env: Jump(WHOLE_TURN, env))
_ESCAPE = Flow("an escape", make_call, _end_turn)
ROUND = Flow("a round", _begin_round)
_TO_THE_NEXT_ROUND = Jump(ROUND, (0, PUBLIC))


def _assume_mover(state: State, name: str) -> None:
    if name in state.seat_numbers:
        state.values[MOVER] = seat = state.seat_numbers[name]
        turn = _to_the_turn(state.rules_as(RaceRules), seat)
        state.restart(turn.flow, turn.env)


def _assume_round(state: State, number: int) -> None:
    state.values[ROUNDS_PLAYED] = max(0, min(number, state.rules_as(RaceRules).rounds) - 1)


@words.value("mover", PLAYER, where=RACE, assume=_assume_mover, printed="the player whose turn it is")
def mover(state: State, env: Env) -> str:
    """Whose turn it is."""
    seat: int = state.values[MOVER]
    return state.seats[seat]


@words.value("round", NUMBER, where=RACE, assume=_assume_round, printed="the round’s number")
def round_number(state: State, env: Env) -> int:
    """The number of this round, from 1."""
    return int(min(state.values[ROUNDS_PLAYED] + 1, state.rules_as(RaceRules).rounds))


@words.value("winners", LIST_OF + PLAYER, where=RACE, printed="the winners")
def winners(state: State, env: Env) -> tuple[str, ...]:
    """Who has won, once the race is over."""
    return state.outcome.winners if state.outcome else ()
