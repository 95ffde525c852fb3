"""Settle by the sketch's diagrams whether players can get stuck."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Any

from .challenge import challenge_ways_out, ideal
from .cornering import Cornering
from .diagrams.space import Set
from .games.lines import Line
from .goals import is_a_fault
from .lookout import Lookout, Route
from .luring import Luring
from .racing import Races
from .refining import Refinement
from .scouting import ANY_GAME
from .sketch.legs import Post, Target
from .sketch.pairs import Pairs
from .sketch.positions import position_of
from .sketch.reach import Reach, Terms
from .sketch.staging import Staging
from .sketch.sure import Sure
from .sketch.ways import Ways
from .snaring import Snaring
from .tracing.outline import NONE, Variables
from .tracing.probe import ALWAYS
from .tracing.tracer import Beyond

_FEW = 12  # variables
_UNFATED = Terms(guessing=True, sparing=ALWAYS)


class Sweep:
    def __init__(self, snaring: Snaring, races: Races) -> None:
        scout, record = snaring.scout, snaring.record
        self._scout, self._prover, self._record = scout, scout.prover, record
        self._snaring, self._luring = snaring, Luring(snaring, races)
        self._due, self._trouble = self._snaring.due, ANY_GAME._replace(sparing=record.only_wins)

    def run(self) -> None:
        """No closer sketch is made for the steps that cost the win: it hardly ever tells more of them."""
        lookouts = islice(self._scout.lookouts(), 1 if self._record.only_wins else None)
        for closeness, lookout in enumerate(lookouts if self._due() else ()):
            with self._prover.trying():
                self._try(lookout, is_the_first=not closeness)
            if not self._due():
                return

    def _try(self, lookout: Lookout, *, is_the_first: bool) -> None:
        ways, route = Ways(lookout.sketch, only_wins=self._record.only_wins), self._route(lookout)
        refinement = self._refinement(lookout, ways, route)
        if not self._record.only_wins and lookout.sketch.prices:
            refinement.put_off_the_checks()
        for method in self._methods(route) if is_the_first else [self._all_at_once]:
            if self._due():
                with self._prover.trying():
                    method(refinement)

    def _methods(self, route: Route) -> list[Callable[[Refinement], None]]:
        """Stages come last for the steps that cost the win: they cannot tell those from a `fateful` loss."""
        games = self._prover.games
        if self._record.only_wins and games.link.mission.house.resolution and not games.budget.is_raised:
            # A win by such checks is soon sure, or hardly ever.
            return [self._by_cornering, self._at_a_glance, self._by_games, self._at_a_glance]
        if self._record.only_wins:
            return [self._at_a_glance, self._by_cornering, self._by_games, self._all_at_once, self._by_stages]
        if route.gains:
            return [self._at_a_glance, self._by_cornering, self._by_stages, self._by_games, self._all_at_once]
        return [self._all_at_once]

    def _refinement(self, lookout: Lookout, ways: Ways, route: Route) -> Refinement:
        earlier = self._prover.memory.shown.get(self._record.name, ())
        shown = lookout.clockwork(with_the_countdown=not self._record.only_wins) | ways.to_finish()
        shown |= {one for one in lookout.sketch.story if one.family in earlier}
        return Refinement(lookout, ways, route, shown, self._trouble)

    def _reach(self, refinement: Refinement) -> Reach:
        self._prover.note(self._record.name, refinement.model.chosen)
        return refinement.reach(self._due())

    def _at_a_glance(self, refinement: Refinement) -> None:
        with self._scout.glance():
            self._all_at_once(refinement)

    def _all_at_once(self, refinement: Refinement) -> None:
        """Show ever more variables, until each party is safe or has a trap. It goes on where it was left."""
        lookout, only_wins = refinement.lookout, self._record.only_wins
        while self._due() and not refinement.is_exhausted:
            sure = Sure(reach := self._reach(refinement), refinement.ways, refinement.sure)
            if not (ranking := None if only_wins else lookout.ranking(reach.model.shown)):
                refinement.sure = sure  # it supposes nothing, so it is of use even if it is cut short
            sure.work_back(ranking, refinement.route.places)
            refinement.sure, is_loose = sure, bool(refinement.loose)
            doubtful, needs = sure.doubts(refinement.step)
            if needs:
                self._clear(reach, doubtful, self._prover.seen, traces_back=False)
            elif only_wins:
                self._judge_slips(lookout, reach, sure, doubtful, traces_back=is_loose)
            else:
                self._clear(reach, doubtful, self._prover.seen, traces_back=is_loose)
                if refinement.is_close and self._due():
                    self._luring.into_the_lost(lookout, reach, doubtful, self._hope(reach, sure))
                    self._luring.into_locked_rooms(lookout, reach, doubtful)
            if self._due():
                refinement.advance(needs, at_any_cost=not only_wins)
        if self._due():  # what is in doubt may hang on the tallies
            self._prover.note(self._record.name, refinement.model.chosen | lookout.sketch.agents.tallies)

    def _by_cornering(self, refinement: Refinement) -> None:
        if not self._scout.is_small:
            Cornering(self._snaring, refinement.lookout).run()

    def _by_games(self, refinement: Refinement) -> None:
        if not self._scout.is_small:
            self._snaring.among_careless_games(refinement.lookout)

    def _by_stages(self, other: Refinement) -> None:
        menu = other.lookout.sketch.where_to
        if not other.route.gains or not menu or other.is_exhausted:  # they only keep the diagrams small
            return
        refinement, lookout = other.afresh_and_loosely(), other.lookout
        refinement.show(lookout.sketch.map)  # a stage is told by where the group is bound for
        staging = Staging(lookout.sketch, menu, refinement.route.gains, partial(self._pairs, lookout))
        while True:
            sure = Sure(reach := self._reach(refinement), refinement.ways, None)
            sure.by_stages(staging)
            if staging.gap.satisfiable():
                self._luring.into_the_gaps(lookout, reach, {staging.menu: staging.gap})
                return
            doubtful, needs = sure.doubts()
            if not needs:
                self._clear(reach, doubtful, self._prover.seen, traces_back=True)
                return
            refinement.show(needs)

    def _pairs(self, lookout: Lookout) -> Pairs | None:
        pairs = None
        with self._prover.trying(), self._scout.glance():
            pairs = lookout.pairs(self._prover.seatings, self._trouble)
        if pairs:
            self._scout.challenge(pairs.bound().foresees, self._due(), self._trouble)
        return pairs

    def _route(self, lookout: Lookout) -> Route:
        """Unless time runs out by itself. What it needs would else be found out one link at a time."""
        record = self._record
        if not record.only_wins:
            if deadline := self._deadline(lookout):
                return Route(deadline, exact=deadline)
            if lookout.clockwork(with_the_countdown=True):
                return Route()
        route = lookout.route(self._snaring.runs.winning(self._due()[0]), record.is_out, record.way_out)
        return route._replace(variables=route.variables | lookout.sketch.run)

    def _deadline(self, lookout: Lookout) -> Variables:
        """What only the table changes, in a game in which nobody does anything; unless time alone ends it."""
        if not lookout.graph.countdown or lookout.is_ended_by_the_countdown():
            return NONE
        start = ideal(self._prover.games, self._prover.start(self._due()[0]), only_wins=False)
        *_, line = start, *self._scout.idled(start, lambda line: False, is_real=False)
        own = lookout.changeable.difference(*(some for by, some in lookout.sketch.changed_by.items() if by))
        changed = [one for one in own if one.observe and one.observe(line.state) != one.initial]
        return frozenset(changed) if len(changed) <= _FEW else NONE

    def _hope(self, reach: Reach, sure: Sure) -> dict[Target, Set]:
        record, model = self._record, reach.model
        idle = {post: states & model.idle(post) for post, states in sure.states.items() if post.is_fresh}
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
        self._clear(reach, slips, self._seen_within(reach, sure), traces_back=traces_back)
        if self._due():
            later = reach.after(slips, _UNFATED)
            self._luring.into_the_lost(
                lookout, reach, {at: one & later[at] for at, one in doubtful.items()}, hope
            )

    def _seen_within(self, reach: Reach, sure: Sure) -> list[Line]:
        """The points of games from which a way out is said to be sure."""
        placed = ((line, position_of(reach.model.sketch, line.state)) for line in self._prover.seen)
        return [line for line, at in placed if at and not at.jobs and reach.has(sure.states[at.post], at)]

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
        self._scout.challenge(reach.foresees, safe, self._trouble)
        challenge_ways_out(prover.games, play, safe, seen, prover.rng, only_wins=self._record.only_wins)
        self._record.results.update(dict.fromkeys(safe))
