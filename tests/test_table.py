"""The table without a network: what its pages show, taking moves back, and saving."""

from html import unescape
from random import Random
from unittest.mock import Mock

import pytest
from pages_support import pages_of, table_for
from table_support import CELLAR, OPENING

from questwright.compiler import compile_text
from questwright.runtime import FileError, Playthrough
from questwright.runtime.setup import GameRequest
from questwright.table.pictures import faults
from questwright.table.seating import ONLOOKER, ORGANISER, PLAYERS
from questwright.table.server import origin_of
from questwright.table.storage import Storage
from questwright.table.table import RefusedError
from support import EXAMPLES, RULE_FILES, SHIPPED, TESTS, game_of, short_name

CLOCKS = TESTS / "examples" / "clocks.qw"
IN_FORMS = ("answer", "give", "place", "hand")  # the verbs whose moves are put together from fields


@pytest.fixture(scope="module")
def cellar():
    return compile_text(CELLAR).game()


@pytest.fixture(scope="module")
def pages():
    """Shared, so that the templates are compiled once."""
    return pages_of(None)


def show(pages, table, link):
    pages.table = pages.art.table = table
    return pages.parts(link, [])


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED, *RULE_FILES], ids=short_name)
def test_a_page_offers_every_move_and_is_the_same_whatever_is_hidden_from_it(path, pages, tmp_path):
    game, rng = game_of(path), Random(1)
    for playable in game.main_playables()[:2]:
        table = table_for(game, tmp_path, start=playable.name)
        played = table.playthrough
        show(pages, table, ORGANISER)
        for turn in range(60):
            state, number = played.state, rng.randrange(len(played.state.seats))
            if turn % 6 == 0 or state.outcome:
                seat, shown = state.seats[number], []
                for version in (state, state.as_imagined_by(seat, rng)):
                    table.playthrough = Playthrough(version)
                    shown.append(show(pages, table, PLAYERS[number]))
                assert shown[0] == shown[1]
                own = [move for move in state.moves() if move.seat == seat and move.verb not in IN_FORMS]
                assert [move for move in own if f'value="{move}"' not in unescape(shown[0]["moves"])] == []
            if state.outcome:
                break
            played.play(rng.choice(state.moves()))


@pytest.mark.parametrize(
    ("moves", "can_undo"),
    [
        (["ada: go hall"], False),
        (["ada: go hall", "ada: read B"], True),  # nobody reads before everyone has entered
        (OPENING, False),
        ([*OPENING, "ada: no"], False),
        ([*OPENING, "bo: wait"], True),
        ([*OPENING, "bo: explore C", 'bo: answer "pepper"'], False),
        ([*OPENING, "bo: check wits"], True),
        ([*OPENING, "bo: check wits", "bo: boost 0"], False),  # fate is drawn
        ([*OPENING, "ada: no", "ada: wait", "ada: give rope to bo"], True),
    ],
)
def test_undo_stops_at_the_last_thing_revealed(cellar, tmp_path, moves, can_undo):
    table = table_for(cellar, tmp_path, *moves)
    mover, other = PLAYERS[:2] if moves[-1].startswith("ada") else PLAYERS[1::-1]
    assert [bool(table.move_to_undo(link)) for link in (mover, other, ONLOOKER)] == [can_undo, False, False]
    if can_undo:
        table.undo(mover)
        assert table.storage.read(cellar).moves() == moves[:-1]


@pytest.mark.parametrize("face_up", [False, True])
def test_a_card_can_be_taken_back_from_a_clock_unless_it_was_shown(tmp_path, face_up):
    table = table_for(game_of(CLOCKS), tmp_path, start="slack_water")
    table.make(next(move for move in table.state.moves() if ("face_up" in move.arguments) == face_up))
    assert bool(table.move_to_undo(PLAYERS[0])) != face_up


def test_one_person_can_hold_several_seats_and_a_bot_the_rest(cellar, tmp_path):
    table = table_for(cellar, tmp_path, party=["ada", "bo", "cy"], players=2, bots=1)
    assert [table.seats_of(link) for link in PLAYERS[:3]] == [("ada", "bo"), (), ()]
    table.reseat(ORGANISER, [None, 2, 2])
    assert [table.seats_of(link) for link in PLAYERS[:3]] == [(), (), ("bo", "cy")]
    assert (table.storage.read_record().seating, table.storage.read(cellar).bots) == (
        table.seating,
        ("ada",),
    )


def test_anyone_is_offered_the_groups_decision(cellar, pages, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING, "ada: no", "ada: wait", "bo: wait")
    assert 'value="bo: leave"' in show(pages, table, PLAYERS[1])["moves"]


def test_a_move_that_cannot_be_saved_is_not_made(cellar, tmp_path):
    (tmp_path / "saves").mkdir()
    table = table_for(cellar, tmp_path / "saves", "ada: go hall")
    before = (table.revision, table.playthrough.moves(), len(table.events))
    (tmp_path / "saves").rename(tmp_path / "gone")
    with pytest.raises(FileError):
        table.play(PLAYERS[0], "read B")
    assert (table.revision, table.playthrough.moves(), len(table.events)) == before


def test_two_tables_do_not_write_over_each_other(cellar, tmp_path):
    first = table_for(cellar, tmp_path, "ada: go hall")
    table_for(cellar, tmp_path, *OPENING)
    with pytest.raises(FileError, match="Another program has written"):
        first.play(PLAYERS[0], "read C")
    assert first.storage.read(cellar).moves() == OPENING


def test_a_table_asks_before_an_edit_loses_anything_and_keeps_the_game(cellar, pages, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING)
    table.go_on_with(compile_text(CELLAR.replace("take lamp, rope", "take lamp")).game())
    assert "no longer bring Rope" in show(pages, table, ORGANISER)["notices"]
    assert "rope" not in show(pages, table, PLAYERS[1])["notices"]
    with pytest.raises(RefusedError, match="not_agreed"):
        table.play(PLAYERS[0], "no")
    with pytest.raises(RefusedError, match="not_the_organiser"):
        table.accept_losses(PLAYERS[0])
    table.accept_losses(ORGANISER)
    table.play(PLAYERS[0], "no")
    (kept,) = tmp_path.glob("game.old-*")
    assert Storage(kept).read(cellar).moves() == OPENING


def test_an_edit_that_no_game_fits_waits_for_a_new_game(cellar, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING)
    table.go_on_with(compile_text(CELLAR.replace("ada, bo, cy", "bo, cy")).game())
    assert (table.is_outdated, table.playthrough.moves()) == (True, OPENING)
    table.begin(ORGANISER, GameRequest())
    assert (table.is_outdated, table.state.seats, table.setback) == (False, ("bo", "cy"), "")


def test_starting_over_keeps_a_copy_of_the_run(cellar, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING)
    table.play(PLAYERS[1], "start_over")
    (kept,) = tmp_path.glob("game.old-*")
    assert Storage(kept).read(cellar).moves() == OPENING


def test_only_the_organiser_is_a_game_master(tmp_path):
    table = table_for(game_of(TESTS / "examples" / "ford.qw"), tmp_path)
    with pytest.raises(RefusedError, match="not_the_organiser"):
        table.play(PLAYERS[0], "ilse: earn deed")
    table.play(ORGANISER, "joren: suffer 7 damage")
    assert "joren: suffer 7 damage" in table.playthrough.moves()


def test_a_picture_outside_the_project_gets_no_address(cellar, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (tmp_path / "private.png").write_bytes(b"private")
    (project / "lamp.png").symlink_to(tmp_path / "private.png")
    pictures = pages_of(table_for(cellar, project)).art
    assert [pictures.address(name) for name in ("lamp.png", "../private.png", "crown.png")] == ["", "", ""]
    assert faults(cellar, project) == [
        "main.qw:27: The picture lamp.png is outside the project's folder.",
        "main.qw:33: The picture crown.png is missing.",
    ]


@pytest.mark.parametrize(
    ("bound", "origin"),
    [("0.0.0.0", "http://192.168.1.20:80"), ("::1", "http://[::1]:80"), ("10.0.0.5", "http://10.0.0.5:80")],
)
def test_links_name_an_address_that_phones_can_reach(monkeypatch, bound, origin):
    ips = [Mock(ip=ip) for ip in ("127.0.0.1", ("::1", 0, 0), "172.17.0.1", "192.168.1.20")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [Mock(ips=ips)])
    assert origin_of(Mock(getsockname=lambda: (bound, 80))) == origin
