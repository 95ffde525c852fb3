"""Walk a bundle's nodes by the vocabulary, for tools that read content without running it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..kernel.errors import Place
from .expressions import Expr, Quote, read_expression
from .plurals import without_plurals
from .slots import Claims, Expression, Invocation, Reference, Slot, Wording, reference_in
from .vocabulary import Node, Vocabulary, Word


class Fragment(NamedTuple):
    """A stretch of a writer's text in one style: quoted as it stands, or a value that is shown."""

    shown: Expr
    style: str


class Naming(NamedTuple):
    """A thing as a slot names it."""

    slot: Reference
    thing: Expr
    arguments: tuple[Expr, ...] = ()


@dataclass(slots=True, eq=False)
class TypedNode:
    """A node with its word, read by type. `data` is the node as the bundle has it."""

    vocabulary: Vocabulary
    word: Word
    data: Node
    file: str

    def __contains__(self, key: str) -> bool:
        return key in self.data

    @property
    def place(self) -> Place:
        return Place(self.file, self.data["line"])

    @property
    def name(self) -> str:
        return self.text("name")

    @property
    def title(self) -> str:
        return self.text("title")

    @property
    def parameters(self) -> list[str]:
        return self.names("parameters")

    # What is written in its slots and fields

    def slots(self) -> Iterator[tuple[str, Slot]]:
        return filled_slots(self.vocabulary, self.word, self.data)

    def text(self, key: str) -> str:
        """A name, a fixed word or a label. It is empty if none is written."""
        return str(self.data.get(key, ""))

    def names(self, key: str) -> list[str]:
        return [name for name in self.data.get(key, ()) if isinstance(name, str)]

    def expression(self, key: str) -> Expr | None:
        return read_expression(self.data[key]) if key in self.data else None

    def expressions(self, *, shown: bool = True) -> Iterator[Expr]:
        """Every one on its own line and in its fields, with or without those that its text shows."""
        for key, slot in self.slots():
            if isinstance(slot, Expression):
                yield read_expression(self.data[key])
            elif isinstance(slot, Claims):
                yield from read_claims(self.data[key])
            elif isinstance(slot, Invocation):
                yield from map(read_expression, self.data[key][1:])
            elif shown and isinstance(slot, Wording):
                yield from (fragment.shown for fragment in read_wording(self.data[key]))

    def claims(self, key: str) -> list[Expr]:
        return read_claims(self.data.get(key, ()))

    def price(self, key: str) -> list[list[tuple[int, str]]]:
        """The ways to pay, each as amounts and things."""
        return [[(due["amount"], due["of"]) for due in way] for way in self.data.get(key, ())]

    def references(self) -> Iterator[Naming]:
        for key, slot in self.slots():
            if isinstance(slot, Invocation):
                thing, *arguments = map(read_expression, self.data[key])
                yield Naming(slot, thing, tuple(arguments))
            elif reference := reference_in(slot):
                for one in [self.data[key]] if reference is slot else self.data[key]:
                    if not isinstance(one, int | float):  # as in a deck of numbers
                        yield Naming(reference, read_expression(one))

    # The nodes within it

    def body(self) -> list[TypedNode]:
        return self._typed(self.vocabulary.instructions, self.data["body"]) if "body" in self.data else []

    def parts(self, *keys: str) -> list[TypedNode]:
        """Those that reach it under these keys, or else all, in the order of the source."""
        many, keyed = self.vocabulary.part_keys[self.word], list[Node]()
        for into in keys or many:
            if into in self.data:
                keyed += self.data[into] if many[into] else [self.data[into]]
        return sorted(self._typed(self.vocabulary.members[self.word], keyed), key=_line) if keyed else []

    def inner(self) -> list[TypedNode]:
        """Its instructions and parts, in the order of the source."""
        body, parts = self.body(), self.parts()
        return sorted(body + parts, key=_line) if body and parts else body or parts

    def walk(self) -> Iterator[TypedNode]:
        """Itself and every node within it. It does not enter what they call."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.inner())

    def _typed(self, words: Mapping[str, Word], keyed: Iterable[Node]) -> list[TypedNode]:
        return [TypedNode(self.vocabulary, words[key], node, self.file) for key, node in map(unkeyed, keyed)]


def _line(node: TypedNode) -> int:
    return int(node.data["line"])


def typed_declarations(vocabulary: Vocabulary, bundle: Mapping[str, Any]) -> list[TypedNode]:
    return [
        TypedNode(vocabulary, word, node, node["file"]) for word, node in declarations(vocabulary, bundle)
    ]


def unkeyed(keyed: Node) -> tuple[str, Node]:
    """A node's word and its contents."""
    ((key, node),) = keyed.items()
    return key, node


def read_wording(data: str | Iterable[Node]) -> list[Fragment]:
    if isinstance(data, str):
        return [Fragment(Quote(data), "")]
    return [
        Fragment(
            read_expression(one["value"]) if "value" in one else Quote(one["text"]), one.get("style", "")
        )
        for one in without_plurals(data)
    ]


def read_claims(claims: Iterable[Node]) -> list[Expr]:
    """The sides of the `and`s in a `require`, an `allow` or a line of a test."""
    return [read_expression(claim["holds"]) for claim in claims]


def conditions_of(rule: Node) -> list[Expr]:
    """All that must hold for a rule to hold."""
    lines = [line for _, line in map(unkeyed, rule.get("requirements", ()))]
    return [condition for line in lines for condition in read_claims(line.get("condition", ()))]


def declarations(vocabulary: Vocabulary, bundle: Mapping[str, Any]) -> Iterator[tuple[Word, Node]]:
    for key, node in map(unkeyed, bundle["declarations"]):
        yield vocabulary.declarations[key], node


def filled_slots(vocabulary: Vocabulary, word: Word, node: Node) -> Iterator[tuple[str, Slot]]:
    """The gaps of the pattern and the fields that are written, each with its key in the node."""
    members = vocabulary.members[word]
    for key in list(node):
        if key in word.slots:
            yield key, word.slots[key]
        elif key in members and members[key].role == "field":
            yield key, members[key].slots[key]


def inner_nodes(vocabulary: Vocabulary, word: Word, node: Node) -> list[tuple[Word, Node]]:
    """The instructions and parts directly within a node, in the order of the source."""
    return [(one.word, one.data) for one in TypedNode(vocabulary, word, node, "").inner()]


def all_within(data: Any) -> Iterator[Node]:
    """Every object in the data, at any depth. It needs no vocabulary, so it suits unsound nodes too."""
    if isinstance(data, dict):
        yield data
    for inner in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from all_within(inner)
