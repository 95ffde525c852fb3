"""Odds of a mission's checks and group conflicts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from ...output import Output

if TYPE_CHECKING:
    from ....analysis.sites import Site
    from ....runtime import Game

OPTIONS = [
    click.Option(["--check"], metavar="LOCATION.CARD", help="The card's first check, on a full fate deck."),
    click.Option(["--host"], metavar="NAME", help="Who makes the check."),
    click.Option(["--boost"], type=click.IntRange(0), help="Their boost."),
    click.Option(["--support"], type=click.IntRange(0), help="The support that they get."),
]
_BOOSTS = range(7)


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if options["check"] is None:
        return False
    from ....analysis.checks import check_odds
    from ....analysis.sites import site_named
    from ....runtime import SetupError

    site, host = site_named(game, options["check"]), options["host"]
    if host is None:
        if options["boost"] or options["support"]:
            raise SetupError("Say whose check it is, with --host.")
        _checks(output, game, [site])
        return True
    odds = check_odds(game, site, host, options["boost"] or 0, options["support"] or 0)
    output.data(outcomes={result: str(chance) for result, chance in odds.items()})
    rows = [(result, chance, f"{float(chance):.1%}") for result, chance in odds.items()]
    output.table(f"{host} at {site.name} ({site.place})", ["result", "chance", ""], rows)
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    from ....analysis.sites import mission_of, sites

    every = sites(game) if mission_of(game) else []
    if checks := [site for site in every if not site.is_group_conflict]:
        _checks(output, game, checks)
    if conflicts := [site for site in every if site.is_group_conflict]:
        _conflicts(output, game, conflicts)


def _checks(output: Output, game: Game, checks: list[Site]) -> None:
    from ....analysis.checks import tables as tables_of

    tables = list(zip(checks, tables_of(game, checks, _BOOSTS), strict=True))
    hosts = list(tables[0][1])
    output.data(
        checks=[
            {
                "check": site.name,
                **site.place._asdict(),
                "host": host,
                "boost": boost,
                "outcomes": {k: str(v) for k, v in odds.items()},
            }
            for site, table in tables
            for host, by_boost in table.items()
            for boost, odds in by_boost.items()
        ]
    )
    rows = []
    for site, table in tables:
        name = f"{site.name} {'/'.join(attribute.name for attribute in site.check.attributes)}"
        if not any(table.values()):
            rows.append([name, "", *["varies"] * len(hosts)])
        for boost in _BOOSTS:
            failures = [by_boost[boost]["fail"] if boost in by_boost else None for by_boost in table.values()]
            if failures.count(None) < len(hosts):
                rows.append(
                    [
                        name * (not boost),
                        str(boost),
                        *("" if one is None else f"{float(1 - one):.0%}" for one in failures),
                    ]
                )
            if not any(failures):
                break
    output.table("The chance to pass each check, with no support", ["check", "boost", *hosts], rows)


def _conflicts(output: Output, game: Game, conflicts: list[Site]) -> None:
    from ....analysis.conflicts import conflict_odds
    from ....analysis.sites import mission_of
    from ....runtime import ContentError, SetupError

    mission = mission_of(game)
    parties = dict.fromkeys(mission.seat((), count) for count in mission.player_counts) if mission else {}
    rows, data = [], []
    with output.progress("Fighting", len(conflicts) * len(parties)) as advance:
        for site, party in ((site, party) for site in conflicts for party in parties):
            row = [f"{site.name}: {', '.join(party)}"]
            for boosting in (False, True):
                try:
                    odds = conflict_odds(game, site, party, boosting=boosting)
                except (SetupError, ContentError):
                    row += ["varies", ""]
                    continue
                figures = {key: str(value) for key, value in odds._asdict().items()}
                data.append({"conflict": site.name, "party": party, "boosting": boosting, **figures})
                upper = f" to {float(odds.won + odds.unknown):.1%}" if odds.unknown else ""
                row += [f"{float(odds.won):.1%}{upper}", f"{float(odds.azrak):.1f}"]
            rows.append(row)
            advance(1)
    output.data(conflicts=data)
    heads = ["conflict and party", "won", "azrak", "won, boosting", "azrak"]
    output.table("Group conflicts, for a fresh party that takes no update", heads, rows)
