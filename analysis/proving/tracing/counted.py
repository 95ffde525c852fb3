"""The real crystals, for a proof that hangs on them. It costs far more than `Uncounted`."""

from collections.abc import Sequence
from typing import cast

from ....runtime import State
from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import Env, Flow, Jump, Result
from ....runtime.kernel.moves import Argument
from ....runtime.missions.agents import Seats
from ....runtime.missions.crystals import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX, Crystals, start_value
from ....runtime.missions.rules import mission_of
from .ideal import can_be_topped_up, top_up
from .probe import Probe
from .tracer import Lifetime, Traced


class Counted(Crystals):
    def __init__(self, probe: Probe, *, counts_the_return_card: bool) -> None:
        self._probe, variables, mission = probe, probe.variables, mission_of(probe)
        most = max(host.azrak for host in mission.hosts)
        self.ideal = self.amounts = list[Traced]()
        self.are_all_lost = variables.extra("all have lost control", False, Lifetime.SCRATCH)
        self.counted = [
            *(variables.variable(AZRAK + seat, range(most + 1)) for seat in range(len(probe.seats))),
            *(variables.variable(one.crystal, [1]) for one in mission.locations),
            *map(variables.variable, (VORTEX, FREE_UPDATES)),
        ]
        if counts_the_return_card:
            self.counted.append(variables.variable(RETURN_CARD))
        else:
            variables.overrides[RETURN_CARD] = int
        for variable in self.counted:
            variable.kind, variable.can_be = Lifetime.LASTING, variable.values.__contains__

    def lay_out(self, state: State) -> None:
        """Nobody has any yet. To say so spares the trace every amount that they might have."""
        for seat in range(len(state.seats)):
            state.values[AZRAK + seat] = 0
        super().lay_out(state)

    def has_control(self, state: State, seat: int) -> bool:
        foretold = state.memo.get((_SHARE, seat))
        return bool(state.fact(super().has_control, seat) if foretold is None else foretold)

    def pay(self, state: State, seat: int, amount: int) -> Result:
        is_waived = amount and self._probe.perhaps(self._probe.modes.ideal)
        return None if is_waived or not amount else super().pay(state, seat, amount)

    def share_out(self, state: State, seats: Seats, returned: int, wishes: Sequence[Argument]) -> None:
        """In any way that the agents may wish. As one step that has too many ways to go, so it is put off.

        Only who will then have control is foretold, since the rest of this step asks.
        """
        takers = tuple((seat, self._probe.tracer.fork((False, True))) for seat in seats)
        state.memo |= {(_SHARE, seat): has_control for seat, has_control in takers}
        state.add(RETURN_CARD, returned)
        self._probe.put_off = _EMPTY_THE_VORTEX, (0, PUBLIC, tuple(sorted(takers)), returned)

    def bring_back(self) -> None:
        probe = self._probe
        seat = probe.tracer.fork(range(len(probe.seats)))
        probe.require(can_be_topped_up(probe, seat))
        top_up(probe, seat)


def _room(state: State, seat: int) -> int:
    return int(start_value(state, seat) - state.values[AZRAK + seat])


def _empty_the_vortex(state: State, env: Env) -> Result:
    probe = cast(Probe, state)
    _, _, takers, returned = env
    room = probe.total(_room, [seat for seat, _ in takers])
    amount = min(probe.values[VORTEX] - returned, room)
    probe.require(amount >= 0)
    probe.values[VORTEX] -= amount + returned
    return Jump(_SHARE, (0, PUBLIC, takers, amount))


def _share(state: State, env: Env) -> Result:
    probe = cast(Probe, state)
    _, _, ((seat, has_control), *others), amount = env
    share = probe.tracer.fork(range(min(amount, _room(probe, seat)) + 1))
    probe.values[AZRAK + seat] += share
    probe.require(bool(probe.values[AZRAK + seat]) == has_control and (others or share == amount))
    return Jump(_SHARE, (0, PUBLIC, tuple(others), amount - share)) if others else None


_EMPTY_THE_VORTEX, _SHARE = Flow("an update", _empty_the_vortex), Flow("an update", _share)
