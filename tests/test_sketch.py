"""What real missions are made of is settled without the full model, which takes too long for them."""

import pytest

from questwright.analysis.proving import prove
from questwright.analysis.proving.prover import Prover
from questwright.benchmarks.content.long_missions import HOSTS, SHAPES, TRAP, long_mission
from questwright.compiler import compile_text

TIMED = """
mission trial:
  hosts: ann, bob, cy
  attributes: wits
  fate: luck
  map: hall, cell
  always lit or not seen "Nothing is seen in the dark"
  on round_end:
    fateful: lose 1 hours
    if hours == 0: end ruin
counter hours:
  range: 0..9
  start: 9
deck luck: cards: 0
host ann:
  azrak: 4
  attributes: wits 2
host bob:
  azrak: 4
  attributes: wits 2
host cy:
  azrak: 4
  attributes: wits 2
ending glory: result: win
ending ruin: result: loss
flag lit
flag seen
flag free
location hall:
  card B:
    may "Go home": end glory
  card C:
    set lit
    reveal attic
location attic:
  card B: set seen
location cell:
  stay until free "The door has shut."
  card B:
    > Dust.
"""
GAOLER = """\
  card A:
    if not free:
      group_conflict:
        life: 2
        check wits 2:
          pass: damage 1
        won: set free
"""


@pytest.fixture(autouse=True)
def _without_the_full_model(monkeypatch):
    monkeypatch.setattr(Prover, "model", lambda *arguments: pytest.fail("the full model was asked"))


def verdicts(text, party=()):
    proof = prove(compile_text(text).game(), party, seconds=600, reachability=False)
    assert {one.softlock.verdict for one in proof.seatings} == {proof.softlock.verdict}
    return proof.winnable.verdict, proof.softlock.verdict, *(one.answer.verdict for one in proof.claims)


def test_time_does_not_pass_behind_a_door_that_stays_shut():
    assert verdicts(TIMED) == ("yes", "yes", "yes")


def test_nobody_is_left_behind_the_door_after_a_lost_fight():
    text = TIMED.replace("  card B:\n    > Dust.\n", GAOLER + "  card B:\n    > Dust.\n")
    assert verdicts(text.replace("ending ruin: result: loss", "ending ruin: result: win")) == (
        "yes",
        "no",
        "yes",
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("has_a_trap", (False, True))
def test_a_long_mission(shape, has_a_trap):
    text = long_mission(shape, seed=1, places=6)
    if has_a_trap:
        text = text.replace("    > Something to look at.", f"    {TRAP}", 1)
    is_stuck = has_a_trap and shape != "time loop"  # there, time runs out
    assert verdicts(text, HOSTS[:2])[:2] == ("yes", "yes" if is_stuck else "no")
