"""What a way does to the agents' own counters, as where wounds add up until someone dies of them.

The sketch does not know who has how many. But it can tell that their sum has risen, and that none has fallen.
"""

from __future__ import annotations

from enum import Enum

from ..diagrams.space import NEXT, NOW, Relation, Set, Space
from ..tracing.outline import NONE, Outline, Variables
from ..tracing.solo import SoloProgram
from ..tracing.tallies import counters, tallies
from ..tracing.tracer import OVERFLOW, Lifetime, Traced


class Toll(Enum):
    """Of a way so far. It is `WORN` only if nobody has been healed."""

    NONE, WORN, HEALED = range(3)


class Wear:
    """A counter that is full when play begins is worn down, as life is. Any other is worn up, as wounds are.

    A wrong guess at that can only leave a question open.
    """

    def __init__(self, outline: Outline, program: SoloProgram) -> None:
        variables = program.probe.variables
        self.counters = _summed(outline, program)
        self._full = {one.family for one in self.counters if 2 * one.initial > max(one.values)}
        if self.counters:
            self._full |= {one.family for one in self.counters & _set_up(outline)}
        self.toll = variables.extra("the toll", Toll.NONE, Lifetime.GHOST, Toll if self.counters else ())

    def noted(self, space: Space, relation: Relation) -> Relation:
        """It writes the `toll` too."""
        (pairs, writes, reads), holds, toll = relation, space.holds, self.toll
        if not (changed := writes & self.counters):
            return relation
        is_worn = space.union(
            [holds(toll, Toll.WORN), *(self._worn(space, one, NOW, NEXT) for one in changed)]
        )
        is_healed = space.union(
            [holds(toll, Toll.HEALED), *(self._worn(space, one, NEXT, NOW) for one in changed)]
        )
        unhealed = is_worn.ite(holds(toll, Toll.WORN, NEXT), holds(toll, Toll.NONE, NEXT))
        pairs &= is_healed.ite(holds(toll, Toll.HEALED, NEXT), unhealed)
        return Relation(pairs, writes | {toll}, reads | changed | {toll})

    def _worn(self, space: Space, counter: Traced, old: int, new: int) -> Set:
        return (
            space.rising(counter, new, old)
            if counter.family in self._full
            else space.rising(counter, old, new)
        )


def _summed(outline: Outline, program: SoloProgram) -> Variables:
    """Each counts for all seats or for none, since the seats are numbered anew."""
    own = [one for one in counters(outline) if program.probe.variables.seat_of(one) is not None]
    if not own:
        return NONE
    read = {one.family for trace in program.traces for one in outline.read_by(trace)}
    unfit = *tallies(outline).every, *program.can_be_given(), *(one for one in own if OVERFLOW in one.values)
    families = read.difference(one.family for one in unfit)
    return frozenset(one for one in own if one.family in families)


def _set_up(outline: Outline) -> Variables:
    """What is changed before the first round."""
    opening, *_ = outline.program.opening
    points = (point for point in outline.program.points.values() if opening in point.callers())
    return NONE.union(*(outline.changed_by(edge.trace, edge.result) for one in points for edge in one.ways))
