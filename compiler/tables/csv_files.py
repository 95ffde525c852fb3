"""Read CSV as spreadsheets save it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...dsl.diagnostics import Source
from .sheets import Cell, Entry, Row, Sheet, column_name, line_starts

_SEPARATORS = ",;\t"
_MOST_ROWS_ABOVE_HEADER = 50


def read_csv(source: Source) -> Sheet:
    """The header is the first row with a cell `name`. It also shows which separator is meant."""
    sheet = Sheet(source)
    headers = [found for separator in _SEPARATORS if (found := _header(source.text, separator))]
    if not headers:
        hint = "start with a row of headings, such as `name,title,text`"
        sheet.found.append(sheet.mistake(Cell("", 0, len(source.text)), "no column is headed `name`", hint))
        return sheet
    _, number, lines_above, separator = min(headers)
    headings: list[Cell] = []
    row_number = number - 1
    for row_number, cells in enumerate(_records(sheet, lines_above, separator), number):
        headings = headings or cells
        entries = [
            Entry(
                headings[index] if index < len(headings) else Cell("", cell.start, cell.end),
                cell,
                _letter(index),
            )
            for index, cell in enumerate(cells)
            if cell.text
        ]
        if cells is headings:
            sheet.header = Row(row_number, cells[0].start, entries)
        elif any(
            entry.cell.text != entry.heading.text for entry in entries
        ):  # not empty, nor the header again
            sheet.rows.append(Row(row_number, cells[0].start, entries))
    if sheet.found:  # so that the row where reading broke off can be named
        sheet.rows.append(Row(row_number + 1, line_starts(source)[sheet.found[0].span.line - 1], []))
    return sheet


def _header(text: str, separator: str) -> tuple[int, int, int, str] | None:
    """So that the best sorts first: minus its width, its row's number, and the lines above it."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines_above = 0
    with suppress(csv.Error):
        for number, row in enumerate(islice(reader, _MOST_ROWS_ABOVE_HEADER), 1):
            if "name" in map(column_name, row):
                return -len(row), number, lines_above, separator
            lines_above = reader.line_num
    return None


def _records(sheet: Sheet, lines_above: int, separator: str) -> Iterator[list[Cell]]:
    text, starts = sheet.source.text, [*line_starts(sheet.source), len(sheet.source.text)]
    at = starts[lines_above]
    reader = csv.reader(io.StringIO(text[at:]), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for values in reader:
            cells = []
            for value in values:  # the reader gives no positions, but the values imply them
                while text[at : at + 1] == " ":
                    at += 1
                end = at + len(value) + (value.count('"') + 2 if text[at : at + 1] == '"' else 0)
                cells.append(Cell(value.strip(), at, end))
                at = end + 1
            at = starts[lines_above + reader.line_num]
            yield cells
    except csv.Error as error:
        if "field larger" in str(error):
            message = f"a cell may have {csv.field_size_limit():,} characters"
            hint = "shorten it, or close the quote that it starts with"
        else:
            message = "a quote in this row is never closed, or text follows where it closes"
            hint = 'put the whole cell in quotes, and double each quote within it: `"She says ""no""."`'
        sheet.found.append(sheet.mistake(Cell("", at, len(text)), message, hint))


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
