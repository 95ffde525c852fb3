"""A tap does what it showed: it asks first where much is at stake, and never becomes another move."""

from collections.abc import Collection, Sequence

from ..runtime import IllegalMoveError, Move, State
from ..runtime.common.riddles import Riddle
from ..runtime.kernel.views import choice, question_for
from ..runtime.playthrough import Moment


def warning_for(state: State, move: Move) -> str:
    """What to agree to before the move is made, if anything."""
    stakes = choice(state, move).stakes
    if stakes.warning or state.rules.interruption(state, move):
        return stakes.warning
    question, _ = question_for(state, move.seat)
    # Whether a riddle's answer or a face-down card ends the game is for the players to find out.
    is_a_decision = stakes.is_for_the_group or (question.is_told and not isinstance(question, Riddle))
    if is_a_decision and _ends_the_game(state, move):
        return state.tr("This ends the game, and cannot be taken back.")
    return ""


def _ends_the_game(state: State, move: Move) -> bool:
    """One who plays alone is not warned of what lies in another section: that is the game."""
    after = state.copy()
    after.apply(move)
    headings = sum(event.kind == "heading" for event in after.events())
    is_elsewhere = headings > 1 or after.stage.scope(after) != state.stage.scope(state)
    return after.outcome is not None and not (len(state.seats) == 1 and is_elsewhere)


def means_the_same(moments: Sequence[Moment], move: Move, seats: Collection[str]) -> bool:
    """Whether a move that is legal now is the one that was tapped in the first of these moments.

    It is while the same question stands, and its seats have not moved and have been shown no new page.
    """
    (_, then), *since = moments
    now = moments[-1].state
    if any(made and made.seat in seats for made, _ in since):
        return False
    events = (event for moment in since for event in moment.state.events())
    if any(event.kind == "heading" and any(map(event.is_for, seats)) for event in events):
        return False
    try:
        shown = choice(then, then.read(str(move)))
    except IllegalMoveError:
        return False
    if shown != choice(now, move) or shown.stakes.is_for_the_group:
        return False
    if now.rules.interruption(now, move):
        return True
    return question_for(then, move.seat) == question_for(now, move.seat)
