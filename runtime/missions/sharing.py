"""How an update shares out crystals."""

from collections.abc import Sequence
from typing import TypeAlias

from ..kernel.errors import IllegalMoveError
from ..kernel.moves import Argument
from ..kernel.state import State
from ..kernel.text import folded

Totals: TypeAlias = dict[int, int]  # azrak by seat


def _even_share(held: Totals, room: Totals, crystals: int) -> Totals:
    """One crystal at a time to whoever has the fewest, which serves returning agents first."""
    totals = dict(held)
    for level in range(max(room.values(), default=0)):
        for seat in held:
            if crystals and totals[seat] == level < room[seat]:
                totals[seat] += 1
                crystals -= 1
    return totals


def share(state: State, held: Totals, room: Totals, crystals: int, wishes: Sequence[Argument]) -> Totals:
    """The totals that a move asks for. Raises `IllegalMoveError` if the rules do not allow them."""
    even = _even_share(held, room, crystals)
    if not wishes:
        return even
    totals = held | _wished(state, room, wishes)
    for seat, total in totals.items():
        if not held[seat] <= total <= room[seat]:
            who, low, high = state.labels[seat], held[seat], room[seat]
            raise IllegalMoveError(
                state.tr("{} can end up with from {} to {} azrak, not {}.", who, low, high, total)
            )
    due, given = (sum(each.values()) - sum(held.values()) for each in (even, totals))
    if given != due:
        raise IllegalMoveError(state.tr("That shares out {} azrak, but there are {} to share.", given, due))
    if list(totals.values()).count(0) > list(even.values()).count(0):
        raise IllegalMoveError(state.tr("Agents who have lost control are served first."))
    return totals


def _wished(state: State, room: Totals, wishes: Sequence[Argument]) -> Totals:
    numbers = {folded(state.seats[seat]): seat for seat in room}
    pairs = [(folded(str(name)), total) for name, total in zip(wishes[::2], wishes[1::2], strict=False)]
    totals = {numbers[name]: total for name, total in pairs if name in numbers and isinstance(total, int)}
    if len(totals) * 2 != len(wishes):
        example = ", ".join(f"{state.seats[seat]} {most}" for seat, most in room.items())
        raise IllegalMoveError(state.tr("Say what each host is to end up with, as in `update {}`.", example))
    return totals
