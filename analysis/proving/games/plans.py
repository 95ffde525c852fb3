"""Turn a finished search into one game of the story."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from random import Random

from ..diagrams.search import Leg, Search
from ..diagrams.sets import NOW, Fields, Set, Space, Valuation
from ..story.actions import Action
from ..story.tracing import OutOfReachError, Row
from .walking import Moment, Walker, gift

_LOST = "the way that was found could not be followed"


def plan(search: Search, walker: Walker, rng: Random | None = None) -> list[Moment]:
    """From the start to the goal, in few visits. With `rng`, ties are broken by chance."""
    model, moments = search.model, list[Moment]()
    values: Valuation = {}
    while not ((state := model.only(None, values)) & search.goal.between).satisfiable():
        leg = _next_leg(search, state, rng)
        moments += _Way(search, leg, values, walker).moments(rng)
        if walker.here(moments[-1]):
            break
        if not (model.only(None, moments[-1].after) & leg.goal).satisfiable():
            moments += _with_gifts(search, moments.pop(), leg.goal)
        values = moments[-1].after
    return moments


def _next_leg(search: Search, state: Set, rng: Random | None) -> Leg:
    """Only the first leg to be found from a state is sure to get nearer to the goal, and its equals."""
    first = next(leg for leg in search.legs if (state & leg.starts).satisfiable())
    equals = (leg for leg in search.legs if leg.goal == first.goal and (state & leg.starts).satisfiable())
    return rng.choice(list(equals)) if rng else first


def _with_gifts(search: Search, last: Moment, goal: Set) -> list[Moment]:
    """The end of a visit, after the trades that the visit itself had nothing to do with."""
    model, here = search.model, last.action.here
    targets = goal & search.space.single(last.after, model.visible - model.loose[here])
    trade = _trade(
        search.space, Action("trade", here, last.action.place, {}), model.loose[here], last.before, targets
    )
    given = {
        variable: holders
        for row in trade.rows
        for variable, holders in trade.after.items()
        if variable in row.writes
    }
    return [trade, last._replace(before=trade.after, after={**last.after, **given})]


class _Way:
    """Through one visit. Its sets leave out the fields that the location has nothing to do with."""

    def __init__(self, search: Search, leg: Leg, values: Valuation, walker: Walker) -> None:
        model, space, here = search.model, search.space, leg.here
        self.search, self.space, self.here, self.values, self.walker = search, space, here, values, walker
        self.visit = model.visit(here, search.tones)
        apart = model.visible - model.models.touched[here] - self.visit.writes
        self._only = partial(space.single, fields=(model.visible - apart) | model.scratch[here])
        self._goal = space.joined(search.goal_at(here, leg.goal), space.single(values, apart), apart, NOW)

    def moments(self, rng: Random | None) -> Iterator[Moment]:
        values = self.values
        layers = self._layers(self._only(values))
        while depth := next(at for at, layer in enumerate(layers) if self._is_in(layer, values)):
            yield (moment := self._step_towards(layers[depth - 1], values, rng))
            values = moment.after

    def _layers(self, start: Set) -> list[Set]:
        """The states that are sure to get to the goal in no step, in one, in two… as far as the start."""
        space, before = self.space, partial(self.search.before, self.here)
        among = self.visit.stages.onward(start, self.visit.relations)
        layers = [self._goal & ~start & (among | self.visit.exits(among))]
        while not (layers[-1] & start).satisfiable():
            sure = (space.whatever(*before(choice, layers[-1])) & among for choice in self.visit.choices)
            layers.append(layers[-1] | space.union(sure))
            if layers[-1] == layers[-2]:
                raise OutOfReachError(_LOST)
        return layers

    def _step_towards(self, goal: Set, values: Valuation, rng: Random | None) -> Moment:
        space, steps, state = self.space, self.visit.steps, self._only(values)
        for step in rng.sample(steps, len(steps)) if rng else steps:
            targets = space.after(state & space.single(values, step.hidden), step.exact)
            if (targets := targets & self.search.aim(self.here, step, goal)).satisfiable():
                if step.action.kind == "trade":
                    return _trade(space, step.action, step.exact.writes, values, targets)
                if moment := self.walker.take(step.action, values, step.tones, partial(self._is_in, targets)):
                    return moment
        raise OutOfReachError(_LOST)

    def _is_in(self, states: Set, values: Valuation) -> bool:
        return (self._only(values) & states).satisfiable()


def _trade(space: Space, action: Action, shares: Fields, values: Valuation, targets: Set) -> Moment:
    """As few gifts as will do."""
    after, rows = dict(values), list[Row]()
    for field in sorted(shares, key=lambda one: one.bits.start):
        variable = field.variable
        holders: tuple[str, ...] = values.get(variable, ())
        deals = sorted(space.kin_of(variable, holders), key=partial(_copies_moved, holders))
        after[variable] = deal = next(
            one for one in deals if (targets & space.holds(variable, one)).satisfiable()
        )
        targets &= space.holds(variable, deal)
        givers, takers = Counter(holders) - Counter(deal), Counter(deal) - Counter(holders)
        rows += [
            gift(variable, holders, *pair) for pair in zip(givers.elements(), takers.elements(), strict=True)
        ]
    return Moment(action, values, tuple(rows), after)


def _copies_moved(before: tuple[str, ...], after: tuple[str, ...]) -> int:
    return (Counter(after) - Counter(before)).total()
