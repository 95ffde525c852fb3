"""The moves by which one agent settles something for the whole group. A bot leaves them to people."""

from contextlib import suppress

from ..common.endings import ENDING
from ..kernel.errors import ContentError
from ..kernel.state import State
from .agents import HELD
from .checks import OFFERED_TO_ALL
from .exploring import READ, is_trapped, read_at_once
from .items import THE_GROUP, on_show
from .locations import here, the_map
from .travel import DESTINATION


def closes_off(before: State, after: State) -> bool:
    return _is_closed(before, after) or _will_be_closed(before, after)


def _is_closed(before: State, after: State) -> bool:
    place = here(after)
    return bool(
        after.outcome
        or after.values[ENDING]
        or not set(the_map(before)) <= set(the_map(after))
        or (after.values[DESTINATION] not in ("", before.values[DESTINATION]))
        or (place and is_trapped(after) and not (here(before) is place and is_trapped(before)))
        or (place and here(before) is place and _is_given_up(before, after))
    )


def _is_given_up(before: State, after: State) -> bool:
    """The one try at card A; or by a choice, a card of the panorama or a thing of the group's."""
    if before.values[OFFERED_TO_ALL] and not after.values[OFFERED_TO_ALL]:
        return True
    is_chosen = any(question.private and not question.is_draw for question, _ in before.questions())
    return is_chosen and not _on_the_table(before) <= _on_the_table(after)


def _on_the_table(state: State) -> set[object]:
    place = here(state)
    cards = place.panorama(state).items() if place else ()
    return {*on_show(state, THE_GROUP), *((name, card.body) for name, card in cards)}


def _will_be_closed(before: State, after: State) -> bool:
    """A card that is taken on entering waits for the last agent, who would otherwise set it off."""
    if not any(move.verb == READ.verb for move in after.moves()):
        return False
    for seat in range(len(after.seats)):
        if after.values[HELD + seat] and not before.values[HELD + seat]:
            with suppress(ContentError):  # play itself will come to that
                read_at_once(ahead := after.copy(), seat)
                return _is_closed(after, ahead)
    return False
