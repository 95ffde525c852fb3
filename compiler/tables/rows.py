"""Write each row of a table as the declaration that it stands for."""

import re
from collections import defaultdict
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic
from ...dsl.tree import Block, Statement
from ...runtime.kernel.text import closest
from ...runtime.words import slots
from ...runtime.words.vocabulary import Body, Vocabulary, Word
from ..wording import article, one_of
from .headings import columns_for, name_from
from .scripts import Script
from .sheets import A_DATE, NOT_WORKED_OUT, Cell, HeadedCell, SheetRow, Spreadsheet, column_name

_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_SUMS = ("total", "totals", "sum", "summe", "gesamt", "somme")
_TRUTHS = {"true": "yes", "wahr": "yes", "vrai": "yes", "false": "no", "falsch": "no", "faux": "no"}
_FORMULA_ERROR = re.compile(r"#(N/A|[A-ZÜ/0]+[?!])|Err:\d{3}")
_WHOLE = re.compile(r"([+-]?[0-9]{1,9})([.,]00?)?")  # `2.00` is how a column with decimals shows 2


class Rows(NamedTuple):
    declarations: Block
    cards: Statement | None  # the rows as a list for a deck: `2 x sign, formula`
    found: list[Diagnostic]
    is_whole: bool  # no row had to be left out


def declarations_from(sheet: Spreadsheet, word: Word, vocabulary: Vocabulary, *, is_deck: bool) -> Rows:
    writer = _Writer(sheet, word, vocabulary.members[word], is_deck)
    rows = [row for row in sheet.rows if not _is_remark(row)]
    for row in [sheet.header] if sheet.header else rows:
        writer.check_headings(row)
    if not rows:
        writer.mistake(Cell("", 0, 0), "this table has no rows", "add one below the headings")
    if writer.found:
        return Rows([], None, writer.found, False)
    left_out = [row for row in rows if not writer.add(row, is_last=row is rows[-1])]
    declarations, found = writer.script.parsed()
    cards, more = writer.cards.parsed()
    if is_deck and not cards and not left_out:
        writer.mistake(rows[0].entries[0].cell, "every quantity is 0", "a deck needs at least one card")
    listed = cards[0] if cards and isinstance(cards[0], Statement) and not left_out else None
    return Rows(declarations, listed, writer.found + found + more, not left_out)


def _is_remark(row: SheetRow) -> bool:
    """A row of nothing but notes, or whose name (or else first cell) starts with `#`."""
    written = [entry for entry in row.entries if not _is_notes(entry.heading)]
    names = [entry for entry in written if column_name(entry.heading.text).endswith("name")]
    first = (names or written)[0].cell.text if written else "#"
    return first.startswith("#") and not _FORMULA_ERROR.fullmatch(first)


def _is_notes(heading: Cell) -> bool:
    return heading.text.startswith("#") or column_name(heading.text) in _NOTES


class _Writer:
    def __init__(self, sheet: Spreadsheet, word: Word, members: dict[str, Word], is_deck: bool) -> None:
        self.sheet, self.word, self.is_deck = sheet, word, is_deck
        self.script, self.cards = Script(sheet), Script(sheet)
        self.found: list[Diagnostic] = []
        self.has_cards = False
        self.fields = {key: one.slots[key] for key, one in members.items() if one.role == "field"}
        self.passages = [key for key, one in members.items() if one.pattern == key and one.body != Body.NONE]
        self.columns = [
            "name",
            *["title"] * ("title" in word.slots),
            *["text"] * (word.body != Body.NONE),
            "quantity",
            *(key for key in self.fields if key != "copies"),
            *self.passages,
            "instructions",
        ]
        rows = [sheet.header] if sheet.header else sheet.rows
        headings = (entry.heading.text.partition(".")[0] for row in rows for entry in row.entries)
        self._meant = columns_for(dict.fromkeys(headings), self.columns)
        self._has_plain_names = self._meant.get("name") == "name"

    def mistake(self, cell: Cell, message: str, hint: str) -> None:
        self.found.append(self.sheet.mistake(cell, message, hint))

    def _column(self, heading: Cell) -> tuple[str, str]:
        """The column, and for `attributes.might` the name after the dot."""
        written, _, scored = heading.text.partition(".")
        name = self._meant.get(column_name(written), "")
        # Capitals are kept only where they cannot be the style of the whole header.
        return name, scored.strip() if written.islower() else scored.strip().lower()

    def check_headings(self, row: SheetRow) -> None:
        seen = set()
        for heading in (entry.heading for entry in row.entries if not _is_notes(entry.heading)):
            name, scored = column = self._column(heading)
            if name not in self.columns or (scored and not isinstance(self.fields.get(name), slots.Scores)):
                message = f"{article(self.word.key)} has no column `{' '.join(heading.text.split())}`"
                self.mistake(heading, message, self._columns_hint(name))
            elif scored and not scored.isidentifier():
                self.mistake(heading, f"`{scored}` is no name", "use letters, digits and `_`")
            elif column in seen:
                self.mistake(heading, f"there are two columns for `{scored or name}`", "keep one of them")
            seen.add(column)

    def _columns_hint(self, name: str) -> str:
        if name not in self.columns and (guess := closest(name, self.columns)):
            return f"did you mean `{guess}`?"
        scores = [f"{key}.NAME" for key, slot in self.fields.items() if isinstance(slot, slots.Scores)]
        return (
            f"it can be {one_of(self.columns + scores)}; a heading that starts with `#` is for your own notes"
        )

    def add(self, row: SheetRow, *, is_last: bool) -> bool:
        """Returns whether the row could be written."""
        cells: dict[str, Cell] = {}
        scores: dict[str, list[tuple[str, HeadedCell]]] = defaultdict(list)
        reported = len(self.found)
        for entry in (one for one in row.entries if not _is_notes(one.heading)):
            name, scored = self._column(entry.heading)
            self._check_cell(entry, name)
            if scored:
                scores[name].append((scored, entry))
            else:
                cells[name] = entry.cell
        name_cell = cells.get("name") or row.entries[0].cell._replace(text="")
        is_number = bool(_WHOLE.fullmatch(name_cell.text)) and self.is_deck
        is_number &= self._has_plain_names or "title" not in cells  # a numbered id is no card's value
        if len(self.found) == reported:
            self._check_sum(name_cell, is_last=is_last)
            name_cell = name_cell if is_number else self._named(name_cell, cells)
            self._check_name(name_cell, is_number=is_number)
            self._check_quantity(cells.get("quantity"))
        if is_number and (extra := [cell for key, cell in cells.items() if key not in ("name", "quantity")]):
            self.mistake(extra[0], "a card that is a number has only a quantity", "give the card a name")
        if len(self.found) > reported:
            return False
        if self.is_deck:
            self._deal(name_cell, cells.get("quantity"))
        if not is_number:
            self._declare(name_cell, cells, scores)
        return True

    def _named(self, cell: Cell, cells: dict[str, Cell]) -> Cell:
        """What is written as players would read it becomes the title, and the name is made from it."""
        title = cells.get("title")
        if title and not self._has_plain_names and _WHOLE.fullmatch(cell.text):
            return title._replace(text=name_from(title.text, self.word.key))
        if title or "title" not in self.columns or (self._has_plain_names and cell.text.isidentifier()):
            return cell
        if (name := name_from(cell.text, self.word.key)) and name != cell.text:
            cells["title"] = cell
        return cell._replace(text=name or cell.text)

    def _check_cell(self, entry: HeadedCell, column: str) -> None:
        cell, slot = entry.cell, self.fields.get(column)
        if not entry.heading.text:
            hint = "give the column a heading; or if the text before it runs on, put that in quotes"
            self.mistake(cell, "this cell has no heading", hint)
        elif cell.text == A_DATE:
            hint = "format the cell as text, and type it again"
            self.mistake(cell, "the spreadsheet took this for a date or a time", hint)
        elif cell.text == NOT_WORKED_OUT:
            hint = "open the workbook in a spreadsheet program, and save it"
            self.mistake(cell, "this formula has not been worked out", hint)
        elif _FORMULA_ERROR.fullmatch(cell.text):
            hint = "the spreadsheet took it for a formula: format the cell as text, and type it again"
            self.mistake(cell, f"`{cell.text}` is a spreadsheet's error", hint)
        elif slot and not isinstance(slot, slots.Label | slots.Wording) and "#" in cell.text:
            self.mistake(cell, "`#` has no meaning in this cell", "move remarks to a column `notes`")

    def _check_sum(self, cell: Cell, *, is_last: bool) -> None:
        if is_last and len(self.sheet.rows) > 1 and cell.text.casefold().rstrip(":") in _SUMS:
            hint = f"write `# {cell.text}` to leave it out; or if it is meant, move it up"
            self.mistake(cell, "this row looks like the sum of the others", hint)

    def _check_name(self, cell: Cell, *, is_number: bool) -> None:
        if not cell.text:
            self.mistake(
                cell, "this row has no name", "give it one, or start the row with `# ` to leave it out"
            )
        elif not (is_number or cell.text.isidentifier()):
            shown = " ".join(cell.text.split())[:40]
            example = name_from(shown, self.word.key) or f"{self.word.key}_1"
            hint = f"write a name such as `{example}`; what players read goes in the column `title`"
            self.mistake(cell, f"`{shown}` cannot be a name", hint)

    def _check_quantity(self, cell: Cell | None) -> None:
        if cell is None:
            return
        if not _WHOLE.fullmatch(cell.text) or cell.text.startswith("-"):
            self.mistake(cell, "a quantity is a whole number", "write it with digits only, as in `3`")
        elif _number(cell) != "1" and not self.is_deck and "copies" not in self.fields:
            hint = f'to make a deck of them, write `cards: from "{self.sheet.source.name}"` in it instead'
            hint = hint if self.word.key == "card" else "give each a row of its own"
            self.mistake(cell, f"there is only one of each {self.word.key}", hint)

    def _deal(self, name: Cell, quantity: Cell | None) -> None:
        count = int(_number(quantity)) if quantity else 1
        if count:
            self.cards.write(f"{', ' * self.has_cards}{count} x ", quantity or name)
            self.cards.copy(_number(name), name)
            self.has_cards = True

    def _declare(
        self, name: Cell, cells: dict[str, Cell], scores: dict[str, list[tuple[str, HeadedCell]]]
    ) -> None:
        """In an order of its own, so that the order of the columns changes nothing."""
        script = self.script
        script.write(f"\n{self.word.leading[0]} ", name)
        script.copy(name.text, name)
        if title := cells.get("title"):
            script.write(" " + _quoted(title), title)
        if self.word.holds or self.word.body != Body.NONE:
            script.write(":", name)
        for key, slot in self.fields.items():
            if cell := cells.get("quantity" if key == "copies" and not self.is_deck else key):
                script.write(f"\n  {key}: ", cell)
                self._value(cell, slot)
            for index, (scored, entry) in enumerate(scores[key]):
                script.write(", " if index or cell else f"\n  {key}: ", entry.cell)
                script.copy(scored, entry.heading)
                script.write(" " + " ".join(_number(entry.cell).split()), entry.cell)
        for key in self.passages:
            if cell := cells.get(key):
                script.write(f"\n  {key}:", cell)
                self._prose(cell, "    ")
        if cell := cells.get("text"):
            self._prose(cell, "  ")
        if cell := cells.get("instructions"):
            if "text" in cells:
                script.write("\n  >", cell)
            for line in cell.text.split("\n"):
                code = line.lstrip()
                script.write("\n  " + line.removesuffix(code), cell)
                script.copy(code, cell)

    def _value(self, cell: Cell, slot: slots.Slot) -> None:
        word = column_name(cell.text)
        if isinstance(slot, slots.Label | slots.Wording):
            self.script.write(_quoted(cell, keeps_markup=isinstance(slot, slots.Wording)), cell)
        elif isinstance(slot, slots.YesOrNo) and word in (*_TRUTHS, "yes", "no"):
            self.script.write(_TRUTHS.get(word, word), cell)
        elif isinstance(slot, slots.OneOf) and word in slot.words:
            self.script.write(word, cell)
        elif isinstance(slot, slots.Whole) and _WHOLE.fullmatch(cell.text):
            self.script.write(_number(cell), cell)
        elif isinstance(slot, slots.Whole):
            self.mistake(cell, "a whole number is needed here", "write it with digits only, as in `3`")
            self.script.write(str(max(slot.least, 0)), cell)
        else:
            for index, line in enumerate(_lines(cell)):
                self.script.write(", " * bool(index), cell)
                self.script.copy(line.rstrip(", "), cell)

    def _prose(self, cell: Cell, indent: str) -> None:
        """Each line of a cell is a paragraph."""
        for index, line in enumerate(_lines(cell)):
            self.script.write(f"\n{indent}>" * bool(index) + f"\n{indent}> ", cell)
            self.script.copy(line, cell)


def _lines(cell: Cell) -> list[str]:
    return [line.strip() for line in cell.text.split("\n") if line.strip()]


def _number(cell: Cell) -> str:
    whole = _WHOLE.fullmatch(cell.text)
    return whole[1] if whole else cell.text


def _quoted(cell: Cell, *, keeps_markup: bool = False) -> str:
    text = " ".join(_lines(cell))
    escaped = re.sub(
        r'\\[\\*{}"]|([\\"])' if keeps_markup else r'([\\"])', lambda m: "\\" * bool(m[1]) + m[0], text
    )
    return f'"{escaped}"'
