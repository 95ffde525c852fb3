"""The studio's guard, its start page and its buttons, on a real server."""

import json
import re
import shutil

import httpx
import psutil
import pytest
from click.testing import CliRunner
from studio_support import Studio, eventually, post
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from questwright.cli.commands.new.offers import GAMES, KINDS
from questwright.cli.main import main
from support import ROOT


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("home")) as studio:
        yield studio


@pytest.fixture(scope="module")
def window(studio):
    address = post(f"{studio.root}/new", title="../The Mill: 2", within="~/games", kind="mission")
    return f"{studio.root}/{address}"


def get(link, **headers):
    return httpx.get(link, headers=headers, trust_env=False)


def socket_to(link, **options):
    return connect(link.replace("http", "ws", 1), proxy=None, **options)


def children(studio):
    return psutil.Process(studio.process.pid).children(recursive=True)


def test_all_that_is_shipped_is_on_offer():
    assert set(KINDS) == {file.stem for file in (ROOT / "cli" / "templates").iterdir()}
    assert set(GAMES) == {file.parent.name for file in (ROOT / "missions").glob("*/questwright.yaml")}


def test_a_new_project_has_its_title_and_is_offered_again(studio, window):
    assert (studio.home / "games" / "The Mill 2" / "mission.qw").exists()
    assert "<b>../The Mill: 2</b>" in get(studio.url).text


def test_it_listens_on_loopback_only(studio):
    listening = [
        one for one in psutil.Process(studio.process.pid).net_connections() if one.status == "LISTEN"
    ]
    assert [one.laddr.ip for one in listening] == ["127.0.0.1"]


def test_every_page_and_socket_wants_the_key_and_the_studios_own_page(studio, window):
    key, port = studio.root.rpartition("/")[2], studio.origin.rpartition(":")[2]
    for link in (
        studio.url,
        window,
        f"{window}raw/mission.qw",
        f"{studio.root}/static/bus.js",
        f"{studio.root}/manual/tutorial.md",
    ):
        assert get(link).status_code == 200
        assert "set-cookie" not in get(link).headers
        refusals = [
            get(link.replace(f"/{key}", "")),
            get(link.replace(key, key[::-1])),
            get(link, host=f"rebound.test:{port}"),
            *(get(link, origin=origin) for origin in ("http://other.test", "null", "http://127.0.0.1:1")),
        ]
        assert {(one.status_code, key in one.text) for one in refusals} == {(403, False)}
    for link in (f"{window}changes", f"{window}task", f"{window}writing/lsp"):
        for wrong, origin in ((link.replace(key, key[::-1]), studio.origin), (link, "http://other.test")):
            with pytest.raises(InvalidStatus, match="403"):
                socket_to(wrong, origin=origin)


def test_only_opened_projects_are_read(studio, window):
    (studio.home / "secret.txt").write_text("secret")
    assert "is not a project" in post(f"{studio.root}/open", folder=str(studio.home))["error"]
    assert get(f"{studio.root}/project/0123456789ab/").status_code == 404
    assert get(f"{window}raw/%2e%2e/%2e%2e/secret.txt").status_code == 400
    assert "cannot be the name" in post(f"{window}text", name="../../secret.txt")["error"]
    assert "no language code" in post(f"{window}hosting/open", language="../../de.po")["error"]


def test_a_projects_own_page_has_no_power(studio, window):
    (studio.home / "games" / "The Mill 2" / "page.html").write_text("<script></script>")
    assert get(f"{window}raw/page.html").headers["content-security-policy"].startswith("sandbox;")


@pytest.mark.parametrize("body", ["", "[]", '{"name": 1}', '{"name": "a.qw", "unanswered": [1]}', "\xff"])
def test_a_request_that_makes_no_sense_is_told_so(window, body):
    assert "did not understand" in httpx.post(f"{window}text", content=body, trust_env=False).json()["error"]


def test_a_playtest_tells_its_progress_and_can_be_stopped(studio, window):
    with socket_to(f"{window}task") as socket:
        socket.send(json.dumps({"task": "playtest", "games": "2000"}))
        assert json.loads(socket.recv(120)).keys() == {"doing", "done", "total"}
        working = children(studio)
    assert working
    eventually(lambda: not any(one.is_running() and one.status() != "zombie" for one in working))


def test_a_hosted_table_shows_nothing_of_the_studio_and_ends_with_it(studio, window):
    table = post(f"{window}hosting/open", players="2")
    assert [seat["label"] for seat in table["seats"]] == ["Ada", "Bruno"]
    origin = re.match("http://[^/]*", table["table"])[0]
    assert studio.root.rpartition("/")[2] not in get(table["organiser"]).text
    assert get(window.replace(studio.origin, origin)).status_code == 404
    (serving,) = children(studio)
    link = studio.url
    studio.kill()
    eventually(lambda: not serving.is_running() or serving.status() == "zombie")
    studio.start()
    assert (studio.url, get(window).status_code) == (link, 200)


def outcome_of(window, **order):
    with socket_to(f"{window}task") as socket:
        socket.send(json.dumps(order))
        return next(news["result"] for news in map(json.loads, socket) if "result" in news)


def test_a_playtest_takes_in_the_game_of_a_table_and_files_that_were_sent(window):
    post(f"{window}hosting/open", players="2")
    post(f"{window}hosting/close")
    assert post(f"{window}hosting/keep") == "playtests/table.json"
    for name, stored in (("table.json", "playtests/table_2.json"), ("../up.json", "cannot be the name")):
        assert stored in httpx.post(f"{window}save?name={name}", content="?", trust_env=False).text
    people = outcome_of(window, task="playtest", games="2")["people"]
    assert [one["file"] for one in people["saves"] + people["unused"]] == ["table.json", "table_2.json"]


@pytest.mark.parametrize(
    ("link", "order"),
    [
        ("made", {"task": "print"}),
        ("made/project-shop/a.png", {"task": "print", "shop": True}),
        ("printed.json", {"task": "print", "printing": "whole"}),
        ("translations", {"task": "translate", "language": "de"}),
        ("translations/de.po", {"task": "translate", "language": "de"}),
    ],
)
def test_no_button_writes_through_a_link(studio, tmp_path, link, order):
    folder, outside = tmp_path / "project", tmp_path / "outside"
    outside.mkdir()
    (folder / link).parent.mkdir(parents=True)
    (folder / link).symlink_to(outside / "new" if "." in link else outside)
    shutil.copy(ROOT / "cli" / "templates" / "mission.qw", folder)
    assert "outside" in outcome_of(studio.open(folder), **order).get("error", "")
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("path", ["writing/lsp", "panes/game", "panes/card"])
def test_a_socket_whose_folder_has_gone_closes_without_a_traceback(studio, tmp_path, path):
    window = studio.open(tmp_path)
    tmp_path.rmdir()
    with socket_to(window + path) as socket, pytest.raises(ConnectionClosed):
        socket.recv()
    assert get(window).status_code == 200
    assert studio.errors.read_text() == ""


def test_a_wrong_call_is_explained(studio, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    for arguments, cause in (
        ([str(tmp_path / "nowhere"), "--port", "0"], "There is no folder called"),
        (["--port", studio.origin.rpartition(":")[2]], "cannot listen on port"),
    ):
        result = CliRunner().invoke(main, ["studio", "--no-browser", *arguments])
        assert (result.exit_code, cause in result.output) == (2, True)
