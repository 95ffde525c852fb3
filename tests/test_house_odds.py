"""The odds of checks and group conflicts under a ruleset."""

from fractions import Fraction
from random import Random

import pytest
from test_mission_odds import PAIR, pier

from questwright.analysis.attempts import odds_now, odds_on_offer
from questwright.analysis.checks import Asked, CheckOdds, check_range
from questwright.analysis.conflicts import conflict_range
from questwright.analysis.sites import sites
from questwright.analysis.situations.wording import worded
from questwright.runtime import Playthrough

NO_FATE = PAIR.replace("  fate: luck\n", "")
TORCH = 'counter torch "Torch" 0..2 start 2\n'
DARK = "on fate:\n  if not calm: bonus -9\n"

# The ruleset; the cards; Ida's chance on card B, with wit 2; and what it depends on.
HOUSES = {
    "a price that the check reads is paid first": (
        "check costs 2 torch\n  resolve:\n    roll d6: bonus roll + torch",
        "card B: check wit 7",
        "33%",
        (),
    ),
    "a price that it does not read": (
        "check costs 1 torch\n  when torch runs out: end bad\n  resolve:\n    roll d6: bonus roll",
        "card B: check wit 7",
        "33%",
        (),
    ),
    "a price that always runs out": (
        "check costs 2 torch\n  when torch runs out: clear calm",
        f"{DARK}card A: set calm\ncard B: check wit 2",
        "0%",
        (),
    ),
    "a price that runs out in the end": (
        "check costs 1 torch\n  when torch runs out: clear calm",
        f"{DARK}card A: set calm\ncard B: check wit 2",
        "0%–67%",
        ("Torch",),
    ),
    "company": ("sharing: together", "card B: check wit 4", "0%–33%", ("who holds which card",)),
    "company that cannot be shaken off": (
        "sharing: together\n  without: giving",
        "card B:\n  conflict wit 4:\n    pass: end good\n    fail: end bad",
        "33%",
        (),
    ),
    "company on another card": ("sharing: together", "card A: check wit 3\ncard B: set calm", "33%", ()),
    "progress": (
        "resolve:\n    make 1d2 progress\n    if progress == 2: decide success\n    else: decide fail",
        "card B: check wit 2",
        "50%–100%",
        ("the progress made",),
    ),
}


def under(rules, cards):
    return pier(cards, f"{TORCH}ruleset house:\n  {rules}\n", NO_FATE if "resolve" in rules else PAIR)


@pytest.mark.parametrize(("rules", "cards", "chance", "causes"), HOUSES.values(), ids=HOUSES)
def test_a_check_has_the_odds_that_the_house_rules_give_it(rules, cards, chance, causes):
    game = under(rules, cards)
    (site,) = sites(game)
    odds = check_range(game, site, "ida")
    assert (worded(odds, "pass"), odds.depends_on) == (chance, causes)
    bounds = CheckOdds(game, [site], 1).range_of(Asked((site,), "ida")).bounds  # as in a long mission
    assert bounds.covers(odds.least)
    assert bounds.covers(odds.most)


def test_no_bounds_leave_out_the_crystals_that_a_resolve_block_reads():
    game = under("resolve:\n    roll d6: bonus roll + azrak", "card B: check wit 9")
    assert CheckOdds(game, sites(game), 1).range_of(Asked(tuple(sites(game)), "ida")).bounds is None


@pytest.mark.parametrize("the_end", ["end bad", "next_run"])
def test_a_group_conflict_is_lost_when_its_time_runs_out(the_end):
    rules = f"check costs 1 torch\n  when torch runs out: {the_end}"
    fight = "card B:\n  group_conflict:\n    life: 1\n    check wit 3:\n      pass: damage 1\n"
    game = under(
        rules, fight + 'card C:\n  sealed unless false\ncard A:\n  may "Wait" for 1 azrak: lose 1 torch'
    )
    odds = conflict_range(game, sites(game)[0], ["ida", "jon"], boosting=False)
    assert (odds.least["won"], odds.most["won"], odds.depends_on) == (0, Fraction(1, 3), ("Torch",))


@pytest.mark.parametrize("seed", range(4))
def test_no_try_in_random_play_lies_outside_the_bounds(seed):
    rng = Random(seed)
    rules = f"""sharing: {rng.choice(["together", "none"])}
  without: boost, support
  check costs {rng.randint(1, 2)} torch
  when torch runs out: {rng.choice(["set calm", "take lens", "gain 2 torch"])}
  resolve:
    make 1d2 progress
    roll d4: bonus roll + progress + {rng.choice(["torch", "tide", "0"])}
    if calm: bonus -2"""
    game = under(rules, "card B: check wit 8\ncard C:\n  gain 1 torch\n  gain 1 tide")
    checks, site = CheckOdds(game, sites(game), 900), sites(game)[0]
    bounds = {host: checks.range_of(Asked((site,), host)).bounds for host in ("ida", "jon")}
    state, seen = None, set()
    for _ in range(1_500):
        if state is None or state.outcome:
            state = game.start(seed=rng.getrandbits(32))
        move = state.luck() if state.awaits_chance else rng.choice(state.moves())
        state.apply(move)
        if move.verb == "check":
            seen.add((odds := odds_now(state))["fail"])
            assert bounds[move.seat].covers(odds)
    assert len(seen) > 1


@pytest.mark.parametrize("reaction", ["bonus 1d2", 'may "Rest?": set calm\n  else: bonus 1d2'])
def test_the_odds_in_a_game_list_each_boost_where_dice_fall_first(reaction):
    game = pier(f"on check:\n  {reaction}\ncard B: check wit 5")
    state = Playthrough(game.start(), moves=["go pier", "ida: read B"]).state
    chances = {spent: odds["fail"] for _, spent, odds in odds_on_offer(state, ["ida"])}
    assert chances == {f"boost {n}": Fraction(fails, 6) for n, fails in enumerate([5, 3, 1, 0])}
