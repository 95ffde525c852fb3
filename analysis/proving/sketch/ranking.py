"""Show by induction that time can be let run out, and not hour by hour.

A state's rank is its run, and then its countdown. If from each of some states the group is sure to come to an
ending, or to one of them that ranks later, it is sure to come to an ending from them all.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..diagrams.space import BETWEEN, NOW, Set, Space
from ..tracing.tracer import Traced


class Clock(NamedTuple):
    variable: Traced
    rises: bool


class Ranking:
    """The first of the `clocks` counts most. Their BETWEEN copies say how they stood on setting out."""

    def __init__(self, space: Space, clocks: Sequence[Clock]) -> None:
        self._space, self._variables = space, frozenset(one.variable for one in clocks)
        self.later = earlier = space.nothing
        for variable, rises in reversed(clocks):
            up, down = space.rising(variable, BETWEEN, NOW), space.rising(variable, NOW, BETWEEN)
            on, back = (up, down) if rises else (down, up)
            self.later, earlier = on | self.later & ~back, back | earlier & ~on
        self.no_earlier = ~earlier

    def on_setting_out(self, states: Set) -> Set:
        return self._space.renamed(states, (self._variables, BETWEEN, NOW))
