"""What each operator works out, and whether it can fail."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from ..kernel.errors import ContentError, Place
from ..kernel.state import State
from ..kernel.things import STANDARD

LARGEST_PRODUCT = 10**18


class Operator(NamedTuple):
    apply: Callable[..., Any]
    can_fail: bool = False  # if so, it is given its place before its operands
    grows: bool = False  # fed with its own result again and again, it has no bound of its own


def _checked(apply: Callable[[int, int], int]) -> Operator:
    def checked(place: Place, left: int, right: int) -> int:
        try:
            result = apply(operator.index(left), operator.index(right))
        except ZeroDivisionError:
            raise ContentError(f"{left} cannot be divided by zero", place) from None
        if abs(result) > LARGEST_PRODUCT:
            raise ContentError(f"a product may not exceed {LARGEST_PRODUCT:,}", place)
        return result

    return Operator(checked, can_fail=True)


ARITHMETIC = {
    "+": Operator(operator.add, grows=True),
    "-": Operator(operator.sub),
    "*": _checked(operator.mul),
    "/": _checked(operator.floordiv),
    "%": _checked(operator.mod),
    "range": Operator(lambda low, high: range(low, high + 1)),
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, items: item in items,
}
FUNCTIONS: dict[str, Callable[[Any], int]] = {
    "not": operator.not_,
    "negative": operator.neg,
    "abs": abs,
    "count": len,
    "sum": sum,
    "min": lambda numbers: min(numbers) if numbers else 0,
    "max": lambda numbers: max(numbers) if numbers else 0,
}


def label(state: State, value: object) -> str:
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
