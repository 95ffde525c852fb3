"""A simulation as one HTML page, which needs no script and no other file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from statistics import fmean, median
from typing import NamedTuple

from ..analysis.branches import Branch
from ..analysis.intervals import interval
from ..analysis.playtests import Playtests
from ..analysis.simulation import BOTS, FIRST_EVENING, KNOWING, PEOPLE, Results, Simulation
from .pages import html_page

_MOST_BARS, _MOST_STOPS = 12, 10
_ABOUT = {
    FIRST_EVENING: "They know only what they have been shown, and miss every hint in the prose.",
    KNOWING: "They know every card and branch, and need no hint.",
    PEOPLE: "Their saved games, whatever the party. One that was sent before its end is unfinished.",
}
_MEASURES = {  # a chart's title, and the heading of its values
    "score": ("Score", "Points"),
    "length": ("Length of a game", "Players' moves"),
    "runs": ("Runs in a game", "Runs"),
    "crystals_spent": ("Crystals spent", "Crystals"),
    "return_card": ("Crystals on the return card at the end", "Crystals"),
}


class Rate(NamedTuple):
    name: str
    result: str  # "win", "loss" or nothing
    games: int
    share: float
    low: float
    high: float


class Histogram(NamedTuple):
    title: str
    unit: str
    mean: float
    median: float
    bars: list[tuple[str, int]]  # what each covers, and its games
    tallest: float  # the games that a full bar stands for: the same share of every group's


class GroupReport(NamedTuple):
    name: str
    about: str
    games: int
    wins: list[Rate]
    endings: list[Rate]
    stops: list[Rate]
    histograms: list[Histogram]


@dataclass
class Gap:
    """A branch that was never seen, with the number of those within it."""

    branch: Branch
    within: int = 0


def report_page(
    result: Simulation,
    title: str,
    players: str,
    term: Callable[[str], str] = str,
    people: Playtests | None = None,
) -> str:
    """`term` puts the names of a ruleset into a heading."""
    groups = result.groups
    if people and people.results:
        groups = {PEOPLE: people.results} | {name or BOTS: results for name, results in groups.items()}
    measures = [results.measures for results in groups.values()]
    return html_page(
        "report.html",
        title=title,
        players=players,
        games=len(result.games),
        groups=[_group(name, results, measures, term) for name, results in groups.items()],
        is_paired=result.knowing is not None,
        people=people,
        visits=people.visits(result) if people else None,
        remarks=result.remarks,
        unseen=_gaps(result.unseen),
        left_out=result.left_out,
        failures=result.failures,
    )


def _group(
    name: str, results: Results, of_all: list[dict[str, list[int]]], term: Callable[[str], str]
) -> GroupReport:
    games = len(results.games)

    def rate(what: str, result: str, hits: int) -> Rate:
        return Rate(what, result, hits, hits / games, *interval(hits, games))

    def histogram(measure: str, values: list[int]) -> Histogram:
        (title, unit), others = _MEASURES[measure], [one[measure] for one in of_all if measure in one]
        spans = _spans(min(map(min, others)), max(map(max, others)))
        tallest = games * max(
            hits / len(one["length"]) for one in of_all for _, hits in _bars(one.get(measure, []), spans)
        )
        return Histogram(
            term(title), term(unit), fmean(values), median(values), _bars(values, spans), tallest
        )

    return GroupReport(
        name,
        _ABOUT.get(name, ""),
        games,
        wins=[rate(what, "win", hits) for what, hits in results.kinds_of_win],
        endings=[rate(*ending) for ending in results.endings_with_results],
        stops=[
            rate(f"{one.after}, then: {one.ending}", "loss", one.games) for one in results.stops[:_MOST_STOPS]
        ],
        histograms=[histogram(measure, values) for measure, values in results.measures.items()],
    )


def _spans(low: int, high: int) -> range:
    """Where each bar begins. They are as wide as a round number."""
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < _MOST_BARS)
    return range(low // width * width, high + 1, width)


def _bars(values: list[int], spans: range) -> list[tuple[str, int]]:
    width = spans.step
    counts = Counter(value // width * width for value in values)
    return [(f"{one:,}" if width == 1 else f"{one:,} to {one + width - 1:,}", counts[one]) for one in spans]


def _gaps(unseen: Sequence[Branch]) -> dict[str, list[Gap]]:
    """By the declaration that they lie in. Whole ones come first. What is within a gap is only counted."""
    gaps: dict[str, list[Gap]] = {"": []}
    last = None
    for branch in unseen:
        if last and branch.is_within_unseen:
            last.within += 1
        else:
            gaps.setdefault(branch.around[0] if branch.around else "", []).append(last := Gap(branch))
    return {owner: some for owner, some in gaps.items() if some}
