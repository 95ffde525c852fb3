"""The states that games may come to, and those among them that lead to a goal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from ..tracing.tracer import Traced
from .effects import Rules
from .machine import FullRoom
from .model import FullModel
from .space import Set
from .visits import Visit

_WIDE, _FEW_ROOMS = 16, 4  # values of a variable; locations, and the time between visits


class Search:
    """`between` has the states between visits, and those in which a visit begins."""

    def __init__(self, model: FullModel, start: Set, rules: Rules) -> None:
        self.model, self.space, self.start, self.rules = model, model.space, start, rules
        self._outside, *self.rooms = model.rooms
        self._starts: dict[FullRoom, Set] = {}
        self.between = self._spread(start)
        self.inside = cache(self._inside)

    def _visit(self, room: FullRoom, rules: Rules) -> Visit:
        return self.model.moves(room, rules).visit(self._starts[room])

    def _spread(self, states: Set) -> Set:
        model, done = self.model, dict[FullRoom, Set]()
        while True:
            before = states = model.moves(self._outside, self.rules).onward(states)
            for room in self.rooms:
                if (entries := states & room.inside).satisfiable() and entries != done.get(room):
                    done[room], self._starts[room] = entries, model.like(entries, room)
                    states |= self.space.after(entries, self._visit(room, self.rules).whole)
            if states == before:
                self.rooms = [room for room in self.rooms if room in done]
                return states

    def _inside(self, room: FullRoom) -> Set:
        if room is self._outside:
            return self.between & room.inside
        return self._visit(room, self.rules).inside(self.between & room.inside) & room.inside

    @property
    def every_room(self) -> list[FullRoom]:
        return [self._outside, *self.rooms]

    def meets(self, goal: Set) -> bool:
        """Whether a game may come to one of these states."""
        parts = ((goal & room.inside, room) for room in self.every_room)
        return any(part.satisfiable() and (part & self.inside(room)).satisfiable() for part, room in parts)

    def _entries_to(self, goal: Set, room: FullRoom, rules: Rules, *, inside_too: bool) -> Set:
        visit = self._visit(room, rules)
        entries = self.space.before(goal & self._outside.inside, visit.whole)
        if inside_too and (within := goal & room.inside).satisfiable():
            entries |= visit.starts_for(within)
        return entries & self.between & room.inside

    def hope(self, goal: Set, rules: Rules) -> Set:
        """The goal, and the states of `between` from which it may be reached."""
        states = self.space.union(
            [self._entries_to(goal, room, rules, inside_too=True) for room in self.rooms]
        )
        states |= goal & self.inside(self._outside)
        while True:
            before = states = self.model.moves(self._outside, rules).hope(states, self.inside(self._outside))
            for room in reversed(self.rooms):
                states |= self._entries_to(states, room, rules, inside_too=False)
            if states == before:
                return states | goal

    def hope_within(self, room: FullRoom, hope: Set, rules: Rules) -> Set:
        return self.model.moves(room, rules).hope(self._near(hope, room), self.inside(room))

    def _near(self, states: Set, room: FullRoom) -> Set:
        """Those to which one step from there can lead."""
        return states & (room.inside | self._outside.inside) if room.here else states & self.between

    def sure_within(self, room: FullRoom, sure: Set, rules: Rules) -> Set:
        return self.model.moves(room, rules).sure_of(self._near(sure, room), self.inside(room))

    def _hopeful(self, sure: Set) -> Iterable[FullRoom]:
        """Those from which states that are not yet sure may lead to some that are."""
        return (
            room
            for room in reversed(self.rooms)
            if (self._entries_to(sure, room, self.rules, inside_too=True) & ~sure).satisfiable()
        )

    def grow(self, sure: Set, rules: Rules, wanted: Set) -> Set:
        """Add the states that are sure to lead to these, until the `wanted` ones are among them."""
        done: dict[FullRoom, Set] = {}
        while True:
            before = sure = sure | self.sure_within(self._outside, sure, rules)
            if not (wanted & ~sure).satisfiable():
                return sure
            for room in self._hopeful(sure):
                if self._near(sure, room) != done.get(room):
                    done[room] = self.sure_within(room, sure, rules)
                    sure |= done[room]
            if sure == before:
                return sure

    def needs(self, sure: Set, rules: Rules, rooms: Iterable[FullRoom] | None = None) -> list[list[Traced]]:
        """For each location, the fewest hidden variables that would make one more state sure."""
        found = []
        for room in (self._outside, *self._hopeful(sure)) if rooms is None else rooms:
            moves = self.model.moves(room, rules)
            hopeful = moves.ways(self._near(sure, room), self.inside(room) & ~sure)
            found.append(self.model.needed(hopeful, moves.hidden))
        return [one for one in found if one]

    def rings(self, goal: Set, rules: Rules) -> list[Set]:
        """For each number of steps, the states that may reach the goal within it, if cheap to tell."""
        return []

    def safe_within(self, room: FullRoom, sure: Set, rules: Rules, *, only_wins: bool) -> Set:
        """The states from which the end of the visit is sure, or an ending that counts."""
        anywhere = self._visit(room, self.rules).anywhere
        return self.model.diagrams.finishable(self.model.moves(room, rules), anywhere, only_wins)


class DirectSearch(Search):
    """It goes through each visit step by step. Where a visit can change very much, that costs less."""

    def _spread(self, states: Set) -> Set:
        self._reached: dict[FullRoom, Set] = {}
        while True:
            before = states = self.model.moves(self._outside, self.rules).onward(states)
            for room in self.rooms:
                known = self._reached.get(room, self.space.nothing)
                if (entries := states & room.inside & ~known).satisfiable():
                    self._reached[room] = self.model.moves(room, self.rules).onward(known | entries)
                    states |= self._reached[room] & ~room.inside
            if states == before:
                self.rooms = [room for room in self.rooms if room in self._reached]
                return states

    def _inside(self, room: FullRoom) -> Set:
        return self._reached.get(room, self.between) & room.inside

    def _entries_to(self, goal: Set, room: FullRoom, rules: Rules, *, inside_too: bool) -> Set:
        return self.hope_within(room, goal, rules) & self.between & room.inside

    def safe_within(self, room: FullRoom, sure: Set, rules: Rules, *, only_wins: bool) -> Set:
        return self.sure_within(room, sure, rules)

    def rings(self, goal: Set, rules: Rules) -> list[Set]:
        steps = [
            (self.inside(room) & move.guard, move.relation)
            for room in self.every_room
            for move in self.model.moves(room, rules).possible
        ]
        rings = [goal & self.space.union([self.between, *self._reached.values()])]
        while True:
            nearer = rings[-1]
            ring = self.space.union(
                [nearer, *(self.space.before(nearer, step) & among for among, step in steps)]
            )
            if ring == nearer:
                return rings
            rings.append(ring)


def search_of(model: FullModel, start: Set, rules: Rules) -> Search:
    story = model.visible - model.diagrams.least
    is_wide = model.diagrams.program.detail.follows_crystals or any(len(one.values) > _WIDE for one in story)
    return (DirectSearch if is_wide or len(model.rooms) <= _FEW_ROOMS else Search)(model, start, rules)


def lightest(model: FullModel, options: Sequence[Sequence[Traced]]) -> FullModel | None:
    return model.showing(min(options, key=model.weight)) if options else None
