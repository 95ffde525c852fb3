"""Proving, in yardsticks: the CPU time that inkjs takes to compile 10,000 lines."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .compiling import inkjs
from .content.long_missions import HOSTS, PLACES, SHAPES, TRAP, WRITTEN, long_mission
from .measure import QUESTWRIGHT, Matchup, Usage, usage_of
from .rechecking import Editor

_BUDGET = 240  # within `MOST_SECONDS`, so that a proof ends by itself
_MEGABYTES = 1024


def _proof(*arguments: str | Path) -> Usage | None:
    """`None` unless it is found sound within the budget, as only then is the status 0."""
    try:
        return usage_of([*QUESTWRIGHT, "prove", *arguments, "--budget", str(_BUDGET)], 1)
    except subprocess.CalledProcessError:
        return None


def _against(work: str, seconds: float | None, most: float, what: str) -> Matchup:
    taken = f"{seconds:.1f} s" if seconds else f"not settled in {_BUDGET} s"
    return Matchup(work, taken, f"{what}, {most:.1f} s", most / seconds if seconds else 0, 1)


def _from_cold(name: str, path: str | Path, yardstick: float) -> Iterator[Matchup]:
    usage = _proof(path)
    yield _against(f"Prove {name}, every party", usage and usage.seconds, 10 * yardstick, "10 yardsticks")
    if usage:
        yield Matchup("Its memory", f"{usage.megabytes:.0f} MB", "1 GB", _MEGABYTES / usage.megabytes, 1)


def _until_marked(editor: Editor, lines: list[str]) -> float:
    """By the clock on the wall, with the editor's pause after typing."""
    start = time.perf_counter()
    editor.edit(lines)
    while not any(one["code"] == "softlock" for one in editor.receive()["params"].get("diagnostics", ())):
        pass
    return time.perf_counter() - start


def _in_the_editor(text: str, folder: str, yardstick: float) -> Iterator[Matchup]:
    lines, pipe = text.splitlines(), subprocess.PIPE
    at = lines.index("    > Something to look at.")
    trapped = [*lines[:at], f"    {TRAP}", *lines[at:]]
    environment = os.environ | {"QUESTWRIGHT_CACHE": str(Path(folder, "cache"))}
    with subprocess.Popen([*QUESTWRIGHT, "lsp"], stdin=pipe, stdout=pipe, env=environment) as server:
        editor = Editor(server, Path(folder, "edited", "mission.qw").as_uri())
        editor.open(lines, proves=True)
        time.sleep(2)  # a writer does not type at once, and the server warms a worker meanwhile
        edit = _until_marked(editor, trapped)
        prose = _until_marked(editor, [line.replace("You arrive", "You are there") for line in trapped])
        editor.close()
    yield _against("Mark a new soft-lock in 200 cards", edit, 2 * yardstick, "2 yardsticks")
    yield _against("Mark it again after an edit to prose", prose, yardstick / 2, "half a yardstick")


def _growth(seed: int, folder: str) -> Matchup:
    usages = []
    for places in (PLACES // 2, PLACES * 5):
        (path := Path(folder, "sized.qw")).write_text(long_mission("hoard", seed, places), encoding="utf-8")
        usages.append(_proof(path, "--party", ",".join(HOSTS[:2])))
    small, large = usages
    most = 15 * small.seconds if small else 0
    return _against("Prove 1,000 cards for one party", large and large.seconds, most, "15 times 100 cards")


def rows(seed: int) -> Iterator[Matchup]:
    yardstick = inkjs(10_000, seed).seconds
    yield from _from_cold("`salt_archive`", "salt_archive", yardstick)
    for name in ("sanatorium", "derelict"):
        yield from _from_cold(f"`{name}`, of 90 cards", WRITTEN / f"{name}.qw", yardstick)
    with TemporaryDirectory() as folder:
        for shape in SHAPES:
            (path := Path(folder, "long.qw")).write_text(long_mission(shape, seed), encoding="utf-8")
            yield from _from_cold(f"a {shape} of 200 cards and 6 hosts", path, yardstick)
        yield from _in_the_editor(long_mission("hoard", seed), folder, yardstick)
        yield _growth(seed, folder)
