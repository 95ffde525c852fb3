"""Turn an expression into a closure.

In a bundle an expression is a number, a truth value, the name of a thing, or `[operator, operands…]`.
When it runs, a thing is its name, a list is a tuple and a range is a `range`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..kernel.errors import ContentError, Place
from ..kernel.flows import LOCALS, YOU, Env, Getter
from ..kernel.state import State
from ..kernel.things import STANDARD

if TYPE_CHECKING:
    from .linker import Linker

LARGEST_PRODUCT = 10**18
LONGEST_RANGE = 50  # for `all` and `some` to go through

_YOU = ["value", "you"]

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, items: item in items,
}
_BINARY = COMPARISONS | {
    "+": operator.add,
    "-": operator.sub,
    "range": lambda low, high: range(low, high + 1),
}
_UNARY: dict[str, Callable[[Any], Any]] = {
    "not": operator.not_,
    "negative": operator.neg,
    "abs": abs,
    "count": len,
    "sum": sum,
    "min": lambda numbers: min(numbers) if numbers else 0,
    "max": lambda numbers: max(numbers) if numbers else 0,
}


def closure(link: Linker, data: Any) -> Getter:
    get = link.expression
    match data:
        case int() | ["text", str()]:
            constant = data if isinstance(data, int) else data[1]
            return lambda state, env: constant
        case str():
            link.thing(data)
            return lambda state, env: data
        case ["local", str(name)] if name in link.locals:
            index = LOCALS + len(link.locals) - 1 - link.locals[::-1].index(name)
            return lambda state, env: env[index]
        case ["value", str(name)] if name in link.vocabulary.values_of[""]:
            return link.vocabulary.values_of[""][name].get
        case ["member", str(of), str(name), owner] if name in link.vocabulary.values_of.get(of, ()):
            member, whose = link.vocabulary.values_of[of][name].get, get(owner)
            if owner == _YOU:
                return lambda state, env: member(state, state.seats[env[YOU]])
            return lambda state, env: member(state, whose(state, env))
        case ["read", str(name)] | ["read", str(name), ["value", "you"]]:
            read = link.thing(name).read
            return lambda state, env: read(state, env[YOU])
        case ["read", str(name), player]:
            return _amount(link.thing(name).read, get(player))
        case ["has", ["value", "you"], str(name), int(least)]:  # the commonest condition
            held_by = link.thing(name, ("holdable",)).held_by
            return lambda state, env: held_by(state, state.seats[env[YOU]]) >= least
        case ["has", holder, thing, int(least)]:
            who, what = get(holder), link.target(thing, ("holdable",))
            return lambda state, env: what(state, env).held_by(state, who(state, env)) >= least  # type: ignore[attr-defined]
        case ["rule", str(name), *arguments]:
            rule, its_env = link.invocation(name, arguments, ("rule",))
            return lambda state, env: rule.holds(state, its_env(state, env))
        case ["each", items, str(local), ["member", str(of), str(name), ["local", same]]] if (
            same == local and name in link.vocabulary.values_of.get(of, ())
        ):  # as in `sum(cards)`, which a solver works out many thousand times
            member, things = link.vocabulary.values_of[of][name].get, get(items)
            return lambda state, env: tuple([member(state, thing) for thing in things(state, env)])
        case ["all" | "some" as how, items, str(local), inner]:
            return _quantified(how == "all", get(items), _with_local(link, local, inner), link.place)
        case ["where" | "each" as how, items, str(local), inner]:
            return _over(how, get(items), _with_local(link, local, inner))
        case ["list", *items]:
            getters = [get(item) for item in items]
            return lambda state, env: tuple([item(state, env) for item in getters])
        case ["label", value]:
            shown = get(value)
            return lambda state, env: label(state, shown(state, env))
        case ["and" | "or" as how, left, right]:
            first, second = get(left), get(right)
            if how == "and":
                return lambda state, env: first(state, env) and second(state, env)
            return lambda state, env: first(state, env) or second(state, env)
        case ["*" | "/" | "%" as how, left, right, int(line)]:
            return _scaled(how, get(left), get(right), Place(link.place.file, line))
        case [str(how), left, right] if how in _BINARY:
            return _binary(_BINARY[how], get(left), right, get(right))
        case [str(how), operand] if how in _UNARY:
            apply, only = _UNARY[how], get(operand)
            return lambda state, env: apply(only(state, env))
    raise ContentError(f"`{str(data)[:60]}` is no expression", link.place)


def label(state: State, value: Any) -> str:
    """A value as it reads in prose."""
    match value:
        case bool():
            return state.tr("yes" if value else "no")
        case str():
            thing = state.content.things.get(value)
            return thing.label_in(state.tr) if thing else value.removeprefix(STANDARD)
        case tuple():
            return state.tr.listed(label(state, item) for item in value)
        case range():
            return state.tr("{} to {}", value.start, value.stop - 1)
    return str(value)


def _binary(apply: Callable[[Any, Any], Any], left: Getter, written: Any, right: Getter) -> Getter:
    if isinstance(written, int | str):
        return lambda state, env: apply(left(state, env), written)
    return lambda state, env: apply(left(state, env), right(state, env))


def _amount(read: Callable[[State, int], Any], player: Getter) -> Getter:
    def amount(state: State, env: Env) -> Any:
        seat = state.seat_numbers.get(player(state, env))
        return 0 if seat is None else read(state, seat)  # whoever is not in this game has nothing

    return amount


def _with_local(link: Linker, local: str, data: Any) -> Getter:
    outer = link.locals
    link.locals += (local,)
    inner = link.expression(data)
    link.locals = outer
    return inner


def _quantified(of_all: bool, items: Getter, inner: Getter, place: Place) -> Getter:
    def holds(state: State, env: Env) -> bool:
        members = items(state, env)
        if type(members) is range and len(members) > LONGEST_RANGE:
            raise ContentError(f"`all` and `some` can go through a range of {LONGEST_RANGE} numbers", place)
        for item in members:
            if (not inner(state, (*env, item))) is of_all:
                return not of_all
        return of_all

    return holds


def _over(how: str, items: Getter, inner: Getter) -> Getter:
    if how == "where":
        return lambda state, env: tuple([item for item in items(state, env) if inner(state, (*env, item))])
    return lambda state, env: tuple([inner(state, (*env, item)) for item in items(state, env)])


def _scaled(how: str, left: Getter, right: Getter, place: Place) -> Getter:
    apply = {"*": operator.mul, "/": operator.floordiv, "%": operator.mod}[how]

    def scaled(state: State, env: Env) -> Any:
        first, second = operator.index(left(state, env)), operator.index(right(state, env))
        if second == 0 and how != "*":
            raise ContentError(f"{first} cannot be divided by zero", place)
        if abs(result := apply(first, second)) > LARGEST_PRODUCT:
            raise ContentError(f"a product may not exceed {LARGEST_PRODUCT:,}", place)
        return result

    return scaled
