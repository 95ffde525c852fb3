"""Where each agent stands: present or removed, holding a card or standing by, captain or not."""

from functools import cache
from operator import mul
from typing import NamedTuple, TypeAlias

from ..common.control import for_each
from ..common.endings import ENDING
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Step
from ..kernel.piles import without
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, MOST_SEATS, is_seat, is_truth
from ..words.slots import LIST_OF, PLAYER, TEXT, TRUTH
from ..words.vocabulary import Body, Vocabulary
from .house import HouseRules, house_of

words = Vocabulary(contexts={"mission": "in a mission"})

MISSION = ("mission",)

Seats: TypeAlias = tuple[int, ...]

CAPTAIN = BUILT_IN.one("the captain", 0, is_seat)
AWAY = BUILT_IN.per_seat("the absence", False, is_truth)
HELD = BUILT_IN.per_seat("the card", "")
OFFERS = BUILT_IN.per_seat("the checks on offer", (), is_bag=True)


class Allowance(NamedTuple):
    """What a party of a given size gets to make up for its missing hosts."""

    magic: int
    free_updates: int
    support_by_one: int
    free_explorers: int  # counted from the captain


ALLOWANCES = {2: Allowance(5, 2, 3, 2), 3: Allowance(4, 1, 2, 1), 4: Allowance(3, 0, 1, 0)}
ALLOWED_BY = ("magic", "vortex", "support", "free_exploration")  # the rule that each field belongs to
MOST_SUPPORT = 3


def allowance(state: State) -> Allowance:
    """Another game may have any number of seats, and use `magic` too."""
    allowances: dict[int, Allowance] = getattr(state.rules, "allowances", ALLOWANCES)
    size = len(state.seats)
    return allowances.get(size) or allowances[min(ALLOWANCES) if size < min(ALLOWANCES) else max(ALLOWANCES)]


def allowances_under(house: HouseRules) -> dict[int, Allowance]:
    kept = [house.has(rule) for rule in ALLOWED_BY]
    return {hosts: Allowance(*map(mul, usual, kept)) for hosts, usual in ALLOWANCES.items()}


@cache
def round_from(first: int, seats: int) -> Seats:
    return (*range(first, seats), *range(first))


_ROUNDS = [[round_from(first, seats) for first in range(MOST_SEATS)] for seats in range(MOST_SEATS + 1)]


@cache
def all_but(seats: Seats, seat: int) -> Seats:
    return without(seats, seat)


def in_order(state: State) -> Seats:
    """Every seat, from the captain on."""
    captain: int = state.values[CAPTAIN]
    return _ROUNDS[len(state.seats)][captain]


def present(state: State) -> Seats:
    """The agents who can act, from the captain on."""
    values = state.values
    seats: Seats = _ROUNDS[len(state.seats)][values[CAPTAIN]]
    for seat in seats:
        if values[AWAY + seat]:
            seats = all_but(seats, seat)
    return seats


def is_there(state: State, seat: int) -> bool:
    return not state.values[AWAY + seat]


def spokesman(state: State) -> int:
    """Who announces what the group decides: the captain, or the next agent who can act."""
    captain: int = state.values[CAPTAIN]
    return next(iter(present(state)), captain) if state.values[AWAY + captain] else captain


def aloud(state: State) -> Env:
    """The locals for a text that is read to everyone."""
    return state.fact(spokesman), PUBLIC


def return_card(state: State, seat: int) -> None:
    state.values[HELD + seat] = ""
    state.values[OFFERS + seat] = ()


def send_away(state: State, seat: int) -> None:
    """Remove an agent from the location. One whose own action is running keeps the card until it is done."""
    state.values[AWAY + seat] = True
    if state.running != seat:
        return_card(state, seat)
        state.break_off(seat)


def _shares_a_card(state: State, seat: int, other: int) -> bool:
    card = state.values[HELD + seat]
    return bool(card) and state.values[HELD + other] == card and is_there(state, other)


def companions(state: State, seat: int) -> Seats:
    """The others who hold the same card, in seat order from this agent."""
    others = round_from(seat, len(state.seats))[1:] if house_of(state).sharing else ()
    return tuple([other for other in others if state.fact(_shares_a_card, seat, other)])


def dismiss_companions(state: State, seat: int) -> None:
    """What the agent has done with a shared card is done for all, so the others stand by."""
    for other in companions(state, seat):
        return_card(state, other)
        if state.running != other:
            state.break_off(other)


def finish_action(state: State, env: Env) -> None:
    if state.values[AWAY + env[YOU]]:
        return_card(state, env[YOU])


@words.instruction("remove you", where=MISSION, printed="You are removed from the location.")
def remove_you() -> Step:
    """Remove the agent from the location until the transition. They keep their azrak."""

    def step(state: State, env: Env) -> None:
        if not state.values[AWAY + env[YOU]]:
            state.note("{} is removed from the location.", state.labels[env[YOU]])
            send_away(state, env[YOU])

    return step


@words.instruction("each agent", where=MISSION, body=Body.WHOLE, printed="For each agent:")
def each_agent(body: Flow) -> Step:
    """Run the block for each agent who is present, from the captain on. In an ending, for all of them."""
    return lambda state, env: for_each(in_order(state) if state.values[ENDING] else present(state), body, env)


@words.value(
    "agents",
    LIST_OF + PLAYER,
    where=MISSION,
    printed={"": "the agents present", "count": "the number of agents present"},
)
def agents(state: State, env: Env) -> tuple[str, ...]:
    """The agents who are present, from the captain on."""
    return tuple(state.seats[seat] for seat in present(state))


@words.value("captain", PLAYER, where=MISSION, printed="the captain")
def captain(state: State, env: Env) -> str:
    """This round's captain."""
    return state.seats[in_order(state)[0]]


@words.value(
    "present",
    TRUTH,
    of=PLAYER,
    where=MISSION,
    printed={
        "": "{owner} is present",
        "not": "{owner} is not present",
        "you": "you are present",
        "not you": "you are not present",
    },
)
def is_present(state: State, name: str) -> bool:
    """They are in the party, and not removed from the location."""
    return not state.of_player(name, AWAY, True)


@words.value("card", TEXT, of=PLAYER, where=MISSION, printed="the letter of {whose} story card")
def held_card(state: State, name: str) -> str:
    """The card that they hold, such as `"B"`; `""` while they stand by."""
    return state.of_player(name, HELD, "")
