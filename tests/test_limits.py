"""Each limit, from both sides."""

import subprocess
import sys

import pytest

from questwright.benchmarks import limits, shapes
from questwright.compiler import bundle, bundle_text, compile_path, compile_text
from questwright.runtime import ContentError, FileError, Playthrough
from support import codes, run, with_cast

HALL = "counter n:\n  range: 0..999\nlocation hall:\n  card C\n  card B:\n"
ENTER = ["go hall", "read B", "read C"]


def nested(depth, innermost):
    return (
        HALL
        + "".join("  " * (level + 2) + "if true:\n" for level in range(depth))
        + "  " * (depth + 2)
        + innermost
    )


def attempt(limit, size, folder):
    limits.prepare(limit, size, folder)
    for call in limit.calls:
        if (result := run(*call.split(), input=(folder / "moves").read_text())).exit_code:
            break
    return result


@pytest.mark.parametrize("name", limits.QUICK)
def test_at_a_limit_it_compiles_and_plays_and_one_more_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    limit = limits.QUICK[name]
    within = attempt(limit, limit.most, tmp_path)
    assert (within.exit_code, limit.refusal in within.output) == (0, False)
    assert limit.refusal in " ".join(attempt(limit, limit.most + 1, tmp_path).output.split())


def test_the_deepest_bundle_is_proved_by_a_process_that_never_compiled(tmp_path):
    limit = limits.QUICK["terms, in the deepest block"]
    limits.prepare(limit, limit.most, tmp_path)
    run("compile", tmp_path, "-o", tmp_path / "b.json")
    command = [sys.executable, "-m", "questwright.cli", "prove", tmp_path / "b.json", "--budget", "0.1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.stderr, "Winnable" in result.stdout) == ("", True)


def test_no_bundle_is_written_that_could_not_be_loaded(monkeypatch):
    monkeypatch.setattr(bundle, "BUNDLE", bundle.BUNDLE._replace(most_megabytes=1))
    with pytest.raises(FileError, match="1 MB"):
        bundle_text(compile_text(limits.SLOW["MB of bundle"].files(2)["main.qw"]).bundle)


def test_each_of_a_thousand_slips_among_a_thousand_names_gets_its_guess():
    found = compile_text(shapes.FAULTY["unknown items"](1000)["main.qw"]).diagnostics
    assert [one.replacement for one in found] == [f"thing_{number}" for number in range(1000)]


def test_a_clock_may_start_a_long_chain_of_routines():
    assert codes(compile_text(shapes.FAULTY["hidden values"](1500)["main.qw"])) == ["hidden-value"] * 1500


def test_a_clock_is_not_followed_into_rules_that_are_too_deep_or_go_round():
    text = shapes.FAULTY["a chain of rules"](1500)["main.qw"]
    assert set(codes(compile_text(text))) == {"limit"}
    assert set(codes(compile_text(text.replace("require seen", "require u0")))) == {"limit", "cycle"}


def test_cycles_that_run_through_each_other_are_one_error():
    assert codes(compile_text(shapes.FAULTY["cycles within cycles"](50)["main.qw"])) == ["cycle"]


def test_routines_cannot_double_the_kinds_of_their_values_without_end():
    names, ones = shapes.each(30, "p@", ", "), shapes.each(30, "1", ", ")
    kept = names.partition(", ")[2]
    chain = shapes.each(30, f"routine r@({names}):\n  do r@+({kept}, 1)\n  do r@+({kept}, true)\n")
    text = f"{HALL}    do r0({ones})\n{chain}routine r30({names})\n"
    assert set(codes(with_cast(text))) == {"limit"}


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
