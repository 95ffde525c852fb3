"""The odds of drawing a spell's combination."""

from fractions import Fraction
from typing import Any

from ..runtime import Game, SetupError
from ..runtime.common.decks import Deck
from ..runtime.kernel.text import did_you_mean, listed
from ..runtime.spells.spell import Spell
from .decks import chance_of_holding


def chance_of_casting(game: Game, spell: str, deck: str | None, draws: int) -> Fraction:
    """The chance that so many cards from the full deck hold the spell's ingredients. Raises `SetupError`."""
    wanted = spell_named(game, spell)
    return chance_of_holding(deck_for(game, wanted, deck).cards, wanted.needs, draws)


def spell_named(game: Game, name: str) -> Spell:
    spell: Spell = _named(game, Spell, name)
    return spell


def deck_for(game: Game, spell: Spell, name: str | None) -> Deck:
    """The deck of that name, or the only one that has every kind of card that the spell needs."""
    if name is not None:
        deck: Deck = _named(game, Deck, name)
        return deck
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


def _named(game: Game, kind: type[Spell | Deck], name: str) -> Any:
    if isinstance(thing := game.content.things.get(name), kind):
        return thing
    names = [one.word for one in game.content.every(kind)]
    options = f" There is {listed(f'`{one}`' for one in names[:12])}." if names else ""
    raise SetupError(f"There is no {kind.kind.name} called `{name}`.{did_you_mean(name, names) or options}")
