"""All that may happen, as far as some of the story's variables tell. The others may have any value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import Any, Literal, NamedTuple

from ....runtime import State
from ....runtime.missions.intentions import Claim
from ..budget import OutOfReachError
from ..diagrams.space import NEXT, Relation, Set
from ..marks import Mark
from ..tracing.outline import NONE, Variables
from ..tracing.probe import ALWAYS
from ..tracing.program import Halt
from ..tracing.tracer import Beyond, Lifetime, Traced
from .legs import Post, Target
from .positions import Position, position_of
from .rooms import Sketch
from .spreading import FEW_NODES, Layer, TangledError, backwards, forwards, in_layers
from .threads import Arc, Thread


class Terms(NamedTuple):
    """Which games are meant."""

    guessing: bool = False
    restarting: bool = False
    sparing: bool | Literal["always"] = False  # a `fateful` block may be passed over, or is


class Bound(NamedTuple):
    """No game of some seatings goes beyond it."""

    may_come_to: Callable[
        [Callable[[Target], bool], Sequence[Sequence[str]]], bool
    ]  # with one of these seatings
    foresees: Callable[[State], bool]


class SketchModel:
    """A thread is left out unless it can change what is visible, end the run, or come to what is sought."""

    def __init__(
        self, sketch: Sketch, shown: Variables, is_sought: Callable[[Target], bool] = lambda target: False
    ) -> None:
        if sketch.broken_premise:
            raise OutOfReachError(sketch.broken_premise)
        self.sketch, self.space, self._is_sought = sketch, sketch.space, is_sought
        scratch = (one for one in sketch.story - {sketch.program.here} if one.kind is Lifetime.SCRATCH)
        self.always = frozenset([*scratch, *sketch.agents.cast])
        shown |= sketch.story.intersection(other for one in shown for other in one.companions)
        self.chosen = shown if shown.isdisjoint(sketch.map) else shown | sketch.map
        shown = self.chosen | self.always
        steps = [
            step
            for step in sketch.steps
            if not isinstance(step.target, Mark | Claim) or is_sought(step.target)
        ]

        def is_final(target: Target) -> bool:
            return type(target) is not Post or target == sketch.next_run

        self.threads: set[Thread] = {
            step.thread
            for step in steps
            if step.thread
            and (is_final(step.target) or step.thread.job in shown or step.relation.writes & shown)
        }
        self.visible = shown.union(thread.job for thread in self.threads)
        self.hidden = (sketch.story | sketch.jobs) - self.visible
        self.steps = [step for step in steps if not step.thread or step.thread in self.threads]
        self.shown = shown

    def showing(self, more: Iterable[Traced]) -> SketchModel:
        return SketchModel(self.sketch, self.chosen.union(more), self._is_sought)

    def widened(self, times: int = 1, but: Variables = NONE) -> SketchModel | None:
        """With what its steps depend on, and what theirs do, and so on; unless there is nothing more."""
        model = self
        for _ in range(times):
            if not (more := model._influences(but)):
                break
            model = model.showing(more)
        return None if model is self else model

    def _influences(self, but: Variables) -> set[Traced]:
        """First those of the steps that change what was chosen, or come to what is sought."""
        steps = [*self.steps, *self.sketch.restarts]
        telling = [
            one
            for one in steps
            if self._is_sought(one.target) or one.relation.writes & self.chosen - self.sketch.jobs
        ]
        threads = {step.thread for step in telling} - {None}
        nearest = [*telling, *(step for step in steps if step.thread in threads)]
        return self._read_by(nearest, but) or self._read_by(steps, but)

    def _read_by(self, steps: Iterable[Arc], but: Variables) -> set[Traced]:
        space, more = self.space, set[Traced]()
        for step in steps:
            pairs, writes, reads = step.relation
            is_idle = step.source == step.target and writes.isdisjoint(self.visible)
            if not is_idle and (unknown := reads & self.hidden - self.sketch.jobs - but - more):
                more |= space.used(space.without(pairs, writes & self.hidden, NEXT), unknown)
        return more

    def _jobs_at(self, target: Target) -> Variables:
        """Outside a visit they may have any value, which keeps them out of the diagrams."""
        if type(target) is not Post:
            return NONE
        room = self.sketch.rooms[target.here]
        is_inside = target.thread is not None or target == room.menu
        return self.visible.intersection(thread.job for thread in room.threads) if is_inside else NONE

    def idle(self, post: Post) -> Set:
        """Where no thread has a job."""
        return self.space.meet((job, None) for job in self._jobs_at(post))

    def quiet(self, post: Post, states: Set) -> Set:
        """Those of the states in which no thread has a job."""
        return self.space.fixed(states, dict.fromkeys(self.space.bottom_up(self._jobs_at(post))))

    def arcs(self, terms: Terms, hidden: Variables) -> list[Arc]:
        sketch, space, modes = self.sketch, self.space, self.sketch.program.probe.modes
        switches = {modes.guessing: terms.guessing, modes.sparing: terms.sparing}
        restarts = terms.restarting and not self.visible.isdisjoint(sketch.lasting | sketch.run)
        steps = [
            *self.steps,
            *(
                step
                for step in sketch.restarts
                if restarts and (not step.thread or step.thread in self.threads)
            ),
        ]
        arcs = []
        for step in steps:
            origin = step.resumes or step.source
            if terms.sparing == ALWAYS and type(origin) is Post and origin.is_fateful(sketch.program):
                continue
            pairs, writes, reads = sketch.hiding(
                space.given(step.relation, switches),
                (step.relation.reads | step.relation.writes) & hidden,
            )
            old, new = self._jobs_at(step.source), self._jobs_at(step.target)
            if old and not new:
                if not step.thread:
                    pairs &= space.meet((job, None) for job in old)
                pairs, writes = space.without(pairs, writes & old, NEXT), writes | old
            elif new and not old:
                pairs, writes = pairs & space.meet(((job, None) for job in new), NEXT), writes | new
            if pairs.satisfiable() and (writes or step.source != step.target):
                arcs.append(Arc(step.source, step.target, Relation(pairs, writes, reads), step.thread))
        return arcs


class Reach:
    """`loose` says what some visible variables can be at all. They are then not followed step by step."""

    def __init__(
        self,
        model: SketchModel,
        seatings: Sequence[Sequence[str]],
        terms: Terms,
        loose: Relation | None = None,
        most_nodes: float = inf,
    ) -> None:
        self.model, self.space, sketch = model, model.space, model.sketch
        bounds, _, unfollowed = loose or Relation(model.space.everything)
        self._arcs, self.is_exact = model.arcs(terms, model.hidden | unfollowed), not unfollowed
        self._start = sketch.start(seatings, model.visible)
        self.layers_before = lru_cache(1)(self._layers_before)  # each seating in turn asks for the same
        start = sketch.start(seatings, model.visible - unfollowed)
        self.states = forwards(sketch, self._arcs, {sketch.opening: start}, most_nodes)
        if unfollowed:
            self.states |= {node: states & bounds for node, states in self.states.items()}
            self._arcs = model.arcs(terms, model.hidden)

    def bound(self) -> Bound:
        def may_come_to(is_wanted: Callable[[Target], bool], seatings: Sequence[Sequence[str]]) -> bool:
            parties = self.model.sketch.start(seatings, NONE)
            origins = self.origins(lambda target: is_wanted(target) or type(target) is Beyond)
            return any((states & parties).satisfiable() for states in origins)

        return Bound(may_come_to, self.foresees)

    def origins(self, is_wanted: Callable[[Target], bool]) -> Iterator[Set]:
        """The states from which one step may lead to such an outcome."""
        return (self.states[arc.source] & arc.relation.pairs for arc in self._arcs if is_wanted(arc.target))

    def hope(
        self, is_wanted: Callable[[Target], bool], terms: Terms, known: Mapping[Post, Set]
    ) -> dict[Target, Set]:
        """Those of its states from which such an outcome may follow. The `known` ones save work."""
        arcs = self.model.arcs(terms, self.model.hidden)
        ends = {arc.target: self.space.everything for arc in arcs if is_wanted(arc.target)}
        return self._back({**known, **ends}, arcs)

    def before(self, states: Mapping[Post, Set], terms: Terms) -> dict[Target, Set]:
        """These of its states, and all from which one of them may follow on other terms."""
        return self._back(states, self.model.arcs(terms, self.model.hidden))

    def starts_for(self, states: Mapping[Any, Set], is_wanted: Callable[[Target], bool]) -> Set:
        """Those from which one of these states, or such an outcome, may follow. Here nothing is loose."""
        ends = {arc.target: self.space.everything for arc in self._arcs if is_wanted(arc.target)}
        return self._back({**states, **ends}, self._arcs)[self.model.sketch.opening] & self._start

    def _layers_before(self, goals: tuple[Arc, ...]) -> dict[Target, list[Layer]]:
        """The states from which one of these arcs may be taken, with the nearest first."""
        model, last = self.model, list[Arc]()
        for goal in goals:
            unseen = (goal.relation.reads | goal.relation.writes) - model.visible
            last.append(Arc(goal.source, Halt.FOUND, model.sketch.hiding(goal.relation, unseen), goal.thread))
        return in_layers(model.sketch, [*self._arcs, *last], {Halt.FOUND: self.space.everything}, self.states)

    def is_never_in(self, post: Post, states: Set) -> bool:
        """As far as that is easy to tell."""
        sketch = self.model.sketch
        try:
            found = backwards(sketch, self._arcs, {post: states}, self.states, FEW_NODES, self._start)
        except TangledError:
            return False
        return not (found[sketch.opening] & self._start).satisfiable()

    def _back(self, goals: Mapping[Any, Set], arcs: Sequence[Arc]) -> dict[Target, Set]:
        return backwards(self.model.sketch, arcs, goals, self.states)

    def after(self, states: Mapping[Target, Set], terms: Terms) -> dict[Target, Set]:
        """These of its states, and all that may follow them on other terms."""
        own = {at: one & self.states[at] for at, one in states.items()}
        return forwards(self.model.sketch, self.model.arcs(terms, self.model.hidden), own)

    def foresees(self, state: State) -> bool:
        """Whether the game is within its reach, as far as it can be found in the sketch at all."""
        position = position_of(self.model.sketch, state)
        return position is None or bool(position.jobs) or self.has(self.states[position.post], position)

    def has(self, states: Set, position: Position) -> bool:
        model, sketch = self.model, self.model.sketch
        values = dict.fromkeys(model.visible & sketch.jobs) | position.values
        bits = [bit for one in model.visible for bit in sketch.pattern(one, values[one])]
        return self.space.without(states, model.visible & sketch.vague).eval(bits)
