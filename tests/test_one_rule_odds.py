"""Change one rule of the missions in the runtime, and the odds follow."""

from fractions import Fraction

import pytest

from questwright.analysis.checks import check_odds, check_range
from questwright.analysis.conflicts import conflict_odds
from questwright.analysis.sites import site_named, sites
from questwright.compiler import compile_text
from questwright.runtime import SetupError
from questwright.runtime.kernel.actions import because
from questwright.runtime.missions import attempts
from questwright.runtime.missions.checks import TakeCheck
from questwright.runtime.missions.trading import Give

MISSION = """
mission ferry:
  hosts: ida, jon
  attributes: wit
  fate: luck
  map: pier
deck luck:
  cards: -1, 0, +1
host ida:
  azrak: 5
  attributes: wit 2
host jon:
  azrak: 5
  attributes: wit 2
item lens:
  on check: bonus 1
location pier:
  card B:
    check wit 3
  card C:
    sealed unless you are jon
    take lens
"""


def test_a_check_that_costs_2_leaves_less_to_boost_with(monkeypatch):
    def boosted_by(amount):
        game = compile_text(MISSION).game()
        return check_range(game, site_named(game, "pier.B"), "ida", boost=amount).least["pass"]

    assert boosted_by(4) == 1
    monkeypatch.setattr(TakeCheck, "price", 2)
    assert boosted_by(3) == 1
    with pytest.raises(SetupError, match="at most 3"):
        boosted_by(4)


def test_a_check_that_costs_2_makes_a_conflict_dearer(monkeypatch):
    def odds():
        fight = "  card B:\n    group_conflict:\n      life: 4\n      check wit 2:\n        pass: damage 1\n"
        game = compile_text(MISSION.partition("item lens")[0] + f"location pier:\n{fight}").game()
        return conflict_odds(game, sites(game)[0], ["ida", "jon"], boosting=False)

    before = odds()
    monkeypatch.setattr(TakeCheck, "price", 2)
    after = odds()
    assert 4 < before.azrak < 6
    assert 8 < after.azrak <= 10


def test_without_giving_a_thing_helps_only_its_finder(monkeypatch):
    game = compile_text(MISSION).game()
    assert check_range(game, site_named(game, "pier.B"), "ida").depends_on == ("lens",)
    monkeypatch.setattr(Give, "bar", lambda *arguments: because("Nothing can be given."))
    game = compile_text(MISSION).game()
    assert check_odds(game, site_named(game, "pier.B"), "ida")["fail"] == Fraction(2, 3)


def test_a_tie_that_fails_lowers_the_odds(monkeypatch):
    monkeypatch.setattr(attempts, "result_of", lambda total, needed: "success" if total > needed else "fail")
    game = compile_text(MISSION).game()
    assert check_range(game, site_named(game, "pier.B"), "ida").most["pass"] == Fraction(1, 3)
