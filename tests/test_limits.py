"""Each limit, from both sides."""

import pytest

from questwright.compiler import bundle_text, compile_path, compile_text
from questwright.runtime import ContentError, FileError, Game, Playthrough
from support import codes, with_cast

HALL = "counter n:\n  range: 0..999\nlocation hall:\n  card C\n  card B:\n"
ENTER = ["go hall", "read B", "read C"]


def nested(depth, innermost):
    return (
        HALL
        + "".join("  " * (level + 2) + "if true:\n" for level in range(depth))
        + "  " * (depth + 2)
        + innermost
    )


def test_the_longest_expression_in_the_deepest_block_compiles_loads_and_runs(tmp_path):
    bundle = with_cast(nested(55, "set n to " + " + ".join(["1"] * 240) + "\n" + "  " * 57 + "> {n}")).bundle
    (tmp_path / "b.json").write_text(bundle_text(bundle))
    playthrough = Playthrough(Game.load(tmp_path / "b.json").start(), moves=ENTER)
    assert "240" in [event.text for event in playthrough.events()]


@pytest.mark.parametrize(
    "text",
    [
        nested(500, "set n to 1"),
        HALL + "    " + "if true: " * 500 + "set n to 1",
        HALL + "".join("  " * (level + 2) + "if true: " * 40 + "\n" for level in range(9)),
        nested(0, "set n to " + " + ".join(["1"] * 5000)),
        nested(0, "set n to " + "(" * 5000 + "1" + ")" * 5000),
        nested(0, "set n to " + "9" * 5000),
        nested(0, "set n to " + "1 + " * 50_000),
        HALL + "deck d:\n  cards: 999999999 x 1",
    ],
    ids=["blocks", "one line", "both", "terms", "parentheses", "digits", "line length", "cards"],
)
def test_past_a_limit_there_is_one_error_that_names_it(text):
    assert codes(with_cast(text)) == ["limit"]


def test_too_much_source_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "big.qw").open("wb") as file:
        file.truncate(49 << 20)
    with pytest.raises(FileError, match="48 MB"):
        compile_path(tmp_path)


def test_a_long_chain_of_routines_needs_no_deep_stack():
    chain = "".join(f"routine r{n}:\n  do r{n + 1}\n" for n in range(5000)) + "routine r5000:\n  > Deep.\n"
    playthrough = Playthrough(with_cast(HALL + "    do r0\n" + chain).game().start(), moves=ENTER)
    assert "Deep." in [event.text for event in playthrough.events()]
    assert codes(compile_text(chain.replace("> Deep.", "do r0"))) == ["cycle"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "    do r0\n"
            + "".join(f"routine r{n}:\n  do r{n + 1}\n  do r{n + 1}\n" for n in range(40))
            + "routine r40\n",
            "round and round",
        ),
        ("    set n to 1 / n\n", r"main\.qw:\d+: 1 cannot be divided by zero"),
        ("    set n to " + " * ".join(["999999999"] * 9) + "\n", "a product may not exceed"),
    ],
    ids=["runaway", "zero", "product"],
)
def test_a_fault_while_playing_names_its_place_and_changes_nothing(text, message):
    playthrough = Playthrough(with_cast(HALL + text).game().start(), moves=ENTER[:2])
    before = playthrough.state.key()
    with pytest.raises(ContentError, match=message):
        playthrough.play("read C")
    assert playthrough.state.key() == before
