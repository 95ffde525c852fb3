"""Play as curious players would who could take things back, and who have all the luck that they want.

It tries a deed, and keeps it only if it has brought something new. So its games are short, and cheap in
crystals. It proves nothing by failing.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from ....runtime import IllegalMoveError, Move, State
from ....runtime.common.prices import WhoPays
from ....runtime.kernel.machine import TABLE
from ....runtime.missions.attempts import RESULTS, FateDraw, attempt, result_of
from ....runtime.missions.crystals import AZRAK, LastCrystal, party_azrak, start_value
from ....runtime.missions.exploring import ACTION_STEP
from ....runtime.missions.locations import HERE, Location
from ....runtime.missions.rules import mission_of
from ....runtime.missions.travel import WHERE_TO
from .guide import Gain, Guide, Story, cue_for, cue_of
from .lines import Games, Goal, Line, is_at_a_menu
from .moves import is_at_a_clock, is_guess, parcels, question_for, with_answers

_LONGEST_DEED = 400  # moves
_MOST_ROUNDS = 150
_IDLE_ROUNDS = 5  # in a row, after which a run is given up
_MOST_RUNS = 4
_DEEDS = ("check", "explore", "use")


class _ArrivedError(Exception):
    def __init__(self, line: Line) -> None:
        self.line = line


class Explorer:
    def __init__(
        self,
        games: Games,
        story: Story,
        goal: Goal,
        rng: Random,
        *,
        guesses: bool = False,
        is_real: bool = True,
        is_worth: Callable[[Line], bool] = lambda line: True,
    ) -> None:
        self._games, self._story, self._goal, self._rng = games, story, goal, rng
        self._guesses, self._is_real, self._is_worth = guesses, is_real, is_worth
        self._guide: Guide | None = None
        self._known: set[Gain] = set()
        self._aim = "success"
        self.seen: list[Line] = []  # at the end of each round, and of some deeds

    def play(self, line: Line, guide: Guide | None = None) -> Line | None:
        """One game, until it comes to the goal or can think of nothing more."""
        if self._goal(line):
            return line
        try:
            for number, self._guide in enumerate(guide.runs() if guide else [None] * _MOST_RUNS):
                restart = self._games.starting_over(line.state) if self._is_real else None
                if number and not (restart and (later := self._after(line, restart))):
                    break
                line = self._run(later if number and later else line)
        except _ArrivedError as arrival:
            return arrival.line
        return None

    def _run(self, line: Line) -> Line:
        self._known, idle = set(), 0
        line = self.to_a_menu(line) or line
        for _ in range(_MOST_ROUNDS):
            self._games.budget.check()
            known = len(self._known)
            if idle > (1 if self._guide else _IDLE_ROUNDS) or not (later := self._round(line)):
                break
            line, idle = later, 0 if len(self._known) > known else idle + 1
            self.seen.append(line)
        return line

    # Rounds and deeds

    def _round(self, line: Line) -> Line | None:
        """The first visit that brings something new, or else any."""
        if line.state.outcome or not is_at_a_menu(line.state):
            return None
        is_choosing = line.state.question(TABLE)[0] is WHERE_TO
        known, spare = self._known, None
        for journey in self._journeys(line.state) if is_choosing else [None] * 3:
            self._known = set(known)
            there = self.to_a_menu(self._after(line, journey)) if journey else line
            later = there and self._visit(there, line)
            if later and self._is_worth(later):
                if len(self._known) > len(known):
                    return later
                spare = spare or later
        self._known = known
        return spare

    def _journeys(self, state: State) -> list[Move]:
        moves = self._rng.sample(state.moves(), len(state.moves()))
        if self._guide is None:
            return moves
        due = [deed.here for deed in self._guide.deeds if deed.here and not deed.gains <= self._known]
        by_name = {str(move.arguments[0]): move for move in moves}
        return [
            by_name[one.name] for one in dict.fromkeys(due) if one.name in by_name for _ in range(3)
        ] or moves[:1]

    def _visit(self, line: Line, before: Line) -> Line | None:
        self._learn(before, line)
        here, tries = line.state.values[HERE], Counter[object]()
        for _ in range(_LONGEST_DEED):
            if line.state.values[HERE] is not here or line.state.question(TABLE)[0] is not ACTION_STEP:
                break
            if later := self._first_gain(line, tries):
                line = later
            elif waits := [move for move in line.state.moves() if move.verb == "wait"]:
                line = self.to_a_menu(self._after(line, waits[0])) or line
            else:
                break
        return self._move_on(line, here)

    def _first_gain(self, line: Line, tries: Counter[object]) -> Line | None:
        state = line.state
        deeds = [move for move in state.moves() if move.verb in _DEEDS]
        if any(move.verb == "wait" for move in state.moves()) and self._rng.random() < 0.9:
            deeds = [move for move in deeds if move.verb == "check"]
        deeds = [move for move in deeds if not self._guide or cue_of(state, move) in self._guide.cues]
        # Whoever has the most azrak tries first.
        deeds.sort(
            key=lambda move: self._rng.random() * 3 - state.values[AZRAK + state.seat_numbers[move.seat]]
        )
        for deed in deeds * 2:
            if tries[deed] < 2 and tries[cue := cue_of(state, deed)] < 2 + len(state.seats):
                tries.update((deed, cue))
                start = self._gathered(line, deed.seat) if tries[deed] > 1 else line
                if (later := self._try(start, deed)) and self._is_worth(later) and self._learn(line, later):
                    for one in [
                        one for one, count in tries.items() if count > 1 and self._rng.random() < 0.5
                    ]:
                        tries[one] = 1
                    return later
        return None

    def _try(self, line: Line, deed: Move) -> Line | None:
        later = self.to_a_menu(self._after(line, deed)) if deed in line.state.moves() else None
        if later and self._rng.random() < 0.05:
            self.seen.append(later)
        checks = [move for move in later.state.moves() if move[:2] == (deed.seat, "check")] if later else []
        if (
            later
            and deed.verb == "explore"
            and (check := self._choice(later.state, checks, may_decline=True))
        ):
            return self.to_a_menu(self._after(later, check))
        return later

    def _learn(self, before: Line, after: Line) -> bool:
        gains = self._story.gains(before.state, after.state)
        new = (gains & self._guide.gains if self._guide else gains) - self._known
        self._known |= new
        return bool(new)

    def _gathered(self, line: Line, taker: str) -> Line:
        """The others stand by, and give the taker all that they can."""
        for giver in line.state.seats:
            if giver != taker and (wait := Move(giver, "wait")) in line.state.moves():
                line = self.to_a_menu(self._after(line, wait)) or line
            gifts = [
                move
                for move in line.state.moves()
                if move[:2] == (giver, "give") and move.arguments[-1] == taker
            ]
            if gifts:
                gift = line.state.read(str(next(parcels(line.state, giver, taker), gifts[0])))
                line = self.to_a_menu(self._after(line, gift)) or line
        return line

    def _move_on(self, start: Line, here: Location | None) -> Line | None:
        line: Line | None = start
        for verb in ("leave", "update", "next"):
            if line is None or line.state.values[HERE] is not here:
                break
            moves = [move for move in line.state.moves() if move.verb == verb]
            if verb == "update" and any(move.verb == "next" for move in line.state.moves()):
                moves = moves if self._is_short(line.state) else []
            if verb == "next" and moves and self._rng.random() < 0.3:
                line = self._gathered(line, self._rng.choice(line.state.seats))
            if moves:
                line = self.to_a_menu(self._after(line, moves[0]))
            elif verb == "leave" and line.state.question(TABLE)[0] is ACTION_STEP:
                return None
        if line:
            self._learn(start, line)
        return line

    def _is_short(self, state: State) -> bool:
        full = sum(start_value(state, seat) for seat in range(len(state.seats)))
        return party_azrak(state) < full * self._rng.uniform(0.2, 0.5)

    # Single moves

    def _after(self, line: Line, *moves: Move) -> Line | None:
        later = self._games.after(line, *moves, is_real=self._is_real)
        if later and self._goal(later):
            raise _ArrivedError(later)
        return later

    def to_a_menu(self, line: Line | None) -> Line | None:
        """Answer whatever is asked. `None` if the game ends, or goes round and round."""
        for _ in range(_LONGEST_DEED):
            if line is None or line.state.outcome:
                self.seen += [line] if line and line.state.outcome and not line.state.outcome.ending else []
                return None
            if is_at_a_menu(line.state):
                return line
            line = self._after(line, *steps) if (steps := self._answer(line.state)) else None
        self.seen += [line] if line else []
        return None

    def _answer(self, state: State) -> tuple[Move, ...]:
        if is_at_a_clock(state):
            attempts = list(self._games.through_the_clock(state))
            return attempts[-1 if self._rng.random() < 0.2 else 0] if attempts else ()
        first = state.moves()[0]
        question, _ = question_for(state, first)
        moves = [move for move in with_answers(state) if question_for(state, move)[0] is question]
        if first.verb in ("boost", "support") or isinstance(question, FateDraw):
            return (self._towards_the_aim(state, moves),)
        if isinstance(question, LastCrystal):
            return (moves[-1 if self._rng.random() < 0.03 else 0],)
        if isinstance(question, WhoPays):
            return (max(moves, key=lambda move: state.values[AZRAK + state.seat_numbers[move.seat]]),)
        moves = [
            move for move in moves if move.verb != "give" and (self._guesses or not is_guess(state, move))
        ]
        return (self._choice(state, moves) or first,)

    def _choice(self, state: State, moves: Sequence[Move], *, may_decline: bool = False) -> Move | None:
        rng = self._rng
        cued = [move for move in moves if self._guide and cue_of(state, move) in self._guide.cues]
        if not moves or (may_decline and (not cued if self._guide else rng.random() < 0.15)):
            return None
        if cued and rng.random() < 0.95:
            moves = cued
        elif rng.random() < 0.8:  # the curious say yes; who follows a guide keeps out of the rest
            shunned = ("yes", "use") if self._guide else ("no", "use")
            moves = [move for move in moves if move.verb not in shunned] or moves
        return rng.choice(moves)

    def _towards_the_aim(self, state: State, moves: Sequence[Move]) -> Move:
        """The least boost, support or fate that will do."""
        difficulty, score, _, _ = attempt(state) or (0, 0, 0, 0)
        if moves[0].verb == "boost":
            self._aim = self._new_aim(state, moves[0].seat)
        fates = (
            [0]
            if state.awaits_chance
            else [int(one) for one in mission_of(state).fate.pile.next_cards(state)]
        )
        by_amount = sorted(moves, key=lambda move: int(move.arguments[0]))
        for move in by_amount:
            if any(
                result_of(score + int(move.arguments[0]) + fate, difficulty) == self._aim for fate in fates
            ):
                return move
        is_too_low = self._aim != "fail" and score + max(fates) < difficulty
        return by_amount[-1 if is_too_low or (state.awaits_chance and self._aim != "fail") else 0]

    def _new_aim(self, state: State, seat: str) -> str:
        cued = [one for one in RESULTS if self._guide and cue_for(state, seat, (one,)) in self._guide.cues]
        if cued and self._rng.random() < 0.9:
            return self._rng.choice(cued)
        return self._rng.choices(("success", "critical", "fail"), (6, 2, 2))[0]


def shortened(games: Games, story: Story, line: Line, goal: Goal, *, guesses: bool, tries: int) -> Line:
    """Do without one deed after another, as long as the game still gets there and is the better for it."""
    start = games.start(line.state.seats)
    guide, rng = Guide.of(start.state, line.moves(), story), Random(0)
    position = len(guide.deeds) - 1
    for _ in range(tries):
        if position < 0:
            break
        fewer = Guide(
            [deed for at, deed in enumerate(guide.deeds) if at != position or at == len(guide.deeds) - 1]
        )
        found = Explorer(games, story, goal, rng, guesses=guesses).play(start, fewer)
        if found and _cost(found) < _cost(line):
            line, guide = found, Guide.of(start.state, found.moves(), story)
        position = min(position, len(guide.deeds)) - 1
    return _without_needless_moves(games, start, line, goal)


def _cost(line: Line) -> tuple[int, int]:
    moves = line.moves()
    return sum(move.verb in ("next", "start_over") for move in moves), len(moves)


def _without_needless_moves(games: Games, start: Line, line: Line, goal: Goal) -> Line:
    moves = line.moves()
    for at in reversed(
        [at for at, move in enumerate(moves) if move.verb in ("give", "update")][-_LONGEST_DEED:]
    ):
        fewer = [*moves[:at], *moves[at + 1 :]]
        *_, last = replayed(games, start, fewer)
        if goal(last):
            line, moves = last, last.moves()
    return line


def replayed(games: Games, line: Line, moves: Sequence[Move]) -> Iterator[Line]:
    """The start and each step after it, as far as the moves are legal."""
    yield line
    for move in moves:
        try:
            later = games.after(line, move)
        except IllegalMoveError:
            return
        if later is None:
            return
        yield (line := later)
