"""An errand is one thing that a group sets out to do: a journey, a reading or a use, with its decisions."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, cast

from ....runtime import Move, State
from ....runtime.missions.agents import present
from ....runtime.missions.attempts import RESULT
from ....runtime.missions.holdings import holdings
from ....runtime.missions.locations import here
from ....runtime.missions.travel import DESTINATION
from ..answers import loses_at_once, with_known_answers
from . import tactics
from .story import Gains

ANYONE = ""
AIM = "aim"  # the verb of a decision that is no move: the result that a check is played for


class Errand(NamedTuple):
    place: str
    opening: Move  # its seat may be `ANYONE`
    decisions: tuple[Move, ...] = ()
    pooled: bool = False  # the others hand over what they carry first
    gains: Gains = ()
    ends_the_run: bool = False  # it is meant to lose, for the sake of what is kept

    @classmethod
    def to(cls, place: str) -> "Errand":
        return cls(place, Move(ANYONE, "go", (place,)))

    @property
    def is_journey(self) -> bool:
        return self.opening.verb == "go" or self.starts_over

    @property
    def starts_over(self) -> bool:
        return self.opening.verb == "start_over"


class Runner:
    """Gives the moves of one errand. Whoever asks for them applies each, and settles the draws."""

    def __init__(self, state: State, errand: Errand, rng: Random | None = None) -> None:
        """With `rng`, a question that the errand has no decision for is answered at random."""
        self.state, self.errand, self._rng = state, errand, rng
        self.aim: tactics.Aim = "success"
        self.has_begun = False
        self.made: list[Move] = []
        self.passed_over: list[list[Move]] = []  # for each decision made, the other options
        self._left = list(errand.decisions)

    def moves(self) -> Iterator[Move]:
        if self.errand.starts_over:
            self.has_begun = True
            yield self.errand.opening._replace(seat=self.state.seats[0])
        while not self.state.outcome:
            if not (move := self._answer() or self._with_a_card() or self._towards_the_opening()):
                return
            yield move

    def decide(self, options: Sequence[Move]) -> Move:
        """The errand's first decision that fits, for whoever is asked now."""
        fitting = [(one, same) for one in self._left for same in options if one[1:] == same[1:]]
        if fitting:
            decision, chosen = next((pair for pair in fitting if pair[0] == pair[1]), fitting[0])
            self._left.remove(decision)
        if not fitting or self._is_a_blunder(chosen):
            chosen = self._by_default(options)
        if len(options) > 1:
            self.made.append(chosen)
            self.passed_over.append([one for one in options if one != chosen])
        return chosen

    def _is_a_blunder(self, move: Move) -> bool:
        """A draw may have made another option the right one."""
        is_free_to_differ = not (self._rng or self.errand.ends_the_run or self.state.awaits_chance)
        return is_free_to_differ and move.verb != AIM and loses_at_once(self.state, move)

    def _by_default(self, options: Sequence[Move]) -> Move:
        """An errand that is being tried out takes its own offers. Any other leaves things as they are."""
        if options[0].verb == AIM:
            return options[0]
        if self._rng and not self.errand.is_journey:
            return options[0] if options[-1].verb in ("no", "wait") else self._rng.choice(options)
        if options[-1].verb in ("no", "wait"):
            options = options[::-1]
        elif self._rng:
            options = self._rng.sample(options, len(options))
        return next((one for one in options if not loses_at_once(self.state, one)), options[0])

    def _answer(self) -> Move | None:
        state = self.state
        moves = tactics.asked(state, state.seats)
        if not moves:
            return None
        if moves[0].verb == "boost":
            aims = [Move(moves[0].seat, AIM, (aim,)) for aim in tactics.AIMS]
            self.aim = cast(tactics.Aim, self.decide(aims).arguments[0])
        return tactics.routine_answer(state, moves, self.aim) or self.decide(with_known_answers(state, moves))

    def _with_a_card(self) -> Move | None:
        """Whoever holds a card takes its check, or stands by."""
        moves = self.state.moves()
        wait = next((move for move in moves if move.verb == "wait"), None)
        if wait is None or self.errand.is_journey:
            return wait
        checks = [move for move in moves if move[:2] == (wait.seat, "check")]
        checks.sort(key=lambda move: -tactics.margin(self.state, move))
        if begun := [move for move in checks if move in self.made and self._goes_on(move)]:
            return begun[0]
        if self._rng and any(move in self.made for move in checks):
            return wait
        return self.decide([*checks, wait])

    def _goes_on(self, check: Move) -> bool:
        """With another round, where a house rule lets a check make progress."""
        return self.state.values[RESULT] == "fail" and tactics.has_made_progress(self.state, check.seat)

    def _towards_the_opening(self) -> Move | None:
        if self.has_begun:
            return None
        state, opening = self.state, self.errand.opening
        if opening.verb == "go":
            return self._travel()
        if not is_at(state, self.errand.place):
            return None
        seat = opening.seat or self._volunteer()
        if self.errand.pooled and (gift := tactics.gift_to(state, seat, state.moves())):
            return gift
        self.has_begun = opening._replace(seat=seat) in state.moves()
        return opening._replace(seat=seat) if self.has_begun else None

    def _travel(self) -> Move | None:
        state, moves = self.state, self.state.moves()
        for move in moves:
            if move[1:] == self.errand.opening[1:]:
                self.has_begun = True
                return move
            if move.verb == "leave":
                return move
        onward = tactics.onward(state, moves)
        self.has_begun = onward is not None and onward.verb == "next" and destination(state) != ""
        return onward

    def _volunteer(self) -> str:
        """Who carries most, if things are to be pooled. Otherwise who is best placed for the checks."""
        state = self.state
        tested = [move.arguments[0] for move in self.errand.decisions if move.verb == "check"]

        def fitness(seat: int) -> tuple[int, int]:
            name = state.seats[seat]
            if self.errand.pooled:
                return len(holdings(state).carried[seat]), -seat
            skill = sum(state.content.things[str(attribute)].read(state, seat) for attribute in tested)
            return self.errand.opening._replace(seat=name) in state.moves(), 2 * skill + tactics.azrak_of(
                state, name
            )

        return state.seats[max(present(state), key=fitness, default=0)]


def is_at(state: State, place: str) -> bool:
    """The group is there, and not yet on its way out."""
    location = here(state)
    is_moving_on = any(move.verb in ("next", "go") for move in state.moves())
    return location is not None and location.name == place and not is_moving_on


def destination(state: State) -> str:
    """Where the story sends the group next, if it does."""
    return str(state.values[DESTINATION])
