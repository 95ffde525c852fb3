"""Change one rule of the missions in the runtime, and the warnings and the proof follow."""

import pytest

from questwright.analysis.proving import prove
from questwright.compiler import compile_text
from questwright.runtime import Playthrough
from questwright.runtime.kernel.actions import because
from questwright.runtime.missions import attempts
from questwright.runtime.missions.checks import TakeCheck
from questwright.runtime.missions.trading import Give

CAST = """
mission ferry:
  hosts: ida, jon
  attributes: wit, might
  fate: luck
  map: pier
  azrak: 7
  on round_end: end adrift
deck luck:
  cards: 0
host ida:
  azrak: 3
  attributes: wit 2, might 0
host jon:
  azrak: 2
  attributes: wit 1, might 0
ending home:
  result: win
ending adrift:
  result: loss
"""
MOST = 2 + 3 + 2  # Ida's wit, her boost and Jon's support


def with_a_check(difficulty, more=""):
    return f"{CAST}location pier:\n  card B:\n    check wit {difficulty}:\n      pass: end home\n{more}"


def is_hopeless(source):
    compilation = compile_text(source)
    assert not compilation.errors
    return any(one.code == "impossible-check" for one in compilation.diagnostics)


def winnable(source):
    game = compile_text(source).game()
    return prove(game, ("ida", "jon"), seconds=30, reachability=False).winnable.verdict


def refuse(*arguments):
    return because("Not in this game.")


@pytest.mark.parametrize(
    "more",
    [
        "  on check:\n    each agent: bonus 1\n",
        "  on fate wit:\n    do help\n    do help\nroutine help:\n  bonus 1\n",
        "  card C:\n    take lens, lens\nitem lens:\n  copies: 2\n  on check: bonus you.lens\n",
        "  on check might or wit: bonus 0 - -2\n",
    ],
)
def test_no_check_is_called_hopeless_where_a_bonus_can_apply(more):
    assert not is_hopeless(with_a_check(MOST + 2, more))


@pytest.mark.parametrize("more", ["", "  on check might: bonus 5\n", "  on check: bonus -1\n"])
def test_a_check_is_hopeless_where_no_bonus_helps(more):
    assert [is_hopeless(with_a_check(MOST + over, more)) for over in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("owner", "name", "rule", "most"),
    [
        (attempts, "MOST_SUPPORT", 1, MOST - 1),
        (attempts.Support, "bar", refuse, MOST - 2),
        (attempts.Boost, "most", lambda *arguments: 1, MOST - 2),
        (attempts, "result_of", lambda total, needed: "success" if total > needed else "fail", MOST - 1),
    ],
    ids=["less support", "no support", "a boost of 1", "a tie fails"],
)
def test_the_hardest_check_follows_the_rules(monkeypatch, owner, name, rule, most):
    assert not is_hopeless(with_a_check(most + 1))
    monkeypatch.setattr(owner, name, rule)
    assert [is_hopeless(with_a_check(most + over)) for over in (0, 1)] == [False, True]


def test_the_proof_agrees_on_the_hardest_check_without_support(monkeypatch):
    monkeypatch.setattr(attempts.Support, "bar", refuse)
    assert [winnable(with_a_check(MOST - 2 + over)) for over in (0, 1)] == ["yes", "no"]


def test_a_check_that_costs_2_is_no_harder_after_an_emergency_update(monkeypatch):
    monkeypatch.setattr(TakeCheck, "price", 2)
    source = with_a_check(MOST)
    moves = ["go pier", "ida: read B", "ida: check wit"]
    moves += ["update free", "boost 3", "no", "support 2", "no"]
    assert Playthrough(compile_text(source).game().start(), moves=moves).state.outcome.won
    assert [is_hopeless(with_a_check(MOST + over)) for over in (0, 1)] == [False, True]


def test_a_check_that_costs_2_leaves_too_little_to_win(monkeypatch):
    source = f"""{CAST}
counter before:
  range: 0..4
location pier:
  card B:
    set before to you.azrak
    check wit 1:
      pass:
        if before == 2 and you.azrak == 1 and free_updates == 2 and return_card == 0: end home
"""
    assert winnable(source) == "yes"
    monkeypatch.setattr(TakeCheck, "price", 2)
    assert winnable(source) == "no"


def test_without_giving_a_key_stays_with_its_finder(monkeypatch):
    source = f"""{CAST}
item key
location pier:
  card B:
    if you are ida: take key
  card C:
    if you are jon and you has key: end home
"""
    assert winnable(source) == "yes"
    monkeypatch.setattr(Give, "bar", refuse)
    assert winnable(source) == "no"
