"""What belongs to one rule system, nobody has in a game of another."""

import pytest

from questwright.compiler import compile_text
from questwright.runtime import Playthrough
from support import run

THINGS = """
character ida
scene inn
skill lore
talent wit:
  skill: lore
item mask:
  kind: replacement
  attributes: wits 1
host ann:
  azrak: 1
  attributes: wits 1
host bob:
  azrak: 1
  attributes: wits 1
deck luck:
  cards: 0
location hall:
  card B
mission trial:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: hall
field road
ending home:
  result: win
  > {you.goal} {goals}
race run:
  ring: road
  players: 1..8
  setup:
"""


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("gain 1 wit; gain 1 deed; > {you.wit} {you.deed} {you.lore} {resolve}", "0 0 0 0"),
        ("gain 1 injury; > {you.injury}", "1"),
        ("gain 1 mask; > {you.mask}", "1"),
        ("gain 9 magic; > {magic}", "5"),
        ("end home", "no 0"),
    ],
)
def test_in_a_race(lines, told):
    game = compile_text(THINGS + "".join(f"    {line}\n" for line in lines.split("; "))).game()
    assert told in [event.text for event in game.start(name="run", players=1).events()]


def test_given_at_needs_a_mission():
    game = compile_text(THINGS + '    > Off.\ntest "T":\n  start run\n  given at hall').game()
    assert [result.failure for result in game.run_tests()] == ["`given at` only works in a mission."]


def test_a_word_that_does_no_harm_runs_in_any_game():
    omen = "card omen:\n  fateful:\n    > Run {run}.\ndeck omens:\n  cards: omen\n"
    game = compile_text(f"{omen}clock lock:\n  draw one from omens:\n    > Drawn.").game()
    assert "Run 1." in [event.text for event in Playthrough(game.start()).events()]


def test_odds_of_a_clock_that_cannot_be_played_by_itself(tmp_path):
    rules = "allow played.value % share == 0\n  require count(placed) > 0"
    (tmp_path / "a.qw").write_text(f"counter share:\n  range: 0..9\nclock lock:\n  {rules}")
    result = run("odds", tmp_path / "a.qw", "--clock", "lock")
    assert (result.exit_code, "could not be played out" in result.output) == (0, True)
