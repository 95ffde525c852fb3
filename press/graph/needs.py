"""Which things a condition asks for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import Any, TypeAlias

from ...runtime.words.vocabulary import Node

# The things that each parameter or picked name may stand for.
Bindings: TypeAlias = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Needs:
    """What leads to something. `&` is one step after another, and `|` is either of two ways."""

    required: frozenset[str] = frozenset()  # on every way
    involved: frozenset[str] = frozenset()  # on some way, and so the required things too
    clues: frozenset[str] = frozenset()

    @classmethod
    def one_of(cls, names: frozenset[str]) -> "Needs":
        return cls(names if len(names) == 1 else frozenset(), names)

    def __and__(self, other: "Needs") -> "Needs":
        return Needs(self.required | other.required, self.involved | other.involved, self.clues | other.clues)

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(self.required & other.required, self.involved | other.involved, self.clues | other.clues)


NOTHING = Needs()


def mentioned(expression: Any, bindings: Bindings) -> frozenset[str]:
    return frozenset(_names(expression, bindings))


def _names(expression: Any, bindings: Bindings) -> Iterator[str]:
    match expression:
        case str():
            yield expression
        case ["local", name]:
            yield from bindings.get(name, ())
        case ["member", _, _, owner]:
            yield from _names(owner, bindings)
        case [operator, *operands] if operator not in ("text", "value"):
            yield from (name for operand in operands for name in _names(operand, bindings))


def bound(callee: Node, arguments: list[Any], bindings: Bindings) -> Bindings:
    names = (mentioned(argument, bindings) for argument in arguments)
    return dict(zip(callee.get("parameters", ()), names, strict=False))


class Conditions:
    def __init__(self, nodes: Mapping[str, Node], is_counter: Callable[[str], bool]) -> None:
        self.nodes = nodes
        self.is_counter = is_counter
        self._rules: dict[object, Needs] = {}

    def needs(self, condition: Any, bindings: Bindings, *, holds: bool = True) -> Needs:
        """What must be there for the condition to hold, or to fail. That a thing is absent is no need."""
        match condition:
            case ["not", inner]:
                return self.needs(inner, bindings, holds=not holds)
            case ["and" | "or" as how, left, right]:
                first, second = (self.needs(side, bindings, holds=holds) for side in (left, right))
                return first & second if (how == "and") == holds else first | second
            case ["==" | "!=" as how, inner, bool(value)]:
                return self.needs(inner, bindings, holds=holds == (value == (how == "==")))
            case ["rule", name, *arguments]:
                return self._rule(name, bound(self.nodes[name], arguments, bindings), holds)
            case ["has", _, thing, _] | ["read", thing] | ["member", _, _, thing]:
                return Needs.one_of(mentioned(thing, bindings)) if holds else NOTHING
        # A comparison can ask for much of something or for little, so what it reads is only involved.
        names = mentioned(condition, bindings)
        return Needs(involved=names if holds else frozenset(filter(self.is_counter, names)))

    def _rule(self, name: str, bindings: Bindings, holds: bool) -> Needs:
        key = name, holds, *bindings.items()
        if key not in self._rules:
            lines = [line for keyed in self.nodes[name]["requirements"] for line in keyed.values()]
            claims = [claim["holds"] for line in lines for claim in line["condition"]]
            parts = [self.needs(claim, bindings, holds=holds) for claim in claims]
            self._rules[key] = reduce(and_ if holds else or_, parts)
        return self._rules[key]
