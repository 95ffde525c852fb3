"""Find out, without a game, whether a guard refuses whatever the state."""

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from .variables import MOST_SEATS

_MOST_READS = 8


class _UnansweredError(Exception):
    """The guard has read more values than it has been given."""


class _Something:
    """A value of which only its truth is known. Any other use of it raises."""

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError


class _Values:
    def __init__(self, answers: Iterator[object]) -> None:
        self._answers = answers

    def __getitem__(self, index: int) -> object:
        for answer in self._answers:
            return answer
        raise _UnansweredError


class _BlindState:
    labels = ("",) * MOST_SEATS

    def __init__(self, answers: tuple[object, ...]) -> None:
        self.values = _Values(iter(answers))


def always_refuses(guard: Callable[[Any], object], answers: tuple[object, ...] = ()) -> bool:
    """Each value that it reads is tried as set and as unset. If it asks for more than that, it may allow."""
    try:
        return bool(guard(_BlindState(answers)))
    except _UnansweredError:
        options = (None, _Something())
        return len(answers) < _MOST_READS and all(always_refuses(guard, (*answers, one)) for one in options)
    except (AttributeError, LookupError, TypeError, ValueError):
        return False
