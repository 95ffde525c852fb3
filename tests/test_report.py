"""The playtest report, and what it calls never seen."""

import re
from html import unescape

import pytest
from accessibility import serious_faults
from browsers import chromium_page, needs

from questwright.analysis.simulation import Setup, simulate
from questwright.compiler import compile_text
from questwright.press.report import _bars, _spans, report_page
from support import ROOT, game_of, run

LONG_YEAR = ROOT / "missions" / "long_year"
MISSION = """
mission m "The Errand":
  hosts: ada_q, bo_q
  attributes: wits
  fate: luck
  map: hall_q
deck luck:
  cards: 0, +1
host ada_q "Ada":
  azrak: 6
  attributes: wits 2
host bo_q "Bo":
  azrak: 6
  attributes: wits 2
flag never
ending home_q "Home":
  result: win
location hall_q "The Hall":
  card B "The stairs":
    {}
"""


def simulated(block, more=""):
    text = MISSION.format(block.replace("\n", "\n    ")) + more
    return simulate(compile_text(text).game(), 4, Setup())


def words_of(result):
    page = report_page(result, "The Errand", "played by bots").partition("<main>")[2]
    return " ".join(unescape(re.sub("<[^>]*>", " ", page)).split())


@pytest.mark.parametrize(
    ("block", "unseen"),
    [
        ("> Up.\nend home_q", []),
        ("if never: > Dark.\nend home_q", ['if "Dark."']),
        ("if not never: > Light.\nelse: set never\nend home_q", ["else (set never)"]),
        ("if not never: end home_q\n> Too late, {you}.\n\n> Far too late.", ['text "Too late, …."']),
        ("if not never: > Light.\n> Up, {you}.\nend home_q", []),
    ],
)
def test_nothing_is_said_to_have_come_up_that_has_not(block, unseen):
    result = simulated(block)
    assert [one.heading for one in result.unseen] == unseen
    assert ("came up at least once" in words_of(result)) == (not unseen)


def test_what_is_within_a_gap_is_only_counted():
    words = words_of(
        simulated('if never:\n  > Dark.\n  may "On?":\n    > On.\nif never: > Night.\nend home_q')
    )
    assert ('"Dark." , with 1 more' in words, "On?" in words, 'if "Night."' in words) == (True, False, True)


def test_those_who_took_no_part_are_named():
    text = MISSION.format("end home_q").replace("ada_q, bo_q", "ada_q, bo_q, cy")
    text += 'host cy "Cy":\n  azrak: 6\n  attributes: wits 2\n  power sing "Sing": > La.\n'
    result = simulate(compile_text(text).game(), 2, Setup(party=("ada_q", "bo_q")))
    assert (result.unseen, result.left_out) == ((), ('host "Cy"',))
    assert 'host "Cy"' in words_of(result)


def test_a_card_in_a_hand_has_been_seen_and_a_variant_is_another_game():
    game = game_of(LONG_YEAR)
    plain = simulate(game, 3, Setup("long_year", bot="random"))
    unseen = [one.what for one in plain.unseen]
    assert ('card "Blank"' in unseen, 'card "Almanac"' in unseen) == (True, False)
    assert not any("two teams" in what for what in unseen)
    assert 'race "The Long Year, for two teams"' in plain.left_out
    assert 'race "The Long Year"' not in simulate(game, 1, Setup("one_night", bot="random")).left_out


def test_it_uses_titles_and_marks_wins_and_losses():
    block = "choose at random:\n  option: end home_q\n  option: end lost_q"
    text = MISSION.format(block.replace("\n", "\n    ")) + 'ending lost_q "Astray":\n  result: loss\n'
    words = words_of(simulate(compile_text(text).game(), 12, Setup()))
    assert "_q" not in words
    for said in ("Home win", "Astray loss", "The Hall › B: The stairs, then: Astray"):
        assert said in words


@pytest.mark.parametrize("values", [[3], [-7, 0, 4], [0, 11], [0, 12], [95, 1234, 20_000], [-31, -30, 900]])
def test_each_game_is_in_the_one_bar_whose_label_covers_it(values):
    bars = _bars(values, _spans(min(values), max(values)))
    assert len(bars) <= 12
    for label, games in bars:
        ends = [int(end.replace(",", "")) for end in label.split(" to ")]
        assert games == sum(ends[0] <= value <= ends[-1] for value in values)
    assert sum(games for _, games in bars) == len(values)


@needs("chromium")
def test_it_fits_a_phone_and_axe_finds_nothing(tmp_path):
    text = MISSION.format("if never: > Dark.\n    > {1 / (azrak - azrak)}").replace("The Hall", "Hall" * 30)
    (tmp_path / "faulty.qw").write_text(text)
    with chromium_page(320, 568) as page:
        for path in ("two_lights", tmp_path / "faulty.qw"):
            run("simulate", path, "--games", 2, "--jobs", 1, "--report", tmp_path / "report.html")
            page.goto((tmp_path / "report.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            assert serious_faults(page) == []
        assert "divided by zero" in page.inner_text("main")
