"""A way out by changes that cannot go on for ever: doors that stay open, and wounds that add up."""

import pytest
from sketch_support import FRAME, as_if_it_were_long  # noqa: F401 - a fixture

from questwright.analysis.proving import prove
from questwright.analysis.proving.budget import Budget
from questwright.analysis.proving.inquiry import Inquiry
from questwright.analysis.proving.scouting import ANY_GAME
from questwright.analysis.proving.sketch.final_changes import final_changes
from questwright.analysis.proving.sketch.reach import SketchModel
from questwright.analysis.proving.sketch.rooms import Sketch
from questwright.analysis.proving.sketch.sifting import Sieve
from questwright.analysis.proving.sweeping import Sweep
from questwright.analysis.proving.tracing.linking import TracingLinker
from questwright.analysis.proving.tracing.values import Detail
from questwright.compiler import compile_text

BURNT_BOAT = """
flag burnt
ending death: result: loss
location quay:
  card B:
    sealed unless not burnt
    may "Sail": end glory
  card C:
    may "Burn the boat": set burnt
  card D:
    {deed}
  card E: > Gulls.
"""
WOUNDS = """
counter wounds 0..4 per player
routine hurt:
  gain 1 wounds
  if wounds == 4: end death
"""
LIFE = """
counter life 0..4 per player
routine hurt:
  lose 1 life
  if life == 0: end death
"""
WOLVES = "  on round_end:\n    as captain: do hurt"


def softlock_of(monkeypatch, fields, rest):
    monkeypatch.setattr(Inquiry, "_for_each_size", lambda *arguments: lambda: None)
    monkeypatch.setattr(Inquiry, "_settle_doom", lambda *arguments: None)
    return prove(compile_text(FRAME.format(fields=fields) + rest).game(), reachability=False).softlock.verdict


def sketch_of(rest, fields=""):
    link = TracingLinker(compile_text(FRAME.format(fields=fields) + rest).game())
    return Sketch(link, [2], Detail(), (), Budget(600))


@pytest.mark.parametrize(
    ("fields", "counter", "deed"),
    [
        ("", WOUNDS, 'may "Swim": do hurt'),
        (WOLVES, WOUNDS, 'may "Rest": lose 2 wounds'),
        ("  prologue:\n    each agent: set life to 4", LIFE, 'may "Swim": do hurt'),
        ("", WOUNDS, "check wits 3:\n      fail: do hurt"),
    ],
    ids=["by a deed", "by waiting", "life", "by failing"],
)
def test_an_ending_to_which_only_an_agents_own_counter_leads(monkeypatch, fields, counter, deed):
    assert softlock_of(monkeypatch, fields, BURNT_BOAT.format(deed=deed) + counter) == "no"


@pytest.mark.parametrize(
    ("fields", "rest"),
    [
        ("  on round_end:\n    each agent: lose 1 wounds", 'if wounds == 0:\n      may "Swim": do hurt'),
        ("", 'if wounds < 3:\n      may "Swim": do hurt'),
        ("", 'may "Swim":\n      do hurt\n      choose:\n        option "Dry off": lose 1 wounds'),
        ("", 'may "Fiddle":\n      if lamp: clear lamp\n      else: set lamp'),
    ],
    ids=["healed each round", "never the last wound", "healed at once", "a switch"],
)
def test_what_can_go_on_for_ever_is_no_headway(monkeypatch, fields, rest):
    monkeypatch.setattr(Sweep, "_for_a_soft_lock", lambda sweep, outset: [sweep._by_headway(outset)])
    monkeypatch.setattr("questwright.analysis.proving.sweeping.challenge_ways_out", lambda *_, **more: None)
    assert softlock_of(monkeypatch, fields, BURNT_BOAT.format(deed=rest) + WOUNDS + "flag lamp\n") != "no"


CRYPT = """
flag door
flag lamp
counter ghouls 0..3
location quay:
  card B:
    sealed unless not door
    set door
    conflict wits 1:
      pass: set ghouls to 3
  card C:
    may "Fight": lose 1 ghouls
  card D:
    if lamp: clear lamp
    else: set lamp
  card E:
    sealed unless door and ghouls == 0 and lamp
    {last}
"""


@pytest.mark.parametrize(
    ("last", "final"),
    [
        ("end glory", {"door", "ghouls"}),
        ("gain 1 ghouls", {"door"}),
        ("clear door", set()),
        ("next_run", set()),
        ("if run >= 2: end glory\n    else: next_run", {"door", "ghouls"}),
    ],
)
def test_a_foe_that_comes_out_of_a_door_is_beaten_for_good_unless_something_brings_it_back(last, final):
    sketch = sketch_of(CRYPT.format(last=last))
    space, found = sketch.space, final_changes(sketch)
    happen = {
        variable.name
        for variable, changes in found.items()
        for step in sketch.steps
        if step.thread and variable in step.relation.writes and (step.relation.pairs & changes).satisfiable()
    }
    assert happen & {"door", "ghouls", "lamp"} == final
    assert space.variables.issuperset(found)


@pytest.mark.parametrize(
    ("other", "is_possible"), [("> Gulls.", False), ('may "Drop it" for key:\n      > Splash.', True)]
)
def test_the_sieve_knows_that_a_key_which_is_gone_has_opened_its_door(other, is_possible):
    sketch = sketch_of(f"""
item key
flag found
flag open
location quay:
  card B:
    sealed unless not found
    set found
    take key
  card C:
    may "Unlock" for key: set open
  card D:
    {other}
  card E:
    sealed unless open
    end glory
""")
    named = {one.name: one for one in sketch.story}
    wasted = sketch.space.meet([(named["key (removed)"], 1), (named["open"], False)])
    sieve = Sieve(sketch, [("ann", "bob")], ANY_GAME, lambda: None)
    left, _ = sieve.sifted({sketch.where_to: wasted}, SketchModel(sketch, sketch.story))
    assert bool(left) == is_possible


@pytest.mark.parametrize(
    "after", ("", "\n      if wounds == 1: set lamp"), ids=["never read", "read once set"]
)
def test_a_wound_that_heals_the_others_is_no_headway(monkeypatch, after):
    monkeypatch.setattr(Sweep, "_for_a_soft_lock", lambda sweep, outset: [sweep._by_headway(outset)])
    monkeypatch.setattr("questwright.analysis.proving.sweeping.challenge_ways_out", lambda *_, **more: None)
    rest = f"""
counter wounds 0..2 per player
flag lamp
ending death: result: loss
location quay:
  card A:
    gain 1 wounds
    if wounds == 2: end death
    each rival:
      set wounds to 0{after}
  card B: > Gulls.
"""
    assert softlock_of(monkeypatch, "", rest) != "no"


NO_WAY_BACK = """
    may "Go in":
      if {condition} and not tried:
        set tried
        repeat until false:
          may "Try":
            > No.
"""
IN_A_CARD = f"""
location quay:
  card B: set lit
  card C:{NO_WAY_BACK.format(condition="lit")}
"""
IN_A_USE = f"""
flag oiled
flag inside
item lamp:
  use "Rub":
    if here == quay:
      set lit
      set oiled{NO_WAY_BACK.format(condition="here == cave and inside")}
location quay:
  card A:
    take lamp
    reveal cave
  card B:
    if lit and oiled: end glory
location cave:
  on round_end: clear inside
  card A: set inside
  card B: > Bats.
"""


@pytest.mark.parametrize(
    ("fields", "rest"),
    [("  on round_end:\n    if lit: end glory", IN_A_CARD), ("", IN_A_USE)],
    ids=["card", "use"],
)
def test_a_loose_reach_does_not_lose_an_agent_who_can_never_finish(monkeypatch, fields, rest):
    def loosely(sweep, outset):
        outset.by_headway.is_tangled = True
        return [sweep._by_headway(outset)]

    monkeypatch.setattr(Sweep, "_for_a_soft_lock", loosely)
    monkeypatch.setattr("questwright.analysis.proving.snaring.Snaring.among_games", lambda snaring: None)
    monkeypatch.setattr("questwright.analysis.proving.sweeping.challenge_ways_out", lambda *_, **more: None)
    assert softlock_of(monkeypatch, fields, "flag lit\nflag tried\n" + rest) != "no"
