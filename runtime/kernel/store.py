"""A state's values, and ways to work with them that a proof can follow cheaply.

A proof runs each step once for every mix of the values that the step reads. So a rule that would read many
at once says here what it is after. In play, each of these does just what it says.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar, TypeVarTuple

from .flows import Call, Result

_Value = TypeVar("_Value")
_Arguments = TypeVarTuple("_Arguments")


@dataclass(frozen=True, slots=True)
class Conditional:
    """A call to make if `holds(state)`."""

    holds: Callable[[Any], object]
    call: Call
    needs: int | None = None  # a variable without which it does not hold, and which is quicker to look at


class Store:
    __slots__ = ("values",)

    values: list[Any]

    def fact(self, work: Callable[[Self, *_Arguments], _Value], *arguments: *_Arguments) -> _Value:
        """What follows from the values and these arguments alone. The work changes no value."""
        return work(self, *arguments)

    def supposing(
        self,
        index: int,
        value: Hashable,
        work: Callable[[Self, *_Arguments], _Value],
        *arguments: *_Arguments,
    ) -> _Value:
        """A fact, as it would be if the variable had that value."""
        actual, self.values[index] = self.values[index], value
        try:
            return work(self, *arguments)
        finally:
            self.values[index] = actual

    def total(
        self,
        term: Callable[[Self, _Value, *_Arguments], int],
        items: Sequence[_Value],
        *arguments: *_Arguments,
    ) -> int:
        """The sum of a fact about each item."""
        total = 0
        for item in items:  # a call with a star is slow, even where that adds nothing
            total += term(self, item, *arguments) if arguments else term(self, item)  # type: ignore[call-arg]
        return total

    def each(self, items: Sequence[_Value]) -> Sequence[_Value]:
        """The items, for listing moves of which each needs only one."""
        return items

    def members(self, *bags: int) -> tuple[Any, ...]:
        """What is in the bags, for listing moves of which each needs only one."""
        found: tuple[Any, ...] = ()
        for bag in bags:
            found += self.values[bag]
        return found

    def calls_where(self, conditionals: tuple[Conditional, ...]) -> Result:
        """The calls whose conditions hold now, to be made in turn."""
        values, calls = self.values, []
        for one in conditionals:
            if (one.needs is None or values[one.needs]) and one.holds(self):
                calls.append(one.call)
        return calls or None

    def add(self, index: int, amount: int) -> None:
        self.values[index] += amount

    def include(self, bag: int, member: Hashable) -> None:
        """Put it last into the bag, unless it is there."""
        if member not in self.values[bag]:
            self.values[bag] += (member,)

    def exchange(self, bag: int, copies: int, old: Any, new: Any) -> None:
        """In a sorted bag, replace copies of one member with another. `None` is nothing."""
        members = [*self.values[bag]]
        for gone in () if old is None else [old] * copies:
            members.remove(gone)
        if new is not None:
            members += [new] * copies
        members.sort()
        self.values[bag] = tuple(members)

    def nest(self, busy: int, own: Sequence[int]) -> None:
        """Begin something that has these variables of its `own`, and may begin again within itself."""
        values = self.values
        values[busy] = tuple([values[index] for index in (busy, *own)]) if values[busy] else True

    def unnest(self, busy: int, own: Sequence[int]) -> None:
        """End it. Its variables go back to what the outer one had, or else to 0."""
        values = self.values
        outer = values[busy]
        if type(outer) is tuple:
            for index, value in zip((busy, *own), outer, strict=True):
                values[index] = value
        else:
            for index in (busy, *own):
                values[index] = 0
