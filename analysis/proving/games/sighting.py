"""Where in the story a real game stands."""

from collections.abc import Iterator
from typing import Any

from ....runtime import State
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.actions import ActionStep
from ....runtime.missions.agents import HELD
from ....runtime.missions.checks import OFFERED_TO_ALL
from ....runtime.missions.locations import here
from ....runtime.missions.mission import RUN
from ....runtime.missions.rounds import IN_TRANSITION
from ....runtime.missions.travel import LEAVING, WhereTo
from ..diagrams.model import Model, Region
from ..story.terms import Here, Phase


def phase_of(state: State) -> Phase | None:
    """`None` while a card is being dealt with, and once the game is over."""
    if state.outcome or list(state.stacks) != [TABLE]:
        return None
    question, _ = state.question(TABLE)
    if isinstance(question, ActionStep):
        return None if any(state.values[HELD + seat] for seat in range(len(state.seats))) else Phase.VISIT
    if isinstance(question, WhereTo):
        return Phase.REST
    is_between = state.values[IN_TRANSITION] and any(move.verb == "next" for move in state.moves())
    return Phase.TRANSITION if is_between else None


def is_in(model: Model, region: Region, state: State) -> bool:
    """Whether the game is in the region, or was at its last resting point."""
    story = model.models.story
    if state.outcome and state.outcome.ending:
        return False
    for location, phase, values in _standings(state):
        at: Any = location and story.content.things[location.name]
        valuation = {variable: values[index] for index, variable in story.variables.items()}
        valuation[story.phase] = phase
        valuation[story.variables[RUN]] = min(values[RUN], max(story.variables[RUN].domain))
        if leaving := story.locals.get((at, LEAVING)):
            valuation[leaving] = values[LEAVING]
        candidates = [valuation]
        if offered := story.locals.get((at, OFFERED_TO_ALL)):
            alike = [one for one in offered.domain if _looks(one) == _looks(values[OFFERED_TO_ALL])]
            candidates = [valuation | {offered: one} for one in alike]
        fields = model.visible | model.scratch[at]
        if candidates and all(
            all(one.get(field.variable, field.variable.initial) in field.variable.domain for field in fields)
            and (model.only(at, one) & model.seen_from(at, region)).satisfiable()
            for one in candidates
        ):
            return True
    return False


def _standings(state: State) -> Iterator[tuple[Here, Phase, Any]]:
    if state.rest:
        yield None, Phase.REST, state.rest.values
    if state.outcome:
        yield None, Phase.FAILED, state.values
    elif (phase := phase_of(state)) in (Phase.VISIT, Phase.TRANSITION):
        yield here(state), phase, state.values


def _looks(offers: Any) -> list[Any]:
    """The story has its own copy of the content, so its checks are told by where they are written."""
    return [
        ([outcome.body.place for outcome in check.outcomes], check.once, env[2:]) for check, env in offers
    ]
