"""The table and the story map in Firefox and in WebKit, as Debian has them."""

from contextlib import ExitStack
from random import Random

import pytest
from browsers import comes_true, firefox, needs, webkit
from table_support import Server, client, quickly_drawn
from tapping import NOTE_FAULTS, Tapper, shows

from questwright.runtime import view
from support import ROOT, TESTS, game_of, run

MOVES = 5
GAMES = {
    "missions": (ROOT / "missions" / "tutorial", "comet", 2),
    "clocks": (TESTS / "examples" / "clocks.qw", "slack_water", 2),
    "scenes": (ROOT / "missions" / "night_post", None, 1),
    "races": (ROOT / "missions" / "long_year", "hidden_year", 2),
}
BROWSERS = [
    pytest.param(firefox, marks=needs("firefox-esr")),
    pytest.param(webkit, marks=needs("WebKitWebDriver", "Xvfb")),
]


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as tab:
        tab.resize(480, 760)
        yield tab


@pytest.mark.parametrize("system", GAMES)
def test_a_seat_plays_by_its_buttons_and_follows_the_others(system, tab, tmp_path):
    path, name, players = GAMES[system]
    options = ["--players", players, "--seed", 1, *(["--start", name] if name else [])]
    project = quickly_drawn(path, tmp_path)
    with Server(project, tmp_path, *options) as server, client(server.table) as onlooker, ExitStack() as end:
        end.callback(tab.open, "about:blank")  # or it would knock at a port that is no longer the table's
        own, link = next(iter(server.seats.items()))
        tab.open(link)
        tab.run(NOTE_FAULTS)
        tapper, made, rng = Tapper(tab, game_of(path), tmp_path / "game.json"), [], Random(1)
        while len(made) < MOVES:
            shows(tab, onlooker.catch_up().revision)
            state = tapper.playthrough.state
            assert not state.outcome
            if own in view(state, None).waiting_for:
                made.append(tapper.move())
            else:
                move = rng.choice([move for move in state.moves() if move.seat != own])
                with client(server.seats[move.seat]) as other:
                    assert other.move(str(move)) == ""
        assert {move.partition(":")[0] for move in made} == {own}
        assert tab.run("() => faults") == []
        assert tab.run(
            "() => ['story', 'board'].every((id) => document.getElementById(id).textContent.trim())"
        )
        assert tab.run("() => document.documentElement.scrollWidth - innerWidth") <= 0


@pytest.mark.parametrize("kind", ["html", "svg"])
def test_the_story_map_fits_and_a_click_chooses_a_box(kind, tab, tmp_path):
    assert run("graph", "tutorial", "-o", tmp_path / f"map.{kind}", "--budget", 0).exit_code == 0
    tab.open((tmp_path / f"map.{kind}").as_uri())
    boxes = tab.run(
        "() => [...document.querySelectorAll('.node')].map((one) => one.getBoundingClientRect().toJSON())"
    )
    width, height = tab.run("() => [innerWidth, innerHeight]")
    assert all(
        one["left"] >= 0 <= one["top"] and one["right"] <= width and one["bottom"] <= height for one in boxes
    )
    tab.click(boxes[1]["x"] + boxes[1]["width"] / 2, boxes[1]["y"] + boxes[1]["height"] / 2)
    assert comes_true(lambda: tab.run("() => document.querySelectorAll('.node')[1].matches('.chosen')"))
