"""Take a thread up in a real game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from functools import cache
from itertools import islice
from math import inf

from ....runtime import ContentError, Move, State
from ....runtime.common.counters import Counter
from ....runtime.kernel.flows import Env
from ....runtime.kernel.state import NONSENSE
from ....runtime.missions.agents import HELD, OFFERS, in_order
from ....runtime.missions.checks import Check
from ....runtime.missions.crystals import AZRAK
from ....runtime.missions.exploring import EXPLORE, FREE_EXPLORATION, USE
from ....runtime.missions.house import house_of
from ....runtime.missions.locations import here
from ....runtime.missions.rules import mission_of
from ....runtime.missions.summons import summons_of
from ....runtime.missions.travel import DESTINATION
from ..games.deeds import Deeds
from ..games.lines import Line
from ..marks import Mark
from ..sketch.legs import Post
from ..sketch.rooms import Sketch
from ..sketch.threads import FOR_ALL, Arc, Thread
from ..tracing.outline import NONE, Variables
from ..tracing.solo import YOURS
from ..tracing.tracer import Lifetime, Traced
from .graph import Label

_GREATEST_RISK, _ROUND = 48, 4  # the second for each further round of a ruleset's check
_TRIES = 12  # outcomes for each agent, where all have to do a thing
_SERIOUS, _GRAVE = 10, 1_000  # the weights of a card that can spoil a plan, and end the visit or the game


class Handling:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self._variables = sketch, sketch.program.probe.variables
        self._steps = defaultdict[Thread | None, list[Arc]](list)
        for step in sketch.steps:
            self._steps[step.thread].append(step)
        self._destination = frozenset(self._variables.at(DESTINATION))
        self._personal, self._weight = cache(self._personal_of), cache(self._weight_of)
        self._own_counters = {
            self._variables.indices[one]
            for one in sketch.agents.personal & self._variables.indices.keys()
            if isinstance(sketch.program.link.content.things.get(one.family), Counter)
        }
        self._asks_of_all = cache(self._asks_of_all_of)
        self.marks, self._story = cache(self._marks), cache(self._story_of)

    def threads_at(self, state: State) -> list[Thread]:
        room = self.sketch.rooms.get(here(state))
        return room.threads if room else []

    def situation(self, thread: Thread, state: State, *more: Hashable) -> Hashable:
        """Equal where taking the thread up is likely to turn out the same."""
        party = frozenset(state.seats) if self._personal(thread) else None
        return thread, party, *more, *(one.observe(state) for one in self._story(thread) if one.observe)

    def _story_of(self, thread: Thread) -> Variables:
        return self.sketch.story & NONE.union(*(step.relation.reads for step in self._steps[thread]))

    def _marks(self, thread: Thread | None) -> set[Mark]:
        """Of the table's, the options."""
        marks = {step.target for step in self._steps[thread] if type(step.target) is Mark}
        return {one for one in marks if thread or one.kind == "option"}

    def risks(self, state: State) -> dict[Label, int]:
        """What each card's check counts for in a plan: the more, the harder it is for this party."""
        outline, risks = self.sketch.outline, dict[Label, int]()
        offers = self._variables.bag(OFFERS + YOURS).counts
        for reach in outline.reaches:
            checks = {outline.slots[one]: offer for offer, one in offers.items() if one in reach.offers}
            for thread in self.sketch.rooms[reach.here].threads if reach.here in self.sketch.rooms else ():
                own = {checks[one] for post in thread.posts for one, _ in post.known if one in checks}
                risks[thread] = min((_risk(state, *one) for one in own), default=0)
        return risks

    def harm(self, before: State, after: State) -> int:
        """How far the agents' own counters have moved from their start: least, if that is spread."""
        initial = after.content.variables.initial
        return sum(
            max(0, (after.values[at] - initial[at]) ** 2 - (before.values[at] - initial[at]) ** 2)
            for at in self._own_counters
        )

    def rank(self, planned: Sequence[str], matters: Container[Traced], state: State, card: str) -> float:
        """On entering: the agent's planned card, help with another's check, and then by what may come of it.

        `planned` has one for each agent, counted from the captain.
        """
        position = in_order(state).index(state.seat_numbers[state.moves()[0].seat])
        if card in planned and card not in state.values[HELD : HELD + len(state.seats)]:
            its_own = planned.index(card)
            return -2 if its_own == position else -1 if its_own < position else inf
        for thread in self.threads_at(state):
            if thread.card == card:
                if card in planned and _has_checks(thread):
                    return -0.5
                weight, writes = self._weight(thread)
                return weight + _SERIOUS * sum(one in matters for one in writes)
        return 0

    def _weight_of(self, thread: Thread) -> tuple[int, Variables]:
        """And what it may change."""
        weight, writes = 0, NONE
        for target, leg in thread.legs(thread.taken, True).items() if thread.taken else ():
            if type(target) is Post and target != self.sketch.next_run:
                is_forced = (
                    target.point is not None
                    and len(thread.legs(target, True)) > 0
                    and not self._can_decline(thread, target)
                )
                weight, writes = weight + _SERIOUS * is_forced, writes | leg.writes
            elif type(target) is Post or self.sketch.program.is_over(target):
                weight += _GRAVE
        weight += sum(one.kind is Lifetime.LASTING for one in writes & self.sketch.story)
        weight += _SERIOUS * sum(self._variables.indices.get(one) in self._own_counters for one in writes)
        return weight + _GRAVE * (not self._destination.isdisjoint(writes)), writes

    def _can_decline(self, thread: Thread, post: Post) -> bool:
        return post.point is not None and any(not edge.signs and not edge.action for edge in post.point.ways)

    def _personal_of(self, thread: Thread) -> Variables:
        """Those of the agents' own variables on which it may hang who can do it."""
        every = [thread.opening(True), *(thread.legs(post, True) for post in thread.posts)]
        reads = NONE.union(*(leg.reads for legs in every for leg in legs.values()))
        return frozenset(one for one in reads & self.sketch.agents.personal if one.kind is Lifetime.LASTING)

    def things_for(self, thread: Thread) -> set[str]:
        """Those of which it may matter who holds them."""
        indices, declared = self._variables.indices, self.sketch.program.link.content.variables
        return {
            declared[indices[one]].name
            for one in self._personal(thread)
            if indices.get(one) in self._variables.bags
        }

    def outcomes(self, deeds: Deeds, line: Line, thread: Thread) -> Iterator[Line]:
        """For each agent in turn, with the richest first. And then with the others' things in hand."""
        state, personal = line.state, self._personal(thread)
        sent = {state.seats[seat]: summons_of(state, seat) for seat in range(len(state.seats))}
        able = [name for name, card in sent.items() if card in ("", thread.card)]
        seats = sorted(
            (
                seat
                for seat in range(len(state.seats))
                if seat not in state.stacks and state.seats[seat] in able
            ),
            key=lambda seat: (
                not sent[state.seats[seat]],
                not state.values[FREE_EXPLORATION + seat],
                -state.values[AZRAK + seat],
            ),
        )
        names = self.things_for(thread)
        has_checks = _has_checks(thread)
        if self._asks_of_all(thread):
            yield from self._in_turn(deeds, line, thread, seats)
        if has_checks and thread.card and house_of(state).sharing and len(seats) > 1:
            yield from self._by(deeds, line, thread, *seats)
        for seat in seats if personal or has_checks else seats[:1]:
            yield from self._by(deeds, line, thread, seat)
        for seat in seats if names else ():
            if gathered := deeds.gathered(line, state.seats[seat], names):
                yield from self._by(deeds, gathered, thread, seat)

    def _asks_of_all_of(self, thread: Thread) -> bool:
        """Whether it looks at the other agents' own counters, as where each has to get out."""
        footprints, indices, seat_of = (
            self.sketch.outline.footprints,
            self._variables.indices,
            self._variables.seat_of,
        )
        reads = NONE.union(*(footprints[post.point].reads for post in thread.posts if post.point))
        return any(
            indices.get(one) in self._own_counters and seat_of(one) not in (None, YOURS) for one in reads
        )

    def _in_turn(self, deeds: Deeds, line: Line, thread: Thread, seats: Sequence[int]) -> Iterator[Line]:
        """One agent after another, each as far as a change to their own counters."""
        for seat in seats:
            before = line.state
            tries = islice(self._by(deeds, line, thread, seat), _TRIES)
            later = next((one for one in tries if one.state.outcome or self.harm(before, one.state)), line)
            yield from [later] if later is not line else []
            line = deeds.standing_by(later) or line
            if line.state.outcome or here(line.state) is not here(before):
                return

    def _by(self, deeds: Deeds, line: Line, thread: Thread, seat: int, *helpers: int) -> Iterator[Line]:
        def openings(state: State, seat: int) -> list[Move]:
            return [
                one for one in state.moves() if one.seat == state.seats[seat] and self._begins(one, thread)
            ]

        for helper in helpers:
            for move in openings(line.state, helper):
                line = deeds.after(line, move) or line
        for move in openings(line.state, seat):
            yield from deeds.outcomes(deeds.after(line, move), seat)

    def _begins(self, move: Move, thread: Thread) -> bool:
        if thread.card:
            return move.verb == EXPLORE.verb and move.arguments == (thread.card,)
        return move.verb == "check" if thread.label is FOR_ALL else move.verb == USE.verb


def _is_up_to_fate(state: State) -> bool:
    return house_of(state).has("fate") and not house_of(state).has("boost")


def luck_spent(before: State, after: State) -> int:
    if not _is_up_to_fate(before):
        return 0
    old, new = (
        max(map(int, mission_of(one).fate.pile.next_cards(one)), default=0) for one in (before, after)
    )
    return max(0, old - new)


def _risk(state: State, check: Check, env: Env) -> int:
    """By the fate cards that would do; or else by the rounds or the boost that it is likely to take."""
    house, seats = house_of(state), range(len(state.seats))
    try:
        abilities = [max(one.read(state, seat) for one in check.attributes) for seat in seats]
        difficulty: int = check.difficulty(state, env)
    except (ContentError, *NONSENSE):  # its difficulty may make no sense yet
        return 1
    if _is_up_to_fate(state):
        fates = mission_of(state).fate.cards
        enough = sum(max(abilities) + int(fate) >= difficulty for fate in fates)
        risk = round((len(fates) / max(1, enough)) ** 2)
    elif house.resolution:
        risk = 1 + _ROUND * (max(0, difficulty - 1) // max(1, *abilities))
    else:
        risk = max(1, difficulty - max(abilities))
    return min(_GREATEST_RISK, risk)


def _has_checks(thread: Thread) -> bool:
    return any(
        post.point is None or (post.point.question and not post.point.question.private)
        for post in thread.posts
    )
