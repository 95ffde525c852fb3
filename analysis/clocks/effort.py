"""Work is measured in steps and not in seconds, so that the same clock always gets the same figures."""

from dataclasses import dataclass


class GivenUpError(Exception):
    """A search has used up its steps."""


@dataclass
class StepCount:
    steps: int = 0  # so far; each takes some microseconds
