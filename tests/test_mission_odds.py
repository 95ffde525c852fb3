"""The odds of checks and group conflicts, and the random play that must agree with them."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from questwright.analysis.attempts import odds_now
from questwright.analysis.checks import Asked, CheckOdds, check_odds, check_range, outcomes_of
from questwright.analysis.conflicts import conflict_odds, conflict_range
from questwright.analysis.intervals import interval
from questwright.analysis.sites import site_named, sites
from questwright.analysis.situations.wording import worded
from questwright.compiler import compile_text
from questwright.runtime import SetupError
from questwright.runtime.missions.attempts import RESULT
from support import TIDE_MILL, game_of, run, with_cast

# Ida has wit 2, and fate is -1, 0 or +1.
PAIR = """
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
  attributes: wit 1
counter tide "Tide":
  range: 0..5
flag calm
item lens "Lens":
  on check: bonus 1
ending good:
  result: win
ending bad:
  result: loss
"""


def pier(cards, more="", cast=PAIR):
    return compile_text(
        f"{cast}{more}location pier:\n" + "".join(f"  {line}\n" for line in cards.strip().splitlines())
    ).game()


def test_the_odds_of_a_check_equal_a_count_over_the_fate_deck():
    game, fate = game_of(TIDE_MILL), [-2, -1, 0, 0, 1, 2]
    site = site_named(game, "quay.B")
    checks = CheckOdds(game, [site])
    for (host, rhetoric), boost, support in product({"maren": 1, "isolde": 4}.items(), range(6), range(4)):
        totals = [rhetoric + boost + support + card for card in fate]
        counts = {
            "fail": sum(t < 4 for t in totals),
            "critical": totals.count(4),
            "success": sum(t > 4 for t in totals),
        }
        assert outcomes_of(checks.range_of(Asked((site,), host, boost, support))) == {
            key: Fraction(n, 6) for key, n in counts.items()
        }


IN_CONTEXT = {  # the cards; Ida's chance on card B; and what it depends on
    "what the card has just set": ("card B:\n  set tide to 1\n  check wit 2 + tide", "33%", ()),
    "a condition": ("card B:\n  if tide == 5: check wit tide - 2\ncard C: gain 5 tide", "33%", ()),
    "a seal": ("card B:\n  sealed unless you have lens\n  check wit 3\ncard C: take lens", "67%", ()),
    "what another card has given": (
        "card B:\n  if calm and you have lens: check wit 3\ncard C:\n  set calm\n  take lens",
        "67%",
        (),
    ),
    "a thing that may be held": ("card B: check wit 3\ncard C: take lens", "33%–67%", ("Lens",)),
    "a thing that nothing gives": ("card B: check wit 3", "33%", ()),
    "earlier failures": ("card B:\n  check wit 2 + tide:\n    fail: set tide to 1", "33%–67%", ("Tide",)),
    "a change while it is on offer": (
        "card B:\n  if tide == 0: check wit 2 + tide\ncard C: set tide to 1\ncard D: clear calm",
        "33%–67%",
        ("Tide",),
    ),
    "a draw": (
        "card B:\n  draw wave from luck: check wit 2 + wave",
        "33%–100%",
        ("what was picked, drawn or passed on",),
    ),
    "two ways into a routine": (
        "card B:\n  if calm: do wade(3)\n  else: do wade(2)\ncard C: set calm",
        "33%–67%",
        ("what was picked, drawn or passed on",),
    ),
    "another card's way into a routine": ("card B: do wade(3)\ncard C: do wade(1)", "33%", ()),
    "who is still there": (
        "on check:\n  each agent: bonus 1\ncard B: check wit 4\ncard C: remove you\ncard D: set calm",
        "33%–67%",
        ("the absence",),
    ),
    "another host's check": ("card B:\n  if you are jon: check wit 2", "never", ()),
    "a condition that never holds": ("card B:\n  if calm: check wit 2", "never", ()),
    "a fate card that is always gone": (
        "card B:\n  sealed unless calm\n  conflict wit 2:\n    fail: end bad\n    pass: end good\n"
        "card C:\n  remove this card\n  draw wave from luck:\n    if wave == -1: set calm",
        "100%",
        (),
    ),
}


@pytest.mark.parametrize("context", IN_CONTEXT)
def test_a_checks_odds_are_those_of_the_situations_that_offer_it(context):
    cards, chance, causes = IN_CONTEXT[context]
    game = pier(cards, "routine wade(depth): check wit depth\n")
    odds = check_range(game, site_named(game, "pier.B"), "ida")
    assert (worded(odds, "pass"), odds.depends_on) == (chance, causes)
    assert (outcomes_of(odds) is not None) == bool(re.fullmatch(r"\d+%", chance))


def test_a_locations_reaction_counts_only_there():
    game = pier(
        "on check: bonus 1\ncard B: check wit 3\ncard C: reveal yard",
        "location yard:\n  card B: check wit 3\n",
    )
    passes = [
        check_range(game, site_named(game, name), "ida").figures["pass"] for name in ("pier.B", "yard.B")
    ]
    assert passes == [Fraction(2, 3), Fraction(1, 3)]


def test_the_party_counts():
    game = with_cast("location hall:\n  card B: check wit count(party)\n").game()
    odds = check_range(game, sites(game)[0], "ann")
    assert (worded(odds, "pass"), odds.depends_on) == ("12%–75%", ("the party",))


def test_a_check_that_reads_azrak_is_followed_down_to_the_last_crystals():
    """With a boost of 1, Ida has 2 to 4 against a difficulty that starts at 3 and rises as she spends."""
    game = pier("card B:\n  check wit 8 - azrak:\n    pass: end good")
    odds = check_range(game, sites(game)[0], "ida", boost=1)
    assert (odds.least["pass"], odds.most["pass"], odds.depends_on) == (0, Fraction(2, 3), ("the azrak",))


def long_pier(cards, more="", cast=PAIR):
    """With too many flags to go through."""
    flags = "".join(f"flag f{number}\n" for number in range(14))
    filler = "".join(f"card {chr(75 + number)}: set f{number}\n" for number in range(14))
    return pier(f"{cards}\n{filler}", flags + more, cast)


def test_what_no_game_has_shown_is_in_brackets():
    """No game is found in which the tide rises."""
    game = long_pier(
        "card B: check wit 2 + tide\ncard C:\n  if calm: check wit 2\ncard D: check wit 2\n"
        "card E:\n  draw wave from luck: check wit 2 + wave\ncard F:\n  if you are jon: check wit 2"
    )
    checks = CheckOdds(game, sites(game), 3_000)
    found = [checks.range_of(Asked((site,), "ida")) for site in sites(game)]
    assert [worded(odds, "pass") for odds in found] == ["67% (0%–67%)", "(67%)", "67%", "33%–100%?", "never"]
    assert [outcomes_of(odds) is not None for odds in found] == [False, False, True, False, False]


@pytest.mark.parametrize(
    ("line", "has_bounds"),
    [
        ("card C:\n  if azrak < 3 or vortex > 9: set calm", True),
        ('card C:\n  if jon.card == "B": set calm', True),
        ("on check:\n  if azrak < 3: bonus 1", False),
        ("on fate:\n  if jon.azrak < vortex: bonus 1", False),
        ('on check:\n  if jon.card == "K": bonus 1', False),
    ],
)
def test_a_story_that_counts_crystals_or_cards_costs_the_bounds_only_if_it_does_so_in_checks(
    line, has_bounds
):
    game = long_pier(f"card B: check wit 3\n{line}")
    odds = CheckOdds(game, sites(game), 900).range_of(Asked(tuple(sites(game)), "ida"))
    assert (odds.is_complete, odds.bounds is not None) == (has_bounds, has_bounds)


@pytest.mark.parametrize(
    ("way_on", "in_the_yard", "kept", "bounds"),
    [
        ("cover pier with yard", "set calm", "no", "33%"),
        ("\n  cover pier\n  travel yard", "reveal pier", "no", "33%"),
        ("cover pier with yard", "set calm", "yes", "33%–67%"),
        ("cover pier with yard", "travel pier", "no", "33%–67%"),
        ("cover pier with yard", "cover yard with pier", "no", "33%–67%"),
        ("\n  reveal yard\n  if calm: cover pier", "set calm", "no", "33%–67%"),
        ("\n  if calm: cover pier\n  reveal yard", "set calm", "no", "33%–67%"),
        ("\n  cover pier with yard\n  take lens", "set calm", "no", "33%–67%"),
    ],
)
def test_what_is_found_after_a_place_is_covered_for_good_does_not_count_there(
    way_on, in_the_yard, kept, bounds
):
    game = long_pier(
        f"card B: check wit 3\ncard C: {way_on}",
        f"location yard:\n  card B: take lens\n  card C: {in_the_yard}\n",
        PAIR.replace('"Lens":', f'"Lens":\n  kept: {kept}'),
    )
    odds = CheckOdds(game, sites(game), 300).range_of(Asked(tuple(sites(game)), "ida"))
    assert worded(replace(odds, least={}, most={}, is_complete=False), "pass") == f"({bounds})"


def test_bots_fetch_what_the_best_and_the_worst_odds_take_before_they_go_to_a_check():
    """It can be tried only once, and only Jon can wear the mask."""
    far = """item owl:
  kind: replacement
  attributes: wit 3
item mask:
  kind: replacement
  attributes: wit 0
item key
location yard:
  card B: take key
  card C:
    sealed unless you have key
    may "Look": take lens
  card D:
    may "Become it": take owl
  card E:
    sealed unless you are jon
    may "Wear it": take mask
"""
    game = long_pier(
        'card B: reveal yard\ncard C:\n  may "Try":\n    remove this card\n    conflict wit 3', far
    )
    checks = CheckOdds(game, sites(game), 9_000)
    found = [worded(checks.range_of(Asked(tuple(sites(game)), host)), "pass") for host in ("ida", "jon")]
    assert found == ["33%–100%", "0%–100%"]


TRIO = PAIR.replace("ida, jon", "ida, jon, kai") + "host kai:\n  azrak: 5\n  attributes: wit 3\n"
OF_THE_COMPANY = [
    "on check: bonus count(party) - 2",
    "on check:\n  each agent: bonus 1",
    "on check:\n  if kai.present: bonus 1",
    "on fate:\n  if kai in party: bonus 1",
    "on fate: bonus count(party) - 1",
    "on check:\n  if kai has lens: bonus 2",
    "on check:\n  if group has owl: bonus 1",
    "on check:\n  as kai: bonus 1",
]


@pytest.mark.parametrize("reaction", OF_THE_COMPANY)
def test_the_bounds_allow_for_whoever_else_is_in_the_party(reaction):
    owl = "item owl:\n  kind: replacement\n  attributes: wit 3\n"
    cards = f"{reaction}\ncard B: check wit 4\ncard C:\n  if you are kai: take lens, owl"
    game = pier(cards, owl, TRIO.replace("  on check: bonus 1\n", ""))
    (site,) = sites(game)
    checks, truths = CheckOdds(game, [site], 1), set()
    for party in (["ida", "jon"], ["ida", "kai"], ["ida", "jon", "kai"]):
        state = game.start(party)
        for move in ("go pier", "read B", "read C"):
            state.apply(state.read(move))
        for move in ("jon: wait", "kai: explore C") if len(party) == 3 else ():
            state.apply(state.read(move))
        state.apply(state.read("ida: check wit"))
        truths.add(1 - odds_now(state)["fail"])
    least, most = checks.range_of(Asked((site,), "ida")).bounds
    assert least["pass"] <= min(truths) < max(truths) == most["pass"]


def test_a_large_mission_has_complete_odds_where_games_reach_both_ends():
    """Who else holds a thing makes no difference, and nor does an offer that is declined."""
    things = "".join(f"item {name}:\n  on check: bonus 1\n" for name in ("map", "rope", "salt", "oil"))
    things += 'token coin:\n  copies: 40\n  on fate:\n    may "Again" for 2 coin or 1 magic: redraw\n'
    game = long_pier("card B: check wit 7\ncard C: take lens, map, rope, salt, oil, coin", things)
    odds = CheckOdds(game, sites(game), 3_000).range_of(Asked(tuple(sites(game)), "ida"))
    assert (worded(odds, "pass"), "coin" in odds.depends_on) == ("0%–67%", False)


def test_an_offer_whose_refusal_has_an_effect_counts():
    game = pier('on check:\n  may "Pray" for 1 magic: bonus 2\n  else: bonus -1\ncard B: check wit 2')
    assert worded(check_range(game, sites(game)[0], "ida"), "pass") == "33%"


FIGHT = """
card B:
  remove this card
  group_conflict:
    life: {life}
    check wit 2:
      pass: damage 1
      fail: remove you
  end good
"""


def test_a_conflicts_odds_are_those_of_the_situations_that_lead_to_it():
    def odds(life, more):
        game = pier(FIGHT.format(life=life) + more)
        return conflict_range(game, sites(game)[0], ["ida", "jon"], boosting=False)

    plain, hard, either = odds("1", ""), odds("2", ""), odds("1 + tide", "card C: set tide to 1")
    assert plain.figures["won"] > hard.figures["won"]
    assert (either.least["won"], either.most["won"]) == (hard.figures["won"], plain.figures["won"])
    assert (either.figures, either.is_complete, either.depends_on) == (None, True, ("Tide",))


def test_a_conflict_that_is_too_long_to_count_is_sampled(monkeypatch):
    game = pier(FIGHT.format(life=3))
    counted = conflict_odds(game, sites(game)[0], ["ida", "jon"], boosting=False)
    monkeypatch.setattr("questwright.analysis.conflicts._MOST_DRAWS", 3)
    monkeypatch.setattr("questwright.analysis.conflicts._FEWEST_DRAWS", 3)
    sampled = conflict_odds(game, sites(game)[0], ["ida", "jon"], boosting=False)
    assert (counted.sampled, sampled.sampled > 0) == (0, True)
    assert sampled.won < counted.won < sampled.won + sampled.unknown < sampled.won + Fraction(1, 4)
    assert abs(sampled.azrak - counted.azrak) < Fraction(1, 2)


def test_a_check_can_follow_a_victory():
    game = pier(FIGHT.format(life=1).replace("  end good", "    won: conflict wit 3"))
    odds = check_range(game, sites(game)[-1], "ida")
    assert (worded(odds, "pass"), odds.depends_on) == ("0%–100%", ("the fate cards that are left",))


def random_cards(rng):
    """Three cards, each with one check under conditions and among effects."""
    conditions = ["calm", "not calm", "tide > 0", "you have lens", "you are ida", "tide == 0"]
    effects = ["set calm", "clear calm", "set tide to 1", "set tide to 0", "take lens", "put_back lens"]
    for name in "BCD":
        yield f"card {name}:"
        yield f"  {rng.choice(effects)}"
        condition = rng.choice([*conditions, "true", "true"])
        yield f"  if {condition}:"
        yield f"    check wit {rng.randint(1, 3)}{rng.choice(['', ' + tide'])}:"
        yield f"      {rng.choice(['pass', 'fail'])}: {rng.choice(effects)}"


def results_of_random_play(game, rng, moves):
    """By card and host, of the checks that were made on a full fate deck with nothing added."""
    results, state, taking = defaultdict(Counter), None, None
    for _ in range(moves):
        if state is None or state.outcome:
            state, taking = game.start(rng.sample(["ida", "jon"], 2), seed=rng.getrandbits(32)), None
        was_a_draw = state.awaits_chance
        free = [
            move for move in state.moves() if move.verb not in ("boost", "support") or move.arguments == (0,)
        ]
        move = state.luck() if was_a_draw else rng.choice(free)
        if move.verb == "check":
            board = state.rules.board(state, None)
            card = board.agents[state.seat_numbers[move.seat]].card
            taking = None if board.fate_discards else (f"pier.{card}", move.seat)
        state.apply(move)
        if was_a_draw and taking:
            results[taking][state.values[RESULT]] += 1
    return results


@pytest.mark.parametrize("seed", range(4))
def test_random_play_agrees_with_every_figure(seed):
    rng = Random(seed)
    game = pier("\n".join(random_cards(rng)), cast=PAIR.replace("+1\n", "+1\n  reshuffle: -1, 0, +1\n"))
    checks, played = CheckOdds(game, sites(game)), results_of_random_play(game, rng, 15_000)
    assert sum(results.total() for results in played.values()) > 200
    for site, host in product(sites(game), ("ida", "jon")):
        odds, results = checks.range_of(Asked((site,), host)), played[site.name, host]
        assert odds.is_complete
        assert odds.least or not results
        for result in ("fail", "critical", "success") if results else ():
            low, high = interval(results[result], results.total(), 0.9999)
            assert low <= odds.most[result]
            assert odds.least[result] <= high


@pytest.mark.parametrize("seed", range(12))
def test_no_state_of_a_small_mission_lies_outside_the_bounds_that_a_long_one_would_get(seed):
    game = pier(
        "\n".join(random_cards(Random(seed))), cast=PAIR.replace("+1\n", "+1\n  reshuffle: -1, 0, +1\n")
    )
    searched, hurried = CheckOdds(game, sites(game)), CheckOdds(game, sites(game), 1)
    for site, host in product(sites(game), ("ida", "jon")):
        truth, guess = (checks.range_of(Asked((site,), host)) for checks in (searched, hurried))
        assert truth.is_complete
        assert not truth.least or (guess.bounds.covers(truth.least) and guess.bounds.covers(truth.most))


def test_random_play_agrees_with_the_odds_of_a_conflict():
    game, wins = pier(FIGHT.format(life=2) + "on round_end: end bad"), 0
    for seed in range(1_500):
        state = game.start(seed=seed)
        while not state.outcome:
            state.apply(state.luck() if state.awaits_chance else state.moves()[0])
        wins += state.outcome.won
    low, high = interval(wins, 1_500, 0.999)
    assert low < conflict_odds(game, sites(game)[0], ["ida", "jon"], boosting=False).won < high


def test_the_json_has_outcomes_only_where_they_are_the_same_in_every_situation(tmp_path):
    (tmp_path / "a.qw").write_text(f"{PAIR}location pier:\n  card B: check wit 3\n  card C: take lens\n")
    result = run("odds", tmp_path / "a.qw", "--check", "pier.B", "--host", "ida", "--format", "json")
    report = json.loads(result.stdout)
    assert (report["outcomes"], report["complete"], report["depends_on"]) == (None, True, ["Lens"])
    assert (report["range"]["pass"], report["as_fate_is_drawn"]) == (["1/3", "2/3"], ["0", "1"])


def test_a_check_with_too_many_ways_to_go_is_refused(monkeypatch):
    monkeypatch.setattr("questwright.analysis.attempts._MOST_STEPS", 500)
    game = with_cast("clock lock\nlocation hall:\n  on check: play lock\n  card B: check wit 1").game()
    with pytest.raises(SetupError, match="Too much is drawn"):
        check_odds(game, site_named(game, "hall.B"), "bob")


def test_routines_patterns_and_standing_bonuses_count():
    game = with_cast("""
routine climb(height):
  check wit or might height + 1
card wall:
  do climb(4)
location hall:
  on check might: bonus 1
  card B like wall
""").game()
    assert check_odds(game, site_named(game, "hall.B"), "bob") == {
        "fail": Fraction(3, 4),
        "critical": Fraction(1, 8),
        "success": Fraction(1, 8),
    }


def test_the_command(snapshot, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    result = run("odds", TIDE_MILL, "--check", "mill.B", "--host", "finn", "--format", "json")
    assert json.loads(result.output)["outcomes"] == {"fail": "1/6", "critical": "1/6", "success": "2/3"}
    assert re.sub(r" +\n", "\n", run("odds", TIDE_MILL).output) == snapshot


@pytest.mark.parametrize(
    "options",
    [
        "--check quay.C --host finn",
        "--check quay.B --host nobody",
        "--check quay.B --host finn --boost 6",
        "--check quay.B --host finn --support 4",
        "--host finn",
    ],
)
def test_a_check_that_cannot_be_made_is_a_wrong_call(options):
    assert run("odds", TIDE_MILL, *options.split()).exit_code == 2


def test_the_terminal_gives_odds_from_the_cards_that_are_left():
    moves = "go quay\nread B\nread C\ncheck rhetoric\nboost 0\nodds\n"
    output = run("play", TIDE_MILL, "--party", "tobias,maren", "--seed", 1, input=moves).output
    assert "Fate: +0" in output
    assert re.search(r"boost 2 +40% +20% +40%", output)
