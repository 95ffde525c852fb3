"""Missions: agents explore locations through hosts, and pay for everything in azrak."""

from ..words.vocabulary import Vocabulary
from . import (
    actions,
    agents,
    azrak,
    checks,
    conflicts,
    hosts,
    intentions,
    items,
    locations,
    mission,
    reactions,
    rounds,
    trading,
    travel,
    updates,
    uses,
)

_MODULES = (
    *(mission, hosts, locations, items, uses, reactions, agents, azrak),
    *(travel, actions, checks, conflicts, trading, updates, rounds, intentions),
)
WORDS = Vocabulary.of(*(module.words for module in _MODULES))
