"""How cards get into a hand, and out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeAlias, cast

from ..common.counters import AMOUNT
from ..common.decks import Card, Deck
from ..common.hands import HAND, hand_of
from ..common.rivals import secrecy_of_hands
from ..kernel.events import PUBLIC
from ..kernel.flows import LOCALS, SECRECY, YOU, Call, Draw, Env, Flow, Getter, Question, Result, Step
from ..kernel.moves import Move, moves_for_each
from ..kernel.phrasebook import Phrase, marked
from ..kernel.piles import Cards
from ..kernel.state import State
from ..words.operators import label
from ..words.slots import LIST_OF, PLAYER, Expression, Local, Reference, Target, Whole
from ..words.vocabulary import Body, Vocabulary

words = Vocabulary()
words.field(
    "card",
    "limit",
    Whole(1),
    "The most copies in one hand. A further one goes under its deck.",
    printed="At most {limit} in one hand.",
)

_Card: TypeAlias = Callable[[State, Env], Card]
_SLOTS = {"amount": AMOUNT, "deck": Reference("deck"), "player": Expression(PLAYER), "card": Target("card")}


def _card(state: State, move: Move) -> Card:
    return cast(Card, state.content.things[str(move.arguments[0])])


def _held_from(state: State, seat: int, deck: Deck | None) -> Cards:
    hand = hand_of(state, seat)
    return hand if deck is None else tuple(filter(deck.kinds.__contains__, hand))


def _seat_in_play(state: State, name: str) -> int | None:
    seat = state.seat_numbers.get(name)
    return seat if seat in state.stage.active(state) else None


class _Deal(Draw):
    private = True

    def source(self, state: State, env: Env) -> str:
        deck: Deck = env[LOCALS]
        return deck.name

    def outcomes(self, state: State, env: Env) -> Cards:
        deck: Deck = env[LOCALS]
        return deck.pile.next_cards(state)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, _, deck = env
        card = _card(state, move)
        deck.pile.draw(state, card.name)
        card.add_to(state, deck.out)
        card.tell(state, seat, marked("{} draws {}."), marked("{} draws a card."))
        self.hand_over(state, card, seat)
        if state.values[deck.pile.discards] and not deck.pile.next_cards(state):
            deck.shuffle(state)
        return None

    def hand_over(self, state: State, card: Card, seat: int) -> None:
        card.receive(state, seat)


class _DealOut(_Deal):
    def hand_over(self, state: State, card: Card, seat: int) -> None:
        card.add_to(state, HAND + seat)
        card.notice(state)


_DEAL = Flow("a `deal`", _Deal())
_DEAL_OUT = Flow("dealing out", _DealOut())


def deal_out(state: State, deck: Deck) -> list[Call]:
    """Deal the whole deck round the table. Nobody gives a card back, whatever its limit."""
    seats = islice(cycle(range(len(state.seats))), len(deck.pile.cards(state)))
    return [(_DEAL_OUT, (seat, secrecy_of_hands(state), deck)) for seat in seats]


@words.instruction(
    "deal <amount> from <deck>", _SLOTS, key="deal from", printed="Draw {amount} from {deck} into your hand."
)
def deal(amount: Getter, deck: Deck) -> Step:
    """Draw cards into your hand, as far as the deck has any. They are not read."""
    return lambda state, env: (
        [(_DEAL, (env[YOU], secrecy_of_hands(state), deck))] * min(amount(state, env), len(deck.cards))
    )


class _WhichCard(Question):
    def label(self, state: State, env: Env, move: Move) -> str:
        return label(state, move.arguments[0])


class _Select(_WhichCard):
    patient = True
    private = True

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat, _, deck, _, _ = env
        return moves_for_each(state.seats[seat], "pick", _held_from(state, seat, deck))

    def answer(self, state: State, env: Env, move: Move) -> Result:
        *_, body, its_env = env
        return body, (*its_env, move.arguments[0])

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("Which of your cards?")

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} picks one of their cards.", state.labels[seat])


_SELECT = Flow("a `select`", _Select())


@words.instruction(
    "select <card> [from <deck>]",
    {**_SLOTS, "card": Local("", type="card")},
    body=Body.INLINE,
    printed="Pick a card[ of {deck}] in your hand as {card}:",
)
@dataclass(eq=False)
class Select:
    """The player picks a card in their hand, perhaps one of that deck. The block knows it as CARD."""

    body: Flow
    deck: Deck | None = None

    def __call__(self, state: State, env: Env) -> Result:
        return _SELECT, (env[YOU], secrecy_of_hands(state) or env[SECRECY], self.deck, self.body, env)


@words.instruction("bury <card>", _SLOTS, printed="Put {card} under its deck.")
def bury(card: _Card) -> Step:
    """Put a card from your hand under its deck."""
    return lambda state, env: card(state, env).lose(state, env, 1)


@words.instruction("hand <card> to <player>", _SLOTS, key="hand to", printed="Give {card} to {player}.")
def hand_to(card: _Card, player: Getter) -> Step:
    """Give a card from your hand to another player."""

    def step(state: State, env: Env) -> None:
        given, receiver = card(state, env), _seat_in_play(state, player(state, env))
        if receiver is not None and given.name in hand_of(state, env[YOU]):
            given.take_from(state, HAND + env[YOU])
            given.tell(state, env[YOU], marked("{} hands over {}."), marked("{} hands over a card."))
            given.tell(state, receiver, marked("{} receives {}."), marked("{} receives it."))
            given.receive(state, receiver)

    return step


class _Rob(_WhichCard):
    """Of a hidden hand the robber may ask any card of the deck: the choices must not tell what it holds."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        seat, _, victim, deck = env
        held = _held_from(state, victim, deck)
        return moves_for_each(
            state.seats[seat], "pick", deck.cards if held and secrecy_of_hands(state) else held
        )

    def answer(self, state: State, env: Env, move: Move) -> Result:
        seat, _, victim, _ = env
        card, robber, robbed = _card(state, move), state.labels[seat], state.labels[victim]
        if card.name in hand_of(state, victim):
            state.note("{} robs {} of {}.", robber, robbed, card.label)
            card.take_from(state, HAND + victim)
            card.receive(state, seat)
        else:
            state.note("{} asks for {}, but {} has none.", robber, card.label, robbed)
        return None

    def prompt(self, state: State, env: Env) -> str:
        _, _, victim, _ = env
        return state.tr("What do you take from {}?", state.labels[victim])

    def status(self, state: State, env: Env, seat: int) -> str:
        _, _, victim, _ = env
        return state.tr("{} picks a card to take from {}.", state.labels[seat], state.labels[victim])


_ROB = Flow("a robbery", _Rob())


@words.instruction(
    "rob <player> of <deck>",
    _SLOTS,
    printed="Name a card of {deck}, and take it from {player} if they hold it.",
)
def rob(player: Getter, deck: Deck) -> Step:
    """Name a card of that deck, and take it from the player if they hold it."""

    def step(state: State, env: Env) -> Result:
        victim = _seat_in_play(state, player(state, env))
        return None if victim is None else (_ROB, (env[YOU], PUBLIC, victim, deck))

    return step


@words.value(
    "hand",
    LIST_OF + "card",
    of=PLAYER,
    printed={
        "": "{whose} cards in hand",
        "none": "no card in hand",
        "amount": Phrase("{amount} card in hand", "{amount} cards in hand"),
    },
)
def hand(state: State, name: str) -> Cards:
    """The cards that they hold, once for each copy."""
    return state.of_player(name, HAND, ())
