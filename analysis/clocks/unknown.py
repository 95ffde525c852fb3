"""Stand-ins for cards that are not known yet. A rule that looks at one is undecided."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NoReturn

from ...runtime.clocks.cards import SEGMENTS, SuitCard


class UndecidedError(Exception):
    """A rule has looked at something that is not known."""


class _Unknown:
    def _look(self, *arguments: object) -> NoReturn:
        raise UndecidedError

    __iter__ = __len__ = __getitem__ = __getattr__ = __eq__ = __str__ = _look
    __hash__ = object.__hash__


class _UnknownCard(_Unknown):
    def __init__(self, **known: object) -> None:
        vars(self).update(known)


UNKNOWN: Any = _Unknown()  # any cards, in any number


@cache
def played_in_turn(turn: int, **known: object) -> Any:
    """A card of which no more is known than that."""
    return _UnknownCard(turn=turn, **known)


def with_turn(turn: object) -> Any:
    """The same for a turn that is itself left open."""
    return _UnknownCard(turn=turn)


@cache
def cards_at(segment: int, count: int, shown: int | None = None) -> tuple[Any, ...]:
    """Cards of which only the number is known, and perhaps how many are shown. Each segment has its own."""
    return tuple(_Unknown() if shown is None else _UnknownCard(face_up=at < shown) for at in range(count))


def only_at(segment: int, cards: Sequence[SuitCard]) -> list[Sequence[SuitCard]]:
    """A layout of which only this segment is known."""
    return [cards if at == segment else UNKNOWN for at in SEGMENTS]
