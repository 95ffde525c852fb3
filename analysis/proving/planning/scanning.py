"""Search many states at once for a thrifty way to a goal, where time is short or a single dive goes astray.

Unlike the graph, it knows which cards are free on entering, and that everyone has to take one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from math import inf
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ....runtime.missions.exploring import EXPLORE
from ....runtime.missions.locations import Location
from ..diagrams.space import numbers_in
from ..sketch.legs import Post, Target
from ..sketch.threads import Thread
from ..tracing.program import Halt
from .estimating import Estimate, ValueFact
from .frontiers import Candidate, Frontier
from .gauging import Gauge
from .graph import Label, StoryState, StoryStep, is_the_transition
from .packing import Change, Changes, Packed
from .problem import Plan, Problem

# What each is worth, by the gauge's measure. A use may cost magic, of which no plan knows.
_ROUND, _CRYSTAL, _USE, _AWKWARD = 1, 0.5, 3, 24
_SIDE_EFFECT = 1 / 64  # for each bit that a step changes. Of two like steps, the quieter is the likelier
_MOST_RUNS = 4
_STATES_PER_ESTIMATE = 150  # that take about as long

_Key: TypeAlias = tuple[Target, Packed, int | None]  # the bits that can matter, and the cards that are owed


class Manner(NamedTuple):
    frontier: Callable[[int, int], Frontier[_Node]]
    width: int
    patience: int
    haste: int  # what a unit of time is worth, by the gauge's measure


class _Visit(NamedTuple):
    free: int  # explorations
    agents: int = 0  # that have yet to take a card on entering
    unread: frozenset[Changes] = frozenset()  # the cards that they can take
    harmless: frozenset[Changes] = frozenset()
    arrival: Packed = 0


class _Node(NamedTuple):
    post: Target
    state: Packed
    time: int  # that is left
    cost: float = 0  # beside the time
    visit: _Visit | None = None  # unless the group has just arrived
    parent: _Node | None = None
    changes: Changes | None = None

    def way(self) -> list[_Node]:
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


class Scan:
    def __init__(
        self, problem: Problem, start: StoryState, reserve: int, risks: Mapping[Label, int], *, hoards: bool
    ) -> None:
        """So much time is to be left over. `risks` says what each card's check counts for."""
        self._problem, self._start, self._packing = problem, start, (packing := problem.packing)
        graph, countdown, program = problem.graph, packing.countdown, problem.graph.sketch.program
        self._house, self._size = program.link.mission.house, graph.size_at(start)
        self._free = program.link.mission.allowances[self._size].free_explorers
        self._risks, self._trouble = risks, cache(self._trouble_of)
        self._hoards = hoards
        self.spare = 0  # the time that its latest plan leaves
        self._root = _Node(start.post, packing.pack(start), graph.time_left(start), visit=_Visit(0))
        self._frozen = [*problem.frozen, *([countdown.slot] if countdown and countdown.is_uniform else [])]
        self._gauge, self._flags = cache(self._gauge_for), ~packing.bits(graph.amounts)
        self._relevant: Packed = 0  # the bits that can matter to what is sought in the run in hand
        self._lasting = graph.slots_of(graph.sketch.lasting)
        self._removal = packing.bits(graph.slots_of([graph.sketch.agents.is_short]))
        self._kept = packing.bits(self._lasting)
        self._least_time = 1 + reserve if countdown and not problem.terms.sparing else -inf
        self._most_time = len(graph.values[countdown.slot]) - 1 if countdown else 0
        price = EXPLORE.cost(self._house)
        is_time = countdown and price.what and price.what.name == graph.variables[countdown.slot].name
        self._price = (max(0, min(price.die.faces)) if price.die else price.amount) if is_time else 0

    def plan(self, manner: Manner) -> Plan | None:
        """Where one run is not enough, it goes for what is kept for the next."""
        start: _Node | None = self._root
        for _ in range(_MOST_RUNS if self._problem.restarts else 1):
            if not start:
                break
            nodes = self._search(start, self._gauge(start), manner)
            if nodes and type(nodes[-1].post) is not Post:
                way = self._trimmed(nodes[-1].way())
                self.spare = way[-1].time
                return self._as_a_plan(way)
            if errands := self._problem.restarts and self._errands(start):
                nodes = [*self._search(start, self._gauge(start, errands), manner), *nodes]
            start = self._in_the_next_run(nodes, start) if self._problem.restarts else None
        return None

    def _gauge_for(self, start: _Node, errands: Sequence[ValueFact] = ()) -> Gauge:
        state = self._packing.unpack(start.post, start.state)
        return Gauge(self._problem, state, self._frozen, self._risks, errands, hoards=self._hoards)

    def _estimate(self, node: _Node) -> Estimate | None:
        return self._problem.estimate(self._packing.unpack(node.post, node.state))

    def _errands(self, start: _Node) -> tuple[ValueFact, ...]:
        """What can be kept, and is more than a means to another such thing."""
        subgoals = estimate.subgoals if (estimate := self._estimate(start)) else []
        facts = [one.fact for one in subgoals if one.fact and one.fact.slot in self._lasting]
        numbers = list(self._packing.unpack(start.post, start.state).numbers)
        for slot, mask in facts:
            numbers[slot] = numbers_in(mask)[0]
        later = self._problem.estimate(StoryState(start.post, tuple(numbers)))
        return tuple([one for one in facts if not later or one in later.keeps] or facts)

    def _search(self, start: _Node, gauge: Gauge, manner: Manner) -> list[_Node]:
        """All that it has gone on from. The last is at the goal, if any is."""
        nodes, self._relevant = [start], self._packing.bits(gauge.slots)
        cheapest, kept = dict[_Key, float](), list[_Node]()
        frontier = manner.frontier(manner.width, manner.patience)
        while nodes and (frontier.nearest or not gauge.has_errands):
            self._problem.graph.space.budget.check()
            children: dict[_Key, _Node] = {}
            for node in nodes:
                for child in self._children(node, self._packing.changes_at(node.post)):
                    post, state, time, cost, visit, _, _ = child
                    key = post, state & self._relevant, self._owed(visit) if visit else None
                    if (total := cost - manner.haste * time) < cheapest.get(key, inf):
                        cheapest[key], children[key] = total, child
            if arrived := [one for one in children.values() if type(one.post) is not Post]:
                return [min(arrived, key=lambda one: (-one.time, one.cost))]
            nodes = frontier.onward(self._hopeful(children, gauge, manner.haste))
            kept += nodes
        return kept

    def _hopeful(self, children: Mapping[_Key, _Node], gauge: Gauge, haste: int) -> list[Candidate[_Node]]:
        self._problem.work += 1 + len(children) // _STATES_PER_ESTIMATE
        nodes = children.values()
        distances = gauge.distances([one.post for one in nodes], [one.state for one in nodes])
        return [
            Candidate(node, distance, node.cost - haste * node.time, (post, owed), node.time, facts)
            for ((post, facts, owed), node), distance in zip(children.items(), distances, strict=True)
            if distance is not None
        ]

    def _in_the_next_run(self, nodes: Sequence[_Node], start: _Node) -> _Node | None:
        """From the first of these to have kept what helps most. None, if that is no help."""
        firsts = {one.state & self._kept: one for one in reversed([start, *nodes])}
        afresh = [
            child._replace(cost=0, visit=_Visit(0))
            for node in firsts.values()
            for child in self._children(node, [self._packing.changes(node.post, Halt.GIVEN_UP)])
        ]
        distances = (
            (estimate.distance, one) for one in (start, *afresh) if (estimate := self._estimate(one))
        )
        _, best = min(distances, key=itemgetter(0), default=(0, start))
        return None if best is start else best

    # Steps

    def _children(self, node: _Node, options: Sequence[Changes]) -> Iterator[_Node]:
        """The transition is passed through at once."""
        post, state, time, cost, visit, _, _ = node
        visit = visit or self._arrival(node)
        is_owed, packing = self._owed(visit), self._packing
        for changes in options:
            if not (outcomes := changes.at(state)):
                continue
            later, price, more = self._after(visit, changes, state)
            if is_owed and not (later and later.arrival):
                continue
            before = 0 if changes.label is Halt.GIVEN_UP else time
            for change in outcomes:
                flips, target, its_time, trouble = (
                    change.flips,
                    change.target,
                    change.time,
                    self._trouble(change),
                )
                if (
                    left := min(self._most_time, before - price - its_time)
                ) >= self._least_time and trouble < inf:
                    after = packing.at_the_hour(state ^ flips, left) if packing.has_hours else state ^ flips
                    child = _Node(target, after, left, cost + more + trouble, later, node, changes)
                    if changes.label is None and is_the_transition(target) and not is_the_transition(post):
                        yield from self._children(child, self._packing.changes_at(target))
                    else:
                        yield child

    def _trouble_of(self, change: Change) -> float:
        """That a real game may have with it."""
        problem, removes = self._problem, bool(change.flips & ~change.example & self._removal)
        risk = _SIDE_EFFECT * change.flips.bit_count() + _AWKWARD * removes
        risk += self._risks.get(change.label, 0) * change.has_a_check
        if not problem.has_given_trouble(change.label):
            return risk
        step = self._packing.step_of(change)
        if problem.is_banned(step):
            return inf
        return _AWKWARD * problem.is_awkward(step) + risk

    def _arrival(self, node: _Node) -> _Visit:
        def is_harmless(change: Change) -> bool:
            return not change.flips & self._relevant and change.time <= 0 and change.target == node.post

        options = self._packing.changes_at(node.post)
        cards = [
            one for one in options if type(one.label) is Thread and one.label.card and one.at(node.state)
        ]
        harmless = [one for one in cards if any(map(is_harmless, one.at(node.state)))]
        return _Visit(self._free, self._size, frozenset(cards), frozenset(harmless), node.state)

    def _owed(self, visit: _Visit) -> int:
        """How many agents have yet to take a card that changes something."""
        if not visit.agents or self._house.may_stand_back or (self._house.sharing and visit.harmless):
            return 0
        return max(0, min(visit.agents, len(visit.unread)) - len(visit.harmless & visit.unread))

    def _after(self, visit: _Visit, changes: Changes, state: Packed) -> tuple[_Visit | None, int, float]:
        """What is left of the visit after that step, and the step's price in time and beside that."""
        label, (free, agents, unread, harmless, arrival) = changes.label, visit
        if type(label) is not Thread:
            return None, 0, _ROUND * (label is not None)
        if agents and changes in unread and not (state ^ arrival) & changes.bearing & self._flags:
            return _Visit(free, agents - 1, unread - {changes}, harmless, arrival), 0, 0
        if free and label.card:
            return _Visit(free - 1), 0, 0
        return _Visit(free), self._price * bool(label.card), _CRYSTAL if label.card else _USE

    # A way that has been found

    def _trimmed(self, way: list[_Node]) -> list[_Node]:
        """Without each deed and each round that it can do without."""
        for at in reversed(range(1, len(way) - 1)):
            changes, onward = way[at].changes, at + 1
            label = changes.label if changes else None
            if type(label) is Location:
                journeys = (
                    later for later in range(onward, len(way)) if way[later - 1].post == way[at - 1].post
                )
                onward = next(journeys, len(way))
            if label and onward < len(way) and (fewer := self._followed(way[at - 1], way[onward:])):
                way = fewer.way() if fewer.time >= way[-1].time else way
        return way

    def _followed(self, node: _Node, way: Sequence[_Node]) -> _Node | None:
        """The same steps from another state, as long as they change the same things."""
        steps = [one for one in way if not is_the_transition(one.post) or one is way[-1]]
        for old in steps:
            assert old.parent
            first = old.parent if is_the_transition(old.parent.post) and old.parent.parent else old
            assert first.parent and first.changes
            if first.parent.post != node.post:
                return None
            wanted = node.state ^ old.state ^ first.parent.state
            ways = [one for one in self._children(node, [first.changes]) if one.post == old.post]
            if not ways:
                return None
            node = min(ways, key=lambda one: self._mismatch(one, wanted, old))
        return node

    def _mismatch(self, node: _Node, flags: Packed, old: _Node) -> tuple[int, int, int]:
        return (
            ((node.state ^ flags) & self._flags).bit_count(),
            -node.time,
            (node.state ^ old.state).bit_count(),
        )

    def _as_a_plan(self, way: Sequence[_Node]) -> Plan | None:
        """With each step at its cheapest, as the graph has it."""
        state, steps, packing, graph = self._start, list[StoryStep](), self._packing, self._problem.graph
        for node in way[1:]:
            assert node.changes
            ways = self._problem.steps_from(state, node.changes.label)
            there = (one for one in ways if one.after.post == node.post)
            if not (
                same := [
                    one for one in there if not (packing.pack(one.after) ^ node.state) & packing.timeless
                ]
            ):
                return None
            step = max(same, key=lambda one: graph.time_left(one.after))
            steps.append(
                graph.delayed(step, graph.time_left(step.after) - node.time) if packing.has_hours else step
            )
            state = steps[-1].after
        return self._problem.as_a_plan(steps)
