"""The whole language: the rule systems, and all their words. `plugins.py` adds those of other packages."""

from . import clocks, common, missions, races, scenes, spells
from .words.vocabulary import Vocabulary

SYSTEMS = {system.name: system for system in (missions.SYSTEM, clocks.SYSTEM, scenes.SYSTEM, races.SYSTEM)}

VOCABULARY = Vocabulary.of(
    common.WORDS, missions.WORDS, clocks.WORDS, scenes.WORDS, spells.WORDS, races.WORDS
)
VOCABULARY.homes = {system.context: system.name for system in SYSTEMS.values() if system.context}
