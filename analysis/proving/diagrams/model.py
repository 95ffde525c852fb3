"""The story as seen through some of its variables. The others are hidden, and may have any value at any step.

What is *possible* here includes all that can happen. What is *sure* happens whatever the hidden values are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from ....runtime.common.endings import Ending
from ....runtime.missions.agents import AWAY, CAPTAIN
from ....runtime.missions.travel import DESTINATION
from ..story.actions import Action
from ..story.terms import Here, Phase, Tone, Tones
from .effects import Effect, Effects
from .sets import NEXT, NOW, Field, Fields, Relation, Set, Valuation
from .stages import Stages
from .trading import Trading
from .visits import Step, Visit

# By question, the fields that settled it for the last party: each a variable's name, and whether its share.
Hints: TypeAlias = dict[object, set[tuple[str, bool]]]


class Region(NamedTuple):
    """States between visits, and for each location those from the journey there to the transition."""

    between: Set
    within: dict[Here, Set]


class Models:
    """What the models of one story share. Most locations look the same in each, and are worked out once."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self.space, self.story = space, story = effects.space, effects.story
        self.stages = Stages(space, story)
        self.visiting, self.onward = self.stages.visiting, self.stages.onward
        self.entered = self.phase(lambda one: one in (Phase.VISIT, Phase.TRANSITION))
        self.clean = {here: space.single({}, scratch) for here, scratch in effects.scratch.items()}
        always = [CAPTAIN, DESTINATION, *(AWAY + seat for seat in range(len(story.seats)))]
        always += [location.status for location in story.rules.locations]
        self.least = space.fields_of([story.phase, *(story.variables[index] for index in always)])
        self.of, self.step, self.visit = lru_cache(4)(self._of), cache(self._step), cache(self._visit)
        self.trade = Trading(effects).at
        self.kept = space.fields_of(story.variables[index] for index in story.kept)
        self.touched = {
            here: frozenset[Field]().union(*(one.reads for one in listed if one.action.kind != "give up"))
            for here, listed in effects.at.items()
        }
        self._ready = self._ready_to_go()

    def _ready_to_go(self) -> Set:
        """Everyone is back for each journey, unless the prologue or a use can remove them."""
        space, story = self.space, self.story
        away = space.fields_of(story.variables[AWAY + seat] for seat in range(len(story.seats)))
        effects = [one for listed in self.effects.at.values() for one in listed]
        may_lack = any(one.action.kind in ("open", "use") and one.relation.writes & away for one in effects)
        return space.holds(story.phase, Phase.REST) & (
            space.everything if may_lack else space.single({}, away)
        )

    def phase(self, test: Callable[[Any], object]) -> Set:
        return self.space.where(self.story.phase, test)

    def endings(self, *results: str) -> Region:
        return Region(self.phase(lambda one: isinstance(one, Ending) and one.result in results), {})

    def _of(self, visible: Fields) -> Model:
        return Model(self, visible)

    def _step(self, effect: Effect, visible: Fields, guard: Set) -> Step | None:
        space, (pairs, writes) = self.space, effect.relation
        exact = space.without(pairs & guard, writes - visible, NEXT)
        writes &= visible
        if not (exact & ~space.same(writes, NOW, NEXT)).satisfiable():
            return None
        possible = space.without(exact, effect.reads - visible)
        hidden = frozenset() if possible == exact else effect.reads - visible
        return Step(effect.action, effect.tones, Relation(exact, writes), Relation(possible, writes), hidden)

    def _visit(self, here: Here, steps: tuple[Step, ...]) -> Visit:
        start = self.clean[here] & (self._ready if here else ~self.visiting)
        return Visit(self.stages, steps, start, self.effects.scratch[here])


class Model:
    def __init__(self, models: Models, visible: Fields) -> None:
        """A visit's own fields are always visible."""
        self.models, self.visible = models, visible
        self.space, self.visiting, self.scratch = models.space, models.visiting, models.effects.scratch
        self._guards = {here: self._guards_at(here) for here in self.scratch}
        shares = frozenset(field for field in visible if field.is_share)
        # What a location has nothing to do with is traded in the transition, where anything goes.
        self.loose = {here: shares - models.touched[here] - models.kept for here in self.scratch}
        self.loose[None] = frozenset()
        self.steps = {here: list(self._steps_at(here)) for here in self.scratch}
        self.start = self.space.single({}, visible)
        self.reached, self.inside = cache(self._reached), cache(self._inside)
        self.visit = cache(self._visit)

    def _guards_at(self, here: Here) -> tuple[Set, list[str]]:
        """The cards whose questions are answered at once, and the states in which none of them waits."""
        space, story = self.space, self.models.story
        visible, clashes = self.visible | self.scratch[here], self.models.effects.clashes[here]
        story.here = here
        prompt = [letter for letter in clashes if visible.isdisjoint(space.fields_of(clashes[letter]))]
        return space.meet(space.holds(story.pending(letter), None) for letter in reversed(prompt)), prompt

    def guard(self, action: Action) -> Set:
        """When it is the action's turn. Other questions are answered in the action step."""
        none_waits, prompt = self._guards[action.here]
        if action.kind != "answer":
            return none_waits
        in_the_action_step = none_waits & self.space.holds(self.models.story.phase, Phase.VISIT)
        return self.visiting if action.letter in prompt else in_the_action_step

    def _steps_at(self, here: Here) -> Iterator[Step]:
        models, visible = self.models, self.visible | self.scratch[here]
        effects = list(models.effects.at[here])
        shares = frozenset(field for field in visible if field.is_share) - self.loose[here]
        if here and shares:
            effects.append(models.trade(here, shares))
        if here and (shares | (visible & models.touched[here])).isdisjoint(models.kept):
            # To start over during this visit comes to the same as before it.
            effects = [
                one for one in effects if one.action.kind != "give up" and Tone.RESTART not in one.tones
            ]
        for effect in effects:
            if effect.action.kind == "use" and visible.isdisjoint(effect.relation.writes):
                continue  # there may be hundreds
            own = visible & (effect.reads | effect.relation.writes)
            if step := models.step(effect, own, self.guard(effect.action)):
                yield step

    def showing(self, fields: Iterable[Any]) -> Model:
        """A finer model. A thing's share among the agents means nothing without its number."""
        mains = self.space.fields_of(field.variable for field in fields)
        more = frozenset(fields) | frozenset(field for field in mains if not field.is_share)
        visible = self.visible | more.difference(*self.scratch.values())
        return self if visible == self.visible else self.models.of(visible)

    def hint(self) -> set[tuple[str, bool]]:
        return {(field.variable.name, field.is_share) for field in self.visible}

    def hinted(self, hints: Hints, question: object) -> Model:
        """A finer model, with what settled the question for the last party."""
        fields, hint = self.space.fields_of(self.models.story.variables.values()), hints.get(question, ())
        return self.showing([one for one in fields if (one.variable.name, one.is_share) in hint])

    def _visit(self, here: Here, tones: Tones) -> Visit:
        return self.models.visit(here, tuple(step for step in self.steps[here] if step.tones <= tones))

    def loosened(self, here: Here, states: Set) -> Set:
        return self.space.without(states, self.loose[here])

    def only(self, here: Here, valuation: Valuation) -> Set:
        return self.space.single(valuation, self.visible | self.scratch[here])

    def seen_from(self, here: Here, region: Region) -> Set:
        """Where a step at this location must lead, to be in the region."""
        within = region.within.get(here, self.space.nothing) & self.visiting
        return self.loosened(here, region.between) | within

    def setting_out(self, here: Here, states: Set) -> Set:
        """Of a location's states, those from before the journey."""
        return self.space.without(states & ~self.visiting, self.scratch[here])

    # What is possible

    def spread(self, between: Set, tones: Tones) -> Set:
        """The states between visits that may follow on these."""
        while True:
            before = between
            for here in self.steps:
                if self.may_begin(here, between):
                    between |= self.loosened(
                        here, self.space.after(between, self.visit(here, tones).possible)
                    )
            if between == before:
                return between

    def may_begin(self, here: Here, between: Set) -> bool:
        journeys = (step.possible.pairs for step in self.steps[here] if step.action.kind == "go")
        return here is None or any((between & pairs).satisfiable() for pairs in journeys)

    def _reached(self, tones: Tones) -> Set:
        return self.spread(self.start, tones)

    def _inside(self, here: Here, tones: Tones) -> Set:
        return self.visit(here, tones).inside(self.loosened(here, self.reached(tones)))

    def may_reach(self, goal: Region, tones: Tones) -> bool:
        return (goal.between & self.reached(tones)).satisfiable() or any(
            states.satisfiable() and (states & self.inside(here, tones)).satisfiable()
            for here, states in goal.within.items()
        )

    def may_lead_to(self, goal: Set, tones: Tones, among: Set) -> Set:
        """The states between visits from which the goal is possible."""
        between = goal & among
        while True:
            before = between
            for here in reversed(self.steps):
                if self.may_begin(here, among):
                    between |= (
                        self.space.before(self.loosened(here, between), self.visit(here, tones).possible)
                        & among
                    )
            if between == before:
                return between
