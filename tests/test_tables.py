"""Declarations from CSV and YAML tables."""

import csv
import io
import random
import re

import pytest
from test_rechecking import described

from questwright.compiler import compile_path, compile_project, read_project, render
from questwright.compiler.rechecking import Rechecker
from support import ROOT, run

ROWS = [
    ["name", "title", "kind", "tags", "quantity", "kept", "text", "instructions", "notes"],
    ["key", 'The "007" key', "", "metal, small", "2", "yes", "Cold; wet, too.\nIt **hums**.", "", "redraw?"],
    ["no", "no", "lasting", "", "", "no", "007", "", ""],
    ["épée", "Épée #1", "", "metal", "1", "", "", 'use "Swing":\n  gain 1 magic', ""],
]
WRITTEN = """item key "The \\"007\\" key":
  tags: metal, small
  copies: 2
  kept: yes
  > Cold; wet, too.
  >
  > It **hums**.
item no "no":
  kind: lasting
  kept: no
  > 007
item épée "Épée #1":
  tags: metal
  copies: 1
  use "Swing":
    gain 1 magic
"""
YAML = """- name: key
  title: The "007" key
  tags: [metal, small]
  quantity: 2
  kept: yes
  text: |
    Cold; wet, too.
    It **hums**.
- {name: no, title: no, kind: lasting, kept: no, text: 007}
- name: épée
  title: "Épée #1"
  tags: metal
  quantity: 1
  instructions: |
    use "Swing":
      gain 1 magic
"""


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def compiled(folder, table, name="t.csv", source='table item "{}"\n'):
    (folder / name).write_bytes(table if isinstance(table, bytes) else table.encode())
    (folder / "main.qw").write_text(source.replace("{}", name), encoding="utf-8")
    return compile_path(folder)


def unplaced(data):
    if isinstance(data, dict):
        return {key: unplaced(value) for key, value in data.items() if key not in ("line", "file")}
    return [unplaced(one) for one in data] if isinstance(data, list) else data


def swapped(old, new):
    return [[new if cell == old else cell for cell in row] for row in ROWS]


FORMS = {
    "plain.csv": saved(ROWS, lineterminator="\n"),
    "excel.csv": "\ufeff" + saved(ROWS),
    "german excel.csv": "\ufeff" + saved(swapped("yes", "WAHR"), delimiter=";"),
    "separator line.csv": "sep=;\r\n" + saved(ROWS, delimiter=";"),
    "libreoffice.csv": saved(swapped("no", "no"), quoting=csv.QUOTE_ALL),
    "google sheets.csv": saved(swapped("yes", "TRUE")).rstrip(),
    "old mac.csv": saved(ROWS, lineterminator="\r"),
    "tabs.tsv": saved(ROWS, delimiter="\t"),
    "title row.csv": saved([["Items, second draft;\nby Ann", *[""] * 8], [""] * 9, *ROWS], delimiter=";"),
    "empty rows.csv": saved([ROWS[0], [], ROWS[1], [""] * 9, *ROWS[2:], [" "] * 9, []]),
    "empty columns.csv": saved([["", *row, "", ""] for row in ROWS]),
    "capitals.csv": saved([[f" {cell.upper()} " for cell in ROWS[0]], *swapped("lasting", "Lasting")[1:]]),
    "other order.csv": saved([row[::-1] for row in ROWS]),
    "decimals.csv": saved(swapped("2", "2,00"), delimiter=";"),
    "header again.csv": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "remarks.csv": saved([ROWS[0], ["# Weapons"], *ROWS[1:], ["# Total", "", "", "", "3"]]),
    "list in lines.csv": saved(swapped("metal, small", "metal,\nsmall\n")),
    "UPPER.CSV": saved(ROWS),
    "list.yaml": YAML,
    "windows.yml": "\ufeff---\r\n" + YAML.replace("\n", "\r\n"),
    "under a heading.yaml": f"items:\n{YAML}",
    "by name.yaml": re.sub(r"- name: (\w+)", r"\1:", YAML).replace("- {name: no, ", "no: {"),
    "aliases.yaml": YAML.replace("[metal,", "[&m metal,").replace(
        "tags: metal", "<<: {tags: *m, quantity: 9}"
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_table_gives_the_bundle_that_its_rows_would_if_written_out(name, tmp_path):
    bundle = compiled(tmp_path, FORMS[name], name).bundle
    assert unplaced(bundle) == unplaced(compiled(tmp_path, "", source=WRITTEN).bundle)


def texts_in(compilation):
    return [one["item"]["body"][0]["say"]["text"] for one in compilation.bundle["declarations"]]


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"Take it."'], None),
        (['"Take it," she said.', '"Now, please."'], None),
        (['"Take it', 'now."'], None),
        (['"""Take it."""', '"Now, please."'], ['"Take it."', "Now, please."]),
    ],
)
def test_quotes_between_tabs_stay_unless_they_are_a_spreadsheets(cells, texts, tmp_path):
    rows = "".join(f"n{number}\t{cell}\n" for number, cell in enumerate(cells))
    assert texts_in(compiled(tmp_path, f"name\ttext\n{rows}", "t.tsv")) == (texts or cells)


def test_quotes_between_tabs_that_could_be_either_are_pointed_out(tmp_path):
    result = compiled(tmp_path, 'name\ttext\nkey\t"Cold, wet."\n', "t.tsv")
    assert texts_in(result) == ["Cold, wet."]
    assert any("row 2, column B (text): the quotes" in one.message for one in result.diagnostics)


@pytest.mark.parametrize("value", ["Room #12", "Room # 12", "#1 fan", "A #hashtag"])
def test_text_that_yaml_would_cut_short_is_refused(value, tmp_path):
    (error,) = compiled(tmp_path, f"- name: key\n  title: {value}\n", "t.yaml").errors
    assert ("start of a comment" in error.message, error.span.line) == (True, 2)
    table = f'# Keys\n- name: key  #1\n  text: "{value}" #2\n  quantity: 2 #3\n  title: Key # redraw\n'
    assert texts_in(compiled(tmp_path, table, "t.yaml")) == [value]
    (tmp_path / "questwright.yaml").write_text(f"authors: Ann\ntitle: {value}\n")
    assert [(one.code, one.span.line) for one in compile_path(tmp_path).errors] == [("manifest", 2)]


@pytest.mark.parametrize("value", ["!Look out", "!Help", "&co Ltd"])
def test_text_that_yaml_would_take_for_a_label_is_refused(value, tmp_path):
    (error,) = compiled(tmp_path, f"- name: key\n  title: {value}\n", "t.yaml").errors
    assert ("would be lost" in error.message, error.span.line) == (True, 2)
    table = f'- name: key\n  text: &cold Cold.\n- name: ice\n  text: *cold\n- name: sign\n  text: "{value}"\n'
    assert sorted(texts_in(compiled(tmp_path, table, "t.yaml"))) == sorted(["Cold.", "Cold.", value])


def test_a_table_is_found_though_its_name_is_stored_with_accents_apart(tmp_path):
    (tmp_path / "Sta\u0308dte").mkdir()
    name, source = "Sta\u0308dte/Tu\u0308r.csv", 'table item "Städte/Tür.csv"\n'
    assert texts_in(compiled(tmp_path, "name,text\nkey,Cold.\n", name, source)) == ["Cold."]


def test_quantities_fill_a_deck_and_two_decks_can_share_a_table(tmp_path):
    source = 'deck a:\n  cards: from "{}"\ndeck b:\n  cards: from "{}"\n'
    game = compiled(tmp_path, "name,title,qty\nsign,Sign,3\nblank,,\ncut,,0\n", source=source).game()
    things = game.content.things
    assert things["a"].cards == things["b"].cards == ("sign", "sign", "sign", "blank")
    assert things["sign"].title == "Sign"
    game = compiled(tmp_path, "name,quantity\n-1,1\n0,2\n+1,1\n", source=source).game()
    assert game.content.things["a"].cards == (-1, 0, 0, 1)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("t.csv", "Name,Azrak,Attributes.Wits,attributes.grit,Background\nann,7,3,-1,A clerk.\n"),
        ("t.csv", 'name,azrak,attributes,background\nann,7,"wits 3, grit -1",A clerk.\n'),
        ("t.yaml", "ann:\n  azrak: 007\n  attributes: {wits: 3, grit: -1}\n  background: A clerk.\n"),
    ],
)
def test_scores_in_one_column_or_in_several(name, table, tmp_path):
    source = 'table host "{}"\nmission m:\n  attributes: wits, grit\n  hosts: ann, bo\n  fate: d\n  map: l\n'
    source += "host bo:\n  azrak: 1\n  attributes: wits 1\ndeck d:\n  cards: 0\nlocation l:\n  card A\n"
    node = unplaced(compiled(tmp_path, table, name, source).bundle["declarations"][0]["host"])
    assert (node["azrak"], node["attributes"]) == (7, {"wits": 3, "grit": -1})
    assert node["background"] == {"background": {"body": [{"say": {"text": "A clerk."}}]}}


MISTAKES = {
    "schema.csv": "Items\n\nname,title,quantity\nkey,Key,0\n",
    "value.csv": 'name,text,kind\nkey,"Two\nlines",lastin\n',
    "code.csv": 'name,instructions\nkey,"may ""Go"": take kye\nif (:"\n',
    "prose.csv": "name;text\nkey;It weighs {wieght}.\n",
    "twice.csv": "name\nkey\nrope\nkey\n",
    "headings.csv": "name,quantiy,cost,title,Title\nkey,2,3,a,b\n",
    "no header.csv": "key,Key\n",
    "no rows.csv": "name,title\n",
    "cells.csv": "name,title,quantity\nIron key,,\n,Rope,\na,b,1.5\nc,#NAME?,\nd,One, 2, three\nTotal,,4\n",
    "open quote.csv": 'name,text\nkey,"It says\nrope,Long\n',
    "windows.csv": "name,title\nsword,Épée\n".encode("cp1252"),
    "book.xlsx": b"PK\3\4",
    "value.yaml": "- name: key\n- name: rope\n  quantity: many\n- name: map\n  kind: [lastin]\n",
    "colon.yaml": "- name: key\n  text: It says: no\n",
    "brace.yaml": "- name: key\n  text: {you}\n",
    "twice.yaml": "- name: key\n  title: A\n  title: B\n",
    "deep.yaml": "[" * 100_000,
    "empty.yaml": "",
}


def test_mistakes_give_the_row_the_column_and_the_cause(tmp_path, snapshot):
    shown = []
    for name, table in MISTAKES.items():
        errors = compiled(tmp_path, table, name).errors
        assert errors and all(error.hint for error in errors), name
        shown += [re.sub(r"(it can be `name`).*`", r"\1 …", render(error)) for error in errors]
    assert "\n\n".join(shown) == snapshot


@pytest.mark.parametrize(
    "line",
    [
        'table item "t.csv"',
        'table item "tt.csv"',
        'tabel item "t.csv"',
        'table itme "t.csv"',
        "table item t.csv",
    ],
)
def test_a_table_that_cannot_be_read_makes_no_name_unknown(line, tmp_path):
    compilation = compiled(tmp_path, "name,titel\nkey,Key\n", source=f"{line}\nitem bag:\n  take key\n")
    assert len(compilation.diagnostics) == 1


@pytest.mark.parametrize(
    "name", ["../t.csv", "a/../../t.csv", "..\\\\t.csv", "{outside}", "link.csv", "up/t.csv"]
)
def test_a_table_outside_the_project_is_refused(name, tmp_path):
    outside, folder = tmp_path / "t.csv", tmp_path / "project"
    outside.write_text("name\nsecret\n")
    folder.mkdir()
    (folder / "link.csv").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    (folder / "main.qw").write_text(f'table item "{name.format(outside=outside)}"\n')
    for path in (folder, folder / "main.qw"):
        result = run("validate", path)
        assert (result.exit_code, "outside the project's folder" in result.output) == (1, True)
        assert "secret" not in result.output


def levels(template):
    return "\n".join(template.format(n, ", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 40))


@pytest.mark.parametrize(
    "table",
    [
        "a0: &a0 [lol]\n" + levels("a{0}: &a{0} [{1}]"),
        "a0: &a0 {title: lol}\n" + levels("a{0}: &a{0} {{<<: [{1}]}}"),
        f"a: {{text: &long {'lol ' * 5_000}}}\n" + "".join(f"a{n}: {{text: *long}}\n" for n in range(100)),
        "&all [*all]",
    ],
    ids=["lists", "merges", "a long text", "a circle"],
)
def test_an_alias_bomb_is_refused(table, tmp_path):
    (error,) = compiled(tmp_path, table, "t.yaml").diagnostics
    assert "aliases (`*name`) may add" in error.message


def test_a_table_that_is_too_large_is_not_read(tmp_path):
    (error,) = compiled(tmp_path, b"x" * (17 << 20)).diagnostics
    assert (error.code, error.message) == ("limit", "a `.csv` table may have 16 MB")


@pytest.mark.parametrize("name", ["plain.csv", "list.yaml"])
@pytest.mark.parametrize(
    "source", ['table item "{}"\nitem bag:\n  take key\n', 'deck d:\n  cards: from "{}"\n']
)
def test_a_damaged_table_gives_diagnostics_within_it_and_the_same_when_checked_again(name, source, tmp_path):
    rng, rechecker = random.Random(name), Rechecker()
    whole = (
        FORMS[name]
        if "table" in source
        else "name,quantity\na,2\nb,1\n"
        if "csv" in name
        else "a: {qty: 2}\nb:\n"
    )
    for _ in range(60):
        at = rng.randrange(len(whole))
        table = (
            whole[:at] + rng.choice(["", *'\n",;:#{[(\\ -*&!\t0']) + whole[at + rng.choice([0, 1, 5, 999]) :]
        )
        found = compiled(tmp_path, table, name, source).diagnostics
        assert all(one.span.column <= len(one.span.source.lines[one.span.line - 1]) + 1 for one in found)
        assert described(rechecker.check(read_project(tmp_path)).diagnostics) == described(found)


def test_the_tables_of_the_manual(tmp_path):
    page = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"(?ms)`([\w.]+)`:\n\n```\w+\n(.*?)^```", page):
        (tmp_path / name).write_text(text, encoding="utf-8")
    compilation = compile_project(read_project(tmp_path))
    assert [render(error) for error in compilation.errors] == []
    assert {"lantern", "sign", "ilse"} <= compilation.game().content.things.keys()
