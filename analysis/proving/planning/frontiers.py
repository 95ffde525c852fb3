"""Choose the states from which a search goes on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Generic, NamedTuple, TypeVar

from .packing import Packed

Node = TypeVar("Node")

_ALIKE = 3  # states that a beam ever keeps of those with the same outlook
_STALLED = 3  # steps in a row that come no nearer
_WEIGHT_OF_THE_COST = 0.2  # beside the distance, for a search that can go back


class Candidate(NamedTuple, Generic[Node]):
    node: Node
    distance: int
    cost: float  # so far
    place: Hashable
    time: int  # that is left
    facts: Packed  # those that can matter


class Frontier(ABC, Generic[Node]):
    """It goes on from `width` states at a time, until `patience` steps in a row have come no nearer."""

    def __init__(self, width: int, patience: int) -> None:
        self._width, self._patience, self.nearest, self._idle = width, patience, inf, 0

    def onward(self, candidates: Sequence[Candidate[Node]]) -> list[Node]:
        self._idle += 1
        chosen = self._chosen(candidates)
        if (nearest := min((one.distance for one in chosen), default=inf)) < self.nearest:
            self.nearest, self._idle = nearest, 0
        return [one.node for one in chosen] if self._idle < self._patience else []

    @abstractmethod
    def _chosen(self, candidates: Sequence[Candidate[Node]]) -> list[Candidate[Node]]: ...


class Beam(Frontier[Node]):
    """The best of the latest states. That makes for a thrifty plan, but it cannot back out of a dead end."""

    def __init__(self, width: int, patience: int) -> None:
        super().__init__(width, patience)
        self._alike = Counter[Hashable]()

    def _chosen(self, candidates: Sequence[Candidate[Node]]) -> list[Candidate[Node]]:
        ranked = sorted(candidates, key=lambda one: (one.distance + one.cost, one.distance))
        if self._idle > _STALLED:  # the way on may be a costly one
            nearer = sorted(ranked, key=lambda one: one.distance)[: self._width // 2]
            ranked = [*nearer, *(one for one in ranked if one.distance > nearer[-1].distance)]
        chosen = list[Candidate[Node]]()
        for one in ranked:
            self._alike[outlook := (one.place, one.distance, one.time)] += 1
            if self._alike[outlook] <= _ALIKE:
                chosen.append(one)
                if len(chosen) == self._width:
                    break
        return chosen


class _Seen(NamedTuple):
    always: Packed  # the bits that have been set in each state
    ever: Packed
    most_time: int


class _Entry(NamedTuple, Generic[Node]):
    is_stale: bool
    rank: float
    age: int
    candidate: Candidate[Node]


class Novelty(Frontier[Node]):
    """The best of all states so far, as in best-first width search.

    Those come first that have something new for their place and distance: a fact, or more time. So it does
    not try every mix of harmless things on a stretch that comes no nearer. Once it has stalled, the nearest
    may be in a dead end that the gauge cannot see, so half of the states are from the least tried distances.
    """

    def __init__(self, width: int, patience: int) -> None:
        super().__init__(width, patience)
        self._due, self._tries = dict[int, list[_Entry[Node]]](), Counter[int]()  # by their distance
        self._ages, self._seen = count(), dict[Hashable, _Seen]()

    def _chosen(self, candidates: Sequence[Candidate[Node]]) -> list[Candidate[Node]]:
        due, chosen = self._due, list[Candidate[Node]]()
        for one in sorted(candidates, key=lambda one: one.cost):
            rank = one.distance + _WEIGHT_OF_THE_COST * one.cost
            heappush(
                due.setdefault(one.distance, []), _Entry(not self._is_novel(one), rank, next(self._ages), one)
            )
        while due and len(chosen) < self._width:
            if self._idle > _STALLED and len(chosen) % 2:
                distance = min(due, key=lambda one: (due[one][0].is_stale, self._tries[one], one))
            else:
                distance = min(due, key=lambda one: due[one][0])
            chosen.append(heappop(due[distance]).candidate)
            self._tries[distance] += 1
            if not due[distance]:
                del due[distance]
        return chosen

    def _is_novel(self, candidate: Candidate[Node]) -> bool:
        _, distance, _, place, time, facts = candidate
        before = self._seen.get((place, distance))
        always, ever, most_time = before or (facts, facts, time)
        self._seen[place, distance] = now = _Seen(always & facts, ever | facts, max(most_time, time))
        return now != before
