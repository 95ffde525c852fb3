"""A clock's odds are those of the game that is played."""

import json
import random
from itertools import islice
from math import comb

import pytest

from questwright.analysis import clock_odds
from questwright.analysis.clocks.counting import DEALS, Count
from questwright.analysis.clocks.dealer import Dealer
from questwright.analysis.clocks.effort import StepCount
from questwright.analysis.clocks.evidence import can_be_passed
from questwright.analysis.clocks.groups import mask_of
from questwright.analysis.clocks.judge import Judge
from questwright.analysis.clocks.outline import DealOutline
from questwright.analysis.clocks.playing import play_open, shares
from questwright.analysis.clocks.room import Leeway
from questwright.analysis.clocks.sizes import every_way
from questwright.analysis.clocks.solver import Solver, on_the_table
from questwright.compiler import compile_text
from questwright.runtime import Move
from questwright.runtime.clocks.ascent import Ascent
from questwright.runtime.clocks.attempt import DIAL, LAYOUT, turned
from questwright.runtime.clocks.cards import DECK, SEGMENTS
from questwright.runtime.clocks.reveal import reenacted
from questwright.runtime.clocks.sheets import Sheet
from support import random_move, run

PIPS = "counter pips:\n  range: 0..30\n"


def source(*lines):
    lines = [line.replace("\n", "\n  ") for line in lines]
    return "\n  ".join(["clock one:", *lines, "> Begin.\n"])


def clock(*lines, before=""):
    return compile_text(before + source(*lines)).game()


def odds_of(tmp_path, text, *options):
    (tmp_path / "a.qw").write_text(text)
    return run("odds", tmp_path / "a.qw", "--clock", "one", *options).output


@pytest.mark.parametrize(("cards", "is_seldom"), [("0, 0, 1", False), ("0, 0, 0, 0, 0, 0, 0, 1", True)])
def test_only_a_small_share_is_called_seldom(tmp_path, cards, is_seldom):
    text = f"deck coin:\n  cards: {cards}\ncounter z:\n  range: 0..1\n"
    said = odds_of(tmp_path, text + "clock one:\n  draw x from coin: set z to x\n  require z == 1\n")
    assert ("seldom" in said, "to blame" in said) == (is_seldom, True)


def dealt(game, players, seed, cards=()):
    state = game.start(players=players, seed=seed)
    for index in range(12):
        state.apply(Move("chance", "", (cards[index],)) if cards else state.luck())
    return state


@pytest.mark.parametrize(
    "lines",
    [
        ["segment 5: allow blocked"],
        ["segment 2, 6: require takes_turn(4)"],
        ["segment 1, 4: require takes_last"],
        ["allow turn_goes_to(2, 3)", "segment 4: require takes_turn(2)"],
        ["on play: draw 2"],
        ["limit: 13", "on play:\n  if played.turn < 7: draw 1"],
        ["on play: turn_dial +2", "require dial == 2"],
        ["on play: turn_second_hand 1", "require second_hand.number == 2"],
        ["second_hand: 2", "allow clear_of_second_hand"],
        ["allow played.turn < 9"],
        ["allow played.value > 7"],
        ["segment 1: allow played.value > 10", "segment 2: require between(1, 10)"],
        ["allow count(cards) < 1"],
        ["face_up: 0", "segment 1: require count(cards where face_up) == 1"],
        ["face_up: 2", "segment 1, 3, 5: require some c in cards: c.face_up"],
        ["face_up: 1", "segment 6: require sum(cards where face_up) >= 13"],
        ["allow turn_goes_to(1, 2)", "allow turn_goes_to(5, 2)", "segment 2: require exactly(1)"],
    ],
)
def test_a_clock_that_play_cannot_win_is_proved_impossible(lines):
    odds = clock_odds(clock(*lines), "one", sample=20)
    assert (odds.solvable, odds.exact, odds.winnable) == (0, True, False)
    assert can_be_passed(clock(*lines), "one", 2) is False


@pytest.mark.parametrize(("players", "is_enough"), [(3, False), (4, True)])
def test_a_first_attempt_has_one_card_to_show_for_each_player(players, is_enough):
    odds = clock_odds(clock("require count(placed where face_up) >= 4"), "one", players=players, sample=20)
    assert (odds.solvable, odds.unknown, odds.exact) == ((20, 0, False) if is_enough else (0, 0, True))
    assert odds.winnable is not False  # bonus tokens let more be shown


@pytest.mark.parametrize(
    "rule",
    ["require count(placed where face_up) == 0", "segment 2, 4, 6: require count(cards where face_up) == 1"],
)
def test_the_right_cards_are_played_face_up(rule):
    assert clock_odds(clock(rule), "one", sample=20).solvable == 20


def test_only_the_rules_that_clash_are_named(tmp_path):
    text = source(
        "segment 2, 6: require takes_turn(4)", "allow lowest_first", "segment 1: require only(solar)"
    )
    told = odds_of(tmp_path, text, "--players", 4)
    assert "0 of all 2,704,156 deals can be passed by 4 players" in told
    assert told.endswith(
        "It is impossible.\nThese rules clash:\n"
        "  Segment 2: Card number 4 goes here\n  Segment 6: Card number 4 goes here\n"
    )


def test_a_rule_that_bars_cards_is_counted(tmp_path):
    text = source("limit: none", "allow played.value > 5")
    data = json.loads(odds_of(tmp_path, text, "--format", "json"))
    assert (data["solvable"], data["exact"], data["winnable"]) == (comb(14, 12), True, "yes")


@pytest.mark.parametrize(
    ("rules", "exact"), [("lowest_first", True), ("lowest_first and leftmost_first", False)]
)
def test_a_rule_that_picks_the_card_is_counted_if_it_always_leaves_one(rules, exact):
    odds = clock_odds(clock("limit: 48", "allow played.value > 5", f"allow {rules}"), "one", sample=8)
    assert (odds.exact, odds.solvable) == ((True, comb(14, 12)) if exact else (False, 0))


def test_one_deal_in_millions_is_found_and_played():
    assert can_be_passed(clock("allow played.suit == lunar", "allow lowest_first"), "one", 3) is True


def test_a_clock_that_is_won_only_by_drawing():
    odds = clock_odds(
        clock("segment 2, 4:\n  on play: draw 1", "require count(placed) >= 16"), "one", sample=8
    )
    assert (odds.winnable, odds.exact, odds.solvable > 0) == (True, False, True)


def test_what_the_search_cannot_settle_widens_the_interval(tmp_path, monkeypatch):
    monkeypatch.setattr("questwright.analysis.clocks.odds._STEPS", 20_000)
    monkeypatch.setattr("questwright.analysis.clocks.odds._STEPS_PER_DEAL", 2_000)
    text = source("require count(placed where turn == 13 - value) == 12")
    data = json.loads(odds_of(tmp_path, text, "--format", "json"))
    assert (data["solvable"], data["unknown"], data["exact"]) == (0, data["deals"], False)
    assert (data["interval"], data["winnable"]) == ([0, 1], "unknown")


@pytest.mark.parametrize(
    "game",
    [
        lambda: clock("limit: 6 + 6 * bonus"),
        lambda: clock("on play: gain 1 pips", "require pips == 24", before=PIPS),
        lambda: clock("allow played.turn > 4 or played.face_up"),
    ],
)
def test_a_clock_that_a_later_attempt_may_pass_is_not_called_impossible(game):
    odds = clock_odds(game(), "one", sample=20)
    assert (odds.solvable, odds.exact, odds.winnable) == (0, True, None)


def test_a_clock_that_reads_the_game_around_it_is_neither_exact_nor_decided():
    game = clock("require pips > 0", before=f"{PIPS}chapter all:\n  clocks: one\n")
    odds = clock_odds(game, "one", sample=20)
    assert (odds.exact, odds.left_aside, odds.winnable) == (False, ("pips",), None)
    assert can_be_passed(game, "one", 3) is None


def test_a_rule_that_fails_with_an_error_passes_no_deal(monkeypatch):
    monkeypatch.setattr("questwright.analysis.clocks.odds._STEPS_PER_DEAL", 2_000)
    monkeypatch.setattr("questwright.analysis.clocks.odds._STEPS", 20_000)
    odds = clock_odds(clock("require 3 / dial == 1"), "one")
    assert (odds.solvable, odds.exact, odds.winnable) == (0, False, None)
    assert "divided by zero" in odds.error


@pytest.mark.parametrize(("result", "winnable"), [("loss", False), ("win", None)])
def test_an_ending_in_the_middle_of_play_counts(result, winnable):
    game = clock("limit: 1", "on play: end early", before=f"ending early:\n  result: {result}\n")
    odds = clock_odds(game, "one", sample=8)
    assert (odds.winnable, odds.exact) == (winnable, winnable is False)


def test_what_happens_before_the_deal_counts():
    coin = "deck coin:\n  cards: 0, 1\n"
    game = clock("draw side from coin: turn_dial side", "require dial == 1", before=coin)
    odds = clock_odds(game, "one", sample=40)
    heads = sum(game.start(seed=seed).luck().arguments[0] for seed in range(40))
    assert (odds.solvable, odds.deals, odds.exact, odds.unknown) == (heads, 40, False, 0)


RULES_OF_PLAY = [
    "allow highest_first",
    "allow leftmost_first",
    "allow turn_goes_to({turn}, {at})",
    "allow last_goes_to({at})",
    "allow played.turn > 2 or played.value > {turn}",
    "allow count(cards) < 3",
    "modifiers: sweeping",
    "placer: neighbour",
    "hand: turning",
    "on play: turn_dial 1",
    "on play:\n  if played.suit == lunar: turn_dial 1",
    "on play:\n  if count(cards) == 3: turn_dial 2",
    "segment {at}:\n  on play: turn_dial -1",
    "segment {at}:\n  on play: draw 1",
    "segment {at}:\n  on play: gain 1 pips\nrequire pips >= 2",
    "segment {at}: allow played.suit == solar",
    "segment {at}: allow played.turn > 4",
    "segment {at}: require takes_turn({turn})",
    "segment {at}: require exactly(2)",
    "segment {at}: require here.first >= here.last",
    "segment {at}: require some c in cards: c.face_up",
    "require dial != 0",
]


def random_rules(rng, rules):
    return [rule.format(at=rng.randint(1, 6), turn=rng.randint(1, 9)) for rule in rng.sample(rules, 3)]


def played_out(start, rng):
    state = start.copy()
    while not state.outcome:
        state.apply(random_move(state, rng))
    return state


def check_planted_win(seed):
    """A random game is played, and then rules are added that few other games keep."""
    rng = random.Random(seed)
    lines, players = ["limit: none", *random_rules(rng, RULES_OF_PLAY)], rng.randint(2, 4)
    start = dealt(clock(*lines, before=PIPS), players, seed)
    state = next((one for one in (played_out(start, rng) for _ in range(20)) if one.outcome.won), None)
    if state is None:
        return "no win"
    last = reenacted(state)
    dial, lines = last.values[DIAL], [*lines, f"require dial == {last.values[DIAL]}"]
    for at in rng.sample(SEGMENTS, 3):
        cards = last.values[LAYOUT][at - 1]
        total, turn = worth(cards), rng.choice(cards).turn
        rules = [f"exactly({len(cards)})", f"takes_turn({turn})", f"between({total}, {total})"]
        lines.append(
            f"segment {turned(at, -dial)}: require {rng.choice([*rules, f'here.last == {cards[-1].value}'])}"
        )
    state = dealt(clock(*lines, before=PIPS), players, seed)
    passes, moves, _ = play_open(DealOutline(state, StepCount()), state, steps=20_000)
    assert passes is not False, lines
    for move in moves:
        assert not state.awaits_chance or move == state.luck()
        state.apply(move)
    assert not passes or state.outcome.won
    return passes


def test_a_deal_that_was_won_is_never_called_lost(monkeypatch):
    monkeypatch.setattr(Sheet, "ascent", Ascent(rise=-1000))  # so that random play often passes
    assert [check_planted_win(seed) for seed in range(3, 11)].count(True) >= 3


BEGUN = "min({}.cards.turn)"


@pytest.mark.parametrize(
    "rules",
    [
        [f"require {BEGUN.format('here')} < {BEGUN.format('here.next')}"],
        [
            f"segment 1: require max(cards.turn) < {BEGUN.format('here.next')}",
            f"segment 2: require max(cards.turn) < {BEGUN.format('here.previous')}",
        ],
        ["allow played.turn == 1 or (played.turn - 1) in target.opposite.cards.turn"],
    ],
)
def test_rules_that_allow_no_order_of_play_are_impossible(rules):
    odds = clock_odds(clock(*rules), "one", sample=20)
    assert (odds.solvable, odds.exact, odds.winnable) == (0, True, False)


def test_cards_that_go_round_the_clock_get_a_share_however_that_is_said():
    """Beginning at segment 1 is one way to begin anywhere."""
    rules = [
        "allow target.number == (played.turn - 1) % 6 + 1",
        "allow (played.turn == 1 and target.number == 1) or (played.turn - 1) in target.previous.cards.turn",
    ]
    by_number, by_neighbour = (clock_odds(clock(rule), "one", sample=25) for rule in rules)
    assert by_number.interval == by_neighbour.interval
    assert (0 < by_number.solvable < 25, by_number.unknown) == (True, 0)


def test_a_deal_that_cannot_be_played_out_is_lost():
    """Three players can take turns with the suits only if each holds two of each."""
    game = clock("allow count(placed where turn == played.turn - 1 and suit == played.suit) == 0")
    odds = clock_odds(game, "one", sample=40)
    hands = [shares(dealt(game, 3, seed)) for seed in range(40)]
    even = sum(all(sum(one.startswith("S") for one in hand) == 2 for hand in deal) for deal in hands)
    assert (odds.solvable, odds.unknown) == (even, 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_deal_that_was_won_in_some_order_is_not_lost_to_rules_that_this_order_keeps(seed, monkeypatch):
    monkeypatch.setattr(Sheet, "ascent", Ascent(rise=-1000))
    rng, start = random.Random(seed), dealt(clock("limit: none"), 3, seed)
    won = next(one for one in (played_out(start, rng) for _ in range(99)) if one.outcome.won)
    turns = [[one.turn for one in cards] for cards in reenacted(won).values[LAYOUT]]
    lines = ["limit: none"]
    for at in SEGMENTS:
        own, its = (rng.choice([min, max]) for _ in range(2))
        gap = own(turns[at - 1]) - its(turns[at % 6])
        how = f"== {gap} +" if at <= seed else "<" if gap < 0 else ">"
        lines.append(
            f"segment {at}: require {own.__name__}(cards.turn) {how} {its.__name__}(here.next.cards.turn)"
        )
    state = dealt(clock(*lines), 3, seed)
    assert play_open(DealOutline(state, StepCount()), state, steps=50_000).passes


def check_planted_layout(seed):
    """A layout that passes is found again from some of its cards, its sizes and where its cards may go."""
    rng = random.Random(seed)
    cards = rng.sample(DECK, rng.randint(12, 17))
    cuts = [0, *sorted(rng.sample(range(1, len(cards)), 5)), len(cards)]
    groups = sorted((cards[cuts[at] : cuts[at + 1]] for at in range(6)), key=worth)
    start = rng.randrange(6)
    layout = groups[start:] + groups[:start]
    hand = rng.choice(["hand: movable", f"start: {-start % 6 + 1}"])
    game = clock(
        hand, f"limit: {worth(groups[-1])}", f"require segments_first({layout[0][0].value})", before=FIRST
    )
    ways = every_way(len(cards))
    sizes = ways[(ways[:, :4] == [len(group) for group in layout[:4]]).all(axis=1)]
    permitted = tuple(mask_of(group) | rng.getrandbits(24) | rng.getrandbits(24) for group in layout)
    lying = tuple(tuple(group[: rng.randint(0, len(group))]) for group in layout)
    found = Solver(Judge(on_the_table(game, "one"))).complete(cards, Leeway(permitted, sizes), lying, 10**6)
    assert found.solvable
    assert [len(group) for group in found.segments[:4]] == [len(group) for group in layout[:4]]
    for group, there, mask in zip(found.segments, lying, permitted, strict=True):
        assert (group[: len(there)], mask_of(group) & ~mask) == (there, 0)


FIRST = "rule segments_first(n):\n  require some s in segments: s.number == 1 and s.first == n\n"


def worth(cards):
    return sum(card.value for card in cards)


def test_a_planted_layout_is_found():
    for seed in range(40):
        check_planted_layout(seed)


COUNTED_RULES = [
    "segment {at}: require exactly(2)",
    "segment {at}: require only(lunar)",
    "segment {at}: require between({turn}, 12)",
    "segment {at}: allow played.suit == solar",
    "segment {at}: allow played.value > {turn}",
    "allow played.value != {turn}",
    "on play:\n  if played.turn == 12: turn_dial {at}",
]


@pytest.mark.parametrize(("seed", "rise"), [(2, 0), (3, 1)])
def test_the_count_agrees_with_the_runtime_deal_by_deal(seed, rise, monkeypatch):
    monkeypatch.setattr(Sheet, "ascent", Ascent(rise=rise))
    rng = random.Random(seed)
    game = clock("limit: 16", *random_rules(rng, COUNTED_RULES))
    dealer = Dealer(game, game.playable(), 3, StepCount())
    outline = dealer.outline_at(dealer.start)
    (ending,) = outline.endings
    count = Count(ending.judge, ending.room)
    assert 0 < count.sweep(enough=DEALS) < DEALS
    samples = [rng.sample(DECK, 12) for _ in range(60)] + [*islice(count.found(), 5)]
    for cards in samples:
        state = dealt(game, 3, 0, cards)
        passes, moves, _ = play_open(outline, state)
        assert passes is (cards in count)
        for move in moves:
            state.apply(move)
        assert played_out(state, rng).outcome.won is passes
