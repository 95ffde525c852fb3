"""Rounds of a plan that have been played, for other seatings to play after.

A script for a whole game fails if one round does not suit these hosts. Here only that round is played anew.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..games.lines import Games, Line
from ..games.repertoire import Repertoire
from .problem import Plan


class Flaws(NamedTuple):
    """By how much a real game falls short of its plan."""

    misfit: float = 0
    harm: int = 0  # to the agents' own counters, of which a plan knows nothing
    luck: int = 0  # how far the best fate card that is left has fallen, where nothing can make up for that
    waste: int = 0  # of what pays for moves, beyond the plan


class Rehearsals:
    def __init__(self, games: Games) -> None:
        self._repertoire = Repertoire(games)
        self._borne: dict[Hashable, Flaws] = {}  # the worst with which a game has still come to its goal

    def learn(self, steps: Plan, start: Line, end: Line, flaws: Flaws) -> None:
        name = _name(steps, start)
        self._repertoire.learn(name, end, start)
        self._borne[name] = Flaws._make(map(max, flaws, self._borne.get(name, flaws)))

    def performed(self, steps: Plan, start: Line, flaws: Callable[[Line], Flaws | None]) -> Line | None:
        """`flaws` gives `None` for a game that has gone astray."""
        if (borne := self._borne.get(name := _name(steps, start))) is None:
            return None

        def will_do(line: Line) -> bool:
            found = flaws(line)
            return found is not None and all(one <= most for one, most in zip(found, borne, strict=True))

        return self._repertoire.performed(name, start, will_do)


def _name(steps: Plan, start: Line) -> Hashable:
    return len(start.state.seats), *(one.step.label for one in steps)
