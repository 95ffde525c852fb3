"""Scenes, played from each character's three outcome decks."""

from ..words.systems import RuleSystem
from ..words.vocabulary import Vocabulary
from . import (
    actions,
    cards,
    characters,
    gamebook,
    harm,
    healing,
    improvising,
    responses,
    ruleset,
    scene,
    stage,
    talents,
)

_MODULES = (
    scene,
    gamebook,
    stage,
    characters,
    talents,
    cards,
    ruleset,
    responses,
    actions,
    harm,
    healing,
    improvising,
)
WORDS = Vocabulary.of(*(module.words for module in _MODULES))

SYSTEM = RuleSystem(
    name="scenes",
    words=WORDS,
    context="scene",
    board="questwright.cli.terminal.boards.scenes:SceneDrawer",
    page="questwright.table:templates/scenes.html",
    bot="questwright.analysis.bots.scenes:Purposeful",
    printer="questwright.press.cards.scenes:pack",
    guide="questwright.press.guides.scenes:SceneGuide",
    prover="questwright.analysis.scenes.subject:SceneSubject",
    map="questwright.press.graph.scenes:SceneMap",
    leader_verbs=improvising.IMPROVISATIONS,
    leader_page="questwright.table:templates/game_master.html",
)
