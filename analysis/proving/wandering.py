"""Come by most of a mission's content cheaply, as thorough players would. What they miss is searched for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from ...runtime.missions.agents import AWAY
from ...runtime.missions.items import REMOVED
from ...runtime.missions.locations import COVERED, OPEN
from .answers import Special
from .effects import Sighting
from .graph import Exit, Point
from .search import ONE_RUN
from .sets import Valuation
from .story import Entering, Here, Phase
from .tracing import Row
from .turns import Action
from .walking import Moment, Walker, onward_from

_STRETCH = 80  # actions, before another game is taken up
_SAMPLE = 40  # of the games so far, to find one that is near something wanted
_GLANCES = 3  # ways through an action that are compared
_LONGEST_WAY = 400
_KINDS = {
    Phase.START: ("open",),
    Phase.REST: ("go",),
    Phase.VISIT: ("card", "answer", "check", "use", "leave"),
    Phase.TRANSITION: ("next", "use"),
}


class _Game(NamedTuple):
    here: Here
    values: Valuation
    seen: frozenset[Any]
    taken: Counter[Action]


def wander(
    walker: Walker,
    starts: Sequence[Moment],
    wanted: set[Any],
    hoped: Mapping[Any, Sequence[Sighting]],
    patience: int,
) -> None:
    """Strike from `wanted` what these games come by.

    It stops once it has all that is `hoped` for, or after so many stretches without anything new. The richer
    a game, the more often it is taken up again.
    """
    wanderer, rng = _Wanderer(walker, wanted), Random(0)
    games = [_Game(None, {}, frozenset(), Counter())]
    for moment in [one for one in starts if one.action.kind == "next"]:
        games.append(_Game(None, moment.after, frozenset(range(len(games))), Counter()))
    fruitless = 0
    while not wanted.isdisjoint(hoped) and fruitless < patience:
        walker.story.tracer.budget.check()
        count = len(wanted)
        sought = [one.action for mark in hoped if mark in wanted for one in hoped[mark]]
        wanderer.lures = {*sought, *(walker.actions[action.here][0] for action in sought)}  # and the journeys
        place, sample = rng.choice(sought).here, rng.choices(games, k=_SAMPLE)
        near = [one for one in sample if wanderer.is_near(one, place)] or sample
        game: _Game | None = max(near[: rng.choice((1, 1, 4))], key=lambda one: len(one.seen))
        for _ in range(_STRETCH):
            if game is None:
                break
            old, game = game, wanderer.go_on(game, rng)
            if game and old.here and not game.here and len(game.seen) > len(games[-1].seen) * rng.random():
                games.append(game)
        games += [game] if game else []
        fruitless = (fruitless + 1) * (len(wanted) == count)


class _Wanderer:
    def __init__(self, walker: Walker, wanted: set[Any]) -> None:
        self.walker, self.story, self.wanted = walker, walker.story, wanted
        self.lures: set[Action] = set()  # the actions that may come by something wanted
        self.journeys = [one for listed in walker.actions.values() for one in listed if one.is_between]

    def is_near(self, game: _Game, place: Here) -> bool:
        if game.here or not place:
            return game.here is place
        status = self.story.variables[place.status]
        return bool(game.values.get(status, status.initial) == OPEN)

    def go_on(self, game: _Game, rng: Random) -> _Game | None:
        """Take the action that this game has taken least, in the most rewarding of a few ways."""
        story, values = self.story, game.values
        phase = values.get(story.phase, Phase.START)
        kinds = _KINDS.get(phase, ("enter", "card") if game.here else ())
        story.here = game.here
        options = [
            one
            for one in (self.walker.actions[game.here] if game.here else self.journeys)
            if one.kind in kinds and (one.kind != "answer" or values.get(story.pending(one.letter)))
        ]
        if type(phase) is Entering:
            options = [
                one for one in options if not one.letter or values.get(story.holder(one.letter)) is not None
            ]
        if phase is Phase.TRANSITION:
            values = self._gathered(values, rng.choice(story.seats))
        for action in sorted(
            options, key=lambda one: (one.kind != "answer", _turn(game, one, rng) - (one in self.lures))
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
                rows.append(row := rng.choice(options))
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
