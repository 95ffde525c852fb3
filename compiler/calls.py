"""No block may lead back to itself, so every game has finitely many states."""

from collections import defaultdict

from ..dsl.diagnostics import Note
from .unit import Call, Unit

_MOST_STEPS_SHOWN = 5


def check_cycles(unit: Unit) -> None:
    """A depth-first search, with its own stack since chains of routines can be long."""
    calls_from: dict[str, dict[str, Call]] = defaultdict(dict)
    for call in unit.calls:
        if call.scope.caller:
            calls_from[call.scope.caller].setdefault(call.callee, call)
    finished: set[str] = set()
    reported: set[str] = set()
    for start in list(calls_from):
        path: list[Call] = []
        depths = {start: 0}
        pending = [iter(calls_from[start].values())] if start not in finished else []
        while pending:
            step = next(pending[-1], None)
            if step is None:
                pending.pop()
                finished.add(depths.popitem()[0])
                del path[-1:]
            elif step.callee in depths:
                if step.callee not in reported and step.scope.caller not in reported:
                    cycle = [*path[depths[step.callee] :], step]
                    reported.update(call.callee for call in cycle)
                    _report(unit, cycle)
            elif step.callee not in finished:
                path.append(step)
                depths[step.callee] = len(path)
                pending.append(iter(calls_from[step.callee].values()))


def _report(unit: Unit, cycle: list[Call]) -> None:
    names = [f"`{call.term.text}`" for call in (cycle[-1], *cycle)]
    if len(names) > _MOST_STEPS_SHOWN + 1:
        names[_MOST_STEPS_SHOWN - 1 : -1] = ["…"]
    notes = [Note(call.span, "and this goes on round") for call in cycle[1:_MOST_STEPS_SHOWN]]
    hint = "break the circle; a player can repeat something by reading its card again"
    unit.error("cycle", f"this would go on for ever: {' → '.join(names)}", cycle[0].span, hint, *notes)
