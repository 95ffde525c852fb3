"""Read CSV as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Literal

from ...dsl.diagnostics import Source
from .headings import MOST_ROWS_ABOVE_HEADER, is_header
from .sheets import Cell, HeadedCell, SheetRow, Spreadsheet, column_name, line_starts

_SEPARATORS = ",;\t"
_BETWEEN_TABS_AND_QUOTES = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n])')
_OPENING_QUOTE = re.compile(r'(?<![^\t\n]) *"')


def read_csv(source: Source) -> Spreadsheet:
    """The header is the first row with a cell `name`, or the like. It also shows the separator."""
    sheet = Spreadsheet(source)
    headers = [found for separator in _SEPARATORS if (found := _header(source.text, separator))]
    if not headers:
        hint = "start with a row of headings, such as `name,title,text`"
        sheet.found.append(sheet.mistake(Cell("", 0, len(source.text)), "no column is headed `name`", hint))
        return sheet
    _, _, number, lines_above, separator = min(headers)
    headings: list[Cell] = []
    row_number = number - 1
    for row_number, cells in enumerate(_records(sheet, lines_above, separator), number):
        headings = headings or cells
        entries = [
            HeadedCell(
                headings[index] if index < len(headings) else Cell("", cell.start, cell.end),
                cell,
                _letter(index),
            )
            for index, cell in enumerate(cells)
            if cell.text
        ]
        if cells is headings:
            sheet.header = SheetRow(row_number, cells[0].start, entries)
        elif any(
            entry.cell.text != entry.heading.text for entry in entries
        ):  # not empty, nor the header again
            sheet.rows.append(SheetRow(row_number, cells[0].start, entries))
    if sheet.found:  # so that the row where reading broke off can be named
        sheet.rows.append(SheetRow(row_number + 1, line_starts(source)[sheet.found[0].span.line - 1], []))
    return sheet


def _header(text: str, separator: str) -> tuple[bool, int, int, int, str] | None:
    """So that the best sorts first: whether it lacks `name`, minus its width,
    its row's number, and the lines above it."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines_above, found = 0, None
    with suppress(csv.Error):
        for number, row in enumerate(islice(reader, MOST_ROWS_ABOVE_HEADER), 1):
            if "name" in map(column_name, row):
                return False, -len(row), number, lines_above, separator
            if is_header(row) and (not found or (len(row) > 1 and found[1] == -1)):
                found = True, -len(row), number, lines_above, separator
            lines_above = reader.line_num
    return found


def _quotes_are_text(sheet: Spreadsheet) -> bool:
    """Between tabs, some programs put cells in quotes as CSV does, and others never do."""
    text = sheet.source.text
    quoted = list(_BETWEEN_TABS_AND_QUOTES.finditer(text))
    if any(not one[1] or re.search('["\t\n]', one[1]) or column_name(one[1]) == "name" for one in quoted):
        return False
    if len(_OPENING_QUOTE.findall(text)) > sum(bool(re.search("[,;]", one[1])) for one in quoted):
        return True
    if quoted:  # Excel quotes a cell for its comma alone
        message = "the quotes around this cell are taken to be the spreadsheet's, and are left out"
        hint = 'save the table as "CSV UTF-8", which leaves no doubt'
        doubt = sheet.mistake(Cell("", *quoted[0].span()), message, hint)
        sheet.doubts.append(replace(doubt, severity="warning"))
    return False


def _records(sheet: Spreadsheet, lines_above: int, separator: str) -> Iterator[list[Cell]]:
    text, starts = sheet.source.text, [*line_starts(sheet.source), len(sheet.source.text)]
    at = starts[lines_above]
    is_plain = separator == "\t" and _quotes_are_text(sheet)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL
    lines = io.StringIO(text[at:])
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    try:
        for values in reader:
            cells = []
            for value in values:  # the reader gives no positions, but the values imply them
                while text[at : at + 1] == " ":
                    at += 1
                is_quoted = text[at : at + 1] == '"' and not is_plain
                end = at + len(value) + (value.count('"') + 2 if is_quoted else 0)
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
