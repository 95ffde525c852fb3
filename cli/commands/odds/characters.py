"""Odds of a character's draw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...output import Output

if TYPE_CHECKING:
    from fractions import Fraction

    from ....runtime import Game, State

OPTIONS = [
    click.Option(["--character"], metavar="NAME", help="A character: the result of their next draw."),
    click.Option(
        ["--saved"],
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Take the characters as they stand in this save.",
    ),
]
_MOST_HARM_SHOWN = 6


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    name, deck, draws = options["character"], options["deck"], options["draws"] or 1
    if name is None and options["saved"] is None:
        return False
    from ....runtime import load_playthrough

    state = load_playthrough(game, options["saved"]).state if options["saved"] else None
    if name and deck:
        _one_deck(output, game, name, deck, draws, state)
    else:
        _all_decks(output, game, state.seats if state and not name else [name], draws, state, deck)
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    from ....runtime.scenes.characters import Character
    from ....runtime.scenes.scene import Scene

    is_a_book = any(one.is_a_section and not one.shared.has_decks for one in game.content.every(Scene))
    if not is_a_book and (names := [character.name for character in game.content.every(Character)]):
        _all_decks(output, game, names, 1, None, None)


def _one_deck(output: Output, game: Game, name: str, deck: str, draws: int, state: State | None) -> None:
    from ....analysis.characters import chance_to_pass, character_odds, odds_by_harm
    from ....runtime.scenes.cards import DECKS, HARMS

    odds = character_odds(game, name, deck, draws, state)
    by_harm = odds_by_harm(game, name, deck, _MOST_HARM_SHOWN, draws, state)
    output.data(outcomes=_exact(odds), by_harm=[_exact(one) for one in by_harm])
    rows = [*odds.items(), ("pass", chance_to_pass(odds))]
    output.table(
        f"{game.content.things[name].label}, {deck} deck, {_manner(draws, state)}",
        ("result", "chance", ""),
        ((result, chance, f"{float(chance):.1%}") for result, chance in rows),
    )
    harm = next(HARMS[one.number] for one in DECKS if one.word == deck)
    output.table(
        f"After {'more ' * bool(state)}{harm.cards} from the pile, with the deck shuffled",
        (harm.cards, *odds, "pass"),
        ((f"+{taken}" if state else taken, *_percentages(one)) for taken, one in enumerate(by_harm)),
    )


def _all_decks(
    output: Output, game: Game, names: Sequence[str], draws: int, state: State | None, only: str | None
) -> None:
    from ....analysis.characters import character_odds
    from ....runtime.scenes.cards import DECKS, LADDER

    decks = [only] if only else [deck.word for deck in DECKS]
    table = {name: {deck: character_odds(game, name, deck, draws, state) for deck in decks} for name in names}
    output.data(
        characters={name: {d: _exact(odds) for d, odds in own.items()} for name, own in table.items()}
    )
    output.table(
        f"Characters' decks, {_manner(draws, state)}",
        ("", *LADDER, "pass"),
        (
            (f"{name} {deck}", *_percentages(odds))
            for name, own in table.items()
            for deck, odds in own.items()
        ),
    )


def _manner(draws: int, state: State | None) -> str:
    return ("as saved" if state else "fresh") + (f": the best of {draws} cards" if draws > 1 else "")


def _exact(odds: Mapping[str, Fraction]) -> dict[str, str]:
    return {result: str(chance) for result, chance in odds.items()}


def _percentages(odds: Mapping[str, Fraction]) -> list[str]:
    from ....analysis.characters import chance_to_pass

    return [f"{float(chance):.1%}" for chance in (*odds.values(), chance_to_pass(odds))]
