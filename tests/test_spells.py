"""The compiler's findings about spells, and their odds."""

import json
from fractions import Fraction
from itertools import combinations

import pytest

from questwright.compiler import compile_text
from support import TESTS, game_of, run, with_cast

EXAMPLE = TESTS / "examples" / "spells.qw"
DECK = "card a\ncard b\ndeck d:\n  cards: 2 x a, b\n"
HALL = "location hall:\n  card B: take key\nitem key\n"


def findings(compilation):
    return [(one.code, one.message) for one in compilation.diagnostics]


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        (
            "spell s:\n  needs: a, b\nspell t:\n  needs: b, a",
            "same-ingredients",
            "the same ingredients as `s`",
        ),
        ("spell s:\n  needs: 3 x a", "impossible-spell", "it needs 3 of `a`, but the game has only 2"),
        ("card c\nspell s:\n  needs: c", "impossible-spell", "no deck holds `c`"),
        (
            "card c:\n  limit: 1\ndeck e:\n  cards: 2 x c\nspell s:\n  needs: 2 x c",
            "impossible-spell",
            "a hand holds only 1",
        ),
        ("spell s:\n  needs: a, 2", "bad-value", "a number is no ingredient"),
        ("spell s:\n  needs: a\n  keeps: b", "bad-value", "`b` is no ingredient"),
        ("spell s:\n  needs: a\n  cost: 1 a", "bad-value", "`a` is an ingredient already"),
        ("spell s:\n  needs: a\n  target: ally", "bad-value", "target has no name"),
        ("spell s:\n  > Nothing.", "missing-field", "has no `needs`"),
        ("deck n:\n  cards: 1\nspell s:\n  needs: a\n  deal 1 from n", "bad-value", "a deck of numbers"),
    ],
)
def test_a_mistake_in_a_spell(text, code, message):
    ((found, said),) = findings(compile_text(DECK + text))
    assert found == code
    assert message in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("spell s:\n  needs: 2 x key", "it needs 2 of `key`, but the game has only 1"),
        ("item rope\nspell s:\n  needs: key, rope", "nothing gives `rope`"),
        ("item omen:\n  kind: group_event\nspell s:\n  needs: omen\n  take omen", "nobody keeps"),
        (DECK + "spell s:\n  needs: a", "nothing gives `a`"),
    ],
)
def test_ingredients_that_a_mission_never_gives(text, message):
    found = [said for code, said in findings(with_cast(HALL + text)) if code == "impossible-spell"]
    assert len(found) == 1
    assert message in found[0]


@pytest.mark.parametrize("spell", ["three_spirits", "all_spirits", "eclipse"])
@pytest.mark.parametrize("draws", [1, 2, 3, 5, 12])
def test_the_odds_agree_with_listing_every_hand(spell, draws):
    things = game_of(EXAMPLE).content.things
    needs, hands = things[spell].needs, list(combinations(things["grimoire"].cards, draws))
    hits = sum(all(hand.count(card) >= needs.count(card) for card in needs) for hand in hands)
    result = run(
        "odds", EXAMPLE, "--spell", spell, "--deck", "grimoire", "--draws", draws, "--format", "json"
    )
    assert json.loads(result.output)["castable"] == str(Fraction(hits, len(hands)))


def test_the_tables_of_odds():
    assert "1/66" in run("odds", EXAMPLE, "--spell", "eclipse").output
    assert "Every Spirit" in run("odds", EXAMPLE).output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--spell", "eclips"], "Did you mean `eclipse`?"),
        (["--spell", "eclipse", "--deck", "white"], "There is no deck called `white`. There is `grimoire`."),
        (["--spell", "eclipse", "--draws", "13"], "13 cards cannot be drawn from a deck of 12."),
    ],
)
def test_a_wrong_call_for_odds(options, message):
    result = run("odds", EXAMPLE, *options)
    assert (result.exit_code, message in result.output) == (2, True)


def test_odds_leave_out_what_a_race_is_played_without():
    def odds(*options):
        return json.loads(run("odds", "long_year", *options, "--draws", 2, "--format", "json").output)

    assert odds("--spell", "chain")["castable"] == "1/171"  # both Nights among all 19 cards
    assert odds("--spell", "chain", "--start", "long_year")["castable"] == "1/105"  # with no Blanks
    assert odds("--spell", "chain", "--start", "hidden_year")["castable"] == "1/171"
    assert odds("--spell", "chain", "--start", "one_night")["castable"] == "0"
    assert odds("--deck", "grimoire", "--holding", "blank", "--start", "long_year")["holding"] == "0"


def test_odds_of_a_full_deck_name_the_race_that_has_fewer_cards(tmp_path):
    races = "race a:\n  ring: 5 x road\nrace b:\n  ring: 5 x road\n  without: ace\n"
    (tmp_path / "a.qw").write_text(f"{races}field road\ncard ace\ndeck pack:\n  cards: 2 x ace")
    assert (
        "without the 1 that the race leaves out, add --start b"
        in run("odds", tmp_path / "a.qw", "--deck", "pack").output
    )
