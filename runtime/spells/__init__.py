"""Spells: cards or items that combine, in any rule system."""

from ..words.vocabulary import Vocabulary
from . import cards, casting, seizing, spell

WORDS = Vocabulary.of(spell.words, casting.words, seizing.words, cards.words)
