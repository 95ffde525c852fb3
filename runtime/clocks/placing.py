"""The placing phase: whose turn it is, which moves the rules of play allow, and what follows from one."""

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import AGAIN, Env, Flow, Jump, Result
from ..kernel.moves import Argument, Barred, Move, Stakes, moves_for_each
from ..kernel.phrasebook import Phrase, Phrasebook, deferred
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
    neighbour,
    seat_to_move,
    turned,
)
from .cards import SEGMENTS, SuitCard, card
from .dealing import PLAYS_BEFORE_THE_RESERVE
from .sheets import Condition

words = Vocabulary()

_CARD, _AT, _SEGMENT, _FACE_UP = range(4)  # the words of a placement
_SHAPE = because("Write it as in `place S7 at 3`, with `face_up` at the end to show the card.")
_WAYS_TO_SAY_FACE_UP = ("up", "faceup", "face_up")
_NEIGHBOUR_PLACES = because("Your neighbour places it: write `hand CARD`.")
_HOLDER_PLACES = because("Place the card yourself.")


@cache
def placements(seat: str, name: str, may_show: bool) -> tuple[Move, ...]:
    ways: list[tuple[str, ...]] = [(), ("face_up",)] if may_show else [()]
    return tuple(Move(seat, "place", (str(name), "at", at, *way)) for way in ways for at in SEGMENTS)


def _allowed_by(
    rule: Condition, state: State, seat: int, held: Sequence[SuitCard], moves: Sequence[Move]
) -> list[Move]:
    """Of these ways to place a card that the seat holds, those that a rule of play does not forbid."""
    values = state.values
    turn, env, before = len(values[PLAYS]) + 1, (seat, PUBLIC), values[HERE : HELD + 1]
    only, aspect = rule.at and turned(rule.at, values[DIAL]), _aspect(rule)
    allowed, verdicts = [], {}
    values[HELD] = held
    try:
        for move in moves:
            words: Any = move.arguments
            if not only or words[_SEGMENT] == only:
                if (case := aspect(words)) not in verdicts:
                    values[HERE] = words[_SEGMENT]
                    values[PLAYED] = card(words[_CARD], turn, len(words) > _FACE_UP)
                    verdicts[case] = rule.holds(state, env)
                if not verdicts[case]:
                    continue
            allowed.append(move)
        return allowed
    finally:
        values[HERE : HELD + 1] = before


def objections(
    state: State, seat: int, held: Sequence[SuitCard], moves: Sequence[Move]
) -> dict[Move, Condition]:
    """For each of these placements that is forbidden, the first rule of play that forbids it."""
    found: dict[Move, Condition] = {}
    for rule in state.values[SHEET].allows:
        allowed = _allowed_by(rule, state, seat, held, moves)
        found |= dict.fromkeys(set(moves).difference(allowed), rule)
        moves = allowed
    return found


@lru_cache(maxsize=1024)
def _aspect(rule: Condition) -> Callable[[Any], Hashable]:
    """What the rule can see of a placement's words. It is judged once for all that look alike to it."""
    seen = {what for origin, what in rule.reads if origin == reads.MOVE}
    if "face_up" in seen:
        return tuple
    sees_card = not seen <= {"played", "turn", "target", "cards_left"}
    sees_segment = "target" in seen or any(origin == reads.HERE for origin, _ in rule.reads)
    return itemgetter(_CARD if sees_card else _AT, _SEGMENT if sees_segment else _AT)


def blank(state: State) -> State:
    """A copy with no card anywhere, in which a rule's sentence cannot give one away."""
    twin = state.copy()
    lay_out(twin, state.values[SHEET])
    return twin


def _within_reach(state: State, seat: int) -> tuple[SuitCard, ...]:
    """A card that was handed on is judged by itself, or the moves would tell of its holder's hand."""
    values = state.values
    return (values[HANDED],) if values[HANDED] else values[HANDS][seat]


def _open_placements(state: State, seat: int) -> list[Move]:
    """Those without a `_hindrance`, found all at once."""
    name, held, may_show = state.seats[seat], _within_reach(state, seat), face_up_left(state) > 0
    moves: list[Move] = []
    for one in held:
        moves += placements(name, one, may_show)
    for rule in state.values[SHEET].allows:
        moves = _allowed_by(rule, state, seat, held, moves)
    return moves


def _hindrance(state: State, seat: int, placement: Move) -> Reason | None:
    """No reason tells a seat anything that it may not know."""
    name, _, segment, *face_up = placement.arguments
    held = _within_reach(state, seat)
    if name not in held:
        return because("You can play {}, but not {}.", lambda tr: tr.listed(held, "or"), str(name)[:20])
    if segment not in SEGMENTS:
        return because("There is no segment {}. They are numbered from 1 to {}.", segment, SEGMENTS[-1])
    if face_up and not face_up_left(state):
        return because("No more cards may be played face up.")
    if rule := objections(state, seat, held, [placement]).get(placement):
        return because("A rule forbids that: {}.", lambda tr: rule.sentence(blank(state)))
    return None


def _spelt_out(seat: str, typed: Sequence[Argument]) -> Move | None:
    """A placement as it is listed. `at` may be left out, and `up` or `face up` stand for `face_up`."""
    match [word for word in typed if word != "at"]:
        case [str(name), int(segment)]:
            return Move(seat, "place", (name.upper(), "at", segment))
        case [str(name), int(segment), *rest] if folded("".join(map(str, rest))) in _WAYS_TO_SAY_FACE_UP:
            return Move(seat, "place", (name.upper(), "at", segment, "face_up"))
    return None


@words.action("place CARD at SEGMENT [face_up]")
class PlaceCard(Action):
    """Play a card at a clock, as in `place S7 at 3`."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return _NEIGHBOUR_PLACES if state.values[SHEET].is_passed_on and not state.values[HANDED] else None

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        name = state.seats[seat]
        return [move for one in _within_reach(state, seat) for move in placements(name, one, True)]

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return _hindrance(state, seat, move)

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return () if self.bar(state, env, seat) else _open_placements(state, seat)

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        meant = _spelt_out(move.seat, move.arguments)
        return meant if meant and not _hindrance(state, seat, meant) else None

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        meant = _spelt_out(move.seat, move.arguments)
        return _hindrance(state, seat, meant) if meant else _SHAPE

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        values = state.values
        words: Any = move.arguments
        name, segment, face_up = words[_CARD], words[_SEGMENT], len(words) > _FACE_UP
        holder = values[MOVER] = values[MOVER] if values[HANDED] else seat
        hands = list(values[HANDS])
        held = hands[holder]
        index = held.index(name)
        hands[holder] = held[:index] + held[index + 1 :]
        values[HANDS], values[HANDED] = tuple(hands), None
        placed = add_play(values, (name, segment, holder, seat, face_up))
        who = state.labels[seat]
        if face_up:
            state.note("{} places {} face up at segment {}.", who, name, segment)
        else:
            state.note("{} places a {} card at segment {}.", who, deferred(placed.colour), segment)
        if values[SHEET].triggers:
            values[HERE : HELD + 1] = segment, placed, held
            return Jump(_REACTING, (holder, PUBLIC, reactions(state, segment)))
        _pass_turn(state)
        return AGAIN

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "**Place.** Anyone may begin; then go clockwise, passing over empty hands. Lay one card face "
                "down beside any segment[{paper}, overlapping, so that suits and order can be seen]. You may "
                "look again at your own cards[{screen}: their values stand in brackets]."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        name, _, segment, *face_up = move.arguments
        return state.tr("{} at segment {}, face up" if face_up else "{} at segment {}", name, segment)

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        """A card that lies face down shows nothing, unless something follows from it."""
        _, _, segment, *face_up = move.arguments
        values = state.values
        is_last = sum(map(len, values[HANDS])) == 1
        follows = is_last or _is_reserve_due(state, len(values[PLAYS]) + 1) or reactions(state, int(segment))
        return Stakes(is_final=bool(face_up or follows))


@words.action("hand CARD")
class HandOn(Action):
    """Give a card to your neighbour to place, where the clock says so."""

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        return None if state.values[SHEET].is_passed_on and not state.values[HANDED] else _HOLDER_PLACES

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return moves_for_each(state.seats[seat], self.verb, tuple(map(str, _within_reach(state, seat))))

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        """Its holder must know of a place for it."""
        ways = placements(move.seat, move.arguments[0], True)
        if all(_hindrance(state, seat, way) for way in ways):
            return _hindrance(state, seat, ways[0])
        return None

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        if self.bar(state, env, seat):
            return ()
        names = tuple([placement.arguments[_CARD] for placement in _open_placements(state, seat)])
        return moves_for_each(state.seats[seat], self.verb, names)

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if len(move.arguments) == 1 and (meant := _spelt_out(move.seat, (*move.arguments, SEGMENTS[0]))):
            return _hindrance(state, seat, meant)
        return because("Write it as in `hand S7`.")

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        handed = card(move.arguments[0])
        state.values[MOVER], state.values[HANDED] = seat, handed
        giver, taker = state.labels[seat], state.labels[neighbour(state, seat)]
        state.note("{} hands a {} card to {}.", giver, deferred(handed.colour), taker)
        return AGAIN

    def rule(self, tr: Phrasebook) -> str:
        return tr.translated(
            Phrase(
                "Where your **neighbour** places your card, hand it to the next player, who looks at it and "
                "picks the segment."
            )
        )

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Hand over {}", move.arguments[0])


def _is_reserve_due(state: State, plays: int) -> bool:
    return plays == PLAYS_BEFORE_THE_RESERVE and any(state.values[RESERVES])


def _pass_turn(state: State) -> None:
    values = state.values
    if _is_reserve_due(state, len(values[PLAYS])):
        values[HANDS] = tuple(map(tuple.__add__, values[HANDS], values[RESERVES]))
        values[RESERVES] = ((),) * len(state.seats)
        state.note("Both players take up their reserve.")
    hands, seat = values[HANDS], values[MOVER]
    for _ in hands:
        seat = (seat + 1) % len(hands)
        if hands[seat]:
            break
    values[MOVER] = seat


def _closed(moves: Sequence[Move], forbidden: Container[Move], word: int) -> dict[Argument, Move]:
    """The cards or segments all of whose placements are forbidden, each with one of them."""
    free = {move.arguments[word] for move in moves if move not in forbidden}
    return {move.arguments[word]: move for move in moves if move.arguments[word] not in free}


class _Turn(Menu):
    """With no move left, whether or not there are cards, the reveal follows."""

    private = True

    def actors(self, state: State, env: Env) -> Sequence[int]:
        seat = seat_to_move(state)
        return range(len(state.seats)) if seat is None else (seat,)

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        """At most clocks no card is handed on, so once play has begun there is one seat and one action."""
        mover = state.values[MOVER]
        if mover is None or state.values[SHEET].is_passed_on:
            return super().moves(state, env)
        return _PLACE.moves(state, env, mover)

    def barred(self, state: State, env: Env, seat: int) -> Iterator[Barred]:
        """What a rule of play closes altogether. No card is named, for the hand may still lie face down."""
        if seat not in self.actors(state, env):
            return
        held, name = _within_reach(state, seat), state.seats[seat]
        moves = [move for one in held for move in placements(name, one, face_up_left(state) > 0)]
        forbidden = objections(state, seat, held, moves)
        cards = _closed(moves, forbidden, _CARD)
        segments = _closed(
            [move for move in moves if move.arguments[_CARD] not in cards], forbidden, _SEGMENT
        )
        for closed in (cards, segments):
            for rule in dict.fromkeys(forbidden[move] for move in closed.values()):
                own = [word for word, move in closed.items() if forbidden[move] is rule]
                label = (
                    state.tr.plural("{} of your cards", "{} of your cards", len(own))
                    if closed is cards
                    else state.tr.plural("Segment {1}", "Segments {1}", len(own), state.tr.listed(own))
                )
                yield Barred(closed[own[0]], label, rule.sentence(blank(state)))

    def status(self, state: State, env: Env, seat: int) -> str:
        values, who = state.values, state.labels[seat]
        if values[MOVER] is None:
            return state.tr("Anyone may play the first card.")
        if values[HANDED]:
            return state.tr("{} places the card from {}.", who, state.labels[values[MOVER]])
        return state.tr(
            "{} picks a card to hand on." if values[SHEET].is_passed_on else "{} places a card.", who
        )

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        seat = seat_to_move(state)
        if seat is None or move.verb not in self.actions:
            return None
        return state.tr("It is {}'s turn.", state.labels[seat])

    def prompt(self, state: State, env: Env) -> str:
        if state.values[HANDED]:
            return state.tr("Place the card that you were handed.")
        is_passed_on = state.values[SHEET].is_passed_on
        task = state.tr(
            "Hand a card to your neighbour." if is_passed_on else "Choose a card, then a segment."
        )
        return task if state.values[MOVER] is not None else state.tr("Anyone may begin. {}", task)


def legal_moves(state: State) -> Sequence[Move]:
    return TURN.moves(state, IN_SILENCE)


def reactions(state: State, segment: int) -> tuple[Flow, ...]:
    """The `on play` blocks that a card at this segment sets off."""
    here = (None, turned(segment, -state.values[DIAL]))
    return tuple([one.body for one in state.values[SHEET].triggers if one.at in here])


def _react(state: State, env: Env) -> Result:
    holder, _, blocks = env
    return [(block, (holder, PUBLIC)) for block in blocks]


def _next_turn(state: State, env: Env) -> Result:
    state.values[HERE : HELD + 1] = SEGMENTS[0], None, ()
    _pass_turn(state)
    return Jump(PLACING, IN_SILENCE)


IN_SILENCE = (0, SECRET)  # so that a move, which names its card, is shown to its own seat alone
_PLACE = PlaceCard()
TURN = _Turn(_PLACE, HandOn())
PLACING = Flow("placing", TURN)
_REACTING = Flow("a card's effects", _react, _next_turn)
