"""What the group can do at each location, as actions that each touch few variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ....runtime import Place
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import Env, Flow
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.items import Item
from ....runtime.missions.locations import Location
from . import turns
from .state import Story
from .survey import Survey


@dataclass(eq=False)
class Action:
    """One thing that the group can do, with a start for each seat that may do it."""

    kind: str
    here: Location | None
    place: Place | None
    starts: dict[int, tuple[Flow, Env]]
    letter: str = ""  # of the card that it reads
    item: Item | None = None  # that it uses
    points: list[Any] = field(default_factory=list)  # the starts, once they are traced

    @property
    def is_between(self) -> bool:
        """It is taken between visits."""
        return self.here is None or self.kind == "go"


def actions(story: Story, survey: Survey) -> Iterator[Action]:
    mission, seats, runs = story.rules, range(len(story.seats)), survey.runs
    can_restart = runs > 1 or bool(story.kept)

    def by_the_table(kind: str, flow: Flow, place: Place | None, *local: Any) -> Action:
        return Action(kind, story.here, place, {TABLE: (flow, (0, PUBLIC, *local))})

    def by_anyone(kind: str, flow: Flow, place: Place | None, local: Any, **about: Any) -> Action:
        starts = {seat: (flow, (seat, PUBLIC, local)) for seat in seats}
        return Action(kind, story.here, place, starts, **about)

    for story.here in (None, *mission.locations):
        here = story.here
        if here is None:
            yield by_the_table("open", turns.SET_UP, mission.place)
            yield by_the_table("fail", turns.FAIL, mission.place)
            if can_restart:
                yield by_the_table("start over", turns.START_OVER, mission.place, runs)
        else:
            yield by_the_table("go", turns.GO, here.place)
            yield by_the_table("enter", turns.ENTER, here.place)
            for card in here.cards:
                if card is not here.first:
                    mark = story.marks.get(f"{here.name}.{card.name}")
                    place, letter = card.body.place, card.name
                    yield by_anyone("card", turns.CARD, place, (letter, card.body, mark), letter=letter)
                    yield by_anyone("answer", turns.RESUME, place, letter, letter=letter)
            yield by_anyone("check", turns.CHECK_FOR_ALL, here.first.body.place if here.first else None, None)
            for usable in story.usables:
                yield by_anyone("use", turns.USE, usable.use.body.place, usable, item=usable.item)
            if survey.minds_the_fainted:
                yield by_anyone("faint", turns.FAINT, here.place, None)
            yield by_the_table("leave", turns.LEAVE, here.place)
            yield by_the_table("next", turns.NEXT, here.place)
            if can_restart:
                yield by_the_table("give up", turns.GIVE_UP, here.place)
        for claim in mission.claims:
            yield by_the_table("claim", turns.CLAIM, claim.place, claim)
