"""Where it matters that agents can act while another is still deciding.

If nothing that follows a card's questions clashes with what the others can do, it comes to the same whenever
they are answered. So they are answered at once, and the search never sees two such cards in hand together.
"""

from ....runtime.common.endings import Ending
from ..story.actions import Action
from ..story.graph import Footprint, Point, points_from
from ..story.state import Story
from ..story.tracing import Variable


def clashes(story: Story, actions: list[Action]) -> dict[str, set[Variable]]:
    """For each card of a location, the variables over which its reader could clash with someone else."""
    story.here = here = actions[0].here
    if here is None:
        return {}
    bookkeeping = {
        story.phase,
        *story.fleeting,
        *map(story.holder, story.letters),
        *map(story.pending, story.letters),
    }
    parts = [
        (action, start.node.owner, Footprint.of(points := points_from([start])), _can_end(story, points))
        for action in actions
        if action.kind in ("card", "answer", "check", "use", "claim")
        for start in action.points
    ]
    may_end = any(ends for *_, ends in parts)
    # An ending on a card that someone has to take can come before anyone answers anything.
    is_crowded = sum(not card.sealed for card in here.cards if card is not here.first) <= len(story.seats)
    fighting = {one for one in actions if any(point.is_group_turn for point in points_from(one.points))}
    found: dict[str, set[Variable]] = {letter: set() for letter in story.letters}
    for action, seat, (reads, writes), ends in [part for part in parts if part[0].kind == "answer"]:
        for other, its_seat, theirs, _ in parts:
            is_another = not other.letter or (other.letter != action.letter and its_seat != seat)
            if is_another and (other.kind != "claim" or may_end):
                found[action.letter] |= (writes.keys() & theirs.reads) | (
                    theirs.writes.keys() & (reads | writes)
                )
        found[action.letter] -= bookkeeping
        if (may_end and action in fighting) or ends or here in story.watched or (may_end and is_crowded):
            found[action.letter].add(story.pending(action.letter))
    return found


def _can_end(story: Story, points: list[Point]) -> bool:
    rows = (row for point in points if story.phase in point.footprint.writes for row in point.rows)
    return any(isinstance(row.writes.get(story.phase), Ending) for row in rows)
