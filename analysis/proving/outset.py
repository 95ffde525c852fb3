"""Choose what is in view when the work on the ways out begins."""

from __future__ import annotations

from functools import cached_property

from .challenge import ideal
from .goals import is_a_win
from .lookout import Lookout, Route
from .refining import Refinement, very_wide
from .sketch.headway import Headway
from .sketch.reach import Terms
from .sketch.ways import Ways
from .snaring import Snaring
from .tracing.outline import NONE, Variables

_FEW_VARIABLES = 12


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
        return Refinement(self.lookout, self._ways, self.route, self._on_a_route, self._terms)

    def by_stages(self) -> Refinement:
        """A stage is told by where the group is bound for."""
        shown = self._on_a_route | self.lookout.sketch.map
        return Refinement(self.lookout, self._ways, self.route, shown, self._terms, is_tangled=True)

    @cached_property
    def _on_a_route(self) -> Variables:
        return self._shown | self.lookout.clockwork(with_the_countdown=False) | self.lookout.sketch.run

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
        if nearest.variables.isdisjoint(very_wide(self.lookout.sketch)):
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
