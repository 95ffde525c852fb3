"""Whether a card that an agent is done with does nothing but stand in the way.

Then a proof can have everyone put theirs down at once, which spares it all the ways to hold them together.
"""

from ....runtime.missions.agents import HELD, held_card
from ....runtime.missions.checks import CHECK_FLOW
from ....runtime.missions.locations import FIRST_CARD
from .outline import Outline
from .program import Point


def is_holding_pointless(outline: Outline) -> bool:
    program = outline.program
    if not program.link.mission.has_usual_visits:  # to hold a card may be to help, or to be spared a summons
        return False
    return held_card not in program.link.built_ins and not any(
        _looks_at_another_card(outline, point) or _needs_help_where_nobody_can_wait(point)
        for point in program.points.values()
    )


def _looks_at_another_card(outline: Outline, point: Point) -> bool:
    """Of a writer's line. It may look at the card on which it stands, for the agent who is reading that."""
    program, (flow, _, _, _), callers = outline.program, point.frame, point.callers()
    if flow.place is None:
        return False
    variables, marks = program.probe.variables, program.link.marks
    cards = [marks[one.name].name for one in callers if one.name in marks and marks[one.name].kind == "card"]
    is_on_a_card = any(not name.endswith(f".{FIRST_CARD}") for name in cards)
    is_own = is_on_a_card and not point.is_inner and not any(one.urgent for one in callers)
    seats = [seat for seat in range(len(program.probe.seats)) if not (is_own and seat == point.owner)]
    others = {variables.variable(HELD + seat) for seat in seats}
    return any(not others.isdisjoint(outline.read_by(edge.trace)) for edge in point.ways)


def _needs_help_where_nobody_can_wait(point: Point) -> bool:
    """As in a conflict within a group conflict."""
    flow, _, env, _ = point.frame
    if flow is not CHECK_FLOW:
        return False
    _, _, _, all_may_help = env
    return not all_may_help and any(one.urgent for one in point.callers()[1:])
