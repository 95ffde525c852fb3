"""Decisions of the whole group."""

from collections.abc import Sequence

from ..kernel.actions import Action
from ..kernel.flows import Env
from ..kernel.moves import Move
from ..kernel.state import State
from .agents import spokesman


class ForTheGroup(Action):
    """It is listed for one agent, but any who may act can announce it."""

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return super().moves(state, env, seat) if seat == spokesman(state) else ()

    def unlisted(self, state: State, env: Env, seat: int, move: Move) -> Move | None:
        return next((listed for listed in state.moves() if listed[1:] == move[1:]), None)
