"""Exact odds of checks and group conflicts, and the simulation that must agree with them."""

import json
import re
from fractions import Fraction
from itertools import product

import pytest

from questwright.analysis.checks import check_odds, tables
from questwright.analysis.sites import site_named, sites
from questwright.compiler import compile_text
from questwright.runtime import SetupError
from support import ROOT, TESTS, TIDE_MILL, game_of, run, with_cast

TUTORIAL = ROOT / "missions" / "tutorial"
ENDINGS = "ending good:\n  result: win\nending bad:\n  result: loss\n"


def test_the_odds_of_a_check_equal_a_count_over_the_fate_deck():
    game, fate = game_of(TIDE_MILL), [-2, -1, 0, 0, 1, 2]
    for (host, rhetoric), boost, support in product({"maren": 1, "isolde": 4}.items(), range(6), range(4)):
        totals = [rhetoric + boost + support + card for card in fate]
        counts = {
            "fail": sum(t < 4 for t in totals),
            "critical": totals.count(4),
            "success": sum(t > 4 for t in totals),
        }
        assert check_odds(game, site_named(game, "quay.B"), host, boost, support) == {
            key: Fraction(n, 6) for key, n in counts.items()
        }


@pytest.mark.parametrize(
    ("of_the_hall", "of_the_mission"),
    [("  on check: bonus 1\n", ""), ("", "  on check:\n    if here == hall: bonus 1\n")],
)
def test_checks_that_look_alike_keep_their_own_odds(of_the_hall, of_the_mission):
    cast = (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
    cast, card = cast.replace("  map: hall\n", f"  map: hall\n{of_the_mission}"), "  card B: check might 4\n"
    game = compile_text(f"{cast}location hall:\n{of_the_hall}{card}location yard:\n{card}").game()
    in_hall, in_yard = tables(game, sites(game), [0])
    assert in_hall != in_yard
    assert in_yard["bob"][0] == check_odds(game, site_named(game, "yard.B"), "bob")


def test_a_check_with_too_many_ways_to_go_is_refused(monkeypatch):
    monkeypatch.setattr("questwright.analysis.checks._MOST_STEPS", 500)
    game = with_cast("clock lock\nlocation hall:\n  on check: play lock\n  card B: check wit 1").game()
    with pytest.raises(SetupError, match="Too much is drawn"):
        check_odds(game, site_named(game, "hall.B"), "bob")


def test_routines_patterns_and_standing_bonuses_count():
    game = with_cast("""
routine climb(height):
  check wit or might height + 1
card wall:
  do climb(4)
location hall:
  on check might: bonus 1
  card B like wall
""").game()
    assert check_odds(game, site_named(game, "hall.B"), "bob") == {
        "fail": Fraction(3, 4),
        "critical": Fraction(1, 8),
        "success": Fraction(1, 8),
    }


def test_the_command(snapshot, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    result = run("odds", TIDE_MILL, "--check", "mill.B", "--host", "finn", "--format", "json")
    assert json.loads(result.output)["outcomes"] == {"fail": "1/6", "critical": "1/6", "success": "2/3"}
    assert re.sub(r" +\n", "\n", run("odds", TIDE_MILL).output) == snapshot


@pytest.mark.parametrize(
    "options",
    [
        "--check quay.C --host finn",
        "--check quay.B --host nobody",
        "--check quay.B --host finn --boost 6",
        "--check quay.B --host finn --support 4",
        "--host finn",
    ],
)
def test_a_check_that_cannot_be_made_is_a_wrong_call(options):
    assert run("odds", TIDE_MILL, *options.split()).exit_code == 2


def test_the_terminal_gives_odds_from_the_cards_that_are_left():
    moves = "go quay\nread B\nread C\ncheck rhetoric\nboost 0\nodds\n"
    output = run("play", TIDE_MILL, "--party", "tobias,maren", "--seed", 1, input=moves).output
    assert "Fate: +0" in output
    assert re.search(r"boost 2 +40% +20% +40%", output)
