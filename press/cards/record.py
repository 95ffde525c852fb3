"""The record of what has been printed, which keeps each number's meaning from one printing to the next."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ...runtime import FileError, Game
from ...runtime.files import Format, write_atomically
from ...runtime.saves.marks import hashed

RECORD = Format("record", 1, 64)
RECORD_NAME = "printed.json"  # in a project's folder

Holders: TypeAlias = dict[int, str]  # the name that has each number; "" once it is gone for good


class PrintedPassage(NamedTuple):
    owner: str
    digest: str
    words: str  # a sketch, to know it again after an edit


class GridRow(NamedTuple):
    riddle: int  # the row at which it starts; 0 for a decoy
    traced: str  # the beginning of an answer


class Part(NamedTuple):
    """A piece, a chapter, a passage or the grid. Two are equal if either can stand in for the other."""

    group: str  # a stack's title, or a sort of page
    label: str  # to find it by
    digest: str


@dataclass
class Edition:
    """The box in one language."""

    sections: Holders = field(default_factory=dict)  # a gamebook's scenes
    passages: dict[int, PrintedPassage] = field(default_factory=dict)
    riddles: dict[int, dict[str, int]] = field(default_factory=dict)  # by row, each answer's passage
    rows: dict[int, GridRow] = field(default_factory=dict)
    # By `--start`. Each has only how it differs from the one before.
    printings: dict[str, list[dict[Part, int]]] = field(default_factory=lambda: defaultdict(list))

    def box_after(self, start: str, printing: int) -> Counter[Part]:
        parts = Counter[Part]()
        for changes in self.printings[start][:printing]:
            parts.update(changes)
        return +parts

    def note_printing(self, start: str, parts: Counter[Part]) -> int:
        """Its number. One that changes nothing is the last one again."""
        printings, changes = self.printings[start], parts.copy()
        changes.subtract(self.box_after(start, len(printings)))
        if any(changes.values()):
            printings.append({part: count for part, count in changes.items() if count})
        return len(printings)


@dataclass
class Record:
    numbers: dict[str, Holders] = field(default_factory=lambda: defaultdict(dict))  # by series
    editions: dict[str, Edition] = field(default_factory=lambda: defaultdict(Edition))  # by language
    content: dict[str, Any] | None = None  # as `runtime.saves.edits` takes it

    def edition(self, game: Game) -> Edition:
        return self.editions[language_of(game)]


def language_of(game: Game) -> str:
    """That of its story, which the rules may not speak."""
    return str(game.bundle.get("language", "en"))


def read_record(file: Path) -> Record:
    """An empty one if there is no such file."""
    if not file.exists():
        return Record()
    try:
        RECORD.check(data := RECORD.read(file), str(file))
        if data.pop("seal") != _seal(data):
            raise FileError(f"{file} is damaged: it has been changed since `print` wrote it.")
    except FileError as error:
        raise FileError(
            f"{error} It is left as it is, and nothing is printed. Restore it from a copy; or move it "
            "away to number everything afresh, and then print the whole box."
        ) from None
    record = Record(content=data["content"])
    record.numbers |= {series: _by_number(holders) for series, holders in data["numbers"].items()}
    record.editions |= {language: _edition(one) for language, one in data["editions"].items()}
    return record


def _edition(data: dict[str, Any]) -> Edition:
    edition = Edition(
        _by_number(data["sections"]),
        {number: PrintedPassage(*one) for number, one in _by_number(data["passages"]).items()},
        _by_number(data["riddles"]),
        {row: GridRow(int(riddle), traced) for row, (riddle, traced) in _by_number(data["rows"]).items()},
    )
    for start, printings in data["printings"].items():
        edition.printings[start] = [{Part(*part): int(count) for *part, count in one} for one in printings]
    return edition


def _by_number(entries: dict[str, Any]) -> dict[int, Any]:
    return {int(number): entry for number, entry in entries.items()}


def write_record(file: Path, record: Record) -> None:
    editions = {
        language: vars(edition)
        | {
            "printings": {
                start: [[(*part, count) for part, count in one.items()] for one in printings]
                for start, printings in edition.printings.items()
            }
        }
        for language, edition in record.editions.items()
    }
    data = {"format": RECORD.name, "version": RECORD.version, **vars(record), "editions": editions}
    write_atomically(file, json.dumps(data | {"seal": _seal(json.loads(json.dumps(data)))}, indent=1) + "\n")


def _seal(data: object) -> str:
    return hashed(json.dumps(data, sort_keys=True))
