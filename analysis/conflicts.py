"""Exact odds of a group conflict, from playing out every draw in the runtime."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..runtime import Game, Move, State
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.piles import unordered
from ..runtime.missions.attempts import RESULT, attempt
from ..runtime.missions.checks import approaches
from ..runtime.missions.conflicts import group_fight
from ..runtime.missions.crystals import AZRAK, party_azrak
from .checks import best_approach, decline, every_draw, finish
from .sites import Site, staged

_MOST_DRAWS = 60_000  # for one group conflict; what is still open then is reported as unknown


class ConflictOdds(NamedTuple):
    won: Fraction
    azrak: Fraction  # that the party is down at the end, on average
    unknown: Fraction  # the share of games that were not followed to their end


@dataclass
class _Branch:
    state: State
    chance: Fraction


def conflict_odds(game: Game, site: Site, party: Sequence[str], *, boosting: bool) -> ConflictOdds:
    """For a fresh party that takes no update and uses nothing. Each takes the check that suits them best.

    If `boosting`, each boosts up to the difficulty, but never with their last crystal.
    """
    state, env = staged(game, site, party)
    before = party_azrak(state)
    fight = Flow(
        "a fight",
        lambda state, _: site.step(state, env),
        lambda state, _: finish(state, env, True),
        whole=True,
    )
    state.restart(Flow("a conflict", lambda state, env: fight, finish))
    state.settle()
    won, spent, draws = Fraction(), Fraction(), 0
    layer = [_Branch(state, Fraction(1))]
    while layer and draws < _MOST_DRAWS:
        merged: dict[Hashable, _Branch] = {}
        for branch in layer:
            for after, share in (
                every_draw(branch.state) if branch.state.awaits_chance else [(branch.state, 1)]
            ):
                draws, chance = draws + 1, branch.chance * share
                while not (after.outcome or after.awaits_chance):
                    after.apply(_fighting_move(after, boosting))
                if after.outcome:
                    won += chance * after.outcome.won
                    spent += chance * (before - party_azrak(after))
                else:  # a key is as long as the mission is large, so it is hashed only once
                    merged.setdefault(_without_history(after), _Branch(after, Fraction())).chance += chance
        layer = list(merged.values())
    unknown = sum((branch.chance for branch in layer), Fraction())
    return ConflictOdds(won, spent / (1 - unknown) if unknown < 1 else Fraction(), unknown)


def _fighting_move(state: State, boosting: bool) -> Move:
    first, fight = state.moves()[0], group_fight(state)
    seat = state.seat_numbers[first.seat]
    if first.verb == "boost" and boosting and (check := attempt(state)):
        return first._replace(
            arguments=(max(0, min(check.difficulty - check.score, state.values[AZRAK + seat] - 1)),)
        )
    if first.verb == "check" and fight and first in (offered := approaches(first.seat, fight.offers)):
        best = best_approach(state, seat, offered)[0]
        return best if best in state.moves() else first
    return decline(state)


def _without_history(state: State) -> Hashable:
    """Neither the order of the discards nor the last result bears on what follows."""
    discards = state.rules.fate.pile.discards
    state.values[discards], state.values[RESULT] = unordered(state.values[discards]), ""
    return state.key()
