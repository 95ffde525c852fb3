"""Places in source files, and what there is to say about them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple


@dataclass(frozen=True, eq=False)
class Source:
    """One file's text, under its name within the project."""

    name: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`, which also breaks at characters that editors keep within a line.
        return self.text.split("\n")


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1."""

    source: Source
    line: int
    column: int = 1
    length: int = 1


class Note(NamedTuple):
    """A second place that a diagnostic points to."""

    span: Span
    text: str


@dataclass(frozen=True)
class Diagnostic:
    """One mistake, or one doubt."""

    code: str
    message: str
    span: Span
    hint: str = ""
    notes: tuple[Note, ...] = ()
    severity: Literal["error", "warning"] = "error"
    replacement: str | None = None  # text that mends the span, where the hint proposes one

    def to_json(self) -> dict[str, object]:
        return {
            "code": self.code,
            "severity": self.severity,
            **_place(self.span),
            "message": self.message,
            "hint": self.hint,
            "notes": [{**_place(note.span), "message": note.text} for note in self.notes],
        }


def _place(span: Span) -> dict[str, object]:
    return {"file": span.source.name, "line": span.line, "column": span.column}


class CodeError(Exception):
    """A mistake within one piece of code, placed by offsets. Whoever knows the line makes it a diagnostic."""

    def __init__(
        self, code: str, message: str, start: int, end: int, hint: str = "", replacement: str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.start = start
        self.end = end
        self.hint = hint
        self.replacement = replacement

    def shifted(self, offset: int) -> "CodeError":
        start, end = self.start + offset, self.end + offset
        return CodeError(self.code, self.message, start, end, self.hint, self.replacement)
