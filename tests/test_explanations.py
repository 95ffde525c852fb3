"""Every code has a page, and each page's examples do what it says."""

import ast
import json
import re

import pytest

from questwright.compiler.explaining import explanations
from support import ROOT, run

PAGES = explanations()
FILES = {
    "qw": "main.qw",
    "yaml": "questwright.yaml",
    "po": "translations/de.po",
    "csv": "table.csv",
    "ttf": "fonts/title.ttf",
}


def diagnostics(folder, page):
    """Each block is a file of one project. A fence may name an encoding after its language."""
    (folder / "translations").mkdir(parents=True)
    (folder / "fonts").mkdir()
    (folder / "main.qw").touch()
    for language, encoding, text in re.findall(r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```", page):
        (folder / FILES[language]).write_text(text, encoding=encoding or "utf-8")
    options = ["--language", "de"] if (folder / FILES["po"]).exists() else []
    command = ["prove"] if "`questwright prove`" in page else ["compile", "-o", folder / "out.json"]
    result = run(*command, folder, "--format", "json", *options)
    return json.loads(result.output)["diagnostics"]


@pytest.mark.parametrize("code", PAGES)
def test_the_wrong_example_gives_the_code_and_the_mended_one_does_not(code, tmp_path):
    shared, wrong, mended = re.split(r"(?m)^## (?:Wrong|Mended)$", PAGES[code].text)
    assert code in [one["code"] for one in diagnostics(tmp_path / "wrong", shared + wrong)]
    left = diagnostics(tmp_path / "mended", shared + mended)
    assert [one for one in left if one["code"] == code or one["severity"] == "error"] == []


def codes_in(file):
    """The texts that are given first to what makes a diagnostic, or to a variable called `code`."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        match node:
            case ast.Call(
                ast.Name("CodeError" | "Diagnostic" | "Finding") | ast.Attribute(attr="error" | "warn"),
                [code, *_],
            ):
                pass
            case ast.Assign([ast.Name("code")], code) | ast.Call(
                ast.Attribute(attr="_spring"), [_, _, code, *_]
            ):
                pass
            case _:
                continue
        choices = [code.body, code.orelse] if isinstance(code, ast.IfExp) else [code]
        yield from (one.value for one in choices if isinstance(one, ast.Constant))


def test_every_code_has_a_page():
    files = [
        file for folder in ("dsl", "compiler", "editor", "analysis") for file in (ROOT / folder).rglob("*.py")
    ]
    assert {code for file in files for code in codes_in(file)} == PAGES.keys()


def test_the_command():
    result = run("explain", "error[Unknown-Name]:")
    assert result.exit_code == 0
    assert re.search(r"(?s)Wrong:.*        take mil_key.*Mended:.*take mill_key", result.output)
    assert json.loads(run("explain", "--format", "json").output)["codes"].keys() == PAGES.keys()
    assert json.loads(run("explain", "cycle", "--format", "json").output)["title"] == PAGES["cycle"].title


def test_a_code_that_is_not_there():
    result = run("explain", "unknown_name")
    assert (result.exit_code, "Did you mean `unknown-name`?" in result.output) == (2, True)
