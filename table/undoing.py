"""Among several people, a move is taken back by its maker, and only while it has shown nobody anything."""

from typing import NamedTuple

from ..runtime import CHANCE, Choice, Move, Playthrough, State
from ..runtime.common.questions import Personal
from ..runtime.kernel.views import choice
from ..runtime.language import SYSTEMS


class LastMove(NamedTuple):
    """What `undo` would take back."""

    choice: Choice
    is_secret: bool  # only its seat was told of it
    is_the_leaders: bool  # the game master made it, whichever seat it names
    is_final: bool


def last_move(playthrough: Playthrough) -> LastMove | None:
    moments, has_revealed = playthrough.moments, False
    for index in range(len(moments) - 1, 0, -1):
        before, (move, after) = moments[index - 1].state, moments[index]
        has_revealed = has_revealed or _reveals(before, move, after)
        if move and move.seat not in (CHANCE, *playthrough.bots):
            is_the_leaders = move.verb in SYSTEMS[before.rules.system].leader_verbs
            return LastMove(choice(before, move), bool(after.events()[0].seat), is_the_leaders, has_revealed)
    return None


def _reveals(before: State, move: Move | None, after: State) -> bool:
    """A move that is not final by itself may still set off a writer's block."""
    return (
        move is None
        or move.seat == CHANCE
        or after.outcome is not None
        or choice(before, move).stakes.is_final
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
