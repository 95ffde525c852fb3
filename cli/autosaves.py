"""Where a game is saved if nobody says where, and how it is found again after a rename."""

import os
import re
from contextlib import suppress
from pathlib import Path

import click

from ..runtime import FileError, Game, OutdatedSaveError, load_playthrough
from ..runtime.files import write_atomically

_AT_THE_TABLE = "atthetable"
_FILE_NAME = re.compile(r"(\w*)-([0-9a-f]{8})\.json")  # what is played, and a hash of the project's path


def autosave_file(source: Path, game: Game | None, playable: str | None) -> Path:
    """In the user's own folder for Questwright: one for each playable of a project, and one for its table."""
    from hashlib import sha256  # it brings OpenSSL, which a piped game does without

    home, path = Path(click.get_app_dir("questwright")), bytes(source.resolve())
    for folder in (home / "saves", home / "projects"):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(
                f"{folder} cannot be created: {error.strerror}. Name a file with --save."
            ) from None
    name = "".join(filter(str.isalnum, playable))[:40] if playable else _AT_THE_TABLE
    project = sha256(path).hexdigest()[:8]
    save = home / "saves" / f"{name}-{project}.json"
    if not (record := home / "projects" / project).exists():
        write_atomically(record, path)
    if game and not save.exists():
        with suppress(OSError):
            _take_over(save, game, playable)
    return save


def _take_over(save: Path, game: Game, playable: str | None) -> None:
    """Give this name to the latest save of the same game whose project or mission has been renamed."""
    own_name, _, own_project = save.stem.partition("-")
    for other in sorted(save.parent.glob("*.json"), key=lambda file: -file.stat().st_mtime):
        if not (parts := _FILE_NAME.fullmatch(other.name)):
            continue
        name, project = parts.groups()
        record = save.parent.with_name("projects") / project
        if (name == _AT_THE_TABLE) != (own_name == _AT_THE_TABLE):
            continue
        if not record.exists():  # 0.1.0 kept none, so that project may still be there and want its save
            if name == own_name and _is_of(other, game, playable, even_if_outdated=False):
                write_atomically(save, other.read_bytes(), is_private=True)
                return
            continue
        is_free = project == own_project or not Path(os.fsdecode(record.read_bytes())).exists()
        if is_free and _is_of(other, game, playable, even_if_outdated=True):
            other.rename(save)
            if (links := other.with_name(f"{other.name}.links")).exists():
                links.rename(save.with_name(f"{save.name}.links"))
            return


def _is_of(save: Path, game: Game, playable: str | None, *, even_if_outdated: bool) -> bool:
    try:
        playthrough = load_playthrough(game, save)
    except OutdatedSaveError as error:
        return even_if_outdated and playable in (None, error.fallback.state.rules.name)
    except FileError:
        return False
    return playable in (None, playthrough.state.rules.name)
