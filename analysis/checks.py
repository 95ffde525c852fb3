"""The odds of a mission's checks, in the situations in which they can be offered."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeAlias

from ..runtime import Game, Outcome, QuestwrightError, SetupError, State
from ..runtime.kernel.flows import Flow, Result
from ..runtime.missions.agents import HELD
from ..runtime.missions.checks import Approach, Check
from ..runtime.missions.locations import FIRST_CARD, HERE, here
from .attempts import CannotPayError, Odds, odds_now
from .declining import declining
from .naming import one_named
from .reads import Recall, StateRead, watched
from .sites import Site
from .situations.ranges import UNKNOWN, Measurement, Range, settled_range
from .situations.situation import Measured, Situation
from .situations.survey import THOROUGH, Survey

Table: TypeAlias = dict[str, dict[int, Range]]  # by host and boost


class Asked(NamedTuple):
    sites: tuple[Site, ...]  # that count as one
    host: str
    boost: int = 0
    support: int = 0


def check_range(game: Game, site: Site, host: str, boost: int = 0, support: int = 0) -> Range:
    """The chance of each result, and of a "pass", over the situations in which the host is offered the check.

    It is with their better attribute, and declining whatever is optional. Raises `SetupError` for a boost or
    support that cannot be paid.
    """
    return CheckOdds(game, [site]).range_of(Asked((site,), host, boost, support))


def check_odds(game: Game, site: Site, host: str, boost: int = 0, support: int = 0) -> Odds:
    """The chance of each result. Raises `SetupError` unless it is the same in every situation."""
    if outcomes := outcomes_of(check_range(game, site, host, boost, support)):
        return outcomes
    raise SetupError(f"The check at {site.place} has no one set of odds for {host}: ask `check_range`.")


def outcomes_of(odds: Range) -> Odds | None:
    return (
        {result: chance for result, chance in odds.figures.items() if result != "pass"}
        if odds.figures
        else None
    )


class CheckOdds:
    """For several questions about the same checks, which share one survey."""

    def __init__(self, game: Game, sites: Sequence[Site], effort: int = THOROUGH) -> None:
        self.survey = Survey(game, sites, effort)
        self._setting = self.survey.setting
        self._hosts = {host.name: host for host in self._setting.mission.hosts}
        self._recalls: dict[Hashable, Recall[Odds]] = defaultdict(Recall)

    def range_of(self, asked: Asked) -> Range:
        one_named(self._hosts, "host", asked.host)
        question = Measurement(
            measure=partial(self._measure, asked),
            concerns=lambda situation: situation.state.seats[situation.seat] == asked.host,
            seatings=[(party, 0) for party in self._parties_of(asked.host)],
        )
        return settled_range(self.survey, asked.sites, question)

    def table(self, sites: Sequence[Site], boosts: Sequence[int]) -> Table:
        """For the sites as one, with the boosts that each host can pay, until none can fail."""
        table: Table = {host: {} for host in self._hosts}
        for boost in boosts:
            for host, row in table.items():
                try:
                    row[boost] = self.range_of(Asked(tuple(sites), host, boost))
                except CannotPayError:
                    continue
                except QuestwrightError:
                    row[boost] = UNKNOWN
            if not any(row[boost].most.get("fail") for row in table.values() if boost in row):
                break
        return table

    def as_fate_is_drawn(self, asked: Asked) -> tuple[Fraction, Fraction]:
        """The least and greatest chance to pass, as the best or the worst fate cards are used up."""
        chances = []
        for site in asked.sites:
            for situation in self.survey.real[site].values():
                if situation.state.seats[situation.seat] == asked.host:
                    for state in self._thinned(situation.state):
                        with suppress(QuestwrightError):
                            chances.append(
                                self._measure(asked, situation._replace(state=state)).figures["pass"]
                            )
        return min(chances), max(chances)

    def _thinned(self, state: State) -> Iterator[State]:
        deck = self._setting.mission.fate
        for best_first in (True, False):
            thinned = self._setting.at_its_best(state, shuffled=True)
            yield thinned
            for card in sorted(deck.cards, reverse=best_first):
                after = thinned.copy()
                deck.turn_up(after, card)
                if not self._setting.has_a_full_deck(after):
                    yield (thinned := after)

    def _parties_of(self, host: str) -> Iterator[tuple[str, ...]]:
        others = [name for name in self._hosts if name != host]
        for size in self._setting.party_sizes:
            yield from ((host, *company) for company in combinations(others, size - 1))

    def _measure(self, asked: Asked, situation: Situation) -> Measured:
        state, seat, env = situation
        check, read, location = asked.sites[0].check, set[StateRead](), here(state)
        difficulty = Approach(check, env, check.attributes[0]).difficulty(watched(state, read), seat)
        place = location if location and (location.reactions or HERE in self._setting.asked_about) else None
        ways = []
        for attribute in check.attributes:
            bare = Approach(Check((attribute,), lambda state, env: difficulty), env, attribute)
            recall = self._recalls[
                state.seats, seat, place, attribute, difficulty, asked.boost, asked.support
            ]
            ways.append(recall.of(state, partial(self._attempted, bare, seat, asked), read, but=HERE))
        odds = min(ways, key=lambda way: way["fail"])
        return Measured({**odds, "pass": 1 - odds["fail"]}, read)

    def _attempted(self, approach: Approach, seat: int, asked: Asked, state: State) -> Odds:
        if not asked.support and HELD not in self._setting.asked_about:
            for other in set(range(len(state.seats))) - {seat}:  # who holds a card is not asked to support
                state.values[HELD + other] = FIRST_CARD
        declining(state).restart(Flow("a check", lambda state, env: approach.begin(seat), _finish))
        state.settle()
        return odds_now(state, asked.boost, asked.support)


def _finish(state: State, env: object) -> Result:
    return state.finish(Outcome("", "", won=False))
