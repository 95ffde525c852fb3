"""The whole vocabulary. A new rule system joins the language here."""

from . import clocks, common, missions, races, scenes, spells
from .words.vocabulary import Vocabulary

VOCABULARY = Vocabulary.of(
    common.WORDS, missions.WORDS, clocks.WORDS, scenes.WORDS, spells.WORDS, races.WORDS
)
