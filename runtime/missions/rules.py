"""The mission that a state plays, for the steps that only run in one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..kernel.state import State

if TYPE_CHECKING:
    from .mission import Mission

SYSTEM = "missions"


def mission_of(state: State) -> Mission:
    return state.rules  # type: ignore[return-value]  # a cast would double what this costs


def is_mission(state: State) -> bool:
    """A card or a spell can carry a mission's words into a game of another system."""
    return state.rules.system == SYSTEM
