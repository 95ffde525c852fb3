"""The rule that every clock has: from the hand on its segments ascend, and none is worth too much.

The reveal, the solver, the odds, lint, the board and the printed rules all read it from `Sheet.ascent`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.phrasebook import Phrase, Phrasebook


class Ascent(NamedTuple):
    rise: int = 0  # the least by which a segment must rank above the one before; 1 makes the ascent strict
    limit: int = 24  # the most that a segment may be worth, unless the clock has its own `limit:`

    def least_after(self, rank: int, steps: int = 1) -> int:
        """The lowest rank that may lie so many segments after this one."""
        return rank + steps * self.rise

    def most_before(self, rank: int, steps: int = 1) -> int:
        return rank - steps * self.rise

    def allows(self, before: int, rank: int) -> bool:
        return rank >= self.least_after(before)

    def descents(self, ranks: Sequence[int]) -> list[int]:
        """The index of each rank that may not follow the one before it."""
        return [at for at in range(1, len(ranks)) if not self.allows(ranks[at - 1], ranks[at])]

    def most_in_all(self, limit: int, segments: int) -> int:
        """The highest total of so many segments in a row."""
        return sum(self.most_before(limit, steps) for steps in range(segments))

    def sentence(self, tr: Phrasebook) -> str:
        """What it asks of a segment."""
        if self.rise == 0:
            return tr("No lower than the segment before")
        if self.rise == 1:
            return tr("Higher than the segment before")
        return tr("At least {} higher than the segment before", self.rise)

    def rule(self, tr: Phrasebook) -> str:
        """The same in the printed list of what passes."""
        level = Phrase("from the hand on, no segment is worth less than the one before,")
        rising = Phrase("from the hand on, each segment is worth at least {rise} more than the one before,")
        return tr.translated(rising if self.rise else level)
