"""A game as something that another party can play after."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ....runtime import Move, State
from ....runtime.missions.agents import HELD, in_order
from ....runtime.missions.attempts import RESULT
from ....runtime.missions.holdings import holdings
from ....runtime.missions.items import Item
from ....runtime.missions.rules import mission_of
from .routine import is_about_to_boost, is_routine, update_if_low

_WITH_HANDS = ("explore", "use", "next")


class Holding(NamedTuple):
    host: str
    item: Item
    amount: int


class Role(int):
    """Stands for an agent's name in a cue. It is counted from the captain."""

    def host(self, state: State) -> str:
        order = in_order(state)
        return state.seats[order[self % len(order)]]


class Cue(NamedTuple):
    """A move; or, without a verb or a seat, the result of a check."""

    seat: Role | str
    verb: str
    arguments: tuple[object, ...]
    hands: frozenset[Holding] | None = None  # who is to carry what by then

    def move(self, state: State) -> Move:
        seat, verb, arguments, _ = self
        if Role in map(type, arguments):
            arguments = tuple([one.host(state) if type(one) is Role else one for one in arguments])
        return Move(seat.host(state) if isinstance(seat, Role) else seat, verb, arguments)  # type: ignore[arg-type]


Script = tuple[Cue, ...]


def script_of(start: State, moves: Sequence[Move], *, by_host: bool = False) -> Script:
    """Each part goes to whoever sits in that place; or `by_host`, for the same party in another order.

    What falls to the captain then falls to another host, so that script has the hands in place of the gifts.
    """
    state, cues, checks = start.copy(), list[Cue](), list[int]()
    latest = None
    for move in moves:
        if not state.outcome and is_about_to_boost(state):
            checks.append(len(cues))
            cues.append(Cue("", "", ("success",)))
        elif is_another_round(state, move, latest) or (by_host and move.verb == "give"):
            pass
        elif move.verb == "start_over" or not (
            is_routine(state) or (move.verb == "update" and update_if_low(state))
        ):
            order = () if by_host else in_order(state)
            places = {state.seats[seat]: Role(place) for place, seat in enumerate(order)}
            arguments = tuple(places.get(one, one) if type(one) is str else one for one in move.arguments)
            hands = hands_of(state) if by_host and move.verb in _WITH_HANDS else None
            cues.append(Cue(places.get(move.seat, move.seat), move.verb, arguments, hands))
        latest = latest if not state.outcome and is_routine(state) else move
        state.values[RESULT] = ""
        state.apply(move)
        if checks and (result := state.values[RESULT]):
            cues[checks.pop()] = Cue("", "", (result,))
    return tuple(cues)


def hands_of(state: State) -> frozenset[Holding]:
    carried = enumerate(holdings(state).carried)
    return frozenset(
        [Holding(state.seats[at], one, one.read(state, at)) for at, some in carried for one in some]
    )


def is_another_round(state: State, move: Move, latest: Move | None) -> bool:
    """Of a check on which progress is made. A script has only the first: the hosts decide how many."""
    resolving = mission_of(state).resolving
    if not resolving or move != latest or move.verb != "check":
        return False
    seat = state.seat_numbers[move.seat]
    return bool(state.values[resolving.progress[state.values[HELD + seat]]])
