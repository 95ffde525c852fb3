"""The captain's phase: choosing a location, and paying to get there."""

from collections.abc import Sequence
from typing import Any

from ..kernel.flows import Env, Question, Result, Step
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, is_truth
from ..words.slots import Reference
from ..words.vocabulary import Vocabulary
from .agents import CAPTAIN, MISSION, present
from .azrak import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX, emergency_update, shift, start_value
from .locations import COVERED, HERE, Location, the_map

words = Vocabulary()
words.verb("go LOCATION", "As captain, take the group to a location on the map.")


def _is_destination(state: State, name: Any) -> bool:
    return name == "" or (type(name) is str and isinstance(state.content.things.get(name), Location))


DESTINATION = BUILT_IN.one("the next location", "", _is_destination)
IS_FREE = BUILT_IN.one("the free journey", False, is_truth)
LEAVING = BUILT_IN.one("the end of the visit", False)


def can_pay_to_travel(state: State, seat: int) -> bool:
    """Travel never takes the last crystal: an emergency update must bring more first."""
    values = state.values
    if values[IS_FREE] or values[AZRAK + seat] > 1:
        return True
    after_update = values[VORTEX] + 1 if values[FREE_UPDATES] else values[VORTEX]
    return min(after_update, start_value(state, seat)) > 1


def find_captain(state: State) -> bool:
    """Pass the captaincy on until someone can pay. Returns whether anyone can."""
    able = next((seat for seat in present(state) if can_pay_to_travel(state, seat)), None)
    if able is not None and able != state.values[CAPTAIN]:
        state.note(
            "{} cannot lead the way, so {} is captain.",
            state.labels[state.values[CAPTAIN]],
            state.labels[able],
        )
        state.values[CAPTAIN] = able
    return able is not None


def _crystal_goes_to(state: State, location: Location) -> int:
    taken = state.values[location.crystal] or state.values[location.status] == COVERED
    return RETURN_CARD if taken else location.crystal


def _journey(state: State, location: Location) -> None:
    values = state.values
    captain = values[CAPTAIN]
    if not values[IS_FREE]:
        if values[AZRAK + captain] == 1:
            emergency_update(state, captain, free=values[FREE_UPDATES] > 0)
        shift(state, 1, AZRAK + captain, _crystal_goes_to(state, location))
    values[HERE], values[DESTINATION], values[IS_FREE] = location, "", False
    state.announce(location.label, (captain, 0))


class WhereTo(Question):
    def moves(self, state: State, env: Env) -> Sequence[Move]:
        if state.values[DESTINATION]:
            return ()
        captain = state.seats[state.values[CAPTAIN]]
        return [move(captain, "go", location.name) for location in the_map(state)]

    def answer(self, state: State, env: Env, move: Move) -> Result:
        _journey(state, _location(state, move.arguments[0]))
        return None

    def unanswered(self, state: State, env: Env) -> Result:
        if not state.values[DESTINATION]:
            return state.rules.fail(state, state.tr("There is nowhere left to go"))  # type: ignore[no-any-return]
        _journey(state, _location(state, state.values[DESTINATION]))
        return None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("You are captain. Where does the group go?")

    def label(self, state: State, env: Env, move: Move) -> str:
        location = _location(state, move.arguments[0])
        if _crystal_goes_to(state, location) == RETURN_CARD:
            return state.tr("Go to {} (1 azrak to the return card)", location.label)
        return state.tr("Go to {} (1 azrak)", location.label)

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        captain = state.values[CAPTAIN]
        if move[:2] != (state.seats[captain], "go"):
            return state.tr("The captain, {}, chooses a location first.", state.labels[captain])
        wanted = " ".join(map(str, move.arguments))
        guess = state.tr.did_you_mean(wanted, [location.name for location in the_map(state)])
        return state.tr("`{}` is not on the map.{}", wanted, guess) if wanted else None


def _location(state: State, name: Any) -> Location:
    return state.content.things[name]  # type: ignore[return-value]


def dictate(state: State, location: Location, *, free: bool) -> None:
    state.values[DESTINATION], state.values[IS_FREE] = location.name, free


_DESTINATION = {"location": Reference("location", gives=True)}


@words.instruction(
    "next_location <location> [free]",
    _DESTINATION,
    where=MISSION,
    printed="The group’s next journey goes to {location}[{free}, for free].",
)
def next_location(location: Location, free: bool = False) -> Step:
    """The group's next journey goes there, on the map or not. If `free`, the captain pays nothing."""

    def step(state: State, env: Env) -> None:
        dictate(state, location, free=free)
        state.note("The way leads on to {}.", location.label)

    return step


@words.instruction(
    "travel <location> [free]",
    _DESTINATION,
    where=MISSION,
    printed="Finish the cards in hand, and leave. The next journey goes to {location}[{free}, for free].",
)
def travel(location: Location, free: bool = False) -> Step:
    """As `next_location`, and the visit ends as soon as every card in hand has been dealt with."""
    lead_on = next_location(location, free)

    def step(state: State, env: Env) -> None:
        lead_on(state, env)
        state.values[LEAVING] = state.values[HERE] is not None

    return step
