"""A moment at which a check or conflict is on offer."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ...runtime import Game, State
from ...runtime.common.riddles import sights
from ...runtime.kernel.flows import YOU, Env
from ...runtime.kernel.state import STAGE
from ...runtime.kernel.variables import BUILT_IN, MOST_SEATS
from ...runtime.missions.agents import AWAY, CAPTAIN, HELD, OFFERS, present, return_card
from ...runtime.missions.attempts import ATTEMPT, PARTS, RESULT
from ...runtime.missions.checks import OFFERED_TO_ALL, PASSED, Check
from ...runtime.missions.conflicts import ACTED, Conflict, group_fight
from ...runtime.missions.crystals import AZRAK, FREE_UPDATES, RETURN_CARD, VORTEX
from ...runtime.missions.exploring import FREE_EXPLORATION
from ...runtime.missions.house import TOGETHER
from ...runtime.missions.locations import FIRST_CARD, HERE, here
from ...runtime.missions.mission import RUN
from ..bots.missions.routes import Habits
from ..bots.missions.story import replenish
from ..bots.missions.tactics import approach_of
from ..declining import only_offers
from ..reads import StateRead, read_by_the_story, read_in_checks
from ..sites import Site, mission_of, sites, usual_parties
from .readers import Readers

Figures: TypeAlias = Mapping[str, Fraction]


class Measured(NamedTuple):
    figures: Figures
    read: set[StateRead]  # what went into them


class Situation(NamedTuple):
    state: State
    seat: int  # who would take the check, or who has come upon the group conflict
    env: Env
    card: str = ""  # that they hold, if the check is that card's and a house rule minds

    @property
    def host(self) -> str:
        return self.state.seats[self.seat]


class Measurement(NamedTuple):
    """What is to be measured, and in which of a site's situations."""

    measure: Callable[[Situation], Measured]  # it raises `CannotPayError` where there is nothing to measure
    concerns: Callable[[Situation], bool]
    seatings: Sequence[tuple[tuple[str, ...], int]]  # each party that it can concern, with a situation's seat
    is_slow: bool = False  # too slow to try on many made-up situations


class Extremes(NamedTuple):
    """The least and the greatest of each figure. Both are empty if there are no figures."""

    least: Figures
    most: Figures

    @classmethod
    def of(cls, every: Sequence[Figures]) -> "Extremes":
        keys = every[0] if every else ()
        distinct = list({id(figures): figures for figures in every}.values())
        return cls(*({key: end(one[key] for one in distinct) for key in keys} for end in (min, max)))

    def covers(self, figures: Figures) -> bool:
        return bool(self.least) and all(
            self.least[key] <= one <= self.most[key] for key, one in figures.items()
        )


def _of_each_seat(*variables: int) -> set[int]:
    return {variable + seat for variable in variables for seat in range(MOST_SEATS)}


class Setting:
    """What bears on the odds in one mission, and what does not."""

    def __init__(self, game: Game) -> None:
        self.game, self.mission = game, mission_of(game)
        self.readers = Readers(game)
        self.usual_parties = usual_parties(game)
        self.party_sizes = [len(party) for party in self.usual_parties]
        self.first_state = cache(lambda party: game.start(party, name=self.mission.name))  # to be copied
        self.fresh_state = cache(lambda party: self.at_its_best(self.first_state(party), shuffled=True))
        start = self.first_state(self.usual_parties[-1])
        in_checks = read_in_checks(game, start)
        self.asked_about = read_by_the_story(game, start) | (in_checks & {CAPTAIN, *_of_each_seat(AWAY)})
        has_runs = RUN in self.asked_about or any(item.kept for item in self.mission.items)
        marks = {location.crystal for location in self.mission.locations}
        self.crystals = {VORTEX, RETURN_CARD, FREE_UPDATES, *marks, *_of_each_seat(AZRAK, FREE_EXPLORATION)}
        self.counts_crystals = bool(self.asked_about & self.crystals)
        self.habits = Habits(
            has_runs=has_runs and self.mission.may_start_over, counts_crystals=self.counts_crystals
        )
        self.gear = [
            item.index
            for item in self.mission.items
            if item.attributes
            or not all(only_offers(one.body) for one in item.reactions if one.event in ("check", "fate"))
        ]
        pile = self.mission.fate.pile
        self.fate = {pile.top, pile.bottom, pile.discards}
        # These change nothing that follows, unless the story asks about them.
        self.idle = {RUN, RESULT, *_of_each_seat(PASSED), *sights(game.content)} - self.asked_about
        self.idle |= set() if self.counts_crystals else self.crystals
        turn = {HERE, CAPTAIN, *_of_each_seat(HELD, AWAY)} - self.asked_about
        turn |= {index for index in range(len(BUILT_IN)) if not BUILT_IN[index].fits} - self.asked_about
        turn |= {STAGE, ATTEMPT, *PARTS, OFFERED_TO_ALL, *_of_each_seat(OFFERS)}
        turn |= {at for at, one in enumerate(game.content.variables) if at >= len(BUILT_IN) and not one.fits}
        self.progress = set(self.mission.resolving.progress.values() if self.mission.resolving else ())
        self.adds_up = self.mission.house.sharing == TOGETHER
        self.minds_cards = bool(self.progress) or self.adds_up
        held_together = _of_each_seat(HELD) if self.adds_up else set()
        turn -= self.progress | held_together
        self.factors = set(range(len(game.content.variables))) - self.idle - self.fate - turn
        # The rules of a check read these too, but only to see who can pay and who is asked.
        routine = (self.crystals, _of_each_seat(HELD))
        self.routine = set[int]().union(*(some for some in routine if some.isdisjoint(in_checks)))
        self.routine -= held_together
        self._values = itemgetter(HERE, pile.top, *sorted(self.factors))
        self._sites: dict[Check | Conflict, list[Site]] = defaultdict(list)
        for site in sites(game):
            self._sites[site.subject].append(site)

    def key(self, situation: Situation) -> Hashable:
        state, seat, env, card = situation
        return state.seats, seat, env, card, self._values(state.values)

    def situations_in(self, state: State) -> Iterator[tuple[Site, Situation]]:
        """Of each check that can be begun, and of a group conflict that the whole party is to fight."""
        if state.awaits_chance or state.stage is not state.rules:
            return
        checks = [move for move in state.moves() if move.verb == "check"]
        fight = group_fight(state) if checks else None
        for move in checks:
            check, env, attribute, is_of_the_card = approach_of(state, move)
            if attribute is check.attributes[0]:
                seat = state.seat_numbers[move.seat]
                is_aloud = (check, env) in state.values[OFFERED_TO_ALL]
                card = state.values[HELD + seat] if is_of_the_card and self.minds_cards else ""
                for site in self._sites_of(check, state, None if is_aloud else env[YOU] if fight else seat):
                    yield site, Situation(state, seat, env, card)
        if fight and not (state.values[ACTED] or fight.damage) and len(present(state)) == len(state.seats):
            _, env = fight.offers[0]
            for site in self._sites_of(fight.conflict, state, env[YOU]):
                yield site, Situation(state, env[YOU], env)

    def _sites_of(self, subject: Check | Conflict, state: State, reader: int | None) -> Sequence[Site]:
        """A routine's check belongs to the card that is being read, if only cards can run it."""
        every, location = self._sites[subject], here(state)
        if location is None or not all("." in site.name for site in every):
            return every
        card = FIRST_CARD if reader is None else state.values[HELD + reader] or FIRST_CARD
        return [site for site in every if site.name == f"{location.name}.{card}"] or every

    def has_a_full_deck(self, state: State) -> bool:
        return not state.values[self.mission.fate.pile.discards]

    def at_its_best(self, state: State, *, shuffled: bool, card: str = "") -> State:
        """A copy in which all have their azrak and stand by to support, unless the story asks about that.

        Those who hold the `card` keep it.
        """
        twin = state.copy()
        if not self.counts_crystals:
            replenish(twin)
            twin.values[FREE_UPDATES] = 0
        if HELD not in self.asked_about:
            for seat in range(len(twin.seats)):
                if not card or twin.values[HELD + seat] != card:
                    return_card(twin, seat)
        if shuffled:
            self.mission.fate.pile.shuffle(twin)
        return twin
