"""The whole language: the rule systems, and all their words. `plugins.py` adds those of other packages."""

from collections.abc import Iterable

from . import clocks, common, missions, races, scenes, spells
from .kernel.things import Playable
from .words.systems import RuleSystem
from .words.vocabulary import Vocabulary

SYSTEMS = {system.name: system for system in (missions.SYSTEM, clocks.SYSTEM, scenes.SYSTEM, races.SYSTEM)}

VOCABULARY = Vocabulary.of(
    common.WORDS, missions.WORDS, clocks.WORDS, scenes.WORDS, spells.WORDS, races.WORDS
)
VOCABULARY.homes = {system.context: system.name for system in SYSTEMS.values() if system.context}


def proved_system(games: Iterable[Playable]) -> RuleSystem | None:
    """The first that has one of these games, and a prover."""
    played = {game.system for game in games}
    return next((system for system in SYSTEMS.values() if system.prover and system.name in played), None)
