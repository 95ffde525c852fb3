"""The lexer and the stored tables are shortcuts, so each is held against Lark without them."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lark import UnexpectedCharacters

import questwright
from questwright.dsl import grammar
from questwright.dsl.parser import parse_code, tokens
from questwright.dsl.tree import Binary, Name, Number, String

WORDS = "a é all some in not and or where has are if 1 -2 +3 - + * % == < >= .. . ( ) , : max( ? ="
PIECES = [*WORDS.split(), '"s"', '"\\""', '"', "not in", "\n", "\t"]


def test_the_lexer_cuts_a_line_as_lark_does():
    rng, compared = random.Random(0), 0
    for _ in range(3_000):
        code = "".join(rng.choice(PIECES) + rng.choice(["", " "]) for _ in range(rng.randint(1, 8))).strip()
        ours = [(one.type, one.value, one.start_pos) for one in tokens(code)]
        try:
            thread = grammar.parser().parse_interactive(code).lexer_thread
            assert ours == [(one.type, one.value, one.start_pos) for one in thread.lex(None)], code
            compared += 1
        except UnexpectedCharacters as error:
            assert next(start for kind, _, start in ours if kind == grammar.STRAY) == error.pos_in_stream
    assert compared > 1_500


def test_lines_of_one_shape_keep_their_own_words_and_places():
    parse_code('option "a" if b > 1')
    (terms,), is_open = parse_code('go  "north" to far == -20')
    assert not is_open
    assert terms == (
        Name("go", 0, 2),
        String("north", 4, 11),
        Name("to", 12, 14),
        Binary(Name("==", 19, 21), Name("far", 15, 18), Number(-20, 22, 25), 15, 25),
    )


@pytest.fixture
def installed(tmp_path):
    """A copy of `dsl/`, so that its tables are its own."""
    source = Path(questwright.__file__).parent / "dsl"
    return shutil.copytree(source, tmp_path / "dsl", ignore=shutil.ignore_patterns("__pycache__"))


def parsed_by(folder):
    code = "from dsl.parser import parse_code; print(parse_code('if all s in t: not a has 2 b: go'))"
    call = [sys.executable, "-B", "-E", "-c", code]
    result = subprocess.run(call, cwd=folder.parent, capture_output=True, text=True, check=True)
    assert not result.stderr
    return result.stdout


def test_a_line_parses_alike_with_no_tables_stored_ones_and_damaged_ones(installed):
    first = parsed_by(installed)
    assert not (installed / "__pycache__").exists()
    (installed / "__pycache__").mkdir()
    assert parsed_by(installed) == first
    (tables,) = (installed / "__pycache__").iterdir()
    assert parsed_by(installed) == first
    tables.write_bytes(tables.read_bytes()[:500])
    assert parsed_by(installed) == first
    assert list((installed / "__pycache__").iterdir()) == [tables]
