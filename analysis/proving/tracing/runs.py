"""From which run on all runs are alike, as far as the traces show it without any diagram."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache

from ....runtime.missions.mission import LAST_RUN, RUN
from .outline import Outline
from .tracer import Derived, Row, Traced

_EVERY_RUN = frozenset(range(1, LAST_RUN + 1))


def last_run_in_traces(outline: Outline, also_read: set[Derived]) -> int:
    """It may be too high, as where a sum of the run and a counter is worked out, and only then compared."""
    program = outline.program
    run = program.probe.variables.variable(RUN)
    derived = program.tracer.derived.values()
    of_the_run = {run, *(one for one in derived if outline.sources(one) == {run})}

    @cache
    def runs_with(variable: Traced, value: object) -> frozenset[object]:
        if not isinstance(variable, Derived):
            return frozenset([value])
        return frozenset().union(*map(runs_of, variable.trace.rows[value]))

    def runs_of(row: Row) -> frozenset[object]:
        return _EVERY_RUN.intersection(
            *(runs_with(*pair) for pair in row.reads.items() if pair[0] in of_the_run)
        )

    traces = {*program.traces, *(one.trace for one in derived if one not in of_the_run or one in also_read)}
    alike = defaultdict[Hashable, set[object]](set)  # the runs in which a trace has a row
    for trace in traces - {edge.trace for edge in program.starting_over}:
        for row in (
            row for rows in trace.rows.values() for row in rows if not of_the_run.isdisjoint(row.reads)
        ):
            others = tuple(pair for pair in row.reads.items() if pair[0] not in of_the_run)
            changes = tuple(row.writes.items()), tuple(row.adds.items()), tuple(map(id, row.cleared))
            alike[trace, others, changes, row.guard, row.result] |= runs_of(row)
    unlike = (one for runs in alike.values() for one in _EVERY_RUN if (one in runs) != (LAST_RUN in runs))
    return max(unlike, default=0) + 1
