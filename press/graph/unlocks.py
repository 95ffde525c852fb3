"""Gather what gives what, and on which conditions, by the spots of the map."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...analysis.sources import Needs, SourceLine, any_of, is_a_step, needs_of, sources_of
from ...runtime import Game, Place
from ...runtime.kernel.things import STANDARD, Kind
from ...runtime.missions.items import Tag
from ...runtime.missions.locations import Location
from ...runtime.words.nodes import TypedNode

PLAYABLE, TAG, COUNTER, ENDING, LOCATION = "playable", "tag", "counter", "ending", "location"


class Gift(NamedTuple):
    card: str  # the letter of the location's card that gives it, if one does
    thing: str
    needs: Needs
    clues: frozenset[str]
    place: Place  # of the first line that gives it


@dataclass
class MapEntry:
    """Something that has a place on the map."""

    kind: str
    label: str
    note: str = ""  # an ending's result, or the word for what is played
    is_fixture: bool = False  # it is simply there, as a host is, and no step of the story
    gifts: list[Gift] = field(default_factory=list)
    cards: dict[str, str] = field(default_factory=dict)  # the title of each letter
    members: list[str] = field(default_factory=list)  # what has a tag
    places: dict[str, Place] = field(default_factory=dict)  # its own under "", and that of each letter

    def heading_of(self, card: str) -> str:
        """For the rows of a story card, or of an option, whose key is its text in quotes."""
        title = self.cards.get(card)
        return card if card.startswith('"') else f"{card}: {title}" if title else f"card {card}"


def story_map(game: Game, card_of: Callable[[SourceLine], str] | None = None) -> dict[str, MapEntry]:
    """Every spot by its name, in the order of the source. `card_of` names rows that are of no story card."""
    things = game.content.things
    declared = list(game.declared.values())
    spots = {node.name: _spot(node, things[node.name].kind) for node in declared}
    for node in declared:
        spots[node.name].places = {part.name: part.place for part in node.parts()} | {"": node.place}
    for location in game.content.every(Location):
        spots[location.name].cards = {card.name: card.title for card in location.cards}
    for tag in game.content.every(Tag):
        spots[tag.name] = MapEntry(TAG, tag.name, members=[item.name for item in tag.members])
    ways: dict[tuple[str, str, str], list[SourceLine]] = defaultdict(list)
    sources = [source for same in sources_of(game).values() for source in same]
    for source in sorted(sources, key=lambda source: (source.entry, source.place)):
        card = source.part if source.part in spots[source.owner].cards else card_of(source) if card_of else ""
        ways[source.owner, card, source.thing].append(source)
    for (owner, card, thing), same in ways.items():
        clues = [name for way in same for guard in way.guards if guard.kind == "clue" for name in guard.names]
        needs = needs_of(any_of(way.formula for way in same))
        spots[owner].gifts.append(Gift(card, thing, needs, frozenset(clues), same[0].entry))
    return {
        name: spot
        for name, spot in spots.items()
        if spot.gifts or not (spot.is_fixture or name.startswith(STANDARD))
    }


def _spot(node: TypedNode, kind: Kind) -> MapEntry:
    label, is_fixture = node.title or node.name, not is_a_step(kind)
    if kind.fits([PLAYABLE]):
        return MapEntry(PLAYABLE, label, node.word.key, is_fixture)
    return MapEntry(kind.name, label, node.text("result"), is_fixture)
