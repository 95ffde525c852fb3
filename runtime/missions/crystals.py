"""Where the crystals lie, and every way in which they move.

The other rules ask `crystals(state)`, so that a proof can put agents who can always pay in its place.
"""

from collections.abc import Sequence
from typing import Any

from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Jump, Result
from ..kernel.moves import Argument, Move, Stakes, move
from ..kernel.state import State
from ..kernel.variables import BUILT_IN, whole
from ..words.slots import LARGEST
from .agents import ALLOWANCES, Seats, send_away
from .costs import MissionAction
from .house import USUAL, house_of
from .rules import mission_of
from .sharing import share

AZRAK = BUILT_IN.per_seat("the azrak", 0, whole(0, LARGEST))
VORTEX = BUILT_IN.one("the vortex", 0, whole(0, LARGEST))
RETURN_CARD = BUILT_IN.one("the return card", 0, whole(0, LARGEST))
FREE_UPDATES = BUILT_IN.one("the free updates", 0, whole(0, max(a.free_updates for a in ALLOWANCES.values())))


def start_value(state: State, seat: int) -> int:
    return int(state.cast[seat].azrak)


def party_azrak(state: State) -> int:
    """What all the agents hold between them."""
    return sum(state.values[AZRAK : AZRAK + len(state.seats)])


def shift(state: State, amount: int, source: int, target: int) -> None:
    """Crystals only ever move from one place to another."""
    state.values[source] -= amount
    state.values[target] += amount


class Crystals:
    def lay_out(self, state: State) -> None:
        state.values[VORTEX] = mission_of(state).box
        for seat in range(len(state.seats)):
            shift(state, start_value(state, seat), VORTEX, AZRAK + seat)

    def held(self, state: State, seat: int) -> int:
        held: int = state.values[AZRAK + seat]
        return held

    def has_control(self, state: State, seat: int) -> bool:
        return bool(state.values[AZRAK + seat]) or not house_of(state).has("azrak")

    def pay(self, state: State, seat: int, amount: int) -> Result:
        """Pay to the vortex. The last crystal is a question; an agent who has lost control pays nothing."""
        values = state.values
        held = values[AZRAK + seat]
        if amount < held:
            values[AZRAK + seat] = held - amount
            values[VORTEX] += amount
        elif held:
            shift(state, held - 1, AZRAK + seat, VORTEX)
            return _LAST_CRYSTAL, (seat, PUBLIC, amount - held)
        return None

    def refill(self, state: State, seat: int, amount: int) -> int:
        """Take crystals from the vortex, as far as it has them and the host can hold them."""
        amount = min(amount, state.values[VORTEX], start_value(state, seat) - state.values[AZRAK + seat])
        shift(state, amount, VORTEX, AZRAK + seat)
        return amount

    def to_the_vortex(self, state: State, place: int) -> None:
        shift(state, state.values[place], place, VORTEX)

    def can_pay_fare(self, state: State, seat: int, fare: int) -> bool:
        """Travel never takes the last crystal: an emergency update must bring more first."""
        values = state.values
        if values[AZRAK + seat] > fare:
            return True
        if not house_of(state).has("vortex"):
            return False
        after_update = values[AZRAK + seat] + values[VORTEX] - (not values[FREE_UPDATES])
        return bool(min(after_update, start_value(state, seat)) > fare)

    def pay_fare(self, state: State, seat: int, fare: int, place: int) -> None:
        """One crystal marks the place. Any others go to the vortex."""
        if state.values[AZRAK + seat] <= fare:
            self.emergency_update(state, seat, free=state.values[FREE_UPDATES] > 0)
        shift(state, fare, AZRAK + seat, VORTEX)
        shift(state, min(fare, 1), VORTEX, place)

    def emergency_update(self, state: State, seat: int, *, free: bool) -> None:
        shift(state, 1, AZRAK + seat, VORTEX if free else RETURN_CARD)
        state.values[FREE_UPDATES] -= free
        state.note(
            "{} takes a free emergency update: {} azrak."
            if free
            else "{} takes an emergency update: {} azrak.",
            state.labels[seat],
            self.refill(state, seat, LARGEST),
        )

    def totals(self, state: State, seats: Seats, returned: int, wishes: Sequence[Argument]) -> dict[int, int]:
        """What each seat holds after an update. Raises `IllegalMoveError` for wishes that it cannot meet."""
        held = {seat: state.values[AZRAK + seat] for seat in seats}
        room = {seat: start_value(state, seat) for seat in seats}
        return share(state, held, room, state.values[VORTEX] - returned, wishes)

    def share_out(self, state: State, seats: Seats, returned: int, wishes: Sequence[Argument]) -> None:
        """So many go to the return card, and the seats share the rest of the vortex."""
        totals = self.totals(state, seats, returned, wishes)
        shift(state, returned, VORTEX, RETURN_CARD)
        for seat, total in totals.items():
            shift(state, total - state.values[AZRAK + seat], VORTEX, AZRAK + seat)
        shares = [f"{state.labels[seat]} {total}" for seat, total in totals.items()]
        state.note("After the update: {}.", lambda tr: tr.listed(shares))


CRYSTALS = Crystals()


def crystals(state: State) -> Crystals:
    """In another system's game, nobody has any."""
    return getattr(state.rules, "crystals", CRYSTALS)


def charge(state: State, seat: int, action: MissionAction) -> Result:
    """Have the agent pay for a move."""
    mission: Any = state.rules
    if mission.house is USUAL:
        paid: Result = mission.crystals.pay(state, seat, action.price)
        return paid
    price = action.cost(mission.house)
    return price.pay(state, seat) if price.what else crystals(state).pay(state, seat, price.amount)


def is_vortex_empty(state: State) -> bool:
    """In a game without one, the variable holds the crystals that are out of play."""
    return "vortex" in house_of(state).lacking or not state.values[VORTEX]


class Update(MissionAction):
    """What every update has in common."""

    verb = "update"
    needs = "vortex"

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if not state.fact(is_vortex_empty):
            return None
        return super().bar(state, env, seat) or because("With an empty vortex there is no update.")

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return move(state.seats[seat], self.verb, "free"), move(state.seats[seat], self.verb)

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return (
            because("No free update is left.") if move.arguments and not state.values[FREE_UPDATES] else None
        )


class EmergencyUpdate(Update):
    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        CRYSTALS.emergency_update(state, seat, free=bool(move.arguments))
        return Jump(_PAY_THE_REST, env)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        if move.arguments:
            return state.tr("Take a free emergency update ({} left)", state.values[FREE_UPDATES])
        return state.tr("Take the emergency update (1 azrak goes to the return card)")


class LoseControl(Action):
    verb = "no"

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        """Without an update to decline, nobody is asked."""
        return EMERGENCY_UPDATE.bar(state, env, seat)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Lose control of the host")

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        if party_azrak(state) > state.values[AZRAK + seat]:
            return Stakes()
        return Stakes(warning=state.tr("Nobody else has control, so the mission will fail. Go on?"))


class LastCrystal(Menu):
    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        return Move(move.seat, "update") if move == Move(state.seats[env[YOU]], "yes") else None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("This is your last crystal. Do you call for an emergency update?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} is down to the last crystal.", state.labels[seat])


def _lose_control(state: State, env: Env) -> None:
    shift(state, 1, AZRAK + env[YOU], VORTEX)
    state.note("{} loses control, and is removed from the location.", state.labels[env[YOU]])
    send_away(state, env[YOU])


def _pay_the_rest(state: State, env: Env) -> Result:
    seat, _, rest = env
    return CRYSTALS.pay(state, seat, rest)


EMERGENCY_UPDATE = EmergencyUpdate()
_LAST_CRYSTAL = Flow("the last crystal", LastCrystal(EMERGENCY_UPDATE, LoseControl()), _lose_control)
_PAY_THE_REST = Flow("the rest of a payment", _pay_the_rest)
