"""Random play, against OpenSpiel's dominoes, which is written in Python too.

Both loops list the legal moves, pick one and apply it.
Set-up and chance take time, but only players' moves count.
"""

import random
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import open_spiel.python.games  # noqa: F401  # registers the dominoes
import pyspiel

from questwright import missions
from questwright.compiler import compile_path, compile_text
from questwright.runtime import Game

from .measure import Row
from .stories import story

SECONDS = 3
LONGEST_GAME = 5_000


def rate(play_one: Callable[[random.Random], int], seed: int) -> float:
    rng, moves, start = random.Random(seed), 0, time.process_time()
    while (elapsed := time.process_time() - start) < SECONDS:
        moves += play_one(rng)
    return moves / elapsed


def play_ours(game: Game, name: str | None, players: int, rng: random.Random) -> int:
    state, moves = game.start(players=players, seed=rng.getrandbits(32), name=name), 0
    while not state.outcome and moves < LONGEST_GAME:
        if state.awaits_chance:
            state.apply(state.luck())
        else:
            state.apply(rng.choice(state.moves()))
            moves += 1
    return moves


@cache
def dominoes(seed: int) -> float:
    game = pyspiel.load_game("python_block_dominoes")

    def play(rng: random.Random) -> int:
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.chance_outcomes())[0])  # its outcomes are equally likely
            else:
                state.apply_action(rng.choice(state.legal_actions()))
                moves += 1
        return moves

    return rate(play, seed)


def row(title: str, game: Game, players: int, seed: int, name: str | None = None) -> Row:
    ours, peer = rate(partial(play_ours, game, name, players), seed), dominoes(seed)
    return Row(
        f"Random play: {title}, {players} seats",
        f"{ours:,.0f} moves/s",
        f"dominoes {peer:,.0f}",
        ours / peer,
        2,
    )


def shipped(name: str) -> Game:
    return compile_path(Path(missions.__file__).parent / name).game()


def rows(seed: int) -> Iterator[Row]:
    generated = compile_text("\n".join(story(3_000, seed).qw)).game()
    for title, game in (("the tutorial", shipped("tutorial")), ("a mission of 3,000 lines", generated)):
        for players in (2, 4):
            yield row(title, game, players, seed)
