"""What cards, options and offers with dice come to, against icepool and by hand."""

import json
from fractions import Fraction
from random import Random

import icepool
import pytest

from questwright.analysis.gambles.odds import Allowance, Gambles
from questwright.compiler import compile_text
from support import run

SMALL = Allowance(1_500, 60_000, 3_000)
MISSION = """\
mission m:
  hosts: ida, jon
  attributes: might
  fate: luck
  map: hall
deck luck: cards: 0
host ida:
  azrak: 4
  attributes: might {might}
host jon:
  azrak: 4
  attributes: might {jon}
ending home: result: win
ending dead: result: loss
location hall:
  card C: may "Go home?": end home
"""


def mission(text, might=2, jon=None):
    return MISSION.format(might=might, jon=jon or might) + text


def odds_of(text, allowance=SMALL):
    gambles = Gambles(compile_text(text).game())
    return list(gambles.odds(gambles.every, allowance))


def by_name(figures):
    return {amount.name: values for amount, values in figures.amounts.items()}


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


def first_ends(play):
    """The joint chances of what is left of the foe and of life."""
    first, ends = play.situations[0], {}
    for result, chance in first.results.items():
        changes = {amount.name: value for amount, value in result.amounts}
        end = tuple(first.given[name] + changes.get(name, 0) for name in ("foe", "life"))
        ends[end] = ends.get(end, 0) + chance
    return ends


def fought(foe, life, one_round):
    def step(foe, life):
        return (foe, life) if 0 in (foe, life) else one_round(foe, life)

    return chances(icepool.Die([(foe, life)]).map(step, star=True, repeat="inf"))


def fight(foe, life, lines, might=2):
    return mission(
        f"  card B:\n    repeat until foe == 0 or life == 0:\n{lines}"
        "    if foe == 0: end home\n    end dead\n"
        f"counter foe 0..9 start {foe}\ncounter life 0..9 start {life} per player\n",
        might,
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_fight_with_a_pool_agrees_with_icepool_with_and_without_rerolls(seed):
    rng = Random(seed)
    foe, life, pool, armour = rng.randint(2, 6), rng.randint(1, 4), rng.randint(1, 3), rng.randint(0, 1)
    kinds = {"blank": (0, 0), "hit": (1, 0), "hit + hit": (2, 0), "bite": (0, 1), "hit + bite": (1, 1)}
    faces = ["blank", "hit", "bite", *rng.choices(list(kinds), k=rng.randint(1, 3))]
    lines = "      roll might bone:\n        reroll blank\n        lose hit foe\n"
    lines += f"        if bite > {armour}: lose bite - {armour} life\n"
    (odds,) = odds_of(fight(foe, life, lines, pool) + f"die bone: faces: {', '.join(faces)}\n")
    die = icepool.Die([icepool.Vector(kinds[face]) for face in faces])
    for play, one in zip(odds.plays, [die, die.reroll([icepool.Vector((0, 0))], depth=1)], strict=True):
        expected = fought(
            foe,
            life,
            lambda foe, life, one=one: (pool @ one).map(
                lambda hit, bite: (max(0, foe - hit), max(0, life - max(0, bite - armour))), star=True
            ),
        )
        assert first_ends(play) == expected
        won = sum(chance for (left, _), chance in expected.items() if not left)
        assert play.situations[0].figures.events["the game is won: `home`"] == won


@pytest.mark.parametrize("seed", range(6))
def test_a_duel_in_which_the_foe_can_heal_agrees_with_icepool(seed):
    rng = Random(seed)
    foe, life, might, skill = rng.randint(2, 6), rng.randint(2, 5), rng.randint(1, 4), rng.randint(7, 11)
    lines = (
        f"      roll 3d6 keep highest 2 as mine:\n        if mine + might > 1d4 + {skill}: lose 1d2 foe\n"
        "        elif mine < 6: gain 1 foe\n        else: lose 1 life\n"
    )

    def outcome(foe, life, mine, theirs, harm):
        if mine + might > theirs + skill:
            return max(0, foe - harm), life
        return (min(9, foe + 1), life) if mine < 6 else (foe, life - 1)

    dice = icepool.d6.highest(3, 2), icepool.d4, icepool.d2
    (odds,) = odds_of(fight(foe, life, lines, might))
    assert first_ends(odds.plays[0]) == fought(foe, life, lambda *both: icepool.map(outcome, *both, *dice))


def test_only_situations_that_a_game_comes_to_count():
    """The card is sealed without the key, and the ward can be had only instead of it."""
    text = mission(
        "  card B:\n    sealed unless group has key\n"
        "    if 1d6 + might + 3 * you.ward + you.key > 5: end home\n    end dead\n"
        '  card D:\n    once:\n      choose:\n        option "Key": take key\n'
        '        option "Ward": take ward\n'
        "item key\nitem ward\n",
        might=1,
        jon=2,
    )
    ((play,),) = [one.plays for one in odds_of(text, Allowance(30_000, 1_000, 9_000))]
    won = {
        (one.you, one.given["key"]): one.figures.events["the game is won: `home`"] for one in play.situations
    }
    assert won == {
        ("ida", 0): Fraction(2, 6),
        ("ida", 1): Fraction(3, 6),
        ("jon", 0): Fraction(3, 6),
        ("jon", 1): Fraction(4, 6),
    }
    assert play.is_complete
    assert play.depends_on == ("key", "who rolls")


def test_dice_that_no_game_rolls():
    (odds,) = odds_of(mission("  card B:\n    if false: lose 1d6 azrak\n"), Allowance(9_000, 1_000, 1_000))
    assert odds.is_never_met


def test_dice_that_only_one_who_has_lost_control_rolls():
    text = '  card B:\n    lose 9 azrak\n    may "Crawl?":\n      if not you.present: gain 1d2 gold\n'
    (odds,) = odds_of(mission(text + "counter gold 0..2\n"))
    assert by_name(odds.plays[0].situations[0].figures)["gold"] == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_each_option_counts_by_itself_and_ends_at_the_next_choice():
    text = mission(
        '  card B:\n    choose:\n      option "Dig":\n        once: gain 1d2 gold\n'
        '        may "Go on?": end dead\n      option "Leave"\ncounter gold 0..2\n'
    )
    (odds,) = odds_of(text)
    figures = odds.plays[0].situations[0].figures
    assert (odds.gamble.title, odds.has_choices) == ('hall.B › option "Dig"', False)
    assert by_name(figures) == {"gold": {1: Fraction(1, 2), 2: Fraction(1, 2)}}


def test_a_choice_within_the_loop_is_played_each_way():
    lines = (
        '      choose:\n        option "Parry"\n        option "Strike":\n'
        "          if 1d2 == 1: lose 1 foe\n          else: lose 1 life\n"
    )
    whole, _ = odds_of(fight(1, 2, lines))
    plain, striking = (play.situations[0].figures.events for play in whole.plays)
    assert plain == {"it never ends": 1}
    assert (whole.plays[1].play, striking["the game is won: `home`"]) == ("pick “Strike”", Fraction(3, 4))


def test_the_ways_in_which_it_can_end():
    text = mission(
        "  card B:\n    choose at random:\n      option: next_run\n      option: remove you\n"
        "      option: gain 1 / gold gold\n      option weight 2: lose 9 azrak\n"
        "      option: travel attic\ncounter gold 0..2\nlocation attic:\n  card B: end home\n"
    )
    (odds,) = odds_of(text)
    assert {event: 6 * chance for event, chance in odds.plays[0].situations[0].figures.events.items()} == {
        "the run ends": 1,
        "you are removed": 3,
        "play stops with an error at main.qw:21": 1,
        "the way leads to `attic`": 1,
    }


def test_what_is_too_large_is_unknown():
    (odds,) = odds_of(
        fight(9, 9, "      lose 1d2 - 1 foe\n      lose 1d2 - 1 life\n"), Allowance(500, 50, 50)
    )
    assert [play.situations for play in odds.plays] == [[]]


BOOK = """\
gamebook b:
  set skill to 1d2
character ivy
counter skill "Skill" 0..2
counter foe "Foe" 0..2
counter stamina "Stamina" 0..2 start 2
routine fight(after):
  set foe to 2
  repeat until foe == 0:
    if 1d4 <= skill: lose 1 foe
    else: lose 1 stamina
    if stamina == 0: end dead
  go after
scene cave: do fight(sun)
scene sun: end home
ending home: result: win
ending dead: result: loss
"""


def test_the_command(tmp_path, snapshot):
    (book := tmp_path / "book.qw").write_text(BOOK, "utf-8")
    lines = '      may "Pray?" for 1 magic: lose 1 foe\n      lose 1d2 life\n      lose 1d2 foe\n'
    (path := tmp_path / "m.qw").write_text(fight(3, 3, lines), "utf-8")
    assert run("odds", path).stdout + run("odds", book, "--dice", "cave").stdout == snapshot
    (cave,) = json.loads(run("odds", book, "--dice", "cave", "--format", "json").stdout)["dice"]
    assert cave["plays"][0]["range"]["events"]["go to `sun`"] == ["5/32", "1/2"]
    assert sum(Fraction(one["chance"]) for one in cave["plays"][0]["situations"][0]["results"]) == 1
    assert "Did you mean `cave`?" in run("odds", book, "--dice", "cove").output


def test_a_fight_is_first_met_with_usual_scores_and_not_the_lowest(tmp_path):
    assert run("new", tmp_path / "book", "--kind", "gamebook").exit_code == 0
    assert "with Skill 9 and Stamina 13." in run("odds", tmp_path / "book", "--dice").output
