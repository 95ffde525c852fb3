"""The two moves of a character who is asked whether to give up a deed."""

from collections.abc import Sequence

from ..kernel.actions import Action, Menu, Reason, because
from ..kernel.flows import YOU, Env
from ..kernel.moves import Move
from ..kernel.state import State
from .characters import kit_of
from .talents import Deed


class KeepDeeds(Action):
    def bar(self, state: State, env: Env, seat: int) -> Reason | None:
        """So one who holds none is not asked."""
        return None if kit_of(state, seat).deeds else because("{} has no deed.", state.labels[seat])


class GiveUpDeed(Action):
    verb = "play"

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return tuple(kit_of(state, seat).deeds)

    def deed(self, state: State, seat: int, move: Move) -> Deed:
        return kit_of(state, seat).deeds[move]

    def spend(self, state: State, seat: int, move: Move) -> Deed:
        deed = self.deed(state, seat, move)
        deed.spend(state, seat)
        return deed


class DeedMenu(Menu):
    """Its guards read only the character's kit, which remembers the moves."""

    def moves(self, state: State, env: Env) -> Sequence[Move]:
        menus = kit_of(state, env[YOU]).menus
        if self not in menus:
            menus[self] = tuple(super().moves(state, env))
        return menus[self]

    def status(self, state: State, env: Env, seat: int) -> str:
        return state.tr("{} decides whether to give up a deed.", state.labels[seat])
