"""Small missions, proved as if they were too long for the full model."""

import pytest

from questwright.analysis.background.verdicts import is_settled
from questwright.analysis.proving import prove, scouting
from questwright.analysis.proving.prover import Prover
from questwright.compiler import compile_text

FRAME = """
mission trial:
  hosts: ann, bob, cy
  attributes: wits
  fate: luck
  map: quay
{fields}
deck luck: cards: 0
host ann:
  azrak: 9
  attributes: wits 2
host bob:
  azrak: 9
  attributes: wits 2
host cy:
  azrak: 9
  attributes: wits 2
ending glory: result: win
"""


@pytest.fixture(autouse=True)
def as_if_it_were_long(monkeypatch):
    monkeypatch.setattr(scouting, "_SMALL", 0)
    monkeypatch.setattr(Prover, "quick_win", lambda prover: None)
    for name in ("explore", "wander", "model"):
        monkeypatch.setattr(Prover, name, lambda *arguments, **more: pytest.fail("the sketch did not do"))


def proved(fields, rest):
    text = FRAME.format(fields=fields) + rest
    proof = prove(compile_text(text).game(), seconds=60)
    assert is_settled(proof)
    for finding in proof.findings:
        assert [one.failure for one in compile_text(f"{text}\n{finding.replay}").game().run_tests()] == [""]
    return text.split("\n"), proof
