"""Run a simulation, and sum it up."""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, median

from ....analysis.simulation import Setup, Simulation, interval, simulate
from ....runtime import Game
from ....runtime.kernel.text import harmless
from ...content import load_game
from ...output import FAULT, Output, paint
from ...products import REPORT

_MOST_UNSEEN_SHOWN = 15


def run_simulation(
    output: Output, path: str, setup: Setup, games: int, jobs: int | None, report: Path | None
) -> None:
    if report:
        REPORT.check(report)
    game = load_game(output, path)
    state = game.start(setup.party, players=setup.players, name=setup.name)
    result = _simulated(output, game, games, setup, jobs or os.cpu_count() or 1)
    subject = f"{state.rules.label}, played by {setup.bot} bots as {', '.join(state.seats)}"
    output.data(
        games=games,
        wins=result.wins,
        interval=interval(result.wins, games),
        moves=sum(one.moves for one in result.games),
        seconds=sum(one.seconds for one in result.games),
        endings=result.endings,
        wins_by_seat=result.wins_by_seat,
        averages={name: fmean(values) for name, values in result.measures.items()},
        unseen=[{"what": one.what, **one.place._asdict()} for one in result.unseen],
        failures=[failure._asdict() for failure in result.failures],
    )
    if report:
        from ....press.report import report_page

        REPORT.write(report, report_page(result, subject))
    _sum_up(output, result, subject)
    output.status = FAULT if result.failures else 0


def _simulated(output: Output, game: Game, games: int, setup: Setup, jobs: int) -> Simulation:
    executor = ProcessPoolExecutor(jobs) if jobs > 1 else None
    try:
        with output.progress("Playing", games) as advance:
            return simulate(game, games, setup, executor, advance)
    finally:
        if executor:
            executor.shutdown(cancel_futures=True)


def _sum_up(output: Output, result: Simulation, subject: str) -> None:
    games = len(result.games)

    def rate(name: str, hits: int) -> list[str]:
        return [name, f"{hits:,}", f"{hits / games:.1%}", "{:.1%} to {:.1%}".format(*interval(hits, games))]

    output.say(harmless(f"{subject}: {games:,} games.\n"))
    wins = [rate(f"Won by {seat}", hits) for seat, hits in sorted(result.wins_by_seat.items())]
    endings = [rate(f"Ending: {title}", hits) for title, hits in result.endings.most_common()]
    output.table(
        "Results", ["", "games", "rate", "95% interval"], (wins or [rate("Won", result.wins)]) + endings
    )
    measures = [
        [
            name.replace("_", " ").capitalize(),
            min(values),
            f"{median(values):g}",
            f"{fmean(values):.1f}",
            max(values),
        ]
        for name, values in result.measures.items()
    ]
    output.table("In one game", ["", "least", "median", "mean", "most"], measures)
    if result.unseen:
        output.say(f"Never seen, which is no proof that it cannot be ({len(result.unseen)}):")
        for passage in result.unseen[:_MOST_UNSEEN_SHOWN]:
            output.say(harmless(f"  {passage.place}  {passage.what}"))
        if len(result.unseen) > _MOST_UNSEEN_SHOWN:
            output.say("  … --report lists them all.")
    for message, replay in result.failures:
        output.say(f"\n{paint('error', 'error')}: {harmless(message)}\n\n{harmless(replay)}")
