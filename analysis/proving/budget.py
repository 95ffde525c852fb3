"""How long a proof may take, and how much memory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

USUAL_BUDGET, USUAL_MEMORY = 600.0, 1024  # seconds and megabytes


class OutOfReachError(Exception):
    """The proof cannot be finished. The message says why, and ends the sentence "unknown, since …"."""

    is_final = False  # no other way to the answer is worth trying


class OutOfTimeError(OutOfReachError):
    is_final = True


class Budget:
    def __init__(self, seconds: float, megabytes: float = USUAL_MEMORY) -> None:
        self.seconds, self.megabytes, self._start = seconds, megabytes, time.monotonic()
        self._end, self._reason = self._start + seconds, f"the budget of {seconds:g} s ran out"

    @property
    def spent(self) -> float:
        return time.monotonic() - self._start

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise OutOfTimeError(self._reason)

    @contextmanager
    def limited(self, seconds: float) -> Iterator[None]:
        """For a lesser question."""
        outer = self._end, self._reason
        self._end, self._reason = min(
            outer, (time.monotonic() + seconds, "it would take longer than the proof")
        )
        try:
            yield
        finally:
            self._end, self._reason = outer
