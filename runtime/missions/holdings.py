"""An index of who holds what, so that listing moves need not look at every thing."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..kernel.actions import Recollection
from ..kernel.moves import Move, move
from ..kernel.state import State
from .hosts import Host
from .items import HOLDINGS, Item
from .rules import mission_of
from .uses import Usable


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


class Holdings(NamedTuple):
    """By seat."""

    carried: list[tuple[Item, ...]]  # what can be traded
    means: list[dict[Move, Means]]


def holdings(state: State) -> Holdings:
    found: Holdings | None = state.memo.get(HOLDINGS)
    if found is None:
        found = state.memo[HOLDINGS] = _index(state)
    return found


def _index(state: State) -> Holdings:
    mission, values, seats = mission_of(state), state.values, state.seat_numbers
    carried: list[tuple[Item, ...]] = [()] * len(seats)
    for item in mission.traded_items:
        if holders := values[item.index]:
            for holder in holders if len(holders) == 1 else set(holders):
                if holder in seats:
                    carried[seats[holder]] += (item,)
    key = mission, state.seats, *[values[item.index] for item in mission.items_at_work]
    means = _MEANS.get(key) or _MEANS.keep(key, [_means_at_hand(state, seat) for seat in seats.values()])
    return Holdings(carried, means)


_MEANS = Recollection[list[dict[Move, Means]]]()


def _means_at_hand(state: State, seat: int) -> dict[Move, Means]:
    """Without those that need an item which the seat lacks."""
    mission = mission_of(state)
    lacking = {item for item in mission.items_at_work if not item.read(state, seat)}
    held = tuple([item for item in mission.usable_items if item not in lacking])
    ruled_out = [spell for spell in mission.spells if any(what in lacking for _, what in spell.ingredients)]
    every = means_of_host(mission, state.seats[seat], state.cast[seat], held)
    return {one: means for one, means in every.items() if means.use not in ruled_out}
