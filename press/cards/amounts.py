"""Comparisons of how much a player holds, as people say them: `you have at least 3 invoked prizes`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...runtime.kernel.text import Prose
from .names import Names

YOU = ["value", "you"]


class Holding(NamedTuple):
    owner: Any  # as an expression
    how: str  # `==`, `>=` or `<=`
    amount: int
    thing: str = ""  # tokens or cards of one name, or else
    member: str = ""  # a player's member that has phrases of its own

    @property
    def is_nothing(self) -> bool:
        return self.how == "==" and not self.amount


def as_an_amount(names: Names, comparison: list[Any], worded: Callable[[Any], Prose]) -> Prose:
    """Nothing, unless the comparison has one of the shapes that read better so."""

    def say(key: str, holding: Holding, **gaps: Prose) -> Prose:
        variant = (" none of" if holding.thing else " none") * holding.is_nothing
        return names.phrases(f"amounts.{key}{variant}", what=_what(names, holding), **gaps)

    if holding := _holding(names, comparison):
        return say("you" if holding.owner == YOU else "one", holding, holder=worded(holding.owner))
    match _bounded(comparison):
        case ("==", ["sum", ["each", people, local, ["read", thing, ["local", same]]]], 0) if (
            same == local and _is_held(names, thing)
        ):
            return names.phrases("amounts.nobody", list=worded(people), what=names(thing))
        case (how, ["count", ["where", people, local, inner]], count) if count > 1:
            holding = _holding(names, inner)
            if holding and holding.owner == ["local", local] and not holding.is_nothing:
                some = names.phrases(f"amounts.{how}", amount=count)
                return say("several", holding, some=some, list=worded(people))
    return ()


def _bounded(comparison: Any) -> tuple[str, Any, int] | None:
    """With `==`, `>=` or `<=`, for something that is a whole number and never negative."""
    match comparison:
        case ["<", left, 1] | ["<=" | "==", left, 0]:
            return "==", left, 0
        case [">" | "!=", left, 0]:
            return ">=", left, 1
        case ["==" | ">=" | "<=" as how, left, int(amount)] if amount > 0:
            return how, left, amount
        case [">" | "<" as how, left, int(amount)] if amount > 0:
            return f"{how}=", left, amount + (1 if how == ">" else -1)
    return None


def _holding(names: Names, comparison: Any) -> Holding | None:
    match _bounded(comparison):
        case (how, ["read", thing, *owner], amount) if _is_held(names, thing):
            return Holding(owner[0] if owner else YOU, how, amount, thing=thing)
        case (how, ["member", "player", key, owner] | ["count", ["member", "player", key, owner]], amount):
            if names.phrases.first("amounts", f"no {(member := key.partition(' in ')[0])}"):
                return Holding(owner, how, amount, member=member)
    return None


def _is_held(names: Names, thing: str) -> bool:
    return names.is_tokens(thing) or names.kind(thing) in ("card", "prizes")


def _what(names: Names, holding: Holding) -> Prose:
    phrases, amount = names.phrases, holding.amount
    if holding.is_nothing:
        return names(holding.thing) if holding.thing else phrases(f"amounts.no {holding.member}")
    bound = phrases(f"amounts.{holding.how}", amount=amount)
    if holding.thing:
        return phrases("grammar.copies", amount=bound, what=names(holding.thing))
    return phrases(f"amounts.{'one' if amount == 1 else 'several'} {holding.member}", amount=bound)
