"""Weave the threads of one location into steps.

A thread that holds the floor is at a node of its own. Otherwise its job says where it waits. Most waits need
no job, though: where an agent gets to without changing anything, and nobody can spoil it for them, they may
as well have got to a moment before they go on.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeAlias

from ....runtime.missions.agents import held_card
from ....runtime.missions.travel import LEAVING
from ..diagrams.space import NEXT, Relation
from ..tracing.outline import NONE
from ..tracing.tracer import Lifetime
from .agents import Agents
from .folding import Folded
from .legs import DONE, Legs, Post, Target, Walker
from .summing import DISTURBS, NOTES, TAKES_AWAY
from .threads import CROWD, Arc, Thread, job_at

Jobs: TypeAlias = dict[
    Hashable, Hashable
]  # each that the thread may have, and what it is once the agent sets out
_Way: TypeAlias = tuple[Post, Post | None, Jobs, Target, Relation]  # from a node, and the rest at it


class Weave:
    def __init__(self, walker: Walker, agents: Agents, menu: Post, threads: Sequence[Thread]) -> None:
        self._walker, self._agents, self._space, self._menu, self._threads = (
            walker,
            agents,
            walker.space,
            menu,
            threads,
        )
        self._variables = walker.program.probe.variables
        self._nothing_happens = Relation(walker.space.everything)
        legs = {one: [one.opening(True), *(one.legs(post, True) for post in one.posts)] for one in threads}
        self._is_disturbed = any(DISTURBS in some for every in legs.values() for some in every)
        self._takers = {one for one, every in legs.items() if any(TAKES_AWAY in some for some in every)}
        self._changes = {
            thread: {
                agents.possibly(leg)
                for some in every
                for target, leg in some.items()
                if type(target) is Post and target != walker.next_run
            }
            for thread, every in legs.items()
        }

    def steps(self) -> Iterator[Arc]:
        return (step for thread in self._threads for step in self._of(thread) if step.target not in NOTES)

    def _of(self, thread: Thread) -> Iterator[Arc]:
        is_apart = self._can_be_shut_meanwhile(thread)
        waits = [*thread.rests, *filter(None, [is_apart and thread.taken])]
        idle: Jobs = {one: one for one in thread.job.values} if thread.is_shared else {None: None}
        folded = Folded(thread, cache(partial(self._legs, thread)), self._walker)
        openings, legs = [*folded.onward(self._openings(thread, is_apart)).items()], folded.legs
        thread.twins = folded.twins
        self._find_unnoted(thread, openings, legs)
        ways: list[_Way] = [(self._menu, None, idle, target, leg) for target, leg in openings]
        noted = set[Target]()
        for post in legs:
            if post not in waits and post not in thread.opening(True):
                ways += [(post, None, idle, *leg) for leg in legs[post].items()]
            elif guard := thread.unnoted.get(post):
                ways += [
                    (self._menu, post, idle, target, self._space.then(guard, leg))
                    for target, leg in legs[post].items()
                ]
        for source, rest, jobs, target, leg in ways:  # it grows
            is_noted = target in waits and not self._is_unnoted_after(thread, leg, target)
            pause = target if type(target) is Post and target in waits and not is_noted else None
            step = self._step(thread, source, DONE if pause else target, leg, jobs, is_noted)
            yield replace(step, resumes=rest, pauses=pause)
            if is_noted and type(target) is Post and target not in noted:
                noted.add(target)
                leaving: Jobs = {job_at(target): None, **({CROWD: CROWD} if thread.is_shared else {})}
                ways += [(self._menu, target, leaving, *one) for one in legs[target].items()]
        if noted and thread.is_shared:
            yield self._step(thread, self._menu, DONE, self._nothing_happens, {CROWD: None}, False)

    def _openings(self, thread: Thread, is_apart: bool) -> Iterator[tuple[Target, Relation]]:
        """A card may still be read after another has ended the visit."""
        space, possibly = self._space, self._agents.possibly
        for start, opening in thread.opening(True).items():
            taking = space.hiding(opening, frozenset(self._variables.at(LEAVING))) if thread.card else opening
            if type(start) is not Post or start is DONE or is_apart:
                yield start, possibly(taking)
            else:
                yield from (
                    (target, possibly(space.then(taking, leg)))
                    for target, leg in thread.legs(start, True).items()
                )

    def _legs(self, thread: Thread, post: Post) -> Legs:
        """One who holds no card can be asked for support, and lose control over it."""
        legs = {target: self._agents.possibly(leg) for target, leg in thread.legs(post, True).items()}
        holds_a_card = (self._walker.program.held, post.card) in post.known
        if post.point and post in thread.rests and (self._is_disturbed or not holds_a_card):
            left = self._walker.broken_off_at(post)
            legs[left] = self._space.either([self._nothing_happens, *filter(None, [legs.get(left)])])
        return legs

    def _can_be_shut_meanwhile(self, thread: Thread) -> bool:
        """On entering, every card is taken before the first is read."""
        if not thread.taken:
            return False
        opening = self._space.hiding(
            thread.opening(True)[thread.taken], frozenset(self._variables.at(LEAVING))
        )
        own = [
            one
            for one in opening.reads
            if one.kind is Lifetime.LASTING and self._variables.seat_of(one) is not None
        ]
        if held_card in self._walker.program.link.built_ins:
            return True
        if things := frozenset(own) - self._agents.away:
            counts = self._agents.story_behind(things)
            if self._takers - {thread} or any(counts & leg.writes for leg in self._of_others(thread)):
                return True
        kept = things.union(chair.host for chair in self._walker.program.probe.chairs) - opening.writes
        for_this_agent = self._agents.hiding(opening, self._agents.personal - kept)
        return not self._is_stable(thread, self._unchanging(for_this_agent))

    def _of_others(self, thread: Thread) -> Iterator[Relation]:
        return (
            leg
            for other, legs in self._changes.items()
            if other is not thread or thread.is_shared
            for leg in legs
        )

    def _is_stable(self, thread: Thread, guard: Relation) -> bool:
        """Whether it goes on holding, whatever the others do."""
        spoilers = (leg for leg in self._of_others(thread) if not guard.reads.isdisjoint(leg.writes))
        return all(self._space.after(guard.pairs, leg).imp(guard.pairs).valid() for leg in spoilers)

    def _unchanging(self, leg: Relation) -> Relation:
        """Where it can be followed without a change."""
        space, (pairs, writes, reads) = self._space, leg
        return space.trimmed(
            Relation(space.joined(pairs, space.same(writes), writes, NEXT), NONE, reads | writes)
        )

    def _find_unnoted(
        self, thread: Thread, openings: Sequence[tuple[Target, Relation]], legs: Mapping[Post, Legs]
    ) -> None:
        ways = list(openings)
        for post in [one for one in legs if one.lets_others_act]:
            guard = self._space.either([self._unchanging(leg) for target, leg in ways if target == post])
            if guard.pairs.satisfiable() and self._is_stable(thread, guard):
                thread.unnoted[post] = guard
                ways += [(target, self._space.then(guard, leg)) for target, leg in legs[post].items()]

    def _is_unnoted_after(self, thread: Thread, leg: Relation, target: Target) -> bool:
        guard = thread.unnoted.get(target) if type(target) is Post else None
        return guard is not None and self._space.after(self._space.everything, leg).imp(guard.pairs).valid()

    def _step(
        self, thread: Thread, source: Post, target: Target, leg: Relation, jobs: Jobs, is_noted: bool
    ) -> Arc:
        space, job, (pairs, writes, reads) = self._space, thread.job, leg
        if is_noted and type(target) is Post:
            jobs = {old: job_at(target) if left is None else CROWD for old, left in jobs.items()}
        if type(target) is Post and any(old != new for old, new in jobs.items()):
            pairs &= space.union(
                [space.holds(job, old) & space.holds(job, new, NEXT) for old, new in jobs.items()]
            )
            writes |= {job}
        else:
            pairs &= space.union([space.holds(job, old) for old in jobs])
        relation = space.trimmed(Relation(pairs, writes, reads | {job}))
        return Arc(source, self._menu if is_noted or target is DONE else target, relation, thread)
