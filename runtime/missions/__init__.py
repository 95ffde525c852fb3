"""Missions: agents explore locations through hosts, and pay for everything in azrak."""

from ..words.systems import RuleSystem
from ..words.vocabulary import Vocabulary
from . import (
    agents,
    attempts,
    azrak,
    checks,
    conflicts,
    costs,
    exploring,
    hosts,
    house,
    intentions,
    items,
    locations,
    mission,
    reactions,
    resolving,
    rounds,
    summons,
    trading,
    transition,
    travel,
    updates,
    uses,
    using,
)

_MODULES = (
    *(mission, hosts, locations, items, uses, reactions, agents, azrak),
    *(
        travel,
        exploring,
        checks,
        attempts,
        conflicts,
        using,
        trading,
        updates,
        transition,
        rounds,
        intentions,
    ),
    *(house, costs, resolving, summons),
)
WORDS = Vocabulary.of(*(module.words for module in _MODULES))

SYSTEM = RuleSystem(
    name="missions",
    words=WORDS,
    context="mission",
    board="questwright.cli.terminal.boards.missions:MissionDrawer",
    page="questwright.table:templates/missions.html",
    bot="questwright.analysis.bots.missions:Purposeful",
    printer="questwright.press.cards.missions:pack",
    guide="questwright.press.guides.missions:MissionGuide",
    prover="questwright.analysis.proving.proof:MissionSubject",
    has_secrets=True,
    has_spells=True,
)
