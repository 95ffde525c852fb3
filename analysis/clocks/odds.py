"""How many deals of a clock can be solved with open hands, and which of its rules clash."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from ...runtime import ContentError, Game, State
from ...runtime.clocks.cards import DEALT, DECK, Card
from ...runtime.clocks.sheets import Condition
from ..simulation import interval
from .counting import DEALS, count_solvable
from .judge import Judge, Reach
from .playing import dealt, winning_moves
from .solver import Solver, on_the_table

SAMPLE = 1_000
GAMES = 10
SELDOM = 0.5  # of the deals
_STEPS = 40_000  # for one deal of a sample
_PROBES = 40
_MOST_DEALT = 200  # in looking for solvable deals to play


@dataclass(frozen=True)
class ClockOdds:
    solvable: int
    deals: int
    exact: bool  # or else `deals` is a random sample
    unknown: int  # deals of the sample on which the search was given up
    left_aside: tuple[str, ...]  # what these odds say nothing about
    clash: tuple[str, ...]  # where few deals are solvable: rules that together see to that
    draws: bool = False  # more cards may be drawn in play, which can help as well as hinder
    played: int = 0  # where rules of play matter: solvable deals that were played out with open hands
    won: int = 0  # of those. For the others no moves that pass were found, though there may be some

    @property
    def share(self) -> float:
        return self.solvable / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        """At 95% for a sample, and wide enough for whatever the unknown deals are."""
        if self.exact:
            return self.share, self.share
        return interval(self.solvable, self.deals)[0], interval(self.solvable + self.unknown, self.deals)[1]

    @property
    def is_impossible(self) -> bool:
        return self.exact and not self.solvable and not self.draws

    @property
    def may_be_unwinnable(self) -> bool:
        """Some deals can be solved, but under the rules of play no way to win one was found."""
        return bool(self.solvable and self.left_aside and not self.won)

    @property
    def is_seldom_solvable(self) -> bool:
        return self.solvable + self.unknown < SELDOM * self.deals


def clock_odds(
    game: Game,
    clock: str | None,
    *,
    sample: int = SAMPLE,
    may_count: bool = True,
    enough_wins: int = GAMES,
    progress: Callable[[float], object] = lambda share: None,
) -> ClockOdds:
    """Exact where each rule reads only its own segment. Raises `SetupError` if there is no such clock."""
    state = on_the_table(game, clock)
    judge = Judge(state)
    aside = judge.left_aside
    if may_count and set(judge.reach.values()) <= {Reach.OWN, Reach.PLAY}:
        odds = ClockOdds(count_solvable(judge, progress), DEALS, True, 0, aside, (), judge.draws)
    else:
        verdicts = _verdicts(judge, _deals(sample), progress)
        odds = ClockOdds(verdicts.count(True), sample, False, verdicts.count(None), aside, (), judge.draws)
    if aside and odds.solvable:
        with suppress(ContentError):  # a mission's clock may not be playable by itself
            for is_won in islice(_played_out(game, judge), GAMES):
                odds = replace(odds, played=odds.played + 1, won=odds.won + is_won)
                if odds.won == enough_wins:
                    break
    if not odds.is_seldom_solvable:
        return odds
    return replace(odds, clash=tuple(map(judge.described, _clash(state, list(judge.reach)))))


def _played_out(game: Game, judge: Judge) -> Iterator[bool]:
    """For each solvable deal, whether moves were found that the runtime accepts and that pass."""
    solver, rng = Solver(judge, _STEPS), Random(0)
    for seed in range(_MOST_DEALT):
        state = game.start(name=judge.sheet.clock.name, seed=seed)
        while not state.outcome and not dealt(state):
            state.apply(state.luck() if state.awaits_chance else rng.choice(state.moves()))
        if state.outcome:
            yield state.outcome.won
        elif solver.solve(dealt(state)).solvable:
            yield winning_moves(state, solver) is not None


def _deals(count: int) -> list[list[Card]]:
    """Those of equal worth come together, since the solver remembers what it has learned about a total."""
    rng = Random(0)
    deals = [rng.sample(DECK, DEALT) for _ in range(count)]
    return sorted(deals, key=lambda deal: sum(one.value for one in deal))


def _verdicts(
    judge: Judge, deals: Sequence[Sequence[Card]], progress: Callable[[float], object] = lambda share: None
) -> list[bool | None]:
    solver, verdicts = Solver(judge, _STEPS), []
    for deal in deals:
        verdicts.append(solver.solve(deal).solvable)
        progress(1 / len(deals))
    return verdicts


def _clash(state: State, rules: list[Condition]) -> list[Condition]:
    """Drop each rule without which most of the deals that could not be solved still cannot."""
    deals = _deals(_PROBES)
    lost = [
        deal for deal, verdict in zip(deals, _verdicts(Judge(state), deals), strict=True) if verdict is False
    ]
    # If no deal can be solved, what is wanted is a smallest set of rules for which that stays so.
    needed = len(lost) * (1 if len(lost) == len(deals) else 0.9)
    for rule in rules.copy():
        others = [one for one in rules if one is not rule]
        if _verdicts(Judge(state, others), lost).count(False) >= needed:
            rules = others
    return rules
