"""What a proof has found, in a writer's words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...runtime import Place
from ...runtime.kernel.text import listed
from .story.linking import Linked, Mark

MOST_NAMED = 3
NEVER = {
    "location": "the group can never get to {}",
    "card": "nobody can ever read {}",
    "item": "nobody can ever take {}",
    "option": "the option {} is never open",
    "ending": "no game can end in {}",
}


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Literal["error", "warning"]
    message: str
    place: Place
    hint: str = ""
    notes: tuple[tuple[Place, str], ...] = ()
    parties: tuple[tuple[str, ...], ...] = ()  # those for which it was found, unless it holds for all at once
    replay: str = ""  # a `test` block


def first_few(names: Sequence[str], most: int) -> list[str]:
    return [*names[:most], f"{len(names) - most} more"] if len(names) > most else list(names)


def never_reached(linked: Linked, marks: Sequence[Mark]) -> Iterator[Finding]:
    """What lies within something that is itself never reached goes without saying."""
    lost = {mark.name for mark in marks}
    for mark in marks:
        sources = linked.sources.get(mark.name, [])
        if (mark.within and mark.within.name in lost) or (
            mark.kind == "item" and sources and all(_location_of(one.within) in lost for one in sources)
        ):
            continue
        notes = [
            (source.place, _why_not(source.within, [one for one in source.needs if one != mark.name], lost))
            for source in sources[:MOST_NAMED]
        ]
        hint = _depends(mark.needs, lost)
        if mark.kind in ("location", "item", "ending"):
            hint = "no game comes to a line that would bring it about" if sources else "nothing leads to it"
        yield Finding("never-reached", "warning", _never(mark), mark.place, hint, tuple(notes))


def _never(mark: Mark) -> str:
    return NEVER[mark.kind].format(named(mark))


def named(mark: Mark) -> str:
    return mark.name.partition(" ")[2] if mark.kind == "option" else f"`{mark.name}`"


def _location_of(mark: Mark | None) -> str:
    return "" if mark is None else mark.name if mark.kind == "location" else _location_of(mark.within)


def _why_not(within: Mark | None, needs: Sequence[str], lost: set[str]) -> str:
    outermost = None
    while within:
        outermost, within = within if within.name in lost else outermost, within.within
    if outermost and not (outermost.needs and outermost.kind in ("card", "option")):
        return f"this would, but {_never(outermost)}"
    return f"this would, but {_depends(needs, lost)}"


def _depends(needs: Sequence[str], lost: set[str]) -> str:
    if missing := [f"`{name}`" for name in needs if name in lost]:
        return f"it depends on {listed(missing)}, which no game comes to"
    if names := [name if " " in name else f"`{name}`" for name in needs]:
        return f"it depends on {listed(names)}, and that never works out"
    return "no game gets this far"
