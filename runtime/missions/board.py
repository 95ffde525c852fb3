"""What lies on the table in a mission, as one seat sees it."""

from collections import Counter as Tally
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from ..common.control import recital
from ..common.counters import Counter
from ..common.hands import hand_of
from ..common.pictures import ILLUSTRATION
from ..kernel.actions import Menu
from ..kernel.errors import ContentError
from ..kernel.events import PUBLIC, SECRET
from ..kernel.moves import Move
from ..kernel.piles import Cards
from ..kernel.state import State
from ..kernel.text import Prose, unstyled
from ..kernel.things import Thing
from ..kernel.views import Exhibit
from .agents import AWAY, CAPTAIN, HELD
from .attempts import ATTEMPT
from .azrak import MAGIC
from .conflicts import group_fight
from .crystals import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX
from .exploring import CHECK, EXPLORE, FREE_EXPLORATION, is_shut
from .hosts import host_at
from .items import THE_GROUP, guise_of, on_show
from .locations import StoryCard, here, the_map
from .rules import mission_of
from .trading import Give
from .transition import IN_TRANSITION
from .travel import GO


@dataclass(frozen=True)
class Agent:
    host: Exhibit
    azrak: int
    start_value: int
    magic: int
    attributes: dict[str, int]
    counters: dict[str, int]
    things: tuple[Exhibit, ...]
    hand: tuple[Exhibit, ...]  # cards of decks, which lie open in a mission
    powers: tuple[Exhibit, ...]
    card: str
    is_captain: bool
    is_present: bool
    has_free_exploration: bool


@dataclass(frozen=True)
class Spot:
    """A location on the map."""

    name: str
    title: str
    has_crystal: bool
    picture: str
    position: tuple[int, ...] = ()  # on the map's picture


@dataclass(frozen=True)
class CardBack:
    name: str
    title: str
    holder: str | None
    seal: str | None  # what its seal says, while that keeps this seat out, or for an onlooker everyone
    picture: str
    holders: tuple[str, ...] = ()  # where cards are shared, `holder` is only the first of them
    progress: int = 0


@dataclass(frozen=True)
class Foe:
    title: str
    life: int
    damage: int


@dataclass(frozen=True)
class Board:
    mission: Exhibit
    phase: Literal["captain", "exploration", "transition"]
    map: tuple[Spot, ...]
    location: Exhibit | None  # with the text of card A
    first_card: CardBack | None
    panorama: tuple[CardBack, ...]
    agents: tuple[Agent, ...]
    group_things: tuple[Exhibit, ...]
    counters: dict[str, int]  # first those that pay for moves or can run out
    run: int
    vortex: int
    return_card: int
    free_updates: int
    fate_left: Cards
    fate_discards: Cards
    foe: Foe | None
    goal: str  # this seat's own
    is_checking: bool
    passed: tuple[Move, ...]  # this seat's checks that are still on offer
    price_of_exploring: str  # for this seat
    price_of_giving: str  # at this moment, if there is one
    lacking: frozenset[str]  # what the house rules do without, such as "magic"
    marks_the_map: bool  # travel leaves crystals on it
    map_picture: str = ""
    backdrop: str = ""  # the panorama's picture
    places: tuple[str, ...] = ()  # the cards that it is cut into, also those that have gone


def board(state: State, seat: int | None) -> Board:
    values, mission, location, fight = state.values, mission_of(state), here(state), group_fight(state)
    visited = None if values[IN_TRANSITION] else location
    aloud = (values[CAPTAIN], PUBLIC)
    first = visited.first if visited else None
    cards = visited.panorama(state).values() if visited else ()
    backdrop = visited.backdrop if visited else ""
    return Board(
        mission=_exhibit(mission, recital(mission.prologue, state, aloud)),
        phase="exploration" if visited else "transition" if location else "captain",
        map=tuple(
            Spot(one.name, one.label, bool(values[one.crystal]), one.picture, one.map_position)
            for one in the_map(state)
        ),
        location=_exhibit(visited, recital(first.body if first else None, state, aloud)) if visited else None,
        first_card=_back(state, first, seat) if first else None,
        panorama=tuple(_back(state, card, seat, is_covered=bool(backdrop)) for card in cards),
        agents=tuple(_agent(state, number, bool(visited)) for number in range(len(state.seats))),
        group_things=_exhibits(state, on_show(state, THE_GROUP), values[CAPTAIN]),
        counters=_counters(state, 0, common=True),
        run=mission.run_number(state),
        vortex=values[VORTEX],
        return_card=values[RETURN_CARD],
        free_updates=values[FREE_UPDATES],
        fate_left=tuple(sorted(mission.fate.pile.next_cards(state))) if mission.house.has("fate") else (),
        fate_discards=values[mission.fate.pile.discards],
        foe=fight and Foe(fight.conflict.title, fight.life or 0, fight.damage),
        goal="" if seat is None else _goal(state, seat),
        is_checking=bool(values[ATTEMPT]),
        passed=() if seat is None else tuple(CHECK.passed(state, seat)),
        price_of_exploring="" if seat is None else EXPLORE.cost_to(state, seat).worded(state.tr),
        price_of_giving=_price_of_giving(state),
        lacking=mission.house.lacking,
        marks_the_map=GO.marks_the_map(mission.house),
        map_picture=mission.map_picture,
        backdrop=backdrop,
        places=tuple(visited.takeable) if visited and backdrop else (),
    )


def _price_of_giving(state: State) -> str:
    menus = (question for question, _ in state.questions() if isinstance(question, Menu))
    gifts = (one for menu in menus for one in menu.actions.values() if isinstance(one, Give))
    price = next((gift.cost(mission_of(state).house) for gift in gifts), None)
    return price.worded(state.tr) if price and price.amount else ""


def _goal(state: State, seat: int) -> str:
    goal = host_at(state, seat).goal
    with suppress(ContentError):
        return unstyled(goal.text(state, (seat, SECRET))) if goal else ""
    return ""


def _back(state: State, card: StoryCard, viewer: int | None, *, is_covered: bool = False) -> CardBack:
    """`is_covered`: a panorama takes the back, which leaves the card's own picture to its reader."""
    seats = range(len(state.seats))
    holders = tuple(state.seats[seat] for seat in seats if state.values[HELD + seat] == card.name)
    is_sealed = False
    with suppress(ContentError):  # a seal that cannot be worked out stops play only where it is tried
        is_sealed = all(is_shut(state, seat, card) for seat in (seats if viewer is None else (viewer,)))
    reader = state.values[CAPTAIN] if viewer is None else viewer
    seal = card.sealed.sign(state, (reader, PUBLIC)) if card.sealed and is_sealed else None
    resolving = mission_of(state).resolving
    progress = state.values[resolving.progress[card.name]] if resolving else 0
    picture = "" if is_covered else card.picture
    return CardBack(card.name, card.title, next(iter(holders), None), seal, picture, holders, progress)


def _agent(state: State, seat: int, is_exploring: bool) -> Agent:
    values, host, env = state.values, host_at(state, seat), (seat, PUBLIC)
    background = None if guise_of(state, seat) else host.background  # a replacement covers it
    return Agent(
        host=_exhibit(host, recital(background, state, env)),
        azrak=values[AZRAK + seat],
        start_value=host.azrak,
        magic=values[MAGIC + seat],
        attributes={
            attribute.label: attribute.read(state, seat) for attribute in mission_of(state).attributes
        },
        counters=_counters(state, seat, common=False),
        things=_exhibits(state, on_show(state, host.name), seat),
        hand=_exhibits(state, [state.content.things[str(name)] for name in hand_of(state, seat)], seat),
        powers=tuple(Exhibit(one.name, one.label, recital(one.body, state, env)) for one in host.powers),
        card=values[HELD + seat],
        is_captain=seat == values[CAPTAIN],
        is_present=not values[AWAY + seat],
        has_free_exploration=is_exploring and values[FREE_EXPLORATION + seat],
    )


def _exhibit(thing: Thing, text: tuple[Prose, ...], copies: int = 1) -> Exhibit:
    return Exhibit(thing.name, thing.label, text, copies, getattr(thing, ILLUSTRATION, "") or thing.picture)


def _exhibits(state: State, things: Iterable[Any], reader: int) -> tuple[Exhibit, ...]:
    return tuple(
        _exhibit(item, recital(item.body, state, (reader, PUBLIC)), copies)
        for item, copies in Tally(things).items()
    )


def _counters(state: State, seat: int, *, common: bool) -> dict[str, int]:
    house = mission_of(state).house
    pressing = {*house.shortages, *(price.what for price in house.prices.values())}
    counters = sorted(state.content.every(Counter), key=lambda one: one not in pressing)
    return {one.title: one.read(state, seat) for one in counters if one.title and one.is_common == common}
