"""Scenes, played from each character's three outcome decks."""

from ..words.vocabulary import Vocabulary
from . import (
    actions,
    cards,
    characters,
    harm,
    healing,
    improvising,
    responses,
    ruleset,
    scene,
    stage,
    talents,
)

_MODULES = (scene, stage, characters, talents, cards, ruleset, responses, actions, harm, healing, improvising)
WORDS = Vocabulary.of(*(module.words for module in _MODULES))
