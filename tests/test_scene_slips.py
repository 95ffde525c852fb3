"""In scenes, `fateful:` excuses what its lines do, and nothing else."""

import pytest
from oracle.story_search import search_story

from questwright.analysis import proving
from questwright.analysis.scenes.inquiry import SceneInquiry
from questwright.compiler import compile_text

STORY = """
character ivy
flag told
flag sworn
counter coins 0..2 start 1
counter hours 0..1
scene hall:
  choose:
    option "Wait": go gate
    option "Tell"{price}:
{lines}
scene gate:
  may "Knock?": > Nobody comes.
{gate}
  if not (told or sworn) and coins > 0: end home
  end lost
scene pit:
  may "Shout?": > Nobody comes.
  end lost
ending home: result: win
ending lost: result: loss
"""
ACTION = "  action physical:\n    miss: suffer 1 damage"


def story(lines, price="", gate=""):
    """The `lines` are parted by bars."""
    block = "\n".join(f"      {line}" for line in lines.split("|"))
    return compile_text(STORY.format(lines=block, price=price, gate=gate)).game()


def doomed(game):
    (seating,) = proving.prove(game, start="hall", reachability=False).seatings
    return seating.doomed.verdict


def assert_doomed(game, verdict):
    assert search_story(game, 1_000).doomed == {"ivy": verdict == "yes"}
    assert doomed(game) == verdict


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("fateful: set told|go gate", "no"),
        ("set told|fateful: gain 1 hours|go gate", "yes"),
        ("fateful: gain 1d2 hours|set told|go gate", "yes"),
        ("fateful: gain 1 hours|if 1d2 == 2: set told|go gate", "yes"),
        ("set told|fateful: set sworn|go gate", "yes"),
        ("fateful: gain 1 hours|if hours == 1: set told|go gate", "no"),
        ("lose 1 coins|fateful:|  gain 1 coins|  set told|go gate", "no"),
        ("fateful:|  gain 1 hours|  set told|if 2 / hours == 2: go gate", "no"),
        ("fateful: gain 1 hours|set told|if 2 / hours == 2: go gate", "yes"),
        ("lose 1 coins|fateful:|  if 1d2 == 2: gain 1 coins|go gate", "no"),
        ('set told|fateful:|  may "Pray?": gain 1 hours|end lost', "yes"),
        ('fateful:|  may "Pray?": gain 1 hours|  end lost', "no"),
        ("fateful: gain 1 hours|go pit", "yes"),
        ("fateful: go pit", "no"),
        ("set told|fateful: go pit", "no"),
        ("set told|fateful: go gate", "yes"),
        ("gain 1 hours|fateful:|  set told|  go gate", "no"),
    ],
)
def test_a_fateful_block_excuses_no_other_line_of_the_move(lines, verdict):
    assert_doomed(story(lines), verdict)


@pytest.mark.parametrize(("scene", "verdict"), [("gate", "yes"), ("pit", "no")])
def test_a_price_is_to_blame_if_the_fateful_way_is_safe_without_it(scene, verdict):
    assert_doomed(story(f"fateful: go {scene}", price=" for 1 coins"), verdict)


def test_a_step_that_costs_the_win_only_through_a_later_block_is_excused():
    assert_doomed(story("gain 1 hours|go gate", gate="  if hours == 1:\n    fateful: end lost"), "no")


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("set told|fateful: gain 1 hours|go gate", "yes"),
        ("fateful: set told|gain 1 hours|go gate", "unknown"),
        ("fateful: go pit", "unknown"),
    ],
)
def test_a_slip_beside_a_fateful_block_is_found_without_following_the_cards(monkeypatch, lines, verdict):
    monkeypatch.setattr(SceneInquiry, "_by_the_chart", lambda *arguments: None)
    assert doomed(story(lines, gate=ACTION)) == verdict
