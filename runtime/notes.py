"""What players tell the writer: notes, each on something that they have been shown."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import NamedTuple
from zlib import crc32

from .kernel.events import Event
from .kernel.state import State
from .kernel.text import harmless, unstyled
from .kernel.things import STANDARD
from .kernel.views import Exhibit, view

# The save's schema has the same bounds.
LONGEST_NOTE = 1_000
LONGEST_LABEL = 200
MOST_NOTES = 100  # of one seat

_LONGEST_QUOTE = 48


class Topic(NamedTuple):
    """Something to leave a note on. Only its `key` and `label` may be shown to players."""

    path: str  # such as `quay.B`; nothing for the game as a whole
    label: str

    @property
    def key(self) -> str:
        """A writer's name for a section can give its secret away."""
        return self.path and f"{crc32(self.path.encode(errors='replace')):08x}"


class Note(NamedTuple):
    seat: str
    move: int  # how many the players had made by then
    path: str  # as a topic's. If an edit has removed that, what it lay within, or nothing
    label: str  # the topic's, as the player read it; nothing for the game as a whole
    text: str


def tidied(text: str) -> str:
    """Plain text, whose lines end as everywhere else."""
    return unicodedata.normalize("NFC", harmless("\n".join(text.splitlines()))).strip()


def abridged(text: str) -> str:
    """Its first words, also in a script that has no spaces."""
    start = text[:_LONGEST_QUOTE]
    return text if start == text else f"{start.rpartition(' ')[0] or start} …"


def topics(state: State, events: Iterable[Event], seats: Collection[str]) -> list[Topic]:
    """What these seats have read, the latest first, and then what lies before them.

    Each label is made of words that they were shown.
    """
    titles: dict[str, str] = {}
    openings: dict[str, str] = {}
    latest: dict[str, None] = {}
    heard = [event for event in events if event.seat is None or event.seat in seats]
    for event in heard:
        if (path := event.about) and event.text:
            (titles if event.kind == "heading" else openings).setdefault(path, event.text)
            latest.pop(path, None)
            latest[path] = None
    order = dict.fromkeys(reversed(latest))
    for seat in seats or (None,):
        for exhibit in _exhibits(view(state, seat).board):
            if exhibit.name in state.content.things:
                order[exhibit.name] = None
                titles[exhibit.name] = exhibit.title or titles.get(exhibit.name, "")
                openings.setdefault(exhibit.name, " ".join(map(unstyled, exhibit.text)))
    told = "\n".join(event.text for event in heard if event.kind == "note")

    def label(path: str) -> str:
        thing, opening = state.content.things.get(path), openings.get(path, "")
        title = titles.get(path) or (thing.title if thing and thing.title in told else "")
        name = title or (opening and state.tr("“{}”", abridged(opening)))
        return name and " › ".join(filter(None, [titles.get(path.rpartition(".")[0]), name]))[:LONGEST_LABEL]

    own = (Topic(path, label(path)) for path in order if not path.startswith(STANDARD))
    return [topic for topic in own if topic.label]


def _exhibits(part: object) -> Iterator[Exhibit]:
    """Those on a board, whatever its rule system has built it of."""
    if isinstance(part, Exhibit):
        yield part
    elif is_dataclass(part):
        yield from _exhibits([getattr(part, field.name) for field in fields(part)])
    elif isinstance(part, Mapping | tuple | list):
        for one in part.values() if isinstance(part, Mapping) else part:
            yield from _exhibits(one)
