"""The ways in which a planned step can turn out in a real game, each as far as the next menu."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache, partial
from itertools import chain, islice, permutations
from operator import itemgetter
from random import Random
from typing import TypeAlias

from ....runtime import Move, State
from ....runtime.missions.agents import OFFERS, in_order
from ....runtime.missions.locations import OPEN, Location
from ....runtime.missions.mission import START_OVER
from ....runtime.missions.rules import mission_of
from ....runtime.missions.travel import GO
from ..games.deeds import Deeds, is_entering
from ..games.lines import Goal, Line, is_in_a_later_run
from ..games.routine import update_if_low
from ..sketch.reach import Terms
from ..sketch.threads import Thread
from ..tracing.program import Halt
from .graph import Label, Slot, StoryGraph
from .handling import Handling
from .problem import Plan, PlannedStep

MOST_OUTCOMES = 24  # that are looked at, of one step
FURTHER = 3  # that are looked at, after one that only takes too long
LATE = 0.01  # what that counts for, beside another miss
ASTRAY = 1_000  # the misfit of a game that stands elsewhere than planned

_AT_RANDOM = 2  # ways to enter
_PLACES, _IDLE_LAPS = 4, 3  # to let time run out: the places to try, and the rounds that may change nothing
_IDLE_STEPS, _LUCKS = 1_500, 4

_Misses: TypeAlias = dict[tuple[int, str], float]  # by an agent's position and their card


class Idling(Enum):
    """A group that roams goes wherever it has been least often. Harshly, it is hurt wherever it can be."""

    IN_ONE_PLACE, ROAMING, HARSHLY = range(3)


class Outcomes:
    def __init__(
        self, deeds: Deeds, handling: Handling, graph: StoryGraph, terms: Terms, goal: Goal, rng: Random
    ) -> None:
        self._deeds, self._handling, self._graph, self._goal, self._rng = deeds, handling, graph, goal, rng
        self.state_of = lru_cache(MOST_OUTCOMES)(partial(graph.state_of, terms=terms))

    def of(self, line: Line, steps: Plan) -> Iterator[Line]:
        (step, _), deeds = steps[0], self._deeds
        restart = Move(line.state.seats[0], START_OVER.verb)
        if type(step.label) is Thread:
            ways = self._handling.outcomes(deeds, line, step.label)
        elif step.label is Halt.GIVEN_UP and not mission_of(line.state).may_start_over:
            ways = filter(None, [self.idle(line, partial(is_in_a_later_run, line))])
        elif step.label is Halt.GIVEN_UP:
            ways = filter(None, [deeds.after(line, restart)])
        else:
            line = self._ready(line)
            ways = filter(None, (deeds.after(line, move) for move in of_the_group(line, step.label)))
        for way in ways:
            if step.is_last and self._goal(way):
                yield way
            for later in self.settled(way, steps, line):
                if later.state.outcome and step.starts_over and mission_of(later.state).may_start_over:
                    yield from self.settled(deeds.after(later, restart), steps)
                else:
                    yield later

    def idle(self, start: Line, goal: Goal, manner: Idling = Idling.IN_ONE_PLACE) -> Line | None:
        """The group goes to one place again and again, or else to another, and does nothing there."""
        places = [
            one.name for one in self._graph.sketch.rooms if one and start.state.values[one.status] == OPEN
        ]
        for place in [""] if manner is not Idling.IN_ONE_PLACE or not places else places[:_PLACES]:
            line, stories, visits = (
                next(self.settled(start, ()), None),
                Counter[Hashable](),
                Counter[Hashable](),
            )
            visits[place,] = -_IDLE_STEPS
            while line and not line.state.outcome and not goal(line) and stories.total() < _IDLE_STEPS:
                stories[story := self._deeds.key(line.state)] += 1
                line = self._onward(line, visits, manner) if stories[story] <= _IDLE_LAPS else None
            if line and goal(line):
                return line
        return None

    def _onward(self, line: Line, visits: Counter[Hashable], manner: Idling) -> Line | None:
        """One step of the group's, with the luck that takes most time, or does most harm."""
        line = self._ready(line)
        if not (move := min(of_the_group(line, None), key=lambda one: visits[one.arguments], default=None)):
            return None
        visits[move.arguments] += 1
        ways, before = self._deeds.outcomes(self._deeds.after(line, move), is_shy=True), line.state
        if manner is Idling.HARSHLY:
            worst = max(ways, key=lambda one: self._handling.harm(before, one.state), default=None)
        else:
            worst = min(islice(ways, _LUCKS), key=lambda one: self._graph.time_in(one.state), default=None)
        return next(self.settled(worst, ()), None)

    def _ready(self, line: Line) -> Line:
        line = self._deeds.ready_to_leave(line)
        update = None if line.state.outcome else update_if_low(line.state)
        return (update and self._deeds.after(line, update)) or line

    def settled(self, line: Line | None, steps: Plan, before: Line | None = None) -> Iterator[Line]:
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
        state = self.state_of(line.state)
        if not steps or not state:
            return True
        (step, matters), graph = steps[0], self._graph
        start = self.state_of(before.state) if before and graph.prices else None
        is_dearer = start and graph.spent(start, state) > graph.spent(step.before, step.after)
        return not is_dearer and not graph.misfit(state, step, matters)

    def _entered(self, start: Line, steps: Plan) -> Iterator[Line]:
        """With the cards that are planned next; then with fewer; and then with any."""
        planned, size = independent(steps[1:], self._graph.amounts), len(start.state.seats)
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
        held = dict.fromkeys(in_order(start.state), "")  # a card may leave its reader's hand before it asks
        while line and is_entering(line.state):
            # A house rule may let an agent take no card. That is better than the most harmless one.
            ranks = {
                move: rank(line.state, str(move.arguments[0])) if move.arguments else -0.1
                for move in line.state.moves()
            }
            taking = min(ranks, key=ranks.__getitem__)
            held[line.state.seat_numbers[taking.seat]] = "".join(map(str, taking.arguments))
            line = self._deeds.after(line, taking)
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
    ) -> tuple[float, Line]:
        """And by how much it misses. The others' dice may fall meanwhile, so those who are done count too."""
        graph, found = self._graph, list[tuple[float, int, float, Line]]()

        (step, matters), changed = readers[seat], (one.step.changed for one in readers.values())
        assert type(step.label) is Thread
        kept = (matters & graph.touched_by[step.label]).difference(graph.prices, *changed)
        spared = [(slot, observe) for slot in kept if (observe := graph.variables[slot].observe)]

        def misses(reader: int, state: State) -> float:
            step, matters = readers[reader]
            slots = matters.intersection(step.changed) - graph.prices
            missed = [slot for slot in slots if graph.misses(step, slot, arrival, state)]
            missed += [
                slot for slot, observe in spared if reader == seat and observe(state) != observe(start.state)
            ]
            return sum(LATE if slot in graph.clock else 1 for slot in missed)

        for line in islice(self._deeds.outcomes(start, seat), MOST_OUTCOMES):
            if any(total < 1 for total, *_ in found[:-FURTHER]):
                break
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
            found.append((own + others, -graph.time_in(state), own, line))
        return min(found, key=itemgetter(0, 1), default=(0, 0, ASTRAY, start))[2:]


def _handouts(cards: Sequence[str], misses: _Misses) -> Iterator[Sequence[str]]:
    """A card for each agent, counted from the captain. Each has each once, and then what has suited best."""
    turns = list(dict.fromkeys((*cards[at:], *cards[:at]) for at in range(len(cards))))
    yield from turns
    best = min(permutations(cards), key=lambda order: sum(misses.get(pair, 0) for pair in enumerate(order)))
    yield from [best] if best not in turns else []


def of_the_group(line: Line, label: Label) -> list[Move]:
    moves = [move for move in line.state.moves() if move.verb in ("leave", "next", GO.verb)]
    return [move for move in moves if type(label) is not Location or move.arguments == (label.name,)]


def independent(steps: Plan, amounts: frozenset[Slot]) -> dict[str, PlannedStep]:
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
