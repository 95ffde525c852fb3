"""A simulation as one HTML page, which needs no script and no other file."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from jinja2 import Environment

from ..analysis.intervals import interval
from ..analysis.simulation import Results, Simulation
from ..runtime.kernel.text import harmless

_MOST_BARS, _MOST_STOPS = 24, 10
_TITLES = {
    "score": "Score",
    "length": "Length, in players' moves",
    "runs": "Runs",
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


class GroupReport(NamedTuple):
    name: str
    wins: list[Rate]
    endings: list[Rate]
    stops: list[Rate]
    histograms: list[Histogram]


def report_page(result: Simulation, subject: str, term: Callable[[str], str] = str) -> str:
    """`term` puts the names of a ruleset into a heading."""
    template = (Path(__file__).parent / "assets" / "report.html").read_text(encoding="utf-8")
    page = (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            subject=subject,
            games=len(result.games),
            groups=[_group(name, results, term) for name, results in result.groups.items()],
            remarks=result.remarks,
            unseen=result.unseen,
            failures=result.failures,
        )
    )
    return harmless(page)


def _group(name: str, results: Results, term: Callable[[str], str]) -> GroupReport:
    games = len(results.games)

    def rates(counts: list[tuple[str, int]]) -> list[Rate]:
        return [Rate(what, hits / games, *interval(hits, games)) for what, hits in counts]

    return GroupReport(
        name,
        wins=rates(results.kinds_of_win),
        endings=rates(results.endings.most_common()),
        stops=rates(
            [(f"{stop.after}, then: {stop.ending}", stop.games) for stop in results.stops[:_MOST_STOPS]]
        ),
        histograms=[
            _histogram(term(_TITLES[measure]), values) for measure, values in results.measures.items()
        ],
    )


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
