"""Wins that have to be planned: where time is short, and where not every host can do everything."""

import pytest

from questwright.analysis.proving import prove
from questwright.analysis.proving.prover import Prover
from questwright.benchmarks.content.long_missions import HOSTS, long_mission
from questwright.compiler import compile_text

PRICES = """
counter days "Days" 0..{days} start {days}
ending too_late: result: loss
ruleset road:
  go costs 1 days
  explore costs 1 days
  when days runs out:
    fateful: end too_late
"""

SMITHY = """
mission smithy:
  hosts: ann, bob
  attributes: might, wits
  fate: luck
  map: yard
ruleset plain:
  without: azrak, vortex, boost, support
deck luck: cards: -1, 0, 0, +1, +2
host ann: attributes: might 4, wits 1
host bob: attributes: might 1, wits 2
flag ore
ending glory: result: win
location yard:
  card B:
    check might 3 once:
      pass: set ore
  card C:
    sealed unless ore
    check wits 4 once:
      pass: end glory
      fail: end ruin
  card D: > Dust.
ending ruin: result: loss
"""


@pytest.fixture(autouse=True)
def _by_plans_alone(monkeypatch):
    monkeypatch.setattr(Prover, "quick_win", lambda prover: None)
    for name in ("explore", "model"):
        monkeypatch.setattr(Prover, name, lambda *arguments, **more: pytest.fail("no plan has served"))
    monkeypatch.setattr("questwright.analysis.proving.inquiry.Inquiry._settle_doom", lambda *arguments: None)


def assert_it_can_be_won(text, party=()):
    proof = prove(compile_text(text).game(), party, reachability=False)
    assert proof.winnable.verdict == "yes"
    replays = "\n".join(one.winnable.replay for one in proof.seatings)
    results = list(compile_text(f"{text}\n{replays}").game().run_tests())
    assert [one.failure for one in results if one.failure] == []
    assert len(results) == len(proof.seatings)


@pytest.mark.parametrize("size", (2, 4))
def test_a_win_that_leaves_no_time_for_detours(size):
    assert_it_can_be_won(long_mission("hoard", seed=1, places=8) + PRICES.format(days=18), HOSTS[:size])


def test_the_only_fate_card_that_will_do_is_spared_for_the_hardest_check():
    assert_it_can_be_won(SMITHY)
