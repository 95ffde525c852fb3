"""The numbers of a gamebook's sections."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count

from ....runtime.common.pins import PIN
from ....runtime.words.nodes import TypedNode
from ..book import Book
from ..numbers import Series, refused_pin
from ..pieces import Block, Blocks
from ..record import Edition


class SectionBook(Book):
    """Its numbers run from 1 without a gap, so they can be shuffled only once all sections are written."""

    def __init__(self, edition: Edition, given: Mapping[str, int], way_back: Block) -> None:
        super().__init__(edition, given)
        self._way_back = way_back
        self._scenes = Series(edition.sections)
        self._named: set[str] = set()

    def begin(self, first: TypedNode, scenes: Sequence[TypedNode]) -> None:
        """Call it before any section is written."""
        self._scenes.give(first.name, 1)
        for node in (one for one in scenes if PIN in one):
            if (node.number(PIN) == 1) != (node.name == first.name):
                raise refused_pin(node, "a book begins at 1")
            if passage := self._printed.get(node.number(PIN)):
                raise refused_pin(node, f"it was printed for a part of {passage.owner}")
        self._scenes.pin(scenes)

    def number_of(self, scene: str) -> int:
        self._named.add(scene)
        return self._number(scene, self._scenes.get(scene))

    def note(self, edition: Edition) -> None:
        super().note(edition)
        edition.sections = self._scenes.holders | {self.keys[name]: name for name in sorted(self._named)}

    def _was_printed(self, number: int) -> bool:
        return number in self._printed or number in self._scenes.holders

    def _free_numbers(self) -> Iterator[int]:
        return (number for number in count(1) if not self._was_printed(number))

    def _in_turn(self) -> list[str]:
        """The order hangs on names alone, and not on prose, files or language."""
        return sorted(self.keys, key=lambda key: sha256(key.encode(errors="replace")).digest())

    def _closed(self, blocks: Blocks) -> Blocks:
        return blocks if any(block.leaves for block in blocks) else (*blocks, self._way_back)
