"""A state's values are one flat list. This says what each place in it holds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from .state import State

MOST_SEATS = 8
_WORTH_A_SLICE = 4

Fits: TypeAlias = Callable[["State", Any], bool]
Loss: TypeAlias = Callable[["State", Any], str]


@dataclass(frozen=True)
class Variable:
    """One with `fits` is saved by name, and tested with it when loaded. The rest are cleared at each rest."""

    name: str
    initial: Any
    fits: Fits | None = None
    seat: int | None = None
    is_bag: bool = False  # a tuple that is only counted or searched, and changed as a whole or by `Store`
    loss: Loss | None = None  # what it means that a saved entry of a bag no longer fits

    def saved_name(self, seats: tuple[str, ...]) -> str | None:
        """Its name in a save, or `None` if it is not saved."""
        if self.fits is None or (self.seat or 0) >= len(seats):
            return None
        return self.name if self.seat is None else f"{self.name} of {seats[self.seat]}"


class Variables(list[Variable]):
    def one(self, name: str, initial: Any, fits: Fits | None = None, *, is_bag: bool = False) -> int:
        """Add a variable and return its index."""
        self.append(Variable(name, initial, fits, None, is_bag))
        return len(self) - 1

    def bag(self, name: str, fits: Fits, loss: Loss) -> int:
        """Add a saved bag, which starts empty, and return its index."""
        self.append(Variable(name, (), fits, is_bag=True, loss=loss))
        return len(self) - 1

    def per_seat(self, name: str, initial: Any, fits: Fits | None = None, *, is_bag: bool = False) -> int:
        """Add a variable for each seat. A seat's is at the returned index plus the seat's number."""
        self.extend(Variable(name, initial, fits, seat, is_bag) for seat in range(MOST_SEATS))
        return len(self) - MOST_SEATS

    # Once all have been added

    @cached_property
    def initial(self) -> list[Any]:
        return [variable.initial for variable in self]

    @cached_property
    def scratch(self) -> list[tuple[int | slice, Any]]:
        """Those that are cleared at a rest, with their initial values. A long stretch is one slice."""
        groups = groupby(range(len(self)), key=lambda index: self[index].fits is None)
        parts: list[int | slice] = []
        for stretch in (list(indices) for is_scratch, indices in groups if is_scratch):
            parts += stretch if len(stretch) < _WORTH_A_SLICE else [slice(stretch[0], stretch[-1] + 1)]
        return [(part, self.initial[part]) for part in parts]


def is_truth(state: "State", value: Any) -> bool:
    return type(value) is bool


def whole(least: int, most: int) -> Fits:
    return lambda state, value: type(value) is int and least <= value <= most


def is_seat(state: "State", value: Any) -> bool:
    return type(value) is int and 0 <= value < len(state.seats)


# The rule systems add theirs when imported, so their indices are constants. A game appends its content's.
BUILT_IN = Variables()
