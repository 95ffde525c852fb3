"""Scenes: conservation under a game master's whims, exact odds, saves, messages, the bot and the terminal."""

import json
import random
import re
from collections import Counter
from fractions import Fraction

import pytest

from questwright.analysis.characters import character_odds, odds_by_harm
from questwright.analysis.simulation import Setup, simulate
from questwright.compiler import compile_text, render
from questwright.runtime import (
    IllegalMoveError,
    Playthrough,
    SetupError,
    load_playthrough,
    save_playthrough,
    view,
)
from questwright.runtime.scenes.cards import LADDER
from support import ROOT, TESTS, game_of, random_move, run

FORD = TESTS / "examples" / "ford.qw"
ORCHARD = ROOT / "missions" / "glass_orchard"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "90")


def trimmed(output):
    return re.sub(r" +\n", "\n", output)


def whim(rng):
    deck, harm = rng.choice(("physical", "mental", "social")), rng.choice(("damage", "terror", "radiation"))
    return rng.choice(
        [
            f"action {deck} {rng.randint(1, 9)}",
            f"action {deck} scrambling",
            f"threat {deck}",
            f"suffer {rng.randint(1, 30)} {harm}, 5 damage",
            f"heal {rng.randint(1, 3)} {rng.choice(('injuries', 'madnesses', 'corruptions'))}",
            f"earn {rng.choice(('deed', 'stood_fast', 'going_twice'))}",
            f"cut {rng.choice(('bothy', 'stag'))}",
        ]
    )


def every_card(board):
    """Counted from what the players see, apart from the runtime's own check."""
    in_decks = sum(len(deck.cards + deck.discards) for sheet in board.sheets for deck in sheet.decks)
    in_play = sum(card.copies for sheet in board.sheets for card in sheet.in_play)
    return in_decks + in_play + sum(board.harm_piles.values())


@pytest.mark.parametrize("seed", range(6))
def test_no_card_is_lost_or_doubled_whatever_a_game_master_does(seed, tmp_path):
    game, rng = game_of(ORCHARD), random.Random(seed)
    playthrough = Playthrough(game.start(seed=seed))
    cards = every_card(view(playthrough.state, None).board)
    for _ in range(250):
        state = playthrough.state
        is_whim = state.outcome or rng.random() < 0.25
        playthrough.play(f"{rng.choice(state.seats)}: {whim(rng)}" if is_whim else random_move(state, rng))
        board = view(playthrough.state, None).board
        assert board.action or every_card(board) == cards
    assert all(moment.state.faults() == [] for moment in playthrough.moments)
    save_playthrough(playthrough, tmp_path / "save.json")
    assert view(load_playthrough(game, tmp_path / "save.json").state, None) == view(playthrough.state, None)


SMALL = """
ruleset small:
  physical: few
  injuries: hurts
deck few:
  cards: fumble, 2 x fail_but, success, omen
deck hurts:
  cards: 2 x injury, gaping_wound, omen, critical
card omen:
  at_once: yes
character ann:
  attributes: constitution +1
scene room:
  free_play
"""


def counted(state):
    """The chance of each result, over every way in which the game can go on. The best card is played."""
    if state.awaits_chance:
        found, chances = Counter(), state.chances()
        for move, weight in chances:
            after = state.copy()
            after.apply(move)
            for result, chance in counted(after).items():
                found[result] += chance * Fraction(weight, sum(weight for _, weight in chances))
        return found
    action = view(state, None).board.action
    return {action.result or max((card.result for card in action.hand if card.result), key=LADDER.index): 1}


def drawing(state, draws):
    """With a deed in hand, the game stops to show the result."""
    state = state.copy()
    for move in ("earn deed", f"action physical {draws}", "draw"):
        state.apply(state.read(move))
    return {result: counted(state).get(result, 0) for result in LADDER}


@pytest.mark.parametrize("draws", [1, 2, 3, 7])
def test_the_odds_equal_a_count_over_every_draw(draws):
    game = compile_text(SMALL).game()
    playthrough = Playthrough(game.start(seed=draws))
    assert character_odds(game, "ann", "physical", draws) == drawing(playthrough.state, draws)
    for step in range(7 if draws < 7 else 2):
        playthrough.play("suffer 8 damage" if step == 5 else "action physical")
        if step != 5:
            playthrough.play("draw")
        state = playthrough.state
        assert character_odds(game, "ann", "physical", draws, state) == drawing(state, draws)


def after_every_harm(state, draws):
    if not state.awaits_chance:
        return Counter(drawing(state, draws))
    found, chances = Counter(), state.chances()
    for move, weight in chances:
        after = state.copy()
        after.apply(move)
        for result, chance in after_every_harm(after, draws).items():
            found[result] += chance * Fraction(weight, sum(weight for _, weight in chances))
    return found


@pytest.mark.parametrize(("injuries", "draws"), [(1, 1), (2, 1), (1, 2)])
def test_so_do_the_odds_as_injuries_pile_up(injuries, draws):
    game = compile_text(SMALL).game()
    state = game.start()
    state.apply(state.read(f"suffer {8 * injuries} damage"))
    assert odds_by_harm(game, "ann", "physical", 3, draws)[injuries] == after_every_harm(state, draws)


def answer(*arguments):
    return json.loads(run("odds", *arguments, "--format", "json").output)


@pytest.mark.parametrize(
    ("grade", "copies"),
    [
        (-3, (2, 4, 3, 3, 2, 1)),
        (-2, (1, 4, 3, 3, 2, 1)),
        (-1, (1, 3, 3, 3, 2, 1)),
        (0, (1, 2, 3, 3, 2, 1)),
        (1, (1, 2, 3, 3, 3, 1)),
        (2, (1, 2, 3, 3, 4, 1)),
        (3, (1, 2, 3, 3, 4, 2)),
    ],
)
def test_each_grade_adds_its_cards_to_its_own_deck(grade, copies):
    game = compile_text(f"character ann:\n  attributes: looks {grade}").game()
    assert [*character_odds(game, "ann", "social").values()] == [Fraction(n, sum(copies)) for n in copies]
    assert [one * 12 for one in character_odds(game, "ann", "mental").values()] == [1, 2, 3, 3, 2, 1]


def test_odds_of_a_character_fresh_and_as_saved():
    ilse = [FORD, "--character", "ilse", "--deck", "mental"]
    assert [*answer(*ilse)["outcomes"].values()] == ["1/13", "3/13", "3/13", "3/13", "2/13", "1/13"]
    assert answer(*ilse, "--draws", 2)["outcomes"]["critical"] == "2/13"
    run("play", FORD, "--save", "game.json", input="ilse: suffer 12 terror\nendure\n")
    assert answer(*ilse, "--saved", "game.json")["outcomes"]["fail"] == "1/3"


def test_odds_of_any_deck(tmp_path, snapshot):
    (tmp_path / "a.qw").write_text(
        "deck d:\n  cards: -1, 2 x 0, +2\ncard a\ncard b\ndeck e:\n  cards: 3 x a, b"
    )
    assert answer("a.qw", "--deck", "d", "--draws", 2)["sums"] == {
        "-1": "1/3",
        "0": "1/6",
        "1": "1/6",
        "2": "1/3",
    }
    assert answer("a.qw", "--deck", "d", "--draws", 2, "--holding", "+2, 0")["holding"] == "1/3"
    assert answer("a.qw", "--deck", "e", "--draws", 3, "--holding", "2 x a, b")["holding"] == "3/4"
    assert trimmed(run("odds", "a.qw").output) == snapshot


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--character ilze", "Did you mean `ilse`?"),
        ("--character ilse --deck body", "A character's decks are physical, mental and social"),
        ("--deck physical", "add --character"),
        ("--deck base_deck --draws 9999", "9999 of these cards fall in too many ways to count."),
        ("--deck base_deck --holding fial", "Did you mean `fail`?"),
    ],
)
def test_a_wrong_call_for_odds(options, message):
    result = run("odds", FORD, *options.split())
    assert (result.exit_code, message in result.output) == (2, True)


def test_characters_carry_everything_to_an_evening_that_was_written_later(tmp_path):
    first = FORD.read_text(encoding="utf-8").partition("\ntest ")[0] + "  go camp\nscene camp:\n  free_play\n"
    playthrough = Playthrough(compile_text(first).game().start(["ilse"]))
    for move in ("suffer 12 terror", "endure", "earn sure_grip", "play sure_grip", "play deed"):
        playthrough.play(move)
    save_playthrough(playthrough, tmp_path / "save.json")
    edited = (
        first.replace("resolve -1", "resolve +2")
        + "  next: pass_\nscene pass_:\n  free_play\ncharacter kim\n"
    )
    resumed = load_playthrough(compile_text(edited).game(), tmp_path / "save.json")
    resumed.play("next")
    board = view(resumed.state, None).board
    (sheet,) = board.sheets
    assert (board.scene.name, sheet.deeds, sheet.talents[0].ready) == ("pass_", (), 2)
    mental = Counter(card.name for card in sheet.decks[1].cards)
    assert (mental["madness"], mental["success"], mental["fail"]) == (2, 4, 2)
    assert board.harm_piles["madnesses"] == 22


MISTAKES = [
    "character ann:\n  attributes: constitution +4, looks -7",
    "character ann:\n  attributes: constitutoin +1",
    "character ann:\n  deeds: -1",
    "character ann:\n  talents: 2",
    "ruleset r:\n  mental: d\ndeck d:\n  cards:",
    "ruleset r:\n  mental: d\ndeck d:\n  cards: omen\ncard omen:\n  at_once: yes",
    "ruleset r:\n  mental: d\ndeck d:\n  cards: 1, 2",
    "ruleset r:\n  injuries: d\ndeck d:\n  cards: cut\ncard cut",
    "ruleset r:\n  plus_1: gaping_wound",
    "ruleset r:\n  rounding: up\nruleset s",
    "character ann\ndeck injury_pile:\n  cards: injury",
    "skill s\ntalent t:\n  skill: s\n  ready: heal 1 injury\n  left: 2\ncharacter ann:\n  talents: t",
    "scene s:\n  action fysical:\n    fail: suffer 3 dammage\n  suffer left terror\n  reduce 1",
]


def test_what_a_writer_is_told(snapshot):
    found = [compile_text(text).diagnostics for text in MISTAKES]
    assert all(found)
    assert "\n\n".join(render(one) for diagnostics in found for one in diagnostics) == snapshot


def test_the_first_of_a_circle_of_scenes_begins():
    text = "character a\nscene one:\n  next: two\nscene two:\n  next: one\nscene aside"
    assert [scene.name for scene in compile_text(text).game().main_playables()] == ["one", "aside"]


STORY = "character a\nscene gate: go yard\nscene yard:\n  next: well\nscene well\n"


@pytest.mark.parametrize(
    ("text", "orphans"),
    [
        (STORY + "scene attic", ["attic"]),
        ("scene attic\n" + STORY, ["attic"]),
        (STORY + "scene attic: go well", ["attic"]),
        (STORY + "scene attic: go loft\nscene loft:\n  next: attic", ["attic"]),
        (STORY + "scene attic\nscene loft", ["attic", "loft"]),
        (STORY + 'scene attic\ntest "By itself":\n  start attic', []),
        (STORY + "scene attic\nroutine climb: go attic\ncharacter b:\n  on scene: do climb", []),
    ],
)
def test_a_scene_that_nothing_leads_to_is_named(text, orphans):
    found = compile_text(text).diagnostics
    assert [one.message.split("`")[1] for one in found] == orphans
    assert all("nothing leads to the scene" in one.message for one in found)


def test_only_the_scenes_that_can_begin_are_offered():
    with pytest.raises(SetupError, match=r"There is `gate` and `attic`\.$"):
        compile_text(STORY + "scene attic").game().start()


def test_scenes_that_go_round_with_no_move_are_named(tmp_path):
    (tmp_path / "a.qw").write_text("character a\nscene one:\n  next: two\nscene two:\n  go one")
    result = run("play", "a.qw", input="")
    assert (result.exit_code, "round and round" in result.output, "`two`" in result.output) == (1, True, True)


def test_scenes_share_a_project_with_the_other_systems():
    """The mission has an attribute that a standard one of the scenes is named like."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted((TESTS / "examples").glob("*.qw")))
    compilation = compile_text(text.replace("rhetoric", "resolve"))
    game = compilation.game()
    assert [result for result in game.run_tests() if result.failure] == []
    with pytest.raises(IllegalMoveError):
        game.start(name="tide_mill").read("suffer 7 damage")


def test_the_purposeful_bot_does_better_than_chance():
    wins = {bot: simulate(game_of(ORCHARD), 20, Setup(bot=bot)).wins for bot in ("random", "purposeful")}
    assert wins["purposeful"] > wins["random"]


def test_a_new_scene_validates_passes_its_test_and_plays():
    run("new", "first night", "--kind", "scene")
    assert json.loads(run("validate", "first night", "--format", "json").output) == {"diagnostics": []}
    assert json.loads(run("test", "first night", "--format", "json").output)["passed"] == 1
    assert "Pick the lock" in run("play", "first night", input="1\n").output


def test_a_transcript(snapshot):
    lines = [
        "joren: suffer 10 damage, 5 damage",
        "joren: action mental 2",
        "draw",
        "1",
        "sheet",
        "play sure_grip",
        "accept",
        "undo",
        "2",
        "draw",
    ]
    assert trimmed(run("play", FORD, "--seed", 1, input="\n".join(lines) + "\n").output) == snapshot


def test_anyone_in_the_scene_may_end_free_play():
    text = """
character ann
character ben
character cal
scene yard:
  cast: ann, ben
  next: gate
  free_play
scene gate:
  cast: cal
  free_play
"""
    state = compile_text(text).game().start(["ann", "ben", "cal"], name="yard")
    with pytest.raises(IllegalMoveError, match="not in this scene"):
        state.read("cal: next")
    state.apply(state.read("ben: next"))
    assert [str(move) for move in state.moves()] == ["cal: next"]


def test_a_game_master_waits_while_a_clock_is_played():
    source = 'character ida\ncharacter jon\nclock dial "The Dial"\nscene hall:\n  play dial\n'
    state = compile_text(source).game().start(name="hall")
    with pytest.raises(IllegalMoveError, match="A draw comes first"):
        state.read("ida: action mental")
    while state.awaits_chance:
        state.apply(state.luck())
    with pytest.raises(IllegalMoveError, match="The Dial comes first"):
        state.read("ida: action mental")
