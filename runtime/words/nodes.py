"""Walk a bundle's nodes by the vocabulary, for tools that read content without running it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from .expressions import Expr, Quote, read_expression
from .slots import Slot
from .vocabulary import Node, Vocabulary, Word


class Fragment(NamedTuple):
    """A stretch of a writer's text in one style: quoted as it stands, or a value that is shown."""

    shown: Expr
    style: str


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
        for one in data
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
    members = vocabulary.members[word]
    inner = [(vocabulary.instructions[key], one) for key, one in map(unkeyed, node.get("body", ()))]
    parts = {member.into: member.many for member in members.values() if member.role == "part"}
    for into, many in parts.items():
        if into in node:
            inner += [(members[key], one) for key, one in map(unkeyed, node[into] if many else [node[into]])]
    return sorted(inner, key=lambda pair: pair[1]["line"])


def all_within(data: Any) -> Iterator[Node]:
    """Every object in the data, at any depth. It needs no vocabulary, so it suits unsound nodes too."""
    if isinstance(data, dict):
        yield data
    for inner in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from all_within(inner)
