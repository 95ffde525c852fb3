"""Odds that a clock's deal can be passed with all hands open."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from ...output import Output

if TYPE_CHECKING:
    from ....analysis.clocks.odds import ClockOdds
    from ....runtime import Game

OPTIONS = [
    click.Option(["--clock"], metavar="NAME", help="A clock: how many deals can be passed with open hands."),
    click.Option(["--players"], type=int, metavar="N", help="With --clock: how many play. Otherwise 3."),
]

_MOST_COUNTED = 8  # clocks in an overview; a count takes seconds, so more than these are sampled
_SMALL_SAMPLE = 200
_TICKS = 1_000
_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if (name := options["clock"]) is None:
        return False
    from ....analysis.clocks.odds import clock_odds

    with output.progress("Solving", _TICKS) as advance:
        odds = clock_odds(
            game, name, players=options["players"], progress=lambda share: advance(round(share * _TICKS))
        )
    output.data(**_data(odds))
    of = f"all {odds.deals:,} deals" if odds.exact else f"{odds.deals:,} random deals"
    lines = [
        f"{game.playable(name).label}: {odds.solvable:,} of {of} can be passed "
        f"by {odds.players} players with open hands.",
        f"That is {_share(odds)}.",
    ]
    if odds.unknown:
        lines.append(f"That range allows for {odds.unknown:,} more, which the search could not settle.")
    _say(output, *lines, *_remarks(odds))
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    from ....runtime.clocks.clock import Clock

    if not (clocks := game.content.every(Clock)):
        return
    from ....analysis.clocks.odds import clock_odds

    table = {}
    with output.progress("Solving", len(clocks)) as advance:
        for clock in clocks:
            may_count = len(clocks) <= _MOST_COUNTED
            table[clock] = clock_odds(game, clock.name, sample=_SMALL_SAMPLE, may_count=may_count)
            advance(1)
    output.data(clocks={clock.name: _data(odds) for clock, odds in table.items()})
    output.table(
        "Clocks: deals that can be passed with open hands",
        ("", "solvable", "of", "share", "can be won"),
        (
            (clock.name, f"{odds.solvable:,}", f"{odds.deals:,}", _share(odds), _ANSWERS[odds.winnable])
            for clock, odds in table.items()
        ),
    )
    for clock, odds in table.items():
        if remarks := list(_remarks(odds)):
            _say(output, f"{clock.label}:", *remarks, "")


def _data(odds: ClockOdds) -> dict[str, object]:
    from dataclasses import asdict
    from fractions import Fraction

    share = (
        {"chance": str(Fraction(odds.solvable, odds.deals))} if odds.exact else {"interval": odds.interval}
    )
    return asdict(odds) | share | {"winnable": _ANSWERS[odds.winnable]}


def _share(odds: ClockOdds) -> str:
    if not odds.exact:
        return "{:.1%} to {:.1%}".format(*odds.interval)
    rounded = f"{odds.share:.2%}"
    if 0 < odds.solvable < odds.deals:
        return {"100.00%": "over 99.99%", "0.00%": "under 0.01%"}.get(rounded, rounded)
    return rounded


def _remarks(odds: ClockOdds) -> Iterator[str]:
    if odds.error:
        yield f"Some deals could not be played out by themselves: {odds.error}"
    if odds.left_aside:
        yield f"That takes these as a game begins, but play can change them: {', '.join(odds.left_aside)}."
    if odds.is_impossible:
        yield "It is impossible."
    elif odds.exact and not odds.solvable:
        yield "No first attempt can pass. Whether a later one can is unknown."
    elif not odds.winnable:
        yield "Whether it can be won is unknown: no way to win was found, and no proof that there is none."
    elif not odds.solvable:
        yield "It can be won, but not with any deal of this sample."
    elif odds.is_seldom_solvable and not odds.unknown:
        yield f"It is seldom solvable: about one deal in {1 / odds.share:,.0f}."
    elif odds.is_seldom_solvable:
        yield "It is seldom solvable."
    if odds.clash:
        yield "These rules clash:" if len(odds.clash) > 1 else "This rule is to blame:"
        yield from (f"  {rule}" for rule in odds.clash)
    elif odds.is_hard:
        yield "No special rule is to blame: look at its `limit`, `value` and `order`."


def _say(output: Output, *lines: str) -> None:
    from ....runtime.kernel.text import harmless

    output.say(harmless("\n".join(lines)))
