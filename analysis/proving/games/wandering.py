"""Come by most of a mission's content cheaply, as thorough players would. What they miss is searched for."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from ....runtime.missions.agents import AWAY
from ....runtime.missions.items import REMOVED
from ....runtime.missions.locations import COVERED, OPEN
from ..diagrams.search import ONE_RUN
from ..diagrams.sets import Valuation
from ..story.actions import Action
from ..story.graph import Exit, Point
from ..story.terms import Entering, Here, Phase, Special
from ..story.tracing import Row
from .walking import Moment, Walker, onward_from

_STRETCH = 80  # actions, before another game is taken up
_SAMPLE = 40  # of the games so far, to find one that is near something wanted
_MOST_GAMES = 2_000  # that are kept to be taken up again
_GLANCES = 3  # ways through an action that are compared
_LONGEST_WAY = 400
_KINDS = {
    Phase.START: ("open",),
    Phase.REST: ("go",),
    Phase.VISIT: ("card", "answer", "check", "use", "leave"),
    Phase.TRANSITION: ("next", "use"),
}


class Lure(NamedTuple):
    """An action that may come by something wanted, and whether a game has what that takes."""

    action: Action
    is_ready: Callable[[Valuation], bool]


class _Game(NamedTuple):
    here: Here
    values: Valuation
    seen: frozenset[Any]
    taken: Counter[Action]


class Wanderer:
    """Strikes from `wanted` what its games come by."""

    def __init__(self, walker: Walker, wanted: set[Any]) -> None:
        self.walker, self.story, self.wanted = walker, walker.story, wanted
        self._rng = Random(0)
        self._games = [_Game(None, {}, frozenset(), Counter())]
        self._lures: set[Action] = set()  # the actions that may come by something wanted
        self._journeys = [one for listed in walker.actions.values() for one in listed if one.is_between]

    def follow(self, plan: Sequence[Moment]) -> None:
        """Later games may go on from any of its rounds."""
        seen: set[Any] = set()
        for moment in plan:
            seen.update(mark for row in moment.rows for mark in row.marks)
            if moment.action.kind == "next" or moment is plan[-1]:
                self._games.append(_Game(self.walker.here(moment), moment.after, frozenset(seen), Counter()))
        self.wanted -= seen

    def wander(self, hoped: Mapping[Any, Sequence[Lure]], patience: int) -> None:
        """Until it has all that is `hoped` for, or for so many stretches without anything new."""
        fruitless = 0
        while fruitless < patience:
            self.story.tracer.budget.check()
            sought = [one for mark in hoped if mark in self.wanted for one in hoped[mark]]
            if not sought:
                break
            self._lures = {one.action for one in sought}
            self._lures |= {
                self.walker.actions[action.here][0] for action in self._lures
            }  # the journey there
            count = len(self.wanted)
            self._play_on(self._game_for(self._rng.choice(sought)))
            fruitless = (fruitless + 1) * (len(self.wanted) == count)

    def _game_for(self, lure: Lure) -> _Game:
        """One that is ready for it, near it and rich, as far as a sample has any."""
        sample = self._rng.choices(self._games, k=_SAMPLE)
        if self._rng.random() < 0.7:
            sample = [one for one in sample if lure.is_ready(one.values)] or sample
        near = [one for one in sample if self._is_near(one, lure.action.here)] or sample
        return max(near[: self._rng.choice((1, 1, 4))], key=lambda one: len(one.seen))

    def _play_on(self, game: _Game) -> None:
        games = self._games
        for _ in range(_STRETCH):
            if not (later := self._go_on(game, self._rng)):
                return
            if game.here and not later.here and len(later.seen) > len(games[-1].seen) * self._rng.random():
                games.append(later)
            game = later
        games.append(game)
        while len(games) > _MOST_GAMES:
            del games[self._rng.randrange(1, len(games) // 2)]

    def _is_near(self, game: _Game, place: Here) -> bool:
        if game.here or not place:
            return game.here is place
        status = self.story.variables[place.status]
        return bool(game.values.get(status, status.initial) == OPEN)

    def _go_on(self, game: _Game, rng: Random) -> _Game | None:
        """Take the action that this game has taken least, in the most rewarding of a few ways."""
        story, values = self.story, game.values
        phase = values.get(story.phase, Phase.START)
        kinds = _KINDS.get(phase, ("enter", "card") if game.here else ())
        story.here = game.here
        options = [
            one
            for one in (self.walker.actions[game.here] if game.here else self._journeys)
            if one.kind in kinds and self._is_worth_a_try(one, values)
        ]
        if type(phase) is Entering:
            options = [
                one for one in options if not one.letter or values.get(story.holder(one.letter)) is not None
            ]
        if phase is Phase.TRANSITION:
            values = self._gathered(values, rng.choice(story.seats))
        for action in sorted(
            options, key=lambda one: (one.kind != "answer", _turn(game, one, rng) - (one in self._lures))
        ):
            if first := self._stroll(action, values, rng):
                ways = [
                    first,
                    *filter(None, (self._stroll(action, values, rng) for _ in range(_GLANCES - 1))),
                ]
                marks = {id(way): {mark for row in way.rows for mark in row.marks} for way in ways}
                self.wanted.difference_update(*marks.values())
                best = max(ways, key=lambda way: len(marks[id(way)] - game.seen) - self._finality(way, rng))
                taken = game.taken.copy()
                taken[action] += 1
                return _Game(self.walker.here(best), best.after, game.seen | marks[id(best)], taken)
        return None

    def _is_worth_a_try(self, action: Action, values: Valuation) -> bool:
        """Most uses and answers are ruled out at a glance."""
        if action.item:
            return any(one != REMOVED for one in values.get(self.story.variables[action.item.index], ()))
        return action.kind != "answer" or bool(values.get(self.story.pending(action.letter)))

    def _finality(self, way: Moment, rng: Random) -> float:
        """Players put off whatever ends the game or closes part of the map."""
        is_over = self.walker.here(way) is None and way.after[self.story.phase] is not Phase.REST
        closes = any(COVERED in row.writes.values() for row in way.rows)
        return 99 * is_over + 9 * closes * (rng.random() < 0.7)

    def _gathered(self, values: Valuation, name: str) -> Valuation:
        """Between locations, one agent is given everything."""
        variables = self.story.variables
        if any(values.get(variables[AWAY + seat]) for seat in range(len(self.story.seats))):
            return values
        held = {variable: holders for variable, holders in values.items() if variable.kin}
        return {
            **values,
            **{
                v: tuple(sorted(one if one == REMOVED else name for one in holders))
                for v, holders in held.items()
            },
        }

    def _stroll(self, action: Action, before: Valuation, rng: Random) -> Moment | None:
        for start in rng.sample(action.points, len(action.points)):
            stack: Any = (start,)
            values, rows = dict(before), list[Row]()
            while type(stack[0]) is Point and stack[0].tones <= ONE_RUN and len(rows) < _LONGEST_WAY:
                options = [row for row in self.walker.rows(stack[0], values) if _is_plain(row)]
                if not options:
                    break
                new = [row for row in options if not self.wanted.isdisjoint(row.marks)]
                rows.append(row := rng.choice(new or options))
                values |= row.writes
                stack = onward_from(row, stack[1:])
            if type(stack[0]) is Exit and stack[0].tones <= ONE_RUN:
                return self.walker.moment(action, before, tuple(rows), values)
        return None


def _turn(game: _Game, action: Action, rng: Random) -> float:
    """A location is left once its cards have been read about twice as often as it has been left."""
    return (2 * game.taken[action] + 1 if action.kind == "leave" else game.taken[action]) + 1.5 * rng.random()


def _is_plain(row: Row) -> bool:
    return row.result.tones <= ONE_RUN and not any(isinstance(mark, Special) for mark in row.marks)
