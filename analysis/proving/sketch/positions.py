"""Find a real game in the sketch."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from ....runtime import State
from ....runtime.kernel.flows import LOCALS
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.agents import HELD, OFFERS
from ....runtime.missions.checks import OFFERED_TO_ALL
from ....runtime.missions.locations import here
from ....runtime.missions.transition import TRANSITION
from ..games.deeds import is_entering
from ..games.lines import MENUS
from ..tracing.tracer import OVERFLOW, Traced
from .legs import Post
from .rooms import Sketch
from .threads import job_at


class Position(NamedTuple):
    post: Post
    values: dict[Traced, Any]
    jobs: dict[Traced, set[Hashable]]  # those that threads may have; none, if nobody is at anything
    state: State | None = None  # of the real game, if there is one


def is_placed(state: State) -> bool:
    """Only such a game can have a position: at a menu or on entering, while nobody holds the floor."""
    if state.outcome or state.stage is not state.rules or state.floor is not None:
        return False
    return is_entering(state) or state.question(TABLE)[0] in MENUS


def position_of(sketch: Sketch, state: State) -> Position | None:
    program = sketch.program
    if not is_placed(state):
        return None
    if is_entering(state):  # no card has been read yet
        room, values = sketch.rooms.get(here(state)), _values(sketch, state)
        return Position(room.entering, values, {}, state) if room and room.entering and values else None
    stack = program.stacks[TABLE]
    point = stack.observe and program.points.get((TABLE, stack.observe(state), False))
    if not point or (values := _values(sketch, state)) is None or (jobs := _jobs(sketch, state)) is None:
        return None
    if point.question is TRANSITION:
        return Position(Post(None, point, has_left=True), values | {program.here: here(state)}, jobs, state)
    return Position(Post(here(state), point), values, jobs, state)


def _values(sketch: Sketch, state: State) -> dict[Traced, Any] | None:
    values = {one: one.observe(state) for one in sketch.story if one.observe}
    values |= dict.fromkeys(sketch.story & sketch.outline.offers, 0) | {sketch.program.here: None}
    # It makes no difference who has read out a check for all.
    offered = {(check, env[LOCALS:]) for check, env in state.values[OFFERED_TO_ALL]}
    traced = sketch.program.probe.variables.bag(OFFERED_TO_ALL).counts
    if offered and not offered <= {(check, env[LOCALS:]) for check, env in traced}:  # dice are forgotten
        return None
    for (check, env), offer in traced.items():
        if (slot := sketch.outline.slots.get(offer)) in values and (check, env[LOCALS:]) in offered:
            values[slot] = 1
    unknown = [one for one, value in values.items() if value not in one.values]
    return values | dict.fromkeys(unknown, OVERFLOW) if sketch.overflowing.issuperset(unknown) else None


def _jobs(sketch: Sketch, state: State) -> dict[Traced, set[Hashable]] | None:
    """Each rest that looks like where an agent waits, or that has checks on offer as theirs does."""
    jobs: dict[Traced, set[Hashable]] = {}
    room = sketch.rooms.get(here(state))
    for seat in range(len(state.seats)):
        frames = [state.stacks[seat][:2]] if seat in state.stacks else []
        for frame in [*frames, *([None] if state.values[OFFERS + seat] else [])]:
            card = state.values[HELD + seat]
            threads = [one for one in room.threads if not card or one.card in ("", card)] if room else []
            rests = [
                (one.job, one.twins[post])
                for one in threads
                for post in one.rests
                if (post.point and post.point.frame[:2]) == frame
            ]
            if not rests and (frame or not frames):
                return None
            for job, post in rests:
                jobs.setdefault(job, {None}).add(job_at(post))
    return jobs
