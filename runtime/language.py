"""The whole vocabulary. A new rule system joins the language here."""

from . import common, missions
from .words.vocabulary import Vocabulary

VOCABULARY = Vocabulary.of(common.WORDS, missions.WORDS)
