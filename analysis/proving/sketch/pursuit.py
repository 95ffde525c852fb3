"""Play a real game towards a goal, by the subgoals of a relaxed plan. It proves nothing by failing.

It follows one plan for as long as that works. Then it plans anew, and goes back on what has led nowhere.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, islice
from random import Random
from typing import NamedTuple

from ....runtime import Move, State
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD
from ....runtime.missions.exploring import ACTION_STEP, USE
from ....runtime.missions.locations import here, the_map
from ....runtime.missions.mission import START_OVER
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import DESTINATION
from ..games.deeds import Deeds, is_entering
from ..games.lines import Goal, Line
from ..games.routine import update_if_low
from .handling import Handling
from .subgoals import Subgoal, holds
from .threads import Arc

Subgoals = Sequence[Subgoal]
Planner = Callable[[State, Collection[Arc]], Subgoals | None]  # `None` if the goal is out of reach

_STEPS, _STEPS_PER_ERRAND = 60, 8  # after which it gives up
_WAYS_TO_ENTER = _ALTERNATIVES = 4
_PROGRESS = 3  # subgoals
_ROUND = 3  # steps: to go, to leave and to go on


class _Next(NamedTuple):
    line: Line
    subgoals: Subgoals | None  # that are left, unless it has strayed from them
    idle: int = 0  # steps in a row in which none was done


class Pursuit:
    def __init__(self, deeds: Deeds, handling: Handling, planner: Planner, goal: Goal, rng: Random) -> None:
        self._deeds, self._handling, self._planner, self._goal, self._rng = (
            deeds,
            handling,
            planner,
            goal,
            rng,
        )
        self.seen: list[Line] = []
        self._shunned: set[Arc] = set()  # those of subgoals that have failed
        self._distances: list[tuple[int, Line]] = []  # how many subgoals each plan had

    def play(self, start: Line) -> Line | None:
        """Where it gives up after real progress, it begins anew from the nearest point."""
        while not (line := self._play_from(start)) and self._distances:
            first, _ = self._distances[0]
            least, start = min(self._distances, key=lambda pair: pair[0])
            if least > first - _PROGRESS:
                break
            self._distances, self._shunned = [], set()
        return line

    def _play_from(self, start: Line) -> Line | None:
        line = start if self._goal(start) else next(self._settled(start, []), None)
        if line is None or self._goal(line):
            return line
        if line.state.outcome or (subgoals := self._planner(line.state, self._shunned)) is None:
            return None
        self._distances.append((len(subgoals), line))
        order, seen = count(0, -1), {self._deeds.story.key(line.state)}
        queue = [(0, next(order), self._onward(_Next(line, subgoals)))]
        for _ in range(_STEPS + _STEPS_PER_ERRAND * len(subgoals)):
            if not queue:
                break
            cost, _, onward = heappop(queue)
            for step in onward:
                later, left, _ = step
                if self._goal(later):
                    return later
                if (key := self._deeds.story.key(later.state)) not in seen:
                    seen.add(key)
                    self.seen.append(later)
                    heappush(queue, (cost + 1, next(order), onward))
                    if not later.state.outcome:
                        heappush(queue, (cost + (left is None), next(order), self._onward(step)))
                    break
        return None

    def _onward(self, step: _Next) -> Iterator[_Next]:
        """The most promising first."""
        line, subgoals, idle = step
        if subgoals and (first := next(self._helpful(line, subgoals), None)):
            yield self._next(step, first)
        if (subgoals := self._planner(line.state, self._shunned)) is not None:
            self._distances += [(len(subgoals), line)] if subgoals else []
            for later in self._helpful(line, subgoals):
                yield self._next(_Next(line, subgoals, idle), later)
            yield from (_Next(later, None) for later in self._others(line, subgoals))

    def _next(self, step: _Next, later: Line) -> _Next:
        """After a whole round in vain, it shuns what it has come for."""
        state, subgoals = step.line.state, step.subgoals or []
        left = _left(subgoals, state, later.state)
        if len(left) < len(subgoals) or step.idle < _ROUND:
            return _Next(later, left, 0 if len(left) < len(subgoals) else step.idle + 1)
        self._shunned.update(
            one.step for one in subgoals if one.here is here(later.state) and one.is_ready(later.state)
        )
        return _Next(later, None)

    def _helpful(self, line: Line, subgoals: Subgoals) -> Iterator[Line]:
        state = line.state
        question, _ = state.question(TABLE)
        at_hand = {None, here(state), *the_map(state)}
        ready = [one for one in subgoals if one.here in at_hand and one.is_ready(state)]
        if question is ACTION_STEP:
            yield from self._during_a_visit(line, subgoals, ready)
        elif question is TRANSITION:
            for subgoal in [one for one in ready if one.here is here(state) and not one.thread]:
                yield from (later for later in self._uses(line) if self._serves(subgoal, state, later))
            yield from self._leaving(line, "next", subgoals)
        else:
            journeys = {str(move.arguments[0]): move for move in state.moves()}
            due = [one.here for one in ready if one.here and one.here.name in journeys]
            # Where more will be to do later, it can wait.
            for location in sorted(
                dict.fromkeys(due),
                key=lambda at: any(one.here is at and one not in ready for one in subgoals),
            ):
                yield from self._settled(self._deeds.after(line, journeys[location.name]), subgoals)
        if any(one.starts_over for one in ready):
            yield from self._starting_over(line, subgoals)

    def _during_a_visit(self, line: Line, subgoals: Subgoals, ready: Subgoals) -> Iterator[Line]:
        state, harmful = line.state, list[Line]()
        own = [
            one
            for one in ready
            if one.thread and (one.here is here(state) or self._handling.is_a_use(one.thread))
        ]
        for subgoal in own:
            assert subgoal.thread
            served = self._best(
                subgoal, subgoals, state, self._handling.outcomes(self._deeds, line, subgoal.thread)
            )
            if served and (quiet := self._quiet(served)):
                if self._goal(quiet) or not _harms(subgoal, subgoals, state, quiet.state):
                    yield quiet
                else:
                    harmful.append(quiet)
        if any(one not in own and not one.starts_over for one in ready):
            yield from islice(self._leaving(line, "leave", subgoals), 1)
        yield from harmful

    def _uses(self, line: Line) -> Iterator[Line]:
        for use in [move for move in line.state.moves() if move.verb == USE.verb]:
            yield from self._deeds.outcomes(self._deeds.after(line, use))

    def _best(
        self, subgoal: Subgoal, subgoals: Subgoals, before: State, outcomes: Iterable[Line]
    ) -> Line | None:
        """One that serves the subgoal, and if it can, without harm."""
        first = None
        for later in islice((one for one in outcomes if self._serves(subgoal, before, one)), _ALTERNATIVES):
            is_whole = subgoal.is_done(later.state) and not _harms(subgoal, subgoals, before, later.state)
            if is_whole or self._goal(later):
                return later
            first = first or later
        return first

    def _serves(self, subgoal: Subgoal, before: State, line: Line) -> bool:
        """Its gains may be those of several options, of which only one can be picked at a time."""
        state = line.state
        is_nearer = any(holds(fact, state) and not holds(fact, before) for fact in subgoal.gains)
        return self._goal(line) or (not state.outcome and (is_nearer or subgoal.is_done(state)))

    def _quiet(self, line: Line) -> Line | None:
        return line if self._goal(line) else next(self._settled(line, []), None)

    def _others(self, line: Line, subgoals: Subgoals) -> Iterator[Line]:
        state = line.state
        if state.question(TABLE)[0] is ACTION_STEP:
            yield from self._leaving(line, "leave", subgoals)
            for thread in self._handling.threads_at(state):
                outcomes = islice(self._handling.outcomes(self._deeds, line, thread), 2 * _ALTERNATIVES)
                yield from filter(None, map(self._quiet, outcomes))
        elif journeys := [move for move in state.moves() if move.verb == "go"]:
            for journey in self._rng.sample(journeys, len(journeys)):
                yield from islice(self._settled(self._deeds.after(line, journey), subgoals), 1)
            if self._handling.sketch.restarts:
                yield from self._starting_over(line, subgoals)

    def _starting_over(self, line: Line, subgoals: Subgoals) -> Iterator[Line]:
        yield from self._settled(
            self._deeds.after(line, Move(line.state.seats[0], START_OVER.verb)), subgoals
        )

    def _leaving(self, line: Line, verb: str, subgoals: Subgoals) -> Iterator[Line]:
        if verb == "next" and (update := update_if_low(line.state)):
            line = self._deeds.after(line, update) or line
        for move in [move for move in line.state.moves() if move.verb == verb]:
            yield from self._settled(self._deeds.after(line, move), subgoals)

    def _settled(self, line: Line | None, subgoals: Subgoals) -> Iterator[Line]:
        """On to the next menu at which all stand by. What does the most of the subgoals comes first."""
        if line is None:
            return
        if not subgoals and not line.state.outcome:
            line = self._deeds.standing_by(line)
        wanted = [fact for one in subgoals if not one.thread for fact in one.gains]

        def worth(later: Line) -> tuple[bool, bool, int]:
            state = later.state
            is_astray = state.values[DESTINATION] and not any(
                value == state.values[DESTINATION] for _, value in wanted
            )
            return (
                self._goal(later),
                not state.outcome,
                sum(holds(fact, state) for fact in wanted) - bool(is_astray),
            )

        for later in sorted(self._deeds.outcomes(line, is_shy=True), key=worth, reverse=True):
            if is_entering(later.state) and not self._goal(later):
                yield from filter(
                    None, (self._entered(later, subgoals, way) for way in range(_WAYS_TO_ENTER))
                )
            else:
                yield later

    def _entered(self, start: Line, subgoals: Subgoals, way: int) -> Line | None:
        """With the cards of the subgoals; then without; and then with any."""
        state, line = start.state, start
        ready = [one for one in subgoals if one.is_ready(state)]
        own = {
            one.thread.card: one
            for one in reversed(ready)
            if way == 0
            and one.thread
            and one.here is here(state)
            and (one is ready[0] or not self._handling.ends_the_visit(one.thread))
        }

        def rank(move: Move) -> float:
            card = str(move.arguments[0])
            if way > 1:
                return self._rng.random()
            return ready.index(own[card]) - len(ready) if card in own else self._handling.weight(state, card)

        while is_entering(line.state):
            if not (later := self._deeds.after(line, min(line.state.moves(), key=rank))):
                return None
            line = later
        for seat in range(len(state.seats)):
            if not line.state.outcome and (subgoal := own.get(line.state.values[HELD + seat])):
                served = self._best(subgoal, subgoals, line.state, self._deeds.outcomes(line, seat))
                if served and (self._goal(served) or not _harms(subgoal, subgoals, line.state, served.state)):
                    line = served
        return self._quiet(line)


def _left(subgoals: Subgoals, before: State, after: State) -> Subgoals:
    """A value that has been overtaken by a later one of the plan is no longer needed."""
    done = [at for at, one in enumerate(subgoals) if one.is_done(after) and not one.is_done(before)]
    overtaken = {variable: at for at in done for variable, _ in subgoals[at].gains}
    return [
        one
        for at, one in enumerate(subgoals)
        if not one.gains or any(at > overtaken.get(variable, -1) for variable, _ in one.gains)
    ]


def _harms(subgoal: Subgoal, subgoals: Subgoals, before: State, after: State) -> bool:
    """Whether it takes away what another subgoal builds on, or leads away from one that is ready."""
    others = [
        one
        for one in subgoals
        if (one.thread or not one.gains) and one.step is not subgoal.step and not one.is_done(after)
    ]
    if after.values[DESTINATION] != before.values[DESTINATION] or here(after) is not here(before):
        at_hand = {here(before), *the_map(before)}
        return any(one.thread and one.here in at_hand and one.is_ready(before) for one in others)
    return any(holds(fact, before) and not holds(fact, after) for one in others for fact in one.supports)
