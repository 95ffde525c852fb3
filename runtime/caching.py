"""Results that are dear to work out, as files in the user's cache folder. A damaged one counts as missing."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from .files import write_atomically
from .kernel.errors import FileError

VARIABLE, OFF = "QUESTWRIGHT_CACHE", "off"

_SEAL = sha256().digest_size


def cache_folder() -> Path | None:
    if (chosen := os.environ.get(VARIABLE)) == OFF:
        return None
    return Path(chosen) if chosen else user_cache_path("questwright", appauthor=False)


class Cache(NamedTuple):
    """The entries of one sort. A key must hold all that decides its entry."""

    suffix: str
    most_bytes: int
    most_entries: int

    def find(self, key: bytes) -> bytes | None:
        with suppress(OSError):
            if (path := self._path(key)) and path.is_file() and path.stat().st_size <= self.most_bytes:
                stored = path.read_bytes()
                if stored[:_SEAL] == _seal(path, content := stored[_SEAL:]):
                    with suppress(OSError):
                        os.utime(path)  # what was used last is dropped last
                    return content
        return None

    def store(self, key: bytes, content: bytes) -> None:
        with suppress(OSError, FileError):
            if (path := self._path(key)) and (path.is_file() or not path.exists()):
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomically(path, _seal(path, content) + content, is_private=True)
                self._trim(path.parent)

    def _path(self, key: bytes) -> Path | None:
        folder = cache_folder()
        return folder and folder / f"{sha256(key).hexdigest()}.{self.suffix}"

    def _trim(self, folder: Path) -> None:
        entries = []
        for path in folder.glob(f"{'[0-9a-f]' * 64}.{self.suffix}"):
            with suppress(OSError):  # another program may be trimming too
                entries.append((path, path.stat()))
        entries.sort(key=lambda entry: entry[1].st_mtime_ns, reverse=True)
        total = 0
        for number, (path, status) in enumerate(entries):
            total += status.st_size
            if total > self.most_bytes or number >= self.most_entries:
                with suppress(OSError):
                    path.unlink()


def _seal(path: Path, content: bytes) -> bytes:
    """It also shows up a sound entry under another's name."""
    return sha256(path.name.encode() + content).digest()
