"""Play a real game by a plan.

For each step it looks for the real outcome that is most like the planned one. Where the game strays, as when
an agent has to take a card, the plan is fitted to it or made anew.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, takewhile
from random import Random
from typing import NamedTuple

from ....runtime import Move, State
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD
from ....runtime.missions.crystals import party_azrak
from ....runtime.missions.locations import Location
from ....runtime.missions.mission import START_OVER
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import GO
from ..games.deeds import Deeds, is_entering
from ..games.lines import Goal, Line
from ..games.routine import standard_update, update_if_low
from ..sketch.threads import Thread
from ..tracing.program import Halt
from .graph import Label, Slot, StoryState
from .handling import Handling
from .planner import Planner
from .problem import Plan, PlannedStep

_PLANS = 12  # that are made for one game
_OUTCOMES, _LAST_OUTCOMES = 24, 240  # that are looked at: of one step, and of the one to the goal
_VISIT = 20  # steps, at the most
_CHEAP = 3  # crystals for a deed, above which it looks for an abler agent
_AT_RANDOM = 2  # ways to enter
_ASTRAY = 1_000  # the misfit of a game that stands elsewhere than planned


class _Fit(NamedTuple):
    """How well a real game agrees with a plan, after so many of its steps."""

    misfit: float
    harm: int  # to the agents' own counters, of which a plan knows nothing
    done: int
    cost: int  # in crystals
    waste: int  # of what pays for moves instead, beyond the plan
    line: Line
    state: StoryState


class _Stage(NamedTuple):
    line: Line
    state: StoryState
    past: Plan


class Pursuit:
    def __init__(self, deeds: Deeds, handling: Handling, planner: Planner, goal: Goal, rng: Random) -> None:
        self._deeds, self._handling, self._goal, self._rng = deeds, handling, goal, rng
        self._planner = planner
        self._problem, self._graph = planner.problem, planner.graph
        self.seen: list[Line] = []
        self.plan: Plan = ()  # the one that has come to the goal

    def play(self, start: Line, known: Plan | None = None) -> Line | None:
        """If it is one of many like games, `known` is the plan that has served the last, or is empty."""
        line = start if self._goal(start) else next(self._settled(start, ()), None)
        if line is None or self._goal(line):
            return line
        if (state := self._graph.state_of(line.state, self._problem.terms)) is None:
            return None
        stages, plan = [_Stage(line, state, ())], None
        if known is not None:
            plan = self._problem.followed(known, state) if known else self._planner.plan_for_anyone(state)
        for _ in range(_PLANS):
            if plan := plan or self._planner.plan(stages[-1].state):
                if line := self._carried_out(plan, stages):
                    return line
            elif len(stages) > 1:
                del stages[len(stages) // 2 :]
            else:
                break
            plan = None
        return None

    def _carried_out(self, plan: Plan, stages: list[_Stage]) -> Line | None:
        """It adds to the stages, as far as it gets."""
        while True:
            line, before, past = stages[-1]
            found = line if len(plan) == 1 and self._goal(line) else self._best(line, plan)
            if isinstance(found, Line):
                self.plan = [*past, *plan]
                return found
            step, rest = plan[0].step, None
            if found:
                self.seen.append(found.line)
                rest = (
                    self._problem.followed(plan[found.done :], found.state)
                    if found.misfit
                    else plan[found.done :]
                )
            if not rest and (again := self._rested(plan, stages)):
                plan = again
                continue
            if not found or (not rest and (found.state == before or not self._problem.estimate(found.state))):
                self._problem.ban(step)
                return None
            stages.append(_Stage(found.line, found.state, [*past, *plan[: found.done]]))
            if not rest:
                if type(step.label) is Thread:
                    self._problem.ban(step)
                return None
            plan = rest

    def _rested(self, plan: Plan, stages: list[_Stage]) -> Plan | None:
        """Go back to the last transition, for an update that was not taken. A check may need a full hand."""
        for back, (line, state, past) in enumerate(reversed(stages[-_VISIT:]), 1):
            if line.state.question(TABLE)[0] is TRANSITION:
                rested = (update := standard_update(line.state)) and self._deeds.after(line, update)
                if not rested or update_if_low(line.state):
                    return None
                again = self._problem.followed([*stages[-1].past[len(past) :], *plan], state)
                stages[-back:] = [_Stage(rested, state, past)] if again else stages[-back:]
                return again
        return None

    def _best(self, line: Line, plan: Plan) -> Line | _Fit | None:
        """A game that is at the goal; or else the one that fits best."""
        steps = [plan[0], *takewhile(lambda one: type(one.step.label) is Thread, plan[1:])]
        fits, is_a_deed = list[_Fit](), type(plan[0].step.label) is Thread
        for later in islice(
            self._outcomes(line, steps), _OUTCOMES if not plan[0].step.is_last else _LAST_OUTCOMES
        ):
            if (later.state.outcome or steps[-1].step.is_last) and self._goal(later):
                return later
            if (
                (fit := self._fit(line, later, steps))
                and fit.misfit + fit.harm == 0
                and fit.waste <= is_a_deed
                and (fit.cost <= _CHEAP or not is_a_deed)
            ):
                return fit
            fits += [fit] if fit else []
        worth = len(line.state.seats) + 1  # of a step: it may take them all to do it later
        return min(
            fits, key=lambda one: (one.misfit, one.harm, one.waste - worth * one.done, one.cost), default=None
        )

    def _fit(self, before: Line, line: Line, steps: Plan) -> _Fit | None:
        graph = self._graph
        if steps[0].step.is_last or (state := graph.state_of(line.state, self._problem.terms)) is None:
            return None
        misfits = [
            (graph.misfit(state, step, matters), -done)
            for done, (step, matters) in enumerate(steps, 1)
            if step.after.post == state.post
        ]
        misfit, done = min(misfits, default=(_ASTRAY, -1))
        cost = party_azrak(before.state) - party_azrak(line.state)
        start = graph.state_of(before.state, self._problem.terms) if graph.prices else None
        waste = (
            graph.spent(start, state) - graph.spent(steps[0].step.before, steps[-done - 1].step.after)
            if start
            else 0
        )
        return _Fit(misfit, self._handling.harm(before.state, line.state), -done, cost, waste, line, state)

    # The ways in which a step can turn out

    def _outcomes(self, line: Line, steps: Plan) -> Iterator[Line]:
        (step, _), deeds = steps[0], self._deeds
        restart = Move(line.state.seats[0], START_OVER.verb)
        if type(step.label) is Thread:
            ways = self._handling.outcomes(deeds, line, step.label)
        elif step.label is Halt.GIVEN_UP:
            ways = filter(None, [deeds.after(line, restart)])
        else:
            line = deeds.ready_to_leave(line)
            line = ((update := update_if_low(line.state)) and deeds.after(line, update)) or line
            ways = filter(None, (deeds.after(line, move) for move in _of_the_group(line, step.label)))
        for way in ways:
            if step.is_last and self._goal(way):
                yield way
            for later in self._settled(way, steps):
                if later.state.outcome and step.starts_over:
                    yield from self._settled(deeds.after(later, restart), steps)
                else:
                    yield later

    def _settled(self, line: Line | None, steps: Plan) -> Iterator[Line]:
        """On to the next menu at which all stand by."""
        others = list[Iterator[Line]]()
        for later in self._deeds.outcomes(line, is_shy=True):
            if not is_entering(later.state):
                yield from filter(None, [self._deeds.standing_by(later)])
            elif self._may_enter(later, steps):
                yield from self._entered(later, steps)
            else:
                others.append(self._entered(later, steps))
        yield from chain(*others)

    def _may_enter(self, line: Line, steps: Plan) -> bool:
        """Whether all has gone as planned so far."""
        state = self._graph.state_of(line.state, self._problem.terms)
        if not steps or not state:
            return True
        step, matters = steps[0]
        return not self._graph.misfit(state, step, matters)

    def _entered(self, start: Line, steps: Plan) -> Iterator[Line]:
        """With the cards that are planned next; then with fewer; and then with any."""
        planned, state = _independent(steps[1:], self._graph.prices), start.state
        matters = {self._graph.variables[slot] for slot in steps[0].matters} if steps else set()
        for most in range(min(len(planned), len(state.seats)), -1, -1):
            own = {card: planned[card] for card in islice(planned, most)}
            for order in [[*own], [*own][::-1]] if most > 1 and self._graph.prices else [[*own]]:
                yield from self._reading(start, partial(self._handling.rank, order, matters), own)
        for _ in range(_AT_RANDOM):
            yield from self._reading(start, lambda state, card: self._rng.random(), planned)

    def _reading(
        self, start: Line, rank: Callable[[State, str], float], own: dict[str, PlannedStep]
    ) -> Iterator[Line]:
        line: Line | None = start
        while line and is_entering(line.state):
            # A house rule may let an agent take no card. That is better than the most harmless one.
            ranks = {
                move: rank(line.state, str(move.arguments[0])) if move.arguments else -0.1
                for move in line.state.moves()
            }
            line = self._deeds.after(line, min(ranks, key=ranks.__getitem__))
        for seat in range(len(start.state.seats)):
            if line and not line.state.outcome and (planned := own.get(line.state.values[HELD + seat])):
                line = self._nearest(self._deeds.outcomes(line, seat), planned) or line
        if (
            line
            and (line.state.outcome or any(one.step.is_last for one in own.values()))
            and self._goal(line)
        ):
            yield line
        yield from filter(None, [self._deeds.standing_by(line)])

    def _nearest(self, outcomes: Iterable[Line], planned: PlannedStep) -> Line | None:
        (step, matters), graph = planned, self._graph
        wanted = [
            (graph.variables[slot], graph.values[slot][step.after.numbers[slot]])
            for slot in matters.intersection(step.changed) - graph.prices
        ]
        found = list[tuple[int, Line]]()
        for line in islice(outcomes, _OUTCOMES):
            if step.is_last or line.state.outcome:
                if self._goal(line):
                    return line
            elif misses := sum(
                one.observe is not None and one.observe(line.state) != value for one, value in wanted
            ):
                found.append((misses, line))
            else:
                return line
        return min(found, key=lambda pair: pair[0], default=(0, None))[1]


def _of_the_group(line: Line, label: Label) -> list[Move]:
    moves = [move for move in line.state.moves() if move.verb in ("leave", "next", GO.verb)]
    return [move for move in moves if type(label) is not Location or move.arguments == (label.name,)]


def _independent(steps: Plan, prices: frozenset[Slot]) -> dict[str, PlannedStep]:
    """The first of these deeds, by their cards, as long as their order makes no difference."""
    found: dict[str, PlannedStep] = {}
    for planned in steps:
        step, thread = planned.step, planned.step.label
        if type(thread) is not Thread or not thread.card or thread.card in found:
            break
        earlier = [one.step for one in found.values()]
        if earlier and step.after.post != step.before.post:
            break
        if any(
            (one.reads - prices).intersection(step.changed) or (step.reads - prices).intersection(one.changed)
            for one in earlier
        ):
            break
        found[thread.card] = planned
    return found
