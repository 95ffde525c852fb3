"""Try every game."""

from heapq import heappop, heappush
from typing import Protocol

from ....runtime import State
from ....runtime.missions.mission import RUN
from ..budget import OutOfReachError, TooManyError
from .lines import Games, Goal, Line
from .moves import is_guess


class Bearings(Protocol):
    def distance(self, state: State) -> int | None: ...


def census(
    games: Games,
    start: Line,
    goal: Goal,
    most: int,
    *,
    is_fair: bool,
    is_worth: Goal,
    bearings: Bearings | None,
) -> Line | None:
    """`None` proves that no game gets there. Those that `is_worth` it are played on, the nearest first."""
    queue, seen, runs = [(0, 0, start)], {games.key(start.state)}, set[object]()
    lasting = games.link.mission.lasting()

    def is_a_new_run(state: State) -> bool:
        run = min(state.values[RUN] + 1, games.last_run), *(state.values[at] for at in lasting if at != RUN)
        is_new = run not in runs
        runs.add(run)
        return is_new

    while queue:
        games.budget.check()
        distance, _, line = heappop(queue)
        if goal(line):
            return line
        if len(seen) > most:
            raise TooManyError(f"there are more than {most:,} points to which a game can come")
        state = line.state
        steps = list(games.steps(state)) if is_worth(line) else []
        if not state.awaits_chance and (restart := games.starting_over(state)) and is_a_new_run(state):
            steps.append((restart,))
        for moves in steps:
            if is_fair and is_guess(state, moves[0]):
                continue
            later = games.after(line, *moves, is_wary=True)
            if later and (key := games.key(later.state)) not in seen:
                seen.add(key)
                own = bearings.distance(later.state) if bearings else None
                heappush(queue, (distance if own is None else own, len(seen), later))
            elif later and games.link.fateful and goal(later):  # it may matter by which move it came
                return later
    if not games.is_complete:
        raise OutOfReachError("it hangs on how a clock is played")
    return None
