"""Settle what the sketch can of whether players can get stuck, for the parties of one size."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, count, islice

from ...runtime import State
from ...runtime.common.endings import Ending
from ...runtime.kernel.flows import Flow
from .blaming import Blame, Insight, blame
from .challenge import challenge_ways_out, ideal
from .diagrams.space import Relation, Set, minus
from .games.lines import Goal, Line, is_at_a_menu, is_quiet, start_of_the_last_run
from .games.ways_out import WaysOut
from .goals import is_a_fault, is_a_win
from .lookout import Lookout, Prospects, Snare
from .prover import Result
from .questions import Seating
from .scouting import GoalSearch, by_party
from .sketch.legs import Post, Target
from .sketch.positions import Position, position_of
from .sketch.reach import Reach, SketchModel, Terms
from .sketch.sure import Sure
from .sketch.threads import Arc
from .sketch.ways import Ways
from .tracing.outline import NONE
from .tracing.probe import ALWAYS
from .tracing.program import Halt
from .tracing.tracer import Beyond
from .trapping import surely

_NEARBY = 200  # states that are tried on the way to a menu, where the sketch can tell
_CANDIDATES = 3  # traps that turn out to be excused, before it stops looking among the games
_WIDE = 8  # values of a variable, above which it is at first not followed step by step
_FIRST_STEP = 2  # variables that are shown after the first round. It doubles with each
_MODEST_ROUNDS, _MODEST_STEP = 20, 30  # after so many rounds, or variables at once, all that matters is shown

_SAMPLE = 150  # of the points that games have come to
_ANY_GAME = Terms(guessing=True, restarting=True)

IsLost = Callable[[Position], bool]


class Sweep:
    """If `only_wins` count as ways out, a trap that a `fateful` block has sprung is none."""

    def __init__(
        self,
        scout: GoalSearch,
        wins: Mapping[Seating, Result],
        results: dict[Seating, Result],
        blames: list[Blame],
        *,
        only_wins: bool,
    ) -> None:
        self._scout, self._prover, self._games = scout, scout.prover, scout.games
        self._results, self._only_wins, self._name = results, only_wins, "doom" if only_wins else "softlock"
        self._way_out, self._trouble = Terms(sparing=only_wins), Terms(True, True, only_wins)
        self._blames, self._wins = blames, wins
        self._prospects = cache(lambda lookout: Prospects(lookout, self._is_out, self._way_out))

    def _due(self) -> list[Seating]:
        return [seating for seating in self._prover.seatings if seating not in self._results]

    def _is_out(self, target: Target) -> bool:
        return is_a_win(target) if self._only_wins else isinstance(target, Ending)

    # Games

    def among_games(self) -> None:
        """Those that have been played for other goals; and, for what costs the win, slips beside one."""
        if not self._due() or not (lookout := self._scout.lookout):
            return
        prover, prospects = self._prover, self._prospects(lookout)
        prover.memory.work_on(self._name)
        self._like_the_last(lookout, prospects)
        played = (*self._games.novel, *prover.seen[:_SAMPLE])
        own = (line for line in played if line.state.seats in prover.seatings)
        self._try(lookout, chain(self._blunders(lookout) if self._only_wins else (), own))

    def _try(self, lookout: Lookout, lines: Iterable[Line]) -> None:
        prospects, tries, deeds = self._prospects(lookout), _CANDIDATES, self._scout.deeds(self._trouble)
        for line in lines:
            if line.state.seats in self._results:
                continue
            at_rest = line if position_of(lookout.sketch, line.state) else deeds.standing_by(line)
            tests = prospects.seems_stuck, prospects.is_stuck
            if at_rest and all(self._is_lost(lookout, test, at_rest) for test in tests):
                tries -= not self._spring(lookout, prospects, prospects.is_stuck, at_rest)
                self._like_the_last(lookout, prospects)
                if not tries or not self._due():
                    return

    def _hopeful_steps(self, seating: Seating) -> Iterator[Line]:
        """Those of the run in which the seating wins, or else only its start."""
        start, win = self._prover.start(seating), self._wins.get(seating)
        moves = win.moves() if type(win) is Line else []
        return islice(self._games.replayed(start, moves), start_of_the_last_run(moves), None)

    def _blunders(self, lookout: Lookout) -> Iterator[Line]:
        prospects = self._prospects(lookout)
        goal = partial(self._is_lost, lookout, prospects.is_stuck)
        for line in chain(*map(self._hopeful_steps, self._due()[:1])):
            for snare in prospects.blunders(line.state) if is_quiet(line.state) else ():
                found = self._into(lookout, snare, line, goal)
                if found and not (self._only_wins and self._games.link.fateful & self._ran(line, found)):
                    yield found

    def _ran(self, start: Line, end: Line) -> set[Flow]:
        """In the deed with which a game ends."""
        steps = list(self._games.replayed(start, end.moves()[len(start.moves()) :]))
        last = max(
            (at for at, one in enumerate(steps[:-1]) if is_at_a_menu(one.state) and is_quiet(one.state)),
            default=0,
        )
        return {flow for one in steps[last + 1 :] for flow in one.ran}

    def _into(self, lookout: Lookout, snare: Snare, start: Line, goal: Goal, name: str = "") -> Line | None:
        steps = snare.steps(lookout.sketch)
        return self._scout.pursue(
            start, goal, lambda target: False, _ANY_GAME, more=steps, by=lookout, name=name
        )

    def _like_the_last(self, lookout: Lookout, prospects: Prospects) -> None:
        """Lead the other seatings into the latest trap."""
        goal, failures = partial(self._is_lost, lookout, prospects.is_stuck), 0
        for seating in self._due():
            snare = self._prover.memory.snares.get(self._name)
            if snare and failures < _CANDIDATES and seating not in self._results:
                start = self._prover.start(seating)
                line = self._prover.repertoire.performed(self._name, start, goal) or self._into(
                    lookout,
                    snare,
                    next(self._hopeful_steps(seating)) if self._only_wins else start,
                    goal,
                    self._name,
                )
                failures += not (line and self._spring(lookout, prospects, prospects.is_stuck, line))

    def _is_lost(self, lookout: Lookout, is_lost: IsLost, line: Line) -> bool:
        if line.state.outcome:
            return WaysOut(self._games, lambda state: None, 0, only_wins=self._only_wins).is_stuck(line.state)
        position = position_of(lookout.sketch, line.state)
        return position is not None and is_lost(position)

    def _spring(self, lookout: Lookout, prospects: Prospects, is_lost: IsLost, line: Line) -> bool:
        """Keep the game, and play it after for the other seatings. Returns whether it is a trap at all."""
        prover, goal = self._prover, partial(self._is_lost, lookout, is_lost)
        steps = self._from_menu_to_menu(lookout, goal, line)
        if self._is_excused(steps):
            return False
        if not self._only_wins:  # else it might drop what had made a win possible
            steps = self._from_menu_to_menu(lookout, goal, prover.shortened(steps[-1], goal))

        def judge(state: State) -> bool | None:
            position = position_of(lookout.sketch, state)
            return position and not is_lost(position)

        is_stuck = surely(WaysOut(self._games, judge, _NEARBY, only_wins=self._only_wins).is_stuck)
        first = next((one for one in steps[:-1] if is_stuck(one.state)), steps[-1])
        insight = Insight(lookout.sketch.outline, prospects.indices, prospects.ahead)
        self._blames.append(found := blame(prover, first, insight, only_wins=self._only_wins))
        self._results[line.state.seats] = found.line
        prover.repertoire.learn(self._name, steps[-1])
        if snare := prospects.snare_of(steps[-1].state):
            prover.memory.snares[self._name] = snare
        for seating in self._due():
            if other := prover.repertoire.performed(self._name, prover.start(seating), goal, most=1):
                self._results[seating] = other
                self._blames.append(found._replace(line=other))
        return True

    def _from_menu_to_menu(self, lookout: Lookout, is_lost: Goal, line: Line) -> list[Line]:
        """The steps from the last menu at which the game is not known to be lost to the next one."""
        moves = line.moves()
        steps = list(self._games.replayed(self._prover.start(line.state.seats), moves))
        run = start_of_the_last_run(moves)
        menus = [at for at in range(run, len(steps) - 1) if position_of(lookout.sketch, steps[at].state)]
        first = bisect(menus, False, key=lambda at: is_lost(steps[at]))
        return steps[menus[first - 1] if first else run : [*menus, len(steps) - 1][first] + 1]

    def _is_excused(self, steps: Sequence[Line]) -> bool:
        """Also if the win may have been out of reach before, where the sketch cannot tell."""
        fateful = self._games.link.fateful
        if not self._only_wins:
            return False
        if len(steps) == 1:  # no step has cost it, as where it takes another run
            return True
        if any(not fateful.isdisjoint(step.ran) for step in steps[1:]):
            return True
        start = ideal(self._games, steps[0], only_wins=True)
        return not self._play_a_way_out(
            start, lambda line: bool(line.state.outcome and line.state.outcome.won)
        )

    def _play_a_way_out(self, start: Line, goal: Goal) -> Line | None:
        return self._scout.pursue(start, goal, self._is_out, self._way_out, is_real=False)

    # The diagrams

    def by_diagrams(self) -> None:
        for lookout in self._scout.lookouts() if self._due() else ():
            with self._prover.trying():
                self._refine(lookout)
            if not self._due():
                return

    def _refine(self, lookout: Lookout) -> None:
        """Show ever more variables, until each party is safe or has a trap."""
        sketch, prover = lookout.sketch, self._prover
        ways, known = Ways(sketch, only_wins=self._only_wins), prover.memory.shown.get(self._name, ())
        model = SketchModel(sketch, frozenset(one for one in sketch.story if one.family in known))
        wide = frozenset(one for one in sketch.story - sketch.map if len(one.values) > _WIDE)
        sure, widenings = None, 0
        for rounds in count():
            prover.note(self._name, model.chosen)
            loose = wide & model.shown
            reach = Reach(
                model, self._due(), self._trouble, lookout.loosely(loose, self._due(), self._trouble)
            )
            sure = Sure(reach, ways, sure)
            doubtful, needs = sure.doubts(_FIRST_STEP << rounds)
            if self._only_wins and doubtful and not needs:
                doubtful = self._by_a_step(reach, doubtful)
            self._clear(reach, sketch.space.union([*doubtful.values(), *reach.origins(self._is_trouble)]))
            if not self._due():
                return
            if not needs:
                self._look_for_traps(lookout, reach, doubtful)
                if loose and self._due():
                    wide = NONE
                    continue
            model = model.showing(needs) if needs else model.widened(widenings := 2 * widenings or 1) or model
            if rounds >= _MODEST_ROUNDS or len(needs) >= _MODEST_STEP:
                model = model.widened(len(sketch.story)) or model
            if not self._due() or model is reach.model:
                return

    def _hope(self, reach: Reach) -> dict[Target, Set]:
        return reach.hope(lambda target: self._is_out(target) or type(target) is Beyond, self._way_out)

    def _by_a_step(self, reach: Reach, doubtful: dict[Post, Set]) -> dict[Post, Set]:
        """Those that can follow a hopeful state, without a `fateful` block and without starting over."""
        later = reach.after(self._hope(reach), Terms(guessing=True, sparing=ALWAYS))
        return {post: states & later[post] for post, states in doubtful.items()}

    def _is_trouble(self, target: Target) -> bool:
        return type(target) is Beyond or is_a_fault(target) or self._is_a_dead_end(target)

    def _clear(self, reach: Reach, troubles: Set) -> None:
        """Those parties are safe that have no share in the troubles."""
        prover, sketch = self._prover, reach.model.sketch
        safe = [
            one
            for orders in by_party(self._due())
            if not sketch.has_party(troubles, orders[0])
            for one in orders
        ]
        self._scout.challenge(reach.foresees, safe, self._trouble)
        challenge_ways_out(
            self._games, self._play_a_way_out, safe, prover.seen, prover.rng, only_wins=self._only_wins
        )
        self._results.update(dict.fromkeys(safe))

    def _look_for_traps(self, lookout: Lookout, reach: Reach, doubtful: dict[Post, Set]) -> None:
        """Among the states from which the model has no way out at all; or else among the doubtful ones."""
        model, space = reach.model, reach.space
        hope = self._hope(reach)
        prospects = self._prospects(lookout)

        def is_lost(position: Position) -> bool:
            is_known = not position.jobs and reach.has(reach.states[position.post], position)
            return (is_known and not reach.has(hope[position.post], position)) or prospects.is_stuck(position)

        at_menus = {post: model.quiet(post, states) for post, states in doubtful.items() if post.is_fresh}
        lost = {post: minus(states, model.quiet(post, hope[post])) for post, states in at_menus.items()}
        self._try(lookout, self._snared(lookout, model, lost))
        for targets in (lost, at_menus):
            steps = [
                Arc(
                    post,
                    Halt.DEAD_END,
                    model.sketch.agents.possibly(Relation(states, NONE, model.visible - model.sketch.jobs)),
                )
                for post, states in targets.items()
                if states.satisfiable()
            ]
            troubles = space.union([*targets.values(), *reach.origins(self._is_a_dead_end)])
            for line in self._candidates(lookout, troubles, partial(self._is_lost, lookout, is_lost), steps):
                if not line or not self._spring(lookout, prospects, is_lost, line):
                    break

    def _snared(self, lookout: Lookout, model: SketchModel, lost: Mapping[Post, Set]) -> Iterator[Line]:
        """A plan finds its way to the essence of a lost state far better than to the whole set."""
        prospects, visible = self._prospects(lookout), model.visible - lookout.sketch.jobs
        goal = partial(self._is_lost, lookout, prospects.is_stuck)
        if any(states.satisfiable() for states in lost.values()) and not self._only_wins:
            yield from self._blunders(lookout)
        for seating in self._due()[:1]:
            party = lookout.sketch.start([seating], NONE)
            own = ((post, states & party) for post, states in lost.items())
            snares = (
                prospects.snare_among(post, states, visible) for post, states in own if states.satisfiable()
            )
            for snare in filter(None, islice(snares, _CANDIDATES)):
                yield from filter(None, [self._into(lookout, snare, self._prover.start(seating), goal)])

    def _is_a_dead_end(self, target: Target) -> bool:
        return target is Halt.DEAD_END and not self._only_wins

    def _candidates(
        self, lookout: Lookout, troubles: Set, goal: Goal, steps: Sequence[Arc]
    ) -> Iterator[Line | None]:
        """A game for each seating that is still due, if one is found."""
        start = self._prover.start
        for seating in self._due():
            if seating not in self._results and lookout.sketch.has_party(troubles, seating):
                yield self._scout.pursue(
                    start(seating),
                    goal,
                    self._is_a_dead_end,
                    _ANY_GAME,
                    more=steps,
                    by=lookout,
                    name=self._name,
                )
