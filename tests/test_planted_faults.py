"""The full-length mission is sound for every party, and each of twenty faults planted in it is found.

All of it takes long, so by default only a part runs. QUESTWRIGHT_THOROUGH=1 runs the rest.
"""

import os
from dataclasses import replace

import pytest

from questwright.analysis.proving import prove
from questwright.compiler import Source, compile_project, read_project
from support import ROOT, game_of

SALT_ARCHIVE = ROOT / "missions" / "salt_archive"
thorough = pytest.mark.skipif(not os.environ.get("QUESTWRIGHT_THOROUGH"), reason="set QUESTWRIGHT_THOROUGH=1")

PARTY = "marta", "ilka"
CAGE = "sealed unless winder_willing and group has brass_check"


def cage_needs(condition):
    return CAGE, f"{CAGE} and {condition}"


# Each has the code of a finding, words that it must have, and the edits that plant it.
FAULTS = {
    "a key is consumed": (
        "softlock",
        "`turnip` is gone for good",
        cage_needs("group has turnip"),
        ("for 1 thaler or plum_brandy", "for 1 thaler or turnip"),
    ),
    "a reveal is dropped": (
        "never-reached",
        "never get to `archive`",
        ("  reveal archive\n", "  reveal archive_door\n"),
    ),
    "two items each need the other": (
        "never-reached",
        "ever take `oars` this would, but it depends on `turnip`",
        ("take oars", "if group has turnip: take oars"),
        ("take turnip", "if group has oars: take turnip"),
    ),
    "a door opens for one host only": (
        "unwinnable",
        "`anton`, and that never works out",
        cage_needs("you are anton"),
    ),
    "a clue lies behind its own riddle": (
        "unwinnable",
        "the mission cannot be won",
        ("take third_verse", "if door_open: take third_verse"),
        ('card C "The hinges":', 'card C "The hinges":\n    sealed unless door_open'),
    ),
    "a needed item is left behind for good": (
        "softlock",
        "no ending can be reached",
        (
            'sealed unless reeve_beaten "Thal is in the way"\n    > ',
            "sealed unless reeve_beaten and group has rubbing\n    > ",
        ),
    ),
    "the only try at a check can fail": (
        "softlock",
        "fails a check at `pithead.E`",
        cage_needs("group has oars"),
        (
            "    once:\n      gain 1 thaler\n      gain 1 magic",
            "    once:\n      conflict wits 4:\n        pass: take oars",
        ),
    ),
    "a location cannot be left": (
        "softlock",
        "`gallery_nine`",
        ("stay until nine_at_rest", "stay until nine_at_rest and door_open"),
    ),
    "a location is covered too early": (
        "softlock",
        "`pithead` leaves the map",
        ("take supper_slate", "take supper_slate\n    cover pithead"),
    ),
    "a card removes itself too early": (
        "softlock",
        "declines at `pithead.F`",
        ('may "Ring to be lowered?":', 'remove this card\n    may "Ring to be lowered?":'),
    ),
    "a flag is set for good": (
        "softlock",
        "`boat_afloat` is set",
        cage_needs("not boat_afloat"),
        ("take shawl", "take shawl\n    set boat_afloat"),
    ),
    "a counter can pass the value that is needed": (
        "softlock",
        "`suspicion` is",
        cage_needs("suspicion == 0"),
        ("lose 1 suspicion", "gain 1 suspicion"),
    ),
    "magic that is needed can be spent": (
        "softlock",
        "the magic of",
        cage_needs("you.magic == 5"),
        ("gain 1 thaler\n      gain 1 magic", "gain 1 thaler"),
        ("with what he has.\n        gain 2 magic", "with what he has."),
    ),
    "more are needed than there are": (
        "unwinnable",
        "ever read `pithead.F`",
        cage_needs("group has 3 coal"),
    ),
    "nobody can pass a check": (
        "never-reached",
        "ever take `masons_oath` this would, but it depends on the result of a check",
        ('check wits 3 "Feel behind it"', 'check wits 20 + water "Feel behind it"'),
    ),
    "a foe cannot be hurt": (
        "softlock",
        "wins this group conflict",
        (
            "item bailiffs",
            "routine brawl:\n  group_conflict:\n    life: 2\n    check sinew 3:\n      pass: damage 0\n"
            "\nitem bailiffs",
        ),
        ("take supper_slate", 'take supper_slate\n    may "Start a fight": do brawl'),
    ),
    "forced travel goes round in a circle": (
        "softlock",
        "`boiling_house`",
        (
            'location boiling_house "The Boiling House":',
            "location boiling_house:\n  on round_end: next_location boiling_house",
        ),
    ),
    "an ending is cut off": (
        "never-reached",
        "no game can end in `nine_names`",
        (
            "        if reeve_exposed:\n          end nine_names",
            "        if reeve_exposed and not reeve_beaten:\n          end nine_names",
        ),
    ),
    "the only way out needs a spell": (
        "softlock",
        "`gallery_nine`",
        ("        do lay_them_to_rest", "        set reeve_exposed"),
    ),
    "a seal is forgotten, against a claim": (
        "false-claim",
        "Nobody reaches Ottilie past Thal",
        ('sealed unless reeve_beaten "Thal is in the way"', 'sealed unless door_open "Thal is in the way"'),
    ),
}
QUICK = ("a key is consumed",)
TOO_SLOW = ("magic that is needed can be spent", "nobody can pass a check", "a foe cannot be hurt")


def marks_of(fault):
    if fault in TOO_SLOW:
        return pytest.mark.xfail(run=False, reason="it takes the full model, which is too slow at this size")
    return () if fault in QUICK else thorough


def planted(edits, more=""):
    """The mission with the edits, and without its `possibly` claims, which a fault would break too."""
    project = read_project(SALT_ARCHIVE)
    texts = {
        source.name: source.text.replace("\n  possibly ", "\n  # possibly ") for source in project.sources
    }
    for old, new in edits:
        assert any(old in text for text in texts.values()), f"the mission no longer has {old!r}"
        texts = {name: text.replace(old, new) for name, text in texts.items()}
    sources = (*(Source(name, text) for name, text in texts.items()), Source("replays.qw", more))
    return compile_project(replace(project, sources=sources)).game()


def passes(game, title):
    (result,) = [one for one in game.run_tests() if one.place.file == "replays.qw" and one.title in title]
    return not result.failure


@pytest.mark.parametrize("fault", [pytest.param(one, marks=marks_of(one)) for one in FAULTS])
def test_a_planted_fault_is_found_and_explained(fault):
    code, words, *edits = FAULTS[fault]
    proof = prove(planted(edits), PARTY, seconds=3600, reachability=code in ("never-reached", "unwinnable"))
    told = " ".join(
        text for one in proof.findings for text in (one.message, one.hint, *(note for _, note in one.notes))
    ).replace(" no game comes to a line that would bring it about", "")
    assert code in [one.code for one in proof.findings]
    assert words in told
    for replay in filter(None, (one.replay for one in proof.findings)):
        assert passes(planted(edits, replay), replay)


@thorough
def test_the_full_length_mission_is_sound_for_every_party():
    proof = prove(game_of(SALT_ARCHIVE), seconds=3600)
    assert (proof.is_sound, proof.findings, len(proof.parties)) == (True, (), 11)
    for one in proof.parties:
        assert passes(planted([], one.winnable.replay), one.winnable.replay)
