"""An index of who holds what, so that listing moves need not look at every thing."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple

from ..kernel.moves import Move, move
from ..kernel.state import State
from .hosts import Host
from .items import CHANGED_HANDS, HOLDINGS, Item
from .rules import mission_of
from .uses import Usable

_INDEX = attrgetter("index")


class Means(NamedTuple):
    """Something to `use`."""

    use: Usable
    label: str
    item: Item | None = None  # that the agent must hold


@lru_cache(maxsize=1024)
def means_of_host(mission: Any, seat: str, host: Host, items: tuple[Item, ...]) -> dict[Move, Means]:
    """The spells, the host's powers, and the uses of these items."""
    found = {spell.name: Means(spell, spell.label) for spell in mission.spells}
    found |= {power.name: Means(power, power.label) for power in host.powers if not power.is_passive}
    found |= {item.name: Means(item.use, item.label, item) for item in items if item.use}
    return {move(seat, "use", name): means for name, means in found.items()}


@dataclass(slots=True)
class Holdings:
    """By seat."""

    carried: list[tuple[Item, ...]]  # what can be traded
    at_work: list[tuple[Item, ...]]  # what can be used, by itself or in a spell
    means: list[dict[Move, Means]]

    @classmethod
    def of_no_items(cls, means: list[dict[Move, Means]]) -> "Holdings":
        return cls([()] * len(means), [()] * len(means), means)


def holdings(state: State) -> Holdings:
    memo = state.memo
    found: Holdings | None = memo.get(HOLDINGS)
    if found is None:
        found = memo[HOLDINGS] = _index(state)
    elif CHANGED_HANDS in memo:
        found = memo[HOLDINGS] = _updated(state, found, memo.pop(CHANGED_HANDS))
    return found


def _index(state: State) -> Holdings:
    mission, players = mission_of(state), zip(state.seats, state.cast, strict=True)
    bare = Holdings.of_no_items([_means_at_hand(mission, name, host, ()) for name, host in players])
    return _updated(
        state, bare, compress(mission.items, map(state.values.__getitem__, mission.item_variables))
    )


def _updated(state: State, old: Holdings, changed: Iterable[Item]) -> Holdings:
    """Copies of the state may share the old one."""
    mission, carried, at_work, means = mission_of(state), old.carried.copy(), old.at_work, old.means
    for item in changed:
        holders = state.values[item.index]
        for seat, name in enumerate(state.seats) if item.is_traded else ():
            if (name in holders) != (item in carried[seat]):
                carried[seat] = _toggled(carried[seat], item)
        if item in mission.items_at_work:
            at_work, means = at_work.copy(), means.copy()
            for seat, name in enumerate(state.seats):
                if (item.held_by(state, name) > 0) != (item in at_work[seat]):
                    at_work[seat] = _toggled(at_work[seat], item)
                    means[seat] = _means_at_hand(mission, name, state.cast[seat], at_work[seat])
    return Holdings(carried, at_work, means)


def _toggled(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    """Without the item if it is there, and else with it. They stay in the order of the source."""
    if item in items:
        at = items.index(item)
        return items[:at] + items[at + 1 :]
    at = bisect(items, item.index, key=_INDEX)
    return (*items[:at], item, *items[at:]) if items else (item,)


@lru_cache(maxsize=4096)
def _means_at_hand(mission: Any, seat: str, host: Host, held: tuple[Item, ...]) -> dict[Move, Means]:
    """Without those that need an item which the seat lacks."""
    ruled_out = [
        spell
        for spell in mission.spells
        if any(isinstance(what, Item) and what not in held for _, what in spell.ingredients)
    ]
    every = means_of_host(mission, seat, host, held)
    return {one: means for one, means in every.items() if means.use not in ruled_out}
