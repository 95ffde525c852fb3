"""The odds of cards that `draw` turns up one after the other, from a full deck.

The runtime's deck is watched to learn what a draw does to it. If each card either stays out or has the deck
shuffled, the odds are counted. Otherwise every way in which the draws can fall is played out.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from ..runtime import Game, Move, SetupError, State
from ..runtime.common.decks import Deck, DrawFrom
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.moves import Argument
from ..runtime.kernel.piles import Cards, unordered
from ..runtime.kernel.things import Playable, Thing
from .decks import cards_in_play, chance_of_holding, chances_of_sums
from .mentions import declarations, mentions

_MOST_PLAYED = 60_000  # draws; a few seconds

Hands: TypeAlias = dict[Cards, Fraction]


class Drawing:
    """Its methods raise `SetupError` where there are no exact odds to be had."""

    def __init__(self, game: Game, deck: Deck, start: str | None = None) -> None:
        self.game, self.deck, self.start = game, deck, start
        self.cards = cards_in_play(game, deck, start)
        self._played: dict[int, Hands] = {}
        self._budget = _MOST_PLAYED

    def sums(self, draws: int) -> dict[int, Fraction]:
        numbers = [int(card) for card in self.cards]
        if draws == 1:
            return chances_of_sums(numbers, draws)
        if self._shufflers is not None:
            return chances_of_sums(numbers, draws, {int(card) for card in self._shufflers})
        sums: dict[int, Fraction] = defaultdict(Fraction)
        for hand, chance in self._hands(draws).items():
            sums[sum(map(int, hand))] += chance
        return dict(sorted(sums.items()))

    def holding(self, wanted: Sequence[Argument], draws: int) -> Fraction:
        if draws == 1:
            return chance_of_holding(self.cards, wanted, draws)
        if self._shufflers is not None:
            return chance_of_holding(self.cards, wanted, draws, self._shufflers)
        hands = self._hands(draws).items()
        return sum((chance for hand, chance in hands if Counter(wanted) <= Counter(hand)), Fraction())

    def _fill(self, state: State) -> State:
        pile, values = self.deck.pile, state.values
        values[pile.top], values[pile.bottom], values[pile.discards] = unordered(self.cards), (), ()
        return state

    @cached_property
    def _shufflers(self) -> set[Argument] | None:
        """The cards after which the deck is whole again, unless more happens to it than that."""
        deck, whole = self.deck, unordered(self.cards)
        state = State(self.game.content, Playable(name=""), (), 0)
        found = set()
        for card in dict.fromkeys(self.cards):
            deck.turn_up(self._fill(state), card)
            if (by_its_text := self._text_shuffles(card)) is None:
                return None
            if by_its_text or deck.pile.next_cards(state) == whole:
                found.add(card)
        left = list(whole)
        self._fill(state)
        for card in [card for card in whole if card not in found]:
            deck.turn_up(state, card)
            left.remove(card)
            if deck.pile.next_cards(state) != (tuple(left) or whole):
                return None
        return found

    def _text_shuffles(self, card: Argument) -> bool | None:
        """Whether reading the card shuffles the deck. `None` if it may do anything else to it."""
        if isinstance(card, int):
            return False
        of_the_deck = {self.deck.name, *self.cards}
        body = declarations(self.game)[card].get("body", ())
        lines = [line for line in body if mentions(self.game, line, _is_run_when_named) & of_the_deck]
        return bool(lines) if all("shuffle" in line for line in lines) else None

    def _hands(self, draws: int) -> Hands:
        """The chance of each hand, as the game begins."""
        if draws not in self._played:
            self._played[draws] = self._play_out(draws)
        return self._played[draws]

    def _play_out(self, draws: int) -> Hands:
        first = self._fill(self.game.start(name=self.start))
        draw = Flow("a draw", DrawFrom(self.deck, Flow("nothing more")))
        states: dict[Hashable, State] = {first.key(): first}
        chances: dict[tuple[Hashable, Cards], Fraction] = {(first.key(), ()): Fraction(1)}
        for later in reversed(range(draws)):
            before, chances = chances, defaultdict(Fraction)
            for (key, hand), so_far in before.items():
                state = states[key].copy()
                state.restart(draw)
                state.settle()
                if not state.awaits_chance:  # the deck has no card left
                    chances[key, hand] += so_far
                    continue
                for move, chance in _chances(state):
                    drawn = unordered((*hand, *move.arguments))
                    for after, then in self._after(state, move) if later else [(first, Fraction(1))]:
                        states[after.key()] = after
                        chances[after.key(), drawn] += so_far * chance * then
        hands: Hands = defaultdict(Fraction)
        for (_, hand), chance in chances.items():
            hands[hand] += chance
        return hands

    def _after(self, before: State, move: Move) -> Iterator[tuple[State, Fraction]]:
        """Each state in which the reading of the card may end."""
        self._budget -= 1
        if self._budget < 0:
            raise SetupError(
                f"The cards of `{self.deck.word}` change it in too many ways to count. Draw fewer."
            )
        state = before.copy()
        state.apply(move)
        if state.awaits_chance:
            for outcome, chance in _chances(state):
                yield from ((after, chance * then) for after, then in self._after(state, outcome))
        elif state.moves():
            raise SetupError(
                f"The odds of more than one draw from `{self.deck.word}` are unknown: "
                "its cards change the deck, and players have a say in what they do."
            )
        else:
            discards = self.deck.pile.discards
            state.values[discards] = unordered(state.values[discards])  # their order has no bearing
            yield state, Fraction(1)


def _chances(state: State) -> list[tuple[Move, Fraction]]:
    weighted = state.chances()
    total = sum(weight for _, weight in weighted)
    return [(move, Fraction(weight, total)) for move, weight in weighted]


def _is_run_when_named(thing: Thing) -> bool:
    return thing.kind.name in ("routine", "deck", "card", "counter")
