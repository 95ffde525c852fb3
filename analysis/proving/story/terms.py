"""The terms in which every stage speaks of the story."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, TypeAlias

from ....runtime.kernel.flows import Result
from ....runtime.missions.locations import Location


class Phase(Enum):
    START = "the prologue is next"
    REST = "the captain is to choose"
    VISIT = "the action step"
    TRANSITION = "the transition"
    GIVEN_UP = "the players are about to start over"
    FAILED = "the rules have ended the mission"
    STUCK = "a group conflict cannot be won"


class Entering(NamedTuple):
    """A phase: the agent so many seats from the captain takes a card, or follows it."""

    is_reading: bool
    position: int


class Tone(Enum):
    """What sets some ways through the story apart. Each question allows some tones, and not others."""

    FATEFUL = "a `fateful` block runs"
    SPARED = "a `fateful` block is passed over"
    USE = "an item, a power or a spell is used outside a conflict"
    FAINT = "it takes an agent who has lost control"
    COLLAPSE = "every agent loses control"
    RESTART = "the mission starts over"


Tones: TypeAlias = frozenset[Tone]
Here: TypeAlias = Location | None  # `None` is between visits


class Special(Enum):
    """Marks on the rows that the sets treat in a way of their own."""

    TRADE = "things change hands freely"
    STUCK = "open only where nothing else leads on"
    GIVEN_UP = "it is no way out of a group conflict"


Answer: TypeAlias = Callable[[], Result]  # makes a move that has been chosen
