"""Each shipped game, exported, and played from `file://` with no network."""

import json
from random import Random

import pytest
from browsers import ChromiumTab, firefox, needs, page_in, webkit
from export_support import PICTURES_HAVE_LOADED, Player, export_settings, shipped_export

from questwright.runtime.kernel.moves import Quoted
from support import ROOT, game_of, random_move, run

SHIPPED = sorted(file.parent.name for file in (ROOT / "missions").glob("*/questwright.yaml"))
LONG_ENOUGH, TOO_LONG = 20, 75  # moves
GUESSES = [Quoted("a guess")]  # the terminal would ask to have a blank answer filled in
RELOADED = ("tutorial", "stopped_town", "glass_orchard", "long_year")  # one of each rule system


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return export_settings(tmp_path_factory)


def whole_games(game, players):
    """Each one's seed and moves. After a while, a campaign skips to its end."""
    for seed in range(100):
        state, rng, moves = game.start(players=players, seed=seed), Random(seed), []
        while not state.outcome and len(moves) < TOO_LONG:
            exits = [move for move in state.moves() if move.verb in ("skip", "finish")]
            move = exits[0] if exits and len(moves) > LONG_ENOUGH else random_move(state, rng, GUESSES)
            if not state.awaits_chance:
                moves.append(move)
            state.apply(move)
        if state.outcome and len(moves) > LONG_ENOUGH:
            yield seed, [str(move) for move in moves]


def plays_to_the_end(tab, name, settings, folder):
    game = game_of(ROOT / "missions" / name)
    players = min(2, max(game.main_playables()[0].player_counts))
    seed, moves = min(whole_games(game, players), key=lambda one: len(one[1]))
    page = shipped_export(settings, name)
    assert page.stat().st_size < 10e6

    player = Player(tab, page.as_uri())
    player.begins(people=str(players), keeps_secrets=False, seed=str(seed))
    for number, move in enumerate(moves):
        if number == len(moves) // 2 and name in RELOADED:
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
