"""Expressions for tracing. Each part is a fact, so a long condition costs no more than its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ....runtime import State
from ....runtime.common.control import party
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import LOCALS, YOU, Env, Getter
from ....runtime.missions.hosts import Host, host_at
from ....runtime.missions.items import ITEM, Item, item_named
from ....runtime.missions.rules import mission_of
from ....runtime.words.closures import ExpressionLinker
from ....runtime.words.expressions import (
    THE_READER,
    AmountOf,
    Arithmetic,
    BuiltIn,
    Comparison,
    Constant,
    Expr,
    LocalName,
    Loop,
    MemberOf,
    ThingName,
    Unary,
    walk,
)
from ....runtime.words.slots import LIST_OF
from .probe import Probe


def traceable(link: ExpressionLinker, expression: Expr, get: Getter) -> Getter:
    """`get` is the runtime's own closure for it."""
    match expression:
        case ThingName(name) if isinstance(host := link.content.things.get(name), Host):
            return lambda probe, env: probe.fact(_name_at_the_table, host)
        case BuiltIn(key) if link.vocabulary.values_of[""][key].get is party:
            return lambda probe, env: probe.fact(_party)
        case _ if is_list_of_items(link, expression) or _needs_no_fact(expression):
            return get
        case Unary("count" | "sum" as how, items) | Loop("some" | "all" as how, items) if is_list_of_items(
            link, items
        ):
            return _item_by_item(how, get)
        case Comparison("in", _, items) if is_list_of_items(link, items):
            return _item_by_item("some", get)
    asked = expression, link.locals

    def as_a_fact(probe: Any, env: Env) -> Any:
        if probe.tracer.row.has_changed_something:
            return get(probe, env)
        env = _public(env)
        return probe.tracer.read(probe.tracer.derive((asked, env), lambda: get(probe, env)))

    return as_a_fact


def _needs_no_fact(expression: Expr) -> bool:
    """It reads nothing; or it is a sum of one thing, which has no more values than that."""
    if isinstance(expression, Arithmetic):
        leaves = {one for one in walk(expression) if not isinstance(one, Arithmetic | Constant)}
        return len(leaves) == 1 and isinstance(leaves.pop(), AmountOf)
    return isinstance(expression, Constant | ThingName | LocalName) or expression == THE_READER


def _party(probe: Any) -> tuple[str, ...]:
    first: int = probe.seat_in(probe.first_seat)
    return (*probe.seats[first:], *probe.seats[:first])


def _public(env: Env) -> Env:
    return env[YOU], PUBLIC, *env[LOCALS:]


def _sits_at(state: State, seat: int, host: Host) -> bool:
    return host_at(state, seat) is host


def _name_at_the_table(state: State, host: Host) -> str:
    seats = (name for seat, name in enumerate(state.seats) if state.fact(_sits_at, seat, host))
    return next(seats, host.name)


def is_list_of_items(link: ExpressionLinker, expression: Expr) -> bool:
    """Whether it lists things that are held. There are 2^80 such lists, so they are taken item by item."""
    match expression:
        case Loop("where" | "each", items):
            return is_list_of_items(link, items)
        case MemberOf(of, key):
            return link.vocabulary.values_of[of][key].type == LIST_OF + ITEM
    return False


@contextmanager
def _with_only(probe: State, item: Item) -> Iterator[None]:
    mission = mission_of(probe)
    every, mission.items = mission.items, [item]
    try:
        yield
    finally:
        mission.items = every


def _every_item(probe: State) -> list[Item]:
    return list(probe.content.every(Item))


def _item_by_item(how: str, get: Getter) -> Callable[[State, Env], Any]:
    def term(probe: State, item: Item, env: Env) -> int:
        with _with_only(probe, item):
            return int(not get(probe, env) if how == "all" else get(probe, env))

    def over_all(probe: State, env: Env) -> Any:
        total = probe.total(term, _every_item(probe), _public(env))
        return total if how in ("count", "sum") else (total > 0) != (how == "all")

    return over_all


def one_of_the_items(get: Getter) -> Getter:
    """For `pick`: each run is offered what one item adds to the list."""

    def sample(state: State, env: Env) -> Any:
        if not isinstance(state, Probe):
            return get(state, env)
        (item,) = state.each(_every_item(state))
        with _with_only(state, item):
            return get(state, env)

    return sample


def copies_of_one_item(copies: Callable[[State, Env, str], int]) -> Callable[[State, Env, str], int]:
    """For `for each`, which need not look at the other items."""

    def count(state: State, env: Env, name: str) -> int:
        with _with_only(state, item_named(state, name)):
            return copies(state, env, name)

    return lambda state, env, name: (
        state.fact(count, _public(env), name) if isinstance(state, Probe) else copies(state, env, name)
    )
