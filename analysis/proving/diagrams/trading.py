"""Trading, as one relation for any number of gifts."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from ....runtime.missions.agents import AWAY
from ....runtime.missions.locations import Location
from ..story.actions import Action
from .effects import Effect, Effects
from .sets import NEXT, Field, Fields, Relation, Set


class Trading:
    def __init__(self, effects: Effects) -> None:
        self.space, self.story, self.conditions = effects.space, effects.story, effects.conditions
        self.at, self._keeps = cache(self._at), cache(self._keeps_of)

    def _reads(self, here: Location | None) -> Fields:
        conditions, story = self.conditions[here], self.story
        sources = [source for one in (conditions.trading, *conditions.busy) for source in one.sources]
        return self.space.fields_of([*sources, *(story.variables[AWAY + s] for s in range(len(story.seats)))])

    def _at(self, here: Location, shares: Fields) -> Effect:
        """Any number of gifts. Whoever holds a card can only receive, and whoever is away not even that."""
        space, conditions = self.space, self.conditions[here]
        pairs = space.holds(conditions.trading, True)
        for seat, busy in enumerate(conditions.busy):
            no_less, no_change = self._keeps(shares, self.story.seats[seat])
            is_away = space.where(self.story.variables[AWAY + seat], bool)
            pairs &= space.where(busy, bool).imp(no_less) & is_away.imp(no_change)
        action = Action("trade", here, here.place, {})
        return Effect(action, frozenset(), Relation(pairs, shares), self._reads(here))

    def _keeps_of(self, shares: Fields, name: str) -> tuple[Set, Set]:
        space = self.space
        no_less = no_change = space.everything
        for share in sorted(shares, key=lambda field: -field.bits.start):
            counts = self._counts(share, name)
            no_less &= space.union(now & then for now, then, change in counts if change >= 0)
            no_change &= space.union(now & then for now, then, change in counts if change == 0)
        return no_less, no_change

    def _counts(self, share: Field, name: str) -> list[tuple[Set, Set, int]]:
        """For each two amounts that the agent could hold, now and next: where they do, and the change."""
        space, found = self.space, []
        for family in space.families[share.variable]:
            now: dict[int, Set] = defaultdict(lambda: space.nothing)
            then: dict[int, Set] = defaultdict(lambda: space.nothing)
            for holders in family:
                now[holders.count(name)] |= space.holds(share.variable, holders)
                then[holders.count(name)] |= space.part(share, holders, NEXT)
            found += [(now[had], then[has], has - had) for had in now for has in then]
        return found
