"""Whether a clock can be passed at all: yes by a game in the runtime, no by a proof, and else unknown."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from math import comb
from random import Random

from ...runtime import ContentError, Game, State
from ...runtime.clocks.attempt import EMPTY
from ...runtime.clocks.cards import SEGMENTS, SuitCard
from ...runtime.clocks.clock import Clock
from ...runtime.kernel.things import Thing
from ..mentions import declarations, mentions
from .dealer import Dealer
from .effort import GivenUpError, StepCount
from .groups import cards_in
from .outline import FinalTable
from .solver import clock_named

_STEPS = 1_500_000  # for `can_be_passed`; some seconds
_STEPS_PER_DEAL = 30_000
_FIRST_DEALS = 10
_FEW_SETS = 300  # of cards; so many are solved one by one


def can_be_passed(game: Game, clock: str, players: int) -> bool | None:
    """True if a game was played to a pass, False if no deal can pass, and else `None`. Raises `SetupError`.

    It is for an attempt with no bonus token. A clock that reads or changes the game around it is unknown.
    """
    rules = clock_named(game, clock)
    if outside_things(game, rules):
        return None
    dealer = Dealer(game, rules, players, StepCount())
    if any(dealer.settle(seed, _STEPS_PER_DEAL) for seed in range(_FIRST_DEALS)):
        return True
    if (verdict := any_deal_passes(dealer, _STEPS)) is not None:
        return verdict
    seed = _FIRST_DEALS
    while dealer.effort.steps < _STEPS and not dealer.settle(seed, _STEPS_PER_DEAL):
        seed += 1
    return dealer.has_won or None


def words_of(game: Game, clock: Clock) -> set[str]:
    """All that its rules and its block say, with those of its chapter and its modifiers."""
    layers = [declarations(game).get(layer.name, {}) for layer in clock.sheet().layers]
    return mentions(game, layers, lambda thing: thing.kind.name in ("rule", "routine"))


def outside_things(game: Game, clock: Clock) -> list[Thing]:
    """The counters and the like that it reads or changes. They outlast an attempt."""
    things = filter(None, map(game.content.things.get, sorted(words_of(game, clock))))
    own = ("clock", "chapter", "modifier", "rule", "routine", "suit")
    return [thing for thing in things if thing.kind.name not in own]


def any_deal_passes(dealer: Dealer, last_step: int) -> bool | None:
    """Look among all deals, for a clock that random ones do not pass."""
    if dealer.openings is None:
        return None
    is_sure = True
    for opening in dealer.openings:
        if opening.outcome:
            if opening.outcome.won:
                return True
            continue
        outline = dealer.outline_at(opening)
        is_sure &= outline.is_sure
        for ending in outline.endings:
            try:
                verdict = _any_deal_ends(dealer, opening, ending, last_step)
            except (GivenUpError, ContentError):
                return None
            if verdict:
                return True
            is_sure &= verdict is False
    return False if is_sure else None


def _any_deal_ends(dealer: Dealer, opening: State, ending: FinalTable, last_step: int) -> bool | None:
    solver, rng = ending.solver, Random(0)
    candidates = list(islice(_candidates(ending, last_step), _FEW_SETS))
    is_sure = len(candidates) < _FEW_SETS
    for cards in candidates:
        if dealer.effort.steps > last_step:
            raise GivenUpError
        solvable = solver.complete(cards, ending.room, EMPTY, _STEPS_PER_DEAL).solvable
        if solvable and dealer.wins_with(opening, cards, _STEPS_PER_DEAL, rng):
            return True
        is_sure &= solvable is False
    return False if is_sure else None


def _candidates(ending: FinalTable, last_step: int) -> Iterable[Sequence[SuitCard]]:
    """Sets of cards that may have a layout. If they are few, no other set has one."""
    judge, playable = ending.judge, cards_in(ending.room.anywhere)
    least = sum(one.value for one in playable[: ending.cards])
    if judge.is_by_sum and judge.limit is not None and least > judge.limit * len(SEGMENTS):
        return ()
    if comb(len(playable), ending.cards) < _FEW_SETS:
        return combinations(playable, ending.cards)
    ending.count.sweep(_FEW_SETS, last_step)
    return ending.count.found()
