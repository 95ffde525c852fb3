"""What lets a table outlive its process: an ordinary save, and beside it a file with the links' secret."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..runtime import (
    FileError,
    Game,
    OutdatedSaveError,
    Playthrough,
    load_playthrough,
)
from ..runtime.files import Format, write_atomically
from ..runtime.kernel.phrasebook import ENGLISH, Phrasebook
from ..runtime.kernel.variables import MOST_SEATS
from ..runtime.saves import SaveFile, with_its_past
from .seating import Seating

_LINKS = Format("table", 1, 1)


@dataclass(frozen=True)
class Record:
    seating: Seating
    port: int
    options: dict[str, Any]  # what the command line asked for, to tell a restart from a new game


class Storage(SaveFile):
    def __init__(self, path: Path, tr: Phrasebook = ENGLISH) -> None:
        super().__init__(path, tr, is_private=True)  # it holds the seed
        self.links = path.with_name(f"{path.name}.links")
        self.losses = ""  # what the save holds and the game that was read from it does not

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

    def check_links(self) -> None:
        """Raises `FileError` if a file that is not a table's stands where the links would go."""
        with suppress(OSError), self.links.open("rb") as file:
            if (start := file.read(100)) and _LINKS.name.encode() not in start:
                raise FileError(
                    f"{self.links} is not a table's file. It is left as it is; use another --save."
                )

    def write_record(self, record: Record) -> None:
        data = {"format": _LINKS.name, "version": _LINKS.version, **asdict(record)}
        write_atomically(self.links, json.dumps(data, indent=1) + "\n", is_private=True)

    def write_seating(self, seating: Seating) -> None:
        self.refuse_if_taken_over()
        self.write_record(replace(self.read_record() or Record(seating, 0, {}), seating=seating))

    def read(self, game: Game) -> Playthrough:
        """The saved game, as far as it fits. Raises `FileError`."""
        try:
            playthrough, self.losses = load_playthrough(game, self.path), ""
        except OutdatedSaveError as error:
            playthrough, self.losses = error.fallback, str(error)
            if error.is_set_back:
                self.losses += "\n" + game.content.tr("The game would go back to the start of that round.")
        return with_its_past(game, playthrough)

    def write(self, playthrough: Playthrough) -> None:
        """Raises `FileError`."""
        self.refuse_if_taken_over()
        if self.losses and self.has_game:
            self.keep_a_copy()
        super().write(playthrough)
        self.losses = ""

    def keep_a_copy(self) -> Path:
        """Raises `FileError`."""
        return self.copy_to(self.path.with_stem(f"{self.path.stem}.old-{datetime.now():%Y%m%d-%H%M%S-%f}"))
