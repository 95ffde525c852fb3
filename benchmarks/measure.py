"""Timing, and the rows of the report."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

QUESTWRIGHT = [sys.executable, "-m", "questwright.cli"]

# Linux counts a parent's memory into its child's peak, so a small process in between does the measuring.
_STOPWATCH = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: float  # above 1 where Questwright does better
    goal: float

    def __str__(self) -> str:
        verdict = "met" if self.ratio >= self.goal else "missed"
        return f"| {self.work} | {self.ours} | {self.peer} | {self.ratio:,.1f} | {self.goal:,g}, {verdict} |"


class Usage(NamedTuple):
    seconds: float  # of CPU
    megabytes: float


def usage_of(command: Sequence[str | Path], repeats: int = 3) -> Usage:
    """The least that a whole process took in several runs."""
    runs = []
    for _ in range(repeats):
        report = subprocess.check_output([sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)])
        seconds, peak = map(float, report.split())
        runs.append(Usage(seconds, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)))
    return min(runs)
