"""The odds of drawing a spell's combination."""

from collections import Counter
from fractions import Fraction

from ..runtime import Game, SetupError
from ..runtime.common.decks import Deck
from ..runtime.common.hands import HandCard
from ..runtime.kernel.piles import Cards
from ..runtime.kernel.text import listed
from ..runtime.spells.spell import Spell
from .decks import cards_in_play, chance_of_holding, deck_named
from .naming import one_named


def chance_of_casting(
    game: Game, spell: str, deck: str | None, draws: int, start: str | None = None
) -> Fraction:
    """The chance to hold the ingredients, when dealt so many of the deck's cards. Raises `SetupError`."""
    wanted = spell_named(game, spell)
    return chance_when_dealt(game, wanted, cards_in_play(game, deck_for(game, wanted, deck), start), draws)


def chance_when_dealt(game: Game, spell: Spell, cards: Cards, draws: int) -> Fraction:
    """`deal` takes cards into the hand, so none comes twice; but a hand keeps no more than a card's limit."""
    chance = chance_of_holding(cards, spell.needs, draws)
    for name, copies in Counter(spell.needs).items():
        card = game.content.things[str(name)]
        if isinstance(card, HandCard) and card.limit is not None and card.limit < copies:
            return Fraction()
    return chance


def spell_named(game: Game, name: str) -> Spell:
    spells: dict[str, Spell] = {spell.word: spell for spell in game.content.every(Spell)}
    return one_named(spells, "spell", name)


def deck_for(game: Game, spell: Spell, name: str | None) -> Deck:
    """The deck of that name, or the only one that has every kind of card that the spell needs."""
    if name is not None:
        return deck_named(game, name)
    decks = [deck for deck, spells in spells_by_deck(game).items() if spell in spells]
    if not decks:
        raise SetupError(f"No one deck holds the ingredients of `{spell.word}`.")
    if len(decks) > 1:
        raise SetupError(
            f"Say which deck, with --deck: {listed((f'`{deck.word}`' for deck in decks), 'or')}."
        )
    return decks[0]


def spells_by_deck(game: Game) -> dict[Deck, list[Spell]]:
    spells = game.content.every(Spell)
    cards = {deck: set(deck.cards) for deck in game.content.every(Deck)} if spells else {}
    fitting = {deck: [one for one in spells if held.issuperset(one.needs)] for deck, held in cards.items()}
    return {deck: own for deck, own in fitting.items() if own}
