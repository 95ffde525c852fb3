"""The placing phase: whose turn it is, which moves the rules of play allow, and what follows from one."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import AGAIN, Env, Flow, Jump, Question, Result
from ..kernel.moves import Move
from ..kernel.phrasebook import deferred, marked
from ..kernel.state import State
from ..kernel.text import folded
from ..words.vocabulary import Vocabulary
from . import reads
from .attempt import (
    DIAL,
    HANDED,
    HANDS,
    HELD,
    HERE,
    MOVER,
    PLAYED,
    PLAYS,
    RESERVES,
    SHEET,
    add_play,
    face_up_left,
    lay_out,
    turned,
)
from .cards import SEGMENTS, Card, card
from .dealing import FIRST_HAND_OF_TWO
from .sheets import Condition

words = Vocabulary()
words.verb("place CARD at SEGMENT [face_up]", "Play a card at a clock, as in `place S7 at 3`.")
words.verb("hand CARD", "Give a card to your neighbour to place, where the clock says so.")

_SHAPE = marked("Write it as in `place S7 at 3`, with `face_up` at the end to show the card.")


@cache
def placements(seat: str, name: str, may_show: bool) -> tuple[Move, ...]:
    ways: list[tuple[str, ...]] = [(), ("face_up",)] if may_show else [()]
    return tuple(Move(seat, "place", (str(name), "at", at, *way)) for way in ways for at in SEGMENTS)


def objections(state: State, seat: int, held: Sequence[Card], moves: Sequence[Move]) -> dict[Move, Condition]:
    """For each way to place one of these cards that is forbidden, the first rule of play that forbids it."""
    values = state.values
    turn, env, before = len(values[PLAYS]) + 1, (seat, PUBLIC), values[HERE : HELD + 1]
    found: dict[Move, Condition] = {}
    values[HELD] = held
    try:
        for rule in values[SHEET].allows:
            only, aspect, verdicts = rule.at and turned(rule.at, values[DIAL]), _aspect(rule), {}
            for move in moves:
                words: Any = move.arguments
                if (only and words[2] != only) or (found and move in found):
                    continue
                if (case := aspect(words)) not in verdicts:
                    values[HERE], values[PLAYED] = words[2], card(words[0], turn, len(words) > 3)
                    verdicts[case] = rule.holds(state, env)
                if not verdicts[case]:
                    found[move] = rule
        return found
    finally:
        values[HERE : HELD + 1] = before


@lru_cache(maxsize=1024)
def _aspect(rule: Condition) -> Callable[[Any], Hashable]:
    """What the rule can see of a placement's words. It is judged once for all that look alike to it."""
    seen = {what for origin, what in rule.reads if origin == reads.MOVE}
    if "face_up" in seen:
        return tuple
    sees_card = not seen <= {"played", "turn", "target", "cards_left"}
    sees_segment = "target" in seen or any(origin == reads.HERE for origin, _ in rule.reads)
    return itemgetter(0 if sees_card else 1, 2 if sees_segment else 1)


def _placements(state: State, seat: int, held: Sequence[Card]) -> list[Move]:
    name, may_show = state.seats[seat], face_up_left(state) > 0
    moves: list[Move] = []
    for one in held:
        moves += placements(name, one, may_show)
    if state.values[SHEET].allows and (forbidden := objections(state, seat, held, moves)):
        return [move for move in moves if move not in forbidden]
    return moves


def neighbour(state: State, seat: int) -> int:
    return (seat + 1) % len(state.seats)


def legal_moves(state: State) -> list[Move]:
    values = state.values
    if values[HANDED]:  # judged by itself, or the moves would tell the neighbour about its holder's hand
        return _placements(state, neighbour(state, values[MOVER]), (values[HANDED],))
    moves: list[Move] = []
    for seat in range(len(state.seats)) if values[MOVER] is None else (values[MOVER],):
        own = _placements(state, seat, values[HANDS][seat])
        if values[SHEET].is_passed_on:
            own = list(dict.fromkeys(Move(move.seat, "hand", move.arguments[:1]) for move in own))
        moves += own
    return moves


def _pass_turn(state: State) -> None:
    values = state.values
    values[HERE : HELD + 1] = SEGMENTS[0], None, ()
    if len(values[PLAYS]) == FIRST_HAND_OF_TWO and any(values[RESERVES]):
        values[HANDS] = tuple(map(tuple.__add__, values[HANDS], values[RESERVES]))
        values[RESERVES] = ((),) * len(state.seats)
        state.note("Both players take up their reserve.")
    hands, seat = values[HANDS], values[MOVER]
    for _ in hands:
        seat = (seat + 1) % len(hands)
        if hands[seat]:
            break
    values[MOVER] = seat


class _Place(Question):
    """With no move left, whether or not there are cards, the reveal follows."""

    private = True

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return legal_moves(state)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        values, placer = state.values, state.seat_numbers[move.seat]
        name: Any = move.arguments[0]
        holder = values[MOVER] = values[MOVER] if values[HANDED] else placer
        who = state.labels[placer]
        if move.verb == "hand":
            values[HANDED] = card(name)
            state.note(
                "{} hands a {} card to {}.",
                who,
                deferred(card(name).colour),
                state.labels[neighbour(state, holder)],
            )
            return AGAIN
        segment: Any = move.arguments[2]
        hands, face_up = list(values[HANDS]), len(move.arguments) > 3
        held = hands[holder]
        index = held.index(name)
        hands[holder] = held[:index] + held[index + 1 :]
        values[HANDS], values[HANDED] = tuple(hands), None
        placed = add_play(values, (name, segment, holder, placer, face_up))
        if face_up:
            state.note("{} places {} face up at segment {}.", who, name, segment)
        else:
            state.note("{} places a {} card at segment {}.", who, deferred(placed.colour), segment)
        if triggers := values[SHEET].triggers:
            values[HERE : HELD + 1] = segment, placed, held
            here = (None, turned(segment, -values[DIAL]))
            return Jump(_REACTING, (holder, PUBLIC, *(one.body for one in triggers if one.at in here)))
        _pass_turn(state)
        return AGAIN

    def prompt(self, state: State, env: Env) -> str:
        if state.values[HANDED]:
            return state.tr("Place the card that you were handed.")
        task = (
            state.tr("Hand a card to your neighbour.")
            if state.values[SHEET].is_passed_on
            else state.tr("Place a card.")
        )
        return task if state.values[MOVER] is not None else state.tr("Anyone may begin. {}", task)

    def label(self, state: State, env: Env, move: Move) -> str:
        if move.verb == "hand":
            return state.tr("Hand over {}", move.arguments[0])
        name, _, segment, *face_up = move.arguments
        return (
            state.tr("{} at segment {}, face up", name, segment)
            if face_up
            else state.tr("{} at segment {}", name, segment)
        )

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """The same move with `at` left out, or with `up` or `face up` for `face_up`."""
        if move.verb != "place":
            return None
        meant = _understood(move)
        return meant if meant in state.moves() else None

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        return next(_reasons(state, move), None) if move.verb in ("place", "hand") else None


def _understood(move: Move) -> Move | None:
    match [word for word in move.arguments if word != "at"]:
        case [str(name), int(at), *rest] if (way := folded("".join(map(str, rest)))) in _WAYS:
            return move._replace(arguments=(name.upper(), "at", at, *["face_up"] * bool(way)))
    return None


_WAYS = ("", "up", "faceup", "face_up")


def _reasons(state: State, move: Move) -> Iterator[str]:
    """Only the first counts. None of them tells a seat anything that it may not know."""
    values, seat = state.values, state.seat_numbers[move.seat]
    mover = neighbour(state, values[MOVER]) if values[HANDED] else values[MOVER]
    if mover not in (None, seat):
        yield state.tr("It is {}'s turn.", state.labels[mover])
    if (move.verb == "hand") != (values[SHEET].is_passed_on and not values[HANDED]):
        yield (
            state.tr("Place the card yourself.")
            if move.verb == "hand"
            else state.tr("Your neighbour places it: write `hand CARD`.")
        )
    meant = _understood(move._replace(arguments=(*move.arguments, 1)) if move.verb == "hand" else move)
    if meant is None:
        yield state.tr("Write it as in `hand S7`.") if move.verb == "hand" else state.tr(_SHAPE)
        return
    name, _, segment, *face_up = meant.arguments
    held = (values[HANDED],) if values[HANDED] else values[HANDS][seat]
    if name not in held:
        yield state.tr("You can play {}, but not {}.", state.tr.listed(held, "or"), str(name)[:20])
    if segment not in SEGMENTS:
        yield state.tr("There is no segment {}. They are numbered from 1 to 6.", segment)
    if face_up and not face_up_left(state):
        yield state.tr("No more cards may be played face up.")
    if rule := objections(state, seat, held, [meant]).get(meant):
        yield state.tr("A rule forbids that: {}.", rule.sentence(blank(state)))


def blank(state: State) -> State:
    """A copy with no card anywhere, in which a rule's sentence cannot give one away."""
    twin = state.copy()
    lay_out(twin, state.values[SHEET])
    return twin


def _next_turn(state: State, env: Env) -> Result:
    _pass_turn(state)
    return Jump(PLACING, IN_SILENCE)


IN_SILENCE = (0, SECRET)  # so that a move, which names its card, is shown to its own seat alone
PLACING = Flow("placing", _Place())
_REACTING = Flow("a card's effects", lambda state, env: [(body, env[:2]) for body in env[2:]], _next_turn)
