"""Which part of a panorama is on the back of a card."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...runtime.common.pictures import PANORAMA
from ...runtime.missions.locations import FIRST_CARD
from ...runtime.words.expressions import ThingName, walk
from ...runtime.words.nodes import TypedNode
from .pieces import Face


class Slice(NamedTuple):
    picture: str
    place: int
    places: int

    def onto(self, back: Face) -> Face:
        drawing = {"panorama": (self.place, self.places)}
        return replace(back, layout="panorama", picture=self.picture, drawing=drawing)


def slices(location: TypedNode) -> dict[str, Slice]:
    """By the name of the card. Without a panorama there are none."""
    picture = location.text(PANORAMA)
    names = [card.name for card in location.under("cards") if card.name != FIRST_CARD and picture]
    return {name: Slice(picture, place, len(names)) for place, name in enumerate(names)}


def slices_of_mysteries(locations: list[TypedNode], nodes: Mapping[str, TypedNode]) -> dict[str, Slice]:
    """One that can take the place of just one card has that card's part, so the picture stays whole."""
    places: dict[str, set[Slice | None]] = defaultdict(set)
    for location in locations if any(PANORAMA in one for one in locations) else ():
        parts = slices(location)
        for card in location.under("cards"):
            for mystery in filter(lambda one: _is_a_story_card(nodes[one]), _led_to(card, nodes)):
                places[mystery].add(parts.get(card.name))
    return {name: part for name, found in places.items() if len(found) == 1 and (part := found.pop())}


def _is_a_story_card(node: TypedNode) -> bool:
    return node.word.key == "mystery" and node.text("kind") == "story_card"


def _led_to(card: TypedNode, nodes: Mapping[str, TypedNode]) -> set[str]:
    """What its reader may be given or made to read, also through routines and other mysteries."""
    found: set[str] = set()
    pending = [card]
    while pending:
        fresh = set(_given(pending.pop())) & nodes.keys() - found
        found |= fresh
        pending += (nodes[name] for name in fresh if nodes[name].word.key != "location")
    return found


def _given(holder: TypedNode) -> Iterator[str]:
    for node in holder.walk():
        for slot, thing, arguments in node.references():
            if slot.gives or slot.calls:
                yield from (one.name for one in walk(thing, *arguments) if isinstance(one, ThingName))
