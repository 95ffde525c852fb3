"""Bounds on the time and memory that one expression can take.

Each is laid only on the few shapes that can run away, so that ordinary content pays nothing for it.
"""

from collections.abc import Mapping
from typing import Any

from ..kernel.errors import ContentError, Place
from ..kernel.flows import Env, Getter
from ..kernel.state import State
from .vocabulary import Node

MOST_WORK = 100_000  # times that nested parts are worked out, within one expression
LARGEST_VALUE = 100_000  # members and letters, at any depth

_LARGEST_SUM = 10**100
_LOOPS = ("all", "some", "where", "each")
_BUILDERS = ("+", "list", "each")
_CONDUITS = (*_BUILDERS, "where", "label", "and", "or")  # their result may hold an operand whole
_HARMLESS_NESTING = 2
_WORK = "the work within this expression"


def bounded(get: Getter, data: list[Any], nodes: Mapping[str, Node], place: Place) -> Getter:
    """`get` is the closure for `data`, and `nodes` has the declarations by name."""
    if data[0] in _BUILDERS and _may_hold_a_local(data):
        get = _of_bounded_size(get, place)
    if (data[0] == "rule" or data[0] in _LOOPS) and _nesting(data, nodes) > _HARMLESS_NESTING:
        get = _of_bounded_work(get, place)
    return get


def _may_hold_a_local(data: Any) -> bool:
    """Only through a local can a value be built from itself, and so double again and again."""
    match data:
        case ["local", _]:
            return True
        case ["each", _, _, inner]:
            return _may_hold_a_local(inner)
        case [str(how), *operands] if how in _CONDUITS:
            return any(map(_may_hold_a_local, operands))
    return False


def _nesting(data: Any, nodes: Mapping[str, Node] | None) -> int:
    """How deep its loops go, with those of its rules. A rule within a rule counts as too deep."""
    match data:
        case dict():
            return _nesting(list(data.values()), nodes)
        case ["rule", str(name), *_]:
            return _HARMLESS_NESTING + 1 if nodes is None else _nesting(nodes[name]["requirements"], None)
        case [str(how), items, _, inner] if how in _LOOPS:
            return max(_nesting(items, nodes), 1 + _nesting(inner, nodes))
        case list():
            return max([_nesting(one, nodes) for one in data], default=0)
    return 0


def _of_bounded_size(get: Getter, place: Place) -> Getter:
    def checked(state: State, env: Env) -> Any:
        value = get(state, env)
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
    def counted(state: State, env: Env) -> Any:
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
