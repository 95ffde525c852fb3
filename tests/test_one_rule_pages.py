"""Change one rule of the missions in the runtime, and the page, the terminal and the printed rules follow."""

import re
from html import unescape

import pytest
from pages_support import pages_of, table_for

from questwright.compiler import compile_text
from questwright.press.cards import packed
from questwright.runtime import Game
from questwright.runtime.kernel.actions import because
from questwright.runtime.kernel.probing import always_refuses
from questwright.runtime.kernel.text import unstyled
from questwright.runtime.missions import agents, conflicts, exploring, transition
from questwright.runtime.missions.checks import TakeCheck
from questwright.runtime.missions.trading import Give
from questwright.runtime.missions.travel import Go
from questwright.runtime.missions.updates import StandardUpdate
from questwright.table.seating import Link
from support import run

MISSION = """
mission ferry:
  hosts: ida, jon
  attributes: wit
  fate: luck
  map: pier
deck luck:
  cards: 0
host ida:
  azrak: 8
  attributes: wit 1
host jon:
  azrak: 8
  attributes: wit 1
item rope
location pier:
  card B:
    take rope
    check wit 1:
      pass: end across
  card C:
    > Gulls.
  card D:
    group_conflict:
      life: 1
      check wit 1:
        pass: damage 1
ending across:
  result: win
"""
AT_THE_CHECK = ("go pier", "ida: read B", "jon: read C")
STANDING_BY = (*AT_THE_CHECK, "ida: wait")
IN_A_FIGHT = (*STANDING_BY, "jon: explore D")
BETWEEN_LOCATIONS = (*STANDING_BY, "jon: wait", "leave")


def paper(language="en"):
    box = packed(Game(compile_text(MISSION).bundle | {"language": language}))
    blocks = [inner for chapter in box.chapters for block in chapter.blocks for inner in block.walk()]
    footers = [piece.front.footer for stack in box.stacks for piece in stack.pieces]
    return " ".join(map(unstyled, [*(block.text for block in blocks), *footers]))


@pytest.fixture
def page(tmp_path):
    def page(moves):
        table = table_for(compile_text(MISSION).game(), tmp_path, *moves, players=2)
        html = pages_of(table).parts(Link("player", table.seating.holders[0]), [])["moves"]
        assert "<button" in html
        return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())

    return page


@pytest.fixture
def terminal(tmp_path):
    (tmp_path / "m.qw").write_text(MISSION)
    return lambda moves: run("play", tmp_path / "m.qw", input="\n".join([*moves, "help", ""])).output


def bar_giving(monkeypatch):
    monkeypatch.setattr(Give, "bar", lambda *_: because("Nothing changes hands."))


def take_giving_off_the_menus(monkeypatch):
    for menu in (exploring.ACTION_STEP, transition.TRANSITION, conflicts.GROUP_TURN):
        monkeypatch.setattr(
            menu, "actions", {verb: one for verb, one in menu.actions.items() if verb != "give"}
        )


@pytest.mark.parametrize("switch_off", [bar_giving, take_giving_off_the_menus])
def test_without_giving_nothing_speaks_of_it(switch_off, page, terminal, monkeypatch):
    def mentions():
        pages = [page(moves) for moves in (STANDING_BY, IN_A_FIGHT, BETWEEN_LOCATIONS)]
        texts = [paper(), terminal(BETWEEN_LOCATIONS), *pages]
        return [bool(re.search(r"(?i)\b(give(?! up)|trade)\b", text)) for text in texts]

    assert all(mentions())
    switch_off(monkeypatch)
    assert not any(mentions())
    assert not re.search("Geben|tausch", paper("de"))


def test_a_check_costs_two(page, terminal, monkeypatch):
    monkeypatch.setattr(TakeCheck, "price", 2)
    assert "Check (2 azrak): try" in paper() and "Pay 2 azrak. Start from your attribute." in paper()
    assert "Payez 2 azrak." in paper("fr")
    assert "wit 1 against 1 (2 azrak)" in page(AT_THE_CHECK)
    assert "wit 1 against 1 (2 azrak)" in terminal(AT_THE_CHECK)


def test_the_page_gives_the_price_of_giving_as_it_is_now(page, monkeypatch):
    monkeypatch.setattr(exploring.GiveOnAVisit, "price", 3)
    shown = [re.findall(r"Give something( \(.*?\))?", page(moves)) for moves in (STANDING_BY, IN_A_FIGHT)]
    assert shown == [[" (3 azrak)"], [""]]


def test_no_price_is_written_into_the_printed_rules(monkeypatch):
    actions = (Go, TakeCheck, exploring.Explore, exploring.GiveOnAVisit, StandardUpdate)
    for price, action in enumerate(actions, 2):
        monkeypatch.setattr(action, "price", price)
    for language in ("en", "de", "fr"):
        assert set(re.findall(r"(?i)\b(\d) azrak", paper(language))) - {"8"} == set("23456")
    for action in actions:
        monkeypatch.setattr(action, "price", 0)
    assert "Explore (free)" in paper() and not re.search("Pay 0|leaves a crystal|A captain with", paper())


def test_the_printed_rules_read_the_allowances(monkeypatch):
    assert "explore once for free" in paper()
    for hosts, allowance in agents.ALLOWANCES.items():
        monkeypatch.setitem(agents.ALLOWANCES, hosts, allowance._replace(magic=70 + hosts, free_explorers=0))
    assert "explore once for free" not in paper() and "2 72 2 3 0" in paper()


@pytest.mark.parametrize(
    ("guard", "is_certain"),
    [
        (lambda state: "no", True),
        (lambda state: "busy" if state.values[0] else state.labels[0] + "no", True),
        (lambda state: "busy" if state.values[0] else None, False),
        (lambda state: None if state.values[0] and not state.values[1] else "no", False),
        (lambda state: None if state.values[0] == 2 else "no", False),
        (lambda state: None if state.values[0] != 2 else "no", False),
        (lambda state: None if state.values[0] > 2 else "no", False),
        (lambda state: None if state.outcome else "no", False),
    ],
)
def test_a_move_leaves_the_rules_only_if_its_guard_can_never_hold(guard, is_certain):
    assert always_refuses(guard) == is_certain
