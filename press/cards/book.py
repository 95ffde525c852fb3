"""The book of numbered passages, which holds whatever a reader must not see too early."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import count
from random import Random

from ...runtime import Place
from ...runtime.saves.marks import overlap, sketch
from .numbers import paired
from .pieces import Blocks, Section
from .record import Edition, PrintedPassage

_ALIKE = 0.5  # of their words, for a passage to be an earlier one after an edit
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff"  # scripts in which each character has to count as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


class Book:
    """A passage that is as it was printed gets its number at once. Which of the others have only been edited
    is known when all are written. So a draft's `settled` numbers are `given` to a second writing."""

    def __init__(self, edition: Edition, given: Mapping[str, int]) -> None:
        self.passages: dict[int, Section] = {}
        self.keys: dict[str, int] = {}  # a key is the same in both writings
        self._printed, self._given = edition.passages, given
        self._unchanged = {passage.digest: number for number, passage in self._printed.items()}
        self._numbers: dict[Blocks, int] = {}
        self._counts = Counter[str]()
        self._unused = self._free_numbers()

    def add(self, blocks: Blocks, owner: str, place: Place | None) -> int:
        """The passage's number. The same text is printed once."""
        if blocks not in self._numbers:
            self._counts[owner] += 1
            earlier = self._unchanged.pop(_digest(blocks), None) if self._unchanged else None
            self._numbers[blocks] = number = self._number(f"{owner} {self._counts[owner]}", earlier)
            self.passages[number] = Section(owner, place, self._closed(blocks))
        return self._numbers[blocks]

    def settled(self) -> dict[str, int]:
        numbers = {key: number for key, number in self.keys.items() if self._was_printed(number)}
        numbers |= paired(self._claims())
        unused = self._free_numbers()
        return numbers | {key: next(unused) for key in self._in_turn() if key not in numbers}

    def note(self, edition: Edition) -> None:
        for blocks, number in self._numbers.items():
            owner = self.passages[number].title
            edition.passages[number] = PrintedPassage(owner, _digest(blocks), _sketch(blocks))

    def _number(self, key: str, earlier: int | None) -> int:
        if key not in self.keys:
            self.keys[key] = self._given.get(key) or earlier or next(self._unused)
        return self.keys[key]

    def _claims(self) -> Iterator[tuple[float, str, int]]:
        """Of each passage that is new, on the numbers that its owner no longer uses."""
        keys, spare = {number: key for key, number in self.keys.items()}, defaultdict[str, list[int]](list)
        for number, passage in self._printed.items():
            spare[passage.owner] += [number] * (number not in keys)
        for blocks, new in self._numbers.items():
            for old in spare[self.passages[new].title] if new not in self._printed else ():
                if (likeness := overlap(_sketch(blocks), self._printed[old].words)) >= _ALIKE:
                    yield likeness, keys[new], old

    def _was_printed(self, number: int) -> bool:
        return number in self._printed

    def _free_numbers(self) -> Iterator[int]:
        """Shuffled, so that a passage tells nothing about its neighbours."""
        rng = Random(0)
        for digits in count(3):
            numbers = range(10 ** (digits - 1), 10**digits)
            yield from (one for one in rng.sample(numbers, len(numbers)) if not self._was_printed(one))

    def _in_turn(self) -> list[str]:
        """The keys, in the order in which they get numbers."""
        return list(self.keys)

    def _closed(self, blocks: Blocks) -> Blocks:
        return blocks


def _digest(blocks: Blocks) -> str:
    return sha256(json.dumps(blocks).encode()).hexdigest()[:16]


def _sketch(blocks: Blocks) -> str:
    """Of its story if it tells any, since instructions are much alike."""
    lines = [one for block in blocks for one in block.walk()]
    runs = (run for line in [one for one in lines if one.look == "prose"] or lines for run in line.text)
    return sketch(
        word for run in runs if run.style != "passage" for word in _WORD.findall(run.text.casefold())
    )
