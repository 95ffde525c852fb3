"""Code that is written from cells and read by the ordinary parser, but placed where the cells are."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic, Note, Source, Span
from ...dsl.layout import parse
from ...dsl.tree import Block, Prose, Statement
from .sheets import Cell, Spreadsheet, line_starts

_RUNS = re.compile(r"""[^"'\\]+|.""")  # quotes and backslashes are spelt otherwise in a file


class _Anchor(NamedTuple):
    offset: int  # in the script
    start: int  # in the file
    end: int
    is_verbatim: bool


@dataclass(slots=True, eq=False)
class _Placed(Statement):
    written: Statement
    place: Callable[[Span], Span]

    def span(self, start: int, end: int) -> Span:
        return self.place(self.written.span(start, end))


@dataclass(slots=True, eq=False)
class _PlacedProse(Prose):
    written: Prose
    place: Callable[[Span], Span]

    def span(self, start: int, end: int) -> Span:
        return self.place(self.written.span(start, end))


class Script:
    def __init__(self, sheet: Spreadsheet) -> None:
        self._sheet = sheet
        self._pieces: list[str] = []
        self._length = 0
        self._anchors: list[_Anchor] = []
        self._starts: list[int] = []
        self._searched: tuple[Cell | None, int] = None, 0

    def write(self, text: str, cell: Cell) -> None:
        """Code that stands for the cell as a whole."""
        self._add(text, cell.start, cell.end, is_verbatim=False)

    def copy(self, text: str, cell: Cell) -> None:
        """The next stretch of the cell's own text."""
        at = self._searched[1] if self._searched[0] is cell else cell.start
        for run in _RUNS.findall(text):
            start = self._sheet.source.text.find(run, at, cell.end)
            if start < 0:
                self.write(run, cell)
            else:
                at = start + len(run)
                self._add(run, start, cell.end, is_verbatim=True)
        self._searched = cell, at

    def _add(self, text: str, start: int, end: int, *, is_verbatim: bool) -> None:
        self._anchors.append(_Anchor(self._length, start, end, is_verbatim))
        self._pieces.append(text)
        self._length += len(text)

    def parsed(self) -> tuple[Block, list[Diagnostic]]:
        source = Source(self._sheet.source.name, "".join(self._pieces))
        self._starts = line_starts(source)
        block, found = parse(source)
        return self._moved(block), [
            replace(
                one,
                span=self._place(one.span),
                notes=tuple(Note(self._place(span), text) for span, text in one.notes),
            )
            for one in found
        ]

    def _moved(self, block: Block) -> Block:
        moved: Block = []
        for line in block:
            at = self._place(line.span(0, 1))
            if isinstance(line, Prose):
                moved.append(_PlacedProse(at.source, at.line, at.column, line.text, line, self._place))
            else:
                inner = None if line.block is None else self._moved(line.block)
                moved.append(
                    _Placed(at.source, at.line, at.column, line.text, line.terms, inner, line, self._place)
                )
        return moved

    def _place(self, span: Span) -> Span:
        offset = self._starts[span.line - 1] + span.column - 1
        anchor = self._anchors[bisect_right(self._anchors, offset, key=lambda one: one.offset) - 1]
        if not anchor.is_verbatim:
            return self._sheet.span(anchor.start, anchor.end)
        start = min(anchor.start + offset - anchor.offset, anchor.end)
        return self._sheet.span(start, min(start + span.length, anchor.end))
