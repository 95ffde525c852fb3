"""Dice, as people speak of them: `the roll shows no skull`, `one d6 for each point of your wits`."""

from collections.abc import Callable
from typing import NamedTuple

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import Prose
from ...runtime.words.expressions import (
    THE_READER,
    AmountOf,
    Arithmetic,
    Comparison,
    Expr,
    Integer,
    LocalName,
    Loop,
    Quote,
    Unary,
    walk,
)
from ...runtime.words.slots import INLINE_ROLL, SUM_ROLLED
from .amounts import bound_in_words, with_a_bound
from .locals import is_unnamed, local
from .names import PrintedNames
from .pieces import plain

Worder = Callable[[Expr], Prose]

_IF_HELD = Phrase("{amount} if you have {what}")
_MORE_OR_FEWER = {
    ">": Phrase("{roll} shows more {left} than {right} symbols"),
    "<": Phrase("{roll} shows fewer {left} than {right} symbols"),
}


class Showing(NamedTuple):
    """How many of a symbol a roll shows."""

    roll: str
    symbol: str


def showing(expression: Expr) -> Showing | None:
    match expression:
        case Unary("count", Loop("where", LocalName(roll), name, Comparison(right=Quote(symbol)))):
            return Showing(roll, symbol) if "#symbol" in name else None
    return None


def times(expression: Expr) -> tuple[int, Expr]:
    """A written factor, and the rest."""
    match expression:
        case Arithmetic("*", Integer(factor), rest) | Arithmetic("*", rest, Integer(factor)) if factor > 0:
            return factor, rest
    return 1, expression


def rolls_first(expression: Expr) -> bool:
    """Whether it is dice within a line, or a sum that begins with them."""
    while isinstance(expression, Arithmetic) and expression.how in ("+", "-"):
        expression = expression.left
    return _is_inline(expression)


def has_inline_dice(expression: Expr) -> bool:
    return any(map(_is_inline, walk(expression)))


def _is_inline(expression: Expr) -> bool:
    return isinstance(expression, LocalName) and expression.name.startswith(INLINE_ROLL)


class Rolls:
    """Each gives nothing, unless the expression has a shape that reads better so."""

    def __init__(self, names: PrintedNames, worded: Worder) -> None:
        self._names, self._phrases, self._worded = names, names.phrases, worded

    def name(self, roll: str) -> Prose:
        return self._phrases("the roll") if is_unnamed(roll) or roll == SUM_ROLLED else local(roll)

    def number(self, shown: Showing) -> Prose:
        what = self._symbol(shown)
        if is_unnamed(shown.roll):
            return self._phrases("the number of {what} symbols rolled", what=what)
        return self._phrases("the number of {what} symbols in {roll}", what=what, roll=local(shown.roll))

    def compared(self, comparison: Comparison) -> Prose:
        left, right = showing(comparison.left), showing(comparison.right)
        if left and right and left.roll == right.roll and comparison.how in _MORE_OR_FEWER:
            gaps = {"left": self._symbol(left), "right": self._symbol(right)}
            return self._phrases(_MORE_OR_FEWER[comparison.how], roll=self.name(left.roll), **gaps)
        if not (left and (bound := with_a_bound(comparison))):
            return ()
        (how, _, amount), gaps = bound, {"roll": self.name(left.roll), "what": self._symbol(left)}
        if (how, amount) == ("==", 0):
            return self._phrases("{roll} shows no {what}", **gaps)
        so_many = bound_in_words(self._phrases, how, amount)
        return self._phrases("{roll} shows {amount} × {what}", amount=so_many, **gaps)

    def for_each(self, shown: Showing, amount: Prose) -> Prose:
        what = self._symbol(shown)
        if is_unnamed(shown.roll):
            return self._phrases("{amount} for each {what} rolled", amount=amount, what=what)
        return self._phrases(
            "{amount} for each {what} in {roll}", amount=amount, what=what, roll=local(shown.roll)
        )

    def pool(self, die: Prose, count: Expr, most: Integer | None) -> Prose:
        """For a score, with whatever is added to it."""
        extras = list[Prose]()
        while isinstance(count, Arithmetic) and count.how == "+" and (extra := self._more(count.right)):
            count, extras = count.left, [extra, *extras]
        if not (isinstance(count, AmountOf) and self._has_points(count.name)):
            return ()
        gaps = {"extras": self._phrases.listed(extras)} if extras else {}
        gaps |= {"most": self._worded(most)} if most else {}
        return self._phrases(
            "one {die} for each point of {score}[, and {extras}][, but at most {most}]",
            die=die,
            score=self._worded(count),
            **gaps,
        )

    def if_held(self, expression: Expr, template: Phrase = _IF_HELD) -> Prose:
        """`2 * you.club`, where there is only one club."""
        match times(expression):
            case factor, AmountOf(name, owner) if owner in (None, THE_READER) and self._is_unique(name):
                return self._phrases(template, amount=factor, what=self._names(name))
        return ()

    def _more(self, expression: Expr) -> Prose:
        if isinstance(expression, Integer) and expression.value > 0:
            return self._phrases("{amount} more", amount=expression.value)
        return self.if_held(expression, Phrase("{amount} more if you have {what}"))

    def _has_points(self, name: str) -> bool:
        """It is a score that is never below 0."""
        thing, declared = self._names.things[name], self._names.declared
        owners = (*declared["host"], *declared["item"], *declared["character"])
        lowest = min([getattr(thing, "low", 0), *(one.scores("attributes").get(name, 0) for one in owners)])
        return lowest >= 0 and not thing.kind.fits(["holdable"])

    def _is_unique(self, name: str) -> bool:
        return (
            self._names.kind(name) in ("item", "mystery") and self._names.nodes[name].number("copies", 1) == 1
        )

    def _symbol(self, shown: Showing) -> Prose:
        return plain(self._names.symbol(shown.symbol), "name")
