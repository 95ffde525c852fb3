"""The one idealisation: running out of crystals is a loss, and never a dead end.

So on a way out, an agent may be topped up to their start value, and any payment to the vortex may be waived.
One who had lost control is back at once, and one who loses it on the way out is back for the next visit.
`top_up` and `waiving` do that to a real game. `Uncounted` does it for a trace, in which whatever else the
crystals could bring about is only possible.
"""

import copy
from collections.abc import Sequence
from functools import partial

from ....runtime import State
from ....runtime.kernel.flows import Result
from ....runtime.kernel.moves import Argument
from ....runtime.missions.agents import AWAY, CAPTAIN, Seats, send_away
from ....runtime.missions.attempts import ATTEMPT
from ....runtime.missions.crystals import (
    AZRAK,
    FREE_UPDATES,
    RETURN_CARD,
    VORTEX,
    Crystals,
    LastCrystal,
    crystals,
    party_azrak,
    start_value,
)
from ....runtime.missions.locations import HERE
from ....runtime.missions.mission import Mission
from ....runtime.missions.rules import mission_of
from ....runtime.missions.transition import IN_TRANSITION
from ....runtime.missions.travel import GO
from .probe import Probe
from .tracer import Lifetime, Traced

IDEALISATION = (
    "A way out may assume that agents can always pay: running out of crystals is a loss, not a dead end."
)


def idealisation_of(mission: Mission) -> str:
    """What a proof of this mission has assumed. Only azrak is ever taken to be there."""
    house = mission.house
    if not house.has("azrak"):
        return "Nothing is idealised: a way out pays for every move."
    if not house.names.get("azrak") and not any(price.what for price in house.prices.values()):
        return IDEALISATION
    azrak = house.names.get("azrak", "azrak")
    return (
        f"A way out may assume that agents can always pay in {azrak}: running out is a loss, not a dead end."
    )


def is_between_visits(state: State) -> bool:
    return state.values[HERE] is None or bool(state.values[IN_TRANSITION])


def is_at_the_last_crystal(state: State) -> bool:
    """A way out has had the payment waived by then, so nobody is stuck or topped up here."""
    return any(isinstance(question, LastCrystal) for question, _ in state.questions())


def can_be_topped_up(state: State, seat: int) -> bool:
    held = state.values[AZRAK + seat]
    return held < start_value(state, seat) and bool(held or is_between_visits(state))


def top_up(state: State, seat: int) -> None:
    """If that leaves nothing for the update by which the captain was to pay the fare, the captain is next."""
    _fill(state, seat)
    if state.values[HERE] is None and not crystals(state).can_pay_fare(
        state, state.values[CAPTAIN], GO.price
    ):
        _fill(state, state.values[CAPTAIN])


def _fill(state: State, seat: int) -> None:
    """From the vortex, as far as it goes."""
    values = state.values
    missing = start_value(state, seat) - values[AZRAK + seat]
    if not values[AZRAK + seat]:
        values[AWAY + seat] = False
    values[AZRAK + seat] += missing
    values[VORTEX] = max(0, values[VORTEX] - missing)


def without_control(state: State) -> list[int]:
    return [seat for seat in range(len(state.seats)) if not crystals(state).has_control(state, seat)]


def bring_all_back(state: State) -> None:
    for seat in without_control(state):
        state.values[AZRAK + seat] = 0  # as it is: so a trace need not try every amount
        top_up(state, seat)


def waiving(mission: Mission) -> Mission:
    """The same mission, in which nobody need pay, but to travel."""
    twin = copy.copy(mission)
    twin.crystals = _Waived()
    return twin


class _Waived(Crystals):
    def pay(self, state: State, seat: int, amount: int) -> Result:
        return None


class Uncounted(Crystals):
    """A state of the trace has everyone topped up. But at each look, any of them may have just lost control.

    That all of them have is remembered, since the mission then fails.
    """

    def __init__(self, probe: Probe) -> None:
        self._probe, self._tracer, self._lenient = probe, probe.tracer, probe.modes.lenient
        most, extra = max(host.azrak for host in mission_of(probe).hosts), probe.variables.extra
        seats = range(len(probe.chairs))
        self.amounts = [extra("azrak", most, Lifetime.UNTRACKED, range(1, most)) for _ in seats]
        # A bit for each seat. Where a smaller party has all of its own set, that stands for nobody.
        self._lost = extra("who has lost control", 0, Lifetime.UNTRACKED, range(2 ** len(seats) - 1))
        self.counted: list[Traced] = []
        self.ideal = [*self.amounts, self._lost]  # these are sure to have their initial values
        self.are_all_lost = extra("all have lost control", False, Lifetime.SCRATCH, [True], _are_all_lost)
        for seat in seats:
            probe.variables.variable(AWAY + seat).observe = partial(_is_removed, seat)
            probe.variables.overrides[AWAY + seat] = partial(probe.fact, self._is_away, seat)

    def _is_away(self, state: State, seat: int) -> bool:
        return self._tracer.read(self._probe.variables.variable(AWAY + seat)) or not self.has_control(
            state, seat
        )

    def lay_out(self, state: State) -> None:
        pass

    def held(self, state: State, seat: int) -> int:
        return state.fact(self._held, seat)

    def _held(self, state: State, seat: int) -> int:
        if not self.has_control(state, seat):
            return 0
        return int(min(self._tracer.read(self.amounts[seat]), state.fact(start_value, seat)))

    def has_control(self, state: State, seat: int) -> bool:
        return state.fact(self._has_control, seat)

    def _has_control(self, state: State, seat: int) -> bool:
        if self._tracer.read(self.are_all_lost):
            return False
        lost: int = self._tracer.read(self._lost)
        return not lost >> seat & 1 or all(lost >> one & 1 for one in range(len(state.seats)))

    def pay(self, state: State, seat: int, amount: int) -> Result:
        probe, tracer = self._probe, self._tracer
        if amount and probe.perhaps(self._lenient):  # it comes to the last crystal
            tracer.write(probe.was_asked, True)
            self._emergency_updates(amount)
            if tracer.fork((False, True)):
                self._lose_control(seat)
        return None

    def _lose_control(self, seat: int) -> None:
        """What is left of it once the agent is back. Within a check, the card goes back later."""
        probe, tracer = self._probe, self._tracer
        if seat != probe.running and probe.values[ATTEMPT]:
            tracer.write(probe.chairs[seat].is_broken_off, True)
        else:
            send_away(probe, seat)
        probe.values[AWAY + seat] = False
        if tracer.fork((False, True)):
            tracer.write(self.are_all_lost, True)

    def _emergency_updates(self, most: int) -> None:
        variable = self._probe.variables.variable
        most = min(most, mission_of(self._probe).box)
        self._tracer.add(variable(RETURN_CARD), range(most + 1))
        self._tracer.add(variable(FREE_UPDATES), range(-most, 1))

    def refill(self, state: State, seat: int, amount: int) -> int:
        return 0

    def to_the_vortex(self, state: State, place: int) -> None:
        state.values[place] = 0

    def can_pay_fare(self, state: State, seat: int, fare: int) -> bool:
        return not self._probe.perhaps(self._lenient)

    def pay_fare(self, state: State, seat: int, fare: int, place: int) -> None:
        if fare and place == RETURN_CARD:
            state.add(place, 1)
        elif fare:
            state.values[place] = 1
        if self._probe.perhaps(self._lenient):
            self._emergency_updates(1)

    def share_out(self, state: State, seats: Seats, returned: int, wishes: Sequence[Argument]) -> None:
        state.add(RETURN_CARD, returned)

    def bring_back(self) -> None:
        self._tracer.write(self.are_all_lost, False)


class NoCrystals(Crystals):
    """For a mission that does without them."""

    def __init__(self, probe: Probe) -> None:
        self.counted = self.ideal = self.amounts = list[Traced]()
        self.are_all_lost = probe.variables.extra(
            "all have lost control", False, Lifetime.SCRATCH, [True], lambda real: False
        )

    def lay_out(self, state: State) -> None:
        pass

    def held(self, state: State, seat: int) -> int:
        return 0

    def has_control(self, state: State, seat: int) -> bool:
        return True

    def pay(self, state: State, seat: int, amount: int) -> Result:
        return None

    def to_the_vortex(self, state: State, place: int) -> None:
        pass

    def bring_back(self) -> None:
        pass


def _is_removed(seat: int, real: State) -> bool:
    return bool(real.values[AWAY + seat] and real.values[AZRAK + seat])


def _are_all_lost(real: State) -> bool:
    return not party_azrak(real)
