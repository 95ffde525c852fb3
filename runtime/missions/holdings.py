"""An index of who holds what, and of what that lets them do. It is rebuilt when something changes hands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common.reactions import Reaction
from ..kernel.events import PUBLIC
from ..kernel.flows import Call, Result
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.things import Content, Thing
from .agents import AWAY, spokesman
from .uses import Usable

if TYPE_CHECKING:
    from .items import Item

THE_GROUP = "(group)"


class Holdings(NamedTuple):
    things: dict[str, tuple[Item, ...]]  # by holder, once for each copy
    guises: dict[int, Item]
    uses: list[dict[Move, tuple[Usable, str]]]  # by seat, each with its label
    reactions: dict[str, list[tuple[int | None, Reaction]]]  # by event, each with its seat if it has one


def holdings(state: State) -> Holdings:
    found: Holdings | None = state.memo.get(Holdings)
    if found is None:
        found = state.memo[Holdings] = _index(state)
    return found


def changed_hands(state: State) -> None:
    state.memo.pop(Holdings, None)


def _index(state: State) -> Holdings:
    values, at_work = state.values, []
    things: dict[str, tuple[Item, ...]] = {}
    for item in [item for item in state.rules.items if values[item.index]]:
        holders = values[item.index]
        for holder in holders:
            things[holder] = (*things.get(holder, ()), item)
        if item.use or item.reactions or item.attributes:
            at_work.append((item, holders))
    return Holdings(things, *_abilities(state.content, state.rules, state.seats, tuple(at_work)))


@lru_cache(maxsize=1024)
def _abilities(
    content: Content, mission: Any, seats: tuple[str, ...], at_work: tuple[tuple[Any, tuple[str, ...]], ...]
) -> tuple[Any, Any, Any]:
    """The guises, uses and reactions. Most things that change hands have none, and leave them as they are."""
    guises: dict[int, Item] = {}
    uses: list[dict[Move, tuple[Usable, str]]] = [{} for _ in seats]
    reactions: dict[str, list[tuple[int | None, Reaction]]] = defaultdict(list)

    def listen(seat: int | None, source: Any) -> None:
        for reaction in source.reactions:
            reactions[reaction.event].append((seat, reaction))

    def offer(seat: int, source: Any, use: Usable) -> None:
        uses[seat][move(seats[seat], "use", source.name)] = use, source.label

    listen(None, mission)
    for seat, name in enumerate(seats):
        host: Any = content.things[name]
        listen(seat, host)
        for spell in _spells(content):
            offer(seat, spell, spell)
        for power in host.powers:
            listen(seat, power)
            if not power.is_passive:
                offer(seat, power, power)
    for item, holders in at_work:
        for holder in dict.fromkeys(one for one in holders if one == THE_GROUP or one in seats):
            own = None if holder == THE_GROUP else seats.index(holder)
            listen(own, item)
            if item.attributes and own is not None:
                guises[own] = item
            for user in (range(len(seats)) if own is None else (own,)) if item.use else ():
                offer(user, item, item.use)
    return guises, uses, reactions


@lru_cache(maxsize=8)
def _spells(content: Content) -> list[Any]:
    return [thing for thing in content.things.values() if "usable" in thing.kind.traits]


def react(
    state: State, event: str, subject: Thing | None, actor: int | None, local: Sequence[Reaction]
) -> Result:
    """Run what reacts to an event, the location's own `local` reactions last.

    To one agent's event, their own things and the group's react. To the group's, everyone's who is present.
    """
    listeners = holdings(state).reactions.get(event, ())
    if not listeners and not local:
        return None
    calls: list[Call] = []
    for seat, reaction in (*listeners, *[(None, one) for one in local if one.event == event]):
        if reaction.subjects and not (subject and subject.name in reaction.subjects):
            continue
        if seat is None:
            calls.append((reaction.body, (spokesman(state) if actor is None else actor, PUBLIC)))
        elif seat == actor or (actor is None and not state.values[AWAY + seat]):
            calls.append((reaction.body, (seat, PUBLIC)))
    return calls


def use_moves(state: State, seat: int) -> list[Move]:
    moves = []
    for one, (use, _) in holdings(state).uses[seat].items():
        if use.is_ready(state, seat):
            moves.append(one)
    return moves


def start_use(state: State, move: Move) -> Call:
    seat = state.seat_numbers[move.seat]
    use, label = holdings(state).uses[seat][move]
    return use.start(seat, label)


def use_label(state: State, move: Move) -> str:
    use, label = holdings(state).uses[state.seat_numbers[move.seat]][move]
    return use.offer(label, state.tr)


def use_refusal(state: State, move: Move) -> str:
    seat = state.seat_numbers[move.seat]
    use, _ = holdings(state).uses[seat].get(move, (None, ""))
    if use and (reason := use.obstacle(state, seat)):
        return reason.worded(state.tr)
    return state.tr("{} has nothing of that name to use.", state.labels[seat])
