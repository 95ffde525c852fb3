"""Locations, their panoramas, and the map."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeAlias

from ..common.control import CONDITION
from ..common.decks import Card
from ..common.reactions import Reaction
from ..kernel import flows
from ..kernel.events import TELLABLE
from ..kernel.flows import YOU, Env, Flow, Getter, Step
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.things import Content, Kind, Thing
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import TRUTH, Many, Reference, Wording
from ..words.vocabulary import NAMED, Body, Vocabulary
from .agents import HELD, MISSION, OFFERS, return_card
from .azrak import VORTEX, shift

words = Vocabulary()

HERE = BUILT_IN.one("the location", None)
HIDDEN, OPEN, COVERED = "", "on the map", "covered"
FIRST_CARD = "A"

Changes: TypeAlias = tuple[tuple[str, str], ...]  # a card, and the mystery in its place or ""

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
        return unstyled(self.text(state, env)) if self.text else ""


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


@words.declaration("location <name> [<title>]", holds=("location", "reactions"), opens=MISSION)
@dataclass(eq=False, kw_only=True, repr=False)
class Location(Thing):
    """A place to travel to, with its panorama of cards."""

    kind: ClassVar = Kind("location", never_given="nothing reveals the location `{}`")
    cards: tuple[StoryCard, ...]
    stay: Barrier | None = None
    reactions: tuple[Reaction, ...] = ()

    def prepare(self, content: Content) -> None:
        variables = content.variables
        self._things: dict[str, Any] = content.things
        self.status = variables.one(self.name, HIDDEN, lambda state, value: value in (HIDDEN, OPEN, COVERED))
        self.crystal = variables.one(f"the crystal on {self.name}", 0, whole(0, 1))
        self.changes = variables.one(f"the panorama of {self.name}", (), self._are_changes)
        for card in self.cards:
            card.adopt_pattern()
        self.first = next((card for card in self.cards if card.name == FIRST_CARD), None)
        self._takeable = {card.name: card for card in self.cards if card is not self.first}

    def _are_changes(self, state: State, changes: Any) -> bool:
        return type(changes) is tuple and all(
            type(pair) is tuple
            and len(pair) == 2
            and pair[0] in self._takeable
            and (pair[1] == "" or hasattr(self._things.get(pair[1]), "as_card"))
            for pair in changes
        )

    def panorama(self, state: State) -> dict[str, StoryCard]:
        """The cards that can be taken, by name, whether or not someone holds them."""
        changes = state.values[self.changes]
        return self.cards_after(changes) if changes else self._takeable

    def cards_after(self, changes: Changes) -> dict[str, StoryCard]:
        cards = dict(self._takeable)
        for name, replacement in changes:
            if replacement:
                cards[name] = self._things[replacement].as_card(name)
            else:
                cards.pop(name, None)
        return cards

    def replace(self, state: State, seat: int, mystery: str) -> None:
        """Remove the card that the seat holds, and have a mystery, or nothing, take its place."""
        changes = dict(state.values[self.changes]) | {state.values[HELD + seat]: mystery}
        state.values[self.changes] = tuple(sorted(changes.items()))
        state.values[OFFERS + seat] = ()
        if not mystery:
            return_card(state, seat)

    def vacate(self, state: State, mystery: str) -> None:
        """The mystery leaves the panorama, and its place stays empty."""
        changes = state.values[self.changes]
        state.values[self.changes] = tuple((name, "" if one == mystery else one) for name, one in changes)
        for seat in range(len(state.seats)) if here(state) is self else ():
            if (state.values[HELD + seat], mystery) in changes:
                return_card(state, seat)

    def reveal(self, state: State) -> None:
        if state.values[self.status] != OPEN:
            state.values[self.status] = OPEN
            state.note("{} is now on the map.", self.label)

    def faults(self, state: State) -> Iterator[str]:
        if state.values[self.status] == COVERED and state.values[self.crystal]:
            yield f"a crystal lies under the card that covers `{self.name}`"


def here(state: State) -> Location | None:
    return state.values[HERE]  # type: ignore[no-any-return]


def local_reactions(state: State) -> Sequence[Reaction]:
    location = here(state)
    return location.reactions if location else ()


def the_map(state: State) -> list[Location]:
    return [location for location in state.rules.locations if state.values[location.status] == OPEN]


_REVEALED = Many(Reference("location", gives=True))


@words.instruction(
    "reveal <locations>", {"locations": _REVEALED}, where=MISSION, printed="Put {locations} on the map."
)
def reveal(locations: tuple[Location, ...]) -> Step:
    """Put locations on the map. One that has been covered stays covered."""

    def step(state: State, env: Env) -> None:
        for location in locations:
            if state.values[location.status] == HIDDEN:
                location.reveal(state)

    return step


@words.instruction(
    "cover <location> [with <locations>]",
    {"location": Reference("location"), "locations": _REVEALED},
    where=MISSION,
    printed="Cover {location}[ with {locations}].",
)
def cover(location: Location, locations: tuple[Location, ...] = ()) -> Step:
    """Take a location off the map, and perhaps put others in its place. Its crystal goes to the vortex."""

    def step(state: State, env: Env) -> None:
        if state.values[location.status] == COVERED:
            return
        if state.values[location.status] == OPEN:
            state.note("{} is no longer on the map.", location.label)
        state.values[location.status] = COVERED
        shift(state, state.values[location.crystal], location.crystal, VORTEX)
        for other in locations:
            other.reveal(state)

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
