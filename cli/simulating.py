"""Run a simulation, and sum it up."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext

from ..analysis.simulation import Setup, interval, simulate
from ..runtime.kernel.text import harmless
from .content import load_game, party_of
from .output import FAULT, Output


def run_simulation(
    output: Output,
    path: str,
    start: str | None,
    games: int,
    bot: str,
    party: str | None,
    players: int | None,
    seed: int,
    jobs: int | None,
) -> None:
    game = load_game(output, path)
    setup = Setup(start, party_of(party), players, bot, seed)
    game.start(setup.party, players=players, name=start)  # a wrong call is refused before any process starts
    jobs = jobs or os.cpu_count() or 1
    with (
        ProcessPoolExecutor(jobs) if jobs > 1 else nullcontext() as executor,
        output.progress("Playing", games) as advance,
    ):
        result = simulate(game, games, setup, executor, advance)
    low, high = interval(result.wins, games)
    failures = [one.failure for one in result.games if one.failure]
    output.data(
        games=games,
        wins=result.wins,
        interval=[low, high],
        moves=sum(one.moves for one in result.games),
        seconds=sum(one.seconds for one in result.games),
        endings=result.endings,
        wins_by_seat=result.wins_by_seat,
        failures=failures,
    )
    output.say(
        f"Won {result.wins:,} of {games:,} games: {result.wins / games:.1%} ({low:.1%} to {high:.1%})."
    )
    for name, count in (*result.endings.most_common(), *sorted(result.wins_by_seat.items())):
        output.say(f"  {count / games:6.1%}  {harmless(name)}")
    output.status = FAULT if failures else 0
