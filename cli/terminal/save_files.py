"""The files of a game in the terminal, and how an older save is kept from being overwritten."""

from contextlib import ExitStack
from itertools import count
from os.path import isfile, lexists, realpath
from pathlib import Path

from ...runtime import FileError
from ...runtime.files import SAVE
from ...runtime.kernel.phrasebook import Phrasebook
from ...runtime.saves import SaveFile
from ..products import is_source_name
from .screen import Screen


class SaveLocks(ExitStack):
    """The saves that this game has been kept in. No other program may play them until it ends."""

    def __init__(self, tr: Phrasebook) -> None:
        super().__init__()
        self._tr = tr
        self._files: dict[str, SaveFile] = {}

    def claim(self, path: Path) -> SaveFile:
        """Raises `FileError`."""
        if is_source_name(Path(realpath(path))):
            raise FileError(self._tr("{} is the name of a source file. Save under another name.", path))
        if realpath(path) not in self._files:
            self.enter_context((file := SaveFile(path, self._tr)).claimed())
            self._files[realpath(path)] = file
        return self._files[realpath(path)]


def unused_name(path: Path, tag: str) -> Path:
    names = (path.with_name(f"{path.stem}.{tag}-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not lexists(name))


def make_room(path: Path, screen: Screen) -> None:
    """Move an earlier save out of the way. Raises `FileError` if the file is anything else."""
    if not isfile(path) or not path.stat().st_size:  # noqa: PTH113  # unlike pathlib's, it never raises
        return
    try:
        SAVE.check(SAVE.read(path), str(path))
        kept = path.rename(unused_name(path, "old"))
    except FileError as error:
        raise FileError(screen.tr("{} It is left as it is; save under another name.", error)) from None
    except OSError as error:
        raise FileError(screen.tr("{} cannot be replaced: {}.", path, error.strerror)) from None
    screen.tell(screen.tr("The earlier save is kept as {}.", kept), "dim")
