"""Clocks: cards placed face down around a dial, so that its segments ascend."""

from ..words.systems import RuleSystem
from ..words.vocabulary import Vocabulary
from . import attempt, campaign, clock, effects, placing, reveal, sheets, testing, values

_MODULES = (clock, sheets, values, attempt, placing, effects, reveal, campaign, testing)
WORDS = Vocabulary.of(*(module.words for module in _MODULES))
WORDS.libraries["clocks.qw"] = ("clock", "chapter", "modifier")

SYSTEM = RuleSystem(
    name="clocks",
    words=WORDS,
    board="questwright.cli.terminal.boards.clocks:ClockDrawer",
    page="questwright.table:templates/clocks.html",
    bot="questwright.analysis.bots.clocks:Purposeful",
    printer="questwright.press.cards.clocks:pack",
    guide="questwright.press.guides.clocks:ClockGuide",
)
