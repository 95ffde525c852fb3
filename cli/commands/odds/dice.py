"""What the cards, options and offers that have dice in them come to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from ...options import party_of
from ...output import Output

if TYPE_CHECKING:
    from ....analysis.gambles.finding import Gamble
    from ....analysis.gambles.odds import GambleOdds, Gambles
    from ....analysis.gambles.study import Measured, PlayOdds
    from ....dsl.diagnostics import Source
    from ....runtime import Game

_ALL = "*"

OPTIONS = [
    click.Option(
        ["--dice"],
        metavar="[NAME]",
        is_flag=False,
        flag_value=_ALL,
        help="What the dice of a card, scene or thing come to; without a name, of all.",
    )
]


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if options["dice"] is None:
        return False
    from ....analysis.gambles.odds import Gambles
    from ....runtime import SetupError

    name = options["dice"].removeprefix(_ALL)
    gambles = Gambles(game, party_of(options["party"]), options["start"] or "")
    if not gambles.every:
        raise SetupError("No card, scene or thing has dice in it.")
    show_gambles(output, gambles, gambles.named(name), in_full=bool(name))
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    """A book may have hundreds, so those of scenes have to be asked for."""
    from ....analysis.gambles.finding import has_dice
    from ....runtime.missions.mission import Mission

    if game.content.every(Mission) and has_dice(game):
        from ....analysis.gambles.odds import Gambles

        gambles = Gambles(game)
        show_gambles(output, gambles, gambles.every, in_full=False)


def show_gambles(output: Output, gambles: Gambles, asked: Sequence[Gamble], *, in_full: bool) -> None:
    from ....analysis.gambles import wording
    from ....analysis.gambles.odds import THOROUGH, USUAL

    every, quote = [], wording.quoter({one.name: one.lines for one in _sources()})
    with output.progress("Rolling", len(asked)) as advance:
        for odds in gambles.odds(asked, THOROUGH if in_full else USUAL):
            every.append(odds)
            advance(1)
    if output.is_json:
        output.data(dice=[_data(odds, in_full=in_full) for odds in every])
    for odds in every:
        title = f"{odds.gamble.title} ({odds.gamble.place})"
        remarks = "\n".join(wording.remarks(odds))
        if odds.plays and odds.plays[0].situations:
            output.table(title, ["result", *wording.heads(odds)], wording.rows(odds, quote, in_full=in_full))
            if remarks:
                output.say(remarks + "\n")
        else:
            output.say(f"{title}\n{remarks}\n")
    for remark in wording.general_remarks(every):
        output.say(remark + "\n")


def _sources() -> Sequence[Source]:
    """A bundle has none."""
    from ....compiler import read_project
    from ...paths import is_source, locate

    path = locate(click.get_current_context().params["path"])
    return read_project(path).sources if is_source(path) else ()


def _data(odds: GambleOdds, *, in_full: bool) -> dict[str, object]:
    return {
        "name": odds.gamble.name,
        "title": odds.gamble.title,
        **odds.gamble.place._asdict(),
        "never": odds.is_never_met,
        "plays": list(map(partial(_play, in_full=in_full), odds.plays)),
    }


def _play(play: PlayOdds, *, in_full: bool) -> dict[str, object]:
    every = [one.figures for one in play.situations]

    def ends(figures: list[Fraction]) -> list[str]:
        return [_written(min(figures)), _written(max(figures))]

    events = dict.fromkeys(event for one in every for event in one.events)
    cases = dict.fromkeys(case for one in every for case in one.cases)
    amounts = dict.fromkeys(amount for one in every for amount in one.amounts)
    return {
        "play": play.play or None,
        "complete": play.is_complete,
        "depends_on": play.depends_on,
        "may_depend_on": play.may_depend_on,
        "range": {
            "events": {key: ends([one.events.get(key, Fraction()) for one in every]) for key in events},
            "branches": {
                str(key.place): ends([one.cases.get(key, Fraction()) for one in every]) for key in cases
            },
            "means": {key.name: ends([one.mean(key) for one in every]) for key in amounts},
        },
        "situations_counted": len(every),
        "situations": [
            _situation(one, is_first=not at) for at, one in enumerate(play.situations) if in_full or not at
        ],
    }


def _situation(measured: Measured, *, is_first: bool) -> dict[str, object]:
    figures = measured.figures

    def amounts(*, is_final: bool) -> dict[str, object]:
        return {
            amount.name: {str(value): _written(chance) for value, chance in values.items()}
            for amount, values in figures.amounts.items()
            if amount.is_final == is_final
        }

    results = [
        {
            "chance": _written(chance),
            "events": result.events,
            "branches": [str(case.place) for case in result.cases],
            "changes": {amount.name: value for amount, value in result.amounts if not amount.is_final},
            "ends_at": {amount.name: value for amount, value in result.amounts if amount.is_final},
        }
        for result, chance in (measured.results.items() if is_first else ())
    ]
    return {
        "you": measured.you,
        "party": measured.party,
        "given": measured.given,
        "events": {event: _written(chance) for event, chance in figures.events.items()},
        "branches": {str(case.place): _written(chance) for case, chance in figures.cases.items()},
        "changes": amounts(is_final=False),
        "ends_at": amounts(is_final=True),
        **({"results": results} if is_first else {}),
    }


def _written(chance: Fraction) -> str:
    from decimal import Decimal  # which, unlike `int`, is written out however long it is

    return "/".join(f"{Decimal(part):f}" for part in chance.as_integer_ratio()).removesuffix("/1")
