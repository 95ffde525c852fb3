"""How long a proof may take."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfReachError(Exception):
    """The proof cannot be finished. The message says why, and ends the sentence "unknown, since …"."""

    is_final = False  # no other way to the answer is worth trying


class OutOfTimeError(OutOfReachError):
    is_final = True


class Budget:
    def __init__(self, seconds: float) -> None:
        self._end, self._reason = time.monotonic() + seconds, f"the budget of {seconds:g} s ran out"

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
