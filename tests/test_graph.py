"""The story map: what it finds, and what is drawn."""

import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from questwright.press.graph.outline import EdgeKind, StoryMap
from questwright.press.graph.remarks import remarks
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
routine unless_so(condition):
  if not condition: take prize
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


def said(text):
    """What the map says under the row in which the hall gives the prize."""
    outline = StoryMap(story_map(with_cast(text).game()), ())
    (row,) = [row for row in outline.boxes["hall"] if "prize" in row.things]
    assert row.card == "B"
    assert "eve" not in outline.boxes
    return "; ".join(f"{remark.value} {labels}" for remark, labels in remarks(outline.spots, row).items())


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ("take prize", ""),
        ("if group has key and open: take prize", "needs key · open"),
        ("if group has key or group has bar: take prize", "helped by bar · key"),
        ("if open and (group has key or azrak > 3): take prize", "needs open; helped by key"),
        ("if not open: take prize", "prevented by open"),
        ("if not open: > Shut.\nelse: take prize", "needs open"),
        ("if open: > Open.\nelse: take prize", "prevented by open"),
        ("if not open: > Shut.\nelif not you have key: > Locked.\nelse: take prize", "needs key · open"),
        ("if not (not open or not you have key): take prize", "needs key · open"),
        ("if open == false: take prize", "prevented by open"),
        ("if open: take prize\nelse: take prize", ""),
        ("if not open or you have key: take prize", "helped by key; may be prevented by open"),
        ("if open == (you have key): take prize", "depends on key · open"),
        ("if you are eve and not open: take key\nelif not you are eve: take prize", ""),
        ("if alarm > 0 and not open: take key\nelif not open: take prize", "prevented by alarm ≥ 1 · open"),
        ("if alarm < 2: > Quiet.\nelse: take prize", "needs alarm ≥ 2"),
        ("if alarm == 0: take prize", "prevented by alarm ≥ 1"),
        ("if alarm == 3: take prize", "needs alarm ≥ 3"),
        ("if 2 > alarm: take prize", "prevented by alarm ≥ 2"),
        ("if alarm in 1..2: take prize", "needs alarm ≥ 1; prevented by alarm ≥ 3"),
        ("if alarm < you.shiny: take prize", "helped by any shiny; may be prevented by alarm"),
        ("if you.key == 0: take prize", "prevented by key"),
        ("if sum(party.key) < 1: take prize", "prevented by key"),
        ("if key not in you.items: take prize", "prevented by key"),
        ("if all one in party: not one has key:\n  take prize", "prevented by key"),
        ("if count(party where key > 0) == 0: take prize", "may be prevented by key"),
        ("if count(you.items where shiny in tags) == 0: take prize", "may be prevented by any shiny"),
        ("if group has key and not you have key: take prize", "depends on key"),
        ("if not you have prize: take prize", ""),
        (
            "if not open:\n  set open\n  if open or you have key: take prize",
            "helped by key; prevented by open",
        ),
        ("if group has 2 shiny: take prize", "needs 2 × shiny"),
        ("if hall.on_map: take prize", "needs hall"),
        ("sealed unless open\ncheck wit 1:\n  pass: take prize", "needs open"),
        ("sealed unless not open\ntake prize", "prevented by open"),
        ('may "Pay" for key and bar: take prize', "needs bar · key"),
        ('may "Pay" for key: > Paid.\nelse: take prize', ""),
        ("if open: take prize\ncheck wit 1:\n  pass: take prize", "helped by open"),
        ('choose:\n  option "Pay" for key or bar if open: take prize', "needs open; helped by bar · key"),
        (
            'if open:\n  may "Go?": take prize\nelif you have key:\n  may "Go?": take prize',
            "helped by key · open",
        ),
        ("if armed(bar): take prize", "needs bar"),
        ("if not armed(bar): take prize", "prevented by bar"),
        ("do hand(prize)", ""),
        ("do unless_so(armed(key))", "prevented by key"),
        ("do unless_so(not open)", "needs open"),
        ("if you have key: do guarded", "needs key · open"),
        ("pick one from (prize, gem): take one", ""),
        ("pick one from (prize, gem):\n  if one != gem: take prize", ""),
        ("if open:\n  draw one from omens", "needs open"),
        ("interact guard", "needs open"),
        (
            'ask "Word?":\n  clue: shiny, hall.B\n  answer "x": take prize',
            "clues: hall › card B · every shiny",
        ),
        ('ask "Word?":\n  clue: key\n  answer "x": take gem\n  wrong: take prize', ""),
    ],
)
def test_what_is_said_of_a_gift(block, words):
    assert said(THINGS + "location hall:\n  card B:\n    " + block.replace("\n", "\n    ")) == words


def test_a_card_has_the_seal_of_its_pattern():
    assert said(THINGS + "location hall:\n  card B like post: take prize") == "needs key"


def test_no_line_leads_from_what_only_prevents():
    text = "item curse\nitem prize\nlocation crypt:\n  card B: take curse\nlocation hall:\n  card B:\n"
    for condition, is_linked in ("you have curse", True), ("not you have curse", False):
        outline = StoryMap(story_map(with_cast(f"{text}    if {condition}: take prize").game()), ())
        assert (("crypt", "hall") in outline.links) is is_linked


def test_routines_that_double_at_each_step_are_read_once():
    routines = "".join(f"routine r{n}(x):\n  do r{n + 1}(x + x)\n  do r{n + 1}(x + 1)\n" for n in range(40))
    text = (
        routines + "routine r40(x):\n  if x > 3: take prize\nitem prize\nlocation hall:\n  card B: do r0(1)"
    )
    assert [gift.thing for gift in story_map(with_cast(text).game())["hall"].gifts] == ["prize"]


def test_the_tutorial(tmp_path, snapshot):
    outline = StoryMap(story_map(compiled(ROOT / "missions" / "tutorial").game()), ())
    assert outline.links["plate", "dome"] is EdgeKind.LEADS
    assert outline.links["villa", "telegraph_office"] is EdgeKind.OPENS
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
    assert marked == ["needs key", "C: The niche", "vault"]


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
