"""Work back from some states to those from which the group is sure to come to them, or to an ending.

The way is a simple one. Agents first finish what they are at, one after another, and go where they have
been sent. From then on one acts while the others stand by, so no card is shared. On entering a location each
takes a card only if they have to.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

from ..budget import TOO_LONG, OutOfReachError
from ..diagrams.space import Set, minus
from ..tracing.outline import NONE, Here, Variables
from ..tracing.tracer import Traced
from .entering import Entering
from .legs import Post, Target
from .reach import Reach
from .rooms import SketchRoom
from .threads import Thread, after_their_successors
from .ways import Ways

_MOST_NODES = 12_000


class Means(IntEnum):
    """What a way out may count on. Each is dearer to work out than the last, and adds to it."""

    TRAVEL, DEEDS, FORCED_CARDS, RANDOM_EVENTS = range(4)


class _Attempt(NamedTuple):
    """What would be sure at a post if the hidden variables that it reads were right."""

    post: Post
    states: Set
    reads: Variables


class Regression:
    """`states` has what is sure at each post, whatever is hidden.

    No way leaves the reach. So it may work back from a simpler set, which differs only beyond the reach.
    """

    def __init__(self, reach: Reach, ways: Ways) -> None:
        self.reach, self.ways, self._model = reach, ways, reach.model
        self._sketch, self._space, self._agents = reach.model.sketch, reach.space, reach.model.sketch.agents
        self.quiet = cache(lambda post: self._model.quiet(post, reach.states[post]))
        self._entering = cache(
            lambda room: Entering(ways, self._model, room, partial(self.certain, room.entering))
        )
        self._may_stand_back = self._sketch.program.link.mission.house.may_stand_back
        self._unread = self._model.hidden - self._agents.story_behind(self._agents.personal)
        self._attempts: dict[Hashable, _Attempt] = {}
        self.begin({})

    def begin(self, states: Mapping[Post, Set], within: Set | None = None) -> None:
        """Afresh from these. No way leaves the states `within`."""
        self.states = defaultdict[Post, Set](lambda: self._space.nothing, states)
        self._simple: dict[Post, Set] = {}
        self._within = self._space.everything if within is None else within
        self._wanted = cache(lambda post: self.quiet(post) & self._within)
        self._once_there = cache(self._once_there_of)
        self.count_on(Means.TRAVEL)

    def suppose(self, post: Post, states: Set) -> None:
        """That these are sure at a fresh post. They may go beyond the reach."""
        self._simple[post] = self._goal(post)
        self._add(post, states)

    def _add(self, post: Post, states: Set) -> None:
        known, wanted = self.states[post], self._wanted(post)
        self.states[post] = sure = known | states & wanted
        if sure == wanted:
            self._simple[post] = self._within
        elif sure != known and post in self._simple:
            self._simple[post] = min(self._simple[post] | states & self._within, sure, key=Set.node_count)

    def _goal(self, post: Post) -> Set:
        return self._simple.get(post, self.states[post])

    def count_on(self, means: Means, threads: Container[Thread] | None = None) -> None:
        """On any thread, unless they are given."""
        self._means, self._threads, self._inputs = means, threads, dict[Hashable, object]()

    def forget_attempts(self) -> None:
        self._attempts.clear()

    def grow_all(self, route: Sequence[Here] = ()) -> None:
        """The sets stay small if it works back along the `route` of a way out."""
        outside, *rooms = self._sketch.rooms.values()
        rooms += [self._sketch.rooms[here] for here in route]
        is_growing = True
        while is_growing:
            is_growing = self.grow(outside)
            for room in reversed(rooms):
                # A visit may be worth making again and again, as where time is to run out.
                while self.grow(room):
                    is_growing = True
                    if route or not self._sketch.is_eventful:
                        self.grow(outside)
                    self._check_the_size(outside)

    def _check_the_size(self, room: SketchRoom) -> None:
        """Sets that have grown so large go on growing, and a warning is not worth that."""
        is_lesser = self.ways.only_wins and not self._space.budget.is_raised
        if is_lesser and any(
            self.states[post].node_count() > _MOST_NODES for post in room.posts if post.asks
        ):
            raise OutOfReachError(TOO_LONG)

    def certain(self, post: Post, key: Hashable, states: Set, reads: Variables) -> Set:
        if hidden := self._agents.story_behind(reads) & self._model.hidden:
            self._attempts[post, key] = _Attempt(post, states, reads)
        return self._space.whatever(states, hidden)

    def _is_new(self, key: Hashable, inputs: object) -> bool:
        is_new, self._inputs[key] = self._inputs.get(key) != inputs, inputs
        return is_new

    def _at(self, target: Target) -> Set:
        if type(target) is not Post:
            return self.ways.at_the_end(target)
        if not target.is_fresh:
            return self.states[target]
        room = self._sketch.rooms.get(target.here)
        if room and room.menu and target == room.entering and self._may_stand_back:
            return self._standing_by(room.menu, room.here, self._goal(target))
        return self._goal(target) & self._agents.nobody_is_sent

    def _standing_by(self, menu: Post, sender: Thread | Here, states: Set) -> Set:
        """These states, with nobody sent anywhere; or with one agent, whose card is sure to lead to them."""
        goal, sends = states & self._agents.nobody_is_sent, self._sketch.sends
        for card in after_their_successors(sends[sender], sends.__getitem__):
            there = self._once_there(menu, card, goal, self._goal(self._sketch.next_run))
            goal |= self._agents.one_is_sent(card.card) & there
        return goal

    def _once_there_of(self, menu: Post, card: Thread, goal: Set, next_run: Set) -> Set:
        able = self._agents.whoever_is_sent(
            card.card, self.ways.by_taking_up(card, goal, next_run, self._within), card.reads
        )
        return self.certain(menu, (card,), able, card.reads) & self._space.holds(self._agents.is_short, False)

    def grow(self, room: SketchRoom) -> bool:
        """Returns whether there was anything to add."""
        has_grown, passed_by = False, () if self._means is Means.RANDOM_EVENTS else self.ways.events
        posts = [post for post in room.posts if post not in passed_by]
        while any([self._grow_at(room, post) for post in posts]):  # noqa: C419 - each is to grow
            has_grown = True
        return has_grown

    def _grow_at(self, room: SketchRoom, post: Post) -> bool:
        known, legs = self.states[post], self._sketch.legs(post, False)
        is_done = known == self._wanted(post) if post.is_fresh else not self.reach.states[post].satisfiable()
        next_run = self._goal(self._sketch.next_run)
        if is_done or not self._is_new(post, [next_run, *map(self._at, legs)]):
            return False
        states = self.ways.before(post, legs, self._at, hidden=self._unread)
        if post.is_fresh:
            states = self.whoever(post, states)
            if post == room.entering and not self._may_stand_back:
                entering, wanted = self._entering(room), minus(self._wanted(post), known)
                if self._means >= Means.FORCED_CARDS and not any(map(self.ways.is_long, room.threads)):
                    states = entering.into(states, next_run, wanted, self._within)
                else:
                    states = entering.with_ease(states, next_run, wanted)
            self._add(post, states)
        else:
            self.states[post] = known | states
        if post == room.menu and self._means > Means.TRAVEL:
            self._by_acting(room, post)
        return bool(self.states[post] != known)

    def whoever(self, post: Post, states: Set, thread: Thread | None = None) -> Set:
        led = self._sketch.walker.led_by_you(post.point)
        reads = self._sketch.reads_from(post) | led.reads | (thread.reads if thread else NONE)
        states = self._space.fixed(states, self._agents.unsent)
        return self.certain(post, (thread, led), self._agents.whoever(led.pairs.imp(states), reads), reads)

    def _by_acting(self, room: SketchRoom, menu: Post) -> None:
        """Once someone is removed, it has to work for whoever is first of those left, with what they have."""
        among, agents, next_run = self._wanted(menu), self._agents, self._goal(self._sketch.next_run)
        if not minus(among, self.states[menu]).satisfiable():
            return
        allowed = [one for one in reversed(room.threads) if self._threads is None or one in self._threads]
        all_are_there = self._space.holds(agents.is_short, False)
        leaving = self.ways.before(menu, self._sketch.legs(menu, False), self._at)
        while due := [one for one in allowed if self._inputs.get(one) != (self.states[menu], next_run)]:
            for thread in due:
                self._inputs[thread] = self.states[menu], next_run
                if not self.may_help(thread, self.states[menu], among):
                    continue
                able = self._by_taking_up(thread, menu, next_run)
                by_someone = agents.someone(able, thread.reads) & all_are_there
                self._add(menu, self.certain(menu, thread, by_someone, thread.reads))
                if minus(among, self.states[menu] | all_are_there).satisfiable():
                    self._add(menu, self.whoever(menu, leaving | agents.at_ease(able), thread))
                if not minus(among, self.states[menu]).satisfiable():
                    return

    def _by_taking_up(self, thread: Thread, menu: Post, next_run: Set) -> Set:
        if self.ways.is_long(thread):
            return self.ways.for_headway(thread)
        goal = self._standing_by(menu, thread, self._goal(menu))
        return self.ways.by_taking_up(thread, goal, next_run, self._within)

    def may_help(self, thread: Thread, states: Set, among: Set) -> bool:
        """Whether it can end the run, or change what keeps some of the others out of these states."""
        if thread in self.ways.put_off:
            return False
        if thread in self.ways.final or self._sketch.sends[thread]:
            return True
        changed = self._sketch.changed_by[thread] & self._model.shown | self.ways.ghosts_of(thread)
        return minus(self._space.without(states, changed) & among, states).satisfiable()

    def by_one_deed(self, post: Post, thread: Thread, states: Set) -> Set:
        """A quick look at what leads into these states, as if the group were there already."""
        able = self.ways.by_taking_up(thread, states, self._space.nothing, self._within)
        return self.certain(post, thread, self._agents.someone(able, thread.reads), thread.reads)

    def helps(self, doubtful: Mapping[Post, Set]) -> Counter[Variables]:
        """Hidden variables that would make more sure, and in how many places."""
        helps = Counter[Variables]()
        for post, states, reads in self._attempts.values():
            unsure = minus(self._wanted(post), self.states[post]) if post.is_fresh else self._space.nothing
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
