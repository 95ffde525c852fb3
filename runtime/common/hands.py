"""Cards that players keep. Each is lent by a deck, and goes back under a deck that is short of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import YOU, Env, Result
from ..kernel.phrasebook import marked
from ..kernel.piles import Cards, Pile, with_card, without
from ..kernel.state import State
from ..kernel.things import Content
from ..kernel.variables import BUILT_IN
from .control import GROUP
from .counters import Noticed, Piece, Resource
from .rivals import Contest, secrecy_of_hands


class Lender(Protocol):
    """A deck, as its cards know it."""

    name: str
    cards: Cards
    pile: Pile
    out: int  # the variable for its cards that are in hands, or out of the game


def _are_holdable(state: State, names: Any) -> bool:
    things = state.content.things
    return type(names) is tuple and all(isinstance(things.get(name), HandCard) for name in names)


HAND = BUILT_IN.per_seat("the hand", (), _are_holdable)
OUT_OF_GAME = BUILT_IN.one("the cards out of the game", (), _are_holdable)


def lend(content: Content, deck: Lender) -> int:
    """Let players hold the deck's cards. Returns the variable for those that are out of the deck."""
    for name in dict.fromkeys(deck.cards):
        if isinstance(card := content.things.get(name), HandCard):  # type: ignore[arg-type]
            card.decks.append(deck)
    return content.variables.one(f"cards out of {deck.name}", (), _are_holdable)


@dataclass(eq=False, kw_only=True, repr=False)
class HandCard(Piece, Noticed):
    """What a card does in a hand. `gain` looks for it in the decks, and `lose` puts it under one."""

    is_traded = True
    extras: dict[str, Any] = field(default_factory=dict)  # the fields and parts that rule systems add
    decks: list[Lender] = field(default_factory=list, init=False)
    # What stands in for it in each rule system that keeps it outside the hands.
    kept_as: dict[str, Resource] = field(default_factory=dict, init=False)

    @property
    def limit(self) -> int | None:
        """The most copies in one hand."""
        return self.extras.get("limit")

    def held_by(self, state: State, holder: str) -> int:
        seat = state.seat_numbers.get(holder)
        if seat is not None:
            return self.read(state, seat)  # type: ignore[no-any-return]
        return state.total(self.read, range(len(state.seats))) if holder == GROUP else 0

    def read(self, state: State, seat: int) -> Any:
        if self.kept_as and (stand_in := self.kept_as.get(state.rules.system)):
            return stand_in.read(state, seat)
        return state.values[HAND + seat].count(self.name)

    def has_room(self, state: State, seat: int) -> bool:
        return self.limit is None or state.values[HAND + seat].count(self.name) < self.limit

    def take_out(self, state: State, deck: Lender) -> bool:
        """Take a copy from anywhere in the deck, if there is one. The caller says where it goes."""
        values, pile = state.values, deck.pile
        for part in (pile.top, pile.bottom, pile.discards):
            if self.name in values[part]:
                values[part] = without(values[part], self.name)
                self.add_to(state, deck.out)
                return True
        return False

    def fetch(self, state: State) -> bool:
        """Take a copy out of the first deck that has one."""
        return any(self.take_out(state, deck) for deck in self.decks)

    def put_under(self, state: State) -> None:
        """Return a copy that has left a hand."""
        deck = next(deck for deck in self.decks if self.name in state.values[deck.out])
        self.take_from(state, deck.out)
        deck.pile.put_under(state, self.name)

    def add_to(self, state: State, variable: int) -> None:
        state.values[variable] = with_card(state.values[variable], self.name)

    def _hold(self, state: State, seat: int) -> None:
        self.add_to(state, HAND + seat)
        self.notice(state)

    def take_from(self, state: State, variable: int) -> None:
        state.values[variable] = without(state.values[variable], self.name)

    def receive(self, state: State, seat: int) -> None:
        """Add a copy to the hand. One too many goes under its deck."""
        if self.has_room(state, seat):
            self._hold(state, seat)
        else:
            self.put_under(state)
            self.tell(
                state,
                seat,
                marked("{} may hold no more of {}, and puts it under the deck."),
                marked("{} puts a card back."),
            )

    def pass_on(self, state: State, giver: int, taker: int, amount: int) -> None:
        for _ in range(min(amount, state.values[HAND + giver].count(self.name))):
            self.take_from(state, HAND + giver)
            self.tell(state, giver, marked("{} gives up {}."), marked("{} gives up a card."))
            self.tell(state, taker, marked("{} takes {}."), marked("{} takes a card."))
            self.receive(state, taker)

    def tell(self, state: State, seat: int, in_the_open: str, face_down: str) -> None:
        """Say what a seat does with this card. Where hands are hidden, only the seat learns which it is."""
        who = state.labels[seat]
        if secrecy_of_hands(state) is PUBLIC:
            state.note(in_the_open, who, self.label)
        else:
            state.note(face_down, who)
            state.log.append(("note", SECRET, seat, "({})", (state.tr(in_the_open, who, self.label),)))

    def assume(self, state: State, seat: int, value: Any) -> None:
        if state.rules.system in self.kept_as:
            return super().assume(state, seat, value)
        while self.read(state, seat) < value and self.has_room(state, seat) and self.fetch(state):
            self._hold(state, seat)
        return self.give_up(state, seat, self.read(state, seat) - value, for_good=False)

    def give_up(self, state: State, seat: int, amount: int, *, for_good: bool) -> None:
        if stand_in := self.kept_as.get(state.rules.system):
            stand_in.lose(state, (seat, PUBLIC), amount)
            return
        for _ in range(min(amount, self.read(state, seat))):
            self.take_from(state, HAND + seat)
            if for_good:
                self.add_to(state, OUT_OF_GAME)
            else:
                self.put_under(state)

    def gain(self, state: State, env: Env, amount: int) -> Result:
        if stand_in := self.kept_as.get(state.rules.system):
            return stand_in.gain(state, env, amount)
        before = self.read(state, env[YOU])
        self.assume(state, env[YOU], before + amount)
        for _ in range(self.read(state, env[YOU]) - before):
            self.tell(state, env[YOU], marked("{} takes {}."), marked("{} takes a card."))
        return None

    def lose(self, state: State, env: Env, amount: int) -> Result:
        if stand_in := self.kept_as.get(state.rules.system):
            return stand_in.lose(state, env, amount)
        for _ in range(min(amount, self.read(state, env[YOU]))):
            self.tell(state, env[YOU], marked("{} gives up {}."), marked("{} gives up a card."))
        self.give_up(state, env[YOU], amount, for_good=False)
        return None

    def trimmed(self, state: State, setting: Sequence[Any]) -> Iterator[str]:
        """Its decks may have fewer copies than are out of them, and its `limit:` may be lower."""
        values, hands = state.values, range(HAND, HAND + len(state.seats))
        before = sum(values[hand].count(self.name) for hand in hands)
        for hand in hands:
            while self._is_over_the_limit(state, values[hand].count(self.name)):
                self.take_from(state, hand)
        room = sum(deck.cards.count(self.name) for deck in self.decks)
        for place in [*hands, OUT_OF_GAME]:
            while values[place].count(self.name) > room:
                self.take_from(state, place)
            room -= values[place].count(self.name)
        self._lend_anew(state, sum(values[place].count(self.name) for place in [*hands, OUT_OF_GAME]))
        if lost := before - sum(values[hand].count(self.name) for hand in hands):
            yield state.tr("The players' hands would lose {} of `{}`.", lost, self.word)

    def _is_over_the_limit(self, state: State, copies: int) -> bool:
        is_waived = isinstance(state.rules, Contest) and any(map(state.rules.waives_limits_of, self.decks))
        return self.limit is not None and copies > self.limit and not is_waived

    def _lend_anew(self, state: State, wanted: int) -> None:
        """Have the decks miss just so many copies, and as far as can be the same ones."""
        lent = [state.values[deck.out].count(self.name) for deck in self.decks]
        for deck in self.decks:
            state.values[deck.out] = tuple(card for card in state.values[deck.out] if card != self.name)
        for deck, most in [*zip(self.decks, lent, strict=True), *((deck, wanted) for deck in self.decks)]:
            at_home = deck.cards.count(self.name) - state.values[deck.out].count(self.name)
            for _ in range(min(wanted, most, at_home)):
                self.add_to(state, deck.out)
                wanted -= 1

    def faults(self, state: State) -> Iterator[str]:
        values = state.values
        held = [values[HAND + seat].count(self.name) for seat in range(len(state.seats))]
        lent = sum(values[deck.out].count(self.name) for deck in self.decks)
        if sum(held) + values[OUT_OF_GAME].count(self.name) != lent:
            yield f"a copy of `{self.word}` has been lost or doubled"
        if self._is_over_the_limit(state, max(held)):
            yield f"a hand holds more than {self.limit} of `{self.word}`"


def hand_of(state: State, seat: int) -> Cards:
    hand: Cards = state.values[HAND + seat]
    return hand
