"""The odds of a mission's checks, in the situations in which they can be offered."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeAlias

from ..runtime import Game, Outcome, QuestwrightError, SetupError, State
from ..runtime.kernel.events import PUBLIC
from ..runtime.kernel.flows import Flow, Result
from ..runtime.missions.agents import HELD
from ..runtime.missions.checks import Approach, Check
from ..runtime.missions.costs import MovePrice
from ..runtime.missions.hosts import Attribute
from ..runtime.missions.house import IN_TURN, TOGETHER, USUAL, house_of
from ..runtime.missions.locations import FIRST_CARD, HERE, Location, here
from ..runtime.missions.rules import mission_of
from .attempts import CannotPayError, Odds, odds_now
from .declining import declining
from .naming import one_named
from .reads import (
    COMPANY,
    Recall,
    StateRead,
    changed_by_paying,
    reads_of,
    variables_in,
    watched,
    with_company_watched,
)
from .sites import Site
from .situations.ranges import UNKNOWN, Range, settled_range
from .situations.situation import Measured, Measurement, Situation
from .situations.survey import THOROUGH, Survey

Table: TypeAlias = dict[str, dict[int, Range]]  # by host and boost


class Asked(NamedTuple):
    sites: tuple[Site, ...]  # that count as one
    host: str
    boost: int = 0
    support: int = 0


class _Terms(NamedTuple):
    """Of one try: all that its odds depend on, besides the state."""

    seat: int
    place: Location | None
    card: str
    attribute: Attribute
    difficulty: int
    hazards: tuple[tuple[str, int], ...]
    boost: int
    support: int
    pays: bool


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
        self._from_fate_on: dict[Hashable, Recall[Odds]] = defaultdict(Recall)
        # Unless the story asks where they are, it only counts whether the place has reactions.
        self._told_apart = None if HERE in self._setting.asked_about else HERE
        # What is only ever spent, such as time, changes no check that is played to its end.
        spent = {counter.name for counter in self._setting.mission.house.shortages}
        variables = enumerate(game.content.variables)
        self._only_spent = {at for at, one in variables if one.name in spent} - self._setting.asked_about
        self._changed_by_paying = changed_by_paying(game) - self._only_spent

    def range_of(self, asked: Asked) -> Range:
        one_named(self._hosts, "host", asked.host)
        question = Measurement(
            measure=partial(self._measure, asked),
            concerns=lambda situation: situation.host == asked.host,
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
            if not any(row[boost].widest.most.get("fail") for row in table.values() if boost in row):
                break
        return table

    def as_fate_is_drawn(self, asked: Asked) -> tuple[Fraction, Fraction]:
        """The least and greatest chance to pass, as the best or the worst fate cards are used up."""
        chances = []
        for site in asked.sites:
            for situation in self.survey.real[site].values():
                if situation.host == asked.host:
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
        """A price in a counter is paid only if the check could tell."""
        figures, read = self._measure_of(asked, situation, pays=False)
        if variables_in(read) & self._changed_by_paying:
            figures, read_in_paying = self._measure_of(asked, situation, pays=True)
            return Measured(figures, read | read_in_paying)
        return Measured(figures, {one for one in read if one.variable not in self._only_spent})

    def _measure_of(self, asked: Asked, situation: Situation, *, pays: bool) -> Measured:
        state, seat, env, card = situation
        check, read, location = asked.sites[0].check, set[StateRead](), here(state)
        seen_through = with_company_watched(watched(state, read), seat)
        difficulty = Approach(check, env, check.attributes[0]).difficulty(seen_through, seat)
        place = location if location and location.reactions else None
        hazards, ways = tuple(check.hazards.items()), []
        for attribute in check.attributes:
            terms = _Terms(
                seat, place, card, attribute, difficulty, hazards, asked.boost, asked.support, pays
            )
            recall, attempt = self._recalls[situation.host, terms], partial(self._attempted, terms)
            ways.append(recall.of(state, attempt, read, but=self._told_apart))
        return Measured(min(ways, key=lambda way: way["fail"]), read)

    def _attempted(self, terms: _Terms, state: State) -> Odds:
        seat, attribute = terms.seat, terms.attribute
        bare = Check((attribute,), lambda state, env: terms.difficulty, hazards=dict(terms.hazards))
        approach = Approach(bare, (seat, PUBLIC), attribute, is_of_the_card=bool(terms.card))
        _set_for_one_try(state, pays=terms.pays)
        if terms.card:
            state.values[HELD + seat] = terms.card
        if not terms.support and HELD not in self._setting.asked_about:
            others = set(range(len(state.seats))) - {seat}
            for other in others - set(approach.company(state, seat, TOGETHER)):
                state.values[HELD + other] = FIRST_CARD  # who holds a card is not asked to support
        declining(with_company_watched(state, seat))
        state.restart(Flow("a check", lambda state, env: approach.begin(seat), _finish))
        state.settle()
        if not terms.support and state.moves() and state.moves()[0].verb == "boost":
            with_company_watched(state, seat, minds_size=False)  # how many do not support is all one
        recall = self._from_fate_on[state.seats[seat], attribute, terms.place, terms.pays]

        def at_fate(state: State) -> Odds:
            """Many checks come to the same here, whatever the seating."""
            return recall.of(state, partial(_drawn, seat), reads_of(state), but=self._told_apart)

        odds = odds_now(state, terms.boost, terms.support, at_fate)
        return {**odds, "pass": 1 - odds["fail"]}


def _set_for_one_try(state: State, *, pays: bool) -> None:
    """Nobody takes a turn after it. Unless it `pays`, it has no price but azrak, and nothing runs out."""
    house, state.log = house_of(state), []  # it may tell of an earlier result
    if house is not USUAL:
        state.rules = twin = copy(mission_of(state))
        twin.house = replace(house, sharing="" if house.sharing == IN_TURN else house.sharing)
        if not pays:
            twin.house.prices = {verb: MovePrice(verb, one.azrak) for verb, one in house.prices.items()}
            twin.house.shortages = {}


def _drawn(seat: int, state: State) -> Odds:
    odds = odds_now(declining(with_company_watched(state, seat)))
    if any(state.content.variables[index].seat is not None for index in variables_in(reads_of(state))):
        reads_of(state).add(COMPANY)
    return odds


def _finish(state: State, env: object) -> Result:
    return state.finish(Outcome("", "", won=False))
