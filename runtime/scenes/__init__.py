"""Scenes, played from each character's three outcome decks."""

from ..words.vocabulary import Vocabulary

WORDS = Vocabulary.of()
