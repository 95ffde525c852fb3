"""Expressions as trees: how they are read from a bundle, and how they are walked.

In a bundle an expression is a number, a truth value, the name of a thing, or `[operator, operands…]`.
Only this module knows that form. Trees compare and hash by what they say, and are never changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any, Literal, TypeAlias, assert_never

from ..kernel.errors import ContentError


class _Leaf:
    __slots__ = ()

    @property
    def parts(self) -> tuple[Expr, ...]:
        return ()


# None is `frozen`, which would triple the time that it takes to make one.


@dataclass(slots=True, unsafe_hash=True)
class Integer(_Leaf):
    value: int


@dataclass(slots=True, unsafe_hash=True)
class Boolean(_Leaf):
    value: bool


@dataclass(slots=True, unsafe_hash=True)
class Quote(_Leaf):
    """Quoted text."""

    value: str


@dataclass(slots=True, unsafe_hash=True)
class ThingName(_Leaf):
    """A thing itself, such as `key` in `you has key`. It runs as its name."""

    name: str


@dataclass(slots=True, unsafe_hash=True)
class LocalName(_Leaf):
    """A parameter, or what a `pick`, a `draw` or a loop has named."""

    name: str


@dataclass(slots=True, unsafe_hash=True)
class BuiltIn(_Leaf):
    """A value of the vocabulary, such as `you` or `run`."""

    key: str


@dataclass(slots=True, unsafe_hash=True)
class MemberOf:
    """A value of the vocabulary that belongs to something of the type `of`, such as `you.items`."""

    of: str
    key: str
    owner: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return (self.owner,)


@dataclass(slots=True, unsafe_hash=True)
class AmountOf:
    """What a flag or counter stands at, or how much a player has. With no owner it is read for `you`."""

    name: str
    owner: Expr | None = None

    @property
    def parts(self) -> tuple[Expr, ...]:
        return (self.owner,) if self.owner else ()


@dataclass(slots=True, unsafe_hash=True)
class Holds:
    """`holder has least thing`."""

    holder: Expr
    thing: Expr
    least: int

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.holder, self.thing


@dataclass(slots=True, unsafe_hash=True)
class RuleCall:
    name: str
    arguments: tuple[Expr, ...]

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.arguments


@dataclass(slots=True, unsafe_hash=True)
class Loop:
    """`inner` is worked out for each of the items, which it knows as `local`."""

    how: Literal["all", "some", "where", "each"]
    items: Expr
    local: str
    inner: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.items, self.inner


@dataclass(slots=True, unsafe_hash=True)
class ListOf:
    """It runs as a tuple."""

    items: tuple[Expr, ...]

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.items


@dataclass(slots=True, unsafe_hash=True)
class Unary:
    """`label` is a value as it reads in prose."""

    how: Literal["not", "negative", "abs", "count", "sum", "min", "max", "label"]
    operand: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return (self.operand,)


@dataclass(slots=True, unsafe_hash=True)
class Logic:
    """The right side is worked out only if the left does not decide."""

    how: Literal["and", "or"]
    left: Expr
    right: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.left, self.right


Relation: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">=", "in"]


@dataclass(slots=True, unsafe_hash=True)
class Comparison:
    how: Relation
    left: Expr
    right: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.left, self.right


@dataclass(slots=True, unsafe_hash=True)
class Arithmetic:
    """`range` is `left..right`, and runs as a `range`."""

    how: Literal["+", "-", "*", "/", "%", "range"]
    left: Expr
    right: Expr
    line: int = 0  # of an operator that can fail

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.left, self.right


Constant: TypeAlias = Integer | Boolean | Quote
Expr: TypeAlias = (
    Constant
    | ThingName
    | LocalName
    | BuiltIn
    | MemberOf
    | AmountOf
    | Holds
    | RuleCall
    | Loop
    | ListOf
    | Unary
    | Logic
    | Comparison
    | Arithmetic
)

THE_READER = BuiltIn("you")


def read_expression(data: object) -> Expr:
    """Raises `ContentError`, without a place, for what is no expression."""
    read = read_expression
    if isinstance(data, str):
        return ThingName(data)
    if isinstance(data, int):
        return Boolean(data) if isinstance(data, bool) else Integer(data)
    match data:
        case ["value", str(key)]:
            return BuiltIn(key)
        case ["read", str(name)]:
            return AmountOf(name)
        case ["has", holder, thing, int(least)]:
            return Holds(read(holder), read(thing), least)
        case ["local", str(name)]:
            return LocalName(name)
        case ["not" | "negative" | "abs" | "count" | "sum" | "min" | "max" | "label" as how, operand]:
            return Unary(how, read(operand))
        case ["==" | "!=" | "<" | "<=" | ">" | ">=" | "in" as how, left, right]:
            return Comparison(how, read(left), read(right))
        case ["and" | "or" as how, left, right]:
            return Logic(how, read(left), read(right))
        case ["member", str(of), str(key), owner]:
            return MemberOf(of, key, read(owner))
        case ["read", str(name), owner]:
            return AmountOf(name, read(owner))
        case ["rule", str(name), *arguments]:
            return RuleCall(name, tuple(map(read, arguments)))
        case ["+" | "-" | "range" as how, left, right]:
            return Arithmetic(how, read(left), read(right))
        case ["*" | "/" | "%" as how, left, right, int(line)]:
            return Arithmetic(how, read(left), read(right), line)
        case ["all" | "some" | "where" | "each" as how, items, str(local), inner]:
            return Loop(how, read(items), local, read(inner))
        case ["list", *items]:
            return ListOf(tuple(map(read, items)))
        case ["text", str(text)]:
            return Quote(text)
    raise ContentError(f"`{str(data)[:60]}` is no expression", None)


def with_lines(data: Any, moved: Callable[[int], int]) -> Any:
    """What a slot holds in a bundle, with other lines for the operators that keep theirs."""
    match data:
        case ["*" | "/" | "%" as how, left, right, int(line)]:
            return [how, with_lines(left, moved), with_lines(right, moved), moved(line)]
        case list():
            return [with_lines(one, moved) for one in data]
        case dict():
            return {key: with_lines(one, moved) for key, one in data.items()}
    return data


def walk(*expressions: Expr) -> Iterator[Expr]:
    """The expressions and all that stands within them, each before its parts. It does not enter rules."""
    pending = list(reversed(expressions))
    while pending:
        expression = pending.pop()
        yield expression
        pending += reversed(expression.parts)


def substituted(expression: Expr, known: Mapping[str, Expr]) -> Expr:
    """With these in place of its locals. They must hold no local that one of its loops names."""
    if isinstance(expression, LocalName):
        return known.get(expression.name, expression)
    if isinstance(expression, Loop):
        free = {name: one for name, one in known.items() if name != expression.local}
        items, inner = substituted(expression.items, known), substituted(expression.inner, free)
        return Loop(expression.how, items, expression.local, inner)
    return with_parts(expression, [substituted(part, known) for part in expression.parts])


def with_parts(expression: Expr, parts: Sequence[Expr]) -> Expr:
    """The same, with these in place of its `parts`."""
    match expression:
        case Integer() | Boolean() | Quote() | ThingName() | LocalName() | BuiltIn():
            return expression
        case Loop():
            return replace(expression, items=parts[0], inner=parts[1])
        case MemberOf(of, key):
            return MemberOf(of, key, *parts)
        case AmountOf(name):
            return AmountOf(name, *parts)
        case Holds(least=least):
            return Holds(parts[0], parts[1], least)
        case RuleCall(name):
            return RuleCall(name, tuple(parts))
        case ListOf():
            return ListOf(tuple(parts))
        case Unary():
            return replace(expression, operand=parts[0])
        case Logic() | Comparison() | Arithmetic():
            return replace(expression, left=parts[0], right=parts[1])
        case _:
            assert_never(expression)


def things_named(*expressions: Expr) -> Iterator[str]:
    """The things and rules that the expressions name, in the order of the source."""
    return (one.name for one in walk(*expressions) if isinstance(one, ThingName | AmountOf | RuleCall))


def terms(total: Expr, sign: int = 1) -> Iterator[tuple[int, Expr]]:
    """What is added up, each with its sign."""
    if isinstance(total, Arithmetic) and total.how in ("+", "-"):
        yield from terms(total.left, sign)
        yield from terms(total.right, sign if total.how == "+" else -sign)
    else:
        yield sign, total


def conjunction(conditions: Iterable[Expr]) -> Expr:
    return reduce(partial(Logic, "and"), conditions)
