"""What tours have done, errand by errand, and which earlier errands each one needed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...runtime import State
from ...runtime.missions.locations import COVERED
from ...runtime.missions.mission import RUN
from ..bots.missions.errands import Errand
from ..bots.missions.story import amount_of, story_of
from ..sites import Site
from .situation import Setting


class Holding(NamedTuple):
    """A variable at some value, whoever's it is. Of a thing, only how many are held."""

    name: str
    amount: int | str


Purpose: TypeAlias = Holding | Site | None  # with `None`, a journey need only arrive


@dataclass(eq=False)
class Leg:
    before: State
    errand: Errand
    after: State
    earlier: "Leg | None"
    depth: int
    needs: dict[Purpose, list["Task"]] = field(default_factory=dict)

    def history(self) -> Iterator["Leg"]:
        """The legs before it, the latest first."""
        leg = self.earlier
        while leg:
            yield leg
            leg = leg.earlier

    def rank(self, goal: "Leg") -> tuple[int, ...]:
        """Its turn among the legs of several tours, whose goals are all to be reached in the last run."""
        covered = [state.values.count(COVERED) for state in (self.before, self.after)]
        return self.before.values[RUN] - goal.after.values[RUN], self.errand.starts_over, *covered, self.depth

    @property
    def arrival(self) -> "Leg | None":
        """The journey that brought the group to where it begins."""
        return next((leg for leg in self.history() if leg.errand.is_journey), None)


class Task(NamedTuple):
    leg: Leg
    purpose: Purpose
    host: str = ""  # who gained it, or was offered it


class Logbook:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._variables = setting, setting.game.content.variables
        self._story = sorted({*story_of(setting.game.content).variables, RUN})
        self._named: dict[str, list[int]] = defaultdict(list)
        for index in self._story:
            self._named[self._variables[index].name].append(index)
        self._legs: dict[State, Leg] = {}  # by the state after each
        self._tasks: dict[Purpose, dict[str, Task]] = defaultdict(dict)  # the earliest of each host

    def add(self, before: State, errand: Errand, after: State, offered: set[tuple[Site, str]]) -> None:
        earlier = self._legs.get(before)
        leg = self._legs[after] = Leg(before, errand, after, earlier, earlier.depth + 1 if earlier else 0)
        tasks = [Task(leg, site, host) for site, host in offered]
        if not after.outcome:
            tasks += [
                Task(leg, self.holding(after, one.variable), _gainer(leg, one.variable))
                for one in errand.gains
            ]
        for task in tasks:
            known = self._tasks[task.purpose].get(task.host)
            if known is None or awkwardness(task) < awkwardness(known):
                self._tasks[task.purpose][task.host] = task

    def ways_to(self, purpose: Purpose, host: str = "") -> list[Task]:
        """The host's own first."""
        return sorted(
            self._tasks[purpose].values(), key=lambda task: (task.host != host, awkwardness(task), task.host)
        )

    def holding(self, state: State, variable: int) -> Holding:
        return Holding(self._variables[variable].name, amount_of(state.values[variable]))

    def is_met(self, state: State, holding: Holding) -> bool:
        return any(amount_of(state.values[index]) == holding.amount for index in self._named[holding.name])

    def all_needed_for(self, tasks: Sequence[Task], works: Callable[[Task, State], bool]) -> list[Task]:
        """With the tasks themselves, in the order in which the tours did them.

        `works` says whether a task could still be done from a made-up state.
        """
        found, pending = dict[Task, None](), list(tasks)
        while pending:
            if (task := pending.pop()) not in found:
                found[task] = None
                if task.purpose not in task.leg.needs:
                    task.leg.needs[task.purpose] = self._needs(task, works)
                pending += task.leg.needs[task.purpose]
        return sorted(found, key=lambda task: task.leg.depth)

    def _needs(self, task: Task, works: Callable[[Task, State], bool]) -> list[Task]:
        """Found by undoing parts of the story. It is a guess, which only a replay can bear out."""
        leg, initial = task.leg, self._setting.first_state(task.leg.before.seats).values
        state, needs = leg.before.copy(), []
        for move in state.moves() if leg.errand.opening.verb == "go" else ():
            if move.verb == "leave":  # what it took to leave the last place is beside the point
                state.apply(move)
        pending = [[index for index in self._story if state.values[index] != initial[index]]]
        while pending:
            if not (undone := pending.pop()):
                continue
            twin = state.copy()
            for index in undone:
                twin.values[index] = initial[index]
            if works(task, twin):
                state = twin
            elif len(undone) > 1:
                pending += [undone[: len(undone) // 2], undone[len(undone) // 2 :]]
            else:
                holding = self.holding(leg.before, undone[0])
                causes = (one for one in leg.history() if self.holding(one.before, undone[0]) != holding)
                if cause := next(causes, None):
                    needs.append(Task(cause, holding))
        if not leg.errand.is_journey and leg.arrival:
            needs.append(Task(leg.arrival, None))
        return needs


def awkwardness(task: Task) -> tuple[bool, int]:
    """What comes about on entering is hard to arrange."""
    return task.leg.errand.is_journey, task.leg.depth


def _gainer(leg: Leg, variable: int) -> str:
    seats, seat = leg.before.seats, leg.before.content.variables[variable].seat
    before, after = leg.before.values[variable], leg.after.values[variable]
    if type(after) is tuple:
        return next((host for host in seats if after.count(host) > before.count(host)), "")
    return "" if seat is None else seats[seat]
