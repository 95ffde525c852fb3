"""On entering a location each agent has to take a card, if one is left for them. Then they read in turn.

The agents take harmless cards as far as there are any. The others are taken, read and finished in the order
of their letters. A card whose seal opens only for some agents is left for last: it may or may not be taken.
Where cards are shared, one harmless card does for all, but nobody is left without a card while any is open.

A tame card is one that can always be finished. It is as good as harmless where nothing that may come of
that leads away from the goal, which is far quicker to tell than what a long fight is sure to come to.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import combinations

from ....runtime.missions.agents import AWAY, HELD
from ..diagrams.space import NEXT, Relation, Set, minus
from ..tracing.outline import NONE, Variables
from ..tracing.solo import YOURS
from .legs import Post
from .reach import SketchModel
from .rooms import SketchRoom
from .threads import Thread, job_at
from .ways import Ways

Certain = Callable[[Hashable, Set, Variables], Set]  # what holds whatever is hidden of these variables

_NARROWINGS = 3


class Entering:
    def __init__(self, ways: Ways, model: SketchModel, room: SketchRoom, certain: Certain) -> None:
        self._ways, self._model, self._certain = ways, model, certain
        self._space, self._agents = space, agents = ways.space, ways.sketch.agents
        self._most = len(ways.sketch.program.seats)
        self._is_shared = bool(ways.sketch.program.link.mission.house.sharing)
        cards = [thread for thread in room.threads if thread.taken]
        self._for_some, self._for_all = {}, {}
        for card in cards:
            self._for_some[card], self._for_all[card] = self._open_to(card)
        self._reads = NONE.union(*(leg.reads for card in cards for leg in card.opening(False).values()))
        telling = [card for card in cards if not ways.is_harmless(card, model.shown & card.writes)]
        self._chosen = [card for card in telling if self._for_some[card] == self._for_all[card]]
        self._left_over = [card for card in telling if card not in self._chosen]
        self._harmless = self._tally([self._for_all[card] for card in cards if card not in telling])
        self._all_are_there = space.holds(agents.is_short, False)
        self._cards, self._telling, self._is_easy = cards, telling, self._can_avoid(telling, cards)

    def _can_avoid(self, avoided: Sequence[Thread], cards: Sequence[Thread]) -> Set:
        others = self._tally([self._for_all[card] for card in cards if card not in avoided])
        is_enough = ~others[0] if self._is_shared else self._goes_round(others)
        return is_enough | ~self._space.union([self._for_some[one] for one in avoided])

    def _open_to(self, card: Thread) -> tuple[Set, Set]:
        """Where some agent may be able to take it, and where each surely can unless another has it."""
        space, agents, probe = self._space, self._agents, self._ways.sketch.program.probe
        assert card.taken
        if (leg := card.opening(False).get(card.taken)) is None:
            return self._ways.sketch.may_open(card).pairs, space.nothing
        can_take, reads = (
            space.fixed(space.without(leg.pairs, leg.writes, NEXT), agents.on_entering),
            leg.reads,
        )
        seats = range(1 if self._is_shared else self._most)
        cards = reads.intersection(probe.variables.at(*(HELD + seat for seat in seats)))
        has_it = space.union([space.holds(one, card.card) for one in cards])
        is_there = space.fixed(
            can_take | has_it, dict.fromkeys(reads.intersection(probe.variables.at(AWAY + YOURS)), False)
        )
        is_sure = space.whatever(is_there, self._ways.sketch.effects.untracked & reads)
        return self._ways.sketch.may_open(card).pairs, agents.whoever(is_sure, reads)

    def _goes_round(self, counts: Sequence[Set]) -> Set:
        """Where the count is at least the size of the party."""
        return self._by_size(lambda size: self._space.union(counts[size:]))

    def _by_size(self, states: Callable[[int], Set]) -> Set:
        sizes = self._agents.size
        return self._space.union([self._space.holds(sizes, one) & states(one) for one in sizes.values])

    def _tally(self, conditions: Sequence[Set]) -> list[Set]:
        """Where none of them holds, where one does, and so on. The last is for enough for any party."""
        counts = [self._space.everything, *[self._space.nothing] * self._most]
        for holds in reversed(conditions):
            raised = [self._space.nothing, *counts[:-2], counts[-2] | counts[-1]]
            counts = [holds.ite(more, same) for more, same in zip(raised, counts, strict=True)]
        return counts

    def with_ease(self, goal: Set, next_run: Set, wanted: Set) -> Set:
        """The states from which the goal is sure once all stand by. Only the `wanted` ones are looked for."""
        easy = goal & self._certain("easy", self._is_easy, self._reads)
        if self._ways.only_wins or not minus(wanted & goal, easy).satisfiable():
            return easy
        return easy | self._whatever_comes(goal, next_run) & self._certain("tame", self._is_tame, self._reads)

    @cached_property
    def _tame(self) -> list[Thread]:
        return [card for card in self._telling if self._ways.is_tame(card)]

    @cached_property
    def _is_tame(self) -> Set:
        return self._can_avoid([card for card in self._telling if card not in self._tame], self._cards)

    @cached_property
    def _changes(self) -> set[tuple[Relation, bool]]:
        """All that finishing a tame card may do to what is shown, and whether that begins the next run."""
        sketch, shown = self._ways.sketch, self._model.shown
        legs = (leg for card in self._tame for leg in card.sure_legs)
        onward = {(leg, target == sketch.next_run) for target, leg in legs if type(target) is Post}
        told = (
            (self._agents.possibly(leg), is_last) for leg, is_last in onward if is_last or leg.writes & shown
        )
        return {(sketch.hiding(leg, (leg.reads | leg.writes) - shown), is_last) for leg, is_last in told}

    def _whatever_comes(self, goal: Set, next_run: Set) -> Set:
        """The states of the goal from which no tame card leads out of it, if that is soon settled."""
        for _ in range(_NARROWINGS):
            ways_out = (
                self._space.before(~(next_run if is_last else goal), leg) for leg, is_last in self._changes
            )
            if goal == (goal := minus(goal, self._space.union([*ways_out]))):
                return goal
        return self._space.nothing

    def into(self, goal: Set, next_run: Set, wanted: Set, within: Set) -> Set:
        """As `with_ease`, but by any cards."""
        easy = self.with_ease(goal, next_run, wanted)
        is_hard = minus(wanted, easy | self._certain("easy", self._is_easy, self._reads))
        if not is_hard.satisfiable() or not goal.satisfiable():
            return easy
        cards = [*self._chosen, *self._left_over]
        for card in reversed(cards):
            goal = self._finished(card, goal, next_run, within)
        for card in reversed(cards):
            goal = self._read(card, goal, next_run, within)
        choice, forced = self._choices
        jobs = [frozenset(card.job for card in some) for some in (self._chosen, self._left_over)]
        goal = self._space.joined(
            choice, self._space.whatever(forced.imp(goal & self._in_any_order), jobs[1]), jobs[0]
        )
        return easy | self._certain("choice", goal, self._reads) & self._all_are_there

    def _whoever(self, key: Hashable, card: Thread, states: Set) -> Set:
        states = self._agents.whoever(self._space.fixed(states, self._agents.on_entering), card.reads)
        return self._certain((card, key), states, card.reads)

    def _finished(self, card: Thread, goal: Set, next_run: Set, within: Set) -> Set:
        if not card.rests:
            return goal
        onward = self._ways.through(
            card, card.rests, goal & self._agents.nobody_is_sent, next_run, within=within
        )
        for post in card.rests:
            goal = self._space.holds(card.job, job_at(post)).ite(
                self._whoever(post, card, onward(post)), goal
            )
        return goal

    def _read(self, card: Thread, goal: Set, next_run: Set, within: Set) -> Set:
        space, unsent = self._space, self._agents.nobody_is_sent
        assert card.taken
        done = space.fixed(goal, {card.job: None})
        onward = self._ways.through(
            card,
            [card.taken],
            done & unsent,
            next_run,
            lambda post, _: space.fixed(goal, {card.job: job_at(post)}) & unsent,
            within=within,
        )
        return self._is_taken(card).ite(self._whoever(None, card, onward(card.taken)), done)

    def _is_taken(self, card: Thread) -> Set:
        return ~self._space.holds(card.job, None)

    @cached_property
    def _choices(self) -> tuple[Set, Set]:
        """Which cards the agents may choose, and which others those left over may have to take."""
        space, most = self._space, self._most
        can_be = space.everything
        for card in self._chosen:
            can_be &= self._is_taken(card).imp(self._for_all[card])
        none_is_left = ~space.union([self._for_all[card] & ~self._is_taken(card) for card in self._chosen])
        chosen, others = self._counted(self._chosen), self._counted(self._left_over)
        served = [
            space.union(
                [
                    chosen[some] & self._harmless[more]
                    for some in range(most + 1)
                    for more in range(most + 1)
                    if min(some + more, most) == total
                ]
            )
            for total in range(most + 1)
        ]
        may_be = self._by_size(
            lambda size: space.union(
                [one & space.union(others[: max(0, size - total) + 1]) for total, one in enumerate(served)]
            )
        )
        for card in self._left_over:
            may_be &= self._is_taken(card).imp(self._for_some[card])
        all_have_one = self._goes_round(served) | (space.nothing if self._is_shared else none_is_left)
        return can_be & self._by_size(lambda size: space.union(chosen[: size + 1])) & all_have_one, may_be

    def _counted(self, cards: Sequence[Thread]) -> list[Set]:
        """Where none of them is taken, where just one is, and so on up to the number of agents."""
        counts = [self._space.everything, *[self._space.nothing] * self._most]
        for card in reversed(cards):
            counts = [
                self._is_taken(card).ite(more, same)
                for more, same in zip([self._space.nothing, *counts], counts, strict=False)
            ]
        return counts

    @cached_property
    def _in_any_order(self) -> Set:
        """Those who are left over take what they can get, so the order of their cards must not matter."""
        story = self._ways.sketch.story
        writes = {card: story & card.writes for card in self._left_over}
        touches = {card: self._agents.story_behind(card.reads) | writes[card] for card in self._left_over}
        clashes = (
            self._is_taken(one) & self._is_taken(other)
            for one, other in combinations(self._left_over, 2)
            if writes[one] & touches[other] or writes[other] & touches[one]
        )
        return ~self._space.union(list(clashes))
