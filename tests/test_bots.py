"""What the two groups of `simulate` know, and what its report says."""

import copy
import json
import re
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from questwright.analysis.bots import bot_move, make_bots
from questwright.analysis.bots.missions.routes import Scout
from questwright.analysis.bots.teams import Briefing, Team, briefings
from questwright.analysis.intervals import interval
from questwright.analysis.simulation import Setup, groups_for, simulate, usual_games
from questwright.compiler import compile_text
from questwright.runtime import Game, Playthrough, State
from questwright.runtime.kernel.actions import because
from questwright.runtime.language import VOCABULARY
from questwright.runtime.missions.exploring import Explore
from questwright.runtime.missions.trading import Give
from questwright.runtime.words.nodes import typed_declarations
from support import ROOT, TIDE_MILL, game_of, run, with_cast

TUTORIAL, SALT_ARCHIVE, ORCHARD = (
    ROOT / "missions" / name for name in ("tutorial", "salt_archive", "glass_orchard")
)
ENDINGS = 'ending good "Home":\n  result: win\nending bad "Lost at Sea":\n  result: loss\n'


def mission(text):
    return with_cast(text + ENDINGS).game()


def scene(text):
    return compile_text(f"character mira\n{text}{ENDINGS}").game()


def doors(indent, right):
    options = (f'  option "Door {number}": end {"good" if number == right else "bad"}' for number in range(4))
    return "".join(f"{indent}{line}\n" for line in ("choose:", *options))


@pytest.mark.parametrize("right", [0, 3])
@pytest.mark.parametrize(
    "make",
    [
        lambda right: mission(f"location hall:\n  card B:\n{doors('    ', right)}"),
        lambda right: scene(f"scene hall:\n{doors('  ', right)}"),
    ],
)
def test_a_first_evening_guesses_where_those_who_know_do_not(make, right):
    result = simulate(make(right), 120, Setup())
    low, high = interval(result.wins, 120, 0.999)
    assert low < 1 / 4 < high
    assert result.knowing.wins == 120


def test_those_who_know_a_scene_find_a_win_that_is_several_choices_deep():
    lock = "".join(
        '  choose:\n    option "a": gain 1 right\n    option "b"\n    option "c"\n    option "d"\n'
        for _ in range(3)
    )
    game = scene(f"counter right:\n  range: 0..3\nscene vault:\n{lock}  if right == 3: end good\n  end bad\n")
    assert simulate(game, 10, Setup()).knowing.wins == 10


def test_those_who_know_a_scene_do_not_wait_for_ever_to_put_off_a_loss():
    options = '    option "Wait": go hall\n    option "Go on":\n      if d6 == 6: end good\n      end bad\n'
    result = simulate(scene(f"scene hall:\n  choose:\n{options}"), 10, Setup())
    assert max(game.moves for game in result.knowing.games) <= 2


def test_those_who_know_a_gamebook_mostly_win_it():
    assert simulate(game_of(ROOT / "missions" / "night_post"), 12, Setup()).knowing.wins >= 8


def test_a_long_campaign_is_played_less_often_unless_the_bots_are_random():
    town = game_of(ROOT / "missions" / "stopped_town")
    setups = Setup(), Setup(bot="random"), Setup("pump")
    assert [usual_games(town, setup) for setup in setups] == [25, 200, 200]


HALVES = """
item hilt
item blade
location hall:
  card B:
    sealed unless you are ann
    take hilt
  card C:
    sealed unless you are bob
    take blade
  card D:
    if you have hilt and you have blade: end good
"""
WON_BY_BOTH = {
    "a trade": HALVES,
    "a trade without a way out": HALVES.replace("hall:\n", "hall:\n  stay until false\n"),
    "a trade to one host": HALVES.replace("if you have", "if you are bob and you have"),
    "a check within an offer": """
location hall:
  card B:
    may "Climb?":
      check might 4 once:
        pass: end good
""",
    "a failed check": """
location hall:
  card B:
    check wit 9:
      fail: end good
""",
    "a use in the right place": """
item horn:
  use:
    if here == cliff: end good
location hall:
  card B: take horn
  card C: reveal cliff
location cliff:
  card B:
    > Wind.
""",
    "a thing that is kept": """
item map:
  kind: lasting
  kept: yes
location hall:
  card A:
    if group has map: end good
  card B:
    take map
    end bad
""",
    "a third run": """
location hall:
  card B:
    if run >= 3: end good
""",
    "a clue beyond a door that shuts": """
item note
location hall:
  card B:
    ask "Which word?":
      clue: note
      answer "tern": end good
  card C:
    may "Jump?": next_location pit
location pit:
  stay until false
  card B: take note
""",
    "a conflict that is lost at first": """
location hall:
  card B:
    conflict wit 6:
      pass: end good
""",
    "a maze": """
location hall:
  card A:
    choose:
      option "Left": travel hall free
      option "Right": travel fork free
location fork:
  card A:
    choose:
      option "Up": travel hall free
      option "Down": travel heart free
location heart:
  card B: end good
""",
}


@pytest.mark.parametrize("need", WON_BY_BOTH)
def test_both_groups_do_what_a_mission_calls_for(need):
    result = simulate(mission(WON_BY_BOTH[need]), 12, Setup())
    assert (result.wins, result.knowing.wins) == (12, 12)


def test_those_who_know_share_things_out_where_each_must_hold_one():
    cards = "  card B: take oar, sail\n  card C:\n    if ann has oar and bob has sail: end good\n"
    result = simulate(mission(f"item oar\nitem sail\nlocation hall:\n{cards}"), 6, Setup())
    assert (result.lacks_a_route, result.knowing.wins) == (False, 6)


def test_a_way_to_win_can_lead_through_a_clock():
    result = simulate(
        mission("clock lock\nlocation hall:\n  card B:\n    play lock:\n      pass: end good\n"), 1, Setup()
    )
    assert (result.lacks_a_route, result.knowing.wins) == (False, 1)


def test_bots_give_up_where_nothing_would_end_the_game():
    (game,) = simulate(mission("location hall:\n  card A: next_location hall free\n"), 1, Setup()).games
    assert (game.outcome, game.moves < 1_000) == (None, True)


def test_a_loss_is_final_where_nothing_carries_over():
    result = simulate(mission("location hall:\n  card B: end bad\n"), 3, Setup())
    assert {game.runs for group in result.groups.values() for game in group.games} == {1}
    assert "No way to win was found" in result.remarks[0]


def test_those_who_know_avoid_a_step_that_costs_the_win():
    game = mission("""
flag cursed
item key
location hall:
  card B:
    may "Touch the idol?": set cursed
  card C: reveal vault
  card D: take key
  card E:
    > Dust.
location vault:
  card B:
    if group has key and not cursed: end good
""")
    assert simulate(game, 8, Setup()).knowing.wins == 8


def test_those_who_know_go_by_what_was_drawn():
    game = mission("""
deck coin:
  cards: 0, 1
location hall:
  card B:
    draw side from coin:
      choose:
        option "Heads":
          if side == 0: end good
        option "Tails":
          if side == 1: end good
      end bad
""")
    assert simulate(game, 12, Setup()).knowing.wins == 12


def answers_of(cards, most=150):
    """A first evening's answers at card B, until they are stuck."""
    game = mission(f'counter coin "Coins" 0..9 start 9\nlocation hall:\n  card B:\n{cards}')
    state, rng = game.start(("ann", "bob")), Random(0)
    team, answers = Team(state, Briefing()), []
    while len(answers) < most and (move := team.move(rng)) and not team._group.memory.searches:
        answers += [move.action] * (move.verb in ("yes", "no", "pick"))
        state.apply(move)
        team.overhear(state.events())
    return answers


THEN_A_CHOICE = "    choose:\n" + "".join(f'      option "{number}"\n' for number in range(3))


@pytest.mark.parametrize(
    ("offer", "taken"),
    [
        ('may "Bleed" for 7 azrak: set bled', 0),
        ('may "Wrestle": lose 2 azrak', 1),
        ('may "Tip" for 1 coin: set bled', 1),
        ('may "Nod": set bled', 2),
    ],
)
def test_a_first_evening_declines_what_its_price_or_its_last_result_tells_against(offer, taken):
    answers = answers_of(f"    {offer}\n{THEN_A_CHOICE}flag bled\n")
    assert len(answers) >= 6
    assert min(2, answers.count("yes")) == taken


@pytest.mark.parametrize(
    "card",
    [
        'may "Bleed" for 7 azrak: end good',
        'may "Tip" for 1 coin: gain 1 tips\n    if tips == 3: end good',
    ],
)
def test_a_first_evening_that_is_stuck_takes_such_an_offer_after_all(card):
    game = mission(
        f'counter coin "Coins" 0..9 start 9\ncounter tips 0..3\nlocation hall:\n  card B:\n    {card}\n'
    )
    assert simulate(game, 4, Setup()).wins == 4


@pytest.mark.parametrize("event", ["check", "fate"])
@pytest.mark.parametrize(("difficulty", "answer"), [(-5, "no"), (30, "yes")])
def test_a_first_evening_pays_for_help_only_in_a_check_that_may_fail(event, difficulty, answer):
    card = f'    check wit {difficulty}\n  on {event}:\n    may "Pray" for 1 coin: bonus 1\n'
    assert set(answers_of(card)) == {answer}


def test_a_row_of_offers_is_not_tried_in_every_mix():
    offers = "".join(f'    may "Offer {number}":\n      > Taken {number}.\n' for number in range(9))
    assert len(answers_of(offers)) <= 3 * 9


FAIR = """
counter coin "Coins" 0..40
counter wool "Wool" 0..12 per player
counter wax "Wax" 0..12
location hall:
  card B: gain 2 wool
  card C:
    choose:
      option "Sell wool" for 1 wool: gain 3 coin
      option "Buy wax" for 2 coin: gain 1 wax
      option "Sell wax" for 1 wax: gain 1 coin
      option "Leave"
  card D:
    may "Order the crown" for 4 wax and 3 wool and 12 coin: end good
"""


def test_those_who_know_gather_and_trade_for_what_a_win_costs():
    result = simulate(mission(FAIR), 4, Setup())
    assert (result.lacks_a_route, result.knowing.wins) == (False, 4)


def test_the_search_for_a_way_to_win_is_bounded_and_tells_how_far_it_is(monkeypatch):
    monkeypatch.setattr("questwright.analysis.bots.teams._MOVES_TO_FIND_A_ROUTE", 5_000)
    monkeypatch.setattr("questwright.analysis.bots.teams._MOVES_TO_PREPARE", 5_000)
    shares = []
    groups = groups_for(mission(FAIR.replace("4 wax", "13 wax")), Setup(), shares.append)
    assert (groups[-1].route, shares) == ((), [0.4, 0.4])


def test_bots_follow_the_runtimes_rules_and_prices(monkeypatch):
    rereading = mission(
        "location hall:\n  card B: take key\n  card C:\n    > Dust.\n  card D:\n    > Mud.\nitem key\n"
    )

    def explorations():
        return sum(move.verb == "explore" for move in moves_of(rereading, 0, 12, party=("ann", "bob"))[0])

    cheaply = explorations()
    monkeypatch.setattr(Explore, "price", 6)
    assert explorations() < cheaply
    monkeypatch.undo()
    monkeypatch.setattr(Give, "bar", lambda *arguments: because("No giving."))
    result = simulate(mission(HALVES), 2, Setup())
    assert (result.wins, result.knowing.wins) == (0, 0)


RIDDLE = 'ask "Which bird?":\n{0}  answer "gull": end bad\n{0}  answer "tern": end good\n'


@pytest.mark.parametrize(
    "text",
    [
        f"mission:location hall:\n  card B:\n    {RIDDLE.format('    ')}",
        f"scene:scene hall:\n  {RIDDLE.format('  ')}",
    ],
)
def test_a_riddle_without_a_clue_is_assumed_to_be_solvable(text):
    kind, _, source = text.partition(":")
    result = simulate({"mission": mission, "scene": scene}[kind](source), 4, Setup())
    assert (result.wins, result.knowing.wins) == (4, 4)
    assert re.search('assumed to be solvable.*ask "Which bird', result.remarks[0])


def test_nobody_answers_a_riddle_before_its_clue():
    riddle = (
        'item note\nlocation hall:\n  card B:\n    ask "?":\n      clue: note\n      answer "x": end good\n'
    )
    without, found = (simulate(mission(riddle + more), 3, Setup()) for more in ("", "  card C: take note\n"))
    assert (without.wins, without.knowing.wins, found.wins, found.knowing.wins) == (0, 0, 3, 3)
    assert not found.remarks


def moves_of(game, seed, most, party=()):
    """A first evening's opening moves, and the blocks that they ran."""
    rules, trail, rng, moves = game.playable(), set(), Random(seed), []
    state = State.at_start(game.content, rules, rules.seat(party, None), seed, trail)
    team = Team(state, Briefing())
    while len(moves) < most and (move := team.move(rng)):
        moves.append(move)
        state.apply(move)
        team.overhear(state.events())
    return moves, trail


def with_the_unseen_swapped(game, trail, rng):
    """The blocks that did not run change places, and the conditions that kept them shut are gone."""
    bundle = copy.deepcopy(game.bundle)
    unseen = []

    def visit(node, twin):
        word, block = node.word, game.block_of(node)
        if word.key == "answer":  # whoever solves a riddle knows which answer is right
            return
        if block and block not in trail and word.key != "card" and '["local"' not in json.dumps(node.data):
            unseen.append(twin.data)
            if word.key in ("if", "elif"):
                twin.data["condition"] = False
            return
        for inner, inner_twin in zip(node.inner(), twin.inner(), strict=True):
            visit(inner, inner_twin)

    for twin in typed_declarations(VOCABULARY, bundle["declarations"]):
        if twin.word.key in ("location", "scene", "routine"):
            visit(game.declared[twin.name], twin)
    bodies = [node.get("body", []) for node in unseen]
    assert len(bodies) > 3
    for node, body in zip(unseen, rng.sample(bodies, len(bodies)), strict=True):
        node["body"] = body
    return Game(bundle)


@pytest.mark.parametrize(
    ("path", "most"), [(TUTORIAL, 40), (SALT_ARCHIVE, 60), (SALT_ARCHIVE, 250), (ORCHARD, 30)]
)
def test_a_first_evening_does_not_depend_on_what_nobody_has_been_shown(path, most):
    game = game_of(path)
    for seed in range(4):
        moves, trail = moves_of(game, seed, most)
        assert moves_of(with_the_unseen_swapped(game, trail, Random(seed)), seed, most)[0] == moves


def test_bots_that_each_play_one_seat_win_the_tutorial_even_if_they_are_made_anew_for_each_round():
    for seed in range(3):
        game, rng, bots = Playthrough(game_of(TUTORIAL).start(players=3, seed=seed)), Random(seed), {}
        while not game.state.outcome:
            if not bots or game.state.moves()[0].verb == "go":
                bots = make_bots("purposeful", game.state, game.state.seats, game.events())
            events = game.play(bot_move(game.state, bots, rng))
            for bot in bots.values():
                bot.overhear(events)
        assert game.state.outcome.won


def test_those_who_know_a_long_mission_win_it_in_one_run():
    assert simulate(game_of(SALT_ARCHIVE), 2, Setup(players=3)).knowing.wins_in_one_run == 2


def test_the_report_says_where_they_stop_and_what_was_never_seen(tmp_path, snapshot, monkeypatch):
    (tmp_path / "a.qw").write_text(
        (ROOT / "tests" / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
        + """
flag lit
location hall "The Hall":
  card B "The stairs":
    if lit:
      > A light burns above.
      may "Go up?": reveal attic
    else:
      end bad
location attic "The Attic":
  card B "The window":
    set lit
    end good
"""
        + ENDINGS,
        encoding="utf-8",
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    result = run("simulate", "a.qw", "--games", 4, "--jobs", 1, "--report", "r.html")
    assert re.sub(r" +\n", "\n", result.stdout) == snapshot
    assert "B: The stairs, then: Lost at Sea" in (tmp_path / "r.html").read_text(encoding="utf-8")


def without_times(simulation):
    return [game._replace(seconds=0) for game in simulation.games], [one.what for one in simulation.unseen]


def test_the_result_is_the_same_for_any_executor_and_number_of_workers():
    game, setup = game_of(TUTORIAL), Setup(players=3, seed=5)
    with ThreadPoolExecutor(3) as executor:
        assert without_times(simulate(game, 7, setup, executor)) == without_times(simulate(game, 7, setup))
    by_jobs = [
        json.loads(run("simulate", TUTORIAL, "--games", 6, "--jobs", jobs, "--format", "json").output)
        for jobs in (1, 2)
    ]
    for report in by_jobs:
        del report["seconds"], report["knowing"]["seconds"]
    assert by_jobs[0] == by_jobs[1]


def test_the_purposeful_bot_wins_where_the_random_one_does_not():
    for path in (TIDE_MILL, TUTORIAL):
        assert simulate(game_of(path), 20, Setup()).wins >= 16
    assert simulate(game_of(TUTORIAL), 20, Setup(bot="random")).wins == 0


def test_a_fault_comes_back_as_a_test_and_the_report_keeps_text_as_text(tmp_path):
    source = TIDE_MILL.read_text(encoding="utf-8").partition("\ntest ")[0]
    source = source.replace("{alarm}", "{1 / alarm}").replace("The Tide Mill", "<script>x</script>")
    (tmp_path / "a.qw").write_text(source, encoding="utf-8")
    options = [
        "--games",
        20,
        "--bot",
        "random",
        "--jobs",
        1,
        "--report",
        tmp_path / "r.html",
        "--format",
        "json",
    ]
    result = run("simulate", tmp_path / "a.qw", *options)
    report = json.loads(result.output)
    (failure,) = report["failures"]
    assert result.exit_code == 1
    assert (
        "cannot be divided by zero" in compile_text(source + failure["replay"]).game().run_tests()[0].failure
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert ("<script" in page, "&lt;script&gt;" in page, "http" in page) == (False, True, False)


def test_where_climbing_finds_no_route_the_group_follows_the_game_that_the_prover_plans(monkeypatch):
    monkeypatch.setattr(Scout, "route_from", lambda scout, start: None)
    game = game_of(TIDE_MILL)
    start = game.start(["tobias", "maren"])
    _, knowing = briefings(game, start)
    scout = Scout(Random(0), knowing.habits)
    scout.moves_left = 10_000
    assert scout.follow(start, knowing.route).state.outcome.won


SLAB = """
ruleset hurried:
  without: azrak, magic, fate, giving, start_over
  sharing: together
  entering: optional
  go costs 1 hours
  explore costs 1d2 hours
  check costs 1 stamina
  when hours runs out:
    if run >= 2: end bad
    else: next_run
  resolve:
    roll 2d6 keep highest 1: bonus roll
counter hours "Hours" 0..4 start 4
counter stamina "Stamina" 0..2 start 2 per player
mission slab:
  hosts: ada, bo
  attributes: might
  map: yard
host ada:
  attributes: might 1
host bo:
  attributes: might 2
item key:
  kept: yes
location yard:
  card B:
    check might 8:
      pass:
        take key
        send you to yard.C
  card C:
    sealed unless false
    if run > 1 and group has key: end good
"""


def test_knowing_the_scenario_is_no_handicap_where_luck_decides_much(tmp_path):
    (tmp_path / "slab.qw").write_text(SLAB + ENDINGS)
    report = json.loads(
        run("simulate", tmp_path / "slab.qw", "--games", 100, "--jobs", 1, "--format", "json").output
    )
    assert report["knowing"]["wins"] >= report["wins"] > 50
