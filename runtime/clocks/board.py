"""What lies on the table at a clock, as one seat sees it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..common.control import recital
from ..kernel.state import State
from ..kernel.text import unstyled
from ..kernel.views import Choice, Exhibit, choice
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
from .reveal import (
    ALL_PLAYED,
    ASCENDING,
    FILLED,
    LAST,
    WITHIN_LIMIT,
    BasicRule,
    FinishedAttempt,
    failures,
    reenacted,
)
from .sheets import ALOUD, Condition, Sheet
from .verdicts import Verdict, headline, verdicts, worked


@dataclass(frozen=True)
class CardView:
    suit: str  # "solar" or "lunar"
    value: int | None  # only if this seat may know it
    name: str | None  # as a move names it, on the same condition
    holder: str  # the seat that holds it, or held it
    turn: int = 0  # from 1, once it is placed
    face_up: bool = False


@dataclass(frozen=True)
class RuleLine:
    sentence: str
    holds: bool | None = None  # once the reveal has judged it
    figures: str = ""  # the values that were compared


@dataclass(frozen=True)
class Segment:
    number: int
    rules: tuple[RuleLine, ...]  # the centre's that it breaks, and those that the dial has brought here
    cards: tuple[CardView, ...]
    value: int | None  # after the reveal
    rank: str = ""  # then too, the sum by which it must ascend, where that is not its value

    @property
    def has_failed(self) -> bool:
        return any(rule.holds is False for rule in self.rules)


@dataclass(frozen=True)
class Player:
    seat: str
    label: str
    initial: str  # marks their cards on the clock
    hand: tuple[CardView, ...]  # in the order dealt
    reserve: tuple[CardView, ...]


@dataclass(frozen=True)
class ClockFace:
    """A clock with its cards."""

    clock: Exhibit
    chapter: str
    basics: tuple[RuleLine, ...]  # the rules that every clock has
    rules: tuple[RuleLine, ...]  # its own, in the centre
    segments: tuple[Segment, ...]  # from number 1
    hand: int | None  # the segment where the ascent starts; a movable hand has none before the reveal
    second_hand: int | None
    limit: int | None
    players: tuple[Player, ...]
    mover: str | None  # nobody while anyone may begin
    handed: CardView | None  # the card that the mover was given to place
    face_up_left: int
    passed: bool | None  # after the reveal

    @property
    def placed(self) -> int:
        return sum(len(segment.cards) for segment in self.segments)

    @property
    def unplayed(self) -> int:
        return sum(len(player.hand + player.reserve) for player in self.players)

    @property
    def is_being_planned(self) -> bool:
        """Players may talk until they look at their cards."""
        return self.mover is None and self.passed is None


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
    again: Choice | None = None  # to deal again, or to begin the campaign anew


def board(state: State, seat: int | None, *, is_placing: bool) -> Board:
    if is_placing:
        face: ClockFace | None = _face(state, known_to(state, seat), None)
    else:
        last = reenacted(state)
        face = _face(last, DECK, FinishedAttempt(*state.values[LAST]).passed) if last else None
    return Board(face, state.values[BONUS], again=None if seat is None else _again(state, seat))


def _again(state: State, seat: int) -> Choice | None:
    """Not that of a mission in which the clock is played."""
    actions = state.rules.interruptions.values() if state.stage is state.rules else ()
    return next((choice(state, move) for one in actions for move in one.moves(state, ALOUD, seat)), None)


def _printed(empty: State, at: int | None, judged: Sequence[Verdict]) -> Iterator[RuleLine]:
    """The rules on a segment as it is printed, or in the centre."""
    sheet: Sheet = empty.values[SHEET]
    for rule in sheet.requires:
        if rule.at == at:
            yield _line(rule, headline(empty, rule), judged)
    yield from (RuleLine(rule.sentence(empty)) for rule in sheet.allows if rule.at == at)
    yield from (RuleLine(rule.sentence(empty)) for rule in sheet.triggers if rule.at == at)


def _line(rule: BasicRule | Condition, sentence: str, judged: Sequence[Verdict]) -> RuleLine:
    """The figures of a rule for every segment stand at the segments that break it."""
    for verdict in judged:
        if verdict.rule is rule:
            is_elsewhere = verdict.segment and not _is_on_a_segment(rule)
            return RuleLine(sentence, verdict.holds, "" if is_elsewhere else verdict.figures)
    return RuleLine(sentence)


def _is_on_a_segment(rule: BasicRule | Condition) -> bool:
    return isinstance(rule, Condition) and rule.at is not None


def _basics(empty: State, judged: Sequence[Verdict]) -> Iterator[RuleLine]:
    for rule in (ASCENDING, WITHIN_LIMIT, FILLED):
        yield _line(rule, headline(empty, rule), judged)


def _of_the_centre(empty: State, judged: Sequence[Verdict]) -> Iterator[RuleLine]:
    yield from (RuleLine(one.sentence, one.holds) for one in judged if one.rule is ALL_PLAYED)
    yield from map(RuleLine, _of_the_fields(empty, empty.values[SHEET]))
    yield from _printed(empty, None, judged)


def _of_a_segment(empty: State, at: int, dial: int, judged: Sequence[Verdict]) -> Iterator[RuleLine]:
    for one in judged:
        if one.segment == at and not _is_on_a_segment(one.rule):
            yield RuleLine(one.sentence, one.holds, one.figures)
    yield from _printed(empty, turned(at, -dial), judged)


def _of_the_fields(state: State, sheet: Sheet) -> Iterator[str]:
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


def _initials(labels: Sequence[str]) -> list[str]:
    """Or numbers, where two begin alike."""
    letters = [label[:1].upper() for label in labels]
    return letters if len(set(letters)) == len(letters) else [f"#{seat + 1}" for seat in range(len(labels))]


def _face(state: State, known: Container[str], passed: bool | None) -> ClockFace:
    values, empty = state.values, blank(state)
    sheet: Sheet = values[SHEET]

    def seen(name: str, holder: int, turn: int = 0, face_up: bool = False) -> CardView:
        one, whose = card(name), state.seats[holder]
        if name in known:
            return CardView(one.colour, one.value, str(name), whose, turn, face_up)
        return CardView(one.colour, None, None, whose, turn, face_up)

    judged = [] if passed is None else list(verdicts(state, failures(state)))
    plays = list(enumerate(map(Play._make, values[PLAYS]), 1))
    segments = tuple(
        Segment(
            at,
            tuple(dict.fromkeys(_of_a_segment(empty, at, values[DIAL], judged))),
            tuple(
                seen(play.card, play.holder, turn, play.face_up) for turn, play in plays if play.segment == at
            ),
            None if passed is None else worth(state, at),
            "" if passed is None else worked(state, at, "order"),
        )
        for at in SEGMENTS
    )
    initials = _initials(state.labels)
    players = tuple(
        Player(
            name,
            label,
            initials[seat],
            *(tuple(seen(one, seat) for one in values[pile][seat]) for pile in (HANDS, RESERVES)),
        )
        for seat, (name, label) in enumerate(zip(state.seats, state.labels, strict=True))
    )
    mover = seat_to_move(state)
    return ClockFace(
        clock=Exhibit(
            sheet.clock.name,
            sheet.clock.label,
            recital(sheet.clock.body, empty, ALOUD),
            picture=sheet.clock.picture,
        ),
        chapter=sheet.clock.chapter.label if sheet.clock.chapter else "",
        basics=tuple(_basics(empty, judged)),
        rules=tuple(dict.fromkeys(_of_the_centre(empty, judged))),
        segments=segments,
        hand=None if sheet.hand == "movable" and passed is None else values[HAND],
        second_hand=values[SECOND_HAND] or None,
        limit=limit(state),
        players=players,
        mover=None if mover is None else state.seats[mover],
        handed=values[HANDED] and seen(values[HANDED], values[MOVER]),
        face_up_left=face_up_left(state),
        passed=passed,
    )
