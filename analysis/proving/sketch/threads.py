"""What agents can take up during a visit. Each card and each use is a thread, whoever deals with it.

A thread's `job` is a variable that says where it waits while others act. So the states of a visit do not
multiply by the seats.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from ....runtime.kernel.flows import LOCALS
from ....runtime.missions.checks import OFFERED_TO_ALL, TakeCheck
from ....runtime.missions.exploring import EXPLORE
from ..diagrams.space import Relation
from ..tracing.house_rules import can_share_cards
from ..tracing.outline import NONE, Outline, Variables
from ..tracing.program import Edge
from ..tracing.tracer import Traced
from .legs import Legs, Post, Target, Walker
from .loops import EndlessLoops

T = TypeVar("T")

CROWD = "several agents are at it"  # the job of a thread that is shared
FOR_ALL = ("the checks of card A",)


def label_of(edge: Edge) -> Hashable:
    """Of the thread that a move of the action step begins, if it is not one for the table."""
    if edge.stops or isinstance(edge.action, TakeCheck):
        return FOR_ALL
    if not edge.result.spawned:
        return None
    _, frame = edge.result.spawned
    _, _, env, _ = frame
    label: Hashable = env[LOCALS] if edge.action is EXPLORE else frame
    return label


def job_at(post: Post) -> Hashable:
    """A use has one job for all locations."""
    return post._replace(here=None)


def after_their_successors(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> list[T]:
    """All that can be come to. The order holds but for circles."""
    order, seen = list[T](), set[T]()
    path: list[tuple[T | None, Iterator[T]]] = [(None, iter(starts))]
    while path:
        node, onward = path[-1]
        if (later := next((one for one in onward if one not in seen), None)) is not None:
            seen.add(later)
            path.append((later, iter(successors(later))))
            continue
        path.pop()
        order += [] if node is None else [node]
    return order


class Choices:
    """The moves of the action step at one location."""

    def __init__(self, outline: Outline, post: Post) -> None:
        assert post.point
        self.post, self.point, self._outline = post, post.point, outline
        reach = next(one for one in outline.reaches if one.here is post.here)
        self.by_label = defaultdict[Hashable, list[Edge]](list)
        self._own_checks: list[Edge] = []
        indices = outline.program.probe.variables.indices
        for edge in post.point.ways:
            if outline.is_open(edge, reach):
                label, needed = label_of(edge), outline.offers_needed_by(edge)
                is_own = (
                    label is FOR_ALL
                    and not edge.stops
                    and all(indices[one] != OFFERED_TO_ALL for one in needed)
                )
                (self._own_checks if is_own else self.by_label[label]).append(edge)

    def checks_at(self, post: Post) -> list[Edge]:
        offers, outline = {variable for variable, _ in post.known}, self._outline
        return [
            edge
            for edge in self._own_checks
            if any(outline.slots[one] in offers for one in outline.offers_needed_by(edge))
        ]


class Thread:
    def __init__(
        self, walker: Walker, loops: EndlessLoops, menu: Choices, label: Hashable, job: Traced
    ) -> None:
        self._walker, self._loops, self._menu, self.job = walker, loops, menu, job
        self.here, self.label = menu.post.here, label
        self.idle = Post(self.here, None, label)  # where an agent is before taking it up
        self.card = label if isinstance(label, str) else ""
        # Several agents can be at different points of it.
        self.is_shared = not self.card or can_share_cards(walker.program.link.mission.house)
        self.opening, self.legs = cache(self._opening), cache(self._legs)
        self.unnoted: dict[Post, Relation] = {}  # the rests at which it may be without a job that says so
        self.twins: dict[Post, Post] = {}  # the post that stands for each among the story's steps
        self.posts = self.beyond(self.opening(True), True)

    def __repr__(self) -> str:
        return f"<{self.job.name}>"

    def _opening(self, lenient: bool) -> Legs:
        return self._walker.openings(self.idle, self._menu.by_label[self.label], lenient)

    def _legs(self, post: Post, lenient: bool) -> Legs:
        if post.point:
            legs = self._walker.legs(post, lenient)
            return self._loops.added_to(legs, post) if lenient else legs
        return self._walker.by_moves(post, self._menu.point, self._menu.checks_at(post), lenient)

    def beyond(self, starts: Iterable[Target], lenient: bool) -> list[Post]:
        """These posts and all that follow, with the last first."""

        def own(targets: Iterable[Target]) -> list[Post]:
            return [one for one in targets if type(one) is Post and one.thread is not None]

        def successors(post: Post) -> list[Post]:
            return own([*self.legs(post, lenient), *([self._walker.broken_off_at(post)] if lenient else ())])

        return after_their_successors(own(starts), successors)

    @cached_property
    def taken(self) -> Post | None:
        """Where a card is taken, and has yet to be read."""
        return next((one for one in self.opening(True) if type(one) is Post), None) if self.card else None

    @cached_property
    def rests(self) -> list[Post]:
        """Where it waits while others act."""
        return [post for post in self.posts if post.lets_others_act]

    @cached_property
    def sure_legs(self) -> list[tuple[Target, Relation]]:
        every = [self.opening(False), *(self.legs(post, False) for post in self.beyond(self.posts, False))]
        return [leg for legs in every for leg in legs.items()]

    @cached_property
    def writes(self) -> Variables:
        return NONE.union(*(relation.writes for _, relation in self.sure_legs))

    @cached_property
    def reads(self) -> Variables:
        return NONE.union(*(relation.reads for _, relation in self.sure_legs))


@dataclass(eq=False)
class Arc:
    """What may happen to the story between two nodes."""

    source: Target
    target: Target
    relation: Relation
    thread: Thread | None = None
    resumes: Post | None = None  # the rest from which the thread goes on
    pauses: Post | None = None  # the rest to which it comes, if no job says so

    @property
    def is_a_check(self) -> bool:
        """That a card has on offer."""
        return self.resumes is not None and self.resumes.point is None
