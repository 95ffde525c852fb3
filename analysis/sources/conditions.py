"""Conditions as formulas over how much there is of each thing, through rules and their arguments."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple, assert_never

from ...runtime.common.counters import Counter
from ...runtime.kernel.things import Thing
from ...runtime.missions.items import Item
from ...runtime.words.expressions import (
    THE_READER,
    AmountOf,
    Arithmetic,
    Boolean,
    BuiltIn,
    Comparison,
    Expr,
    Holds,
    Integer,
    ListOf,
    LocalName,
    Logic,
    Loop,
    MemberOf,
    Quote,
    RuleCall,
    ThingName,
    Unary,
    substituted,
    things_named,
    walk,
)
from ...runtime.words.fields import conditions_of
from ...runtime.words.nodes import TypedNode
from ...runtime.words.operators import FUNCTIONS
from ...runtime.words.slots import TRUTH
from .needs import ALWAYS, AllOf, AtLeast, Formula, Not, Quantity, any_of, needs_of

# Past these, an argument is known only by the things that it names. Calls can double at every step.
_MOST_CALLS = 100  # of one routine or rule, with different arguments
_LARGEST_ARGUMENT = 60  # terms

_NEVER = Not(ALWAYS)


class Occasion(NamedTuple):
    """When a condition is read, and for whom. Readings agree only where these do."""

    time: Hashable = None
    reader: Hashable = None


class Conditions:
    """The expressions that it is given hold no locals but those from `unknown`."""

    def __init__(self, things: Mapping[str, Thing], declared: Mapping[str, TypedNode]) -> None:
        self.things = things
        self.declared = declared
        self._numbers = {name: number for number, name in enumerate(things)}
        self._stands_for: dict[str, tuple[str, ...]] = {}
        self._calls: dict[str, set[tuple[Expr, ...]]] = defaultdict(set)
        self._rules: dict[Hashable, Formula] = {}

    def unknown(self, key: Hashable, things: Iterable[str] = ()) -> LocalName:
        """A value that only play decides. It may be one of these things, or follow from them."""
        names = tuple(dict.fromkeys(things))
        local = LocalName(repr((key, names)))
        self._stands_for[local.name] = names
        return local

    def candidates(self, expression: Expr) -> list[str]:
        """The things that it may be, or that the list may hold, as far as they are named."""
        match expression:
            case ThingName(name):
                return [name]
            case LocalName(name):
                return list(self._stands_for.get(name, ()))
            case Loop("where", items):
                return self.candidates(items)
            case ListOf(items):
                return [name for item in items for name in self.candidates(item)]
        return []

    def bound(self, callee: TypedNode, arguments: Sequence[Expr]) -> dict[str, Expr]:
        """What stands for each parameter."""
        calls = self._calls[callee.name]
        is_small = not any(islice(walk(*arguments), _LARGEST_ARGUMENT, None))
        if is_small and (len(calls) < _MOST_CALLS or tuple(arguments) in calls):
            calls.add(tuple(arguments))
            return dict(zip(callee.parameters, arguments, strict=True))
        return {
            name: one
            if isinstance(one, ThingName | Boolean)
            else self.unknown(name, sorted(self._named(one)))
            for name, one in zip(callee.parameters, arguments, strict=True)
        }

    def there_is(self, thing: str, least: int, occasion: Occasion) -> Formula:
        return self._at_least(AmountOf(thing), least, occasion)

    def formula(self, condition: Expr, occasion: Occasion) -> Formula:
        match condition:
            case Boolean(value):
                return ALWAYS if value else _NEVER
            case Unary("not", inner):
                return Not(self.formula(inner, occasion))
            case Logic(how, left, right):
                sides = self.formula(left, occasion), self.formula(right, occasion)
                return AllOf(sides) if how == "and" else any_of(sides)
            case RuleCall(name, arguments):
                return self._rule(self.declared[name], arguments, occasion)
            case Holds(holder, ThingName(name), least):
                return self._at_least(AmountOf(name, holder), least, occasion)
            case Loop("all" | "some"):
                return self._quantified(condition, occasion)
            case Comparison():
                return self._compared(condition, occasion)
        quantity = self._quantity(condition, occasion)._replace(low=0, high=1)
        return AtLeast(self._variable(condition, occasion), quantity, 1)

    def has_members(self, items: Expr, occasion: Occasion) -> Formula:
        is_full = isinstance(items, ListOf | BuiltIn | Arithmetic)  # such as `party`, or a range
        return ALWAYS if is_full else self._at_least(Unary("count", items), 1, occasion)

    def _rule(self, rule: TypedNode, arguments: Sequence[Expr], occasion: Occasion) -> Formula:
        known = self.bound(rule, arguments)
        if (key := (rule.name, occasion, *known.values())) not in self._rules:
            self._rules[key] = ALWAYS  # a bundle that never met the compiler may hold a cycle
            conditions = (substituted(one, known) for one in conditions_of(rule))
            self._rules[key] = AllOf(tuple(self.formula(one, occasion) for one in conditions))
        return self._rules[key]

    def _quantified(self, loop: Loop, occasion: Occasion) -> Formula:
        """Unless the list is written out, one member stands for all."""
        if isinstance(loop.items, ListOf) and not any(isinstance(one, Loop) for one in walk(loop.inner)):
            inners = [substituted(loop.inner, {loop.local: item}) for item in loop.items.items]
        else:
            inners = [self._for_any_member(loop)]
        cases = tuple(self.formula(inner, occasion) for inner in inners)
        filled = self.has_members(loop.items, occasion)
        return any_of([Not(filled), AllOf(cases)]) if loop.how == "all" else AllOf((filled, any_of(cases)))

    def _for_any_member(self, loop: Loop) -> Expr:
        return substituted(loop.inner, {loop.local: self.unknown(hash(loop), self.candidates(loop.items))})

    def _compared(self, comparison: Comparison, occasion: Occasion) -> Formula:
        left, right = comparison.parts
        match comparison.how:
            case "==":
                return self._equal(left, right, occasion)
            case "!=":
                return Not(self._equal(left, right, occasion))
            case ">=" | "<":
                enough = self._no_less(left, right, occasion)
                return enough if comparison.how == ">=" else Not(enough)
            case "<=" | ">":
                within = self._no_less(right, left, occasion)
                return within if comparison.how == "<=" else Not(within)
            case "in":
                return self._among(left, right, occasion)
            case _:
                assert_never(comparison.how)

    def _among(self, item: Expr, items: Expr, occasion: Occasion) -> Formula:
        match item, items:
            case _, ListOf(options):
                return any_of(self._equal(item, option, occasion) for option in options)
            case _, Arithmetic("range", low, high):
                return AllOf((self._no_less(item, low, occasion), self._no_less(high, item, occasion)))
            case ThingName(name), MemberOf(owner=owner) if self._is_holdable(name):  # `key in you.items`
                return self._at_least(AmountOf(name, owner), 1, occasion)
        whole = Comparison("in", item, items)
        return AtLeast(self._variable(whole, occasion), self._unclear(whole)._replace(low=0, high=1), 1)

    def _equal(self, left: Expr, right: Expr, occasion: Occasion) -> Formula:
        match left, right:
            case ThingName(), ThingName():
                return ALWAYS if left == right else _NEVER
            case (other, ThingName(name)) | (ThingName(name), other):
                return self._is(other, name, occasion)
        if self._is_truth(left) or self._is_truth(right):
            first, second = self.formula(left, occasion), self.formula(right, occasion)
            return any_of([AllOf((first, second)), AllOf((Not(first), Not(second)))])
        return AllOf((self._no_less(left, right, occasion), self._no_less(right, left, occasion)))

    def _is(self, expression: Expr, name: str, occasion: Occasion) -> Formula:
        """Things are told apart by their numbers, so that nobody is taken for two at once."""
        named = frozenset([name])
        if isinstance(expression, LocalName) and self._is_holdable(name) and not self.candidates(expression):
            return AtLeast((expression, name), Quantity(0, 1, named), 1)  # one of what somebody holds
        variable, number = self._variable(expression, occasion), self._numbers[name]
        quantity = Quantity(rises_with=named, falls_with=named)
        if isinstance(expression, LocalName):  # a choice between things asks for none of them
            quantity = Quantity()
        return AllOf((AtLeast(variable, quantity, number), Not(AtLeast(variable, quantity, number + 1))))

    def _no_less(self, left: Expr, right: Expr, occasion: Occasion) -> Formula:
        first, second = self._quantity(left, occasion), self._quantity(right, occasion)
        if second.low == second.high:
            return AtLeast(self._variable(left, occasion), first, second.low)
        if first.low == first.high:
            return Not(AtLeast(self._variable(right, occasion), second, first.low + 1))
        if repr(left) > repr(right):  # one variable serves both ways round
            return Not(self._at_least(Arithmetic("-", right, left), 1, occasion))
        return self._at_least(Arithmetic("-", left, right), 0, occasion)

    def _at_least(self, number: Expr, least: int, occasion: Occasion) -> Formula:
        return AtLeast(self._variable(number, occasion), self._quantity(number, occasion), least)

    def _variable(self, expression: Expr, occasion: Occasion) -> Hashable:
        if isinstance(expression, AmountOf) and expression.owner is None:
            expression = AmountOf(expression.name, THE_READER)
        return expression, occasion.reader if expression == THE_READER else occasion

    # Numbers

    def _quantity(self, number: Expr, occasion: Occasion) -> Quantity:
        match number:
            case Integer(value):
                return Quantity(value, value)
            case AmountOf(name) | MemberOf(owner=ThingName(name)) if self._is_amount(number, name):
                return Quantity(*_limits(self.things[name]), frozenset([name]), amount_of=name)
            case Holds(thing=thing):
                return Quantity(0, 1, frozenset(self.candidates(thing)))
            case Unary("negative", operand):
                return _scaled(self._quantity(operand, occasion), -1)
            case Unary("count", items):
                return self._size(items, occasion)
            case Unary("sum" | "max" | "min" as how, items):
                return self._gathered(how, items, occasion)
            case Arithmetic("+" | "-" | "*" | "/" as how, left, right):
                return _combined(how, self._quantity(left, occasion), self._quantity(right, occasion))
        return self._unclear(number)

    def _size(self, items: Expr, occasion: Occasion) -> Quantity:
        match items:
            case ListOf(members):
                return Quantity(len(members), len(members))
            case Loop("each", inner_items):
                return self._size(inner_items, occasion)
            case Loop("where", inner_items):
                size, kept = (
                    self._size(inner_items, occasion),
                    self.formula(self._for_any_member(items), occasion),
                )
                needs = needs_of(kept)
                return Quantity(0, size.high, size.rises_with | needs.helps, size.falls_with | needs.hinders)
        return self._unclear(items)._replace(low=0)

    def _gathered(self, how: str, items: Expr, occasion: Occasion) -> Quantity:
        """The sum, the greatest or the least of a list."""
        match items:
            case ListOf(members):
                parts = [self._quantity(member, occasion) for member in members]
                gather = FUNCTIONS[how]
                low, high = gather([one.low for one in parts]), gather([one.high for one in parts])
                return _following(parts)._replace(low=low, high=high)
            case Loop("each", owners):
                each, size = (
                    self._quantity(self._for_any_member(items), occasion),
                    self._size(owners, occasion),
                )
                if each.low >= 0 and how != "min":
                    is_plain = not (size.rises_with or size.falls_with)
                    return _following([each, size])._replace(low=0, amount_of=each.amount_of * is_plain)
                return _following([each, size, _scaled(size, -1)])._replace(low=0 if each.low >= 0 else -inf)
        return self._unclear(items)

    def _unclear(self, expression: Expr) -> Quantity:
        names = self._named(expression)
        return Quantity(rises_with=names, falls_with=names)

    def _named(self, expression: Expr) -> frozenset[str]:
        """The things that it reads, in its rules too."""
        names = dict.fromkeys(things_named(expression))
        for local in walk(expression):
            names |= dict.fromkeys(self.candidates(local) if isinstance(local, LocalName) else ())
        found = list(names)
        for name in found:  # which grow meanwhile
            inner = things_named(*conditions_of(self.declared[name])) if name in self.declared else ()
            found += [one for one in dict.fromkeys(inner) if one not in found]
        return frozenset(name for name in found if self.things[name].kind.name != "rule")

    def _is_amount(self, number: Expr, name: str) -> bool:
        """What is asked of something that must first be given, as in `hall.on_map`, asks whether it was."""
        return isinstance(number, AmountOf) or bool(self.things[name].kind.never_given)

    def _is_holdable(self, name: str) -> bool:
        return self.things[name].kind.fits(["holdable"])

    def _is_truth(self, expression: Expr) -> bool:
        match expression:
            case Boolean() | Logic() | Comparison() | Holds() | RuleCall():
                return True
            case Unary(how) | Loop(how):
                return how in ("not", "all", "some")
            case AmountOf(name):
                return self.things[name].kind.value_type == TRUTH
            case (
                Integer()
                | Quote()
                | ThingName()
                | LocalName()
                | BuiltIn()
                | MemberOf()
                | ListOf()
                | Arithmetic()
            ):
                return False
            case _:
                assert_never(expression)


def _limits(thing: Thing) -> tuple[float, float]:
    if isinstance(thing, Counter):
        return thing.low, thing.high
    is_counted = thing.kind.never_given or thing.kind.fits(["holdable", "resource"])
    return 0 if is_counted else -inf, thing.copies if isinstance(thing, Item) else inf


def _following(parts: Sequence[Quantity]) -> Quantity:
    """A number that rises when one of these does."""
    rising = frozenset[str]().union(*(one.rises_with for one in parts))
    return Quantity(rises_with=rising, falls_with=frozenset[str]().union(*(one.falls_with for one in parts)))


def _scaled(number: Quantity, factor: float) -> Quantity:
    if not factor:
        return Quantity(0, 0)
    low, high = sorted([number.low * factor, number.high * factor])
    if factor < 0:
        return Quantity(low, high, number.falls_with, number.rises_with)
    return Quantity(low, high, number.rises_with, number.falls_with)


def _combined(how: str, left: Quantity, right: Quantity) -> Quantity:
    if how in ("+", "-"):
        right = right if how == "+" else _scaled(right, -1)
        return _following([left, right])._replace(low=left.low + right.low, high=left.high + right.high)
    for number, factor in (left, right), (right, left):
        if how == "*" and factor.low == factor.high:
            return _scaled(number, factor.low)
    if how == "/" and right.low == right.high > 0:
        return _following([left])._replace(low=0 if left.low >= 0 else -inf)
    if left.low >= 0 and right.low >= 0:
        return _following([left, right if how == "*" else _scaled(right, -1)])._replace(low=0)
    return _following([left, right, _scaled(left, -1), _scaled(right, -1)])
