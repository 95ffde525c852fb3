"""A spell: what it needs, whom it hits, and what becomes of its ingredients."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar

from ..common.control import CONDITION
from ..common.counters import Resource
from ..common.hands import HandCard
from ..common.prices import PRICE, Cost, Way, WrittenWay
from ..common.rivals import Contest, allies_of, is_in_reach, pick_one, rivals_of, single_out
from ..kernel.actions import Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, YOU, Call, Env, Flow, Frame, Getter, Result
from ..kernel.phrasebook import Phrasebook
from ..kernel.state import State
from ..kernel.things import Content, Kind, Thing
from ..words.expressions import LocalName, walk
from ..words.fields import Fields
from ..words.slots import Aim, Cards, Many, OneOf, Reference
from ..words.vocabulary import NAMED, Body, Lookup, Objection, Vocabulary

words = Vocabulary()

INGREDIENT = Reference("card", "item", "token", wrong_kind={"counter": "write it under `cost:`"})


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    needs = node.names("needs")
    if node.numbers("needs"):
        yield Objection("needs", "a number is no ingredient", "for several of a kind, write `2 x NAME`")
    for name in node.cards("keeps"):
        if name not in needs:
            yield Objection("keeps", f"`{name}` is no ingredient of this spell", "add it under `needs:`")
    for name in dict.fromkeys(name for way in node.price("cost") for _, name in way):
        if name in needs:
            yield Objection(
                "cost", f"`{name}` is an ingredient already", f"write `2 x {name}` under `needs:`"
            )
    if LocalName(node.text("victim")) in walk(*(amount for way in node.price("cost") for amount, _ in way)):
        yield Objection("cost", "the cost is paid before the target is chosen", "use `lose` in the block")
    if "target" in node and "victim" not in node:
        hint = f"give it one in the first line: `spell {node.name} at victim:`"
        yield Objection("target", "the spell's target has no name", hint)


@words.declaration(
    "spell <name> [<title>] [at <victim>]",
    {**NAMED, "victim": Aim()},
    holds=("spell",),
    body=Body.WHOLE,
    borrows_context=True,
    audit=_audit,
)
@dataclass(eq=False, kw_only=True, repr=False)
class Spell(Thing):
    """Cards or items that combine. Its block is read aloud on casting, and knows its target as VICTIM."""

    kind: ClassVar = Kind("spell", ("usable",), must_be_used=False)
    needs: tuple[str, ...]
    body: Flow
    victim: str = ""
    target: str = "rival"
    only_if: Getter | None = None
    cost: tuple[WrittenWay, ...] = ()
    keeps: tuple[Resource, ...] = ()
    afterwards: str = "spent"

    def prepare(self, content: Content) -> None:
        things: dict[str, Any] = content.things
        self.ingredients: Way = tuple((count, things[name]) for name, count in Counter(self.needs).items())
        self._price = Cost.of(self.cost)

    @cached_property
    def hand_cards(self) -> frozenset[str]:
        """The ingredients that lie in a hand, so that one look at it rules most spells out."""
        return frozenset(
            what.name for _, what in self.ingredients if isinstance(what, HandCard) and not what.kept_as
        )

    @cached_property
    def recipe(self) -> str:
        return " + ".join(what.counted(count) for count, what in self.ingredients)

    def price(self, state: State, seat: int) -> Cost:
        return self._price.at(state, (seat, PUBLIC))

    def obstacle(self, state: State, seat: int) -> Reason | None:
        """Why the seat cannot cast it now, if it cannot."""
        for count, what in self.ingredients:
            if what.read(state, seat) < count:
                return because("{} needs {}.", self.label, partial(self._missing, state, seat))
        if not (price := self.price(state, seat)).can_pay(state, seat):
            return because("{} costs {}.", self.label, price.worded)
        if self.victim and not self.targets(state, seat):
            return because("{} has nobody to hit just now.", self.label)
        if not self.victim and self.only_if and not self.only_if(state, (seat, PUBLIC)):
            return because("{} is of no use just now.", self.label)
        return None

    def is_within_reach(self, state: State, seat: int) -> bool:
        """The seat has its ingredients. One may lack in a contest, where none is a secret of the story."""
        held = sum(min(count, what.read(state, seat)) for count, what in self.ingredients)
        return bool(held) and held >= len(self.needs) - isinstance(state.stage, Contest)

    def _missing(self, state: State, seat: int, tr: Phrasebook) -> str:
        return tr.listed(what.counted(n) for n, what in self.ingredients if what.read(state, seat) < n)

    def offer(self, state: State, seat: int, label: str) -> str:
        """Its line in a menu."""
        price = self.price(state, seat).suffix(state.tr)
        return state.tr("Cast {}", label) + f": {self.recipe}" * (self.recipe != label) + price

    def start(self, seat: int, label: str = "") -> Call:
        return CASTING, (seat, PUBLIC, self)

    def targets(self, state: State, seat: int) -> tuple[int, ...]:
        seats: Sequence[int]
        match self.target:
            case "rival":
                seats = rivals_of(state, seat)
            case "ally":
                seats = allies_of(state, seat)
            case _:
                seats = [one for one in state.stage.active(state) if one != seat or self.target == "anyone"]
        holds, targets = self.only_if, []
        for one in seats:
            if is_in_reach(state, one) and (holds is None or holds(state, (seat, PUBLIC, state.seats[one]))):
                targets.append(one)
        return tuple(targets)

    def use_up(self, state: State, seat: int) -> None:
        for count, what in self.ingredients if self.afterwards != "kept" else ():
            if what not in self.keeps:
                # Paying with an item is for good, and paying with a card is not.
                is_spent_item = self.afterwards == "spent" and what.kind.name == "item"
                what.give_up(state, seat, count, for_good=self.afterwards == "removed" or is_spent_item)


def _show(state: State, env: Env) -> Result:
    """The ingredients go first, so that no question waits on cards that are still in a hidden hand."""
    seat: int = env[YOU]
    spell: Spell = env[LOCALS]
    targets = spell.targets(state, seat) if spell.victim else ()
    if (recipe := spell.recipe) == spell.label:
        state.note("{} casts {}.", state.labels[seat], spell.label)
    else:
        state.note("{} casts {} with {}.", state.labels[seat], spell.label, recipe)
    price = spell.price(state, seat)
    spell.use_up(state, seat)
    return price.then(_AIM, (*env, targets))


def _aim(state: State, env: Env) -> Result:
    seat, _, spell, targets = env
    if not spell.victim:
        return spell.body, (seat, PUBLIC)
    if spell.target == "rival":
        return single_out(state, targets, _HIT, (seat, PUBLIC, spell))
    return pick_one(targets, _HIT, (seat, PUBLIC, spell))


def _hit(state: State, env: Env) -> Result:
    seat, _, spell, target = env
    state.note("{} hits {}.", spell.label, state.labels[target])
    return spell.body, (seat, PUBLIC, state.seats[target])


def is_casting(state: State, seat: int) -> bool:
    """Whether a question that waits was reached from within one of the seat's spells."""
    frame: Frame | None
    for frame in state.stacks.values():
        while frame:  # generators would cost more than the spell
            flow, _, env, frame = frame
            if flow is CASTING and env[YOU] == seat:
                return True
    return False


CASTING = Flow("a spell", _show)
_AIM = Flow("a spell", _aim)
_HIT = Flow("a spell", _hit)

words.field(
    "spell",
    "needs",
    Cards(Reference(*INGREDIENT.kinds, needed=True, wrong_kind=INGREDIENT.wrong_kind)),
    "The cards, items or tokens, as in `sign, 2 x black`.",
    required=True,
    printed="Needs {needs}",
)
words.field(
    "spell",
    "only_if",
    CONDITION["condition"],
    "It can be cast only while this holds.",
    printed="Only if {only_if}.",
)
words.field(
    "spell", "cost", PRICE, "What else a casting costs, as in `1 magic`.", printed="It also costs {cost}."
)
words.field(
    "spell",
    "target",
    OneOf(("rival", "ally", "other", "anyone")),
    "Whom it can hit: a `rival` (the default), an `ally`, any `other` player, or `anyone`.",
)
words.field(
    "spell",
    "afterwards",
    OneOf(("spent", "returned", "removed", "kept")),
    "The ingredients are `spent` as if paid (the default), `returned` to their piles, `removed` or `kept`.",
)
words.field(
    "spell", "keeps", Many(INGREDIENT), "The ingredients that are not used up.", printed="You keep {keeps}."
)
