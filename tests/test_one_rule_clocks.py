"""Change one rule of clocks, scenes or races in the runtime, and every tool follows with no other edit."""

import json
from html import unescape

import pytest
from pages_support import pages_of, table_for

from questwright.compiler import compile_text
from questwright.press.cards import packed
from questwright.runtime import Game, IllegalMoveError
from questwright.runtime.clocks.ascent import Ascent
from questwright.runtime.clocks.sheets import Sheet
from questwright.runtime.kernel.actions import because
from questwright.runtime.kernel.text import unstyled
from questwright.runtime.races.turns import Transfer
from questwright.runtime.scenes.actions import PlayTalent
from questwright.table.seating import ORGANISER
from support import run

# Only the lowest twelve cards fit under this limit, and only as six segments of seven.
LEVEL = """
clock level:
  limit: 7
test "Six sevens":
  start level
  given layout "S1 S6 | S2 S5 | S3 S4 | L1 L6 | L2 L5 | L3 L4"
  expect won
"""
LOWEST = "S1 S2 S3 S4 S5 S6 L1 L2 L3 L4 L5 L6"

HEAVY = """
clock heavy
test "The last segment is worth 23":
  start heavy
  given layout "S1 S2 | S3 S4 | S5 S6 | S7 S8 | S9 S10 | S11 S12"
  expect won
"""


def paper(text, language="en"):
    box = packed(Game(compile_text(text).bundle | {"language": language}))
    blocks = [inner for chapter in box.chapters for block in chapter.blocks for inner in block.walk()]
    return " ".join(unstyled(block.text) for block in blocks)


def page(text, folder, part="board"):
    return unescape(pages_of(table_for(compile_text(text).game(), folder)).parts(ORGANISER, [])[part])


def answer(*command):
    return json.loads(run(*command, "--format", "json").output)


@pytest.mark.parametrize(
    ("rise", "on_screen", "on_paper"),
    [
        (0, "No lower than the segment before", "no segment is worth less than the one before"),
        (1, "Higher than the segment before", "each segment is worth at least 1 more than the one before"),
    ],
)
def test_the_ascent(rise, on_screen, on_paper, monkeypatch, tmp_path):
    monkeypatch.setattr(Sheet, "ascent", Ascent(rise=rise))
    (file := tmp_path / "level.qw").write_text(LEVEL)
    can_pass = rise == 0

    (reveal,) = compile_text(LEVEL).game().run_tests()
    assert (not reveal.failure) == can_pass
    assert answer("solve", file, "--deal", LOWEST)["solvable"] is can_pass
    odds = answer("odds", file, "--clock", "level")
    assert (odds["exact"], odds["solvable"]) == (True, 1 if can_pass else 0)
    assert [one.code for one in compile_text(LEVEL).diagnostics] == ([] if can_pass else ["impossible-clock"])
    assert on_screen in page(LEVEL, tmp_path)
    assert on_screen.split()[0] in run("play", file, "--players", 2, "--bots", 0, input="").output
    assert on_paper in paper(LEVEL)


@pytest.mark.parametrize("limit", [22, 23])
def test_the_usual_limit(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(Sheet, "ascent", Ascent(limit=limit))
    (reveal,) = compile_text(HEAVY).game().run_tests()
    assert bool(reveal.failure) == (limit < 23)
    assert f"No segment above {limit}" in page(HEAVY, tmp_path)
    assert f"no segment is worth more than {limit}" in paper(HEAVY)
    for language in ("en", "de", "fr"):
        assert str(limit) in paper(HEAVY, language) and "24" not in paper(HEAVY, language)


STAR = """
race star:
  ring: 5 x gate
  pentagram: path, path, path, path
field gate:
  transfer: yes
field path
"""
CLIFF = """
character ida:
  talents: grip
skill climbing
talent grip:
  skill: climbing
  played: success
scene cliff:
  action physical climbing:
    pass: > Up.
"""


@pytest.mark.parametrize(
    ("text", "action", "move", "sentence"),
    [
        (STAR, Transfer, "transfer", "you may cross once"),
        (CLIFF, PlayTalent, "play grip", "you may play a talent"),
    ],
    ids=["race", "scene"],
)
def test_a_move_that_is_barred_leaves_the_menu_and_the_paper(text, action, move, sentence, monkeypatch):
    assert move in [one.action for one in compile_text(text).game().start().moves()]
    assert sentence in paper(text)
    monkeypatch.setattr(action, "bar", lambda *_: because("Not in this house."))
    state = compile_text(text).game().start()
    assert move not in [one.action for one in state.moves()]
    with pytest.raises(IllegalMoveError, match="Not in this house"):
        state.read(move)
    assert sentence not in paper(text)


def test_the_game_master_is_offered_the_resistance_in_force(tmp_path):
    assert 'value="11"' in page(CLIFF + "ruleset tough:\n  resistance: 11", tmp_path, "seats")
