"""What a proof has found, in a writer's words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...runtime import Game, Place
from ...runtime.kernel.text import listed
from ...runtime.kernel.things import STANDARD
from ..sources import SourceLine, sources_of
from .marks import Mark

MOST_NAMED = 3
NEVER = {
    "location": "the group can never get to {}",
    "scene": "no game comes to the scene {}",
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


def never_reached(game: Game, marks: Sequence[Mark], party: Sequence[str]) -> Iterator[Finding]:
    """What lies within something that is itself never reached goes without saying."""
    lost, all_sources = {mark.name for mark in marks}, sources_of(game) if marks else {}
    for mark in marks:
        sources = all_sources.get(mark.name, [])
        if (mark.within and mark.within.name in lost) or (
            mark.kind == "item" and sources and all(one.owner in lost for one in sources)
        ):
            continue
        notes = tuple((source.entry, _why_not(source, lost)) for source in sources[:MOST_NAMED])
        hint = _depends(mark.needs, lost)
        if mark.kind in ("location", "scene", "item", "ending"):
            hint = "no game comes to a line that would bring it about" if sources else "nothing leads to it"
        message = NEVER[mark.kind].format(named(mark))
        message = f"with {listed(party)}, {message}" if party else message
        yield Finding("never-reached", "warning", message, mark.place, hint, notes)


def named(mark: Mark) -> str:
    return mark.name.partition(" ")[2] if mark.kind == "option" else f"`{mark.name}`"


def _why_not(source: SourceLine, lost: set[str]) -> str:
    if source.owner in lost:
        return f"this would, but no game comes to `{source.owner}`"
    names = [name for guard in source.guards for name in guard.names if name != source.thing]
    if not names and source.within in lost:
        return f"this would, but nobody can ever read `{source.within}`"
    return f"this would, but {_depends(list(dict.fromkeys(names)), lost)}"


def _depends(needs: Sequence[str], lost: set[str]) -> str:
    if missing := [f"`{name}`" for name in needs if name in lost]:
        return f"it depends on {listed(missing)}, which no game comes to"
    if needs:
        names = listed(f"`{name.removeprefix(STANDARD)}`" for name in needs)
        return f"it depends on {names}, and that never works out"
    return "no game gets this far"
