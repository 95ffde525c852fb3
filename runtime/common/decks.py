"""Cards and decks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from ..kernel.flows import LOCALS, Draw, Env, Flow, Result, Step
from ..kernel.moves import Argument, Move
from ..kernel.piles import Cards, Pile, unordered
from ..kernel.state import State
from ..kernel.things import Content, Kind, Thing
from ..words import slots
from ..words.fields import Fields
from ..words.slots import NUMBER, Local, Reference
from ..words.vocabulary import Body, Lookup, Objection, Vocabulary
from .hands import HandCard, lend

words = Vocabulary()


@words.declaration("card <name> [<title>]", holds=("card",), body=Body.WHOLE, borrows_context=True)
@dataclass(eq=False, kw_only=True, repr=False)
class Card(HandCard):
    """A card for a deck, read when it is drawn; or a pattern for `card B like NAME`."""

    kind: ClassVar = Kind("card", ("holdable", "resource"), amount=NUMBER)
    body: Flow


def _audit_deck(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if node.names("cards") and node.numbers("cards"):
        yield Objection("cards", "this deck mixes numbers and named cards", "make two decks")
    for card in set(node.cards("reshuffle")) - set(node.cards("cards")):
        yield Objection(
            "reshuffle", f"the deck has no card {card}", "name only cards that are under `cards:`"
        )


@words.declaration("deck <name> [<title>]", holds=("deck",), audit=_audit_deck)
@dataclass(eq=False, kw_only=True, repr=False)
class Deck(Thing):
    """A pile to draw from. It is shuffled when it is empty, or when a card or an instruction says so."""

    kind: ClassVar = Kind("deck", must_be_used=False)
    cards: Cards
    reshuffle: Cards = ()

    def prepare(self, content: Content) -> None:
        self.pile = Pile(content.variables, self.name, self.cards)
        self.kinds = frozenset(self.cards)
        self.out = lend(content, self)  # the cards in hands, or out of the game

    def turn_up(self, state: State, card: Argument) -> None:
        """Draw this card and discard it."""
        if card not in self.reshuffle:  # or it goes straight back
            self.pile.draw(state, card)
            self.pile.discard(state, card)
            if self.pile.next_cards(state):
                return
        self.shuffle(state)

    def shuffle(self, state: State) -> None:
        self.pile.shuffle(state)
        state.note("The deck {} is shuffled.", self.label)

    def restored(self, state: State) -> None:
        """The deck may have been edited: whatever is not among the discards is in the pile."""
        values, pile = state.values, self.pile
        values[self.out] = tuple(card for card in values[self.out] if card in self.cards)
        left = Counter(self.cards) - Counter(values[self.out])
        for part in (pile.discards, pile.bottom):
            kept = []
            for card in values[part]:
                if left[card]:
                    left[card] -= 1
                    kept.append(card)
            values[part] = tuple(kept)
        values[pile.top] = unordered(left.elements())
        if not pile.next_cards(state):
            pile.shuffle(state)

    def faults(self, state: State) -> Iterator[str]:
        if unordered(self.pile.cards(state) + state.values[self.out]) != unordered(self.cards):
            yield f"the deck `{self.word}` has lost or gained a card"


_CARDS = slots.Cards(Reference("card", calls=True))
words.field("deck", "cards", _CARDS, "Numbers or cards, as in `-1, 2 x 0, +1`.", required=True)
words.field("deck", "reshuffle", _CARDS, "Drawing one of these shuffles the discards back in.")


@words.instruction(
    "shuffle <deck>", {"deck": Reference("deck")}, printed="Shuffle the discards back into {deck}."
)
def shuffle(deck: Deck) -> Step:
    """Shuffle a deck's discards back in."""
    return lambda state, env: deck.shuffle(state)


@words.instruction(
    "draw <card> from <deck>",
    {"card": Local("deck"), "deck": Reference("deck", calls=True)},
    key="draw from",
    body=Body.INLINE,
    printed="Draw from {deck} and read the card. With it as {card}:",
)
@dataclass(eq=False)
class DrawFrom(Draw):
    """Turn up a deck's next card and read it. The block knows it as CARD."""

    private = True
    deck: Deck
    body: Flow

    def source(self, state: State, env: Env) -> str:
        return self.deck.name

    def outcomes(self, state: State, env: Env) -> Cards:
        return self.deck.pile.next_cards(state)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        (drawn,) = move.arguments
        card: Any = state.content.things[drawn] if isinstance(drawn, str) else None
        state.confide(env, "Drawn from {}: {}", self.deck.label, card.label if card else drawn)
        self.deck.turn_up(state, drawn)
        block = self.body, (*env, drawn)
        return [(card.body, env[:LOCALS]), block] if card else [block]
