"""The decks, piles and numbers in force: the standard library's, as far as the project names no others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..common.rulesets import AUDITS, rulesets_of
from ..kernel.piles import Cards, Pile
from ..kernel.state import State
from ..kernel.things import STANDARD, Content, Kind, Thing
from ..words import slots
from ..words.fields import Fields
from ..words.slots import NUMBER, OneOf, Reference, Whole
from ..words.vocabulary import Lookup, Objection, Vocabulary
from .cards import DECKS, HARMS, CardFace, OutcomeDeck
from .script import is_scene

words = Vocabulary(
    libraries={"scenes.qw": ("scene", "gamebook", "character", "talent", "deed", "attribute", "ruleset")}
)

STANDARD_RULES = STANDARD + "standard_rules"
GRADES = {-3: "minus_3", -2: "minus_2", -1: "minus_1", 1: "plus_1", 2: "plus_2", 3: "plus_3"}
_WAYS = ("result", "at_once", "stays")


def _audit_cards(
    key: str, cards: Sequence[int | str], lookup: Lookup, *, are_harm: bool = False
) -> Iterator[Objection]:
    for name in dict.fromkeys(cards):
        if not isinstance(name, str):
            yield Objection(key, f"`{key}` needs named cards, not numbers", "as in `fail, 2 x success`")
            return
        if (card := lookup(name)) is None:
            continue
        word, ways = name.removeprefix(STANDARD), [way for way in _WAYS if card.is_on(way)]
        if not ways:
            hint = "give it a `result:`, or `at_once: yes`" + ", or `stays: yes`" * are_harm
            yield Objection(key, f"nothing says how the card `{word}` is played", hint)
        elif len(ways) > 1:
            yield Objection(
                key, f"the card `{word}` has both `{ways[0]}` and `{ways[1]}`", "keep one of them"
            )
        elif ways == ["stays"] and not are_harm:
            yield Objection(
                key, f"`{word}` stays in play, which only a harm card can", "put it in a harm pile"
            )


def _audit_grades(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    for key in GRADES.values():
        yield from _audit_cards(key, node.cards(key), lookup)


def _audit_ruleset(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    yield from _audit_grades(node, lookup)
    piles = [harm.cards for harm in HARMS]
    for key in [*(deck.word for deck in DECKS), *piles]:
        if key not in node or (deck := lookup(node.text(key))) is None:
            continue
        objections = list(_audit_cards(key, deck.cards("cards"), lookup, are_harm=key in piles))
        yield from objections
        if "reshuffle" in deck:
            message = f"`{node.text(key)}` has `reshuffle:`, but the rules say when this deck is shuffled"
            yield Objection(key, message, "take that field away")
        cards = [] if objections else [lookup(name) for name in set(deck.names("cards"))]
        if key not in piles and cards and all(card and "result" not in card for card in cards):
            message = f"the {key} deck would be empty: no card of `{node.text(key)}` has a result"
            yield Objection(key, message, "add cards such as `fail, success`")


@words.declaration("attribute <name> [<title>]", holds=("attribute", "grades"), audit=_audit_grades)
@dataclass(eq=False, kw_only=True, repr=False)
class CharacterAttribute(Thing):
    """Something in which characters have a grade, which adds cards to one of their decks."""

    kind: ClassVar = Kind("character attribute", type=NUMBER, amount=NUMBER)
    deck: OutcomeDeck
    extras: dict[str, Cards] = field(default_factory=dict)  # its own cards for some grades

    def read(self, state: State, seat: int) -> Any:
        return state.cast[seat].attributes.get(self.name, 0) if is_scene(state) else 0


words.field(
    "attribute", "deck", Reference("outcome deck"), "`mental`, `physical` or `social`.", required=True
)


AUDITS.append(_audit_ruleset)
for _deck in DECKS:
    words.field("ruleset", _deck.word, Reference("deck"), f"The base cards of every {_deck.word} deck.")
for _harm in HARMS:
    words.field("ruleset", _harm.cards, Reference("deck"), f"The pile that {_harm.word} draws from.")
words.field("ruleset", "resistance", Whole(4, 99), "Resistance before the grade is added. Otherwise 7.")
words.field(
    "ruleset",
    "rounding",
    OneOf(("down", "up")),
    "`up` makes 15 damage against 7 three injuries. Otherwise `down`, which makes it two.",
)
for _grade, _key in GRADES.items():
    words.field(
        "grades", _key, slots.Cards(Reference("card", calls=True)), f"The cards that {_grade:+} adds."
    )


class SceneRules:
    """In a pile, a card is its word: an author's card takes the place of a standard one of that name."""

    def __init__(self, content: Content) -> None:
        rulesets = rulesets_of(content)
        self._content = content
        self._fields = fields = {key: value for one in rulesets for key, value in one.extras.items()}
        self.resistance: int = fields["resistance"]
        self.rounds_up: bool = fields["rounding"] == "up"
        self.faces: dict[Any, CardFace] = {}
        self.base_decks = [self._words(fields[deck.word].cards) for deck in DECKS]
        self.harm_cards = [self._words(fields[harm.cards].cards) for harm in HARMS]
        self.harm_piles = [
            Pile(content.variables, f"the {harm.card} pile", cards, saved=False)
            for harm, cards in zip(HARMS, self.harm_cards, strict=True)
        ]

    def grade_cards(self, attribute: CharacterAttribute, grade: int) -> Cards:
        key = GRADES.get(grade)
        return self._words(attribute.extras.get(key, self._fields[key])) if key else ()

    def cards_owed(self, total: int, resistance: int) -> int:
        whole, rest = divmod(total, resistance)
        return whole + bool(self.rounds_up and whole and rest)

    def _words(self, names: Cards) -> Cards:
        cards: list[Any] = [self._content.things[str(name)] for name in names]
        for card in dict.fromkeys(cards):
            if card.word not in self.faces or card.name == card.word:
                self.faces[card.word] = CardFace.of(card)
        return tuple(card.word for card in cards)


def rules_of(content: Content) -> SceneRules:
    standard: Any = content.things[STANDARD_RULES]
    rules: SceneRules = standard.in_force or SceneRules(content)
    standard.in_force = rules
    return rules
