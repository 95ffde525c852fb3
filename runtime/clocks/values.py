"""What a clock's expressions can read."""

from typing import Any

from ..kernel.errors import ContentError, Place
from ..kernel.flows import Env
from ..kernel.state import State
from ..words.slots import LARGEST, LIST_OF, NUMBER, TRUTH
from ..words.vocabulary import Vocabulary
from .attempt import (
    BONUS,
    DIAL,
    HAND,
    HANDS,
    HELD,
    HERE,
    LAYOUT,
    MOST_BONUS,
    PLACED,
    PLAYED,
    RESERVES,
    SECOND_HAND,
    face_up_left,
    turn_dial,
    turned,
    worth,
)
from .cards import SEGMENTS, SuitCard
from .reads import CARD, SEGMENT
from .sheets import CLOCK

words = Vocabulary()

CARDS = LIST_OF + CARD
FROM = {start: SEGMENTS[start - 1 :] + SEGMENTS[: start - 1] for start in SEGMENTS}


@words.value("cards", CARDS, where=CLOCK, printed="the cards here")
def cards(state: State, env: Env) -> Any:
    """The cards at this segment, in the order played."""
    return state.values[LAYOUT][state.values[HERE] - 1]


@words.value("value", NUMBER, where=CLOCK, printed="this segment’s worth")
def value(state: State, env: Env) -> int:
    """What this segment is worth: the sum of its cards, unless the clock says otherwise."""
    return worth(state, state.values[HERE])


@words.value("here", SEGMENT, where=CLOCK, printed="this segment")
def here(state: State, env: Env) -> Any:
    """This segment."""
    return state.values[HERE]


@words.value("segments", LIST_OF + SEGMENT, where=CLOCK, printed="the segments")
def segments(state: State, env: Env) -> Any:
    """All six, clockwise from the hand."""
    return FROM[state.values[HAND]]


@words.value("placed", CARDS, where=CLOCK, printed="all cards on the clock")
def placed(state: State, env: Env) -> Any:
    """All cards on the clock, in the order played."""
    return state.values[PLACED]


@words.value("played", CARD, where=CLOCK, printed="the card being played")
def played(state: State, env: Env, place: Place | None = None) -> Any:
    """In `allow` and `on play`: the card being played."""
    if state.values[PLAYED] is None:
        raise ContentError("a card is being played only in `allow` and `on play`", place)
    return state.values[PLAYED]


@words.value("held", CARDS, where=CLOCK, printed="the cards in hand")
def held(state: State, env: Env) -> Any:
    """In `allow` and `on play`: the mover's hand, with `played` and without the reserve."""
    return state.values[HELD]


@words.value("leftmost", CARD, where=CLOCK, printed="your leftmost card")
def leftmost(state: State, env: Env, place: Place | None = None) -> Any:
    """In `allow` and `on play`: the card of `held` that was dealt first."""
    return state.values[HELD][0] if state.values[HELD] else played(state, env, place)


@words.value("target", SEGMENT, where=CLOCK, printed="the segment played at")
def target(state: State, env: Env) -> Any:
    """In `allow` and `on play`: the segment at which the card is played."""
    return state.values[HERE]


@words.value("cards_left", NUMBER, where=CLOCK, printed="the cards left in all hands")
def cards_left(state: State, env: Env) -> int:
    """How many cards are in all hands and reserves. For the last card, `allow` sees 1 and `on play` 0."""
    return sum(map(len, state.values[HANDS] + state.values[RESERVES]))


@words.value("second_hand", SEGMENT, where=CLOCK, printed="the second hand’s segment")
def second_hand(state: State, env: Env) -> Any:
    """The segment that the second hand points at."""
    return state.values[SECOND_HAND] or SEGMENTS[0]


@words.value(
    "dial",
    NUMBER,
    where=CLOCK,
    assume=lambda state, to: turn_dial(state, to - state.values[DIAL]),
    printed="the steps that the dial has turned",
)
def dial(state: State, env: Env) -> Any:
    """How many steps clockwise the dial has been turned, from 0 to 5."""
    return state.values[DIAL]


def _assume_bonus(state: State, tokens: int) -> None:
    state.values[BONUS] = max(0, min(tokens, MOST_BONUS))


@words.value("bonus", NUMBER, where=CLOCK, assume=_assume_bonus, printed="the bonus tokens")
def bonus(state: State, env: Env) -> Any:
    """The bonus tokens: one for each failure at this clock, up to three."""
    return state.values[BONUS]


@words.value("face_up_left", NUMBER, where=("test",))
def still_face_up(state: State, env: Env) -> int:
    """How many more cards may be played face up at the clock."""
    return face_up_left(state)


@words.value("none", NUMBER, where=CLOCK, printed="no limit")
def none(state: State, env: Env) -> int:
    """For `limit: none`: more than any segment can be worth."""
    return LARGEST


@words.value("value", NUMBER, of=CARD, printed="{whose} value")
def card_value(state: State, card: SuitCard) -> int:
    """From 1 to 12. `sum`, `min` and `max` of cards go by it."""
    return card.value


@words.value("suit", "suit", of=CARD, printed="{whose} suit")
def suit(state: State, card: SuitCard) -> str:
    """`solar` or `lunar`."""
    return card.suit


@words.value("turn", NUMBER, of=CARD, printed="{whose} place in the order of play")
def turn(state: State, card: SuitCard) -> int:
    """1 for the first card played, 2 for the second, and so on."""
    return card.turn


@words.value("face_up", TRUTH, of=CARD, printed={"": "{owner} is face up", "not": "{owner} is face down"})
def face_up(state: State, card: SuitCard) -> bool:
    """It was played face up."""
    return card.face_up


@words.value("cards", CARDS, of=SEGMENT, printed="{whose} cards")
def cards_of(state: State, segment: int) -> Any:
    """Its cards, in the order played."""
    return state.values[LAYOUT][segment - 1]


@words.value("value", NUMBER, of=SEGMENT, printed="{whose} worth")
def value_of(state: State, segment: int) -> int:
    """What it is worth. `sum`, `min` and `max` of segments go by it."""
    return worth(state, segment)


@words.value("first", NUMBER, of=SEGMENT, printed="{whose} first card")
def first(state: State, segment: int) -> int:
    """The value of the first card played there, or 0."""
    return sum(card.value for card in cards_of(state, segment)[:1])


@words.value("last", NUMBER, of=SEGMENT, printed="{whose} last card")
def last(state: State, segment: int) -> int:
    """The value of the last card played there, or 0."""
    return sum(card.value for card in cards_of(state, segment)[-1:])


@words.value("number", NUMBER, of=SEGMENT, printed="{whose} place on the table")
def number(state: State, segment: int) -> int:
    """Its place on the table, from 1 to 6, as a move names it."""
    return segment


@words.value("printed", NUMBER, of=SEGMENT, printed="{whose} printed number")
def printed(state: State, segment: int) -> int:
    """The segment whose rules lie there. It differs from `number` once the dial has turned."""
    return turned(segment, -state.values[DIAL])


@words.value("next", SEGMENT, of=SEGMENT, printed="{whose} next segment")
def next_(state: State, segment: int) -> int:
    """Its neighbour, clockwise."""
    return turned(segment, 1)


@words.value("previous", SEGMENT, of=SEGMENT, printed="{whose} previous segment")
def previous(state: State, segment: int) -> int:
    """Its other neighbour."""
    return turned(segment, -1)


@words.value("opposite", SEGMENT, of=SEGMENT, printed="{whose} opposite segment")
def opposite(state: State, segment: int) -> int:
    """The segment across the clock."""
    return turned(segment, len(SEGMENTS) // 2)
