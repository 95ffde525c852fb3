"""The step after which a goal is out of reach, in a writer's words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...runtime import CHANCE, Place
from ...runtime.kernel.text import listed
from ...runtime.missions.agents import AWAY, CAPTAIN
from ...runtime.missions.items import REMOVED, Item
from ...runtime.missions.locations import COVERED, Location
from ...runtime.missions.travel import DESTINATION
from .diagrams.model import Model, Region
from .diagrams.search import ONE_RUN
from .findings import MOST_NAMED, NEVER, first_few, named
from .games.walking import Moment
from .story.linking import Mark
from .story.state import Story
from .story.terms import Phase, Tone
from .story.tracing import Row, Variable


def blame(model: Model, hope: Region, moments: Sequence[Moment]) -> tuple[str, Place | None, str]:
    """The step in words that follow "once", its line, and what it puts out of reach. Empty for the start."""
    story = model.models.story
    fatal = 0
    for index, moment in enumerate(moments):
        here = None if moment.action.is_between else moment.action.here
        if (model.only(here, moment.before) & (model.seen_from(here, hope))).satisfiable():
            fatal = index + 1
    if not fatal:
        return "", None, ""
    moment = moments[fatal - 1]
    ahead = moments[fatal - 1 :]
    changes = sorted(_changes(model, ahead), key=lambda change: change[0])
    deed, place = _deed(story, moment, ahead)
    if changes:
        _, effect, line = changes[0]
        deed, place = f"{deed} and {effect}", line or place
    return deed, place, _out_of_reach(model, moments)


def _deed(story: Story, moment: Moment, ahead: Sequence[Moment]) -> tuple[str, Place | None]:
    action, rows = moment.action, moment.rows
    where = action.here.name if action.here else ""
    cues = [cue for row in rows for cue in row.cues if cue.seat != CHANCE]
    options = [mark for row in rows for mark in row.marks if isinstance(mark, Mark) and mark.kind == "option"]
    if action.kind == "go":
        return f"the group goes to `{where}`", action.place
    if action.kind in ("leave", "next"):
        return f"the group leaves `{where}`", action.place
    if not cues and not action.letter:
        return (
            "the mission has begun" if action.kind == "open" else f"the group is at `{where}`",
            action.place,
        )
    seat = cues[0].seat if cues else "someone"
    if action.kind == "use":
        return f"{seat} uses `{cues[0].arguments[0]}`", action.place
    if action.kind == "trade":
        return f"{seat} gives `{cues[0].arguments[0]}` away", action.place
    letter = action.letter or (cues[0].arguments[0] if action.kind == "enter" else "A")
    card = story.marks.get(f"{where}.{letter}")
    place = card.place if card else action.place
    if options:
        return f"{seat} chooses {options[0].name.partition(' ')[2]} at `{where}.{letter}`", options[0].place
    if results := [cue.arguments for cue in cues if cue.verb == "result"]:
        return f"{seat} {'fails' if 'fail' in results[-1] else 'passes'} a check at `{where}.{letter}`", place
    verbs = {"no": "declines at", "wait": "puts down", "answer": "gives a wrong answer at"}
    verb = verbs.get(cues[0].verb, "reads") if action.kind == "answer" and cues else "reads"
    return f"{seat} {verb} `{where}.{letter}`", place


def _changes(model: Model, moments: Sequence[Moment]) -> Iterator[tuple[int, str, Place | None]]:
    """What these moments did to the variables that matter. Losses have the lowest rank."""
    story = model.models.story
    routine = {story.phase, *(story.variables[i] for i in (CAPTAIN, *range(AWAY, AWAY + len(story.seats))))}
    matter = {field.variable for field in model.visible} - routine
    before, after = moments[0].before, moments[-1].after
    rows: list[Row] = [row for moment in moments for row in moment.rows]
    lines = {variable: row.lines.get(variable) for row in reversed(rows) for variable in row.writes}
    for variable, line in reversed(lines.items()):
        old, new = before.get(variable, variable.initial), after.get(variable, variable.initial)
        if variable in matter and old != new and (worded := _change(story, variable, old, new)):
            yield *worded, line


def _change(story: Story, variable: Variable, old: Any, new: Any) -> tuple[int, str] | None:
    name = variable.name
    thing = story.content.things.get(name)
    if isinstance(thing, Item):
        if new.count(REMOVED) > old.count(REMOVED):
            return 0, f"`{name}` is gone for good"
        return (1, f"`{name}` is given up") if len(new) < len(old) else (4, f"`{name}` is taken")
    if isinstance(thing, Location):
        return (0, f"`{name}` leaves the map") if new == COVERED else None
    if variable is story.variables[DESTINATION]:
        return (2, f"the way leads to `{new}`") if new else None
    if name.startswith("sight "):
        return None
    if name.startswith("once "):
        return 3, "its `once` is used up"
    if name.startswith("the panorama"):
        return 1, "the card leaves the panorama"
    if type(new) is bool:
        return 2, f"`{name}` is {'set' if new else 'cleared'}"
    return 2, f"{f'`{name}`' if thing else name} is {new}"


def _out_of_reach(model: Model, moments: Sequence[Moment]) -> str:
    """The first few things that this game has not come to, and now never will."""
    models, last, tones = model.models, moments[-1], ONE_RUN | {Tone.FAINT}
    if last.after[models.story.phase] is Phase.STUCK:
        return "nothing that the agents can do wins this group conflict"
    if last.after[models.story.phase] is Phase.FAILED:
        return "the group has nowhere left to go"
    here = last.action.here
    visit = model.visit(here, tones)
    now = models.onward(model.only(here, last.after), visit.relations)
    ahead = model.spread(model.loosened(here, visit.exits(now)) | model.setting_out(here, now), tones)
    if not ahead.satisfiable():
        return f"the group can never leave `{here.name}`"  # type: ignore[union-attr]
    inside = {at: model.visit(at, tones).inside(model.loosened(at, ahead)) for at in model.steps}
    inside[here] |= now
    seen = {mark for moment in moments for row in moment.rows for mark in row.marks}
    lost = [
        mark
        for mark, sightings in models.effects.sightings.items()
        if isinstance(mark, Mark)
        and mark not in seen
        and not any((one.states & inside[one.action.here]).satisfiable() for one in sightings)
    ]
    lost = [mark for mark in lost if mark.within not in lost]
    lost.sort(key=lambda mark: list(NEVER).index(mark.kind))
    if not lost:
        return ""
    names = [named(mark) for mark in lost if mark.kind == lost[0].kind]
    return "from then on, " + NEVER[lost[0].kind].format(listed(first_few(names, MOST_NAMED), "or"))
