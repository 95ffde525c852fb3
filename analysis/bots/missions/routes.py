"""Find a way to win by trying errands out on copies of the game, with the luck that each one needs.

A climb takes any errand that brings the story something new or stocks up on what prices ask for, until it
wins or can get no further. The winning errands are then cut down to those that the win needs.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple, TypeAlias

from ....runtime import ContentError, Move, State
from ....runtime.missions.agents import present
from ....runtime.missions.attempts import FateDraw
from ....runtime.missions.locations import here, the_map
from ...house_luck import is_house_luck, luckiest
from .. import bot_move, make_bots
from . import tactics
from .errands import AIM, ANYONE, Errand, Runner, destination, is_at
from .story import Fact, replenish, story_of

Route: TypeAlias = tuple[Errand, ...]

_LONGEST_ERRAND = 300  # in moves
_QUICKLY, _THOROUGHLY = 8, 40  # how many ways through one errand are tried
_PATIENCE = 12  # errands in a row that bring nothing but another arrangement; each climb has this much more
_AIMS_VARIED = 2  # the first checks of an errand are tried with each result
_CLIMBS_IN_VAIN = 12
_CLIMBS_WITHOUT_GIFTS, _GIFTS_TRIED = 3, 3
_SUSPECTED = 0.3  # the share of what a failed climb gained that the next puts off
_COST_OF_A_MOVE_WITHIN = 50  # in moves of a mission
_MOST_REPEATS, _WORTH_AN_ERRAND = 10, 0.2  # the second is in wealth
_MOST_RUNS = 10
_START_OVER = Errand("", Move(ANYONE, "start_over"))


class Habits(NamedTuple):
    """How a mission asks to be played."""

    has_runs: bool = False  # something carries over from one run to the next
    runs_differ: bool = False  # its story asks which run it is
    counts_crystals: bool = False  # its story asks about them, so a search may not put them back


class Tried(NamedTuple):
    """Errands as they went, and the state after them."""

    errands: Route
    state: State


class _Progress(NamedTuple):
    """What one run has come to so far."""

    facts: set[Fact]
    arrangements: set[object]
    places: set[str]


class OutOfMovesError(Exception):
    pass


class Scout:
    wants_to_win = True  # otherwise an ending is only in the way

    def __init__(self, rng: Random, habits: Habits) -> None:
        self.rng, self.habits = rng, habits
        self.moves_left = 0  # it gives up when it has tried so many
        self._suspects: set[Fact] = set()  # what may have spoilt the last climb
        self._climbs = 0

    def route_from(self, start: State) -> Route | None:
        """`None` is no proof that there is none."""
        route: Route = ()
        for step in self.steps_from(start):
            route = route + step.errands if step.errands else ()
            if step.state.outcome and step.state.outcome.won:
                return route
        return None

    def steps_from(self, start: State) -> Iterator[Tried]:
        """One climb after another, each begun by a step without errands, while they find anything new."""
        story, reached, in_vain = story_of(start.content), set[object](), 0
        with suppress(OutOfMovesError):
            while in_vain < _CLIMBS_IN_VAIN:
                in_vain += 1
                yield Tried((), start)
                for step in self._climb(start):
                    if (key := story.key(step.state)) not in reached:
                        reached.add(key)
                        in_vain = 0
                    yield step

    def _climb(self, state: State) -> Iterator[Tried]:
        self._climbs += 1
        gained: set[Fact] = set()
        for run in range(_MOST_RUNS if self.habits.has_runs else 1):
            if run:
                if not (step := self.run(state, _START_OVER, self.rng)[0]):
                    break
                yield step
                state = step.state
            for step in self._one_run(state, gained):
                yield step
                state = step.state
            if state.outcome and state.outcome.won:
                return
        self._suspects = {fact for fact in sorted(gained, key=repr) if self.rng.random() < _SUSPECTED}

    def _one_run(self, state: State, gained: set[Fact]) -> Iterator[Tried]:
        story = story_of(state.content)
        progress = _Progress({Fact(index, 0) for index in story.things}, {story.key(state)}, set())
        idle = 0
        while idle < _PATIENCE * self._climbs and not state.outcome:
            if not (step := self._next_step(state, progress)):
                return
            news = set(story.changes(state.values, step.state)) - progress.facts
            idle = 0 if story.is_advance(news) or _is_richer(step.state, state) else idle + 1
            gained |= news
            progress.facts.update(news)
            progress.arrangements.add(story.key(step.state))
            progress.places.update(errand.place for errand in step.errands)
            yield step
            state = step.state

    def _next_step(self, state: State, progress: _Progress) -> Tried | None:
        """The first errand that brings something new at no loss, or else the most promising."""
        story = story_of(state.content)
        best: tuple[tuple[float, ...], Tried] | None = None
        for is_thorough in (False, True):
            for step in self._steps(state, progress.places, is_thorough):
                outcome, place = step.state.outcome, step.errands[-1].place
                if outcome and outcome.won and self.wants_to_win:
                    return step
                changes = set(story.changes(state.values, step.state))
                news = changes - progress.facts
                is_advance = story.is_advance(news) or (
                    place not in progress.places and is_at(step.state, place)
                )
                is_trusted = not news & self._suspects
                if outcome and not (is_advance and self.habits.has_runs):
                    continue
                if is_advance and is_trusted and not outcome and not story.has_losses(changes, state.values):
                    return step
                is_richer = is_trusted and _is_richer(step.state, state)
                if is_richer and len(step.errands) == 1 and not step.errands[0].is_journey:
                    return self._again_and_again(step)
                if is_advance or is_richer or story.key(step.state) not in progress.arrangements:
                    rank = not outcome, is_advance, is_trusted, is_richer, bool(news), self.rng.random()
                    best = (rank, step) if not best or rank > best[0] else best
            if best and (all(best[0][:3]) or best[0][3]):
                break
        return best[1] if best else None

    def _again_and_again(self, step: Tried) -> Tried:
        """For as long as it makes the group richer."""
        for _ in range(_MOST_REPEATS):
            again, _runner = self.run(step.state, step.errands[-1])
            if not (again and _is_richer(again.state, step.state)):
                break
            step = Tried(step.errands + again.errands, again.state)
        return step

    def _steps(self, state: State, places: set[str], is_thorough: bool) -> Iterator[Tried]:
        """What can be done here, and then at each other place, the new ones first."""
        start, led_to = Tried((), state), set[str]()
        if destination(state):
            yield from self._there(start, destination(state), led_to, is_thorough)
        for step in self._here(state, is_thorough):
            yield from self._and_onward(step, led_to, is_thorough)
        names = [] if destination(state) else [one.name for one in the_map(state)] or [""]
        self.rng.shuffle(names)
        for name in sorted(names, key=lambda name: name in places):
            yield from self._there(start, name, led_to, is_thorough)

    def _there(self, so_far: Tried, place: str, led_to: set[str], is_thorough: bool) -> Iterator[Tried]:
        led_to.add(place)
        has_looked_round = False
        for errands, state in self.ways(so_far.state, Errand.to(place), is_thorough):
            arrival = Tried(so_far.errands + errands, state)
            yield from self._and_onward(arrival, led_to, is_thorough)
            if is_at(state, place) and not has_looked_round:
                has_looked_round = True
                for step in self._here(state, is_thorough):
                    yield from self._and_onward(
                        Tried(arrival.errands + step.errands, step.state), led_to, is_thorough
                    )

    def _and_onward(self, step: Tried, led_to: set[str], is_thorough: bool) -> Iterator[Tried]:
        """Where the story sends the group on, as in a maze, the way is followed."""
        yield step
        if (onward := destination(step.state)) and onward not in led_to and not step.state.outcome:
            yield from self._there(step, onward, led_to, is_thorough)

    def _here(self, state: State, is_thorough: bool) -> Iterator[Tried]:
        location = here(state)
        if location is None or not is_at(state, location.name):
            return
        seats = [state.seats[seat] for seat in present(state)]
        openings = [move for move in state.moves() if move.verb in ("explore", "check", "use")]
        self.rng.shuffle(openings)
        if not is_thorough:  # one agent for each
            openings = list({move[1:]: move for move in openings}.values())
        openings.sort(key=lambda move: move.verb == "use")
        errands = [Errand(location.name, move) for move in openings]
        for seat in seats if is_thorough else ():
            if tactics.gift_to(state, seat, state.moves()):
                cards = [Move(seat, "explore", (name,)) for name in location.panorama(state)]
                others = dict.fromkeys(
                    move._replace(seat=seat) for move in openings if move.verb != "explore"
                )
                errands += [Errand(location.name, move, pooled=True) for move in (*cards, *others)]
        for errand in errands:
            yield from self.ways(state, errand, is_thorough)
        if is_thorough and self.wants_to_win and self._climbs > _CLIMBS_WITHOUT_GIFTS:
            yield from self._after_a_gift(state, location.name)

    def _after_a_gift(self, state: State, place: str) -> Iterator[Tried]:
        """A card may ask for things in different hands, which pooling them never brings about."""
        gifts = [move for move in state.moves() if move.verb == "give"]
        for gift in self.rng.sample(gifts, min(len(gifts), _GIFTS_TRIED)):
            if given := self.run(state, Errand(place, gift))[0]:
                for step in self._here(given.state, is_thorough=False):
                    yield Tried(given.errands + step.errands, step.state)

    def ways(self, state: State, errand: Errand, is_thorough: bool) -> Iterator[Tried]:
        """Ways through an errand, those that differ from the first in fewest decisions first."""
        waiting: deque[tuple[Move, ...]] = deque([()])
        for _ in range(_THOROUGHLY if is_thorough else _QUICKLY):
            if not waiting:
                return
            decided = waiting.popleft()
            tried, runner = self.run(state, errand._replace(decisions=decided), self.rng)
            if tried:
                yield tried
            went_well = tried and not tried.state.outcome
            for number in range(len(decided), len(runner.made)):
                others = runner.passed_over[number]
                if others[0].verb == "read" and went_well:
                    break  # what they read on entering, they can read later
                if others[0].verb != AIM or (is_thorough and _aims(runner.made[:number]) < _AIMS_VARIED):
                    waiting.extend((*runner.made[:number], other) for other in others)

    def run(self, state: State, errand: Errand, rng: Random | None = None) -> tuple[Tried | None, Runner]:
        """Carry an errand out on a copy, if it can be begun. With `rng`, it is being tried out."""
        after = state.copy()
        if not self.habits.counts_crystals:
            replenish(after)
        runner = Runner(after, errand, rng)
        try:
            self._draw(after, runner)
            for count, move in enumerate(runner.moves()):
                after.apply(move)
                self.spend(1)
                self._draw(after, runner)
                # A game within the game is slow to play and may be lost, so the first climb does without.
                if count > _LONGEST_ERRAND or (after.stage is not after.rules and rng and self._climbs == 1):
                    return None, runner
                self._play_within(after, runner)
        except ContentError:
            return None, runner
        if not runner.has_begun and (state.outcome or not after.outcome):
            return None, runner
        gains = tuple(story_of(state.content).changes(state.values, after))
        is_lost = after.outcome is not None and not after.outcome.won
        errand = errand._replace(decisions=tuple(runner.made), gains=gains, ends_the_run=is_lost)
        return Tried((errand,), after), runner

    def _play_within(self, state: State, runner: Runner) -> None:
        while state.stage is not state.rules and not state.outcome:
            bots, rng = make_bots("purposeful", state, state.seats, ()), Random(self._climbs)
            state.seed = self._climbs
            while state.stage is not state.rules and not state.outcome:
                self.spend(_COST_OF_A_MOVE_WITHIN)
                move = state.luck() if state.awaits_chance else bot_move(state, bots, rng)
                state.apply(move or rng.choice(state.moves()))
            self._draw(state, runner)

    def _draw(self, state: State, runner: Runner) -> None:
        while state.awaits_chance and state.stage is state.rules:
            self.spend(1)
            if isinstance(next(state.questions())[0], FateDraw):
                state.apply(_fate_for(state, runner.aim))
            elif is_house_luck(state):
                self.spend(len(state.moves()))
                state.apply(luckiest(state, runner.aim))
            else:
                state.apply(runner.decide(state.moves()))
        self.look(state)

    def look(self, state: State) -> None:
        """It is shown every state on the way in which players are to move."""

    def spend(self, moves: int) -> None:
        self.moves_left -= moves
        if self.moves_left < 0:
            raise OutOfMovesError

    # A route that has been found

    def follow(self, state: State, route: Sequence[Errand]) -> Tried | None:
        """The route as it goes from here, if it wins."""
        done: Route = ()
        for errand in route:
            if not (tried := self.run(state, errand)[0]):
                return None
            done, state = done + tried.errands, tried.state
            if state.outcome and state.outcome.won:
                return Tried(done, state)
        return None

    def shortened(self, start: State, route: Route) -> Route:
        """Without what the win does not need, and with each errand left to anyone where anyone can do it."""
        try:
            length = len(route) + 1
            while len(route) < length:
                length, route = len(route), self._without_needless(start, route)
            states = self._states(start, route)
            return tuple(self._loosened(state, errand) for state, errand in zip(states, route, strict=False))
        except OutOfMovesError:
            return route

    def _states(self, state: State, route: Route) -> list[State]:
        """Before each errand."""
        states = [state]
        for errand in route[:-1]:
            tried, _ = self.run(states[-1], errand)
            states.append(tried.state if tried else states[-1])
        return states

    def _without_needless(self, start: State, route: Route) -> Route:
        """From the end backwards, so that what is left to play is short; more at once while that works."""
        states, kept, rest, stride = self._states(start, route), len(route) - 1, route[-1:], 1
        with suppress(OutOfMovesError):
            while kept:
                fewer = max(0, kept - stride)
                if shorter := self.follow(states[fewer], rest):
                    kept, rest, stride = fewer, shorter.errands, 2 * stride
                elif stride > 1:
                    stride = 1
                else:
                    kept, rest = fewer, (route[fewer], *rest)
        return route[:kept] + rest

    def _loosened(self, state: State, errand: Errand) -> Errand:
        def result(variant: Errand) -> object:
            tried, _ = self.run(state, variant)
            return tried and (tried.errands[0].gains, tried.state.outcome)

        if errand.is_journey or errand.opening.verb == "give":
            return errand
        wanted = result(errand)
        for pooled in (False, True):
            openings = (errand.opening._replace(seat=state.seats[seat]) for seat in present(state))
            if all(result(errand._replace(opening=one, pooled=pooled)) == wanted for one in openings):
                return errand._replace(opening=errand.opening._replace(seat=ANYONE), pooled=pooled)
        return errand._replace(pooled=result(errand._replace(pooled=True)) == wanted)


def _is_richer(state: State, before: State) -> bool:
    story = story_of(state.content)
    return not state.outcome and story.wealth(state) > story.wealth(before) + _WORTH_AN_ERRAND


def _aims(decisions: Sequence[Move]) -> int:
    return sum(move.verb == AIM for move in decisions)


def _fate_for(state: State, aim: tactics.Aim) -> Move:
    cards = sorted(state.moves(), key=lambda move: move.arguments)
    if aim == "critical":
        return min(cards, key=lambda move: abs(int(move.arguments[0]) - tactics.shortfall(state)))
    return cards[0] if aim == "fail" else cards[-1]
