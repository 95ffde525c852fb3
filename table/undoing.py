"""Among several people, a move can be taken back only while it has shown nobody anything."""

from ..runtime import CHANCE, Move, Playthrough, State
from ..runtime.common.questions import Personal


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
    return (
        move is None
        or move.seat == CHANCE
        or after.outcome is not None
        or any(one.kind != "move" and (one.seat or one.kind != "note") for one in after.events())
        or _asked_by_cards(before) != _asked_by_cards(after)
        or any(_on_show(after, seat) - _on_show(before, seat) for seat in range(len(after.seats)))
    )


def _asked_by_cards(state: State) -> set[object]:
    return {question for question, _ in map(state.question, state.stacks) if isinstance(question, Personal)}


def _on_show(state: State, seat: int) -> set[object]:
    """The name of everything that the seat can make out on the table."""
    names: set[object] = {None}
    parts = [state.stage.board(state, seat)]
    for part in parts:
        if isinstance(part, tuple):
            parts += part
        elif fields := getattr(part, "__dict__", None):
            names.add(fields.get("name"))
            parts += fields.values()
    return names
