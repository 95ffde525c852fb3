"""What was typed here lately, and has gone with another program's save of an older copy."""

import time
from collections import Counter
from itertools import pairwise
from typing import TypedDict

from rapidfuzz.distance import LCSseq

from .history import History
from .merging import applied, changes
from .projects import Project
from .texts import text_of

_LATELY = 24 * 3600  # seconds
_SHORTER = 15  # letters. A line that is reworded, and loses more, has lost something.


class Loss(TypedDict):
    """Saved as a draft, it brings the lines back. That is left to the writer, who may have meant it."""

    base: str
    text: str
    line: str  # the longest of them


def note_saved(project: Project, name: str, text: str) -> None:
    """An older copy may be of any save, and the history keeps only some."""
    project.saved_lines.setdefault(name, set()).update(map(hash, text.split("\n")))


def loss(project: Project, name: str, before: str, after: str) -> Loss | None:
    lines = before.split("\n")
    typed, earlier = _typing(History(project), name)
    earlier |= project.saved_lines.get(name, set())
    missing = Counter(map(_tidy, lines)) - Counter(map(_tidy, after.split("\n")))  # not just moved or tidied
    kept, lost = [], []
    for change in changes(lines, after.split("\n")):
        old = lines[change.start : change.end]
        gone = [one for one in old if one in typed and one.strip() and _tidy(one) in missing]
        if gone and all(hash(new) in earlier or _is_cut(old[0], new) for new in change.lines):
            lost += gone
        else:
            kept.append(change)
    return Loss(base=after, text=applied(lines, kept), line=max(lost, key=len).strip()) if lost else None


def _typing(history: History, name: str) -> tuple[set[str], set[int]]:
    """The lines that were typed lately, and the hashes of those that they were typed over."""
    typed: set[str] = set()
    earlier: set[int] = set()
    for newer, older in pairwise(history.versions(name)):
        if newer.time < (time.time() - _LATELY) * 1000:
            break
        if newer.cause in ("typed", "trimmed"):
            new, old = (Counter(text_of(name, one.path.read_bytes()).split("\n")) for one in (newer, older))
            typed.update(new - old)
            earlier.update(map(hash, old - new))
    return typed, earlier


def _is_cut(old: str, new: str) -> bool:
    return LCSseq.similarity(old, new) == len(new) or len(_tidy(old)) - len(_tidy(new)) > _SHORTER


def _tidy(line: str) -> str:
    return " ".join(line.split())
