"""Everything that can wait is a flow: a list of steps, each of which goes on, jumps, calls or asks.

A writer's blocks and the built-in rules are both flows. A frame is an immutable tuple, never a generator,
so a state can be copied, compared and searched at any point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import Place
from .moves import CHANCE, Argument, Barred, Move, Stakes, moves_for_each
from .text import Prose

if TYPE_CHECKING:
    from .state import State

# What a frame knows: the seat that `you` means, the secrecy of what is said, then its own locals.
Env: TypeAlias = tuple[Any, ...]
YOU, SECRECY, LOCALS = 0, 1, 2


class Flow:
    """Steps to run in order.

    While an `urgent` flow waits, no other seat may act. A `whole` flow is one that `STOP` ends.
    One that `repeats` is one that `BREAK` ends. One that `tidies` runs even if its stack is broken off.
    """

    __slots__ = ("calls", "name", "place", "repeats", "steps", "tidies", "urgent", "whole")

    def __init__(
        self,
        name: str,
        *steps: Step | Question,
        urgent: bool = False,
        whole: bool = False,
        tidies: bool = False,
        repeats: bool = False,
        place: Place | None = None,
    ) -> None:
        self.name = name
        self.fill(*steps)
        self.urgent = urgent
        self.whole = whole
        self.tidies = tidies
        self.repeats = repeats
        self.place = place

    def fill(self, *steps: Step | Question) -> None:
        """Give it these steps instead. `calls` has them as the machine runs them; both end in `None`."""
        self.steps: tuple[Any, ...] = (*steps, None)
        self.calls: tuple[Any, ...] = (*map(_call_of, steps), None)

    def is_ended_by(self, signal: Signal) -> bool:
        return self.whole or (self.repeats and signal is BREAK)

    def __repr__(self) -> str:
        return f"<flow {self.name}>"


def _call_of(step: Any) -> Any:
    """Python calls a method about twice as fast as an object."""
    if isinstance(step, Question):
        return ASK
    return step if type(step) is FunctionType else step.__call__


class Jump:
    """Go on with another flow instead of this one."""

    __slots__ = ("env", "flow")

    def __init__(self, flow: Flow, env: Env) -> None:
        self.flow = flow
        self.env = env


class Detour:
    """Call a flow, and then run this step again."""

    __slots__ = ("env", "flow")

    def __init__(self, flow: Flow, env: Env) -> None:
        self.flow = flow
        self.env = env


class Signal(Enum):
    AGAIN = "run this step again"
    STOP = "drop what is left of the nearest whole flow"
    BREAK = "the same, or of the nearest flow that repeats"
    RESET = "the step has replaced every stack"
    YIELD = "let the other stacks run before going on"


AGAIN, STOP, BREAK, RESET, YIELD = Signal
ASK = object()  # stands for a question among a flow's `calls`

# A step returns nothing to go on; a flow to call it with the same locals; a flow and locals to call it
# with those; or a list of such calls to make in turn.
Call: TypeAlias = tuple[Flow, Env]
Result: TypeAlias = Flow | Call | list[Call] | Jump | Detour | Signal | None
Step: TypeAlias = Callable[["State", Env], Result]
Getter: TypeAlias = Callable[["State", Env], Any]
Wording: TypeAlias = Callable[["State", Env], Prose]
Frame: TypeAlias = tuple[Flow, int, Env, "Frame | None"]


def make_call(state: State, env: Env) -> Result:
    """A step that makes the call which is the last of its locals."""
    call: Call = env[-1]
    return call


class Question:
    """A step that waits for a move. With no move to offer, it is passed over."""

    patient = False  # other seats may act while its own seat thinks
    private = False  # the answer is as secret as the text that asked
    is_told = False  # the story repeats it with its answer, since no note of the rules does
    is_draw = False

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        raise NotImplementedError

    def candidates(self, state: State, env: Env) -> Iterable[Move]:
        """The moves, among others that `allows` rules out. A proof asks this way, to read less at once."""
        return self.moves(state, env)

    def allows(self, state: State, env: Env, move: Move) -> bool:
        return True

    def surely_has_a_move(self, state: State, env: Env) -> bool:
        """Where that is much quicker to tell than `moves`. It may miss one."""
        return False

    def lists(self, state: State, env: Env, move: Move) -> bool:
        """Whether it is among the `moves`. An override may only be a faster way to the same."""
        return move in self.moves(state, env)

    def is_guess(self, state: State, env: Env, move: Move) -> bool:
        """Whether the move takes knowledge that the players have not been given."""
        return False

    def answer(self, state: State, env: Env, move: Move) -> Result:
        raise NotImplementedError

    def unanswered(self, state: State, env: Env) -> Result:
        """What happens instead when there is no move to offer."""
        return None

    def prompt(self, state: State, env: Env) -> str:
        """What is being asked. Only seats that have a move see it."""
        raise NotImplementedError

    def label(self, state: State, env: Env, move: Move) -> str:
        """A listed move in plain words."""
        return move.action

    def account(self, state: State, env: Env, move: Move) -> str:
        """For everyone, a sentence on a move that is about to be made, where no note of the rules tells it.

        Only a `Playthrough` asks, so it costs a simulation or a proof nothing.
        """
        return ""

    def stakes(self, state: State, env: Env, move: Move) -> Stakes:
        return Stakes()

    def barred(self, state: State, env: Env, seat: int) -> Iterable[Barred]:
        """What the seat would expect to be offered here, and is not."""
        return ()

    def status(self, state: State, env: Env, seat: int) -> str:
        """For everyone else, a sentence on what the game awaits from a seat that has a move."""
        return ""

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        """A legal move that is one of too many to list, such as a typed answer, as it is to be recorded.

        It may raise `IllegalMoveError` to say what is wrong with one.
        """
        return None

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        """Why an illegal move is illegal, where there is more to say than what is being asked."""
        return None


class Draw(Question):
    """A question to chance."""

    is_draw = True

    def source(self, state: State, env: Env) -> str:
        """The pile or die. Each has its own run of luck."""
        raise NotImplementedError

    def outcomes(self, state: State, env: Env) -> tuple[Argument, ...]:
        """What may fall, all equally likely unless they are `Weighted`. One may stand more than once."""
        raise NotImplementedError

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        return moves_for_each(CHANCE, "", self.outcomes(state, env))

    def prompt(self, state: State, env: Env) -> str:
        return state.tr("A draw from {}", self.source(state, env))
