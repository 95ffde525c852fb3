"""Characters: their decks, and what they carry from scene to scene.

Only harm cards, deeds and learned talents are saved. The decks are made up from them as each scene begins,
so a save outlives a change to a character or to the base cards.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

from ..common.reactions import Reaction
from ..kernel.events import PUBLIC
from ..kernel.flows import Call, Env, Flow, Result
from ..kernel.moves import CHANCE, Move, move
from ..kernel.phrasebook import Phrasebook
from ..kernel.piles import Cards, Pile, unordered
from ..kernel.state import State
from ..kernel.things import STANDARD, Content, Kind
from ..kernel.variables import Fits
from ..words import slots
from ..words.fields import Fields
from ..words.slots import NUMBER, PLAYER, TRUTH, Reference, Scores, Whole
from ..words.vocabulary import Lookup, Objection, Vocabulary
from .attempts import in_hand
from .cards import DECKS, HARMS, Harm
from .responses import SpecialUse
from .ruleset import GRADES, rules_of
from .script import CURRENT
from .talents import MOST_COPIES, PLAIN_DEED, SCENE, Deed, Holder, Talent, among

words = Vocabulary()


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if node.name == CHANCE:
        yield Objection("", "`chance` is the seat that draws the cards", "give the character another name")
    for name, grade in node.scores("attributes").items():
        if grade and grade not in GRADES:
            message = f"`{name.removeprefix(STANDARD)}` is {grade:+}, but a grade is from -3 to +3"
            yield Objection("attributes", message, f"write {'+3' if grade > 0 else '-3'}; 0 is average")
    if node.numbers("talents"):
        yield Objection("talents", "a talent is known by its name", "for two ranks, write `2 x NAME`")
    plain = node.numbers("deeds")
    if min(plain, default=0) < 0 or sum(plain) > MOST_COPIES:
        yield Objection("deeds", f"a character has from 0 to {MOST_COPIES} plain deeds", "change this number")


@words.declaration("character <name> [<title>]", holds=("character", "responses"), opens=SCENE, audit=_audit)
@dataclass(eq=False, kw_only=True, repr=False)
class Character(Holder):
    """Someone whom a player plays in scenes."""

    kind: ClassVar = Kind("character", ("cast",), type=PLAYER, must_be_used=False)
    attributes: dict[str, int] = field(default_factory=dict)
    deeds: Cards = ()
    background: Flow | None = None
    responses: tuple[Reaction, ...] = ()

    def prepare(self, content: Content) -> None:
        self.things: dict[Any, Any] = content.things
        self.rules = rules = rules_of(content)
        self.fresh_decks = list(rules.base_decks)
        for name, grade in self.attributes.items():
            attribute: Any = self.things[name]
            self.fresh_decks[attribute.deck.number] += rules.grade_cards(attribute, grade)
        # An author may declare `constitution` or `deed` anew, to give it a title or cards of its own.
        grades = {self.things[name].word: grade for name, grade in self.attributes.items()}
        self._resistances = [rules.resistance + grades.get(harm.resisted_by, 0) for harm in HARMS]
        self.plain_deed = "deed" if isinstance(self.things.get("deed"), Deed) else PLAIN_DEED
        self.first_deeds = unordered(
            name
            for one in self.deeds
            for name in ((one,) if isinstance(one, str) else (self.plain_deed,) * one)
        )
        self.decks = [
            Pile(content.variables, f"{deck.word} deck of {self.name}", cards, saved=False)
            for deck, cards in zip(DECKS, self.fresh_decks, strict=True)
        ]

        def claim(what: str, initial: Any, fits: Fits | None = None) -> int:
            return content.variables.one(f"{what} of {self.name}", initial, fits)

        self.harm = [claim(harm.cards, (), among(rules.harm_cards[harm.number])) for harm in HARMS]
        super().prepare(content)
        self.in_play = claim("cards in play", ())
        self.succeeded = claim("the last result", False)

    @cached_property
    def introduction(self) -> Flow:
        """Their background and the text of their cards, to be read out at the start."""

        def heading(state: State, env: Env) -> Result:
            state.announce(self.label, env, self.picture, about=self.name)
            return self.background

        def reading(card: Talent | Deed, state: State, env: Env) -> Result:
            state.note("{}, a deed:" if isinstance(card, Deed) else "{}, a talent:", card.label)
            return card.body

        cards = [self.things[name] for name in dict.fromkeys(self.talents + self.first_deeds)]
        readings = [partial(reading, card) for card in cards if card.body.steps[0]]
        return Flow(self.name, *([heading, *readings] if readings or self.background else ()))

    def resistance(self, harm: Harm) -> int:
        return self._resistances[harm.number]

    def resistance_parts(self, harm: Harm, tr: Phrasebook) -> str:
        """The sum that gives it, or nothing for an average character."""
        grade = self.resistance(harm) - self.rules.resistance
        for attribute in (self.things[name] for name in self.attributes):
            if grade and attribute.word == harm.resisted_by:
                sign = "+" if grade > 0 else "−"
                return f"{self.rules.resistance} {sign} {abs(grade)} ({attribute.label_in(tr)})"
        return ""

    def kit(self, state: State) -> "Kit":
        kit: Kit | None = state.memo.get(self)
        if kit is None:
            values = state.values
            cards = values[self.ready], values[self.held_deeds], values[self.in_play]
            kit = state.memo[self] = _kit(self, self.things[values[CURRENT]].responses, *cards)
        return kit

    def lay_out(self, state: State) -> None:
        """Add what they carry to decks and piles that are as new."""
        values = state.values
        state.memo.pop(self, None)  # the kit has the blocks of the last scene
        if values[self.learned]:
            values[self.ready] = self.known(state)
        for held in self.harm:
            if cards := values[held]:
                number = self.harm.index(held)
                pile, deck = self.rules.harm_piles[number], self.decks[number]
                values[pile.top] = _remaining(values[pile.top], cards)
                values[deck.top], staying = _with_harm(self, number, cards)
                if staying:
                    self.hold(state, self.in_play, unordered(values[self.in_play] + staying))

    def restored(self, state: State) -> None:
        self.lay_out(state)

    def faults(self, state: State) -> Iterator[str]:
        values, seat = state.values, state.seat_numbers.get(self.name, -1)
        staying: Cards = ()
        for deck, pile, held in zip(DECKS, self.decks, self.harm, strict=True):
            whole, outside = _with_harm(self, deck.number, values[held])
            if unordered(pile.cards(state) + in_hand(state, seat, deck.number)) != whole:
                yield f"the {deck.word} deck of {self.name} has lost or gained a card"
            staying += outside
        if unordered(staying) != values[self.in_play]:
            yield f"the cards in play for {self.name} are not the ones taken"
        if Counter(values[self.ready]) - Counter(self.known(state)):
            yield f"{self.name} has a talent too many"


@lru_cache(maxsize=4096)
def _with_harm(character: Character, deck: int, harm: Cards) -> tuple[Cards, Cards]:
    """The whole deck with these harm cards in it, and those of them that stay in play instead."""
    staying = tuple(card for card in harm if character.rules.faces[card].stays)
    return unordered(character.fresh_decks[deck] + _remaining(harm, staying)), staying


@lru_cache(maxsize=4096)
def _remaining(cards: Cards, taken: Cards) -> Cards:
    left = list(cards)
    for card in taken:
        if card in left:  # an edit may have thinned the pile since the game was saved
            left.remove(card)
    return tuple(left)


class Kit:
    """What a character's cards let them do in a scene, worked out once for each set of cards."""

    def __init__(
        self,
        character: Character,
        of_the_scene: tuple[Reaction, ...],
        talents: Cards,
        deeds: Cards,
        in_play: Cards,
    ) -> None:
        name, things = character.name, character.things
        held = [things[one] for one in talents + deeds]
        self.responses: dict[str, list[Reaction]] = {}  # by event; the scene's come last
        sources = (character, *held, *(character.rules.faces[card] for card in in_play))
        for response in (*(one for source in sources for one in source.responses), *of_the_scene):
            self.responses.setdefault(response.event, []).append(response)
        self.uses: dict[Move, tuple[Talent | Deed, SpecialUse]] = {
            move(name, "use", one.word): (one, one.use) for one in held if one.use
        }
        self.deeds: dict[Move, Deed] = {move(name, "play", things[one].word): things[one] for one in deeds}
        self.talents: dict[Move, Talent] = {
            move(name, "play", things[one].word): things[one] for one in talents
        }
        self.menus: dict[
            Hashable, Sequence[Move]
        ] = {}  # the moves of menus whose guards read only these cards

    def respond(self, seat: int, event: str, subjects: frozenset[str] = frozenset()) -> list[Call]:
        """The `on` blocks to run."""
        calls = []
        for _, only, body in self.responses.get(event, ()):
            if not only or not only.isdisjoint(subjects):
                calls.append((body, (seat, PUBLIC)))
        return calls


_kit = lru_cache(maxsize=4096)(Kit)


def kit_of(state: State, seat: int) -> Kit:
    character: Character = state.cast[seat]
    kit: Kit | None = state.memo.get(character)
    return kit or character.kit(state)


words.field(
    "character",
    "attributes",
    Scores(Reference("character attribute"), Whole()),
    "Grades from -3 to +3, as in `constitution +1, resolve -1`.",
)
words.field("character", "talents", slots.Cards(Reference("talent")), "One for each rank in a skill.")
words.field("character", "deeds", slots.Cards(Reference("deed")), "A number of plain deeds, and any by name.")
words.passage("character", "background", "Who they are. It is read aloud at the start, as are their cards.")


def seated(state: State, name: str) -> Character | None:
    seat = state.seat_numbers.get(name)
    return None if seat is None else state.cast[seat]


def _assume_deeds(state: State, name: str, count: int) -> None:
    if (character := seated(state, name)) and 0 <= count <= MOST_COPIES:
        held = state.values[character.held_deeds]
        character.hold(
            state, character.held_deeds, unordered((held + (character.plain_deed,) * count)[:count])
        )


@words.value("deeds", NUMBER, of=PLAYER, where=SCENE, assume=_assume_deeds, printed="{whose} number of deeds")
def deeds(state: State, name: str) -> int:
    """How many deeds they hold, plain or not."""
    character = seated(state, name)
    return len(state.values[character.held_deeds]) if character else 0


@words.value(
    "succeeded",
    TRUTH,
    of=PLAYER,
    where=SCENE,
    printed={
        "": "{whose} last action or threat was a pass",
        "not": "{whose} last action or threat was no pass",
    },
)
def succeeded(state: State, name: str) -> bool:
    """Their last action or threat in this scene was a `pass`."""
    character = seated(state, name)
    return character is not None and state.values[character.succeeded]
