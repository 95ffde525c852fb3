"""Decisions of the whole group."""

from collections.abc import Sequence

from ..kernel.actions import Action
from ..kernel.flows import Env
from ..kernel.moves import Move, Stakes
from ..kernel.state import State
from .agents import spokesman


class ForTheGroup(Action):
    """It is listed for one agent, but any who may act can announce it."""

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return super().moves(state, env, seat) if seat == spokesman(state) else ()

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        return move if any(listed[1:] == move[1:] for listed in state.moves()) else None

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        return Stakes(is_final=self.sets_something_off(state), is_for_the_group=True)

    def sets_something_off(self, state: State) -> bool:
        """Whether a text may be read as a result."""
        return False
