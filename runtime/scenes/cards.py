"""The six results, the three decks, the three harms, and what a card shows when it is played."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ..common.decks import Card
from ..common.reactions import Reaction
from ..kernel.events import SmallCard
from ..kernel.flows import Flow
from ..kernel.phrasebook import Phrasebook, marked
from ..kernel.things import STANDARD, Kind, Thing
from ..words.slots import OneOf, Whole, YesOrNo
from ..words.vocabulary import Vocabulary

words = Vocabulary()

# From the worst to the best.
RESULTS = {
    marked("fumble"): marked("critical failure"),
    marked("fail"): marked("failure"),
    marked("fail_but"): marked("failure with a partial success"),
    marked("success_but"): marked("success with a partial failure"),
    marked("success"): marked("success"),
    marked("critical"): marked("critical success"),
}
LADDER = tuple(RESULTS)
FAILURES, SUCCESSES = LADDER[:3], LADDER[3:]
SIGNS = dict(zip((*LADDER, ""), ("−−", "−", "−+", "+−", "+", "++", "!"), strict=True))
RESULT = OneOf(LADDER)


@dataclass(eq=False, kw_only=True, repr=False)
class OutcomeDeck(Thing):
    """One of each character's three decks."""

    kind: ClassVar = Kind("outcome deck")
    number: int


@dataclass(eq=False, kw_only=True, repr=False)
class Harm(Thing):
    """One of the three harms."""

    kind: ClassVar = Kind("harm")
    number: int  # the same as that of the deck which its cards go into
    resisted_by: str
    card: str
    cards: str

    @cached_property
    def as_subject(self) -> frozenset[str]:
        return frozenset((self.name,))

    def label_in(self, tr: Phrasebook) -> str:
        return tr(self.word)

    def counted(self, cards: int, tr: Phrasebook) -> str:
        return f"{cards} {tr(self.card if cards == 1 else self.cards)}"


DECKS = tuple(
    OutcomeDeck(name=STANDARD + name, number=number)
    for number, name in enumerate((marked("physical"), marked("mental"), marked("social")))
)
HARMS = tuple(
    Harm(name=STANDARD + name, title=name, number=number, resisted_by=attribute, card=card, cards=cards)
    for number, (name, attribute, card, cards) in enumerate(
        (
            (marked("damage"), marked("constitution"), marked("injury"), marked("injuries")),
            (marked("terror"), marked("resolve"), marked("madness"), marked("madnesses")),
            (marked("radiation"), marked("looks"), marked("corruption"), marked("corruptions")),
        )
    )
)
words.things += (*DECKS, *HARMS)


@dataclass(eq=False)
class CardFace:
    """What counts of a deck's card, a talent's dark half or a deed when it is played."""

    name: str
    label: str
    result: str = ""
    left: int = 0
    right: int = 0
    body: Flow | None = None
    at_once: bool = False
    stays: bool = False
    responses: tuple[Reaction, ...] = ()
    picture: str = ""

    def __post_init__(self) -> None:
        corners = (self.left, self.right) if self.left or self.right else ()
        self.shown = SmallCard(SIGNS[self.result], self.result or "at-once", corners, self.picture)

    @classmethod
    def of(cls, card: Card) -> "CardFace":
        shown = {key: value for key, value in card.extras.items() if key in cls.__match_args__}
        body = card.body if card.body.steps[0] else None
        return cls(card.name, card.label, body=body, picture=card.picture, **shown)

    def caption(self, tr: Phrasebook) -> str:
        """Its title, with its result where that is not plain, and its corner numbers if it has any."""
        is_plain = self.name.removeprefix(STANDARD) == self.result
        notes = [tr(RESULTS[self.result])] if self.result and not is_plain else []
        notes += [tr("left {}, right {}", self.left, self.right)] if self.left or self.right else []
        return f"{self.label} ({'; '.join(notes)})" if notes else self.label


words.field("card", "result", RESULT, "In an outcome deck: what it counts as, from `fumble` to `critical`.")
words.field("card", "at_once", YesOrNo(), "`yes` if it is played as soon as it is drawn. Drawing goes on.")
words.field("card", "stays", YesOrNo(), "`yes` for a harm card that is played when taken, and stays in play.")
for _holder in ("card", "corners"):
    for _corner in ("left", "right"):
        words.field(
            _holder, _corner, Whole(-99, 99), f"The number in its lower {_corner} corner. Otherwise 0."
        )
