"""Play a real game by a plan.

For each step it looks for the real outcome that is most like the planned one. Where the game strays, as when
an agent has to take a card, the plan is fitted to it or made anew.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain, islice, pairwise, takewhile
from random import Random
from typing import NamedTuple

from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import in_order
from ....runtime.missions.crystals import VORTEX, party_azrak
from ....runtime.missions.rules import mission_of
from ....runtime.missions.transition import TRANSITION
from ..games.deeds import Deeds
from ..games.lines import Goal, Line
from ..games.routine import standard_update, update_if_low
from ..sketch.threads import Thread
from .graph import StoryState, StoryStep, is_the_transition
from .handling import Handling, luck_spent
from .outcomes import ASTRAY, FURTHER, MOST_OUTCOMES, Outcomes, independent, of_the_group
from .planner import Planner
from .problem import Plan
from .rehearsing import Flaws, Rehearsals

_PLANS = 12  # that are made for one game
_LAST_OUTCOMES = 240  # that are looked at, of the step to the goal
_SETUPS = 200  # that are looked at
_VISIT = 20  # steps, at the most
_CHEAP = 3  # crystals for a deed, above which it looks for an abler agent
_RETRIES = 12  # of one deed
_LATE = 6  # on the countdown


class _Fit(NamedTuple):
    """How well a real game agrees with a plan, after so many of its steps."""

    flaws: Flaws
    done: int
    cost: int  # in crystals
    line: Line
    state: StoryState


class _Stage(NamedTuple):
    line: Line
    state: StoryState
    past: Plan
    is_rehearsed: bool = False  # the round that has led to it


class Pursuit:
    def __init__(self, deeds: Deeds, handling: Handling, planner: Planner, goal: Goal, rng: Random) -> None:
        self._deeds, self._handling, self._goal = deeds, handling, goal
        self._planner = planner
        self._problem, self._graph = planner.problem, planner.graph
        self._outcomes = Outcomes(deeds, handling, self._graph, self._problem.terms, goal, rng)
        self._state_of = self._outcomes.state_of
        self.seen: list[Line] = []
        self.plan: Plan = ()  # the one that has come to the goal; or has set out for it, if the game strayed

    def play(
        self, start: Line, known: Sequence[Plan] | None = None, rehearsals: Rehearsals | None = None
    ) -> Line | None:
        """If it is one of many like games, `known` has the plans that have served the latest."""
        line = start if self._goal(start) else self._outset(start)
        if line is None or self._goal(line):
            return line
        if (state := self._state_of(line.state)) is None:
            return None
        stages, plan = [_Stage(line, state, ())], None
        outset: Plan = ()
        if known is not None:
            fitted = (self._problem.followed(one, state) for one in known)
            plan = next(filter(None, fitted), None) if known else self._planner.plan_for_anyone(state)
        for _ in range(_PLANS):
            if plan := plan or self._planner.plan(stages[-1].state, is_under_way=len(stages) > 1):
                outset = plan if len(stages) == 1 else outset
                if line := self._carried_out(plan, stages, rehearsals):
                    self._rehearse(rehearsals, stages)
                    is_whole = (
                        known is None or self.plan == outset or self._problem.followed(self.plan, state)
                    )
                    self.plan = self.plan if is_whole else outset
                    return line
                if known is not None and _is_out_of_crystals(stages[-1].line) and self._planner.economise():
                    del stages[1:]
            elif len(stages) > 1:
                is_late = self._graph.countdown and any(
                    self._graph.time_left(one.state) <= _LATE for one in stages
                )
                self._planner.begin_again(was_late=bool(is_late))
                del stages[1:]
            else:
                break
            plan = None
        return None

    def _outset(self, start: Line) -> Line | None:
        """At a menu. A random set-up may have to fall in a certain way."""

        def is_hopeful(line: Line) -> bool:
            state = self._state_of(line.state)
            return self._goal(line) or bool(state and self._problem.estimate(state))

        lines = self._outcomes.settled(start, ())
        first, second = next(lines, None), next(lines, None)
        if first is None or second is None:
            return first
        return next(filter(is_hopeful, chain([first, second], islice(lines, _SETUPS))), None)

    def _carried_out(self, plan: Plan, stages: list[_Stage], rehearsals: Rehearsals | None) -> Line | None:
        """It adds to the stages, as far as it gets."""
        while True:
            line, before, past, _ = stages[-1]
            begins_a_round = not past or is_the_transition(before.post)
            rehearsed = self._as_rehearsed(rehearsals, line, plan) if rehearsals and begins_a_round else None
            found = rehearsed or (line if len(plan) == 1 and self._goal(line) else self._best(line, plan))
            if isinstance(found, Line):
                self.plan = self._problem.as_a_plan([one.step for one in (*past, *plan)])
                stages.append(_Stage(found, before, self.plan, bool(rehearsed)))
                return found
            step, rest = plan[0].step, found and self._rest(plan, found)
            self.seen += [found.line] if found and not rehearsed else []
            if not rest and (again := self._rested(plan, stages)):
                plan = again
                continue
            if not rest and step.has_a_check and (luckier := self._insisting(line, plan)):
                self._problem.regret(one.step for one in (*past, plan[0]) if one.step.has_a_check)
                found, rest = luckier, self._rest(plan, luckier)
            if not found or (not rest and (found.state == before or not self._problem.estimate(found.state))):
                self._problem.ban(step)
                return None
            *done, last = plan[: found.done]
            if not rest:  # the next game is likely to stray in the same way
                last = last._replace(step=last.step._replace(after=found.state, is_observed=True))
            stages.append(_Stage(found.line, found.state, [*past, *done, last], bool(rehearsed)))
            if not rest:
                if type(step.label) is Thread:
                    self._problem.ban(step)
                return None
            plan = rest

    def _as_rehearsed(self, rehearsals: Rehearsals, line: Line, plan: Plan) -> Line | _Fit | None:
        ends = (at for at, one in enumerate(plan, 1) if is_the_transition(one.step.after.post))
        steps = plan[: next(ends, len(plan))]
        later = rehearsals.performed(steps, line, partial(self._flaws_of_a_round, line, steps))
        return later if not later or len(steps) == len(plan) else self._fit(line, later, steps)

    def _flaws_of_a_round(self, start: Line, steps: Plan, end: Line) -> Flaws | None:
        if steps[-1].step.is_last:
            return Flaws() if self._goal(end) else None
        fit = self._fit(start, end, steps)
        return fit.flaws if fit and fit.done == len(steps) and fit.flaws.misfit < ASTRAY else None

    def _rehearse(self, rehearsals: Rehearsals | None, stages: Sequence[_Stage]) -> None:
        """Of a game that has come to the goal."""
        first, *others, last = stages
        between = [first, *(one for one in others if is_the_transition(one.state.post)), last]
        for start, end in pairwise(between) if rehearsals else ():
            steps = end.past[len(start.past) :]
            if (
                rehearsals
                and steps
                and not end.is_rehearsed
                and (flaws := self._flaws_of_a_round(start.line, steps, end.line))
            ):
                rehearsals.learn(steps, start.line, end.line, flaws)

    def _rest(self, plan: Plan, fit: _Fit) -> Plan | None:
        return self._problem.followed(plan[fit.done :], fit.state) if fit.flaws.misfit else plan[fit.done :]

    def _insisting(self, line: Line, plan: Plan) -> _Fit | None:
        """Try a check again and again. It may need a fate card that is out."""
        for _ in range(_RETRIES):
            tries = islice(self._outcomes.of(line, plan[:1]), MOST_OUTCOMES)
            fits = (self._fit(line, one, plan[:1]) for one in tries if one.state.draws != line.state.draws)
            if not (best := min(filter(None, fits), key=lambda one: one.flaws, default=None)):
                break
            if self._rest(plan, best):
                return best
            line = best.line
        return None

    def _rested(self, plan: Plan, stages: list[_Stage]) -> Plan | None:
        """Go back to the last transition, for an update that was not taken. A check may need a full hand."""
        for back, (line, state, past, _) in enumerate(reversed(stages[-_VISIT:]), 1):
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
        if self._graph.prices and line.state.question(TABLE)[0] is TRANSITION:
            line = self._equipped(line, plan[2:])
        steps = [plan[0], *takewhile(lambda one: type(one.step.label) is Thread, plan[1:])]
        fits, is_a_deed, graph = list[_Fit](), type(plan[0].step.label) is Thread, self._graph
        free = len(independent(steps[1:], graph.amounts)) if graph.prices and not is_a_deed else 0
        for later in islice(self._outcomes.of(line, steps), _worth_trying(plan[0].step)):
            if (later.state.outcome or steps[-1].step.is_last) and self._goal(later):
                return later
            if (
                (fit := self._fit(line, later, steps))
                and fit.flaws <= Flaws(waste=is_a_deed)
                and fit.done > min(free, len(line.state.seats))
                and (fit.cost <= _CHEAP or not is_a_deed)
            ):
                return fit
            fits += [fit] if fit else []
            if not graph.prices and len(fits) > FURTHER and self._is_only_late(fits[-1 - FURTHER], steps):
                break
        worth = len(line.state.seats) + 1  # of a step: it may take them all to do it later
        return min(
            fits,
            key=lambda one: (
                one.flaws.misfit,
                one.flaws.harm,
                one.flaws.waste - worth * one.done,
                one.flaws.luck,
                one.cost,
            ),
            default=None,
        )

    def _is_only_late(self, fit: _Fit, steps: Plan) -> bool:
        """A plan counts on dice that few hosts have."""
        step, matters = steps[fit.done - 1]
        return 0 < fit.flaws.misfit < ASTRAY and not self._graph.misfit(
            fit.state, step, matters - self._graph.clock
        )

    def _equipped(self, line: Line, visit: Plan) -> Line:
        """Things go to those who will need them on entering. To hand them over later would take time."""
        onward = next((self._deeds.after(line, move) for move in of_the_group(line, None)), None)
        if not onward or onward.state.outcome:
            return line
        deeds = independent(visit, self._graph.amounts).values()
        for seat, (step, _) in reversed([*zip(in_order(onward.state), deeds, strict=False)]):
            assert type(step.label) is Thread
            things = self._handling.things_for(step.label)
            line = self._deeds.gathered(line, line.state.seats[seat], things) or line
        return line

    def _fit(self, before: Line, line: Line, steps: Plan) -> _Fit | None:
        graph = self._graph
        if steps[0].step.is_last or (state := self._state_of(line.state)) is None:
            return None
        misfits = [
            (graph.misfit(state, step, matters), -done)
            for done, (step, matters) in enumerate(steps, 1)
            if step.after.post == state.post
        ]
        misfit, done = min(misfits, default=(ASTRAY, -1))
        cost = party_azrak(before.state) - party_azrak(line.state)
        start = self._state_of(before.state) if graph.prices else None
        waste = (
            graph.spent(start, state) - graph.spent(steps[0].step.before, steps[-done - 1].step.after)
            if start
            else 0
        )
        harm, luck = self._handling.harm(before.state, line.state), luck_spent(before.state, line.state)
        return _Fit(Flaws(misfit, harm, luck, waste), -done, cost, line, state)


def _worth_trying(step: StoryStep) -> int | None:
    """So many outcomes. At the end of a round, a plan may count on one random event among hundreds."""
    if step.label is None:
        return None
    return _LAST_OUTCOMES if step.is_last else MOST_OUTCOMES


def _is_out_of_crystals(line: Line) -> bool:
    """An empty vortex is not enough, as the agents may hold them all."""
    state = line.state
    is_bare = not state.values[VORTEX] and party_azrak(state) <= len(state.seats)
    return is_bare and mission_of(state).house.has("vortex")
