"""The prover against the oracle, on a few seeds; and the oracle and its generator themselves."""

from collections import defaultdict

import pytest
from oracle.cases import case_of, truth_of
from oracle.comparing import SAME, compare
from oracle.expressions import VALUES
from oracle.instructions import INSTRUCTIONS
from oracle.writing import small_mission

from questwright.analysis.proving import prove
from questwright.compiler import compile_text
from questwright.runtime.common.pictures import FOR_SHOW
from questwright.runtime.common.pins import PIN
from questwright.runtime.language import VOCABULARY

FRAME = """
mission trial:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: hall
deck luck: cards: 0
host ann:
  azrak: 2
  attributes: wits 2
host bob:
  azrak: 2
  attributes: wits 1
ending glory: result: win
flag told
clock sundial
location hall:
  card B:
"""
# Card B, and whether the mission is then winnable, has a soft-lock and can stop.
KNOWN = {
    "the last run": ("if run == 99: end glory", "yes yes no"),
    "no such run": ("if run * 2 == 200: end glory", "no yes no"),
    "one run stops": ("> {6 / (run - 57)}\nend glory", "yes yes yes"),
    "one seating": ("if captain == ann and ann in party: end glory\ncover hall", "no yes no"),
    "a guess": ('ask "?":\n  clue: told\n  answer "a": end glory', "no yes no"),
    "remembered": ('ask "?":\n  clue: told\n  answer "a": end glory\nset told\ncover hall', "yes yes no"),
    "a clock": ("play sundial:\n  fail: cover hall\nif hall.on_map: end glory", "yes yes no"),
    "a prompt stops": ('may "{1 / (magic - 5)}": end glory', "yes no yes"),
    "a way out by a waiver": ("lose 99 azrak\nif you.present: end glory", "no no no"),
    "the return card only rises": ('may "Go":\n  if return_card == 0: end glory', "yes yes no"),
}


@pytest.mark.parametrize("case", KNOWN)
def test_the_oracle_on_a_known_mission(case):
    card, verdicts = KNOWN[case]
    truth = truth_of(FRAME + "".join(f"    {line}\n" for line in card.split("\n")))
    assert " ".join("yes" if is_so else "no" for is_so in truth.verdicts.values()) == verdicts


SURRENDER = FRAME.replace("  map: hall\n", '  map: hall\n  on round_end:\n    may "Give up": end ruin\n')
FOR_FREE = "ruleset free:\n  without: azrak, magic\n" + SURRENDER.replace("  azrak: 2\n", "")


@pytest.mark.parametrize(
    ("lines", "is_doomed"),
    [
        (["set told"], True),
        (["fateful: set told"], False),
        (["set told", "fateful: gain 1 hours"], True),
        (["fateful: gain 1d2 hours", "set told"], True),
        (["fateful: gain 1 hours", "if 1d2 == 2: set told"], True),
        (["set told", "fateful: > Bells.", "gain 1d2 hours"], True),
        (["fateful: > Bells.", "gain 1d2 hours", "set told"], True),
        (["set told", "fateful:", "  clear told", "  set sworn"], False),
        (["fateful: set told", "gain 1d2 hours"], False),
        (["fateful:", "  if 1d2 == 2: set told"], False),
        (["set told", "fateful: set sworn"], True),
        (["fateful: gain 1 hours", "set told", "if 2 / hours == 1: > Bells."], True),
        (["fateful:", "  gain 1 hours", "  set told", "if 2 / hours == 1: > Bells."], False),
        (["set told", "fateful: clear told", "fateful: set sworn"], False),
        (["fateful:", "  repeat 12 times: gain 1 hours", "set told"], True),
        (["choose:", '  option "Aloud":', "    fateful: set told", '  option "Softly": set told'], True),
    ],
)
def test_the_oracle_and_the_prover_on_a_step_that_costs_the_win(lines, is_doomed):
    cards = '    may "Win":\n      if not (told or sworn): end glory\n  card C:\n    may "Tell":\n'
    slip = "".join(f"      {line}\n" for line in lines)
    text = f"{FOR_FREE}{cards}{slip}ending ruin: result: loss\ncounter hours 0..1\nflag sworn\n"
    assert truth_of(text).doomed == {"ann,bob": is_doomed, "bob,ann": is_doomed}
    (seating,) = prove(compile_text(text).game(), ["ann", "bob"]).seatings
    assert seating.doomed.verdict == ("yes" if is_doomed else "no")


def test_a_way_to_the_win_may_take_one_fateful_block_and_leave_out_the_next():
    cards = '    may "Win":\n      if not (told or sworn): end glory\n    may "Tell": set told\n  card C:\n'
    blocks = '    may "Swear":\n      fateful: clear told\n      fateful: set sworn\n'
    text = f"{FOR_FREE}{cards}{blocks}ending ruin: result: loss\nflag sworn\n"
    assert not truth_of(text).doomed["ann,bob"]
    assert prove(compile_text(text).game(), ["ann", "bob"]).seatings[0].doomed.verdict == "no"


def test_a_fateful_hour_does_not_excuse_a_journey_without_return():
    frame = FOR_FREE.replace("  map: hall\n", "  map: hall, pit\n  on travel:\n    fateful: gain 1 hours\n")
    pit = "location pit:\n  card A: cover hall\n  card B: > Dust.\n"
    text = f'{frame}    may "Win": end glory\n{pit}ending ruin: result: loss\ncounter hours 0..1\n'
    assert truth_of(text).doomed["ann,bob"]
    assert prove(compile_text(text).game(), ["ann", "bob"]).seatings[0].doomed.verdict == "yes"


def test_a_card_that_leaves_only_a_lost_run_costs_the_win():
    cards = '    may "Win": end glory\nlocation pit:\n  card B:\n    fateful: next_run\n    end ruin\n'
    frame = FOR_FREE.replace("  map: hall\n", "  map: hall, pit\n  prologue:\n    if run > 2: end ruin\n")
    text = f"{frame}{cards}ending ruin: result: loss\n"
    assert truth_of(text).doomed["ann,bob"]
    assert [one.code for one in prove(compile_text(text).game(), ["ann", "bob"]).findings] == ["doomed"]


def _places(data, around, found):
    """Each key and string of a bundle, with the keys and operators around it."""
    if isinstance(data, dict):
        for key, inner in data.items():
            found[key] |= around
            _places(inner, around | {key}, found)
    elif isinstance(data, list):
        operator = {one for one in data[:1] if isinstance(one, str)}
        for inner in data:
            _places(inner, around | operator, found)
    elif isinstance(data, str):
        found[data] |= around


def test_the_missions_cover_the_vocabulary():
    found = defaultdict(set)
    for seed in range(1, 401):
        _places(compile_text(small_mission(seed)).bundle["declarations"], set(), found)
    kinds = ("mission", "host", "location", "item", "token", "mystery", "counter", "deck", "ending", "spell")
    words = [*INSTRUCTIONS, *(VOCABULARY.declarations[kind] for kind in kinds)]
    for word in words:  # it grows meanwhile
        words += [member for member in VOCABULARY.members[word].values() if member not in words]
    values = {key for of in VOCABULARY.values_of.values() for key, value in of.items() if value in VALUES}
    assert ({word.key for word in words} | values) - found.keys() == {*FOR_SHOW, PIN}
    loops = {"each agent", "each player", "each rival", "all", "some"}
    for key in ("run in mission", "vortex in mission", "return_card in mission", "std.azrak"):
        assert {"routine", "rule", "do", "+", "sum"} <= found[key] and found[key] & loops, key
    assert "routine" in found["bonus"] and found["bonus"] & loops


@pytest.mark.parametrize("seed", (5, 12, 14, 58051, 60001, 60002, 100010, 100079))
def test_the_prover_agrees(seed):
    assert [result for result in compare(*case_of(seed)) if result.agreement != SAME] == []
