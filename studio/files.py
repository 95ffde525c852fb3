"""A project's files: which there are, and renaming, deleting and bringing them back."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PurePosixPath
from typing import TypedDict

from ..compiler.project import MOST_FILES, MOST_MEGABYTES
from ..runtime import FileError
from ..runtime.files import MEGABYTE, write_atomically
from ..runtime.kernel.text import listed
from .history import History
from .projects import Project
from .texts import SUFFIXES, stored

_MOST_LISTED = 3 * MOST_FILES


class Entry(TypedDict):
    stamp: str  # changes whenever the file does
    isText: bool


class Survey(TypedDict):
    files: dict[str, Entry]
    unlisted: list[str]  # such as a link that leads outside, of which the compiler may complain


def listing(project: Project) -> dict[str, Entry]:
    return survey(project)["files"]


def survey(project: Project) -> Survey:
    check_folder(project)
    found: dict[str, Entry] = {}
    names = list(islice(_names(project.folder), _MOST_LISTED))
    for name in names:
        with suppress(OSError, FileError):
            if (file := project.path(name)).is_file():
                is_text = name.lower().endswith(SUFFIXES) and file.stat().st_size <= MOST_MEGABYTES * MEGABYTE
                found[name] = {"stamp": stamp_of(file), "isText": is_text}
    return Survey(files=found, unlisted=[name for name in names if name not in found])


def check_folder(project: Project) -> None:
    if not os.access(project.folder, os.R_OK | os.X_OK):
        raise FileError(f"The folder {project.folder} has been moved or removed, or cannot be read.")


def stamp_of(file: Path) -> str:
    """Empty if there is no such file."""
    try:
        status = file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{status.st_mtime_ns}-{status.st_ctime_ns}-{status.st_size}-{status.st_ino}"


def write(project: Project, name: str, data: bytes) -> None:
    check_folder(project)
    file = project.path(name)
    if file.exists() and not file.stat().st_mode & 0o222:  # an administrator could write it all the same
        raise FileError(f"{name} cannot be written: it is read-only.")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(file, data)
    except FileError as error:
        raise FileError(str(error).replace(str(file), name)) from None


def create(project: Project, name: str) -> None:
    if not name.lower().endswith(SUFFIXES):
        raise FileError(f"The name of a text ends in {listed(SUFFIXES, 'or')}.")
    with project.writing:
        if os.path.lexists(project.path(name)):
            raise FileError(f"There is already a file called {name}.")
        write(project, name, b"")


def add(project: Project, wanted: PurePosixPath, data: bytes) -> str:
    """It never replaces a file, and returns the name that was free."""
    with project.writing:
        names = (str(wanted.with_stem(wanted.stem + f"_{n}" * (n > 1))) for n in count(1))
        taken = {name.casefold() for name in listing(project)}
        name = next(one for one in names if one.casefold() not in taken and not project.path(one).exists())
        write(project, name, data)
    return name


def rename(project: Project, old: str, new: str) -> None:
    source, target = project.path(old), project.path(new)
    with project.writing:
        if os.path.lexists(target) and not (old.lower() == new.lower() and target.samefile(source)):
            raise FileError(f"There is already a file called {new}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
        note_rename(project, old, new)


def note_rename(project: Project, old: str, new: str) -> None:
    """The history goes with the file, and so will a page that has yet to learn of it."""
    earlier = [name for name, now in project.renamed.items() if now == old]
    project.renamed |= dict.fromkeys([*earlier, old], new)
    with suppress(OSError, FileError):
        History(project).rename(old, new)


def delete(project: Project, name: str) -> None:
    """Only once it is in the history."""
    with project.writing:
        History(project).keep(name, project.path(name).read_bytes(), "deleted")
        project.path(name).unlink()


def restore(project: Project, name: str, time: int | None) -> None:
    """That version, or else the latest."""
    history = History(project)
    latest = max((version.time for version in history.versions(name)), default=0)
    _put_back(project, name, history.content(name, time or latest))


def replace(project: Project, name: str, text: str) -> None:
    _put_back(project, name, stored(text, like=project.path(name).read_bytes()))


def _put_back(project: Project, name: str, data: bytes) -> None:
    history, file = History(project), project.path(name)
    with project.writing:
        if file.exists():
            history.keep(name, file.read_bytes(), "found")
        write(project, name, data)
        history.keep(name, data, "restored")


def _names(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        names += (name for name in folders if Path(folder, name).is_symlink())
        shown = sorted(name for name in names if not name.startswith("."))
        yield from (Path(folder, name).relative_to(root).as_posix() for name in shown)
