"""The resolution: which rules fail where, and the record of the last attempt."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..kernel.errors import ContentError
from ..kernel.phrasebook import marked
from ..kernel.state import State
from ..kernel.things import STANDARD, Kind, Thing
from ..kernel.variables import BUILT_IN
from ..words.vocabulary import Vocabulary
from .attempt import (
    DIAL,
    HAND,
    HANDS,
    LAYOUT,
    PLAYS,
    RESERVES,
    SECOND_HAND,
    SHEET,
    at_segment,
    lay_out,
    limit,
    rank,
    set_plays,
    turn_dial,
    turned,
    worth,
)
from .cards import DECK, SEGMENTS, card
from .sheets import ALOUD, ClockLayer, Condition, Modifier, Sheet
from .values import FROM


@dataclass(eq=False, kw_only=True, repr=False)
class BasicRule(Thing):
    """One that every clock has. It has a name so that a test can expect it to fail."""

    kind: ClassVar = Kind("basic rule")


FILLED = BasicRule(name=f"{STANDARD}filled", title=marked("At least one card"))
ASCENDING = BasicRule(name=f"{STANDARD}ascending")
WITHIN_LIMIT = BasicRule(name=f"{STANDARD}within_limit")
ALL_PLAYED = BasicRule(
    name=f"{STANDARD}all_played", title=marked("Every card is played, but no legal move was left")
)

words = Vocabulary(things=[FILLED, ASCENDING, WITHIN_LIMIT, ALL_PLAYED])


class BrokenRule(NamedTuple):
    rule: BasicRule | Condition
    segment: int | None = None  # none for a rule of the whole clock

    @property
    def names(self) -> tuple[str, ...]:
        return self.rule.names if isinstance(self.rule, Condition) else (self.rule.name,)

    def sentence(self, state: State) -> str:
        if isinstance(self.rule, Condition):
            return self.rule.sentence(state)
        if self.rule is ASCENDING:
            sheet: Sheet = state.values[SHEET]
            return sheet.ascent.sentence(state.tr)
        if self.rule is WITHIN_LIMIT:
            return state.tr("No more than {}", limit(state))
        return state.tr(self.rule.title)


def judged_at(rule: Condition, dial: int) -> tuple[int | None, ...]:
    """The segments at which a `require` must hold, or none for one of the whole clock."""
    if rule.at is not None:
        return (turned(rule.at, dial),)
    return SEGMENTS if rule.is_for_each_segment else (None,)


def _descents(sheet: Sheet, ranks: list[int], start: int) -> list[int]:
    """The segments that break the ascent, if it starts at this one."""
    segments = FROM[start]
    return [segments[step] for step in sheet.ascent.descents([ranks[at - 1] for at in segments])]


def failures(state: State) -> list[BrokenRule]:
    """Every rule that the layout breaks. A movable hand is left where the fewest are."""
    values = state.values
    if any(values[HANDS]) or any(values[RESERVES]):
        return [BrokenRule(ALL_PLAYED)]
    sheet: Sheet = values[SHEET]
    worths, most = [worth(state, at) for at in SEGMENTS], limit(state)
    ranks = [rank(state, at) for at in SEGMENTS] if sheet.order else worths
    if sheet.hand == "movable":
        values[HAND] = min(FROM[sheet.start], key=lambda start: len(_descents(sheet, ranks, start)))
    found = [BrokenRule(FILLED, at) for at in SEGMENTS if not values[LAYOUT][at - 1]]
    found += [
        BrokenRule(ASCENDING, at) for at in _descents(sheet, ranks, values[HAND]) if values[LAYOUT][at - 1]
    ]
    if most is not None:
        found += [BrokenRule(WITHIN_LIMIT, at) for at in SEGMENTS if worths[at - 1] > most]
    for rule in sheet.requires:
        found += [BrokenRule(rule, at) for at in judged_at(rule, values[DIAL]) if not _holds(state, rule, at)]
    return found


def _holds(state: State, rule: Condition, segment: int | None) -> bool:
    try:
        return bool(at_segment(state, segment, rule.holds) if segment else rule.holds(state, ALOUD))
    except ContentError:
        if all(state.values[LAYOUT]):
            raise
        return False  # such as an average of no cards; with an empty segment the attempt is lost anyway


class FinishedAttempt(NamedTuple):
    """An attempt that is over, as plain data: a campaign comes to rest at once, and still shows it."""

    clock: str
    laid: tuple[str, ...]
    plays: tuple[Any, ...]
    unplayed: tuple[tuple[str, ...], ...]
    dial: int
    second_hand: int
    passed: bool


def are_names(state: State, value: Any) -> bool:
    return type(value) is tuple and all(type(name) is str for name in value)


def _is_record(state: State, value: Any) -> bool:
    seats = range(len(state.seats))
    match value:
        case (str(), laid, tuple(plays), tuple(unplayed), int(dial), int(second_hand), bool()):
            return (
                all(are_names(state, names) for names in (laid, *unplayed))
                and len(unplayed) == len(seats)
                and all(name in DECK for names in unplayed for name in names)
                and len(plays) + sum(map(len, unplayed)) <= len(DECK)
                and all(_is_play(play, seats) for play in plays)
                and dial + 1 in SEGMENTS
                and second_hand in (0, *SEGMENTS)
            )
    return value is None


def _is_play(play: Any, seats: range) -> bool:
    match play:
        case (str(name), int(segment), int(holder), int(placer), bool()):
            return name in DECK and segment in SEGMENTS and holder in seats and placer in seats
    return False


LAST = BUILT_IN.one("the last attempt", None, _is_record)


def last_clock(state: State) -> str | None:
    """The name of the clock of the last attempt."""
    return FinishedAttempt(*state.values[LAST]).clock if state.values[LAST] else None


def reveal(state: State) -> list[BrokenRule]:
    """Turn the cards over, and keep a record of the attempt."""
    values = state.values
    found, sheet = failures(state), values[SHEET]
    unplayed = tuple(map(tuple.__add__, values[HANDS], values[RESERVES]))
    values[LAST] = FinishedAttempt(
        sheet.clock.name, sheet.laid, values[PLAYS], unplayed, values[DIAL], values[SECOND_HAND], not found
    )
    return found


def reenacted(state: State) -> State | None:
    """A copy with the last attempt on the table again, if there was one and its clock still exists."""
    if state.values[LAST] is None:
        return None
    record, things = FinishedAttempt(*state.values[LAST]), state.content.things
    clock = things.get(record.clock)
    if not isinstance(clock, ClockLayer):
        return None
    twin = state.copy()
    lay_out(
        twin, clock.sheet(tuple(one for one in map(things.get, record.laid) if isinstance(one, Modifier)))
    )
    set_plays(twin, record.plays)
    turn_dial(twin, record.dial)
    twin.values[HANDS] = tuple(tuple(map(card, names)) for names in record.unplayed)
    twin.values[SECOND_HAND] = record.second_hand
    return twin
