"""Choose the variables that are in view while the ways out are worked out, and show ever more of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import inf

from .challenge import ideal
from .goals import is_a_win
from .lookout import Lookout, Route
from .questions import Seating
from .sketch.headway import Headway
from .sketch.reach import Reach, SketchModel, Terms
from .sketch.rooms import Sketch
from .sketch.spreading import TangledError
from .sketch.sure import Sure
from .sketch.ways import Ways
from .snaring import Snaring
from .tracing.outline import NONE, Variables

_TANGLED = 15  # nodes in a set of states, for each variable in view
_FEW_VARIABLES, _MANY_VALUES = 12, 20
_FIRST_STEP = 2  # variables that are shown after the first round. It doubles with each
_SHARE_OF_A_ROUTE = 8  # a round is dearer where many are in view from the start
_MODEST_ROUNDS, _MODEST_STEP = 20, 30  # after so many rounds, or variables at once, all that matters is shown


class Refinement:
    """The `loose` variables of its latest reach are in view, but not followed from the start.

    That costs far more than to trace the few doubtful states back to it.
    """

    def __init__(self, lookout: Lookout, ways: Ways, route: Route, shown: Variables, terms: Terms) -> None:
        self.lookout, self.ways, self.route, sketch = lookout, ways, route, lookout.sketch
        self._terms = terms
        self.model, self.loose = SketchModel(sketch, shown | route.variables), NONE
        self.sure: Sure | None = None  # of the latest round
        self._wide = sketch.wide - route.exact
        self.shunned = _very_wide(sketch) if route.gains else NONE  # shown only if nothing else helps
        self._never_loose = sketch.map | sketch.prices | sketch.run | sketch.lasting | route.exact
        self.is_tangled, self._is_thrifty, self._rounds, self._widenings = False, True, 0, 0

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


def _very_wide(sketch: Sketch) -> Variables:
    return (
        frozenset(one for one in sketch.wide if len(one.values) > _MANY_VALUES) - sketch.prices - sketch.run
    )


class Outset:
    """What is in view at first: what makes time run out, or else a route to an ending."""

    def __init__(self, snaring: Snaring, lookout: Lookout, terms: Terms) -> None:
        self._snaring, self.lookout, self._terms, record = snaring, lookout, terms, snaring.record
        self._ways = Ways(lookout.sketch, only_wins=record.only_wins)
        earlier = snaring.scout.prover.memory.shown.get(record.name, ())
        self._shown = self._ways.to_finish().union(
            one for one in lookout.sketch.story if one.family in earlier
        )

    @cached_property
    def by_the_clock(self) -> Refinement | None:
        lookout, deadline = self.lookout, self.deadline
        if not (clockwork := lookout.clockwork(with_the_countdown=True)):
            return None
        route = Route(deadline, exact=deadline)
        refinement = Refinement(lookout, self._ways, route, self._shown | clockwork, self._terms)
        if lookout.sketch.prices:
            refinement.put_off_the_checks()
        return refinement

    def by_a_route(self) -> Refinement:
        shown = self._shown | self.lookout.clockwork(with_the_countdown=False) | self.lookout.sketch.run
        return Refinement(self.lookout, self._ways, self.route, shown, self._terms)

    @cached_property
    def by_headway(self) -> Refinement:
        sketch, only_wins = self.lookout.sketch, self._ways.only_wins
        ways = Ways(sketch, only_wins=only_wins, headway=Headway(sketch))
        return Refinement(self.lookout, ways, self.route, self._shown | sketch.map | sketch.run, self._terms)

    @cached_property
    def route(self) -> Route:
        """What it needs would else be found out one link at a time."""
        snaring, record = self._snaring, self._snaring.record
        run = snaring.runs.winning(snaring.due()[0])
        routes = (
            self.lookout.route(run, is_wanted, record.way_out) for is_wanted in (record.is_out, is_a_win)
        )
        nearest = next(routes)
        if nearest.variables.isdisjoint(_very_wide(self.lookout.sketch)):
            return nearest
        return next((one for one in routes if one.gains), nearest)

    @cached_property
    def deadline(self) -> Variables:
        """What only the table changes, in a game in which nobody does anything; unless time alone ends it."""
        lookout, scout = self.lookout, self._snaring.scout
        if not lookout.graph.countdown or lookout.is_ended_by_the_countdown():
            return NONE
        start = ideal(scout.games, scout.prover.start(self._snaring.due()[0]), only_wins=False)
        *_, line = start, *scout.idled(start, lambda line: False, is_real=False)
        own = lookout.changeable.difference(*(some for by, some in lookout.sketch.changed_by.items() if by))
        changed = [one for one in own if one.observe and one.observe(line.state) != one.initial]
        return frozenset(changed) if len(changed) <= _FEW_VARIABLES else NONE
