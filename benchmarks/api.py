"""The calls of docs/api.md, each in a process of its own: `python -m benchmarks.api FOLDER CALL`.

It prints the CPU time of the call alone. The folder holds what `commands.prepare` has put there.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from questwright import analysis, compiler
from questwright.runtime import Game, Playthrough, load_playthrough, save_playthrough, view

from .content import SEATS, clocks

Work = Callable[[], object]


def _game(folder: Path) -> Game:
    return Game.load(folder / "bundle.json")


def _compile(folder: Path) -> Work:
    return lambda: compiler.bundle_text(compiler.compile_path(folder / "project").bundle or {})


def _play(folder: Path) -> Work:
    game, (seed, moves) = _game(folder), json.loads((folder / "moves.json").read_text(encoding="utf-8"))

    def work() -> None:
        playthrough = Playthrough(game.start(players=SEATS, seed=seed))
        for move in moves:
            playthrough.play(move)
            view(playthrough.state, playthrough.state.seats[0])

    return work


def _save(folder: Path) -> Work:
    game = _game(folder)
    return lambda: save_playthrough(load_playthrough(game, folder / "save.json"), folder / "again.json")


def _search(folder: Path) -> Work:
    game, rng = _game(folder), Random(0)

    def work() -> None:
        state, seen = game.start(players=SEATS), set()
        for _ in range(2_000):
            state = game.start(players=SEATS, seed=rng.getrandbits(32)) if state.outcome else state.copy()
            state.apply(state.luck() if state.awaits_chance else rng.choice(state.moves()))
            seen.add(hash(state.key()))

    return work


def _check_odds(folder: Path) -> Work:
    game, check_range, site_named = _game(folder), analysis.check_range, analysis.site_named
    return lambda: check_range(game, site_named(game, "place_0.B"), "ada", boost=2)


def _prove(folder: Path) -> Work:
    from questwright.analysis.proving import prove  # in this process, whose time is measured

    game = _game(folder)

    def work() -> None:
        proof = prove(game, ["ada", "bo"], seconds=30)
        if not proof.is_sound:
            sys.exit(1)

    return work


# What is done before the work is returned, imports among it, is not timed.
CALLS: dict[str, Callable[[Path], Work]] = {
    "compile_path": _compile,
    "Game.load": lambda folder: partial(_game, folder),
    "Playthrough.play, view": _play,
    "load_playthrough, save_playthrough": _save,
    "State.copy, apply, key": _search,
    "simulate": lambda folder: partial(
        analysis.simulate, _game(folder), 10, analysis.Setup(players=SEATS, bot="random")
    ),
    "check_odds": _check_odds,
    "prove": _prove,
    "solve": lambda folder: partial(analysis.solve, _game(folder), "clock_1", clocks.DEAL),
    "clock_odds": lambda folder: partial(analysis.clock_odds, _game(folder), "clock_0"),
    "character_odds": lambda folder: partial(analysis.character_odds, _game(folder), "ada", "mental", 2),
    "chance_of_casting": lambda folder: partial(
        analysis.chance_of_casting, _game(folder), "spell_1", "charms", 3
    ),
}

if __name__ == "__main__":
    work = CALLS[sys.argv[2]](Path(sys.argv[1]))
    began = time.process_time()
    work()
    print(time.process_time() - began)
