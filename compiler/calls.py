"""No block may lead back to itself, so every game has finitely many states; and rules nest only so deep."""

from collections import defaultdict
from itertools import takewhile

from ..dsl.diagnostics import Note
from .expressions import DEEPEST_EXPRESSION
from .unit import CallSite, Unit

_MOST_STEPS_SHOWN = 5


def check_calls(unit: Unit) -> None:
    """A depth-first search, with its own stack since chains of routines can be long."""
    calls_from: dict[str, list[CallSite]] = defaultdict(list)
    for call in unit.calls:
        if call.scope.caller:
            calls_from[call.scope.caller].append(call)
    finished: dict[str, int] = {}  # with the depth that the rules within each add
    tangled: set[str] = set()
    for start in list(calls_from):
        path: list[CallSite] = []
        places = {start: 0}
        pending = [iter(calls_from[start])] if start not in finished else []
        while pending:
            step = next(pending[-1], None)
            if step is None:
                pending.pop()
                name = places.popitem()[0]
                is_rule = (one := unit.declaration_of(name)) and one.word.key == "rule"
                finished[name] = _depth(unit, calls_from[name], finished) if is_rule else 0
                del path[-1:]
            elif step.callee in places:
                _cut_off(unit, step)
                _report_cycle(unit, path, places[step.callee], step, tangled)
            elif step.callee not in finished:
                path.append(step)
                places[step.callee] = len(path)
                pending.append(iter(calls_from[step.callee]))


def _depth(unit: Unit, calls: list[CallSite], finished: dict[str, int]) -> int:
    """A rule is worked out within the expression that names it, so it adds to that one's depth."""
    depths = [call.depth + finished.get(call.callee, 0) for call in calls]
    for call, depth in zip(calls, depths, strict=True):
        if depth > DEEPEST_EXPRESSION:
            message = f"an expression may be {DEEPEST_EXPRESSION} terms deep, with the rules that it uses"
            unit.error("limit", message, call.span, "say it with fewer rules within rules")
            _cut_off(unit, call)
            return 0
    return max(depths, default=0)


def _cut_off(unit: Unit, call: CallSite) -> None:
    """So that no later stage follows the call."""
    caller = unit.declaration_of(call.scope.caller)
    if caller and caller.word.borrows_context:
        caller.is_sound = False


def _report_cycle(unit: Unit, path: list[CallSite], first: int, last: CallSite, tangled: set[str]) -> None:
    """Of cycles that run through each other, only the first."""
    backwards = (path[at] if at < len(path) else last for at in range(len(path), first - 1, -1))
    cycle = list(takewhile(lambda call: call.scope.caller not in tangled, backwards))[::-1]
    tangled.update(call.scope.caller for call in cycle)
    if len(cycle) <= len(path) - first:
        return
    names = [f"`{call.term.text}`" for call in (last, *cycle)]
    if len(names) > _MOST_STEPS_SHOWN + 1:
        names[_MOST_STEPS_SHOWN - 1 : -1] = ["…"]
    notes = [Note(call.span, "and this goes on round") for call in cycle[1:_MOST_STEPS_SHOWN]]
    hint = "break the circle; a player can repeat something by reading its card again"
    unit.error("cycle", f"this would go on for ever: {' → '.join(names)}", cycle[0].span, hint, *notes)
