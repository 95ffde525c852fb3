"""The solver, odds, bots and commands of clocks. The rules themselves are tested under `rules/clocks/`."""

import json
import os
import random
import re
import sys
from fractions import Fraction
from itertools import combinations, permutations, product

import pexpect
import pytest
from test_terminal import converse

from questwright.analysis.bots import bot_move, make_bots
from questwright.analysis.clocks.counting import DEALS, Count
from questwright.analysis.clocks.judge import Judge
from questwright.analysis.clocks.odds import clock_odds
from questwright.analysis.clocks.playing import winning_moves
from questwright.analysis.clocks.solver import Solver, on_the_table, solve
from questwright.analysis.simulation import Setup, simulate
from questwright.compiler import compile_text
from questwright.runtime import OutdatedSaveError, Playthrough, load_playthrough, save_playthrough, view
from questwright.runtime.clocks.ascent import Ascent
from questwright.runtime.clocks.cards import DECK
from questwright.runtime.clocks.sheets import Sheet
from support import ROOT, TESTS, codes, game_of, run

EXAMPLE = TESTS / "examples" / "clocks.qw"
TOWN = ROOT / "missions" / "stopped_town"
SOLAR = " ".join(DECK[::2])


def game(text):
    return compile_text(text).game()


def values(cards):
    return [card.value for card in cards]


# Each rule in the language, and again in Python: of a segment's index, and all six segments' cards.
RULES = {
    "exactly(1)": lambda at, groups: len(groups[at]) == 1,
    "exactly(3)": lambda at, groups: len(groups[at]) == 3,
    "suits(1, 1)": lambda at, groups: sorted(card[0] for card in groups[at]) == ["L", "S"],
    "only(lunar)": lambda at, groups: all(card[0] == "L" for card in groups[at]),
    "between(9, 11)": lambda at, groups: 9 <= sum(values(groups[at])) <= 11,
    "without(2..7)": lambda at, groups: not any(2 <= value <= 7 for value in values(groups[at])),
    "holds_highest": lambda at, groups: max(values(sum(groups, ()))) in values(groups[at]),
    "holds_lowest": lambda at, groups: min(values(sum(groups, ()))) in values(groups[at]),
    "closest_to(12)": lambda at, groups: (
        abs(sum(values(groups[at])) - 12) == min(abs(sum(values(group)) - 12) for group in groups)
    ),
    "gap_to_next(5)": lambda at, groups: abs(sum(values(groups[at])) - sum(values(groups[at - 5]))) >= 5,
    "count(cards) > count(here.opposite.cards)": lambda at, groups: len(groups[at]) > len(groups[at - 3]),
}


def ascending_layouts(cards, limit):
    """Every one, by plain search."""
    by_sum = [(sum(values(group)), group) for size in range(1, 8) for group in combinations(cards, size)]

    def fill(groups, left, floor, rest):
        if left == 0:
            yield from [()] * (rest == 0)
            return
        for worth, group in groups:
            if floor <= worth and worth * left <= rest <= worth + limit * (left - 1):
                taken = set(group)
                others = [one for one in groups if one[0] >= worth and taken.isdisjoint(one[1])]
                yield from ((group, *more) for more in fill(others, left - 1, worth, rest - worth))

    return list(fill([one for one in by_sum if one[0] <= limit], 6, 0, sum(values(cards))))


def test_the_solver_agrees_with_a_plain_search():
    rng, verdicts = random.Random(1), []
    for _ in range(3):
        cards = rng.sample(DECK, 12)
        limit = sum(values(cards)) // 6 + 2  # a tight one keeps the plain search short
        layouts = ascending_layouts(cards, limit)
        for _ in range(40):
            rules = [(rng.randrange(6), rng.choice(list(RULES))) for _ in range(rng.randint(1, 3))]
            starts = range(6) if rng.random() < 0.3 else [rng.randrange(6)]
            lines = [f"limit: {limit}", "hand: movable" if len(starts) > 1 else f"start: {starts[0] + 1}"]
            lines += [f"segment {at + 1}: require {rule}" for at, rule in rules]
            turned = [layout[6 - start :] + layout[: 6 - start] for layout, start in product(layouts, starts)]
            expected = any(all(RULES[rule](at, layout) for at, rule in rules) for layout in turned)
            found = solve(game("\n  ".join(["clock one:", *lines])), "one", " ".join(cards))
            assert found.solvable == expected, (lines, cards)
            if expected:
                assert sorted(sum(found.segments, ())) == sorted(cards)
                assert all(RULES[rule](at, found.segments) for at, rule in rules)
            verdicts.append(expected)
    assert 20 < sum(verdicts) < 100


@pytest.mark.parametrize(("clock", "solvable"), [("neap", 344_547), ("odd_hours", 2_703_235)])
def test_the_exact_counts(clock, solvable):
    data = json.loads(run("odds", EXAMPLE, "--clock", clock, "--format", "json").output)
    assert (data["solvable"], data["deals"], data["exact"]) == (solvable, DEALS, True)
    assert data["chance"] == str(Fraction(solvable, DEALS))


def test_the_count_the_solver_and_the_bots_follow_a_strict_ascent(monkeypatch):
    level = "clock one:\n  limit: 13\n  segment 2, 3: require between(9, 9)"
    cards = "S1 S2 S3 S4 S5 S6 L1 L3 L4 L7 L8 S10"
    assert solve(game(level), "one", cards).solvable
    monkeypatch.setattr(Sheet, "ascent", Ascent(rise=1))
    assert solve(game(level), "one", cards).solvable is False
    assert Count(Judge(on_the_table(game(level), "one"))).total() == 0
    assert simulate(game("clock plain"), 12, Setup(players=2)).wins >= 5


def test_odds_name_the_rules_that_clash(tmp_path):
    (tmp_path / "a.qw").write_text(
        "clock one:\n  segment 2: require between(15, 18)\n  segment 3: require only(solar)\n"
        "  segment 5: require exactly(1)\n  allow highest_first"
    )
    told = run("odds", tmp_path / "a.qw", "--clock", "one").output
    assert (
        "It is impossible.\nThese rules clash:\n  Segment 2: Worth 15 to 18\n  Segment 5: Card count" in told
    )
    assert "Only solar" not in told
    assert "highest card" not in told


def test_a_rule_of_several_segments_is_sampled():
    odds = clock_odds(game("clock one:\n  require spread(1)"), "one", sample=100)
    assert not odds.exact
    assert odds.interval[0] < odds.share < odds.interval[1] < 1


def test_a_search_that_is_given_up_is_unknown():
    solver = Solver(Judge(on_the_table(game("clock one:\n  require first_cards_ascend(3)"), "one")), steps=5)
    assert solver.solve(DECK[::2]).solvable is None


def test_solve_orders_the_cards_of_a_segment_and_takes_drawn_cards():
    found = solve(game("clock one:\n  require first_cards_ascend(3)"), "one", SOLAR)
    firsts = [group[0].value for group in found.segments]
    assert firsts[2:] + firsts[:2] == sorted(firsts)
    data = json.loads(
        run("solve", EXAMPLE, "--clock", "millrace", "--deal", f"{SOLAR} L3", "--format", "json").output
    )
    assert data["solvable"] is True
    assert sorted(card for cards in data["segments"] for card in cards) == sorted([*SOLAR.split(), "L3"])


@pytest.mark.parametrize(
    ("clock", "deal", "message"),
    [
        ("neap", SOLAR.replace("S2", "S1"), "`S1` is in the deal twice"),
        ("neap", SOLAR.replace("S2", "S13"), "There is no card `S13`"),
        ("neap", "S1 L4", "A deal has 12 cards, not 2"),
        ("neap", f"{SOLAR} L1", "A deal has 12 cards, not 13"),
        ("naep", SOLAR, "Did you mean `neap`?"),
    ],
)
def test_a_bad_deal_is_a_wrong_call(clock, deal, message):
    result = run("solve", EXAMPLE, "--clock", clock, "--deal", deal)
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("segment 7: require exactly(1)", "bad-value"),
        ("allow turn_goes_to(2, 7)", "bad-value"),
        ("segment 1: require shares_lowest_with(0)", "bad-value"),
        ("require count(cards)", "wrong-type"),
        ("segment 1: require exactly(solar)", "wrong-type"),
        ("require all s in 3: true", "wrong-type"),
        ("require " + "all s in segments: " * 5 + "true", "limit"),
        ("require played.value > 3", "misplaced"),
        ("value: value + 1", "misplaced"),
        ("limit: max(placed)", "misplaced"),
        ("allow sum(cards) < 9", "hidden-value"),
        ("allow target.first < 9", "hidden-value"),
        ("allow max(segments) < 9", "hidden-value"),
        ("allow between(1, 9)", "hidden-value"),
        ("allow all c in placed: c.value < played.value", "hidden-value"),
        ("allow sum(cards where face_up or turn > 1) < 9", "hidden-value"),
        ("allow smaller(target.next.cards)\nrule smaller(some):\n  require max(some) < 9", "hidden-value"),
        ("allow smaller(held)\nrule smaller(some):\n  require max(some) < 9", None),
        ("allow count(cards where suit == played.suit) < 2", None),
        ("allow sum(placed where face_up and value > 2) < 20", None),
    ],
)
def test_what_a_rule_may_say(line, code):
    assert set(codes(compile_text(f"clock one:\n  {line}"))) == ({code} if code else set())


def test_a_sentence_gives_no_card_away():
    state = Playthrough(game('clock one:\n  require true "So far {sum(placed)}"').start()).state
    state.apply(state.moves()[0])
    assert [rule.sentence for rule in view(state, None).board.face.rules] == ["So far 0"]


def test_bots_win_most_first_attempts_at_a_plain_clock():
    assert simulate(game("clock plain"), 24, Setup(players=3)).wins >= 14


def test_bots_find_a_free_hand_no_harder_than_a_pinned_one():
    rules = "require count(cards) == 2\n  segment 3: require holds_lowest\n  segment 4: require holds_highest"
    free, pinned = (game(f"clock one:\n  {hand}\n  {rules}") for hand in ("hand: movable", "start: 1"))
    assert simulate(free, 10, Setup(players=2)).wins >= simulate(pinned, 10, Setup(players=2)).wins > 0


def test_a_bot_decides_the_same_whatever_is_hidden():
    playthrough = Playthrough(game_of(EXAMPLE).start(name="odd_hours", seed=4))
    while not (state := playthrough.state).outcome:
        seat = state.moves()[0].seat
        bot = make_bots("purposeful", state, [seat], [])[seat]
        worlds = [state, *(state.as_imagined_by(seat, random.Random(seed)) for seed in range(2))]
        (move,) = {bot.choose(world.copy(), random.Random(0)) for world in worlds}
        playthrough.play(move)


@pytest.mark.parametrize(
    ("clock", "players"),
    [("care_of", 2), ("hopper", 4), ("great_wheel", 3), ("blackout", 2), ("margin", 4), ("noon", 3)],
)
def test_bots_play_any_clock_to_the_end(clock, players):
    (played,) = simulate(game_of(TOWN), 1, Setup(clock, players=players)).games
    assert played.outcome


@pytest.mark.parametrize("rule", ["allow highest_first", "modifiers: sweeping", "placer: neighbour"])
def test_open_hands_find_the_moves_that_pass(rule):
    state = Playthrough(game(f"clock one:\n  {rule}").start(seed=2)).state
    for move in winning_moves(state):
        state.apply(move)
    assert state.outcome.won


def statuses(playthrough):
    return [stop.status for stop in view(playthrough.state, None).board.campaign]


def test_progress_survives_edits_to_the_clocks(tmp_path):
    playthrough = Playthrough(
        game("clock a\nclock b\nclock c\nclock d\nchapter all:\n  clocks: a, b, c, d").start()
    )
    for name in "ab":
        playthrough.play(f"play {name}")
        for move in winning_moves(playthrough.state):
            playthrough.play(move)
    playthrough.play("skip")
    save_playthrough(playthrough, tmp_path / "save.json")
    edited = game("clock new\nclock b:\n  limit: 1\nclock c\nclock d\nchapter all:\n  clocks: d, c, new, b")
    with pytest.raises(OutdatedSaveError, match="has `a`") as raised:  # nothing shows whether `new` is `a`
        load_playthrough(edited, tmp_path / "save.json")
    assert statuses(raised.value.fallback) == ["next", "regret", "ahead", "passed"]
    for clocks, expected in {
        "d c b": ["next", "regret", "passed"],
        "d c new a b": ["next", "regret", "ahead", "passed", "passed"],
        "renamed b c d": ["passed", "passed", "regret", "next"],
    }.items():
        declared = "".join(f"clock {name}\n" for name in clocks.split())
        edited = game(f"{declared}chapter all:\n  clocks: {', '.join(clocks.split())}")
        assert statuses(load_playthrough(edited, tmp_path / "save.json")) == expected


def test_a_lost_attempt_in_the_terminal(snapshot):
    state = Playthrough(game_of(EXAMPLE).start(name="odd_hours", seed=1)).state
    hand = [card.name for card in view(state, "north").board.face.players[0].hand]
    typed = [
        f"{hand[0]} 7",
        f"{hand[0]} 1 up",
        "2",
        "1",
        *(f"{card} 1" for card in hand[1:]),
        "solution",
        "retry",
    ]
    options = ["--start", "odd_hours", "--players", 3, "--bots", 2, "--seed", 1]
    told = run("play", EXAMPLE, *options, input="\n".join(typed)).output
    for part in (
        "There is no segment 7",
        "Failed at segment",
        "You have lost",
        "\nSegment 6: ",
        "Bonus tokens: 1",
    ):
        assert part in told
    assert "\n".join(line.rstrip() for line in told[: told.index("> ")].splitlines()) == snapshot


def test_people_at_one_keyboard_keep_their_hands_and_their_campaign(tmp_path):
    def session(options, *exchanges):
        command = ["-m", "questwright.cli", "play", "stopped_town", *options.split()]
        environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path), "TERM": "xterm"}
        child = pexpect.spawn(
            sys.executable, command, env=environment, encoding="utf-8", timeout=120, dimensions=(50, 100)
        )
        return converse(child, *exchanges)

    typed = [("\n> ", line) for line in ("skip", "play", "north: S1 9", "1")]
    shown = session("--players 2 --bots 0", *typed, ("alone", ""), ("decide later", ""), ("\n> ", "quit"))
    public = re.sub(r"(?s)\x1b\[\?1049h.*?\x1b\[\?1049l", "", shown)
    assert "Decide in private to see why" in public
    assert set(re.findall(r"[SL]\d+", public)) == {"S1", "S7"}  # as typed, and as the hint has it
    assert len(set(re.findall(r"Place ([SL]\d+)", shown))) == 4
    assert "Anyone" not in session("--players 2 --bots 0", ("Go on with it?", ""), ("in private", "quit"))
    assert "regrets: 1" in session("--players 4 --bots 0", ("Keep the progress", ""), ("\n> ", "quit"))


def test_bots_play_a_clock_within_a_mission():
    playthrough = Playthrough(
        game_of(TESTS / "rules" / "clocks" / "in_a_mission.qw").start(players=3, seed=1)
    )
    for move in ("go vault", "read B", "read C"):
        playthrough.play(move)
    assert playthrough.state.stage.name == "time_lock"
    bots = make_bots("purposeful", playthrough.state, playthrough.state.seats, [])
    while playthrough.state.stage.name == "time_lock":
        playthrough.play(bot_move(playthrough.state, bots, random.Random(0)))
    assert any(event.text.startswith("time_lock is") for event in playthrough.events())


def test_the_shipped_campaign_uses_every_standard_rule():
    library = (ROOT / "compiler" / "library" / "clocks.qw").read_text(encoding="utf-8")
    town = game_of(TOWN)
    assert {f"std.{name}" for name in re.findall(r"(?m)^rule (\w+)", library)} <= town.content.things.keys()
    assert [len(chapter.clocks) for chapter in town.playable().chapters] == [4] * 10


def test_odds_say_whether_a_clock_was_won_in_play(tmp_path):
    clocks = "clock shut:\n  allow false\nclock strict:\n  allow leftmost_first\n  modifiers: sweeping\n"
    (tmp_path / "a.qw").write_text(clocks + "".join(f"clock plain_{number}\n" for number in range(7)))
    table = json.loads(run("odds", tmp_path / "a.qw", "--format", "json").output)["clocks"]
    assert [table[name]["winnable"] for name in ("shut", "strict", "plain_0")] == ["no", "yes", "yes"]
    assert "shut:\nIt is impossible." in run("odds", tmp_path / "a.qw").output


def test_rules_about_the_ends_of_segments_agree_with_a_plain_search():
    rules = {
        "first_cards_ascend(3)": lambda firsts, lasts: firsts[2:] + firsts[:2] == sorted(firsts),
        "all s in segments: s.first + s.opposite.first == 13": lambda firsts, lasts: all(
            firsts[at] + firsts[at - 3] == 13 for at in range(6)
        ),
        "all s in segments: s.last > s.next.first": lambda firsts, lasts: all(
            lasts[at - 1] > firsts[at] for at in range(6)
        ),
    }
    rng, verdicts = random.Random(2), []
    for _ in range(4):
        cards = rng.sample(DECK, 12)
        limit = -(-sum(values(cards)) // 6)
        ends = {
            tuple(zip(*choice, strict=True))
            for layout in ascending_layouts(cards, limit)
            for choice in product(*({*permutations(values(one), 2)} or [values(one) * 2] for one in layout))
        }
        for rule, holds in rules.items():
            found = solve(game(f"clock one:\n  limit: {limit}\n  require {rule}"), "one", " ".join(cards))
            assert found.solvable == any(holds(list(firsts), lasts) for firsts, lasts in ends), (rule, cards)
            verdicts.append(found.solvable)
    assert {True, False} == set(verdicts)


def test_a_clock_that_ends_before_the_deal_is_played_to_its_end(tmp_path):
    (tmp_path / "a.qw").write_text("ending early:\n  result: loss\nclock one:\n  end early")
    assert "You have lost" in run("play", tmp_path / "a.qw", input="").output
