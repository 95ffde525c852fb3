"""Where games are saved, and how an older save is kept from being overwritten."""

from hashlib import sha256
from itertools import count
from os.path import isfile, lexists
from pathlib import Path

import click

from ...runtime import FileError
from ...runtime.files import SAVE
from .screen import Screen


def autosave_file(content: Path, name: str) -> Path:
    """One for each mission in each project, in the user's own folder for Questwright."""
    folder = Path(click.get_app_dir("questwright"), "saves")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder} cannot be created: {error.strerror}. Name a file with --save.") from None
    project = sha256(bytes(content.resolve())).hexdigest()[:8]
    return folder / f"{''.join(filter(str.isalnum, name))[:40]}-{project}.json"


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
