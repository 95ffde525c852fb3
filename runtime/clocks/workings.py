"""How a writer's expression came to its value: the numbers in a sum, and those that a rule compared."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from ..kernel.errors import ContentError
from ..kernel.state import State
from ..words.closures import ExpressionLinker
from ..words.expressions import (
    AmountOf,
    Arithmetic,
    Comparison,
    Expr,
    LocalName,
    Logic,
    Loop,
    MemberOf,
    RuleCall,
    Unary,
    conjunction,
    walk,
)
from ..words.fields import conditions_of
from ..words.operators import label
from .reads import SEGMENT
from .sheets import ALOUD

_Known: TypeAlias = Mapping[str, object]  # the values of the locals

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "%": "mod"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}
_RELATIONS = {"<": "<≥", ">=": "≥<", ">": ">≤", "<=": "≤>"}  # if it holds, and if not


class Workings:
    """It links each part of an expression by itself, which is slow: for what a player reads, not for play."""

    def __init__(self, link: ExpressionLinker, state: State) -> None:
        self.state = state
        self._link = ExpressionLinker(link.vocabulary)
        self._link.content, self._link.nodes = link.content, link.nodes

    def sum(self, expression: Expr) -> str:
        """As in `12 + 5 = 17`."""
        total = str(self._value(expression, {}))
        with suppress(ContentError):
            if not self._is_secret(expression) and (parts := self._term(expression, {})) != total:
                return f"{parts} = {total}"
        return total

    def comparisons(self, condition: Expr) -> str:
        """Those that decide it, each as it truly stands: `17 < 20` where it asks for 20 or more."""
        return "; ".join(dict.fromkeys(self._deciding(condition, {})))

    def _value(self, expression: Expr, known: _Known) -> Any:
        self._link.locals = tuple(known)
        return self._link.getter(expression)(self.state, (*ALOUD, *known.values()))

    def _is_secret(self, expression: Expr) -> bool:
        """Players see a counter only if it has a title."""
        things = self.state.content.things
        return any(isinstance(one, AmountOf) and not things[one.name].title for one in walk(expression))

    def _deciding(self, condition: Expr, known: _Known, wanted: bool | None = None) -> Iterator[str]:
        """Nothing, unless the condition comes out as `wanted`."""
        with suppress(ContentError):  # as in a part that the rule itself never came to
            holds = bool(self._value(condition, known))
            match condition:
                case _ if wanted not in (None, holds):
                    pass
                case Logic():
                    for part in condition.parts:
                        yield from self._deciding(part, known, holds)
                case Unary("not", inner):
                    yield from self._deciding(inner, known)
                case RuleCall(name, arguments) if not self._is_secret(condition):
                    rule, values = self._link.nodes[name], [self._value(one, known) for one in arguments]
                    given = dict(zip(rule.parameters, values, strict=True))
                    yield from self._deciding(conjunction(conditions_of(rule)), given)
                case Loop(how) if holds == (how == "some"):
                    yield self._example(condition, known, holds)
                case Comparison() if not self._is_secret(condition):
                    yield self._compared(condition, known, holds)

    def _example(self, loop: Loop, known: _Known, holds: bool) -> str:
        """The first member that settles an `all` or a `some`."""
        cases = ({**known, loop.local: item} for item in self._value(loop.items, known))
        case = next(one for one in cases if bool(self._value(loop.inner, one)) == holds)
        name, compared = self._named(loop, case[loop.local]), "; ".join(self._deciding(loop.inner, case))
        return f"{name}: {compared}" if compared else name

    def _named(self, loop: Loop, item: object) -> str:
        """A segment runs as its number, so only what the loop asks of it tells it from one."""
        asked = (one for one in walk(loop.inner) if isinstance(one, MemberOf))
        is_segment = any(one.of == SEGMENT and one.owner == LocalName(loop.local) for one in asked)
        return self.state.tr("segment {}", item) if is_segment else label(self.state, item)

    def _compared(self, comparison: Comparison, known: _Known, holds: bool) -> str:
        left, right = (self._term(side, known) for side in comparison.parts)
        if comparison.how in ("==", "!="):
            if left == right:
                return self.state.tr("found {}", left)
            is_equal = holds == (comparison.how == "==")
            return f"{left} = {right}" if is_equal else self.state.tr("{}, not {}", left, right)
        if comparison.how != "in":
            return f"{left} {_RELATIONS[comparison.how][not holds]} {right}"
        if isinstance(self._value(comparison.right, known), range):
            return self.state.tr("{} is within {}" if holds else "{} is not within {}", left, right)
        return self.state.tr("{} is among {}" if holds else "{} is not among {}", left, right)

    def _term(self, expression: Expr, known: _Known) -> str:
        match expression:
            case Arithmetic(how, left, right) if how in _SIGNS:
                before = self._operand(left, known, _BINDING[how])
                return f"{before} {_SIGNS[how]} {self._operand(right, known, _BINDING[how] + 1)}"
            case Unary("abs", inner):
                return f"|{self._term(inner, known)}|"
            case Unary("count", Loop("where") as chosen) if members := self._value(chosen, known):
                return f"{len(members)} ({', '.join(self._named(chosen, one) for one in members)})"
        return label(self.state, self._value(expression, known))

    def _operand(self, expression: Expr, known: _Known, binding: int) -> str:
        term = self._term(expression, known)
        return (
            f"({term})" if isinstance(expression, Arithmetic) and _BINDING[expression.how] < binding else term
        )
