"""Races around a ring and a pentagram."""

from ..words.vocabulary import Vocabulary
from . import dice, figures, prizes, race, rules, track, turns

WORDS = Vocabulary.of(*(module.words for module in (race, rules, track, turns, figures, dice, prizes)))
