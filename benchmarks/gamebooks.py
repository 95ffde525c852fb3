"""Proofs and odds of gamebooks and scenes, each from cold."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from .content.gamebooks import SHAPES, gamebook
from .measure import QUESTWRIGHT, measured, usage_of


class BookRow(NamedTuple):
    book: str
    proof: str
    odds: str = ""
    chance: str = ""

    @property
    def heads(self) -> Sequence[str]:
        return "Content", "`prove`", "`odds`", "The chance of a win"

    def __str__(self) -> str:
        return f"| {' | '.join(self)} |"


def _proof(path: str | Path) -> str:
    return f"{usage_of([*QUESTWRIGHT, 'prove', path], 1).seconds:.0f} s"


def _row(name: str, path: str | Path) -> BookRow:
    with measured([*QUESTWRIGHT, "odds", path, "--win", "--format", "json"], stdout=subprocess.PIPE) as run:
        win = json.loads(run.process.communicate()[0])["win"]
    chance = (
        f"{win['at_least']:.2%}, exact" if win["exact"] else f"{win['at_least']:.2%} to {win['at_most']:.2%}"
    )
    return BookRow(name, _proof(path), f"{run.usage.seconds:.0f} s, {run.usage.megabytes:.0f} MB", chance)


def rows(seed: int) -> Iterator[BookRow]:
    yield BookRow("`glass_orchard`, in 64 seatings", _proof("glass_orchard"))
    yield _row("`night_post`", "night_post")
    with TemporaryDirectory() as folder:
        for shape, sections in [*((shape, 60) for shape in SHAPES), ("forks", 400)]:
            (path := Path(folder, "book.qw")).write_text(gamebook(shape, sections, seed), encoding="utf-8")
            yield _row(f"{sections} sections: {shape}", path)
