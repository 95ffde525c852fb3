"""Which of a mission's content one party can come to."""

from __future__ import annotations

from functools import cache

from .diagrams.effects import Sighting
from .diagrams.model import Hints, Model, Region
from .diagrams.search import EVERY_WAY, NO_USES, find
from .diagrams.sets import Fields, Set, Valuation
from .games.plans import plan
from .games.walking import Moment, Walker
from .games.wandering import Lure, Wanderer
from .story.linking import Mark
from .story.terms import Here

_A_LITTLE = 25  # patience for wandering


def where_seen(least: Model, mark: object) -> tuple[Model, Region] | None:
    """The states from which an action comes by the mark, and a model that can tell them."""
    space, sightings = least.space, _possible(least, mark)
    if not sightings:
        return None
    model = least.showing(_deciding(least, sightings))
    between, within = space.nothing, dict[Here, Set]()
    for action, _, states, _ in sightings:
        states &= model.guard(action)
        between |= model.setting_out(action.here, states & model.models.clean[action.here])
        within[action.here] = within.get(action.here, space.nothing) | (states & model.visiting)
    return model, Region(between, within)


def _possible(model: Model, mark: object) -> list[Sighting]:
    return [
        one
        for one in model.models.effects.sightings.get(mark, ())
        if one.tones <= EVERY_WAY and (one.states & model.inside(one.action.here, EVERY_WAY)).satisfiable()
    ]


def _deciding(least: Model, sightings: list[Sighting]) -> Fields:
    """The hidden fields on which they depend."""
    return frozenset(
        field
        for action, _, states, reads in sightings
        for field in least.space.support(states, reads - least.visible - least.scratch[action.here])
    )


class Reach:
    """Strikes from `wanted` what the party can come to, and adds the rest to `refuted`. Cheap means first."""

    def __init__(
        self, least: Model, walker: Walker, hints: Hints, wanted: set[Mark], refuted: set[Mark]
    ) -> None:
        self.least, self.walker, self.hints = least, walker, hints
        self.wanted, self.refuted = wanted, refuted
        self._finest = least  # what has refuted one mark often refutes those behind it
        self._wanderer = Wanderer(walker, wanted)

    def settle(self, moments: list[Moment]) -> None:
        """`moments` are those of the plans so far."""
        self._wander(moments, self._open(), _A_LITTLE)
        for mark in self._open():
            self._rule_out(mark, self.least)
        hoped = [mark for mark in self._open() if mark not in self.hints]
        story = self.walker.story  # each agent makes a search cost several times as much
        self._wander([], hoped, len(story.rules.locations) * 3 ** (len(story.seats) - 1))
        for mark in sorted(self._open(), key=lambda mark: mark.kind != "location"):
            if mark in self.wanted and not self._rule_out(mark, self._finest):
                self._search(mark)

    def _open(self) -> list[Mark]:
        marks = self.walker.story.marks.values()
        return [mark for mark in marks if mark in self.wanted and mark not in self.refuted]

    def _wander(self, moments: list[Moment], hoped: list[Mark], patience: int) -> None:
        self._wanderer.follow(moments)
        sightings = self.least.models.effects.sightings
        hopes = {mark: [self._lure(one) for one in sightings[mark]] for mark in hoped if mark in sightings}
        self._wanderer.wander(hopes, patience)

    def _lure(self, sighting: Sighting) -> Lure:
        @cache
        def needs() -> tuple[Set, Fields]:
            """Apart from where the group is, and who holds what."""
            fields = frozenset(field for field in _deciding(self.least, [sighting]) if not field.is_share)
            return space.without(sighting.states, sighting.reads - fields), fields

        def is_ready(values: Valuation) -> bool:
            states, fields = needs()
            return (states & space.single(values, fields)).satisfiable()

        space = self.least.space
        return Lure(sighting.action, is_ready)

    def _rule_out(self, mark: Mark, model: Model) -> bool:
        if mark.within in self.refuted or not _possible(model, mark):
            self.refuted.add(mark)
        return mark in self.refuted

    def _search(self, mark: Mark) -> None:
        model, goal = where_seen(self.least, mark)  # type: ignore[misc]
        # An item can be used anywhere, so with uses each new one changes what every visit can do.
        way = None if mark in self.hints else find(model, goal, NO_USES, shortest=False)[1]
        if way is None:
            model, way = find(model.hinted(self.hints, mark), goal, EVERY_WAY, shortest=False)
        if way is None:
            self.hints[mark], self._finest = model.hint(), model
            self.refuted.add(mark)
            return
        self.wanted.remove(mark)
        if mark.kind == "location":  # what lies there and beyond is new to the random games
            self._wander(plan(way, self.walker), self._open(), _A_LITTLE)
