"""Nobody decides for you, and a tap does what it showed: the table's side of it, without a browser."""

from html import unescape
from random import Random

import pytest
from pages_support import pages_of, table_for
from table_support import CELLAR, OPENING
from test_table import show

from questwright.analysis.bots import Bot, bot_move, make_bots
from questwright.compiler import compile_text
from questwright.runtime import Move, Playthrough, view
from questwright.runtime.setup import GameRequest
from questwright.table.referrals import Referral, decide
from questwright.table.seating import ONLOOKER, ORGANISER, PLAYERS
from questwright.table.table import RefusedError, WarnedError
from support import ROOT, TESTS, game_of

ADA, BO, CY = PLAYERS[:3]
FORD = TESTS / "examples" / "ford.qw"

GATE = """
mission gate "The Gate":
  hosts: ada, bo
  attributes: wits
  fate: luck
  map: yard
deck luck:
  cards: -1, +1
host ada "Ada":
  azrak: 6
  attributes: wits 2
host bo "Bo":
  azrak: 6
  attributes: wits 2
counter coins "Coins":
  range: 0..9
  start: 2
ending out "Out":
  result: win
  score: 10 + 2 * coins - return_card
location yard "Yard":
  card B "Warden":
    > He has a wart.
    choose "Well?":
      option "Walk out": end out
      option "Stay": gain 1 coins
      option "Bribe him" for 5 coins: end out
      option "Wink" if coins > 8: end out
  card C "Wall":
    check wits 2 "Climb":
      pass: end out
  card D "Well":
    ask "How deep?":
      answer "ten feet, or so": end out
      answer "-1.5": gain 1 coins
  card E "Bench":
    may "Buy lunch" for 3 coins:
      gain 1 azrak
"""
AT_THE_GATE = ["ada: go yard", "ada: read E", "bo: read B"]


@pytest.fixture(scope="module")
def gate():
    return compile_text(GATE).game()


@pytest.fixture(scope="module")
def cellar():
    return compile_text(CELLAR).game()


@pytest.fixture(scope="module")
def pages():
    return pages_of(None)


class Wilful(Bot):
    def __init__(self, seat, wish):
        super().__init__(seat)
        self.wish = wish

    def choose(self, imagined, rng):
        return imagined.read(self.wish)


def told(table, seat):
    return [event.text for event in table.events if event.kind != "move" and event.is_for(seat)]


def test_a_bot_that_names_another_seat_makes_no_move(gate, tmp_path):
    state = table_for(gate, tmp_path, *AT_THE_GATE).state
    assert bot_move(state, {"bo": Wilful("bo", "ada: wait")}, Random(1)) is None


@pytest.mark.parametrize(
    ("card", "wish", "is_referred"),
    [
        ("B", 'pick "Walk out"', True),
        ("B", 'pick "Stay"', False),
        ("C", "check wits", True),  # with luck
        ("C", "wait", False),
        ("D", 'answer "ten feet, or so"', True),
        ("D", "no", True),  # a riddle is theirs, whatever comes of it
    ],
)
def test_a_bot_leaves_to_people_what_may_end_the_game(gate, tmp_path, card, wish, is_referred):
    state = table_for(gate, tmp_path, *AT_THE_GATE[:2], f"bo: read {card}").state
    decision = decide(state, {"bo": Wilful("bo", f"bo: {wish}")}, ["ada"], Random(1))
    assert isinstance(decision, Referral if is_referred else Move)


def test_people_read_the_bots_card_and_decide_in_its_place(gate, pages, tmp_path):
    table = table_for(gate, tmp_path, *AT_THE_GATE, players=2, bots=1)
    assert "wart" not in str(show(pages, table, ADA))
    bots = {"bo": Wilful("bo", 'bo: pick "Walk out"')}
    table.referrals.append(decide(table.state, bots, table.people, Random(1)))
    table.play(ADA, "ada: wait")
    assert (table.free_bots, "wart" in show(pages, table, ADA)["moves"]) == ([], True)
    assert "wart" not in str(show(pages, table, ONLOOKER))
    table.play(ADA, 'bo: pick "Stay"')
    assert (table.free_bots, table.seats_of(ADA)) == (["bo"], ("ada",))

    table.make(table.state.read("bo: wait"))
    again = decide(table.state, {"bo": Wilful("bo", "bo: explore B")}, ["ada"], Random(1), table.settled)
    assert isinstance(again, Referral)


def test_a_bot_leaves_people_the_last_card_that_may_go_face_up(tmp_path):
    table = table_for(game_of(TESTS / "examples" / "clocks.qw"), tmp_path, start="slack_water", players=2)
    (person, bot), shown = table.state.seats, []
    table.make(next(one for one in table.state.moves() if one.seat == person and len(one.arguments) == 3))
    bots = make_bots("purposeful", table.state, [bot], ())
    for _ in range(2):
        wish = next(one for one in table.state.moves() if "face_up" in one.arguments)
        table.make(move := bots[bot].among_people(table.state, wish))
        shown.append(move == wish)
        table.make(next(one for one in table.state.moves() if len(one.arguments) == 3))
    assert shown == [True, False]


def test_each_seat_of_one_link_is_offered_the_groups_decision(cellar, pages, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING, "ada: no", "ada: wait", "bo: wait", players=1)
    assert all(f'value="{seat}: leave"' in show(pages, table, ADA)["moves"] for seat in ("ada", "bo"))


@pytest.mark.parametrize("name", ["tutorial", "glass_orchard", "two_lights"])
def test_no_shipped_story_ends_by_a_bots_choice(name):
    game, endings = game_of(ROOT / "missions" / name), 0
    for seed in range(3):
        played, rng = (
            Playthrough(game.start(players=2, seed=seed, name=game.main_playables()[0].name)),
            Random(seed),
        )
        person, bot = played.state.seats
        bots = make_bots("purposeful", played.state, played.state.seats, played.events())
        while not (state := played.state).outcome:
            decision = decide(state, {bot: bots[bot]}, [person], rng)
            is_the_bots = isinstance(decision, Move)
            move = decision if is_the_bots else decision.move if decision else bot_move(state, bots, rng)
            events = played.play(move)
            for one in bots.values():
                one.overhear(events)
            is_a_choice = move.verb in ("pick", "yes", "no") and len(state.moves()) > 1
            assert not (is_the_bots and is_a_choice and played.state.outcome)
        endings += bool(played.state.outcome.ending)
    assert endings


def test_an_option_that_ends_the_game_asks_first_and_a_riddle_gives_nothing_away(gate, tmp_path):
    table = table_for(gate, tmp_path, "ada: go yard", "ada: read D", "bo: read B")
    with pytest.raises(WarnedError, match="ends the game"):
        table.play(BO, 'pick "Walk out"', is_agreed=False)
    with pytest.raises(WarnedError):
        table.play(BO, "start_over", is_agreed=False)
    table.play(BO, 'pick "Stay"', is_agreed=False)
    table.play(ADA, 'answer "ten feet, or so"', is_agreed=False)
    assert table.state.outcome.won


def test_a_gamebook_does_not_warn_of_what_lies_in_another_section(tmp_path):
    game, rng, deaths = game_of(ROOT / "missions" / "night_post"), Random(1), 0
    for seed in range(8):
        table = table_for(game, tmp_path, seed=seed)
        table.storage.write = lambda playthrough: None
        while not table.state.outcome:
            try:
                table.play(ADA, str(move := rng.choice(table.state.moves())), is_agreed=False)
                deaths += bool(table.state.outcome)
            except WarnedError:
                table.play(ADA, str(move))
    assert deaths > 4


@pytest.mark.parametrize(
    ("typed", "coins", "is_over"),
    [("Ten feet or so.", 2, True), ("“ten feet, or so!”", 2, True), ("-1.5.", 3, False), ("15", 2, False)],
)
def test_punctuation_does_not_make_an_answer_wrong_unless_it_is_in_a_number(
    gate, tmp_path, typed, coins, is_over
):
    table = table_for(gate, tmp_path, *AT_THE_GATE[:2], "bo: read D", f"bo: answer {typed}")
    assert (gate.content.things["coins"].read(table.state, 0), bool(table.state.outcome)) == (coins, is_over)


def test_the_story_has_a_question_and_its_answer_for_whoever_was_asked(gate, tmp_path):
    table = table_for(gate, tmp_path, *AT_THE_GATE[:2], "bo: read D", "bo: answer a mile")
    assert "How deep? Bo: “a mile”" in told(table, "bo")
    assert not any("How deep" in text for text in told(table, "ada"))


def test_what_cannot_be_paid_for_is_named_and_what_a_condition_hides_is_not(gate, tmp_path):
    table = table_for(gate, tmp_path, *AT_THE_GATE)
    assert [one[1:] for one in view(table.state, "bo").barred] == [("Bribe him", "You cannot pay 5 Coins.")]
    assert "Bribe him" not in [one.label for one in view(table.state, "ada").barred]
    assert "Ada cannot pay 3 Coins, and is not asked." in told(table, "ada")


def test_a_score_is_shown_in_parts(gate, pages, tmp_path):
    table = table_for(gate, tmp_path, *AT_THE_GATE, 'bo: pick "Walk out"')
    assert "For this ending" in show(pages, table, ONLOOKER)["moves"]
    assert [part.points for part in pages.guide.score(table.state)] == [10, 4, 0]


def test_the_groups_decision_is_taken_back_by_who_announced_it_and_everyone_hears(cellar, pages, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING, "ada: no", "ada: wait", "bo: wait")
    assert "Take back “Return the card" in unescape(show(pages, table, BO)["moves"])
    table.undo(BO)
    assert told(table, None)[-1].startswith("Bo takes back “Return the card")
    table.play(BO, "wait")
    table.play(BO, "leave")
    assert (table.playthrough.moves()[-1], table.move_to_undo(ADA)) == ("bo: leave", None)


def test_only_the_game_master_takes_back_the_game_masters_move(tmp_path):
    table = table_for(game_of(FORD), tmp_path)
    before = table.playthrough.moves()
    table.play(ORGANISER, "joren: suffer 7 damage")
    assert [table.move_to_undo(link) for link in (ADA, BO)] == [None, None]
    table.undo(ORGANISER)
    assert table.playthrough.moves() == before


@pytest.mark.parametrize(
    ("meanwhile", "late", "counts"),
    [
        ("ada: no", "bo: check wits", True),
        ("ada: no", "bo: explore C", True),
        ("bo: explore C", "bo: no", False),  # an answer to a question that was not yet shown
        ("ada: start_over", "bo: start_over", False),
    ],
)
def test_a_late_tap_counts_while_it_means_the_same(cellar, tmp_path, meanwhile, late, counts):
    table = table_for(cellar, tmp_path, *OPENING)
    seen = table.revision
    table.make(table.state.read(meanwhile))
    if counts:
        table.play(BO, late, seen=seen)
        assert table.playthrough.moves()[-2:] == [meanwhile, late]
    else:
        with pytest.raises(RefusedError, match="stale"):
            table.play(BO, late, seen=seen)


def test_a_new_game_keeps_the_people_and_bots_that_its_form_leaves_open(cellar, tmp_path):
    table = table_for(cellar, tmp_path, party=["cy", "ada", "bo"], players=3)
    table.reseat(ORGANISER, [None, 2, 2])
    table.begin(ORGANISER, GameRequest("cellar"))
    assert (table.playthrough.bots, table.seats_of(CY)) == (("cy",), ("ada", "bo"))
    table.begin(ORGANISER, GameRequest("cellar", players=2))
    assert (table.playthrough.bots, len(table.state.seats)) == ((), 2)


def test_a_player_can_begin_anew_only_once_the_game_is_over(gate, tmp_path):
    table = table_for(gate, tmp_path, *AT_THE_GATE)
    with pytest.raises(RefusedError, match="not_the_organiser"):
        table.play_again(BO)
    table.play(BO, 'pick "Walk out"')
    with pytest.raises(RefusedError, match="not_the_organiser"):
        table.play_again(ONLOOKER)
    table.play_again(BO)
    assert (table.playthrough.moves(), len(list(tmp_path.glob("game.old-*")))) == ([], 1)


def test_a_page_lists_all_that_happened_since_its_last_move(cellar, pages, tmp_path):
    table = table_for(cellar, tmp_path, *OPENING, "ada: no", "ada: wait", "ada: give rope to bo", "bo: wait")
    assert ["gives Rope" in show(pages, table, link)["latest"] for link in (ADA, BO)] == [True, False]


@pytest.mark.parametrize(
    ("language", "direction"), [("en", "ltr"), ("he", "rtl"), ("ar-EG", "rtl"), ("xx", "ltr")]
)
def test_a_page_runs_in_the_direction_of_its_language(pages, tmp_path, language, direction):
    game = compile_text(GATE).game()
    game.bundle["language"] = language
    show(pages, table_for(game, tmp_path), ADA)
    assert f'dir="{direction}"' in pages.whole(ADA)


def test_taking_back_a_face_down_card_names_it_to_nobody_else(pages, tmp_path):
    table = table_for(game_of(TESTS / "examples" / "clocks.qw"), tmp_path, start="slack_water", players=2)
    table.make(move := table.state.moves()[0])
    card = move.arguments[0]
    assert [card in show(pages, table, link)["moves"] for link in (ADA, BO, ORGANISER)] == [
        True,
        False,
        False,
    ]
    table.undo(ADA)
    assert told(table, None)[-1].endswith("takes back a move.")
