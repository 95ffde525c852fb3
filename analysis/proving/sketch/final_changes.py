"""Find the changes that no way can make for ever, as when a door is opened that nothing shuts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ..diagrams.space import BETWEEN, NEXT, NOW, Relation, Set, minus
from ..tracing.tracer import Lifetime, Traced
from .legs import DONE, Post
from .rooms import Sketch


def final_changes(sketch: Sketch) -> dict[Traced, Set]:
    """Between a variable's old and new values. A chain of sure legs has only so many of them.

    Once those are left aside that nothing can undo, others turn out to be final: a foe that comes out only
    as its door is opened can be beaten only once.
    """
    chains = _Chains(sketch)
    final = dict.fromkeys(chains.followed, sketch.space.nothing)
    while final != (final := chains.never_undone(final)):
        pass
    return {variable: changes for variable, changes in final.items() if changes.satisfiable()}


class _Chains:
    """Of sure legs, as far as the story goes."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch, self._space = sketch, sketch.space
        self.followed = frozenset(one for one in sketch.story - sketch.vague if one.kind is Lifetime.LASTING)
        threads = (thread for room in sketch.rooms.values() for thread in room.threads)
        self._threads = {one.idle: one for one in threads}
        self._legs, self._one_way = cache(self._legs_from), cache(self._one_way_among)

    def never_undone(self, final: dict[Traced, Set]) -> dict[Traced, Set]:
        """In a chain that has none of the `final` changes."""
        changes = defaultdict[Traced, set[Set]](set)
        for leg in set(self._legs_without(final)):
            for variable in leg.writes:
                changes[variable].add(self._sketch.hiding(leg, leg.writes - {variable}).pairs)
        return {one: self._one_way(one, self._space.union([*changes[one]])) for one in self.followed}

    def _one_way_among(self, variable: Traced, changes: Set) -> Set:
        """From a value to one from which these changes do not lead back."""
        space, itself = self._space, frozenset([variable])
        way = Relation(changes | self._unchanged(variable), itself, itself)
        while way != (way := space.then(way, way)):
            pass
        return ~space.renamed(way.pairs, (itself, NOW, BETWEEN), (itself, NEXT, NOW), (itself, BETWEEN, NEXT))

    def _unchanged(self, variable: Traced) -> Set:
        """The last value has several patterns of bits."""
        holds, (*_, last) = self._space.holds, self._space.numbers[variable]
        return self._space.same(frozenset([variable])) | holds(variable, last) & holds(variable, last, NEXT)

    def _legs_without(self, final: dict[Traced, Set]) -> Iterator[Relation]:
        """What they do to the variables that they write. One that can no longer change keeps a seal shut."""
        sketch, space = self._sketch, self._space
        changeable = frozenset(one for one, changes in final.items() if changes != ~self._unchanged(one))
        table = (post for room in sketch.rooms.values() for post in room.posts if post != sketch.next_run)
        due = [*self._threads, *(post for post in table if post.is_fresh)]
        states = defaultdict[Post, Set](lambda: space.nothing, dict.fromkeys([*due, DONE], space.everything))
        while due:
            source = due.pop()
            for target, (pairs, writes, _) in self._legs(source):
                for variable in writes:
                    pairs = minus(pairs, final[variable])
                pairs &= states[source]
                yield space.hiding(Relation(pairs, writes, self.followed), self.followed - writes)
                later = states[target] | space.without(space.without(pairs, writes, NEXT), changeable)
                if later != states[target]:
                    states[target] = later
                    due.append(target)

    def _legs_from(self, post: Post) -> list[tuple[Post, Relation]]:
        sketch, thread = self._sketch, self._threads.get(Post(post.here, None, post.thread))
        if not thread:
            legs = [*sketch.legs(post, False).items()]
        elif post in self._threads:
            legs = [*thread.opening(False).items()]
        else:
            breaking_off = sketch.walker.broken_off_at(post), Relation(self._space.everything)
            legs = [*thread.legs(post, False).items(), breaking_off]
        return [
            (target, sketch.hiding(leg, (leg.reads | leg.writes) - self.followed))
            for target, leg in legs
            if type(target) is Post
        ]
