"""A test's conditions: checked by `expect`, and made true by `given`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..kernel.errors import IllegalMoveError
from ..kernel.events import PUBLIC
from ..kernel.state import State
from ..kernel.things import STANDARD
from ..words.expressions import (
    AmountOf,
    Boolean,
    BuiltIn,
    Comparison,
    Expr,
    Holds,
    Integer,
    MemberOf,
    ThingName,
    Unary,
    read_expression,
)
from ..words.fields import WrittenClaim
from ..words.linker import Linker
from .control import GROUP

_ENV = (0, PUBLIC)


def expectation(link: Linker, claim: WrittenClaim) -> Callable[[State], str | None]:
    """A function that says how the claim is false, if it is."""
    condition = read_expression(claim["holds"])
    holds = link.getter(condition)
    compared = condition.parts if isinstance(condition, Comparison) else ()
    sides = [link.getter(side) for side in compared if not isinstance(side, Integer | Boolean | ThingName)]

    def check(state: State) -> str | None:
        if holds(state, _ENV):
            return None
        found = " and ".join(_shown(side(state, _ENV)) for side in sides)
        return f"Expected `{claim['text']}`, but " + (f"found {found}." if found else "it is not so.")

    return check


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    return str(value).lower() if isinstance(value, bool) else str(value).removeprefix(STANDARD) or "none"


def assumption(link: Linker, claim: WrittenClaim) -> Callable[[State], None]:
    """A function that makes the claim true, or raises `IllegalMoveError`."""
    condition = read_expression(claim["holds"])
    holds = link.getter(condition)
    match condition:
        case Comparison("==", subject, value):
            pass
        case Unary("not", subject):
            value = Boolean(False)
        case subject:
            value = Boolean(True)
    wanted, change = link.getter(value), _setter(link, subject)

    def assume(state: State) -> None:
        with suppress(NotImplementedError):
            change(state, wanted(state, _ENV))
        if not holds(state, _ENV):
            hint = (
                "It can hand out things, set flags, and give counters and stocks a value within their limits."
            )
            raise IllegalMoveError(f"`given` cannot make `{claim['text']}` so. {hint}")

    return assume


def _setter(link: Linker, subject: Expr) -> Callable[[State, Any], None]:
    match subject:
        case AmountOf(name, None):
            return lambda state, value: link.thing(name).assume(state, 0, value)
        case AmountOf(name, player) if player:
            seat = _seat(link, player)
            return lambda state, value: link.thing(name).assume(state, seat(state), value)
        case Holds(holder, ThingName(name), amount):
            seat = _seat(link, holder)
            return lambda state, value: link.thing(name).assume(state, seat(state), amount * value)
        case MemberOf(of, key, owner) if assume_of := link.vocabulary.values_of[of][key].assume:
            whose = link.getter(owner)
            return lambda state, value: assume_of(state, whose(state, _ENV), value)
        case BuiltIn(name) if assume := link.vocabulary.values_of[""][name].assume:
            return assume
    return lambda state, value: None


def _seat(link: Linker, player: Expr) -> Callable[[State], int]:
    who = link.getter(player)

    def seat(state: State) -> int:
        name = who(state, _ENV)
        if name != GROUP and name not in state.seat_numbers:
            raise IllegalMoveError(f"{name} is not in this game.")
        return state.seat_numbers.get(name, 0)

    return seat
