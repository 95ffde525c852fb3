"""Races around a ring and a pentagram."""

from ..words.systems import RuleSystem
from ..words.vocabulary import Vocabulary
from . import cancelling, dice, figures, prizes, race, rules, track, turns

WORDS = Vocabulary.of(
    *(module.words for module in (race, rules, track, turns, cancelling, figures, dice, prizes))
)

SYSTEM = RuleSystem(
    name="races",
    words=WORDS,
    context="race",
    board="questwright.cli.terminal.boards.races:RaceDrawer",
    page="questwright.table:templates/races.html",
    bot="questwright.analysis.bots.races:Purposeful",
    printer="questwright.press.cards.races:pack",
    guide="questwright.press.guides.races:RaceGuide",
    has_spells=True,
)
