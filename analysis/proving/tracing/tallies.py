"""Tell what a writer uses a counter for.

In a tally a block only works something out, such as the hits of one throw. It is set before it is read, so it
carries nothing from one deed to the next, and is no part of the story.
"""

from collections import Counter as Tally
from collections import defaultdict
from typing import NamedTuple

from ....runtime.common.counters import Counter
from .outline import NONE, Outline, Variables
from .program import Edge, Point
from .solo import begins_afresh
from .tracer import Traced

_LONG = 20  # values


def counters(outline: Outline) -> Variables:
    """The writer's, but for those that outlast a run."""
    things, variables = outline.program.link.content.things, outline.program.probe.variables
    found = (one for one in variables.plain.values() if isinstance(things.get(one.family), Counter))
    return frozenset(found) - outline.lasting


def dates(outline: Outline) -> list[Traced]:
    """Long counters that are compared or copied, as the round and the round in which something is due.

    The one that meets the most others is first.
    """
    long = frozenset(one for one in counters(outline) if len(one.values) > _LONG)
    edges = (edge for point in outline.program.points.values() for edge in point.ways)
    touched = {
        long & (outline.read_by(edge.trace) | outline.changed_by(edge.trace, edge.result))
        for edge in (edges if len(long) > 1 else ())
    }
    meetings = Tally(one for some in touched if len(some) > 1 for one in some)
    return sorted(meetings, key=lambda one: (-meetings[one], one.name))


class Tallies(NamedTuple):
    every: Variables
    of_dice: Variables  # those that add up from draw to draw


def tallies(outline: Outline) -> Tallies:
    live = _live(outline, counters(outline))
    every = NONE.union(*live.values()).difference(
        *(some for at, some in live.items() if begins_afresh(at.frame))
    )
    draws = (at for at in live if at.question and at.question.is_draw)
    of_dice = (live[at] & outline.footprints[at].writes for at in draws)
    return Tallies(every, every & NONE.union(*of_dice))


def _live(outline: Outline, among: Variables) -> dict[Point, Variables]:
    """For each point, those that may be read before they are set."""
    live, before = (
        defaultdict[Point, Variables](frozenset),
        defaultdict[Point, list[tuple[Point, Edge]]](list),
    )
    for point in outline.program.points.values():
        for edge in point.ways if point.question and point.question.is_draw else point.edges:
            live[point] |= among & (outline.read_by(edge.trace) | outline.added_to(edge.trace))
            for later in (*edge.onward, *(outline.waiting_after(edge) if edge.writes else ())):
                before[later].append((point, edge))
    due = [point for point, some in live.items() if some]
    while due:
        later = due.pop()
        for point, edge in before[later]:
            rows = edge.trace.rows[edge.result]
            if new := {
                one for one in live[later] - live[point] if any(one not in row.writes for row in rows)
            }:
                live[point] |= new
                due.append(point)
    return live
