"""The whole state, for the writer's eyes."""

from collections.abc import Iterator

from ..runtime import State
from ..runtime.kernel.things import Thing


def variables(state: State) -> Iterator[tuple[str, str, bool]]:
    """Each variable's name and value, and whether it has changed since the start."""
    for variable, value in zip(state.content.variables, state.values, strict=True):
        if (variable.seat or 0) < len(state.seats):
            owner = "" if variable.seat is None else f" ({state.seats[variable.seat]})"
            yield variable.name + owner, _written(value) or "–", value != variable.initial


def _written(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | str():
            return str(value)
        case Thing():
            return value.word
        case tuple():
            parts = (f"({_written(one)})" if isinstance(one, tuple) else _written(one) for one in value)
            return ", ".join(filter(None, parts))
    return getattr(value, "title", "") or type(value).__name__.lower()
