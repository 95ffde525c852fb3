"""What a group remembers of a mission. It is filled from events, so it holds nothing that was not shown."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ....runtime import Event
from ....runtime.common.riddles import Riddle
from ....runtime.kernel.moves import parse_move
from ....runtime.missions.checks import Check
from ....runtime.missions.locations import FIRST_CARD

Path: TypeAlias = tuple[str, ...]  # the choices made since a card was taken

ANYWHERE = ""  # the place of what can be used, and of the prologue
CHOICES = ("yes", "no", "pick", "answer")

_parsed = lru_cache(maxsize=4096)(parse_move)  # the same few moves are heard again and again


class Origin(NamedTuple):
    """A card, or something to use."""

    place: str
    name: str


class Encounter(NamedTuple):
    source: Origin
    path: Path = ()


@dataclass
class Notes:
    """On one card, in this run."""

    readings: int = 0
    readings_in_this_visit: int = 0
    checks_in_this_visit: int = 0
    in_vain: int = 0  # readings in a row that showed nothing new
    news_then: int = -1  # how much news there had been when it was last read
    gains_then: int = -1
    has_given: bool = False
    has_hurt: bool = False
    readers: set[str] = field(default_factory=set)  # since the group last began to search
    shown: set[tuple[Path, str]] = field(default_factory=set)
    taken: Counter[Path] = field(default_factory=Counter)
    untried: set[Path] = field(default_factory=set)  # options that were passed over
    passed: set[Check] = field(default_factory=set)
    unpassed: set[Check] = field(default_factory=set)
    riddle: Riddle | None = None  # one that they could not answer

    @property
    def has_leads(self) -> bool:
        """Once a card has given something, its other checks are taken for other ways to the same."""
        return bool(self.untried or (self.unpassed and not (self.passed and self.has_given)))


class Memory:
    def __init__(self) -> None:
        self.places: dict[str, str] = {}  # by title, to know a heading for an arrival
        self.entrances: dict[str, str] = {}  # for each place seen, the one on the map that led there
        self.tried: set[Encounter] = set()
        self.fruitful: set[Encounter] = set()
        self.fatal: set[Encounter] = set()
        self.regrets: Counter[Encounter] = Counter()  # how often each choice has gone badly
        self.needless: set[Encounter] = set()  # offers after which the card goes on alike if they decline
        self._questions: dict[tuple[Origin, Hashable, Path], Path] = {}  # how each was first come to
        self.news = 0  # how often something was shown or done for the first time
        self.gains = 0  # how often that was a choice, a thing, a place or a passed check
        self.begin_run(1)

    def begin_run(self, number: int) -> None:
        self.runs = number
        self.notes: dict[Origin, Notes] = defaultdict(Notes)
        self.place = self._entrance = self._bound_for = ANYWHERE
        self.visited: dict[str, int] = {}  # each with how much news there had been when the group left
        self.visits_in_vain: Counter[str] = Counter()
        self.searches = 0  # how often they have gone over everything again since the last news
        self.latest: Encounter | None = None  # what the last move went on with
        self._readings: dict[str, Encounter] = {}  # by seat
        self._aloud = Encounter(Origin(ANYWHERE, FIRST_CARD))

    def reading_of(self, seat: str) -> Encounter:
        return self._readings.get(seat, self._aloud)

    def recognise(self, seat: str, question: Hashable) -> None:
        """One that reads the same is the same, whichever offers were taken before it."""
        source, path = self.reading_of(seat)
        picks = tuple(action for action in path if action not in ("yes", "no"))
        first = self._questions.setdefault((source, question, picks), path)
        if path[-1:] == ("no",) and first == (*path[:-1], "yes"):
            self.needless.add(Encounter(source, first))
        self._go_on(seat, Encounter(source, first))

    def cards_read_at(self, place: str) -> list[str]:
        return [source.name for source in self.notes if source.place == place and source.name != FIRST_CARD]

    def hear(self, event: Event) -> None:
        if event.kind == "move":
            self._hear_move(event.text)
        elif event.kind == "heading" and not event.seat and event.text in self.places:
            self._arrive(self._bound_for or self.places[event.text])
        elif event.kind == "prose":
            reading = self.reading_of(event.seat) if event.seat else self.latest or self._aloud
            shown = self.notes[reading.source].shown
            if (reading.path, event.text) not in shown:
                shown.add((reading.path, event.text))
                self._note_news(reading)

    def note_gain(self, *, is_in_hand: bool) -> None:
        """The last move has passed a check, or has brought a thing or a place, which `is_in_hand`."""
        self.gains += 1
        self._note_news(self.latest)
        if self.latest and is_in_hand:
            source, path = self.latest
            self.notes[source].has_given = True
            self.fruitful.update(Encounter(source, path[: length + 1]) for length in range(len(path)))

    def search(self) -> None:
        """Nothing is left to try, so everything is worth another look."""
        self.searches += 1
        self.visits_in_vain.clear()
        self._begin_visit()
        for notes in self.notes.values():
            notes.readers.clear()

    def _note_news(self, reading: Encounter | None) -> None:
        """Something has changed, so that other cards may now read differently."""
        self.news += 1
        self.searches = self.visits_in_vain[self.place] = 0
        if reading:
            notes = self.notes[reading.source]
            notes.in_vain, notes.news_then, notes.gains_then = 0, self.news, self.gains

    def _hear_move(self, text: str) -> None:
        move = _parsed(text)
        if move.verb in ("read", "explore", "use"):
            place = ANYWHERE if move.verb == "use" else self.place
            self.latest = self._readings[move.seat] = self._take(Origin(place, str(move.arguments[0])))
            self.notes[self.latest.source].readers.add(move.seat)
        elif move.verb in CHOICES:
            self._choose(move.seat, move.action)
        elif move.verb == "check":
            self.latest = self.reading_of(move.seat)
            self.notes[self.latest.source].checks_in_this_visit += 1
        elif move.verb == "wait":
            self._readings.pop(move.seat, None)
        elif move.verb == "leave":
            self.visited[self.place], self.latest = self.news, None
            self._readings.clear()
        elif move.verb == "next":
            self._readings.clear()
        elif move.verb == "go":
            self._entrance = self._bound_for = str(move.arguments[0])
            self.latest = None
        elif move.verb == "start_over":
            self.begin_run(self.runs + 1)

    def _take(self, source: Origin) -> Encounter:
        notes = self.notes[source]
        notes.in_vain += 1
        notes.readings += 1
        notes.readings_in_this_visit += 1
        if notes.readings == 1:
            self._note_news(Encounter(source))
        notes.news_then, notes.gains_then = self.news, self.gains
        return Encounter(source)

    def _choose(self, seat: str, action: str) -> None:
        source, path = self.reading_of(seat)
        self.latest = Encounter(source, (*path, action))
        self._go_on(seat, self.latest)
        notes = self.notes[source]
        notes.taken[self.latest.path] += 1
        notes.untried.discard(self.latest.path)
        self.tried.add(self.latest)
        if notes.taken[self.latest.path] == 1 and action != "no":
            self.note_gain(is_in_hand=False)

    def _go_on(self, seat: str, reading: Encounter) -> None:
        if seat in self._readings:
            self._readings[seat] = reading
        else:
            self._aloud = reading

    def _arrive(self, place: str) -> None:
        self.place, self._bound_for = place, ANYWHERE
        if place not in self.visited:
            self.note_gain(is_in_hand=True)
        self.entrances[place] = self._entrance or place
        self.visited[place] = self.news
        self._begin_visit()
        self._readings.clear()
        self.latest, self._aloud = None, self._take(Origin(place, FIRST_CARD))
        self.visits_in_vain[place] += 1

    def _begin_visit(self) -> None:
        for notes in self.notes.values():
            notes.readings_in_this_visit = notes.checks_in_this_visit = 0
