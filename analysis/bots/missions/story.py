"""The part of a state that the story can build on, as against crystals, decks and the turn in hand."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import compress
from math import sqrt
from operator import itemgetter, ne
from typing import Any, NamedTuple, TypeAlias

from ....runtime import State
from ....runtime.common.counters import Counter
from ....runtime.common.decks import Deck
from ....runtime.common.prices import Cost
from ....runtime.kernel.things import Content
from ....runtime.kernel.variables import BUILT_IN, MOST_SEATS
from ....runtime.missions.azrak import MAGIC
from ....runtime.missions.crystals import AZRAK, RETURN_CARD, VORTEX, shift, start_value
from ....runtime.missions.items import REMOVED, Item
from ....runtime.missions.locations import COVERED, Location
from ....runtime.missions.rules import mission_of
from ....runtime.missions.travel import DESTINATION


class Fact(NamedTuple):
    variable: int
    value: int | str  # of a thing, only how many are held


Gains: TypeAlias = tuple[Fact, ...]


class Story:
    def __init__(self, content: Content) -> None:
        piles = [deck.pile for deck in content.every(Deck)]
        self.piles = {index for pile in piles for index in (pile.top, pile.bottom, pile.discards)}
        marks = {location.crystal for location in content.every(Location)}
        lasting = {at for at, one in enumerate(content.variables) if at >= len(BUILT_IN) and one.fits}
        declared = lasting - marks - self.piles
        self.variables = {*declared, DESTINATION}
        self.things = {item.index for item in content.every(Item)}
        names = {counter.name for counter in content.every(Counter)}
        self.counters = {index for index in declared if content.variables[index].name in names}
        costs = (getattr(one, name, None) for one in content.made.values() for name in ("cost", "price"))
        asked = {
            what.name for cost in costs if isinstance(cost, Cost) for way in cost.ways for _, what in way
        }
        stocks = self.counters | {item.index for item in content.every(Item) if item.copies > 1}
        self.currencies = {index for index in stocks if content.variables[index].name in asked}
        self._values = itemgetter(*range(MAGIC, MAGIC + MOST_SEATS), *sorted(self.variables))

    def key(self, state: State) -> Hashable:
        """Equal where the story stands the same, whoever holds what."""
        return tuple([amount_of(value) for value in self._values(state.values)])

    def changes(self, before: list[object], state: State) -> Iterator[Fact]:
        values = state.values
        for index in compress(range(len(values)), map(ne, before, values)):
            if index in self.variables and (value := amount_of(values[index])) != amount_of(before[index]):
                yield Fact(index, value)

    def is_advance(self, news: Iterable[Fact]) -> bool:
        """A counter may only be a clock that is running down."""
        return any(fact.variable != DESTINATION and fact.variable not in self.counters for fact in news)

    def wealth(self, state: State) -> float:
        """In what prices ask for. Some of each counts for more than much of one."""
        return sum(sqrt(max(0, int(amount_of(state.values[index])))) for index in sorted(self.currencies))

    def falls_short(self, gains: Gains, before: list[object], state: State) -> bool:
        """Some currency has risen, but not as far as it should."""
        return any(
            int(amount_of(before[index])) < int(amount_of(state.values[index])) < int(value)
            for index, value in gains
            if index in self.currencies
        )

    def has_losses(self, changes: Iterable[Fact], before: list[object]) -> bool:
        """A place is covered, or a thing is gone."""
        return any(
            value == COVERED or (index in self.things and int(value) < int(amount_of(before[index])))
            for index, value in changes
        )

    def has_brought(self, gains: Gains, before: list[object], state: State) -> bool:
        """A counter need only have moved, since it may have stood elsewhere."""
        return all(
            amount_of(state.values[index]) == value or (is_amount and state.values[index] != before[index])
            for index, value in gains
            for is_amount in [index in self.counters or index in self.things]
        )


story_of = lru_cache(maxsize=4)(Story)


def amount_of(value: Any) -> int | str:
    amount: int | str = len(value) - value.count(REMOVED) if type(value) is tuple else value
    return amount


def replenish(state: State) -> None:
    """Put the crystals where they lay at the start."""
    for place in (RETURN_CARD, *(location.crystal for location in mission_of(state).locations)):
        shift(state, state.values[place], place, VORTEX)
    for seat in range(len(state.seats)):
        if held := state.values[AZRAK + seat]:
            shift(state, start_value(state, seat) - held, VORTEX, AZRAK + seat)
