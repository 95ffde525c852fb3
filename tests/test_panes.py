"""What the panes are made of: ways to a line, a game that follows edits, and a line's card and odds."""

import json
from functools import cache

import pytest

from questwright.analysis.approaches import Opening, approach, from_the_start, holdings, title_at
from questwright.compiler import compile_text
from questwright.press.cards.excerpts import Excerpts
from questwright.runtime import Game, Place
from questwright.runtime.origins import Phrases, PlacedRun, PlacingLinker
from questwright.runtime.playthrough import moments_of, played_again
from questwright.studio.panes.rehearsal import Rehearsal
from questwright.table.seating import ORGANISER, Link
from support import EXAMPLES, ROOT, SHIPPED, TESTS, game_of, run, short_name

FILE = TESTS / "studio" / "quay.qw"
QUAY = FILE.read_text(encoding="utf-8")
START = Opening("crossing", ("ann", "bob"))


@cache
def game_with(old="", new=""):
    return Game(compile_text(QUAY.replace(old, new)).bundle, linking=PlacingLinker)


def line_of(words, text=QUAY):
    return text[: text.index(words)].count("\n") + 1


def place_of(words):
    return Place(game_with().declared["quay"].file, line_of(words))


def told(game, found):
    moments, made = played_again(found.opening.first_state(game), found.moves)
    assert made == len(found.moves)
    return " ".join(event.text for _, state in moments for event in state.events())


def test_a_way_to_a_card_is_a_real_game_that_stops_there():
    found = approach(game_with(), place_of("Its lamp"), START)
    assert (found.opening, found.goal, found.missed) == (START, "The ferry", "")
    assert "Fog lies" in (story := told(game_with(), found)) and "Its lamp is lit." in story


def test_a_location_without_a_way_is_put_on_the_map_and_that_is_recorded():
    found = approach(game_with(), place_of("Nobody has been"), START)
    assert found.opening.revealed == "island"
    assert "Nobody has been here." in told(game_with(), found)


def test_a_host_is_given_a_seat_for_their_own_card():
    game = game_of(folder := ROOT / "missions" / "tutorial")
    place = Place("mission.qw", line_of("power cocoa", (folder / "mission.qw").read_text(encoding="utf-8")))
    found = approach(game, place, Opening("comet", ("odile", "bram")))
    assert (found.goal, found.opening.party) == ("Cocoa", ("wanda", "bram"))


def test_a_search_that_is_no_longer_wanted_finds_nothing():
    assert approach(game_with(), place_of("Its lamp"), START, is_wanted=lambda: False) is None


def test_nothing_is_played_at_a_flag():
    assert (title_at(game_with(), at := place_of("flag burnt")), approach(game_with(), at, START)) == (
        "",
        None,
    )


@pytest.mark.parametrize(
    ("project", "file", "words", "goal"),
    [
        ("night_post", "2_valley.qw", "scene crake_strikes", "crake_strikes"),
        ("glass_orchard", "scenes.qw", '"The Causeway"', "The Causeway"),
        ("stopped_town", "chapters.qw", '"The Tunnel"', "The Tunnel"),
        ("long_year", "cards.qw", "card brazier", "Brazier"),
        ("long_year", "cards.qw", '"Every Sleeper"', "Every Sleeper"),
    ],
)
def test_each_kind_of_game_can_begin_at_a_line(project, file, words, goal):
    game = game_of(folder := ROOT / "missions" / project)
    place = Place(file, line_of(words, (folder / file).read_text(encoding="utf-8")))
    found = approach(game, place, from_the_start(game, Opening("")))
    assert (found.goal, found.missed) == (goal, "")
    told(game, found)


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED], ids=short_name)
def test_a_followed_test_ends_as_it_does_when_it_is_run(path):
    game = game_of(path)
    for test in game.tests[:3]:
        moments, result = moments_of(test, game.content)
        assert result == test.run(game.content)
        assert all(holdings(moments[0].state, moments[-1].state))


@pytest.fixture
def table(tmp_path):
    table = Rehearsal(game_with(), tmp_path)
    found = approach(game_with(), place_of("Its lamp"), START)
    table.place(found.opening, found.moves, "")
    return table


def story_of(table):
    return " ".join(event.text for event in table.events)


def test_an_edit_rewrites_the_story_so_far(table):
    moves = table.playthrough.moves()
    table.go_on_with(game_with("Fog lies", "Smoke lies"))
    assert "Smoke lies" in story_of(table) and "Fog" not in story_of(table)
    assert (table.playthrough.moves(), table.lapse) == (moves, "")
    assert any(one.startswith("A ticket") for one in table.held)


def test_moves_that_an_edit_forbids_come_back_when_it_is_undone(table):
    moves = table.playthrough.moves()
    table.go_on_with(game_with("reveal pier", "reveal island"))
    assert "go pier” cannot be played" in table.lapse and "Its lamp" not in story_of(table)
    table.go_on_with(game_with())
    assert (table.playthrough.moves(), table.lapse) == (moves, "")


def test_a_game_follows_a_name_that_has_changed(table):
    table.go_on_with(game_with("pier", "jetty"))
    assert table.lapse == "" and "Its lamp" in story_of(table)


def test_a_game_whose_mission_is_gone_begins_anew_and_says_so(table):
    table.go_on_with(game_of(ROOT / "missions" / "tutorial"))
    assert "a new one has begun" in table.lapse and table.playthrough.moves() == []


def test_a_replay_goes_by_players_moves_and_ends_with_a_move_of_ones_own(table):
    table.show(game_with(), game_with().tests[0])
    table.step_to(99)
    assert (table.replay.step, table.replay.last_move) == (2, "Ann: Read B: The booth")
    assert "burnt" in table.replay.failure
    table.step_to(1)
    table.play(ORGANISER, "ann: read B")
    table.catch_up()
    assert table.replay is None and table.playthrough.moves() == ["ann: go quay", "ann: read B"]


def test_a_replay_knows_whether_its_test_has_set_values(table):
    for given, is_staged in (("  given burnt\n", True), ("", False)):
        game = game_with("  ann: go quay", f"{given}  ann: go quay")
        table.show(game, game.tests[0])
        assert table.is_staged == is_staged


def test_only_the_writers_link_leads_to_the_game(table):
    paths = [table.seating.path(link) for link in (ORGANISER, Link("player", 0))]
    assert [table.seating.link_at(path) for path in (*paths, "/")] == [ORGANISER, None, None]


def test_prose_knows_its_line_only_in_the_writers_game(table):
    placed = {run.text: run.place for one in table.events for run in one.prose if isinstance(run, PlacedRun)}
    assert placed["Fog lies on the water."] == place_of("Fog lies")
    plain = START.first_state(compile_text(QUAY).game())
    assert not any(isinstance(run, PlacedRun) for event in plain.events() for run in event.prose)


@pytest.mark.parametrize(
    ("shown", "offset", "words"),
    [
        ("Bob takes A ticket.", 1, "host bob"),
        ("Bob takes A ticket.", 13, "item ticket"),
        ("Haggle: 2", None, "check"),
    ],
)
def test_a_name_is_found_in_what_the_rules_say(shown, offset, words):
    assert Phrases(game_with()).place_of(shown, offset, None) == place_of(words)


def test_a_card_is_shown_although_another_cannot_be_printed(tmp_path):
    box = Excerpts(game_with("Nobody has been here.", "Far too much. " * 900), tmp_path)
    front, back = box.at(place_of("Fog lies"))[0].pictures
    assert "Fog lies on the water." in front.text and "Fog" not in back.text
    assert front.png.startswith(b"\x89PNG") and front.png != back.png
    assert ["too much text" in problem for problem in box.problems] == [True]
    assert box.at(place_of("test ")) == [] and list(tmp_path.iterdir()) == []


def test_the_odds_at_a_line_are_those_of_its_card():
    def shown(words):
        return json.loads(run("odds", FILE, "--at", f"quay.qw:{line_of(words)}", "--format", "json").stdout)[
            "shown"
        ]

    assert shown("He shakes")[0]["rows"][0] == ["quay.B wits", "0", "50%", "50%"]
    assert shown("Its lamp") == []
    assert "FILE:LINE" in run("odds", FILE, "--at", "quay.qw").stderr
