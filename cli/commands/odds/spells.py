"""The chance that cards drawn from a full deck hold a spell's combination."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from ...output import Output
from .decks import mention_fewer_cards

if TYPE_CHECKING:
    from ....runtime import Game

OPTIONS = [click.Option(["--spell"], metavar="NAME", help="A spell: the chance to draw its cards.")]

_DRAWS_SHOWN = (2, 3, 4, 5, 7, 10)


def answer(output: Output, game: "Game", options: Mapping[str, Any]) -> bool:
    if options["spell"] is None:
        return False
    from ....analysis.decks import cards_in_play
    from ....analysis.spells import chance_when_dealt, deck_for, spell_named

    spell = spell_named(game, options["spell"])
    deck = deck_for(game, spell, options["deck"])
    mention_fewer_cards(output, game, deck, options["start"])
    cards = cards_in_play(game, deck, options["start"])
    sizes = [options["draws"]] if options["draws"] else range(1, min(len(cards), 20) + 1)
    chances = {draws: chance_when_dealt(game, spell, cards, draws) for draws in sizes}
    output.data(
        spell=spell.name, deck=deck.name, by_draws={draws: str(one) for draws, one in chances.items()}
    )
    if options["draws"]:
        output.data(draws=options["draws"], castable=str(chances[options["draws"]]))
    output.table(
        f"{spell.label} ({spell.recipe}), from the {len(cards)} cards of {deck.label}",
        ("Cards drawn", "Castable", "Exactly"),
        ((draws, f"{float(chance):.1%}", chance) for draws, chance in chances.items()),
    )
    return True


def overview(output: Output, game: "Game", start: str | None) -> None:
    from ....analysis.decks import cards_in_play
    from ....analysis.spells import chance_when_dealt, spells_by_deck

    data = []
    for deck, spells in spells_by_deck(game).items():
        cards = cards_in_play(game, deck, start)
        sizes = [draws for draws in _DRAWS_SHOWN if draws <= len(cards)] or [len(cards)]
        rows = []
        for spell in spells:
            chances = {draws: chance_when_dealt(game, spell, cards, draws) for draws in sizes}
            rows.append([spell.label, *(f"{float(chance):.1%}" for chance in chances.values())])
            by_draws = {draws: str(chance) for draws, chance in chances.items()}
            data.append({"spell": spell.name, "deck": deck.name, "by_draws": by_draws})
        output.table(
            f"Spells among the cards drawn from the {len(cards)} of {deck.label}",
            ("Spell", *map(str, sizes)),
            rows,
        )
    if data:
        output.data(spells=data)
