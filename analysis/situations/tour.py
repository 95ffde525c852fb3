"""Play a mission of any size as far as it goes, and enter in a logbook how it came to each check."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from random import Random
from typing import TypeAlias

from ...runtime import Move, State
from ...runtime.missions.agents import present
from ...runtime.missions.locations import FIRST_CARD, here
from ..bots.missions.errands import AIM, ANYONE, Errand, Runner, is_at
from ..bots.missions.routes import OutOfMovesError, Scout, Tried
from ..bots.missions.story import Fact, story_of
from ..sites import Site
from .legs import Attainment, Logbook
from .situation import Setting

_MOST_FAILURES = 10
_PATIENCE = 4_000  # moves


Look: TypeAlias = Callable[[State], set[tuple[Site, str]]]  # which wanted sites are on offer there, to whom


class Tour(Scout):
    wants_to_win = False

    def __init__(self, setting: Setting, wanted: set[Site], look: Look, logbook: Logbook, seed: int) -> None:
        """`look` is shown every state."""
        super().__init__(Random(seed), setting.habits)
        self._look, self._logbook = look, logbook
        self._missing = {site for site in wanted if not logbook.ways_to(site)}
        self._wanted_gear = [
            Attainment(setting.game.content.variables[index].name, 1) for index in setting.gear
        ]
        self._failed_at: set[str] = set()
        self._on_offer: set[tuple[Site, str]] = set()  # in the errand in hand
        self._errands: dict[Site, Errand] = {}  # one that has led to each
        self._to_repeat: list[tuple[State, Errand]] = []
        self._gear = {*setting.gear, *story_of(setting.game.content).counters}

    @property
    def lacking(self) -> int:
        """How many wanted sites, and things that bear on checks, the logbook has no way to."""
        return len(self._missing) + sum(not self._logbook.ways_to(one) for one in self._wanted_gear)

    def find_all(self, start: State, moves: int) -> None:
        """Or until it has long come upon nothing new."""
        self.moves_left, story, had = moves, story_of(start.content), set[Fact]()
        at_last_news = moves
        for step in self.steps_from(start):
            gains = {fact for errand in step.errands for fact in errand.gains}
            if story.is_advance(gains - had):
                at_last_news = self.moves_left
            had |= gains
            self._read_thoroughly(step.state)
            if not self.lacking or at_last_news - self.moves_left > _PATIENCE:
                return

    def roam(self, start: State, moves: int) -> None:
        """It goes back to the checks found whenever something has changed that one might read."""
        self.moves_left, story, before = moves, story_of(start.content), start
        had: set[Hashable] = set()
        for step in self.steps_from(start):
            changes = {
                fact for fact in story.changes(before.values, step.state) if fact.variable in self._gear
            }
            if changes - had and self.moves_left > moves // 2:
                self._to_repeat += [(step.state, errand) for errand in dict.fromkeys(self._errands.values())]
            had, before = had | changes if step.errands else set(), step.state
            self._read_thoroughly(step.state)
            self._fail_again_and_again(step.state)
            self._repeat()
        self.moves_left = moves // 4
        self._repeat()

    def look(self, state: State) -> None:
        self._on_offer |= self._look(state)

    def run(self, state: State, errand: Errand, rng: Random | None = None) -> tuple[Tried | None, Runner]:
        self._on_offer = set()
        tried, runner = super().run(state, errand, rng)
        if tried:
            self._logbook.add(state, tried.errands[0], tried.state, self._on_offer)
        new = {site for site, _ in self._on_offer} - self._errands.keys()
        for site in sorted(new, key=lambda site: (site.name, site.place)):
            self._missing.discard(site)
            self._errands[site] = (_reading_of(site) or errand)._replace(decisions=tuple(runner.made))
            self._to_repeat.append((state, self._errands[site]))
        return tried, runner

    def _read_thoroughly(self, state: State) -> None:
        """The climb takes the first way through a card that brings anything, and might miss a check."""
        errands = {
            errand for errand in map(_reading_of, self._missing) if errand and is_at(state, errand.place)
        }
        with suppress(OutOfMovesError):
            for errand in sorted(errands):
                for _ in self.ways(state, errand, is_thorough=False):
                    pass

    def _fail_again_and_again(self, state: State) -> None:
        """Once at each place. Failures add up, to a higher difficulty or to a fight."""
        location, story = here(state), story_of(state.content)
        if location is None or location.name in self._failed_at or not is_at(state, location.name):
            return
        self._failed_at.add(location.name)
        with suppress(OutOfMovesError):
            for card in location.panorama(state):
                errand = Errand(
                    location.name, Move(ANYONE, "explore", (card,)), (Move(ANYONE, AIM, ("fail",)),)
                )
                before = state
                for _ in range(_MOST_FAILURES):
                    tried, _runner = self.run(before, errand, self.rng)
                    if tried is None or story.key(tried.state) == story.key(before):
                        break
                    before = tried.state

    def _repeat(self) -> None:
        """Each agent does each errand, with what they carry and with all that the group does."""
        with suppress(OutOfMovesError):
            while self._to_repeat:
                state, errand = self._to_repeat.pop()
                if not errand.is_journey and not is_at(state, errand.place):
                    arrival, _ = self.run(state, Errand.to(errand.place), self.rng)
                    state = arrival.state if arrival else state
                for seat in present(state):
                    opening = errand.opening._replace(seat=state.seats[seat])
                    for pooled in (False, True):
                        self.run(state, errand._replace(opening=opening, pooled=pooled))


def _reading_of(site: Site) -> Errand | None:
    place, _, card = site.name.partition(".")
    return None if card in ("", FIRST_CARD) else Errand(place, Move(ANYONE, "explore", (card,)))
