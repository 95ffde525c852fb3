"""Settle what the sketch can of whether a game comes to a goal."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from enum import Enum
from functools import cache, partial
from itertools import groupby, islice
from math import inf
from operator import is_

from .challenge import Foresees, challenge_reach
from .games.deeds import Deeds
from .games.lines import Goal, Line, has_won
from .goals import WIN, Query
from .lookout import Lookout
from .marks import Mark
from .planning.descent import Descent
from .planning.outcomes import Idling, Outcomes
from .planning.planner import EFFORT, GREAT_EFFORT, Planner
from .planning.problem import Plan
from .planning.pursuit import Pursuit
from .planning.rehearsing import Rehearsals
from .prover import Prover, Result
from .questions import Seating
from .sketch.reach import Bound, Reach, SketchModel, Terms
from .sketch.relaxed import Wanted
from .sketch.rooms import Sketch
from .sketch.spreading import TangledError
from .sketch.threads import Arc
from .tracing.values import Detail

Due = Callable[[], Sequence[Seating]]  # those that are still to be settled

_ROUGH, _USUAL = Detail(small_deck=100, follows_tallies=False), Detail()
_CLOSE = Detail(steps=8, small_counter=2_000, follows_checks=True, follows_tallies=False)
_CLOSEST = _CLOSE._replace(follows_tallies=True)
ANY_GAME = Terms(guessing=True, restarting=True)
_SMALL = 40  # marks
_GLANCE, _MARKS_A_SECOND = 2.0, 150  # seconds, or more in a very long mission
_SLIGHT, _MODEST = 2e3, 2e4  # nodes in a set of states, beyond which pairs, and other ways, are tried first
_FIRST_EFFORT = 5_000  # estimates for the wins of one size of party that come before the other questions
_FIRST_GLANCES = 3  # for one of those
_PLANS = 4  # that are kept for one goal
_SCRIPTS = 2  # whole ones that are tried for a seating, before it plays round by round
_FAILURES, _FIRST_FAILURES = 3, 2  # of games, in all and before any success; then the diagrams are asked


class Depth(Enum):
    """How far the diagrams go to rule a goal out."""

    QUICK, SLIGHT, MODEST, FULL = range(4)


def by_size(seatings: Iterable[Seating]) -> list[list[Seating]]:
    return [list(some) for _, some in groupby(seatings, len)]


def by_party(seatings: Iterable[Seating]) -> list[list[Seating]]:
    return [list(orders) for _, orders in groupby(seatings, frozenset)]


def _keep(plan: Plan, latest: deque[Plan]) -> None:
    """In place of one that has the same deeds."""
    labels = [one.step.label for one in plan]
    for alike in [one for one in latest if [planned.step.label for planned in one] == labels]:
        latest.remove(alike)
    latest.appendleft(plan)


class GoalSearch:
    def __init__(self, prover: Prover) -> None:
        self.prover, self.games = prover, prover.games
        self._lookout = cache(self._trace)
        house = self.games.link.mission.house
        self._has_served = _ROUGH if house.has("boost") or house.resolution else _CLOSE
        self._plans = defaultdict[tuple[Lookout, str], deque[Plan]](lambda: deque(maxlen=_PLANS))
        self._rehearsals = defaultdict[tuple[Lookout, str], Rehearsals](lambda: Rehearsals(prover.games))
        self._too_large = defaultdict[int, frozenset[str]](frozenset)  # decks, for each size that is followed
        self._work = 0  # of all its planning, in estimates

    def _trace(self, detail: Detail) -> Lookout | None:
        games, memory = self.games, self.prover.memory
        if detail.follows_tallies and not (self.lookout and self.lookout.sketch.agents.blurs):
            return None  # it would be the same
        sizes = sorted({*map(len, self.prover.seatings)})
        with self.prover.trying():
            own = detail._replace(unfollowed=memory.unfollowed | self._too_large[detail.small_deck])
            sketch = Sketch(games.link, sizes, own, games.unseen.values(), games.budget)
            if not sketch.decks_too_large:
                return Lookout(sketch, memory.awkward)
            self._too_large[detail.small_deck] |= sketch.decks_too_large
            return self._trace(detail)
        return None

    @property
    def lookout(self) -> Lookout | None:
        return self._lookout(_ROUGH)

    @property
    def is_small(self) -> bool:
        """Then the full model is within reach, and a better next step than a close sketch."""
        return len(self.games.link.marks) <= _SMALL

    def glance(self, times: float = 1) -> AbstractContextManager[None]:
        """For a way to an answer that is either quick or very slow. It is given up after a short while."""
        seconds = max(_GLANCE, len(self.games.link.marks) / _MARKS_A_SECOND)
        return self.games.budget.given_up_after(times * seconds)

    def _details(self) -> Sequence[Detail]:
        return (_ROUGH, _USUAL) if self.is_small else (_ROUGH, _CLOSE, _CLOSEST)

    def lookouts(self) -> Iterator[Lookout]:
        """With ever more detail."""
        return filter(None, map(self._lookout, self._details()))

    # Games

    def deeds(self, terms: Terms, *, is_real: bool = True) -> Deeds:
        return Deeds(self.games, self.prover.story, guesses=terms.guessing, is_real=is_real)

    def pursue(
        self,
        start: Line,
        goal: Goal,
        is_wanted: Wanted,
        terms: Terms,
        *,
        more: Sequence[Arc] = (),
        by: Lookout | None = None,
        is_real: bool = True,
        name: str = "",
        effort: int = EFFORT,
        within: Reach | None = None,
    ) -> Line | None:
        """`more` has steps that the sketch does not know. The plan is kept for the next of that `name`.

        If it is `within` a reach, it plans by that.
        """
        if not (lookout := by or self.lookout):
            return None
        problem, is_to_win = lookout.problem(is_wanted, terms, more), goal is has_won and bool(name)
        memory = self.prover.memory
        risks = cache(partial(lookout.handling.risks, start.state))
        planner = Planner(
            problem,
            effort,
            risks,
            manner=memory.manner if is_to_win else None,
            descent=Descent(problem, within) if within else None,
        )
        pursuit = Pursuit(
            self.deeds(terms, is_real=is_real), lookout.handling, planner, goal, self.prover.rng
        )
        if name:
            line = pursuit.play(start, self._plans[lookout, name], self._rehearsals[lookout, name])
        else:
            line = pursuit.play(start)
        memory.manner = planner.manner if is_to_win else memory.manner
        self._work += problem.work
        problem.forget()
        if name and pursuit.plan:
            _keep(pursuit.plan, self._plans[lookout, name])
        self.prover.seen += pursuit.seen if is_real else ()
        return line

    def idle(
        self, start: Line, goal: Goal, manner: Idling = Idling.IN_ONE_PLACE, *, is_real: bool = True
    ) -> Line | None:
        """Let time run out."""
        if not (lookout := self.lookout):
            return None
        deeds = self.deeds(Terms(), is_real=is_real)
        return Outcomes(deeds, lookout.handling, lookout.graph, Terms(), goal, self.prover.rng).idle(
            start, goal, manner
        )

    def idled(
        self, start: Line, is_over: Goal, manner: Idling = Idling.IN_ONE_PLACE, *, is_real: bool = True
    ) -> list[Line]:
        """Each point of such a game, also if it never comes to be over."""
        points = list[Line]()

        def is_the_last(line: Line) -> bool:
            points.append(line)
            return bool(line.state.outcome) or is_over(line)

        self.idle(start, is_the_last, manner, is_real=is_real)
        return points

    def look_for(
        self, question: Query, results: dict[Seating, Result], *, one_is_enough: bool, is_patient: bool = True
    ) -> None:
        """Puts in the results for which it finds a game. Unless it `is_patient`, it soon stops planning."""
        self.prover.memory.work_on(question.name)
        sizes = by_size(one for one in self.prover.seatings if one not in results)
        for due in sizes:
            for line in self._games_for(question, due, is_patient) if self._may_reach(due, question) else ():
                results[line.state.seats] = line
                if line.state.seats == self.prover.seatings[0]:  # the first win is worth telling at once
                    self.prover.memory.work_on(question.name)
                if one_is_enough:
                    return
            if not is_patient and (one_is_enough or (self._work > _FIRST_EFFORT // 2 and not results)):
                return

    def _games_for(self, question: Query, due: Sequence[Seating], is_patient: bool) -> Iterator[Line]:
        """For parties of one size."""
        prover, repertoire, (name, goal, *_) = self.prover, self.prover.repertoire, question
        size, failures, self._work = len(due[0]), 0, 0
        for orders in by_party(due):
            is_hopeful = failures < (_FAILURES if repertoire.knows(name, size) else _FIRST_FAILURES)
            for seating in orders:
                is_hopeful &= is_patient or (not failures and self._work < _FIRST_EFFORT)
                line = None
                if repertoire.knows(name, size):
                    line = repertoire.performed(name, prover.start(seating), goal, _SCRIPTS)
                if not line and is_hopeful and (is_hopeful := self._may_reach([seating], question)):
                    is_urgent, found = is_patient or not repertoire.knows(name, len(prover.seatings[0])), None
                    effort = GREAT_EFFORT if question is WIN and is_urgent else EFFORT
                    with self.glance(inf if is_patient else _FIRST_GLANCES):
                        found = self._pursue_closely(prover.start(seating), question, effort)
                    line = found and prover.polished(name, found, goal)
                    is_hopeful, failures = bool(line), failures + (not line)
                if line:
                    yield line

    def _pursue_closely(self, start: Line, question: Query, effort: int) -> Line | None:
        """Where a win needs what makes a check passable, only a closer sketch knows of it."""
        name, goal, _, _, is_wanted = question
        details = [one for one in self._details() if one == _ROUGH or (question is WIN and one == _CLOSE)]
        for detail in sorted(details, key=lambda one: one != self._has_served):
            lookout, played = self._lookout(detail), len(self.prover.seen)
            if line := lookout and self.pursue(
                start, goal, is_wanted, question.terms, by=lookout, name=name, effort=effort
            ):
                self._has_served = detail
                return line
            if played == len(self.prover.seen):  # there was not even a plan
                break
        return None

    def _may_reach(self, seatings: Sequence[Seating], question: Query) -> bool:
        closure = self.lookout and self.lookout.closure(seatings, question.terms)
        return bool(closure and any(map(question.is_wanted, closure.reached)))

    # The diagrams

    def settle(self, question: Query, results: dict[Seating, Result], starts: Iterable[Line] = ()) -> None:
        """With modest effort, where one game is enough. What a writer expects is tried first.

        The `starts` are games that no plan would come to.
        """
        if question.is_hoped_for:
            self.look_for(question, results, one_is_enough=True, is_patient=False)
        if not any(results.values()):
            self.rule_out(question, results, Depth.SLIGHT)
        if not any(results.values()):
            self.look_for(question, results, one_is_enough=True)
        for start in starts if self.prover.seatings[0] not in results and not any(results.values()) else ():
            if line := self.pursue(start, question.goal, question.is_wanted, question.terms):
                results[line.state.seats] = line
                break
        if not any(results.values()):
            self.rule_out(question, results, Depth.MODEST)

    def rule_out(self, question: Query, results: dict[Seating, Result], depth: Depth) -> None:
        """Fills in the results for which no game comes to the goal."""

        def due() -> list[Seating]:
            return [one for one in self.prover.seatings if one not in results]

        for bound in self._bounds(question.name, due, question.is_wanted, question.terms, depth):
            parties = (
                orders for orders in by_party(due()) if not bound.may_come_to(question.is_wanted, orders)
            )
            ruled_out = [seating for orders in parties for seating in orders]
            self.challenge(bound.foresees, ruled_out, question.terms)
            results.update(dict.fromkeys(ruled_out))

    def out_of_reach(self, marks: Iterable[Mark], depth: Depth) -> Iterator[Mark]:
        """Those of the marks to which no game comes."""
        left, seatings = dict.fromkeys(marks), self.prover.seatings
        for bound in self._bounds(
            "marks", lambda: seatings if left else [], left.__contains__, ANY_GAME, depth
        ):
            if lost := [one for one in left if not bound.may_come_to(partial(is_, one), seatings)]:
                self.challenge(bound.foresees, seatings, ANY_GAME)
                for mark in lost:
                    del left[mark]
                    yield mark

    def _bounds(self, name: str, due: Due, is_sought: Wanted, terms: Terms, depth: Depth) -> Iterator[Bound]:
        """Ever closer ones, for as long as any seating is due."""
        if depth is Depth.QUICK:
            yield from self._quick_bounds(self.lookout, due, terms)
            return
        searches = [self._search(detail, name, due, is_sought, terms, depth) for detail in self._details()]
        for search in [*searches, *searches] if depth is Depth.FULL else searches[:1]:
            with self.prover.trying():
                for bound in search if due() else ():
                    if bound is None:
                        break
                    yield bound

    def _quick_bounds(self, lookout: Lookout | None, due: Due, terms: Terms) -> Iterator[Bound]:
        if lookout and due():
            yield lookout.bound(due(), terms)
        with self.prover.trying():
            if lookout and due():
                yield lookout.pairs(self.prover.seatings, terms).bound()

    def _search(
        self, detail: Detail, name: str, due: Due, is_sought: Wanted, terms: Terms, depth: Depth
    ) -> Iterator[Bound | None]:
        """It pauses with `None` where it grows costly."""
        if not (lookout := self._lookout(detail)):
            return
        closure_and_pairs = self._quick_bounds(lookout, due, terms)
        yield from islice(closure_and_pairs, 1)
        sketch, times, most_nodes = lookout.sketch, 1, _SLIGHT
        model: SketchModel | None = SketchModel(sketch, frozenset(), is_sought)
        while model and due():
            self.prover.note(name, model.chosen)
            try:
                yield Reach(model, due(), terms, most_nodes=most_nodes).bound()
            except TangledError:
                if depth is Depth.SLIGHT:
                    return
                yield from closure_and_pairs if most_nodes == _SLIGHT else [None]
                most_nodes = _MODEST if most_nodes == _SLIGHT else inf
                continue
            if model.chosen and not model.chosen >= sketch.map:  # it is cheap, and tells much
                model = model.showing(sketch.map)
            elif due():
                model = model.widened(times, but=sketch.wide) or model.widened()
                times *= 1 if most_nodes < inf else 2
        yield from () if depth is Depth.SLIGHT else closure_and_pairs

    def challenge(self, foresees: Foresees, seatings: Sequence[Seating], terms: Terms) -> None:
        prover = self.prover
        challenge_reach(self.games, foresees, seatings, prover.seen, prover.rng, is_fair=not terms.guessing)
