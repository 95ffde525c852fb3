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


class Attainment(NamedTuple):
    """A variable at some value, whoever's it is. Of a thing, only how many are held."""

    name: str
    amount: int | str


Purpose: TypeAlias = Attainment | Site | None  # with `None`, a journey need only arrive


@dataclass(eq=False)
class Leg:
    before: State
    errand: Errand
    after: State
    earlier: "Leg | None"
    depth: int
    needs: dict[Purpose, list["Chore"]] = field(default_factory=dict)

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


class Chore(NamedTuple):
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
        self._chores: dict[Purpose, dict[str, Chore]] = defaultdict(dict)  # the earliest of each host

    def add(self, before: State, errand: Errand, after: State, offered: set[tuple[Site, str]]) -> None:
        earlier = self._legs.get(before)
        leg = self._legs[after] = Leg(before, errand, after, earlier, earlier.depth + 1 if earlier else 0)
        chores = [Chore(leg, site, host) for site, host in offered]
        if not after.outcome:
            chores += [
                Chore(leg, self.attainment(after, one.variable), _gainer(leg, one.variable))
                for one in errand.gains
            ]
        for chore in chores:
            known = self._chores[chore.purpose].get(chore.host)
            if known is None or awkwardness(chore) < awkwardness(known):
                self._chores[chore.purpose][chore.host] = chore

    def ways_to(self, purpose: Purpose, host: str = "") -> list[Chore]:
        """The host's own first."""
        return sorted(
            self._chores[purpose].values(),
            key=lambda chore: (chore.host != host, awkwardness(chore), chore.host),
        )

    def attainment(self, state: State, variable: int) -> Attainment:
        return Attainment(self._variables[variable].name, amount_of(state.values[variable]))

    def is_met(self, state: State, attainment: Attainment) -> bool:
        return any(
            amount_of(state.values[index]) == attainment.amount for index in self._named[attainment.name]
        )

    def all_needed_for(self, chores: Sequence[Chore], works: Callable[[Chore, State], bool]) -> list[Chore]:
        """With the chores themselves, in the order in which the tours did them.

        `works` says whether a chore could still be done from a made-up state.
        """
        found, pending = dict[Chore, None](), list(chores)
        while pending:
            if (chore := pending.pop()) not in found:
                found[chore] = None
                if chore.purpose not in chore.leg.needs:
                    chore.leg.needs[chore.purpose] = self._needs(chore, works)
                pending += chore.leg.needs[chore.purpose]
        return sorted(found, key=lambda chore: chore.leg.depth)

    def _needs(self, chore: Chore, works: Callable[[Chore, State], bool]) -> list[Chore]:
        """Found by undoing parts of the story. It is a guess, which only a replay can bear out."""
        leg, initial = chore.leg, self._setting.first_state(chore.leg.before.seats).values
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
            if works(chore, twin):
                state = twin
            elif len(undone) > 1:
                pending += [undone[: len(undone) // 2], undone[len(undone) // 2 :]]
            else:
                attainment = self.attainment(leg.before, undone[0])
                causes = (
                    one for one in leg.history() if self.attainment(one.before, undone[0]) != attainment
                )
                if cause := next(causes, None):
                    needs.append(Chore(cause, attainment))
        if not leg.errand.is_journey and leg.arrival:
            needs.append(Chore(leg.arrival, None))
        return needs


def awkwardness(chore: Chore) -> tuple[bool, int]:
    """What comes about on entering is hard to arrange."""
    return chore.leg.errand.is_journey, chore.leg.depth


def _gainer(leg: Leg, variable: int) -> str:
    seats, seat = leg.before.seats, leg.before.content.variables[variable].seat
    before, after = leg.before.values[variable], leg.after.values[variable]
    if type(after) is tuple:
        return next((host for host in seats if after.count(host) > before.count(host)), "")
    return "" if seat is None else seats[seat]
