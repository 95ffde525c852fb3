"""Rule doubtful states out by what a few variables show among themselves.

Most doubts that a loose reach leaves have a thing used up, and nothing got for it. The variables that tell of
that are changed together, and far easier to follow by themselves than with all the rest.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from ..diagrams.space import Set, minus
from ..tracing.outline import NONE, Variables
from ..tracing.tracer import Lifetime
from .legs import Post
from .pairs import Pairs
from .reach import Reach, SketchModel, Terms
from .rooms import Sketch
from .spreading import FEW_NODES, TangledError

_COMMON = 5  # deeds that change a variable, from which on it does not make one group of them all


class Sifted(NamedTuple):
    left: dict[Post, Set]
    by: list[Reach]  # those that have ruled something out


class Sieve:
    def __init__(
        self,
        sketch: Sketch,
        seatings: Sequence[Sequence[str]],
        terms: Terms,
        pairs: Callable[[], Pairs | None],
    ) -> None:
        self._sketch, self._seatings, self._terms = sketch, seatings, terms
        self._reach, self._pairs = cache(self._reach_of), cache(pairs)
        self._absurd = defaultdict[Post, list[Set]](list)

    def by_pairs(self, post: Post, states: Set) -> Set:
        """Without those that have two facts which cannot hold together, until it has met one that has not."""
        while states.satisfiable():
            absurd = next((one for one in self._absurd[post] if (one & states).satisfiable()), None)
            if absurd is None:
                pairs = self._pairs()
                if not pairs or (absurd := pairs.absurd_like(post, states)) is None:
                    break
                self._absurd[post].append(absurd)
            states = minus(states, absurd)
        return states

    def sifted(self, doubtful: Mapping[Post, Set], model: SketchModel) -> Sifted:
        left, used = dict(doubtful), list[Reach]()
        for group in self._groups:
            if left and (group & model.shown) - self._sketch.map and (reach := self._reach(group)):
                fewer = {post: states & self._within(reach, post, model) for post, states in left.items()}
                used += [reach] if fewer != left else []
                left = {post: states for post, states in fewer.items() if states.satisfiable()}
        left = {
            post: self.by_pairs(post, states) if post.is_fresh else states for post, states in left.items()
        }
        return Sifted({post: states for post, states in left.items() if states.satisfiable()}, used)

    def _within(self, reach: Reach, post: Post, model: SketchModel) -> Set:
        """That reach leaves threads out, a use perhaps in only some rooms. So it tells nothing of them."""
        space, unseen = self._sketch.space, reach.model.visible - model.visible | self._sketch.jobs
        return space.without(reach.states[post], unseen) if post.thread is None else space.everything

    def _reach_of(self, group: Variables) -> Reach | None:
        with suppress(TangledError):
            return Reach(SketchModel(self._sketch, group), self._seatings, self._terms, most_nodes=FEW_NODES)
        return None

    @cached_property
    def _groups(self) -> list[Variables]:
        """The smallest first."""
        deeds, the_map = self._deeds(), self._sketch.map
        counts = Counter(variable for deed in deeds for variable in deed - the_map)
        rare = frozenset(variable for variable, count in counts.items() if count < _COMMON)
        groups = list[Variables]()
        for deed in (one for one in deeds if one & rare):
            tied = [group for group in groups if group & deed & rare]
            groups = [*(one for one in groups if one not in tied), (deed & (rare | the_map)).union(*tied)]
        for common in counts.keys() - rare:
            beside = NONE.union(*(deed for deed in deeds if common in deed))
            groups.append(beside & (rare | the_map) | {common})
        several = (group for group in groups if len(group) > 1)
        return sorted(several, key=lambda group: (len(group), sorted(one.name for one in group)))

    def _deeds(self) -> set[Variables]:
        """What each thread may change, and each step of the table's within a run."""
        sketch, changed = self._sketch, defaultdict[Hashable, Variables](frozenset)
        narrow = frozenset(one for one in sketch.story if one.kind is Lifetime.LASTING) - sketch.wide
        for step in sketch.steps:
            if step.source not in (sketch.opening, sketch.next_run):
                changed[step.thread or step.relation] |= step.relation.writes & narrow
        return set(changed.values())
