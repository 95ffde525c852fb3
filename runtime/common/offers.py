"""What a player may set off at will: an item's use, a power, a deed's special use or a race's action."""

from dataclasses import dataclass

from ..kernel.actions import Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import Flow, Getter
from ..kernel.state import State
from .control import CONDITION
from .prices import PRICE, Cost, Way

TERMS = {"cost": PRICE, "only_if": CONDITION["condition"]}

_USELESS = because("It is of no use just now.")


@dataclass(eq=False, kw_only=True)
class Offer:
    body: Flow
    title: str = ""
    cost: tuple[Way, ...] = ()
    shared: bool = False
    only_if: Getter | None = None

    def __post_init__(self) -> None:
        self.price = Cost(self.cost, self.shared)
        self._too_dear = because("It costs {}.", self.price.worded)

    def obstacle(self, state: State, seat: int) -> Reason | None:
        """Why the seat cannot have it now, if it cannot."""
        if self.only_if and not self.only_if(state, (seat, PUBLIC)):
            return _USELESS
        return self._too_dear if self.cost and not self.price.can_pay(state, seat) else None
