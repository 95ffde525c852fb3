"""Odds that a clock's deal can be solved with all hands open."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from ..output import Output

if TYPE_CHECKING:
    from ...analysis.clocks.odds import ClockOdds
    from ...runtime import Game

OPTIONS = [
    click.Option(["--clock"], metavar="NAME", help="A clock: how many deals can be solved with open hands.")
]

_MOST_COUNTED = 8  # clocks in an overview; a count takes seconds, so more than these are sampled
_SMALL_SAMPLE = 200
_TICKS = 1_000


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if (name := options["clock"]) is None:
        return False
    from ...analysis.clocks.odds import clock_odds

    with output.progress("Solving", _TICKS) as advance:
        odds = clock_odds(game, name, progress=lambda share: advance(round(share * _TICKS)))
    output.data(**_data(odds))
    of = f"all {odds.deals:,} deals" if odds.exact else f"{odds.deals:,} random deals"
    _say(
        output,
        f"{game.playable(name).label}: {odds.solvable:,} of {of} can be solved with open hands.",
        f"That is {_share(odds)}.",
    )
    if odds.unknown:
        _say(output, f"The search was given up on {odds.unknown:,} more.")
    _say(output, *_warning(odds))
    if odds.left_aside:
        _say(output, "Left aside, so the real odds may be lower:", *(f"  {rule}" for rule in odds.left_aside))
    return True


def overview(output: Output, game: Game) -> None:
    from ...runtime.clocks.clock import Clock

    if not (clocks := game.content.every(Clock)):
        return
    from ...analysis.clocks.odds import clock_odds

    table = {}
    with output.progress("Solving", len(clocks)) as advance:
        for clock in clocks:
            table[clock] = clock_odds(
                game, clock.name, sample=_SMALL_SAMPLE, may_count=len(clocks) <= _MOST_COUNTED
            )
            advance(1)
    output.data(clocks={clock.name: _data(odds) for clock, odds in table.items()})
    output.table(
        "Clocks: deals that can be solved with open hands",
        ("", "solvable", "of", "share"),
        (
            (clock.name, f"{odds.solvable:,}", f"{odds.deals:,}", _share(odds))
            for clock, odds in table.items()
        ),
    )
    for clock, odds in table.items():
        if odds.is_seldom_solvable:
            _say(output, f"{clock.label}:", *_warning(odds), "")


def _data(odds: ClockOdds) -> dict[str, object]:
    from dataclasses import asdict
    from fractions import Fraction

    share = (
        {"chance": str(Fraction(odds.solvable, odds.deals))} if odds.exact else {"interval": odds.interval}
    )
    return asdict(odds) | share


def _share(odds: ClockOdds) -> str:
    if not odds.exact:
        return "{:.1%} to {:.1%}".format(*odds.interval)
    rounded = f"{odds.share:.2%}"
    if 0 < odds.solvable < odds.deals:
        return {"100.00%": "over 99.99%", "0.00%": "under 0.01%"}.get(rounded, rounded)
    return rounded


def _warning(odds: ClockOdds) -> Iterator[str]:
    if not odds.is_seldom_solvable:
        return
    if odds.solvable:
        yield f"It is seldom solvable: about one deal in {1 / odds.share:,.0f}."
    else:
        yield (
            "It is impossible."
            if odds.exact
            else "It may be impossible: no deal that was tried can be solved."
        )
    if not odds.clash:
        yield "No special rule is to blame: look at its `limit`, `value` and `order`."
        return
    yield "These rules clash:" if len(odds.clash) > 1 else "This rule clashes with the ascent or the limit:"
    yield from (f"  {rule}" for rule in odds.clash)


def _say(output: Output, *lines: str) -> None:
    from ...runtime.kernel.text import harmless

    for line in lines:
        output.say(harmless(line))
