"""Wins that have to be planned: where time is short, and where not every host can do everything."""

import pytest

from questwright.analysis.proving import prove
from questwright.analysis.proving.budget import Budget
from questwright.analysis.proving.games.lines import Games
from questwright.analysis.proving.games.routine import lucky_draw
from questwright.analysis.proving.lookout import Lookout
from questwright.analysis.proving.planning.frontiers import Beam, Novelty
from questwright.analysis.proving.planning.scanning import Manner, Scan
from questwright.analysis.proving.prover import Prover
from questwright.analysis.proving.sketch.reach import Terms
from questwright.analysis.proving.sketch.rooms import Sketch
from questwright.analysis.proving.tracing.linking import TracingLinker
from questwright.analysis.proving.tracing.values import Detail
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


RUNS = """
mission forge:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: yard, mine
ruleset loop:
  without: azrak, start_over
  go costs 1 hours
  when hours runs out:
    fateful:
      if run >= 3: end ruin
      else: next_run
counter hours "Hours" 0..12 start 12
deck luck: cards: 0
host ann: attributes: wits 2
host bob: attributes: wits 2
ending glory: result: win
ending ruin: result: loss
item coal
item key: kept: yes
location mine:
  card B: take coal
  card C: > Dust.
  card D: > Dust.
location yard:
  card B:
    {forge}
  card C:
    {door}
  card D: > Dust.
  card E: > Dust.
"""


def test_a_win_that_takes_a_second_run_where_nobody_may_start_over():
    door = 'if group has key:\n      may "Fire the engine" for coal: end glory'
    assert_it_can_be_won(RUNS.format(forge='may "Forge" for coal: take key', door=door))


def test_a_win_that_needs_one_thing_early_and_another_late():
    door = 'if group has key and hours <= 3:\n      may "Open": end glory'
    assert_it_can_be_won(RUNS.format(forge="if hours >= 10: take key", door=door))


def test_a_counter_that_stands_at_its_most_does_not_seem_to_fall():
    text = RUNS.format(forge='may "Wind it": set spring to 0', door="if spring == 3: end glory")
    text = text.replace("  map: yard, mine", "  map: yard, mine\n  on round_end: gain 1 spring")
    assert_it_can_be_won(text + "counter spring 0..9 start 9")


def test_where_crystals_are_few_the_group_stocks_up_and_does_not_go_back_for_more():
    works = [f"works_{number}" for number in range(6)]
    text = f"""
mission raft:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: grove, shore, {", ".join(works)}
  azrak: 14
deck luck: cards: 0
host ann:
  azrak: 6
  attributes: wits 2
host bob:
  azrak: 6
  attributes: wits 2
counter timber 0..6
ending glory: result: win
location grove:
  card B: gain 1 timber
location shore:
  card B:
    if {" and ".join(f"{one}_done" for one in works)}: end glory
"""
    for one in works:
        text += f'flag {one}_done\nlocation {one}:\n  card B:\n    may "Build" for 2 timber: set {one}_done\n'
    assert_it_can_be_won(text)


ROAD = """
mission road:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: gate
deck luck: cards: 0
host ann: attributes: wits 2
host bob: attributes: wits 2
ending glory: result: win
ending ruin: result: loss
"""


def problem_of(text, mark):
    games = Games(link := TracingLinker(compile_text(text).game()), [*link.marks.values()], Budget(600))
    lookout = Lookout(Sketch(link, [2], Detail(), link.marks.values(), games.budget), set())
    problem = lookout.problem(lambda target: target is link.marks[mark], Terms())
    return problem, lookout.graph.state_of(games.start(["ann", "bob"]).state, Terms())


def deeds_of(estimate):
    return [one.arc.thread.job.name for one in estimate.subgoals if one.arc.thread]


def test_of_two_ways_to_one_thing_the_second_spares_what_may_run_out():
    assert_it_can_be_won(f"""{ROAD}
ruleset plain:
  without: azrak, magic
  when charge runs out: end ruin
counter charge 0..20 start 20
item battery
location gate:
  card B:
    sealed unless not group has battery
    choose:
      option "Fight":
        lose 15 charge
        take battery
      option "Talk": take battery
  card C:
    sealed unless group has battery and charge > 10
    end glory
""")


def test_a_card_that_is_open_only_while_the_short_way_to_it_is_not_taken():
    rooms = "".join(
        f"location room_{at}:\n  card B: reveal {after}\n  card C: set seen_{at}\nflag seen_{at}\n"
        for at, after in enumerate([*(f"room_{one}" for one in range(1, 6)), "cellar"])
    )
    text = f"""{ROAD}{rooms}
ruleset plain:
  without: azrak, magic
flag unbarred
location gate:
  card B:
    may "Lift the bar":
      set unbarred
      reveal cellar
  card C: reveal room_0
  card D:
    may "Give up": end ruin
location cellar:
  card B:
    sealed unless not unbarred
    > A draught.
  card C: end glory
"""
    problem, start = problem_of(text, "cellar.B")
    assert problem.freeze(start)
    assert deeds_of(problem.estimate(start))[:2] == ["gate.C", "room_0.B"]


def test_a_thing_that_would_serve_twice_is_spared_for_where_nothing_else_will_do():
    text = f"""{ROAD}
ruleset plain:
  without: azrak, magic
item scroll
item knife
flag unbound
flag found
location gate:
  card B:
    once: take scroll
  card C:
    choose:
      option "Read the scroll" for scroll: set unbound
      option "Cut the cord" if group has knife: set unbound
      option "Leave it"
  card D:
    sealed unless unbound
    may "Read the scroll" for scroll: end glory
  card E: reveal shed
  card F:
    may "Give up": end ruin
location shed:
  card B: set found
  card C:
    sealed unless found
    take knife
"""
    problem, start = problem_of(text, "glory")
    assert "shed.C" not in deeds_of(problem.estimate(start))
    problem.barred = problem.spared(start)
    assert "shed.C" in deeds_of(problem.estimate(start))


@pytest.mark.parametrize("party", (("ann", "bob"), ("ann", "bob", "cy")))
def test_a_win_for_which_each_agent_has_to_get_out(party):
    text = f"""{ROAD.replace("ann, bob", "ann, bob, cy")}
host cy: attributes: wits 2
ruleset plain:
  without: azrak, magic
counter out 0..1 per player
flag alarm
location gate:
  card B:
    sealed unless alarm and you.out == 0
    set out to 1
    if all one in party: one.out == 1: end glory
  card C: set alarm
  card D:
    may "Give up": end ruin
"""
    assert_it_can_be_won(text, party)


def test_a_plan_backs_out_of_a_pit_in_which_there_is_much_to_do():
    toys = "".join(f"flag toy_{one}\n" for one in "BCDEFG")
    games = "".join(
        f'  card {one}:\n    may "Play": \n      if toy_{one}: clear toy_{one}\n      else: set toy_{one}\n'
        for one in "BCDEFG"
    )
    every_toy = " and ".join(f"toy_{one}" for one in "BCDEFG")
    text = f"""{ROAD}{toys}
ruleset plain:
  without: azrak, magic
item rope
flag out
location gate:
  card B:
    may "Jump": travel pit
  card C: reveal shed
location shed:
  card B: take rope
location pit:
  stay until out "Too deep"
{games}
  card H:
    sealed unless group has rope and {every_toy}
    end glory
"""
    problem, start = problem_of(text, "glory")
    scan = Scan(problem, start, 0, {}, hoards=False)
    assert scan.plan(Manner(Beam, width=2, patience=16, haste=4)) is None
    plan = scan.plan(Manner(Novelty, width=2, patience=200, haste=4))
    assert "<shed.B>" in [repr(one.step.label) for one in plan]


def test_the_luck_of_a_check_is_not_learnt_at_a_moment_when_every_draw_ends_the_run():
    text = """
ruleset brief like time_units:
  go costs nothing
counter time "time" 0..{time} start {time}
mission duel:
  hosts: ann, bob
  attributes: might
  map: gate
host ann: attributes: might 1, resistance 3, health 3
host bob: attributes: might 1, resistance 3, health 3
ending glory: result: win
location gate:
  card B:
    check might 4 with hourglasses 1:
      success: end glory
  card C:
    may "Wait": lose 1 time
"""
    game = compile_text(text.format(time=20)).game()

    def luck_with(time):
        state = game.start(["ann", "bob"])
        for move in ("ann: go gate", "ann: read B", "bob: wait"):
            state.apply(state.read(move))
        state.values[game.content.things["time"].index] = time
        state.apply(state.read("ann: check might"))
        return lucky_draw(state, "success").action

    assert (luck_with(2), luck_with(20)) == ("blank", "hit")
