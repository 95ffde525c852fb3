"""Bounds on the time and memory that one expression can take.

Each is laid only on the few shapes that can run away, so that ordinary content pays nothing for it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from math import inf

from ..kernel.errors import ContentError, Place
from ..kernel.flows import Env, Getter
from ..kernel.state import State
from .expressions import Arithmetic, Expr, Integer, ListOf, LocalName, Logic, Loop, RuleCall, Unary
from .operators import ARITHMETIC

MOST_WORK = 100_000  # times that nested parts are worked out, within one expression
LARGEST_VALUE = 100_000  # members and letters, at any depth
LONGEST_RANGE = 50  # for `all` and `some` to go through

_LARGEST_SUM = 10**100
_HARMLESS_NESTING = 2
_WORK = "the work within this expression"


class Bounds:
    """`conditions` gives those of a rule, by its name."""

    def __init__(self, conditions: Callable[[str], Sequence[Expr]]) -> None:
        self._nesting_of_rule = cache(lambda name: self._deepest(conditions(name), in_a_rule=True))
        self._work_of_rule: Callable[[str], float] = cache(
            lambda name: sum(map(self._most_work, conditions(name)))
        )

    def laid_on(self, expression: Expr, get: Getter, place: Place) -> Getter:
        if _can_grow(expression):
            get = _of_bounded_size(get, place)
        return _of_bounded_work(get, place) if self._is_counted(expression) else get

    def can_be_broken_by(self, expression: Expr) -> bool:
        """Whether a bound that is laid on the expression itself may be exceeded."""
        return (
            _can_grow(expression)
            or _may_go_through_a_long_range(expression)
            or (self._is_counted(expression) and self._most_work(expression) > MOST_WORK)
        )

    def _is_counted(self, expression: Expr) -> bool:
        return isinstance(expression, RuleCall | Loop) and self._deepest([expression]) > _HARMLESS_NESTING

    def _deepest(self, expressions: Sequence[Expr], *, in_a_rule: bool = False) -> int:
        """How deep their loops go, with those of their rules. A rule within a rule counts as too deep."""
        depths = [0]
        for one in expressions:
            if isinstance(one, Loop):
                depths.append(self._deepest([one.items], in_a_rule=in_a_rule))
                depths.append(1 + self._deepest([one.inner], in_a_rule=in_a_rule))
            elif isinstance(one, RuleCall):
                depths.append(_HARMLESS_NESTING + 1 if in_a_rule else self._nesting_of_rule(one.name))
            elif parts := one.parts:
                depths.append(self._deepest(parts, in_a_rule=in_a_rule))
        return max(depths)

    def _most_work(self, expression: Expr) -> float:
        """How often a counted part may be worked out. A list may be of any length."""
        if isinstance(expression, Loop) and self._most_work(expression.inner):
            return inf
        within = self._work_of_rule(expression.name) if isinstance(expression, RuleCall) else 0
        parts = (expression.items,) if isinstance(expression, Loop) else expression.parts
        return self._is_counted(expression) + within + sum(map(self._most_work, parts))


def _builds(expression: Expr) -> bool:
    if isinstance(expression, Arithmetic):
        return ARITHMETIC[expression.how].grows
    return isinstance(expression, ListOf) or (isinstance(expression, Loop) and expression.how == "each")


def _can_grow(expression: Expr) -> bool:
    """Only through a local can a value be built from itself, and so double again and again."""
    return _builds(expression) and _may_hold_a_local(expression)


def _may_hold_a_local(expression: Expr) -> bool:
    match expression:
        case LocalName():
            return True
        case Loop("each", inner=inner):
            return _may_hold_a_local(inner)
        case Loop("where") | Unary("label") | Logic():  # their result may hold an operand whole
            return any(map(_may_hold_a_local, expression.parts))
    return _builds(expression) and any(map(_may_hold_a_local, expression.parts))


def _may_go_through_a_long_range(expression: Expr) -> bool:
    match expression:
        case Loop("all" | "some", Arithmetic("range", Integer(low), Integer(high))):
            return high - low >= LONGEST_RANGE
        case Loop("all" | "some", Arithmetic("range") | LocalName()):
            return True
    return False


def _of_bounded_size(get: Getter, place: Place) -> Getter:
    def checked(state: State, env: Env) -> object:
        value = get(state, env)
        if type(value) is int and abs(value) <= _LARGEST_SUM:  # as it mostly is
            return value
        pending, size = [value], 0
        while pending:
            one = pending.pop()
            size += len(one) if isinstance(one, str | tuple) else 0
            if size > LARGEST_VALUE or (isinstance(one, int) and abs(one) > _LARGEST_SUM):
                raise ContentError("this value has grown too large to work with", place)
            pending += one if isinstance(one, tuple) else ()
        return value

    return checked


def _of_bounded_work(get: Getter, place: Place) -> Getter:
    def counted(state: State, env: Env) -> object:
        before = state.memo.get(_WORK, 0)
        if before > MOST_WORK:
            raise ContentError(f"this takes over {MOST_WORK:,} rules and lists within each other", place)
        state.memo[_WORK] = before + 1
        try:
            return get(state, env)
        finally:
            if not before:
                del state.memo[_WORK]

    return counted
