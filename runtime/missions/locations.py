"""Locations, their panoramas, and the map."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, cast

from ..common.control import CONDITION
from ..common.decks import Card
from ..common.pictures import MAP_POSITION, PANORAMA
from ..common.reactions import Reaction
from ..kernel import flows
from ..kernel.errors import ContentError
from ..kernel.events import TELLABLE
from ..kernel.flows import LOCALS, YOU, Env, Flow, Getter, Result, Step
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.things import Content, Kind, Thing
from ..kernel.variables import BUILT_IN, whole
from ..words.fields import Fields
from ..words.slots import TRUTH, Many, Reference, Target, Wording
from ..words.vocabulary import NAMED, Body, Lookup, Objection, Vocabulary
from .agents import HELD, MISSION, OFFERS, dismiss_companions, return_card
from .crystals import crystals
from .rules import mission_of

words = Vocabulary()

HERE = BUILT_IN.one("the location", None)
HIDDEN, OPEN, COVERED = "", "on the map", "covered"
FIRST_CARD = "A"

_BARRIER = {**CONDITION, "text": Wording()}


@words.part(
    "sealed unless <condition> [<text>]", _BARRIER, where=("sealable", "card"), into="sealed", seals=True
)
@words.part("stay until <condition> [<text>]", _BARRIER, where=("location",), into="stay")
class Barrier(NamedTuple):
    """While the condition is false, the card cannot be taken or the location left. Players see the text."""

    condition: Getter
    text: flows.Wording | None = None

    def sign(self, state: State, env: Env) -> str:
        """It is only for show, so one that makes no sense now is left blank."""
        with suppress(ContentError):
            return unstyled(self.text(state, env)) if self.text else ""
        return ""


@words.part(
    "card <name> [<title>] [like <pattern>]",
    {**NAMED, "pattern": Reference("card", calls=True)},
    key="story card",
    where=("location",),
    into="cards",
    many=True,
    required=True,
    distinct="name",
    holds=("sealable",),
    body=Body.WHOLE,
)
@dataclass(eq=False, kw_only=True)
class StoryCard:
    """A card of the panorama. Card A is read aloud on arrival. `like` puts another card's block first."""

    name: str
    body: Flow
    title: str = ""
    picture: str = ""
    illustration: str = ""
    sound: str = ""
    sealed: Barrier | None = None
    pattern: Card | None = None

    def adopt_pattern(self) -> None:
        if self.pattern:
            self.title = self.title or self.pattern.title
            self.picture = self.picture or self.pattern.picture
            self.sealed = self.sealed or self.pattern.extras.get("sealed")
            self.body.fill(*self.pattern.body.steps[:-1], *self.body.steps[:-1])

    @property
    def label(self) -> str:
        return f"{self.name}: {self.title}" if self.title else f"card {self.name}"

    def is_sealed(self, state: State, seat: int) -> bool:
        return self.sealed is not None and not self.sealed.condition(state, (seat, TELLABLE))


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if len(node.numbers(MAP_POSITION)) > 2:
        hint = "give the percent from the left and from the top, as in `30, 65`"
        yield Objection(MAP_POSITION, "a position is two numbers", hint)


@words.declaration("location <name> [<title>]", holds=("location", "reactions"), opens=MISSION, audit=_audit)
@dataclass(eq=False, kw_only=True, repr=False)
class Location(Thing):
    """A place to travel to, with its panorama of cards."""

    kind: ClassVar = Kind("location", never_given="nothing reveals the location `{}`")
    cards: tuple[StoryCard, ...]
    stay: Barrier | None = None
    reactions: tuple[Reaction, ...] = ()
    map_position: tuple[int, ...] = ()
    extras: dict[str, str] = field(default_factory=dict)  # its `panorama:`, since that is a method

    def prepare(self, content: Content) -> None:
        variables = content.variables
        self.backdrop = self.extras.get(PANORAMA, "")
        self.view = self.backdrop or self.picture  # what the group sees on arrival
        self._things: dict[str, Any] = content.things
        self.status = variables.one(self.name, HIDDEN, lambda state, value: value in (HIDDEN, OPEN, COVERED))
        self.crystal = variables.one(f"the crystal on {self.name}", 0, whole(0, 1))
        # Each card that has left the panorama, with the mystery in its place or "".
        self.changes = variables.bag(f"the panorama of {self.name}", self._are_changes, self._loss)
        for card in self.cards:
            card.adopt_pattern()
        self.first = next((card for card in self.cards if card.name == FIRST_CARD), None)
        self._replacements = _replacements(content)
        self.takeable = {card.name: card for card in self.cards if card is not self.first}

    def _are_changes(self, state: State, changes: Any) -> bool:
        return type(changes) is tuple and all(
            type(pair) is tuple
            and len(pair) == 2
            and pair[0] in self.takeable
            and (pair[1] == "" or hasattr(self._things.get(pair[1]), "as_card"))
            for pair in changes
        )

    def _loss(self, state: State, change: Any) -> str:
        card, mystery = change
        return state.tr(
            "Card {} of {} was replaced by `{}`. If the content still has that card, it would come back."
            if mystery
            else "Card {} of {} was removed. If the content still has that card, it would come back.",
            card,
            self.label,
            mystery,
        )

    def panorama(self, state: State) -> dict[str, StoryCard]:
        """The cards that can be taken, by name, whether or not someone holds them."""
        return {name: card for name in self.takeable if (card := self.card_at(state, name))}

    def replacement_at(self, state: State, name: str) -> str | None:
        """The mystery in a card's place; "" if the place is empty, and `None` if the card is still there."""
        changes = state.values[self.changes]
        for replacement in self._replacements:
            if (name, replacement) in changes:
                return replacement
        return None

    def card_at(self, state: State, name: str) -> StoryCard | None:
        if state.values[self.changes] == ():  # as it mostly is; a traced bag takes the long way
            return self.takeable.get(name)
        if name not in self.takeable or (replacement := state.fact(self.replacement_at, name)) == "":
            return None
        card: StoryCard = self._things[replacement].as_card(name) if replacement else self.takeable[name]
        return card

    def replace(self, state: State, seat: int, mystery: str) -> None:
        """Remove the card that the seat holds, and have a mystery, or nothing, take its place."""
        dismiss_companions(state, seat)
        if (name := state.values[HELD + seat]) in self.takeable:
            old = state.fact(self.replacement_at, name)
            state.exchange(self.changes, 1, None if old is None else (name, old), (name, mystery))
        state.values[OFFERS + seat] = ()
        if not mystery:
            return_card(state, seat)

    def vacate(self, state: State, name: str, mystery: str) -> None:
        """The mystery leaves the card's place, which stays empty."""
        seats = range(len(state.seats)) if here(state) is self else ()
        for seat in [seat for seat in seats if state.fact(holds, seat, name)]:
            return_card(state, seat)
        state.exchange(self.changes, 1, (name, mystery), (name, ""))

    def faults(self, state: State) -> Iterator[str]:
        if state.values[self.status] == COVERED and state.values[self.crystal]:
            yield f"a crystal lies under the card that covers `{self.name}`"


@lru_cache(maxsize=1)  # each location asks in turn
def _replacements(content: Content) -> list[str]:
    """What can take a card's place: nothing, or a mystery."""
    return ["", *(name for name, one in content.things.items() if hasattr(one, "as_card"))]


def here(state: State) -> Location | None:
    location: Location | None = state.values[HERE]
    return location


def holds(state: State, seat: int, card: str) -> bool:
    return bool(state.values[HELD + seat] == card)


def location_named(state: State, name: object) -> Location:
    return cast(Location, state.content.things[str(name)])


def the_map(state: State) -> list[Location]:
    return [location for location in mission_of(state).locations if state.values[location.status] == OPEN]


def _reveal(state: State, env: Env) -> None:
    _, _, location, revealed_from = env
    if state.values[location.status] in revealed_from:
        state.values[location.status] = OPEN
        state.note("{} is now on the map.", location.label)


_REVEAL = Flow("a `reveal`", _reveal)
_REVEALED = Many(Target("location", gives=True))


def _revealing(state: State, env: Env, locations: tuple[Getter, ...], *statuses: str) -> Result:
    return [(_REVEAL, (*env[:LOCALS], location(state, env), statuses)) for location in locations]


@words.instruction(
    "reveal <locations>", {"locations": _REVEALED}, where=MISSION, printed="Put {locations} on the map."
)
def reveal(locations: tuple[Getter, ...]) -> Step:
    """Put locations on the map. One that has been covered stays covered."""
    return lambda state, env: _revealing(state, env, locations, HIDDEN)


@words.instruction(
    "cover <location> [with <locations>]",
    {"location": Target("location"), "locations": _REVEALED},
    where=MISSION,
    printed="Cover {location}[ with {locations}].",
)
def cover(location: Getter, locations: tuple[Getter, ...] = ()) -> Step:
    """Take a location off the map, and perhaps put others in its place. Its crystal goes to the vortex."""

    def step(state: State, env: Env) -> Result:
        covered: Location = location(state, env)
        if state.values[covered.status] == COVERED:
            return None
        if state.values[covered.status] == OPEN:
            state.note("{} is no longer on the map.", covered.label)
        state.values[covered.status] = COVERED
        crystals(state).to_the_vortex(state, covered.crystal)
        return _revealing(state, env, locations, HIDDEN, COVERED)

    return step


@words.instruction(
    "remove this card", where=MISSION, printed="Finish this card, then remove it from the game and stand by."
)
def remove_this_card() -> Step:
    """The card that you hold leaves the panorama for good. You finish reading it, and stand by."""

    def step(state: State, env: Env) -> None:
        if (location := here(state)) and state.values[HELD + env[YOU]]:
            location.replace(state, env[YOU], "")

    return step


@words.value(
    "here",
    "location",
    where=MISSION,
    printed={"": "this location", "==": "the group is at {right}", "!=": "the group is not at {right}"},
)
def location_here(state: State, env: Env) -> str:
    """Where the group is, from its arrival until the next round begins."""
    location = here(state)
    return location.name if location else ""


@words.value(
    "on_map", TRUTH, of="location", printed={"": "{owner} is on the map", "not": "{owner} is not on the map"}
)
def on_map(state: State, name: str) -> bool:
    """It is on the map."""
    location: Any = state.content.things.get(name)
    return location is not None and state.values[location.status] == OPEN
