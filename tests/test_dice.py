"""The odds of dice, against icepool; and the limits of dice and loops."""

import re
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from test_mission_odds import PAIR, pier

from questwright.compiler import compile_text
from questwright.dsl.formatter import format_source
from questwright.runtime import ContentError, Playthrough

FRAME = """
character ivy
counter n -999..999
die fudge: faces: -1, 0, +1
die loaded: faces: 3 x 1, 2, 2 x 7
die fight: faces: blank, 2 x hit, hit + hit, 2 x skull
scene table:
"""
FIGHT = icepool.Die([icepool.Vector(face) for face in [(0, 0), (1, 0), (1, 0), (2, 0), (0, 1), (0, 1)]])
d = icepool.d


def started(*lines, seed=0):
    return compile_text(FRAME + "".join(f"  {line}\n" for line in lines)).game().start(seed=seed)


def odds_of_n(state):
    """Every offer is taken."""
    odds, pending = Counter(), [(state, Fraction(1))]
    while pending:
        state, chance = pending.pop()
        if state.outcome:
            odds[state.content.things["n"].read(state, 0)] += chance
            continue
        moves = state.chances() if state.awaits_chance else [(state.moves()[0], 1)]
        for move, weight in moves:
            (after := state.copy()).apply(move)
            pending.append((after, chance * Fraction(weight, sum(weight for _, weight in moves))))
    return odds


@pytest.mark.parametrize(
    ("lines", "die"),
    [
        (["set n to 2d6"], 2 @ d(6)),
        (["set n to 30d6"], 30 @ d(6)),
        (["set n to max(d6, d8) - 2d4"], icepool.highest(d(6), d(8)) - 2 @ d(4)),
        (["roll 1d4 d6 + 2: set n to roll"], d(4) @ d(6) + 2),
        (["roll 4 fudge: set n to roll"], 4 @ (d(3) - 2)),
        (["roll 2d6 best of 3: set n to roll"], (2 @ d(6)).highest(3)),
        (["roll 4d6 keep highest 3: set n to roll"], d(6).highest(4, 3)),
        (["roll 30d20 keep lowest 2 plus 1: set n to roll"], d(20).lowest(30, 2) + 1),
        (["roll 5 fudge keep highest 2: set n to roll"], (d(3) - 2).highest(5, 2)),
        (["roll 4 loaded keep lowest 3: set n to roll"], icepool.Die([1, 1, 1, 2, 7, 7]).lowest(4, 3)),
        (["roll 2d4 keep highest 3: set n to roll"], 2 @ d(4)),
        (["roll 3d4 keep lowest 2 best of 2: set n to roll"], d(4).lowest(3, 2).highest(2)),
        (
            ["repeat 3 times:", "  if d2 == 1: stop repeating", "  gain 1 n"],
            icepool.Die([0, 0, 0, 0, 1, 1, 2, 3]),
        ),
        (
            ["roll 7 fight: set n to 10 * hit + skull"],
            (7 @ FIGHT).map(lambda one: 10 * one[0] + one[1], star=False),
        ),
        (
            ["roll 3 fight:", "  reroll blank", "  set n to hit"],
            3 @ FIGHT.reroll([icepool.Vector((0, 0))], depth=1).marginals[0],
        ),
        (["repeat until 1d2 + n > 2 + n / 2 or n == 3: gain 1 n"], icepool.Die([1, 1, 2, 3])),
        (["repeat 1d3 times: gain 1d4 n"], d(3) @ d(4)),
        (
            ["repeat until n > 5: gain 1d4 n"],
            icepool.Die([0]).map(lambda n: n if n > 5 else n + d(4), repeat=6),
        ),
        (
            ["choose at random:", "  option weight 3: gain 1 n", "  option if n > 0: gain 2 n", "  option"],
            icepool.Die([1, 1, 1, 0]),
        ),
        (["pick one from (1, 2, 2) at random: set n to one"], icepool.Die([1, 2, 2])),
    ],
)
def test_the_odds_are_those_of_icepool(lines, die):
    assert odds_of_n(started(*lines)) == {one: Fraction(ways, die.denominator()) for one, ways in die.items()}


def test_a_pool_is_one_draw_over_its_distinct_results():
    state = started("set n to 100d6")
    assert len(state.moves()) == 501
    state.apply(state.luck())
    assert state.outcome


def test_a_test_can_give_each_die_of_which_some_are_kept():
    game = Playthrough(started("roll 4d6 keep highest 3: set n to roll"), moves=["chance: 2, 6, 1, 5"])
    assert "ivy rolls 4d6, keeps the highest 3 and gets 13." in [event.text for event in game.events()]


def test_the_seed_follows_the_weights():
    state, fallen = started("set n to 2d6"), Counter()
    for state.seed in range(3600):
        fallen[state.luck().arguments[0]] += 1
    assert all(abs(fallen[total] - 100 * (6 - abs(total - 7))) < 70 for total in range(2, 13))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roll n + 101 d6: gain 1 n", "a roll may have 100 dice, not 101"),
        ("set n to 100d100", "over 2,000 results"),
        ("roll 90 fight: gain 1 n", "over 2,000 results"),
        ("repeat until n < 0: gain 1 n", "goes round and round"),
        ("repeat until n < 0: gain 1d6 n", "goes round and round"),
        ("repeat 999999999 times: gain 1 n", "goes round and round"),
        ("for each i in 1..999999999: gain 1 n", "goes round and round"),
    ],
)
def test_what_cannot_end_is_an_error_at_its_line(line, message):
    with pytest.raises(ContentError, match=message) as error:
        Playthrough(started(line))
    assert error.value.place.line == FRAME.count("\n") + 1


def test_dice_stay_whole_when_formatted():
    assert format_source("scene a:\n  set n to 2d6+1d4\n") == "scene a:\n  set n to 2d6 + 1d4\n"


def test_dice_in_a_secret_text_are_secret_and_others_fall_in_the_open():
    cast = PAIR.replace("  attributes: wit 2\n", "  attributes: wit 2\n  flashback: gain 1d4 tide\n")
    game = pier("card B: flashback\ncard C: gain 1d6 tide", cast=cast)
    moves = ["go pier", "ida: read B", "jon: read C", "chance: 3", "chance: 5"]
    events = Playthrough(game.start(), moves=moves).events()
    told = {(event.text, event.secrecy.name) for event in events if re.search("rolls|chance", event.text)}
    assert {text for text, secrecy in told if secrecy == "PUBLIC"} == {"jon rolls 5."}
    assert ("ida rolls 3.", "SECRET") in told
