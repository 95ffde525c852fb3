"""The story's states as single numbers, for a search that makes a million steps.

A step is worked out once for the values that bear on it. The countdown is kept apart, or few would be alike.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeAlias

from ..sketch.legs import Post, Target
from ..sketch.threads import Arc
from ..tracing.program import Halt
from .graph import Label, Slot, StoryGraph, StoryState, StoryStep, by_source

Packed: TypeAlias = int  # two bytes for each slot


def packed(numbers: Sequence[int]) -> Packed:
    return int.from_bytes(array("H", numbers), sys.byteorder)


def unpacked(state: Packed, slots: int) -> array[int]:
    return array("H", state.to_bytes(2 * slots, sys.byteorder))


@dataclass(eq=False, slots=True)
class Change:
    """One way for a step to turn out."""

    flips: Packed  # the bits
    target: Target
    time: int  # that it takes from the countdown. A new run gives all of its own
    has_a_check: bool
    post: Target
    label: Label
    example: Packed  # a state in which it can be made


class Changes:
    """Of one label at one post. `bearing` has the bits of all the slots that have mattered so far."""

    def __init__(self, packing: Packing, post: Target, label: Label) -> None:
        self._packing, self.post, self.label = packing, post, label
        self.bearing, self._known = 0, dict[Packed, list[Change]]()

    def at(self, state: Packed) -> list[Change]:
        if (known := self._known.get(state & self.bearing)) is None:
            known, bearing = self._packing.work_out(self.post, self.label, state)
            if bearing & ~self.bearing:
                self.bearing |= bearing
                self._known.clear()
            self._known[state & self.bearing] = known
        return known


class Packing:
    """In a packed state, a uniform countdown always stands half way."""

    def __init__(self, graph: StoryGraph, arcs: Sequence[Arc]) -> None:
        self._graph, self.arcs = graph, by_source(arcs)
        ends = Halt.GIVEN_UP, graph.sketch.next_run  # everything would bear on a step that goes on from there
        self._within_a_run = by_source([arc for arc in arcs if arc.target not in ends])
        self.size, self.countdown = len(graph.variables), graph.countdown
        self.changes, self.changes_at = cache(partial(Changes, self)), cache(self._changes_at)
        self.has_hours = bool(self.countdown and not self.countdown.is_uniform)
        self.timeless = ~self.bits([self.countdown.slot] if self.countdown else [])
        self._clock = cache(self._clock_at)

    def bits(self, slots: Iterable[Slot]) -> Packed:
        numbers = [0] * self.size
        for slot in slots:
            numbers[slot] = 0xFFFF
        return packed(numbers)

    def pack(self, state: StoryState) -> Packed:
        numbers = list(state.numbers)
        if self.countdown and self.countdown.is_uniform:
            numbers[self.countdown.slot] = len(self._graph.values[self.countdown.slot]) // 2
        return packed(numbers)

    def at_the_hour(self, state: Packed, time: int) -> Packed:
        """Where it `has_hours`."""
        return state & self.timeless | self._clock(time)

    def _clock_at(self, time: int) -> Packed:
        assert self.countdown
        numbers = [0] * self.size
        numbers[self.countdown.slot] = abs(self.countdown.last - max(0, time))
        return packed(numbers)

    def unpack(self, post: Target, state: Packed) -> StoryState:
        return StoryState(post, tuple(unpacked(state, self.size)))

    def step_of(self, change: Change) -> StoryStep:
        """To keep each would take gigabytes."""
        before, numbers = (
            self.unpack(change.post, change.example),
            unpacked(change.example ^ change.flips, self.size),
        )
        if (countdown := self.countdown) and change.label is not Halt.GIVEN_UP:
            numbers[countdown.slot] += change.time if countdown.last else -change.time
        after = StoryState(change.target, tuple(numbers))
        return StoryStep(change.label, before, after, frozenset(), has_a_check=change.has_a_check)

    def _changes_at(self, post: Target) -> list[Changes]:
        assert type(post) is Post
        return [self.changes(post, label) for label in self._graph.labels(post)]

    def work_out(self, post: Target, label: Label, state: Packed) -> tuple[list[Change], Packed]:
        """Each outcome in its quickest way; and the bits that bear on them."""
        start, touched = self.unpack(post, state), set[Slot]()
        changes: dict[tuple[Packed, Target], Change] = {}
        for step in self._graph.steps_from(start, label, self._within_a_run, touched):
            before = 0 if label is Halt.GIVEN_UP else self._graph.time_left(start)
            time = before - self._graph.time_left(step.after)
            key = (state ^ packed(step.after.numbers)) & self.timeless, step.after.post
            if key not in changes or time < changes[key].time:
                changes[key] = Change(*key, time, step.has_a_check, post, label, state)
        return list(changes.values()), self.bits(touched)
