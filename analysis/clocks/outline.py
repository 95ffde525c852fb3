"""How an attempt can end, whatever is dealt: where the dial stands, and how many cards lie where."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from ...runtime import State
from ...runtime.clocks import reads
from ...runtime.clocks.attempt import (
    DIAL,
    LAYOUT,
    PLAYS,
    SHEET,
    SHOWN,
    Play,
    lay_out,
    turn_dial,
)
from ...runtime.clocks.cards import DEALT, DECK, SEGMENTS
from ...runtime.clocks.dealing import hand_out
from ...runtime.clocks.effects import DrawCards, TurnDial
from ...runtime.clocks.placing import IN_SILENCE, PLACING
from ...runtime.clocks.sheets import Sheet
from .counting import Count
from .effort import StepCount
from .faces import with_faces_to_spare
from .judge import Extent, Judge, Layout
from .positions import START, Position, Walk, finest_walk, with_rules, without_cards
from .room import ANY_ROOM, Leeway
from .schedules import Schedule, rulings_on_order, schedules
from .sizes import NO_CARDS, every_way, listed, with_card_at
from .solver import Solver
from .unknown import only_at, played_in_turn

_MOST_ENDINGS, _MOST_REMEMBERED = 100, 50_000
_STEPS_PER_SHIFT = 3
_MOST_TURNS, _FEW_TURNS = 12, 3  # the rules about turns are shown each set of them, or else each set of few

Turns: TypeAlias = tuple[frozenset[int], ...]  # for each turn, the segments that may get its card
Positions: TypeAlias = frozenset[Position]


class FinalTable:
    """How the table may stand at the reveal, after so many cards. With no walk, any play may end so."""

    def __init__(
        self,
        judge: Judge,
        cards: int,
        walk: Walk | None = None,
        ends: Collection[Position] = (),
        schedule: Schedule = (),
    ) -> None:
        """With a `schedule`, play comes to it in that order only."""
        self.schedule = schedule
        self.judge, self.cards, self.room = judge, cards, ANY_ROOM
        self._walk, self._ends = walk, ends
        self._on_the_way: set[Position] = set()
        self._turns = tuple(frozenset([at]) for at in schedule) or _turns(judge, cards)
        self.solver = Solver(judge)
        self.open_segments = cache(self._open_segments)
        self._is_reached = lru_cache(_MOST_REMEMBERED)(self._reaches)

    @cached_property
    def count(self) -> Count:
        return Count(self.judge, self.room, self.cards)

    def by_schedule(self) -> list["FinalTable"]:
        """Where rules compare turns, one for each order that they allow, and itself for any not listed."""
        if self.cards > _MOST_TURNS or not rulings_on_order(self.judge):
            return [self]
        ways = every_way(self.cards) if self.room.sizes is None else self.room.sizes
        found, is_all = schedules(self.judge, ways.tolist(), self._turns)
        tables = [FinalTable(self.judge, self.cards, self._walk, self._ends, one) for one in found]
        return [*(table for table in tables if table.measure_room()), *([] if is_all else [self])]

    def is_like(self, state: State) -> bool:
        return (len(state.values[PLAYS]), state.values[DIAL]) == (self.cards, self.judge.standing.dial)

    def is_in_turn(self, segment: int, turn: int) -> bool:
        """False only if the rules about turns forbid it."""
        return turn <= self.cards and (self.cards > _MOST_TURNS or self.suits_turn(segment, turn))

    def suits_turn(self, segment: int, turn: int) -> bool:
        """The same, but a guess where there are many turns."""
        return segment in self._turns[turn - 1]

    def may_come_of(self, positions: Positions, lying: Layout) -> bool:
        is_on_the_way = self._walk is None or not self._on_the_way.isdisjoint(positions)
        return is_on_the_way and all(
            self.is_in_turn(at, one.turn) for at in SEGMENTS for one in lying[at - 1]
        )

    def _open_segments(self, positions: Positions) -> tuple[frozenset[int], ...]:
        """For each turn that is left, the segments that can get its card."""
        if self._walk is None:
            return (frozenset(SEGMENTS),) * self.cards
        walk = self._walk
        steps = [
            step
            for position in positions
            for step in walk.steps[position]
            if step.after in self._on_the_way and self.is_in_turn(step.segment, walk.turns[step.after])
        ]
        if not steps:
            return ()
        later = self.open_segments(frozenset(step.after for step in steps))
        return (frozenset(step.segment for step in steps), *later)

    def may_follow(self, positions: Positions, to_add: tuple[int, ...]) -> bool:
        """Whether play can come to it from one of the positions, with so many more cards at each segment."""
        return self._walk is None or any(self._is_reached(position, to_add) for position in positions)

    def _reaches(self, position: Position, to_add: tuple[int, ...]) -> bool:
        assert self._walk
        self.judge.effort.steps += 1
        turn = self._walk.turns[position] + 1
        return position in self._ends or any(
            self._is_reached(after, _less_one(to_add, segment))
            for segment, _, after in self._walk.steps[position]
            if to_add[segment - 1] and after in self._on_the_way and self.is_in_turn(segment, turn)
        )

    def measure_room(self) -> bool:
        """Find which cards can get to each segment, and how many. False if some segment can get none."""
        assert self._walk
        steps, turns = self._walk.steps, self._walk.turns
        ways, permitted = dict.fromkeys(self._ends, NO_CARDS), [0] * len(SEGMENTS)
        for position in reversed(range(max(self._ends))):
            for segment, cards, after in steps[position]:
                if after in ways and self.is_in_turn(segment, turns[position] + 1):
                    ways[position] = ways.get(position, 0) | with_card_at(ways[after], segment)
                    permitted[segment - 1] |= cards
                    self.judge.effort.steps += _STEPS_PER_SHIFT
        self._on_the_way, sizes = set(ways), listed(ways.get(START, 0), self.cards)
        sizes = with_faces_to_spare(self.judge, sizes)
        allowed = self.judge.of_allowed(sizes)
        self.room = Leeway(tuple(permitted), None if len(sizes) == len(every_way(self.cards)) else allowed)
        return len(allowed) > 0


def _less_one(sizes: tuple[int, ...], segment: int) -> tuple[int, ...]:
    return (*sizes[: segment - 1], sizes[segment - 1] - 1, *sizes[segment:])


class DealOutline:
    """For any deal at the table as it stands in this state."""

    def __init__(self, state: State, effort: StepCount) -> None:
        sheet: Sheet = state.values[SHEET]
        walk = finest_walk(state, effort)
        tables = _tables(walk) if walk else []
        self._walk = walk = walk if len(tables) <= _MOST_ENDINGS else None
        self._state, self.effort, self.holders = state.copy(), effort, cache(self._holders)
        self.endings = list(_endings(walk, tables, effort) if walk else _any_ending(state, effort))
        self.may_draw = walk is None or walk.draws

        seen = {read for rule in (*sheet.requires, *sheet.allows) for read in rule.reads}
        of_the_past = {read.what for read in seen if read.origin != reads.MOVE}
        self.minds_order = walk is None or bool(of_the_past & {"turn", "first", "last", "face_up"})
        self.minds_faces = walk is None or walk.minds_faces or any(read.what == "face_up" for read in seen)
        # Whether all cards can be played hangs on their order, but not on where they go.
        of_play = {read for rule in sheet.allows for read in rule.reads}
        self.may_get_stuck = (
            {read.origin for read in of_play} == {reads.MOVE, reads.PLACED}
            and not {read.what for read in of_play} & {"target", "face_up"}
            and not (sheet.triggers or any(rule.at for rule in sheet.allows))
        )
        self.sees_values = bool({read.what for read in of_play} & {"value", "identity", "leftmost"})
        # A deal is lost if it has no layout for any ending.
        self.is_sure = walk is not None
        # A deal is won if it has a layout for the one ending, since any layout can be played.
        is_alike = len(tables) == len(self.endings) == 1
        self.is_free = walk is not None and walk.is_free() and is_alike and not self.minds_order

    def _holders(self, starter: int) -> list[int]:
        """Whose card is played in each turn if none is drawn, as a game with no rule of play shows."""
        state = self._state.copy()
        lay_out(state, with_rules(state.values[SHEET], ()))
        hand_out(state, DECK[:DEALT])
        state.restart(PLACING, IN_SILENCE)
        state.settle()
        state.apply(next(move for move in state.moves() if move.seat == state.seats[starter]))
        while state.moves():
            state.apply(state.moves()[0])
        return [Play._make(play).holder for play in state.values[PLAYS]]

    def after(self, positions: Positions, segment: int) -> Positions:
        """Where play may be after one more card."""
        if self._walk is None:
            return positions
        steps = self._walk.steps
        return frozenset(step.after for one in positions for step in steps[one] if step.segment == segment)


class _Table(NamedTuple):
    """Last positions that differ only in where their cards lie, and how."""

    state: State
    ends: list[Position]


def _tables(walk: Walk) -> list[_Table]:
    tables: dict[Hashable, _Table] = {}
    for end, state in walk.ends.items():
        table = without_cards(state, walk.turns[end], held=0)
        table.values[SHOWN] = 0
        tables.setdefault(tuple(table.values), _Table(table, [])).ends.append(end)
    return list(tables.values())


def _endings(walk: Walk, tables: Sequence[_Table], effort: StepCount) -> Iterator[FinalTable]:
    for table, ends in tables:
        judge = Judge(table, effort, is_final=True, most_shown=walk.most_shown)
        if judge.may_allow(judge.rulings(judge.standing.dial, *Extent), table.values[LAYOUT]):
            ending = FinalTable(judge, len(table.values[PLAYS]), walk, set(ends))
            if ending.measure_room():
                yield from ending.by_schedule()


def _turns(judge: Judge, cards: int) -> Turns:
    """What the segments' rules about turns leave open."""
    rulings = [one for one in judge.rulings(judge.standing.dial, Extent.PLAY) if one.segment]
    open_to = [set(SEGMENTS) for _ in range(cards)]
    sizes = range(1, 1 + (cards if cards <= _MOST_TURNS else _FEW_TURNS))
    for segment in {one.segment or 0 for one in rulings}:
        own = [one for one in rulings if one.segment == segment]
        may_have = may_lack = 0
        for taken in _sets_of_turns(cards, sizes):
            is_news = taken & ~may_have or ~taken & ~may_lack & (1 << cards) - 1
            if is_news and judge.may_allow(own, only_at(segment, _in_turns(taken))):
                may_have, may_lack = may_have | taken, may_lack | ~taken
        for turn, segments in enumerate(open_to):
            if not may_have >> turn & 1:
                segments.discard(segment)
            if not may_lack >> turn & 1:
                segments &= {segment}
    return tuple(map(frozenset, open_to))


@cache
def _sets_of_turns(cards: int, sizes: range) -> list[int]:
    bits = [1 << turn for turn in range(cards)]
    return [sum(some) for size in sizes for some in combinations(bits, size)]


@cache
def _in_turns(taken: int) -> tuple[Any, ...]:
    return tuple(played_in_turn(turn + 1) for turn in range(taken.bit_length()) if taken >> turn & 1)


def _any_ending(start: State, effort: StepCount) -> Iterator[FinalTable]:
    """With no walk, these are only guesses to aim for."""
    sheet: Sheet = start.values[SHEET]
    steady = [
        rule
        for rule in sheet.requires
        if all(read.origin != reads.TABLE or read.what == "dial" for read in rule.reads)
    ]
    for steps in range(len(SEGMENTS) if sheet.may_run(TurnDial) else 1):
        for cards in range(DEALT, 1 + (len(DECK) if sheet.may_run(DrawCards) else DEALT)):
            table = without_cards(start, cards, held=0)
            turn_dial(table, steps)
            table.values[SHEET] = with_rules(sheet, steady)
            yield FinalTable(Judge(table, effort, is_final=True), cards)
