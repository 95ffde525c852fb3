"""`questwright serve` as a process: its links, its guards, being killed, and `--watch`."""

import json
import re
import signal
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import pytest
from table_support import CELLAR, OPENING, Server, client, write_cellar
from websockets.exceptions import ConnectionClosed, InvalidStatus

from support import run

SEED = 918273645


def get(url, **headers):
    return httpx.get(url, headers=headers, trust_env=False, verify=False)


def play(server, *moves):
    for move in moves:
        with client(server.seats[move.partition(":")[0]]) as seat:
            assert seat.move(move) == ""


def saved_moves(folder):
    data = json.loads((folder / "game.json").read_text())
    return data["earlier"] + data["moves"]


@pytest.fixture(scope="module")
def cellar(tmp_path_factory):
    """A game that has been opened, and that no test moves on."""
    folder = tmp_path_factory.mktemp("table")
    with Server(write_cellar(folder), folder, "--seed", SEED) as server:
        play(server, *OPENING)
        yield server
        assert saved_moves(folder) == OPENING


def test_it_listens_on_loopback_and_gives_each_seat_a_link_of_its_own(cellar):
    links = [cellar.organiser, *cellar.seats.values()]
    assert {urlsplit(link).hostname for link in links} == {"127.0.0.1"}
    assert [len(key) for key in {link.rpartition("/")[2] for link in links}] == [24, 24, 24]
    assert [get(link).status_code for link in (cellar.table, *links)] == [200] * 4


def test_a_wrong_link_opens_nothing(cellar):
    for link in (
        cellar.seats["ada"][:-1],
        cellar.seats["ada"].replace("player", "organiser"),
        cellar.table + "%ff",
    ):
        assert get(link).status_code == 404
        with pytest.raises(ConnectionClosed, match="4404"), client(link):
            pass


def test_another_site_gets_no_socket_even_with_a_link(cellar):
    for origin in ("http://elsewhere.invalid", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"), client(cellar.seats["ada"], origin=origin):
            pass
    assert get(cellar.table, host="elsewhere.invalid").status_code == 403
    assert get(cellar.table, host="[").status_code == 403
    assert get(cellar.table, host="localhost").status_code == 200


def test_traffic_holds_only_what_the_seat_may_know(cellar):
    secrets = {"ada": ["herons", "spoons", "Sniff"], "bo": ["Only dust", "Blow"]}
    never = ["salt", "letters", "Hidden crown", "Camphor", str(SEED)]
    keys = [link.rpartition("/")[2] for link in (cellar.organiser, *cellar.seats.values())]
    for name, link in {**cellar.seats, "table": cellar.table, "organiser": cellar.organiser}.items():
        with client(link) as page:
            traffic = page.traffic + get(link).text
        seen = [word for word in (*secrets["ada"], *secrets["bo"], *never) if word in traffic]
        assert seen == secrets.get(name, [])
        assert [key for key in keys if key in traffic] == (keys[1:] if name == "organiser" else [])


@pytest.mark.parametrize(
    ("who", "action", "fields", "reason"),
    [
        ("bo", "move", {"word": ["ada: yes"]}, "You play bo, not ada."),
        ("bo", "move", {"word": ["yes"]}, "Bo cannot `yes` now"),
        ("bo", "move", {"word": ["chance: 1"]}, "You play bo, not chance."),
        ("bo", "move", {"word": ["bo: \ud800"]}, "There is no move called"),
        ("bo", "move", {}, "No move was given."),
        ("bo", "move", {"word": "wait"}, "The table did not understand"),
        ("bo", "undo", {}, "There is nothing that you can take back"),
        ("bo", "reseat", {"holder": ["1", "1"]}, "Only whoever started the table"),
        ("bo", "begin", {}, "Only whoever started the table"),
        ("bo", "explode", {}, "The table did not understand"),
        ("table", "move", {"word": ["ada: yes"]}, "This page has no seat"),
        ("organiser", "move", {"word": ["ada: yes"]}, "This page has no seat"),
        ("organiser", "reseat", {"holder": ["", ""]}, "At least one seat"),
        ("organiser", "reseat", {"holder": ["0", "9"]}, "At least one seat"),
        ("organiser", "begin", {"players": ["two"]}, "The table did not understand"),
        ("organiser", "begin", {"party": ["ada"]}, "A party has 2 to 3 hosts"),
    ],
)
def test_what_a_link_may_not_ask_for_is_refused(cellar, who, action, fields, reason):
    with client(cellar.seats.get(who) or getattr(cellar, who)) as page:
        revision = page.revision
        assert page.ask(action, **fields).startswith(reason)
        assert page.revision == revision


def test_nonsense_is_refused_and_a_flood_is_cut_off(cellar):
    with client(cellar.seats["bo"]) as page:
        for message in ("[" * 20_000, "7", b"\xff"):
            page.socket.send(message)
            assert page.reply() == "The table did not understand that."
        page.socket.send("x" * 100_000)
        with pytest.raises(ConnectionClosed):
            page.reply()


def test_only_pictures_that_have_been_shown_are_served(cellar):
    with client(cellar.table) as page:
        (address,) = set(re.findall(r'<img src="(/picture/[^"]*)"', page.parts["board"]))
    picture = get(cellar.table + address[1:])
    assert (picture.headers["content-type"], picture.content) == (
        "image/png",
        (cellar.command[4] / "lamp.png").read_bytes(),
    )
    for path in ("picture/crown.png", "picture/..%2Fgame.json", "cellar.qw", "static/..%2Fapp.py"):
        assert get(cellar.table + path).status_code == 404


def test_a_stale_or_doubled_click_is_refused(tmp_path):
    with Server(write_cellar(tmp_path), tmp_path) as server, client(server.seats["bo"]) as bo:
        play(server, *OPENING)
        seen = bo.catch_up().revision
        assert bo.move("bo: check wits", seen) == ""
        assert bo.move("bo: boost 0", seen).startswith("The table changed just then")
        assert bo.move("bo: check wits", seen).startswith("The table changed just then")
        assert saved_moves(tmp_path) == [*OPENING, "bo: check wits"]


def test_killed_in_full_flow_it_resumes_with_its_links_its_story_and_every_acknowledged_move(tmp_path):
    with Server(write_cellar(tmp_path), tmp_path, "--players", 1) as server:
        play(server, *OPENING, "ada: yes", "ada: wait", "bo: wait", "ada: leave", "ada: next")
        play(
            server,
            "bo: go hall",
            "bo: read D",
            "ada: read B",
            "ada: no",
            "ada: wait",
            "bo: wait",
            "bo: leave",
        )
        links = (server.table, server.organiser, server.seats)
        for delay in (0.05, 0.13):
            acknowledged = len(saved_moves(tmp_path))
            with suppress(ConnectionClosed), client(server.seats["ada"]) as page:
                threading.Timer(delay, server.process.kill).start()
                while (
                    gift := "ada: give rope to bo"
                    if "ada gives rope" in page.parts["moves"]
                    else "bo: give rope to ada"
                ):
                    assert page.move(gift, page.revision) == ""
                    acknowledged += 1
            server.kill()
            server.start()
            assert (server.table, server.organiser, server.seats) == links
            assert len(saved_moves(tmp_path)) - acknowledged in (0, 1)
        with client(server.seats["ada"]) as page:
            assert "Camphor" in page.story
            assert page.story.count(" gives ") == sum(" give " in move for move in saved_moves(tmp_path))


def test_a_new_game_has_new_links_and_keeps_the_old_game(tmp_path):
    with Server(write_cellar(tmp_path), tmp_path) as server:
        play(server, *OPENING)
        old_link, old_game = server.seats["ada"], (tmp_path / "game.json").read_text()
        server.process.send_signal(signal.SIGINT)
        assert (server.process.communicate()[0], server.process.returncode) == ("", 0)
        server.start("--players", len(server.seats))  # what it is already
        assert (server.seats["ada"], get(old_link).status_code) == (old_link, 200)
        server.kill()
        server.start("--party", "cy,ada")
        assert (list(server.seats), get(server.table + urlsplit(old_link).path[1:]).status_code) == (
            ["cy", "ada"],
            404,
        )
    assert [file.read_text() for file in tmp_path.glob("game.old-*.json")] == [old_game]
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("game.*")} == {0o600}


def test_a_bot_plays_its_seat_but_leaves_the_groups_decisions_to_people(tmp_path):
    with (
        Server(write_cellar(tmp_path), tmp_path, "--seed", 1) as server,
        client(server.organiser) as organiser,
    ):
        assert organiser.ask("reseat", holder=["", "1"]) == ""
        with client(server.seats["bo"]) as bo, client(server.seats["ada"]) as dispossessed:
            make_one_of(bo, "read [CD]")
            while "bo: leave" not in saved_moves(tmp_path):  # the bot may ask for a vote or for support
                make_one_of(bo, "no|support 0|wait|leave")
            make_one_of(bo, "next")
            assert "spoons" not in dispossessed.catch_up().traffic
        assert saved_moves(tmp_path)[0] == "ada: go hall"
        assert not {"ada: leave", "ada: next"} & {*saved_moves(tmp_path)}


def make_one_of(page, verbs):
    """A bot may get in first, and then the click is stale."""
    while True:
        page.until(lambda: any(re.match(rf"\w+: ({verbs})", move) for move in page.offered()))
        if not page.move(next(m for m in page.offered() if re.match(rf"\w+: ({verbs})", m)), page.revision):
            return


def test_watch_takes_up_edits_and_shows_errors_to_the_writer(tmp_path):
    source = write_cellar(tmp_path) / "cellar.qw"
    with (
        Server(source.parent, tmp_path, "--watch", "--seed", SEED) as server,
        client(server.organiser) as writer,
        client(server.seats["bo"]) as bo,
    ):
        for move in OPENING:
            assert writer.move(move) == ""
        assert f"Seed {SEED}" in writer.parts["state"]
        assert "<dt>rope</dt><dd>ada</dd>" in writer.parts["state"]

        source.write_text(CELLAR.replace("take crown", "take crwn"))
        writer.until(lambda: "did you mean `crown`?" in writer.parts["notices"])
        bo.until(lambda: "cellar.qw:" in bo.parts["notices"])
        assert "crwn" not in bo.traffic
        assert "state" not in bo.parts
        assert bo.move("bo: check wits") == ""

        source.write_text(CELLAR.replace("Only dust", "Only fluff"))
        bo.until(lambda: "Only fluff" in bo.story)
        assert (bo.parts["notices"].strip(), "bo: boost 0" in bo.offered()) == ("", True)

        source.write_text(CELLAR.replace("card D", "card E"))
        writer.until(lambda: "bo: read E" in writer.parts["state"] and "Only dust" in writer.story)

        source.write_text(CELLAR.partition("  card D")[0])
        writer.until(lambda: "`bo: read D`, can no longer be made" in writer.parts["notices"])
        assert writer.offered() == ["ada: go hall"]

        source.write_text(CELLAR)  # taking the edit back brings the game back
        bo.until(lambda: "bo: boost 0" in bo.offered() and "Only dust" in bo.story)


def test_a_table_that_is_started_after_an_edit_asks_before_it_loses_anything(tmp_path):
    source = write_cellar(tmp_path) / "cellar.qw"
    with Server(source.parent, tmp_path) as server:
        play(server, *OPENING)
        server.kill()
        source.write_text(CELLAR.replace("take lamp, rope", "take lamp"))
        before = (tmp_path / "game.json").read_bytes()
        server.start()
        with client(server.organiser) as organiser, client(server.seats["ada"]) as ada:
            assert "waits for whoever started the table" in ada.move("no")
            assert (tmp_path / "game.json").read_bytes() == before
            assert (organiser.ask("accept"), ada.move("no")) == ("", "")


def test_bots_go_on_once_saving_works_again(tmp_path):
    (saves := tmp_path / "saves").mkdir()
    with Server(write_cellar(tmp_path), saves, "--players", 2, "--bots", 1, "--pause", 0.3) as server:
        with client(server.seats["ada"]) as ada:
            assert (ada.move("go hall"), ada.move("read B")) == ("", "")
            saves.rename(tmp_path / "away")
            ada.until(lambda: "could not go on" in ada.parts["notices"])
            (tmp_path / "away").rename(saves)
            ada.until(lambda: not ada.parts["notices"].strip())
        assert saved_moves(saves)[2].startswith("bo: read")


def test_watch_takes_up_an_edit_to_a_table(tmp_path):
    folder = write_cellar(tmp_path)
    (folder / "cellar.qw").write_text(CELLAR.replace('item rope "Rope"', 'table item "items.csv"'))
    (folder / "items.csv").write_text("name,title\nrope,Rope\n")
    with Server(folder, tmp_path, "--watch") as server, client(server.organiser) as writer:
        play(server, *OPENING)
        for title in ("Hawser", "Twine"):  # the first may come before it has begun to watch
            (folder / "items.csv").write_text(f"name,title\nrope,{title}\n")
            writer.until(lambda title=title: title in writer.story)


def test_a_url_with_the_usual_port_is_the_origin_that_a_browser_names(tmp_path):
    with Server(write_cellar(tmp_path), tmp_path, "--url", "https://Study.invalid:443/") as server:
        port = json.loads((tmp_path / "game.json.links").read_text())["port"]
        link = server.seats["ada"].replace("https://study.invalid/", f"http://127.0.0.1:{port}/")
        assert urlsplit(link).hostname == "127.0.0.1"
        with client(link, origin="https://study.invalid") as ada:
            assert ada.offered() == ["ada: go hall"]


@pytest.mark.parametrize(
    ("files", "options", "status", "message"),
    [
        ({}, ["--bots", 2], 2, "at most 1 bots"),
        ({}, ["--url", "study.local/table"], 2, "--url is a server's address"),
        ({"game.json": "my notes"}, [], 1, "It is left as it is"),
        ({"game.json": '{"notes": 1}'}, ["--new"], 1, "not a Questwright save"),
        ({"game.json.links": "my links"}, ["--new"], 1, "It is left as it is"),
        ({"game.json.links": '{"format": "questwright-table"}'}, [], 1, "Delete it, and the game goes on"),
    ],
)
def test_a_table_that_cannot_open_says_why_and_changes_nothing(tmp_path, files, options, status, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = run("serve", "tutorial", "--port", 0, "--save", tmp_path / "game.json", *options)
    assert (result.exit_code, message in result.output) == (status, True), result.output
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "tutorial", "--port", port, "--save", tmp_path / "game.json")
    assert (result.exit_code, f"cannot listen on 127.0.0.1, port {port}" in result.output) == (2, True)
