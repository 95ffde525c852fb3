"""Follow the sure legs backwards: the states, the agents' own included, from which a goal can be had."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from ....runtime.common.endings import Ending
from ..diagrams.space import Relation, Set
from ..tracing.outline import NONE, Variables
from ..tracing.probe import ALWAYS
from ..tracing.solo import YOURS
from ..tracing.tracer import Lifetime, Traced
from .events import random_events
from .headway import Headway
from .legs import DONE, Legs, Post, Target
from .rooms import Sketch
from .threads import Thread

_LONG = 5_000  # nodes in a thread's legs


class Ways:
    """If `only_wins` count as ways out, `fateful` blocks may be passed over."""

    def __init__(self, sketch: Sketch, *, only_wins: bool, headway: Headway | None = None) -> None:
        self.sketch, self.space, self.only_wins, self.headway = sketch, sketch.space, only_wins, headway
        program, agents = sketch.program, sketch.agents
        self._own = agents.away.union(one for one in agents.personal if one.kind is Lifetime.LASTING)
        others = program.probe.chairs[YOURS + 1 :] if program.link.mission.house.sharing else ()
        self._not_busy = {chair.is_busy: False for chair in others}
        self._by_the_rules, self.is_long = cache(self._as_allowed), cache(self._is_long)
        self.for_headway, self.ghosts_of = cache(self._for_headway), cache(self._ghosts_of)
        self.events = random_events(sketch)
        self.put_off = set[Thread]()  # no way counts on these for now
        self._unwritten = cache(self.space.unwritten)
        self._beyond, self._finishing = cache(self._posts_beyond), cache(self._finishing_of)
        self.can_finish = cache(self._can_finish)
        last_steps = (one for one in sketch.steps if self.counts(one.target) or one.target == sketch.next_run)
        self.final = {step.thread for step in last_steps}  # the threads that may end the run
        self.is_harmless = cache(self._is_harmless)

    def _as_allowed(self, leg: Relation) -> Relation:
        """Headway that a `fateful` block has made may have cost the win."""
        modes = self.sketch.program.probe.modes
        sparing = ALWAYS if self.only_wins and self.headway else self.only_wins
        leg = self.space.given(leg, {modes.guessing: False, modes.sparing: sparing})
        return (
            self.headway.noted(leg)
            if self.headway
            else self.space.hiding(leg, frozenset([self.sketch.wear.toll]))
        )

    def _is_long(self, thread: Thread) -> bool:
        """As a fight of the whole group is. Where headway counts, such a thread counts for nothing else."""
        return bool(self.headway) and sum(leg.pairs.node_count() for _, leg in thread.sure_legs) > _LONG

    def _for_headway(self, thread: Thread) -> Set:
        assert self.headway
        agents = self.sketch.agents
        goal = self.headway.is_made & agents.nobody_is_sent & self.space.holds(agents.is_beaten, False)
        return self.by_taking_up(thread, goal, self.space.nothing, self.space.everything)

    def _ghosts_of(self, thread: Thread) -> Variables:
        """Those in which it may note some headway."""
        if not self.headway:
            return NONE
        return self.headway.ghosts & NONE.union(
            *(self._by_the_rules(leg).writes for _, leg in thread.sure_legs)
        )

    def counts(self, target: Target) -> bool:
        return isinstance(target, Ending) and (target.result == "win" or not self.only_wins)

    def at_the_end(self, outcome: Target) -> Set:
        return self.space.everything if self.counts(outcome) else self.space.nothing

    def before(
        self,
        post: Post,
        legs: Legs,
        goal: Callable[[Target], Set],
        unchanged: Variables | None = None,
        hidden: Variables = NONE,
    ) -> Set:
        """Whichever card is the next of a deck that is not followed. No fresh goal asks of the `hidden`."""
        space, sketch, ways, reads = self.space, self.sketch, list[Set](), set[Traced]()
        for target, leg in legs.items():
            if (states := goal(target)).satisfiable():
                pairs, writes, its_reads = self._by_the_rules(leg)
                is_inner = hidden and type(target) is Post and not target.is_fresh
                if unread := writes & hidden - (sketch.reads_from(target) if is_inner else NONE):
                    pairs, writes, _ = self._unwritten(Relation(pairs, writes), unread)
                pairs = pairs & space.same(writes & unchanged) if unchanged else pairs
                ways.append(space.before(states, Relation(pairs, writes)) if writes else states & pairs)
                reads |= its_reads
        states = space.whatever(space.union(ways), sketch.effects.untracked & reads)
        if sketch.walker.is_mixed(post):
            own = sketch.agents.personal - sketch.agents.summons
            read = space.support(states, own) if post.thread else own & sketch.reads_from(post)
            return sketch.agents.whoever(states, read)
        return states

    def _posts_beyond(self, thread: Thread, starts: tuple[Target, ...]) -> tuple[list[Post], bool]:
        """And whether any leads back to an earlier one."""
        posts = thread.beyond(starts, False)
        ranks: dict[Target, int] = {post: rank for rank, post in enumerate(posts)}
        return posts, any(
            ranks.get(one, -1) >= ranks[post] for post in posts for one in thread.legs(post, False)
        )

    def through(
        self,
        thread: Thread,
        starts: Iterable[Target],
        done: Set,
        next_run: Set,
        at_a_rest: Callable[[Post, Callable[[], Set]], Set] = lambda post, onward: onward(),
        unchanged: Variables | None = None,
        *,
        is_alone: bool = False,
        is_anyone: bool = False,
        within: Set | None = None,
    ) -> Callable[[Target], Set]:
        """For each post from these on, the states from which its agent can finish so that `done` holds.

        Or end the run, so that `next_run` does. If it `is_anyone`, no post knows who the agents are. No way
        leaves the states `within`.
        """
        posts, is_circular = self._beyond(thread, tuple(starts))
        posts = [one for one in posts if not (is_alone and one.is_shared)]
        found = {DONE: done, self.sketch.next_run: next_run}

        def goal(target: Target) -> Set:
            if type(target) is Post:
                return found.get(target, self.space.nothing)
            return self.at_the_end(target) if unchanged is None else self.space.nothing

        inputs: dict[Post, list[Set]] = {}
        while True:
            earlier = dict(found)
            for post in posts:
                legs = thread.legs(post, False)
                if inputs.get(post) == (goals := [*map(goal, legs)]):
                    continue
                inputs[post] = goals

                def onward(post: Post = post, legs: Legs = legs) -> Set:
                    states = self.before(post, legs, goal, unchanged)
                    states = states if within is None else states & within
                    is_vague = is_anyone or (is_alone and self._is_in_a_long_fight(post))
                    return self._for_anyone(states, legs) if is_vague else states

                # What no seats agree with may come and go, so it keeps all that it has found.
                found[post] = found.get(post, self.space.nothing) | (
                    at_a_rest(post, onward) if post.lets_others_act else onward()
                )
            if not is_circular or found == earlier:
                return goal

    def _is_in_a_long_fight(self, post: Post) -> bool:
        """Of the whole group, by a ruleset's checks."""
        has_rounds = self.sketch.program.link.mission.house.resolution is not None
        return has_rounds and post.point is not None and any(one.urgent for one in post.point.callers())

    def _for_anyone(self, states: Set, legs: Legs) -> Set:
        reads = self._own & NONE.union(*(leg.reads for leg in legs.values()))
        return self.sketch.agents.whoever(self.space.fixed(states, self._not_busy), reads)

    def by_taking_up(self, thread: Thread, done: Set, next_run: Set, within: Set) -> Set:
        opening = thread.opening(False)
        return self.before(
            DONE, opening, self.through(thread, opening, done, next_run, is_alone=True, within=within)
        )

    def _is_harmless(self, card: Thread, story: Variables) -> bool:
        """Whoever reads it can finish it without a change to these, whatever the others do meanwhile."""
        space, agents = self.space, self.sketch.agents
        assert card.taken

        def always(post: Post, onward: Callable[[], Set]) -> Set:
            return space.everything if agents.whoever(onward(), card.reads).valid() else space.nothing

        goal = self.through(card, [card.taken], space.everything, space.nothing, always, story)
        return agents.whoever(space.fixed(goal(card.taken), agents.on_entering), card.reads).valid()

    def is_tame(self, card: Thread) -> bool:
        """Whoever reads it can finish it, whatever happens meanwhile, and it sends nobody anywhere."""
        posts = (one for one in card.posts if one == card.taken or one.lets_others_act)
        sends = not card.writes.isdisjoint(self.sketch.agents.summons)
        return not sends and all(self.can_finish(card, post).valid() for post in posts)

    def to_finish(self) -> Variables:
        """The story's variables on which it hangs whether a thread can be finished, but for the wide ones."""
        sketch, found = self.sketch, set[Traced]()
        for thread in (one for room in sketch.rooms.values() for one in room.threads):
            for post in thread.posts:
                if post.may_hold_for_good and not (states := self.can_finish(thread, post)).valid():
                    found |= self.space.support(
                        states, sketch.agents.story_behind(thread.reads) & sketch.story
                    )
        return frozenset(found) - sketch.wide

    def _finishing_of(self, thread: Thread, next_run: Set) -> Callable[[Target], Set]:
        """Round after round of a ruleset's check, the agents' own states would be too many."""
        anything, house = self.space.everything, self.sketch.program.link.mission.house
        return self.through(thread, thread.posts, anything, next_run, is_anyone=bool(house.resolution))

    def _can_finish(self, thread: Thread, post: Post, next_run: Set | None = None) -> Set:
        """Whoever is at that post. If that breaks off another holder, they too have less left to finish.

        To end the run counts, unless only wins do. Then it counts only from the states of `next_run`.
        """
        agents = self.sketch.agents
        if next_run is None:
            next_run = self.space.nothing if self.only_wins else self.space.everything
        if post.point is None:  # the card can be put down
            return self.space.everything
        known = self._not_busy | (agents.on_entering if post == thread.taken else {})
        return agents.whoever(self.space.fixed(self._finishing(thread, next_run)(post), known), thread.reads)
