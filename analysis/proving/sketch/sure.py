"""The states from which the group can be sure to come to an ending, whatever is hidden.

The way out is a simple one. Agents first finish what they are at, one after another, and go where they have
been sent. From then on one acts while the others stand by, so no card is shared. On entering a location each
takes a card only if they have to.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

from ..budget import TOO_LONG, OutOfReachError
from ..diagrams.space import Relation, Set, minus
from ..tracing.outline import NONE, Here, Variables
from ..tracing.tracer import Traced
from .entering import Entering
from .legs import Post, Target
from .ranking import Ranking
from .reach import Reach
from .rooms import SketchRoom
from .threads import CROWD, Thread, after_their_successors, job_at
from .ways import Ways

_INDUCTIONS = 4
_MOST_NODES = 12_000


class _Means(IntEnum):
    """What a way out may count on. Each is dearer to work out than the last, and adds to it."""

    TRAVEL, DEEDS, FORCED_CARDS = range(3)


class _Attempt(NamedTuple):
    """What would be sure at a post if the hidden variables that it reads were right."""

    post: Post
    states: Set
    reads: Variables


class Sure:
    def __init__(
        self, reach: Reach, ways: Ways, earlier: Sure | None, ranking: Ranking | None, route: Sequence[Here]
    ) -> None:
        """What was sure with fewer variables in view still is.

        The sets stay small if it works back along the `route` of a way out.
        """
        self._route = route
        self._reach, self._ways, self._model = reach, ways, reach.model
        self._sketch, self._space, self._agents = reach.model.sketch, reach.space, reach.model.sketch.agents
        self.states = defaultdict[Post, Set](lambda: reach.space.nothing)
        self._quiet = cache(lambda post: self._model.quiet(post, reach.states[post]))
        self._entering = cache(
            lambda room: Entering(ways, self._model, room, partial(self._certain, room.entering))
        )
        self._may_stand_back = self._sketch.program.link.mission.house.may_stand_back
        self._once_there = cache(self._once_there_of)
        self._inputs: dict[Hashable, object] = {}
        self._attempts: dict[Hashable, _Attempt] = {}
        for post, states in earlier.states.items() if earlier else ():
            self.states[post] = states & self._quiet(post) if post.is_fresh else states
        self._means, self._within = _Means.TRAVEL, reach.space.everything
        self._lacking: Counter[Variables] | None = None  # what has kept an induction from holding
        if ranking:
            self._by_induction(ranking)
        if not self._lacking:
            is_timed = not ways.only_wins and bool(ranking or self._sketch.prices)
            self._grow_by_all_means(lambda means: is_timed and bool(self._helps({})))

    def _grow_by_all_means(self, is_premature: Callable[[_Means], bool]) -> None:
        """Where time runs out by itself, no card need be looked at; nor while that is still out of view."""
        for means in (_Means.FORCED_CARDS,) if self._ways.only_wins else _Means:
            if means > _Means.TRAVEL and is_premature(means):
                return
            self._means = means
            self._inputs.clear()
            self._grow_all()

    def _by_induction(self, ranking: Ranking) -> None:
        """It begins with all states, and drops those that fail. Where that goes on and on, it gives up."""
        known, quiet = self.states, self._quiet
        posts = [post for room in self._sketch.rooms.values() for post in room.posts if post.is_fresh]
        supposed = {post: quiet(post) for post in posts}
        self._quiet = cache(lambda post: quiet(post) & ranking.no_earlier)
        self._within = ranking.no_earlier

        def is_premature(means: _Means) -> bool:
            """Forced cards are far dearer to follow here than hour by hour."""
            menus = (post for post in self._sketch.rooms[None].posts if post.is_fresh and post.asks)
            is_under_way = any(ranking.on_setting_out(self.states[post]).satisfiable() for post in menus)
            return means is _Means.FORCED_CARDS or (not is_under_way and bool(self._helps({})))

        for _ in range(_INDUCTIONS if any(supposed[post] != known[post] for post in posts) else 0):
            self.states = known.copy()
            for post in posts:
                self.states[post] = known[post] & ranking.no_earlier | supposed[post] & ranking.later
            self._grow_by_all_means(is_premature)
            borne_out = {post: supposed[post] & ranking.on_setting_out(self.states[post]) for post in posts}
            if supposed == (supposed := borne_out):
                known |= {post: known[post] | supposed[post] for post in posts}
                break
            if lacking := self._helps({}):
                self._lacking = lacking
                break
        self.states, self._quiet, self._within = known, quiet, self._space.everything
        self._once_there.cache_clear()

    def _grow_all(self) -> None:
        outside, *rooms = self._sketch.rooms.values()
        rooms += [self._sketch.rooms[here] for here in self._route]
        is_growing = True
        while is_growing:
            is_growing = self._grow(outside)
            for room in reversed(rooms):
                # A visit may be worth making again and again, as where time is to run out.
                while self._grow(room):
                    is_growing = True
                    self._grow(outside)
                    self._check_the_size(outside)

    def _check_the_size(self, room: SketchRoom) -> None:
        """Sets that have grown so large go on growing, and a warning is not worth that."""
        is_lesser = self._ways.only_wins and not self._space.budget.is_raised
        if is_lesser and any(
            self.states[post].node_count() > _MOST_NODES for post in room.posts if post.asks
        ):
            raise OutOfReachError(TOO_LONG)

    def _certain(self, post: Post, key: Hashable, states: Set, reads: Variables) -> Set:
        if hidden := self._agents.story_behind(reads) & self._model.hidden:
            self._attempts[post, key] = _Attempt(post, states, reads)
        return self._space.whatever(states, hidden)

    def _is_new(self, key: Hashable, inputs: object) -> bool:
        is_new, self._inputs[key] = self._inputs.get(key) != inputs, inputs
        return is_new

    def _at(self, target: Target) -> Set:
        if type(target) is not Post:
            return self._ways.at_the_end(target)
        if not target.is_fresh:
            return self.states[target]
        room = self._sketch.rooms.get(target.here)
        if room and room.menu and target == room.entering and self._may_stand_back:
            return self._standing_by(room.menu, room.here, self.states[target])
        return self.states[target] & self._agents.nobody_is_sent

    def _standing_by(self, menu: Post, sender: Thread | Here, states: Set) -> Set:
        """These states, with nobody sent anywhere; or with one agent, whose card is sure to lead to them."""
        goal, sends = states & self._agents.nobody_is_sent, self._sketch.sends
        for card in after_their_successors(sends[sender], sends.__getitem__):
            there = self._once_there(menu, card, goal, self.states[self._sketch.next_run])
            goal |= self._agents.one_is_sent(card.card) & there
        return goal

    def _once_there_of(self, menu: Post, card: Thread, goal: Set, next_run: Set) -> Set:
        able = self._agents.whoever_is_sent(
            card.card, self._ways.by_taking_up(card, goal, next_run, self._within), card.reads
        )
        return self._certain(menu, (card,), able, card.reads) & self._space.holds(
            self._agents.is_short, False
        )

    def _grow(self, room: SketchRoom) -> bool:
        """Returns whether there was anything to add."""
        has_grown = False
        while any([self._grow_at(room, post) for post in room.posts]):  # noqa: C419 - each is to grow
            has_grown = True
        return has_grown

    def _grow_at(self, room: SketchRoom, post: Post) -> bool:
        known, legs = self.states[post], self._sketch.legs(post, False)
        is_done = known == self._quiet(post) if post.is_fresh else not self._reach.states[post].satisfiable()
        next_run = self.states[self._sketch.next_run]
        if is_done or not self._is_new(post, [next_run, *map(self._at, legs)]):
            return False
        states = self._ways.before(post, legs, self._at)
        if post.is_fresh:
            states = self._whoever(post, states)
            if post == room.entering and not self._may_stand_back:
                entering, wanted = self._entering(room), minus(self._quiet(post), known)
                if self._means is _Means.FORCED_CARDS:
                    states = entering.into(states, next_run, wanted, self._within)
                else:
                    states = entering.with_ease(states, next_run, wanted)
            states &= self._quiet(post)
        self.states[post] = (
            self._by_acting(room, post, known | states)
            if post == room.menu and self._means > _Means.TRAVEL
            else known | states
        )
        return bool(self.states[post] != known)

    def _whoever(self, post: Post, states: Set, thread: Thread | None = None) -> Set:
        led = self._sketch.walker.led_by_you(post.point)
        reads = self._sketch.reads_from(post) | led.reads | (thread.reads if thread else NONE)
        states = self._space.fixed(states, self._agents.unsent)
        return self._certain(post, (thread, led), self._agents.whoever(led.pairs.imp(states), reads), reads)

    def _by_acting(self, room: SketchRoom, menu: Post, states: Set) -> Set:
        """Once someone is removed, it has to work for whoever is first of those left, with what they have."""
        among, agents, next_run = self._quiet(menu), self._agents, self.states[self._sketch.next_run]
        if not minus(among, states).satisfiable():
            return states
        useful = [one for one in reversed(room.threads) if self._ways.can_help(one, self._model.shown)]
        all_are_there = self._space.holds(agents.is_short, False)
        leaving = self._ways.before(menu, self._sketch.legs(menu, False), self._at)
        while due := [
            thread
            for thread in useful
            if self._inputs.get(thread) != (states, next_run) and minus(among, states).satisfiable()
        ]:
            for thread in due:
                self._inputs[thread] = states, next_run
                able = self._ways.by_taking_up(
                    thread, self._standing_by(menu, thread, states), next_run, self._within
                )
                by_someone = agents.someone(able, thread.reads) & all_are_there
                states |= self._certain(menu, thread, by_someone, thread.reads) & among
                if minus(among, states | all_are_there).satisfiable():
                    states |= self._whoever(menu, leaving | agents.at_ease(able), thread) & among
        return states

    def _doubts(self) -> Iterator[tuple[Post, Set, Thread | None]]:
        """Where a game may wait without a sure way out; and the thread that may be at fault."""
        for room in self._sketch.rooms.values():
            for post in room.posts:
                if post.may_hold_for_good or post == self._sketch.next_run:  # it counts as finishing
                    sure = self.states[post] if post.is_fresh else self._whoever(post, self.states[post])
                    unsure = minus(self._quiet(post) & self._sketch.has_a_move(post), sure)
                    yield post, unsure & self._model.idle(post), None
            for thread in room.threads if room.menu else ():
                if room.menu and self._may_be_sent_in_a_circle(thread):
                    is_sent = self._space.holds(self._agents.sent_to[thread.card], room.here)
                    yield room.menu, self._reach.states[room.menu] & is_sent, None
                for node, post, states, guard in self._waiting(room, thread):
                    can_finish = guard.pairs.imp(self._ways.can_finish(thread, post))
                    if not can_finish.valid() and states.satisfiable():
                        sure = self._certain(
                            node, (thread, post, guard), can_finish, thread.reads | guard.reads
                        )
                        yield node, minus(states, sure), thread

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

    def doubts(self, most: int) -> tuple[dict[Post, Set], set[Traced]]:
        """The states without a sure way out; and about so many hidden variables that would make more sure.

        Those come first that help in the most places, as a countdown does.
        """
        doubtful = defaultdict[Post, Set](lambda: self._space.nothing)
        needs = set[Traced]()
        for post, states, thread in self._doubts():
            if states.satisfiable():
                doubtful[post] |= states
                needs |= {thread.job} if thread and thread not in self._model.threads else set()
        helps, wanted = self._lacking or (self._helps(doubtful) if doubtful else Counter()), set[Traced]()
        for some in sorted(helps, key=lambda some: len(some) / helps[some]):
            wanted |= some if len(wanted) < most else set()
        return dict(doubtful), needs | wanted

    def _helps(self, doubtful: Mapping[Post, Set]) -> Counter[Variables]:
        """Hidden variables that would make more sure, and in how many places."""
        helps = Counter[Variables]()
        for post, states, reads in self._attempts.values():
            unsure = minus(self._quiet(post), self.states[post]) if post.is_fresh else self._space.nothing
            hopeful = states & (unsure | doubtful.get(post, unsure))
            if hopeful.satisfiable() and (needed := self._needed(hopeful, reads)):
                helps[frozenset(needed)] += 1
        return helps

    def _needed(self, hopeful: Set, reads: Variables) -> list[Traced]:
        """Hidden variables on which some of these states depend, and of which none can be done without."""
        space, needed, sensible = self._space, [], self._agents.sensible(reads)
        hidden = self._agents.story_behind(reads) & self._model.hidden
        if not (hopeful & sensible).satisfiable():
            return []
        hopeful = sensible.imp(hopeful)
        for variable in sorted(space.bottom_up(hidden), key=lambda one: -len(one.values)):
            if ((regardless := space.whatever(hopeful, frozenset([variable]))) & sensible).satisfiable():
                hopeful = regardless
            else:
                needed.append(variable)
        return needed
