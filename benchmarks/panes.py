"""What stands beside the text in the studio: the CPU time of the process behind each pane."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from .measure import QUESTWRIGHT, usage_of
from .stories import story

LINES = 10_000
_MISSIONS = Path(__file__).parent.parent / "missions"


class Timing(NamedTuple):
    project: str
    seconds: dict[str, float]

    @property
    def heads(self) -> Sequence[str]:
        return "Project", *self.seconds

    def __str__(self) -> str:
        return f"| {self.project} | {' | '.join(f'{one:.1f} s' for one in self.seconds.values())} |"


@contextmanager
def _worker(module: str, folder: Path) -> Iterator[Callable[..., float]]:
    """Gives a function that asks it something, and returns the CPU time since its last answer."""
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", f"questwright.studio.panes.{module}", scratch, "'none'"]
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as one:
            spent = [0.0]

            def ask(**request: object) -> float:
                assert one.stdin and one.stdout
                print(json.dumps({"id": 1, **request}), file=one.stdin, flush=True)
                answer = next(news for news in map(json.loads, one.stdout) if "id" in news)
                assert not {"trouble", "hasMistakes", "remark"} & answer.keys(), answer
                spent.append(sum(psutil.Process(one.pid).cpu_times()[:2]))
                return spent[-1] - spent[-2]

            yield ask


def _panes(folder: Path, file: str) -> dict[str, float]:
    """With the cursor in the check in the middle of the file."""
    text = (folder / file).read_text(encoding="utf-8")
    checks = [number for number, line in enumerate(text.split("\n"), 1) if line.lstrip().startswith("check ")]
    line = checks[len(checks) // 2]
    with _worker("stage", folder) as game, _worker("printer", folder) as card:
        seconds = {
            "Game, at first": game(do="load"),
            "Play from here": game(do="begin", file=file, line=line),
        }
        first_card = card(edition=0, file=file, line=checks[0])
        (folder / file).write_text(text.replace("> ", "> So. ", 1), encoding="utf-8")
        seconds["Game, after an edit"] = game(do="load")
        seconds["Card, at first"] = first_card
        seconds["Card, after an edit"] = card(edition=1, file=file, line=checks[0])
        seconds["Another card"] = card(edition=1, file=file, line=line)
    seconds["Odds"] = usage_of([*QUESTWRIGHT, "odds", folder, "--at", f"{file}:{line}"]).seconds
    with TemporaryDirectory() as scratch:
        page = Path(scratch, "map.html")
        seconds["Map"] = usage_of([*QUESTWRIGHT, "graph", folder, "-o", page, "--budget", "0"], 1).seconds
    return seconds


def rows(seed: int) -> Iterator[Timing]:
    with TemporaryDirectory() as home:
        for name, file in (("two_lights", "places.qw"), ("salt_archive", "mine.qw")):
            yield Timing(f"`{name}`", _panes(shutil.copytree(_MISSIONS / name, Path(home, name)), file))
        (long := Path(home, "long")).mkdir()
        (long / "story.qw").write_text("\n".join(story(LINES, seed).qw), encoding="utf-8")
        yield Timing(f"{LINES:,} lines", _panes(long, "story.qw"))
