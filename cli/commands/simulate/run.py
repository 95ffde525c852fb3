"""Run a simulation, and sum it up."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from statistics import fmean, median

from ....analysis.branches import Branch
from ....analysis.intervals import interval
from ....analysis.simulation import PEOPLE, Results, Setup, Simulation, groups_for, simulate, usual_games
from ....runtime import Game
from ....runtime.kernel.text import harmless, listed
from ....runtime.missions.terms import in_house_terms
from ...content import load_game
from ...output import FAULT, Output, paint
from ...products import REPORT

_MOST_STOPS_SHOWN = 6
_TICKS = 1_000


def run_simulation(
    output: Output,
    path: str,
    setup: Setup,
    games: int | None,
    jobs: int | None,
    report: Path | None,
    saves: Path | None,
) -> None:
    if report:
        REPORT.check(report)
    game = load_game(output, path)
    state = game.start(setup.party, players=setup.players, name=setup.name)
    people = None
    if saves:
        from ....analysis.playtests import read_playtests

        people = read_playtests(game, state, saves)
    result = _simulated(output, game, games or usual_games(game, setup), setup, jobs or os.cpu_count() or 1)
    title, players = state.rules.billing, f"played by {setup.bot} bots as {listed(state.labels)}"
    output.data(
        **_figures(result),
        knowing=_figures(result.knowing) if result.knowing else None,
        assumed_solvable=list(map(_located, result.assumed_solvable)),
        unseen=list(map(_located, result.unseen)),
        left_out=result.left_out,
        failures=[failure._asdict() for failure in result.failures],
    )
    term = partial(in_house_terms, state.rules)
    if report:
        from ....press.report import report_page

        REPORT.write(report, report_page(result, title, f"{players}, with seed {setup.seed}", term, people))
    _sum_up(output, result, f"{title}, {players}", term, has_people=people is not None)
    if people:
        from .people import figures_of, sum_up_people

        output.data(people=figures_of(people, result) | (_figures(people.results) if people.results else {}))
        output.say(f"\nPeople's games: {people.census}\n")
        if people.results:
            _sum_up_group(output, PEOPLE, people.results, term)
        sum_up_people(output, people, result)
    output.status = FAULT if result.failures else 0


def _figures(results: Results) -> dict[str, object]:
    games = len(results.games)
    return {
        "games": games,
        "wins": results.wins,
        "interval": interval(results.wins, games),
        "wins_in_one_run": results.wins_in_one_run,
        "moves": sum(one.moves for one in results.games),
        "seconds": sum(one.seconds for one in results.games),
        "endings": results.endings,
        "wins_by_seat": results.wins_by_seat,
        "averages": {name: fmean(values) for name, values in results.measures.items()},
        "stops": [stop._asdict() for stop in results.stops],
    }


def _located(branch: Branch) -> dict[str, object]:
    return {"what": branch.what, **branch.place._asdict()}


def _simulated(output: Output, game: Game, games: int, setup: Setup, jobs: int) -> Simulation:
    with ExitStack() as bars:
        # It appears only if there is such a search, which seldom needs all of it.
        bar = cache(lambda: bars.enter_context(output.progress("Seeking a way to win", _TICKS)))
        groups = groups_for(game, setup, lambda share: bar()(round(share * _TICKS)))
    executor = ProcessPoolExecutor(jobs) if jobs > 1 else None
    try:
        with output.progress("Playing", games) as advance:
            return simulate(game, games, setup, executor, advance, groups)
    finally:
        if executor:
            executor.shutdown(cancel_futures=True)


def _sum_up(
    output: Output, result: Simulation, subject: str, term: Callable[[str], str], *, has_people: bool
) -> None:
    output.say(f"{subject}: {len(result.games):,} games{' for each group' if result.knowing else ''}.\n")
    for name, results in result.groups.items():
        _sum_up_group(output, name or "Results", results, term)
    for remark in result.remarks:
        output.say(remark)
    if result.unseen:
        by = " by the bots" if has_people else ""
        output.say(f"\nNever seen{by}, which is no proof that it cannot be ({len(result.unseen)}):")
    for branch in result.unseen:
        output.say(f"  {branch.place}  {branch.what}")
    if result.left_out:
        output.say(f"\nNo part of these games, and so not looked at: {listed(result.left_out)}.")
    for message, replay in result.failures:
        output.say(f"\n{paint('error', 'error')}: {harmless(message)}\n\n{harmless(replay)}")


def _sum_up_group(output: Output, group: str, results: Results, term: Callable[[str], str]) -> None:
    games = len(results.games)

    def rate(name: str, hits: int) -> list[str]:
        return [name, f"{hits:,}", f"{hits / games:.1%}", "{:.1%} to {:.1%}".format(*interval(hits, games))]

    endings = [
        (f"Ending: {title} ({result})" if result else f"Ending: {title}", hits)
        for title, result, hits in results.endings_with_results
    ]
    rates = [rate(name, hits) for name, hits in (*results.kinds_of_win, *endings)]
    output.table(group, ["", "games", "rate", "95% interval"], rates)
    measures = [
        [
            term(name.replace("_", " ").capitalize()),
            min(values),
            f"{median(values):g}",
            f"{fmean(values):.1f}",
            max(values),
        ]
        for name, values in results.measures.items()
    ]
    output.table("", ["in one game", "least", "median", "mean", "most"], measures)
    if results.stops and (results.seldom_wins or group == PEOPLE):
        output.say("Where they stop: the last card or scene that showed them anything new, and the ending.")
        for stop in results.stops[:_MOST_STOPS_SHOWN]:
            output.say(f"  {stop.games / games:4.0%}  {stop.after}, then: {stop.ending}")
        output.say()
