"""Conflicts: whose turn it is, and what they can do with it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import AGAIN, Call, Env, Jump, Question, Result
from ....runtime.missions import conflicts
from ....runtime.missions.agents import AWAY, OFFERS, present
from ....runtime.missions.checks import approaches
from ....runtime.missions.conflicts import Fight
from .checking import begin_check, start_use
from .linking import paused
from .state import VICTORY, Story, Usable
from .terms import Answer, Phase, Special, Tone
from .tracing import Variable


def _exchange(story: Story, seat: int, fight: Fight, may_check: Callable[[], Any]) -> tuple[Any, bool]:
    """Fork into the seat's checks and uses. Returns how to begin one, and whether it is a check."""
    offered = approaches(story.seats[seat], fight.offers)
    # A use that has nothing to do with the fight, or the card around it, may as well come before or after.
    concern = story.concerns[fight.conflict]
    usables = [
        one
        for one in story.usables
        if story.concerns.get(one.use.body, concern) & concern or one.use.body not in story.concerns
    ]
    choice: Any = story.tracer.fork([*offered, *usables])
    if isinstance(choice, Usable):
        cues = story.tracer.run.row.cues
        call = start_use(story, seat, choice)
        made, story.tracer.run.row.cues = story.tracer.run.row.cues, cues

        def use() -> Call:
            story.tracer.run.row.cues = made
            return call

        return use, False
    story.require(may_check())
    return partial(begin_check, story, choice, offered[choice]), True


def own_turn(story: Story, turn: Question, env: Env) -> Answer | None:
    seat, _, fight = env
    if story.values[AWAY + seat] or story.perhaps(Tone.FAINT):
        story.values[OFFERS + seat] = ()
        return None
    begin, is_check = _exchange(story, seat, fight, lambda: True)
    return lambda: Jump(conflicts.EXCHANGE, (*env, begin(), is_check))


def _fight_variables(story: Story, fight: Fight) -> tuple[Variable, Variable]:
    """As part of the frame, the foe's wounds and whose turn it is would multiply the points to trace."""
    wounds, acted = story.local(("wounds", fight.conflict)), story.local(("acted", fight.conflict), ())
    story.fleeting |= {wounds, acted}
    story.wounds.add(wounds)
    return wounds, acted


def is_group_turn(question: Question, env: Env) -> bool:
    return isinstance(question, conflicts.Turn) and bool(env[2].conflict.is_group)


def by_itself(fight: Fight) -> Call:
    """A group conflict apart from whoever set it off, so that it is traced once."""
    offers = tuple((check, (0, *env[1:])) for check, env in fight.offers)
    return _NEXT_TURN, (0, PUBLIC, fight._replace(offers=offers))


def _next_turn(story: Story, env: Env) -> Result:
    fight: Any = env[2]
    wounds, _ = _fight_variables(story, fight)
    story.tracer.widen(wounds, [(fight.life, damage) for damage in range(min(fight.life, 99))])
    story.tracer.write(wounds, (fight.life, fight.damage))
    return Jump(conflicts.FIGHT, (*env[:2], fight._replace(life=None, damage=0)))


def group_turn(story: Story, turn: Any, env: Env) -> Answer | None:
    fight: Fight = env[2]
    _, acted = _fight_variables(story, fight)
    seat: Any = story.tracer.fork([None, *range(len(story.seats)), *Special])
    if seat is None:
        story.require(story.known_in_any_order("nobody", lambda: not present(story)))
        _end_fight(story, fight)
        return None
    if isinstance(seat, Special):
        story.mark(seat)
        if seat is Special.STUCK:
            return lambda: story.halt(Phase.STUCK)
        story.require(fight._replace(acted=story.tracer.read(acted)).allows_trading)
        return lambda: AGAIN

    def may_check() -> bool:
        now = fight._replace(acted=story.tracer.read(acted))
        move = next(iter(approaches(story.seats[seat], fight.offers)))
        is_due = story.known_in_any_order((now.acted, seat), lambda: seat in now.due(present(story)))
        story.tracer.write(acted, turn.answer(story, (*env[:2], now), move).env[2].acted)
        return bool(is_due)

    story.require(not story.values[AWAY + seat])
    begin, _ = _exchange(story, seat, fight, may_check)
    return lambda: Jump(_GROUP_EXCHANGE, (*env, begin()))


def _tally(story: Story, env: Env) -> Result:
    wounds, _ = _fight_variables(story, env[2])
    story.require(standing := story.tracer.read(wounds))
    fight = env[2]._replace(life=standing[0], damage=standing[1])
    result = conflicts.tally(story, (*env[:2], fight, None, True))
    if isinstance(result, Jump):
        return _next_turn(story, result.env)
    _end_fight(story, fight)
    story.registers[VICTORY] = True
    return None


def _end_fight(story: Story, fight: Fight) -> None:
    for variable in _fight_variables(story, fight):
        story.tracer.write(variable, variable.initial)


_NEXT_TURN = paused("a group conflict", _next_turn)
_TALLY = paused("a group conflict", _tally)
_GROUP_EXCHANGE = paused(
    "a group conflict", lambda story, env: env[3], lambda story, env: Jump(_TALLY, env[:3])
)
