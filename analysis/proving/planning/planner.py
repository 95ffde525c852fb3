"""Search the story's states for a way to a goal.

It dives along what the estimate calls for, also where that seems to lead away. After each dive that fails it
takes up another point: the nearest to the goal, and any at all, in turn.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count, islice, pairwise, starmap
from random import Random
from typing import NamedTuple, TypeAlias

from ....runtime.common.endings import Ending
from ....runtime.missions.locations import Location
from ....runtime.missions.travel import WHERE_TO
from ..sketch.legs import Post
from ..sketch.reach import Terms
from ..sketch.threads import Arc, Thread
from ..tracing.outline import Here
from ..tracing.program import Halt
from .estimating import Aversions, Estimate, Estimator, Fact, Inference, Subgoal
from .graph import Label, Slot, StoryGraph, StoryState, StoryStep, by_source, label_of

_ALTERNATIVES = 3  # ways for one deed to turn out, that are tried
_STEPS_PER_EFFORT = _EFFORT_PER_SUBGOAL = 8
_TRIMMINGS = 30
_LEEWAY = 2  # subgoals that a journey may add, as where people keep hours
_PATIENCE = 7  # steps in a row that serve no subgoal: a little over two rounds


class PlannedStep(NamedTuple):
    step: StoryStep
    matters: frozenset[Slot]  # what the later steps read


Plan: TypeAlias = Sequence[PlannedStep]


class _Progress(NamedTuple):
    gained: frozenset[Fact] = frozenset()  # in this run
    idle: int = 0  # steps since the last gain


_NO_PROGRESS = _Progress()


@dataclass(eq=False)
class _Node:
    state: StoryState
    estimate: Estimate
    step: StoryStep | None = None
    parent: _Node | None = None
    progress: _Progress = _NO_PROGRESS
    tries: int = 0
    children: Iterator[_Node] = field(default_factory=lambda: iter(()))


class Planner:
    """`goals` are the arcs that lead to one. It looks at `effort` states in all, or more for a long way."""

    def __init__(
        self, graph: StoryGraph, estimator: Estimator, goals: Sequence[Arc], terms: Terms, effort: int
    ) -> None:
        self.graph, self.terms, self._estimator, self._effort = graph, terms, estimator, effort
        self._restarts = terms.restarting and bool(graph.restarts)
        restarts = [*graph.last_of_a_run, *graph.restarts] if self._restarts else []
        self._arcs = by_source([*goals, *graph.onward, *restarts])
        self._conditions = cache(lambda: {estimator.goal_of(arc) for arc in goals})
        self._steps = cache(lambda state, label: list(graph.steps_from(state, label, self._arcs)))
        self._rng, self._reserve, self._longest = Random(0), 0, 0
        self._seen: set[StoryState] = set()
        self._shunned: set[Inference] = set()  # they have been tried in vain
        self._barred: set[Inference] = set()  # no real game seems able to do them
        self._is_for_an_ending = any(isinstance(arc.target, Ending) for arc in goals)
        self._frozen: set[Slot] = set()
        self._postponed: set[Label] = set()  # they have set the goal back
        self._banned: set[Hashable] = set()

    def estimate(self, state: StoryState) -> Estimate | None:
        return self._estimator.estimate(
            state,
            self._conditions(),
            Aversions(self._shunned, self._barred, self._frozen),
            restarts=self._restarts,
        )

    def ban(self, step: StoryStep) -> None:
        """No real game seems able to make it."""
        self._banned.add(self._likeness(step))
        if type(step.label) is Thread and (estimate := self.estimate(step.before)):
            node, others = _Node(step.before, estimate), self._steps_from(step.before, step.label)
            left = {fact for one in others for fact in (*self._served(node, one), *[None] * one.is_last)}
            own = (one for one in estimate.subgoals if one.is_ready and one.arc.thread is step.label)
            self._barred |= {one.inference for one in own if one.fact not in left}

    def _likeness(self, step: StoryStep) -> Hashable:
        old, new, amounts = step.before.numbers, step.after.numbers, self.graph.amounts
        changes = [] if step.is_last else step.changed
        return (
            step.label,
            step.after.post,
            *((slot, new[slot] - old[slot] * (slot in amounts)) for slot in changes),
        )

    def _steps_from(self, state: StoryState, label: Label) -> list[StoryStep]:
        steps: list[StoryStep] = self._steps(state, label)
        self._effort -= len(steps) // _STEPS_PER_EFFORT
        return [one for one in steps if self._likeness(one) not in self._banned] if self._banned else steps

    def followed(self, plan: Plan, state: StoryState) -> Plan | None:
        """The same deeds from another state, but for those that are done, if they still come to the goal."""
        steps = list[StoryStep]()
        for planned, matters in plan:
            if planned.before.post != state.post:
                return None
            if planned.before == state and not self._banned:
                steps.append(planned)
                state = planned.after
                continue
            ways = [
                one for one in self._steps_from(state, planned.label) if one.after.post == planned.after.post
            ]
            if type(planned.label) is Thread and planned.after.post == state.post:
                ways.insert(0, planned._replace(before=state, after=state))
            if not ways:
                return None
            target = self._transposed(planned, state)
            step = min(ways, key=lambda one: self.graph.difference(one.after.numbers, target, matters))
            steps += [step] if step.after != state else []
            state = step.after
        return self._as_a_plan(steps) if steps and steps[-1].is_last else None

    def _transposed(self, step: StoryStep, state: StoryState) -> list[int]:
        """What it would make of that state."""
        old, new, numbers = step.before.numbers, step.after.numbers, list(state.numbers)
        for slot in step.changed:
            is_relative = slot in self.graph.amounts and not step.starts_over
            numbers[slot] = new[slot] + (numbers[slot] - old[slot]) * is_relative
        return numbers

    def _as_a_plan(self, steps: Sequence[StoryStep]) -> Plan:
        plan, matters = list[PlannedStep](), frozenset[Slot]()
        for step in reversed(steps):
            plan.append(PlannedStep(step, matters))
            matters |= step.reads - self.graph.unheeded
        return plan[::-1]

    def essence(self, state: StoryState, unknown: Collection[Slot]) -> list[Slot] | None:
        return self._estimator.essence(state, self._conditions(), unknown)

    def blunders(self, state: StoryState) -> Iterator[StoryState]:
        """Where no goal can follow any more, after one deed here or at the end of one journey."""
        if (estimate := self.estimate(state)) is None:
            return
        assert type(state.post) is Post
        labels = self.graph.labels(state.post)
        arrivals = [
            one.after
            for label in labels
            if type(label) is Location
            for one in self._steps_from(state, label)[:1]
        ]
        for start in (state, *arrivals):
            for label in self.graph.labels(start.post) if type(start.post) is Post else ():
                for step in () if label in self._postponed else self._steps_from(start, label):
                    is_a_loss = not step.is_last and not all(
                        fact.holds(step.after) for fact in estimate.keeps
                    )
                    if is_a_loss and step.after not in self._seen:
                        self._seen.add(step.after)
                        if self.estimate(step.after) is None:
                            self._postponed.add(label)
                            yield step.after
                            break

    # The search

    def plan_for_anyone(self, start: StoryState) -> Plan | None:
        """A way to an ending that counts on no host, so that it serves the other parties too."""
        if not self._is_for_an_ending:
            return None
        party = self.graph.slots_of(self.graph.sketch.agents.party.values())
        numbers = tuple(
            self.graph.initial[at] if at in party else one for at, one in enumerate(start.numbers)
        )
        plan = self.plan(start._replace(numbers=numbers), reserve=self._effort * 3 // 4)
        return plan and self.followed(plan, start)

    def plan(self, start: StoryState, reserve: int = 0) -> Plan | None:
        """It leaves that much of the effort. A trap or a claim often needs things to stay as they are."""
        if not self._is_for_an_ending and self._freeze(start):
            plan = self._search(start, (self._effort + reserve) // 2)
            self._frozen.clear()
            if plan:
                return plan
        return self._search(start, reserve)

    def _freeze(self, start: StoryState) -> bool:
        """Returns whether the estimate would otherwise change something that it also needs as it is."""
        while estimate := self.estimate(start):
            changed = {fact.slot for one in estimate.subgoals for fact in one.inference.gives}
            clashes = changed.intersection(fact.slot for fact in estimate.keeps) - self.graph.amounts
            if not any(map(partial(self._can_freeze, start), sorted(clashes - self._frozen))):
                break
        return bool(self._frozen)

    def _can_freeze(self, start: StoryState, slot: Slot) -> bool:
        self._frozen.add(slot)
        if not (is_possible := bool(self.estimate(start))):
            self._frozen.remove(slot)
        return is_possible

    def _search(self, start: StoryState, reserve: int) -> Plan | None:
        self._seen.clear()
        self._reserve = reserve
        nodes = [root] if (root := self._node(start)) else []
        if root and root.estimate.distance > self._longest:
            self._effort += _EFFORT_PER_SUBGOAL * (root.estimate.distance - self._longest)
            self._longest = root.estimate.distance
        for dive in count():
            if not nodes or self._effort <= self._reserve:
                break
            if dive % 2:
                distance = self._rng.choice(sorted({one.estimate.distance for one in nodes}))
                node = self._rng.choice([one for one in nodes if one.estimate.distance == distance])
            else:
                node = min(nodes, key=lambda one: one.estimate.distance + one.estimate.shortfall + one.tries)
            node.tries += 1
            if last := self._dive(node, nodes):
                return self._trimmed([*_ancestors(last)][::-1])
        return None

    def _trimmed(self, nodes: Sequence[_Node]) -> Plan:
        """Without the deeds and the rounds that brought nothing, as far as it can do without them."""
        steps = [one.step for one in nodes if one.step]
        idle = {one.step for one in nodes if one.step and one.progress.idle and not one.step.is_last}
        journeys = [at for at, step in enumerate(steps) if type(step.label) is Location]
        parts = [range(at, at + 1) for at, step in enumerate(steps) if type(step.label) is Thread]
        parts += starmap(range, pairwise(journeys))
        plan, dropped = self._as_a_plan(steps), set[int]()
        whole = plan
        for part in [one for one in parts if all(steps[at] in idle for at in one)][-_TRIMMINGS:]:
            fewer = [one for at, one in enumerate(whole) if at not in dropped and at not in part]
            if shorter := self.followed(fewer, nodes[0].state):
                plan, dropped = shorter, dropped.union(part)
        return plan

    def _dive(self, node: _Node, nodes: list[_Node]) -> _Node | None:
        while self._effort > self._reserve:
            if (child := next(node.children, None)) is None:
                nodes.remove(node)
                return None
            if child.step and child.step.is_last:
                return child
            if child.progress.idle > _PATIENCE and (child := self._otherwise(child)) is None:
                return None
            nodes.append(node := child)
        return None

    def _otherwise(self, node: _Node) -> _Node | None:
        """Back to where it last got on, to do without what it has since been trying."""
        *idle, last = islice(_ancestors(node), node.progress.idle + 1)
        visited = {one.state.post.here for one in idle if type(one.state.post) is Post} | {None}
        tried = {
            one.inference
            for some in idle
            for one in some.estimate.subgoals
            if one.is_ready and _place(one) in visited
        }
        if tried <= self._shunned:
            return None
        self._shunned |= tried
        self._seen.clear()
        return self._node(last.state, last.step, last.parent, last.progress)

    def _node(
        self,
        state: StoryState,
        step: StoryStep | None = None,
        parent: _Node | None = None,
        progress: _Progress = _NO_PROGRESS,
    ) -> _Node | None:
        """`None` if it is known, or hopeless."""
        if step and step.is_last:
            return _Node(state, Estimate(0, 0, [], []), step, parent)
        if state in self._seen:
            return None
        self._seen.add(state)
        self._effort -= 1
        if (estimate := self.estimate(state)) is None:
            return None
        node = _Node(state, estimate, step, parent, progress)
        node.children = self._children(node)
        return node

    def _children(self, node: _Node) -> Iterator[_Node]:
        """The most promising first."""
        setbacks = list[_Node]()
        for label in self._helpful(node):
            steps = self._ranked(node, label)
            steps = [
                one for one in steps if type(label) is not Thread or one.is_last or self._served(node, one)
            ]
            for child in self._nodes(node, steps):
                if child.estimate.distance <= node.estimate.distance + _LEEWAY * (type(label) is not Thread):
                    yield child
                    break
                setbacks.append(child)
            else:
                self._postponed |= {label} if label else set()
        yield from sorted(setbacks, key=lambda one: one.estimate.distance)
        assert type(node.state.post) is Post
        labels = self.graph.labels(node.state.post)
        labels += [Halt.GIVEN_UP] if self._restarts else []
        for label in self._rng.sample(labels, len(labels)):
            yield from self._nodes(node, self._ranked(node, label))

    def _nodes(self, parent: _Node, steps: Sequence[StoryStep]) -> Iterator[_Node]:
        for step in steps[:_ALTERNATIVES]:
            if node := self._node(step.after, step, parent, self._progress(parent, step)):
                yield node

    def _progress(self, parent: _Node, step: StoryStep) -> _Progress:
        """To get again what it has had before is none, unless that is more of an amount."""
        if step.starts_over:
            return _NO_PROGRESS
        gained, idle = parent.progress
        new = self._served(parent, step).keys() - gained
        return _Progress(
            gained.union(one for one in new if one.slot not in self.graph.amounts), 0 if new else idle + 1
        )

    def _helpful(self, node: _Node) -> Iterator[Label]:
        post, subgoals = node.state.post, node.estimate.subgoals
        assert type(post) is Post and post.point
        ready = [one for one in subgoals if one.is_ready]
        kept = {fact.slot for fact in node.estimate.keeps} - self.graph.amounts
        urgent = [
            one for one in ready if not self._is_postponed(one) and not (one.fact and one.fact.slot in kept)
        ]
        if not subgoals:
            yield Halt.GIVEN_UP
        elif post.point.question is WHERE_TO:
            # Where more will be to do later, it can wait.
            later = {_place(one) for one in subgoals if not one.is_ready}
            ready.sort(key=lambda one: (one not in urgent, _place(one) in later))
            yield from dict.fromkeys(map(_place, ready))
            if any(_place(one) is None for one in ready):  # any journey will do
                yield from dict.fromkeys([*map(_place, subgoals), *self.graph.labels(post)])
        else:
            is_a_visit = post == self.graph.sketch.rooms[post.here].menu
            own = [one for one in ready if one.arc.thread and is_a_visit and _place(one) is post.here]
            can_wait = [one for one in own if one.fact and one.fact.slot in kept]
            yield from dict.fromkeys(one.arc.thread for one in own if one not in can_wait)
            if not own or any(one not in own for one in urgent):
                yield None
            yield from dict.fromkeys(one.arc.thread for one in can_wait)

    def _is_postponed(self, subgoal: Subgoal) -> bool:
        return not self._postponed.isdisjoint((subgoal.arc.thread, _place(subgoal)))

    def _ranked(self, node: _Node, label: Label) -> list[StoryStep]:
        """By how much they serve, how little they spoil, and how little else they change."""
        state, keeps = node.state, node.estimate.keeps

        def rank(step: StoryStep) -> tuple[bool, bool, int, int, float]:
            lost = sum(not fact.holds(step.after) for fact in keeps)
            change = self.graph.difference(state.numbers, step.after.numbers, step.changed)
            return not step.is_last, step.starts_over, -sum(self._served(node, step).values()), lost, change

        steps = self._steps_from(state, label)
        return sorted(steps, key=rank) if len(steps) > 1 else steps

    def _served(self, node: _Node, step: StoryStep) -> dict[Fact, int]:
        """The subgoals that it does or comes nearer to, and by how much."""
        old, new, served = step.before, step.after, dict[Fact, int]()
        for _, _, fact, _ in node.estimate.subgoals:
            if fact and old.numbers[fact.slot] != new.numbers[fact.slot]:
                is_an_amount = fact.slot in self.graph.amounts
                served[fact] = fact.distance(old) - fact.distance(new) if is_an_amount else fact.holds(new)
        return {fact: gain for fact, gain in served.items() if gain > 0}


def _place(subgoal: Subgoal) -> Here:
    source, label = subgoal.arc.source, label_of(subgoal.arc)
    return label if type(label) is Location else source.here if type(source) is Post else None


def _ancestors(node: _Node | None) -> Iterator[_Node]:
    while node:
        yield node
        node = node.parent
