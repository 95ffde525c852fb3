"""The standard update, in which the group shares out the vortex."""

from collections.abc import Sequence

from ..kernel.errors import IllegalMoveError
from ..kernel.flows import Env, Question, Result
from ..kernel.moves import Argument, Move, move
from ..kernel.state import State
from ..kernel.text import folded
from ..words.vocabulary import Vocabulary
from .agents import MISSION, present, spokesman
from .azrak import AZRAK, VORTEX, shift, start_value

words = Vocabulary()
words.verb(
    "update [free] [HOST N, …]",
    "Take a standard or an emergency update. The numbers say what each host is to end up with; "
    "without them the vortex is shared evenly.",
)

Totals = dict[int, int]  # the azrak that each seat ends up with


def even_share(state: State, seats: Sequence[int], crystals: int) -> Totals:
    """One crystal at a time to whoever has the fewest, which serves returning agents first."""
    totals = {seat: state.values[AZRAK + seat] for seat in seats}
    room = {seat: start_value(state, seat) for seat in seats}
    for level in range(max(room.values(), default=0)):
        for seat in seats:
            if crystals and totals[seat] == level < room[seat]:
                totals[seat] += 1
                crystals -= 1
    return totals


def share(state: State, seats: Sequence[int], crystals: int, wishes: Sequence[Argument]) -> Totals:
    """The totals that a move asks for. Raises `IllegalMoveError` if the rules do not allow them."""
    even = even_share(state, seats, crystals)
    if not wishes:
        return even
    before = {seat: state.values[AZRAK + seat] for seat in seats}
    totals = before | _wished(state, seats, wishes)
    for seat, total in totals.items():
        if not before[seat] <= total <= start_value(state, seat):
            low, high = before[seat], start_value(state, seat)
            raise IllegalMoveError(
                state.tr(
                    "{} can end up with from {} to {} azrak, not {}.", state.labels[seat], low, high, total
                )
            )
    due, given = (sum(each.values()) - sum(before.values()) for each in (even, totals))
    if given != due:
        raise IllegalMoveError(state.tr("That shares out {} azrak, but there are {} to share.", given, due))
    if list(totals.values()).count(0) > list(even.values()).count(0):
        raise IllegalMoveError(state.tr("Agents who have lost control are served first."))
    return totals


def _wished(state: State, seats: Sequence[int], wishes: Sequence[Argument]) -> Totals:
    numbers = {folded(state.seats[seat]): seat for seat in seats}
    pairs = [(folded(str(name)), total) for name, total in zip(wishes[::2], wishes[1::2], strict=False)]
    totals = {numbers[name]: total for name, total in pairs if name in numbers and isinstance(total, int)}
    if len(totals) * 2 != len(wishes):
        example = ", ".join(f"{state.seats[seat]} {start_value(state, seat)}" for seat in seats)
        raise IllegalMoveError(state.tr("Say what each host is to end up with, as in `update {}`.", example))
    return totals


def hand_out(state: State, totals: Totals) -> None:
    for seat, total in totals.items():
        shift(state, total - state.values[AZRAK + seat], VORTEX, AZRAK + seat)
    state.note(
        "After the update: {}.", state.tr.listed(f"{state.labels[s]} {total}" for s, total in totals.items())
    )


@words.instruction(
    "free_update", where=MISSION, printed="Share out the vortex. Nothing goes to the return card."
)
class FreeUpdate(Question):
    """The agents who are present share out the vortex, and nothing goes to the return card."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return (
            (move(state.seats[spokesman(state)], "update"),)
            if state.values[VORTEX] and present(state)
            else ()
        )

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        if move.verb != "update" or state.seat_numbers[move.seat] not in present(state):
            return None
        share(state, present(state), state.values[VORTEX], move.arguments)
        return move

    def answer(self, state: State, env: Env, move: Move) -> Result:
        hand_out(state, share(state, present(state), state.values[VORTEX], move.arguments))
        return None

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("A free update: share out the vortex.")

    def label(self, state: State, env: Env, move: Move) -> str:
        return state.tr("Share it evenly")
