"""A file as people really save it gives the same bundle as a clean one, or a message that names the cause."""

import re
import unicodedata

import pytest

from questwright.compiler import compile_path, compile_text
from questwright.runtime import FileError
from support import TIDE_MILL, codes, with_cast

CLEAN = TIDE_MILL.read_text(encoding="utf-8").replace("letter", "lettré")


def indented(unit):
    return re.sub(r"(?m)^(  )+", lambda found: unit * (len(found[0]) // 2), CLEAN)


FORMS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "a last comment with no newline": CLEAN + "# the end",
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "four spaces": indented("    "),
    "tabs": indented("\t"),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_bundle_is_the_same(form, tmp_path):
    (tmp_path / "main.qw").write_bytes(FORMS[form].encode())
    compilation = compile_path(tmp_path / "main.qw")
    assert compilation.diagnostics == ()
    assert compilation.bundle == compile_text(CLEAN).bundle


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_gets_one_error_that_says_how_to_save(encoding, tmp_path):
    (tmp_path / "a.qw").write_bytes(CLEAN.encode(encoding))
    (tmp_path / "b.qw").write_text("routine uses_the_other_file:\n  take mill_key\n")
    (error,) = compile_path(tmp_path).diagnostics
    assert (error.code, error.span.source.name) == ("encoding", "a.qw")
    assert "UTF-8" in error.hint


def test_a_line_goes_on_in_parentheses_and_after_a_comma():
    text = """
item a
item b
location hall:
  card B:
    take a,  # a comment
      b
    if (you have a and

        you have b
    ): > Both.
  card C
test "t":
  start trial with ann,
    bob
  given at hall
  ann: read B
  bob: read C
  expect ann saw "Both."
"""
    assert [result.failure for result in with_cast(text).game().run_tests()] == [""]


def test_an_error_on_a_continued_line_is_placed_there():
    (error,) = compile_text("item a\nitem b:\n  take a,\n     nothing\n").errors
    assert error.span[1:] == (4, 6, 7)


def test_markup_becomes_styles():
    bundle = compile_text("item a:\n  > A **b *c*\n  > d** ***e*** 2 * 3 *f\n").bundle
    assert bundle["declarations"][0]["item"]["body"][0]["say"]["text"] == [
        {"text": "A "},
        {"text": "b ", "style": "bold"},
        {"text": "c", "style": "bold italic"},
        {"text": " d", "style": "bold"},
        {"text": " "},
        {"text": "e", "style": "bold italic"},
        {"text": " 2 * 3 *f"},
    ]


@pytest.mark.parametrize(
    ("manifest", "details"),
    [
        ("", {}),
        ("\ufefftitle: 1984\r\nlanguage: no\r\n", {"title": "1984", "language": "no"}),
        ("Title: A\nauthors: Ann\n", {"title": "A", "authors": ["Ann"]}),
        ("authors:\n  - Ann\n  - 007\nlanguage:\n", {"authors": ["Ann", "007"]}),
    ],
)
def test_a_manifest_keeps_text_as_text(manifest, details, tmp_path):
    (tmp_path / "questwright.yaml").write_bytes(manifest.encode())
    (tmp_path / "a.qw").touch()
    assert compile_path(tmp_path).bundle == {
        "format": "questwright-bundle",
        "version": 1,
        "declarations": [],
        **details,
    }


@pytest.mark.parametrize(
    "manifest",
    [
        "titel: A",
        "title: A: B",
        "- a",
        "title: [a]",
        "title: A\ntitle: B",
        "authors: &a [*a]",
        "language: English!",
        "[" * 9000,
    ],
)
def test_a_bad_manifest_gets_an_error(manifest, tmp_path):
    (tmp_path / "questwright.yaml").write_text(manifest)
    (tmp_path / "a.qw").touch()
    assert codes(compile_path(tmp_path)) == ["manifest"]


def test_a_project_does_not_reach_outside_its_folder(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "private.txt").write_text("secret")
    (tmp_path / "project" / "a.qw").symlink_to(tmp_path / "private.txt")
    with pytest.raises(FileError, match="outside the project"):
        compile_path(tmp_path / "project")
