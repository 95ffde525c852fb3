"""Numbers that last: one that is on paper stays with its thing, and is never given to another."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from ...runtime import Game
from ...runtime.common.pins import PIN
from ...runtime.saves.edits import Edits
from ...runtime.saves.landmarks import landmarks_of, parent_of
from ...runtime.words.nodes import TypedNode
from .pieces import PrintError
from .record import Holders, Record, language_of

NUMBERED = ("item", "mystery", "location", "flag", "counter")  # of counters, those without a title


class Series:
    """The numbers of one kind of thing. `holders` has those of earlier printings, and gains the new."""

    def __init__(self, holders: Mapping[int, str]) -> None:
        self.holders = dict(holders)
        self._numbers = {name: number for number, name in holders.items()}
        self._unused = (number for number in count(1) if number not in self.holders)

    def get(self, name: str) -> int | None:
        return self._numbers.get(name)

    def number(self, name: str, wish: int = 0) -> int:
        """One that has none yet gets the `wish` if that is free, or else the lowest that is."""
        if name not in self._numbers:
            self.give(name, wish if wish and wish not in self.holders else next(self._unused))
        return self._numbers[name]

    def give(self, name: str, number: int) -> None:
        self._numbers.pop(self.holders.get(number, ""), None)
        if name in self._numbers:
            self.holders[self._numbers[name]] = ""
        self.holders[number], self._numbers[name] = name, number

    def pin(self, nodes: Iterable[TypedNode]) -> None:
        """A pin may take the number of something that is gone, or that is pinned to another."""
        named = {node.name: node for node in nodes}
        for node in (one for one in named.values() if PIN in one):
            holder = self.holders.get(number := node.number(PIN), "")
            if _is_a_once(holder):
                raise refused_pin(node, f"it was printed for a `once` in `{parent_of(holder)}`")
            if holder != node.name and holder in named and named[holder].number(PIN, number) == number:
                raise refused_pin(node, f"it was printed for `{holder}`")
            self.give(node.name, number)


def refused_pin(node: TypedNode, reason: str) -> PrintError:
    return PrintError(
        f"{node.place}: the {node.word.key} `{node.name}` cannot have the number {node.number(PIN)}: "
        f"{reason}. Choose another; or delete the record of printed numbers, and print the whole box."
    )


class Followed(NamedTuple):
    """What has become of the things that have a number."""

    renamed: dict[str, str]
    lost: dict[str, int]  # not to be found, though something new could be it


def follow_edits(record: Record, game: Game) -> Followed:
    """Bring the record's names up to date."""
    edits, landmarks = (
        Edits(game.content, record.content, language=language_of(game)),
        landmarks_of(game.content),
    )
    paths = list(landmarks.with_parts(landmarks.kinds))
    numbered = {
        name: number
        for kind in NUMBERED
        for number, name in record.numbers[kind].items()
        if not _is_a_once(name)
    }
    # An interaction goes by its name alone, whichever hosts have it.
    own_names = {_own(path) for path in paths}
    interactions: dict[str, str | None] = {
        _own(old): _own(new) for old, new in edits.paths.items() if new and _own(old) not in own_names
    }
    for series, holders in record.numbers.items():
        _follow(holders, interactions if series == "interaction" else edits.paths, set(paths))
    for edition in record.editions.values():
        _follow(edition.sections, edits.paths, set(paths))
        for number, passage in edition.passages.items():
            owner = re.sub("`(.*?)`", lambda name: f"`{edits.name(name[1])}`", passage.owner)
            edition.passages[number] = passage._replace(owner=owner)
    record.content = landmarks.noted(paths) | {"language": language_of(game)}
    return Followed(
        {old: new for old, new in edits.paths.items() if new and new != old and old in numbered},
        {name: number for name, number in numbered.items() if name in edits.doubtful},
    )


def _follow(holders: Holders, moves: Mapping[str, str | None], present: Collection[str]) -> None:
    """What is gone keeps its number in case it comes back, unless its name is another's now."""
    heirs = {moves.get(name) for name in holders.values()}
    for number, name in holders.items():
        is_anothers = name in heirs or (name in moves and (name in present or _is_a_once(name)))
        holders[number] = moves.get(name) or ("" if is_anothers else name)


def _is_a_once(path: str) -> bool:
    return " " in path


def _own(path: str) -> str:
    return path.rpartition(".")[2]


def paired(claims: Iterable[tuple[float, str, int]]) -> Iterator[tuple[str, int]]:
    """From how like each newcomer is to what had each number: the likest pairs, with none in two."""
    settled: set[object] = set()
    for _, newcomer, number in sorted(claims, key=lambda claim: -claim[0]):
        if settled.isdisjoint((newcomer, number)):
            settled |= {newcomer, number}
            yield newcomer, number
