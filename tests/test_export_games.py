"""Each shipped game, exported, and played from `file://` with no network."""

import json
from random import Random

import pytest
from browsers import ChromiumTab, firefox, needs, page_in, webkit
from export_support import PICTURES_HAVE_LOADED, Player, export_settings, shipped_export

from questwright.runtime import Playthrough
from support import ROOT, game_of, random_move, run

SHIPPED = sorted(file.parent.name for file in (ROOT / "missions").glob("*/questwright.yaml"))
LONG_ENOUGH, TOO_LONG = 20, 75  # moves


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return export_settings(tmp_path_factory)


def short_game(game):
    """Its seed, the number of its players, and their moves. After a while, a campaign skips to its end."""
    players = min(2, max(game.main_playables()[0].player_counts))
    for seed in range(100):
        playthrough, rng, moves = Playthrough(game.start(players=players, seed=seed)), Random(seed), []
        while not (state := playthrough.state).outcome and len(moves) < TOO_LONG:
            exits = [move for move in state.moves() if move.verb in ("skip", "finish")]
            moves.append(exits[0] if exits and len(moves) > LONG_ENOUGH else random_move(state, rng))
            playthrough.play(moves[-1])
        if state.outcome and len(moves) > LONG_ENOUGH:
            return seed, players, [str(move) for move in moves]
    raise AssertionError("no short game was found")


def plays_to_the_end(tab, name, settings, folder):
    seed, players, moves = short_game(game_of(ROOT / "missions" / name))
    page = shipped_export(settings, name)
    assert page.stat().st_size < 10e6

    player = Player(tab, page.as_uri())
    player.begins(people=str(players), keeps_secrets=False, seed=str(seed))
    for number, move in enumerate(moves):
        if number == len(moves) // 2:
            player.reloads()
        player.types(move)

    in_the_terminal = folder / "terminal.json"
    options = ["--seed", seed, "--players", players, "--save", in_the_terminal, "--format", "json"]
    assert run("play", name, *options, input="\n".join(moves)).exit_code == 0
    expected, found = json.loads(in_the_terminal.read_text("utf-8")), json.loads(player.kept()[0])
    assert found | {"players": players} == expected | {"players": players}
    assert tab.run("() => Boolean(document.querySelector('#moves [data-action=again]'))")
    return player


@pytest.mark.parametrize("name", SHIPPED)
def test_it_is_the_game_that_play_plays(name, settings, browser, tmp_path):
    with page_in(browser, offline=True) as page:
        plays_to_the_end(ChromiumTab(page), name, settings, tmp_path)
        page.close()


@pytest.mark.parametrize(
    "other",
    [
        pytest.param(firefox, marks=needs("firefox-esr")),
        pytest.param(webkit, marks=needs("WebKitWebDriver", "Xvfb")),
    ],
)
def test_so_it_is_in_other_browsers(other, settings, tmp_path):
    with other(tmp_path) as tab:
        plays_to_the_end(tab, "tutorial", settings, tmp_path).waits_for(PICTURES_HAVE_LOADED)
