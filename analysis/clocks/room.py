"""What the rules of play leave to a layout."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from ...runtime.clocks.cards import SEGMENTS
from .groups import ALL_CARDS
from .sizes import Sizes


class Quota(NamedTuple):
    """A segment gets exactly so many of these cards."""

    segment: int
    cards: int
    amount: int

    def is_met_by(self, group: int) -> bool:
        return (group & self.cards).bit_count() == self.amount


@dataclass(frozen=True, eq=False)
class Leeway:
    cards: tuple[int, ...] = (ALL_CARDS,) * len(SEGMENTS)  # for each segment, those that can get there
    sizes: Sizes | None = None  # unless they may be any
    accepts: Callable[[Sequence[int]], bool] = lambda sizes: True  # a closer test of those sizes
    quotas: tuple[Quota, ...] = ()

    @cached_property
    def sizes_at(self) -> list[set[int]] | None:
        return None if self.sizes is None else [set(column.tolist()) for column in self.sizes.T]

    @cached_property
    def is_any(self) -> bool:
        return self.sizes is None and set(self.cards) == {ALL_CARDS}

    @property
    def anywhere(self) -> int:
        """The cards that can get to some segment."""
        return reduce(or_, self.cards)

    def has_sizes(self, sizes: Sequence[int]) -> bool:
        is_listed = self.sizes is None or bool((self.sizes == sizes).all(axis=1).any())
        return is_listed and self.accepts(sizes)

    def admits(self, segment: int, group: int) -> bool:
        fits = self.sizes_at is None or group.bit_count() in self.sizes_at[segment - 1]
        return fits and not group & ~self.cards[segment - 1]


ANY_ROOM = Leeway()
