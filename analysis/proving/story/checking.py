"""Uses, reactions and checks, with any result that boosts and fate can give."""

from __future__ import annotations

from functools import partial
from typing import Any

from ....runtime import Move
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import Call, Env, Jump, Result
from ....runtime.missions import checks
from ....runtime.missions.agents import MOST_SUPPORT
from ....runtime.missions.azrak import start_value
from ....runtime.missions.checks import ATTEMPT, Approach, Attempt, result_of
from ....runtime.missions.holdings import holdings, react
from ....runtime.missions.items import Item
from ....runtime.missions.locations import local_reactions
from .linking import paused
from .state import Story, Usable

# Uses and reactions


def can_use(story: Story, seat: int, usable: Usable) -> bool:
    move = Move(story.seats[seat], "use", (usable.name,))

    def is_ready() -> bool:
        with story.minding([usable.item] if usable.item else [], only=True):
            offered: Any = holdings(story).uses[seat].get(move, (None, ""))
        return offered[0] is usable.use and bool(usable.use.is_ready(story, seat))

    return bool(story.known((move, usable.use), is_ready))


def start_use(story: Story, seat: int, usable: Usable) -> Call:
    story.require(can_use(story, seat, usable))
    story.cue(seat, "use", usable.name)
    return usable.use.start(seat, "")  # type: ignore[no-any-return]


def listeners(story: Story, event: str, holder: str, *, idle_too: bool = False) -> list[Item]:
    """The items that the holder has, and that react to the event."""

    def is_held(item: Item) -> Any:
        return story.known((item, holder), lambda: item.held_by(story, holder) > 0, anywhere=True)

    return [item for item in story.reacting(event, idle_too) if is_held(item)]


# Checks


def begin_check(story: Story, move: Move, approach: Approach) -> Call:
    story.tracer.run.row.cues += (move,)
    return _CHECK, (story.seat_numbers[move.seat], PUBLIC, approach)


def _results(story: Story, seat: int, margin: int, penalty: int = 0) -> tuple[str, ...]:
    """What can come of a check, from the worst fate alone to the best with every boost and support."""
    fates = story.rules.fate.cards
    worst, best = margin - penalty + min(fates), margin + start_value(story, seat) + MOST_SUPPORT + max(fates)
    return tuple(dict.fromkeys(result_of(total, 0) for total in (best, max(worst, min(best, 0)), worst)))


def _weigh(story: Story, env: Env) -> Result:
    """A bonus is followed only where it decides whether the check can be passed."""
    seat, _, approach = env
    attribute = approach.attribute
    margin = story.known((attribute, seat), lambda: attribute.read(story, seat), anywhere=True)
    margin -= approach.difficulty(story, seat)
    story.tracer.run.row.effort = max(0, -margin)
    if "success" in _results(story, seat, margin - story.penalty):
        results, attempt = _results(story, seat, margin, story.penalty), None
    else:
        results, attempt = (), Attempt(seat, attribute, 0, margin, 0, 0, None)
    outer, story.values[ATTEMPT] = story.values[ATTEMPT], attempt
    return Jump(_ATTEMPT, (*env, results, outer))


def _reactions(event: str, story: Story, env: Env) -> Result:
    seat, _, approach, results, _ = env
    with story.minding(listeners(story, event, story.seats[seat], idle_too=not results), only=True):
        calls: Any = react(story, event, approach.attribute, seat, local_reactions(story))
    return [call for call in calls or () if not results or call[0] not in story.idle]


def _resolve(story: Story, env: Env) -> Result:
    seat, _, (check, its_env, _), results, outer = env
    alike: dict[Any, list[str]] = {}
    for result in results or _results(story, seat, story.values[ATTEMPT].score):
        alike.setdefault((check.blocks.get(result), result != "fail"), []).append(result)
    block, has_passed = story.tracer.fork(alike)
    story.cue(seat, "result", *alike[block, has_passed])
    story.values[ATTEMPT] = outer
    noted = (checks.NOTE_RESULT, (seat, PUBLIC, has_passed))
    return [(block, (seat, *its_env[1:])), noted] if block else noted


_CHECK = paused("a check", _weigh)
_REACTIONS = paused("a check", partial(_reactions, "check"), partial(_reactions, "fate"), urgent=True)
_ATTEMPT = paused("a check", lambda story, env: _REACTIONS, _resolve)
