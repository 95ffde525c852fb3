"""Change the texts and places within a proof, wherever they stand."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from ...runtime import Place

T = TypeVar("T")


def rewritten(
    whole: T, text: Callable[[str, str], str], place: Callable[[Place], Place] = lambda place: place
) -> T:
    """`text` is given the name of the field too."""

    def visit(name: str, value: Any) -> Any:
        if isinstance(value, str):
            return text(name, value)
        if isinstance(value, Place):
            return place(value)
        if isinstance(value, tuple):
            if names := getattr(value, "_fields", None):
                return type(value)(*map(visit, names, value))
            return tuple(visit(name, one) for one in value)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(
                value, **{one.name: visit(one.name, getattr(value, one.name)) for one in fields(value)}
            )
        return value

    return cast(T, visit("", whole))
