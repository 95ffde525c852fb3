"""Timing, and the rows of the report."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

QUESTWRIGHT = [sys.executable, "-m", "questwright.cli"]
MOST_SECONDS = 300  # by the clock on the wall, after which a process is ended

# Linux counts a parent's memory into its child's peak, so a small process in between does the measuring.
_STOPWATCH = f"""
import os, signal, subprocess, sys
child = subprocess.Popen(sys.argv[2:])
signal.signal(signal.SIGINT, lambda *_: os.kill(child.pid, signal.SIGINT))
signal.signal(signal.SIGALRM, lambda *_: os.kill(child.pid, signal.SIGKILL))
signal.alarm({MOST_SECONDS})
_, status, usage = os.wait4(child.pid, 0)
os.write(int(sys.argv[1]), b"%f %d" % (usage.ru_utime + usage.ru_stime, usage.ru_maxrss))
sys.exit(status != 0)
"""


class Matchup(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: float  # above 1 where Questwright does better
    goal: float

    @property
    def heads(self) -> Sequence[str]:
        return "Work", "Questwright", "Peer", "Times better", "Goal"

    def __str__(self) -> str:
        verdict = "met" if self.ratio >= self.goal else "missed"
        return f"| {self.work} | {self.ours} | {self.peer} | {self.ratio:,.1f} | {self.goal:,g}, {verdict} |"


class Usage(NamedTuple):
    seconds: float  # of CPU
    megabytes: float


@dataclass
class TimedProcess:
    process: "subprocess.Popen[Any]"
    usage: Usage = field(init=False)  # once it has ended


@contextmanager
def measured(command: Sequence[object], **streams: Any) -> Iterator[TimedProcess]:
    """Run a whole process, and wait for it at the end of the block. SIGINT is passed on to it."""
    reading, writing = os.pipe()
    watched = [sys.executable, "-S", "-c", _STOPWATCH, str(writing), *map(str, command)]
    with os.fdopen(reading) as report:
        with subprocess.Popen(watched, pass_fds=[writing], **streams) as process:
            os.close(writing)
            yield (run := TimedProcess(process))
        seconds, peak = map(float, report.read().split())
    run.usage = Usage(seconds, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, list(map(str, command)))


def usage_of(command: Sequence[str | Path], repeats: int = 3, typed: str = "") -> Usage:
    """The least that a whole process took in several runs. Raises `CalledProcessError` if it fails."""
    runs = []
    for _ in range(repeats):
        with measured(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as run:
            run.process.communicate(typed.encode())
        runs.append(run.usage)
    return min(runs)
