"""Read a sheet of a workbook as the CSV that its program would save."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeAlias

from ...runtime.files import MEGABYTE
from ...runtime.kernel.text import closest, listed
from .headings import MOST_ROWS_ABOVE_HEADER, is_header
from .sheets import A_DATE, NOT_WORKED_OUT

MOST_MEGABYTES_UNPACKED = 200  # of its text; pictures do not count
MOST_CELLS = 2_000_000  # with the empty ones among them
MOST_CHARACTERS = 16 * MEGABYTE

Rows: TypeAlias = Iterator[list[str]]
Sheets: TypeAlias = dict[str, Callable[[], Rows]]


class WorkbookError(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


@lru_cache(maxsize=16)  # an editor asks at every key
def sheet_as_csv(data: bytes, suffix: str, wanted: str | None) -> str:
    """The sheet of that name, or else the one with a column of names. Raises `WorkbookError`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that a table does not use
            _check_size(data)
            sheets = _xlsx_sheets(data) if suffix == ".xlsx" else _ods_sheets(data)
            return _as_csv(sheets[_chosen(sheets, wanted)]())
    except WorkbookError:
        raise
    except ImportError:
        hint = 'install it with `pip install ".[workbooks]"`, or save the sheet as "CSV UTF-8"'
        raise WorkbookError("reading a workbook needs the extra `workbooks`", hint) from None
    except Exception:  # the libraries raise whatever their parsers do
        message = f"this is no `{suffix}` workbook, or it is damaged or has a password"
        raise WorkbookError(message, "open it in its program, and save it again without one") from None


def _check_size(data: bytes) -> None:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if (
        sum(part.file_size for part in parts if part.filename.endswith(".xml"))
        > MOST_MEGABYTES_UNPACKED * MEGABYTE
    ):
        raise WorkbookError(f"a workbook may have {MOST_MEGABYTES_UNPACKED} MB unpacked", "split it up")


def _chosen(sheets: Sheets, wanted: str | None) -> str:
    def quoted(names: Iterable[str]) -> str:
        return listed(f'"{name}"' for name in names)

    if wanted is not None:
        if found := [name for name in sheets if name.strip().casefold() == wanted.strip().casefold()]:
            return found[0]
        guess = closest(wanted, sheets)
        hint = f'did you mean "{guess}"?' if guess else f"it has {quoted(sheets)}"
        raise WorkbookError(f'this workbook has no sheet called "{wanted}"', hint)
    tables = [
        name for name, rows in sheets.items() if any(map(is_header, islice(rows(), MOST_ROWS_ABOVE_HEADER)))
    ]
    if len(tables) > 1:
        hint = f'say which after the file\'s name, as in `sheet "{tables[0]}"`'
        raise WorkbookError(f"this workbook has several tables: {quoted(tables)}", hint)
    return (tables or list(sheets))[0]


def _as_csv(rows: Rows) -> str:
    text, cells = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        cells += len(row) or 1
        if cells > MOST_CELLS or text.tell() + sum(map(len, row)) > MOST_CHARACTERS:
            raise _too_large()
        writer.writerow(row)
    return text.getvalue()


def _too_large() -> WorkbookError:
    message = f"a sheet may have {MOST_CELLS:,} cells and {MOST_CHARACTERS // MEGABYTE} MB of text"
    return WorkbookError(message, "split it up, or delete what stands far from the table")


def _xlsx_sheets(data: bytes) -> Sheets:
    from openpyxl import load_workbook

    shown, typed = (load_workbook(io.BytesIO(data), read_only=True, data_only=way) for way in (True, False))

    def rows(name: str) -> Rows:
        sheets: list[Any] = [shown[name], typed[name]]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
        for row, as_typed in zip(*(sheet.iter_rows() for sheet in sheets), strict=True):
            yield _trimmed(list(map(_xlsx_text, row, as_typed)))

    return {sheet.title: partial(rows, sheet.title) for sheet in shown.worksheets}


def _xlsx_text(cell: Any, as_typed: Any) -> str:
    value = cell.value
    if value is None:
        return NOT_WORKED_OUT if as_typed.data_type == "f" and cell.data_type != "str" else ""
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        return unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    if cell.is_date:
        return A_DATE
    if (style := cell.number_format).endswith("%"):
        return f"{value * 100:.15g}%"
    return f"{value:.15g}".zfill(len(style) if set(style) == {"0"} else 0)


def _ods_sheets(data: bytes) -> Sheets:
    from odfdo import Document, Table

    def rows(table: Table) -> Rows:
        table.rstrip(aggressive=True)
        if table.width * table.height > MOST_CELLS:
            raise _too_large()
        for row in table.iter_rows():
            yield _trimmed(list(map(_ods_text, row.cells)))

    return {str(table.name): partial(rows, table) for table in Document(io.BytesIO(data)).body.tables}


def _ods_text(cell: Any) -> str:
    if cell.type in ("date", "time"):
        return A_DATE
    return "\n".join(paragraph.inner_text for paragraph in cell.get_elements("text:p"))


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row
