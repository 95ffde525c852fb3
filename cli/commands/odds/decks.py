"""Odds of a draw from any full deck: of each sum, and of holding given cards."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import click

from ...output import Output

if TYPE_CHECKING:
    from ....analysis.drawing import Drawing
    from ....runtime import Game
    from ....runtime.common.decks import Deck

OPTIONS = [
    click.Option(
        ["--holding"], metavar="A,B", help="With --deck: the chance that the draw has all of these."
    ),
]
_ENTRY = re.compile(r"(?:([0-9]{1,4})\s+[x×]\s+)?(?:([+-]?[0-9]{1,18})|(.*))", re.DOTALL)


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if options["deck"] is None or options["spell"] is not None:
        return False
    from ....analysis.decks import deck_named

    deck = deck_named(game, options["deck"])
    drawing = _drawing(output, game, deck, options["start"])
    if options["holding"] is None:
        output.data(**_draw(output, drawing, options["draws"] or 1))
        return True
    wanted = _cards_in(options["holding"], deck)
    draws = options["draws"] or min(len(wanted), len(drawing.cards))
    chance = drawing.holding(wanted, draws)
    output.data(deck=deck.word, draws=draws, holding=str(chance))
    output.table(
        _title(drawing, draws), ("holding", "chance", ""), [(options["holding"], chance, _shown(chance))]
    )
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    from ....runtime.common.decks import Deck

    own = (deck for deck in game.content.every(Deck) if deck.name == deck.word)
    drawings = [_drawing(output, game, deck, start) for deck in own]
    if tables := [_draw(output, drawing, 1) for drawing in drawings if drawing.cards]:
        output.data(decks=tables)


def mention_fewer_cards(output: Output, game: Game, deck: Deck, start: str | None) -> None:
    """Without `start` it is the full deck, so say where the game is played with fewer."""
    from ....analysis.decks import cards_in_play

    for rules in game.main_playables() if start is None else ():
        if fewer := len(deck.cards) - len(cards_in_play(game, deck, rules.name)):
            output.say(
                f"For `{deck.word}` without the {fewer} that the race leaves out, add --start {rules.name}."
            )


def _drawing(output: Output, game: Game, deck: Deck, start: str | None) -> Drawing:
    from ....analysis.drawing import Drawing

    mention_fewer_cards(output, game, deck, start)
    return Drawing(game, deck, start)


def _draw(output: Output, drawing: Drawing, draws: int) -> dict[str, object]:
    about: dict[str, object] = {"deck": drawing.deck.word, "draws": draws}
    if any(isinstance(card, int) for card in drawing.cards):
        sums = drawing.sums(draws)
        at_least = list(accumulate(reversed(sums.values())))[::-1]
        rows = [
            (total, one, _shown(one), _shown(up))
            for (total, one), up in zip(sums.items(), at_least, strict=True)
        ]
        output.table(_title(drawing, draws), ("sum", "chance", "", "or more"), rows)
        return about | {"sums": {str(total): str(chance) for total, chance in sums.items()}}
    things = drawing.game.content.things
    copies = {things[str(name)]: count for name, count in Counter(drawing.cards).items()}
    chances = {card: drawing.holding([card.name], draws) for card in copies}
    output.table(
        _title(drawing, draws),
        ("card", "copies", "at least one", ""),
        ((card.label, copies[card], chance, _shown(chance)) for card, chance in chances.items()),
    )
    return about | {"cards": {card.word: str(chance) for card, chance in chances.items()}}


def _cards_in(typed: str, deck: Deck) -> list[str | int]:
    """As in a deck's `cards:`, such as `white, 2 x sign`."""
    import unicodedata

    from ....runtime import SetupError
    from ....runtime.kernel.text import did_you_mean
    from ....runtime.kernel.things import STANDARD

    known = {str(card).removeprefix(STANDARD): card for card in deck.cards}
    wanted: list[str | int] = []
    for entry in unicodedata.normalize("NFC", typed).split(","):
        copies, number, name = _ENTRY.fullmatch(entry.strip()).groups()  # type: ignore[union-attr]
        word = str(int(number)) if number else name
        if word not in known:
            raise SetupError(f"The deck {deck.word} has no card `{word}`.{did_you_mean(word, known)}")
        wanted += [known[word]] * int(copies or 1)
    return wanted


def _title(drawing: Drawing, draws: int) -> str:
    return f"Drawing {draws} of the {len(drawing.cards)} cards of {drawing.deck.label}"


def _shown(chance: Any) -> str:
    return f"{float(chance):.1%}"
