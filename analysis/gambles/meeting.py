"""The situations in which real games come to each gamble."""

from collections import deque
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, permutations
from operator import ne
from random import Random
from typing import Any, NamedTuple

from ...runtime import ContentError, Move, State
from ...runtime.kernel.flows import YOU, Env
from ...runtime.kernel.variables import BUILT_IN
from ...runtime.missions.crystals import crystals
from ..bots.answers import with_known_answers
from ..bots.missions.story import replenish
from ..situations.exhaustive import ExhaustiveSearch
from ..situations.legs import Logbook
from ..situations.luck import likeliest_first
from ..situations.situation import Setting
from ..situations.tour import Tour
from .chain import cost_of_a_fault
from .finding import Gamble

_SPREE = 60  # random moves in a row
_BREAKS = 0.25  # the share of draws that break a streak


class Meeting(NamedTuple):
    """A moment at which a gamble begins."""

    seats: tuple[str, ...]
    owner: int  # of the stack that runs it
    env: Env
    changed: tuple[int, ...]  # the variables that are not as they start
    values: tuple[Any, ...]  # of those

    @property
    def you(self) -> str:
        return str(self.seats[self.env[YOU]])

    def having(self, variable: int, value: object) -> "Meeting":
        return self._replace(changed=(*self.changed, variable), values=(*self.values, value))


class Meetings:
    """It puts a step into each gamble's block, so the game must be one that nobody else plays."""

    def __init__(self, gambles: Sequence[Gamble], start: State, setting: Setting | None) -> None:
        """A mission has a `setting`. Scenes are played by the party of the `start`."""
        self.found: dict[Gamble, dict[Meeting, None]] = {
            gamble: {} for gamble in gambles
        }  # the earliest first
        self.short: dict[Gamble, dict[Meeting, None]] = {gamble: {} for gamble in gambles}  # of azrak
        self.is_complete = False
        self._start, self._setting, self._is_looking = start, setting, False
        self._starts, self._marks = list[State](), set[Hashable]()
        variables = list(enumerate(start.content.variables))[len(BUILT_IN) :]
        self._numbers = [at for at, one in variables if isinstance(one.initial, int) and (one.seat or 0) < 2]
        self._rng = Random(0)
        for gamble in gambles:
            steps, at = gamble.block.steps[:-1], gamble.first
            gamble.block.fill(*steps[:at], partial(self._note, gamble), *steps[at:])

    def _note(self, gamble: Gamble, state: State, env: Env) -> None:
        if self._is_looking:
            values = state.values
            changed = tuple(compress(range(len(values)), map(ne, values, state.content.variables.initial)))
            meeting = Meeting(state.seats, state.running, env, changed, tuple([values[at] for at in changed]))
            (self.short if self._is_short_of_azrak(state) else self.found)[gamble][meeting] = None

    def _is_short_of_azrak(self, state: State) -> bool:
        """Someone has lost control, where all are taken to have theirs."""
        if not self._setting or self._setting.counts_crystals:
            return False
        return not all(crystals(state).has_control(state, seat) for seat in range(len(state.seats)))

    def state_of(self, meeting: Meeting) -> State:
        """With nothing pending. As for a check, all have their azrak unless the story asks about it."""
        state = State(self._start.content, self._start.rules, meeting.seats, 0)
        for variable, value in zip(meeting.changed, meeting.values, strict=True):
            state.values[variable] = value
        if self._setting and not self._setting.counts_crystals:
            replenish(state)
        return state

    def seek(self, moves: int, party: tuple[str, ...] = ()) -> None:
        """Go through every state, or else play on for as many moves again. A mission may get a party."""
        self._is_looking = True
        try:
            if self._setting:
                self._seek_in_the_mission(self._setting, moves, party)
            else:
                self.is_complete = self._go_through(self._begun(self._start.seats), moves)
            if not self.is_complete:
                self._roam(moves // 2)
        finally:
            self._is_looking = False

    def _begun(self, seats: tuple[str, ...]) -> State:
        return State.at_start(self._start.content, self._start.rules, seats, 0)

    def _seek_in_the_mission(self, setting: Setting, moves: int, only: tuple[str, ...]) -> None:
        hosts = [host.name for host in setting.mission.hosts]
        every = [party for size in setting.party_sizes for party in permutations(hosts, size)]
        seatings = [only] if only else every
        parties = list(dict.fromkeys([only] if only else [*setting.usual_parties, every[-1]]))
        for party in dict.fromkeys([*parties, *seatings]):  # a prologue may hold a gamble
            self._keep(self._begun(party))
        search = ExhaustiveSearch(setting, self._keep, always_shuffled=False)
        self.is_complete = search.run(seatings, moves)
        for party in () if self.is_complete else parties:
            tour = Tour(setting, set(), self._look, Logbook(setting), seed=0)
            tour.roam(setting.first_state(party), moves // 2 // len(parties))

    def _look(self, state: State) -> set[Any]:
        self._keep(state)
        return set()

    def _go_through(self, start: State, moves: int) -> bool:
        """Returns whether it has seen every state. What a wrong answer or a guess leads to, it has not."""
        waiting, seen, has_riddles = deque([start]), {start.key()}, False
        while waiting and moves > 0:
            self._keep(state := waiting.popleft())
            has_riddles |= any(move.verb == "answer" for move in state.moves())
            for move in _moves(state):
                after = state.copy()
                with suppress(ContentError):
                    after.apply(move)
                    if (key := after.key()) not in seen:
                        seen.add(key)
                        waiting.append(after)
                moves -= 1 + cost_of_a_fault(after)
        return not (waiting or has_riddles)

    def _keep(self, state: State) -> None:
        """To go on from, if it is the first at its line, or the first with some number or flag as it is."""
        if state.stacks and not state.awaits_chance and state.stage is state.rules:
            flow, _, _, _ = next(iter(state.stacks.values()))
            marks = {
                (flow, state.rules.scope(state)),
                *zip(self._numbers, map(state.values.__getitem__, self._numbers), strict=True),
            }
            if not marks <= self._marks:
                self._marks |= marks
                self._starts.append(state.copy())

    def _roam(self, moves: int) -> None:
        """At random, from the newest state that is kept and then from any. Luck comes in streaks."""
        rng, tried = self._rng, list[State]()
        while moves > 0 and (self._starts or tried):
            tried += self._starts[-1:]
            state = (self._starts.pop() if self._starts else rng.choice(tried)).copy()
            state.seed, moves = rng.getrandbits(48), moves - 1
            streak = rng.choice([None, 0, 1, rng.random()])
            with suppress(ContentError):
                for _ in range(_SPREE):
                    if state.outcome or state.stage is not state.rules:
                        break
                    state.apply(
                        _luck(state, streak, rng) if state.awaits_chance else rng.choice(_moves(state))
                    )
                    self._keep(state)
                    moves -= 1
            moves -= cost_of_a_fault(state)


def _luck(state: State, streak: float | None, rng: Random) -> Move:
    """A streak mostly brings what lies that far along the outcomes."""
    if streak is None or rng.random() < _BREAKS:
        return state.luck()
    return state.moves()[round(streak * (len(state.moves()) - 1))]


def _moves(state: State) -> Sequence[Move]:
    moves = likeliest_first(state) if state.awaits_chance else state.moves()
    riddles = [one for move in moves if move.verb == "answer" for one in with_known_answers(state, [move])]
    return [*riddles, *(move for move in moves if move.verb != "answer")]
