"""The story map: what it finds, and what is drawn."""

import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from questwright.press.graph.outline import Link, Outline
from questwright.press.graph.unlocks import story_map
from support import ROOT, SHIPPED, TESTS, TIDE_MILL, compiled, run, short_name, with_cast

CAST = (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
THINGS = """
item key
item bar
item gem:
  tags: shiny
item prize
flag open
counter alarm:
  range: 0..3
rule armed(tool):
  require you have tool
routine hand(thing): take thing
routine guarded:
  if open: take prize
card post:
  sealed unless group has key
card omen: take prize
deck omens:
  cards: omen
host eve:
  azrak: 4
  attributes: wit 1, might 1
  interaction guard:
    if open: take prize
"""


@pytest.mark.parametrize(
    ("block", "required", "others"),
    [
        ("take prize", "", ""),
        ("if group has key and open: take prize", "key open", ""),
        ("if group has key or group has bar: take prize", "", "bar key"),
        ("if open and (group has key or azrak > 3): take prize", "open", "key"),
        ("if not open: take prize", "", ""),
        ("if not open: > Shut.\nelse: take prize", "open", ""),
        ("if open: > Open.\nelse: take prize", "", ""),
        ("if not open: > Shut.\nelif not you have key: > Locked.\nelse: take prize", "key open", ""),
        ("if not (not open or not you have key): take prize", "key open", ""),
        ("if open == false: take prize", "", ""),
        ("if open: take prize\nelse: take prize", "", "open"),
        ("if alarm < 2: > Quiet.\nelse: take prize", "", "alarm"),
        ("if group has 2 shiny: take prize", "shiny", ""),
        ("if hall.on_map: take prize", "hall", ""),
        ("sealed unless open\ncheck wit 1:\n  pass: take prize", "open", ""),
        ('may "Pay" for key and bar: take prize', "bar key", ""),
        ('may "Pay" for key: > Paid.\nelse: take prize', "", ""),
        ('choose:\n  option "Pay" for key or bar if open: take prize', "open", "bar key"),
        ("if armed(bar): take prize", "bar", ""),
        ("do hand(prize)", "", ""),
        ("if you have key: do guarded", "key open", ""),
        ("pick one from (prize, gem): take one", "", ""),
        ("if open:\n  draw one from omens", "open", ""),
        ("interact guard", "open", ""),
    ],
)
def test_what_a_gift_needs(block, required, others):
    text = THINGS + "location hall:\n  card B:\n    " + block.replace("\n", "\n    ")
    spots = story_map(with_cast(text).game().bundle)
    (gift,) = [gift for gift in spots["hall"].gifts if gift.thing == "prize"]
    assert gift.card == "B"
    assert sorted(gift.needs.required) == required.split()
    assert sorted((gift.needs.involved - gift.needs.required) & spots.keys()) == others.split()
    assert "eve" not in spots


def test_a_card_has_the_seal_of_its_pattern():
    spots = story_map(with_cast(THINGS + "location hall:\n  card B like post: take prize").game().bundle)
    assert spots["hall"].gifts[0].needs.required == {"key"}


def test_routines_that_double_at_each_step_are_read_once():
    routines = "".join(f"routine r{n}:\n  do r{n + 1}\n  do r{n + 1}\n" for n in range(60))
    text = routines + "routine r60: take prize\nitem prize\nlocation hall:\n  card B: do r0"
    assert [gift.thing for gift in story_map(with_cast(text).bundle)["hall"].gifts] == ["prize"]


def test_the_tutorial(tmp_path, snapshot):
    outline = Outline(story_map(compiled(ROOT / "missions" / "tutorial").bundle), ())
    assert outline.links["plate", "dome"] is Link.LEADS
    assert outline.links["villa", "telegraph_office"] is Link.OPENS
    assert run("graph", "tutorial", "-o", tmp_path / "map.dot", "--budget", 0).exit_code == 0
    assert (tmp_path / "map.dot").read_text(encoding="utf-8") == snapshot


def words_in(svg):
    return [one.text for one in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("path", SHIPPED, ids=short_name)
def test_every_place_of_shipped_content_is_drawn(path, tmp_path):
    assert run("graph", path, "-o", tmp_path / "map.svg", "--budget", 0).exit_code == 0
    words = " ".join(words_in(tmp_path / "map.svg"))
    for thing in compiled(path).game().content.things.values():
        assert thing.kind.name not in ("location", "ending") or thing.label in words


LOCKED_IN = """
item key
location hall:
  card B:
    if group has key: reveal vault
  card C "The niche":
    sealed unless group has key
  card D: end out
location vault:
  card B: take key
ending out:
  result: win
"""


def test_what_the_prover_cannot_reach_is_marked(tmp_path):
    (tmp_path / "a.qw").write_text(CAST + LOCKED_IN)
    result = run("graph", tmp_path / "a.qw", "-o", tmp_path / "map.svg", "--budget", 600, "--format", "json")
    data, words = json.loads(result.output), words_in(tmp_path / "map.svg")
    assert (sorted(data["unreachable"]), data["undecided"]) == (["hall.C", "key", "vault", "vault.B"], [])
    marked = [before for before, word in pairwise(words) if word == "unreachable"]
    assert marked == ["needs key", "The niche", "vault"]


def test_what_is_not_settled_is_called_unknown(tmp_path):
    (tmp_path / "a.qw").write_text(CAST + LOCKED_IN)
    assert "Unknown" in run("graph", tmp_path / "a.qw", "-o", tmp_path / "map.svg", "--budget", 1e-9).output
    assert "unreachable" not in words_in(tmp_path / "map.svg")


def test_a_title_stays_text(tmp_path):
    title = '<b>&amp; \\N \\"]>'
    (tmp_path / "a.qw").write_text(CAST + f'location hall "{title}\x07":\n  card B', encoding="utf-8")
    assert run("graph", tmp_path / "a.qw", "-o", tmp_path / "map.svg").exit_code == 0
    assert '<b>&amp; \\N "]>\ufffd' in words_in(tmp_path / "map.svg")


def test_a_bundle_is_drawn_as_png(tmp_path):
    run("compile", TIDE_MILL, "-o", tmp_path / "a.json")
    assert run("graph", tmp_path / "a.json", "-o", tmp_path / "map.PNG", "--budget", 0).exit_code == 0
    assert (tmp_path / "map.PNG").read_bytes().startswith(b"\x89PNG")


def test_wrong_calls_write_nothing(tmp_path):
    (tmp_path / "a.qw").touch()
    assert run("graph", "tutorial", "-o", tmp_path / "map.pdf").exit_code == 2
    assert run("graph", tmp_path / "a.qw", "-o", tmp_path / "map.svg").exit_code == 2
    assert [file.name for file in tmp_path.iterdir()] == ["a.qw"]


def test_a_map_past_the_limit_is_refused_as_a_picture(tmp_path):
    places = "".join(f"location p{n}:\n  card B\n" for n in range(400))
    (tmp_path / "a.qw").write_text(CAST + "location hall:\n  card B\n" + places)
    assert "a picture may have 300" in run("graph", tmp_path / "a.qw", "-o", tmp_path / "map.svg").output
    assert run("graph", tmp_path / "a.qw", "-o", tmp_path / "map.dot", "--budget", 0).exit_code == 0
