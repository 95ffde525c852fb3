"""Where a loop, or run after run, may go on for ever with no move for a player to make, so that play stops.

A trace sees that only if nothing in the loop waits. But dice wait, and so does a question without a move.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from ..diagrams.effects import Effects
from ..diagrams.space import Relation, Set, minus
from ..tracing.outline import NONE, Variables
from ..tracing.program import Halt
from ..tracing.tracer import Traced
from .agents import Agents
from .legs import Legs, Post, Target, Walker


class EndlessLoops:
    def __init__(self, walker: Walker, effects: Effects, agents: Agents) -> None:
        self._walker, self._effects, self._agents, self._space = walker, effects, agents, effects.space
        modes = walker.program.probe.modes
        self._modes = {modes.guessing: True, modes.sparing: False}
        self._ends: dict[Post, Set] = {}  # from these, some luck leads out of the loop or to a move
        self._reads: dict[Post, Variables] = {}

    def added_to(self, legs: Legs, post: Post) -> Legs:
        """The lenient legs, with a fault wherever the loop is not sure to end."""
        if post == self._walker.next_run and self._effects.outline.may_restart_for_ever():
            spins = self._restarting_for_ever()
        elif post.is_in_a_loop:
            if post not in self._ends:
                self._work_out(post)
            spins = self._space.trimmed(Relation(~self._ends[post], NONE, self._reads[post]))
        else:
            return legs
        fault = self._space.either([spins, *filter(None, [legs.get(Halt.FAULT)])])
        return legs | {Halt.FAULT: fault} if spins.pairs.satisfiable() else legs

    def _restarting_for_ever(self) -> Relation:
        """The states in which a run may end after any number of runs without a move."""
        space, start, possibly = self._space, self._walker.next_run, self._agents.possibly
        legs_from, touched = cache(self._walker.without_a_move), set[Traced]()
        ends, earlier = space.everything, None
        while ends != earlier:
            reached, due = defaultdict[Post, Set](lambda: space.nothing), [(start, ends)]
            for post, states in due:  # it grows
                for target, leg in legs_from(post).items():
                    if type(target) is Post:
                        step = possibly(space.given(leg, self._modes))
                        touched |= step.reads | step.writes
                        if (new := minus(space.after(states, step), reached[target])).satisfiable():
                            reached[target] |= new
                            due += [(target, new)] if target != start else []
            ends, earlier = reached[start], ends
        return space.trimmed(Relation(ends, NONE, frozenset(touched)))

    def _work_out(self, start: Post) -> None:
        space, ends = self._space, self._ends
        posts, legs = [start], dict[Post, list[tuple[Target, Relation]]]()
        for post in posts:  # it grows
            legs[post] = [*self._sure_legs(post).items()]
            posts += [
                one for one, _ in legs[post] if type(one) is Post and one.is_in_a_loop and one not in posts
            ]
        reads = NONE.union(*(leg.reads for some in legs.values() for _, leg in some))
        self._reads |= dict.fromkeys(posts, reads - self._effects.untracked)
        ends |= {post: ends.get(post, space.nothing) for post in posts}
        earlier = None
        while earlier != (earlier := [ends[post] for post in posts]):
            for post in reversed(posts):
                ways = [space.before(self._at(target), leg) for target, leg in legs[post]]
                # To a sure leg nobody has lost control, which is much like being removed.
                ends[post] |= space.whatever(space.union(ways), self._effects.untracked | self._agents.away)

    def _at(self, target: Target) -> Set:
        return (
            self._ends.get(target, self._space.everything) if type(target) is Post else self._space.everything
        )

    def _sure_legs(self, post: Post) -> Legs:
        """None where the loop looks at azrak, of which a sure leg assumes too much."""
        assert post.point
        if self._looks_at_azrak(post):
            return {}
        legs = self._walker.legs(post, False)
        if post.asks:
            legs = legs | {Halt.GIVEN_UP: self._walker.has_a_move(post)}
        return {target: self._space.given(leg, self._modes) for target, leg in legs.items()}

    def _looks_at_azrak(self, post: Post) -> bool:
        assert post.point
        points, amounts = [post.point], self._walker.program.crystals.amounts
        for point in points:  # it grows
            points += {
                edge.target: None
                for edge in point.edges
                if edge.target and edge.target.is_in_a_loop and edge.target not in points
            }
        read_by = self._effects.outline.read_by
        return any(not read_by(edge.trace).isdisjoint(amounts) for point in points for edge in point.edges)
