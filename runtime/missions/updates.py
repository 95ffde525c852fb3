"""The updates in which the group shares out the vortex."""

from collections.abc import Sequence

from ..kernel.actions import Menu, Reason, because
from ..kernel.flows import AGAIN, Env, Result
from ..kernel.moves import Move, move
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..kernel.variables import BUILT_IN
from ..words.vocabulary import Vocabulary
from .agents import AWAY, MISSION, in_order, present
from .crystals import FREE_UPDATES, Update, crystals, is_vortex_empty
from .group import ForTheGroup
from .house import USUAL, HouseRules, house_of

words = Vocabulary()

UPDATED = BUILT_IN.one("this transition's update", False)


def _is_free(move: Move) -> bool:
    return len(move.arguments) % 2 == 1 and move.arguments[0] == "free"


def come_back(state: State) -> None:
    """Whoever was removed returns, unless they have no azrak."""
    for seat in in_order(state):
        if state.values[AWAY + seat] and crystals(state).has_control(state, seat):
            state.values[AWAY + seat] = False
            state.note("{} is back.", state.labels[seat])


def must_update(state: State) -> bool:
    if state.values[UPDATED]:
        return False
    has_control = crystals(state).has_control
    for seat in range(len(state.seats)):
        if not has_control(state, seat):
            return not state.fact(is_vortex_empty)
    return False


@words.action("update [free] [HOST N, …]")
class StandardUpdate(ForTheGroup, Update):
    """Take a standard or an emergency update. The numbers say what each host is to end up with; without them
    the vortex is shared evenly."""

    price = 1  # that goes to the return card

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        if state.values[UPDATED]:
            return because("There is one standard update in each transition.")
        return super().bar(state, env, seat)

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        is_due = house_of(state).has(self.needs) and not state.values[UPDATED]
        return (move(state.seats[seat], self.verb),) if is_due else ()

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        free = _is_free(move)
        listed = super().unlisted(state, env, seat, move._replace(arguments=move.arguments[:free]))
        if listed:
            crystals(state).totals(state, in_order(state), 0 if free else self.price, move.arguments[free:])
        return listed and move

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return self.obstacle(state, env, seat, move) if _is_free(move) else None

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        free = _is_free(move)
        crystals(state).share_out(state, in_order(state), 0 if free else self.price, move.arguments[free:])
        state.add(FREE_UPDATES, -free)
        state.values[UPDATED] = True
        come_back(state)
        return AGAIN

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        if move.arguments:
            return state.tr("Take a free standard update ({} left)", state.values[FREE_UPDATES])
        return state.tr("Take the standard update ({} azrak goes to the return card)", self.price)

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        if _is_free(move):
            return state.tr("{} calls for a free update.", state.labels[seat])
        return state.tr(
            "{} calls for an update: {} azrak goes to the return card.", state.labels[seat], self.price
        )

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return tr(
            "You may take a **standard update**: put {} azrak from the vortex on the return card, and "
            "share out the rest as you like. Spend a free update, and nothing goes to the return card.",
            self.price,
        )


class _ShareAtOnce(ForTheGroup, Update):
    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return (move(state.seats[seat], self.verb),)

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        crystals(state).totals(state, present(state), self.price, move.arguments)
        return move

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        crystals(state).share_out(state, present(state), self.price, move.arguments)
        return None

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Share it evenly")

    def sets_something_off(self, state: State) -> bool:
        return True  # the card goes on


@words.instruction(
    "free_update", where=MISSION, printed="Share out the vortex. Nothing goes to the return card."
)
class FreeUpdate(Menu):
    """The agents who are present share out the vortex, and nothing goes to the return card."""

    def __init__(self) -> None:
        super().__init__(_ShareAtOnce())

    def actors(self, state: State, env: Env) -> Sequence[int]:
        return present(state)

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("A free update: share out the vortex.")


STANDARD_UPDATE = StandardUpdate()
