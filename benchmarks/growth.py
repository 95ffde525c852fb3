"""Each command as a whole process, on a mission of real size and on one ten times that."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import QUESTWRIGHT, Row, Usage, usage_of
from .stories import story

REAL_SIZE = 2_000
_CALLS = (
    "validate {}",
    "test {}",
    "play {}",
    "odds {}",
    "simulate {} --games 20 --bot random --jobs 1",
    "fmt {}",
    "translate {} --language de",
    "graph {} -o {}/map.dot --budget 0",
)


def _usages(lines: int, seed: int) -> list[Usage]:
    with TemporaryDirectory() as folder:
        Path(folder, "story.qw").write_text("\n".join(story(lines, seed).qw))
        calls = [[word.replace("{}", folder) for word in call.split()] for call in _CALLS]
        return [usage_of([*QUESTWRIGHT, *call], repeats=1) for call in calls]


def rows(seed: int) -> Iterator[Row]:
    for call, small, large in zip(
        _CALLS, _usages(REAL_SIZE, seed), _usages(10 * REAL_SIZE, seed), strict=True
    ):
        growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
        figures = "; ".join(f"{one.seconds:.2f} s, {one.megabytes:.0f} MB" for one in (small, large))
        work = f"`{call.split()[0]}`, {REAL_SIZE:,} and {10 * REAL_SIZE:,} lines"
        yield Row(work, figures, "ten times as much", 10 / growth, 1)
