"""Races at the table: how to win, what is lacking, what happened, and calling an action off."""

from random import Random

import pytest
from pages_support import lines, pages_for, read

from questwright.compiler import compile_text
from questwright.press.guides.guide import Guides
from questwright.runtime import IllegalMoveError, Playthrough, view
from questwright.table.seating import ONLOOKER, PLAYERS
from support import ROOT, game_of

YEAR = ROOT / "missions" / "long_year"
NORTH = PLAYERS[0]

REGATTA = """
race regatta:
  ring: buoy, 3 x water, reef
  ring_die: 2
  rounds: 1
  standing: you.place
  hands: hidden
  setup: deal 1 from sails
  lap:
    if you.laps < 2: > One more.
    else: do finish(3)
  action tack "Tack" if round > 1 and calm and sum(rivals.jib) > 0 and winds >= 0: advance 1
  action buy "Buy" for 1 winds:
    pick rival from rivals: advance 1
  action think "Think" free:
    gain 1 winds
    pick rival from rivals: advance 1
  action ask "Ask" free:
    pick rival from rivals:
      gain 1 winds
      select sail: bury sail

routine finish(least):
  if winds >= least: end home

flag calm
counter winds "Winds" 0..9 start 1 per player
card jib "Jib"
card main "Main"
deck sails:
  cards: 2 x jib, 2 x main
field buoy "Buoy"
field water "Water":
  set calm
field reef "Reef":
  end sunk
ending home "The secret harbour":
  result: win
  > A spoiler.
ending sunk:
  result: loss
"""


@pytest.fixture(scope="module")
def regatta():
    return compile_text(REGATTA).game()


def begun(game, *moves, **setup):
    played = Playthrough(game.start(**{"players": 2, "seed": 1} | setup))
    for move in moves:
        played.play(move)
    return played


def guide_to(game, **setup):
    state = begun(game, **setup).state
    return Guides(game).to(state), state


def notes(state, *moves):
    """Draws are given as moves."""
    found = []
    for move in moves:
        state.apply(state.read(move))
        found += [event.text for event in state.events() if event.kind == "note"]
    return found


def test_the_aim_says_how_to_win_and_how_to_be_put_out(snapshot):
    guide, state = guide_to(game_of(YEAR))
    assert "\n".join(lines(guide.aim(state))) == snapshot


def test_the_aim_of_any_race_is_read_off_its_blocks(regatta):
    guide, state = guide_to(regatta)
    assert lines(guide.aim(state))[1:3] == [
        "Passing the start: If your laps is at least 2: If your Winds is at least 3: You win.",
        "Reef: The game ends, and nobody wins.",
    ]


def test_the_rules_leave_out_what_a_race_does_not_have_and_the_story_of_its_endings(regatta):
    guide, state = guide_to(regatta)
    rules = " ".join(lines(guide.rules(state))).lower()
    absent = ("desert", "pentagram", "spell", "prize", "seiz", "pencil", "§", "spoiler", "harbour")
    assert [word for word in absent if word in rules] == []


def test_the_rules_say_what_spirits_are_for_and_what_spells_do(tmp_path):
    pages = pages_for(game_of(YEAR), tmp_path)
    assert (
        "Spirits. Given by: Well, Three Spirits and Every Spirit. "
        "Matters for: Wake a Sleeper and leaving the desert."
    ) in lines(pages.guide.rules(pages.table.state))
    assert "Needs Dawn and Sign Seize 3 × Spirits" in read(pages, NORTH, "board")


def test_a_variant_shows_no_spell_whose_cards_it_leaves_out():
    state = begun(game_of(YEAR), name="plain_year").state
    assert [spell.title for spell in view(state, None).board.spells] == ["Magpie", "Sandstorm"]


def test_a_place_is_named_as_the_board_marks_it(tmp_path):
    pages = pages_for(game_of(YEAR), tmp_path, "transfer")
    board = read(pages, ONLOOKER, "board")
    assert "Tip A" in board and "Gate (ring 0)" in board and " 20 21 22 " in board


def test_an_action_says_what_it_lacks(tmp_path):
    moves = read(pages_for(game_of(YEAR), tmp_path), NORTH, "moves")
    assert "✗ You have at least 1 dormant prize. ✓ You are on the ring. ✗ You hold all four tools." in moves


def test_what_it_lacks_tells_of_no_flag_and_no_hidden_hand(regatta):
    guide, state = guide_to(regatta)
    (tack,) = view(state, "North").board.closed
    assert [(guide.need(need), need.is_met) for need in tack.needs] == [
        ("The round’s number is more than 1.", False),
        ("Your Winds is at least 0.", True),
    ]


def test_a_spell_that_lacks_one_card_says_which():
    state = game_of(YEAR).start(players=2, name="hidden_year")
    hands = [f"chance: {card}" for card in ("almanac", "sickle", "night", "magpie") * 2]
    notes(state, *hands, "transfer", "roll", "chance: 2")
    assert [one.reason for one in view(state, "North").barred] == [
        "One Sleeper needs Sign.",
        "Chain the Devourer needs 2 × Night.",
    ]
    rival = view(state, "East")
    assert (rival.barred, rival.statuses) == ((), {"North": "North may cast a spell."})


def test_a_duel_says_who_rolls_and_why_again():
    state = begun(game_of(YEAR), name="plain_year").state
    notes(state, "transfer", "roll", "chance: 2")
    while state.moves()[0].seat != "East":
        state.apply(state.moves()[-1])
    assert notes(state, "transfer", "roll", *(f"chance: {pips}" for pips in (2, 4, 4, 5, 1)))[1:10] == [
        "East rolls 2: Crossing. [2 past A toward C]",
        "East and North roll the d6 against each other. The lowest loses.",
        "East rolls 4.",
        "North rolls 4.",
        "East and North tie, and roll again.",
        "East rolls 5.",
        "North rolls 1.",
        "North loses the duel.",
        "North is banished to the desert.",
    ]


def test_one_of_a_counter_is_seized_without_a_wrong_plural():
    source = (
        "race one:\n  ring: well\n  ring_die: 2\nfield well:\n  seize 1 spirits\n"
        'counter spirits "Spirits":\n  per: player\n  supply: 1'
    )
    told = notes(begun(compile_text(source).game(), "roll").state, "roll", "chance: 1")
    assert "East seizes 1 × Spirits from North." in told


def test_the_round_limit_tells_the_standings(regatta):
    told = notes(begun(regatta).state, "roll", "chance: 1", "roll", "chance: 2")
    assert told[-2:] == ["The standing of North: 1.", "The standing of East: 2."]


@pytest.mark.parametrize("picks", [[], ["pick South"]])
def test_a_gift_can_be_called_off(picks, tmp_path):
    pages = pages_for(game_of(YEAR), tmp_path, start="partners", players=4)
    table, before = pages.table, pages.table.state
    for move in ("use gift", *picks):
        table.make(table.state.read(move))
    assert 'value="North: cancel"' in pages.parts(NORTH, [])["moves"]
    assert all(move.verb == "pick" for move in table.state.moves())
    with pytest.raises(IllegalMoveError):
        table.state.read("East: cancel")
    table.make(table.state.read("North: cancel"))
    assert table.state.key() == before.key()


@pytest.mark.parametrize("moves", [[], ["use buy"], ["use think"], ["use ask", "pick East"]])
def test_an_action_that_has_cost_or_done_anything_cannot_be_called_off(regatta, moves):
    played = begun(regatta, *moves)
    assert view(played.state, "North").board.cancel is None
    with pytest.raises(IllegalMoveError):
        played.play("North: cancel")


@pytest.mark.parametrize("name", ["partners", "barter", "full_hands"])
def test_calling_off_always_gives_the_turn_as_it_was(name):
    rng, called_off = Random(2), 0
    played = begun(game_of(YEAR), name=name, players=4)
    for _ in range(250):
        if played.state.outcome:
            break
        move = rng.choice(played.state.moves())
        if move.verb == "use":
            before = played.state
        played.play(move)
        if cancel := view(played.state, move.seat).board.cancel:
            twin = played.state.copy()
            twin.apply(cancel.move)
            assert twin.key() == before.key()
            called_off += 1
    assert called_off


def test_hints_come_as_a_player_meets_things():
    guide, state = guide_to(game_of(YEAR))

    def topics():
        return [hint.topic for hint in guide.hints(state, view(state, "North"))]

    assert topics() == ["rolling", "crossing"]
    notes(state, "roll", "chance: 1")
    assert topics() == ["prizes"]
