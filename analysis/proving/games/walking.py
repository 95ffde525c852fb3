"""Walk through the story one state at a time, along the rows that were traced."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from itertools import count, permutations
from typing import Any, NamedTuple

from ....runtime import Move
from ..diagrams.sets import Valuation
from ..story.actions import Action
from ..story.graph import Detour, Exit, Footprint, Graph, points_from
from ..story.terms import Entering, Here, Phase, Special, Tones
from ..story.tracing import Derived, Row, Traced, Variable

_MOST_KNOWN = 100_000


class Moment(NamedTuple):
    """An action as it was taken."""

    action: Action
    before: Valuation
    rows: tuple[Row, ...]
    after: Valuation


class _Tree:
    """Rows by what they read."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.branches: dict[Variable, dict[Any, _Tree]] = {}


def gift(variable: Variable, holders: tuple[str, ...], giver: str, taker: str) -> Row:
    """The row in which one copy changes hands."""
    row, left = Row(), list(holders)
    left.remove(giver)
    row.writes[variable] = tuple(sorted([*left, taker]))
    row.cues = (Move(giver, "give", (variable.name, "to", taker)),)
    return row


class Walker:
    def __init__(self, graph: Graph) -> None:
        self.actions, self.story = graph.actions, graph.story
        self._locals = set(self.story.locals.values())
        self._known: dict[Hashable, Iterable[Any]] = {}
        self._tree = cache(self._tree_of)

    def _tree_of(self, traced: Traced) -> _Tree:
        root = _Tree()
        for row in traced.rows:
            tree = root
            for variable, value in row.reads.items():
                branch = tree.branches.setdefault(variable, {})
                tree = branch.get(value) or branch.setdefault(value, _Tree())
            tree.rows.append(row)
        return root

    def rows(self, traced: Traced, values: Valuation) -> list[Row]:
        """Those that can be taken in this state."""
        found, trees = [], [self._tree(traced)]
        for tree in trees:
            found += tree.rows
            for variable, branch in tree.branches.items():
                if type(variable) is Derived:
                    trees += [branch[value] for value in self._results(variable, values) if value in branch]
                elif below := branch.get(values.get(variable, variable.initial)):
                    trees.append(below)
        return found

    def _results(self, derived: Derived, values: Valuation) -> Iterable[Any]:
        key = derived, *map(values.get, derived.sources)
        if key not in self._known:
            if len(self._known) > _MOST_KNOWN:
                self._known.clear()
            self._known[key] = dict.fromkeys(row.result for row in self.rows(derived, values))
        return self._known[key]

    def here(self, moment: Moment) -> Here:
        """Where the group is after it, unless it is between visits."""
        phase = moment.after[self.story.phase]
        return (
            moment.action.here
            if type(phase) is Entering or phase in (Phase.VISIT, Phase.TRANSITION)
            else None
        )

    def moment(self, action: Action, before: Valuation, rows: tuple[Row, ...], after: Valuation) -> Moment:
        """A visit's own variables end with it."""
        moment = Moment(action, before, rows, after)
        if self.here(moment):
            return moment
        return moment._replace(after={one: value for one, value in after.items() if one not in self._locals})

    def take(
        self, action: Action, before: Valuation, tones: Tones, fits: Callable[[Valuation], bool]
    ) -> Moment | None:
        """A short way through the action to a state that fits. Gifts in a fight are the last resort."""
        for may_trade in (False, True):
            for rows, after in self._ways(action, before, tones, may_trade):
                if fits(after):
                    return self.moment(action, before, rows, after)
        return None

    def _ways(
        self, action: Action, before: Valuation, tones: Tones, may_trade: bool
    ) -> Iterator[tuple[tuple[Row, ...], Valuation]]:
        read = Footprint.of(points_from(action.points)).reads if may_trade else ()
        traded = [variable for variable in read if variable.kin]
        ticket = count()
        heap: list[Any] = [(0, next(ticket), (point,), {}, ()) for point in action.points]
        seen = set()
        while heap:
            self.story.tracer.budget.check()
            cost, _, (point, *then), changes, rows = heapq.heappop(heap)
            if (key := (point, *then, frozenset(changes.items()))) in seen:
                continue
            seen.add(key)
            values = {**before, **changes}
            if type(point) is Exit:
                if point.tones <= tones:
                    yield rows, values
                continue
            for row in self.rows(point, values) if point.tones <= tones else ():
                for taken in self._gifts(traded, values) if Special.TRADE in row.marks else [row]:
                    onward = onward_from(row, then)
                    entry = cost + self._cost(taken, values), next(ticket), onward, changes | taken.writes
                    heapq.heappush(heap, (*entry, (*rows, taken)))

    def _gifts(self, variables: list[Variable], values: Valuation) -> Iterator[Row]:
        for variable in variables:
            holders = values.get(variable, ())
            for giver, taker in permutations(self.story.seats, 2):
                if (
                    giver in holders
                    and (row := gift(variable, holders, giver, taker)).writes[variable] in variable.domain
                ):
                    yield row

    def _cost(self, row: Row, values: Valuation) -> int:
        """Roughly in crystals. Damage counts for it, or a long fight would be searched in all its breadth."""
        cost = row.effort + sum(
            1 + (cue.verb in ("yes", "use") or "fail" in cue.arguments) for cue in row.cues
        )
        for variable, value in row.writes.items():
            if variable in self.story.wounds and value and (old := values.get(variable)):
                cost -= 6 * (value[1] - old[1])
        return cost


def onward_from(row: Row, then: Any) -> tuple[Any, ...]:
    """The point to go on from, and those to come back to."""
    if type(row.result) is Detour:
        return *row.result, *then
    return tuple(then) if type(row.result) is Exit and then else (row.result, *then)
