"""What is left to do of a card or a use, and whether it matters.

Most of it touches nothing that a proof is looking at, and is sure to come to an end. A proof can then take it
as done at once, which spares it nearly all the ways in which several agents can be busy together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import AWAY, CAPTAIN, HELD
from ....runtime.missions.exploring import CheckOnACard
from ....runtime.missions.trading import Give
from ....runtime.missions.using import UseSomething
from .outline import NONE, Footprint, Outline, Variables
from .program import Edge, Point
from .tracer import Traced

Tail: TypeAlias = Point | Traced  # a stack that waits, or a check that is on offer

_OPTIONAL = Give, UseSomething, CheckOnACard


class Future(NamedTuple):
    writes: Variables
    is_plain: bool  # it comes to an end, and neither stops the game nor changes who is where


class Tails:
    def __init__(self, outline: Outline) -> None:
        self._outline, program = outline, outline.program
        self._away = frozenset(program.probe.variables.at(*range(AWAY, AWAY + len(program.probe.seats))))
        self._starts: dict[Tail, list[Point]] = defaultdict(list)
        for point in {point for reach in outline.reaches for point in reach.waiting}:
            self._starts[point].append(point)
            for edge in point.ways if point.owner == TABLE else ():
                for offer in outline.offers_needed_by(edge):
                    self._starts[offer] += edge.onward
        self._future = cache(self._future_of)
        self.of_edge = cache(self._of_edge)

    def _future_of(self, starts: tuple[Point, ...], origin: Point | None = None) -> Future:
        """Until it is done, or is back at the menu from which it set out."""
        points, found = list(starts), list[Footprint]()
        for point in points:
            found.append(footprint := self._outline.footprints[point])
            tails: Iterable[Tail] = (*footprint.waits, *footprint.raises & self._outline.offers)
            points += {
                one: None
                for tail in tails
                if tail is not origin
                for one in self._starts[tail]
                if one not in points
            }
        is_plain = not any(one.can_stop or not self._away.isdisjoint(one.raises) for one in found)
        is_plain &= not any(map(self._touches_others, points))
        return Future(
            NONE.union(*{one.writes for one in found}), is_plain and not any(map(self._loops, points))
        )

    def _touches_others(self, point: Point) -> bool:
        probe = self._outline.program.probe
        cards = (HELD + seat for seat in range(len(probe.seats)) if seat != point.owner)
        theirs = map(probe.variables.variable, (CAPTAIN, *cards))
        return not self._outline.footprints[point].writes.isdisjoint(theirs)

    def _loops(self, point: Point) -> bool:
        later = list(self._outline.footprints[point].waits)
        for one in later:
            later += (
                self._outline.footprints[one].waits.difference(later)
                if one.owner == point.owner != TABLE
                else ()
            )
        return point in later

    def _of_edge(self, origin: Point, edge: Edge) -> Future | None:
        """Of a move that nobody need make."""
        if not isinstance(edge.action, _OPTIONAL) or edge.stops:
            return None
        writes, is_plain = self._future(tuple(edge.onward), origin)
        return Future(writes | self._outline.changed_by(edge.trace, edge.result), is_plain)

    def idle(self, tails: Iterable[Tail], story: Variables) -> frozenset[Tail]:
        """Those that do not matter to these variables."""
        own = (tail for tail in tails if not isinstance(tail, Point) or tail.owner != TABLE)
        return frozenset(tail for tail in own if is_idle(self._future(tuple(self._starts[tail])), story))


def is_idle(future: Future | None, story: Variables) -> bool:
    return future is not None and future.is_plain and story.isdisjoint(future.writes)
