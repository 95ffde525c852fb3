"""The terminal player, from piped moves and in a real pseudo-terminal."""

import io
import json
import os
import re
import sys

import pexpect
import pytest
from rich.console import Console

from questwright.cli.terminal.screen import paragraph
from questwright.compiler import bundle_text
from questwright.runtime.kernel.text import Run
from support import TESTS, TIDE_MILL, run, with_cast

PARTY = ["--party", "tobias,maren", "--seed", "1"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


def play(lines, *options):
    return run("play", TIDE_MILL, *options, input="".join(f"{line}\n" for line in lines))


def test_a_transcript(snapshot):
    lines = [
        "go quai",
        "1",
        "READ b",
        "9",
        "read D",
        "wait",
        "check rhetoric",
        "2",
        "look key",
        "leave",
        "undo",
        "help",
    ]
    assert re.sub(r" +\n", "\n", play(lines, *PARTY).output) == snapshot


def test_a_game_is_saved_after_each_move_and_resumed():
    play(["go quay", "read B"], *PARTY, "--save", "game.json")
    result = json.loads(play(["read C"], "--resume", "game.json", "--format", "json").output)
    assert result["moves"] == ["tobias: go quay", "tobias: read B", "maren: read C"]
    assert json.loads(play([], "--resume", "game.json", "--format", "json").output) == result


def test_a_new_game_overwrites_neither_a_save_nor_anything_else(tmp_path):
    play(["go quay"], *PARTY, "--save", "game.json")
    first = (tmp_path / "game.json").read_bytes()
    play([], *PARTY, "--save", "game.json")
    assert (tmp_path / "game.old-1.json").read_bytes() == first
    (tmp_path / "notes.txt").write_text("mine")
    assert play(["save notes.txt", "test notes.txt"], *PARTY).exit_code == 0
    assert play([], *PARTY, "--save", "notes.txt").exit_code == 1
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_save_does_not_take_a_name_that_would_make_it_part_of_a_project(tmp_path):
    assert "name of a source file" in run("play", TIDE_MILL, "--save", "evening.qw").stderr
    assert "name of a source file" in run("play", TIDE_MILL, input="save evening.qw").output
    assert not (tmp_path / "evening.qw").exists()


def test_a_game_is_written_out_as_a_test(tmp_path):
    (tmp_path / "mill.qw").write_bytes(TIDE_MILL.read_bytes())
    play(["go quay", "read B", "read C", "check rhetoric", "boost 2", "test played.qw"], *PARTY)
    assert json.loads(run("test", ".", "--format", "json").output)["passed"] == 3


def test_a_writers_text_is_neither_markup_nor_an_order_to_the_terminal(tmp_path):
    text = 'location hall "[red]\x1b[2J:smile:":\n'
    text += '  card A:\n    > [/bold] \x1b]0;x\x07 \x9b1m\n  card B "[link=x]"\n'
    (tmp_path / "b.json").write_text(bundle_text(with_cast(text).bundle), encoding="utf-8")
    output = run("play", "b.json", input="1\n1\n").output
    assert all(part in output for part in ("[red]", ":smile:", "[/bold]", "[link=x]"))
    assert not re.search("[\x07\x1b\x9b]", output)


def test_marks_of_direction_are_left_out_and_moves_in_another_encoding_are_named(tmp_path):
    text = "location hall:\n  card A:\n    > \u2068Ada\u2069 is here.\n  card B\n"
    (tmp_path / "b.json").write_text(bundle_text(with_cast(text).bundle), encoding="utf-8")
    output = run("play", "b.json", input="go hall\ngo Tür\n".encode("cp1252")).output
    assert ("Ada is here." in output, "not in UTF-8" in output) == (True, True)


def terminal(tmp_path, *arguments, path=TIDE_MILL):
    environment = {
        **os.environ,
        "HOME": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path),
        "TERM": "xterm",
        "NO_COLOR": "1",
    }
    command = ["-m", "questwright.cli", "play", str(path), *arguments]
    return pexpect.spawn(
        sys.executable, command, env=environment, encoding="utf-8", timeout=60, dimensions=(40, 100)
    )


def converse(child, *exchanges):
    """Answer each prompt, and return all that was shown."""
    shown = ""
    for prompt, answer in exchanges:
        child.expect_exact(prompt)
        shown += child.before + child.after
        child.sendline(answer)
    child.expect(pexpect.EOF)
    return shown + child.before


def test_people_who_share_a_keyboard_see_secrets_only_on_a_screen_of_their_own(tmp_path):
    child = terminal(tmp_path, *PARTY, "--players", "2")
    moves = [("\n> ", move) for move in ("go quay", "read B", "read C")]
    hand_overs = [
        ("For Tobias Reed alone", ""),
        ("to hide", ""),
        ("For Maren Voß alone", ""),
        ("to hide", ""),
    ]
    shown = converse(child, *moves, *hand_overs, ("\n> ", "log"), ("\n> ", "quit"))
    private_screen = r"(?s)\x1b\[\?1049h.*?\x1b\[\?1049l"
    tobias, maren = re.findall(private_screen, shown)
    assert ("meet your eye" in tobias, "Tide table" in tobias, "Tide table" in maren) == (True, False, True)
    assert not re.search("meet your eye|Tide table", re.sub(private_screen, "", shown))


def test_among_several_people_a_note_is_written_in_private(tmp_path):
    child = terminal(tmp_path, *PARTY, "--players", "2")
    writing = [
        ("Who are you", "2"),
        ("Voß alone", ""),
        ("On what?", "0"),
        ("Your note", "Psst"),
        ("hide", ""),
    ]
    shown = converse(child, ("\n> ", "note"), *writing, ("> ", "quit"))
    assert "Noted on" in shown and "Psst" not in re.sub(r"(?s)\x1b\[\?1049h.*?\x1b\[\?1049l", "", shown)


def test_a_newcomer_is_asked_who_plays_and_offered_the_unfinished_game(tmp_path):
    setup = [("How many", "1"), ("first host", "4"), ("second host", "isolde")]
    assert "saved" in converse(terminal(tmp_path), *setup, ("\n> ", "1"), ("\n> ", "quit"))
    assert "Finn" in converse(terminal(tmp_path), ("Go on with it?", ""), ("Which card", "quit"))


def test_the_game_is_offered_after_its_folder_or_its_mission_is_renamed_but_not_in_a_copy(tmp_path):
    source = TIDE_MILL.read_text(encoding="utf-8")
    for name in ("old", "copy"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "mill.qw").write_text(source, encoding="utf-8")
    converse(terminal(tmp_path, *PARTY, "--players", "1", path="old"), ("\n> ", "1"), ("\n> ", "quit"))
    converse(terminal(tmp_path, *PARTY[:2], "--players", "1", path="copy"), ("Where does", "quit"))
    (tmp_path / "old").rename("new")
    converse(terminal(tmp_path, path="new"), ("Go on with it?", ""), ("Which card", "quit"))
    (tmp_path / "new" / "mill.qw").write_text(source.replace("tide_mill", "weir"), encoding="utf-8")
    converse(terminal(tmp_path, path="new"), ("Go on with it?", ""), ("Which card", "quit"))


def test_a_second_window_on_the_same_game_is_refused(tmp_path):
    first = terminal(tmp_path, *PARTY, "--players", "1")
    first.expect_exact("\n> ")
    assert "being played in another window" in converse(terminal(tmp_path))
    first.close()


def test_a_private_move_is_in_neither_the_history_nor_an_unasked_test(tmp_path):
    options = ("--start", "slack_water", "--players", "2", "--bots", "0", "--seed", "1")
    child = terminal(tmp_path, *options, path=TESTS / "examples" / "clocks.qw")
    child.expect_exact("\n> ")
    child.sendline("1")
    child.expect_exact("then press Enter")
    child.sendline("")
    child.expect_exact("decide later")
    card = re.search(r"[SL]\d+", child.before.rpartition("\x1b[?1049h")[2])[0]
    child.sendline(f"{card} 1")
    while child.expect_exact(["\n> ", "Press Enter to hide", "decide later"]):
        child.sendline("")
    child.send("\x1b[A\x15")  # the Up arrow, and clear the line
    shown = converse(
        child, ("", "test"), ("Show it to everyone? [y/N]", ""), ("> ", "help"), ("\n> ", "quit")
    )
    assert not re.search(rf"\b{card} 1|chance", shown)
    assert f"place {card} at 1" in next(tmp_path.glob("questwright/saves/*.json")).read_text()


def test_a_mission_shows_the_cards_in_a_hand(tmp_path):
    cast = (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
    cards = 'card ember "Ember":\n  > It glows.\ndeck pouch:\n  cards: 2 x ember\n'
    (tmp_path / "a.qw").write_text(f"{cast}{cards}location hall:\n  card A: deal 2 from pouch\n  card B")
    told = run("play", tmp_path / "a.qw", input="go hall\nboard\nlook ember").output
    assert "2 x Ember" in told
    assert "It glows." in told.partition("look ember")[2]


def test_a_paragraph_that_runs_from_the_right_is_set_against_that_edge():
    console = Console(file=io.StringIO(), width=20)
    for words in ("3 שלום, Bo", "Bo: שלום"):
        console.print(paragraph((Run(words),)))
    assert [line.rstrip() for line in console.file.getvalue().splitlines()] == [
        " " * 8 + "3 שלום, Bo",
        "  Bo: שלום",
    ]
