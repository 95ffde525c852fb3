"""The harm cards that a character has: counting them, and getting rid of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..common.counters import AMOUNT
from ..kernel.events import PUBLIC
from ..kernel.flows import YOU, Env, Flow, Getter, Jump, Question, Result, Step
from ..kernel.moves import Argument, Move, moves_for_each
from ..kernel.phrasebook import Phrase
from ..kernel.piles import Cards, without
from ..kernel.state import State
from ..kernel.things import Content
from ..words.slots import NUMBER, PLAYER, OneOf
from ..words.vocabulary import Value, Vocabulary
from .cards import HARMS
from .characters import Character, seated
from .harm import take_card
from .ruleset import rules_of
from .script import SceneScript
from .talents import SCENE, Countable

words = Vocabulary()

BY_CARD = {word: harm for harm in HARMS for word in (harm.card, harm.cards)}


def _curable(state: State, character: Character, harm: int) -> Cards:
    """Not a card that has been drawn and is still in the hand."""
    if not (held := state.values[character.harm[harm]]):
        return ()
    within_reach = character.decks[harm].cards(state) + state.values[character.in_play]
    return tuple([card for at, card in enumerate(held) if held[:at].count(card) < within_reach.count(card)])


def _give_back(state: State, character: Character, harm: int, card: Argument) -> None:
    values, pile, deck = state.values, character.rules.harm_piles[harm], character.decks[harm]
    values[character.harm[harm]] = without(values[character.harm[harm]], card)
    pile.discard(state, card)
    pile.shuffle(state)
    if character.rules.faces[card].stays:
        character.hold(state, character.in_play, without(values[character.in_play], card))
    else:
        deck.take_out(state, card)
        deck.shuffle(state)
    state.note("{} is rid of {}.", character.label, character.rules.faces[card].label)


class _Heal(Question):
    """Asked only where it matters which card goes."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat, _, harm, count = env
        cards = _curable(state, state.cast[seat], harm)
        offers = moves_for_each(state.seats[seat], "pick", cards)
        return offers if len(offers) > 1 and count < len(cards) else ()

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self._heal(state, env, move.arguments[0])

    def unanswered(self, state: State, env: Env) -> Result:
        seat, _, harm, _ = env
        cards = _curable(state, state.cast[seat], harm)
        return self._heal(state, env, cards[0]) if cards else None

    def _heal(self, state: State, env: Env, card: Argument) -> Result:
        seat, _, harm, count = env
        _give_back(state, state.cast[seat], harm, card)
        return Jump(HEAL, (seat, PUBLIC, harm, count - 1)) if count > 1 else None

    def prompt(self, state: State, env: Env) -> str:
        _, _, harm, _ = env
        return state.tr("Which {} heals?", state.tr(HARMS[harm].card))

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} picks which harm card heals.", state.labels[seat])

    def label(self, state: State, env: Env, move: Move) -> str:
        character: Character = state.cast[env[YOU]]
        return character.rules.faces[move.arguments[0]].caption(state.tr)


HEAL = Flow("healing", _Heal())


@words.instruction(
    "heal <amount> <cards>",
    {"amount": AMOUNT, "cards": OneOf(tuple(BY_CARD))},
    where=SCENE,
    printed="Heal {amount} {cards}.",
)
def heal(amount: Getter, cards: str) -> Step:
    """Return `injuries`, `madnesses` or `corruptions` to their pile, and shuffle. The player picks which."""

    def step(state: State, env: Env) -> Result:
        count = amount(state, env)
        return (HEAL, (env[YOU], PUBLIC, BY_CARD[cards].number, count)) if count > 0 else None

    return step


def _counter(harm: int) -> Callable[[State, str], int]:
    def count(state: State, name: str) -> int:
        seat = state.seat_numbers.get(name)
        return 0 if seat is None else len(state.values[state.cast[seat].harm[harm]])

    return count


def _assume_count(harm: int, state: State, name: str, count: int) -> None:
    """Takes the first cards that the pile lists."""
    if character := seated(state, name):
        for card in _curable(state, character, harm)[max(0, count) :]:
            _give_back(state, character, harm, card)
        pile = character.rules.harm_piles[harm]
        for card in character.rules.harm_cards[harm]:
            if len(state.values[character.harm[harm]]) < count and card in pile.next_cards(state):
                take_card(state, state.seat_numbers[name], harm, card)


_PRINTED = Phrase("{whose} injuries"), Phrase("{whose} madnesses"), Phrase("{whose} corruptions")
words.values += [
    Value(
        harm.cards,
        NUMBER,
        f"How many {harm.cards} they have, in their deck or in play.",
        _counter(harm.number),
        PLAYER,
        SCENE,
        partial(_assume_count, harm.number),
        printed,
    )
    for harm, printed in zip(HARMS, _PRINTED, strict=True)
]


@dataclass(eq=False, kw_only=True, repr=False)
class _HarmCard(Countable):
    """One kind of harm card, for `you have gaping_wound`, and to `gain` or `lose` that very card."""

    harms: tuple[int, ...]  # the piles that have it

    def read(self, state: State, seat: int) -> Any:
        return sum(state.values[held].count(self.word) for held in state.cast[seat].harm)

    def gain(self, state: State, env: Env, amount: int) -> Result:
        piles = state.cast[env[YOU]].rules.harm_piles
        within = [harm for harm in self.harms for card in piles[harm].next_cards(state) if card == self.word]
        if amount > len(within):
            state.note("The {} pile has run out of {}.", state.tr(HARMS[self.harms[0]].card), self.label)
        return [call for harm in within[:amount] if (call := take_card(state, env[YOU], harm, self.word))]

    def lose(self, state: State, env: Env, amount: int) -> Result:
        character = state.cast[env[YOU]]
        held = [harm for harm in self.harms for card in _curable(state, character, harm) if card == self.word]
        for harm in held[:amount]:
            _give_back(state, character, harm, self.word)
        return None


def keep_harm_cards(content: Content) -> None:
    rules = rules_of(content)
    for word, face in rules.faces.items():
        if harms := tuple(harm for harm, cards in enumerate(rules.harm_cards) if word in cards):
            card: Any = content.things[face.name]
            card.kept_as[SceneScript.system] = _HarmCard(name=face.name, title=face.label, harms=harms)
