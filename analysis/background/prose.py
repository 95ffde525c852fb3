"""Tell what is only there to be read from what can decide a game."""

from collections.abc import Iterable
from typing import Any

from ...runtime.common.lots import PickAtRandom
from ...runtime.common.questions import Option, Pick
from ...runtime.language import VOCABULARY
from ...runtime.missions.rules import SYSTEM
from ...runtime.words.expressions import (
    AmountOf,
    Arithmetic,
    BuiltIn,
    Expr,
    Integer,
    ListOf,
    Loop,
    MemberOf,
    Quote,
    RuleCall,
    ThingName,
    Unary,
    read_expression,
    walk,
)
from ...runtime.words.fields import Node
from ...runtime.words.linker import Linker
from ...runtime.words.nodes import TypedNode
from ...runtime.words.slots import LIST_OF, NUMBER
from ...runtime.words.vocabulary import Value

_can_fail = Linker(VOCABULARY).can_fail


def names_a_move(node: TypedNode) -> bool:
    """Its text is no mere prose: replays hold it, and of two that read alike only one can be picked."""
    return node.word.make is Option


def fallible_pieces(wording: Any) -> list[Node]:
    """All of a text that may stop play, in its order."""
    kept = []
    for piece in () if isinstance(wording, str) else wording:
        if "forms" in piece:
            forms = [fallible_pieces(form) for form in piece["forms"]]
            if any(forms) or any(map(_may_stop_play, piece["counts"])):
                kept.append({"counts": piece["counts"], "picks": piece["picks"], "forms": forms})
        elif "value" in piece and _may_stop_play(piece["value"]):
            kept.append({"value": piece["value"]})
    return kept


def _may_stop_play(data: object) -> bool:
    """A rule, or a value that needs a context, runs code that stands elsewhere. Either is taken to."""
    expression = read_expression(data)
    return any(
        isinstance(one, RuleCall) or ((value := _value_of(one)) and value.where) for one in walk(expression)
    ) or _can_fail(expression, SYSTEM)


def titles_can_decide(nodes: Iterable[TypedNode]) -> bool:
    """Whether a thing's title may come to stand in a move, as in `option "Drop {thing}"`."""
    for node in nodes:
        if names_a_move(node) and any(_has_plurals(node.data[key]) for key, _ in node.slots()):
            return True
        if node.word.make in (Pick, PickAtRandom) and not _is_flat(read_expression(node.data["list"])):
            return True
        for one in walk(*node.expressions(shown=names_a_move(node))):
            if isinstance(one, Unary) and one.how == "label" and not _is_of_numbers(one.operand):
                return True
    return False


def _has_plurals(data: object) -> bool:
    return isinstance(data, list) and any(isinstance(piece, dict) and "forms" in piece for piece in data)


def _is_flat(items: Expr) -> bool:
    """A list within a list is picked by the titles of its members."""
    match items:
        case Loop("where"):
            return _is_flat(items.items)
        case ListOf():
            return all(isinstance(one, ThingName | Quote) or _is_of_numbers(one) for one in items.items)
    value = _value_of(items)
    return not value.type.startswith(2 * LIST_OF) if value else isinstance(items, Arithmetic)


def _is_of_numbers(expression: Expr) -> bool:
    value = _value_of(expression)
    return value.type == NUMBER if value else isinstance(expression, Integer | Arithmetic | AmountOf | Unary)


def _value_of(expression: Expr) -> Value | None:
    match expression:
        case BuiltIn(key):
            return VOCABULARY.values_of[""][key]
        case MemberOf(of, key):
            return VOCABULARY.values_of[of][key]
    return None
