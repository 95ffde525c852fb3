"""Walk a bundle's nodes by the vocabulary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from ..kernel.errors import Place
from .expressions import Expr, read_expression
from .fields import Fields, Node, unkeyed
from .slots import Claims, Expression, Invocation, Price, Reference, Slot, Wording, reference_in
from .vocabulary import Vocabulary, Word

_LINE = attrgetter("line")


class Naming(NamedTuple):
    """A thing as a slot names it."""

    slot: Reference
    thing: Expr
    arguments: tuple[Expr, ...] = ()


@dataclass(slots=True, eq=False)
class TypedNode(Fields):
    """A node that knows its word, and so its slots and the nodes within it."""

    word: Word
    vocabulary: Vocabulary
    file: str

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    # What is written in its slots and fields

    def slots(self) -> Iterator[tuple[str, Slot]]:
        """The gaps of the pattern and the fields that are written, each with its key."""
        own, members = self.word.slots, self.vocabulary.members[self.word]
        for key in list(self.data):
            if key in own:
                yield key, own[key]
            elif key in members and members[key].role == "field":
                yield key, members[key].slots[key]

    def expressions(self, *, shown: bool = True) -> Iterator[Expr]:
        """Every one on its own line and in its fields, with or without those that its text shows."""
        for key, slot in self.slots():
            if isinstance(slot, Expression):
                yield read_expression(self.data[key])
            elif isinstance(slot, Claims):
                yield from self.claims(key)
            elif isinstance(slot, Invocation):
                yield from self.each_expression(key)[1:]
            elif isinstance(slot, Price):
                yield from (amount for way in self.price(key) for amount, _ in way)
            elif shown and isinstance(slot, Wording):
                yield from (fragment.shown for fragment in self.wording(key))

    def references(self) -> Iterator[Naming]:
        for key, slot in self.slots():
            if isinstance(slot, Invocation):
                thing, *arguments = self.each_expression(key)
                yield Naming(slot, thing, tuple(arguments))
            elif reference := reference_in(slot):
                for one in [self.data[key]] if reference is slot else self._get(key):
                    if not isinstance(one, int | float):  # as in a deck of numbers
                        yield Naming(reference, read_expression(one))

    # The nodes within it

    def body(self) -> list[TypedNode]:
        return self._typed(self.vocabulary.instructions, "body")

    def under(self, key: str) -> list[TypedNode]:
        return self._typed(self.vocabulary.members[self.word], key)

    def part(self, key: str) -> TypedNode | None:
        """One of which it has at most one."""
        return next(iter(self.under(key)), None)

    def parts(self, *keys: str) -> list[TypedNode]:
        """Those that reach it under these keys, or else all, in the order of the source."""
        parts: list[TypedNode] = []
        for key in keys or self.vocabulary.part_keys[self.word]:
            if key in self.data:
                parts += self.under(key)
        return sorted(parts, key=_LINE) if len(parts) > 1 else parts

    def inner(self) -> list[TypedNode]:
        """Its instructions and parts, in the order of the source."""
        body, parts = self.body(), self.parts()
        return sorted(body + parts, key=_LINE) if body and parts else body or parts

    def walk(self) -> Iterator[TypedNode]:
        """Itself and every node within it. It does not enter what they call."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.inner())

    def _typed(self, words: Mapping[str, Word], key: str) -> list[TypedNode]:
        nodes = []
        for word, node in self._keyed_under(key) if key in self.data else ():  # faster than a comprehension
            nodes.append(TypedNode(node, words[word], self.vocabulary, self.file))
        return nodes


def typed_declarations(vocabulary: Vocabulary, keyed: Iterable[Mapping[str, Node]]) -> list[TypedNode]:
    return [
        TypedNode(node, vocabulary.declarations[key], vocabulary, str(node["file"]))
        for key, node in map(unkeyed, keyed)
    ]


def all_within(data: object) -> Iterator[Node]:
    """Every object in the data, at any depth. It needs no vocabulary, so it suits unsound nodes too."""
    if isinstance(data, dict):
        yield data
    for inner in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from all_within(inner)
