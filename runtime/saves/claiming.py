"""One writer at a time for a save, and a copy of whatever it would replace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..files import SAVE, sweep, write_atomically
from ..kernel.errors import FileError
from ..kernel.phrasebook import ENGLISH, Phrasebook
from ..playthrough import Playthrough
from .writing import save_text


class SaveFile:
    """It refuses to write over what it has not seen, since some programs and file systems heed no lock."""

    def __init__(self, path: Path, tr: Phrasebook = ENGLISH, *, is_private: bool = False) -> None:
        self.path, self.tr = path, tr
        self._is_private = is_private
        self._last_seen = self._fingerprint()

    @property
    def has_game(self) -> bool:
        return self._fingerprint() is not None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other programs from playing it. The system ends the claim of one that is killed."""
        from filelock import FileLock, Timeout  # a game that is not saved does without it

        target = Path(os.path.realpath(self.path))
        marker = target.with_name(f".{target.name[:50]}.lock")
        lock = FileLock(marker, blocking=False)
        try:
            if target.parent.is_dir() and (target.is_file() or not target.exists()):
                lock.acquire()
        except Timeout:
            raise FileError(
                self.tr(
                    "The game in {} is being played in another window. "
                    "Close that one, or keep another game elsewhere with --save.",
                    self.path,
                )
            ) from None
        except OSError as error:
            raise FileError(f"{self.path} cannot be written: {error.strerror}.") from None
        try:
            sweep(target.parent)
            self._last_seen = self._fingerprint()
            yield
        finally:
            with suppress(OSError):  # on Windows it cannot go while it is held, and goes by itself after
                if lock.is_locked:
                    marker.unlink()
            lock.release()

    def write(self, playthrough: Playthrough) -> None:
        """Raises `FileError`."""
        self.refuse_if_taken_over()
        write_atomically(self.path, save_text(playthrough), is_private=self._is_private)
        self._last_seen = self._fingerprint()

    def copy_to(self, copy: Path) -> Path:
        """Raises `FileError`, as it does for a file that is no save, and so must not be written over."""
        SAVE.check(SAVE.read(self.path), str(self.path))
        try:
            data, is_private = self.path.read_bytes(), not self.path.stat().st_mode & 0o044
        except OSError as error:
            raise FileError(f"{self.path} cannot be read: {error.strerror}.") from None
        write_atomically(copy, data, is_private=is_private)
        return copy

    def refuse_if_taken_over(self) -> None:
        if self._fingerprint() not in (self._last_seen, None):
            raise FileError(
                self.tr("Another program has written to {}. Start again to go on with that.", self.path)
            )

    def _fingerprint(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return (status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size else None
