"""Among several people, a move can be taken back only while it has shown nobody anything."""

from collections.abc import Iterator
from dataclasses import is_dataclass

from ..runtime import CHANCE, Move, Playthrough, State


def last_move(playthrough: Playthrough, *, even_if_revealing: bool) -> Move | None:
    """The move that `undo` would take back, if it may."""
    moments = playthrough.moments
    for index in range(len(moments) - 1, 0, -1):
        move, state = moments[index]
        if not even_if_revealing and _reveals(moments[index - 1].state, move, state):
            return None
        if move and move.seat not in (CHANCE, *playthrough.bots):
            return move
    return None


def _reveals(before: State, move: Move | None, after: State) -> bool:
    if move is None or move.seat == CHANCE or after.outcome:
        return True
    if any(event.seat or event.kind in ("heading", "prose") for event in after.events()):
        return True
    return not _on_show(after) <= _on_show(before)


def _on_show(state: State) -> set[str]:
    return set(_titles(state.stage.board(state, None)))


def _titles(part: object) -> Iterator[str]:
    if isinstance(part, tuple):
        for inner in part:
            yield from _titles(inner)
    elif is_dataclass(part):
        yield getattr(part, "title", "")
        yield from _titles(tuple(vars(part).values()))
