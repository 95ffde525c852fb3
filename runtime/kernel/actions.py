"""Moves as guarded actions: who may make one, with which arguments, at what price, and what it does.

The runtime lists the moves whose guards hold, and the prover traces the same guards one by one. Refusals,
menus and the printed rules read the same declarations.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from .errors import ContentError
from .events import PUBLIC
from .flows import YOU, Env, Question, Result
from .moves import Barred, Move, Stakes, move
from .phrasebook import Phrasebook
from .probing import always_refuses

if TYPE_CHECKING:
    from .state import State


_Value = TypeVar("_Value")

_MOST_RECOLLECTED = 1 << 14


class Reason(NamedTuple):
    """Why a guard does not hold. Most are never read, so it is worded only on request."""

    template: str
    values: tuple[object, ...]  # a value may be a function that words itself, given `tr`

    def worded(self, tr: Phrasebook) -> str:
        return tr(self.template, *(value(tr) if callable(value) else value for value in self.values)).strip()


def because(template: str, *values: object) -> Reason:
    return tuple.__new__(Reason, (template, values))  # three times as fast as the constructor


class Action:
    """One kind of move. `Vocabulary.action` says how it is written, and its docstring is its help."""

    verb: ClassVar[str]
    reads_env: ClassVar[bool] = True  # if not, a proof traces it once for every place where it is offered
    price: int = 0  # in whatever its rule system pays for moves with

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        """Why the seat cannot do this now, whatever the arguments."""
        return None

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """The moves to put to `obstacle`. Leave the ruling out to that, since only it gives a reason."""
        return (move(state.seats[seat], self.verb),)

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        """Why this candidate cannot be made now."""
        return None

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        """A legal move that is no candidate, as it is to be recorded. It may raise `IllegalMoveError`."""
        return None

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        """What is wrong with arguments that no candidate has."""
        return None

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        raise NotImplementedError

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        """The move in a menu."""
        return move.action

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        """The move in the story. See `Question.account`."""
        return ""

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes()

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """The candidates that a player would miss. Each is shown with its reason while a guard fails."""
        return ()

    def rule(self, tr: Phrasebook) -> str:
        """Its sentence in the rules, where `**this**` is bold."""
        return ""

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        """The candidates whose guards hold. An override may only be a faster way to the same list."""
        if self.bar(state, env, seat):
            return ()
        moves = []
        for one in self.candidates(state, env, seat):  # a comprehension would cost more than most guards
            if not self.obstacle(state, env, seat, one):
                moves.append(one)
        return moves

    def lists(self, state: State, env: Env, seat: int, move: Move) -> bool:
        """Whether it is among the `moves`. An override may only be a faster way to the same."""
        return move in self.moves(state, env, seat)

    def allows(self, state: State, env: Env, seat: int, move: Move) -> bool:
        """Whether a candidate's guards hold."""
        return not self.bar(state, env, seat) and not self.obstacle(state, env, seat, move)

    def refusal(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        if reason := self.bar(state, env, seat):
            return reason
        for candidate in self.candidates(state, env, seat):
            if candidate.folded() == move.folded():
                return self.obstacle(state, env, seat, candidate)
        return self.misspelt(state, env, seat, move)

    def as_interruption(self, state: State, move: Move) -> Callable[[], Result] | None:
        """For `Playable.interruption`: how to make the move, if it is this action's and its guard holds."""
        seat = state.seat_numbers[move.seat]
        if move.verb == self.verb and move in self.moves(state, (seat, PUBLIC), seat):
            return lambda: self.perform(state, (seat, PUBLIC), seat, move)
        return None


class Recollection(dict[Hashable, _Value]):
    """What guards have said, by a key that holds all that they read. It makes listing moves fast."""

    def keep(self, key: Hashable, value: _Value) -> _Value:
        if len(self) >= _MOST_RECOLLECTED:
            self.clear()
        self[key] = value
        return value


class Menu(Question):
    """A question that offers actions, each with a verb of its own."""

    def __init__(self, *actions: Action) -> None:
        self.actions = {action.verb: action for action in actions}

    def offers(self, verb: str) -> bool:
        """Whether the move is part of the game: it is on this menu, and not barred whatever happens."""
        action = self.actions.get(verb)
        return action is not None and not always_refuses(lambda state: action.bar(state, (0, PUBLIC), 0))

    def rules(self, tr: Phrasebook) -> str:
        """The sentences of the moves that it offers."""
        sentences = (action.rule(tr) for verb, action in self.actions.items() if self.offers(verb))
        return " ".join(filter(None, sentences))

    def actors(self, state: State, env: Env) -> Sequence[int]:
        """The seats whose move it is."""
        return (env[YOU],)

    def otherwise(self, state: State, env: Env, move: Move) -> str | None:
        """Why a move that is not on this menu, or is by another seat, cannot be made."""
        return None

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        moves: list[Move] = []
        for seat in self.actors(state, env):
            for action in self.actions.values():
                moves += action.moves(state, env, seat)
        return moves

    def lists(self, state: State, env: Env, move: Move) -> bool:
        action, seat = self.actions.get(move.verb), state.seat_numbers[move.seat]
        return action is not None and seat in self.actors(state, env) and action.lists(state, env, seat, move)

    def candidates(self, state: State, env: Env) -> Iterator[Move]:
        for seat in range(len(state.seats)):
            for action in self.actions.values():
                yield from action.candidates(state, env, seat)

    def allows(self, state: State, env: Env, move: Move) -> bool:
        action, seat = self.actions[move.verb], state.seat_numbers[move.seat]
        return seat in self.actors(state, env) and action.allows(state, env, seat, move)

    def answer(self, state: State, env: Env, move: Move) -> Result:
        return self.actions[move.verb].perform(state, env, state.seat_numbers[move.seat], move)

    def label(self, state: State, env: Env, move: Move) -> str:
        return self.actions[move.verb].label(state, env, state.seat_numbers[move.seat], move)

    def account(self, state: State, env: Env, move: Move) -> str:
        return self.actions[move.verb].account(state, env, state.seat_numbers[move.seat], move)

    def stakes(self, state: State, env: Env, move: Move) -> Stakes:
        return self.actions[move.verb].stakes(state, env, state.seat_numbers[move.seat], move)

    def barred(self, state: State, env: Env, seat: int) -> Iterator[Barred]:
        for action in self.actions.values() if seat in self.actors(state, env) else ():
            with suppress(ContentError):  # what is not on offer need not make sense yet
                for one in action.expected(state, env, seat):
                    if reason := action.bar(state, env, seat) or action.obstacle(state, env, seat, one):
                        yield Barred(one, action.label(state, env, seat, one), reason.worded(state.tr))

    def admit(self, state: State, env: Env, move: Move) -> Move | None:
        action, seat = self.actions.get(move.verb), state.seat_numbers[move.seat]
        if action and seat in self.actors(state, env) and not action.bar(state, env, seat):
            return action.unlisted(state, env, seat, move)
        return None

    def refusal(self, state: State, env: Env, move: Move) -> str | None:
        action, seat = self.actions.get(move.verb), state.seat_numbers[move.seat]
        if action and seat in self.actors(state, env):
            reason = action.refusal(state, env, seat, move)
            return reason.worded(state.tr) if reason else None
        return self.otherwise(state, env, move)
