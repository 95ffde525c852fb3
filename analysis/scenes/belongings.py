"""Lists of the items that are held. There are too many such lists, so a chart takes them item by item."""

from typing import Any

from ...runtime import State
from ...runtime.kernel.flows import Env, Getter
from ...runtime.missions.items import Item
from ...runtime.words.closures import ExpressionLinker
from ...runtime.words.expressions import Comparison, Expr, Loop, MemberOf, Unary
from ..proving.tracing.expressions import is_list_of_items

_ONLY = "the one item that the next list is to have"  # in the memo


class _WithOnly:
    """Values in which no other item is held."""

    def __init__(self, values: Any, others: set[int]) -> None:
        self._values, self._others = values, others

    def __getitem__(self, index: int) -> Any:
        return () if index in self._others else self._values[index]


def item_by_item(link: ExpressionLinker, expression: Expr, get: Getter) -> Getter:
    match expression:
        case MemberOf() if is_list_of_items(link, expression):
            return lambda state, env: _list(state, get, env)
        case Unary("count" | "sum", items) if is_list_of_items(link, items):
            return lambda state, env: state.total(_share, state.content.every(Item), get, env, False)
        case Loop("some", items) | Comparison("in", _, items) if is_list_of_items(link, items):
            return lambda state, env: state.total(_share, state.content.every(Item), get, env, False) > 0
        case Loop("all", items) if is_list_of_items(link, items):
            return lambda state, env: not state.total(_share, state.content.every(Item), get, env, True)
    return get


def pick_by_item(get: Getter) -> Getter:
    def listed(state: State, env: Env) -> list[object]:
        items = state.each(state.content.every(Item))
        return [one for item in items for one in _for_only(state, item, get, env)]

    return listed


def _share(state: State, item: Item, get: Getter, env: Env, is_negated: bool) -> int:
    value = _for_only(state, item, get, env)
    return int(not value if is_negated else value)


def _for_only(state: State, item: Item, get: Getter, env: Env) -> Any:
    state.memo[_ONLY] = item
    return get(state, env)


def _list(state: State, get: Getter, env: Env) -> Any:
    if (item := state.memo.pop(_ONLY, None)) is None:
        return get(state, env)
    values, others = state.values, {one.index for one in state.content.every(Item)} - {item.index}
    state.values = _WithOnly(values, others)  # type: ignore[assignment]
    try:
        return get(state, env)
    finally:
        state.values = values
