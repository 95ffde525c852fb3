"""The 24 cards, and how a deal is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from ..kernel.errors import SetupError
from ..kernel.phrasebook import marked
from ..kernel.things import STANDARD, Kind, Thing

SEGMENTS = (1, 2, 3, 4, 5, 6)
DEALT = 12
HIGHEST = 12


@dataclass(eq=False, kw_only=True, repr=False)
class Suit(Thing):
    """One of the two suits of a clock's cards."""

    kind: ClassVar = Kind("suit")


SOLAR, LUNAR = Suit(name=STANDARD + marked("solar")), Suit(name=STANDARD + marked("lunar"))


class SuitCard(str):
    """It equals its name, such as `S7`, whether it is held or has been placed."""

    value: int
    suit: str  # the name of the suit's thing
    colour: str  # the same, as players say it
    turn: int  # from 1; 0 until it is played
    face_up: bool


@cache
def card(name: str, turn: int = 0, face_up: bool = False) -> SuitCard:
    made, suit = SuitCard(name), SOLAR if name[0] == "S" else LUNAR
    made.value, made.suit, made.colour = int(name[1:]), suit.name, suit.word
    made.turn, made.face_up = turn, face_up
    return made


DECK = tuple(card(f"{letter}{value}") for value in range(1, HIGHEST + 1) for letter in "SL")


def read_cards(text: str) -> tuple[SuitCard, ...]:
    """Cards as in `S1 L4`, or with commas. Raises `SetupError` for one that does not exist."""
    names = re.findall(r"[^\s,]+", text)
    for name in names:
        if name.upper() not in DECK:
            raise SetupError(
                f"There is no card `{name[:20]}`. "
                f"They run from S1 to S{HIGHEST} (solar) and L1 to L{HIGHEST} (lunar)."
            )
    return tuple(card(name.upper()) for name in names)


def check_deal(cards: Sequence[SuitCard], *, with_draws: bool = False) -> None:
    """Raises `SetupError` unless these cards can all be in one attempt."""
    for index, one in enumerate(cards):
        if one in cards[:index]:
            raise SetupError(f"`{one}` is in the deal twice, but there is one of each card.")
    if len(cards) < DEALT or (len(cards) > DEALT and not with_draws):
        wanted = f"{DEALT} to {len(DECK)}" if with_draws else DEALT
        raise SetupError(f"A deal has {wanted} cards, not {len(cards)}.")
