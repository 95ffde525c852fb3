"""Answer a question with as few variables as will settle it.

The search works back from a goal, through the steps that are sure. Where it comes to a halt at a step that is
only possible, it shows the variables that the step depends on, and goes on.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..story.terms import Here, Phase, Tone, Tones
from .model import Model, Region
from .sets import Fields, Set
from .visits import Step

NO_USES: Tones = frozenset({Tone.FATEFUL})
ONE_RUN = NO_USES | {Tone.USE}
ANY_RUN = ONE_RUN | {Tone.RESTART}
EVERY_WAY = ANY_RUN | {Tone.FAINT, Tone.COLLAPSE}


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
        self._within: dict[Here, tuple[Set | None, Set]] = {}  # the states, after the goal that they are for

    def use(self, model: Model) -> None:
        """What was sure stays sure in a finer model."""
        self.model, self._within = model, {}

    def goal_at(self, here: Here, between: Set) -> Set:
        return self.model.seen_from(here, self.goal._replace(between=between))

    def aim(self, here: Here, step: Step, goal: Set) -> Set:
        if self.landing and Tone.FATEFUL in step.tones:
            return goal & self.model.seen_from(here, self.landing)
        return goal

    def before(self, here: Here, choice: list[Step], goal: Set) -> tuple[Set, Fields]:
        """The states, hidden fields included, from which the action can get to the goal."""
        states = self.space.union(self.space.before(self.aim(here, one, goal), one.exact) for one in choice)
        return states, frozenset(field for step in choice for field in step.hidden)

    def within(self, here: Here, *, has_entered: bool = False) -> Set:
        """The sure states of a visit, as far as `between` has got. Those after entering cost much less."""
        model = self.model
        goal, among = self.goal_at(here, self.between), model.inside(here, self.outer)
        known_goal, states = self._within.get(here, (None, self.space.nothing))
        if known_goal != goal:
            among &= model.models.entered if has_entered else among
            states |= goal & model.visiting & among
            states = model.visit(here, self.tones).sure_of(goal, among, states, partial(self.aim, here))
            self._within[here] = None if has_entered else goal, states
        return states

    def _hopeful(self, here: Here) -> Set:
        """The states that are not yet sure, from which a visit may lead to some that are."""
        model, space = self.model, self.space
        open_states = model.reached(self.outer) & ~self.between
        if not model.may_begin(here, open_states):
            return space.nothing
        visit = model.visit(here, self.tones)
        starts = space.before(model.loosened(here, self.between), visit.possible)
        if here in self.goal.within:
            starts |= visit.starts_for(self.goal.within[here] & model.visiting)
        return starts & open_states

    def _by_its_ends(self, here: Here) -> Set:
        """The starts from which one end of the visit is sure. They are most, and cost little."""
        visit = self.model.visit(here, self.tones - {Tone.FATEFUL} if self.landing else self.tones)
        return self.space.before(self.model.loosened(here, self.between), visit.sure)

    def _step_by_step(self, here: Here) -> Set:
        return self.model.setting_out(here, self.within(here))

    def _add_legs(self, sure_starts: Callable[[Here], Set], *, is_one_round: bool) -> bool:
        """Returns whether there are any. Within one round, none of them builds on another."""
        old = sure = self.between
        for here in reversed(self.model.steps):
            if (hopeful := self._hopeful(here)).satisfiable():
                starts = sure_starts(here) & hopeful
                self.legs += [Leg(here, starts, self.between)] * starts.satisfiable()
                sure |= starts
                self.between = old if is_one_round else sure
        self.between = sure
        return sure != old

    def grow(self, wanted: Set, *, shortest: bool = False) -> bool:
        """Add one visit after another, until these states are sure. Returns whether they are."""
        while (wanted & ~self.between).satisfiable():
            ways = self._by_its_ends, self._step_by_step
            if not any(self._add_legs(way, is_one_round=shortest) for way in ways):
                return False
        return True

    def refine(self, places: list[Here] | None = None) -> bool:
        """Show the fewest fields that could make another step sure. Returns whether there are any."""
        model, space = self.model, self.space
        candidates = []
        for here in places or [here for here in model.steps if self._hopeful(here).satisfiable()]:
            sure = self.within(here)
            goal = self.goal_at(here, self.between) | (sure & model.visiting)
            for choice in model.visit(here, self.tones).choices:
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
            if shortest:  # once more, for few visits
                search = Search(search.model, goal, tones, tones, landing)
                search.grow(search.model.start, shortest=True)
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
        entered = {here: search.within(here, has_entered=True) for here in model.steps}
        unsure = _outside(model, Region(search.between, entered))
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
        elif not search.refine() and not (places and search.refine(places)):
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
    return Region(
        model.reached(ANY_RUN) & _standing(model) & ~region.between,
        {
            here: model.inside(here, ANY_RUN)
            & models.entered
            & model.space.holds(models.effects.conditions[here].quiet, True)
            & ~states
            for here, states in region.within.items()
        },
    )


def hope_of(model: Model, goal: Region, tones: Tones) -> Region:
    outer = tones | ANY_RUN
    between = model.may_lead_to(goal.between, tones, model.reached(outer))
    return Region(
        between,
        {
            here: model.visit(here, tones).hope_of(model.loosened(here, between), model.inside(here, outer))
            for here in model.steps
        },
    )
