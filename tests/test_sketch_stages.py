"""Without a countdown, the sketch shows one gain at a time that an ending stays within reach."""

import pytest

from questwright.analysis.proving import prove
from questwright.analysis.proving.inquiry import Inquiry
from questwright.analysis.proving.prover import Prover
from questwright.analysis.proving.snaring import Snaring
from questwright.analysis.proving.sweeping import Sweep
from questwright.compiler import compile_text

MILL = """
mission mill:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: yard
deck luck: cards: 0
host ann:
  azrak: 6
  attributes: wits 2
host bob:
  azrak: 6
  attributes: wits 2
counter flour 0..6
counter eggs 0..6
item key
flag oven
flag cake
flag drought
ending feast: result: win
ending famine: result: loss
location yard:
  card B:
    take key
    remove this card
  card C:
    may "Unlock the barn" for key: reveal barn
  card D:
    {yard}
  card E:
    sealed unless cake
    end feast
location barn:
  card B:
    sealed unless not drought
    gain 2 flour
  card C: gain 1 eggs
  card D:
    may "Light the oven" for 3 flour: set oven
  card E:
    sealed unless oven
    may "Bake" for 4 eggs: set cake
"""
GIVE_UP = '\n    may "Give up":\n      fateful: end famine'


@pytest.fixture(autouse=True)
def _by_the_sketch_alone(monkeypatch):
    monkeypatch.setattr(Prover, "model", lambda *arguments: pytest.fail("the full model was asked"))
    monkeypatch.setattr(Snaring, "among_games", lambda self: None)


def proof_with(yard):
    return prove(compile_text(MILL.format(yard=yard)).game(), reachability=False)


@pytest.mark.parametrize(
    ("yard", "softlock"),
    [
        ("> Dust.", "no"),
        ('may "Feed the crows" for 2 flour: lose 1 eggs', "no"),
        ('if oven:\n      may "Dam the river": set drought', "no"),
        ('may "Dam the river": set drought', "yes"),
        ('may "Throw the key away" for key: gain 1 eggs', "yes"),
    ],
)
def test_a_soft_lock_is_a_gap_in_one_stage(monkeypatch, yard, softlock):
    monkeypatch.setattr(Inquiry, "_settle_doom", lambda *arguments: None)
    monkeypatch.setattr(Sweep, "_all_at_once", lambda *arguments: None)
    assert proof_with(yard).softlock.verdict == softlock


@pytest.mark.parametrize(("yard", "doomed"), [("> Dust.", "no"), ('may "Dam the river": set drought', "yes")])
def test_a_step_that_costs_the_win_is_one_too_where_all_at_once_is_too_much(monkeypatch, yard, doomed):
    real = Sweep._all_at_once
    monkeypatch.setattr(
        Sweep, "_all_at_once", lambda sweep, *more: not sweep._record.only_wins and real(sweep, *more)
    )
    monkeypatch.setattr(Sweep, "_by_cornering", lambda *arguments: None)
    proof = proof_with(yard + GIVE_UP)
    assert proof.softlock.verdict == "no"
    assert {one.doomed.verdict for one in proof.seatings} == {doomed}
