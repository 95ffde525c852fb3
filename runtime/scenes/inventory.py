"""The items and tokens that characters carry, and using them."""

from collections.abc import Sequence
from typing import Any

from ..kernel.actions import Action, Reason, because
from ..kernel.events import PUBLIC
from ..kernel.flows import Detour, Env, Flow, Result, make_call
from ..kernel.moves import Move, move
from ..kernel.recall import RecalledFact
from ..kernel.state import State
from ..kernel.variables import BUILT_IN

# No use is offered within another, so the stack stays bounded.
USING = BUILT_IN.one("a thing is being used", False)


def _begin(state: State, env: Env) -> None:
    state.values[USING] = True


def _end(state: State, env: Env) -> None:
    state.values[USING] = False


_USE = Flow("a use", _begin, make_call, _end)


class UseThing(Action):
    """The question is asked again afterwards."""

    verb = "use"

    def __init__(self, things: Sequence[Any]) -> None:
        self.things = {one.word: one for one in things}
        self._allowed = RecalledFact(self._allowed_to)

    def _allowed_to(self, state: State, seat: int) -> Sequence[Move]:
        return tuple(super().moves(state, (seat, PUBLIC), seat))

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return self._allowed.of(state, seat)

    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        is_busy = state.values[USING] or state.stage is not state.rules
        return because("Nothing can be used just now.") if is_busy else None

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return [move(state.seats[seat], self.verb, word) for word in self.things]

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return state.fact(_obstacle, seat, self.things[move.arguments[0]])

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        held = (word for word, thing in self.things.items() if thing.is_on_show and thing.read(state, seat))
        return [move(state.seats[seat], self.verb, word) for word in held]

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return _obstacle(state, seat, None)

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        thing = self.things[move.arguments[0]]
        return Detour(_USE, (seat, PUBLIC, thing.use.start(seat, thing.label)))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        thing = self.things[move.arguments[0]]
        return str(thing.use.offer(state, seat, thing.label))


def _obstacle(state: State, seat: int, thing: Any) -> Reason | None:
    if thing is None or not thing.read(state, seat):
        return because("{} has nothing of that name to use.", state.labels[seat])
    reason: Reason | None = thing.use.obstacle(state, seat)
    return reason
