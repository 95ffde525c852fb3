"""A mission's ruleset in the tools. `rules/house/` has its rules, and `proofs/house_*.qw` its proofs."""

import json
import re
from fractions import Fraction
from html import unescape
from random import Random

import pytest
from pages_support import pages_of, table_for
from test_one_rule_pages import MISSION as FERRY
from test_printed_words import everything, lines

from questwright.analysis import Setup, simulate
from questwright.analysis.checks import check_range
from questwright.analysis.sites import sites
from questwright.compiler import compile_text
from questwright.compiler.translation import with_rules_in
from questwright.press.cards import packed
from questwright.press.guides.missions import MissionGuide
from questwright.runtime import Game, IllegalMoveError, Playthrough, view
from questwright.table.seating import PLAYERS
from support import ROOT, codes, game_of, run, with_cast

TWO_LIGHTS = ROOT / "missions" / "two_lights"
MISSION = FERRY.replace("azrak: 8", "azrak: 3").replace("check wit 1:", "check wit 9:", 1)


def mission(rules, without_fields=()):
    kept = [line for line in MISSION.split("\n") if line.strip().partition(":")[0] not in without_fields]
    return "\n".join(kept) + (f"ruleset house:\n  {rules}\n" if rules else "")


@pytest.fixture(scope="module")
def pages():
    return pages_of(None)


def all_that_players_read(text, language, pages, folder):
    """On paper, and on the pages and in the terminal of one random game."""
    game, rng = Game(with_rules_in(compile_text(text).bundle, language)), Random(3)
    table, shown = table_for(game, folder, players=2), []
    pages.table = pages.art.table = table
    for turn in range(50):
        if table.state.outcome:
            break
        if turn % 3 == 0:
            shown += pages.parts(PLAYERS[0], []).values()
        table.playthrough.play(rng.choice([one for one in table.state.moves() if one.verb != "start_over"]))
    (folder / "m.qw").write_text(text, encoding="utf-8")
    typed = "\n".join(["help", *map(str, table.playthrough.moves())])
    terminal = run("play", folder / "m.qw", "--seed", 1, "--language", language, input=typed).output
    screen = unescape(re.sub("<[^>]*>", " ", " ".join(shown)))
    return everything(packed(game)), screen, terminal


CRYSTALS = "azrak|crystal|kristall|crista"
OFF = {
    "azrak": f"{CRYSTALS}|vortex|update|boost|support|return card",
    "vortex": "vortex|update",
    "magic": "magic",
    "fate": "fate",
    "boost": "boost",
    "start_over": "start.?over|starts? the mission over|starts over|give up",
    "giving": r"\bgive(?! up)|trade",
}


@pytest.mark.parametrize("rule", OFF)
def test_what_is_switched_off_leaves_no_trace(rule, pages, tmp_path):
    def traces(text):
        return re.findall(f"(?i).{{0,30}}(?:{OFF[rule]}).{{0,30}}", "\n".join(text))

    assert traces(all_that_players_read(mission(""), "en", pages, tmp_path))
    assert traces(all_that_players_read(mission(f"without: {rule}", [rule]), "en", pages, tmp_path)) == []
    assert traces([run("odds", tmp_path / "m.qw").stdout]) == []


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_a_new_name_is_everywhere(language, pages, tmp_path):
    text = mission('azrak: "Sand"\n  magic: "Grace"\n  vortex: "Dune"')
    for read in all_that_players_read(text, language, pages, tmp_path):
        assert re.findall(f"(?i).{{0,30}}(?:{CRYSTALS}|magi[ce]|vortex).{{0,30}}", read) == []
        assert all(name in read for name in ("Sand", "Grace", "Dune"))


def test_the_tools_use_a_new_name(tmp_path):
    fight = (
        "group_conflict:\n      life: 1\n      check wit 1:\n        pass: damage 1\n      won: end across"
    )
    (path := tmp_path / "m.qw").write_text(mission('azrak: "sand"').replace("> Gulls.", fight))
    simulation = run(
        "simulate", path, "--games", 1, "--jobs", 1, "--bot", "random", "--report", tmp_path / "r.html"
    )
    proof = run("prove", path, "--party", "ida,jon")
    for said in (
        proof.stdout,
        run("odds", path).stdout,
        simulation.stdout,
        (tmp_path / "r.html").read_text(),
    ):
        prose = re.sub(r"(?m)^  expect .*", "", said)
        assert "sand" in prose.lower()
        assert re.findall(f"(?i).{{0,30}}(?:{CRYSTALS}).{{0,30}}", prose) == []


def test_the_odds_of_dice_use_a_new_name(tmp_path):
    loss = "roll 1d2:\n      lose roll azrak\n      if you == ida: lose 1 azrak"
    (path := tmp_path / "m.qw").write_text(mission('azrak: "sand"').replace("> Gulls.", loss))
    assert re.search(r"It is first met by \w+, with sand \d", run("odds", path, "--dice").stdout)


def test_the_symbols_and_attributes_of_time_units_are_translated():
    game = Game(with_rules_in(game_of(TWO_LIGHTS).bundle, "de"))
    paper = everything(packed(game))
    assert re.findall(r"(?i)\b(?:hit|skull|blank|resistance|health)\b", paper) == []
    assert game.content.things["std.action_die"].told(("hit", "hit", "skull")) == "2 Treffer, 1 Totenkopf"
    assert "Widerstand" in view(game.start(), None).board.agents[0].attributes


def test_the_box_holds_only_what_is_used_and_no_start_that_the_set_up_replaces():
    box = packed(game_of(TWO_LIGHTS))
    pieces = {piece.front.title: piece.front for stack in box.stacks for piece in stack.pieces}
    assert "Damage" not in pieces
    assert (pieces["Life"].drawing["start"], pieces["Time"].drawing["start"]) == ("", "16")
    assert "Start at 0" not in everything(box)


def test_a_hazard_is_the_checks_on_paper():
    text = mission("resolve: lose cold azrak", ["fate"]) + "hazard cold\n"
    assert "Lose (the check’s cold) azrak." in everything(packed(compile_text(text).game()))


@pytest.mark.parametrize(
    ("guess", "meant"),
    [
        ("1d3 oil", "a roll of d3 oil"),
        ("d3 oil", "a roll of d3 oil"),
        ("wind oil", "a roll of wind oil"),
        ("0 oil", "nothing"),
    ],
)
def test_a_price_may_be_written_as_a_writer_would_guess(guess, meant):
    def declarations(price):
        text = mission(f"go costs {price}") + 'counter oil "Oil" 0..9\ndie wind: faces: 1, 2\n'
        return compile_text(text).bundle["declarations"]

    assert declarations(guess) == declarations(meant)


def test_the_new_words_are_still_free_as_names():
    names = "send", "next_run", "progress", "hazard", "decide", "make", "resolve", "time", "life", "ruleset"
    text = "".join(f"counter {name} 0..3\n" for name in names) + "location hall:\n  card B:\n"
    assert codes(with_cast(text + "".join(f"    gain {name} + 1 {name}\n" for name in names))) == []


@pytest.mark.parametrize(
    ("rules", "fields", "line"),
    [
        ("without: magic", [], "running out of crystals is a loss"),
        ("without: azrak", ["azrak"], "Nothing is idealised"),
        ('azrak: "sand"', [], "can always pay in sand"),
    ],
)
def test_a_proof_says_what_it_has_assumed(rules, fields, line, tmp_path):
    (tmp_path / "m.qw").write_text(mission(rules, fields).replace("> Gulls.", "end across"))
    proof = run("prove", tmp_path / "m.qw", "--party", "ida,jon", "--format", "json")
    assert line in json.loads(proof.stdout)["idealisation"]


def test_the_odds_follow_a_resolve_block():
    game = game_of(TWO_LIGHTS)
    three_shields = next(iter(sites(game)))
    odds = check_range(game, three_shields, "morwen")
    assert (odds.least["success"], odds.most["success"]) == (Fraction(1, 8), Fraction(7, 8))
    assert (odds.figures, odds.depends_on) == (None, ("the progress made",))


def test_bots_win_two_lights():
    result = simulate(game_of(TWO_LIGHTS), 4, Setup(party=["morwen", "jago"]))
    assert result.knowing.wins == 4


@pytest.mark.parametrize(
    ("rule", "typed"),
    [
        ("giving", "give rope to jon"),
        ("boost", "boost 1"),
        ("support", "support 1"),
        ("vortex", "update"),
        ("start_over", "start_over"),
    ],
)
def test_a_move_that_is_switched_off_is_refused_as_such_at_any_time(rule, typed):
    game, rng = Playthrough(compile_text(mission(f"without: {rule}")).game().start(seed=1)), Random(3)
    for _ in range(30):
        if game.state.outcome:
            break
        for seat in game.state.seats:
            with pytest.raises(IllegalMoveError, match=r"^This mission has no such move\.$"):
                game.play(f"{seat}: {typed}")
        game.play(rng.choice(game.state.moves()))


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        (
            "go costs 1 hours\n  check costs 1 grit\n  when hours runs out: lose 1 grit",
            [
                "You fail if there is nowhere left to go",
                "You cannot make a move that costs more Grit than you can pay.",
                "Lack of Hours never stops the moves above: pay what there is, even if that is nothing.",
                "The group can always travel",
                "Whenever Hours is to be lowered and ends at its lowest, it runs out, even if it was there",
            ],
            ["You fail if the group cannot", "is rolled"],
        ),
        (
            "go costs 1d3 grit",
            ["You fail if the group cannot travel", "you need only 1", "the next agent who can is captain"],
            ["Lack of", "always travel", "it runs out"],
        ),
    ],
)
def test_the_rules_say_which_prices_bar_a_move(rules, said, unsaid):
    counters = 'counter hours "Hours" 0..1 start 1\ncounter grit "Grit" 0..2 start 2 per player\n'
    game = compile_text(mission(rules) + counters).game()
    guide, state = MissionGuide(game), game.start()
    for text in (everything(packed(game)), " ".join(lines((*guide.aim(state), *guide.rules(state))))):
        assert [one for one in (*said, *unsaid) if one in text] == said
