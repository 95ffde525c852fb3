"""Saved games.

A save is the last resting point as plain data by name, then the moves since. It holds no position in a
flow, so it outlives edits to the content and to the engine.
"""

import json
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from .files import SAVE, write_atomically
from .game import Game
from .kernel.errors import ContentError, FileError, IllegalMoveError, SetupError
from .kernel.state import NONSENSE, State
from .playthrough import Playthrough

MOST_MOVES = 100_000  # since the resting point
_MOST_DRAWS = 10**18


class OutdatedSaveError(FileError):
    """The save no longer fits the content. `fallback` is its resting point, as far as it still fits."""

    def __init__(self, message: str, fallback: Playthrough) -> None:
        super().__init__(message)
        self.fallback = fallback


def save_playthrough(playthrough: Playthrough, path: str | PathLike[str]) -> None:
    """Write the save atomically. Raises `FileError`."""
    state, moves = playthrough.state, playthrough.moves()
    rest, cut = None, 0
    if state.rest:
        since = sum(moment.state.rest is state.rest for moment in playthrough.moments) - 1
        cut = len(moves) - since
        names = (variable.saved_name(state.seats) for variable in state.content.variables)
        values = zip(names, state.rest.values, state.content.variables, strict=True)
        saved = {name: value for name, value, variable in values if name and (value or variable.initial)}
        rest = {"values": dict(sorted(saved.items())), "draws": state.rest.draws}
    data = {
        "format": SAVE.name,
        "version": SAVE.version,
        "game": state.rules.name,
        "party": state.seats,
        "players": playthrough.players,
        "bots": playthrough.bots,
        "seed": state.seed,
        "earlier": moves[:cut],
        "rest": rest,
        "moves": moves[cut:],
    }
    write_atomically(Path(path), json.dumps(data, ensure_ascii=False, indent=1) + "\n")


def load_playthrough(game: Game, path: str | PathLike[str]) -> Playthrough:
    """Raises `FileError`, or `OutdatedSaveError` where an edit has broken the save. The file is only read."""
    data = SAVE.read(Path(path))
    SAVE.check(data, str(path))
    if _is_inflated(data):
        raise FileError(f"{path} is damaged: it holds more moves or draws than any game can.")
    try:
        start, problems = _starting_point(game, data)
        faults = start.faults()
    except SetupError as error:
        raise FileError(f"{path} was saved from other content. {error}") from None
    except NONSENSE:
        raise FileError(f"{path} is damaged: its resting point cannot be restored.") from None
    if faults:
        raise FileError(f"{path} is damaged, or no longer fits the content: {'; '.join(faults)}.")
    bots = [seat for seat in start.seats if seat in data["bots"]]
    if len(bots) == len(start.seats):
        raise FileError(f"{path} is damaged: it leaves no seat to a person.")
    resume = partial(
        Playthrough,
        start,
        players=min(int(data["players"]), len(start.seats)),
        bots=bots,
        earlier=data["earlier"],
    )
    if not problems:
        try:
            return resume(moves=data["moves"])
        except (IllegalMoveError, ContentError):
            problems.append(_first_bad_move(start, data["moves"]))
    message = "\n  ".join([f"{path} no longer fits the content:", *problems])
    raise OutdatedSaveError(message, resume())


def _is_inflated(data: dict[str, Any]) -> bool:
    """Each move that is replayed keeps a state, and each draw a copy of the counts."""
    counts = data["rest"]["draws"].values() if data["rest"] else ()
    moves = len(data["moves"])
    return (
        moves > MOST_MOVES or moves * len(counts) > 100 * MOST_MOVES or max(counts, default=0) > _MOST_DRAWS
    )


def _starting_point(game: Game, data: dict[str, Any]) -> tuple[State, list[str]]:
    rules, seed = game.playable(data["game"]), int(data["seed"])
    seats = rules.seat(data["party"], None)
    if data["rest"] is None:
        return State.at_start(game.content, rules, seats, seed), []
    state, problems = State(game.content, rules, seats, seed), []
    variables = game.content.variables
    indices = {variable.saved_name(seats): index for index, variable in enumerate(variables)}
    for name, written in data["rest"]["values"].items():
        index, value = indices.get(name), _frozen(written)
        if index is None:
            if value and not name.startswith("once "):
                problems.append(f"The save has `{name}`, which the content does not.")
        elif variables[index].fits(state, value):  # type: ignore[misc]  # all saved variables have one
            state.values[index] = value
        else:
            problems.append(f"`{name}` can no longer be {json.dumps(written, ensure_ascii=False)[:80]}.")
    for thing in game.content.things.values():
        thing.restored(state)
    state.draws = {source: int(count) for source, count in data["rest"]["draws"].items()}
    if not state.faults():
        state.restart(rules.resumption)
        state.settle()
    return state, problems


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _first_bad_move(start: State, moves: list[str]) -> str:
    state = start.copy()
    for number, text in enumerate(moves, 1):
        try:
            state.apply(state.read(text))
        except (IllegalMoveError, ContentError) as error:
            return f"Move {number} of the round, `{text[:80]}`, can no longer be made. {error}"
    return "The draw that follows its last move can no longer be made."
