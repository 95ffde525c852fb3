"""Declarations from tables: `table item "items.csv"`, and `cards: from "cards.csv"` in a deck.

Rows become ordinary statements, so every later stage treats them as it treats the rest of the source.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...dsl.diagnostics import CodeError, Diagnostic, Source
from ...dsl.prose import plain
from ...dsl.tree import Block, Name, Prose, Statement, String
from ...runtime.words.slots import Cards, Label, OneOf
from ...runtime.words.vocabulary import Vocabulary, Word
from ..arguments import Arguments
from ..project import Project
from ..unit import Scope, Unit

if TYPE_CHECKING:
    from .rows import Rows
    from .sheets import Spreadsheet

TABLE, FROM, SHEET = "table", "from", "sheet"


def table_word(vocabulary: Vocabulary) -> Word:
    """It is no part of the vocabulary, since it never reaches a bundle."""
    kinds = tuple(key for key, word in vocabulary.declarations.items() if word.kind)
    help = "One declaration for each row of a CSV file, a workbook or a YAML file."
    slots = {"kind": OneOf(kinds), "file": Label(), SHEET: Label()}
    return Word("declaration", f"{TABLE} <kind> <file> [{SHEET} <{SHEET}>]", slots, help, dict)


class TableCache:
    """The tables of the last compilation. An editor's next one reuses those whose text is the same."""

    def __init__(self) -> None:
        self.sheets: dict[tuple[str, str], Spreadsheet] = {}
        self.rows: dict[tuple[Spreadsheet, Word, bool], Rows] = {}


class Tables:
    def __init__(self, project: Project, unit: Unit, earlier: TableCache) -> None:
        self.project, self.unit = project, unit
        self.memory, self._earlier = TableCache(), earlier
        self._named: dict[tuple[str, str | None], Spreadsheet] = {}  # by file and sheet
        self._lists = {
            key: {one.key for one in members.values() if isinstance(one.slots.get(one.key), Cards)}
            for key, word in unit.vocabulary.declarations.items()
            if (members := unit.vocabulary.members[word])
        }

    def expanded(self, statements: Block) -> Block:
        """The statements, with the rows of the tables that they name."""
        expanded: Block = []
        for line in statements:
            if isinstance(line, Prose):
                expanded.append(line)
            elif (word := line.word) == TABLE:
                expanded += self._table(line)
            elif (keys := self._lists.get(word)) and any(_names_file(one, keys) for one in line.block or ()):
                block = [
                    self._deck(one, expanded) if _names_file(one, keys) else one for one in line.block or ()
                ]
                expanded.append(replace(line, block=block))
            else:
                expanded.append(line)
        return expanded

    def _table(self, line: Statement) -> Block:
        unit = self.unit
        arguments = Arguments(unit, table_word(unit.vocabulary), line, Scope(None, {}, ""))
        try:
            arguments.read_pattern()
        except CodeError as error:
            unit.found.append(line.diagnose(error))
            unit.is_partial = True
            return []
        if line.block is not None:
            unit.error("misplaced", f"`{TABLE}` has no block", line.head, "give the table a column instead")
        return self._rows(line, unit.vocabulary.declarations[str(arguments.node["kind"])], is_deck=False)[0]

    def _deck(self, field: Statement | Prose, declarations: Block) -> Statement:
        value = field.block[0] if isinstance(field, Statement) and field.block else None
        assert isinstance(field, Statement) and isinstance(value, Statement)
        rows, cards = self._rows(value, self.unit.vocabulary.declarations["card"], is_deck=True)
        declarations += rows
        return replace(field, block=[cards or replace(value, terms=())])

    def _rows(self, line: Statement, word: Word, *, is_deck: bool) -> tuple[Block, Statement | None]:
        """The declarations that are new, and the rows as a deck's list."""
        from .rows import declarations_from

        sheet = self._sheet(line)
        if sheet is None or sheet.found:
            self.unit.is_partial = True
            return [], None
        key = sheet, word, is_deck
        is_new = all((sheet, word, way) not in self.memory.rows for way in (True, False))
        if (rows := self.memory.rows.get(key)) is None:
            rows = self.memory.rows[key] = self._earlier.rows.get(key) or declarations_from(
                sheet, word, self.unit.vocabulary, is_deck=is_deck
            )
            self.unit.found += rows.found
            self.unit.is_partial |= not rows.is_whole
        return rows.declarations if is_new else [], rows.cards

    def _sheet(self, line: Statement) -> Spreadsheet | None:
        """The table that the line names. Its mistakes are reported."""
        from .files import table_source

        name, *page = (term for term in line.terms if isinstance(term, String))
        named = plain(name), plain(page[0]) if page else None
        if named not in self._named:
            source = table_source(self.project, *named, line.span(name.start, name.end))
            if isinstance(source, Diagnostic):
                self.unit.found.append(source)
                return None
            key = source.name, source.text
            sheet = self.memory.sheets.get(key) or self._earlier.sheets.get(key) or _read(source)
            self._named[named] = self.memory.sheets[key] = sheet
            self.unit.found += sheet.found + sheet.doubts
        return self._named[named]

    def with_cells(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """Those in a table say which row and column: its writer sees a spreadsheet, not lines."""
        sheets = {sheet.source: sheet for sheet in self.memory.sheets.values()}
        return [
            replace(one, message=f"{where}: {one.message}")
            if one.span.source in sheets and (where := sheets[one.span.source].where(one.span))
            else one
            for one in found
        ]


def _names_file(field: Statement | Prose, keys: set[str]) -> bool:
    match field:
        case Statement(
            terms=[Name(key)], block=[Statement(terms=[Name(first), String(), *rest], block=None)]
        ):
            match rest:
                case [] | [Name("sheet"), String()]:
                    return key in keys and first == FROM
    return False


def _read(source: Source) -> Spreadsheet:
    from .csv_files import read_csv
    from .files import CSV, is_a_sheet

    if source.name.lower().endswith(CSV) or is_a_sheet(source):
        return read_csv(source)
    from .yaml_files import read_yaml  # slow to import

    return read_yaml(source)
