"""Printing, as a whole process. It has no peer: the goal is seconds, taken as ten at most."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import QUESTWRIGHT, Matchup, usage_of
from .stories import story

BUDGET = 10


def rows(seed: int) -> Iterator[Matchup]:
    with TemporaryDirectory() as folder:
        generated = Path(folder, "story.qw")
        generated.write_text("\n".join(story(10_000, seed).qw))
        jobs: dict[str, list[str | Path]] = {
            "Print the tutorial": ["tutorial"],
            "Print The Salt Archive": ["salt_archive"],
            "Print The Salt Archive, with Tabletop Simulator sheets": ["salt_archive", "--tts", folder],
            "Print a mission of 10,000 lines": [generated],
        }
        for work, arguments in jobs.items():
            usage = usage_of([*QUESTWRIGHT, "print", *arguments, "-o", Path(folder, "cards.pdf")])
            ours = f"{usage.seconds:.2f} s, {usage.megabytes:.0f} MB"
            yield Matchup(work, ours, f"a budget of {BUDGET} s", BUDGET / usage.seconds, 1)
