"""Play a dealt attempt in the runtime with every card open, to find moves that pass, or that none do.

The search follows a layout that passes. Where it has to leave that one, the solver looks for another that
keeps the cards where they lie, and a move after which there is none is not tried.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ...runtime import ContentError, Move, State
from ...runtime.clocks.attempt import HANDED, HANDS, LAYOUT, PLACED, PLAYS, RESERVES, STOCK, face_up_left
from ...runtime.clocks.cards import DEALT, DECK, SEGMENTS, SuitCard, card
from ...runtime.clocks.dealing import Deal
from ...runtime.clocks.placing import IN_SILENCE, PLACING
from ...runtime.clocks.reveal import failures
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.moves import CHANCE
from .effort import GivenUpError, StepCount
from .faces import cards_to_show
from .goals import Goals, Objective, Progress
from .groups import mask_of
from .outline import DealOutline, FinalTable
from .positions import draws_a_card

STEPS = 300_000  # for one deal; about a second
_SHORTEST_TRY, _STEPS_PER_MOVE = 1_500, 35
_FOR_THE_FIRST_GOAL = 8  # times the steps of a try
_SOLVER_SHARE = 3  # a later goal is sought with this part of a try's steps

_DRAW_THE_REST = Flow("the cards not dealt", Deal())


class Verdict(NamedTuple):
    passes: bool | None  # `None` if the search was given up
    moves: tuple[Move, ...] = ()  # with their draws
    error: str = ""  # the last that a move ran into


def shares(state: State) -> list[tuple[SuitCard, ...]]:
    """Each seat's cards, with its reserve."""
    return [hand + reserve for hand, reserve in zip(state.values[HANDS], state.values[RESERVES], strict=True)]


def winning_moves(state: State) -> list[Move] | None:
    """Moves, with their draws, from a dealt attempt with no card played to a reveal that passes.

    `None` means only that it found none: try another deal.
    """
    return list(play_open(DealOutline(state, StepCount()), state).moves) or None


def play_open(
    outline: DealOutline, state: State, steps: int = STEPS, stock: Sequence[SuitCard] = ()
) -> Verdict:
    """The cards are drawn in the order of `stock`, or else as the state's luck has it."""
    effort = outline.effort
    if outline.may_draw and not stock:
        stock = _as_luck_has_it(state)
    search, last_step = _Search(outline, Goals(outline, shares(state), stock, effort)), effort.steps + steps
    start = state.copy()
    start.restart(PLACING, IN_SILENCE)  # so that the game stops short of the reveal, and all that follows
    start.settle()
    verdict, tries = Verdict(None), 0
    while verdict.passes is None and effort.steps < last_step:
        tries += 1
        length = tries & -tries  # 1, 2, 1, 4, 1, 2, 1, 8, …
        verdict = search.run(start, min(_SHORTEST_TRY * length, last_step - effort.steps))
    return verdict._replace(error=search.error)


def _as_luck_has_it(before: State) -> list[SuitCard]:
    state = before.copy()
    state.restart(_DRAW_THE_REST)
    state.settle()
    cards = []
    while state.awaits_chance:
        move = state.luck()
        cards.append(card(move.arguments[0]))
        state.apply(move)
    return cards


class _Search:
    """Many short tries do better than a long one. Each keeps what those before it have settled."""

    def __init__(self, outline: DealOutline, goals: Goals) -> None:
        self._outline, self._goals, self._effort, self._rng = outline, goals, outline.effort, Random(0)
        self._lost: set[Hashable] = set()
        self._played_out: dict[Hashable, bool] = {}
        self._last_ending: list[FinalTable] = []  # where play last came to, and so perhaps must
        self._choices: dict[Objective, Collection[str]] = {}  # of the cards to play face up
        self._steps = self._last_step = 0
        self.error = ""

    def run(self, start: State, steps: int) -> Verdict:
        effort, goals, doubts = self._effort, self._goals, self._goals.doubts
        first, self._last_ending = self._last_ending, []
        effort.steps += _STEPS_PER_MOVE
        try:
            goal = goals.find(Progress(), DEALT, first, steps, effort.steps + _FOR_THE_FIRST_GOAL * steps)
            self._steps, self._last_step = steps, effort.steps + steps
            moves = self._onward(start, Progress(), goal) if goal else None
        except GivenUpError:
            return Verdict(None)
        if moves is not None:
            return Verdict(True, moves)
        return Verdict(False if goals.doubts == doubts else None)

    def _onward(self, state: State, progress: Progress, goal: Objective) -> tuple[Move, ...] | None:
        if state.outcome:
            return () if state.outcome.won else None
        if not state.moves():
            self._last_ending = [ending for ending in self._outline.endings if ending.is_like(state)][:1]
            return None if failures(state) else ()
        key, doubts = self._key(state), self._goals.doubts
        if key in self._lost or (self._outline.may_get_stuck and not self._can_be_played_out(state)):
            return None
        for move, further, next_goal in self._options(state, progress, goal):
            try:
                if (moves := self._onward(self._after(state, move), further, next_goal)) is not None:
                    return (move, *moves)
            except ContentError as error:
                self.error = str(error)
                self._goals.doubts += 1
        if self._goals.doubts == doubts:
            self._lost.add(key)
        return None

    def _can_be_played_out(self, state: State) -> bool:
        """All cards go to one segment, since no rule of play minds where."""
        if state.outcome or not state.moves():
            return not any(shares(state))
        if (key := (state.values[PLACED], state.values[HANDED])) not in self._played_out:
            moves = [move for move in state.moves() if move.arguments[2:] in ((), (SEGMENTS[0],))]
            if not self._outline.sees_values:  # then one card of each suit will do
                moves = list({(move.seat, card(move.arguments[0]).suit): move for move in moves}.values())
            self._played_out[key] = any(self._can_be_played_out(self._after(state, move)) for move in moves)
        return self._played_out[key]

    def _after(self, state: State, move: Move) -> State:
        self._effort.steps += _STEPS_PER_MOVE
        if self._effort.steps > self._last_step:
            raise GivenUpError
        after = state.copy()
        after.apply(move)
        return after

    def _key(self, state: State) -> Hashable:
        values = state.values.copy()
        if not self._outline.minds_order:
            values[PLAYS], values[PLACED], values[LAYOUT] = (), (), tuple(map(mask_of, values[LAYOUT]))
        return tuple(values), tuple(state.stacks.items()), tuple(state.draws.items())

    def _options(
        self, state: State, progress: Progress, goal: Objective
    ) -> Iterator[tuple[Move, Progress, Objective]]:
        """The moves that are worth trying. Those that keep the goal come first."""
        goals, in_play = self._goals, len(DECK) - len(state.values[STOCK])
        if state.awaits_chance:
            drawn = Move(CHANCE, "", (goals.cards[in_play],)) if draws_a_card(state) else state.luck()
            yield drawn, progress, goal
            return
        moves = [move for move in state.moves() if self._outline.minds_faces or not _is_face_up(move)]
        self._rng.shuffle(moves)
        others, to_show = [], self._to_show(state, goal)
        for move in moves:
            if move.verb != "place":
                yield move, progress, goal
                continue
            name, segment = str(move.arguments[0]), int(move.arguments[2])
            if (
                in_play <= goal.ending.cards
                and name in goal.layout[segment - 1]
                and _is_face_up(move) == (name in to_show)
            ):
                further = goals.after(progress, name, segment)
                if goals.is_kept(goal, further, segment):
                    yield move, further, goal
                    continue
            others.append((move, name, segment))
        for move, name, segment in others:
            further, steps = goals.after(progress, name, segment), self._steps // _SOLVER_SHARE
            if other := goals.find(further, in_play, [goal.ending], steps, self._last_step):
                yield move, further, other

    def _to_show(self, state: State, goal: Objective) -> Collection[str]:
        """A choice is kept for as long as play has followed it."""
        if not self._outline.minds_faces:
            return ()
        placed, chosen = state.values[PLACED], self._choices.get(goal)
        if chosen is None or any(one.face_up != (one in chosen) for one in placed):
            chosen = cards_to_show(goal.ending.judge, goal.layout, placed, face_up_left(state))
            self._choices[goal] = chosen
        return chosen


def _is_face_up(move: Move) -> bool:
    return move.verb == "place" and move.arguments[-1] == "face_up"
