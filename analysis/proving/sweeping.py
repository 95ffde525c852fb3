"""Settle by the sketch's diagrams whether players can get stuck."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from math import inf
from typing import Any

from .challenge import challenge_ways_out
from .cornering import Cornering
from .diagrams.space import Set
from .games.lines import Line
from .goals import is_a_fault
from .lookout import Lookout
from .luring import Luring
from .outset import Outset
from .racing import Races
from .refining import Refinement
from .scouting import ANY_GAME
from .sketch.legs import Post, Target
from .sketch.pairs import Pairs
from .sketch.positions import position_of
from .sketch.reach import Reach, Terms
from .sketch.sifting import Sieve
from .sketch.staging import Staging
from .sketch.sure import Sure
from .sketch.ways import Ways
from .snaring import Snaring
from .tracing.probe import ALWAYS
from .tracing.tracer import Beyond
from .turns import Method, finishes, taking_turns

_BRIEFLY, _AGAINST_THE_CLOCK = 0.75, 4  # glances for one round; the second where time is sure to run out
_IF_SMALL = 2  # glances, where no games wait for their turn
_FOR_HEADWAY = 1.5  # glances: its first round finds the final changes, and its last sifts the doubts
_UNFATED = Terms(guessing=True, sparing=ALWAYS)


class Sweep:
    def __init__(self, snaring: Snaring, races: Races) -> None:
        scout, record = snaring.scout, snaring.record
        self._scout, self._prover, self._record = scout, scout.prover, record
        self._snaring, self._luring = snaring, Luring(snaring, races)
        self._due, self._trouble = self._snaring.due, ANY_GAME._replace(sparing=record.only_wins)
        self._sieve = cache(self._sieve_for)
        self._exhausted = set[Ways]()  # by which the sketch has told all that it can

    def work(self) -> Iterator[None]:
        """It pauses where it grows costly.

        No closer sketch is made for the steps that cost the win: it hardly ever tells more of them.
        """
        lookouts = islice(self._scout.lookouts(), 1 if self._record.only_wins else None)
        for closeness, lookout in enumerate(lookouts if self._due() else ()):
            with self._prover.trying():
                outset = Outset(self._snaring, lookout, self._trouble)
                if self._record.only_wins:
                    yield from self._for_doom(outset)
                elif closeness:
                    at_once = self._at_once(outset.by_the_clock or outset.by_a_route(), _AGAINST_THE_CLOCK)
                    yield from self._in_turns([at_once, self._by_headway(outset)])
                else:
                    yield from self._in_turns(self._for_a_soft_lock(outset))
            if not self._due():
                return

    def _for_a_soft_lock(self, outset: Outset) -> Iterator[Method]:
        lookout, timed = outset.lookout, outset.by_the_clock
        is_sure_to_end = lookout.sketch.prices or lookout.is_ended_by_the_countdown(outset.deadline)
        if timed and is_sure_to_end:
            yield self._at_once(timed, _AGAINST_THE_CLOCK)
        yield self._at_once(routed := outset.by_a_route(), _IF_SMALL if self._scout.is_small else _BRIEFLY)
        yield Method(partial(self._by_cornering, lookout))
        yield self._by_headway(outset)
        if routed.is_tangled:  # a story that goes from scene to scene is easier to follow closely
            yield Method(partial(self._all_at_once, routed, closely=True), 2)
        yield from self._staged(outset)
        yield Method(partial(self._by_games, lookout))
        if timed and not is_sure_to_end:
            yield self._at_once(timed, _BRIEFLY)

    def _for_doom(self, outset: Outset) -> Iterator[None]:
        """Stages come last: they cannot tell a step that costs the win from a `fateful` loss."""
        games, at_once = self._prover.games, self._at_once(outset.by_a_route(), _BRIEFLY)
        by_games = [Method(partial(one, outset.lookout)) for one in (self._by_cornering, self._by_games)]
        if games.link.mission.house.resolution and not games.budget.is_raised:
            yield from self._in_turns(by_games)
            # A win by such checks is soon sure, or hardly ever.
            for method in (self._by_headway(outset), at_once._replace(glances=1)):
                finishes(self._scout, method, self._due)
        else:
            staged = [*self._staged(outset)]
            yield from self._in_turns(
                [at_once, *by_games, self._by_headway(outset), Method(partial(self._at_a_glance, staged))]
            )
            yield from self._in_turns(staged)

    def _at_a_glance(self, methods: Iterable[Method]) -> None:
        with self._scout.glance():
            for method in methods:
                finishes(self._scout, method, self._due)

    def _in_turns(self, methods: Iterable[Method]) -> Iterator[None]:
        return taking_turns(self._scout, methods, self._due)

    def _at_once(self, refinement: Refinement, glances: float = inf) -> Method:
        return Method(partial(self._all_at_once, refinement), glances)

    def _by_headway(self, outset: Outset) -> Method:
        """For a small mission, the full model is the better next step."""
        return Method(lambda: not self._scout.is_small and self._all_at_once(outset.by_headway), _FOR_HEADWAY)

    def _reach(self, refinement: Refinement, *, closely: bool = False) -> Reach:
        self._prover.note(self._record.name, refinement.model.chosen)
        return refinement.reach(self._due(), closely=closely)

    def _all_at_once(self, refinement: Refinement, *, closely: bool = False) -> bool:
        """Each round shows more variables, until each party is safe or has a trap."""
        if refinement.ways in self._exhausted:
            return False
        lookout, only_wins = refinement.lookout, self._record.only_wins
        sure = Sure(reach := self._reach(refinement, closely=closely), refinement.ways, refinement.sure)
        ranking = None if only_wins or refinement.ways.headway else lookout.ranking(reach.model.shown)
        if not ranking:
            refinement.sure = sure  # it supposes nothing, so it is of use even if it is cut short
        sure.work_back(ranking, refinement.route.places)
        refinement.sure, is_loose = sure, bool(refinement.loose)
        doubtful, needs = sure.doubts(refinement.step, refinement.shunned)
        if is_loose and not needs:
            doubtful = self._sifted(lookout, doubtful, reach)
        if needs:
            self._clear(reach, doubtful, self._prover.seen, traces_back=False)
        elif only_wins:
            self._judge_slips(lookout, reach, sure, doubtful, traces_back=is_loose)
        else:
            self._clear(reach, doubtful, self._prover.seen, traces_back=is_loose)
            if refinement.is_close and self._due():
                self._luring.into_the_lost(lookout, reach, doubtful, self._hope(reach, sure))
                self._luring.into_locked_rooms(lookout, reach, doubtful)
        if self._due() and not refinement.advance(needs, at_any_cost=not only_wins):
            self._exhausted.add(refinement.ways)  # what is in doubt may hang on the tallies
            self._prover.note(self._record.name, refinement.model.chosen | lookout.sketch.agents.tallies)
        return True

    def _sieve_for(self, lookout: Lookout) -> Sieve:
        return Sieve(lookout.sketch, self._prover.seatings, self._trouble, partial(self._pairs, lookout))

    def _sifted(self, lookout: Lookout, doubtful: Mapping[Post, Set], reach: Reach) -> dict[Post, Set]:
        left, reaches = self._sieve(lookout).sifted(doubtful, reach.model)
        if reaches:
            self._scout.challenge(
                lambda state: all(one.foresees(state) for one in reaches), self._due(), self._trouble
            )
        return left

    def _by_cornering(self, lookout: Lookout) -> None:
        if not self._scout.is_small:
            Cornering(self._snaring, lookout).run()

    def _by_games(self, lookout: Lookout) -> None:
        if not self._scout.is_small:
            self._snaring.among_careless_games(lookout)

    def _staged(self, outset: Outset) -> Iterator[Method]:
        lookout, menu = outset.lookout, outset.lookout.sketch.where_to
        if menu and outset.route.gains:
            staging = Staging(lookout.sketch, menu, outset.route.gains, self._sieve(lookout))
            yield Method(partial(self._by_stages, outset.by_stages(), staging), 1)

    def _by_stages(self, refinement: Refinement, staging: Staging) -> bool:
        if refinement.ways in self._exhausted:  # they only keep the diagrams small
            return False
        sure = Sure(reach := self._reach(refinement), refinement.ways, None)
        sure.by_stages(staging)
        if staging.gap.satisfiable():
            self._luring.into_the_gaps(refinement.lookout, reach, {staging.menu: staging.gap})
            return False
        doubtful, needs = sure.doubts(shunned=refinement.shunned)
        if needs:
            refinement.show(needs)
        else:
            self._clear(reach, doubtful, self._prover.seen, traces_back=True)
        return bool(needs)

    def _pairs(self, lookout: Lookout) -> Pairs | None:
        pairs = None
        with self._prover.trying(), self._scout.glance():
            pairs = lookout.pairs(self._prover.seatings, self._trouble)
        if pairs:
            self._scout.challenge(pairs.bound().foresees, self._due(), self._trouble)
        return pairs

    def _hope(self, reach: Reach, sure: Sure) -> dict[Target, Set]:
        record, model = self._record, reach.model
        idle = {post: states & model.idle(post) for post, states in sure.proven.items() if post.is_fresh}
        known = {post: states & reach.states[post] for post, states in idle.items()}
        return reach.hope(
            lambda target: record.is_out(target) or type(target) is Beyond, record.way_out, known
        )

    def _judge_slips(
        self, lookout: Lookout, reach: Reach, sure: Sure, doubtful: Mapping[Post, Set], *, traces_back: bool
    ) -> None:
        """A doubt counts only if it can follow a hopeful state, without anything fateful or starting over."""
        hope = self._hope(reach, sure) if doubtful else {}
        slips = {
            at: states & hope[at] for at, states in reach.before(doubtful, _UNFATED).items() if at in hope
        }
        seen = self._seen_within(reach, sure) if doubtful else self._prover.seen
        self._clear(reach, slips, seen, traces_back=traces_back)
        if self._due():
            later = reach.after(slips, _UNFATED)
            self._luring.into_the_lost(
                lookout, reach, {at: one & later[at] for at, one in doubtful.items()}, hope
            )

    def _seen_within(self, reach: Reach, sure: Sure) -> list[Line]:
        """The points of games from which a way out is said to be sure."""
        placed = ((line, position_of(reach.model.sketch, line.state)) for line in self._prover.seen)
        return [line for line, at in placed if at and not at.jobs and reach.has(sure.proven[at.post], at)]

    def _is_trouble(self, target: Target) -> bool:
        return type(target) is Beyond or is_a_fault(target) or self._record.is_a_dead_end(target)

    def _clear(
        self, reach: Reach, doubtful: Mapping[Any, Set], seen: list[Line], *, traces_back: bool
    ) -> None:
        """Those parties are safe that have no share in the troubles."""
        prover, sketch, play = self._prover, reach.model.sketch, self._snaring.play_a_way_out
        if traces_back:
            is_troubled = sketch.parties_in([reach.starts_for(doubtful, self._is_trouble)])
        else:
            is_troubled = sketch.parties_in([*doubtful.values(), *reach.origins(self._is_trouble)])
        safe = [seating for seating in self._due() if not is_troubled(seating)]
        with prover.games.budget.unhurried():
            self._scout.challenge(reach.foresees, safe, self._trouble)
            challenge_ways_out(prover.games, play, safe, seen, prover.rng, only_wins=self._record.only_wins)
        self._record.results.update(dict.fromkeys(safe))
