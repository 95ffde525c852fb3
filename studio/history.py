"""The earlier states of a project's files. They are plain copies, in a hidden folder of the project."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from rapidfuzz.distance import Postfix, Prefix

from ..compiler.project import check_inside
from ..runtime import FileError
from ..runtime.files import write_atomically
from .projects import Project

FOLDER = Path(".questwright", "history")

# "clashed" is in the history of a clash's other text: the text that stood against it.
Cause = Literal["found", "typed", "outside", "restored", "deleted", "clashed"]

_MINUTE, _HOUR, _DAY = 60_000, 3_600_000, 86_400_000
_SPACING = [(_HOUR, 0), (_DAY, 15 * _MINUTE), (7 * _DAY, 2 * _HOUR)]  # by age; after that, a day
_SLIP = 40  # bytes. A state from which more is taken at once is kept.
_NAME = re.compile(r"([0-9]{1,15})-(found|typed|trimmed|outside|restored|deleted|clashed)")


class Version(NamedTuple):
    time: int  # milliseconds since 1970
    cause: str
    path: Path


class History:
    def __init__(self, project: Project) -> None:
        self._project = project

    def versions(self, name: str) -> list[Version]:
        """The latest first."""
        folder = self._folder(name)
        files = folder.iterdir() if folder.is_dir() else ()
        found = ((_NAME.fullmatch(file.name), file) for file in files if not file.is_symlink())
        return sorted(
            (Version(int(parts[1]), parts[2], file) for parts, file in found if parts), reverse=True
        )

    def names(self) -> list[str]:
        """Of every file that has a history."""
        root = self._root()
        return sorted(unquote(folder.name) for folder in root.iterdir()) if root.is_dir() else []

    def content(self, name: str, time: int) -> bytes:
        for version in self.versions(name):
            if version.time == time:
                return version.path.read_bytes()
        raise FileError(f"That version of {name} is no longer in the history.")

    def keep(self, name: str, data: bytes, cause: Cause) -> None:
        """Typing goes on in the same version for a minute, unless it takes much away."""
        versions = self.versions(name)
        before = versions[0].path.read_bytes() if versions else None
        if before == data and cause not in ("deleted", "clashed"):
            return
        now = max(time.time_ns() // 1_000_000, versions[0].time + 1 if versions else 0)
        folder = self._folder(name)
        if not folder.is_dir():
            folder.mkdir(parents=True)
            with suppress(FileExistsError), (self._root().parent / ".gitignore").open("x") as file:
                file.write("*\n")
        write_atomically(folder / f"{now}-{cause}", data)
        if before is not None and cause == versions[0].cause == "typed":
            if _taken_away(before, data) > _SLIP:
                versions[0].path.rename(folder / f"{versions[0].time}-trimmed")
                versions = versions[1:]
            elif now // _MINUTE == versions[0].time // _MINUTE:
                versions.pop(0).path.unlink()
        _thin_out(versions, now)

    def rename(self, old: str, new: str) -> None:
        for version in self.versions(old):
            self._folder(new).mkdir(exist_ok=True)
            version.path.rename(self._folder(new) / version.path.name)

    def _root(self) -> Path:
        root = self._project.folder / FOLDER
        for folder in (root.parent, root):
            check_inside(self._project.folder, folder)
        return root

    def _folder(self, name: str) -> Path:
        self._project.path(name)
        folder = self._root() / re.sub("[/%]", lambda sign: quote(sign[0], safe=""), name)
        check_inside(self._project.folder, folder)
        return folder


def _taken_away(before: bytes, after: bytes) -> int:
    start = Prefix.similarity(before, after)
    return len(before) - start - Postfix.similarity(before[start:], after[start:])


def _thin_out(versions: list[Version], now: int) -> None:
    """The older, the fewer. Only steps of typing go, and never the last before something else happened."""
    kept: Version | None = None
    for version in versions:
        spacing = next((spacing for age, spacing in _SPACING if now - version.time < age), _DAY)
        is_close = kept and spacing and kept.time // spacing == version.time // spacing
        if kept and is_close and kept.cause == version.cause == "typed":
            version.path.unlink()
        else:
            kept = version
