"""An index of who holds what, and of what that lets them do. It is rebuilt when something changes hands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..kernel.events import PUBLIC
from ..kernel.flows import Call, Result
from ..kernel.moves import Move, move
from ..kernel.state import State
from ..kernel.things import Content, Thing
from .agents import AWAY, spokesman
from .reactions import Reaction
from .uses import Usable

if TYPE_CHECKING:
    from .items import Item

THE_GROUP = "(group)"


class Holdings:
    def __init__(self, state: State) -> None:
        self.things: dict[str, list[Item]] = defaultdict(list)  # by holder, once for each copy
        self.guises: dict[int, Item] = {}
        self.uses: list[dict[Move, tuple[Usable, str]]] = [{} for _ in state.seats]
        self.reactions: dict[str, list[tuple[int | None, Reaction]]] = defaultdict(list)
        self.gifts: dict[tuple[int, tuple[int, ...]], Sequence[Move]] = {}  # kept here by `trading`
        self._listen(None, state.rules.reactions)
        for seat, name in enumerate(state.seats):
            host: Any = state.content.things[name]
            self._listen(seat, host.reactions)
            for spell in _spells(state.content):
                self.uses[seat][move(name, "use", spell.name)] = spell, spell.label
            for power in host.powers:
                self._listen(seat, power.reactions)
                if not power.is_passive:
                    self.uses[seat][move(name, "use", power.name)] = power, power.label
        values = state.values
        for item in [item for item in state.rules.items if values[item.index]]:
            for holder in values[item.index]:
                self.things[holder].append(item)
            if item.use or item.reactions or item.attributes:
                self._put_to_work(state, item)

    def _put_to_work(self, state: State, item: Item) -> None:
        for holder in dict.fromkeys(state.values[item.index]):
            seat = state.seat_numbers.get(holder)
            if seat is None and holder != THE_GROUP:
                continue
            self._listen(seat, item.reactions)
            if item.attributes and seat is not None:
                self.guises[seat] = item
            for user in (range(len(state.seats)) if seat is None else (seat,)) if item.use else ():
                self.uses[user][move(state.seats[user], "use", item.name)] = item.use, item.label  # type: ignore[assignment]

    def _listen(self, seat: int | None, reactions: Sequence[Reaction]) -> None:
        for reaction in reactions:
            self.reactions[reaction.event].append((seat, reaction))


@lru_cache(maxsize=8)
def _spells(content: Content) -> list[Any]:
    return [thing for thing in content.things.values() if "usable" in thing.kind.traits]


def holdings(state: State) -> Holdings:
    found: Holdings | None = state.memo.get(Holdings)
    if found is None:
        found = state.memo[Holdings] = Holdings(state)
    return found


def changed_hands(state: State) -> None:
    state.memo.pop(Holdings, None)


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
        if reaction.subjects and subject not in reaction.subjects:
            continue
        if seat is None:
            calls.append((reaction.body, (spokesman(state) if actor is None else actor, PUBLIC)))
        elif seat == actor or (actor is None and not state.values[AWAY + seat]):
            calls.append((reaction.body, (seat, PUBLIC)))
    return calls


def use_moves(state: State, seat: int) -> list[Move]:
    return [one for one, (use, _) in holdings(state).uses[seat].items() if use.is_ready(state, seat)]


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
    return (use and use.obstacle(state, seat)) or state.tr(
        "{} has nothing of that name to use.", state.labels[seat]
    )
