"""Missions at the table: what the pages tell, what is final, and what a bot leaves to people."""

import re
from html import unescape
from random import Random

import pytest
from pages_support import pages_of
from PIL import Image

from questwright.compiler import compile_text
from questwright.press.guides.guide import Guides
from questwright.runtime import IllegalMoveError, Playthrough, view
from questwright.runtime.kernel.text import unstyled
from questwright.runtime.kernel.views import choice
from questwright.table.seating import ONLOOKER, PLAYERS, Seating
from questwright.table.storage import Storage
from questwright.table.table import Table
from support import ROOT, TESTS, game_of, random_move, short_name

TUTORIAL, TWO_LIGHTS = ROOT / "missions" / "tutorial", ROOT / "missions" / "two_lights"
HOUSES = sorted((TESTS / "rules" / "house").glob("*.qw"))
ADA, BO = PLAYERS[:2]

MILL = """
mission mill:
  hosts: ada, bo, cy
  attributes: wits
  fate: luck
  map: loft, pit, lane
  prologue: take lens, gift
deck luck:
  cards: +1
counter candles "candles" 0..5 start 5
flag oiled
host ada "Ada":
  azrak: 6
  attributes: wits 2
  power focus "Focus":
    on check: bonus 2
  goal "Oil the wheel.":
    reached: oiled
host bo "Bo":
  azrak: 6
  attributes: wits 1
  power hum "Hum":
    cost: 9 magic
    gain 1 azrak
  goal "Keep the candles.":
    reached: candles == 5
host cy "Cy":
  azrak: 6
  attributes: wits 1
item lens "Lens":
  on check: bonus 1
item gift "Parcel":
  use: take pearl
item pearl "Black pearl"
spell glare "Glare":
  needs: lens
  gain 1 magic
ending out "Out":
  result: win
  score: goals
location loft "Loft":
  card A:
    picture: "loft.png"
    > Sacks.
  card B "Wheel":
    picture: "wheel.png"
    check wits 3 "Turn it":
      pass: gain 9 azrak
  card C "Hatch":
    sealed unless oiled "it is rusted"
    > Open.
  card D "Rats":
    group_conflict "Rats":
      life: 3
      check wits 1:
        pass: damage 1
  card E "Rope":
    may "Cut it?": remove this card
  card F "Lever":
    choose:
      option "Flood the lane": cover lane
      option "Slide down": travel pit
      option "Flood it all":
        cover lane
        cover pit
        cover loft
      option "Look": lose 1 candles
  card G "Door":
    end out
  card H "Note":
    remove this card
location pit "Pit":
  stay until oiled "The walls are too steep."
  card B:
    > Mud.
  card C:
    > More mud.
location lane "Lane":
  card B:
    > Dust.
"""
IN_THE_LOFT = ("ada: go loft", "ada: read B", "bo: read H")


@pytest.fixture(scope="module")
def mill():
    return compile_text(MILL).game()


def played(game, *moves, party=()):
    playthrough = Playthrough(game.start(party, seed=1))
    for move in moves:
        playthrough.play(move)
    return playthrough


@pytest.fixture
def at_table(tmp_path):
    def seated(game, *moves):
        table = Table(game, tmp_path, played(game, *moves), Seating(), Storage(tmp_path / "game.json"))
        return pages_of(table)

    return seated


def as_read(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", re.sub("</(p|li|summary)>", " ", html))).split())


def read(pages, link, part):
    return as_read(pages.parts(link, [])[part])


def notes(playthrough):
    return [event.text for event in playthrough.events() if event.kind == "note"]


def lines(blocks):
    return [unstyled(line.text) for block in blocks for line in block.walk()]


def test_a_check_tells_what_was_tried_and_each_part_of_its_sum(mill):
    told = notes(played(mill, *IN_THE_LOFT, "ada: check wits", "ada: boost 1", "bo: support 2"))
    assert [line for line in told[told.index("Ada begins a check (1 azrak).") :] if "deck" not in line] == [
        "Ada begins a check (1 azrak).",
        "Turn it: Ada tries wits 2 against 3.",
        "Bonus: +2. It comes from Focus.",
        "Bonus: +1. It comes from Lens.",
        "Ada boosts: +1.",
        "Bo supports: +2.",
        "Fate: +1.",
        "9 against 3: a success.",
        "Ada gains 3 azrak.",
        "Ada can take only 3 of 9 azrak.",
    ]


def test_a_house_check_tells_its_hazards_and_who_adds_to_it():
    shared = played(
        game_of(TESTS / "rules/house/together.qw"), "go yard", "read B", "read B", "ada: check might"
    )
    assert {"ada tries might 4 against 4.", "2 of that comes from bo."} <= set(notes(shared))
    door = played(game_of(TWO_LIGHTS), "go lighthouse", "read B", "read C", "morwen: check might")
    assert {"Morwen Tregear begins a check (1 time).", "It comes with 1 × hourglass shield."} <= set(
        notes(door)
    )


def test_everyone_hears_who_did_what_and_paid_for_it(mill):
    told = notes(played(mill, *IN_THE_LOFT, "ada: wait", "bo: leave", "bo: update", "ada: next", "go loft"))
    assert [line for line in told if line.startswith(("Ada", "Bo"))][2:] == [
        "Ada leads the way to Loft.",
        "Ada pays 1 azrak to travel.",
        "Ada takes card B, “Wheel”.",
        "Bo takes card H, “Note”.",
        "Ada stands by.",
        "Bo calls for the group to leave.",
        "Bo calls for an update: 1 azrak goes to the return card.",
        "Ada begins the next round.",
        "Bo leads the way to Loft.",
        "Bo pays 1 azrak to travel. One crystal goes to the return card.",
    ]


def test_the_goals_are_settled_aloud(mill):
    assert notes(played(mill, *IN_THE_LOFT, "bo: explore G"))[-2:] == [
        "Ada has missed a personal goal: Oil the wheel.",
        "Bo has reached a personal goal: Keep the candles.",
    ]


@pytest.mark.parametrize("decision", ["bo: next", "bo: update free", "bo: update ada 6, bo 6"])
def test_a_decision_of_the_group_is_its_makers_to_take_back(mill, at_table, decision):
    table = at_table(mill, *IN_THE_LOFT, "ada: wait", "ada: leave").table
    table.play(BO, decision)
    assert table.playthrough.moves()[-1].startswith("bo: ")
    assert [bool(table.move_to_undo(link)) for link in (ADA, BO)] == [False, True]


def test_a_check_that_is_passed_makes_way_until_its_card_is_read_anew(mill, at_table):
    won = (*IN_THE_LOFT, "ada: check wits", "ada: boost 0", "bo: support 0")
    assert read(at_table(mill, *IN_THE_LOFT), ADA, "moves").count("Anyone may act. Turn it") == 1
    unfolded, _, folded = at_table(mill, *won).parts(ADA, [])["moves"].partition("<details")
    assert "Turn it" not in unfolded
    assert "Turn it: wits 2 against 3 (1 azrak) — already passed" in folded
    assert "already passed" not in read(at_table(mill, *won, "ada: wait", "ada: explore B"), ADA, "moves")


@pytest.mark.parametrize(
    ("moves", "link", "reason"),
    [
        (["ada: go loft"], ADA, "That card is sealed. “it is rusted”"),
        (IN_THE_LOFT, BO, "The group can only leave when everyone stands by, and Ada does not."),
        (IN_THE_LOFT, BO, "It costs 9 magic."),
        (IN_THE_LOFT, BO, "Ada holds card B."),
        (IN_THE_LOFT, ADA, "Give something Giving needs standing by"),
        (
            ["ada: go pit", "ada: read B", "bo: read C"],
            ADA,
            "There is no way out yet. The walls are too steep.",
        ),
    ],
)
def test_a_page_says_why_something_is_not_on_offer(mill, at_table, moves, link, reason):
    assert reason in read(at_table(mill, *moves), link, "moves")


def test_what_is_not_on_offer_need_not_make_sense():
    text = MILL.replace("cost: 9 magic", "cost: 6 / (5 - candles) magic\n    only_if: candles < 5")
    game = compile_text(text.replace("stay until oiled", "stay until 6 / (5 - candles) > 1")).game()
    seen = view(played(game, "ada: go pit", "ada: read B", "bo: read C", "bo: wait").state, "bo")
    assert seen.choices
    assert not seen.barred


def test_one_who_has_fought_is_neither_told_to_fight_nor_waited_for(mill, at_table):
    pages = at_table(mill, *IN_THE_LOFT, "bo: explore D")
    assert "Trade freely, then fight." in read(pages, ADA, "moves")
    assert "Give something (" not in read(pages, ADA, "moves")
    pages = at_table(mill, *IN_THE_LOFT, "bo: explore D", "ada: check wits", "ada: boost 0", "bo: support 0")
    assert "Rats (1 of 3 damage). Still to fight in this round: Bo." in read(pages, ADA, "moves")
    assert read(pages, ONLOOKER, "moves") == "Bo must fight. Ada has fought in this round."
    assert read(pages, ONLOOKER, "vitals").startswith("Rats 1 of 3 damage 5 candles")


def test_the_countdown_and_the_run_are_always_in_view(at_table):
    assert read(at_table(game_of(TWO_LIGHTS), "morwen: start_over"), ADA, "vitals") == "16 time Run 2"


def test_the_pictures_of_cards_open_from_the_board_and_the_story(mill, at_table, tmp_path):
    for name, colour in (("loft", "gold"), ("wheel", "brown")):
        Image.new("RGB", (8, 8), colour).save(tmp_path / f"{name}.png")
    pages = at_table(mill, *IN_THE_LOFT)
    shown = [pages.parts(BO, [])["board"], *(pages.story(link, pages.table.events) for link in (ADA, BO))]
    assert [sorted(re.findall('alt="Picture: (.*?)"', html)) for html in shown] == [
        ["Card A", "Wheel"],
        ["Card A", "Wheel"],
        ["Card A"],
    ]


def test_a_thing_says_what_it_does_but_not_what_is_yet_to_be_found(mill, at_table):
    board = read(at_table(mill), BO, "board")
    assert "Lens At the start of a check: Add 1 to the check." in board
    assert "Hum Use for 9 magic: Gain 1 azrak." in board
    assert "Glare: Gain 1 magic." in read(at_table(mill, *IN_THE_LOFT), ADA, "moves")
    assert not re.search(r"pearl|item \d|§", board)


@pytest.mark.parametrize(
    ("moves", "closes"),
    [
        (["ada: go loft"], False),
        (["ada: go pit"], True),  # it cannot be left
        (["ada: go loft", "ada: read B"], False),
        (["ada: go loft", "ada: read G"], True),  # although it is not read until Bo has entered
        (IN_THE_LOFT, False),  # nobody had a say in that card's going
        ([*IN_THE_LOFT, "bo: explore G"], True),
        ([*IN_THE_LOFT, "bo: explore E", "bo: yes"], True),
        ([*IN_THE_LOFT, "bo: explore E", "bo: no"], False),
        ([*IN_THE_LOFT, "bo: explore F", 'bo: pick "Flood the lane"'], True),
        ([*IN_THE_LOFT, "bo: explore F", 'bo: pick "Slide down"'], True),
        ([*IN_THE_LOFT, "bo: explore F", 'bo: pick "Look"'], False),
        ([*IN_THE_LOFT, "bo: start_over"], True),
    ],
)
def test_what_a_bot_leaves_to_people(mill, moves, closes):
    before, after = played(mill, *moves[:-1]).state, played(mill, *moves).state
    assert before.rules.closes_off(before, after) == closes


def test_starting_over_and_the_last_loss_of_control_ask_first(mill):
    state = played(mill, *IN_THE_LOFT, "ada: check wits", "ada: boost 4").state
    assert "begin again?" in choice(state, state.read("bo: start_over")).stakes.warning
    assert not choice(state, state.read("ada: no")).stakes.warning
    state = played(mill, *IN_THE_LOFT, "ada: check wits", "ada: boost 4", "ada: no", "bo: support 3").state
    state = Playthrough(state, moves=["bo: explore B", "bo: check wits", "bo: boost 2"]).state
    assert "the mission will fail" in choice(state, state.read("bo: no")).stakes.warning


def test_a_round_that_cannot_begin_asks_first(mill):
    for option, is_fatal in (("Flood the lane", False), ("Flood it all", True)):
        moves = ("bo: explore F", f'bo: pick "{option}"', "ada: wait", "bo: wait", "bo: leave")
        state = played(mill, *IN_THE_LOFT, *moves).state
        assert bool(choice(state, state.read("ada: next")).stakes.warning) == is_fatal
        assert bool(Playthrough(state, moves=["ada: next"]).state.outcome) == is_fatal


def test_hints_come_with_the_mechanics_and_are_the_printed_rules():
    game, seen = game_of(TUTORIAL), {}
    moves = ("go computing_room", "read B", "read D", "bram: wait", "odile: check charm", "boost 0")
    for _, state in played(game, *moves).moments:
        guide = Guides(game).to(state)
        sheet = " ".join(lines(guide.rules(state)))
        for hint in (hint for seat in state.seats for hint in guide.hints(state, view(state, seat))):
            (seen[hint.topic],) = lines(hint.blocks)
            assert seen[hint.topic] in sheet
    assert {"azrak", "entering", "result", "fate", "support"} <= seen.keys()
    assert not {"conflict", "riddle", "last crystal", "seal"} & seen.keys()
    assert seen["support"].endswith("One helper may pay up to 3.")


def test_the_rules_on_a_screen_follow_the_house_and_speak_of_no_cardboard():
    state = played(game_of(TWO_LIGHTS), "go lighthouse", "read B", "read C").state
    guide = Guides(game_of(TWO_LIGHTS)).to(state)
    sheet = " ".join(lines((*guide.aim(state), *guide.rules(state))))
    assert "Explore (1 time)" in sheet
    assert "When time runs out: The night is over." in sheet
    assert not re.search("azrak|crystal|vortex|magic|fate|support|§|Lay out|Setting up", sheet, re.IGNORECASE)
    assert "Roll that many action dice" in lines(next(guide.hints(state, view(state, "morwen"))).blocks)[1]


@pytest.mark.parametrize("path", [TUTORIAL, TWO_LIGHTS, *HOUSES], ids=short_name)
def test_in_random_play_a_page_keeps_its_promises(path, tmp_path):
    game, rng = game_of(path), Random(1)
    guides = Guides(game)
    for seed in range(3):
        playthrough = Playthrough(game.start(seed=seed))
        while not (state := playthrough.state).outcome and len(playthrough.moments) < 80:
            move = random_move(state, rng)
            seen = view(state, move.seat)
            assert all(lines(hint.blocks) for hint in guides.to(state).hints(state, seen))
            for barred in seen.barred:
                assert barred.reason
                with pytest.raises(IllegalMoveError):
                    state.read(str(barred.move))
            is_final = choice(state, move).stakes.is_final
            playthrough.play(move)
            table = Table(game, tmp_path, playthrough, Seating(), Storage(tmp_path / "game.json"))
            assert is_final or table.move_to_undo(PLAYERS[state.seat_numbers[move.seat]]), playthrough.moves()
