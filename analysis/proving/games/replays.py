"""Play a game of the story under the full rules: find the boosts, fate cards and updates that make it so."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from ....runtime import ContentError, IllegalMoveError, Move, State
from ....runtime.clocks.attempt import HANDS, PLAYS
from ....runtime.clocks.clock import has_passed
from ....runtime.clocks.reveal import LAST
from ....runtime.common import prices
from ....runtime.common.questions import Choose
from ....runtime.common.riddles import BLANK, Riddle
from ....runtime.kernel.machine import TABLE
from ....runtime.kernel.moves import Quoted
from ....runtime.missions import azrak, checks
from ....runtime.missions.azrak import AZRAK, FREE_UPDATES, VORTEX
from ....runtime.missions.checks import ATTEMPT, RESULT
from ....runtime.missions.rounds import IN_TRANSITION
from ....runtime.missions.updates import FreeUpdate
from ..story.state import Story
from ..story.tracing import Budget
from .walking import Moment

Goal = Callable[[State], bool]

_FOR_THE_GROUP = ("go", "leave", "next")
_MAY_BE_NEEDLESS = ("wait", "leave")
_ANSWERS = ("yes", "no", "option", "answer", "pick", "pay", "cast", "")
_MOST_TRIES = 2_000  # between two cues
_DEALS = 60  # of a clock
_PLAYOUTS, _PLAYOUT_MOVES = 300, 250


class Cue(NamedTuple):
    """A move of the story. A check comes with its results, and with what is to be answered within it.

    The results of `start_over` are each kept item's index and holders, since those say when to make it.
    """

    move: Move
    results: tuple[Any, ...] = ()
    within: tuple[Cue, ...] = ()


class Line(NamedTuple):
    """A game under way."""

    state: State
    script: tuple[Cue, ...]
    budget: Budget
    checks: tuple[Cue, ...] = ()  # those that have begun
    moves: tuple[Move, ...] = ()
    liberties: int = 0  # how often it has left the script

    @property
    def distance(self) -> int:
        return 2 * len(self.script) + len(self.checks)

    def after(self, *moves: Move, **changes: Any) -> Line:
        state = self.state.copy()
        state.values[RESULT] = ""
        for move in moves:
            state.apply(move)
        return self._replace(state=state, moves=self.moves + moves, **changes)


def script_of(moments: Sequence[Moment], story: Story) -> tuple[Cue, ...]:
    script: list[Cue] = []
    for moment in moments:
        script += _cues_of(moment)
        if moment.action.kind == "start over":
            kept = [(index, moment.before.get(story.variables[index], ())) for index in story.kept]
            script.append(Cue(Move(story.seats[0], "start_over"), tuple(kept)))
    return tuple(script)


def _cues_of(moment: Moment) -> list[Cue]:
    levels: list[list[Cue]] = [[]]
    for move in (cue for row in moment.rows for cue in row.cues):
        if move.verb == "result":
            within = levels.pop()
            levels[-1][-1] = Cue(levels[-1][-1].move, move.arguments, tuple(within))
        elif move.verb != "no" or len(levels) == 1:  # within a check, `no` goes without saying
            levels[-1].append(Cue(move))
            levels += [[]] * (move.verb == "check")
    while len(levels) > 1:  # the run ends within a check
        within = levels.pop()
        levels[-1][-1] = levels[-1][-1]._replace(within=tuple(within))
    return levels[0]


def crystals_used(state: State) -> int:
    """Those that lie on the map and on the return card."""
    held = sum(state.values[AZRAK + seat] for seat in range(len(state.seats)))
    return int(state.rules.box - held - state.values[VORTEX])


def _burden(line: Line) -> tuple[int, int, int]:
    values, seats = line.state.values, range(len(line.state.seats))
    held = [values[AZRAK + seat] for seat in seats]
    worth = sum(held) + 6 * (values[FREE_UPDATES] - crystals_used(line.state))
    return line.liberties + 3 * held.count(0), -worth, len(line.moves)


def perform(start: State, script: tuple[Cue, ...], goal: Goal, width: int, budget: Budget) -> Line | None:
    """Of the lines that have got equally far, the `width` that have the most azrak left are followed."""
    lines = defaultdict(list, {2 * len(script): [Line(start, script, budget)]})
    while lines:
        distinct = {
            (one.state.key(), one.script): one for one in sorted(lines.pop(max(lines)), key=_burden)[::-1]
        }
        for first in sorted(distinct.values(), key=_burden)[:width]:
            queue = [first]
            for line in queue:
                budget.check()
                if (not line.distance or line.state.outcome) and goal(line.state):
                    return line
                for following in _continued(line):
                    if following.distance < first.distance:
                        lines[following.distance].append(following)
                    elif len(queue) < _MOST_TRIES:
                        queue.append(following)
    return None


def _continued(line: Line) -> list[Line]:
    try:
        return [settled for one in _next_lines(line) if (settled := _with_result(one, line))]
    except ContentError:
        return []


def _with_result(line: Line, before: Line) -> Line | None:
    """If the last move has decided a check, it must be as the script wants."""
    result = line.state.values[RESULT]
    if not result or line.state is before.state or not line.checks:
        return line
    cue = line.checks[-1]
    if cue.results and result not in cue.results:
        return None
    return line._replace(checks=line.checks[:-1], liberties=line.liberties + len(cue.within))


def _next_lines(line: Line) -> Iterator[Line]:
    state, script = line.state, line.script
    if script and _is_time_to_start_over(state, script[0]):
        yield line.after(script[0].move, script=script[1:], checks=())
    elif state.outcome:
        if script:
            yield line._replace(script=script[1:])
    elif state.stage is not state.rules and not next(state.questions())[0].patient:
        yield from _at_the_clock(line)
    elif (moves := _about_azrak(state)) is not None:
        yield from map(line.after, moves)
    elif state.values[ATTEMPT] and line.checks:
        *outer, check = line.checks
        if check.within and (move := _as_move(state, check.within[0].move)):
            begun = check.within[:1] * (move.verb == "check")
            yield line.after(move, checks=(*outer, check._replace(within=check.within[1:]), *begun))
        yield from _ad_lib(line, state.moves())
    else:
        yield from _by_the_script(line)


def _is_time_to_start_over(state: State, cue: Cue) -> bool:
    return cue.move.verb == "start_over" and (
        not _is_asking(state) or all(state.values[index] == holders for index, holders in cue.results)
    )


def _is_asking(state: State) -> bool:
    return state.floor is not None


def _by_the_script(line: Line) -> Iterator[Line]:
    state, script = line.state, line.script
    if state.values[IN_TRANSITION] and script and script[0].move.verb == "next":
        yield from (line.after(move) for move in state.moves() if move.verb == "update")
    # A group conflict can take the floor before an earlier reader has been heard.
    for index, cue in enumerate(script[: 40 if _is_asking(state) else 1]):
        if move := _as_move(state, cue.move):
            begun = (cue,) * (move.verb == "check")
            yield line.after(move, script=script[:index] + script[index + 1 :], checks=line.checks + begun)
            return
        if cue.move.verb in _FOR_THE_GROUP:
            break
    asked = [owner for owner in state.stacks if owner != TABLE]
    verb = script[0].move.verb if script else None
    if asked or not script or {move.verb for move in state.moves()} <= {*_ANSWERS, "check"}:
        owner = asked[0] if asked and state.floor is None else state.owner_for(None)
        question, env = state.question(owner)
        if script or owner != TABLE or state.moves()[0].verb != "go":
            yield from _ad_lib(line, question.moves(state, env))
    if verb in _MAY_BE_NEEDLESS or verb in _ANSWERS:
        yield line._replace(script=script[1:], liberties=line.liberties + (verb in _ANSWERS or bool(asked)))


def _ad_lib(line: Line, moves: Sequence[Move]) -> Iterator[Line]:
    """The story did not foresee the question: it hangs on azrak, or on a fate card."""
    for move in moves:
        if move.verb not in ("give", "explore"):
            yield line.after(move, liberties=line.liberties + (move.verb != "no"))


def _as_move(state: State, cue: Move) -> Move | None:
    """The legal move that the cue stands for, if there is one."""
    if cue.verb in _FOR_THE_GROUP:
        return next((move for move in state.moves() if move[1:] == cue[1:]), None)
    question, env = state.question(state.owner_for(state.seat_numbers.get(cue.seat)))
    if cue.verb == "option":
        if not isinstance(question, Choose) or int(cue.arguments[0]) >= len(question.options):
            return None
        wanted = question.options[int(cue.arguments[0])]
        named = (move for move, option in question._open(state, env).items() if option is wanted)
        return next((move for move in named if move.seat == cue.seat), None)
    if cue.verb == "answer" and cue.arguments != (BLANK,):
        is_known = isinstance(question, Riddle) and question.is_known(state)
        return cue if is_known and Move(cue.seat, "answer", (BLANK,)) in state.moves() else None
    return cue if cue in state.moves() else None


def _about_azrak(state: State) -> Sequence[Move] | None:
    """The moves worth trying, if what is being asked is no part of the story."""
    for question, env in state.questions():
        if isinstance(question, checks.Spend):
            attempt, worst = state.values[ATTEMPT], min(state.rules.fate.pile.next_cards(state))
            enough = max(0, attempt.difficulty + 1 - attempt.score - worst)
            return [move for move in state.moves() if int(move.arguments[0]) <= enough]
        if isinstance(question, prices.WhoPays) and isinstance(env[3], azrak.Azrak):
            richest = max(state.moves(), key=lambda move: state.values[AZRAK + state.seat_numbers[move.seat]])
            return [richest]
        if isinstance(question, checks.FateDraw | azrak.LastCrystal | FreeUpdate):
            return question.moves(state, env)
    return None


def _at_the_clock(line: Line) -> Iterator[Line]:
    index = next((at for at, cue in enumerate(line.script) if cue.move.verb == "clock"), None)
    wanted = None if index is None else bool(line.script[index].move.arguments[0])
    script = line.script if index is None else line.script[:index] + line.script[index + 1 :]
    if moves := attempt_at_clock(line.state, wanted, line.budget):
        yield line.after(*moves, script=script)


def attempt_at_clock(start: State, is_to_pass: bool | None, budget: Budget) -> list[Move] | None:
    """Luck is free, so deal until the cards allow the result that is wanted."""
    from ...clocks.playing import winning_moves  # it needs numpy

    def goes_on(state: State) -> bool:
        return state.stage is start.stage and not state.outcome

    for seed in range(_DEALS):
        budget.check()
        rng, state, moves = Random(seed), start.copy(), list[Move]()
        is_solved = not is_to_pass
        while goes_on(state):
            onward = [rng.choice(state.moves())]
            is_dealt = not state.awaits_chance and any(state.values[HANDS]) and not state.values[PLAYS]
            if is_dealt and not is_solved:
                is_solved, onward = True, winning_moves(state) or onward
            for move in onward:
                if goes_on(state):
                    state.apply(move)
                    moves.append(move)
        if is_to_pass in (None, bool(state.values[LAST]) and has_passed(state)):
            return moves
    return None


def stumble_on(start: State, goal: Goal, budget: Budget) -> Line | None:
    """Random games, for a goal that hangs on azrak in a way that no plan foresees."""
    for seed in range(_PLAYOUTS):
        budget.check()
        rng, state, moves = Random(seed), start.copy(), list[Move]()
        while len(moves) < _PLAYOUT_MOVES and not state.outcome and not goal(state):
            verb = rng.choice(sorted({move.verb for move in state.moves()}))
            move = rng.choice([move for move in state.moves() if move.verb == verb])
            question, _ = state.question(state.owner_for(state.seat_numbers.get(move.seat)))
            if verb == "answer" and isinstance(question, Riddle) and question.is_known(state):
                move = move._replace(arguments=(Quoted(rng.choice(question.answers).texts[0]),))
            moves.append(move)
            try:
                state.apply(move)
            except (ContentError, IllegalMoveError):
                break
        else:
            if goal(state):
                return Line(state, (), budget, moves=tuple(moves))
    return None
