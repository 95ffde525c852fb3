"""What can be done at one location, as far as the visible variables tell: step by step, and as a whole."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Protocol

from ..tracing.outline import Variables
from ..tracing.tracer import Lifetime
from .effects import Effects, Rules
from .machine import RESTART, RETURN, REVIVAL, FullRoom, Part
from .space import BETWEEN, NEXT, NOW, Relation, Set
from .sums import SumTerms


class Shared(Protocol):
    """What is worked out once for every location and model."""

    effects: Effects
    within_a_move: Variables

    def relation(self, part: Part, terms: SumTerms) -> Relation: ...
    def either(self, relations: tuple[Relation, ...]) -> Relation: ...
    def reduced(self, relation: Relation, hidden: Variables, surely: bool) -> Relation: ...


class Guarded(NamedTuple):
    """The two are kept apart, since together they make a far larger diagram."""

    guard: Set
    relation: Relation


class Moves:
    def __init__(self, shared: Shared, room: FullRoom, rules: Rules, visible: Variables) -> None:
        self._shared, self.room, self._rules, self.visible = shared, room, rules, visible
        self.space = shared.effects.space
        wanted: dict[int | str, bool] = {
            RESTART: rules.restarting,
            REVIVAL: rules.ideal,
            RETURN: rules.returning,
        }
        self._steps = [step for step in room.steps if wanted.get(step.mover, True)]
        self.hidden = room.touched & self.space.variables - visible
        self.visit = cache(lambda start: Visit(self, start))

    def _relation(self, part: Part, inputs: Variables | None = None) -> Relation:
        room = self.room
        return self._shared.relation(
            part, SumTerms(room.reach, part.writes & self.visible, inputs, self._rules, room.idle)
        )

    def _reduced(self, relation: Relation, surely: bool) -> Relation:
        return self._shared.reduced(relation, relation.reads - self.visible, surely)

    def _guarded(self, relation_of: Callable[[Part], Relation], surely: bool) -> list[Guarded]:
        found = []
        for _, guard, parts in self._steps:
            allowed = self._reduced(self._shared.effects.by_rules(guard, self._rules), surely).pairs
            if allowed.satisfiable():
                relations = {self._reduced(relation_of(part), surely): None for part in parts}
                found.append(Guarded(allowed, self._shared.either(tuple(relations))))
        return [one for one in found if one.relation.pairs.satisfiable()]

    @cached_property
    def possible(self) -> list[Guarded]:
        """What may happen."""
        inputs = self.visible | self._shared.within_a_move
        return self._guarded(lambda part: self._relation(part, part.reads & inputs), False)

    @cached_property
    def sure(self) -> list[Guarded]:
        """What can be brought about whatever is hidden."""
        return self._guarded(self._relation, True)

    @cached_property
    def _unsure(self) -> list[tuple[Set, list[Relation]]]:
        """The steps that depend on what is hidden, each with its guard."""

        def depends(relation: Relation) -> bool:
            return bool(self._reduced(relation, True).pairs != relation.pairs)

        found = []
        for step in self._steps:
            guard = self._shared.effects.by_rules(step.guard, self._rules)
            parts = list(dict.fromkeys(map(self._relation, step.parts))) if guard.pairs.satisfiable() else []
            if parts := parts if depends(guard) else list(filter(depends, parts)):
                found.append((guard.pairs, parts))
        return found

    def onward(self, states: Set) -> Set:
        """These states, and all that may follow here. The whole makes a smaller diagram than its new part."""
        done, before = dict.fromkeys(self.possible, self.space.nothing), self.space.nothing
        while states != before:
            before = states
            for move in self.possible:
                if (origins := states & move.guard) != done[move]:
                    done[move] = origins
                    states |= self.space.after(origins, move.relation)
        return states

    def once_back(self, goal: Set) -> Set:
        """The states that are in the goal as soon as all who have lost control are back."""
        parts = [part for step in self._steps if step.mover is RETURN for part in step.parts]
        return self.space.union([self.space.before(goal, self._relation(part)) for part in parts])

    def hope(self, goal: Set, among: Set) -> Set:
        return self._back(goal, self.possible, among)

    def _back(self, states: Set, moves: Sequence[Guarded], among: Set) -> Set:
        origins = {move: among & move.guard for move in moves}
        done = dict.fromkeys(moves, self.space.nothing)
        while due := [move for move in reversed(moves) if done[move] != states]:
            for move in due:
                if (origins[move] & ~states).satisfiable():
                    done[move] = states
                    states |= self.space.before(states, move.relation) & origins[move]
                else:
                    moves = [one for one in moves if one is not move]
        return states

    def sure_of(self, goal: Set, among: Set) -> Set:
        """The goal, and those of the states from which it can be reached whatever is hidden."""
        while True:
            goal = self._back(goal, self.sure, among)
            # A step may also lead to different states, which are all good.
            more = self.space.whatever(self.ways(goal, among & ~goal), self.hidden)
            if not more.satisfiable():
                return goal
            goal |= more

    def ways(self, goal: Set, among: Set) -> Set:
        """The states, hidden variables included, from which an unsure step leads to the goal."""
        ways = []
        for guard, parts in self._unsure if among.satisfiable() else ():
            if (allowed := among & guard).satisfiable():
                ways += [self.space.before(goal, part._replace(pairs=part.pairs & allowed)) for part in parts]
        return self.space.union(ways)


class Visit:
    """A whole visit, from any of the `start` states on."""

    def __init__(self, moves: Moves, start: Set) -> None:
        self._space = space = moves.space
        room = moves.room
        written = frozenset(one for move in moves.possible for one in move.relation.writes)
        self._scratch = frozenset(one for one in written if one.kind is Lifetime.SCRATCH)
        self._remembered = written - self._scratch
        # Each state remembers how the visit began.
        self._journeys = moves.onward(start & space.same(self._remembered, BETWEEN, NOW))
        ends = space.renamed(
            self._journeys & ~room.inside, (written, NOW, NEXT), (self._remembered, BETWEEN, NOW)
        )
        self.whole = Relation(ends & space.without(start, self._remembered), written)

    def inside(self, starts: Set) -> Set:
        """The states of the visits that begin in these."""
        space = self._space
        origins = space.renamed(space.without(starts, self._scratch), (self._remembered, NOW, BETWEEN))
        return space.joined(origins, self._journeys, self._remembered, BETWEEN)

    def starts_for(self, states: Set) -> Set:
        """The starts from which a visit may come to these states, whatever is only of the visit aside."""
        origins = self._space.joined(states, self._journeys, self._remembered | self._scratch)
        return self._space.renamed(origins, (self._remembered, BETWEEN, NOW))

    @cached_property
    def anywhere(self) -> Set:
        return self._space.without(self._journeys, self._remembered, BETWEEN)
