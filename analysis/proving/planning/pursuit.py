"""Play a real game by a plan.

For each step it looks for the real outcome that is most like the planned one. Where the game strays, as when
an agent has to take a card, the plan is fitted to it or made anew.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, islice, pairwise, permutations, takewhile
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypeAlias

from ....runtime import Move, State
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD, OFFERS, in_order
from ....runtime.missions.crystals import party_azrak
from ....runtime.missions.locations import Location
from ....runtime.missions.mission import RUN, START_OVER
from ....runtime.missions.rules import mission_of
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import GO
from ..games.deeds import Deeds, is_entering
from ..games.lines import Goal, Line
from ..games.routine import standard_update, update_if_low
from ..sketch.threads import Thread
from ..tracing.program import Halt
from .graph import Label, Slot, StoryState, is_the_transition
from .handling import Handling, luck_spent
from .planner import Planner
from .problem import Plan, PlannedStep
from .rehearsing import Flaws, Rehearsals

_PLANS = 12  # that are made for one game
_OUTCOMES, _LAST_OUTCOMES = 24, 240  # that are looked at: of one step, and of the one to the goal
_VISIT = 20  # steps, at the most
_CHEAP = 3  # crystals for a deed, above which it looks for an abler agent
_RETRIES = 12  # of one deed
_LATE = 6  # on the countdown
_AT_RANDOM = 2  # ways to enter
_PLACES, _IDLE_LAPS = 4, 3  # to let time run out: the places to try, and the rounds that may change nothing
_IDLE_STEPS = 1_500
_ASTRAY = 1_000  # the misfit of a game that stands elsewhere than planned


_Misses: TypeAlias = dict[tuple[int, str], float]  # by an agent's position and their card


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
        self._deeds, self._handling, self._goal, self._rng = deeds, handling, goal, rng
        self._planner = planner
        self._problem, self._graph = planner.problem, planner.graph
        self._state_of = lru_cache(_OUTCOMES)(partial(self._graph.state_of, terms=self._problem.terms))
        self.seen: list[Line] = []
        self.plan: Plan = ()  # the one that has come to the goal; or has set out for it, if the game strayed

    def play(
        self, start: Line, known: Plan | None = None, rehearsals: Rehearsals | None = None
    ) -> Line | None:
        """If it is one of many like games, `known` is the plan that has served the last, or is empty."""
        line = start if self._goal(start) else next(self._settled(start, ()), None)
        if line is None or self._goal(line):
            return line
        if (state := self._state_of(line.state)) is None:
            return None
        stages, plan = [_Stage(line, state, ())], None
        outset: Plan = ()
        if known is not None:
            plan = self._problem.followed(known, state) if known else self._planner.plan_for_anyone(state)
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
            elif len(stages) > 1 and self._graph.prices and known is not None:  # time may be too short by now
                self._planner.begin_again(
                    was_late=any(self._graph.time_left(one.state) <= _LATE for one in stages)
                )
                del stages[1:]
            elif len(stages) > 1:
                del stages[len(stages) // 2 :]
            else:
                break
            plan = None
        return None

    def _carried_out(self, plan: Plan, stages: list[_Stage], rehearsals: Rehearsals | None) -> Line | None:
        """It adds to the stages, as far as it gets."""
        while True:
            line, before, past, _ = stages[-1]
            begins_a_round = not past or is_the_transition(before.post)
            rehearsed = self._as_rehearsed(rehearsals, line, plan) if rehearsals and begins_a_round else None
            found = rehearsed or (line if len(plan) == 1 and self._goal(line) else self._best(line, plan))
            if isinstance(found, Line):
                self.plan = [*past, *plan]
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
            stages.append(_Stage(found.line, found.state, [*past, *plan[: found.done]], bool(rehearsed)))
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
        return fit.flaws if fit and fit.done == len(steps) and fit.flaws.misfit < _ASTRAY else None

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
            tries = islice(self._outcomes(line, plan[:1]), _OUTCOMES)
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
        free = len(_independent(steps[1:], graph.amounts)) if graph.prices and not is_a_deed else 0
        for later in islice(
            self._outcomes(line, steps), _OUTCOMES if not plan[0].step.is_last else _LAST_OUTCOMES
        ):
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

    def _equipped(self, line: Line, visit: Plan) -> Line:
        """Things go to those who will need them on entering. To hand them over later would take time."""
        onward = next((self._deeds.after(line, move) for move in _of_the_group(line, None)), None)
        if not onward or onward.state.outcome:
            return line
        deeds = _independent(visit, self._graph.amounts).values()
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
        misfit, done = min(misfits, default=(_ASTRAY, -1))
        cost = party_azrak(before.state) - party_azrak(line.state)
        start = self._state_of(before.state) if graph.prices else None
        waste = (
            graph.spent(start, state) - graph.spent(steps[0].step.before, steps[-done - 1].step.after)
            if start
            else 0
        )
        harm, luck = self._handling.harm(before.state, line.state), luck_spent(before.state, line.state)
        return _Fit(Flaws(misfit, harm, luck, waste), -done, cost, line, state)

    # The ways in which a step can turn out

    def _outcomes(self, line: Line, steps: Plan) -> Iterator[Line]:
        (step, _), deeds = steps[0], self._deeds
        restart = Move(line.state.seats[0], START_OVER.verb)
        if type(step.label) is Thread:
            ways = self._handling.outcomes(deeds, line, step.label)
        elif step.label is Halt.GIVEN_UP and not mission_of(line.state).may_start_over:
            run = line.state.values[RUN]
            ways = filter(None, [self.idle(line, lambda later: later.state.values[RUN] > run)])
        elif step.label is Halt.GIVEN_UP:
            ways = filter(None, [deeds.after(line, restart)])
        else:
            line = deeds.ready_to_leave(line)
            line = ((update := update_if_low(line.state)) and deeds.after(line, update)) or line
            ways = filter(None, (deeds.after(line, move) for move in _of_the_group(line, step.label)))
        for way in ways:
            if step.is_last and self._goal(way):
                yield way
            for later in self._settled(way, steps, line):
                if later.state.outcome and step.starts_over and mission_of(later.state).may_start_over:
                    yield from self._settled(deeds.after(later, restart), steps)
                else:
                    yield later

    def idle(self, start: Line, goal: Goal) -> Line | None:
        """The group goes to the same place again and again, or else to another, and does nothing there."""
        places: list[Move] = []
        for place in chain([None], islice(places, _PLACES)):  # they are filled in on the way
            line, stories = next(self._settled(start, ()), None), Counter[Hashable]()
            while line and not line.state.outcome and not goal(line):
                stories[story := self._deeds.key(line.state)] += 1
                if stories[story] > _IDLE_LAPS or stories.total() > _IDLE_STEPS:
                    break
                line = self._deeds.ready_to_leave(line)
                line = ((update := update_if_low(line.state)) and self._deeds.after(line, update)) or line
                moves = _of_the_group(line, None)
                places += [] if places else [one for one in moves[1:] if one.verb == GO.verb]
                moves.sort(key=lambda one: not place or one.arguments != place.arguments)
                line = next(self._settled(self._deeds.after(line, moves[0]), ()), None) if moves else None
            if line and goal(line):
                return line
        return None

    def _settled(self, line: Line | None, steps: Plan, before: Line | None = None) -> Iterator[Line]:
        """On to the next menu at which all stand by."""
        others = list[Iterator[Line]]()
        for later in self._deeds.outcomes(line, is_shy=True):
            if not is_entering(later.state):
                yield from filter(None, [self._deeds.standing_by(later)])
            elif self._may_enter(later, steps, before):
                yield from self._entered(later, steps)
            else:
                others.append(self._entered(later, steps))
        yield from chain(*others)

    def _may_enter(self, line: Line, steps: Plan, before: Line | None) -> bool:
        """Whether all has gone as planned so far."""
        state = self._state_of(line.state)
        if not steps or not state:
            return True
        (step, matters), graph = steps[0], self._graph
        start = self._state_of(before.state) if before and graph.prices else None
        is_dearer = start and graph.spent(start, state) > graph.spent(step.before, step.after)
        return not is_dearer and not graph.misfit(state, step, matters)

    def _entered(self, start: Line, steps: Plan) -> Iterator[Line]:
        """With the cards that are planned next; then with fewer; and then with any."""
        planned, size = _independent(steps[1:], self._graph.amounts), len(start.state.seats)
        matters = {self._graph.variables[slot] for slot in steps[0].matters} if steps else set()
        for most in range(min(len(planned), size), -1, -1):
            own = {card: planned[card] for card in islice(planned, most)}
            misses: _Misses = {}
            for cards in _handouts([*own, *[""] * (size - most)], misses):
                yield from self._reading(start, partial(self._handling.rank, cards, matters), own, misses)
        for _ in range(_AT_RANDOM):
            yield from self._reading(start, lambda state, card: self._rng.random(), planned, {})

    def _reading(
        self, start: Line, rank: Callable[[State, str], float], own: dict[str, PlannedStep], misses: _Misses
    ) -> Iterator[Line]:
        """It notes how well each agent has done with a planned card."""
        line: Line | None = start
        while line and is_entering(line.state):
            # A house rule may let an agent take no card. That is better than the most harmless one.
            ranks = {
                move: rank(line.state, str(move.arguments[0])) if move.arguments else -0.1
                for move in line.state.moves()
            }
            line = self._deeds.after(line, min(ranks, key=ranks.__getitem__))
        held = {seat: line.state.values[HELD + seat] for seat in in_order(start.state)} if line else {}
        readers = {seat: own[card] for seat, card in held.items() if card in own}
        for position, (seat, card) in enumerate(held.items()):
            if line and not line.state.outcome and seat in readers:
                misses[position, card], line = self._nearest(start.state, line, seat, readers)
        if (
            line
            and (line.state.outcome or any(one.step.is_last for one in own.values()))
            and self._goal(line)
        ):
            yield line
        yield from filter(None, [self._deeds.standing_by(line)])

    def _nearest(
        self, arrival: State, start: Line, seat: int, readers: Mapping[int, PlannedStep]
    ) -> tuple[int, Line]:
        """And by how much it misses. The others' dice may fall meanwhile, so those who are done count too."""
        graph, found = self._graph, list[tuple[int, int, Line]]()

        def misses(reader: int, state: State) -> int:
            step, matters = readers[reader]
            slots = matters.intersection(step.changed) - graph.prices
            return sum(graph.misses(step, slot, arrival, state) for slot in slots)

        for line in islice(self._deeds.outcomes(start, seat), _OUTCOMES):
            state = line.state
            if readers[seat].step.is_last or state.outcome:
                if self._goal(line):
                    return 0, line
                continue
            done = [one for one in readers if one not in state.stacks]
            own = misses(seat, state)
            others = sum(misses(one, state) for one in done if one != seat and not state.values[OFFERS + one])
            if not own + others:
                return 0, line
            found.append((own + others, own, line))
        return min(found, key=itemgetter(0), default=(0, _ASTRAY, start))[1:]


def _handouts(cards: Sequence[str], misses: _Misses) -> Iterator[Sequence[str]]:
    """A card for each agent, counted from the captain. Each has each once, and then what has suited best."""
    turns = list(dict.fromkeys((*cards[at:], *cards[:at]) for at in range(len(cards))))
    yield from turns
    best = min(permutations(cards), key=lambda order: sum(misses.get(pair, 0) for pair in enumerate(order)))
    yield from [best] if best not in turns else []


def _of_the_group(line: Line, label: Label) -> list[Move]:
    moves = [move for move in line.state.moves() if move.verb in ("leave", "next", GO.verb)]
    return [move for move in moves if type(label) is not Location or move.arguments == (label.name,)]


def _independent(steps: Plan, amounts: frozenset[Slot]) -> dict[str, PlannedStep]:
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
            (one.reads - amounts).intersection(step.changed)
            or (step.reads - amounts).intersection(one.changed)
            for one in earlier
        ):
            break
        found[thread.card] = planned
    return found
