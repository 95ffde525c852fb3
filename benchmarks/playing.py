"""Random play through `simulate`, beside OpenSpiel's dominoes, in Python too, and its Hanabi, in C++.

Each loop lists the legal moves, picks one and applies it. Set-up and chance take time, but only players'
moves count. The three take turns, so that whatever else the machine does falls on them alike.
The purposeful bots have no peer: for them it is how long a writer waits.
"""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

import open_spiel.python.games  # noqa: F401  # registers the dominoes
import pyspiel

from questwright import missions
from questwright.analysis.simulation import Setup, groups_for, simulate, usual_games
from questwright.compiler import compile_path, compile_text
from questwright.runtime import Game

from .content import SEATS, SYSTEMS

TURNS, SECONDS_A_TURN = 4, 0.2
MOVES_A_CALL = 15_000
GOAL = 2
PURPOSEFUL_GAMES = 6

_SHIPPED = (
    ("tutorial", None, 2),
    ("tutorial", None, 4),
    ("salt_archive", None, 2),
    ("salt_archive", None, 4),
    ("two_lights", None, 3),
    ("stopped_town", None, 3),
    ("glass_orchard", None, 4),
    ("night_post", None, 1),
    ("long_year", "long_year", 4),
    ("long_year", "hidden_year", 4),
)

Player = Callable[[random.Random], int]  # plays one game or more, and counts its moves


class PlayRates(NamedTuple):
    content: str
    ours: float
    dominoes: float
    hanabi: float

    @property
    def heads(self) -> tuple[str, ...]:
        return "Random play", "Moves a second", "Times the dominoes", "Share of Hanabi", "Goal"

    def __str__(self) -> str:
        ratio = self.ours / self.dominoes
        peers = f"{ratio:.1f} of {self.dominoes:,.0f} | {self.ours / self.hanabi:.0%} of {self.hanabi:,.0f}"
        verdict = "met" if ratio >= GOAL else "missed"
        return f"| {self.content} | {self.ours:,.0f} | {peers} | {GOAL}, {verdict} |"


class Wait(NamedTuple):
    content: str
    preparing: float  # seconds: the search for a way to win, and whatever makes the first game slower
    a_game: float  # seconds, for one of each group
    games: int  # that `simulate` plays unless it is told otherwise

    @property
    def heads(self) -> tuple[str, ...]:
        return "Purposeful bots", "Preparing", "A game of each group", "So for the usual games"

    def __str__(self) -> str:
        whole = self.preparing + self.games * self.a_game
        parts = f"{self.preparing:.1f} s | {self.a_game:.3f} s"
        return f"| {self.content} | {parts} | {whole:,.0f} s for {self.games} |"


def _wait(content: str, game: Game, setup: Setup) -> Wait:
    start = time.process_time()
    groups = groups_for(game, setup)
    simulate(game, 1, setup._replace(seed=setup.seed + 1), groups=groups)
    warm = time.process_time()
    simulate(game, PURPOSEFUL_GAMES, setup, groups=groups)
    a_game = (time.process_time() - warm) / PURPOSEFUL_GAMES
    return Wait(content, max(0, warm - start - a_game), a_game, usual_games(game, setup))


def _ours(game: Game, name: str | None, players: int) -> Player:
    """Each call is a whole simulation, with its set-up and its list of unseen branches."""
    setup = Setup(name, players=players, bot="random")

    def moves_in(games: int, seed: int) -> int:
        return sum(one.moves for one in simulate(game, games, setup._replace(seed=seed)).games)

    games = ceil(MOVES_A_CALL * 3 / moves_in(3, 0))
    return lambda rng: moves_in(games, rng.getrandbits(32))


def _theirs(game: pyspiel.Game, rng: random.Random) -> int:
    state, moves = game.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choice(state.chance_outcomes())[0])  # unweighted, which flatters the peer
        else:
            state.apply_action(rng.choice(state.legal_actions()))
            moves += 1
    return moves


def _rates(players: list[Player], seed: int) -> list[float]:
    rng, moves, seconds = random.Random(seed), [0] * len(players), [0.0] * len(players)
    for _ in range(TURNS):
        for number, play in enumerate(players):
            start = time.process_time()
            while (elapsed := time.process_time() - start) < SECONDS_A_TURN:
                moves[number] += play(rng)
            seconds[number] += elapsed
    return [made / taken for made, taken in zip(moves, seconds, strict=True)]


def shipped(name: str) -> Game:
    return compile_path(Path(missions.__file__).parent / name).game()


def _games(seed: int) -> Iterator[tuple[str, Player]]:
    for project, name, players in _SHIPPED:
        yield f"`{name or project}`, {players} seats", _ours(shipped(project), name, players)
    for file in sorted((Path(__file__).parent / "content" / "missions").glob("*.qw")):
        game = compile_path(file).game()
        players = max(game.playable().player_counts)
        yield f"`{file.name}`, {players} seats", _ours(game, None, players)
    for system, (source, unit, sizes) in SYSTEMS.items():
        for size in sizes:
            game = compile_text(source(size, seed)).game()
            yield f"Generated {system}, {size} {unit}", _ours(game, None, SEATS)
    for players in (1, SEATS):
        game = compile_text(SYSTEMS["scenes"].source(1, seed)).game()
        yield f"One generated scene, {players} of {SEATS} seats", _ours(game, None, players)


def rows(seed: int) -> Iterator[PlayRates | Wait]:
    peers = [partial(_theirs, pyspiel.load_game(name)) for name in ("python_block_dominoes", "hanabi")]
    for title, ours in _games(seed):
        yield PlayRates(title, *_rates([ours, *peers], seed))
    for project, name, players in _SHIPPED:
        setup = Setup(name, players=players, seed=seed)
        yield _wait(f"`{name or project}`, {players} seats", shipped(project), setup)
