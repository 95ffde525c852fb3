"""Choose the variables that are in view while the ways out are worked out, and show ever more of them."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from .lookout import Lookout, Route
from .questions import Seating
from .sketch.reach import Reach, SketchModel, Terms
from .sketch.rooms import Sketch
from .sketch.spreading import TangledError
from .sketch.sure import Sure
from .sketch.ways import Ways
from .tracing.outline import NONE, Variables

_TANGLED = 15  # nodes in a set of states, for each variable in view
_MANY_VALUES = 20
_FIRST_STEP = 2  # variables that are shown after the first round. It doubles with each
_SHARE_OF_A_ROUTE = 8  # a round is dearer where many are in view from the start
_MODEST_ROUNDS, _MODEST_STEP = 20, 30  # after so many rounds, or variables at once, all that matters is shown


class Refinement:
    """The `loose` variables of its latest reach are in view, but not followed from the start.

    That costs far more than to trace the few doubtful states back to it.
    """

    def __init__(
        self,
        lookout: Lookout,
        ways: Ways,
        route: Route,
        shown: Variables,
        terms: Terms,
        *,
        is_tangled: bool = False,
    ) -> None:
        self.lookout, self.ways, self.route, sketch = lookout, ways, route, lookout.sketch
        self._terms = terms
        self.model, self.loose = SketchModel(sketch, shown | route.variables), NONE
        self.sure: Sure | None = None  # of the latest round
        self._wide = sketch.wide - route.exact
        self.shunned = very_wide(sketch) if route.gains else NONE  # shown only if nothing else helps
        self._never_loose = (
            sketch.map | sketch.prices | sketch.run | sketch.lasting | sketch.jobs | route.exact
        )
        self.is_tangled, self._is_thrifty, self._rounds, self._widenings = is_tangled, True, 0, 0

    def put_off_the_checks(self) -> None:
        """A ruleset's are dear to follow. Where time runs out by itself, one who can leave needs none."""
        sketch = self.model.sketch
        if sketch.program.link.mission.house.resolution:
            threads = (
                one for here, room in sketch.rooms.items() if here and not here.stay for one in room.threads
            )
            self.ways.put_off = {one for one in threads if any(post.point is None for post in one.posts)}

    @property
    def step(self) -> int:
        """About so many more variables are worth showing after this round."""
        return (_FIRST_STEP + len(self.route.variables) // _SHARE_OF_A_ROUTE) << self._rounds

    @property
    def is_close(self) -> bool:
        """Only the variables with many values are loose."""
        return self.loose <= self._wide

    def reach(self, seatings: Sequence[Seating], *, closely: bool = False) -> Reach:
        model, most_nodes = self.model, inf
        self.loose = self._wide & model.shown
        is_thrifty = self._is_thrifty and not closely
        if is_thrifty and self.is_tangled:
            self.loose |= model.chosen - model.always - self._never_loose
        elif is_thrifty:
            most_nodes = _TANGLED * len(model.shown)
        try:
            return Reach(
                model,
                seatings,
                self._terms,
                self.lookout.loosely(self.loose, seatings, self._terms),
                most_nodes,
            )
        except TangledError:
            self.is_tangled = True
            return self.reach(seatings)

    def show(self, needs: Variables) -> None:
        self.model = self.model.showing(needs)

    def advance(self, needs: Variables, *, at_any_cost: bool) -> bool:
        """Show what is needed; or else follow what is loose; or else show more; or else put nothing off.

        Returns whether there was any of that left to do.
        """
        earlier, self._rounds = self.model, self._rounds + 1
        if needs:
            self.show(needs)
        elif self.loose and (self.is_close or at_any_cost):
            self._is_thrifty = False
            if self.is_close:
                self._wide = NONE
            return True
        else:
            self._is_thrifty, self._widenings = True, 2 * self._widenings or 1
            self.model = earlier.widened(self._widenings) or earlier
        if self._rounds > _MODEST_ROUNDS or len(needs) >= _MODEST_STEP:
            self.model = self.model.widened(len(earlier.sketch.story)) or self.model
        if self.model is not earlier:
            return True
        had_put_off, self.ways.put_off = bool(self.ways.put_off), set()
        return had_put_off


def very_wide(sketch: Sketch) -> Variables:
    return (
        frozenset(one for one in sketch.wide if len(one.values) > _MANY_VALUES) - sketch.prices - sketch.run
    )
