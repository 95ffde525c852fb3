"""`prove`, `graph` and the chance of a win, for scenes and gamebooks."""

import json
import re
from fractions import Fraction

import icepool
import pytest
from oracle.comparing import SAME
from oracle.stories import compare_story, story_of

from questwright.analysis import WinChance, proving, win_chance
from questwright.benchmarks.content.gamebooks import gamebook
from questwright.compiler import compile_text
from questwright.runtime import view
from questwright.runtime.scenes.actions import CallForAction
from support import TESTS, game_of, run

STORIES = sorted((TESTS / "stories").glob("*.qw"))
ENDINGS = "ending home:\n  result: win\nending lost:\n  result: loss\n"
DUEL = f"""
gamebook duel:
  set skill to 1d6 + 6
  set stamina to 2d6 + 2
character ivy
counter skill 0..12
counter stamina 0..14
counter foe 0..9 start 9
scene ring:
  repeat until foe == 0:
    roll 2d6 + skill - 9 as mine:
      roll 2d6 as its:
        if mine > its: lose 2 foe
        elif mine < its: lose 2 stamina
    if stamina == 0: end lost
  end home
{ENDINGS}"""


def as_json(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


def verdicts(proof):
    return [proof.winnable.verdict, proof.softlock.verdict, proof.stops.verdict]


@pytest.mark.parametrize("path", STORIES, ids=lambda path: path.stem)
def test_a_story_has_its_verdicts_its_faults_and_its_chance(path, snapshot):
    text = path.read_text(encoding="utf-8")
    truth, chance = re.match(r"# truth: ([a-z ]+)(?:; chance (.*))?", text).groups()
    proof = proving.prove(game_of(path), megabytes=200)
    assert verdicts(proof) == truth.split()
    if chance:
        assert win_chance(game_of(path)).exact == Fraction(chance)
    for replay in filter(None, {one.replay for one in (proof.winnable, *proof.findings)}):
        assert not compile_text(f"{text}\n{replay}").game().run_tests()[0].failure
    told = [f"{one.code}, line {one.place.line}: {one.message} ({one.hint})" for one in proof.findings]
    assert "\n".join([*told, proof.winnable.reason]).strip() == snapshot


@pytest.mark.parametrize("seed", range(6))
def test_the_oracle_agrees(seed):
    assert [one for one in compare_story(*story_of(seed)) if one.agreement != SAME] == []


def test_a_dice_fight_has_the_odds_that_icepool_gives():
    def blow(skill, stamina, foe):
        if stamina <= 0 or foe <= 0:
            return skill, stamina, foe
        lead = 2 @ icepool.d6 + skill - 9 - 2 @ icepool.d6
        return lead.map(lambda by: (skill, stamina - 2 * (by < 0), foe - 2 * (by > 0)))

    start = icepool.Die([icepool.tupleize(icepool.d6 + 6, 2 @ icepool.d6 + 2, 9)])
    won = start.map(blow, repeat="inf").map(lambda skill, stamina, foe: stamina > 0)
    assert win_chance(compile_text(DUEL).game()).exact == won.probability(True)


def test_a_book_too_large_to_list_is_exact_and_with_little_memory_lies_between_its_bounds():
    game = compile_text(gamebook("forks", 60, seed=1)).game()
    exact, bounded = win_chance(game).exact, win_chance(game, megabytes=10)
    assert bounded.exact is None and "`stamina`" in bounded.reason
    assert 0.3 < bounded.at_least <= exact <= bounded.at_most < 0.9


def test_a_fault_deep_in_a_long_book_is_found_at_its_line():
    text = gamebook("hubs", 100, seed=2)
    trap = "  if luck == 0 and gold > 6 and not knows3:\n    repeat until gold == 0:\n      free_play\n"
    text = text.replace("scene s90:\n", f"scene s90:\n{trap}")
    proof = proving.prove(compile_text(text).game())
    assert verdicts(proof) == ["yes", "yes", "no"]
    assert "`s89`" in proof.findings[0].message and "`knows3`" in proof.findings[0].hint
    assert not compile_text(f"{text}\n{proof.softlock.replay}").game().run_tests()[0].failure


def test_a_limit_on_what_is_carried_is_followed_item_by_item():
    offers = "".join(f'  if count(you.items) < 2:\n    may "Take {one}": take t{one}\n' for one in range(20))
    items = "".join(f"item t{one}\n" for one in range(20))
    last = "  pick one from you.items: remove one\n  if count(you.items) > 1: end home\n  end lost\n"
    proof = proving.prove(compile_text(f"character ivy\nscene shop:\n{offers}{last}{items}{ENDINGS}").game())
    assert verdicts(proof) == ["no", "no", "no"] and proof.unreachable == ("home",)


def test_a_second_look_at_a_scene_never_stops_play():
    text = "character ivy\ncounter crew 0..1 start 1\n"
    text += "scene deck:\n  > {12 / crew} each.\n  lose 1 crew\n  free_play\n"
    game = compile_text(text).game()
    assert view(game.start(), "ivy").choices and proving.prove(game).stops.verdict == "no"


def test_a_changed_rule_changes_the_proof(monkeypatch):
    text = f"character ivy\nscene wall:\n  action physical:\n    pass: end home\n  end lost\n{ENDINGS}"
    assert win_chance(compile_text(text).game()).exact == Fraction(1, 2)
    monkeypatch.setattr(
        CallForAction, "__post_init__", lambda self: vars(self).update(blocks={}, _challenge=None)
    )
    assert win_chance(compile_text(text).game()).exact == 0
    assert proving.prove(compile_text(text).game()).winnable.verdict == "no"


def test_the_shipped_scenes_are_proved_with_the_json_of_a_mission():
    mission = as_json("prove", TESTS / "examples" / "tide_mill.qw", "--budget", "0")
    for arguments in (["night_post"], ["glass_orchard", "--party", "sunniva,tam"]):
        proof = as_json("prove", *arguments)
        assert proof.keys() == mission.keys() and proof["parties"][0].keys() == mission["parties"][0].keys()
        assert [proof[key] for key in ("winnable", "softlock", "stops", "undecided")] == [
            "yes",
            "no",
            "no",
            [],
        ]
        assert proof["replays"]["win"].startswith("test ")


def test_a_scene_that_nothing_leads_to_is_unreachable_unless_a_start_is_named(tmp_path):
    path = tmp_path / "two.qw"
    path.write_text(
        f"character ivy\nscene aside: end lost\nscene porch: go hall\nscene hall: end home\n{ENDINGS}"
    )
    assert as_json("prove", path)["unreachable"] == ["aside", "lost"]
    assert as_json("prove", path, "--start", "porch")["unreachable"] == []
    assert as_json("prove", path, "--start", "aside")["winnable"] == "no"


def test_too_many_characters_need_a_party(tmp_path):
    path = tmp_path / "crowd.qw"
    path.write_text("".join(f"character c{one}\n" for one in range(7)) + "scene hall: free_play\n")
    assert "Name one with `prove --party`" in run("prove", path).output
    assert run("prove", path, "--party", "c6,c0").exit_code == 0


def test_odds_says_what_is_exact_and_what_is_a_bound(snapshot):
    assert run("odds", TESTS / "stories" / "unseen_order.qw", "--win").output == snapshot(name="exact")
    assert as_json("odds", TESTS / "stories" / "random_walk.qw")["win"]["chance"] == "2/5"
    found = as_json("odds", "night_post", "--budget", "0")["win"]
    assert (found["exact"], found["chance"], found["at_least"], found["at_most"]) == (False, None, 0, 1)
    assert "budget" in found["reason"]


def test_bounds_that_agree_are_shown_as_one_figure(monkeypatch):
    close = WinChance("a", ("ivy",), 0.75624955131, 0.75624955133, reason="it is large")
    monkeypatch.setattr("questwright.analysis.scenes.odds.chance.win_chance", lambda *_, **limits: close)
    said = run("odds", "night_post").stdout
    assert "best play: 75.62%\nIt lies between 75.6249550% and 75.6249552%. There is no fraction" in said


def test_the_map_has_each_choice_and_marks_what_is_out_of_reach(tmp_path, snapshot):
    found = as_json("graph", TESTS / "stories" / "spent_fare.qw", "-o", tmp_path / "map.dot")
    assert found["unreachable"] == ['quay "Swim"', "lost"]
    assert (tmp_path / "map.dot").read_text(encoding="utf-8") == snapshot


def test_a_story_that_needs_two_says_who_cannot_win_and_who_can(tmp_path):
    text = "character ann\ncharacter bo\nscene gate:\n  if count(others) > 0: end home\n  end lost\n"
    (path := tmp_path / "s.qw").write_text(text + ENDINGS, "utf-8")
    said = " ".join(run("prove", path).output.split())
    assert "This is so for ann alone and bo alone. It can be won by ann + bo." in said
