"""What a player may set off at will: an item's use, a power, a deed's special use or a race's action."""

from dataclasses import dataclass

from ..kernel.events import PUBLIC
from ..kernel.flows import Flow, Getter
from ..kernel.state import State
from .control import CONDITION
from .prices import PRICE, Cost, Way

TERMS = {"cost": PRICE, "only_if": CONDITION["condition"]}


@dataclass(eq=False, kw_only=True)
class Offer:
    body: Flow
    title: str = ""
    cost: tuple[Way, ...] = ()
    shared: bool = False
    only_if: Getter | None = None

    def __post_init__(self) -> None:
        self.price = Cost(self.cost, self.shared)

    def is_ready(self, state: State, seat: int) -> bool:
        if self.only_if and not self.only_if(state, (seat, PUBLIC)):
            return False
        return not self.cost or self.price.can_pay(state, seat)

    def obstacle(self, state: State, seat: int) -> str | None:
        """Why the seat cannot have it now, if it cannot."""
        if self.only_if and not self.only_if(state, (seat, PUBLIC)):
            return state.tr("It is of no use just now.")
        return None if self.is_ready(state, seat) else state.tr("It costs {}.", self.price.worded(state.tr))
