"""Turn a finished search into one game of the story."""

from collections import Counter
from functools import partial
from random import Random

from ..diagrams.search import Leg, Search
from ..diagrams.sets import Fields, Set, Space, Valuation
from ..story.actions import Action
from ..story.terms import Here
from ..story.tracing import OutOfReachError, Row
from .walking import Moment, Walker, gift


def plan(search: Search, walker: Walker, rng: Random | None = None) -> list[Moment]:
    """From the start to the goal, in few visits. With `rng`, ties are broken by chance."""
    model, moments = search.model, list[Moment]()
    values: Valuation = {}

    def is_in(here: Here, states: Set) -> bool:
        return (model.only(here, values) & states).satisfiable()

    while not is_in(None, search.goal.between):
        leg = _next_leg(search, model.only(None, values), rng)
        start = model.only(leg.here, values)
        layers = _layers(search, leg.here, start, search.goal_at(leg.here, leg.goal) & ~start)
        while depth := _depth(layers, model.only(leg.here, values)):
            moments.append(_step_towards(search, walker, leg.here, values, layers[depth - 1], rng))
            values = moments[-1].after
        if walker.here(moments[-1]):
            break
        if not is_in(None, leg.goal):
            moments += _with_gifts(search, moments.pop(), leg.goal)
            values = moments[-1].after
    return moments


def _next_leg(search: Search, state: Set, rng: Random | None) -> Leg:
    """Only the first leg to be found from a state is sure to get nearer to the goal, and its equals."""
    first = next(leg for leg in search.legs if (state & leg.starts).satisfiable())
    equals = (leg for leg in search.legs if leg.goal == first.goal and (state & leg.starts).satisfiable())
    return rng.choice(list(equals)) if rng else first


def _depth(layers: list[Set], state: Set) -> int:
    return next(depth for depth, layer in enumerate(layers) if (state & layer).satisfiable())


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


def _layers(search: Search, here: Here, start: Set, goal: Set) -> list[Set]:
    """The states that are sure to get to the goal in no step, in one, in two… as far as the start."""
    model, space = search.model, search.space
    visit = model.visit(here, search.tones)
    among = model.models.onward(start, visit.relations)
    layers, choices = [goal], visit.choices
    while not (layers[-1] & start).satisfiable():
        sure = (space.whatever(*search.before(here, choice, layers[-1])) & among for choice in choices)
        layers.append(layers[-1] | space.union(sure))
        if layers[-1] == layers[-2]:
            raise OutOfReachError("the way that was found could not be followed")
    return layers


def _step_towards(
    search: Search, walker: Walker, here: Here, values: Valuation, goal: Set, rng: Random | None
) -> Moment:
    model, space = search.model, search.space
    steps = model.visit(here, search.tones).steps
    for step in rng.sample(steps, len(steps)) if rng else steps:
        state = model.only(here, values) & space.single(values, step.hidden)
        if (targets := space.after(state, step.exact) & search.aim(here, step, goal)).satisfiable():
            if step.action.kind == "trade":
                return _trade(space, step.action, step.exact.writes, values, targets)
            fits = lambda after: (model.only(here, after) & targets).satisfiable()  # noqa: E731
            if moment := walker.take(step.action, values, step.tones, fits):
                return moment
    raise OutOfReachError("the way that was found could not be followed")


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
