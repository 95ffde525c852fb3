"""Content that compiles, but that no writer is likely to mean. Random content found each of these."""

import pytest
from test_mission_odds import PAIR

from questwright.compiler import compile_text
from questwright.runtime import ContentError, Playthrough, view

RACE = """
field road
card reed
deck pouch:
  cards: reed
race run:
  ring: road
  setup: deal 1 from pouch
"""


def started(text, name):
    return Playthrough(compile_text(text).game().start(name=name))


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("action physical", "action"),
        ("suffer 1 damage", "suffer"),
        ("heal 1 injury", "heal"),
        ("go inn", "go"),
    ],
)
def test_a_word_of_another_rule_system_is_named_where_it_strays_and_fails(line, word):
    text = f"spell odd:\n  {line}\n  needs: reed\nscene inn\ncharacter ida\n{RACE}  lap: cast"
    game = started(text, "run")
    game.play("roll")
    with pytest.raises(ContentError, match=f"main.qw:2: `{word}` only works in a scene, but run is a race"):
        game.play("cast odd")


def test_such_a_word_still_works_at_home():
    text = "routine pause:\n  free_play\n  > On.\nscene inn:\n  do pause\ncharacter ida\n"
    assert "On." in [event.text for event in started(text + RACE, "inn").play("next")]


def test_the_card_that_is_played_is_missed_at_its_line():
    with pytest.raises(
        ContentError, match=r"main\.qw:2: a card is being played only in `allow` and `on play`"
    ):
        started("clock noon:\n  > {leftmost.value}", "noon")


def test_a_sentence_that_speaks_of_the_played_card_gives_way_to_its_rule():
    text = 'rule low(c) "{c} is low":\n  require c.value < 13\nclock noon:\n  allow low(played)'
    (rule,) = view(started(text, "noon").state, None).board.face.rules
    assert rule.sentence == "low(played)"


def test_filters_within_filters_cannot_take_for_ever():
    nested = "count(party where " * 30 + "true" + ") > 0" * 30
    with pytest.raises(ContentError, match=r"main\.qw:2: this takes over 100,000"):
        started(f"clock noon:\n  > {{{nested}}}", "noon")


def test_a_game_is_written_out_without_the_values_that_an_author_has_hidden():
    text = "flag winners\nflag won\nfield pit:\n  eliminate\nrace run:\n  ring: pit\n"
    game = started(text, "run")
    game.play("roll")
    assert [result.failure for result in compile_text(text + game.as_test("T")).game().run_tests()] == [""]


def test_a_harm_card_is_in_no_hand_to_give_away():
    text = (
        "character ida\nscene inn:\n  suffer 7 damage\n  gain 1 injury\n  hand injury to you\n  > {you.hand}."
    )
    assert started(text, "inn").state.faults() == []


def test_a_game_with_a_standard_card_in_hand_can_be_written_out():
    text = "character ida\nscene inn\n" + RACE.replace("cards: reed", "cards: fumble")
    written = started(text, "run").as_test("T")
    assert [result.failure for result in compile_text(text + written).game().run_tests()] == [""]


@pytest.mark.parametrize("name", ["azrak", "vortex", "return_card"])
def test_a_game_is_written_out_as_a_test_that_passes_where_a_name_hides_a_standard_one(name):
    source = f"{PAIR}item {name}\nlocation pier:\n  card B: take {name}\n"
    test = Playthrough(compile_text(source).game().start(), moves=["go pier", "ida: read B"]).as_test(
        "Played"
    )
    assert [result.failure for result in compile_text(source + test).game().run_tests()] == [""]
