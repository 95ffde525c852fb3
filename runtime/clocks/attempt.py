"""What lies on the table during one attempt at a clock."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from ..kernel.flows import Getter
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import LARGEST
from ..words.vocabulary import Vocabulary
from .cards import DECK, LUNAR, SEGMENTS, SOLAR, SuitCard, card
from .sheets import ALOUD, Sheet

words = Vocabulary(things=[SOLAR, LUNAR])

PLAYER_COUNTS = range(2, 5)
MOST_BONUS = 3
EMPTY: tuple[tuple[SuitCard, ...], ...] = ((),) * len(SEGMENTS)

SHEET = BUILT_IN.one("the clock's rules", None)
STOCK = BUILT_IN.one("the cards not dealt", DECK)
HANDS = BUILT_IN.one("the hands", ())
RESERVES = BUILT_IN.one("the reserves", ())
PLAYS = BUILT_IN.one("the plays", ())
MOVER = BUILT_IN.one("whose turn it is", None)  # nobody's at first, when anyone may begin
HANDED = BUILT_IN.one("the card handed on", None)
DIAL = BUILT_IN.one("the dial", 0)  # how many steps clockwise it has been turned
HAND = BUILT_IN.one("the hand", SEGMENTS[0])
SECOND_HAND = BUILT_IN.one("the second hand", 0)
# These three follow from the plays.
LAYOUT = BUILT_IN.one("the cards by segment", EMPTY)
PLACED = BUILT_IN.one("the cards in order", ())
SHOWN = BUILT_IN.one("the cards face up", 0)
# What `here`, `played` and `held` mean just now.
HERE = BUILT_IN.one("the segment in question", SEGMENTS[0])
PLAYED = BUILT_IN.one("the card in question", None)
HELD = BUILT_IN.one("the hand in question", ())

BONUS = BUILT_IN.one("the bonus tokens", 0, whole(0, MOST_BONUS))


class Play(NamedTuple):
    card: str
    segment: int
    holder: int
    placer: int
    face_up: bool


def neighbour(state: State, seat: int) -> int:
    return (seat + 1) % len(state.seats)


def seat_to_move(state: State) -> int | None:
    """None at first, when anyone may begin."""
    mover: int | None = state.values[MOVER]
    return neighbour(state, mover) if mover is not None and state.values[HANDED] else mover


def turned(segment: int, steps: int) -> int:
    return (segment - 1 + steps) % len(SEGMENTS) + 1


def clear(state: State) -> None:
    state.values[SHEET : HELD + 1] = _CLEARED


_CLEARED = [variable.initial for variable in BUILT_IN[SHEET : HELD + 1]]


def lay_out(state: State, sheet: Sheet) -> None:
    """Put the clock on the table, with no card dealt."""
    clear(state)
    values = state.values
    values[SHEET], values[HAND], values[SECOND_HAND] = sheet, sheet.start, sheet.second_hand
    values[HANDS] = values[RESERVES] = ((),) * len(state.seats)


def turn_dial(state: State, steps: int) -> None:
    values = state.values
    values[DIAL] = (values[DIAL] + steps) % len(SEGMENTS)
    if values[SHEET].hand == "turning":
        values[HAND] = turned(values[HAND], steps)


def add_play(values: list[Any], play: tuple[str, int, int, int, bool]) -> SuitCard:
    name, segment, _, _, face_up = play
    placed, layout = card(name, len(values[PLAYS]) + 1, face_up), list(values[LAYOUT])
    layout[segment - 1] += (placed,)
    values[LAYOUT] = tuple(layout)
    values[PLAYS] += (play,)
    values[PLACED] += (placed,)
    values[SHOWN] += face_up
    return placed


def set_plays(state: State, plays: Sequence[Any]) -> None:
    values = state.values
    values[PLAYS], values[LAYOUT], values[PLACED], values[SHOWN] = (), EMPTY, (), 0
    for play in plays:
        add_play(values, play)


def limit(state: State) -> int | None:
    sheet: Sheet = state.values[SHEET]
    most: int = sheet.limit(state, ALOUD) if sheet.limit else sheet.ascent.limit
    return None if most >= LARGEST else most


def face_up_left(state: State) -> int:
    values = state.values
    given = values[SHEET].face_up
    left: int = (given(state, ALOUD) if given else len(state.seats) + values[BONUS]) - values[SHOWN]
    return left if left > 0 else 0


def at_segment(state: State, segment: int, get: Getter) -> int:
    """An expression's value with this segment as `here`."""
    values = state.values
    before, values[HERE] = values[HERE], segment
    try:
        value: int = get(state, ALOUD)
        return value
    finally:
        values[HERE] = before


def worth(state: State, segment: int) -> int:
    sheet, cards = state.values[SHEET], state.values[LAYOUT][segment - 1]
    if sheet and sheet.value and cards:
        return at_segment(state, segment, sheet.value)
    total = 0
    for one in cards:
        total += one.value
    return total


def rank(state: State, segment: int) -> int:
    """What must ascend."""
    order = state.values[LAYOUT][segment - 1] and state.values[SHEET].order
    return at_segment(state, segment, order) if order else worth(state, segment)


def known_to(state: State, seat: int | None) -> set[str]:
    """The cards whose values a seat, or an onlooker, may know before the reveal."""
    values = state.values
    known = {name for name, _, *held_by, face_up in values[PLAYS] if face_up or seat in held_by}
    if seat is not None:
        known.update(values[HANDS][seat])
        if values[HANDED] and seat == seat_to_move(state):
            known.add(values[HANDED])
    return known


def deal_anew(state: State, seat: int, rng: Random) -> None:
    """Swap the cards that the seat may not know among themselves. Their suits are public, and stay."""
    values, known = state.values, known_to(state, seat)
    swap: dict[str, SuitCard] = {}
    for suit in (SOLAR, LUNAR):
        hidden = [one for one in DECK if one.suit == suit.name and one not in known]
        # Matched in the order in which they lie, so that the result does not depend on what they were.
        lying = [*(name for name, *_ in values[PLAYS]), *sum(values[HANDS] + values[RESERVES], ())]
        lying = [one for one in (*lying, *values[STOCK]) if one in hidden]
        swap |= zip(lying, rng.sample(hidden, len(hidden)), strict=True)
    for place in (HANDS, RESERVES):
        values[place] = tuple(tuple(swap.get(one, one) for one in cards) for cards in values[place])
    stock = {swap[one] for one in values[STOCK]}
    values[STOCK] = tuple(one for one in DECK if one in stock)
    values[HANDED] = swap.get(values[HANDED], values[HANDED])
    values[HELD] = tuple(swap.get(one, one) for one in values[HELD])
    set_plays(state, [(str(swap.get(name, name)), *rest) for name, *rest in values[PLAYS]])
    values[PLAYED] = values[PLAYED] and values[PLACED][-1]
