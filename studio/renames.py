"""Where a file has gone that a page still has open."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from ..runtime import FileError
from .files import listing, note_rename
from .history import History
from .projects import Project
from .texts import text_of

_ALIKE = 0.5  # the share of its text that a file must have in common with another, to be taken for it


@dataclass(frozen=True)
class Missing:
    name: str
    base: str  # what the file held when the page last knew
    known: list[str]  # the page's other files, none of which it can have become


def follow(project: Project, missing: Missing) -> str | None:
    """The file's new name, unless it was removed. It may have been edited since."""
    with project.writing:
        texts = _arrivals(project, set(missing.known))
        noted = project.renamed.get(missing.name, "")
        new = noted if noted in texts else _most_alike(missing.base, texts)
        if new is not None:
            note_rename(project, missing.name, new)
        if new == noted:  # the late page has added its old text to the history, which must not end in that
            with suppress(OSError, FileError):
                History(project).keep(noted, project.path(noted).read_bytes(), "found")
        return new


def _arrivals(project: Project, known: set[str]) -> dict[str, str]:
    texts = {}
    for name, entry in listing(project).items():
        if entry["isText"] and name not in known:
            with suppress(OSError, FileError):
                texts[name] = text_of(name, project.path(name).read_bytes())
    return texts


def _most_alike(text: str, others: dict[str, str]) -> str | None:
    shares = {name: _share_in_common(text, other) for name, other in others.items()}
    return max((name for name in shares if shares[name] >= _ALIKE), key=shares.__getitem__, default=None)


def _share_in_common(one: str, other: str) -> float:
    """Of the longer text, how much is in lines that both have."""
    if one == other:
        return 1
    common = Counter(one.splitlines(keepends=True)) & Counter(other.splitlines(keepends=True))
    return sum(map(len, common.elements())) / max(len(one), len(other))
