"""Find the thing that a call names, or say what there is."""

from collections.abc import Container, Mapping
from typing import TypeVar

from ..runtime import SetupError
from ..runtime.kernel.text import did_you_mean, listed
from ..runtime.words.expressions import Quote
from ..runtime.words.nodes import TypedNode

T = TypeVar("T")

_MOST_LISTED = 12


def one_named(things: Mapping[str, T], kind: str, name: str, hint: str = "") -> T:
    """Raises `SetupError`."""
    if name in things:
        return things[name]
    hint = did_you_mean(name, things) or hint or what_there_is(things, kind)
    raise SetupError(f"There is no {kind} called `{name}`.{hint}")


def what_there_is(things: Mapping[str, object], kind: str) -> str:
    names = [f"`{name}`" for name in things]
    more = [f"{len(names) - _MOST_LISTED} more"] * (len(names) > _MOST_LISTED)
    return f" There is {listed(names[:_MOST_LISTED] + more)}." if names else f" The content has no {kind}."


def option_title(node: TypedNode, taken: Container[str]) -> str:
    """Of an option, a `may` or an answer, among those of one card or declaration."""
    pieces = [one.value if isinstance(one, Quote) else "…" for one, _ in node.wording("text")]
    text = node.names("texts")[0] if "texts" in node else "".join(pieces)
    if not text:
        return f"(line {node.line})"
    return f'"{text}" (line {node.line})' if f'"{text}"' in taken else f'"{text}"'
