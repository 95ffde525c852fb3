"""Real games: to find what is easy to find, and to bear out what a chart says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from ...runtime import CHANCE, ContentError, IllegalMoveError, Move, State
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.machine import CALLS_PER_MOVE
from ...runtime.missions.intentions import Claim
from ...runtime.missions.locations import Location
from ..proving.budget import Budget, OutOfReachError
from ..proving.games.lines import Line, Past, StoppedGame, has_won
from ..proving.games.moves import is_guess, with_answers
from ..proving.marks import Mark
from .linking import SceneLinker

_LONGEST_TRY = 400  # moves
CONTRADICTION = "a real game contradicts the proof"


def is_asked(state: State) -> bool:
    """Nobody stands at a draw."""
    return not state.outcome and not state.awaits_chance


class SceneGames:
    """Makes moves, and keeps the first game that shows each thing."""

    def __init__(self, link: SceneLinker, marks: Iterable[Mark], budget: Budget) -> None:
        self._link, self._budget, self._rng = link, budget, Random(0)
        self.unseen: dict[Flow | Location | None, Mark] = {mark.sign: mark for mark in marks}
        self.stops: dict[Hashable, StoppedGame] = {}  # by the place of the fault
        self.claims: dict[Claim, Line] = {}  # scenes make none
        self._blocks_wasted = 0  # on moves that stopped play, which an endless loop makes dear
        cells = (cell for cell in link.cells.all if len(cell.indices) == 1)
        self._story = [cell.indices[0] for cell in cells]

    def start(self, seating: tuple[str, ...]) -> Line | None:
        ran: set[Flow] = set()
        try:
            return self._shown(Line(self._link.start(seating, ran), ran=ran))
        except ContentError as error:
            self.stops.setdefault(error.place, StoppedGame(None, None, error, seating))
            return None
        finally:
            self.come_by(ran)

    def after(self, line: Line, move: Move) -> Line | None:
        """`None` if play stops."""
        state, is_fair = line.state.copy(), line.is_fair and not is_guess(line.state, move)
        state.trail = ran = set[Flow]()
        try:
            state.apply(move)
        except ContentError as error:
            self.stops.setdefault(error.place, StoppedGame(line, move, error, state.seats))
            self._blocks_wasted += CALLS_PER_MOVE - state.budget
            return None
        finally:
            self.come_by(ran)
        return self._shown(Line(state, Past((move,), line.past), is_fair, ran))

    def variants(self, state: State, move: Move) -> Iterator[State]:
        """What may follow with `fateful` lines left out, where play goes on. Raises `TooManyError`."""

        def play() -> State | None:
            later = state.copy()
            with suppress(ContentError):
                later.apply(move)
                return later
            return None

        return filter(None, self._link.sparing.variants(play))

    def come_by(self, signs: Iterable[Hashable]) -> None:
        for sign in self.unseen.keys() & signs if self.unseen else ():
            del self.unseen[sign]

    def _shown(self, line: Line) -> Line | None:
        state = line.state
        try:
            for question, env in state.questions() if self._link.wording_can_fail and is_asked(state) else ():
                question.prompt(state, env)
                for move in question.moves(state, env):
                    question.label(state, env, move)
        except ContentError as error:
            self.stops.setdefault(error.place, StoppedGame(line, None, error, state.seats))
            return None
        return line

    def replayed(self, start: Line, moves: Sequence[Move], *, may_stop: bool = False) -> list[Line]:
        """The start and each step after it. Raises `OutOfReachError` if the game does not go so."""
        lines = [start]
        for move in moves:
            try:
                later = self.after(lines[-1], move)
            except IllegalMoveError:
                raise OutOfReachError(CONTRADICTION) from None
            if later is None:
                if may_stop:
                    break
                raise OutOfReachError("play stops on the way")
            lines.append(later)
        return lines

    def spin(self, lines: Sequence[Line]) -> None:
        """Let luck answer every draw, in a loop that asks nobody, until the rules give up."""
        state = lines[-1].state.copy()
        try:
            while state.awaits_chance:
                state.apply_listed(state.luck())
        except ContentError as error:
            moves = lines[-1].moves()
            at = max((at for at, move in enumerate(moves) if move.seat != CHANCE), default=None)
            line, move = (None, None) if at is None else (lines[at], moves[at])
            self.stops.setdefault(error.place, StoppedGame(line, move, error, state.seats))

    def wander(self, start: Line, moves: int, *, guesses: bool = True) -> Iterator[Line]:
        """So many steps of random games. Each goes on from where an earlier one saw something new."""
        rng, tried, novel, seen = self._rng, Counter[Move](), [start], set[Hashable]()
        wasted = self._blocks_wasted
        while moves > 0 and self._blocks_wasted < wasted + CALLS_PER_MOVE:
            self._budget.check()
            line: Line | None = start if rng.random() < 0.2 else novel[int(len(novel) * rng.random() ** 0.5)]
            for _ in range(_LONGEST_TRY):
                moves -= 1
                if not line or line.state.outcome:
                    break
                state = line.state
                options = [one for one in with_answers(state) if guesses or not is_guess(state, one)]
                move = rng.choice(options)
                if not state.awaits_chance:
                    move = min((move, rng.choice(options)), key=tried.__getitem__)
                    tried[move] += 1
                if line := self.after(line, move):
                    values = line.state.values
                    sights = {
                        *line.ran,
                        *((at, values[at]) for at in self._story if values[at] != state.values[at]),
                    }
                    if not sights <= seen and not line.state.outcome:
                        seen |= sights
                        novel.append(line)
                    yield line

    def can_win(self, start: Line, moves: int) -> bool:
        """`False` says only that no such game was found."""
        return any(map(has_won, self.wander(start._replace(is_fair=True), moves, guesses=False)))
