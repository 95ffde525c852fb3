"""The story's turn structure: the flow of each action.

The runtime lists every seat's moves at once, which reads nearly everything. Here each action asks only for
what it needs. Whatever an action then sets off is the runtime's.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from ....runtime.common.control import GROUP
from ....runtime.common.endings import Ending
from ....runtime.kernel.events import PUBLIC, TELLABLE
from ....runtime.kernel.flows import YOU, Env, Flow, Jump, Question, Result
from ....runtime.missions import rounds
from ....runtime.missions.actions import is_trapped, read_first_card
from ....runtime.missions.agents import AWAY, CAPTAIN, HELD, aloud, in_order
from ....runtime.missions.checks import OFFERED_TO_ALL, approaches
from ....runtime.missions.intentions import Claim
from ....runtime.missions.items import Item
from ....runtime.missions.locations import OPEN, Location
from ....runtime.missions.mission import RUN
from ....runtime.missions.travel import DESTINATION, LEAVING, find_captain
from .answers import HOLD
from .checking import begin_check, can_use, listeners, start_use
from .linking import paused
from .seats import card_at, expect, expect_to_act, is_busy, is_open, is_quiet
from .state import Story
from .terms import Entering, Phase, Tone

# Between visits


def _open(story: Story, env: Env) -> Result:
    expect(story, Phase.START)
    story.move_to(Phase.REST)
    return story.prologue  # type: ignore[no-any-return]


def _fail(story: Story, env: Env) -> Result:
    """The rules end the mission: nobody can travel, or there is nowhere to go."""
    expect(story, Phase.REST)
    if not story.perhaps(Tone.COLLAPSE) and find_captain(story):
        story.require(not story.values[DESTINATION])
        for location in story.rules.locations:
            story.require(not _is_on_map(story, location))
    return story.rules.fail(story, "failed")  # type: ignore[no-any-return]


def _is_on_map(story: Story, location: Location) -> Any:
    return story.known(("on map", location), lambda: story.values[location.status] == OPEN, anywhere=True)


def _start_over(story: Story, env: Env) -> Result:
    expect(story, Phase.REST, Phase.GIVEN_UP, Phase.FAILED, *story.content.every(Ending))
    story.take_on(Tone.RESTART)
    story.move_to(Phase.START)
    return [(_FORGET, (0, PUBLIC, env[2])), *[(_KEEP, (0, PUBLIC, one)) for one in story.kept.values()]]


def _forget(story: Story, env: Env) -> None:
    kept = {RUN, *story.kept}
    story.values[RUN] = min(story.values[RUN] + 1, env[2])
    for index, variable in story.variables.items():
        if index not in kept:
            story.tracer.write(variable, variable.initial)


def _keep(story: Story, env: Env) -> None:
    variable = story.variables[env[2].index]
    story.tracer.write(variable, env[2].kept_of(story.tracer.read(variable)))


def _give_up(story: Story, env: Env) -> None:
    expect(story, Phase.VISIT)
    story.move_to(Phase.GIVEN_UP)


def _claim(story: Story, env: Env) -> None:
    claim: Claim = env[2]
    if story.here is None:
        expect(story, Phase.REST, *story.content.every(Ending))
    else:
        expect(story, Phase.VISIT, Phase.TRANSITION)
        story.require(is_quiet(story))
    if bool(claim.condition(story, story.known("aloud", lambda: aloud(story)))) != claim.is_always:
        story.mark(claim)


# A visit


def _go(story: Story, env: Env) -> None:
    here: Any = story.here
    expect(story, Phase.REST)
    destination = story.tracer.read(story.variables[DESTINATION], ("", here.name))
    story.require(destination or _is_on_map(story, here))
    story.require(find_captain(story))
    if not destination:
        story.cue(story.values[CAPTAIN], "go", here.name)
    story.values[DESTINATION] = ""
    story.move_to(story.entering[0])
    story.mark(story.marks[here.name])


def _reacting(event: str, step: Any) -> Any:
    def react(story: Story, env: Env) -> Result:
        with story.minding(listeners(story, event, GROUP), only=True):
            return step(story, env)  # type: ignore[no-any-return]

    return react


def _read_aloud(story: Story, env: Env) -> Result:
    here: Any = story.here
    if here.first:
        story.mark(story.marks[f"{here.name}.{here.first.name}"])
    return read_first_card(story, env)


def _take_turn(story: Story, phase: Entering) -> int:
    """Go on to the next phase, and return whose turn this one is."""
    story.move_to([*story.entering, Phase.VISIT][story.entering.index(phase) + 1])
    return in_order(story)[phase.position]


def _enter(story: Story, env: Env) -> None:
    """An agent takes a card, or has none to follow."""
    phase = expect(story, *story.entering)
    seat = _take_turn(story, phase)
    if phase.is_reading:
        story.require(not story.card_of(seat))
    elif not story.values[LEAVING] and not story.values[AWAY + seat]:
        letter = story.tracer.fork(["", *story.letters])
        for other in [letter] if letter else story.letters:
            story.require(is_open(story, other, seat) == bool(letter))
        if letter:
            story.cue(seat, "read", letter)
            story.tracer.write(story.holder(letter), seat)


def _take_card(story: Story, env: Env) -> None:
    seat, (letter, _, _) = env[YOU], env[2]
    phase = expect(story, Phase.VISIT, *story.entering[len(story.seats) :])
    if phase is Phase.VISIT:
        story.require(not story.values[LEAVING] and not story.values[AWAY + seat])
        story.require(not is_busy(story, seat) and is_open(story, letter, seat))
        story.tracer.read(story.pending(letter), (None,))
        story.cue(seat, "explore", letter)
        story.tracer.write(story.holder(letter), seat)
    else:
        story.require(_take_turn(story, phase) == seat)
        story.tracer.read(story.holder(letter), (seat,))
        story.tracer.read(story.pending(letter), (None,))
    story.registers[HELD + seat] = letter


def _read(story: Story, env: Env) -> Result:
    letter, own_block, mark = env[2]
    block = card_at(story, letter)
    if block is own_block:
        story.mark(mark)
    return block and (block, (env[YOU], TELLABLE))


def _check_for_all(story: Story, env: Env) -> Result:
    expect(story, Phase.VISIT)
    offered = approaches(story.seats[env[YOU]], story.values[OFFERED_TO_ALL])
    move = story.tracer.fork(offered)
    expect_to_act(story, env[YOU])
    if offered[move].check.once:
        story.values[OFFERED_TO_ALL] = ()
    return begin_check(story, move, offered[move])


def _use(story: Story, env: Env) -> Result:
    if expect(story, Phase.VISIT, Phase.TRANSITION) is Phase.VISIT:
        expect_to_act(story, env[YOU])
    story.require(not story.values[AWAY + env[YOU]])
    story.take_on(Tone.USE)
    return start_use(story, env[YOU], env[2])


def _faint(story: Story, env: Env) -> None:
    expect(story, story.entering[0], Phase.VISIT)
    story.require(not is_busy(story, env[YOU]))
    story.take_on(Tone.FAINT)
    story.values[AWAY + env[YOU]] = True


def _has_a_move(story: Story, seat: int) -> bool:
    """If nobody has, the visit ends by itself, even at a location that cannot be left."""

    def carries(item: Item) -> Any:
        return story.known((item, story.seats[seat]), lambda: item.read(story, seat) > 0, anywhere=True)

    has_company = any(not story.values[AWAY + other] for other in range(len(story.seats)) if other != seat)
    return not story.values[AWAY + seat] and bool(
        any(is_open(story, letter, seat) for letter in story.letters)
        or story.values[OFFERED_TO_ALL]
        or any(can_use(story, seat, usable) for usable in story.all_usables)
        or (has_company and any(carries(item) for item in story.items if item.is_traded))
    )


def _could_leave_alone(story: Story, seat: int) -> bool:
    """Whether the visit could end if all the others lost control."""
    stay: Any = story.here.stay  # type: ignore[union-attr]
    story.require(stay)
    has_a_card = story.known(
        ("has a card", seat), lambda: any(is_open(story, at, seat) for at in story.letters)
    )
    return bool(story.values[AWAY + seat] or not has_a_card or stay.condition(story, (seat, PUBLIC)))


def _leave(story: Story, env: Env) -> None:
    def may_leave() -> bool:
        if story.values[LEAVING] or not story.known("trapped", lambda: is_trapped(story)):
            return True
        seats = range(len(story.seats))
        return not any(story.known(("has a move", seat), partial(_has_a_move, story, seat)) for seat in seats)

    expect(story, Phase.VISIT)
    story.require(is_quiet(story))
    if not story.known("may leave", may_leave):
        story.require(_could_leave_alone(story, story.tracer.fork(range(len(story.seats)))))
        story.take_on(Tone.FAINT)
    story.cue(0, "leave")
    story.move_to(Phase.TRANSITION)


def _end_visit(story: Story, env: Env) -> Result:
    story.registers |= {HELD + seat: "" for seat in range(len(story.seats))}
    return rounds.end_visit(story, env)


def _next(story: Story, env: Env) -> None:
    expect(story, Phase.TRANSITION)
    story.cue(0, "next")
    story.values[CAPTAIN] = in_order(story)[1]
    story.move_to(Phase.REST)


def _hold(story: Story, env: Env) -> Result:
    return Jump(HOLD, env[:2])


WAKING = Question()  # a reader who has let others act goes on
RESUME = Flow("an answer", WAKING)
SET_UP = paused("the set-up", _open)
FAIL = paused("the failure", _fail)
START_OVER = paused("starting over", _start_over)
_FORGET = paused("what is not kept", _forget)
_KEEP = paused("what is kept", _keep)
GIVE_UP = paused("giving up", _give_up)
CLAIM = paused("a claim", _claim)
GO = paused("a journey", _go, _reacting("travel", rounds.arrive), _read_aloud, lambda story, env: None)
ENTER = paused("entering", _enter)
CARD = paused("a card", _take_card, _read, _hold)
CHECK_FOR_ALL = paused("a check of card A", _check_for_all, _hold)
USE = paused("a use", _use, _hold)
FAINT = paused("losing control", _faint)
LEAVE = paused("leaving", _leave, _reacting("round_end", _end_visit), rounds.come_back)
NEXT = paused("the next round", _next)
