"""The posts at which a solo program waits, and the legs from each to the next ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from ....runtime.common.endings import Ending
from ....runtime.kernel.machine import TABLE, takes_the_floor, tidying_only
from ....runtime.missions.checks import OUTCOME_OF_ALL
from ....runtime.missions.conflicts import GROUP_TURN
from ....runtime.missions.intentions import Claim
from ....runtime.missions.transition import TRANSITION
from ..diagrams.effects import Effects
from ..diagrams.space import NEXT, Relation
from ..marks import Mark
from ..tracing.outline import NONE, Here
from ..tracing.program import Edge, Halt, Point
from ..tracing.solo import YOURS, SoloProgram, begins_afresh, ends_the_round, reacts_to_its_end
from ..tracing.tracer import Beyond, Traced
from .agents import Agents
from .summing import NOTES, Exit, Pause, Sum, SumContext, Summing


class Post(NamedTuple):
    """Where the table or an agent stands, with what is known there beside the story."""

    here: Here
    point: Point | None  # unless the agent has nothing left but checks on offer
    thread: Hashable = None  # what the agent has taken up: a card's letter, or something else
    known: frozenset[tuple[Traced, Any]] = frozenset()  # those that are not at their initial values
    has_left: bool = False  # it is at the end of a round. The story, and not `here`, says at which location

    @property
    def card(self) -> str:
        return self.thread if isinstance(self.thread, str) else ""

    @property
    def is_fresh(self) -> bool:
        return self.thread is None and self.point is not None and begins_afresh(self.point.frame)

    @property
    def asks(self) -> bool:
        """A game can wait here for a player."""
        return self.point is None or bool(self.point.question and not self.point.question.is_draw)

    @property
    def may_hold_for_good(self) -> bool:
        """So it needs a way out. Dice that are rolled in a loop may never be done."""
        return self.asks or bool(self.point and self.point.question and self.is_in_a_loop)

    @property
    def is_in_a_loop(self) -> bool:
        return self.point is not None and self.point.is_in_a_loop

    @property
    def is_shared(self) -> bool:
        """It is within a check in which others take their turns."""
        return self.point is not None and OUTCOME_OF_ALL in self.point.callers()

    @property
    def lets_others_act(self) -> bool:
        return self.point is None or (self.asks and not takes_the_floor(YOURS, self.point.frame))

    def is_fateful(self, program: SoloProgram) -> bool:
        """It is in the middle of a `fateful` block."""
        return self.point is not None and bool(program.link.fateful_in(self.point.frame))


DONE = Post(None, None)  # the agent stands by again

Target: TypeAlias = Post | Ending | Halt | Beyond | Mark | Claim
Legs: TypeAlias = dict[Target, Relation]


class Walker:
    """The lenient legs allow at least what the game allows, and the others at most."""

    def __init__(self, program: SoloProgram, effects: Effects, agents: Agents, summing: Summing) -> None:
        self.program, self.space, self._agents, self._summing = program, effects.space, agents, summing
        self._reaches = {reach.here: reach for reach in effects.outline.reaches}
        self.next_run = Post(None, program.next_run)
        self._broken_off = frozenset(chair.is_broken_off for chair in program.probe.chairs)
        self._passing = effects.fleeting | agents.offers | agents.of_a_stack | {program.here}
        self._at_rest = {one: one.initial for one in self._passing - {program.here} | self._broken_off}
        # Those that add nothing of their own to the end of a round.
        self._plain = {one for one in program.link.mission.locations if not reacts_to_its_end(one)}
        self.legs = cache(self._legs)
        self._trimmed, self.led_by_you = cache(self.space.trimmed), cache(self._led_by_you)

    def any_of(self, legs: tuple[Relation, ...]) -> Relation:
        return self._trimmed(self._summing.either(legs))

    def then(self, first: Relation, second: Relation) -> Relation:
        return self._summing.then(first, second)

    def _setting(self, post: Post, lenient: bool) -> SumContext:
        return SumContext(None if post.has_left else self._reaches[post.here], post.card, lenient)

    def _legs(self, post: Post, lenient: bool) -> Legs:
        assert post.point
        if len({edge.actor for edge in post.point.ways}) > 1:
            return self._actor_by_actor(post, post.point, lenient)
        return self._from(post, self._summing.from_point(post.point, self._setting(post, lenient)), lenient)

    def _actor_by_actor(self, post: Post, point: Point, lenient: bool) -> Legs:
        """Their sums together would make a far larger diagram than what is left of each at one post."""
        legs = defaultdict[Target, dict[Relation, None]](dict)
        for actor in (*self.program.seats, None):
            ways = self._summing.of_actor(point, self._setting(post, lenient), actor)
            for target, leg in self._from(post, ways, lenient).items():
                legs[target][self._agents.possibly(leg) if lenient else leg] = None
        return {target: self.any_of(tuple(some)) for target, some in legs.items()}

    def without_a_move(self, post: Post) -> Legs:
        """The lenient legs in which no player has a say."""
        assert post.point
        if not post.asks:
            return self.legs(post, True)
        return self._from(post, self._summing.or_unanswered(post.point, {}, self._setting(post, True)), True)

    def has_a_move(self, post: Post) -> Relation:
        """Where its question surely offers one."""
        assert post.point
        space, setting = self.space, self._setting(post, False)
        moves = (self._summing.own(edge, setting) for edge in post.point.ways)
        return space.given(
            space.either([space.unwritten(one, one.writes) for one in moves]), self._known_at(post)
        )

    def by_moves(self, post: Post, menu: Point, edges: Sequence[Edge], lenient: bool) -> Legs:
        """Some of the action step's: the table's own, or the checks that a card has on offer."""
        setting = self._setting(post, lenient)
        ways = self._summing.along(menu, edges, setting)
        if post.thread is None:
            return self._from(post, self._summing.or_unanswered(menu, ways, setting), lenient)
        legs, putting_down = self._from(post, ways, lenient), Relation(self.space.everything)
        return legs | {DONE: self._summing.either((putting_down, legs.get(DONE, putting_down)))}

    def openings(self, post: Post, edges: Sequence[Edge], lenient: bool) -> Legs:
        """No further than to the start of what these moves of the table's set off."""
        summing, setting = self._summing, self._setting(post, lenient)._replace(card="")
        ways = ((summing.exit_of(edge, TABLE), summing.own(edge, setting)) for edge in edges)
        return self._from(post, summing.merged(ways), lenient)

    def broken_off_at(self, post: Post) -> Post:
        """What is left to do if the agent is removed while waiting there."""
        frame = tidying_only(post.point.frame) if post.point and post.lets_others_act else None
        return Post(post.here, self.program.points[YOURS, frame, False], post.thread) if frame else DONE

    def is_mixed(self, post: Post) -> bool:
        """Whether nothing is known there of who has what."""
        return post.point in self._summing.mixed

    def _led_by_you(self, point: Point | None) -> Relation:
        """The states in which the seats are numbered as the program has it."""
        if point is None or point not in self.program.leaders or not begins_afresh(point.frame):
            return Relation(self.space.everything)
        led = self._summing.settled(self._summing.led_by(point, YOURS, None), SumContext(None, "", False))
        return self._trimmed(self.space.given(led, self._agents.standing_by))

    def _known_at(self, post: Post) -> dict[Traced, Any]:
        known = self._at_rest | dict(post.known)
        if post.thread is None:
            known |= self._agents.standing_by
        if post.point is None:
            known[self.program.probe.chairs[YOURS].is_busy] = False
        if post.card:
            known.setdefault(self.program.held, "")
        return known

    def _from(self, post: Post, ways: Sum, lenient: bool) -> Legs:
        space, known, is_of_a_thread = self.space, self._known_at(post), post.thread is not None
        legs = defaultdict[Target, list[Relation]](list)
        for end, whole in ways.items():
            pairs, writes, reads = space.given(whole, known)
            pairs = space.fixed(pairs, dict.fromkeys(writes & self._broken_off, False), NEXT)  # if sure
            if pairs.satisfiable() and (is_of_a_thread or end not in NOTES):
                for target, leg in self._targets(
                    post, end, Relation(pairs, writes - self._broken_off, reads), lenient
                ):
                    leg = space.unwritten(leg, self._passing)
                    leg = self._wherever_it_was(post, leg, lenient) if post.has_left else leg
                    legs[target] += [leg] if leg.pairs.satisfiable() else []
        merged = {target: self.any_of(tuple(some)) for target, some in legs.items() if some}
        return {target: self._with_notes(post, target, leg, lenient) for target, leg in merged.items()}

    def _wherever_it_was(self, post: Post, leg: Relation, lenient: bool) -> Relation:
        """The group has been somewhere. A leg that goes the same for all locations is to read none."""
        space, here = self.space, frozenset([self.program.here])
        if here.isdisjoint(leg.reads):
            return leg
        is_plain = post.point and ends_the_round(post.point.frame)
        somewhere = space.where(self.program.here, self._plain.__contains__ if is_plain else bool)
        neutral = (space.wherever if lenient else space.joined)(somewhere, leg.pairs, here)
        return leg._replace(pairs=somewhere.ite(leg.pairs, neutral))

    def having_left(self, leg: Relation, location: Here) -> Relation:
        """It tells the story where the round ends; or with `None`, that the next has begun."""
        (pairs, writes, reads), here = leg, self.program.here
        if here not in self.space.variables:  # no game comes to any location
            return leg
        return Relation(pairs & self.space.holds(here, location, NEXT), writes | {here}, reads)

    def _with_notes(self, post: Post, target: Target, leg: Relation, lenient: bool) -> Relation:
        if type(target) is Post and target.has_left != post.has_left:
            leg = self.having_left(leg, post.here)
        is_over = post.thread is None and type(target) is Post and target.here is None
        leg = self._agents.noting_summons(leg, None if is_over else post.here)
        leg = self._agents.sent_as_noted(leg, post.here) if lenient and not post.has_left else leg
        leg = self._agents.noting_removals(leg, is_of_a_thread=post.thread is not None)
        if not lenient or post.thread is not None or not post.point:
            return leg
        is_of_a_fight, is_anew = post.point.question is GROUP_TURN, target == self.next_run
        is_outside = post.here is None and not post.has_left
        if is_of_a_fight or is_anew or is_outside or self.program.crystals.are_all_lost in leg.writes:
            return self._agents.noting_defeat(leg, is_of_a_fight=is_of_a_fight and not is_anew)
        return leg

    def _leaves(self, location: Here, point: Point | None) -> bool:
        if point is None:
            return False
        return point.question is TRANSITION or (location in self._plain and ends_the_round(point.frame))

    def _targets(
        self, post: Post, end: Exit, leg: Relation, lenient: bool
    ) -> Iterator[tuple[Target, Relation]]:
        """One for each way in which it can leave what a post knows."""
        if not isinstance(end, Pause) or end.point is self.program.next_run:
            yield self.next_run if isinstance(end, Pause) else end, leg
            return
        space, held, offers = self.space, self.program.held, self._agents.offers
        has_left = not end.moves_to and (post.has_left or self._leaves(post.here, end.point))
        (here,) = end.moves_to or (None if has_left else post.here,)
        kept = NONE if post.thread is None else offers | ({held} if post.card else NONE)
        if end.point and not begins_afresh(end.point.frame):
            kept |= self._agents.of_a_stack
        if end.point in self._summing.after_rounds and not lenient:
            kept |= self._summing.result
        earlier = {one: value for one, value in post.known if one in kept}
        if held in kept & leg.writes:
            is_own = space.holds(held, post.card, NEXT) | space.holds(held, "", NEXT)
            leg = leg._replace(pairs=leg.pairs & is_own)
        for written in space.outcomes(leg, kept & leg.writes):
            known, pairs = earlier | written, space.fixed(leg.pairs, written, NEXT)
            special = {one: value for one, value in known.items() if value != one.initial}
            is_done = end.point is None and offers.isdisjoint(special)
            target = (
                DONE if is_done else Post(here, end.point, post.thread, frozenset(special.items()), has_left)
            )
            yield target, Relation(pairs, leg.writes - kept, leg.reads | leg.writes)
