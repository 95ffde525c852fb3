"""Tell a loss that a `fateful` block has brought from one that only comes in the same move."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from ....runtime import State
from ....runtime.missions.rules import mission_of
from .lines import Games, Line


def since_fate(games: Games, steps: Sequence[Line], is_stuck: Callable[[State], bool]) -> Sequence[Line]:
    """Those after the last `fateful` block without which its move might not have cost the win."""
    link, first, is_lost_anyway = games.link, 0, False
    for at, (before, after) in enumerate(pairwise(steps), 1):
        if link.fateful.isdisjoint(after.ran):
            continue
        if not any(map(link.fateful_in, before.state.stacks.values())):
            spared = _without_fate(games, before, after)
            is_lost_anyway = spared is not None and is_stuck(spared)
        first = first if is_lost_anyway else at
    return steps[first:]


def _without_fate(games: Games, before: Line, after: Line) -> State | None:
    twin, mission = before.state.copy(), mission_of(before.state)
    twin.rules = games.link.sparing(mission)
    if later := games.after(Line(twin), *after.moves(before), is_real=False):
        later.state.rules = mission
    return later and later.state
