"""Have bots play many games. The result depends on the seed, and not on how the work is shared out."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from ..runtime import ContentError, Game, Outcome
from .bots import bot_move, make_bots

LONGEST_GAME = 20_000
_BATCHES = 32


class Setup(NamedTuple):
    name: str | None = None
    party: Sequence[str] = ()
    players: int | None = None
    bot: str = "purposeful"
    seed: int = 0


class Played(NamedTuple):
    """One game. It has no outcome if it failed, or was broken off."""

    outcome: Outcome | None
    moves: int
    seconds: float
    failure: str = ""


@dataclass(frozen=True)
class Simulation:
    games: tuple[Played, ...]

    @property
    def wins(self) -> int:
        return sum(game.outcome is not None and game.outcome.won for game in self.games)

    @property
    def wins_by_seat(self) -> Counter[str]:
        return Counter(seat for game in self.games if game.outcome for seat in game.outcome.winners)

    @property
    def endings(self) -> Counter[str]:
        return Counter(game.outcome.title if game.outcome else "unfinished" for game in self.games)


def interval(hits: int, tries: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval for a rate."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle, spread = hits + z * z / 2, z * sqrt(hits * (tries - hits) / tries + z * z / 4)
    return max(0.0, (middle - spread) / (tries + z * z)), min(1.0, (middle + spread) / (tries + z * z))


def simulate(
    game: Game,
    games: int,
    setup: Setup,
    executor: Executor | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> Simulation:
    """Without an executor, it plays in this process."""
    size = -(-games // _BATCHES)
    batches = [range(first, min(first + size, games)) for first in range(0, games, size)]
    played: list[Played] = []
    if executor:
        futures = [executor.submit(_play_bundle, game.bundle, setup, batch) for batch in batches]
        results: Iterator[list[Played]] = (future.result() for future in futures)
    else:
        results = map(partial(_play_batch, game, setup), batches)
    for result in results:
        played += result
        progress(len(result))
    return Simulation(tuple(played))


def _play_bundle(bundle: dict[str, object], setup: Setup, numbers: range) -> list[Played]:
    return _play_batch(Game(bundle), setup, numbers)


def _play_batch(game: Game, setup: Setup, numbers: range) -> list[Played]:
    return [_play(game, setup, Random(f"{setup.seed} {number}")) for number in numbers]


def _play(game: Game, setup: Setup, rng: Random) -> Played:
    began, moves = time.perf_counter(), 0
    state = game.start(setup.party, players=setup.players, seed=rng.getrandbits(48), name=setup.name)
    bots = {} if setup.bot == "random" else make_bots(setup.bot, state, state.seats, state.events())
    try:
        while not state.outcome and moves < LONGEST_GAME:
            if state.awaits_chance:
                state.apply(state.luck())
            else:
                # The list of moves leaks nothing, so a random bot needs no imagined state.
                state.apply((bots and bot_move(state, bots, rng)) or rng.choice(state.moves()))
                moves += 1
            events = state.events() if bots else ()
            for bot in bots.values():
                bot.overhear(events)
    except ContentError as error:
        return Played(None, moves, time.perf_counter() - began, str(error))
    return Played(state.outcome, moves, time.perf_counter() - began)
