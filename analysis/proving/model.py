"""The story as seen through some of its variables. The others are hidden, and may have any value at any step.

What is *possible* here includes all that can happen. What is *sure* happens whatever the hidden values are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from ...runtime.common.endings import Ending
from ...runtime.missions.agents import AWAY, CAPTAIN
from ...runtime.missions.locations import Location
from ...runtime.missions.travel import DESTINATION
from .effects import Effect, Effects
from .sets import NEXT, NOW, ORIGIN, Fields, Relation, Set, Valuation
from .stages import Part, Stages
from .story import Phase, Tone
from .turns import Action

Here: TypeAlias = Location | None
Tones: TypeAlias = frozenset[Tone]


class Region(NamedTuple):
    """States between visits, and for each location those from the journey there to the transition."""

    between: Set
    within: dict[Here, Set]


class Step(NamedTuple):
    """An effect on the visible fields."""

    action: Action
    tones: Tones
    exact: Relation  # it still reads the hidden fields
    possible: Relation
    hidden: Fields


class Models:
    """What the models of one story share. Most locations look the same in each, and are worked out once."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self.space, self.story = space, story = effects.space, effects.story
        self.stages = Stages(space, story)
        self.visiting, self.onward = self.stages.visiting, self.stages.onward
        self.clean = {here: space.single({}, scratch) for here, scratch in effects.scratch.items()}
        always = [CAPTAIN, DESTINATION, *(AWAY + seat for seat in range(len(story.seats)))]
        always += [location.status for location in story.rules.locations]
        self.least = space.fields_of([story.phase, *(story.variables[index] for index in always)])
        self.of, self.step, self.visit = cache(self._of), cache(self._step), cache(self._visit)
        self.trade = cache(effects.trade)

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
        hidden = space.support(exact, effect.reads - visible)
        possible = Relation(space.without(exact, hidden), writes)
        return Step(effect.action, effect.tones, Relation(exact, writes), possible, hidden)

    def exits(self, here: Here, states: Set, relations: Sequence[Relation]) -> Set:
        return self.space.without(self.stages.exits(states, relations), self.effects.scratch[here])

    def _visit(self, here: Here, relations: tuple[Relation, ...]) -> Relation:
        """What a whole round at the location can do."""
        space = self.space
        writes = frozenset(field for one in relations for field in one.writes) - self.effects.scratch[here]
        start = space.same(writes, ORIGIN, NOW) & self.clean[here] & ~self.visiting
        return space.relation(self.exits(here, self.onward(start, relations), relations), writes)


class Model:
    def __init__(self, models: Models, visible: Fields) -> None:
        """A visit's own fields are always visible."""
        self.models, self.visible = models, visible
        self.space, self.visiting, self.scratch = models.space, models.visiting, models.effects.scratch
        self._guards = {here: self._guards_at(here) for here in self.scratch}
        self.steps = {here: list(self._steps_at(here)) for here in self.scratch}
        self.start = self.space.single({}, visible)
        self.reached, self.inside = cache(self._reached), cache(self._inside)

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
        if here and (shares := frozenset(field for field in visible if field.is_share)):
            effects.append(models.trade(here, shares))
        for effect in effects:
            own = visible & (effect.reads | effect.relation.writes)
            if step := models.step(effect, own, self.guard(effect.action)):
                yield step

    def showing(self, fields: Iterable[Any]) -> Model:
        """A finer model. A thing's share among the agents means nothing without its number."""
        mains = self.space.fields_of(field.variable for field in fields)
        more = frozenset(fields) | frozenset(field for field in mains if not field.is_share)
        return self.models.of(self.visible | more.difference(*self.scratch.values()))

    def allowed(self, here: Here, tones: Tones) -> list[Step]:
        return [step for step in self.steps[here] if step.tones <= tones]

    def relations(self, here: Here, tones: Tones) -> tuple[Relation, ...]:
        return tuple(step.possible for step in self.allowed(here, tones))

    def visit(self, here: Here, tones: Tones) -> Relation:
        return self.models.visit(here, self.relations(here, tones))

    def only(self, here: Here, valuation: Valuation) -> Set:
        return self.space.single(valuation, self.visible | self.scratch[here])

    def seen_from(self, here: Here, region: Region) -> Set:
        """Where a step at this location must lead, to be in the region."""
        return region.between | (region.within.get(here, self.space.nothing) & self.visiting)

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
                    between |= self.space.after(between, self.visit(here, tones))
            if between == before:
                return between

    def may_begin(self, here: Here, between: Set) -> bool:
        journeys = (step.possible.pairs for step in self.steps[here] if step.action.kind == "go")
        return here is None or any((between & pairs).satisfiable() for pairs in journeys)

    def _reached(self, tones: Tones) -> Set:
        return self.spread(self.start, tones)

    def _inside(self, here: Here, tones: Tones) -> Set:
        return self.models.onward(self.reached(tones) & self.models.clean[here], self.relations(here, tones))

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
                    between |= self.space.before(between, self.visit(here, tones)) & among
            if between == before:
                return between

    def may_get_out_to(self, goal: Set, here: Here, tones: Tones, among: Set) -> Set:
        """The states of a visit from which it may end in the goal."""

        def before(choice: None, parts: list[Any], states: Set) -> Set:
            part: Part = parts[0]
            return self.space.before(states & part.targets, part.relation)

        choices = [(None, [relation]) for relation in self.relations(here, tones)]
        return self.models.stages.backward(self.space.nothing, goal, among, choices, before)
