"""What was typed here lately, and has gone with another program's save of an older copy."""

import time
from collections import Counter
from itertools import pairwise
from typing import TypedDict

from .history import History
from .merging import merged
from .texts import text_of

_LATELY = 24 * 3600  # seconds
_TYPING = ("typed", "trimmed")


class Loss(TypedDict):
    """Saved as a draft, it brings the lines back. That is left to the writer, who may have meant it."""

    base: str
    text: str
    line: str  # the longest of them


def loss(history: History, name: str, before: str, after: str) -> Loss | None:
    had, has = _lines(before), _lines(after)
    arrived = "\n".join(has - had)
    gone = {line for line in had - has if line not in arrived}
    typed: set[str] = set()
    untyped = ""  # the latest state that had none of them
    for newer, older in pairwise(history.versions(name) if gone else ()):
        if newer.time < (time.time() - _LATELY) * 1000:
            break
        if newer.cause in _TYPING:
            new, old = (text_of(name, one.path.read_bytes()) for one in (newer, older))
            if found := gone.intersection(_lines(new) - _lines(old)) - typed:
                typed, untyped = typed | found, old
    if typed and (text := merged(untyped, before, after).text) != after:
        return Loss(base=after, text=text, line=max(sorted(typed), key=len))
    return None


def _lines(text: str) -> Counter[str]:
    """Tidied spaces are no loss."""
    return Counter(" ".join(words) for line in text.split("\n") if (words := line.split()))
