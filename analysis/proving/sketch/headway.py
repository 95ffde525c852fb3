"""Show by induction that an ending stays within reach, where the way is long or lies in the agents' wounds.

A way makes headway if it has a final change; or else if it wears an agent down, and heals none. That cannot
go on for ever. So if from each menu the group is sure to come to an ending, or to a menu with some headway
made, it is sure to come to an ending from anywhere.
"""

from __future__ import annotations

from ..diagrams.space import NEXT, Relation, Set, minus
from ..tracing.tracer import Traced
from .final_changes import final_changes
from .legs import Post
from .rooms import Sketch
from .wear import Toll


class Headway:
    def __init__(self, sketch: Sketch) -> None:
        self._space, self._final = sketch.space, final_changes(sketch)
        self._has_changed, self._toll = sketch.has_changed_for_good, sketch.wear.toll
        self.ghosts = sketch.space.variables & {self._has_changed, self._toll}
        self.menus = {*filter(None, (sketch.where_to, *(room.menu for room in sketch.rooms.values())))}
        self.is_made = self._space.holds(self._has_changed, True) | self._space.holds(self._toll, Toll.WORN)
        self.is_unhealed = self.is_made | ~self._space.holds(self._toll, Toll.HEALED)

    def noted(self, leg: Relation) -> Relation:
        """It tells of its final changes, and heals only after one."""
        (pairs, writes, reads), holds = leg, self._space.holds
        has_changed, changed = holds(self._has_changed, True), writes.intersection(self._final)
        if (pairs & (is_final := self._space.union([self._final[one] for one in changed]))).satisfiable():
            has_changed |= is_final
            pairs &= holds(self._has_changed, True, NEXT).equiv(has_changed)
            writes, reads = writes | {self._has_changed}, reads | changed
        if self._toll in writes:
            heals = minus(holds(self._toll, Toll.HEALED, NEXT), holds(self._toll, Toll.HEALED))
            pairs &= heals.imp(has_changed)
        return Relation(pairs, writes, reads | self.ghosts)

    def on_setting_out(self, post: Post, states: Set) -> Set:
        """From anywhere else, it is enough to come to one of the menus."""
        ghosts: dict[Traced, object] = {self._has_changed: post not in self.menus, self._toll: Toll.NONE}
        return self._space.fixed(states, ghosts)
