"""The states from which the group can be sure to come to an ending, and those that are left in doubt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf

from ..diagrams.space import Relation, Set, minus
from ..tracing.outline import NONE, Here, Variables
from ..tracing.tracer import Traced
from .legs import Post
from .ranking import Ranking
from .reach import Reach
from .regression import Means, Regression
from .rooms import SketchRoom
from .staging import Staging
from .threads import CROWD, Thread, after_their_successors, job_at
from .ways import Ways

_INDUCTIONS = 4


class Sure:
    def __init__(self, reach: Reach, ways: Ways, earlier: Sure | None) -> None:
        """What was sure with fewer variables in view still is."""
        self._reach, self._ways, self._model = reach, ways, reach.model
        self._sketch, self._space, self._agents = reach.model.sketch, reach.space, reach.model.sketch.agents
        self._regression = regression = Regression(reach, ways)
        for post, states in earlier.states.items() if earlier else ():
            self.states[post] = states & regression.quiet(post) if post.is_fresh else states
        self._lacking = Counter[Variables]()  # what has kept an induction from holding

    @property
    def states(self) -> dict[Post, Set]:
        return self._regression.states

    @property
    def proven(self) -> dict[Post, Set]:
        """Whatever doubts are left. Headway may well lead to those."""
        return defaultdict(lambda: self._space.nothing) if self._ways.headway else self.states

    def work_back(self, ranking: Ranking | None, route: Sequence[Here]) -> None:
        if ranking:
            self._by_induction(ranking)
        if headway := self._ways.headway:
            self._regression.begin(self.states, headway.is_unhealed)
            for menu in headway.menus:
                waits = self._space.whatever(self._sketch.has_a_move(menu), self._model.hidden)
                self._regression.suppose(menu, headway.is_made & waits)
        if not self._lacking:
            is_timed = not self._ways.only_wins and bool(ranking or self._sketch.prices)
            self._grow_by_all_means(lambda means: is_timed and bool(self._regression.helps({})), route)

    def by_stages(self, staging: Staging) -> None:
        """Its `states` hold only if no stage is left with a gap, and `doubts` needs nothing more shown."""
        self._lacking = staging.run(self._regression)
        if not staging.gap.satisfiable() and not self._lacking:
            self._regression.begin({staging.menu: self._regression.quiet(staging.menu) & staging.is_free})
            self._grow_by_all_means(lambda means: False)

    def _grow_by_all_means(self, is_premature: Callable[[Means], bool], route: Sequence[Here] = ()) -> None:
        """Where time runs out by itself, no card need be looked at; nor while that is still out of view."""
        first = Means.FORCED_CARDS if self._ways.only_wins else Means.TRAVEL
        last = Means.RANDOM_EVENTS if self._ways.events else Means.FORCED_CARDS
        for means in map(Means, range(first, last + 1)):
            if means > Means.TRAVEL and is_premature(means):
                return
            if means is Means.RANDOM_EVENTS and self._regression.helps({}):
                return
            self._regression.count_on(means)
            self._regression.grow_all(route)

    def _by_induction(self, ranking: Ranking) -> None:
        """It begins with all states, and drops those that fail. Where that goes on and on, it gives up."""
        regression, known = self._regression, defaultdict(lambda: self._space.nothing, self.states)
        posts = [post for room in self._sketch.rooms.values() for post in room.posts if post.is_fresh]
        supposed = {post: regression.quiet(post) for post in posts}

        def is_premature(means: Means) -> bool:
            """Forced cards are far dearer to follow here than hour by hour."""
            menus = (post for post in self._sketch.rooms[None].posts if post.is_fresh and post.asks)
            is_under_way = any(ranking.on_setting_out(self.states[post]).satisfiable() for post in menus)
            return means is Means.FORCED_CARDS or (not is_under_way and bool(regression.helps({})))

        for _ in range(_INDUCTIONS if any(supposed[post] != known[post] for post in posts) else 0):
            regression.begin({post: known[post] for post in known if not post.is_fresh}, ranking.no_earlier)
            for post in posts:
                is_all = supposed[post] == regression.quiet(post)
                regression.suppose(
                    post, known[post] | (ranking.later if is_all else supposed[post] & ranking.later)
                )
            self._grow_by_all_means(is_premature)
            borne_out = {post: supposed[post] & ranking.on_setting_out(self.states[post]) for post in posts}
            if borne_out == supposed:
                known |= {post: known[post] | supposed[post] for post in posts}
                break
            supposed = borne_out
            if lacking := regression.helps({}):
                self._lacking = lacking
                break
        regression.begin(known)

    def _doubts(self) -> Iterator[tuple[Post, Set, Thread | None]]:
        """Where a game may wait without a sure way out; and the thread that may be at fault."""
        for room in self._sketch.rooms.values():
            for post in room.posts:
                if post.may_hold_for_good or post == self._sketch.next_run:  # it counts as finishing
                    sure = (
                        self.states[post]
                        if post.is_fresh
                        else self._regression.whoever(post, self.states[post])
                    )
                    sure = self._on_setting_out(post, sure)
                    unsure = minus(self._regression.quiet(post) & self._sketch.has_a_move(post), sure)
                    yield post, unsure & self._model.idle(post), None
            for thread in room.threads if room.menu else ():
                if room.menu and self._may_be_sent_in_a_circle(thread):
                    is_sent = self._space.holds(self._agents.sent_to[thread.card], room.here)
                    yield room.menu, self._reach.states[room.menu] & is_sent, None
                for node, post, states, guard in self._waiting(room, thread):
                    can_finish = guard.pairs.imp(self._on_setting_out(post, self._can_finish(thread, post)))
                    if not can_finish.valid() and states.satisfiable():
                        sure = self._regression.certain(
                            node, (thread, post, guard), can_finish, thread.reads | guard.reads
                        )
                        yield node, minus(states, sure), thread

    def _on_setting_out(self, post: Post, states: Set) -> Set:
        return self._ways.headway.on_setting_out(post, states) if self._ways.headway else states

    def _can_finish(self, thread: Thread, post: Post) -> Set:
        """A card that leaves no choice but to end the run has cost the win if the next cannot be won."""
        able = self._ways.can_finish(thread, post)
        if able.valid() or not self._ways.only_wins or thread not in self._ways.final:
            return able
        next_run = self._sketch.next_run
        return self._ways.can_finish(thread, post, self.states[next_run] | ~self._regression.quiet(next_run))

    def _may_be_sent_in_a_circle(self, card: Thread) -> bool:
        """If not, agents who go where they are sent, and finish there, are done with that in the end."""
        sends = self._sketch.sends
        return card in after_their_successors(sends[card], sends.__getitem__)

    def _waiting(self, room: SketchRoom, thread: Thread) -> Iterator[tuple[Post, Post, Set, Relation]]:
        """Each post at which the thread may wait: with its node, its states, and what holds there."""
        assert room.menu
        space, at_the_menu, always = (
            self._space,
            self._reach.states[room.menu],
            Relation(self._space.everything),
        )
        for post in thread.posts:
            if post == thread.taken:
                if self._ways.only_wins:  # on entering, the others are asked before it is read
                    yield room.menu, post, at_the_menu, self._sketch.may_open(thread)
            elif not post.may_hold_for_good:
                continue
            elif thread not in self._model.threads:
                yield room.menu, post, at_the_menu, always
            elif (twin := thread.twins[post]).lets_others_act:
                is_there = space.holds(thread.job, job_at(twin)) | space.holds(thread.job, CROWD)
                yield room.menu, post, at_the_menu & is_there, always
                if twin in thread.unnoted:
                    yield room.menu, post, at_the_menu, thread.unnoted[twin]
            else:
                yield twin, post, self._reach.states[twin], always

    def doubts(self, most: float = inf, shunned: Variables = NONE) -> tuple[dict[Post, Set], Variables]:
        """The states without a sure way out; and about so many hidden variables that would make more sure.

        Those come first that help in the most places, as a countdown does.
        """
        doubtful = defaultdict[Post, Set](lambda: self._space.nothing)
        needs = set[Traced]()
        for post, states, thread in self._doubts():
            if states.satisfiable():
                doubtful[post] |= states
                needs |= {thread.job} if thread and thread not in self._model.threads else set()
        helps, wanted = (
            self._lacking or (self._regression.helps(doubtful) if doubtful else Counter()),
            set[Traced](),
        )
        for some in sorted(
            [*filter(shunned.isdisjoint, helps)] or helps, key=lambda some: len(some) / helps[some]
        ):
            wanted |= some if len(wanted) < most else set()
        return dict(doubtful), frozenset(needs | wanted)
