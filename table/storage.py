"""What lets a table outlive its process: an ordinary save, and beside it a file with the links' secret."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..runtime import (
    FileError,
    Game,
    OutdatedSaveError,
    Playthrough,
    QuestwrightError,
    load_playthrough,
    save_playthrough,
)
from ..runtime.files import SAVE, Format, write_atomically
from ..runtime.kernel.variables import MOST_SEATS
from .seating import Seating

_LINKS = Format("table", 1, 1)


@dataclass(frozen=True)
class Record:
    seating: Seating
    port: int
    options: dict[str, Any]  # what the command line asked for, to tell a restart from a new game


class Storage:
    def __init__(self, save: Path) -> None:
        self.save = save
        self.links = save.with_name(f"{save.name}.links")
        self._last_seen = self._fingerprint()
        self._is_precious = False  # the save holds what the game in play does not

    @property
    def has_game(self) -> bool:
        return self._fingerprint() is not None

    def read_record(self) -> Record | None:
        """Raises `FileError`."""
        if not self.links.is_file() or not self.links.stat().st_size:
            return None
        match _LINKS.read(self.links):
            case {
                "format": _LINKS.name,
                "version": _LINKS.version,
                "seating": {"secret": str(secret), "holders": list(holders)},
                "port": int(port),
                "options": dict(options),
            } if (
                len(secret) == len(Seating().secret)
                and secret.isascii()
                and port in range(1 << 16)
                and len(holders) == MOST_SEATS
                and all(type(holder) is int and 0 <= holder < MOST_SEATS for holder in holders)
            ):
                return Record(Seating(secret, tuple(holders)), port, options)
        raise FileError(f"{self.links} is damaged. Delete it, and the game goes on with new links.")

    def write_record(self, record: Record) -> None:
        data = {"format": _LINKS.name, "version": _LINKS.version, **asdict(record)}
        with _private(self.links):
            write_atomically(self.links, json.dumps(data, indent=1) + "\n")

    def write_seating(self, seating: Seating) -> None:
        self._refuse_if_taken_over()
        self.write_record(replace(self.read_record() or Record(seating, 0, {}), seating=seating))

    def read(self, game: Game) -> tuple[Playthrough, str]:
        """The saved game, and what an edit has broken: it then goes on from its resting point.

        Raises `FileError`.
        """
        try:
            playthrough, broken = load_playthrough(game, self.save), ""
        except OutdatedSaveError as error:
            playthrough, broken = error.fallback, str(error)
        self._is_precious = bool(broken)
        return _with_its_past(game, playthrough), broken

    def write(self, playthrough: Playthrough) -> None:
        """Raises `FileError`."""
        self._refuse_if_taken_over()
        if self._is_precious and self.has_game:
            self.keep_a_copy()
        with _private(self.save):
            save_playthrough(playthrough, self.save)
        self._last_seen = self._fingerprint()

    def keep_a_copy(self) -> Path:
        """Raises `FileError`, as it does for a file that is no save, and so must not be written over."""
        data = SAVE.read(self.save)
        SAVE.check(data, str(self.save))
        copy = self.save.with_stem(f"{self.save.stem}.old-{datetime.now():%Y%m%d-%H%M%S-%f}")
        with _private(copy):
            write_atomically(copy, json.dumps(data, ensure_ascii=False, indent=1) + "\n")
        self._is_precious = False
        return copy

    def _refuse_if_taken_over(self) -> None:
        if self._fingerprint() not in (self._last_seen, None):
            raise FileError(
                f"Another program has written to {self.save}. Stop this table and start it again."
            )

    def _fingerprint(self) -> tuple[int, int, int] | None:
        try:
            status = self.save.stat()
        except OSError:
            return None
        return (status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size else None


@contextmanager
def _private(path: Path) -> Iterator[None]:
    """For writing a file that holds the seed or the keys. One that is replaced keeps its permissions."""
    with suppress(OSError):  # the write that follows says why
        path.touch(0o600, exist_ok=False)
    try:
        yield
    except FileError:
        with suppress(OSError):
            if path.is_file() and not path.stat().st_size:
                path.unlink()
        raise


def _with_its_past(game: Game, loaded: Playthrough) -> Playthrough:
    """A save begins at its last resting point. Playing it again from the start brings back the story."""
    state = loaded.state
    with suppress(QuestwrightError):
        start = game.start(state.seats, seed=state.seed, name=state.rules.name)
        whole = Playthrough(start, players=loaded.players, bots=loaded.bots, moves=loaded.moves())
        if (whole.state.key(), whole.state.draws) == (state.key(), state.draws):
            return whole
    return loaded
