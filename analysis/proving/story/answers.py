"""Every way in which a question can be answered, with luck free to fall as it may."""

from __future__ import annotations

from functools import partial
from typing import Any

from ....runtime import Move
from ....runtime.common import prices
from ....runtime.common.prices import Cost
from ....runtime.common.questions import Choose
from ....runtime.common.riddles import BLANK, Riddle
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import YOU, Env, Flow, Jump, Question, Result
from ....runtime.kernel.moves import Quoted
from ....runtime.missions import checks, conflicts
from ....runtime.missions.agents import AWAY, HELD, OFFERS, return_card
from ....runtime.missions.azrak import Azrak
from ....runtime.missions.checks import Approach, approaches
from ....runtime.missions.travel import LEAVING
from .checking import begin_check
from .fights import group_turn, own_turn
from .linking import Chance, paused
from .state import Story
from .terms import Answer, Tone

HOLDING = Question()  # an agent holds a card, and may take its checks or stand by
HOLDING.patient = True
HOLD = Flow("holding a card", HOLDING)


def answer_to(story: Story, question: Question, env: Env) -> Answer | None:
    """Fork into the answers. `None` is for the runs in which the question has none to offer."""
    match question:
        case Choose():
            return _option(story, question, env)
        case Riddle():
            return _guess(story, question, env)
        case Chance():
            return partial(_play_clock, story, question.played, env)
        case conflicts.Turn():
            return (group_turn if env[2].conflict.is_group else own_turn)(story, question, env)
        case prices.WhoPays():
            return _payer(story, question, env)
    if question is HOLDING:
        return _holding(story, env)
    if question.__class__ is checks.FateDraw:
        return None
    moves = question.moves(story, env)
    return partial(_make, story, question, env, story.tracer.fork(moves)) if moves else None


def _make(story: Story, question: Question, env: Env, move: Move) -> Result:
    story.tracer.run.row.cues += (move,)
    return question.answer(story, env, move)


def _option(story: Story, choose: Choose, env: Env) -> Answer | None:
    options = choose.options
    number = story.tracer.fork(range(-1, len(options)))
    for option in options if number < 0 else [options[number]]:
        story.require(bool(option.is_open(story, env)) == (number >= 0))

    def pick() -> Result:
        story.cue(env[YOU], "option", number)
        return options[number].cost.then(options[number].body, env)

    return pick if number >= 0 else None


def _guess(story: Story, riddle: Riddle, env: Env) -> Answer:
    seat = story.seats[env[YOU]]
    texts = [answer.texts[0] for answer in riddle.answers]
    text = story.tracer.fork([None, *texts, BLANK])
    if text in texts:
        story.require(story.known(riddle, lambda: riddle.is_known(story), anywhere=True))
    move = Move(seat, "no") if text is None else Move(seat, "answer", (Quoted(text),))
    return partial(_make, story, riddle, env, move)


def _payer(story: Story, question: Question, env: Env) -> Answer | None:
    """One unit at a time, which comes to the same."""
    _, _, amount, what = env
    if not amount or isinstance(what, Azrak):
        return None

    def can_pay(seat: int) -> Any:
        unit = Cost((((1, what),),))
        return story.known((unit, seat), lambda: not story.values[AWAY + seat] and unit.can_pay(story, seat))

    seats = range(len(story.seats))
    seat = story.tracer.fork([-1, *seats])
    story.require(can_pay(seat) if seat >= 0 else not any(map(can_pay, seats)))
    return partial(_make, story, question, env, Move(story.seats[seat], "pay", (1,))) if seat >= 0 else None


def _play_clock(story: Story, played: Any, env: Env) -> Result:
    has_passed = story.tracer.fork((True, False))
    if has_passed and played.clock.name in story.unpassed:
        story.take_on(Tone.FAINT)  # it is neither counted on nor ruled out
    story.cue(env[YOU], "clock", has_passed)
    block = played.passed if has_passed else played.failed
    return [(played.clock.body, (0, PUBLIC)), *([(block, env)] if block else [])]


def _holding(story: Story, env: Env) -> Answer | None:
    """`as` can leave a check with another agent. They are offered it here too."""
    seats = [seat for seat in range(len(story.seats)) if story.values[OFFERS + seat]]
    holds_card = story.registers.get(HELD + env[YOU])

    def stand_by() -> None:
        if holds_card:
            story.cue(env[YOU], "wait")
            return_card(story, env[YOU])

    def check(seat: int, move: Move, approach: Approach) -> Result:
        if approach.check.once:
            story.values[OFFERS + seat] = ()
        return Jump(_CHECK_AND_HOLD, (*env[:2], begin_check(story, move, approach)))

    if not seats and (story.here not in story.watched or not holds_card or story.values[AWAY + env[YOU]]):
        stand_by()
        return None
    seat = story.tracer.fork([-1, *seats])
    if seat < 0:
        return stand_by
    offered = approaches(story.seats[seat], story.values[OFFERS + seat])
    move = story.tracer.fork(offered)
    story.require(not story.values[LEAVING] and not story.values[AWAY + seat])
    return partial(check, seat, move, offered[move])


_CHECK_AND_HOLD = paused("a card's check", lambda story, env: env[2], lambda story, env: Jump(HOLD, env[:2]))
