"""A table as rows of cells that know where they stand, whichever format it was read from."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic, Source, Span

# What stands for a workbook's cell that has no text of its own.
A_DATE, NOT_WORKED_OUT = "#DATE!", "#FORMULA!"


class Cell(NamedTuple):
    """Its text, and the stretch of the file that it was read from."""

    text: str
    start: int
    end: int


class HeadedCell(NamedTuple):
    heading: Cell
    cell: Cell
    letter: str = ""  # of the column, in a spreadsheet


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet counts
    start: int
    entries: list[HeadedCell]  # without the empty cells


@dataclass(eq=False)
class Spreadsheet:
    source: Source
    rows: list[SheetRow] = field(default_factory=list)
    header: SheetRow | None = None
    found: list[Diagnostic] = field(default_factory=list)  # if there is any, the rows cannot be trusted
    doubts: list[Diagnostic] = field(default_factory=list)  # warnings

    def span(self, start: int, end: int) -> Span:
        return span_in(self.source, self._starts, start, end)

    def mistake(self, cell: Cell, message: str, hint: str) -> Diagnostic:
        return Diagnostic("table", message, self.span(cell.start, cell.end), hint)

    def where(self, span: Span) -> str:
        """The row and column at a place in the file, or nothing."""
        offset = self._starts[span.line - 1] + span.column - 1
        index = bisect_right(self.rows, offset, key=lambda row: row.start)
        row = self.rows[index - 1] if index else self.header
        if row is None or offset < row.start:
            return ""
        for heading, cell, letter in row.entries:
            if cell.start <= offset <= cell.end or heading.start <= offset < heading.end:
                title = (
                    f"({' '.join(heading.text.split())})" if heading.text and row is not self.header else ""
                )
                column = f"{letter} {title}".strip() if letter else title[1:-1]
                return f"row {row.number}, column {column}"
        return f"row {row.number}"

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self.source)


def line_starts(source: Source) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in source.lines[:-1])]


def span_in(source: Source, starts: list[int], start: int, end: int) -> Span:
    line = bisect_right(starts, start)
    column = start - starts[line - 1]
    return Span(source, line, column + 1, max(1, min(end - start, len(source.lines[line - 1]) - column)))


def column_name(heading: str) -> str:
    """A heading as the language would spell it: `Only if` is `only_if`."""
    return "_".join(heading.casefold().replace("-", " ").split())
