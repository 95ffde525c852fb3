"""What lies on the table at a clock, as one seat sees it."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from ..common.control import recital
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.views import Exhibit
from .attempt import (
    BONUS,
    DIAL,
    HAND,
    HANDED,
    HANDS,
    MOVER,
    PLAYS,
    RESERVES,
    SECOND_HAND,
    SHEET,
    Play,
    face_up_left,
    known_to,
    limit,
    seat_to_move,
    turned,
    worth,
)
from .cards import DECK, SEGMENTS, card
from .placing import blank
from .reveal import LAST, FinishedAttempt, failures, reenacted
from .sheets import ALOUD, Sheet


@dataclass(frozen=True)
class CardView:
    suit: str  # "solar" or "lunar"
    value: int | None  # only if this seat may know it
    name: str | None  # as a move names it, on the same condition
    holder: str  # the seat that holds it, or held it
    turn: int = 0  # from 1, once it is placed
    face_up: bool = False


@dataclass(frozen=True)
class Segment:
    number: int
    rules: tuple[str, ...]  # those that lie here now; the dial may have moved them
    cards: tuple[CardView, ...]
    value: int | None  # after the reveal
    failures: tuple[str, ...]


@dataclass(frozen=True)
class Player:
    seat: str
    label: str
    hand: tuple[CardView, ...]  # in the order dealt
    reserve: tuple[CardView, ...]


@dataclass(frozen=True)
class ClockFace:
    """A clock with its cards."""

    clock: Exhibit
    chapter: str
    rules: tuple[str, ...]  # those in the centre
    segments: tuple[Segment, ...]  # from number 1
    hand: int | None  # the segment where the ascent starts; a movable hand has none before the reveal
    second_hand: int | None
    limit: int | None
    players: tuple[Player, ...]
    mover: str | None  # nobody while anyone may begin
    handed: CardView | None  # the card that the mover was given to place
    face_up_left: int
    passed: bool | None  # after the reveal
    failures: tuple[str, ...]  # of the rules in the centre


@dataclass(frozen=True)
class CampaignClock:
    """A clock of a campaign."""

    name: str
    title: str
    chapter: str
    status: Literal["passed", "regret", "next", "ahead"]


@dataclass(frozen=True)
class Board:
    face: ClockFace | None  # the attempt that is under way, or else the last one
    bonus: int
    campaign: tuple[CampaignClock, ...] = ()
    laid: tuple[str, ...] = ()  # the titles of the modifiers that the players have chosen


def board(state: State, seat: int | None, *, is_placing: bool) -> Board:
    if is_placing:
        return Board(_face(state, known_to(state, seat), None), state.values[BONUS])
    last = reenacted(state)
    return Board(
        _face(last, DECK, FinishedAttempt(*state.values[LAST]).passed) if last else None, state.values[BONUS]
    )


def sentences(state: State, printed: int | None) -> tuple[str, ...]:
    """The rules that are printed on a segment, or in the centre."""
    sheet: Sheet = state.values[SHEET]
    told = [] if printed else list(_of_the_fields(state, sheet))
    for rule in sheet.requires:
        if rule.at == printed:
            told.append(
                state.tr("Every segment: {}", rule.sentence(state))
                if rule.is_for_each_segment
                else rule.sentence(state)
            )
    told += [rule.sentence(state) for rule in sheet.allows if rule.at == printed]
    told += [rule.sentence(state) for rule in sheet.triggers if rule.at == printed]
    return tuple(dict.fromkeys(told))


def _of_the_fields(state: State, sheet: Sheet) -> Iterator[str]:
    most = limit(state)
    yield state.tr("From the start on: {}", sheet.ascent.sentence(state.tr))
    yield state.tr("No limit on a segment's value") if most is None else state.tr("No segment above {}", most)
    if sheet.hand == "movable":
        yield state.tr("The ascent may start at any segment")
    if sheet.hand == "turning":
        yield state.tr("The hand turns with the dial")
    if sheet.face_up:
        yield (
            state.tr("At most {} face up", count)
            if (count := face_up_left(state))
            else state.tr("No card face up")
        )
    if sheet.is_passed_on:
        yield state.tr("Your neighbour places the card that you pick")
    for layer in sheet.layers:
        if layer.note:
            yield unstyled(layer.note(state, ALOUD))
        elif layer.extras.keys() & {"value", "order"}:
            yield state.tr("Segments are not compared by their sums")


def _face(state: State, known: Container[str], passed: bool | None) -> ClockFace:
    values, empty = state.values, blank(state)
    sheet: Sheet = values[SHEET]

    def seen(name: str, holder: int, turn: int = 0, face_up: bool = False) -> CardView:
        one, whose = card(name), state.seats[holder]
        if name in known:
            return CardView(one.colour, one.value, str(name), whose, turn, face_up)
        return CardView(one.colour, None, None, whose, turn, face_up)

    failed = [] if passed is None else failures(state)
    plays = list(enumerate(map(Play._make, values[PLAYS]), 1))
    segments = tuple(
        Segment(
            at,
            sentences(empty, turned(at, -values[DIAL])),
            tuple(
                seen(play.card, play.holder, turn, play.face_up) for turn, play in plays if play.segment == at
            ),
            None if passed is None else worth(state, at),
            tuple(one.sentence(state) for one in failed if one.segment == at),
        )
        for at in SEGMENTS
    )
    players = tuple(
        Player(
            name, label, *(tuple(seen(one, seat) for one in values[pile][seat]) for pile in (HANDS, RESERVES))
        )
        for seat, (name, label) in enumerate(zip(state.seats, state.labels, strict=True))
    )
    mover = seat_to_move(state)
    return ClockFace(
        clock=Exhibit(sheet.clock.name, sheet.clock.label, recital(sheet.clock.body, empty, ALOUD)),
        chapter=sheet.clock.chapter.label if sheet.clock.chapter else "",
        rules=sentences(empty, None),
        segments=segments,
        hand=None if sheet.hand == "movable" and passed is None else values[HAND],
        second_hand=values[SECOND_HAND] or None,
        limit=limit(state),
        players=players,
        mover=None if mover is None else state.seats[mover],
        handed=values[HANDED] and seen(values[HANDED], values[MOVER]),
        face_up_left=face_up_left(state),
        passed=passed,
        failures=tuple(one.sentence(state) for one in failed if one.segment is None),
    )
