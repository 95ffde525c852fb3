"""Put a save's values into a state, as far as the content still has room for them."""

import json
from bisect import bisect
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from functools import partial
from typing import Any

from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..kernel.things import STANDARD
from ..kernel.variables import Variable
from .edits import Edits

_GONE = "\0"  # before the name of a card that is gone, so that one which has taken its letter does not fit
_MOST_TRIMMED, _MOST_TOLD = 1_000, 30  # entries of one value


def restore(state: State, rest: Mapping[str, Any], setting: list[Any], edits: Edits) -> Iterator[str]:
    """Yields each thing that is lost."""
    variables = state.content.variables
    indices = {variable.saved_name(state.seats): index for index, variable in enumerate(variables)}
    for old, written in rest["values"].items():
        index = indices.get(_name_now(old, edits, indices) or "")
        if index is None:
            yield from _missed(state.tr, old, written, edits)
            continue
        value = value_now(written, edits, old.rpartition(" ")[2])
        state.values[index] = kept = _nearest(state, variables[index], value)
        if kept != value or type(kept) is not type(value):
            worded = _losses(state, variables[index], value, kept)
            yield from worded or _differences(state.tr, old, value, kept, edits)
        elif isinstance(kept, tuple):
            yield from (_gone(state.tr, one) for one in kept if one in edits.doubtful)
    for thing in state.content.things.values():
        yield from thing.trimmed(state, value_now(setting, edits))
    for thing in state.content.things.values():
        thing.restored(state)
    names = {source: " ".join(map(edits.name, source.split(" "))) for source in rest["draws"]}
    state.draws = {names[source]: int(count) for source, count in rest["draws"].items()}


def value_now(value: Any, edits: Edits, owner: str = "") -> Any:
    """As a state holds it, with each name in it brought up to date."""
    if isinstance(value, list):
        return tuple([value_now(one, edits, owner) for one in value])
    if not isinstance(value, str):
        return value
    return (edits.part(owner, value) or _GONE + value) if edits.has_part(owner, value) else edits.name(value)


def _name_now(old: str, edits: Edits, known: Container[str | None]) -> str | None:
    """A variable is called `gold`, `gold of ada`, `once 1 in quay.B` or `the crystal on quay`."""
    if old in edits.paths:
        return edits.paths[old]
    first, space, rest = old.partition(" ")
    middle, gap, last = rest.rpartition(" ")
    if (owner := edits.paths.get(last, last)) is None:
        return None
    names = (f"{start}{space}{middle}{gap}{owner}" for start in (edits.name(first), first))
    return next((name for name in names if name in known), None)


def _missed(tr: Phrasebook, name: str, value: object, edits: Edits) -> Iterator[str]:
    """Whether a clue has been seen matters only to bots, and a `once` that was deleted to nobody."""
    first, last = name.partition(" ")[0], name.rpartition(" ")[2]
    gone = next(filter(edits.is_gone, (first, last)), name)
    if first == "once":
        if value and name in edits.doubtful:
            yield tr("A `once` of `{}` has happened, and cannot be found again. It could happen anew.", last)
    elif first != "sight" and (value or (type(value) is int and first in edits.doubtful)):
        yield _gone(tr, gone)  # a counter at 0 may have an heir that starts higher


def _gone(tr: Phrasebook, name: str) -> str:
    return tr("The save has `{}`, which the content does not. It would be lost.", name.removeprefix(STANDARD))


def _nearest(state: State, variable: Variable, value: Any) -> Any:
    """The value, or as much of it as fits."""
    assert variable.fits  # all saved variables have one
    fits, initial = partial(variable.fits, state), variable.initial
    if fits(value):
        return value
    if type(value) is int and type(initial) is int and abs(value) < 2**62:
        way = range(initial, value, 1 if value > initial else -1)
        return way[max(0, bisect(way, False, key=lambda number: not fits(number)) - 1)] if way else initial
    if type(value) is tuple and type(initial) is tuple:
        kept: tuple[Any, ...] = ()
        for entry in value[:_MOST_TRIMMED]:
            kept = (*kept, entry) if fits((*kept, entry)) else kept
        return kept
    return initial


def _losses(state: State, variable: Variable, value: Any, kept: Any) -> list[str]:
    """In the words of the thing that the variable belongs to, if it has any."""
    if not (variable.loss and type(value) is tuple):
        return []
    lost = Counter(value[:_MOST_TRIMMED]) - Counter(kept)
    return [
        variable.loss(state, entry).replace(_GONE, "")[:200]
        + (" " + state.tr("That goes for {} copies.", count) if count > 1 else "")
        for entry, count in lost.most_common(_MOST_TOLD)
    ]


def _differences(tr: Phrasebook, name: str, value: Any, kept: Any, edits: Edits) -> list[str]:
    name = name.removeprefix(STANDARD)
    if type(value) is int and type(kept) is int:
        return [tr("`{}` is {} in the save, and would be {}.", name, _shown(value), kept)]
    if type(value) is not tuple or type(kept) is not tuple:
        return [tr("`{}` can no longer be {}.", name, _shown(value))]
    lost = list((Counter(value) - Counter(kept)).elements())
    if lost and all(map(edits.is_gone, lost)):  # whose hand it was in may be a secret
        return [_gone(tr, one) for one in lost]
    return [tr("{} would lose {}.", f"`{name}`", ", ".join(map(_shown, lost))[:200])]


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(_shown(one) for one in value if one != "")[:80]
    return f"`{value.removeprefix(_GONE)[:80]}`" if isinstance(value, str) else json.dumps(value)[:80]
