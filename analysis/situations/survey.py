"""Collect the situations of some checks and conflicts, in stages that take longer and longer."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, permutations
from random import Random
from typing import TypeAlias

from ...runtime import ContentError, Game, State
from ..bots.teams import Briefing, Team
from ..sites import Site
from .arranging import Arranger
from .exhaustive import ExhaustiveSearch
from .legs import Logbook
from .situation import Setting, Situation
from .tour import Tour

Situations: TypeAlias = dict[Site, dict[Hashable, Situation]]

THOROUGH, QUICK = 45_000, 9_000  # the moves that the first tours may try
_SEARCH_EFFORT = 2  # a search may try so many times more
_SPREE = 30  # random moves in a row


class Survey:
    def __init__(
        self,
        game: Game,
        wanted: Sequence[Site],
        effort: int = THOROUGH,
        parties: Sequence[tuple[str, ...]] = (),
        toured: "Survey | None" = None,
    ) -> None:
        """If `parties` are given, no others are played. What a `toured` one has found is taken over."""
        self.setting = Setting(game)
        self.real: Situations = defaultdict(dict)  # play leads to each of these
        self.possible: Situations | None = None  # play leads to no others, but for the order of the fate deck
        self.is_exhausted = False  # there are no real ones left to find
        self.is_too_large = False  # to search
        self.is_thorough = len(wanted) == 1 and effort == THOROUGH  # it goes on where bounds are known
        self._wanted, self._effort = set(wanted), effort
        self._parties, self._toured = parties, toured
        self._logbook: Logbook = toured._logbook if toured else Logbook(self.setting)
        self.arranger = Arranger(self.setting, partial(self._note, self.real), self._logbook, effort)
        self._stages = self._run_stages()
        self.deepen()

    def deepen(self) -> bool:
        """Go one stage further, if there is one."""
        return next(self._stages, False)

    def _run_stages(self) -> Iterator[bool]:
        usual = self.setting.usual_parties
        hosts, size = [host.name for host in self.setting.mission.hosts], len(usual[0])
        smallest = [
            tuple(hosts[:end][-size:]) for end in range(size, len(hosts) + size, size)
        ]  # with every host
        seatings = self._parties or [
            party for size in self.setting.party_sizes for party in permutations(hosts, size)
        ]
        if self._toured:
            self.real |= {site: self._toured.real[site].copy() for site in self._wanted}
        else:
            first = self._parties or smallest
            for party in first:
                if (tour := self._tour(seed=0)).lacking or party is first[0]:
                    tour.find_all(self.setting.first_state(party), self._effort // len(first))
        self._squander(self._effort // 8)
        yield True
        if self._toured and self._toured.is_too_large:
            self.is_too_large = True
            return
        possible: Situations = defaultdict(dict)
        search = ExhaustiveSearch(self.setting, partial(self._note, possible), always_shuffled=True)
        self.is_too_large = not search.run(seatings, _SEARCH_EFFORT * self._effort)
        self.possible = None if self.is_too_large else possible
        yield True
        if self._toured and self.is_too_large:
            return
        parties = self._parties or list(dict.fromkeys([*smallest, *usual]))
        for party in parties:
            self._tour(seed=1).roam(self.setting.first_state(party), self._effort // 3 // len(parties))
        yield True
        self._play(parties, self._effort // 8)
        self._squander(self._effort // 4)
        yield True
        if not self.is_too_large:
            search = ExhaustiveSearch(self.setting, partial(self._note, self.real), always_shuffled=False)
            self.is_exhausted = search.run(seatings, _SEARCH_EFFORT * self._effort)
            yield True

    def _tour(self, seed: int) -> Tour:
        return Tour(self.setting, self._wanted, partial(self._note, self.real), self._logbook, seed)

    def _play(self, parties: Sequence[tuple[str, ...]], moves: int) -> None:
        """Newcomers come to what a tour does not, such as the fruit of bad luck."""
        rng = Random(0)
        for party in cycle(parties):
            state = self.setting.first_state(party).copy()
            state.seed, moves = rng.getrandbits(48), moves - 1
            team = Team(state, Briefing())
            with suppress(ContentError):
                while moves > 0 and (move := team.move(rng)):
                    state.apply(move)
                    team.overhear(state.events())
                    self._note(self.real, state)
                    moves -= 1
            if moves <= 0:
                return

    def _squander(self, moves: int) -> None:
        """Bots are thrifty. Random moves from the situations found lead to those with few crystals.

        They also make progress on a card, and bring company to it.
        """
        if not (self.setting.counts_crystals or self.setting.minds_cards):
            return
        rng = Random(0)
        starts = [one.state for situations in self.real.values() for one in situations.values()]
        for _ in range(moves // _SPREE if starts else 0):
            state = rng.choice(starts).copy()
            state.seed = rng.getrandbits(48)
            with suppress(ContentError):
                for _ in range(_SPREE):
                    if not (legal := [move for move in state.moves() if move.verb != "answer"]):
                        break
                    state.apply(rng.choice(legal))
                    self._note(self.real, state)

    def _note(self, situations: Situations, state: State) -> set[tuple[Site, str]]:
        on_offer = set()
        for site, situation in self.setting.situations_in(state):
            if site in self._wanted:
                on_offer.add((site, situation.host))
                if (key := self.setting.key(situation)) not in situations[site]:
                    situations[site][key] = situation._replace(state=state.copy())
        return on_offer
