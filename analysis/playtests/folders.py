"""Sort a folder into games, further copies of those, and files that are of no use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...runtime import FileError, Game, SetupError
from ...runtime.kernel.text import harmless
from ...runtime.kernel.things import Playable
from ...runtime.notes import Note
from ...runtime.saves.history import History, history_of

MOST_FILES = 2_000


class Unused(NamedTuple):
    file: str
    cause: str  # a sentence that goes on from the file's name


@dataclass
class Sent:
    """One game, by the save that has most of it."""

    file: str
    history: History
    notes: list[Note] = field(default_factory=list)  # of all its copies
    copies: list[str] = field(default_factory=list)
    twin: str = ""  # a game with the same seed and party, and other moves


def sorted_out(game: Game, rules: Playable, folder: Path) -> tuple[list[Sent], list[Unused]]:
    """Each file is named once. Raises `SetupError` if there are too many."""
    paths = list(islice(_entries(folder), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise SetupError(
            f"{folder} holds more than {MOST_FILES:,} files. Give the saves a folder of their own."
        )
    deals: dict[object, list[Sent]] = defaultdict(list)
    unused = []
    for path in paths:
        file = on_one_line(path.name if path == folder else path.relative_to(folder).as_posix())
        try:
            history = _history(game, rules, path)
            deals[history.seed, history.seats].append(Sent(file, history))
        except OSError as error:
            unused.append(Unused(file, f"cannot be read: {error.strerror}."))
        except FileError as error:
            unused.append(Unused(file, on_one_line(str(error).removeprefix(f"{path} "))))
    games = [one for saves in deals.values() for one in _without_copies(saves)]
    return sorted(games, key=lambda one: one.file), unused


def on_one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def _entries(path: Path) -> Iterator[Path]:
    """All that is within it. A folder that is not looked into stands for itself."""
    try:
        within = {one: one.name.startswith(".") or one.is_symlink() for one in sorted(path.iterdir())}
    except OSError:
        yield path
        return
    for one, is_shut in within.items():
        yield from [one] if is_shut else _entries(one)


def _history(game: Game, rules: Playable, path: Path) -> History:
    if path.is_dir():
        raise FileError("is a folder that is hidden, a link, or not to be read, and was not looked into.")
    if path.exists() and not path.is_file():
        raise FileError("is no ordinary file.")
    if path.suffix.lower() == ".zip":
        raise FileError("is an archive. Unpack it, if it holds saves.")
    history = history_of(game, path)
    if (other := history.rules) is not rules:
        raise FileError(f"is a game of {other.label}. To see those, add `--start {other.name}`.")
    return history


def _without_copies(saves: list[Sent]) -> list[Sent]:
    """Of saves with one seed and party. One whose moves are the first of another's is a copy of that."""
    games: list[Sent] = []
    noted: set[tuple[str, int, str]] = set()
    for save in sorted(saves, key=_best_first):
        game = next((one for one in games if _leads_to(save.history, one.history)), save)
        if game is save:
            save.twin = games[0].file if games else ""
            games.append(save)
        else:
            game.copies.append(save.file)
        # A label depends on what had been read, so it does not tell notes apart. A path can be lost.
        game.notes += [one for one in save.history.notes if (one.seat, one.move, one.text) not in noted]
        noted.update((one.seat, one.move, one.text) for one in save.history.notes)
    return games


def _best_first(save: Sent) -> tuple[int, bool, int]:
    return -len(save.history.written), save.history.is_edited, len(save.file)


def _leads_to(earlier: History, later: History) -> bool:
    """A rename between the two changes how a move is written."""
    spellings = zip(_spellings(earlier), _spellings(later), strict=False)
    return all(one & other for one, other in spellings)


def _spellings(history: History) -> Iterator[set[str]]:
    return ({text, *history.followed[at : at + 1]} for at, text in enumerate(history.written))
