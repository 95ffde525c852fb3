"""The order of a sketch's variables, on which the size of its diagrams depends.

What a block changes together belongs together, and what it only reads belongs near that.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple, TypeAlias

from ....runtime.kernel.flows import Flow, make_call
from ....runtime.kernel.machine import TABLE
from ....runtime.kernel.variables import BUILT_IN
from ....runtime.missions.checks import CHECK_FLOW
from ..tracing.outline import Outline
from ..tracing.probe import Probe
from ..tracing.program import Point
from ..tracing.tallies import dates
from ..tracing.tracer import Lifetime, Traced

Thing: TypeAlias = Hashable  # stands for some variables that stay side by side, such as an item's

_EVERYWHERE = 8  # blocks that change a thing, from which on it belongs to none of them
_TOGETHER = 3.0  # how much more that weighs than what is read
_PASSES = 30


@dataclass
class _Block:
    reads: dict[Thing, None] = field(default_factory=dict)
    writes: dict[Thing, None] = field(default_factory=dict)


class _Tie(NamedTuple):
    things: Sequence[Thing]
    weight: float


def in_order(outline: Outline, jobs: Mapping[str, Traced], party: Collection[Traced]) -> list[Traced]:
    """`jobs` has a variable for some blocks, by their names.

    The `party` comes last, since most of a story is the same for all.
    """
    program, things = outline.program, _things(outline) | {job: job for job in jobs.values()}
    blocks = _blocks(outline, things)
    changes = Counter(thing for block in blocks.values() for thing in block.writes)
    common = {thing: None for thing, count in changes.items() if count >= _EVERYWHERE}
    # Whatever stood between two dates would be there once for each of their values.
    common = {things[one]: None for one in dates(outline)} | common
    ties = []
    for name, block in blocks.items():
        writes = [one for one in (*block.writes, *filter(None, [jobs.get(name)])) if one not in common]
        reads = [one for one in block.reads if one not in common and one not in block.writes]
        ties += [_Tie([one, *writes], 1 / len(reads)) for one in reads if writes]
        ties += [_Tie(writes, _TOGETHER)] if writes else []
    ranks = {thing: rank for rank, thing in enumerate([*common, *_drawn_together(ties)])}
    unused = {program.outcome, *program.stacks.values(), *party}
    first = [one for one in program.probe.variables.made if one not in things and one not in unused]
    return [
        *_seat_by_seat(program.probe, first),
        *sorted(things, key=lambda one: ranks.get(things[one], len(ranks))),
        *party,
    ]


def _seat_by_seat(probe: Probe, variables: Sequence[Traced]) -> list[Traced]:
    """The table's, and then each seat's together. A rule that goes round the table then stays narrow."""
    chairs = {one: seat for seat, chair in enumerate(probe.chairs) for one in chair}

    def rank(variable: Traced) -> tuple[int, bool]:
        seat = chairs.get(variable, probe.variables.seat_of(variable))
        return TABLE if seat is None else seat, variable in chairs

    return sorted(variables, key=rank)


def _things(outline: Outline) -> dict[Traced, Thing]:
    """Of the writer's variables. Each card that can leave a panorama is a thing of its own."""
    variables, things = outline.program.probe.variables, dict[Traced, Thing]()
    panoramas = {location.changes for location in outline.program.link.mission.locations}
    for variable, index in variables.indices.items():
        if variable.kind is Lifetime.LASTING and index >= len(BUILT_IN):
            seat = 0 if index in variables.bags else variables.seat_of(variable) or 0
            things[variable] = variable if index in panoramas else index - seat
    return things


def _blocks(outline: Outline, things: Mapping[Traced, Thing]) -> dict[str, _Block]:
    """The writer's outermost ones, in the order of the source."""
    link = outline.program.link
    blocks = defaultdict(_Block, {flow.name: _Block() for flow, _ in link.lines})
    reads, writes = defaultdict[str, set[Traced]](set), defaultdict[str, set[Traced]](set)
    for point in outline.program.points.values():
        if flow := _outermost(point):
            for edge in point.ways:
                reads[flow.name] |= outline.read_by(edge.trace)
                writes[flow.name] |= outline.changed_by(edge.trace, edge.result)
    ages = {variable: age for age, variable in enumerate(things)}
    for name in reads:
        for variables, own in ((reads[name], blocks[name].reads), (writes[name], blocks[name].writes)):
            own |= {things[one]: None for one in sorted(variables.intersection(ages), key=ages.__getitem__)}
    for location in link.mission.locations:
        for name in (f"{location.name}.{card.name}" for card in location.cards):
            sealed_by = (link.content.things.get(one) for one in link.marks[name].needs)
            blocks[name].reads |= dict.fromkeys(
                [location.status, *(getattr(one, "index", location.status) for one in sealed_by)]
            )
    return blocks


def _outermost(point: Point) -> Flow | None:
    """Of the move in hand: a use within a fight has nothing to do with the fight's card."""
    own = list(takewhile(lambda flow: make_call not in flow.steps, point.callers()))
    return None if own[:1] == [CHECK_FLOW] else next((flow for flow in reversed(own) if flow.place), None)


def _drawn_together(ties: Sequence[_Tie]) -> list[Thing]:
    """The FORCE heuristic: each thing moves to the middle of its ties, again and again."""

    def strain(order: Sequence[Thing]) -> float:
        rank = {thing: rank for rank, thing in enumerate(order)}.__getitem__
        return sum(weight * (max(map(rank, things)) - min(map(rank, things))) for things, weight in ties)

    orders = [list({thing: None for things, _ in ties for thing in things})]
    for _ in range(_PASSES):
        ranks = {thing: rank for rank, thing in enumerate(orders[-1])}
        pulls, weights = defaultdict[Thing, float](float), defaultdict[Thing, float](float)
        for things, weight in ties:
            middle = fmean([ranks[thing] for thing in things])
            for thing in things:
                pulls[thing] += weight * middle
                weights[thing] += weight
        orders.append(sorted(ranks, key=lambda thing: pulls[thing] / weights[thing]))
    return min(orders, key=strain)
