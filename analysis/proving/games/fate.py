"""Tell a loss that a `fateful` block has brought from one that only comes in the same move."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from ....runtime import ContentError, State
from ....runtime.kernel.variables import BUILT_IN
from ....runtime.missions.rules import mission_of
from .lines import Games, Line


def since_fate(games: Games, steps: Sequence[Line], is_lost: Callable[[State], bool]) -> Sequence[Line]:
    """Those after the last `fateful` block to which the loss may be due. `is_lost` can tell at a draw too."""
    first, is_lost_anyway = 0, False
    for at, (before, after) in enumerate(pairwise(steps), 1):
        if games.link.fateful.isdisjoint(after.ran):
            continue
        if not _is_within_fate(games, before.state):
            spared = _without_fate(games, before, after)
            is_lost_anyway = spared is not None and is_lost(spared)
            if spared and is_lost_anyway:  # perhaps only for want of what the block gives
                alone = _by_fate_alone(games, before.state, after.state, spared)
                is_lost_anyway = not (alone and is_lost(alone))
        first = first if is_lost_anyway else at
    return steps[first:]


def _is_within_fate(games: Games, state: State) -> bool:
    return any(map(games.link.fateful_in, state.stacks.values()))


def _by_fate_alone(games: Games, before: State, after: State, spared: State) -> State | None:
    """As if the rest of the move had changed nothing of the writer's. `None` if the move is not over."""
    if after.outcome or after.awaits_chance or _is_within_fate(games, after):
        return None
    alone = after.copy()
    for at in range(len(BUILT_IN), len(after.values)):
        if after.values[at] == spared.values[at]:
            alone.values[at] = before.values[at]
    alone.memo = {}
    with suppress(ContentError):
        alone.settle()
        return alone
    return None


def _without_fate(games: Games, before: Line, after: Line) -> State | None:
    twin, mission = before.state.copy(), mission_of(before.state)
    twin.rules = games.link.sparing(mission)
    if later := games.after(Line(twin), *after.moves(before), is_real=False):
        later.state.rules = mission
    return later and later.state
