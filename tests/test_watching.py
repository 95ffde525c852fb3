"""`serve --watch`: warnings, pictures, tables, an edit that sets the round back, and a start with errors."""

import signal
import subprocess
import sys
import time
from html import unescape

import httpx
import pytest
from accessibility import serious_faults
from browsers import chromium_page, needs
from PIL import Image
from table_support import CELLAR, OPENING, Server, client, write_cellar

from support import heed_ctrl_c, run


def notices(page):
    return unescape(page.parts["notices"])


def test_the_writer_alone_sees_warnings_and_they_go_as_they_are_mended(tmp_path):
    folder = write_cellar(tmp_path)
    (folder / "cellar.qw").write_text(CELLAR + "flag forgotten\n")
    (folder / "lamp.png").rename(folder / "Lamp.jpg")
    (folder / "crown.png").write_text("no picture")
    with Server(folder, tmp_path, "--watch") as server, client(server.organiser) as writer:
        writer.until(lambda: "`forgotten`" in notices(writer))
        lamp, crown = (CELLAR[: CELLAR.index(name)].count("\n") + 1 for name in ("lamp.png", "crown.png"))
        for words in (f"cellar.qw:{lamp}:", "did you mean `Lamp.jpg`?", f"cellar.qw:{crown}:", "is damaged"):
            assert words in notices(writer)
        with client(server.seats["ada"]) as ada:
            assert (notices(ada).strip(), ada.move("go hall")) == ("", "")

        for name, words in (("lamp.png", "is missing"), ("crown.png", "is damaged")):
            Image.new("RGB", (8, 8)).save(folder / name)
            writer.until(lambda words=words: words not in notices(writer))
        (folder / "cellar.qw").write_text(CELLAR)
        writer.until(lambda: not notices(writer).strip())


@pytest.mark.parametrize(
    ("file", "stored", "text"),
    [
        ("data/items.yaml", "data/items.yaml", "- name: rope\n  title: {}\n"),
        ("Taue-ü.TSV", "Taue-u\u0308.TSV", "name\ttitle\nrope\t{}\n"),
    ],
)
def test_an_edit_to_any_table_is_taken_up(file, stored, text, tmp_path):
    folder = write_cellar(tmp_path)
    source = CELLAR.replace('item rope "Rope"', f'table item "{file}"')
    (folder / "cellar.qw").write_text(source, encoding="utf-8")
    (folder / "data").mkdir()
    (folder / stored).write_text(text.format("Rope"))
    with Server(folder, tmp_path, "--watch") as server, client(server.organiser) as writer:
        assert writer.move(OPENING[0]) == ""
        (folder / stored).unlink()
        writer.until(lambda: "there is no file called" in notices(writer))
        assert [writer.move(move) for move in OPENING[1:]] == ["", ""]
        (folder / stored).write_text(text.format("Hawser"))
        writer.until(lambda: "Hawser" in writer.story)


def test_an_edit_that_breaks_a_move_says_that_the_round_is_set_back(tmp_path):
    source = write_cellar(tmp_path) / "cellar.qw"
    with Server(source.parent, tmp_path, "--watch") as server, client(server.organiser) as writer:
        assert [writer.move(move) for move in OPENING] == [""] * 3
        source.write_text(CELLAR.partition("  card D")[0])
        writer.until(lambda: "go back to the start of that round" in notices(writer))
        assert "`bo: read D`" in notices(writer)


def waiting_page(link, words):
    """The page, once it has these words."""
    for _ in range(1_200):
        response = httpx.get(link, trust_env=False)
        if words in (text := unescape(response.text)):
            assert response.status_code == 503
            return text
        time.sleep(0.05)
    raise AssertionError(text)


def test_it_starts_with_errors_and_goes_on_with_the_saved_game_under_the_same_links(tmp_path):
    source = write_cellar(tmp_path) / "cellar.qw"
    with Server(source.parent, tmp_path, "--watch") as server:
        with client(server.organiser) as writer:
            assert writer.move(OPENING[0]) == ""
        links = (server.organiser, server.seats)
        server.kill()
        source.write_text(CELLAR.replace("take crown", "take crwn"))
        server.start()
        assert (server.organiser, server.seats) == (links[0], {})
        waiting_page(server.organiser, "did you mean `crown`?")
        for link in (server.table, links[1]["ada"]):
            assert "crwn" not in waiting_page(link, "has not begun")

        source.write_text(CELLAR.replace("Down we go.", "{1 / count(party where azrak > 99)}"))
        waiting_page(server.organiser, "divided by zero")

        source.write_text(CELLAR)
        server.read_links()
        assert (server.organiser, server.seats) == links
        with client(server.seats["ada"]) as ada:
            assert OPENING[1] in ada.offered()


def test_an_empty_file_is_waited_for_and_ctrl_c_ends_the_wait(tmp_path):
    (source := tmp_path / "main.qw").touch()
    command = [sys.executable, "-u", "-m", "questwright.cli", "serve", source, "--watch", "--port", "0"]
    command += ["--save", tmp_path / "game.json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, preexec_fn=heed_ctrl_c, **pipes) as process:
        try:
            link = next(line for line in process.stdout if "Writer's page" in line).split()[-1]
            waiting_page(link, "nothing to play")
            source.write_text("itme key\n")
            assert next(line for line in process.stdout if "main.qw:1:1" in line)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stdout.read()
    assert (process.returncode, [file.name for file in tmp_path.iterdir()]) == (0, ["main.qw"])


def test_wrong_options_are_not_waited_for(tmp_path):
    result = run("serve", "tutorial", "--watch", "--bots", 2, "--port", 0, "--save", tmp_path / "game.json")
    assert (result.exit_code, "at most 1 bots" in result.output) == (2, True)


@needs("chromium")
def test_the_writers_page_goes_from_errors_to_the_table_by_itself_and_axe_finds_nothing(tmp_path):
    source = write_cellar(tmp_path) / "cellar.qw"
    source.write_text(CELLAR.replace("take crown", "take crwn"))
    with Server(source.parent, tmp_path, "--watch") as server, chromium_page(320, 568) as page:

        def look_at(selector):
            page.wait_for_selector(selector)
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            assert serious_faults(page) == []

        page.goto(server.organiser)
        look_at("pre:has-text('crwn')")
        source.write_text(CELLAR.replace("take crown", "take crowns"))
        page.wait_for_selector("pre:has-text('crowns')")

        source.write_text(CELLAR.replace("lamp.png", "lump.png"))
        page.click(".warnings summary")
        look_at("pre:has-text('did you mean `lamp.png`?')")

        with client(server.organiser) as writer:
            assert [writer.move(move) for move in OPENING] == [""] * 3
        source.write_text(CELLAR.partition("  card D")[0])
        look_at("[data-action=accept]")
