"""Odds of a mission's checks and group conflicts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import click

from ...output import Output

if TYPE_CHECKING:
    from ....analysis.checks import CheckOdds
    from ....analysis.sites import Site
    from ....analysis.situations.ranges import Range
    from ....analysis.situations.situation import Figures
    from ....analysis.situations.survey import Survey
    from ....runtime import Game

OPTIONS = [
    click.Option(["--check"], metavar="LOCATION.CARD", help="The card's first check."),
    click.Option(["--host"], metavar="NAME", help="Who makes the check."),
    click.Option(["--boost"], type=click.IntRange(0), help="Their boost."),
    click.Option(["--support"], type=click.IntRange(0), help="The support that they get."),
]
_BOOSTS = range(7)


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if options["check"] is None:
        return False
    from ....analysis.checks import CheckOdds
    from ....analysis.sites import site_named
    from ....runtime import SetupError

    site = site_named(game, options["check"])
    if options["host"] is not None:
        _one_check(output, game, site, options)
    elif options["boost"] or options["support"]:
        raise SetupError("Say whose check it is, with --host.")
    else:
        _checks(output, CheckOdds(game, [site]), [site])
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    from ....analysis.sites import sites

    show_sites(output, game, sites(game))


def show_sites(output: Output, game: Game, sites: Sequence[Site]) -> None:
    from ....analysis.checks import CheckOdds

    if not sites:
        return
    checks = CheckOdds(game, sites)
    _checks(output, checks, [site for site in sites if not site.is_group_conflict])
    if conflicts := [site for site in sites if site.is_group_conflict]:
        _conflicts(output, game, conflicts, checks.survey)


def _data(odds: Range) -> dict[str, object]:
    def ends(least: Figures, most: Figures) -> dict[str, list[str]]:
        return {key: [str(least[key]), str(most[key])] for key in least}

    return {
        "range": ends(odds.least, odds.most),
        "bounds": odds.bounds and ends(*odds.bounds),
        "complete": odds.is_complete,
        "depends_on": odds.depends_on,
        "may_depend_on": odds.may_depend_on,
        "full_fate_deck": odds.is_on_a_full_deck,
    }


def _check_data(odds: Range) -> dict[str, object]:
    from ....analysis.checks import outcomes_of

    outcomes = outcomes_of(odds)
    return {
        "outcomes": outcomes and {result: str(chance) for result, chance in outcomes.items()},
        **_data(odds),
    }


def _one_check(output: Output, game: Game, site: Site, options: Mapping[str, Any]) -> None:
    from ....analysis.checks import Asked, CheckOdds
    from ....analysis.situations.wording import remarks_on, rounded, worded

    asked = Asked((site,), options["host"], options["boost"] or 0, options["support"] or 0)
    checks = CheckOdds(game, [site])
    odds, title = checks.range_of(asked), f"{asked.host} at {site.name} ({site.place})"
    output.data(**_check_data(odds))
    if not odds.least:
        verdict = (
            "no game offers them this check"
            if odds.is_complete
            else "unknown, as no game was found that offers it"
        )
        output.say(f"{title}: {verdict}.")
        if odds.widest.least:
            output.say(f"If one does, the chance to pass is {worded(odds, 'pass').strip('()')}.")
        return
    rows = [
        (
            result,
            " to ".join(dict.fromkeys(map(str, (least, odds.most[result])))),
            worded(odds, result, ".1%"),
        )
        for result, least in odds.least.items()
    ]
    output.table(title, ["result", "chance", ""], rows)
    output.say("\n".join(remarks_on([odds])))
    if odds.is_on_a_full_deck and odds.house.has("fate"):
        least, most = checks.as_fate_is_drawn(asked)
        output.data(as_fate_is_drawn=[str(least), str(most)])
        output.say(f"As it is used up, the chance to pass lies between {rounded(least)} and {rounded(most)}.")


def _checks(output: Output, checks: CheckOdds, sites: Sequence[Site]) -> None:
    from ....analysis.situations.wording import worded

    tables = {}
    with output.progress("Checking", len(sites)) as advance:
        for site in sites:
            tables[site] = checks.table([site], _BOOSTS)
            advance(1)
    data, rows, ranges, house = [], [], {}, checks.survey.setting.mission.house
    boosts = ["boost"] * house.has("boost")
    for site, table in tables.items():
        for host, row in table.items():
            where = {"check": site.name, **site.place._asdict(), "host": host}
            data += [{**where, "boost": boost, **_check_data(odds)} for boost, odds in row.items()]
        name = f"{site.name} {'/'.join(attribute.name for attribute in site.check.attributes)}"
        ranges[f"{name} ({site.place})"] = [odds for row in table.values() for odds in row.values()]
        for boost in sorted({boost for row in table.values() for boost in row}):
            cells = [worded(row[boost], "pass") if boost in row else "" for row in table.values()]
            rows.append(["" if boost else name, *[str(boost)] * len(boosts), *cells])
    output.data(checks=data)
    title = "The chance to pass each check" + ", with no support" * house.has("support")
    output.table(title, ["check", *boosts, *tables[sites[0]]], rows)
    _remark(output, ranges)


def _conflicts(output: Output, game: Game, sites: Sequence[Site], toured: Survey) -> None:
    from ....analysis.conflicts import BOOSTING, Conflicts
    from ....analysis.sites import usual_parties
    from ....analysis.situations.ranges import UNKNOWN
    from ....runtime import QuestwrightError
    from ....runtime.missions.terms import in_house_terms

    parties, names = usual_parties(game), [site.name for site in sites]
    conflicts, rows, data = Conflicts(game, sites, parties, toured), [], []
    ranges: dict[str, list[Range]] = {}
    house = toured.setting.mission.house
    term = partial(in_house_terms, toured.setting.mission)
    azrak = [term("azrak")] * house.has("azrak")
    with output.progress("Fighting", len(sites) * len(parties)) as advance:
        for site, party in product(sites, parties):
            line = f", line {site.place.line}" if names.count(site.name) > 1 else ""
            row = [f"{site.name}{line}: {', '.join(party)}"]
            for boosting in BOOSTING if house.has("boost") else [False]:
                try:
                    odds = conflicts.range_of(site, party, boosting=boosting)
                except QuestwrightError:
                    odds = UNKNOWN
                exact = None if odds.most.get("sampled") else odds.figures
                figures = {key: exact and str(exact[key]) for key in ("won", "azrak", "unknown")}
                data.append(
                    {
                        "conflict": site.name,
                        **site.place._asdict(),
                        "party": party,
                        "boosting": boosting,
                        **figures,
                        **_data(odds),
                    }
                )
                ranges.setdefault(f"{site.name} ({site.place})", []).append(odds)
                row += _fight_cells(odds)[: 1 + len(azrak)]
            rows.append(row)
            advance(1)
    output.data(conflicts=data)
    heads = ["conflict and party", "won", *azrak, *["won, boosting", *azrak] * house.has("boost")]
    title = "Group conflicts, for a whole party" + term(" that has all its azrak") * len(azrak)
    output.table(title + " and takes no update" * house.has("vortex"), heads, rows)
    _remark(output, ranges)


def _fight_cells(odds: Range) -> list[str]:
    from ....analysis.situations.wording import worded

    if not odds.most.get("sampled"):
        return [worded(odds, "won", ".1%"), worded(odds, "azrak", ".1f") if odds.least else ""]
    most = {**odds.most, "won": min(Fraction(1), odds.most["won"] + odds.most["unknown"])}
    return ["~" + worded(replace(odds, most=most), "won", ".1%"), "~" + worded(odds, "azrak", ".1f")]


def _remark(output: Output, ranges: Mapping[str, Sequence[Range]]) -> None:
    from ....analysis.situations.wording import dependence, remarks_on

    for name, its_own in ranges.items():
        if causes := dependence(its_own):
            output.say(f"{name} {causes}.")
    every = [
        replace(odds, depends_on=(), may_depend_on=()) for its_own in ranges.values() for odds in its_own
    ]
    output.say("\n".join([*remarks_on(every), ""]))
