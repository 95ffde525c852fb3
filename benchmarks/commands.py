"""Every command and the Python API, for each rule system, on content of three sizes.

A command is timed as a whole process, once. A call is timed by itself, and its memory is that of its process.
"""

import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from questwright.compiler import bundle_text
from questwright.runtime import save_playthrough

from .api import CALLS
from .content import SEATS, SYSTEMS, clocks, players_moves, random_game, write_project
from .measure import QUESTWRIGHT, Usage, measured, usage_of
from .rechecking import Editor, edited
from .serving import Guests, serve_command

MOST_GROWTH = 12  # for ten times the size: "about ten times", with room for noise
_SAVED_MOVES = (20, 100, 1_000)  # unless the game ends sooner
_EDITS, _PLAYED_MOVES, _SERVED_MOVES = 10, 50, 20  # the same at each size

_EVERY = tuple(SYSTEMS)
_SIMULATE = f"simulate project --players {SEATS} --jobs 1"
_COMMANDS = {
    "validate": ("validate project", _EVERY),
    "compile": ("compile project -o again.json", _EVERY),
    "test": ("test project", _EVERY),
    "play --resume": ("play bundle.json --resume save.json --save again.json", _EVERY),
    "odds": ("odds project", _EVERY),
    "odds --check": ("odds project --check place_0.B --host ada", ["missions"]),
    "odds --clock": ("odds project --clock clock_0", ["clocks"]),
    "odds --character": ("odds project --character ada --deck mental", ["scenes"]),
    "odds --spell": ("odds project --spell spell_1", ["races"]),
    "solve": (f"solve project --clock clock_1 --deal '{clocks.DEAL}'", ["clocks"]),
    "prove": ("prove project --party ada,bo --budget 30", ["missions"]),
    "simulate --bot random": (f"{_SIMULATE} --games 20 --bot random", _EVERY),
    "simulate": (f"{_SIMULATE} --games 3", ["missions", "scenes", "races"]),
    "simulate --start": (f"{_SIMULATE} --games 3 --start clock_0", ["clocks"]),
    "fmt": ("fmt project", _EVERY),
    "graph": ("graph project -o map.dot --budget 0", _EVERY),
    "print": ("print project -o cards.pdf", _EVERY),
    "translate": ("translate project --language de", _EVERY),
}
_CALLS_OF_ONE_SYSTEM = {
    "check_odds": "missions",
    "prove": "missions",
    "solve": "clocks",
    "clock_odds": "clocks",
    "character_odds": "scenes",
    "chance_of_casting": "races",
}


class Growth(NamedTuple):
    work: str
    system: str
    usages: Sequence[Usage | None]  # `None` where it failed, or a proof ran out of its budget

    @property
    def heads(self) -> Sequence[str]:
        return "Work", "System", "Small", "Real", "Ten times", "Growth of time, memory"

    def __str__(self) -> str:
        cells = [
            f"{_time(one.seconds)}, {one.megabytes:.0f} MB" if one else "not done" for one in self.usages
        ]
        _, real, large = [*self.usages, None, None][:3]
        growth = [more / less for more, less in zip(large, real, strict=True)] if real and large else []
        verdict = ", ".join(f"{one:.1f}" for one in growth) + ", missed" * any(
            one > MOST_GROWTH for one in growth
        )
        return f"| {self.work} | {self.system} | {' | '.join([*cells, '', ''][:3])} | {verdict} |"


class Sizes(NamedTuple):
    system: str
    folders: Sequence[Path]

    @property
    def heads(self) -> Sequence[str]:
        return Growth("", "", ()).heads

    def __str__(self) -> str:
        system, cells = SYSTEMS[self.system], []
        for size, folder in zip(system.sizes, self.folders, strict=True):
            lines = sum(file.read_bytes().count(b"\n") for file in (folder / "project").glob("*.qw"))
            cells.append(f"{size} {system.unit}, {lines:,} lines")
        return f"| *The content* | {self.system} | {' | '.join(cells)} | |"


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"


def prepare(folder: Path, system: str, size: int, most_moves: int, seed: int) -> Path:
    """A project, its bundle, the first moves of a random game, and the save of a longer stretch of it."""
    folder.mkdir()
    game = write_project(folder / "project", system, size, seed)
    playthrough = random_game(game, seed, most_moves)
    moves = players_moves(random_game(game, seed, _PLAYED_MOVES))
    if playthrough.state.outcome:
        playthrough.undo()
    save_playthrough(playthrough, folder / "save.json")
    (folder / "bundle.json").write_text(bundle_text(game.bundle), encoding="utf-8")
    (folder / "moves.json").write_text(json.dumps([seed, moves]), encoding="utf-8")
    return folder


def _game_in(folder: Path) -> tuple[int, list[str]]:
    seed, moves = json.loads((folder / "moves.json").read_text(encoding="utf-8"))
    return seed, moves


def _command(line: str, folder: Path, typed: str = "") -> Usage:
    """On a copy, since some commands change the project."""
    with TemporaryDirectory() as scratch:
        shutil.copytree(folder, scratch, dirs_exist_ok=True)
        words = [
            Path(scratch, word) if re.fullmatch(r"project|\w+\.(json|dot|pdf)", word) else word
            for word in shlex.split(line)
        ]
        return usage_of([*QUESTWRIGHT, *words], 1, typed)


def _play(line: str, folder: Path) -> Usage:
    seed, moves = _game_in(folder)
    return _command(f"{line} --players {SEATS} --seed {seed}", folder, "\n".join(moves))


def _edit(folder: Path) -> Usage:
    file, rng = folder / "project" / "story.qw", Random(0)
    lines = file.read_text(encoding="utf-8").split("\n")
    with measured([*QUESTWRIGHT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        editor = Editor(run.process, file.as_uri())
        editor.open(lines)
        for _ in range(_EDITS):
            editor.edit(edited(lines, rng))
        editor.close()
    return run.usage


def _serve(folder: Path) -> Usage:
    seed, moves = _game_in(folder)
    with (
        TemporaryDirectory() as scratch,
        measured(serve_command(folder / "project", seed, scratch), stdout=subprocess.PIPE, text=True) as run,
        ExitStack() as stack,
    ):
        stack.callback(run.process.send_signal, signal.SIGINT)
        guests = Guests(iter(run.process.stdout or ()), stack)
        for move in moves[:_SERVED_MOVES]:
            guests.play(move)
    return run.usage


def _call(name: str, folder: Path) -> Usage:
    command = [sys.executable, "-m", f"{__package__}.api", folder, name]
    with measured(command, stdout=subprocess.PIPE) as run:
        printed = run.process.communicate()[0]
    return run.usage._replace(seconds=float(printed))


def _works(system: str) -> Iterator[tuple[str, Callable[[Path], Usage]]]:
    for title, (line, systems) in _COMMANDS.items():
        if system in systems:
            yield f"`{title}`", partial(_command, line)
    yield f"`play` from source, {_PLAYED_MOVES} moves", partial(_play, "play project")
    yield (
        f"`play --save` from a bundle, {_PLAYED_MOVES} moves",
        partial(_play, "play bundle.json --save again.json"),
    )
    yield f"`lsp`, {_EDITS} edits", _edit
    yield f"`serve`, {_SERVED_MOVES} moves", _serve
    for name in CALLS:
        if _CALLS_OF_ONE_SYSTEM.get(name, system) == system:
            yield f"API: `{name}`", partial(_call, name)


def _unless_it_fails(work: Callable[[Path], Usage], folder: Path) -> Usage | None:
    try:
        return work(folder)
    except subprocess.CalledProcessError:
        return None


def rows(seed: int, only: Sequence[str] = ()) -> Iterator[Growth | Sizes]:
    def is_wanted(title: str, system: str) -> bool:
        return set(only) <= {system, *re.findall(r"[\w.-]+", title)}

    with TemporaryDirectory() as root:
        sizeless = [("--help", ""), ("explain unknown-name", "")]
        sizeless += [(f"new project --kind {system.removesuffix('s')}", system) for system in SYSTEMS]
        for line, system in sizeless:
            if is_wanted(title := f"`{line.split()[0]}`", system):
                yield Growth(title, system, [_unless_it_fails(partial(_command, line), Path(root))])
        for system, (_, _, sizes) in SYSTEMS.items():
            if works := [(title, work) for title, work in _works(system) if is_wanted(title, system)]:
                folders = [
                    prepare(Path(root, f"{system}_{size}"), system, size, moves, seed)
                    for size, moves in zip(sizes, _SAVED_MOVES, strict=True)
                ]
                yield Sizes(system, folders)
                for title, work in works:
                    yield Growth(title, system, [_unless_it_fails(work, folder) for folder in folders])
