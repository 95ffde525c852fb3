"""Parse one line of code with Lark."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from .diagnostics import CodeError
from .syntax_errors import stray_character, unexpected_token
from .tree import Binary, Call, Comma, Group, Has, Member, Name, Number, Prefixed, String, Terms

LARGEST_NUMBER = 999_999_999
LONGEST_CODE = 100_000


class ParsedCode(NamedTuple):
    """The phrases between a line's colons, and whether a last colon leaves it open for a block."""

    phrases: tuple[Terms, ...]
    open: bool


@lru_cache(maxsize=1 << 14)
def parse_code(code: str) -> ParsedCode:
    """Raise `CodeError` unless the code fits the grammar. Stories repeat many lines, hence the cache."""
    if len(code) > LONGEST_CODE:
        raise CodeError("limit", f"a line of code may have {LONGEST_CODE:,} characters", 0, 1, "split it up")
    try:
        phrases: ParsedCode = _lark().parse(code)  # type: ignore[assignment]
    except UnexpectedCharacters as error:
        raise stray_character(code, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise unexpected_token(code, error.token) from None
    return phrases


def tokens(code: str) -> list[Token]:
    """The tokens of code that fits the grammar."""
    return _lark().parse_interactive(code).exhaust_lexer()  # `lex` would build a new lexer each time


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="line", parser="lalr", lexer="basic", transformer=_Builder())


def _name(token: Any) -> Name:
    return Name(token.value, token.start_pos, token.end_pos)


class _Builder(Transformer[Token, ParsedCode]):
    """Builds terms as the parser reduces, with no Lark tree in between."""

    def line(self, parts: list[Any]) -> ParsedCode:
        return ParsedCode(tuple(parts[::2]), len(parts) % 2 == 0)

    def phrase(self, terms: list[Any]) -> Terms:
        return tuple(terms)

    def comma(self, parts: list[Any]) -> Comma:
        return Comma(parts[0].start_pos, parts[0].end_pos)

    def name(self, parts: list[Any]) -> Name:
        return _name(parts[0])

    def number(self, parts: list[Any]) -> Number:
        digits, start, end = _name(parts[0])
        if len(digits.lstrip("+-")) > len(str(LARGEST_NUMBER)):
            raise CodeError("limit", f"numbers go up to {LARGEST_NUMBER:,}", start, end, "use a smaller one")
        return Number(int(digits), start, end)

    def string(self, parts: list[Any]) -> String:
        text, start, end = _name(parts[0])
        return String(text[1:-1], start, end)

    def group(self, parts: list[Any]) -> Group:
        opening, terms, closing = parts
        return Group(terms, opening.start_pos, closing.end_pos)

    def call(self, parts: list[Any]) -> Call:
        name, _, terms, closing = parts
        return Call(_name(name), terms or (), name.start_pos, closing.end_pos)

    def member(self, parts: list[Any]) -> Member:
        owner, name = parts
        return Member(owner, name, owner.start, name.end)

    def unary(self, parts: list[Any]) -> Prefixed:
        operator, operand = parts
        return Prefixed(_name(operator), operand, operator.start_pos, operand.end)

    def binary(self, parts: list[Any]) -> Binary:
        left, operator, right = parts
        return Binary(_name(operator), left, right, left.start, right.end)

    def quantified(self, parts: list[Any]) -> Binary:
        """`all s in segments: condition` is the operator `all` between `s in segments` and the condition."""
        quantifier, local, word_in, items, _, condition = parts
        members = self.binary([local, word_in, items])
        return Binary(_name(quantifier), members, condition, quantifier.start_pos, condition.end)

    def has(self, parts: list[Any]) -> Has:
        holder, _, amount, thing = parts
        return Has(holder, amount, thing, holder.start, thing.end)
