"""Reading and writing what users store: bundles and saves."""

import errno
import gc
import json
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from .. import schemas
from .kernel.errors import FileError

MEGABYTE = 1 << 20

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

_swept: set[Path] = set()


class Format(NamedTuple):
    noun: str  # also the name of its schema
    version: int
    most_megabytes: int

    @property
    def name(self) -> str:
        return f"questwright-{self.noun}"

    def read(self, path: Path) -> Any:
        """The file's JSON, still to be checked."""
        try:
            with path.open("rb") as file:
                data = file.read(self.most_megabytes * MEGABYTE + 1)
            if len(data) > self.most_megabytes * MEGABYTE:
                raise FileError(f"{path} is larger than a {self.noun} may be ({self.most_megabytes} MB).")
            with uncollected():
                return json.loads(data)
        except OSError as error:
            raise FileError(f"{path} cannot be read: {error.strerror}.") from None
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise FileError(
                f"{path} is damaged or cut short, or no {self.noun}: it breaks off at {where}."
            ) from None
        except (ValueError, RecursionError):
            raise FileError(f"{path} is damaged, or no {self.noun}.") from None

    def check(self, data: Any, name: str) -> None:
        """Raise `FileError` unless the data has this format, in a version that this release knows."""
        if not isinstance(data, dict) or data.get("format") != self.name:
            raise FileError(f"{name} is not a Questwright {self.noun}.")
        if type(version := data.get("version")) is int and version > self.version:
            raise FileError(
                f"{name} was written by a newer Questwright (format version {version}; this one reads up to "
                f"{self.version}). Upgrade Questwright to open it."
            )
        try:
            violation = schemas.first_violation(self.noun, data)
        except ValueError:
            raise FileError(f"{name} is damaged: it holds what no {self.noun} can.") from None
        if violation:
            where, problem = (part if len(part) < 160 else "…" + part[-160:] for part in violation)
            raise FileError(f"{name} is damaged at {where}: {problem}.")


BUNDLE = Format("bundle", 1, 256)
SAVE = Format("save", 2, 32)


def write_atomically(path: Path, content: str | bytes, *, is_private: bool = False) -> None:
    """Whatever goes wrong, the file holds either all of the old content or all of the new.

    A new file that `is_private` is for its owner alone. One that is replaced keeps its permissions.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced by a file
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):  # renaming would not heed it
            raise PermissionError(errno.EACCES, "it is read-only")
        mode = target.stat().st_mode & 0o7777 if target.exists() else 0o600 if is_private else None
        if target.parent not in _swept:
            sweep(target.parent)
        while not _replace(target, data, mode):
            pass
    except OSError as error:
        raise FileError(f"{path} cannot be written: {error.strerror}.") from None


def _replace(target: Path, data: bytes, mode: int | None) -> bool:
    """Returns False if another program has swept the draft away, which each does only once."""
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file, suppress(FileNotFoundError):
            if mode is not None:  # before the content, which may be private
                draft.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        try:
            draft.replace(target)
        except FileNotFoundError:
            return False
        return True
    finally:
        draft.unlink(missing_ok=True)


def sweep(folder: Path) -> None:
    """Remove the drafts of programs that were killed as they wrote."""
    _swept.add(folder)
    with suppress(OSError):
        for draft in list(folder.glob(f".{'[0-9a-f]' * 12}.tmp")):
            with suppress(OSError):
                draft.unlink()


def as_stored(root: Path, within: Path) -> Path:
    """The file of that name. Its accents may be stored apart from their letters, as macOS saves them."""
    for part in within.parts:
        if not part.isascii() and not os.path.lexists(root / part):
            with suppress(OSError, ValueError):
                alike = (one.name for one in root.iterdir() if unicodedata.normalize("NFC", one.name) == part)
                part = next(alike, part)
        root /= part
    return root


def allow_deep_content() -> None:
    """Python's default has no room to check or analyse the longest expression inside the deepest block."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 4_000))


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the garbage collector, which would walk a growing tree again and again and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def seldom_collected() -> Iterator[None]:
    """For long play, in which the garbage collector would often walk the content and free little."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
