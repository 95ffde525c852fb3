"""Comparisons of how much a player holds, as people say them: `you have at least 3 invoked prizes`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...runtime.kernel.phrasebook import Phrase, Template
from ...runtime.kernel.text import Prose
from ...runtime.language import VOCABULARY
from ...runtime.words.expressions import (
    THE_READER,
    AmountOf,
    Comparison,
    Expr,
    Integer,
    LocalName,
    Loop,
    MemberOf,
    Unary,
)
from .names import PrintedNames
from .phrases import Phrases, cases

_BOUNDS = {
    "==": Phrase("exactly {amount}"),
    ">=": Phrase("at least {amount}"),
    "<=": Phrase("at most {amount}"),
}
# `none of` is for a thing with a name.
_HOLDING = {
    "you": Phrase("you have {what}"),
    "you none": Phrase("you have {what}", context="paper, where {what} is none"),
    "you none of": Phrase("you have no {what}"),
    "one": Phrase("{holder} has {what}"),
    "one none": Phrase("{holder} has {what}", context="paper, where {what} is none"),
    "one none of": Phrase("{holder} has no {what}"),
    "several": Phrase("{some} of {list} each have {what}"),
}


class Holding(NamedTuple):
    owner: Expr
    how: str  # `==`, `>=` or `<=`
    amount: int
    thing: str = ""  # tokens or cards of one name, or else
    member: str = ""  # the key of a player's member that is printed with the cases "none" and "amount"

    @property
    def is_nothing(self) -> bool:
        return self.how == "==" and not self.amount


def as_an_amount(names: PrintedNames, comparison: Comparison, worded: Callable[[Expr], Prose]) -> Prose:
    """Nothing, unless the comparison has one of the shapes that read better so."""

    def say(key: str, holding: Holding, **gaps: Prose) -> Prose:
        variant = (" none of" if holding.thing else " none") * holding.is_nothing
        return names.phrases(_HOLDING[key + variant], what=_what(names, holding), **gaps)

    if holding := _holding(names, comparison):
        return say("you" if holding.owner == THE_READER else "one", holding, holder=worded(holding.owner))
    match with_a_bound(comparison):
        case ("==", Unary("sum", Loop("each", people, local, AmountOf(thing, LocalName(same)))), 0) if (
            same == local and _is_held(names, thing)
        ):
            return names.phrases("none of {list} has {what}", list=worded(people), what=names(thing))
        case (how, Unary("count", Loop("where", people, local, inner)), count) if count > 1:
            holding = _holding(names, inner)
            if holding and holding.owner == LocalName(local) and not holding.is_nothing:
                some = bound_in_words(names.phrases, how, count)
                return say("several", holding, some=some, list=worded(people))
    return ()


def bound_in_words(phrases: Phrases, how: str, amount: int) -> Prose:
    return phrases(_BOUNDS[how], amount=amount)


def with_a_bound(comparison: Expr) -> tuple[str, Expr, int] | None:
    """With `==`, `>=` or `<=`, for something that is a whole number and never negative."""
    match comparison:
        case Comparison("<", left, Integer(1)) | Comparison("<=" | "==", left, Integer(0)):
            return "==", left, 0
        case Comparison(">" | "!=", left, Integer(0)):
            return ">=", left, 1
        case Comparison("==" | ">=" | "<=" as how, left, Integer(amount)) if amount > 0:
            return how, left, amount
        case Comparison(">" | "<" as how, left, Integer(amount)) if amount > 0:
            return f"{how}=", left, amount + (1 if how == ">" else -1)
    return None


def _holding(names: PrintedNames, comparison: Expr) -> Holding | None:
    match with_a_bound(comparison):
        case (how, AmountOf(thing, holder), amount) if _is_held(names, thing):
            return Holding(holder or THE_READER, how, amount, thing=thing)
        case (how, MemberOf("player", key, owner) | Unary("count", MemberOf("player", key, owner)), amount):
            if "amount" in _printed(key):
                return Holding(owner, how, amount, member=key)
    return None


def _is_held(names: PrintedNames, thing: str) -> bool:
    return names.is_tokens(thing) or names.kind(thing) in ("card", "prizes")


def _what(names: PrintedNames, holding: Holding) -> Prose:
    phrases, amount = names.phrases, holding.amount
    if holding.is_nothing:
        return names(holding.thing) if holding.thing else phrases(_printed(holding.member)["none"])
    bound = bound_in_words(phrases, holding.how, amount)
    if holding.thing:
        return phrases("{amount} × {what}", amount=bound, what=names(holding.thing))
    return phrases(_printed(holding.member)["amount"], amount=bound, count=amount)


def _printed(member: str) -> Mapping[str, Template]:
    return cases(VOCABULARY.values_of["player"][member].printed)
