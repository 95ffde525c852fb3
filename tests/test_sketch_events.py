"""What scenarios for app-driven games are made of: random set-ups and events, tokens, timers and dates."""

import pytest
from sketch_support import as_if_it_were_long, proved  # noqa: F401 - a fixture

from questwright.analysis.proving.luring import Luring
from questwright.analysis.proving.planning.planner import Planner
from questwright.analysis.proving.snaring import Snaring
from questwright.analysis.proving.sweeping import Sweep
from questwright.analysis.proving.touring import Tour


def codes(proof):
    return [one.code for one in proof.findings]


def test_a_win_that_needs_the_set_up_to_fall_in_one_way():
    rest = """
counter culprit 0..5
ending ruin: result: loss
location quay:
  card B:
    may "Accuse":
      if culprit == 4: end glory
      else: end ruin
"""
    _, proof = proved("  prologue: set culprit to 1d5", rest)
    assert (proof.winnable.verdict, codes(proof)) == ("yes", ["doomed"])


def test_a_card_that_leaves_the_panorama_before_it_asks_is_played_as_planned():
    rest = """
flag slipped
ending ruin: result: loss
location quay:
  card B:
    remove this card
    may "Climb":
      conflict wits 4:
        fail: set slipped
  card C:
    if slipped: end glory
  card D:
    may "Give up": end ruin
"""
    assert proved("", rest)[1].winnable.verdict == "yes"


def test_a_win_that_needs_one_random_event_among_sixty(monkeypatch):
    monkeypatch.setattr(Tour, "beside_the_win", lambda tour: None)
    events = "".join(f"    if omen == {number}: gain 1 dread\n" for number in range(1, 50))
    fields = f"  on round_end:\n    set omen to 1d60\n{events}    if omen == 55: set eclipse"
    rest = """
counter omen 0..60
counter dread 0..1
flag eclipse
location quay:
  card B:
    if eclipse and dread >= 0: end glory
"""
    _, proof = proved(fields, rest)
    assert (proof.winnable.verdict, proof.softlock.verdict) == ("yes", "no")


PLACES = """
flag flooded
location quay:
  card B: reveal mill
  card C:
    may "Sail":
      if not flooded: end glory
location mill:
{own}
  card B: > Dust.
"""


@pytest.mark.parametrize(
    ("fields", "own", "softlock"),
    [
        ("  on round_end:\n    if here == mill and 1d2 == 1: set flooded", "", "yes"),
        ("  on round_end:\n    if here == mill and not mill.on_map and 1d2 == 1: set flooded", "", "no"),
        ("  on round_end:\n    if here == mill: set flooded\n    if here == quay: clear flooded", "", "no"),
        ("", "  on round_end: set flooded", "yes"),
        ("  on round_end:\n    if here == mill: set flooded", "  on round_end: clear flooded", "no"),
    ],
)
def test_the_end_of_a_round_knows_where_the_group_is(fields, own, softlock):
    assert proved(fields, PLACES.format(own=own))[1].softlock.verdict == softlock


def test_a_way_out_may_need_a_random_event_that_asks_something():
    options = "".join(
        f'      option "Omen {number}":\n        may "Heed {number}": gain 1 dread\n' for number in range(10)
    )
    boat = '      option "A boat":\n        may "Hail it": set hailed'
    rest = """
counter dread 0..1
flag hailed
location quay:
  card B:
    if hailed and dread >= 0: end glory
"""
    _, proof = proved(f"  on round_end:\n    choose at random:\n{options}{boat}", rest)
    assert (proof.softlock.verdict, proof.findings) == ("no", ())


def test_three_ways_out_are_shut_one_after_another(monkeypatch):
    monkeypatch.setattr(Snaring, "among_games", lambda snaring: None)
    monkeypatch.setattr(
        Sweep, "_for_a_soft_lock", lambda sweep, outset: sweep._by_cornering(outset.lookout) or []
    )
    places = "".join(
        f"""
flag {name}_burnt
location {name}:
  card B:
    may "Set out":
      if not {name}_burnt: end glory
  card C:
    may "Light a fire": set {name}_burnt
"""
        for name in ("ferry", "bridge", "mill")
    )
    _, proof = proved("", f"location quay:\n  card B: reveal ferry, bridge, mill{places}")
    assert {one.softlock.verdict for one in proof.seatings} == {"yes"}


def test_the_diagrams_lead_into_a_trap_that_no_estimate_finds(monkeypatch):
    plan = Planner.plan

    def only_by_descent(planner, *arguments, **more):
        is_for_a_trap = not (planner.problem.is_for_an_ending or planner.problem.is_for_a_mark)
        return None if is_for_a_trap and not planner._descent else plan(planner, *arguments, **more)

    monkeypatch.setattr(Planner, "plan", only_by_descent)
    monkeypatch.setattr(Snaring, "among_games", lambda snaring: None)
    monkeypatch.setattr(Luring, "_snared", lambda *arguments: [])
    monkeypatch.setattr(Sweep, "_by_games", lambda *arguments: None)
    fields = """\
  on round_end:
    if fuse == 1 and tide == 1: set flooded
    lose 1 fuse
    lose 1 tide"""
    rest = """
counter fuse 0..4
counter tide 0..2
flag flooded
location quay:
  card B:
    may "Sail":
      if not flooded: end glory
  card C:
    may "Light the fuse": set fuse to 4
  card D:
    may "Open the sluice": set tide to 2
"""
    lines, proof = proved(fields, rest)
    assert codes(proof) == ["softlock"]
    assert "set flooded" in lines[proof.findings[0].place.line - 1]


def test_events_that_are_due_in_a_later_round():
    fields = """\
  on round_end:
    gain 1 turn
    if turn == due: set arrived"""
    rest = """
counter turn 1..24 start 1
counter due 0..24
flag arrived
location quay:
  card B:
    may "Send for the boat": set due to turn + 3
  card C:
    if arrived: end glory
"""
    _, proof = proved(fields, rest)
    assert (proof.winnable.verdict, proof.softlock.verdict) == ("yes", "no")
