"""Where each figure stands: on the ring, in the pentagram, in the desert, or out of the game."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..common.rivals import side_of
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Getter, Jump, Question, Result, Step
from ..kernel.moves import Move, moves_for_each
from ..kernel.state import Outcome, State
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import LARGEST, NUMBER, PLAYER, TRUTH, Expression, Target
from ..words.vocabulary import Vocabulary
from .rules import RaceRules
from .track import FIELD, RACE, Field, Track

words = Vocabulary()

START, DESERT, OUT = 0, -1, -2
LONGEST_BANISHMENT = 99


def track_of(state: State) -> Track:
    return state.rules_as(RaceRules).track


def _is_place(state: State, value: Any) -> bool:
    return type(value) is int and OUT <= value < len(track_of(state).fields)


PLACE = BUILT_IN.per_seat("the place", START, _is_place)
EXILE = BUILT_IN.per_seat("the turns in the desert", 0, whole(0, LONGEST_BANISHMENT))  # still to serve
LAPS = BUILT_IN.per_seat("the laps", 0, whole(0, LARGEST))


def in_game(state: State) -> list[int]:
    values = state.values
    return [seat for seat in range(len(state.seats)) if values[PLACE + seat] != OUT]


def walk(state: State, track: Track, seat: int, steps: int) -> int:
    """Move a figure along the ring or the loop. Returns how often it passed the start field."""
    place = state.values[PLACE + seat]
    state.values[PLACE + seat] = track.ahead(place, steps)
    laps: int = (place + steps) // track.ring_length if place < track.ring_length else 0
    if laps:
        state.values[LAPS + seat] = max(0, min(state.values[LAPS + seat] + laps, LARGEST))
    return laps


def landing(state: State, seat: int) -> Result:
    field: Field = track_of(state).fields[state.values[PLACE + seat]]
    return field.body, (seat, PUBLIC)


@words.instruction(
    "advance <steps>",
    {"steps": Expression(NUMBER)},
    where=RACE,
    printed={
        "": "Move on by {steps}, without landing.",
        "negative": "Move back by {minus_steps}, without landing.",
    },
)
def advance(steps: Getter) -> Step:
    """Move on, or back if the number is negative. That is no landing, and does not run the race's `lap`."""

    def step(state: State, env: Env) -> None:
        seat, count = env[YOU], steps(state, env)
        if state.values[PLACE + seat] >= START and count:
            walk(state, track := track_of(state), seat, count)
            who, goal = state.labels[seat], track.addresses[state.values[PLACE + seat]]
            state.note("{} goes on {}. [{}]" if count > 0 else "{} goes back {}. [{}]", who, abs(count), goal)

    return step


def _leap(state: State, env: Env) -> Result:
    seat, _, place = env
    state.values[PLACE + seat], state.values[EXILE + seat] = place, 0
    state.note("{} goes to {}.", state.labels[seat], partial(track_of(state).name, place))
    return landing(state, seat)


class _Whither(Question):
    """The places are picked by number, from 1."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat, _, places = env
        return moves_for_each(state.seats[seat], "pick", range(1, len(places) + 1))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, secrecy, places = env
        return Jump(_LEAP, (seat, secrecy, places[int(move.arguments[0]) - 1]))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Where to?")

    def label(self, state: State, env: Env, move: Move) -> str:
        _, _, places = env
        place: int = places[int(move.arguments[0]) - 1]
        return track_of(state).name(place, state.tr)

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} picks where to go.", state.labels[seat])


_LEAP = Flow("a jump", _leap)
_WHITHER = Flow("a jump", _Whither())


@words.instruction(
    "jump to <field>",
    {"field": Target(FIELD, calls=True)},
    where=RACE,
    printed="Go straight to {field}, and land there.",
)
def jump_to(field: Callable[[State, Env], Field]) -> Step:
    """Go straight to a field of that kind, and land there. Where there are several, the player picks one."""

    def step(state: State, env: Env) -> Result:
        places = tuple(track_of(state).places_of(field(state, env)))
        if not places or state.values[PLACE + env[YOU]] == OUT:
            return None
        return (_WHITHER, (env[YOU], PUBLIC, places)) if places[1:] else (_LEAP, (env[YOU], PUBLIC, *places))

    return step


def _banish(state: State, seat: int) -> None:
    if state.values[PLACE + seat] != OUT:
        state.values[PLACE + seat] = DESERT
        state.values[EXILE + seat] = state.rules_as(RaceRules).banishment
        state.note("{} is banished to the desert.", state.labels[seat])


@words.instruction("banish", where=RACE, printed="Go to the desert.")
def banish() -> Step:
    """Go to the desert, for as many turns as the race's `banishment` says."""
    return lambda state, env: _banish(state, env[YOU])


def sit_out(state: State, seat: int) -> Flow | None:
    """Spend a turn in the desert. Returns the race's `escape` block, if that is to run."""
    values, race = state.values, state.rules_as(RaceRules)
    values[EXILE + seat] -= 1
    is_early = values[EXILE + seat] > 0
    if is_early and not (race.release and race.release(state, (seat, PUBLIC))):
        state.note("{} stays in the desert. Turns left there: {}.", state.labels[seat], values[EXILE + seat])
        return None
    values[PLACE + seat], values[EXILE + seat] = START, 0
    state.note("{} leaves the desert, and is back at the start.", state.labels[seat])
    return race.escape if is_early else None


@words.instruction("eliminate", where=RACE, printed="You are out of the game.")
def eliminate() -> Step:
    """Leave the game, and give back all that has a supply. If one side is left, it wins."""

    def step(state: State, env: Env) -> Result:
        seat = env[YOU]
        if state.values[PLACE + seat] == OUT:
            return None
        state.note("{} is out of the game.", state.labels[seat])
        state.values[PLACE + seat], state.values[EXILE + seat] = OUT, 0
        for what in state.rules_as(RaceRules).goods:
            what.lose(state, env, what.read(state, seat))
        sides = {tuple(side_of(state, other)) for other in in_game(state)}
        return finish(state, state.tr("The last one left"), *sides) if len(sides) < 2 else None

    return step


def finish(state: State, title: str, winners: Sequence[int] = ()) -> Result:
    """End the game by a rule of races, not by an ending of the writer's."""
    state.announce(title, (0, PUBLIC))
    return state.finish(
        Outcome("", title, bool(winners), winners=tuple(state.seats[seat] for seat in winners))
    )


def _assume_place(state: State, name: str, value: int) -> None:
    if name in state.seat_numbers and value >= START and _is_place(state, value):
        seat = state.seat_numbers[name]
        state.values[PLACE + seat], state.values[EXILE + seat] = value, 0


def _assume_banished(state: State, name: str, value: bool) -> None:
    if value and name in state.seat_numbers:
        _banish(state, state.seat_numbers[name])


@words.value(
    "place", NUMBER, of=PLAYER, where=RACE, assume=_assume_place, printed="{whose} distance from the start"
)
def place_of(state: State, name: str) -> int:
    """0 on the start field, counting on round the ring, then along the pentagram; below 0 off the board."""
    return state.of_player(name, PLACE, OUT)


@words.value("field", FIELD, of=PLAYER, where=RACE, printed="{whose} field")
def field_of(state: State, name: str) -> str:
    """The field that they stand on. Off the board it equals none."""
    place = place_of(state, name)
    return track_of(state).fields[place].name if place >= START else ""


@words.value(
    "on_ring",
    TRUTH,
    of=PLAYER,
    where=RACE,
    printed={
        "": "{owner} is on the ring",
        "not": "{owner} is not on the ring",
        "you": "you are on the ring",
        "not you": "you are not on the ring",
    },
)
def on_ring(state: State, name: str) -> bool:
    """They stand on the ring."""
    return START <= state.of_player(name, PLACE, OUT) < state.rules_as(RaceRules).track.ring_length


@words.value(
    "in_pentagram",
    TRUTH,
    of=PLAYER,
    where=RACE,
    printed={
        "": "{owner} is in the pentagram",
        "not": "{owner} is not in the pentagram",
        "you": "you are in the pentagram",
        "not you": "you are not in the pentagram",
    },
)
def in_pentagram(state: State, name: str) -> bool:
    """They stand in the pentagram."""
    return place_of(state, name) >= track_of(state).ring_length


@words.value(
    "banished",
    TRUTH,
    of=PLAYER,
    where=RACE,
    assume=_assume_banished,
    printed={
        "": "{owner} is in the desert",
        "not": "{owner} is not in the desert",
        "you": "you are in the desert",
        "not you": "you are not in the desert",
    },
)
def is_banished(state: State, name: str) -> bool:
    """They are in the desert."""
    return place_of(state, name) == DESERT


@words.value(
    "out",
    TRUTH,
    of=PLAYER,
    where=RACE,
    printed={
        "": "{owner} is out of the game",
        "not": "{owner} is not out of the game",
        "you": "you are out of the game",
        "not you": "you are not out of the game",
    },
)
def is_out(state: State, name: str) -> bool:
    """They are out of the game."""
    return place_of(state, name) == OUT


@words.value("laps", NUMBER, of=PLAYER, where=RACE, printed="{whose} laps")
def laps_of(state: State, name: str) -> int:
    """How often they have walked past the start field, or onto it."""
    return state.of_player(name, LAPS, 0)
