"""Bring a page's text and its file together. Neither side's words are ever lost."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

from ..runtime import FileError
from .files import check_folder, stamp_of, write
from .history import Cause, History
from .losses import Loss, loss, note_saved
from .merging import merged
from .projects import Project
from .texts import stored, text_of

_SETTLING = 0.1  # seconds, in which another program finishes what it is writing


@dataclass(frozen=True)
class Draft:
    """What a page has of a file."""

    name: str
    base: str | None = None  # what the file held when the page last knew; None for a new file
    text: str | None = None  # None if nothing has been typed since
    unanswered: list[str] = field(default_factory=list)  # texts that it sent, which may have been saved


class Outcome(TypedDict):
    stamp: str  # empty if the file is gone
    text: NotRequired[str]  # unless it is what the page has
    other: NotRequired[str]  # after a clash, the file that keeps the other text
    loss: NotRequired[Loss]
    trouble: NotRequired[str]  # with the history


class _Found(NamedTuple):
    stamp: str
    data: bytes
    text: str


def synchronise(project: Project, draft: Draft) -> Outcome:
    """Saves what was typed, and tells what was changed elsewhere."""
    file, outcome = project.path(draft.name), Outcome(stamp="")

    def keep(data: bytes, cause: Cause, name: str = draft.name) -> None:
        try:
            History(project).keep(name, data, cause)
        except (OSError, FileError) as error:
            outcome["trouble"] = str(getattr(error, "strerror", error))

    with project.writing:
        check_folder(project)
        found = _read(file)
        if found.stamp:
            project.renamed.pop(draft.name, None)
        known = [draft.base, *draft.unanswered]
        if draft.base is not None and (not found.stamp or found.text not in known):
            found = _settled(file)
            if not _is_latest(project, draft.name, draft.base, found.text):
                keep(stored(draft.base, like=found.data), "found")
            if not found.stamp:
                return outcome
            keep(found.data, "outside")
        before = _overwritten(project, draft, found) if found.stamp and found.text not in known else None
        if before is not None:
            keep(found.data, "outside")
        text = found.text
        if draft.text is not None:
            text = draft.text
            if found.stamp and found.text not in known:
                text, is_clash = merged(draft.base or "", text, found.text)
                if is_clash:
                    other = merged(draft.base or "", found.text, draft.text).text
                    outcome["other"] = _keep_beside(project, draft.name, stored(other, like=found.data))
                    keep(stored(text, like=found.data), "clashed", outcome["other"])
        with suppress(OSError, FileError):
            if before is not None and (lost := loss(project, draft.name, before, text)):
                outcome["loss"] = lost
        if draft.text is not None:
            note_saved(project, draft.name, text)
            if (data := stored(text, like=found.data)) != found.data or not found.stamp:
                if found.stamp:
                    keep(found.data, "found")
                try:
                    write(project, draft.name, data)
                except (OSError, FileError):
                    if "other" in outcome:  # the file still has that text
                        project.path(outcome["other"]).unlink()
                    raise
                found = _read(file) if stamp_of(file) else found
                text = found.text
                keep(data, "typed")
    outcome["stamp"] = found.stamp
    if text != (draft.base if draft.text is None else draft.text):
        outcome["text"] = text
    return outcome


def with_other_lines(project: Project, name: str, other: str) -> str:
    """The file's text with the other side of a clash. All else that has been written since stays."""
    now, theirs = (_read(project.path(one)).text for one in (name, other))
    for version in History(project).versions(other):
        if version.cause == "clashed":
            return merged(text_of(name, version.path.read_bytes()), theirs, now).text
    return theirs


def _overwritten(project: Project, draft: Draft, found: _Found) -> str | None:
    """The writer's text, if another program has changed the file, and not another tab or the history."""
    with suppress(OSError, FileError):
        for latest in History(project).versions(draft.name)[:1]:
            data = latest.path.read_bytes()
            if draft.base is None and draft.text is None:  # no page was open then
                return text_of(draft.name, data) if data != found.data else None
            if latest.cause == "outside":
                return draft.base if draft.text is None else draft.text
    return None


def _read(file: Path) -> _Found:
    if (stamp := stamp_of(file)) and not file.is_file():
        raise FileError(f"{file.name} is not an ordinary file.")
    with suppress(FileNotFoundError):
        if stamp:
            return _Found(stamp, data := file.read_bytes(), text_of(file.name, data))
    return _Found("", b"", "")


def _settled(file: Path) -> _Found:
    """Many programs empty or remove a file, and then write it."""
    for _ in range(10):
        found = _read(file)
        time.sleep(_SETTLING)
        if stamp_of(file) == found.stamp:
            break
    return found


def _is_latest(project: Project, name: str, *texts: str) -> bool:
    """Whether the history ends in one of these."""
    with suppress(OSError, FileError):
        for version in History(project).versions(name)[:1]:
            return text_of(name, version.path.read_bytes()) in texts
    return False


def _keep_beside(project: Project, name: str, data: bytes) -> str:
    """As a .txt file, which is no part of the game."""
    names = (f"{name} (other text {number}).txt" for number in count(1))
    write(project, free := next(one for one in names if not project.path(one).exists()), data)
    return free
