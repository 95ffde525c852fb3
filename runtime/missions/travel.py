"""The captain's phase: choosing a location, and paying to get there."""

from collections.abc import Sequence
from typing import Any

from ..kernel.actions import Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Getter, Result, Step
from ..kernel.moves import Move, move, moves_for_each
from ..kernel.phrasebook import Phrasebook, marked
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, is_truth
from ..words.slots import Target
from ..words.vocabulary import Vocabulary
from .agents import CAPTAIN, MISSION, present
from .costs import MissionAction
from .crystals import RETURN_CARD, VORTEX, crystals
from .house import USUAL, HouseRules, house_of
from .locations import COVERED, HERE, OPEN, Location, location_named, the_map
from .rules import mission_of

words = Vocabulary()

NOWHERE_TO_GO = marked("There is nowhere left to go")
FARE_TOO_HIGH = marked("The group cannot afford to travel")  # in anything but azrak


def _is_destination(state: State, name: Any) -> bool:
    return name == "" or (type(name) is str and isinstance(state.content.things.get(name), Location))


DESTINATION = BUILT_IN.one("the next location", "", _is_destination)
IS_FREE = BUILT_IN.one("the free journey", False, is_truth)
LEAVING = BUILT_IN.one("the end of the visit", False)


def _can_pay_fare(state: State, seat: int) -> bool:
    house = house_of(state)
    fare = GO.price if house is USUAL else GO.cost(house).azrak
    return crystals(state).can_pay_fare(state, seat, fare) if fare else not GO.cannot_pay(state, seat)


def can_travel(state: State) -> bool:
    """Whether the next round can begin, if nothing changes until then."""
    has_a_way = state.values[DESTINATION] or the_map(state)
    return bool(has_a_way) and any(
        state.values[IS_FREE] or _can_pay_fare(state, seat) for seat in present(state)
    )


def find_captain(state: State) -> bool:
    """Pass the captaincy on until someone can pay. Returns whether anyone can."""
    captain = state.values[CAPTAIN]
    for seat in present(state):
        if state.values[IS_FREE] or _can_pay_fare(state, seat):
            if seat != captain:
                state.note(
                    "{} cannot lead the way, so {} is captain.", state.labels[captain], state.labels[seat]
                )
                state.values[CAPTAIN] = seat
            return True
    return False


def _crystal_goes_to(state: State, location: Location) -> int:
    if not house_of(state).has("vortex"):
        return VORTEX
    taken = state.values[location.crystal] or state.values[location.status] == COVERED
    return RETURN_CARD if taken else location.crystal


def _journey(state: State, location: Location) -> Result:
    values, house = state.values, house_of(state)
    captain, is_free = values[CAPTAIN], values[IS_FREE]
    if not is_free and (fare := GO.price if house is USUAL else GO.cost(house).azrak):
        crystals(state).pay_fare(state, captain, fare, place := _crystal_goes_to(state, location))
        state.note(
            "{} pays {} azrak to travel. One crystal goes to the return card."
            if place == RETURN_CARD
            else "{} pays {} azrak to travel.",
            state.labels[captain],
            fare,
        )
    values[HERE], values[DESTINATION], values[IS_FREE] = location, "", False
    if house is not USUAL and not is_free and GO.cost(house).what:
        return _PAID_JOURNEY, (captain, PUBLIC)
    state.announce(location.label, (captain, PUBLIC), location.view, location.sound, location.name)
    return None


def _announce_arrival(state: State, env: Env) -> None:
    location = state.values[HERE]
    state.announce(location.label, env, location.view, location.sound, location.name)


_PAID_JOURNEY = Flow(
    "a journey", lambda state, env: GO.cost(house_of(state)).pay(state, env[YOU]), _announce_arrival
)


@words.action("go LOCATION")
class Go(MissionAction):
    """As captain, take the group to a location on the map."""

    price = 1
    has_a_house_price = True

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        destination = state.values[DESTINATION]
        return because("The way leads on to {}.", destination) if destination else None

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return [move(state.seats[seat], self.verb, one.name) for one in mission_of(state).locations]

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        if self.bar(state, env, seat):
            return ()
        journeys = moves_for_each(state.seats[seat], self.verb, tuple([one.name for one in the_map(state)]))
        return [one for one in journeys if not self.obstacle(state, env, seat, one)]

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        (name,) = move.arguments
        is_open = state.values[location_named(state, name).status] == OPEN
        return None if is_open else because("`{}` is not on the map.{}", name, "")

    def refusal(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        """It does not let on whether there is such a place."""
        wanted = " ".join(map(str, move.arguments))
        guess = state.tr.did_you_mean(wanted, [location.name for location in the_map(state)])
        return because("`{}` is not on the map.{}", wanted, guess) if wanted else None

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return _journey(state, location_named(state, move.arguments[0]))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        location, price = location_named(state, move.arguments[0]), self.cost(house_of(state))
        if price.azrak and _crystal_goes_to(state, location) == RETURN_CARD:
            return state.tr("Go to {} ({} azrak to the return card)", location.label, price.azrak)
        return price.added_to(state.tr("Go to {}", location.label), state.tr)

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr(
            "{} leads the way to {}.", state.labels[seat], location_named(state, move.arguments[0]).label
        )

    def marks_the_map(self, house: HouseRules) -> bool:
        return house.has("vortex") and self.cost(house).azrak > 0

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        price = self.cost(house)
        if not price.amount:
            return tr("The captain chooses a location on the map.")
        if not self.marks_the_map(house):
            return tr("The captain chooses a location on the map and pays {}.", price.worded(tr))
        return tr(
            "The captain chooses a location on the map and pays {} azrak. One crystal goes on its map card, "
            "or on the return card if one lies there already.",
            price.azrak,
        )


class WhereTo(Menu):
    def actors(self, state: State, env: Env) -> Sequence[int]:
        return (state.values[CAPTAIN],)

    def unanswered(self, state: State, env: Env) -> Result:
        if not state.values[DESTINATION]:
            return mission_of(state).fail(state, state.tr(NOWHERE_TO_GO))
        return _journey(state, location_named(state, state.values[DESTINATION]))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("You are captain. Where does the group go?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} is captain, and chooses where the group goes.", state.labels[seat])

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        return state.tr("The captain, {}, chooses a location first.", state.labels[state.values[CAPTAIN]])


GO: Go = Go()
WHERE_TO = WhereTo(GO)


def dictate(state: State, location: Location, *, free: bool) -> None:
    state.values[DESTINATION], state.values[IS_FREE] = location.name, free


_DESTINATION = {"location": Target("location", gives=True)}


@words.instruction(
    "next_location <location> [free]",
    _DESTINATION,
    where=MISSION,
    printed="The group’s next journey goes to {location}[{free}, for free].",
)
def next_location(location: Getter, free: bool = False) -> Step:
    """The group's next journey goes there, on the map or not. If `free`, the captain pays nothing."""

    def step(state: State, env: Env) -> None:
        destination = location(state, env)
        dictate(state, destination, free=free)
        state.note("The way leads on to {}.", destination.label)

    return step


@words.instruction(
    "travel <location> [free]",
    _DESTINATION,
    where=MISSION,
    printed="Finish the cards in hand, and leave. The next journey goes to {location}[{free}, for free].",
)
def travel(location: Getter, free: bool = False) -> Step:
    """As `next_location`, and the visit ends as soon as every card in hand has been dealt with."""
    lead_on = next_location(location, free)

    def step(state: State, env: Env) -> None:
        lead_on(state, env)
        state.values[LEAVING] = state.values[HERE] is not None

    return step
