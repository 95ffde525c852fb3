"""What a player may set off at will: an item's use, a power, a deed's special use or a race's action."""

from dataclasses import dataclass

from ..kernel.actions import Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import Flow, Getter
from ..kernel.recall import RecalledFact
from ..kernel.state import State
from .control import CONDITION
from .prices import PRICE, Cost, WrittenWay

TERMS = {"cost": PRICE, "only_if": CONDITION["condition"]}

_USELESS = because("It is of no use just now.")


@dataclass(eq=False, kw_only=True)
class Offer:
    body: Flow
    title: str = ""
    cost: tuple[WrittenWay, ...] = ()
    shared: bool = False
    only_if: Getter | None = None

    def __post_init__(self) -> None:
        self._price = Cost.of(self.cost, self.shared)
        self._obstacle = RecalledFact(self._obstacle_for)

    def price(self, state: State, seat: int) -> Cost:
        return self._price.at(state, (seat, PUBLIC))

    def obstacle(self, state: State, seat: int) -> Reason | None:
        """Why the seat cannot have it now, if it cannot."""
        return self._obstacle.of(state, seat) if self.only_if or self.cost else None

    def _obstacle_for(self, state: State, seat: int) -> Reason | None:
        if self.only_if and not self.only_if(state, (seat, PUBLIC)):
            return _USELESS
        if self.cost and not (price := self.price(state, seat)).can_pay(state, seat):
            return because("It costs {}.", price.worded)
        return None
