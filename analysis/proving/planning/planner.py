"""Search the story's states for a way to a goal.

It dives along what the estimate calls for, also where that seems to lead away. After each dive that fails it
takes up another point: the nearest to the goal, and any at all, in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice, pairwise, starmap
from random import Random
from typing import NamedTuple

from ....runtime.missions.locations import Location
from ....runtime.missions.travel import WHERE_TO
from ..sketch.legs import Post
from ..sketch.threads import Thread
from ..tracing.program import Halt
from .descent import Descent
from .estimating import Estimate, Inference, Subgoal, ValueFact
from .frontiers import Beam, Novelty
from .graph import Label, StoryState, StoryStep
from .problem import Plan, Problem
from .scanning import Manner, Scan

EFFORT, GREAT_EFFORT = 600, 3_000  # estimates for one game

_ALTERNATIVES = 3  # ways for one deed to turn out, that are tried
_EFFORT_PER_SUBGOAL = 8
_BRIEF, _BRIEF_PER_SUBGOAL = 150, 4  # estimates, for the dives that come before a scan
_LONG_WAY = 25  # subgoals
_PRECAUTIONS = 8
NARROW = Manner(Beam, width=24, patience=16, haste=4)
_WIDE = Manner(Beam, width=56, patience=16, haste=3)
_BROAD = Manner(Novelty, width=24, patience=60, haste=4)
_DOGGED = _BROAD._replace(patience=300)
_SHAKE = 6  # by which a check's risk may grow with each game that has failed
_TRIMMINGS = 30  # that are tried on one plan
_LEEWAY = 2  # subgoals that a journey may add, as where people keep hours
_PATIENCE = 7  # steps in a row that serve no subgoal: a little over two rounds


class _Progress(NamedTuple):
    gained: frozenset[ValueFact] = frozenset()  # in this run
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
    """It makes about `effort` estimates in all, or more for a long way.

    If a `manner` is given, a scan in that comes first. A `descent` takes the place of all other searches.
    """

    def __init__(
        self,
        problem: Problem,
        effort: int,
        risks: Callable[[], Mapping[Label, int]],
        *,
        manner: Manner | None = None,
        descent: Descent | None = None,
    ) -> None:
        self.problem, self.graph, self._effort = problem, problem.graph, effort
        self._rng, self._limit, self._longest, self._failures = Random(0), 0, 0, 0
        self._reserve = self._spare = 0  # the time that a plan has to leave, and that the last has left
        self.manner, self._hoards = manner, False  # that is the one which has served last
        self._risks, self._descent = risks, descent
        self._overtaken: StoryState | None = None  # the first of a dive from which to go on ends the game
        self._seen: set[StoryState] = set()
        self._postponed: set[Label] = set()  # they have set the goal back

    def plan_for_anyone(self, start: StoryState) -> Plan | None:
        """A way to an ending that counts on no host, so that it serves the other parties too."""
        if not self.problem.is_for_an_ending or self.graph.sketch.program.detail.follows_checks:
            return None
        graph = self.graph
        numbers = tuple(
            graph.initial[at] if at in graph.party else one for at, one in enumerate(start.numbers)
        )
        anyone = start._replace(numbers=numbers)
        plan = None if self._is_for_a_scan(anyone) else self._by_diving(anyone, 1 / 6, is_brief=True)
        plan = plan or self._by_scanning(anyone, self._reserve, self.manner or NARROW)
        return plan and self.problem.followed(plan, start)

    def plan(self, start: StoryState, *, is_under_way: bool = False) -> Plan | None:
        """A trap or a claim often needs things to stay as they are."""
        if self._descent:
            return self._descent.plan(start)
        problem = self.problem
        if not (problem.is_for_an_ending or self._is_a_glance) and problem.freeze(start):
            plan = self._by_diving(start, 1 / 2)
            problem.thaw()
            if plan:
                return plan
        return next(filter(None, self._attempts(start, is_under_way=is_under_way)), None)

    @property
    def _is_a_glance(self) -> bool:
        return self.problem.is_for_a_mark and self._effort < _BRIEF

    def _attempts(self, start: StoryState, *, is_under_way: bool) -> Iterator[Plan | None]:
        """The quickest come first. A game that is under way, and hard to save, had better begin again."""
        problem, reserve = self.problem, None if is_under_way else self._reserve
        scan = partial(self._by_scanning, start, reserve)
        if problem.counts_a_loss:  # that may be to let time run out, which a scan never does
            yield self._by_diving(start, 1 / 2)
        elif not self._is_for_a_scan(start):
            yield self._by_diving(start, 1, is_brief=True)
        yield scan(self.manner if self.manner and not is_under_way else NARROW)
        if self._is_a_glance:
            yield self._by_diving(start, 1)
            return
        if is_under_way:
            yield scan(_BROAD)
            return
        if self.manner not in (None, NARROW):
            yield scan(NARROW)
        spared = problem.spared(start)
        yield self._sparing(spared, partial(scan, NARROW))
        is_worth_more = problem.is_for_an_ending or self._effort >= GREAT_EFFORT
        if self.graph.countdown and is_worth_more:
            yield scan(_WIDE)
        yield self._sparing(spared, partial(scan, _BROAD))
        yield scan(_DOGGED if is_worth_more else _BROAD)
        yield self._by_diving(start, 1 / 2)
        yield self._sparing(spared, partial(self._by_diving, start, 1 / 2))

    def _sparing(self, spared: set[Inference], search: Callable[[], Plan | None]) -> Plan | None:
        """If a thing may be needed twice. What is barred for that stays so only if there is a plan."""
        if (barred := self.problem.barred) == spared:
            return None
        self.problem.barred = spared
        if not (plan := search()):
            self.problem.barred = barred
        return plan

    def _is_for_a_scan(self, start: StoryState) -> bool:
        """Over a long way, a dive takes no less work, and wastes time."""
        if self.manner or not self.graph.countdown:
            return bool(self.manner)
        return (estimate := self.problem.estimate(start)) is not None and estimate.distance >= _LONG_WAY

    def begin_again(self, *, was_late: bool) -> None:
        """After a game that has failed. A real one needs more time than a plan."""
        self.problem.lift_bans()
        self.manner, self._failures = self.manner or NARROW, self._failures + 1
        self._reserve = max(self._reserve, self._spare) + 1 if was_late else self._reserve

    def economise(self) -> bool:
        """After a game that has used up the crystals. Returns whether that is new."""
        is_new, self._hoards, self.manner = not self._hoards, True, self.manner or NARROW
        if is_new:
            self.problem.lift_bans()
        return is_new

    def _allow(self, estimate: Estimate | None, share: float) -> None:
        """That share of the effort that is left."""
        if estimate and estimate.distance > self._longest:
            self._effort += _EFFORT_PER_SUBGOAL * (estimate.distance - self._longest)
            self._longest = estimate.distance
        self._limit = self.problem.work + int(share * (self._effort - self.problem.work))

    def _by_scanning(self, start: StoryState, reserve: int | None, manner: Manner) -> Plan | None:
        """A plan for a game that is under way keeps no `reserve` of time."""
        if (estimate := self.problem.estimate(start)) is None:
            return None
        self._allow(estimate, 1)
        if self.problem.work >= self._limit:
            return None
        scan = Scan(self.problem, start, reserve or 0, self._shaken_risks(), hoards=self._hoards)
        if (plan := scan.plan(manner)) and reserve is not None:
            self._spare, self.manner = scan.spare, manner
        return plan

    def _shaken_risks(self) -> Mapping[Label, int]:
        """Or else the plan that has failed would be made again."""
        most = _SHAKE * self._failures
        return {label: risk + self._rng.randint(0, most) for label, risk in self._risks().items()}

    def _by_diving(self, start: StoryState, share: float, *, is_brief: bool = False) -> Plan | None:
        self._seen.clear()
        nodes = [root] if (root := self._node(start)) else []
        self._allow(root.estimate if root else None, share)
        if root and is_brief:
            self._limit = min(
                self._limit, self.problem.work + _BRIEF + _BRIEF_PER_SUBGOAL * root.estimate.distance
            )
        for dive in count():
            if not nodes or self.problem.work >= self._limit:
                break
            if dive % 2:
                distance = self._rng.choice(sorted({one.estimate.distance for one in nodes}))
                node = self._rng.choice([one for one in nodes if one.estimate.distance == distance])
            else:
                node = min(nodes, key=lambda one: one.estimate.distance + one.estimate.shortfall + one.tries)
            node.tries += 1
            if last := self._dive(node, nodes):
                return self._trimmed([*_ancestors(last)][::-1])
            if root and self._takes_a_precaution(root):
                self._seen.clear()
                nodes = [again] if (again := self._node(start)) else []
        return None

    def _takes_a_precaution(self, root: _Node) -> bool:
        """Against what has overtaken the last dive, such as an assault at a fixed hour."""
        state, self._overtaken, taken = self._overtaken, None, self.problem.precautions
        if state is None or len(taken) >= _PRECAUTIONS:
            return False
        planned = {one.fact.slot for one in root.estimate.subgoals if one.fact}
        new = [one for one in self.problem.remedies(state) if one.slot not in planned and one not in taken]
        taken += [min(new, key=lambda one: one.holds(root.state))] if new else []
        return bool(new)

    def _trimmed(self, nodes: Sequence[_Node]) -> Plan:
        """Without the deeds and the rounds that brought nothing, as far as it can do without them."""
        steps = [one.step for one in nodes if one.step]
        idle = {one.step for one in nodes if one.step and one.progress.idle and not one.step.is_last}
        journeys = [at for at, step in enumerate(steps) if type(step.label) is Location]
        parts = [range(at, at + 1) for at, step in enumerate(steps) if type(step.label) is Thread]
        parts += starmap(range, pairwise(journeys))
        plan, dropped = self.problem.as_a_plan(steps), set[int]()
        whole = plan
        for part in [one for one in parts if all(steps[at] in idle for at in one)][-_TRIMMINGS:]:
            fewer = [one for at, one in enumerate(whole) if at not in dropped and at not in part]
            if shorter := self.problem.followed(fewer, nodes[0].state):
                plan, dropped = shorter, dropped.union(part)
        return plan

    def _dive(self, node: _Node, nodes: list[_Node]) -> _Node | None:
        while self.problem.work < self._limit:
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
            if one.is_ready and one.place in visited
        }
        if tried <= self.problem.shunned:
            return None
        self.problem.shunned |= tried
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
        if (estimate := self.problem.estimate(state)) is None:
            if step and type(step.label) is Location and not self.problem.steps_from(state, None):
                self._overtaken = self._overtaken or state
            return None
        node = _Node(state, estimate, step, parent, progress)
        node.children = self._children(node)
        return node

    def _children(self, node: _Node) -> Iterator[_Node]:
        """The most promising first."""
        setbacks = list[_Node]()
        for label in self._helpful(node):
            steps = self._ranked(node, label)
            if label is None and not steps:
                self._overtaken = self._overtaken or node.state
            steps = [
                one
                for one in steps
                if type(label) is not Thread or one.is_last or self.problem.served(node.estimate, one)
            ]
            for child in self._nodes(node, steps):
                if child.estimate.distance <= node.estimate.distance + _LEEWAY * (type(label) is not Thread):
                    yield child
                    break
                setbacks.append(child)
            else:
                self._postponed |= {label} if label else set()
        yield from sorted(setbacks, key=lambda one: one.estimate.distance)
        labels = self.problem.labels_at(node.state)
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
        new = self.problem.served(parent.estimate, step).keys() - gained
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
            later = {one.place for one in subgoals if not one.is_ready}
            ready.sort(key=lambda one: (one not in urgent, one.place in later))
            yield from dict.fromkeys(one.place for one in ready)
            if any(one.place is None for one in ready):  # any journey will do
                yield from dict.fromkeys([*(one.place for one in subgoals), *self.graph.labels(post)])
        else:
            is_a_visit = post == self.graph.sketch.rooms[post.here].menu
            own = [one for one in ready if one.arc.thread and is_a_visit and one.place is post.here]
            can_wait = [one for one in own if one.fact and one.fact.slot in kept]
            yield from dict.fromkeys(one.arc.thread for one in own if one not in can_wait)
            if not own or any(one not in own for one in urgent):
                yield None
            yield from dict.fromkeys(one.arc.thread for one in can_wait)

    def _is_postponed(self, subgoal: Subgoal) -> bool:
        return not self._postponed.isdisjoint((subgoal.arc.thread, subgoal.place))

    def _ranked(self, node: _Node, label: Label) -> list[StoryStep]:
        """By how much they serve, how little they spoil, and how little else they change."""
        state, keeps = node.state, node.estimate.keeps

        def rank(step: StoryStep) -> tuple[bool, bool, int, int, float]:
            lost = sum(not fact.holds(step.after) for fact in keeps)
            change = self.graph.difference(state.numbers, step.after.numbers, step.changed)
            return (
                not step.is_last,
                step.starts_over,
                -sum(self.problem.served(node.estimate, step).values()),
                lost,
                change,
            )

        steps = self.problem.steps_from(state, label)
        return sorted(steps, key=rank) if len(steps) > 1 else steps


def _ancestors(node: _Node | None) -> Iterator[_Node]:
    while node:
        yield node
        node = node.parent
