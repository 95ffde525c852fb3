"""A clock's moving parts: the instructions for `on play`."""

from dataclasses import dataclass

from ..kernel.errors import ContentError, Place
from ..kernel.flows import YOU, Env, Flow, Getter, Result
from ..kernel.moves import Move
from ..kernel.phrasebook import Phrase, Phrasebook
from ..kernel.state import State
from ..words.slots import NUMBER, Expression
from ..words.vocabulary import Vocabulary
from .attempt import HANDS, PLAYS, SECOND_HAND, SHEET, STOCK, turn_dial, turned
from .cards import SEGMENTS
from .dealing import FromTheStock
from .sheets import ALOUD, CLOCK

words = Vocabulary()

_STEPS = {"steps": Expression(NUMBER)}


def _need_a_clock(state: State, place: Place) -> None:
    if state.values[SHEET] is None:
        raise ContentError("no clock is on the table just now", place)


def _how_far(steps: int, tr: Phrasebook) -> str:
    if steps < 0:
        return tr.plural("{} step back", "{} steps back", -steps)
    return tr.plural("{} step clockwise", "{} steps clockwise", steps)


def _foretold(state: State, amount: Getter) -> int | None:
    """An amount for a rule's sentence, unless it depends on the card that will be played."""
    try:
        return int(amount(state, ALOUD))
    except ContentError:
        return None


class _DrawOne(FromTheStock):
    def answer(self, state: State, env: Env, move: Move) -> Result:
        drawn, hands = self.take(state, move), list(state.values[HANDS])
        hands[env[YOU]] += (drawn,)
        state.values[HANDS] = tuple(hands)
        state.note("{} draws a {} card.", state.labels[env[YOU]], state.tr(drawn.colour))
        return None


_DRAW_ONE = Flow("a draw", _DrawOne())


@words.instruction(
    "draw <count>",
    {"count": Expression(NUMBER)},
    key="draw cards",
    where=CLOCK,
    printed={"": Phrase("Draw {count} card.", "Draw {count} cards.", counts="count"), "1": "Draw a card."},
)
@dataclass(eq=False)
class DrawCards:
    """In `on play`: take that many of the cards that were not dealt, while there are any."""

    count: Getter
    place: Place

    def __call__(self, state: State, env: Env) -> Result:
        _need_a_clock(state, self.place)
        if not state.values[PLAYS]:
            raise ContentError("`draw` belongs in `on play`: the cards have not been dealt yet", self.place)
        return [(_DRAW_ONE, env)] * min(self.count(state, env), len(state.values[STOCK]))

    def sentence(self, state: State) -> str:
        count = _foretold(state, self.count)
        return (
            state.tr("draw a card")
            if count == 1
            else state.tr("draw {} cards", count)
            if count
            else state.tr("draw some cards")
        )


@words.instruction(
    "turn_dial <steps>",
    _STEPS,
    where=CLOCK,
    printed={"": "Turn the dial {steps} clockwise.", "negative": "Turn the dial {minus_steps} back."},
)
@dataclass(eq=False)
class TurnDial:
    """Turn the dial clockwise, or back if negative. The segments' rules move, and the cards stay."""

    steps: Getter
    place: Place

    def __call__(self, state: State, env: Env) -> None:
        _need_a_clock(state, self.place)
        steps = self.steps(state, env)
        turn_dial(state, steps)
        state.note("The dial turns {}.", _how_far(steps, state.tr))

    def sentence(self, state: State) -> str:
        steps = _foretold(state, self.steps)
        return (
            state.tr("the dial turns {}", _how_far(steps, state.tr)) if steps else state.tr("the dial turns")
        )


@words.instruction(
    "turn_second_hand <steps>",
    _STEPS,
    where=CLOCK,
    printed={
        "": "Move the second hand {steps} clockwise.",
        "negative": "Move the second hand {minus_steps} back.",
    },
)
@dataclass(eq=False)
class TurnSecondHand:
    """Move the second hand clockwise, or back if negative."""

    steps: Getter
    place: Place

    def __call__(self, state: State, env: Env) -> None:
        _need_a_clock(state, self.place)
        state.values[SECOND_HAND] = turned(state.values[SECOND_HAND] or SEGMENTS[0], self.steps(state, env))

    def sentence(self, state: State) -> str:
        steps = _foretold(state, self.steps)
        return (
            state.tr("the second hand moves {}", _how_far(steps, state.tr))
            if steps
            else state.tr("the second hand moves")
        )
