"""The order of the variables in the diagrams, on which their size depends."""

from collections import defaultdict

from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import AWAY, CAPTAIN, HELD, OFFERS
from ....runtime.missions.checks import OFFERED_TO_ALL
from ..tracing.outline import Outline
from ..tracing.tracer import Lifetime, Traced

_EVERYWHERE = 6  # blocks that touch a variable, from which on it belongs to none of them


def in_order(outline: Outline) -> list[Traced]:
    """Who is doing what comes first, so that the states of a visit share the diagrams of all the rest.

    Then comes what is used everywhere, and then each card's own, as the story first uses them.
    """
    program = outline.program
    probe, at = program.probe, program.probe.variables.at
    first = [
        *probe.modes,
        program.here,
        program.outcome,
        program.stacks[TABLE],
        program.crystals.are_all_lost,
        *at(CAPTAIN),
    ]
    for seat, chair in enumerate(probe.chairs):
        first += chair.is_broken_off, chair.is_busy, *at(AWAY + seat)
        first += *at(HELD + seat), program.stacks[seat], *at(OFFERS + seat)
    first += *at(OFFERED_TO_ALL), *(chair.host for chair in probe.chairs)
    first += [one for one in probe.variables.made if one.kind in (Lifetime.FLEETING, Lifetime.UNTRACKED)]
    first += [one for one in probe.variables.made if one.kind is Lifetime.SCRATCH and one.observe]
    blocks: dict[Traced, set[str]] = defaultdict(set)
    ranks: dict[Traced, tuple[bool, int]] = {}
    names = {
        name: number for number, name in enumerate(dict.fromkeys(flow.name for flow, _ in program.link.lines))
    }
    for point in program.points.values():
        flow, _, _, _ = point.frame
        if flow.place is None:  # the block that has called a rule counts
            flow = next((one for one in point.callers() if one.place), flow)
        if flow.place and flow.name in names:
            for variable in {
                one
                for edge in point.ways
                for one in outline.read_by(edge.trace) | outline.changed_by(edge.trace, edge.result)
            }:
                blocks[variable].add(flow.name)
                rank = "." not in flow.name, names[flow.name]
                ranks[variable] = min(rank, ranks.get(variable, rank))
    indices = probe.variables.indices
    by_index: dict[int, tuple[bool, bool, int]] = {}
    for variable, rank in ranks.items():
        if variable in indices:
            own = len(blocks[variable]) < _EVERYWHERE, *rank
            by_index[indices[variable]] = min(own, by_index.get(indices[variable], own))
    rest = sorted(
        probe.variables.made,
        key=lambda one: (by_index.get(indices.get(one, -1), (True, True, 0)), indices.get(one, -1)),
    )
    return list(dict.fromkeys([*first, *rest]))
