"""What happens in a game, and who may know."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple, TypeAlias

from .moves import CHANCE, Move
from .phrasebook import Phrasebook
from .text import Prose, Run, unstyled


class Secrecy(IntEnum):
    PUBLIC = 0
    TELLABLE = 1  # its seat may describe it, but not show it
    SECRET = 2


PUBLIC, TELLABLE, SECRET = Secrecy

EventKind: TypeAlias = Literal["heading", "prose", "note", "choice", "move"]

# Bots play millions of moves that nobody reads, so an event is only worded on request.
RawEvent: TypeAlias = tuple[EventKind, Secrecy, int, Move | Prose | str, tuple[object, ...]]


class SmallCard(NamedTuple):
    """A card or a die. Given to a note as a spare value, it is drawn beside that on a page."""

    face: str  # a number or a sign
    look: str = ""
    corners: tuple[int, ...] = ()
    picture: str = ""


@dataclass(frozen=True)
class Event:
    """A heading, a paragraph of the story, a note from the rules, a question with its answer, or a move."""

    kind: EventKind
    prose: Prose
    secrecy: Secrecy = PUBLIC
    seat: str | None = None  # the only seat that may see it, unless it is public
    picture: str = ""  # of what a heading names
    shown: SmallCard | None = None
    sound: str = ""  # of what a heading names
    about: str = field(
        default="", repr=False
    )  # whose heading or prose it is, such as `quay.B`. Never show it

    @property
    def text(self) -> str:
        return unstyled(self.prose)

    def is_for(self, seat: str | None) -> bool:
        """Whether the seat may see it. `None` is an onlooker."""
        return self.seat is None or self.seat == seat


def worded(raw: RawEvent, seats: tuple[str, ...], tr: Phrasebook) -> Event:
    kind, secrecy, seat, content, values = raw
    picture = sound = about = ""
    if isinstance(content, Move):
        content = (Run(str(content)),)
    elif kind == "heading":
        title, picture, sound, about = map(str, values)
        content = (Run(title),)
    elif isinstance(content, str):
        content = (Run(tr(content, *(value(tr) if callable(value) else value for value in values))),)
    elif kind == "prose" and values:
        about = str(values[0])
    shown = next((value for value in values if isinstance(value, SmallCard)), None)
    return Event(kind, content, secrecy, seats[seat] if secrecy else None, picture, shown, sound, about)


def last_reading(events: Sequence[Event], seat: str) -> list[Event]:
    """What the seat alone has been told, from its last heading on."""
    own = [event for event in events if event.seat == seat and event.kind != "move"]
    return own[max((at for at, event in enumerate(own) if event.kind == "heading"), default=0) :]


def since_last_move(events: Sequence[Event], seats: Collection[str]) -> Sequence[Event]:
    """What came of the last move of one of these seats, and all that followed. Nothing, before any move."""
    has_begun = False
    for at in range(len(events) - 1, -1, -1):
        if events[at].kind == "move":
            mover = events[at].text.partition(":")[0]
            if mover in seats:
                return events[at:]
            has_begun, first = has_begun or mover != CHANCE, at
    return events[first:] if has_begun else ()
