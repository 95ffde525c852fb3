"""Sets of story states, and relations between them, as binary decision diagrams."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import BooleanOperator

from ..story.tracing import Budget, Derived, Variable

Set: TypeAlias = BDDFunction
Valuation: TypeAlias = Mapping[Variable, Any]  # what it leaves out has its initial value

ORIGIN, NOW, NEXT = range(3)  # each bit has three copies, side by side
MOST_NODES = 1 << 24  # about 500 MB
_FEW_NODES = 1 << 22  # below this, to collect the garbage costs more time than the memory is worth
_AND = BooleanOperator.AND


@dataclass(eq=False)
class Field:
    """The bits for a variable, or for how a thing's copies are shared among the agents."""

    variable: Variable
    bits: range
    is_share: bool = False


Fields: TypeAlias = frozenset[Field]


class Relation(NamedTuple):
    """Between the NOW of all fields and the NEXT of those that it writes."""

    pairs: Set
    writes: Fields


class Space:
    """Every pattern of bits stands for a value, so a set depends on a field only if it really does."""

    def __init__(self, variables: Iterable[Variable], budget: Budget) -> None:
        self.budget = budget
        self._manager = BDDManager(MOST_NODES, 1 << 17, 1)
        self._crowd = _FEW_NODES
        self.everything, self.nothing = self._manager.true(), self._manager.false()
        self.fields: dict[Variable, list[Field]] = {}
        self.families: dict[Variable, list[tuple[Any, ...]]] = {}  # the values that trading leads between
        self._numbers: dict[Variable, dict[Any, tuple[int, int]]] = {}
        for variable in variables:
            self._add(variable)
        self.holds, self.bits_of, self.same = cache(self._holds), cache(self._bits_of), cache(self._same)
        self.part, self._bottom_up = cache(self._part), lru_cache(64)(_bottom_up)

    def _add(self, variable: Variable) -> None:
        families: list[tuple[Any, ...]] = []
        numbers: dict[Any, tuple[int, int]] = {}
        for value in variable.domain:
            if value not in numbers:
                family = tuple(variable.kin(value)) if variable.kin else (value,)
                numbers |= {member: (len(families), share) for share, member in enumerate(family)}
                families.append(family)
        self.families[variable], self._numbers[variable] = families, numbers
        self.fields[variable] = [Field(variable, self._new_bits(len(families)))]
        if variable.kin:
            self.fields[variable].append(Field(variable, self._new_bits(max(map(len, families))), True))

    def _new_bits(self, count: int) -> range:
        added = self._manager.add_vars(3 * (count - 1).bit_length())
        return range(added.start, added.stop, 3)

    def _code(self, field: Field, number: int, count: int, copy: int) -> Set:
        """The last of the `count` numbers has all the patterns from its own on."""
        result = self.everything
        for power, bit in enumerate(reversed(field.bits)):
            is_set = self._manager.var(bit + copy)
            if number >> power & 1:
                result = is_set & result
            else:
                result = is_set | result if number == count - 1 else ~is_set & result
        return result

    def kin_of(self, variable: Variable, value: Any) -> tuple[Any, ...]:
        return self.families[variable][self._numbers[variable][value][0]]

    def _part(self, field: Field, value: Any, copy: int = NOW) -> Set:
        """Where one field is as it is for that value of its variable."""
        families = self.families[field.variable]
        family, share = self._numbers[field.variable][value]
        if field.is_share:
            return self._code(field, share, len(families[family]), copy)
        return self._code(field, family, len(families), copy)

    def _holds(self, variable: Variable, value: Any, copy: int = NOW) -> Set:
        if isinstance(variable, Derived):
            return self.union(self.guard(row.reads) for row in variable.rows if row.result == value)
        return self.meet(self.part(field, value, copy) for field in self.fields[variable])

    def where(self, variable: Variable, test: Callable[[Any], object]) -> Set:
        return self.union(self.holds(variable, value) for value in variable.domain if test(value))

    def guard(self, reads: Valuation) -> Set:
        result = self.everything
        for variable, value in reads.items():
            result &= self.holds(variable, value)
        return result

    def single(self, valuation: Valuation, fields: Fields) -> Set:
        """The states that agree with the valuation in these fields."""
        result = self.everything
        for field in self._bottom_up(fields):
            result &= self.part(field, valuation.get(field.variable, field.variable.initial))
        return result

    def union(self, sets: Iterable[Set]) -> Set:
        result = self.nothing
        for one in sets:
            result |= one
        return result

    def meet(self, sets: Iterable[Set]) -> Set:
        result = self.everything
        for one in sets:
            result &= one
        return result

    def fields_of(self, variables: Iterable[Variable]) -> Fields:
        return frozenset(field for variable in variables for field in self.fields[variable] if field.bits)

    def _bits_of(self, fields: Fields, copy: int) -> Set:
        return self.meet(self._manager.var(bit + copy) for bit in _from_the_bottom(fields))

    def _same(self, fields: Fields, one: int, other: int) -> Set:
        var = self._manager.var
        return self.meet(var(bit + one).equiv(var(bit + other)) for bit in _from_the_bottom(fields))

    def without(self, states: Set, fields: Fields, copy: int = NOW) -> Set:
        return states.exists(self.bits_of(fields, copy))

    def support(self, states: Set, among: Fields) -> Fields:
        """Those of the fields on which the set depends."""
        if not among or self.without(states, among) == states:
            return frozenset()
        if len(among) == 1:
            return among
        lower = frozenset(sorted(among, key=lambda field: field.bits.start)[: len(among) // 2])
        return self.support(states, lower) | self.support(states, among - lower)

    def whatever(self, states: Set, fields: Fields) -> Set:
        """The states that are in the set whatever these fields hold."""
        return states.forall(self.bits_of(fields, NOW))

    def joined(self, one: Set, other: Set, fields: Fields, copy: int) -> Set:
        """What is in both, without that copy of the fields."""
        self.budget.check()
        if self._manager.approx_num_inner_nodes() > self._crowd:
            self._manager.gc()
            self._crowd = max(_FEW_NODES, 2 * self._manager.num_inner_nodes())
        return one.apply_exists(_AND, other, self.bits_of(fields, copy))

    def renamed(self, states: Set, fields: Fields, old: int, new: int) -> Set:
        return self.joined(states, self.same(fields, old, new), fields, old)

    def after(self, states: Set, relation: Relation) -> Set:
        pairs, writes = relation
        return self.renamed(self.joined(states, pairs, writes, NOW), writes, NEXT, NOW)

    def before(self, states: Set, relation: Relation) -> Set:
        pairs, writes = relation
        return self.joined(self.renamed(states, writes, NOW, NEXT), pairs, writes, NEXT)

    def relation(self, journeys: Set, writes: Fields) -> Relation:
        """From a set of states that remember, in ORIGIN, where they began."""
        return Relation(self.renamed(self.renamed(journeys, writes, NOW, NEXT), writes, ORIGIN, NOW), writes)


def _bottom_up(fields: Fields) -> list[Field]:
    """A diagram is cheapest to build in this order."""
    return sorted(fields, key=lambda field: -field.bits.start)


def _from_the_bottom(fields: Fields) -> list[int]:
    return [bit for field in _bottom_up(fields) for bit in reversed(field.bits)]
