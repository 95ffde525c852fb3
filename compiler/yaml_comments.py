"""In YAML, `title: Room #12` is the title "Room" and a comment. No writer means that."""

import re
from collections.abc import Iterator

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

CUT_SHORT = "YAML takes this `#` for the start of a comment, so the rest would be lost"
CUT_SHORT_HINT = "put quotes around the whole text; or for a comment, write two spaces before `# `"

_LIKE_TEXT = re.compile(r" (#(?:[^\s#]| \d).*)")


def cut_short(text: str, root: Node) -> list[tuple[int, int]]:
    """The start and end of each comment that reads as more of the unquoted value before it."""
    ends = sorted(set(_ends(root, set())))
    return [comment.span(1) for end in ends if (comment := _LIKE_TEXT.match(text, end))]


def _ends(node: Node, seen: set[int]) -> Iterator[int]:
    """Where each unquoted text ends."""
    if id(node) in seen:  # an alias is the same node again
        return
    seen.add(id(node))
    if isinstance(node, ScalarNode):
        yield from () if node.style or node.value.isdigit() else (node.end_mark.index,)
    elif isinstance(node, MappingNode):
        for key, value in node.value:
            yield from (key.end_mark.index + len(":"),) if value.value == "" else _ends(value, seen)
    else:
        for inner in node.value:
            yield from _ends(inner, seen)
