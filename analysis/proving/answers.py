"""Every way in which a question can be answered, with luck free to fall as it may."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from ...runtime import Move
from ...runtime.common import prices
from ...runtime.common.prices import Cost
from ...runtime.common.questions import Choose
from ...runtime.common.riddles import BLANK, Riddle
from ...runtime.kernel.events import PUBLIC
from ...runtime.kernel.flows import AGAIN, YOU, Call, Env, Flow, Jump, Question, Result
from ...runtime.kernel.moves import Quoted
from ...runtime.missions import checks, conflicts
from ...runtime.missions.agents import AWAY, HELD, MOST_SUPPORT, OFFERS, present, return_card
from ...runtime.missions.azrak import Azrak, start_value
from ...runtime.missions.checks import ATTEMPT, Approach, Attempt, approaches, result_of
from ...runtime.missions.conflicts import Fight
from ...runtime.missions.holdings import holdings, react
from ...runtime.missions.items import Item
from ...runtime.missions.locations import local_reactions
from ...runtime.missions.travel import LEAVING
from .linking import Chance, paused
from .story import VICTORY, Phase, Story, Tone, Usable
from .tracing import Variable

Answer = Callable[[], Result]

HOLDING = Question()  # an agent holds a card, and may take its checks or stand by
HOLDING.patient = True
HOLD = Flow("holding a card", HOLDING)


class Special(Enum):
    """Marks on the rows that the sets treat in a way of their own."""

    TRADE = "things change hands freely"
    STUCK = "open only where nothing else leads on"
    GIVEN_UP = "it is no way out of a group conflict"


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
            return (_group_turn if env[2].conflict.is_group else _turn)(story, question, env)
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


# Conflicts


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


def _turn(story: Story, turn: Question, env: Env) -> Answer | None:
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


def _group_turn(story: Story, turn: Any, env: Env) -> Answer | None:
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


_CHECK = paused("a check", _weigh)
_REACTIONS = paused("a check", partial(_reactions, "check"), partial(_reactions, "fate"), urgent=True)
_ATTEMPT = paused("a check", lambda story, env: _REACTIONS, _resolve)
_CHECK_AND_HOLD = paused("a card's check", lambda story, env: env[2], lambda story, env: Jump(HOLD, env[:2]))
_NEXT_TURN = paused("a group conflict", _next_turn)
_TALLY = paused("a group conflict", _tally)
_GROUP_EXCHANGE = paused(
    "a group conflict", lambda story, env: env[3], lambda story, env: Jump(_TALLY, env[:3])
)
