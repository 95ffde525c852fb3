"""Walk through the story one state at a time, along the rows that were traced."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, permutations
from random import Random
from typing import Any, NamedTuple

from ...runtime import Move
from .answers import Special
from .graph import Detour, Exit, Footprint, Graph, Point, points_from
from .model import Here, Tones
from .sets import Valuation
from .story import Entering, Phase
from .tracing import Derived, Row, Traced, Variable
from .turns import Action

_EPISODE, _PATIENCE = 60, 40  # actions, and episodes without anything new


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
        found, trees = [], [self._tree(traced)]
        for tree in trees:
            found += tree.rows
            for variable, branch in tree.branches.items():
                if isinstance(variable, Derived):
                    results = dict.fromkeys(row.result for row in self.rows(variable, values))
                    trees += [branch[value] for value in results if value in branch]
                elif below := branch.get(values.get(variable, variable.initial)):
                    trees.append(below)
        return found

    def here(self, moment: Moment) -> Here:
        """Where the group is after it, unless it is between visits."""
        phase = moment.after[self.story.phase]
        return (
            moment.action.here
            if type(phase) is Entering or phase in (Phase.VISIT, Phase.TRANSITION)
            else None
        )

    # Towards a goal

    def take(
        self, action: Action, before: Valuation, tones: Tones, fits: Callable[[Valuation], bool]
    ) -> Moment | None:
        """A short way through the action to a state that fits. Gifts in a fight are the last resort."""
        for may_trade in (False, True):
            for rows, after in self._ways(action, before, tones, may_trade):
                if fits(after):
                    return Moment(action, before, rows, after)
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
                    onward = _onward(row, then)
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

    # At random

    def wander(self, wanted: set[Any], starts: list[Moment], tones: Tones, rng: Random) -> None:
        """Strike from `wanted` what random games come by. Each starts where another found something."""
        places = [(self.here(moment), moment.after) for moment in starts] or [(None, {})]
        tried: dict[Action, int] = {}
        fruitless = 0
        while wanted and fruitless < _PATIENCE + len(self.actions) * 4:
            self.story.tracer.budget.check()
            here, values = rng.choice([(None, {}), *places[-8:], *rng.choices(places, k=8)])
            fruitless += 1
            for _ in range(_EPISODE):
                options = (
                    self.actions[here]
                    if here
                    else [a for listed in self.actions.values() for a in listed if a.is_between]
                )
                moments = (
                    self._stroll(action, values, tones, rng)
                    for action in sorted(
                        options, key=lambda one: rng.random() * (1 + tried.get(one, 0)) ** 0.5
                    )
                )
                if not (moment := next(filter(None, moments), None)):
                    break
                tried[moment.action] = tried.get(moment.action, 0) + 1
                here, values = self.here(moment), moment.after
                if not wanted.isdisjoint(marks := [mark for row in moment.rows for mark in row.marks]):
                    wanted.difference_update(marks)
                    places += [(here, values)] * (here is not None)
                    fruitless = 0

    def _stroll(self, action: Action, before: Valuation, tones: Tones, rng: Random) -> Moment | None:
        for start in rng.sample(action.points, len(action.points)):
            stack: Any = (start,)
            values, rows = before, list[Row]()
            while type(stack[0]) is Point and stack[0].tones <= tones and len(rows) < 500:
                options = [row for row in self.rows(stack[0], values) if not any(map(_is_special, row.marks))]
                if not options:
                    break
                rows.append(row := rng.choice(options))
                values = {**values, **row.writes} if row.writes else values
                stack = _onward(row, stack[1:])
            if type(stack[0]) is Exit and stack[0].tones <= tones:
                return Moment(action, before, tuple(rows), values)
        return None


def _is_special(mark: object) -> bool:
    return isinstance(mark, Special)


def _onward(row: Row, then: Any) -> tuple[Any, ...]:
    """The point to go on from, and those to come back to."""
    if type(row.result) is Detour:
        return *row.result, *then
    return tuple(then) if type(row.result) is Exit and then else (row.result, *then)
