"""Write a save."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from ..files import SAVE, uncollected, write_atomically
from ..kernel.state import State
from ..playthrough import Moment, Playthrough
from .landmarks import declaration_of, landmarks_of
from .notes import notes_as_saved
from .questions import asked, awaited


def save_playthrough(playthrough: Playthrough, path: str | PathLike[str]) -> None:
    """Write the save atomically. Raises `FileError`."""
    write_atomically(Path(path), save_text(playthrough))


@uncollected()
def save_text(playthrough: Playthrough) -> str:
    state, moves = playthrough.state, playthrough.moves()
    since = [moment for moment in playthrough.moments if moment.state.rest is state.rest]
    cut = len(moves) - len(since) + 1 if state.rest else 0
    values = by_name(state, state.rest.values) if state.rest else {}
    held = holdings(state, values)
    data = {
        "format": SAVE.name,
        "version": SAVE.version,
        "game": state.rules.name,
        "party": state.seats,
        "players": playthrough.players,
        "bots": playthrough.bots,
        "seed": state.seed,
        "earlier": moves[:cut],
        "rest": state.rest and {"values": values, "draws": state.rest.draws},
        "moves": moves[cut:],
        "content": _about_the_content(state, values | held, since) | {"gained": held},
    }
    if playthrough.notes:
        data["notes"] = notes_as_saved(state.content, playthrough.notes)
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def by_name(state: State, values: Sequence[Any]) -> dict[str, Any]:
    """Those that are saved. A counter at 0 is among them, since its `start:` may be edited."""
    things, saved = state.content.things, {}
    for variable, value in zip(state.content.variables, values, strict=True):
        matters = value or variable.initial or (type(value) is int and variable.name in things)
        if matters and (name := variable.saved_name(state.seats)):
            saved[name] = value
    return dict(sorted(saved.items()))


def holdings(state: State, at_rest: dict[str, Any]) -> dict[str, Any]:
    """The items, flags and places that have changed since the resting point."""
    things = state.content.things
    return {
        variable.name: value
        for variable, value in zip(state.content.variables, state.values, strict=True)
        if not variable.initial and type(value) is not int and variable.name in things
        if variable.fits and value != at_rest.get(variable.name, variable.initial)
    }


def active_seats(state: State) -> list[str]:
    return [] if state.outcome else [state.seats[seat] for seat in state.rules.active(state)]


def _about_the_content(state: State, values: dict[str, Any], since: Sequence[Moment]) -> dict[str, Any]:
    landmarks = landmarks_of(state.content)
    # The parts of a declaration matter only once the game has been into it.
    entered = {declaration_of(name) for name, value in values.items() if value and " " in name}
    entered.update(moment.state.rules.scope(moment.state) for moment in since)
    arguments = [moment.move.arguments for moment in since[1:] if moment.move]
    named = {state.rules.name, *state.seats, *_texts([*values.values(), *arguments])}
    named.update(name.partition(" ")[0] for name, value in values.items() if value or " " not in name)
    paths = [name for name in sorted(named | entered) if name in landmarks.kinds]
    paths += landmarks.with_parts([name for name in paths if name in entered])
    questions = (asked(before.state, after.move) for before, after in pairwise(since) if after.move)
    return {
        **landmarks.noted(paths),
        "active": active_seats(state),
        "setting": state.rules.setting(state),
        "asked": {str(number): one for number, one in enumerate([*questions, awaited(state)], 1) if one},
    }


def _texts(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, tuple):
            yield from _texts(value)
        elif isinstance(value, str):
            yield value
