"""Compiling, as a whole process, against inkjs."""

import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import QUESTWRIGHT, Matchup, Usage, usage_of
from .stories import story

HERE = Path(__file__).parent


def install_peers() -> None:
    if not all((HERE / "node_modules" / name).exists() for name in ("inkjs", "pyodide")):
        subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=HERE, check=True)


@cache
def inkjs(lines: int, seed: int) -> Usage:
    compiler = HERE / "node_modules" / "inkjs" / "bin" / "inkjs-compiler.js"
    install_peers()
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "story.ink"), Path(folder, "story.json")
        source.write_text("\n".join(story(lines, seed).ink))
        usage = usage_of(["node", compiler, "-o", output, source])
        assert output.stat().st_size > source.stat().st_size / 2, "inkjs did not compile the story"
    return usage


def rows(seed: int) -> Iterator[Matchup]:
    for lines in (1_000, 10_000, 100_000):
        with TemporaryDirectory() as folder:
            source = Path(folder, "story.qw")
            source.write_text("\n".join(story(lines, seed).qw))
            ours = usage_of([*QUESTWRIGHT, "compile", source, "-o", Path(folder, "story.json")])
        peer, work = inkjs(lines, seed), f"Compile {lines:,} lines"
        speed_goal = 3 if lines >= 10_000 else 1.5
        yield Matchup(
            work,
            f"{ours.seconds:.2f} s",
            f"inkjs {peer.seconds:.2f} s",
            peer.seconds / ours.seconds,
            speed_goal,
        )
        if lines < 10_000:  # Python and its libraries are nearly all of it
            continue
        yield Matchup(
            f"{work}, memory",
            f"{ours.megabytes:.0f} MB",
            f"inkjs {peer.megabytes:.0f} MB",
            peer.megabytes / ours.megabytes,
            2,
        )
