"""Faults and corners that no plan leads to, in missions that are too long for the full model."""

import pytest
from sketch_support import FRAME, as_if_it_were_long, proved  # noqa: F401 - a fixture

from questwright.analysis.background.verdicts import for_whom
from questwright.analysis.proving import prove
from questwright.analysis.proving.inquiry import Inquiry
from questwright.analysis.proving.scouting import GoalSearch
from questwright.analysis.proving.snaring import Snaring
from questwright.analysis.proving.sweeping import Sweep
from questwright.compiler import compile_text

ERRAND = """
ending ruin: result: loss
flag told
location quay:
  card B: reveal mill
  card C:
    if told: end glory
location mill:
  card B: set told
"""
FALLING = "counter hours 0..20 start 20", "lose 1 hours", "hours == 0"
RISING = "counter hours 0..20", "gain 1 hours", "hours == 20"


@pytest.mark.parametrize(("counter", "tick", "is_out"), [FALLING, RISING])
def test_time_that_simply_runs_out_costs_the_win(monkeypatch, counter, tick, is_out):
    monkeypatch.setattr(Inquiry, "_doom_by_the_sketch", lambda self: None)
    lines, proof = proved(f"  on travel:\n    {tick}\n    if {is_out}: end ruin", f"{counter}\n{ERRAND}")
    (finding,) = proof.findings
    assert (finding.code, lines[finding.place.line - 1].strip()) == ("doomed", tick)
    assert "`hours` is" in finding.message
    assert for_whom(proof, finding) == "This is so for ann + bob in that order, and perhaps for others."


def test_to_wait_until_too_little_is_left_to_gather_costs_the_win(monkeypatch):
    monkeypatch.setattr(Inquiry, "_doom_by_the_sketch", lambda self: None)
    fields = """\
  prologue: reveal mill
  on round_end:
    lose 1 hours
    if hours == 10: cover mill
    if hours == 0:
      fateful: end ruin"""
    rest = """
counter hours 0..20 start 20
counter sacks 0..6
ending ruin: result: loss
location quay:
  card B:
    once: gain 1 sacks
  card C:
    if sacks >= 2: end glory
location mill:
  card B:
    once: gain 1 sacks
"""
    lines, proof = proved(fields, rest)
    (finding,) = proof.findings
    assert (finding.code, lines[finding.place.line - 1].strip()) == ("doomed", "if hours == 10: cover mill")


def test_time_that_is_fateful_does_not():
    counter, tick, is_out = FALLING
    _, proof = proved(f"  on travel:\n    fateful: {tick}\n    if {is_out}: end ruin", f"{counter}\n{ERRAND}")
    assert {one.doomed.verdict for one in proof.seatings} == {"no"}


@pytest.mark.parametrize(
    "lines",
    [
        ['may "Tell": set told'],
        ['may "Hush": > Dust.', "set told"],
        ["do gossip"],
        ["conflict wits 3:", "  fail: set told"],
    ],
)
def test_a_fateful_block_is_excused_after_a_question_too(lines):
    rest = """
ending ruin: result: loss
flag told
routine gossip:
  may "Tell": set told
location quay:
  card B:
    if not told: end glory
  card C:
    may "Give up": end ruin
  card D: > Dust.
  card E: > Dust.
  card F: > Dust.
  card G:
    fateful:
"""
    text = FRAME.format(fields="") + rest + "".join(f"      {line}\n" for line in lines)
    proof = prove(compile_text(text).game(), seconds=60, reachability=False)
    assert {one.doomed.verdict for one in proof.seatings} == {"no"}


FORK = """
flag told
flag left
flag right
location quay:
  card B: reveal mill
location mill:
  card B:
    set told
    reveal fork
location fork:
  card B:
    sealed unless told and not right
    may "Left": set left
  card C:
    sealed unless told and not left
    may "Right": set right
  card D:
    if {ending}: end glory
  card E: > Dust.
  card F: > Dust.
  card G: > Dust.
"""


def test_two_agents_break_a_claim_with_two_cards_that_shut_each_other():
    _, proof = proved("  always not (left and right)", FORK.format(ending="told"))
    assert [one.code for one in proof.findings] == ["false-claim"]


def test_two_agents_get_stuck_with_two_cards_that_shut_each_other():
    _, proof = proved("", FORK.format(ending="left != right"))
    assert {one.softlock.verdict for one in proof.seatings} == {"yes"}


def test_an_event_that_needs_a_hurt_agent_is_come_by():
    events = """\
  on round_end:
    choose at random:
      option "Calm" weight 9
      option "Hail":
        each agent: lose 1 health
      option "A healer" if health < 2: gain 1 health"""
    rest = "counter health 0..6 start 6 per player\nlocation quay:\n  card B: reveal mill\n"
    _, proof = proved(events, rest + 'location mill:\n  card B:\n    may "Home": end glory')
    assert (proof.unreachable, proof.undecided) == ((), ())


def test_a_win_is_planned_once_for_a_party_though_the_captain_has_the_purse(monkeypatch):
    planned, pursue = [], GoalSearch._pursue_closely

    def noted(scout, start, *more):
        planned.append(frozenset(start.state.seats))
        return pursue(scout, start, *more)

    monkeypatch.setattr(GoalSearch, "_pursue_closely", noted)
    rest = """
token coin: copies: 2
flag told
location quay:
  card F: set told
  card B:
    sealed unless told
    if you are ann or (you are bob and not ann in party):
      may "Pay" for 2 coin: end glory
  card C: > Dust.
  card D: > Dust.
  card E: > Dust.
"""
    _, proof = proved("  prologue: gain 2 coin", rest)
    assert proof.winnable.verdict == "yes"
    assert len(planned) == len(set(planned))


def test_to_wait_too_long_half_way_through_the_last_run_costs_the_win(monkeypatch):
    monkeypatch.setattr(Sweep, "_for_doom", lambda sweep, outset: [sweep._by_games(outset.lookout)])
    fields = """\
  on round_end:
    if cave.on_map and not freed: lose 1 captives
    lose 1 hours
    if hours == 0:
      fateful:
        if run >= 2: end ruin
        else: next_run"""
    rest = """
counter hours 0..10 start 10
counter captives 0..3 start 3
ending ruin: result: loss
flag freed
location quay:
  card B:
    may "Climb": reveal cave
  card C: > Gulls.
  card D: > Nets.
location cave:
  card B:
    may "Free them": set freed
  card C:
    if freed and captives > 0: end glory
"""
    monkeypatch.setattr(Snaring, "among_games", lambda self: None)
    lines, proof = proved(fields, rest)
    (finding,) = proof.findings
    assert (finding.code, "lose 1 captives" in lines[finding.place.line - 1]) == ("doomed", True)
    assert "`captives` is 1" in finding.message
