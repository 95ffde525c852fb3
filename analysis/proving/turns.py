"""Let several methods take turns, as each is quick for some missions and hopeless for others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import NamedTuple

from .scouting import GoalSearch


class Method(NamedTuple):
    """Its turn lasts until one of its rounds takes more than so many glances."""

    round: Callable[[], bool | None]  # returns whether there is another. It may be cut short, and begun again
    glances: float = inf


def taking_turns(
    scout: GoalSearch, methods: Iterable[Method], is_due: Callable[[], object]
) -> Iterator[None]:
    """With ever more patience, until all are done. It pauses whenever each has had a turn."""
    unfinished = list[Method]()
    for method in methods:
        if not finishes(scout, method, is_due):
            unfinished.append(method._replace(glances=2 * method.glances))
        if not is_due():
            return
    if unfinished:
        yield
        yield from taking_turns(
            scout, unfinished if len(unfinished) > 1 else [Method(unfinished[0].round)], is_due
        )


def finishes(scout: GoalSearch, method: Method, is_due: Callable[[], object]) -> bool:
    """In one turn. A method that finds the mission to be beyond it has finished too."""
    goes_on: bool | None = True
    while goes_on and is_due():
        goes_on, is_cut_short = False, True
        with scout.glance(method.glances):
            with scout.prover.trying():
                goes_on = method.round()
            is_cut_short = False
        if is_cut_short:
            return False
    return True
