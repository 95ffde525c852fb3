"""Every position that an attempt can come to, whatever is dealt.

The clock's own `allow` and `on play` are run on positions that say nothing of which cards lie where. What
a rule cannot decide there is taken to be possible, so every real attempt keeps within them.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from ...runtime import ContentError, Move, State
from ...runtime.clocks import reads
from ...runtime.clocks.attempt import (
    HANDS,
    HELD,
    HERE,
    LAYOUT,
    PLACED,
    PLAYED,
    PLAYS,
    RESERVES,
    SHEET,
    SHOWN,
    STOCK,
    face_up_left,
)
from ...runtime.clocks.cards import DEALT, DECK, HIGHEST, LUNAR, SEGMENTS, SOLAR, SuitCard, card
from ...runtime.clocks.placing import objections, placements, reactions
from ...runtime.clocks.sheets import Condition, Sheet, Trigger
from ...runtime.kernel.events import PUBLIC
from ...runtime.kernel.flows import Flow
from .effort import StepCount
from .groups import ALL_CARDS, BITS, cards_in
from .unknown import UNKNOWN, UndecidedError, cards_at, played_in_turn

_MOST_STEPS = 200_000
_STEPS_PER_RULE, _STEPS_PER_BLOCK = 30, 6


Lying: TypeAlias = tuple[SuitCard, ...]  # the cards of a segment, or stand-ins for them
Position: TypeAlias = int
START: Position = 0


class Advance(NamedTuple):
    segment: int
    cards: int  # those that may be played there
    after: Position


class TooHardError(Exception):
    """The rules of play look at too much, or lead to too many positions."""


def with_rules(sheet: Sheet, rules: Collection[Condition | Trigger]) -> Sheet:
    """The same sheet with only these of its rules."""
    fewer = copy(sheet)
    fewer.requires = [rule for rule in sheet.requires if rule in rules]
    fewer.allows = [rule for rule in sheet.allows if rule in rules]
    fewer.triggers = [rule for rule in sheet.triggers if rule in rules]
    return fewer


def draws_a_card(state: State) -> bool:
    return state.pending_draw is not None and state.pending_draw[1] is state.values[STOCK]


def without_cards(state: State, turns: int = 0, held: int = DEALT) -> State:
    """A copy in which nothing tells which cards were dealt, or where those that were played lie."""
    return _settled(state.copy(), turns, held, (UNKNOWN,) * len(SEGMENTS))


def _settled(state: State, turns: int, held: int, layout: Sequence[Lying]) -> State:
    values = state.values
    values[HANDS] = (DECK[:held], *[()] * (len(state.seats) - 1))
    values[RESERVES], values[STOCK] = (), DECK[turns + held :]
    values[PLAYS], values[PLACED] = (UNKNOWN,) * turns, tuple(map(played_in_turn, range(1, turns + 1)))
    values[LAYOUT] = tuple(layout)
    values[HERE], values[PLAYED], values[HELD] = SEGMENTS[0], None, ()
    return state


def _held(state: State) -> int:
    return sum(map(len, state.values[HANDS]))


def _unseen(lying: Lying, segment: int, turn: int) -> Lying:
    return lying


def _counted(lying: Lying, segment: int, turn: int) -> Lying:
    return cards_at(segment, len(lying) + 1)


def _in_turns(lying: Lying, segment: int, turn: int) -> Lying:
    return *lying, played_in_turn(turn)


def finest_walk(state: State, effort: StepCount) -> "Walk | None":
    """It is far quicker not to look at each segment's cards, so it does only as far as a rule may ask."""
    asked = {read for rule in state.values[SHEET].allows for read in rule.reads}
    empty = ((),) * len(SEGMENTS)
    if asked & {reads.Read(reads.HERE, "turn"), reads.Read(reads.ELSEWHERE, "turn")}:
        with suppress(TooHardError):
            return Walk(_settled(state.copy(), 0, DEALT, empty), effort, _in_turns)
    walk = None
    with suppress(TooHardError):
        walk = Walk(without_cards(state), effort, _unseen)
    if walk is None or any(read.what == "cards" for read in asked):
        with suppress(TooHardError):
            walk = Walk(_settled(state.copy(), 0, DEALT, empty), effort, _counted)
    return walk


class Walk:
    """Positions are numbered as they are found, so each step leads to a higher one."""

    def __init__(self, start: State, effort: StepCount, grown: Callable[[Lying, int, int], Lying]) -> None:
        """`grown` is what is known of a segment's cards once it gets another, in some turn."""
        self._grown = grown
        self._sheet: Sheet = start.values[SHEET]
        self._alone = [with_rules(self._sheet, [rule]) for rule in self._sheet.allows]
        self._effort, self._last_step = effort, effort.steps + _MOST_STEPS
        self._is_certain = True  # every rule was decided, alike for all seats, and no step ended the game
        self.minds_faces = False  # an `on play` may ask whether its card is face up
        self.steps: list[list[Advance]] = []  # from each position
        self.turns: list[int] = []  # played before each position
        self.most_shown = 0  # cards that can lie face up
        self.draws = False  # some `on play` takes a card from the stock
        self.ends: dict[Position, State] = {}  # where no card is left to play
        numbers, pending = {tuple(start.values): START}, deque([start])
        while pending:
            state, steps = pending.popleft(), []
            self.most_shown = max(self.most_shown, state.values[SHOWN] + face_up_left(state))
            if not _held(state):
                self.ends[len(self.steps)] = state
            for segment, cards, after in self._steps_from(state):
                if (key := tuple(after.values)) not in numbers:
                    numbers[key] = len(numbers)
                    pending.append(after)
                steps.append(Advance(segment, cards, numbers[key]))
            self.steps.append(list(dict.fromkeys(steps)))
            self.turns.append(len(state.values[PLAYS]))

    def is_free(self) -> bool:
        """Whether the same cards may go to each segment all the time, and none is drawn."""
        ways = {
            frozenset((step.segment, step.cards) for step in steps)
            for position, steps in enumerate(self.steps)
            if position not in self.ends
        }
        return self._is_certain and len(ways) == 1 and not self.draws

    def _steps_from(self, state: State) -> Iterator[tuple[int, int, State]]:
        for segment, (cards, must_show) in self._permitted(state).items() if _held(state) else ():
            for after in self._after(state, segment, cards, must_show) if cards else ():
                yield segment, cards, after

    def _spend(self, steps: int) -> None:
        self._effort.steps += steps
        if self._effort.steps > self._last_step:
            raise TooHardError

    def _permitted(self, state: State) -> dict[int, tuple[int, bool]]:
        """For each segment, the cards that some seat may play there, and whether only face up."""
        if not self._alone:
            return dict.fromkeys(SEGMENTS, (ALL_CARDS, False))
        found = set()
        for seat, name in enumerate(state.seats):
            moves = _every_placement(name, face_up_left(state) > 0)
            forbidden: set[Move] = set()
            for sheet in self._alone:
                self._spend(_STEPS_PER_RULE)
                state.values[SHEET] = sheet
                try:
                    forbidden.update(objections(state, seat, UNKNOWN, moves))
                except (UndecidedError, ContentError):
                    self._is_certain = False
            found.add(_as_masks(moves, frozenset(forbidden)))
        state.values[SHEET] = self._sheet
        permitted = {}
        for segment in SEGMENTS:
            any_way = face_down = 0
            for masks in found:
                face_down |= masks[segment - 1][0]
                any_way |= masks[segment - 1][0] | masks[segment - 1][1]
            permitted[segment] = any_way, not face_down
            self._is_certain &= len(found) == 1 and face_down == any_way
        return permitted

    def _after(self, before: State, segment: int, cards: int, must_show: bool) -> list[State]:
        turn, layout = len(before.values[PLAYS]) + 1, list(before.values[LAYOUT])
        layout[segment - 1] = self._grown(layout[segment - 1], segment, turn)
        state = _settled(before.copy(), turn, _held(before) - 1, layout)
        state.values[SHOWN] += must_show
        self._spend(_STEPS_PER_BLOCK)
        if not reactions(state, segment):
            return [state]
        return [_settled(one, turn, _held(one), layout) for one in self._effects(state, segment, cards)]

    def _effects(self, state: State, segment: int, cards: int) -> list[State]:
        """The blocks are shown no more of the card than they need."""
        turn = len(state.values[PLAYS])
        for stand_ins in (
            [played_in_turn(turn)],
            [played_in_turn(turn, suit=suit.name) for suit in (SOLAR, LUNAR)],
            [played_in_turn(turn, value=value) for value in range(1, HIGHEST + 1)],
        ):
            with suppress(TooHardError):
                return self._reactions(state, segment, stand_ins)
        self.minds_faces = True
        faces = product(cards_in(cards), (False, True))
        return self._reactions(state, segment, [card(one, turn, face_up) for one, face_up in faces])

    def _reactions(self, before: State, segment: int, cards: Sequence[SuitCard]) -> list[State]:
        """What `on play` may lead to, whoever held the card, however luck falls and whatever is chosen."""
        blocks = reactions(before, segment)
        pending: list[tuple[State, Move | None]] = []
        for seat, played in product(range(len(before.seats)), cards):
            state = before.copy()
            state.values[HERE], state.values[PLAYED], state.values[HELD] = segment, played, UNKNOWN
            state.restart(_running(blocks), (seat, PUBLIC))
            pending.append((state, None))
        results = []
        while pending:
            state, move = pending.pop()
            self._spend(_STEPS_PER_BLOCK)
            try:
                state.apply(move) if move else state.settle()
            except (UndecidedError, ContentError):
                raise TooHardError from None
            state.log = []
            if state.outcome and state.outcome.won:
                raise TooHardError
            if state.outcome:
                self._is_certain = False
            elif moves := state.moves():
                self.draws |= draws_a_card(state)
                pending += [(state.copy(), one) for one in (moves[:1] if draws_a_card(state) else moves)]
            else:
                results.append(state)
        return results


@cache
def _running(blocks: tuple[Flow, ...]) -> Flow:
    return Flow("a card's effects", lambda state, env: [(block, env) for block in blocks])


@cache
def _every_placement(seat: str, may_show: bool) -> tuple[Move, ...]:
    return tuple(move for one in DECK for move in placements(seat, one, may_show))


def _as_masks(moves: Sequence[Move], forbidden: frozenset[Move]) -> tuple[tuple[int, int], ...]:
    """For each segment, the cards that may go there face down, and those that may go there face up."""
    masks = [[0, 0] for _ in SEGMENTS]
    for move in moves:
        if move not in forbidden:
            name, _, segment, *face_up = move.arguments
            masks[int(segment) - 1][bool(face_up)] |= BITS[str(name)]
    return tuple((face_down, face_up) for face_down, face_up in masks)
