"""What a formula asks for: which things open the way, and which bar it.

This goes by what the formula means and not by how it is written, so it builds a decision diagram.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from math import inf
from typing import NamedTuple, TypeAlias

_MOST_STEPS = 200_000


class Quantity(NamedTuple):
    """What is known of a number. A truth is 0 or 1."""

    low: float = -inf
    high: float = inf
    rises_with: frozenset[str] = frozenset()
    falls_with: frozenset[str] = frozenset()
    amount_of: str = ""  # the thing, if the number is simply how much there is of it


@dataclass(eq=False)
class AtLeast:
    variable: Hashable
    quantity: Quantity
    least: float


@dataclass(eq=False)
class Not:
    part: Formula


@dataclass(eq=False)
class AllOf:
    parts: tuple[Formula, ...]


Formula: TypeAlias = AtLeast | Not | AllOf

ALWAYS = AllOf(())


def any_of(parts: Iterable[Formula]) -> Formula:
    return Not(AllOf(tuple(map(Not, parts))))


class Level(NamedTuple):
    """So much of a thing, or more."""

    thing: str
    least: int


@dataclass(frozen=True)
class Needs:
    """`helps` and `hinders` have all that can do so, and so also what is required and what is forbidden."""

    required: frozenset[Level] = frozenset()  # there is no way with less
    forbidden: frozenset[Level] = frozenset()  # there is no way with that
    helps: frozenset[str] = frozenset()
    hinders: frozenset[str] = frozenset()

    @property
    def may_open(self) -> frozenset[str]:
        """What helps, unless the least of it bars every way."""
        barring = {thing for thing, least in self.forbidden if least == 1}
        return self.helps - (barring - {thing for thing, _ in self.required})


def needs_of(formula: Formula) -> Needs:
    """If it can never hold, or is too involved to work out, all that it names may help or hinder."""
    try:
        diagram = _Diagram(formula)
        if diagram.root != _NO:
            return diagram.needs()
    except (_TooInvolvedError, RecursionError):
        pass
    names = frozenset(things_in(formula))
    return Needs(helps=names, hinders=names)


def things_in(formula: Formula) -> tuple[str, ...]:
    quantities = (atom.quantity for atom in _atoms(formula))
    return tuple(
        dict.fromkeys(name for one in quantities for name in sorted(one.rises_with | one.falls_with))
    )


def _atoms(formula: Formula) -> Iterator[AtLeast]:
    pending, seen = [formula], set()
    while pending:
        if (one := pending.pop()) in seen:
            continue
        seen.add(one)
        if isinstance(one, AtLeast):
            yield one
        else:
            pending += [one.part] if isinstance(one, Not) else reversed(one.parts)


class _TooInvolvedError(Exception):
    pass


class _Fork(NamedTuple):
    variable: int
    branches: tuple[int, ...]  # a node for each level of the variable, from the lowest


# A node is a place in the list of forks, counted from 1. Its negative is its opposite.
_YES, _NO = 1, -1


class _Diagram:
    def __init__(self, formula: Formula) -> None:
        by_variable: dict[Hashable, list[AtLeast]] = defaultdict(list)
        for atom in _atoms(formula):
            by_variable[atom.variable].append(atom)
        self.numbers = {variable: number for number, variable in enumerate(by_variable)}
        self.atoms = list(by_variable.values())
        self.levels = [_levels(atoms) for atoms in self.atoms]
        self.forks = [_Fork(len(self.atoms), ())]
        self._nodes: dict[_Fork, int] = {}
        self._built: dict[Formula, int] = {}
        self._joined: dict[tuple[int, int], int] = {}
        self.root = self._build(formula)

    def needs(self) -> Needs:
        helps, hinders = set[str](), set[str]()
        for variable, branches in self._reached():
            for below, above in pairwise(branches):
                opens, bars = self._both(-below, above) != _NO, self._both(below, -above) != _NO
                for _, _, rising, falling, _ in (atom.quantity for atom in self.atoms[variable]):
                    helps.update(rising if opens else (), falling if bars else ())
                    hinders.update(rising if bars else (), falling if opens else ())
        amounts: dict[str, list[int]] = defaultdict(list)
        for variable, atoms in enumerate(self.atoms):
            if (thing := atoms[0].quantity.amount_of) in helps | hinders:
                amounts[thing].append(variable)
        required, forbidden = [], []
        for thing, variables in amounts.items():
            steps = sorted({int(level) for one in variables for level in self.levels[one][1:]})
            short = [n for n in steps if self._rules_out(-self._at_least(one, n) for one in variables)]
            over = [n for n in steps for one in variables if self._is_too_much(one, n)]
            required += [Level(thing, least) for least in short[-1:]]
            forbidden += [Level(thing, least) for least in over[:1]]
        return Needs(frozenset(required), frozenset(forbidden), frozenset(helps), frozenset(hinders))

    def _is_too_much(self, variable: int, least: int) -> bool:
        return least in self.levels[variable] and self._rules_out([self._at_least(variable, least)])

    def _rules_out(self, nodes: Iterable[int]) -> bool:
        return reduce(self._both, nodes, self.root) == _NO

    def _reached(self) -> list[_Fork]:
        nodes = [self.root]
        seen = {self.root, _YES, _NO}
        for node in nodes:  # which grow meanwhile
            fresh = set(self._fork(node).branches) - seen
            seen |= fresh
            nodes += fresh
        return [self._fork(node) for node in nodes]

    def _build(self, formula: Formula) -> int:
        if formula not in self._built:
            match formula:
                case AtLeast(variable, _, least):
                    node = self._at_least(self.numbers[variable], least)
                case Not(part):
                    node = -self._build(part)
                case AllOf(parts):
                    node = reduce(self._both, map(self._build, reversed(parts)), _YES)
            self._built[formula] = node
        return self._built[formula]

    def _at_least(self, variable: int, least: float) -> int:
        return self._node(variable, tuple(_YES if one >= least else _NO for one in self.levels[variable]))

    def _both(self, left: int, right: int) -> int:
        if left in (_YES, right) or right == _NO:
            return right
        if right == _YES or left == _NO:
            return left
        if (left, right) not in self._joined:
            if len(self._joined) > _MOST_STEPS:
                raise _TooInvolvedError
            variable = min(self._fork(left).variable, self._fork(right).variable)
            branches = map(self._both, self._branches(left, variable), self._branches(right, variable))
            self._joined[left, right] = self._node(variable, tuple(branches))
        return self._joined[left, right]

    def _branches(self, node: int, variable: int) -> tuple[int, ...]:
        fork = self._fork(node)
        return fork.branches if fork.variable == variable else (node,) * len(self.levels[variable])

    def _fork(self, node: int) -> _Fork:
        fork = self.forks[abs(node) - 1]
        return fork if node > 0 else _Fork(fork.variable, tuple(-one for one in fork.branches))

    def _node(self, variable: int, branches: tuple[int, ...]) -> int:
        """Nodes that mean the same are the same. To that end a stored fork's first branch is positive."""
        if len(set(branches)) == 1:
            return branches[0]
        if branches[0] < 0:
            return -self._node(variable, tuple(-one for one in branches))
        if (fork := _Fork(variable, branches)) not in self._nodes:
            self.forks.append(fork)
            self._nodes[fork] = len(self.forks)
        return self._nodes[fork]


def _levels(atoms: list[AtLeast]) -> list[float]:
    """The least value of each stretch of a variable's values that the formula can tell apart."""
    low, high = atoms[0].quantity.low, atoms[0].quantity.high
    return [low, *sorted({atom.least for atom in atoms if low < atom.least <= high})]
