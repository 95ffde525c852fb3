"""Show by induction that an ending stays within reach: one gain at a time, and not all at once.

A stage has the states that are past the same gains of a way out. If from each stage the group is sure to come
to the next, and from the last to an ending, it is sure to come to an ending from anywhere. Each stage takes
only the few deeds that it needs, so its diagrams stay small.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from ....runtime.missions.locations import OPEN
from ....runtime.missions.travel import DESTINATION, LEAVING
from ..diagrams.space import Relation, Set, minus
from ..tracing.outline import Here, Variables
from ..tracing.tracer import Traced
from .legs import Post
from .regression import Means, Regression
from .rooms import Sketch
from .sifting import Sieve
from .threads import Thread

_SLIGHT, _SLACK = 10, 1_000  # nodes by which a stage's set may grow: rather than more be shown, and at all


class Gain(NamedTuple):
    variable: Traced
    values: Set
    here: Here
    thread: Thread | None


class _Stage(NamedTuple):
    states: Set
    next: Set
    gain: Gain | None = None  # that leads there


class Staging:
    """The stages lie at the `menu`, where the group `is_free` to choose its next location."""

    def __init__(self, sketch: Sketch, menu: Post, gains: Iterable[Gain], sieve: Sieve) -> None:
        self.menu = menu
        self.is_free = sketch.space.meet((one, "") for one in sketch.story_at(DESTINATION))
        self.gap = sketch.space.nothing  # the states of a stage that are not sure to come to the next
        self._due, self._sieve = [*_stages(sketch, gains)], sieve

    def run(self, regression: Regression) -> Counter[Variables]:
        """Returns the hidden variables that some stages lack. Those are due again. It stops at a `gap`."""
        lacking = Counter[Variables]()
        for stage in self._due[::-1]:
            search = _Search(self, regression, stage)
            if helps := search.run():
                lacking += helps
            elif search.is_done():
                self._due.remove(stage)
            else:
                self.gap = search.missing
                break
        regression.forget_attempts()
        return lacking

    def sifted(self, states: Set) -> Set:
        return self._sieve.by_pairs(self.menu, states)


def _stages(sketch: Sketch, gains: Iterable[Gain]) -> Iterator[_Stage]:
    """A gain that can be lost again counts with all that its variable can come to from there."""
    space, writers = sketch.space, defaultdict[Traced, set[Relation]](set)
    for step in sketch.steps:
        if type(step.target) is Post and step.source not in (sketch.opening, sketch.next_run):
            for variable in step.relation.writes & sketch.story:
                writers[variable].add(step.relation)
    states = space.everything
    for gain in gains:
        values, itself = gain.values, {gain.variable}
        steps = {sketch.hiding(one, (one.reads | one.writes) - itself) for one in writers[gain.variable]}
        while values != (values := space.union([values, *(space.after(values, one) for one in steps)])):
            pass
        if (past := states & values) != states and past.satisfiable():
            yield _Stage(states, past, gain)
            states = past
    yield _Stage(states, space.nothing)


class _Search:
    """For the ways from one stage to the next. It takes up one more thread at a time."""

    def __init__(self, staging: Staging, regression: Regression, stage: _Stage) -> None:
        self._staging, self._regression, self._menu = staging, regression, staging.menu
        self._sketch, gain = regression.reach.model.sketch, stage.gain
        self._wanted = regression.quiet(self._menu) & staging.is_free & stage.states
        self._most_nodes = _SLACK + self._wanted.node_count()
        self._threads = [gain.thread] if gain and gain.thread else []
        self._places: list[Here] = [gain.here] if gain and gain.here else []
        regression.begin({self._menu: self._wanted & stage.next}, stage.states)
        regression.forget_attempts()

    @property
    def _sure(self) -> Set:
        return self._regression.states[self._menu]

    @property
    def missing(self) -> Set:
        return self._staging.sifted(minus(self._wanted, self._sure))

    def _has_room(self) -> bool:
        return self._sure.node_count() <= self._most_nodes

    def is_done(self) -> bool:
        if not (missing := self.missing).satisfiable():
            return True
        return self._has_room() and self._regression.reach.is_never_in(self._menu, missing)

    def run(self) -> Counter[Variables]:
        """Returns the hidden variables that it lacks."""
        self._visit(self._threads)
        while self.missing.satisfiable() and self._has_room():
            helps, (size, thread) = self._regression.helps({}), self._best_thread()
            if not thread:  # what has kept each of the others from helping is known by now
                return helps or self._regression.helps({}) or self._by_any_means()
            if helps and size > self._sure.node_count() + _SLIGHT:
                return helps
            self._regression.forget_attempts()
            self._threads.append(thread)
            self._places = [*dict.fromkeys([thread.here, *self._places])]
            self._visit(self._threads)
        return Counter()

    def _best_thread(self) -> tuple[int, Thread | None]:
        """Of the others that make more sure, the one that leaves the simplest set; and its size."""
        regression, sketch, missing = self._regression, self._sketch, self.missing
        goal, gains = sketch.space.without(self._sure, sketch.story_at(LEAVING)), dict[Thread, Set]()
        for here, room in sketch.rooms.items():
            is_open = sketch.space.meet((one, OPEN) for one in (sketch.story_at(here.status) if here else ()))
            for thread in room.threads:
                if thread not in self._threads and regression.may_help(thread, goal, missing):
                    gains[thread] = regression.by_one_deed(self._menu, thread, goal) & missing & is_open
        sizes = {thread: (self._sure | gain).node_count() for thread, gain in gains.items()}
        simplest_first = sorted(sizes, key=sizes.__getitem__)
        useful = (one for one in simplest_first if self._staging.sifted(gains[one]).satisfiable())
        return next(((sizes[one], one) for one in useful), (0, None))

    def _by_any_means(self) -> Counter[Variables]:
        """What happens on arriving, or by several deeds in a row, shows only in a whole visit."""
        self._places = [here for here in self._sketch.rooms if here]
        for threads in (self._threads, None):
            self._visit(threads)
            if not self.missing.satisfiable() or not self._has_room():
                return Counter()
        return self._regression.helps({})

    def _visit(self, threads: Container[Thread] | None) -> None:
        regression, rooms, known = self._regression, self._sketch.rooms, None
        regression.count_on(Means.RANDOM_EVENTS if threads is None else Means.FORCED_CARDS, threads)
        while known != (known := self._sure):
            regression.grow(rooms[None])
            for here in self._places:
                while minus(self._wanted, self._sure).satisfiable() and self._has_room():
                    if not regression.grow(rooms[here]):
                        break
                    regression.grow(rooms[None])
