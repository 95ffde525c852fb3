"""One goal in the story's graph, with what has been learnt on the way to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from ....runtime.common.endings import Ending
from ....runtime.missions.locations import Location
from ..diagrams.space import NEXT
from ..marks import Mark
from ..sketch.legs import Post
from ..sketch.reach import Terms
from ..sketch.threads import Arc, Thread
from ..tracing.program import Halt
from .estimating import Aversions, Estimate, Estimator, Inference, ValueFact
from .graph import Label, Slot, StoryGraph, StoryState, StoryStep
from .packing import Packing

_MANY_INFERENCES = 12_000  # for each so many, an estimate counts once more
_STEPS_PER_ESTIMATE = 8  # that take about as long


class PlannedStep(NamedTuple):
    step: StoryStep
    matters: frozenset[Slot]  # what the later steps read


Plan: TypeAlias = Sequence[PlannedStep]
Gist: TypeAlias = tuple[
    str, bool, frozenset[str]
]  # a deed, whether by a check, and the flags that it changes


class Problem:
    """`goals` are the arcs that lead to the goal. `awkward` gains the deeds that games have failed at."""

    def __init__(
        self,
        graph: StoryGraph,
        estimator: Estimator,
        goals: Sequence[Arc],
        terms: Terms,
        awkward: set[Gist],
        packing: Callable[[tuple[Arc, ...]], Packing],
    ) -> None:
        self._awkward = awkward
        self.graph, self.terms, self.estimator, self.goal_arcs = graph, terms, estimator, goals
        self.restarts = terms.restarting and bool(graph.restarts)
        self.is_for_an_ending = any(isinstance(arc.target, Ending) for arc in goals)
        self.is_for_a_mark = any(type(arc.target) is Mark for arc in goals)
        self.counts_a_loss = any(
            isinstance(arc.target, Ending) and arc.target.result != "win" for arc in goals
        )
        self.work = 0  # so far, in estimates
        restarts = [*graph.last_of_a_run, *graph.restarts] if self.restarts else []
        self.packing = packing((*goals, *graph.onward, *restarts))
        self.goals = cache(lambda: {estimator.goal_of(arc) for arc in goals})
        self._steps = cache(lambda state, label: list(graph.steps_from(state, label, self.packing.arcs)))
        self.shunned: set[Inference] = set()  # they have been tried in vain
        self.precautions: list[ValueFact] = []
        self.frozen: set[Slot] = set()
        self.barred: set[Inference] = set()  # no real game seems able to do them
        self._blocked: set[Inference] = set()  # their deeds cannot be done without a change to what is frozen
        self._banned: set[Hashable] = set()
        self._failed: set[Gist] = set()
        self._looked_at, self._blundered = set[StoryState](), set[Label]()
        self._losses = Counter[Hashable]()

    def estimate(self, state: StoryState, *, in_this_run: bool = False) -> Estimate | None:
        self.work += 1 + len(self.estimator.inferences) // _MANY_INFERENCES
        return self.estimator.estimate(
            state,
            self.goals(),
            Aversions(self.shunned, self.barred | self._blocked, self.frozen, self.precautions),
            restarts=self.restarts and not in_this_run,
        )

    def ban(self, step: StoryStep) -> None:
        """No real game seems able to make it. The second time, that goes for any amounts."""
        is_again = self._gist(step) in self._failed and any(
            at not in self.graph.amounts for at in step.changed
        )
        self._banned.add(self._gist(step) if is_again else self._likeness(step))
        self._failed.add(self._gist(step))
        self.regret([step])
        if type(step.label) is Thread and (estimate := self.estimate(step.before)):
            others = self.steps_from(step.before, step.label)
            left = {fact for one in others for fact in (*self.served(estimate, one), *[None] * one.is_last)}
            own = (one for one in estimate.subgoals if one.is_ready and one.arc.thread is step.label)
            self.barred |= {one.inference for one in own if one.fact not in left}

    def lift_bans(self) -> None:
        self._banned, self.barred = set(), set()

    def regret(self, steps: Iterable[StoryStep]) -> None:
        self._awkward.update(map(self._gist, steps))

    def is_awkward(self, step: StoryStep) -> bool:
        return bool(self._awkward) and type(step.label) is Thread and self._gist(step) in self._awkward

    def has_given_trouble(self, label: Label) -> bool:
        return repr(label) in {name for name, _, _ in self._awkward}

    def forget(self) -> None:
        """The steps take much memory, and no garbage is collected during a proof."""
        self._steps.cache_clear()

    def _gist(self, step: StoryStep) -> Gist:
        names = (self.graph.variables[at].name for at in step.changed if at not in self.graph.amounts)
        return repr(step.label), step.has_a_check, frozenset(names)

    def _likeness(self, step: StoryStep) -> Hashable:
        old, new, amounts = step.before.numbers, step.after.numbers, self.graph.amounts
        changes = [] if step.is_last else step.changed
        return (
            step.label,
            step.after.post,
            step.has_a_check,
            *((slot, new[slot] - old[slot] * (slot in amounts)) for slot in changes),
        )

    def labels_at(self, state: StoryState) -> list[Label]:
        assert type(state.post) is Post
        labels = self.graph.labels(state.post)
        return [*labels, Halt.GIVEN_UP] if self.restarts else labels

    def steps_from(self, state: StoryState, label: Label) -> list[StoryStep]:
        steps: list[StoryStep] = self._steps(state, label)
        self.work += len(steps) // _STEPS_PER_ESTIMATE
        return [one for one in steps if not self.is_banned(one)] if self._banned else steps

    def is_banned(self, step: StoryStep) -> bool:
        return bool(self._banned) and not self._banned.isdisjoint((self._likeness(step), self._gist(step)))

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
            every = self.steps_from(state, planned.label)
            ways = [
                self.graph.delayed(one, planned.delay)
                for one in every
                if one.after.post == planned.after.post
            ]
            target = self._transposed(planned, state)
            if planned.is_observed:
                ways = [planned._replace(before=state, after=StoryState(planned.after.post, tuple(target)))]
            elif type(planned.label) is Thread and planned.after.post == state.post:
                ways.insert(0, planned._replace(before=state, after=state))
            if not ways:
                return None
            step = min(ways, key=lambda one: self.graph.difference(one.after.numbers, target, matters))
            steps += [step] if step.after != state else []
            state = step.after
        return self.as_a_plan(steps) if steps and steps[-1].is_last else None

    def _transposed(self, step: StoryStep, state: StoryState) -> list[int]:
        """What it would make of that state."""
        old, new, numbers = step.before.numbers, step.after.numbers, list(state.numbers)
        for slot in step.changed:
            is_relative = slot in self.graph.amounts and not step.starts_over
            number = new[slot] + (numbers[slot] - old[slot]) * is_relative
            numbers[slot] = max(0, min(number, len(self.graph.values[slot]) - 1))
        return numbers

    def as_a_plan(self, steps: Sequence[StoryStep]) -> Plan:
        plan, matters = list[PlannedStep](), frozenset[Slot]()
        for step in reversed(steps):
            plan.append(PlannedStep(step, matters))
            matters |= step.reads - self.graph.unheeded
        return plan[::-1]

    def essence(self, state: StoryState, unknown: Collection[Slot]) -> list[Slot] | None:
        return self.estimator.essence(state, self.goals(), unknown)

    def remedies(self, state: StoryState) -> list[ValueFact]:
        """Of a state from which to go on ends the game: each fact that alone would avert that."""
        graph, found = self.graph, list[ValueFact]()
        here = state.post.here if type(state.post) is Post else None
        own = (
            arc
            for arc in graph.onward
            if not arc.thread
            and type(arc.source) is Post
            and (arc.source.here is here or arc.source.has_left)
        )
        for slot in sorted(
            graph.slots_of(one for arc in own for one in arc.relation.reads & graph.sketch.story)
            - graph.unheeded
        ):
            numbers = range(len(graph.values[slot]))
            others = (
                state._replace(numbers=(*state.numbers[:slot], one, *state.numbers[slot + 1 :]))
                for one in numbers
            )
            if mask := sum(1 << one.numbers[slot] for one in others if self.steps_from(one, None)):
                found.append(ValueFact(slot, mask))
        return found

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
            for one in self.steps_from(state, label)[:1]
        ]
        for start in (state, *arrivals):
            for label in self.graph.labels(start.post) if type(start.post) is Post else ():
                if label in self._blundered or not self._is_worth_a_look(start, label, estimate):
                    continue
                for step in self.steps_from(start, label):
                    lost = [fact.slot for fact in estimate.keeps if not fact.holds(step.after)]
                    if lost and not step.is_last and step.after not in self._looked_at:
                        self._looked_at.add(step.after)
                        if self._is_due_again(label, *lost) and self.estimate(step.after) is None:
                            self._blundered.add(label)
                            yield step.after
                            break

    def _is_worth_a_look(self, start: StoryState, label: Label, estimate: Estimate) -> bool:
        """A long fight has hundreds of outcomes, which hardly change with the amounts."""
        if type(label) is not Thread:
            return True
        graph = self.graph
        touched = graph.touched_by[label]
        at_stake = [fact.slot for fact in estimate.keeps if fact.slot in touched]
        values = tuple(start.numbers[slot] for slot in touched - graph.amounts)
        return bool(at_stake) and self._is_due_again(label, values, *at_stake)

    def _is_due_again(self, *loss: Hashable) -> bool:
        """A loss that has done no harm so far is looked at ever less often."""
        self._losses[loss] += 1
        return self._losses[loss].bit_count() == 1

    def spared(self, start: StoryState) -> set[Inference]:
        """What is barred, and the ways of a deed that undo what another builds on, where it can do without.

        No estimate sees that a thing which is needed twice can be used only once.
        """
        before, tried = self.barred, set[tuple[Arc, ValueFact]]()
        while clash := next((one for one in self._clashes(start) if one not in tried), None):
            tried.add(clash)
            barred, self.barred = self.barred, self.barred.union(self.estimator.sparing(*clash))
            if self.barred != barred and not self.estimate(start, in_this_run=True):
                self.barred = barred
        spared, self.barred = self.barred, before
        return spared

    def _clashes(self, start: StoryState) -> Iterator[tuple[Arc, ValueFact]]:
        graph, needs = self.graph, self.estimator.needs_of(start, self.goals(), self.barred)
        slots = self.estimator.lasting - graph.amounts - graph.slots_of(graph.sketch.map)
        for arc in (one for one in needs if one.thread and type(one.target) is Post):
            changed = slots & graph.slots_of(arc.relation.writes)
            others = (fact for one, facts in needs.items() if one.thread is not arc.thread for fact in facts)
            yield from (
                (arc, fact) for fact in others if fact.slot in changed and self.estimator.may_undo(arc, fact)
            )

    def freeze(self, start: StoryState) -> bool:
        """Returns whether the estimate would otherwise change something that it also needs as it is."""
        while estimate := self.estimate(start):
            changed = {fact.slot for one in estimate.subgoals for fact in one.inference.gives}
            clashes = changed.intersection(fact.slot for fact in estimate.keeps) - self.graph.amounts
            if not any(map(partial(self._can_freeze, start), sorted(clashes - self.frozen))):
                break
        return bool(self.frozen)

    def _can_freeze(self, start: StoryState, slot: Slot) -> bool:
        before = self.frozen, self._blocked
        self.frozen, self._blocked = self.frozen | {slot}, self._blocked.union(self._changing(start, slot))
        if not (is_possible := bool(self.estimate(start))):
            self.frozen, self._blocked = before
        return is_possible

    def _changing(self, start: StoryState, slot: Slot) -> Iterator[Inference]:
        """Those that bring nothing unless the slot changes too."""
        graph, space = self.graph, self.graph.space
        variable, value = graph.variables[slot], graph.values[slot][start.numbers[slot]]
        is_kept = space.holds(variable, value) & space.holds(variable, value, NEXT)
        for one in self.estimator.inferences:
            if one.arc and one.gives and variable in one.arc.relation.writes:
                given = frozenset(graph.variables[fact.slot] for fact in one.gives)
                if (one.arc.relation.pairs & is_kept).imp(space.same(given)).valid():
                    yield one

    def thaw(self) -> None:
        self.frozen, self._blocked = set(), set()

    def served(self, estimate: Estimate, step: StoryStep) -> dict[ValueFact, int]:
        """The subgoals that it does or comes nearer to, and by how much."""
        old, new, served = step.before, step.after, dict[ValueFact, int]()
        for _, _, fact, _ in estimate.subgoals:
            if fact and old.numbers[fact.slot] != new.numbers[fact.slot]:
                is_an_amount = fact.slot in self.graph.amounts
                served[fact] = fact.distance(old) - fact.distance(new) if is_an_amount else fact.holds(new)
        return {fact: gain for fact, gain in served.items() if gain > 0}
