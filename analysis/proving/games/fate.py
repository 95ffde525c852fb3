"""Tell a loss that a `fateful` block has brought from one that only comes in the same move."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from ....runtime import State
from .lines import Games, Line

IsLost = Callable[[State], bool]


def since_fate(games: Games, steps: Sequence[Line], is_lost: IsLost) -> Sequence[Line]:
    """Those after the last `fateful` block to which the loss may be due. `is_lost` can tell at a draw too.

    Raises `TooManyError`.
    """
    for at, (before, after) in reversed([*enumerate(pairwise(steps), 1)]):
        if not games.link.fateful.isdisjoint(after.ran) and not _is_lost_anyway(
            games, before, after, is_lost
        ):
            return steps[at:]
    return steps


def _is_lost_anyway(games: Games, before: Line, after: Line, is_lost: IsLost) -> bool:
    if games.link.fateful_resumed(before.state, after.state):  # the move answers one of fate's own questions
        return is_lost(before.state)
    variants = games.variants(before.state, after.moves(before))
    if unfated := next(variants):
        opening = games.link.mission.opening
        has_begun_a_run = opening in after.ran and opening not in unfated.ran
        if has_begun_a_run or not is_lost(unfated.state):
            return False
    return not any(one and _has_hope(one.state, is_lost) for one in variants)


def _has_hope(state: State, is_lost: IsLost) -> bool:
    return state.outcome.won if state.outcome else not is_lost(state)
