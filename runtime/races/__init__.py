"""Races around a ring and a pentagram."""

from ..words.vocabulary import Vocabulary

WORDS = Vocabulary.of()
