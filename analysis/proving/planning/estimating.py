"""What is left to do from a state, if nothing is ever lost: a relaxed plan, as in the planner FF.

Each arc becomes rules from conditions to conditions. An amount that can rise or fall once can do so at will.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, TypeAlias

from ....runtime.missions.locations import Location
from ..diagrams.space import NEXT, NOW, Mask, Relation, Set, numbers_in
from ..sketch.legs import Post, Target
from ..sketch.threads import CROWD, Arc, after_their_successors
from ..tracing.outline import NONE, Here
from ..tracing.tracer import Lifetime, Traced
from .graph import Slot, StoryGraph, StoryState, label_of

Condition: TypeAlias = int  # the number of a fact, of a target, or of a choice among other conditions

MORE, LESS = -1, -2  # in place of a mask
_MOST_RUNS = 4
_NO_RESTARTS = "players do not start over"  # only then is it worth waiting for a `next_run`


class ValueFact(NamedTuple):
    """That a variable has one of some values."""

    slot: Slot
    mask: Mask

    def holds(self, state: StoryState) -> bool:
        return bool(self.mask >> state.numbers[self.slot] & 1)

    def distance(self, state: StoryState) -> int:
        """Of an amount, to the nearest of those values."""
        return min(abs(state.numbers[self.slot] - one) for one in numbers_in(self.mask))


@dataclass(eq=False, slots=True)
class Inference:
    """What follows once all its conditions hold."""

    number: int
    arc: Arc | None
    needs: tuple[Condition, ...]
    is_dear: bool = False  # it takes some hosts, or the right card from a deck
    place: Here = None  # where the group has to be for it, unless any location will do
    reaches: Condition | None = None
    gives: list[ValueFact] = field(default_factory=list)


class Aversions(NamedTuple):
    shunned: Collection[Inference] = ()  # a last resort, but for starting over
    barred: Collection[Inference] = ()
    frozen: Collection[Slot] = ()  # no change to these is counted on
    precautions: Collection[ValueFact] = ()  # to be seen to on the way, where that can be done


class Subgoal(NamedTuple):
    inference: Inference
    arc: Arc
    fact: ValueFact | None  # unless it is the goal itself
    is_ready: bool  # no other subgoal has to come first

    @property
    def place(self) -> Here:
        return self.inference.place


class Estimate(NamedTuple):
    distance: int  # the number of subgoals, but for those of amounts
    shortfall: int  # of the amounts
    subgoals: list[Subgoal]  # of this run, with the earliest first. If there are none, it is to start over
    keeps: list[ValueFact]  # what they build on


class _Run(NamedTuple):
    """All that may follow within one run, until a goal does."""

    causes: dict[Condition, Inference | None]  # in the order in which they come to hold
    masks: list[Mask]
    goal: Condition | None


_Change: TypeAlias = tuple[Hashable, ValueFact, Set]  # at a spot, with its guard


def _spot(post: Target) -> Hashable:
    """The same whatever the location."""
    return (post.point, post.known) if type(post) is Post else None


class Estimator:
    def __init__(self, graph: StoryGraph) -> None:
        self._graph, self._space, sketch = graph, graph.space, graph.sketch
        self._numbers: dict[Hashable, Condition] = {}
        self._users: list[list[Inference]] = []
        self.facts: dict[Condition, ValueFact] = {}
        self.facts_of: dict[Slot, list[tuple[Mask, Condition]]] = {}
        self.inferences: list[Inference] = []
        self._counts: list[int] = []
        self._party = frozenset(sketch.agents.party.values())
        self._aside = graph.aside
        self.lasting = graph.slots_of(one for one in sketch.story if one.kind is Lifetime.LASTING)
        self._kept = graph.slots_of([*sketch.lasting, *sketch.agents.cast, *graph.modes])
        self._conditions, self.goal_of = cache(self._conditions_of), cache(self._add)
        self._terms, self._changes = cache(self._terms_of), cache(self._changes_by)
        self._shared = self._add_what_happens_anywhere(graph.onward)
        for arc in (*graph.onward, *graph.last_of_a_run):
            self._add(arc)

    # The inferences

    def number(self, key: Hashable) -> Condition:
        if key not in self._numbers:
            self._numbers[key] = number = len(self._users)
            self._users.append([])
            if type(key) is ValueFact:
                self.facts[number] = key
                self.facts_of.setdefault(key.slot, []).append((key.mask, number))
        return self._numbers[key]

    def _inference(self, arc: Arc | None, needs: tuple[Condition, ...]) -> Inference:
        inference = Inference(len(self._counts), arc, needs)
        self.inferences.append(inference)
        self._counts.append(len(needs))
        for condition in needs:
            self._users[condition].append(inference)
        return inference

    def _conditions_of(self, states: Set) -> tuple[Condition, ...]:
        if states.valid():
            return ()
        variable = self._space.top(states)
        ways = [
            (self.number(ValueFact(self._graph.slots[variable], mask)), *self._conditions(rest))
            for rest, mask in self._space.branches(states, variable).items()
        ]
        if len(ways) == 1:
            return ways[0]
        for way in ways:
            self._inference(None, way).reaches = self.number(states)
        return (self.number(states),)

    def _add(self, arc: Arc) -> Condition:
        """Returns the condition that its target is reached."""
        space, (pairs, writes, _) = self._space, arc.relation

        @cache
        def inference(guard: Set) -> Inference:
            needs, is_dear = self._terms(guard, arc.relation)
            needs += (self.number(_NO_RESTARTS),) * (arc.source == self._graph.sketch.next_run)
            found = self._inference(arc, (self.number(arc.source), *needs))
            found.is_dear, found.place = is_dear, self._place(arc, guard)
            return found

        is_a_goal = type(arc.target) is not Post and arc not in self._graph.last_of_a_run
        target = self.number(arc if is_a_goal else arc.target)
        if arc.source != arc.target and pairs.satisfiable():
            inference(space.without(pairs, writes, NEXT)).reaches = target
        for fact, guard in () if is_a_goal else self._changes(arc.relation):
            if arc.thread or (_spot(arc.source), fact, guard) not in self._shared:
                inference(guard).gives.append(fact)
        return target

    def _place(self, arc: Arc, guard: Set) -> Here:
        space, here, label = self._space, self._graph.sketch.program.here, label_of(arc)
        if type(arc.source) is not Post:
            return None
        if arc.source.has_left and here in arc.relation.reads and space.used(guard, [here]):
            return next(
                (one for one in here.values if one and (guard & space.holds(here, one)).satisfiable()), None
            )
        return label if type(label) is Location else arc.source.here

    def _add_what_happens_anywhere(self, arcs: Sequence[Arc]) -> set[_Change]:
        """Once, and not for each location."""
        posts, changes = (
            defaultdict[Hashable, dict[Target, None]](dict),
            defaultdict[_Change, dict[Target, Arc]](dict),
        )
        for arc in arcs:
            if not arc.thread and type(arc.source) is Post and arc.source.here:
                posts[_spot(arc.source)][arc.source] = None
                for fact, guard in self._changes(arc.relation):
                    changes[_spot(arc.source), fact, guard][arc.source] = arc
        shared = {
            one: next(iter(some.values()))
            for one, some in changes.items()
            if len(some) == len(posts[one[0]]) > 2
        }
        for spot in dict.fromkeys(spot for spot, _, _ in shared):
            for post in posts[spot]:
                self._inference(None, (self.number(post),)).reaches = self.number(spot)
        for (spot, fact, guard), arc in shared.items():
            needs, is_dear = self._terms(guard, arc.relation)
            found = self._inference(arc, (self.number(spot), *needs))
            found.is_dear, found.gives = is_dear, [fact]
        return set(shared)

    def _terms_of(self, guard: Set, relation: Relation) -> tuple[tuple[Condition, ...], bool]:
        """And whether it is dear."""
        space, (_, writes, reads) = self._space, relation
        is_partial = self._graph.sketch.agents.is_partial(Relation(guard, NONE, reads))
        aside = self._aside if is_partial else self._aside | self._party
        needs = self._conditions(space.without(guard, aside & (reads | writes)))
        return needs, is_partial or bool(space.used(guard, self._aside & reads))

    def _changes_by(self, relation: Relation) -> list[tuple[ValueFact, Set]]:
        return [
            (ValueFact(self._graph.slots[variable], mask), guard)
            for variable in self._space.bottom_up(relation.writes - self._aside)
            for mask, guard in self._changes_to(relation, variable)
            if guard.satisfiable()
        ]

    def _changes_to(self, relation: Relation, variable: Traced) -> Iterator[tuple[Mask, Set]]:
        """Each with the states in which it can be made."""
        space, (pairs, writes, _), itself = self._space, relation, frozenset([variable])
        if self._graph.slots[variable] in self._graph.amounts:
            yield MORE, space.joined(pairs, space.rising(variable), writes, NEXT)
            yield LESS, space.joined(pairs, space.rising(variable, NEXT, NOW), writes, NEXT)
            return
        written = space.without(space.without(pairs, writes - itself, NEXT), relation.reads | writes)
        possible = sum(space.branches(written, variable, NEXT).values())
        for value, number in space.numbers[variable].items():
            if not possible >> number & 1:
                continue
            if value not in (None, CROWD) or variable not in self._graph.sketch.jobs:
                has_it = space.holds(variable, value)
                guard = space.joined(pairs, space.holds(variable, value, NEXT) & ~has_it, writes, NEXT)
                yield 1 << number, guard | has_it & space.without(guard, itself)

    # The estimate

    def estimate(
        self, state: StoryState, goals: Container[Condition], aversions: Aversions, *, restarts: bool
    ) -> Estimate | None:
        """`None` if no goal can follow."""
        self._space.budget.check()
        precautions = list(map(self.number, aversions.precautions))
        start, posts = [1 << number for number in state.numbers], [state.post]
        runs = [self._explore(posts if restarts else [*posts, _NO_RESTARTS], start, goals, aversions)]
        while runs[-1].goal is None:
            if not restarts or len(runs) == _MOST_RUNS or start == (start := self._anew(runs[-1].masks)):
                return None
            runs.append(self._explore([arc.target for arc in self._graph.restarts], start, goals, aversions))
        wanted, distance = [runs[-1].goal, *precautions], len(runs) - 1
        for run in reversed(runs):
            subgoals, given = self._subgoals(run, wanted)
            wanted = [one for one in given if self.facts[one].slot in self._kept]
            amounts = [one.fact for one in subgoals if one.fact and one.fact.slot in self._graph.amounts]
            distance += len(subgoals) - len(amounts)
        keeps = [self.facts[one] for one in given]
        return Estimate(distance, sum(fact.distance(state) for fact in amounts), subgoals, keeps)

    def in_order(self, state: StoryState, aversions: Aversions) -> list[Inference]:
        """Those that can follow within this run, with the earliest first."""
        causes = self._explore([state.post], [1 << one for one in state.numbers], (), aversions).causes
        ranks = {condition: rank for rank, condition in enumerate(causes)}
        possible = (
            one
            for one in self.inferences
            if one not in aversions.barred and all(map(ranks.__contains__, one.needs))
        )
        return sorted(possible, key=lambda one: max(map(ranks.__getitem__, one.needs)))

    def needs_of(
        self, state: StoryState, goals: Container[Condition], barred: Collection[Inference]
    ) -> dict[Arc, list[ValueFact]]:
        """Of a plan within this run: the arcs of its deeds, each with the facts that it builds on."""
        masks, found = [1 << one for one in state.numbers], defaultdict[Arc, list[ValueFact]](list)
        run = self._explore([state.post, _NO_RESTARTS], masks, goals, Aversions(barred=barred))

        def passing(inference: Inference) -> Iterator[Inference]:
            """The choices among its needs, and the steps of the same deed that have led up to it."""
            causes = (
                run.causes[one]
                for one in inference.needs
                if one not in self.facts or self.facts[one].slot not in self.lasting
            )
            return (one for one in causes if one and (not one.arc or one.arc.thread))

        for first, arc, _, _ in [] if run.goal is None else self._subgoals(run, [run.goal])[0]:
            needs = (one for some in after_their_successors([first], passing) for one in some.needs)
            found[arc] += [self.facts[one] for one in needs if one in self.facts]
        return found

    def may_undo(self, arc: Arc, fact: ValueFact) -> bool:
        holds = self._space.among(self._graph.variables[fact.slot], fact.mask)
        return not self._space.after(holds, arc.relation).imp(holds).valid()

    def sparing(self, arc: Arc, fact: ValueFact) -> list[Inference]:
        """The arc's inferences. Others are added, for the ways in which it leaves the fact as it is."""
        kept = arc.relation.pairs & self._space.same(frozenset([self._graph.variables[fact.slot]]))
        self._add(replace(arc, relation=arc.relation._replace(pairs=kept)))
        return [one for one in self.inferences if one.arc is arc]

    def essence(
        self, state: StoryState, goals: Container[Condition], unknown: Collection[Slot]
    ) -> list[Slot] | None:
        """If no goal can follow, whatever the `unknown` values are: a few others that are enough for that."""
        graph, masks = self._graph, [1 << number for number in state.numbers]

        def can_do_without(slots: Collection[Slot]) -> bool:
            wider = [(1 << len(graph.values[at])) - 1 if at in slots else one for at, one in enumerate(masks)]
            is_hopeless = self._explore([state.post, _NO_RESTARTS], wider, goals, Aversions()).goal is None
            masks[:] = wider if is_hopeless else masks
            return is_hopeless

        def needed(slots: Sequence[Slot]) -> list[Slot]:
            if can_do_without(slots):
                return []
            middle = len(slots) // 2
            return [*needed(slots[:middle]), *needed(slots[middle:])] if middle else list(slots)

        # Those that are still as at the start are given up last, since they cost nothing to bring about.
        known = sorted(
            self.lasting.difference(unknown, graph.unheeded),
            key=lambda at: state.numbers[at] == graph.initial[at],
        )
        return needed(known) if can_do_without(unknown) else None

    def _anew(self, masks: Sequence[Mask]) -> list[Mask]:
        graph = self._graph
        fresh = [
            masks[slot] if slot in self._kept else 1 << number for slot, number in enumerate(graph.initial)
        ]
        for slot in graph.slots_of(graph.sketch.run):
            fresh[slot] = min(masks[slot] << 1, 1 << len(graph.values[slot]) - 1)
        return fresh

    def _explore(
        self,
        posts: Iterable[Hashable],
        start: Sequence[Mask],
        goals: Container[Condition],
        aversions: Aversions,
    ) -> _Run:
        masks, counts, users, facts_of = list(start), self._counts.copy(), self._users, self.facts_of
        shunned, frozen, goal = aversions.shunned, aversions.frozen, None
        for inference in aversions.barred:
            counts[inference.number] = -1
        true = [one for slot, some in facts_of.items() for mask, one in some if mask & masks[slot]]
        causes: dict[Condition, Inference | None] = dict.fromkeys([*true, *map(self.number, posts)])
        due, dear, last_resorts = deque(causes), deque[Inference](), deque[Inference]()
        while due or dear or last_resorts:
            has_waited = not due
            for inference in [(dear or last_resorts).popleft()] if has_waited else users[due.popleft()]:
                if not has_waited:
                    counts[inference.number] = left = counts[inference.number] - 1
                    if left:
                        continue
                    if inference.is_dear or inference in shunned:
                        (last_resorts if inference in shunned else dear).append(inference)
                        continue
                if (reached := inference.reaches) is not None and reached not in causes:
                    causes[reached] = inference
                    if goal is None and reached in goals:
                        goal = reached
                        if not aversions.precautions:
                            return _Run(causes, masks, goal)
                    (due.append if inference.arc else due.appendleft)(reached)
                for slot, given in inference.gives:
                    has = masks[slot]
                    given = (
                        given
                        if given > 0
                        else -(has & -has)
                        if given == MORE
                        else (1 << has.bit_length()) - 1
                    )
                    if given & ~has and slot not in frozen:
                        masks[slot] = has | given & (1 << len(self._graph.values[slot])) - 1
                        for mask, condition in facts_of.get(slot, ()):
                            if mask & given and condition not in causes:
                                causes[condition] = inference
                                due.append(condition)
        return _Run(causes, masks, goal)

    def _subgoals(self, run: _Run, wanted: Iterable[Condition]) -> tuple[list[Subgoal], list[Condition]]:
        """And the facts that they take as given. A passing fact is part of the subgoal that needs it."""
        causes, facts = run.causes, self.facts
        needed = [one for one in wanted if one in causes]
        seen = set(needed)
        lasting = set(needed)  # those that are more than a rung on their own variable's way
        for condition in needed:
            if cause := causes[condition]:
                for one in cause.needs:
                    if one not in seen:
                        seen.add(one)
                        needed.append(one)
                    if one in facts and (condition not in facts or facts[one].slot != facts[condition].slot):
                        lasting.add(one)
        subgoals, given, at_hand = list[Subgoal](), list[Condition](), set[Condition]()
        for condition in filter(seen.__contains__, causes):
            cause, fact = causes[condition], facts.get(condition)
            if cause is None:
                at_hand.add(condition)
                given += [condition] if fact and fact.slot in self.lasting and condition in lasting else []
            elif cause.arc and (condition == run.goal or (fact and fact.slot in self.lasting)):
                subgoals.append(Subgoal(cause, cause.arc, fact, at_hand.issuperset(cause.needs)))
            elif at_hand.issuperset(cause.needs):
                at_hand.add(condition)
        return subgoals, given
