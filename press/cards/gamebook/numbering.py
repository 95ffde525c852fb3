"""The numbers of a gamebook's sections."""

from collections import Counter
from collections.abc import Hashable, Mapping
from hashlib import sha256

from ....runtime import Place
from ..book import Book
from ..pieces import Block, Blocks, Section


class SectionBook(Book):
    """How many sections there are is known only once all are written. So a book is written twice: the
    first one's `shuffled` numbers are given to the second."""

    def __init__(self, way_back: Block, numbers: Mapping[str, int]) -> None:
        super().__init__()
        self._way_back, self._given = way_back, numbers
        self._keys: dict[str, int] = {}
        self._unnamed = Counter[Hashable]()

    def number_of(self, key: str) -> int:
        """A scene's name, or a key that `add` has made."""
        return self._keys.setdefault(key, self._given.get(key, len(self._keys) + 1))

    def add(self, blocks: Blocks, owner: str, place: Place | None) -> int:
        if blocks not in self._numbers:
            self._unnamed[owner] += 1
            self._numbers[blocks] = number = self.number_of(f"{owner} {self._unnamed[owner]}")
            leaves = any(block.leaves for block in blocks)
            self.passages[number] = Section(owner, place, blocks if leaves else (*blocks, self._way_back))
        return self._numbers[blocks]

    def shuffled(self) -> dict[str, int]:
        """The first stays first. The order hangs on names alone, and not on prose, files or language."""
        first, *others = self._keys
        others.sort(key=lambda key: sha256(key.encode(errors="replace")).digest())
        return {key: number for number, key in enumerate([first, *others], 1)}
