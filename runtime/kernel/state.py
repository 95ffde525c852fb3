"""One moment of one game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple, NoReturn, TypeVar

from . import refusals
from .errors import ContentError, IllegalMoveError
from .events import PUBLIC, Event, RawEvent, worded
from .flows import AGAIN, RESET, SECRECY, YOU, Env, Flow, Frame, Question, Signal
from .machine import CALLS_PER_MOVE, TABLE, PendingDraw, run, settle, tidying_only
from .moves import CHANCE, Move, Weighted, moves_for_each
from .phrasebook import Phrasebook
from .store import Store
from .things import Content, Playable
from .variables import BUILT_IN

# What a bundle that never met the compiler can provoke while it runs, such as adding a name to a number.
NONSENSE = (TypeError, ValueError, LookupError, AttributeError, NotImplementedError, RecursionError)

_Value = TypeVar("_Value")
_Rules = TypeVar("_Rules", bound=Playable)

FOREIGN_WORD = "the last word of another rule system"  # in the memo: what to say of it, and its place

_HASH = blake2b(digest_size=8)  # copying one is faster than making one

STAGE = BUILT_IN.one("the game within the game", None)


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `ending` is empty where the rules ended it and not the writer."""

    ending: str
    title: str
    won: bool
    score: int | None = None
    winners: tuple[str, ...] = ()  # where the seats play against each other


class Rest(NamedTuple):
    """A state at a resting point, where nothing is pending and the values say everything."""

    values: tuple[Any, ...]
    draws: dict[str, int]


class State(Store):
    """Lists its legal moves and applies one. Get the first from `Game.start`."""

    __slots__ = (
        *("content", "rules", "seats", "seat_numbers", "cast", "labels", "seed"),  # shared by copies
        *("stacks", "floor", "outcome", "draws", "rest", "memo", "log"),
        *("_moves", "pending_draw", "awaits_chance", "is_unlisted", "lists_lazily", "notes_rests"),
        *("running", "budget", "suspects", "trail"),  # the machine's, within one move
    )

    def __init__(self, content: Content, rules: Playable, seats: tuple[str, ...], seed: int) -> None:
        self.content = content
        self.rules = rules  # what was started
        self.seats = seats
        self.seat_numbers = {name: number for number, name in enumerate(seats)}
        self.cast: list[Any] = [content.things.get(name) for name in seats]  # each one's host or character
        self.labels = tuple([one.label if one else name for name, one in zip(seats, self.cast, strict=True)])
        self.seed = seed
        self.values = content.variables.initial.copy()
        self.stacks: dict[int, Frame] = {}
        self.floor: int | None = None
        self.outcome: Outcome | None = None
        self.draws: dict[str, int] = {}  # replaced, never changed, so that copies can share it
        self.rest: Rest | None = None
        self.memo: dict[Hashable, Any] = {}  # what steps have worked out from the values, to save time
        self.log: list[RawEvent] = []
        self._moves: Sequence[Move] = ()  # of a draw, or while unlisted, only those that have been asked for
        self.pending_draw: PendingDraw | None = None
        self.awaits_chance = False  # the moves are the outcomes of a draw
        self.is_unlisted = False  # there are moves, but nobody has asked for them all
        # For replaying known moves on this very state. A guard that fails may go unnoticed.
        self.lists_lazily = False
        self.notes_rests = True  # this very state need not, if neither it nor a copy will be saved
        self.running = TABLE
        self.budget = CALLS_PER_MOVE
        self.suspects: tuple[Flow, ...] = ()
        self.trail: set[Flow] | None = None  # if given, it collects each flow that this very state runs

    @classmethod
    def at_start(
        cls,
        content: Content,
        rules: Playable,
        seats: tuple[str, ...],
        seed: int,
        trail: set[Flow] | None = None,
    ) -> State:
        state = cls(content, rules, seats, seed)
        state.trail = trail
        state.restart(rules.opening)
        state.settle()
        return state

    # For players and programs

    def moves(self) -> Sequence[Move]:
        """The legal moves of every seat. There is at least one until the game is over."""
        if self.pending_draw:
            self._moves = moves_for_each(CHANCE, "", self.pending_draw[1])
        elif self.is_unlisted:
            was_lazy, self.lists_lazily = self.lists_lazily, False
            self._moves = settle(self)
            self.lists_lazily = was_lazy
        return self._moves

    def lists(self, move: Move) -> bool:
        """Whether it is among the `moves`, without listing them where that has been put off."""
        if move in self._moves:
            return True
        if not self.is_unlisted or move.seat not in self.seat_numbers:
            return move in self.moves()
        question, env = self.question(self.owner_for(self.seat_numbers[move.seat]))
        self._moves = (move,) if question.lists(self, env, move) else ()
        return bool(self._moves)

    @property
    def stage(self) -> Playable:
        """What lies on the table: the thing that was started, or one that is being played within it."""
        within: Playable | None = self.values[STAGE]
        return within or self.rules

    @property
    def tr(self) -> Phrasebook:
        """Words a template in the players' language."""
        return self.content.tr

    def chances(self) -> list[tuple[Move, int]]:
        """The outcomes of the pending draw, each with its weight."""
        _, outcomes = self.pending_draw or _no_draw()
        weights = outcomes.weights if type(outcomes) is Weighted else Counter(outcomes)
        return [(move, weights[move.arguments[0]]) for move in self.moves()]

    def luck(self) -> Move:
        """The outcome that the seed gives: the same for this draw from this pile, however it was reached."""
        source, outcomes = self.pending_draw or _no_draw()
        hashed = _HASH.copy()
        hashed.update(f"{self.seed} {source} {self.draws.get(source, 0)}".encode())
        luck = int.from_bytes(hashed.digest())
        outcome = outcomes.at(luck) if type(outcomes) is Weighted else outcomes[luck % len(outcomes)]
        self._moves = moves_for_each(CHANCE, "", (outcome,))
        return self._moves[0]

    def read(self, text: str, seats: Sequence[str] = ()) -> Move:
        """The legal move that the text means, for one of these seats if any are given.

        Raises `IllegalMoveError` with the reason if there is none.
        """
        return refusals.read(self, text, seats)

    def apply(self, move: Move) -> None:
        """Make a move. `IllegalMoveError` changes nothing; after a `ContentError` the state is of no use."""
        if move not in self._moves and not self.lists(move):
            move = refusals.admit(self, move)
            if interruption := self.rules.interruption(self, move):
                self.log = [("move", PUBLIC, 0, move, ())]
                interruption()
                self.settle()
                return
        self.apply_listed(move)

    def apply_listed(self, move: Move) -> None:
        """`apply`, without the search, for a move that has just been taken from `moves` or `luck`."""
        seat = self.seat_numbers.get(move[0])
        self.running = owner = self.owner_for(seat)
        flow, at, env, below = self.stacks[owner]
        question = flow.steps[at]
        if self.pending_draw:
            source, seat, self.draws = self.pending_draw[0], env[YOU], self.draws.copy()
            self.draws[source] = self.draws.get(source, 0) + 1
        else:
            self.budget, self.suspects = CALLS_PER_MOVE, ()
        self.log = [("move", env[SECRECY] if question.private else PUBLIC, seat, move, ())]  # type: ignore[list-item]
        try:
            result = question.answer(self, env, move)
            if result is not AGAIN:
                run(self, owner, (flow, at + 1, env, below), result)
            self._moves = settle(self)
        except NONSENSE as error:
            raise nonsense(error, self) from error

    def events(self) -> list[Event]:
        """What the last move brought about, for all audiences."""
        return [worded(raw, self.seats, self.tr) for raw in self.log]

    def copy(self) -> State:
        twin = object.__new__(State)
        # Spelt out, since a loop over the slots is slow, and searches copy all the time.
        twin.content, twin.rules, twin.seed = self.content, self.rules, self.seed
        twin.seats, twin.seat_numbers, twin.labels = self.seats, self.seat_numbers, self.labels
        twin.cast = self.cast
        twin.floor, twin.outcome, twin.draws, twin.rest = self.floor, self.outcome, self.draws, self.rest
        twin._moves, twin.pending_draw, twin.awaits_chance = (
            self._moves,
            self.pending_draw,
            self.awaits_chance,
        )
        twin.running, twin.budget, twin.suspects = self.running, self.budget, self.suspects
        twin.values, twin.stacks, twin.memo = self.values.copy(), self.stacks.copy(), self.memo.copy()
        twin.is_unlisted, twin.lists_lazily, twin.notes_rests = self.is_unlisted, False, True
        twin.log, twin.trail = self.log.copy(), None
        return twin

    def as_imagined_by(self, seat: str, rng: Random) -> State:
        """A copy that the seat cannot tell from this state: its luck and whatever is hidden are made up."""
        twin = self.copy()
        twin.seed, twin.rest, twin.log = rng.getrandbits(48), None, []
        self.stage.disguise(twin, self.seat_numbers[seat], rng)
        twin.settle()
        return twin

    def key(self) -> Hashable:
        """Equal for states of one game that have the same future, luck aside."""
        return tuple(self.values), tuple(self.stacks.items()), self.floor, self.outcome

    def faults(self) -> list[str]:
        """Each thing that should always be true, and is not."""
        return [fault for thing in self.content.things.values() for fault in thing.faults(self)]

    # For the kernel and the rule systems

    def rules_as(self, kind: type[_Rules]) -> _Rules:
        """What was started, for a rule system's own steps. A word that strays into another's fails here."""
        if isinstance(self.rules, kind):
            return self.rules
        raise TypeError(f"this is no {kind.__name__}")

    def owner_for(self, seat: int | None) -> int:
        """The stack that a move of this seat would answer."""
        if self.floor is not None:
            return self.floor
        return seat if seat is not None and seat in self.stacks else TABLE

    def question(self, owner: int) -> tuple[Question, Env]:
        flow, at, env, _ = self.stacks[owner]
        return flow.steps[at], env

    def questions(self) -> Iterator[tuple[Question, Env]]:
        """Every question that a move could answer now."""
        return map(self.question, self.stacks if self.floor is None else (self.floor,))

    def of_player(self, name: str, variable: int, absent: _Value) -> _Value:
        """A player's value of a variable that each seat has, or `absent` for one who is not in this game."""
        seat = self.seat_numbers.get(name)
        return absent if seat is None else self.values[variable + seat]

    def note(self, template: str, *values: object) -> None:
        """Tell everyone what the rules did. A value may be a function that words itself, given `tr`."""
        self.log.append(("note", PUBLIC, 0, template, values))

    def confide(self, env: Env, template: str, *values: object) -> None:
        """Tell what the rules did to whoever hears the text that it comes from."""
        self.log.append(("note", env[SECRECY], env[YOU], template, values))

    def announce(self, title: str, env: Env, picture: str = "", sound: str = "", about: str = "") -> None:
        """Head what follows, for whoever will hear it."""
        self.log.append(("heading", env[SECRECY], env[YOU], "", (title, picture, sound, about)))

    def spawn(self, seat: int, flow: Flow, env: Env) -> None:
        """Start a flow on an idle seat's own stack. It runs as soon as the table waits or yields."""
        table = self.stacks.pop(TABLE)
        self.stacks[seat] = (flow, 0, env, None)
        self.stacks[TABLE] = table
        self.floor = seat

    def break_off(self, seat: int) -> None:
        """Drop what a seat that is not running still had to do, but for the tidying up."""
        if kept := tidying_only(self.stacks.get(seat)):
            self.stacks[seat] = kept
        else:
            self.stacks.pop(seat, None)

    def restart(self, flow: Flow, env: Env = (0, PUBLIC)) -> Signal:
        """Drop whatever is pending, and have the table run this flow."""
        self.stacks.clear()
        self.stacks[TABLE] = (flow, 0, env, None)
        self.floor = self.outcome = None
        return RESET

    def finish(self, outcome: Outcome) -> Signal:
        self.stacks.clear()
        self.floor, self.outcome = None, outcome
        return RESET

    def forget(self, but: Collection[int]) -> None:
        """Give every other variable its initial value."""
        old, self.values = self.values, self.content.variables.initial.copy()
        for index in but:
            self.values[index] = old[index]
        self.memo.clear()

    def come_to_rest(self) -> None:
        """Mark a resting point: running the rules' `resumption` on these values gives this state again."""
        values = self.values
        for stretch, initial in self.content.variables.scratch:
            values[stretch] = initial
        if self.notes_rests:
            self.rest = tuple.__new__(Rest, (tuple(values), self.draws))  # faster than the constructor

    def settle(self) -> None:
        """Run on after the values or the stacks were set from outside."""
        self.memo.clear()
        try:
            self._moves = settle(self)
        except NONSENSE as error:
            raise nonsense(error, self) from error


def _no_draw() -> NoReturn:
    raise IllegalMoveError("Nothing is being drawn.")


def nonsense(error: Exception, state: State | None = None) -> ContentError:
    if state and FOREIGN_WORD in state.memo:
        return ContentError(*state.memo[FOREIGN_WORD])
    detail = "it is nested too deeply" if isinstance(error, RecursionError) else repr(error)
    return ContentError(f"the content cannot be played on from here ({detail})", None)
