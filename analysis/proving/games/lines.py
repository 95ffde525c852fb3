"""Games under way, and what any of them has shown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ....runtime import ContentError, IllegalMoveError, Move, State, view
from ....runtime.common.decks import Deck
from ....runtime.common.loops import is_in_a_loop, repeat_until
from ....runtime.common.offers import Offer
from ....runtime.kernel.flows import Flow
from ....runtime.kernel.machine import TABLE
from ....runtime.kernel.piles import unordered
from ....runtime.missions import azrak, mission
from ....runtime.missions.agents import HELD, aloud
from ....runtime.missions.attempts import RESULT
from ....runtime.missions.checks import PASSED
from ....runtime.missions.crystals import RETURN_CARD, VORTEX, party_azrak
from ....runtime.missions.exploring import ACTION_STEP
from ....runtime.missions.intentions import Claim
from ....runtime.missions.locations import HERE, Barrier, cover
from ....runtime.missions.mission import LAST_RUN, RUN, START_OVER
from ....runtime.missions.rules import SYSTEM, mission_of
from ....runtime.missions.transition import TRANSITION
from ....runtime.missions.travel import WHERE_TO
from ....runtime.spells.spell import Spell
from ..budget import Budget
from ..marks import Mark
from ..tracing.linking import TracingLinker
from .clocks import StoppedError, attempt_at_clock
from .moves import every_move, is_at_a_clock, is_guess

MENUS = WHERE_TO, ACTION_STEP, TRANSITION  # at which no card is being read


class Past(NamedTuple):
    moves: tuple[Move, ...]
    before: Past | None


class Line(NamedTuple):
    """A game under way."""

    state: State
    past: Past | None = None
    is_fair: bool = True  # no riddle has been guessed
    ran: frozenset[Flow] | set[Flow] = frozenset()  # in its last step, with the `fateful` blocks that went on

    def moves(self, since: Line | None = None) -> list[Move]:
        steps, past = [], self.past
        while past and not (since and past is since.past):
            steps.append(past.moves)
            past = past.before
        return [move for moves in reversed(steps) for move in moves]


Goal: TypeAlias = Callable[[Line], bool]


class StoppedGame(NamedTuple):
    """A game, and a move that cannot be carried out in it, if it is not the question itself that fails."""

    line: Line | None  # unless it cannot even start
    move: Move | None
    error: ContentError
    seating: tuple[str, ...]


def is_at_a_menu(state: State) -> bool:
    return len(state.stacks) == 1 and state.question(TABLE)[0] in MENUS


def holds_no_card(state: State, seat: int) -> bool:
    return not state.values[HELD + seat]


def is_quiet(state: State) -> bool:
    """No card is being dealt with, or an ending is reached."""
    if state.outcome:
        return bool(state.outcome.ending)
    return is_at_a_menu(state) and all(holds_no_card(state, seat) for seat in range(len(state.seats)))


def settles(state: State, claim: Claim) -> bool:
    """Whether the state shows an `always` to be false, or a `possibly` to be true."""
    try:
        return bool(claim.condition(state, aloud(state))) != claim.is_always
    except ContentError:  # what cannot be worked out does not hold
        return claim.is_always


def has_won(line: Line) -> bool:
    return line.is_fair and line.state.outcome is not None and line.state.outcome.won


def run_of(line: Line) -> int:
    return int(line.state.values[RUN])


def is_in_a_later_run(start: Line, line: Line) -> bool:
    return run_of(line) > run_of(start)


def between_visits(steps: Iterable[Line]) -> list[Line]:
    return [one for one in steps if is_at_a_menu(one.state) and one.state.question(TABLE)[0] is TRANSITION]


def spread(lines: list[Line], most: int) -> list[Line]:
    """Evenly, and with the last."""
    return lines[:: -1 - len(lines) // most][::-1]


def start_of_the_last_run(moves: Sequence[Move]) -> int:
    """How many of the moves lie before it."""
    return max((at + 1 for at, move in enumerate(moves) if move.verb == START_OVER.verb), default=0)


def crystals_used(state: State) -> int:
    """Those that lie on the map and on the return card."""
    return int(mission_of(state).box - party_azrak(state) - state.values[VORTEX])


class Games:
    """Makes moves, and keeps the first game that shows each thing."""

    def __init__(self, link: TracingLinker, marks: Sequence[Mark], budget: Budget) -> None:
        self.link, self.budget = link, budget
        self.unseen = {mark.sign: mark for mark in marks}
        self.novel: list[Line] = []  # each that has just come by a mark for the first time
        self.claims: dict[Claim, Line] = {}
        self.stops: dict[Hashable, StoppedGame] = {}  # by the place of the fault
        self.is_complete = True  # no move has been left out
        self.last_run = LAST_RUN if mission.run in link.built_ins else 1  # the later ones are like it
        self._discards = [deck.pile.discards for deck in link.content.every(Deck)]
        self._clocks: dict[Hashable, list[Move] | None] = {}
        self._keys: dict[int, Callable[[list[object]], tuple[object, ...]]] = {}
        self._rolled_on: set[Hashable] = set()
        self._endless: dict[Hashable, ContentError] = {}
        self._numbers: dict[Hashable, int] = {}

    def start(self, party: Sequence[str]) -> Line:
        """Raises `ContentError`."""
        ran: set[Flow] = set()
        return self._noted(Line(self.link.start(party, ran), ran=ran))

    def after(self, line: Line, *moves: Move, is_real: bool = True, is_wary: bool = False) -> Line | None:
        """`None` if the content cannot carry the moves out.

        Draws that never end are looked for in loops and at the start of a run; or anywhere, if it `is_wary`.
        """
        state, is_fair = line.state.copy(), line.is_fair and not is_guess(line.state, moves[0])
        state.trail = ran = set[Flow]()
        for number, move in enumerate(moves):
            try:
                state.apply(move)
                if is_real and state.awaits_chance and (is_wary or self._may_go_round(state, ran)):
                    self._roll_on(state)
            except ContentError as error:
                if is_real:
                    before = line._replace(past=Past(moves[:number], line.past))
                    self.stops.setdefault(error.place, StoppedGame(before, move, error, state.seats))
                    self._come_by(state, ran)
                return None
        if self.link.fateful:
            ran |= self.link.fateful_resumed(line.state, state)
        later = Line(state, Past(moves, line.past), is_fair, ran)
        return self._noted(later) if is_real else later

    def variants(self, state: State, moves: Sequence[Move]) -> Iterator[Line | None]:
        """What may follow with `fateful` lines left out; first with all. Raises `TooManyError`."""
        return self.link.sparing.variants(lambda: self.after(Line(state), *moves, is_real=False))

    def _may_go_round(self, state: State, ran: set[Flow]) -> bool:
        has_loops = bool(self.link.words[repeat_until])
        return self.link.mission.opening in ran or (
            has_loops and any(map(is_in_a_loop, state.stacks.values()))
        )

    def _roll_on(self, state: State) -> None:
        """Raises `ContentError` for draws that no luck can end, which no single draw would show."""
        if self._can_end(state):
            return
        if (key := self.key(state)) not in self._endless:
            trial = state.copy()
            try:
                while True:
                    trial.apply_listed(trial.luck())
            except ContentError as error:
                self._endless[key] = error
        raise self._endless[key]

    def _can_end(self, start: State) -> bool:
        """Whether some draws lead to anything but another draw."""
        seen, way = set[Hashable](), list[tuple[Hashable, State, Iterator[Move]]]()
        state = start
        while state.awaits_chance and (key := self.key(state)) not in self._rolled_on:
            self.budget.check()
            if key not in seen:
                seen.add(key)
                way.append((key, state, iter(state.moves())))
            while way and (move := next(way[-1][2], None)) is None:
                way.pop()
            if not way or not move:
                return False
            state = way[-1][1].copy()
            try:
                state.apply_listed(move)
            except ContentError:
                return True
        self._rolled_on.update(key for key, _, _ in way)
        return True

    def played(self, line: Line, moves: Callable[[State], Iterable[Move]]) -> Line | None:
        """Quicker than move by move. Each is made before the next is asked for."""
        state, is_fair, made = line.state.copy(), line.is_fair, list[Move]()
        state.trail = ran = set[Flow]()
        state.lists_lazily = not self._can_listing_fail
        try:
            for move in moves(state):
                is_fair &= not is_guess(state, move)
                state.apply(move)
                made.append(move)
        except (ContentError, IllegalMoveError):
            return None
        state.lists_lazily = False
        return self._noted(Line(state, Past(tuple(made), line.past), is_fair, ran))

    @cached_property
    def _can_listing_fail(self) -> bool:
        """Then a game may stop at a guard of a move that nobody meant to make."""
        nodes = (node for top in self.link.game.declared.values() for node in top.walk())
        makers = ((node, node.word.make) for node in nodes if isinstance(node.word.make, type))
        guards = (node for node, make in makers if issubclass(make, Barrier | Offer | Spell))
        return any(
            self.link.can_fail(one, SYSTEM) for node in guards for one in node.expressions(shown=False)
        )

    def replayed(self, line: Line, moves: Sequence[Move]) -> Iterator[Line]:
        """The start and each step after it, as far as the moves are legal."""
        yield line
        for move in moves:
            try:
                later = self.after(line, move)
            except IllegalMoveError:
                return
            if later is None:
                return
            yield (line := later)

    def _come_by(self, state: State, ran: Iterable[Flow]) -> bool:
        """Returns whether any of it is new."""
        new = self.unseen.keys() & {*ran, state.values[HERE]} if self.unseen else set()
        for sign in new:
            del self.unseen[sign]
        return bool(new)

    def _noted(self, line: Line) -> Line:
        state = line.state
        self.novel += [line] if self._come_by(state, line.ran) else []
        for claim in self.link.mission.claims:
            is_due = claim not in self.claims and (claim.is_always or line.is_fair) and is_quiet(state)
            if is_due and settles(state, claim):
                self.claims[claim] = line
        if self.link.wording_can_fail and state.stage is state.rules:
            try:
                for seat in {move.seat for move in state.moves()}.intersection(state.seats):
                    view(state, seat)
            except ContentError as error:
                self.stops.setdefault(error.place, StoppedGame(line, None, error, state.seats))
        return line

    def through_the_clock(self, state: State) -> Iterator[tuple[Move, ...]]:
        """An attempt that passes, and one that fails."""
        stand_in = next(one for one in self.link.clocks if one.played.clock is state.stage)
        results = stand_in.results(len(state.seats))
        for is_to_pass in (True, False):
            if results is None or results[is_to_pass] is not False:
                key = state.stage, state.seats, is_to_pass, None if results else self.key(state)
                try:
                    if key not in self._clocks:
                        self._clocks[key] = attempt_at_clock(state, is_to_pass=is_to_pass)
                except StoppedError as stop:
                    self.is_complete = False
                    yield tuple(stop.moves)
                    continue
                self.is_complete &= bool(results and self._clocks[key])
                yield from [tuple(moves)] if (moves := self._clocks[key]) else ()

    def steps(self, state: State, *, pays: bool = True) -> Iterator[tuple[Move, ...]]:
        """Every way to go on, but for starting over."""
        if not state.outcome:
            yield from (
                self.through_the_clock(state) if is_at_a_clock(state) else zip(every_move(state, pays=pays))
            )

    def starting_over(self, state: State) -> Move | None:
        """Unless that leads to the very start."""
        mission = self.link.mission
        is_any_use = self.last_run > 1 or len(mission.lasting()) > 1
        return Move(state.seats[0], START_OVER.verb) if is_any_use and mission.may_start_over else None

    def _idle_crystals(self) -> Iterator[int]:
        """The places from which no crystal comes back, and at which nothing looks."""
        if azrak.return_card not in self.link.built_ins:
            yield RETURN_CARD
            if cover not in self.link.words:
                yield from (one.crystal for one in self.link.mission.locations)

    def key(self, state: State) -> Hashable:
        """Equal for states with the same future. It is small, as there may be a million."""
        size = len(state.seats)
        if size not in self._keys:
            left_out = {RUN, RESULT, *self._discards, *range(PASSED, PASSED + size), *self._idle_crystals()}
            variables = enumerate(self.link.content.variables)
            self._keys[size] = itemgetter(
                *(at for at, one in variables if at not in left_out and (one.seat or 0) < size)
            )
        values, numbers = self._keys[size](state.values), self._numbers
        rest = (
            state.seats,
            min(state.values[RUN], self.last_run),
            tuple(state.stacks.items()),
            state.outcome,
            *(unordered(state.values[index]) for index in self._discards),
        )
        parts = (*(values[at : at + 32] for at in range(0, len(values), 32)), rest)
        return tuple([numbers.setdefault(part, len(numbers)) for part in parts])
