"""What a move costs under the house rules, and whether it is part of the game at all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ..common.counters import Counter, Resource
from ..common.dice import Die, plain_die
from ..common.rolling import Roll
from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.errors import Place
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, Env, Flow, Result
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..words.slots import DieName, OneOf, Reference, Whole
from ..words.vocabulary import Vocabulary
from .house import USUAL, HouseRules, house_of

words = Vocabulary()

NOT_IN_THIS_GAME = because("This mission has no such move.")
_SLOTS = {
    "move": OneOf(("go", "explore", "check", "give")),
    "amount": Whole(1, 99),
    "die": DieName(),
    "what": Reference("counter", "stock"),
}
_PRICE: dict[str, Any] = {"where": ("ruleset",), "into": "prices", "many": True, "distinct": "move"}


@words.part("<move> costs <amount> <what>", _SLOTS, key="price", **_PRICE)
@dataclass(eq=False)
class MovePrice:
    """The price of `go`, `explore`, `check` or `give`, in azrak, magic or a counter."""

    move: str
    amount: int = 0
    what: Resource | None = None  # unless it is azrak
    die: Die | None = None  # that says the amount
    roll: Flow | None = None  # of that die, with the payment

    def __post_init__(self) -> None:
        if self.what and self.what.name == "std.azrak":
            self.what = None

    @property
    def azrak(self) -> int:
        return 0 if self.what else self.amount

    def worded(self, tr: Phrasebook) -> str:
        if self.what and self.die:
            span = f"{max(0, min(self.die.faces))}–{max(self.die.faces)}"
            return tr("{} {}, by {}", span, self.what.label, self.die.pool(1))
        if self.what:
            return self.what.counted_in(self.amount, tr)
        return tr("{} azrak", self.amount) if self.amount else tr("free")

    def added_to(self, label: str, tr: Phrasebook) -> str:
        return tr("{} ({})", label, self.worded(tr)) if self.amount else label

    @cached_property
    def can_bar(self) -> bool:
        """Not if it is in azrak, or if the rules say what happens to one who runs out."""
        return self.what is not None and not (isinstance(self.what, Counter) and self.what.runs_out)

    def is_too_dear(self, state: State, seat: int) -> bool:
        what = self.what
        return bool(what and self.can_bar and what.read(state, seat) - what.low < self.amount)

    def pay(self, state: State, seat: int) -> Result:
        """What is not azrak."""
        if self.roll:
            return self.roll, (seat, PUBLIC)
        return self.what.lose(state, (seat, PUBLIC), self.amount) if self.what else None


@words.part("<move> costs nothing", _SLOTS, key="no price", **_PRICE)
def no_price(move: str) -> MovePrice:
    """The move is free."""
    return MovePrice(move)


@words.part(
    "<move> costs a roll of <die> <what>",
    {**_SLOTS, "what": Reference("counter")},
    key="rolled price",
    **_PRICE,
)
def rolled_price(move: str, die: Die | int, what: Counter, place: Place) -> MovePrice:
    """A price that a die decides, as in `go costs a roll of d3 hours`. It takes 1 to make the move."""
    payment = Flow("a payment", lambda state, env: what.lose(state, env[:LOCALS], max(0, env[LOCALS])))
    roll = Flow("a rolled price", Roll(die, payment, place))
    return MovePrice(move, 1, what, plain_die(die) if isinstance(die, int) else die, roll)


class MissionAction(Action):
    needs: ClassVar[str] = ""  # a rule that a mission can do without
    has_a_house_price: ClassVar[bool] = False

    def cost(self, house: HouseRules) -> MovePrice:
        """`price` is the usual one, in azrak."""
        if self.has_a_house_price and self.verb in house.prices:
            price: MovePrice = house.prices[self.verb]
            return price
        return MovePrice(self.verb, self.price * house.has("azrak"))

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        house: HouseRules = getattr(state.rules, "house", USUAL)  # a call would cost more than the rule
        if house is USUAL:
            return None
        if self.needs in house.lacking:
            return NOT_IN_THIS_GAME
        price = house.prices.get(self.verb) if self.has_a_house_price else None
        if price and price.can_bar and state.fact(self.cannot_pay, seat):
            return because("It costs {}.", price.worded)
        return None

    def cannot_pay(self, state: State, seat: int) -> bool:
        return self.cost(house_of(state)).is_too_dear(state, seat)

    def rule(self, tr: Phrasebook, house: HouseRules = USUAL) -> str:
        return ""


def is_offered(menu: Menu, verb: str, house: HouseRules) -> bool:
    return menu.offers(verb) and house.has(getattr(menu.actions[verb], "needs", ""))


def rule_under(action: Action, house: HouseRules, tr: Phrasebook) -> str:
    return action.rule(tr, house) if isinstance(action, MissionAction) else action.rule(tr)


def rules_of(menu: Menu, tr: Phrasebook, house: HouseRules) -> str:
    """The sentences of the moves that it offers."""
    sentences = (
        rule_under(action, house, tr)
        for verb, action in menu.actions.items()
        if is_offered(menu, verb, house)
    )
    return " ".join(filter(None, sentences))
