"""The fields, and how the ring and the pentagram join them.

Places are numbered from the start field, 0, round the ring, and then along the pentagram's one-way loop.
The loop passes each crossing twice, so a crossing is two places and one spot.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import cos, pi, sin, tau
from typing import ClassVar, NamedTuple

from ..kernel.flows import Flow
from ..kernel.phrasebook import Phrasebook
from ..kernel.things import Kind, Thing
from ..words.fields import Fields
from ..words.slots import Label, OneOf, YesOrNo
from ..words.vocabulary import Body, Lookup, Objection, Vocabulary

words = Vocabulary(contexts={"race": "in a race"})

RACE = ("race",)
FIELD = "field"
COLOURS = ("white", "grey", "black", "green", "yellow", "red", "blue", "purple", "orange", "brown")

TIPS = 5
# The six steps from one tip to the next, as indices into (tip, outer, crossing, inner).
_LINE = (0, 1, 2, 3, 2, 1)
_GOLDEN = (3 - 5**0.5) / 2  # how far along a line its first crossing lies
_ALONG = (0, _GOLDEN / 2, _GOLDEN, 0.5, 1 - _GOLDEN, 1 - _GOLDEN / 2)
_TIP_RADIUS = 0.82


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    mark = node.text("mark")
    if "mark" in node and (len(mark) != 1 or not mark.isprintable() or mark.isspace()):
        yield Objection("mark", "a mark is one letter or sign", 'as in `mark: "*"`')


@words.declaration("field <name> [<title>]", holds=("field",), body=Body.WHOLE, opens=RACE, audit=_audit)
@dataclass(eq=False, kw_only=True, repr=False)
class Field(Thing):
    """A kind of place on a race's board. Its block runs for whoever lands there."""

    kind: ClassVar = Kind(FIELD)
    body: Flow
    colour: str = ""
    mark: str = ""
    about: str = ""
    transfer: bool = False


words.field("field", "colour", OneOf(COLOURS), "Its colour on the board, such as `green`.")
words.field("field", "mark", Label(), "Its sign on a small board. Otherwise its first letter.")
words.field("field", "about", Label(), "What it does, for the board's key.")
words.field("field", "transfer", YesOrNo(), "`yes` if it lies before a tip of the pentagram.")


class TrackSpot(NamedTuple):
    """A field as it lies on the board. The ring has radius 1 around (0, 0); y grows downward."""

    number: int  # its place; of a crossing, the one at which the line leads inward
    field: str
    title: str
    x: float
    y: float


class Track:
    def __init__(self, ring: Sequence[Field], pentagram: Sequence[Field]) -> None:
        self.ring_length = size = len(ring)
        self.fields = (*ring, *(pentagram[part] for part in _LINE * TIPS if pentagram))
        self.spot_at = list(range(len(self.fields)))
        self.across: dict[int, int] = {}  # between each transfer field and its tip
        gates = [place for place, field in enumerate(ring) if field.transfer]
        self.tips = [
            size + len(_LINE) * (3 * tip % TIPS) for tip in range(TIPS if pentagram else 0)
        ]  # clockwise
        for number, (gate, tip) in enumerate(zip(gates, self.tips, strict=False)):
            self.across |= {gate: tip, tip: gate}
            self.spot_at[tip + 4] = self.tips[(number + 1) % TIPS] + 2
        self._first_gate = gates[0] if pentagram else 0

    def ahead(self, place: int, steps: int) -> int:
        size = self.ring_length
        return (place + steps) % size if place < size else size + (place - size + steps) % (len(_LINE) * TIPS)

    def places_of(self, field: Field) -> list[int]:
        """One place for each spot of that kind, clockwise from the start."""
        return [spot.number for spot in self.spots if spot.field == field.name]

    def whereabouts(self, place: int, tr: Phrasebook) -> str:
        """Where a place is, in words. The tips are A to E, clockwise."""
        if place < self.ring_length:
            return tr("ring {}", place)
        step = (place - self.ring_length) % len(_LINE)
        first = self.tips.index(place - step)
        origin, goal = "ABCDE"[first], "ABCDE"[(first + 2) % TIPS]
        return tr("{} past {} toward {}", step, origin, goal) if step else tr("tip {}", origin)

    @cached_property
    def addresses(self) -> list[Callable[[Phrasebook], str]]:
        """The whereabouts of each place, for a note that is worded only if someone reads it."""
        return [partial(self.whereabouts, place) for place in range(len(self.fields))]

    def name(self, place: int, tr: Phrasebook) -> str:
        """Its field, and where that lies."""
        title = self.fields[place].label
        if place in self.tips:
            return f"{title} {'ABCDE'[self.tips.index(place)]}"
        return f"{title} ({self.whereabouts(place, tr)})"

    @cached_property
    def spots(self) -> tuple[TrackSpot, ...]:
        """Those of the ring, then those of the pentagram."""
        points = {place: _on_circle(place / self.ring_length, 1) for place in range(self.ring_length)}
        turned = self._first_gate / self.ring_length
        for number, tip in enumerate(self.tips):
            (x, y), (far_x, far_y) = (
                _on_circle(turned + one / TIPS, _TIP_RADIUS) for one in (number, number + 2)
            )
            for step, along in enumerate(_ALONG):
                points[tip + step] = x + (far_x - x) * along, y + (far_y - y) * along
        return tuple(
            TrackSpot(place, self.fields[place].name, self.fields[place].label, round(x, 4), round(y, 4))
            for place, (x, y) in points.items()
            if self.spot_at[place] == place
        )


def _on_circle(turn: float, radius: float) -> tuple[float, float]:
    return radius * sin(turn * tau), radius * cos(turn * tau + pi)
