"""In YAML, `title: Room #12` is the title "Room", and `title: !Look out` is "out". No writer means that."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

_COMMENT = re.compile(r" (#(?:[^\s#]| \d).*)")
_LABEL = re.compile(r"(?:!(?!!)|&)\S*")  # a tag or an anchor


class Loss(NamedTuple):
    start: int
    end: int
    message: str
    hint: str


def cut_short(text: str, root: Node) -> Iterator[Loss]:
    """What reads as part of an unquoted value, and is none to YAML."""
    for start, end in sorted(set(_spans(root, set()))):
        if comment := _COMMENT.match(text, end):
            yield Loss(
                *comment.span(1),
                "YAML takes this `#` for the start of a comment, so the rest would be lost",
                "put quotes around the whole text; or for a comment, write two spaces before `# `",
            )
        label = _LABEL.match(text, start, end)
        if label and not (label[0].startswith("&") and f"*{label[0][1:]}" in text):
            message = f"YAML takes a word that starts with `{label[0][0]}` for a label, so it would be lost"
            yield Loss(*label.span(), message, "put quotes around the whole text")


def _spans(node: Node, seen: set[int]) -> Iterator[tuple[int, int]]:
    """Where each unquoted text starts and ends."""
    if id(node) in seen:  # an alias is the same node again
        return
    seen.add(id(node))
    if isinstance(node, ScalarNode):
        if not (node.style or node.value.isdigit()):
            yield node.start_mark.index, node.end_mark.index
    elif isinstance(node, MappingNode):
        for key, value in node.value:
            if value.value == "":
                yield (colon := key.end_mark.index + len(":")), colon
            yield from _spans(value, seen)
    else:
        for inner in node.value:
            yield from _spans(inner, seen)
