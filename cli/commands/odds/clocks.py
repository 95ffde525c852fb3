"""Odds that a clock's deal can be solved with all hands open."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from ...output import Output

if TYPE_CHECKING:
    from ....analysis.clocks.odds import ClockOdds
    from ....runtime import Game

OPTIONS = [
    click.Option(["--clock"], metavar="NAME", help="A clock: how many deals can be solved with open hands.")
]

_MOST_COUNTED = 8  # clocks in an overview; a count takes seconds, so more than these are sampled
_SMALL_SAMPLE = 200
_TICKS = 1_000


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if (name := options["clock"]) is None:
        return False
    from ....analysis.clocks.odds import clock_odds

    with output.progress("Solving", _TICKS) as advance:
        odds = clock_odds(game, name, progress=lambda share: advance(round(share * _TICKS)))
    output.data(**_data(odds))
    of = f"all {odds.deals:,} deals" if odds.exact else f"{odds.deals:,} random deals"
    lines = [
        f"{game.playable(name).label}: {odds.solvable:,} of {of} can be solved with open hands.",
        f"That is {_share(odds)}.",
        *[f"The search was given up on {odds.unknown:,} more."] * bool(odds.unknown),
        *_warning(odds),
    ]
    if odds.left_aside:
        way = "differ" if odds.draws else "be lower"
        lines += [f"Left aside, so the real odds may {way}:", *(f"  {rule}" for rule in odds.left_aside)]
    _say(output, *lines, *_in_play(odds))
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    from ....runtime.clocks.clock import Clock

    if not (clocks := game.content.every(Clock)):
        return
    from ....analysis.clocks.odds import clock_odds

    table = {}
    with output.progress("Solving", len(clocks)) as advance:
        for clock in clocks:
            table[clock] = clock_odds(
                game, clock.name, sample=_SMALL_SAMPLE, may_count=len(clocks) <= _MOST_COUNTED, enough_wins=1
            )
            advance(1)
    output.data(clocks={clock.name: _data(odds) for clock, odds in table.items()})
    output.table(
        "Clocks: deals that can be solved with open hands",
        ("", "solvable", "of", "share", "can be won"),
        (
            (clock.name, f"{odds.solvable:,}", f"{odds.deals:,}", _share(odds), _can_be_won(odds))
            for clock, odds in table.items()
        ),
    )
    for clock, odds in table.items():
        if warnings := [*_warning(odds), *(_in_play(odds) if odds.may_be_unwinnable else ())]:
            _say(output, f"{clock.label}:", *warnings, "")


def _data(odds: ClockOdds) -> dict[str, object]:
    from dataclasses import asdict
    from fractions import Fraction

    share = (
        {"chance": str(Fraction(odds.solvable, odds.deals))} if odds.exact else {"interval": odds.interval}
    )
    return asdict(odds) | share | {"winnable": _can_be_won(odds)}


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
            if odds.is_impossible
            else "It may be impossible: no deal that was tried can be solved."
        )
    if not odds.clash:
        yield "No special rule is to blame: look at its `limit`, `value` and `order`."
        return
    yield "These rules clash:" if len(odds.clash) > 1 else "This rule clashes with the ascent or the limit:"
    yield from (f"  {rule}" for rule in odds.clash)


def _in_play(odds: ClockOdds) -> Iterator[str]:
    if odds.may_be_unwinnable and not odds.played:
        yield "Whether it can be won is unknown: it could not be played out by itself."
    elif odds.may_be_unwinnable:
        yield (
            "It may be impossible to win. Under all its rules, no way to win was found "
            f"for any of the {odds.played} solvable deals that were played out."
        )
    elif odds.won:
        yield f"Under all its rules, a way to win was found for {odds.won} of {odds.played} solvable deals."


def _can_be_won(odds: ClockOdds) -> str:
    if odds.solvable and not odds.may_be_unwinnable:
        return "yes"
    return "no" if odds.is_impossible else "unknown"


def _say(output: Output, *lines: str) -> None:
    from ....runtime.kernel.text import harmless

    output.say(harmless("\n".join(lines)))
