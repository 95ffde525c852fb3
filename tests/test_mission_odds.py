"""Exact odds of checks and group conflicts, and the simulation that must agree with them."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import pytest

from questwright.analysis.checks import check_odds, tables
from questwright.analysis.conflicts import conflict_odds
from questwright.analysis.simulation import Setup, interval, simulate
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


def test_exact_odds_fall_inside_the_simulations_intervals():
    check = "location hall:\n  card A:\n    conflict wit 2:\n      pass: end good\n      fail: end bad\n"
    game = with_cast(check + ENDINGS).game()
    low, high = interval(simulate(game, 600, Setup()).wins, 600, 0.999)
    assert low < 1 - check_odds(game, sites(game)[0], "ann")["fail"] < high

    # Both hosts stand at the difficulty, so the bots neither boost nor support.
    fight = """
location hall:
  card A:
    group_conflict:
      life: 3
      check wit 2:
        pass: damage 1
        fail: remove you
  on round_end: end bad
""".replace("  on round_end", "    end good\n  on round_end")
    game = with_cast(fight + ENDINGS).game()
    odds = conflict_odds(game, sites(game)[0], ["cy", "dee"], boosting=False)
    low, high = interval(simulate(game, 600, Setup(party=["cy", "dee"])).wins, 600, 0.999)
    assert odds.unknown == 0
    assert 0.5 < low < odds.won < high < 1


def without_times(simulation):
    return [game._replace(seconds=0) for game in simulation.games], [one.what for one in simulation.unseen]


def test_the_result_is_the_same_for_any_executor_and_number_of_workers():
    game, setup = game_of(TUTORIAL), Setup(players=3, seed=5)
    with ThreadPoolExecutor(3) as executor:
        assert without_times(simulate(game, 7, setup, executor)) == without_times(simulate(game, 7, setup))
    by_jobs = [
        json.loads(run("simulate", TUTORIAL, "--games", 6, "--jobs", jobs, "--format", "json").output)
        for jobs in (1, 2)
    ]
    assert by_jobs[0] | {"seconds": 0} == by_jobs[1] | {"seconds": 0}


def test_the_purposeful_bot_wins_where_the_random_one_does_not():
    for path in (TIDE_MILL, TUTORIAL):
        assert simulate(game_of(path), 20, Setup()).wins >= 16
    assert simulate(game_of(TUTORIAL), 20, Setup(bot="random")).wins == 0


def test_a_bot_does_not_know_a_riddle_before_its_clue():
    riddle = (
        'location hall:\n  card B:\n    ask "?":\n      clue: note\n      answer "x": end good\nitem note\n'
    )
    assert simulate(with_cast(riddle + ENDINGS).game(), 3, Setup()).wins == 0
    assert (
        simulate(
            with_cast(riddle.replace("item note", "  card C: take note\nitem note") + ENDINGS).game(),
            3,
            Setup(),
        ).wins
        == 3
    )


def test_a_fault_comes_back_as_a_test_and_the_report_keeps_text_as_text(tmp_path):
    source = TIDE_MILL.read_text(encoding="utf-8").partition("\ntest ")[0]
    source = source.replace("{alarm}", "{1 / alarm}").replace("The Tide Mill", "<script>x</script>")
    (tmp_path / "a.qw").write_text(source, encoding="utf-8")
    options = [
        "--games",
        20,
        "--bot",
        "random",
        "--jobs",
        1,
        "--report",
        tmp_path / "r.html",
        "--format",
        "json",
    ]
    result = run("simulate", tmp_path / "a.qw", *options)
    report = json.loads(result.output)
    (failure,) = report["failures"]
    assert result.exit_code == 1
    assert (
        "cannot be divided by zero" in compile_text(source + failure["replay"]).game().run_tests()[0].failure
    )
    assert "ending wheel_turns" in [one["what"] for one in report["unseen"]]
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert ("<script" in page, "&lt;script&gt;" in page, "http" in page) == (False, True, False)
