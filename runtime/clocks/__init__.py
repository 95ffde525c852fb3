"""Clocks: cards placed face down around a dial, so that its segments ascend."""

from ..words.vocabulary import Vocabulary
from . import attempt, campaign, clock, effects, placing, reveal, sheets, testing, values

_MODULES = (clock, sheets, values, attempt, placing, effects, reveal, campaign, testing)
WORDS = Vocabulary.of(*(module.words for module in _MODULES))
WORDS.libraries["clocks.qw"] = ("clock", "chapter", "modifier")
