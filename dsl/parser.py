"""Parse one line of code.

Lines differ far more in their names than in their shapes, which are the kinds of their tokens. So Lark parses
each shape once, and its tree becomes a plan for building the terms of any line of that shape.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from lark import Token, Tree, UnexpectedToken

from .diagnostics import CodeError
from .grammar import STRAY, lex, parser
from .syntax_errors import stray_character, unexpected_token
from .tree import Binary, Call, Comma, Dice, Group, Has, Member, Name, Number, Prefixed, String, Term, Terms

LARGEST_NUMBER = 999_999_999
LONGEST_CODE = 100_000

# Each step makes one more value from those at some places. The values begin with `None` and the tokens.
_Plan: TypeAlias = list[tuple[Callable[..., object], list[int]]]


class ParsedCode(NamedTuple):
    """The phrases between a line's colons, and whether a last colon leaves it open for a block."""

    phrases: tuple[Terms, ...]
    open: bool


@lru_cache(maxsize=1 << 14)
def parse_code(code: str, no_dice: frozenset[str] = frozenset()) -> ParsedCode:
    """Raise `CodeError` unless the code fits the grammar. Stories repeat many lines, hence the cache.

    If `d6` is among `no_dice`, then `2d6` is a number and a name.
    """
    if len(code) > LONGEST_CODE:
        raise CodeError("limit", f"a line of code may have {LONGEST_CODE:,} characters", 0, 1, "split it up")
    shape, words = _taken_apart(*lex(code), no_dice) if no_dice else lex(code)
    try:
        plan = _plan(shape)
    except UnexpectedToken as error:
        raise _mistake(code, error.token) from None
    values: list[Any] = [None, *words]
    value_at = values.__getitem__
    for make, places in plan:
        values.append(make(*map(value_at, places)))
    parsed: ParsedCode = values[-1]
    return parsed


def _halves(dice: Name) -> tuple[Name, Name]:
    text, start, end = dice
    at = text.index("d")
    return Name(text[:at], start, start + at), Name(text[at:], start + at, end)


def _taken_apart(
    shape: tuple[str, ...], words: list[Name], no_dice: frozenset[str]
) -> tuple[tuple[str, ...], list[Name]]:
    pairs: list[tuple[str, Name]] = []
    for kind, word in zip(shape, words, strict=True):
        is_apart = kind == "DICE" and _halves(word)[1].text in no_dice
        pairs += zip(("NUMBER", "NAME"), _halves(word), strict=True) if is_apart else [(kind, word)]
    return tuple(kind for kind, _ in pairs), [word for _, word in pairs]


def tokens(code: str) -> list[Token]:
    pairs = zip(*lex(code), strict=True)
    return [Token(kind, text, start, end_pos=end) for kind, (text, start, end) in pairs]


def _mistake(code: str, unexpected: Token) -> CodeError:
    written = tokens(code)
    if unexpected.type == "$END":
        end = Token.new_borrow_pos("$END", "", written[-1]) if written else Token("$END", "")
        return unexpected_token(code, end)
    token = written[unexpected.value - 1]
    return (
        stray_character(code, token.start_pos or 0) if token.type == STRAY else unexpected_token(code, token)
    )


@lru_cache(maxsize=1 << 12)
def _plan(shape: tuple[str, ...]) -> _Plan:
    parsing = parser().parse_interactive("")
    for place, kind in enumerate(shape, 1):
        parsing.feed_token(Token(kind, place))
    tree: Tree[Token] = parsing.feed_token(Token("$END", ""))
    plan: _Plan = []
    places = {id(None): 0}
    for rule in tree.iter_subtrees():
        parts = [one.value if isinstance(one, Token) else places[id(one)] for one in rule.children]
        if rule.data == "name":  # as the token is already
            places[id(rule)] = parts[0]
        else:
            plan.append((_RULES[str(rule.data)], parts))
            places[id(rule)] = len(shape) + len(plan)
    return plan


# What each rule of the grammar makes. A token comes as a `Name`, whatever its kind.


def _line(*parts: Any) -> ParsedCode:
    return ParsedCode(parts[::2], len(parts) % 2 == 0)


def _phrase(*terms: Term) -> Terms:
    return terms


def _comma(token: Name) -> Comma:
    return Comma(token.start, token.end)


def _number(token: Name) -> Number:
    digits, start, end = token
    if len(digits.lstrip("+-")) > len(str(LARGEST_NUMBER)):
        raise CodeError("limit", f"numbers go up to {LARGEST_NUMBER:,}", start, end, "use a smaller one")
    return Number(int(digits), start, end)


def _dice(token: Name) -> Dice:
    amount, die = _halves(token)
    return Dice(_number(amount), die, token.start, token.end)


def _string(token: Name) -> String:
    text, start, end = token
    return String(text[1:-1], start, end)


def _group(opening: Name, terms: Terms, closing: Name) -> Group:
    return Group(terms, opening.start, closing.end)


def _call(name: Name, opening: Name, terms: Terms | None, closing: Name) -> Call:
    return Call(name, terms or (), name.start, closing.end)


def _member(owner: Term, name: Name) -> Member:
    return Member(owner, name, owner.start, name.end)


def _unary(operator: Name, operand: Term) -> Prefixed:
    return Prefixed(operator, operand, operator.start, operand.end)


def _binary(left: Term, operator: Name, right: Term) -> Binary:
    return Binary(operator, left, right, left.start, right.end)


def _quantified(
    quantifier: Name, local: Name, word_in: Name, items: Term, colon: Name, holds: Term
) -> Binary:
    """`all s in segments: condition` is the operator `all` between `s in segments` and the condition."""
    return Binary(quantifier, _binary(local, word_in, items), holds, quantifier.start, holds.end)


def _has(holder: Term, verb: Name, amount: Number | None, thing: Name) -> Has:
    return Has(holder, amount, thing, holder.start, thing.end)


def _has_dice(holder: Term, verb: Name, token: Name) -> Has:
    amount, thing, _, _ = _dice(token)
    return _has(holder, verb, amount, thing)


_MAKERS = (
    _line,
    _phrase,
    _comma,
    _number,
    _dice,
    _string,
    _group,
    _call,
    _member,
    _unary,
    _binary,
    _quantified,
    _has,
    _has_dice,
)
_RULES: dict[str, Callable[..., object]] = {make.__name__.lstrip("_"): make for make in _MAKERS}
