"""Scenes and gamebooks at the table: what the pages tell, and what bots and the game master may do."""

import re
from random import Random

import pytest
from pages_support import as_read, pages_for, read
from table_support import CELLAR, OPENING

from questwright.analysis.bots import make_bots
from questwright.compiler import compile_text
from questwright.press.guides.guide import Guides
from questwright.runtime import Move, Playthrough, view
from questwright.runtime.kernel.text import unstyled
from questwright.runtime.kernel.views import choice
from questwright.table.referrals import Referral, decide
from questwright.table.seating import ONLOOKER, ORGANISER, PLAYERS
from questwright.table.table import WarnedError
from support import ROOT, TESTS, game_of

ORCHARD, BOOK = ROOT / "missions" / "glass_orchard", ROOT / "missions" / "night_post"
FORD, WALL = TESTS / "examples" / "ford.qw", TESTS / "rules" / "scenes" / "explanations.qw"
MIRA, OSK = PLAYERS[:2]


@pytest.fixture
def at_table(tmp_path):
    return lambda path, *moves: pages_for(game_of(path), tmp_path, *moves)


def test_a_talent_shows_its_skill_what_it_does_and_how_many_are_left(at_table):
    pages = at_table(WALL)
    assert "Sure Foot ×2 Climbing" in read(pages, OSK, "board")
    pages = at_table(WALL, "mira: volunteer", "mira: play sure_foot")
    board = read(pages, OSK, "board")
    assert "Sure Foot Climbing, 1 spent Before you draw for an action (Climbing): Draw 1 more" in board
    assert "play this instead of drawing: success-but" in board


def test_a_talent_that_cannot_be_played_says_why(at_table):
    pages = at_table(WALL, "mira: volunteer")
    assert "Second Wind has no dark half" in read(pages, MIRA, "moves")


def test_a_draw_shows_its_chance_and_what_the_corners_count_for(at_table):
    moves = read(at_table(WALL, "osk: volunteer"), OSK, "moves")
    assert "50% to pass" in moves and "The right number counts for damage." in moves


def test_a_harm_card_opens_to_its_text_and_its_rule(at_table):
    board = read(at_table(WALL, "osk: suffer 42 damage"), ONLOOKER, "board")
    assert (
        "It will not close. When you suffer harm (damage), before resistance: Raise the harm by 2." in board
    )
    assert "It stays in play until it is healed." in board
    assert (
        "Your knee gives way." in board
        and "It is in the physical deck, and counts as: Critical Failure." in board
    )


def test_a_drawn_card_lies_in_everyones_story(at_table):
    pages = at_table(WALL, "osk: volunteer", "osk: draw")
    for link in (MIRA, ONLOOKER):
        story = pages.story(link, pages.table.events)
        assert re.search(r'class="small-card (fail|success)"[^>]*><b>[−+]</b><i>[13]</i><i>[40]</i>', story)
        assert "Who climbs? Osk: Volunteer" in as_read(story)


def test_the_others_hear_a_question_and_its_options(at_table):
    pages = at_table(ORCHARD, "odile: cut stag")
    for link in (PLAYERS[1], ORGANISER):
        parts = as_read("".join(pages.parts(link, []).values()))
        assert "The stag turns to Odile Marsh." in parts and "Lead it into the wall" in parts


def test_the_game_master_is_told_of_free_play(at_table):
    pages = at_table(WALL, "mira: volunteer")
    while not any(move.verb == "next" for move in pages.table.state.moves()):
        pages.table.make(pages.table.state.moves()[0])
    assert "Free play" in read(pages, ORGANISER, "vitals")
    assert "Rest a while." in read(pages, ORGANISER, "moves")
    pages.table.play(OSK, "next")
    assert pages.table.playthrough.moves()[-1] == "osk: next"


def test_only_the_game_master_takes_back_harm_and_a_cut_asks_first(at_table):
    table = at_table(WALL, "osk: suffer 7 damage, 2 terror").table
    assert table.move_to_undo(OSK) is None
    assert table.move_to_undo(ORGANISER).choice.label == "Deal 7 damage and 2 terror to Osk"
    with pytest.raises(WarnedError, match="End this scene for everyone, and begin The Wall"):
        table.play(ORGANISER, "osk: cut wall", is_agreed=False)


@pytest.mark.parametrize(
    ("move", "label"),
    [
        ("action physical climbing 2", "Have Osk draw: Action (physical, Climbing)"),
        ("threat social", "Have Osk draw: Threat (social)"),
        ("heal 2 injuries", "Heal Osk of 2 injuries"),
        ("earn deed", "Award Heroic Deed to Osk"),
        ("cut wall", "Cut to The Wall"),
    ],
)
def test_everyone_is_told_what_the_game_master_does(move, label):
    played = Playthrough(game_of(WALL).start())
    assert choice(played.state, played.state.read(f"osk: {move}")).label == label
    assert played.play(f"osk: {move}")[1].text == f"The game master: {label}"


def test_each_of_the_game_masters_fields_has_a_label_and_keeps_its_value(at_table):
    panel = at_table(WALL).parts(ORGANISER, [])["seats"].partition('data-key="game master"')[2]
    fields = re.findall(r'<select|<input type="number"', panel)
    keys = re.findall(r'<label>\s*\w[^<]*<(?:select|input)[^>]* data-key="([^"]+)"', panel)
    assert len(set(keys)) == len(fields) > 10


TWO_BOTS = """
character ann
character bot:
  deeds: last_stand
deed last_stand:
  use "Hold the door": end home
ending home:
  result: win
scene aside:
  free_play
scene start_here:
  cast: ann, bot
"""


@pytest.mark.parametrize(
    ("lines", "is_left_to_people"),
    [
        ("one character: set told", True),
        ('as bot:\n    choose:\n      option "a": go aside\n      option "b": end home', True),
        ('as bot:\n    choose:\n      option "a": set told\n      option "b": clear told', False),
        ("as bot:\n    action mental:\n      afterwards: end home", False),
    ],
)
def test_a_bot_plays_its_own_cards_and_leaves_the_story_to_people(lines, is_left_to_people):
    state = compile_text(f"flag told\n{TWO_BOTS}  {lines}\n  free_play").game().start(name="start_here")
    decision = decide(state, make_bots("purposeful", state, ["bot"], ()), ["ann"], Random(1))
    assert type(decision) is (Referral if is_left_to_people else Move)
    assert getattr(decision, "move", decision).seat == "bot"


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        ('choose:\n    option "a": set told\n    option "b": clear told', 'pick "a"'),
        ("action mental", "use last_stand"),
    ],
)
def test_a_question_to_the_whole_scene_closes_something_off_and_so_does_a_use_that_ends_it(lines, move):
    game = compile_text(f"flag told\n{TWO_BOTS}  {lines}\n  free_play").game()
    before = game.start(["bot", "ann"], name="start_here")
    after = before.copy()
    after.apply(after.read(move))
    assert before.stage.closes_off(before, after)


def help_sheet(game):
    state = game.start()
    guide = Guides(game).to(state)
    return "\n".join(unstyled(block.text) for block in (*guide.aim(state), *guide.rules(state)))


def test_the_help_sheets(snapshot):
    assert [help_sheet(game_of(path)) for path in (ORCHARD, BOOK)] == snapshot


def test_the_help_sheet_follows_the_ruleset_and_leaves_out_what_the_game_lacks():
    sheet = help_sheet(
        compile_text("ruleset r:\n  resistance: 9\n  rounding: up\n" + FORD.read_text("utf-8")).game()
    )
    assert "Your resistance is 9" in sheet and "that it has begun" in sheet and "play a talent" in sheet
    assert not re.search("volunteer|free play|at once|corners|leader", sheet)
    assert "deck" not in help_sheet(compile_text("character ann\nscene room:\n  free_play").game())


def test_each_mechanic_has_a_short_hint_by_the_time_that_it_is_offered():
    game, rng, told = game_of(ORCHARD), Random(2), {}
    needs = {
        "volunteer": "volunteers",
        "draw": "drawing",
        "accept": "deeds",
        "endure": "harm",
        "next": "free play",
    }
    guides = Guides(game)
    for seed in range(3):
        played = Playthrough(game.start(seed=seed))
        while not (state := played.state).outcome:
            move = rng.choice(state.moves())
            hints = dict(guides.to(state).hints(state, view(state, move.seat)))
            assert needs.get(move.verb) in (None, *hints)
            told |= hints
            played.play(move)
    assert told.keys() >= {*needs.values(), "talents", "corners", "results", "uses"}
    assert max(len(unstyled(block.text)) for blocks in told.values() for block in blocks) < 200


def test_a_gamebook_keeps_its_scores_in_view_and_shows_their_limits(at_table):
    pages = at_table(BOOK)
    assert re.fullmatch(
        r"\d+ Skill \d+ Luck \d+ Stamina 6 Hours 2 Shillings", read(pages, PLAYERS[0], "vitals")
    )
    assert "6 Hours 0 to 6" in read(pages, PLAYERS[0], "board")


@pytest.mark.parametrize(
    ("lines", "rolls", "told"),
    [
        ("do strike(16)", [8], ["8 (rolled) + 7 (Skill) = 15 is less than 16."]),
        ("if 2d6 <= skill: set told", [7], ["7 (rolled) is at most 7 (Skill)."]),
        (
            "if 1d6 + skill > 1d6 - 1 + 8: set told",
            [4, 2],
            ["4 (rolled) + 7 (Skill) = 11 is more than 2 (rolled) + 8 − 1 = 9."],
        ),
        ("roll 2d6:\n    if roll >= 7: set told", [9], ["9 (rolled) is at least 7."]),
        ("roll 2d6 + 1:\n    if roll < 7: set told", [5], ["5 (rolled) + 1 = 6 is less than 7."]),
        ("roll 1d6 + skill:\n    set secret to roll", [1], ["1 (rolled) + 7 (Skill) = 8."]),
        ("if 2d6 <= secret: set told", [7], []),
        ("roll 1d6:\n    if roll < 3: set told\n    elif roll < 5: clear told", [4], []),
    ],
)
def test_a_roll_says_what_it_is_held_against_unless_that_is_hidden(lines, rolls, told):
    text = 'character ann\nflag told\ncounter skill "Skill" 0..9 start 7\ncounter secret 0..9\n'
    text += f"routine strike(guard):\n  if 2d6 + skill >= guard: set told\nscene yard:\n  {lines}"
    played = Playthrough(compile_text(text).game().start(), moves=[f"chance: {one}" for one in rolls])
    notes = [event.text for event in played.events() if event.kind == "note"]
    assert notes[len(rolls) :] == told


def test_only_its_reader_learns_what_a_card_holds_a_roll_against():
    text = CELLAR.replace("    > Only dust.", "    if 1d6 >= 7: gain 1 azrak")
    played = Playthrough(compile_text(text).game().start(["ada", "bo"]))
    events = [event for move in OPENING for event in played.play(move)]
    assert [event.seat for event in events if "is less than 7" in event.text] == ["bo"]
