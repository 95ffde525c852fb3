"""`fmt` has one style, changes only white space, and leaves alone what it cannot parse."""

import json
import random
import re
import unicodedata
from dataclasses import replace

import pytest

from questwright.compiler import compile_project, read_project
from questwright.compiler.project import source_from
from questwright.dsl.diagnostics import Source
from questwright.dsl.formatter import format_source
from questwright.dsl.layout import parse
from support import EXAMPLES, RULE_FILES, SHIPPED, TESTS, compiled, run, short_name, without_positions

UNTIDY = """

#A mission


item key"Iron  key" :   #  the only one
\t
\t>Cold,  and **heavy** # no comment.\x20\x20
\t>
\t>     a verse
\t\t\t# about the use
\tuse "Turn it"for 1 magic :
\t\tif(you.azrak+1>=max( 1,-2 )and   x not   in 1 .. 3):take a,b
\t\telse :>No.
\t\ttake a,   # first

\t\t      # then
\t\t   b
\t\tif (a and
\t\tb
\t\t):
\t\t\tgain 2*-x  coin
\t\t\t# the end of the `if`
# the next one
flag a
flag b
test "t" :
    ann:   answer   north-east
    expect a==1
# the end"""

TIDY = """\
#A mission

item key "Iron  key":  #  the only one
  > Cold,  and **heavy** # no comment.
  >
  >     a verse
  # about the use
  use "Turn it" for 1 magic:
    if (you.azrak + 1 >= max(1, -2) and x not in 1..3): take a, b
    else: > No.
    take a,  # first

      # then
      b
    if (a and
        b
    ):
      gain 2 * -x coin
      # the end of the `if`

# the next one
flag a
flag b
test "t":
  ann: answer north-east
  expect a==1

# the end
"""


def test_the_style():
    assert format_source(UNTIDY) == TIDY
    assert format_source(TIDY) == TIDY


@pytest.mark.parametrize("text", ["", "\n\n", " \t"])
def test_an_empty_file_is_empty(text):
    assert format_source(text) == ""


def test_accents_keep_their_form():
    text = unicodedata.normalize("NFD", "item clé:\n  > Déjà\u00a0!\u00a0\n")
    assert format_source(text) == text


def disordered(text, rng):
    """The same file as a careless hand would type it."""
    unit, lines, in_test = rng.choice([" ", "   ", "    ", "\t"]), [], False

    def respaced(token):
        if token["kept"]:
            return token[0]
        space = rng.choice([" ", "  ", "\t", "   "])
        if token[0] == " ":
            return space
        if in_test:
            return token[0]
        if token[0] == ", ":
            return rng.choice([",", f"{space},{space}", f",  # so\n{unit * 20}", f",\n\n{unit * 21}"])
        return rng.choice([token[0].strip(), space + token[0] + space])

    for line in text.split("\n"):
        code = line.lstrip(" ")
        indent = unit * ((len(line) - len(code)) // 2)
        in_test = line.startswith("test ") if code and not indent and code[0] != "#" else in_test
        if code.startswith(">"):
            code = rng.choice([code, ">" + code[1:].lstrip()])
        else:
            code = re.sub(r'(?P<kept>"(?:\\.|[^"\\])*"|#.*|: >.*)|, | [=!<>]= | \* |[ :)]', respaced, code)
        lines.append(indent + code + rng.choice(["", "", " ", "\t"]))
        if rng.random() < 0.15:
            remark = f"#{rng.random()}  > x"  # a blank line after prose would start a paragraph
            lines.append(unit * rng.randrange(5) + (remark if ">" in code else rng.choice(["", remark])))
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n"]).join(lines)


def ink(text):
    return "".join(text.removeprefix("\ufeff").split())


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED, *RULE_FILES], ids=short_name)
def test_twice_is_once_and_the_bundle_is_the_same(path):
    helpers = sorted(path.parent.glob("_*.qw")) if path in RULE_FILES else []
    project = read_project(path)
    sources = [*(read_project(file).sources[0] for file in helpers), *project.sources]
    rng, before, after = random.Random(path.stem), [], []
    for source in sources:
        untidy = disordered(source.text, rng)
        once = format_source(untidy)
        assert format_source(once) == once
        assert ink(once) == ink(untidy)
        before.append(source_from(source.name, untidy))
        after.append(source_from(source.name, once))
    for version in (before, after):
        bundle = compile_project(replace(project, sources=tuple(version))).bundle
        assert without_positions(bundle) == without_positions(compiled(path).bundle)


def test_random_lines_keep_their_shape():
    def shape(part):
        if hasattr(part, "terms") and hasattr(part, "block"):
            return shape(part.terms), shape(part.block)
        if hasattr(part, "_fields"):
            return type(part), [shape(one) for one in part[:-2]]
        if isinstance(part, list | tuple):
            return [shape(one) for one in part]
        return " ".join(part.split()) if isinstance(part, str) else getattr(part, "text", part)

    words = [
        *"ab1-+*.,,():: ",
        *"   ",
        "\n",
        "\n ",
        "\n  ",
        "..",
        "not ",
        " in ",
        "if",
        "<",
        '"#"',
        "#c",
        "> p",
    ]
    rng, parsed = random.Random(0), 0
    for _ in range(6_000):
        text = "a" + "".join(rng.choices(words, k=rng.randrange(12)))
        if (once := format_source(text)) is not None:
            parsed += 1
            assert format_source(once) == once, text
            assert ink(once) == ink(text), text
            assert shape(parse(Source("", once))[0]) == shape(parse(Source("", text))[0]), text
    assert parsed > 500


@pytest.mark.parametrize("name", ["syntax", "indentation", "typography"])
def test_what_cannot_be_parsed_has_no_format(name):
    assert format_source((TESTS / "diagnostics" / f"{name}.qw").read_text(encoding="utf-8")) is None


def test_the_command_formats_what_it_can_and_leaves_the_rest(tmp_path):
    files = {
        "a.qw": b"flag   a",
        "b.qw": b"flag   $",
        "c.qw": "flag   é".encode("cp1252"),
        "d.qw": b"flag d\n",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    checked = run("fmt", tmp_path, "--check", "--format", "json")
    assert checked.exit_code == 1
    assert json.loads(checked.output)["changed"] == [str(tmp_path / "a.qw")]
    assert {one["code"] for one in json.loads(checked.output)["diagnostics"]} == {"syntax", "encoding"}
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == files
    assert run("fmt", tmp_path).exit_code == 1
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == files | {"a.qw": b"flag a\n"}
    assert run("fmt", tmp_path / "a.qw", "--check").exit_code == 0


def test_only_source_is_formatted(tmp_path):
    (tmp_path / "notes.txt").write_text("a   b")
    assert run("fmt", tmp_path / "notes.txt").exit_code == 2
    assert (tmp_path / "notes.txt").read_text() == "a   b"
