"""Proofs, odds, solutions and simulations. They drive the runtime, and restate none of its rules."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .background.waiting import prove
    from .characters import chance_to_pass, character_odds, odds_by_harm
    from .checks import check_odds, check_range
    from .clocks.odds import ClockOdds, clock_odds
    from .clocks.solver import Solution, solve
    from .conflicts import conflict_odds, conflict_range
    from .decks import chance_of_holding, chances_of_best, chances_of_sums
    from .gambles.odds import GambleOdds, gamble_odds
    from .intervals import interval
    from .proving.proof import Proof
    from .scenes.odds.chance import WinChance, win_chance
    from .simulation import Setup, Simulation, simulate
    from .sites import site_named
    from .spells import chance_of_casting

__all__ = [
    "ClockOdds",
    "GambleOdds",
    "Proof",
    "Setup",
    "Simulation",
    "Solution",
    "WinChance",
    "chance_of_casting",
    "chance_of_holding",
    "chance_to_pass",
    "chances_of_best",
    "chances_of_sums",
    "character_odds",
    "check_odds",
    "check_range",
    "clock_odds",
    "conflict_odds",
    "conflict_range",
    "gamble_odds",
    "interval",
    "odds_by_harm",
    "prove",
    "simulate",
    "site_named",
    "solve",
    "win_chance",
]

# Each is imported when first asked for: proofs need an extra, and clocks need numpy, which is slow to load.
_HOMES = {
    "background.waiting": ("prove",),
    "characters": ("chance_to_pass", "character_odds", "odds_by_harm"),
    "checks": ("check_odds", "check_range"),
    "clocks.odds": ("ClockOdds", "clock_odds"),
    "clocks.solver": ("Solution", "solve"),
    "conflicts": ("conflict_odds", "conflict_range"),
    "decks": ("chance_of_holding", "chances_of_best", "chances_of_sums"),
    "gambles.odds": ("GambleOdds", "gamble_odds"),
    "proving.proof": ("Proof",),
    "intervals": ("interval",),
    "scenes.odds.chance": ("WinChance", "win_chance"),
    "simulation": ("Setup", "Simulation", "simulate"),
    "sites": ("site_named",),
    "spells": ("chance_of_casting",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
