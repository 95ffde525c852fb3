"""Tables in `.xlsx` and `.ods` files, and the headings that people give them."""

import csv
import datetime
import io
import shutil
import subprocess

import odfdo
import openpyxl
import pytest
from test_tables import ROWS, compiled, unplaced

from questwright.compiler import compile_path


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(**sheets):
    book = odfdo.Document("spreadsheet")
    book.body.clear()
    for name, rows in sheets.items():
        table = odfdo.Table(name)
        for y, row in enumerate(rows):
            for x, value in enumerate(row):
                table.set_cell((x, y), odfdo.Cell(value))
        book.body.append(table)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def declared(folder, table, name, source='table item "{}"\n'):
    compilation = compiled(folder, table, name, source)
    assert [error.message for error in compilation.errors] == []
    return unplaced(compilation.bundle["declarations"])


FORMATS = pytest.mark.parametrize("make", [xlsx, ods])


@FORMATS
def test_a_workbook_gives_what_its_csv_does(make, tmp_path):
    typed = [[{"2": 2, "1": 1.0, "yes": True, "": None}.get(cell, cell) for cell in row] for row in ROWS]
    book = make(Notes=[["to do"]], Items=[["My items"], [], *([None, *row] for row in typed)])
    assert declared(tmp_path, book, f"t.{make.__name__}") == declared(tmp_path, as_csv(ROWS), "t.csv")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_so_does_one_that_libreoffice_wrote(suffix, tmp_path):
    rows = [*ROWS[:2], ROWS[3], ["sum", '="A"&"B"', "", "", "=1+2", "", '=""']]
    (tmp_path / "in.csv").write_text(as_csv([*rows, ["last"]]), encoding="utf-8")
    options = [f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--infilter=CSV:44,34,76"]
    subprocess.run(
        ["soffice", *options, "--convert-to", suffix, "in.csv"], cwd=tmp_path, check=True, timeout=300
    )
    (project := tmp_path / "project").mkdir()
    expected = declared(project, as_csv([*rows[:-1], ["sum", "AB", "", "", "3"], ["last"]]), "t.csv")
    assert declared(project, (tmp_path / f"in.{suffix}").read_bytes(), f"t.{suffix}") == expected


@FORMATS
def test_a_sheet_is_named_where_there_are_several(make, tmp_path):
    book, name = make(Items=[["name"], ["key"]], Deck=[["name", "qty"], [-1, 2]]), f"t.{make.__name__}"
    source = 'table item "{}" sheet "items"\ndeck luck:\n  cards: from "{}" sheet "Deck"\n'
    things = compiled(tmp_path, book, name, source).game().content.things
    assert ("key" in things, things["luck"].cards) == (True, (-1, -1))
    for line, message, hint in (
        ('table item "{}"', 'several tables: "Items" and "Deck"', 'sheet "Items"'),
        ('table item "{}" sheet "Itmes"', "no sheet called", 'did you mean "Items"'),
    ):
        (error,) = compiled(tmp_path, book, name, line).errors
        assert message in error.message and hint in error.hint


@pytest.mark.parametrize(
    ("make", "value", "cause"),
    [
        (xlsx, datetime.date(2020, 3, 14), "took this for a date"),
        (ods, datetime.date(2020, 3, 14), "took this for a date"),
        (xlsx, "#REF!", "a spreadsheet's error"),
        (xlsx, "=A1", "has not been worked out"),
    ],
)
def test_a_cell_without_its_text_is_named_and_never_taken_for_empty(make, value, cause, tmp_path):
    book = make(Items=[[], ["name", "text", "notes"], ["key", value, value]])
    (error,) = compiled(tmp_path, book, f"t.{make.__name__}").errors
    assert error.message.startswith("row 3, column B (text)") and cause in error.message


@FORMATS
def test_a_damaged_workbook_is_refused_at_the_line_that_names_it(make, tmp_path):
    book = make(Items=[["name"], ["key"]])
    for damaged in (
        book[: len(book) // 2],
        b"name\nkey\n",
        b"",
        (ods if make is xlsx else xlsx)(A=[["name"]]),
    ):
        (error,) = compiled(tmp_path, damaged, f"t.{make.__name__}").errors
        assert error.code == "table-file"


def test_a_cell_far_from_the_table_is_refused_without_filling_the_gap(tmp_path):
    book = odfdo.Document(io.BytesIO(ods(Items=[["name"], ["key"]])))
    book.body.tables[0].set_value((16_000, 1_000_000), "stray")
    book.save(tmp_path / "t.ods")
    (tmp_path / "main.qw").write_text('table item "t.ods"\n')
    (error,) = compile_path(tmp_path).errors
    assert "2,000,000 cells" in error.message


@pytest.mark.parametrize(
    "table",
    [
        "Card name,Description,Amount\nStorm Lantern,It burns.,2\n",
        "Name,Item text,Qty\nStorm Lantern,It burns.,2\n",
        "Title,Text,Copies\nStorm Lantern,It burns.,2\n",
        "ID,Name,Description,Count\nstorm_lantern,Storm Lantern,It burns.,2\n",
        "Card ID,Card Name,Rules text,Quantity\n17,Storm Lantern,It burns.,2\n",
        "Card name,Title,Description,Qty\nstorm_lantern,Storm Lantern,It burns.,2\n",
        "Title\n\nCard name;Description;Qty\nStorm Lantern;It burns.;2\n",
    ],
)
def test_the_usual_headings(table, tmp_path):
    expected = declared(
        tmp_path, "name,title,text,quantity\nstorm_lantern,Storm Lantern,It burns.,2\n", "t.csv"
    )
    assert declared(tmp_path, table, "t.csv") == expected
