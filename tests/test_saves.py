"""A save follows a writer's edits or says what would be lost, and has one writer at a time."""

import json
import random
import re
from functools import partial
from pathlib import Path

import pytest
from edited_missions import Draft

from questwright.compiler import compile_text
from questwright.runtime import FileError, OutdatedSaveError, Playthrough, load_playthrough, save_playthrough
from questwright.runtime.saves import SaveFile
from support import ROOT, game_of, run

YARD = """
mission visit:
  hosts: ada, bo
  attributes: wits
  fate: luck
  map: yard
deck luck:
  cards: 0, 1, 2
host ada:
  azrak: 6
  attributes: wits 3
host bo:
  azrak: 6
  attributes: wits 1
item key "Key"
token nail:
  copies: 3
counter gold:
  range: 0..99
counter debt:
  range: 0..9
counter seeds:
  per: player
  supply: 4
location yard:
  card B "Well":
    once:
      take key
      gain 5 gold
  card C "Shed":
    gain 3 nail
    gain 4 seeds
    remove this card
  card D "Wall":
    may "Climb it": gain 1 gold
    check wits 2 "Read the chalk marks":
      pass: gain 2 gold
"""
ROUND = ["go yard", "ada: read B", "bo: read C", "ada: wait", "leave", "next"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def resumed(*edits, moves=ROUND, source=YARD, version=2):
    save_playthrough(Playthrough(compile_text(source).game().start(), moves=moves), "save.json")
    if version == 1:
        data = json.loads(Path("save.json").read_text())
        del data["content"]
        Path("save.json").write_text(json.dumps(data | {"version": 1}))
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return load_playthrough(compile_text(source).game(), "save.json")


def values(playthrough):
    state = playthrough.state
    names = (variable.saved_name(state.seats) for variable in state.content.variables)
    return dict(zip(names, state.values, strict=True))


INSERTED = ("card D", "card E", "card C", 'card C "Gate":\n    > Shut.\n  card D')
SWAPPED = ("card C", "card X", "card D", "card C", "card X", "card D")


@pytest.mark.parametrize("moves", [ROUND, ROUND[:3]], ids=["at rest", "in the round"])
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (INSERTED, {"the panorama of yard": (("D", ""),)}),
        (SWAPPED, {"the panorama of yard": (("D", ""),)}),
        (("key", "latchkey"), {"latchkey": ("ada",)}),
        (("yard", "court", *SWAPPED), {"the panorama of court": (("D", ""),), "once 1 in court.B": True}),
        (("ada", "adele", "visit", "stay"), {"key": ("adele",), "the azrak of adele": 5}),
        (("    once:", "    once: > Deep.\n    once:"), {"once 2 in yard.B": True, "gold": 5}),
        (("ada:\n  azrak: 6", "ada:\n  azrak: 5"), {"the azrak of ada": 4, "the azrak of bo": 6}),
        (("0..9\n", "0..9\n  start: 3\n"), {"debt": 0}),
    ],
)
def test_a_save_follows_an_edit(edits, expected, moves):
    assert values(resumed(*edits, moves=moves)).items() >= expected.items()


def reusing(name, declaration):
    """The edits that rename something, and declare another thing by its name."""
    return name, f"old{name}", "location yard", f"{declaration}\nlocation yard"


@pytest.mark.parametrize("moves", [ROUND, ROUND[:3]], ids=["at rest", "in the round"])
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (reusing("key", 'item key "Skeleton"'), {"oldkey": ("ada",), "key": ()}),
        (reusing("key", "flag key"), {"oldkey": ("ada",), "key": False}),
        (reusing("gold", "counter gold:\n  range: 0..99"), {"oldgold": 5, "gold": 0}),
        (
            reusing("seeds", "counter seeds:\n  per: player\n  supply: 2"),
            {"oldseeds of bo": 4, "seeds of bo": 0},
        ),
        (("gold", "xx", "debt", "gold", "xx", "debt"), {"debt": 5, "gold": 0}),
        (("gold", "coins", "debt", "gold"), {"coins": 5, "gold": 0}),
        (('"Key"', '"Skeleton"\nitem spare "Key"'), {"key": ("ada",), "spare": ()}),
        (("0..99", "0..50\ncounter silver:\n  range: 0..99"), {"gold": 5, "silver": 0}),
        (("wits 3", "wits 1"), {"key": ("ada",)}),
    ],
)
def test_a_save_tells_a_name_that_is_reused_from_a_thing_that_is_edited(edits, expected, moves):
    assert values(resumed(*edits, moves=moves)).items() >= expected.items()


def test_a_save_asks_where_a_name_may_have_been_reused():
    with pytest.raises(OutdatedSaveError, match="`key` may have been renamed `oldkey`"):
        resumed('"Key"', '"Rusty"', *reusing("key", 'item key "Skeleton"'))


def test_the_past_of_a_save_is_lettered_anew_too():
    assert "bo: read D" in resumed(*INSERTED).moves()


@pytest.mark.parametrize(
    ("edits", "message", "expected"),
    [
        (('key "Key"', 'axe "Hatchet"', "key", "axe"), "The save has `key`", {"axe": (), "gold": 5}),
        (("0..99", "0..3"), "`gold` is 5 in the save, and would be 3", {"gold": 3}),
        (("copies: 3", "copies: 2"), "(?i)bo would lose nail", {"nail": ("bo", "bo")}),
        (('"Key"', '"Key":\n  kind: lasting'), "(?i)ada would lose Key", {"key": ()}),
        (("supply: 4", "supply: 3"), "`seeds of bo` is 4", {"seeds of bo": 3}),
        (("take key\n      gain 5 gold", "gain 1 debt"), "`once` of `yard.B` has happened", {"gold": 5}),
        (
            ('"Shed":\n    gain 3 nail\n    gain 4 seeds\n    remove this card', '"Gate":\n    > Shut.'),
            "(?i)Card C of yard was removed.*it would come back",
            {"the panorama of yard": ()},
        ),
    ],
)
def test_a_save_says_what_an_edit_would_lose(edits, message, expected):
    with pytest.raises(OutdatedSaveError, match=message) as raised:
        resumed(*edits)
    assert values(raised.value.fallback).items() >= expected.items()


def test_a_smaller_box_says_how_many_crystals_go():
    source = YARD.replace("  map:", "  azrak: 14\n  map:")
    moves = [*ROUND, "go yard", "bo: read B", "ada: read D", "no", "ada: wait", "bo: wait", "leave"]
    with pytest.raises(OutdatedSaveError, match="2 of those in play") as raised:
        resumed("azrak: 14", "azrak: 12", source=source, moves=[*moves, "update free", "next"])
    assert raised.value.fallback.state.faults() == []


def test_what_this_round_no_longer_brings_is_named():
    with pytest.raises(OutdatedSaveError, match="no longer bring Key") as raised:
        resumed("      take key\n", "", moves=ROUND[:3])
    assert not raised.value.is_set_back


def test_a_last_move_that_now_takes_the_last_crystal_is_told_of():
    moves = ["go yard", "ada: read B", "bo: read D", "bo: no", "bo: wait", "ada: explore D", "ada: no"]
    resume = partial(
        resumed, moves=[*moves, "ada: explore C"], source=YARD.replace("  map:", "  azrak: 14\n  map:")
    )
    assert values(resume("ada:\n  azrak: 6", "ada:\n  azrak: 3"))["seeds of ada"] == 4
    with pytest.raises(OutdatedSaveError, match="at another point") as raised:
        resume("ada:\n  azrak: 6", "ada:\n  azrak: 2")
    assert {move.verb for move in raised.value.fallback.state.moves()} == {"update", "no"}


def test_a_host_who_would_now_lose_control_is_told_of():
    toll = YARD.replace("remove this card", "lose 4 azrak")
    with pytest.raises(OutdatedSaveError, match="would now put ada out of play") as raised:
        resumed(
            "ada:\n  azrak: 6",
            "ada:\n  azrak: 2",
            source=toll,
            moves=["go yard", "ada: read C", "bo: read B"],
        )
    assert raised.value.fallback.state.faults() == []


def test_a_round_that_would_now_end_the_game_is_offered_from_its_start():
    source = YARD + "ending drowned:\n  result: loss\n"
    with pytest.raises(OutdatedSaveError, match="would now end the game") as raised:
        resumed("gain 3 nail", "end drowned", source=source, moves=ROUND[:3])
    assert (raised.value.is_set_back, raised.value.fallback.state.outcome) == (True, None)


def test_what_this_round_would_now_take_away_is_named():
    moves = [*ROUND, "go yard", "bo: read B", "ada: read D"]
    with pytest.raises(OutdatedSaveError, match="what has become of Key"):
        resumed('    may "Climb', '    lose 1 key\n    may "Climb', moves=moves)


def test_a_host_who_is_rewritten_under_a_new_name_is_offered_the_seat():
    edits = ("ada:\n  azrak: 6\n  attributes: wits 3", 'ada "Dame Eve":\n  azrak: 8\n  attributes: wits 2')
    with pytest.raises(OutdatedSaveError, match=r"`ada` is gone.* `eve` would take its place") as raised:
        resumed(*edits, "ada", "eve")
    assert values(raised.value.fallback)["key"] == ("eve",)


def test_hosts_who_are_alike_keep_their_things_when_their_list_is_reordered():
    twins = YARD.replace("wits 3", "wits 1")
    assert values(resumed("ada, bo", "bo, ada", source=twins))["key"] == ("ada",)
    assert values(resumed("ada", "eve", "bo", "cy", source=twins))["key"] == ("eve",)


@pytest.mark.parametrize("name", ["key", "nail", "gold", "debt", "seeds", "yard", "luck", "ada", "visit"])
@pytest.mark.parametrize("rounds", [0, 1])
def test_a_rename_that_cannot_be_followed_is_never_silent(name, rounds):
    source = YARD.replace("0..9\n", "0..9\n  start: 2\n").replace("take key", "take key\n      lose 2 debt")
    check = ["go yard", "bo: read D", "ada: read B", "bo: no", "ada: wait", "bo: check wits"]
    moves = [
        *ROUND,
        *check,
        "bo: boost 0",
        "ada: support 0",
        "chance: 1",
        *["bo: wait", "leave", "next"] * rounds,
    ]
    before = Playthrough(compile_text(source).game().start(), moves=moves)
    save_playthrough(before, "save.json")
    data = json.loads(Path("save.json").read_text())
    kind = data["content"]["marks"][name].partition("|")[0]
    data["content"]["marks"][name] = f"{kind}|0|1|2|3"  # like nothing in the content
    Path("save.json").write_text(json.dumps(data))
    with pytest.raises(OutdatedSaveError, match=f"`{name}`"):
        load_playthrough(compile_text(source.replace(name, "renamed")).game(), "save.json")


def test_what_would_be_lost_is_said_in_the_language_of_the_game():
    Path("yard.qw").write_text(YARD)
    run("play", "yard.qw", "--save", "game.json", input="\n".join(ROUND))
    Path("yard.qw").write_text(YARD.replace("copies: 3", "copies: 2"))
    said = run("play", "yard.qw", "--resume", "game.json", "--language", "de").stderr
    assert "game.json passt nicht mehr zum Inhalt:\n  bo würde nail verlieren." in said


def test_a_move_goes_only_to_the_question_that_it_answered():
    moves = ["go yard", "ada: read D", "bo: read B", "ada: yes", "ada: check wits"]
    edit = ("    check", '    check wits 5 "Jump":\n      fail: lose 3 azrak\n    check')
    assert resumed(*edit, moves=moves).moves()[-1] == "ada: check wits 2"
    with pytest.raises(OutdatedSaveError, match="another question") as raised:
        resumed("    may", '    may "Sell your soul": lose 5 azrak\n    may', moves=moves[:-1])
    assert "yes" not in raised.value.for_all


def test_a_save_in_format_1_goes_on_or_tells_of_letters_that_have_changed():
    lowered = resumed("ada:\n  azrak: 6", "ada:\n  azrak: 5", version=1)
    assert values(lowered).items() >= {"the azrak of ada": 4, "the azrak of bo": 6, "key": ("ada",)}.items()
    for edits in (INSERTED, SWAPPED):
        with pytest.raises(OutdatedSaveError, match="at `yard` may now go to another card"):
            resumed(*edits, version=1)


def test_a_race_tells_of_a_board_that_has_changed_under_a_figure():
    source = "field road\nfield well\nrace run:\n  ring: 9 x (road, well)\n"
    playthrough = Playthrough(compile_text(source).game().start())
    for _ in range(2):
        playthrough.play(playthrough.state.moves()[0])
    assert resumed("well)", "well), road", source=source, moves=playthrough.moves())
    with pytest.raises(OutdatedSaveError, match="The board has changed"):
        resumed("ring: ", "ring: road, ", source=source, moves=playthrough.moves())


def test_a_campaign_keeps_the_progress_of_a_clock_that_is_renamed():
    path = ROOT / "missions" / "stopped_town"
    playthrough = Playthrough(game_of(path).start(name=game_of(path).main_playables()[0].name))
    playthrough.play("North: skip")
    (name,) = values(playthrough)["the regrets"]
    source = "\n".join(file.read_text("utf-8") for file in sorted(path.glob("c*.qw")))
    renamed = resumed(name, "renamed", source=source, moves=playthrough.moves())
    assert values(renamed)["the regrets"] == ("renamed",)


def test_after_random_edits_the_game_is_right_or_the_players_are_told():
    told = harmless = 0
    for seed in range(150):
        rng = random.Random(seed)
        draft = Draft(rng)
        before = Playthrough(draft.game().start(seed=seed))
        for _ in range(rng.randint(3, 40)):
            if not before.state.outcome:
                before.play(rng.choice(before.state.moves()))
        save_playthrough(before, "save.json")
        edited = draft.edited(rng, rng.randint(1, 3))
        is_harmless = not {"delete_a_card", "lower_azrak", "change_the_counter"} & set(edited.edits)
        harmless += is_harmless
        try:
            after = load_playthrough(edited.game(), "save.json")
        except OutdatedSaveError as error:
            assert error.fallback.state.faults() == []
            told += is_harmless
            continue
        was, now = draft.standing(before.state), edited.standing(after.state)
        same = (was.keys() & now.keys()) - (
            {"gold"} if any("change" in one for one in edited.edits) else set()
        )
        assert {key: now[key] for key in same} == {key: was[key] for key in same}, seed
    assert told <= harmless // 10


def test_a_save_has_one_writer_at_a_time():
    Path("yard.qw").write_text(YARD)
    run("play", "yard.qw", "--save", "game.json", input="go yard")
    before = Path("game.json").read_bytes()
    with SaveFile(Path("game.json")).claimed():
        for command in ("play --resume", "play --save", "serve --port 0 --save"):
            name, *options = command.split()
            result = run(name, "yard.qw", *options, "game.json", input="ada: read B")
            assert (result.exit_code, "another window" in result.stderr) == (1, True)
        assert "another window" in run("play", "yard.qw", input="save game.json").output
    assert Path("game.json").read_bytes() == before
    assert sorted(file.name for file in Path().iterdir()) == ["game.json", "yard.qw"]


def test_a_save_that_was_written_past_the_lock_is_not_replaced():
    playthrough = Playthrough(compile_text(YARD).game().start())
    with (save := SaveFile(Path("game.json"))).claimed():
        save.write(playthrough)
        save_playthrough(Playthrough(playthrough.state, moves=ROUND), "game.json")
        with pytest.raises(FileError, match="Another program has written"):
            save.write(playthrough)


def test_a_counter_keeps_its_value_when_it_takes_the_place_of_a_standard_one_or_gives_it_back():
    standard = re.sub(r"  (fate|azrak): .*\n", "", YARD) + "ruleset shields like time_units\n"
    standard = re.sub(r"attributes: wits \d", r"\g<0>, resistance 1, health 2", standard)
    own = standard + 'counter time "hours" 0..40 start 40\n'
    moves = ["go yard", "chance: 3", "ada: wait", "bo: wait", "leave", "next"]
    assert values(resumed(standard, own, moves=moves, source=standard))["time"] == 27
    assert values(resumed(own, standard, moves=moves, source=own))["std.time"] == 37
    with pytest.raises(OutdatedSaveError, match="`time` is 27 in the save, and would be 9"):
        resumed(standard, own.replace("40", "9"), moves=moves, source=standard)
