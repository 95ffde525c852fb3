"""Fold a thread's posts, of which a fight with dice has hundreds, into the few that the story can tell apart.

A post at which nobody is asked anything is passed through. Posts from which the same may happen are twins,
and the first of them stands for all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping

from ..diagrams.space import Relation
from .legs import Legs, Post, Target, Walker
from .threads import Thread


class Folded:
    """`legs_from` gives a post's lenient legs, without the seats."""

    def __init__(self, thread: Thread, legs_from: Callable[[Post], Legs], walker: Walker) -> None:
        self._walker, self._passed = walker, dict[Target, Legs]()
        legs, seen, stays = dict[Post, Legs](), set[Target](), set[Target](thread.opening(True))
        for post in thread.posts:
            seen.add(post)
            # These close a circle.
            stays.update(one for one in legs_from(post) if one not in seen or one == post)
            onward = self._merged(self._through(legs_from(post).items()))
            if post.may_hold_for_good or post in stays:
                legs[post] = onward
            else:
                self._passed[post] = onward
        self.twins = self._twins(legs, thread)
        self.legs = {
            post: self._merged(self._by_twins(legs[post].items(), self.twins)) for post in self.twins.values()
        }

    def onward(self, legs: Iterable[tuple[Target, Relation]]) -> Legs:
        return self._merged(self._by_twins(self._through(legs), self.twins))

    def _through(self, legs: Iterable[tuple[Target, Relation]]) -> Iterator[tuple[Target, Relation]]:
        for target, leg in legs:
            if target in self._passed:
                yield from ((end, self._walker.then(leg, rest)) for end, rest in self._passed[target].items())
            else:
                yield target, leg

    @staticmethod
    def _by_twins(
        legs: Iterable[tuple[Target, Relation]], twins: Mapping[Post, Post]
    ) -> Iterator[tuple[Target, Relation]]:
        return ((twins.get(target, target) if type(target) is Post else target, leg) for target, leg in legs)

    def _merged(self, legs: Iterable[tuple[Target, Relation]]) -> Legs:
        by_target = defaultdict[Target, dict[Relation, None]](dict)
        for target, leg in legs:
            if leg.pairs.satisfiable():
                by_target[target][leg] = None
        return {target: self._walker.any_of(tuple(some)) for target, some in by_target.items()}

    def _twins(self, legs: dict[Post, Legs], thread: Thread) -> dict[Post, Post]:
        """They begin as twins if they are of one kind, and are told apart until that is borne out."""

        def grouped(marks: Mapping[Post, Hashable]) -> dict[Post, Post]:
            firsts: dict[Hashable, Post] = {}
            return {post: firsts.setdefault(marks[post], post) for post in reversed(legs)}

        openings = thread.opening(True)
        kinds = {
            one: (one.lets_others_act, not one.point, one.is_fateful(self._walker.program)) for one in legs
        }
        twins = grouped({one: one if one in openings else kinds[one] for one in legs})
        while True:
            ways = {post: self._merged(self._by_twins(some.items(), twins)) for post, some in legs.items()}
            if twins == (twins := grouped({one: (twins[one], frozenset(ways[one].items())) for one in legs})):
                return twins
