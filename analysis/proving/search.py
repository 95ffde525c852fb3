"""Answer a question with as few variables as will settle it.

The search works back from a goal, through the steps that are sure. Where it comes to a halt at a step that is
only possible, it shows the variables that the step depends on, and goes on.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from .model import Here, Model, Region, Step, Tones
from .sets import Fields, Set
from .stages import Part
from .story import Phase, Tone

ONE_RUN: Tones = frozenset({Tone.FATEFUL})
ANY_RUN = ONE_RUN | {Tone.RESTART}


class Leg(NamedTuple):
    """From these states, a visit to the location is sure to get to those."""

    here: Here
    starts: Set
    goal: Set


class Search:
    """The states that are sure to lead to a goal, by steps of the given `tones`.

    It looks only among those that are possible by steps of the `outer` tones. With a `landing`, a fateful
    step counts only where it ends in that region.
    """

    def __init__(
        self, model: Model, goal: Region, tones: Tones, outer: Tones, landing: Region | None = None
    ) -> None:
        self.model, self.goal, self.tones, self.outer, self.landing = model, goal, tones, outer, landing
        self.space = model.space
        self.between = goal.between
        self.legs: list[Leg] = []
        self._within: dict[
            Here, tuple[Set, Set]
        ] = {}  # the goal that they were worked out for, and the states

    def use(self, model: Model) -> None:
        """What was sure stays sure in a finer model."""
        self.model, self._within = model, {}

    def goal_at(self, here: Here, between: Set) -> Set:
        return self.model.seen_from(here, self.goal._replace(between=between))

    def choices(self, here: Here) -> list[list[Step]]:
        """The steps of each action."""
        steps = self.model.allowed(here, self.tones)
        return [list(group) for _, group in groupby(steps, lambda step: step.action)]

    def aim(self, here: Here, step: Step, goal: Set) -> Set:
        if self.landing and Tone.FATEFUL in step.tones:
            return goal & self.model.seen_from(here, self.landing)
        return goal

    def before(self, here: Here, choice: list[Step], goal: Set) -> tuple[Set, Fields]:
        """The states, hidden fields included, from which the action can get to the goal."""
        states = self.space.union(self.space.before(self.aim(here, one, goal), one.exact) for one in choice)
        return states, frozenset(field for step in choice for field in step.hidden)

    def _surely(self, here: Here, choice: list[Step], parts: list[Part | None], goal: Set) -> Set:
        steps = [step._replace(exact=part.relation) for step, part in zip(choice, parts, strict=True) if part]
        targets = self.space.union(part.targets for part in parts if part)
        return self.space.whatever(*self.before(here, steps, goal & targets))

    def within(self, here: Here) -> Set:
        """The sure states of a visit, as far as `between` has got."""
        model, space = self.model, self.space
        goal = self.goal_at(here, self.between)
        known_goal, states = self._within.get(here, (None, space.nothing))
        if known_goal != goal:
            among = model.inside(here, self.outer)
            choices = [(choice, [step.exact for step in choice]) for choice in self.choices(here)]
            states |= goal & model.visiting & among
            states = model.models.stages.backward(states, goal, among, choices, partial(self._surely, here))
            self._within[here] = goal, states
        return states

    def _promising(self) -> Iterator[Here]:
        """The locations at which a visit may lead to the sure states, from one that is not yet sure."""
        model = self.model
        for here in reversed(model.steps):
            open_states = model.reached(self.outer) & ~self.between
            if model.may_begin(here, open_states) and (
                self.goal.within.get(here, self.space.nothing).satisfiable()
                or (
                    self.space.before(self.between, model.visit(here, self.tones)) & open_states
                ).satisfiable()
            ):
                yield here

    def grow(self, wanted: Set) -> bool:
        """Add one visit after another, until these states are sure. Returns whether they are."""
        while (wanted & ~self.between).satisfiable():
            old = self.between
            legs = [
                Leg(here, self.model.setting_out(here, self.within(here)), old) for here in self._promising()
            ]
            self.legs += legs
            self.between |= self.space.union(leg.starts for leg in legs)
            if self.between == old:
                return False
        return True

    def refine(self, places: list[Here] | None = None) -> bool:
        """Show the fewest fields that could make another step sure. Returns whether there are any."""
        model, space = self.model, self.space
        candidates = []
        for here in list(self._promising()) if places is None else places:
            sure = self.within(here)
            goal = self.goal_at(here, self.between) | (sure & model.visiting)
            for choice in self.choices(here):
                states, hidden = self.before(here, choice, goal)
                if fields := space.support(states & model.inside(here, self.outer) & ~sure, hidden):
                    candidates.append(fields)
        if candidates:
            self.use(model.showing(min(candidates, key=_weight)))
        return bool(candidates)


def _weight(fields: Fields) -> tuple[int, list[int]]:
    return sum(len(field.bits) for field in fields), sorted(field.bits.start for field in fields)


def find(
    model: Model, goal: Region, tones: Tones, landing: Region | None = None, *, shortest: bool = True
) -> tuple[Model, Search | None]:
    """The model that settles whether the start can lead to the goal; and if it can, the search."""
    search = Search(model, goal, tones, tones, landing)
    while search.model.may_reach(goal, tones):
        if search.grow(search.model.start):
            if shortest and search.model is not model:  # once more, for the fewest visits
                search = Search(search.model, goal, tones, tones, landing)
                search.grow(search.model.start)
            return search.model, search
        if not search.refine():
            break
    return search.model, None


class Trap(NamedTuple):
    """A way to a point from which the goal cannot be reached."""

    way: Search
    tones: Tones  # of the steps that are no help
    is_certain: bool  # not even an agent who loses control could get there


def find_trap(
    model: Model, goal: Region, tones: Tones, *, excuse_fate: bool = False
) -> tuple[Model, Trap | None]:
    """Look for a point at which no card is being dealt with, and the goal is out of reach."""
    search = Search(model, goal, tones, ANY_RUN)
    attempt = 0
    while True:
        attempt += 1
        model = search.model
        is_covered = search.grow(model.reached(ANY_RUN) & _standing(model))
        # Looking for a trap costs more than refining does, so it is done ever less often.
        if not is_covered and attempt.bit_count() > 1 and search.refine():
            continue
        unsure = _outside(model, Region(search.between, {here: search.within(here) for here in model.steps}))
        if not (places := [here for here, states in unsure.within.items() if states.satisfiable()]) and (
            not unsure.between.satisfiable()
        ):
            return model, None
        landing = Region(search.between, {h: search.within(h) for h in model.steps}) if excuse_fate else None
        hope = hope_of(model, goal, tones | {Tone.FAINT})
        finer, way = find_soonest(model, _outside(model, hope), landing)
        if way:
            return finer, Trap(way, tones | {Tone.FAINT}, True)
        if finer is not model:
            search.use(finer)
        elif not search.refine() and not search.refine(places):
            finer, way = find_soonest(model, unsure, landing)
            if way or finer is model:
                return finer, Trap(way, tones, False) if way else None
            search.use(finer)


def find_soonest(
    model: Model, goal: Region, landing: Region | None = None, *, shortest: bool = True
) -> tuple[Model, Search | None]:
    """Without starting over, if that can be done."""
    model, way = find(model, goal, ONE_RUN, landing, shortest=shortest)
    return (model, way) if way else find(model, goal, ANY_RUN, landing, shortest=shortest)


def _standing(model: Model) -> Set:
    return model.models.phase(lambda one: one in (Phase.REST, Phase.FAILED, Phase.STUCK))


def _outside(model: Model, region: Region) -> Region:
    """The possible points at which no card is being dealt with, but for those of the region."""
    models = model.models
    pausing = models.phase(lambda one: one in (Phase.VISIT, Phase.TRANSITION))
    return Region(
        model.reached(ANY_RUN) & _standing(model) & ~region.between,
        {
            here: model.inside(here, ANY_RUN) & pausing & models.effects.quiet(here) & ~states
            for here, states in region.within.items()
        },
    )


def hope_of(model: Model, goal: Region, tones: Tones) -> Region:
    outer = tones | ANY_RUN
    between = model.may_lead_to(goal.between, tones, model.reached(outer))
    return Region(
        between,
        {here: model.may_get_out_to(between, here, tones, model.inside(here, outer)) for here in model.steps},
    )
