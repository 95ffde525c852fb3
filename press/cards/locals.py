"""Locals on paper. Routines and rules are written out where they are used, so their names must not clash."""

from collections.abc import Collection, Mapping
from itertools import count, islice
from typing import TypeAlias

from ...runtime.kernel.text import Prose
from ...runtime.words.expressions import (
    Expr,
    LocalName,
    Loop,
    RuleCall,
    conjunction,
    substituted,
    walk,
    with_parts,
)
from ...runtime.words.fields import conditions_of
from ...runtime.words.nodes import TypedNode
from .pieces import PrintError, plain

Known: TypeAlias = Mapping[str, Expr]  # what stands on the paper for each local

EACH_ONE = LocalName("#each")  # as in `agents.azrak`
MOST_TERMS = 2_500

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def local(name: str) -> Prose:
    return plain(name.replace("_", " "), "bold italic")


def is_unnamed(name: str) -> bool:
    """What a `where` looks at has no name in the source."""
    return name.startswith("#")


def stem(name: str) -> str:
    """What is left of a name if case, spacing and an added number are overlooked."""
    return name.rstrip("₀₁₂₃₄₅₆₇₈₉").replace("_", "").casefold()


def fresh(name: str, taken: Collection[str]) -> str:
    """The name, or else `name₂` and so on, so that nobody can take it for one of the others."""
    alike = [one for one in taken if stem(one) == stem(name)]
    numbered = (name + str(number).translate(_SUBSCRIPTS) for number in count(len(alike) + 1))
    return next(one for one in numbered if one not in taken) if alike else name


def written_out(expression: Expr, known: Known, rules: Mapping[str, TypedNode]) -> Expr:
    """With what is known in place of its locals, and the conditions of its rules in place of their names."""

    def write(one: Expr, known: Known, taken: frozenset[str]) -> Expr:
        match one:
            case LocalName(name):
                return known.get(name, one)
            case RuleCall(name, arguments):
                values = [write(argument, known, taken) for argument in arguments]
                bound = dict(zip(rules[name].parameters, values, strict=True))
                return _not_too_long(write(conjunction(conditions_of(rules[name])), bound, taken))
            case Loop(how, items, own, inner):
                name = EACH_ONE.name if how == "each" else fresh(own, taken)
                inner = write(inner, {**known, own: LocalName(name)}, taken | {name})
                return _named_if_unclear(Loop(how, write(items, known, taken), name, inner), taken)
        return with_parts(one, [write(part, known, taken) for part in one.parts])

    return write(expression, known, _locals(*known.values()) | (_locals(expression) - set(known)))


def _named_if_unclear(loop: Loop, taken: frozenset[str]) -> Loop:
    """Within an inner `where`, "their" means the inner one's."""
    inners = [one.inner for one in walk(loop.inner) if isinstance(one, Loop) and one.how == "where"]
    if loop.how != "where" or loop.local not in _locals(*inners):
        return loop
    name = fresh("x", taken | {one.local for one in walk(loop.inner) if isinstance(one, Loop)})
    return Loop(loop.how, loop.items, name, substituted(loop.inner, {loop.local: LocalName(name)}))


def _locals(*expressions: Expr) -> frozenset[str]:
    """Those that no loop of their own names."""
    found = set[str]()
    for one in expressions:
        if isinstance(one, Loop):
            found |= _locals(one.items) | (_locals(one.inner) - {one.local})
        else:
            found |= {one.name} if isinstance(one, LocalName) else _locals(*one.parts)
    return frozenset(found)


def _not_too_long(expression: Expr) -> Expr:
    if any(islice(walk(expression), MOST_TERMS, None)):
        raise PrintError("a condition is too long to print, once its rules are written out")
    return expression
