"""Spells: cards or items that combine, in any rule system."""

from ..words.vocabulary import Vocabulary

WORDS = Vocabulary.of()
