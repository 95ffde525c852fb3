"""A simulation as one HTML page, which needs no script and no other file."""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from jinja2 import Environment

from ..analysis.simulation import Simulation, interval
from ..runtime.kernel.text import harmless

_MOST_BARS = 24
_TITLES = {
    "score": "Score",
    "length": "Length, in players' moves",
    "crystals_spent": "Crystals spent",
    "return_card": "Crystals on the return card at the end",
}


class Rate(NamedTuple):
    name: str
    share: float
    low: float
    high: float


class Histogram(NamedTuple):
    title: str
    mean: float
    bars: list[tuple[str, int]]  # what each covers, and its games


def report_page(result: Simulation, subject: str) -> str:
    games = len(result.games)

    def rates(counts: list[tuple[str, int]]) -> list[Rate]:
        return [Rate(name, hits / games, *interval(hits, games)) for name, hits in counts]

    template = (Path(__file__).parent / "assets" / "report.html").read_text(encoding="utf-8")
    page = (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            subject=subject,
            games=games,
            wins=rates(sorted(result.wins_by_seat.items()) or [("Won", result.wins)]),
            endings=rates(result.endings.most_common()),
            histograms=[_histogram(_TITLES[name], values) for name, values in result.measures.items()],
            unseen=result.unseen,
            failures=result.failures,
        )
    )
    return harmless(page)


def _histogram(title: str, values: list[int]) -> Histogram:
    low = min(values)
    width = (max(values) - low) // _MOST_BARS + 1
    counts = Counter((value - low) // width for value in values)
    firsts = [low + bar * width for bar in range(max(counts) + 1)]
    bars = [
        (f"{first}" if width == 1 else f"{first}–{first + width - 1}", counts[bar])
        for bar, first in enumerate(firsts)
    ]
    return Histogram(title, fmean(values), bars)
