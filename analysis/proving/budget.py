"""How long a proof may take, and how much memory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

USUAL_BUDGET, USUAL_MEMORY = 600.0, 1024  # seconds and megabytes
TOO_LONG = "it would take longer than the proof"  # of a lesser question


class OutOfReachError(Exception):
    """The proof cannot be finished. The message says why, and ends the sentence "unknown, since …"."""

    is_final = False  # no other way to the answer is worth trying


class TooManyError(OutOfReachError):
    """There are more states than may be tried."""


class OutOfTimeError(OutOfReachError):
    is_final = True


class Budget:
    def __init__(self, seconds: float, megabytes: float = USUAL_MEMORY) -> None:
        self.seconds, self.megabytes = seconds, megabytes
        self._start, self._first_work, self._limit = time.monotonic(), time.process_time(), inf

    @property
    def spent(self) -> float:
        return time.monotonic() - self._start

    @property
    def worked(self) -> float:
        """In CPU time, on which other programs have no bearing."""
        return time.process_time() - self._first_work

    @property
    def is_raised(self) -> bool:
        return self.seconds > USUAL_BUDGET

    def check(self) -> None:
        if self.spent >= self.seconds:
            raise OutOfTimeError(f"the budget of {self.seconds:g} s ran out")
        if self._limit < inf and self.worked >= self._limit:
            raise OutOfTimeError(TOO_LONG)

    @contextmanager
    def limited(self, seconds: float) -> Iterator[None]:
        """So much CPU time, for a lesser question."""
        outer, self._limit = self._limit, min(self._limit, self.worked + seconds)
        try:
            yield
        finally:
            self._limit = outer

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """For the last touch to an answer. Only the whole budget holds meanwhile."""
        outer, self._limit = self._limit, inf
        try:
            yield
        finally:
            self._limit = outer

    @contextmanager
    def given_up_after(self, seconds: float) -> Iterator[None]:
        """So much CPU time, for one of several ways to an answer."""
        with suppress(OutOfTimeError), self.limited(seconds):
            yield
        self.check()
