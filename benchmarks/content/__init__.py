"""Seeded projects of any size, shaped like real ones: one module for each rule system."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from questwright.compiler import compile_text
from questwright.runtime import CHANCE, Game, Playthrough

from . import clocks, missions, races, scenes

SEATS = 4


class System(NamedTuple):
    source: Callable[[int, int], str]  # from a size and a seed
    unit: str  # of the size
    sizes: tuple[int, int, int]  # small, real and ten times that


SYSTEMS = {
    "missions": System(missions.mission, "locations", (2, 16, 160)),
    "clocks": System(clocks.campaign, "clocks", (4, 40, 400)),
    "scenes": System(scenes.adventure, "scenes", (2, 20, 200)),
    "races": System(races.race, "spells", (2, 10, 100)),
}


def write_project(folder: Path, system: str, size: int, seed: int) -> Game:
    """With tests, which are the openings of random games: one, and another for each 250 lines."""
    source = SYSTEMS[system].source(size, seed)
    game = compile_text(source).game()
    openings = [random_game(game, seed + number, 25) for number in range(1 + source.count("\n") // 250)]
    tests = [one.as_test(f"Opening {number}") for number, one in enumerate(openings)]
    folder.mkdir()
    (folder / "story.qw").write_text(source, encoding="utf-8")
    (folder / "tests.qw").write_text("\n".join(tests), encoding="utf-8")
    return game


def random_game(game: Game, seed: int, most_moves: int, name: str | None = None) -> Playthrough:
    playthrough, rng = Playthrough(game.start(players=SEATS, seed=seed, name=name)), Random(seed)
    for _ in range(most_moves):
        if moves := playthrough.state.moves():
            playthrough.play(rng.choice(moves))
    return playthrough


def players_moves(playthrough: Playthrough) -> list[str]:
    return [str(move) for move, _ in playthrough.moments if move and move.seat != CHANCE]
