"""Clocks at the table: what a reveal explains, what a page tells before it, and who decides what."""

import re
from random import Random

import pytest
from pages_support import as_read, lines, pages_for, read

from questwright.analysis.bots import bot_move, make_bots
from questwright.compiler import compile_text
from questwright.press.guides.guide import Guides
from questwright.runtime import Move, Playthrough, view
from questwright.runtime.clocks.cards import DECK
from questwright.runtime.kernel.views import choice
from questwright.table.seating import ONLOOKER, PLAYERS
from support import ROOT, game_of

TOWN = ROOT / "missions" / "stopped_town"
NORTH, EAST = PLAYERS[:2]
PAIRS = "S1 L2 | S3 S5 | L4 L7 | S6 S8 | L9 S10 | L11 S12"

DRUM = """
scene cellar:
  play drum
  end out
character ada
character bo
ending out:
  result: win
clock drum
"""


def revealed(source, layout=PAIRS):
    """Three players lay the cards as they are written."""
    plays = [(card, at) for at, cards in enumerate(layout.split("|"), 1) for card in cards.split()]
    state = compile_text(source).game().start(players=3)
    for card, _ in [*plays[0::3], *plays[1::3], *plays[2::3]]:
        state.apply(Move("chance", "", (card,)))
    for turn, (card, at) in enumerate(plays):
        state.apply(state.read(f"{state.seats[turn % 3]}: place {card} at {at}"))
    return state


def told(state):
    return [event.text for event in state.events() if event.kind == "note"]


def lose(played):
    while moves := [move for move in played.state.moves() if move.verb == "place"]:
        events = played.play(moves[0])
    return [event.text for event in events]


def test_a_reveal_tells_each_sum_and_each_rule(snapshot):
    state = revealed(
        "clock one:\n  modifiers: by_range, small_tens\n  limit: 12\n  require exactly(2)\n"
        "  segment 1, 2: require suits(1, 1)\n  segment 3: require between(12, 14)\n"
    )
    assert "\n".join(told(state)[1:]) == snapshot


@pytest.mark.parametrize(
    ("rule", "figures"),
    [
        ("segment 1: require sum(cards) >= 20", "3 < 20"),
        ("segment 1: require not value < 2", "3 ≥ 2"),
        ("segment 2: require value > 9 or count(cards) == 3", "8 ≤ 9; 2, not 3"),
        ('segment 2: require value > 1 and count(cards) == 3 "Both"', "2, not 3"),
        ("segment 2: require only(lunar)", "2 (S3, S5), not 0"),
        ("segment 1: require closest_to(9)", "segment 2: |3 − 9| > |8 − 9|"),
        ("segment 3: require some c in cards: c.value > 5", "L7: 7 > 5"),
        ("segment 3: require takes_turn(1)", "1 is not among 5 and 6"),
        ("segment 1: require (value + 1) * 2 - (4 - 1) == 5", "(3 + 1) × 2 − (4 − 1) = 5"),
        ("segment 1: require value == 3 or 1 / (value - 3) > 0", "found 3"),
    ],
)
def test_a_writers_rule_shows_the_values_that_it_compared(rule, figures):
    segments = view(revealed(f"clock one:\n  {rule}"), None).board.face.segments
    assert [line.figures for segment in segments for line in segment.rules] == [figures]


def test_a_reveal_keeps_an_untitled_counter_secret():
    state = revealed('counter code 0..99 start 77\nclock one:\n  segment 1: require value == code "The code"')
    assert "Failed at segment 1: The code." in told(state)


def test_a_red_segment_shows_the_rule_that_it_broke_and_a_tick_for_the_one_that_it_met():
    state = revealed(
        "clock one:\n  segment 3: require exactly(2)", "S1 L2 | S3 S9 | L4 L7 | S6 S8 | L9 S10 | L11 S12"
    )
    third = view(state, None).board.face.segments[2]
    assert [(line.sentence, line.holds, line.figures) for line in third.rules] == [
        ("No lower than the segment before", False, "11 here, 12 at segment 2"),
        ("Card count: exactly 2", True, "found 2"),
    ]


def test_no_ascent_is_called_met_across_an_empty_segment():
    state = revealed("clock one:\n  limit: none", "S10 S12 | | S1 L2 | S3 S5 | L4 L7 | S6 S8 L9 L11")
    assert [line for line in told(state) if line.startswith(("Met", "Failed"))] == [
        "Failed at segment 2: At least one card."
    ]


def test_a_hand_lies_face_down_until_its_player_looks(tmp_path):
    pages = pages_for(game_of(TOWN), tmp_path, start="first_class", players=2)
    parts = pages.parts(NORTH, [])
    folded = re.search('(?s)<details class="planning"[^>]*(?<!open)>.*?</details>', parts["moves"])[0]
    faces = re.compile(r'"(solar|lunar) \d')
    assert len(faces.findall(folded)) == 2 * 4  # a label and a title for each card
    assert not faces.search("".join(parts.values()).replace(folded, ""))
    assert not set(as_read(parts["moves"].replace(folded, "")).split()) & set(DECK)
    assert "No lower than the segment before" in as_read(parts["board"])

    pages.table.make(pages.table.state.moves()[0])
    assert "planning" not in pages.parts(EAST, [])["moves"]


@pytest.mark.parametrize(
    ("clock", "barred"),
    [
        ("first_class", [("3 of your cards", "Play your highest card")]),
        ("millstone", [("Segment 1", "No card may be played here")]),
        ("ladder", [("Segments 1 and 4", "Not at either end of the second hand")]),
        ("pump", []),
    ],
)
def test_what_is_greyed_out_has_its_reason(clock, barred):
    state = Playthrough(game_of(TOWN).start(players=3, name=clock, seed=2)).state
    assert [(one.label, one.reason) for one in view(state, "north").barred] == barred


@pytest.mark.parametrize("clock", ["first_class", "care_of", "hopper", "timetable", "ringing_room"])
def test_no_reason_status_or_hint_depends_on_a_hidden_card(clock):
    game, rng = game_of(TOWN), Random(3)
    played, guides = Playthrough(game.start(players=2, name=clock, seed=4)), Guides(game)
    while not (state := played.state).outcome:
        for seat in state.seats:
            real, imagined = (
                (seen := view(one, seat), list(guides.to(one).hints(one, seen)), guides.to(one).rules(one))
                for one in (state, state.as_imagined_by(seat, rng))
            )
            assert real == imagined
        played.play(rng.choice(state.moves()))


@pytest.mark.parametrize("clock", ["pump", "care_of", "hopper"])
def test_a_card_is_final_exactly_if_it_shows_or_sets_off_something(clock):
    played, rng = Playthrough(game_of(TOWN).start(players=2, name=clock, seed=5)), Random(5)
    while not (state := played.state).outcome:
        move = rng.choice(state.moves())
        shows = move.verb == "hand" or "face_up" in move.arguments
        follows = len([event for event in played.play(move) if event.kind != "move"]) > 1
        assert choice(state, move).stakes.is_final == (shows or follows)


def test_the_rules_are_those_of_the_clock_on_the_table():
    def rules(game, **setup):
        state = Playthrough(game.start(**setup)).state
        return " ".join(lines(Guides(game).to(state).rules(state)))

    town = game_of(TOWN)
    plain, mill = rules(town, name="town_hall", players=3), rules(town, name="millstone", players=2)
    for term in ("dial", "reserve", "rule of play"):
        assert term in mill and term not in plain
    assert "more than 24" in plain and "more than 17" in rules(town, name="margin", players=3)
    assert "more than" not in rules(town, name="pump", players=3)
    assert "Shuffle" not in plain and "regrets" not in plain and "regrets" in rules(town, players=3)


def test_a_clock_within_a_scene_says_that_segments_ascend_and_knows_no_bonus(tmp_path):
    pages = pages_for(compile_text(DRUM).game(), tmp_path)
    assert "No lower than the segment before" in read(pages, ONLOOKER, "board")
    rules = " ".join(lines(pages.guide.rules(pages.table.state)))
    assert "no segment is worth less than the one before" in rules and "bonus" not in rules
    assert "no segment is worth less than the one before" in read(pages, NORTH, "hints")


def test_the_groups_move_is_recorded_as_its_announcers():
    played = Playthrough(game_of(TOWN).start(players=2))
    assert choice(played.state, played.state.moves()[0]).stakes.is_for_the_group
    played.play("east: skip")
    played.play("east: play")
    assert played.moves()[:2] == ["east: skip", "east: play bakery"]


def test_bonus_tokens_come_and_go_aloud_and_are_not_given_up_unasked():
    played = Playthrough(game_of(TOWN).start(players=2))
    played.play("skip")
    played.play("play bakery")
    assert "You take a bonus token, and now have 1." in lose(played)
    warnings = {one.move.action: one.stakes.warning for one in view(played.state, "north").choices}
    asked = "Turn to another clock, and give back 1 bonus token?"
    assert warnings == {"play bakery": "", "play pump": asked, "skip": asked}
    assert "Your bonus tokens go back." in [event.text for event in played.play("play pump")]


def test_after_the_ending_modifiers_say_what_they_do_and_closing_asks_first(tmp_path):
    pages = pages_for(game_of(TOWN), tmp_path, *["skip"] * 40, players=2)
    assert "Lay The Blindfold No card face up" in read(pages, EAST, "moves")
    state = pages.table.state
    assert all(choice(state, state.read(f"north: {verb}")).stakes.warning for verb in ("finish", "reset"))


def test_a_lost_clock_explains_the_next_attempt():
    game = game_of(TOWN)
    lose(played := Playthrough(game.start(players=2, name="pump")))
    seen = view(played.state, "east")
    (hint,) = Guides(game).to(played.state).hints(played.state, seen)
    assert seen.board.again.label == "Deal again, with a bonus token"
    assert "face up for each player and each bonus token" in " ".join(lines(hint.blocks))


def test_a_bot_in_the_first_seat_leaves_people_time_to_plan():
    state = Playthrough(game_of(TOWN).start(players=2, name="pump")).state
    assert bot_move(state, make_bots("purposeful", state, ["north"], ()), Random(1)) is None
