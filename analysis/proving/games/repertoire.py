"""The games that have come to a goal, for other seatings to play after; and the same with fewer moves."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ....runtime.missions.agents import in_order
from .lines import Games, Goal, Line
from .performing import OF_THE_GROUP, performed
from .scripts import Script, script_of

_DEEDS = ("explore", "use", "give")
_MOST_SCRIPTS, _MOST_RECORDS = 4, 16  # that are tried for one seating, and that are kept for one goal
_MOST_FAILURES = 24  # of a script, that are kept in mind

_Part = tuple[str, int, int]
_Cast = tuple[Hashable, frozenset[str]]  # a goal's name, and a party


@dataclass(eq=False)
class _Record:
    """A script, and how it has fared. A part is a host in one place of a party of one size."""

    script: Script
    proven: set[_Part]
    failures: deque[set[_Part]] = field(default_factory=lambda: deque(maxlen=_MOST_FAILURES))

    def doubts(self, parts: set[_Part]) -> tuple[int, int]:
        """How many failures these parts would explain, and how many of them are untried."""
        suspects = (one - self.proven or one for one in self.failures)
        return sum(one <= parts for one in suspects), len(parts - self.proven)


class Repertoire:
    """The scripts that have come to each goal."""

    def __init__(self, games: Games) -> None:
        self._games, self._records = games, defaultdict[Hashable, list[_Record]](list)
        self._sizes = set[tuple[Hashable, int]]()
        self._latest: dict[_Cast, tuple[Line, Line]] = {}  # the start and the end
        self._by_host: dict[_Cast, Script] = {}  # for the parties whose hosts cannot change parts

    def learn(self, name: Hashable, line: Line, start: Line | None = None) -> None:
        start = start or self._games.start(line.state.seats)
        self._sizes.add((name, len(line.state.seats)))
        self._latest[name, frozenset(line.state.seats)] = start, line
        self._records[name].insert(0, _Record(script_of(start.state, line.moves(start)), _parts(start)))
        del self._records[name][_MOST_RECORDS:]

    def knows(self, name: Hashable, size: int) -> bool:
        return (name, size) in self._sizes

    def performed(self, name: Hashable, start: Line, goal: Goal, most: int = _MOST_SCRIPTS) -> Line | None:
        """The likeliest to suit this seating come first."""
        parts, cast = _parts(start), (name, frozenset(start.state.seats))

        def played(script: Script | None) -> Line | None:
            line = performed(self._games, start, script) if script else None
            return line if line and goal(line) else None

        if line := played(self._by_host.get(cast)):
            return line
        for record in sorted(self._records[name], key=lambda one: one.doubts(parts))[:most]:
            if line := played(record.script):
                record.proven |= parts
                self._latest[cast] = start, line
                return line
            record.failures.append(parts)
        self._by_host.pop(cast, None)
        if cast in self._latest:
            first, last = self._latest.pop(cast)
            if line := played(script := script_of(first.state, last.moves(first), by_host=True)):
                self._by_host[cast] = script
                return line
        return None


def _parts(line: Line) -> set[_Part]:
    seats = line.state.seats
    return {(seats[seat], place, len(seats)) for place, seat in enumerate(in_order(line.state))}


def shortened(games: Games, line: Line, goal: Goal, *, tries: int) -> Line:
    """Do without one round after another, and then without single deeds, as long as the goal is still met."""
    start = games.start(line.state.seats)
    script = script_of(start.state, line.moves())
    for parts in (_rounds, _deeds):
        for first, last in reversed(list(parts(script))):
            if (tries := tries - 1) < 0:
                return line
            fewer = script[:first] + script[last:]
            found = performed(games, start, fewer)
            if found and goal(found) and len(found.moves()) < len(line.moves()):
                line, script = found, fewer
    return line


def _rounds(script: Script) -> Iterator[tuple[int, int]]:
    ends = [at + 1 for at, cue in enumerate(script) if cue.verb in ("next", "start_over")]
    return zip([0, *ends], ends, strict=False)


def _deeds(script: Script) -> Iterator[tuple[int, int]]:
    starts = [at for at, cue in enumerate(script) if cue.verb in (*_DEEDS, *OF_THE_GROUP)]
    return ((first, last) for first, last in pairwise(starts) if script[first].verb in _DEEDS)
