"""The book of numbered passages, which holds whatever a reader must not see too early."""

from collections.abc import Iterator
from itertools import count
from random import Random

from ...runtime import Place
from .pieces import Blocks, Section


class Book:
    def __init__(self) -> None:
        self.passages: dict[int, Section] = {}
        self._numbers: dict[Blocks, int] = {}
        self._unused = _shuffled_numbers()

    def add(self, blocks: Blocks, owner: str, place: Place | None) -> int:
        """The passage's number. The same text is printed once."""
        if blocks not in self._numbers:
            self._numbers[blocks] = number = next(self._unused)
            self.passages[number] = Section(owner, place, blocks)
        return self._numbers[blocks]


def _shuffled_numbers() -> Iterator[int]:
    """So that a passage tells nothing about its neighbours."""
    rng = Random(0)
    for digits in count(3):
        numbers = range(10 ** (digits - 1), 10**digits)
        yield from rng.sample(numbers, len(numbers))
