"""The ritual race against its rules, and what holds of races in many games.

Set `RACE_GAMES=10000` for the long run.
"""

import json
import os
import random
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from questwright.analysis.bots import bot_move, make_bots
from questwright.analysis.intervals import interval
from questwright.compiler import Project, compile_project, compile_text, read_project
from questwright.runtime import Playthrough, SetupError, view
from questwright.runtime.common.hands import HAND, OUT_OF_GAME
from questwright.runtime.common.riddles import sights
from questwright.runtime.races.board import layout_of
from support import ROOT, TESTS, game_of, random_move, run

LONG_YEAR = ROOT / "missions" / "long_year"
GAMES = int(os.environ.get("RACE_GAMES", "30"))


@cache
def with_the_rules():
    sources = (*read_project(LONG_YEAR).sources, *read_project(TESTS / "races" / "book.qw").sources)
    return compile_project(Project(sources)).game()


def test_each_section_combination_and_ruling():
    results = with_the_rules().run_tests()
    assert [f"{result.place}: {result.title}: {result.failure}" for result in results if result.failure] == []
    sections = {word.rstrip("abcdef,") for result in results for word in result.title.split()[:3]}
    assert sections >= {*map(str, range(1, 15)), "17"}


def test_an_unprotected_invocation_succeeds_91_times_in_216():
    state = with_the_rules().start(["ann", "bob"], name="bare")
    things = state.content.things
    for name in ("almanac", "brazier", "sickle", "talisman", "sleepers"):
        things[name].assume(state, 0, 1)
    things["devourer"].assume(state, 1, 1)
    state.settle()
    for text in ("use rite", "pick spring"):
        state.apply(state.read(text))

    def chance(state):
        if not state.awaits_chance:
            return Fraction(len(view(state, None).board.racers[0].invoked))
        total = Fraction(0)
        for move, weight in state.chances():
            twin = state.copy()
            twin.apply(move)
            total += weight * chance(twin)
        return total / sum(weight for _, weight in state.chances())

    assert chance(state) == Fraction(91, 216)


def test_the_pentagram_has_25_segments_and_passes_each_crossing_twice():
    track = game_of(LONG_YEAR).playable().track
    layout = layout_of(track)
    assert Counter(spot.field for spot in layout.pentagram) == {
        "tip": 5,
        "outer": 10,
        "crossing": 5,
        "inner": 5,
    }
    passes = Counter(track.spot_at[40:])
    assert {spot.field for spot in layout.pentagram if passes[spot.number] == 2} == {"crossing"}
    assert sum(passes.values()) == 30
    for gate, tip in zip(range(0, 40, 8), layout.tips, strict=True):
        assert track.across[gate] == tip.number
        assert abs(layout.ring[gate].x * tip.y - layout.ring[gate].y * tip.x) < 0.001  # on one ray


def check_supplies(state):
    """Counted afresh, and not by the runtime's own `faults`."""
    things, board = state.content.things, view(state, None).board
    hands = [card for seat in range(len(state.seats)) for card in state.values[HAND + seat]]
    decks = [things["tools"], things["grimoire"]]
    found = [*hands, *state.values[OUT_OF_GAME], *(card for deck in decks for card in deck.pile.cards(state))]
    assert sorted(found) == sorted(card for deck in decks for card in deck.cards)
    prizes = [prize for racer in board.racers for prize in (*racer.dormant, *racer.invoked)]
    assert len(set(prizes)) == len(prizes) == 4 - board.supply["Sleepers"]
    for title, supply in (("Spirits", 12), ("Devourer", 1)):
        assert 0 <= sum(racer.counters[title] for racer in board.racers) <= supply
    assert state.faults() == []


def check_secrecy(state, rng):
    seat = rng.choice(state.seats)
    seen, twin = view(state, seat), state.as_imagined_by(seat, rng)
    assert [racer.cards for racer in seen.board.racers if racer.name != seat and racer.cards] == []
    assert view(twin, seat) == seen
    assert not any(racer.cards for racer in view(state, None).board.racers)
    check_supplies(twin)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_game_ends_with_nothing_lost_doubled_or_shown(players):
    game = game_of(LONG_YEAR)
    red = game.content.things["grimoire"].cards
    names = {word for card in red for word in (card, game.content.things[card].label)}
    for seed in range(GAMES):
        state, rng = game.start(players=players, seed=seed, name="hidden_year"), random.Random(seed)
        for step in range(5_000):
            if state.outcome:
                break
            move = random_move(state, rng)
            state.apply(move)
            if move.arguments and move.arguments[0] in red:  # a draw: only its owner hears of the card
                told = [event for event in state.events() if any(name in event.text for name in names)]
                told = [event for event in told if " shows the " not in event.text]  # one that frees a rival
                assert len({event.seat for event in told}) == 1
                assert game.content.things[move.arguments[0]].read(state, state.seat_numbers[told[0].seat])
            if step % 150 == seed % 150 and not state.awaits_chance:
                check_supplies(state)
                check_secrecy(state, rng)
        assert state.outcome
        check_supplies(state)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_deck_that_is_dealt_out_leaves_no_card_and_no_fault(players):
    state = game_of(LONG_YEAR).start(players=players, seed=players, name="full_hands")
    while state.awaits_chance:
        state.apply(state.luck())
    assert view(state, None).board.decks["Grimoire"] == 0
    check_supplies(state)


def test_an_imagined_game_does_not_keep_the_hidden_cards():
    state, rng = game_of(LONG_YEAR).start(players=4, name="hidden_year"), random.Random(0)
    while state.awaits_chance:
        state.apply(state.luck())
    hands = Counter(state.as_imagined_by("North", rng).values[HAND + 1] for _ in range(200))
    assert hands[state.values[HAND + 1]] < 10


def test_a_bot_beats_random_play():
    game, wins = game_of(LONG_YEAR), 0
    for seed in range(60):
        state, rng = game.start(players=4, seed=seed), random.Random(seed)
        seat = state.seats[seed % 4]
        bots = make_bots("purposeful", state, [seat], [])
        while not state.outcome:
            state.apply((not state.awaits_chance and bot_move(state, bots, rng)) or random_move(state, rng))
        wins += seat in state.outcome.winners
    assert wins >= 23  # an equal share is 15


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_shipped_board_is_not_plainly_out_of_balance(players):
    """A sample this small catches only a gross fault. The manual has the large run."""
    options = ("--bot", "random", "--games", 150, "--jobs", 1, "--format", "json")
    result = json.loads(run("simulate", "long_year", "--players", players, *options).output)
    assert len(result["wins_by_seat"]) == players
    for wins in result["wins_by_seat"].values():
        low, high = interval(wins, 150, 0.999)
        assert low < 1 / players < high
    at_limit = sum(count for title, count in result["endings"].items() if "round limit" in title)
    assert interval(at_limit, 150)[0] < 0.05


FIELDS = "field road\nfield gate:\n  transfer: yes\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("race r", "has no `ring`"),
        ("race r:\n  ring: 5 x gate", "there is no pentagram"),
        ("race r:\n  ring: 4 x gate\n  pentagram: road, road, road, road", "needs 5 transfer fields"),
        ("race r:\n  ring: 5 x gate\n  pentagram: road", "made of four fields"),
        ("race r:\n  ring: road, 5", "a number cannot stand here"),
        ("race r:\n  ring: 40 x (40 x road)", "1 to 1,000"),
        pytest.param(f"race r:\n  ring: {'(' * 3000}road{')' * 3000}", "60 parentheses deep", id="deep"),
        pytest.param(
            "race r0:\n  ring: road\n" + "".join(f"race r{n + 1} like r{n}\n" for n in range(25)),
            "20 `like`s",
            id="long",
        ),
        ("race r:\n  ring: road\n  players: 2..9", "1 to 8 players"),
        ("race r:\n  ring: road\n  teams: 1, 2", "each of the 4 seats"),
        ("deck d:\n  cards: 1, 2\nrace r:\n  ring: road\n  dealt_out: d", "a deck of numbers"),
        ("race r like s\nrace s like r", "is like itself"),
        ('field f:\n  mark: "ab"', "one letter or sign"),
        ("field f: jump to f", "for ever"),
        (
            "race r:\n  ring: road\ncard c\ndeck d:\n  cards: c\nspell s:\n  needs: c\n  remove you",
            "in a mission",
        ),
    ],
)
def test_a_mistake_in_a_race(text, message):
    errors = compile_text(FIELDS + text).errors
    assert errors
    assert all(message in error.message for error in errors)


@pytest.mark.parametrize(
    ("party", "players", "message"),
    [
        ((), 5, "for 2 to 4 players, not 5"),
        (("a", "A"), None, "twice"),
        (("a", "night"), None, "something in the game is called so"),
        (("a", "b c"), None, "Use one word"),
        (("a", "b"), 3, "3 players need 3 names"),
    ],
)
def test_a_party_that_does_not_fit(party, players, message):
    with pytest.raises(SetupError, match=message):
        game_of(LONG_YEAR).start(party, players=players)


def test_the_terminal_draws_the_board_and_bots_answer(snapshot):
    options = ("--start", "hidden_year", "--players", 3, "--bots", 2, "--seed", 4)
    assert run("play", "long_year", *options, input="transfer\nroll\nlook chain\n").output == snapshot


def test_a_card_that_is_dealt_out_has_been_seen_as_a_clue():
    game = compile_text("""
race dash:
  players: 1..2
  ring: gate, 3 x turf
  ring_die: 4
  dealt_out: pack
field turf
field gate:
  ask "Which word?":
    clue: hint
    answer "open": advance 1
card hint
deck pack:
  cards: 2 x hint
""").game()
    state = Playthrough(game.start(players=2)).state
    assert [state.values[index] for index in sights(game.content)] == [True]
