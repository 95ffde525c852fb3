"""The syntax tree.

Terms are placed by offsets within their line's code, so equal lines share their terms.
Only a line knows where in a file it stands.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .diagnostics import CodeError, Diagnostic, Source, Span


class Name(NamedTuple):
    text: str
    start: int
    end: int


class Number(NamedTuple):
    value: int
    start: int
    end: int


class String(NamedTuple):
    raw: str  # between the quotes, with its backslashes
    start: int
    end: int


class Dice(NamedTuple):
    """Such as `2d6`."""

    amount: Number
    die: Name
    start: int
    end: int


class Comma(NamedTuple):
    start: int
    end: int


class Group(NamedTuple):
    """Terms in parentheses."""

    terms: tuple[Term, ...]
    start: int
    end: int


class Call(NamedTuple):
    name: Name
    terms: tuple[Term, ...]
    start: int
    end: int


class Member(NamedTuple):
    owner: Term
    name: Name
    start: int
    end: int


class Prefixed(NamedTuple):
    operator: Name
    operand: Term
    start: int
    end: int


class Binary(NamedTuple):
    operator: Name
    left: Term
    right: Term
    start: int
    end: int


class Has(NamedTuple):
    holder: Term
    amount: Number | None
    thing: Name
    start: int
    end: int


Term: TypeAlias = Name | Number | String | Dice | Comma | Group | Call | Member | Prefixed | Binary | Has
Terms: TypeAlias = tuple[Term, ...]


@dataclass(slots=True, eq=False)
class SourceText:
    """Text that starts at a place in a file, and may run on over several of its lines."""

    source: Source
    number: int
    column: int
    text: str

    def span(self, start: int, end: int) -> Span:
        breaks = self.text.count("\n", 0, start)
        column = start - self.text.rfind("\n", 0, start) if breaks else self.column + start
        length = len(self.text[start:end].partition("\n")[0])
        return Span(self.source, self.number + breaks, column, max(length, 1))

    def diagnose(self, error: CodeError) -> Diagnostic:
        span = self.span(error.start, error.end)
        return Diagnostic(error.code, error.message, span, error.hint, replacement=error.replacement)


@dataclass(slots=True, eq=False)
class Prose(SourceText):
    """What follows a `>`."""

    def span(self, start: int, end: int) -> Span:
        """It has no limit on its length, and no breaks to search for."""
        return Span(self.source, self.number, self.column + start, max(min(end, len(self.text)) - start, 1))


@dataclass(slots=True, eq=False)
class Statement(SourceText):
    """Terms, and after a colon a block: the rest of the line, or the lines indented below.

    A statement without terms could not be parsed, which has been reported.
    """

    terms: Terms
    block: list[Statement | Prose] | None

    @property
    def word(self) -> str:
        """The name that the statement starts with, if it starts with one."""
        return self.terms[0].text if self.terms and type(self.terms[0]) is Name else ""

    @property
    def head(self) -> Span:
        """Where the terms stand."""
        return self.span(self.terms[0].start, self.terms[-1].end)


Block: TypeAlias = list[Statement | Prose]
