"""Choose what the map shows, so that a full-length mission stays legible.

Whatever gives something is a box. Its rows say in words what they give and need, so that nobody has to
follow a line across the page. One line at most runs from a box to another.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from ...analysis.sources import Needs
from ...runtime import Game, Place
from .unlocks import COUNTER, ENDING, LOCATION, PLAYABLE, Gift, MapEntry, story_map

PLACES = (PLAYABLE, LOCATION, ENDING)
_MOST_SOURCES = 2  # lines for something that is found all over the place would hide the others


class EdgeKind(Enum):
    """The strongest comes first."""

    LEADS = "leads to"
    OPENS = "has something for"
    HINTS = "has a clue for"


class MapRow(NamedTuple):
    card: str
    things: list[str]  # none for a card that is shown only because it is unreachable
    needs: Needs
    clues: frozenset[str]
    is_unreachable: bool
    place: Place | None


class StoryMap:
    """`unreachable` holds names such as `mill` and `mill.C`. A rule system's `map` may be a subclass."""

    most_boxes, most_links = 300, 1_000  # beyond this a picture is slow to draw, and too large to read

    @staticmethod
    def entries(game: Game) -> dict[str, MapEntry]:
        return story_map(game)

    def __init__(self, spots: Mapping[str, MapEntry], unreachable: Collection[str]) -> None:
        self.spots = spots
        self.unreachable = frozenset(unreachable)
        needed = {
            name
            for spot in spots.values()
            for gift in spot.gifts
            for name in gift.needs.helps | gift.needs.hinders
        }
        idle = {name for name, spot in spots.items() if spot.kind == COUNTER and name not in needed}
        self._gifts = {
            name: [gift for gift in spot.gifts if gift.thing != name and gift.thing not in idle]
            for name, spot in spots.items()
        }
        self._sources: dict[str, dict[str, None]] = defaultdict(dict)
        for name, gifts in self._gifts.items():
            for gift in gifts:
                self._sources[gift.thing][name] = None
        self.boxes = {name: self._rows(name) for name in spots if self._is_box(name)}
        self.links: dict[tuple[str, str], EdgeKind] = {}
        for link in EdgeKind:
            for pair in self._pairs(link):
                self.links.setdefault(pair, link)

    def is_never_given(self, name: str) -> bool:
        spot = self.spots[name]
        return not (
            self._sources.get(name) or spot.members or spot.kind in (PLAYABLE, COUNTER) or spot.is_fixture
        )

    def fault_of(self, name: str) -> str:
        return "unreachable" if name in self.unreachable else "nothing leads here" * self.is_never_given(name)

    def notes_on(self, name: str) -> list[str]:
        """What stands under a box's title."""
        spot = self.spots[name]
        return [
            one
            for one in (spot.note or spot.kind, self.fault_of(name))
            if one not in ("", LOCATION, PLAYABLE)
        ]

    def _is_box(self, name: str) -> bool:
        return bool(self._gifts[name]) or self.spots[name].kind in PLACES or self.is_never_given(name)

    def _rows(self, name: str) -> list[MapRow]:
        rows: dict[tuple[str, Needs, frozenset[str], bool], list[str]] = defaultdict(list)
        places = {(gift.card, gift.thing): gift.place for gift in self._gifts[name]}
        for card, thing, needs, clues, _ in self._gifts[name]:
            rows[card, needs, clues, not self.unreachable.isdisjoint((f"{name}.{card}", thing))].append(thing)
        giving = {card for card, *_ in rows}
        for card in self.spots[name].cards if name not in self.unreachable else ():
            if card not in giving and f"{name}.{card}" in self.unreachable:
                rows[card, Needs(), frozenset(), True] = []
        order = {card: index for index, card in enumerate(self.spots[name].cards)}
        return sorted(
            (
                MapRow(card, things, needs, clues, is_lost, places[card, things[0]] if things else None)
                for (card, needs, clues, is_lost), things in rows.items()
            ),
            key=lambda row: order.get(row.card, -1),
        )

    def _pairs(self, link: EdgeKind) -> Iterator[tuple[str, str]]:
        for box in self.boxes:
            for gift in self._gifts[box]:
                if link is not EdgeKind.LEADS:
                    names = gift.needs.may_open if link is EdgeKind.OPENS else gift.clues
                    yield from ((one, box) for name in sorted(names) for one in self._origins(name, box))
                elif self._is_worth_a_line(box, gift):
                    yield box, gift.thing

    def _is_worth_a_line(self, box: str, gift: Gift) -> bool:
        sources = self._sources[gift.thing]
        is_rare = len(sources) <= _MOST_SOURCES or box == next(iter(sources))
        return gift.thing in self.boxes and (is_rare or self.spots[gift.thing].kind in PLACES)

    def _origins(self, need: str, user: str) -> list[str]:
        """The boxes from which something comes, unless it can be had on the spot."""
        name = need.partition(".")[0]
        if name not in self.spots:
            return []
        things = self.spots[name].members or [name]
        found = [[one] if one in self.boxes else list(self._sources.get(one, ())) for one in things]
        return [box for boxes in found if len(boxes) <= _MOST_SOURCES and user not in boxes for box in boxes]

    def depths(self) -> dict[str, int]:
        """How many steps from the start each box is at the least. The endings come after all else."""
        leads: dict[str, list[str]] = defaultdict(list)
        for (tail, head), link in self.links.items():
            leads[tail] += [head] if link is EdgeKind.LEADS else []
        led_to = {head for heads in leads.values() for head in heads}
        depths: dict[str, int] = {}
        for root in sorted(self.boxes, key=lambda name: (name in led_to, self.spots[name].kind != PLAYABLE)):
            if root in depths:
                continue
            # What nothing leads to, such as a spell, stands after what it needs.
            needs = (depths.get(tail, -1) for tail, head in self.links if head == root)
            queue, depths[root] = [root], max(needs, default=-1) + 1
            for tail in queue:
                fresh = [head for head in leads[tail] if head not in depths]
                depths |= dict.fromkeys(fresh, depths[tail] + 1)
                queue += fresh
        return {
            name: depth + len(depths) * (self.spots[name].kind == ENDING) for name, depth in depths.items()
        }
