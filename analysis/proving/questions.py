"""Put a question to the diagrams, and show ever more variables until they can tell, or never will."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

from ...runtime import State
from ...runtime.kernel.machine import TABLE
from ...runtime.missions.crystals import RETURN_CARD
from ...runtime.missions.rounds import ROUND
from .diagrams.effects import Rules
from .diagrams.model import FullModel
from .diagrams.search import Search, lightest, search_of
from .diagrams.space import Set
from .tracing.program import Halt

Seating: TypeAlias = tuple[str, ...]

FAIR = Rules(restarting=True)
TROUBLE = Rules(guessing=True, restarting=True)


class Forecast:
    """What a model can tell of a real game."""

    def __init__(self, search: Search, goal: Set, rules: Rules, sure: Set | None = None) -> None:
        self.search, self.model = search, search.model
        self._hope = cache(lambda: search.hope(goal, rules))
        self._hope_in = cache(lambda room: search.hope_within(room, self._hope(), rules))
        self._rings = cache(lambda: search.rings(goal, rules))
        way_out = rules._replace(lenient=False)
        # Top-ups can take the return card past the most that is counted, and there the model ends.
        program = self.model.diagrams.program
        is_counted = program.probe.variables.variable(RETURN_CARD) in program.crystals.counted
        self._is_doubtful = rules.ideal and is_counted
        self._sure_in = cache(
            lambda room: search.space.nothing if sure is None else search.sure_within(room, sure, way_out)
        )

    def foresees(self, state: State) -> bool:
        """Whether the game is within the model's reach, as far as it can be found in the model at all."""
        room = self.model.room_of(state)
        if not room or not (patterns := self.model.patterns(state, room)) or patterns.stood_by:
            return True
        if room not in self.search.every_room:
            return False
        inside = self.search.inside(room)
        return inside.eval(patterns.own) or (inside & self.model.with_any_cards(state, room)).satisfiable()

    def covers(self, seatings: Sequence[Seating]) -> list[Seating]:
        """Those from whose start it has searched."""
        return [one for one in seatings if (self.search.start & self.model.start([one])).satisfiable()]

    def judge(self, state: State) -> bool | None:
        """Whether the goal can be reached from there, if the model can tell."""
        room = self.model.room_of(state)
        if (
            not room
            or room not in self.search.every_room
            or not (patterns := self.model.patterns(state, room))
        ):
            return None
        if self._sure_in(room).eval(patterns.own):
            return True
        table_flow, *_ = state.stacks[TABLE]
        alike = patterns if table_flow is ROUND else [patterns.own]  # on entering, a card may be unread
        for bits in filter(None, () if self._is_doubtful else alike):
            if self.search.inside(room).eval(bits) and not self._hope_in(room).eval(bits):
                return False
        return None

    def distance(self, state: State) -> int | None:
        """In steps of the model, if it can tell."""
        room = self.model.room_of(state) if self._rings() else None
        if not room or not (patterns := self.model.patterns(state, room)):
            return None
        return bisect(self._rings(), False, key=lambda ring: ring.eval(patterns.stood_by or patterns.own))

    def hopeful(self, seatings: Sequence[Seating]) -> list[Seating]:
        """Those from whose start the goal may be reached."""
        return [one for one in seatings if (self._hope() & self.model.start([one])).satisfiable()]


def reach(
    model: FullModel, goal: Set, rules: Rules, seatings: Sequence[Seating]
) -> tuple[list[Seating], Forecast]:
    """The seatings for which it cannot be ruled out that a game comes to the goal."""
    sure = goal = goal | model.diagrams.beyond
    while True:
        search = search_of(model, model.start(seatings), rules)
        outlook = Forecast(search, goal, rules)
        if not search.meets(goal) or not (seatings := outlook.hopeful(seatings)):
            return [], outlook
        start = model.start(seatings)
        sure = search.grow(sure, rules, start)
        if not (start & ~sure).satisfiable():
            return list(seatings), outlook
        if not (finer := lightest(model, search.needs(sure, rules)) or model.showing_all()):
            return list(seatings), outlook
        model = finer


class Traps(NamedTuple):
    outlook: Forecast  # on the way out
    doubtful: Set  # the states that may be reached, and have no sure way out


def traps(
    model: FullModel, seatings: Sequence[Seating], *, only_wins: bool, is_enough: Callable[[Forecast], bool]
) -> Traps:
    """It stops early if an outlook `is_enough`."""
    diagrams, space = model.diagrams, model.space
    sure = goal = diagrams.endings("win") if only_wins else diagrams.endings("win", "loss")
    hoping = Rules(ideal=True, sparing=only_wins)
    way_out = hoping._replace(lenient=False)
    unforeseen = diagrams.beyond | diagrams.halts(Halt.FAULT_AFTER_A_QUESTION)
    for attempt in count(1):
        search = search_of(
            model, model.start(seatings), hoping._replace(guessing=True, restarting=True, returning=True)
        )
        outside = model.rooms[0]
        waiting = model.waiting(outside) | ~outside.inside | diagrams.halts(Halt.NEXT_RUN)
        standing = search.between & (waiting if only_wins else waiting | diagrams.halts(Halt.DEAD_END))
        sure = search.grow(sure, way_out, standing)
        doubtful = standing & ~sure | search.between & unforeseen
        needs = search.needs(sure, way_out) if (standing & ~sure).satisfiable() else []
        for room in () if needs else search.rooms:
            safe = search.safe_within(room, sure, way_out, only_wins=only_wins)
            safe |= model.moves(room, search.rules).once_back(safe)
            if (unsafe := search.inside(room) & model.waiting(room) & ~safe).satisfiable():
                doubtful |= unsafe
                needs += search.needs(safe, way_out, [room])
        outlook = Forecast(search, goal | diagrams.beyond, hoping, sure)
        finer = lightest(model, needs) or (model.showing_all() if doubtful.satisfiable() else None)
        if finer is None:
            return Traps(outlook, doubtful)
        # To look for a trap costs more than to refine, so it is done ever less often.
        if (attempt.bit_count() == 1 or not needs) and is_enough(outlook):
            return Traps(outlook, space.everything)
        model = finer
    raise AssertionError
