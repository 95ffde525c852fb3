"""Each file under `diagnostics/` says on each line what it expects. A missing or an extra one fails."""

import re

import pytest

from questwright.compiler import compile_path, compile_text, render
from support import TESTS, TIDE_MILL, codes

FILES = sorted((TESTS / "diagnostics").glob("*.qw"))


def expected_in(path):
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        severity = None
        for entry in (
            re.findall(r"# ((?:error|warning): .*)", line)[0].split(", ")
            if re.search("# (error|warning): ", line)
            else ()
        ):
            *stated, code = entry.split(": ")
            severity = stated[0] if stated else severity
            yield number, severity, code


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_exactly_the_expected_diagnostics(path, snapshot):
    diagnostics = compile_path(path).diagnostics
    assert sorted((one.span.line, one.severity, one.code) for one in diagnostics) == sorted(expected_in(path))
    assert all(one.hint for one in diagnostics)
    assert re.sub(r"  # (error|warning): .*", "", "\n\n".join(map(render, diagnostics))) == snapshot


def test_a_duplicate_in_another_file_shows_both_places(tmp_path):
    (tmp_path / "a.qw").write_text("flag open\n")
    (tmp_path / "b.qw").write_text("\nitem open\n")
    (error,) = compile_path(tmp_path).diagnostics
    assert "b.qw:2:6" in render(error)
    assert "a.qw:1:6" in render(error)


def slips():
    """The example with one word of its code misspelt, for each word."""
    text = TIDE_MILL.read_text(encoding="utf-8").partition("\ntest ")[0]
    for word in re.finditer(r'>.*|#.*|".*?"|([a-z_]{4,})', text):
        if word[1]:
            yield (
                word[1],
                text[: word.end()] + word[1][-1] + text[word.end() :],
                text[: word.start()].count("\n") + 1,
            )


def test_one_slip_gives_one_diagnostic():
    """Unless the slip is in a name where it is declared: then each of its uses is wrong."""
    noisy = {}
    for word, text, line in slips():
        found = compile_text(text).diagnostics
        is_renamed = all(one.span.line != line or one.severity == "warning" for one in found)
        if not is_renamed and len(found) != 1:
            noisy[word, line] = [(one.span.line, one.message) for one in found]
    assert noisy == {}


def test_a_line_that_cannot_be_parsed_gives_one_diagnostic():
    lines = TIDE_MILL.read_text(encoding="utf-8").split("\n")
    for index, line in enumerate(lines):
        if line.strip() and line.strip()[0] not in "#>":
            broken = re.sub(r"^(\s*\w+)", r"\1 $", line)
            compilation = compile_text("\n".join([*lines[:index], broken, *lines[index + 1 :]]))
            assert (codes(compilation), len(compilation.diagnostics)) == (["syntax"], 1), broken


def test_a_comma_in_a_list_of_alternatives_is_told_to_be_or():
    source = "location hall\nlocation yard\nitem compass:\n  on travel hall, yard:\n    > North.\n"
    (error,) = (one for one in compile_text(source).diagnostics if one.code == "arguments")
    assert error.hint == "this list has `or` between its parts"
