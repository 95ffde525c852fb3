"""The odds of a draw equal a count over every hand, and over every way in which the runtime can draw."""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questwright.analysis import chance_of_casting, character_odds, interval
from questwright.analysis.decks import chance_of_holding, chances_of_best, chances_of_sums, deck_named
from questwright.analysis.drawing import Drawing
from questwright.compiler import compile_text
from questwright.runtime import SetupError
from questwright.runtime.common.decks import Deck
from questwright.runtime.scenes.cards import LADDER
from support import run

CARD = st.integers(-3, 4)
DRAWS = st.lists(CARD, min_size=1, max_size=9).flatmap(
    lambda cards: st.tuples(st.just(cards), st.integers(1, len(cards)))
)


def counted(cards, draws, read):
    hands = list(combinations(cards, draws))
    return {value: Fraction(count, len(hands)) for value, count in Counter(map(read, hands)).items()}


@given(DRAWS, st.lists(CARD, max_size=4))
def test_holding(draw, wanted):
    cards, draws = draw
    expected = counted(cards, draws, lambda hand: Counter(wanted) <= Counter(hand)).get(True, 0)
    assert chance_of_holding(cards, wanted, draws) == expected


@given(DRAWS)
def test_sums(draw):
    assert chances_of_sums(*draw) == counted(*draw, sum)


@given(DRAWS)
def test_best(draw):
    cards, draws = draw
    found = chances_of_best(cards, range(-3, 5), draws)
    assert {card: chance for card, chance in found.items() if chance} == counted(cards, draws, max)


def test_more_draws_than_cards_are_refused():
    with pytest.raises(SetupError, match="4 cards cannot be drawn from a deck of 3"):
        chance_of_holding("abc", "a", 4)


def drawing_game(deck, draws):
    """A scene that draws so many cards from the deck `d`, and then ends."""
    lines = "".join("  draw one from d:\n    > Drawn.\n" for _ in range(draws))
    return compile_text(f"character hero\n{deck}\nscene table:\n{lines}").game()


def hands_drawn(state, hand=()):
    """Each sequence of cards that the runtime can draw from `d`, with its chance."""
    if not state.awaits_chance:
        yield hand, Fraction(1)
        return
    total = sum(weight for _, weight in state.chances())
    for move, weight in state.chances():
        (after := state.copy()).apply(move)
        drawn = move.arguments if state.pending_draw[0] == "d" else ()
        for whole, chance in hands_drawn(after, hand + drawn):
            yield whole, chance * weight / total


def test_a_die_that_is_written_as_a_deck(tmp_path):
    (tmp_path / "a.qw").write_text("deck die:\n  cards: 1, 2, 3, 4\n  reshuffle: 1, 2, 3, 4")
    data = json.loads(
        run("odds", tmp_path / "a.qw", "--deck", "die", "--draws", 2, "--format", "json").output
    )
    assert data["sums"] == {str(total): str(Fraction(4 - abs(total - 5), 16)) for total in range(2, 9)}


@pytest.mark.parametrize("seed", range(40))
def test_numbers_fall_as_the_runtime_draws_them(seed):
    rng = random.Random(seed)
    cards, draws = rng.choices(range(-2, 3), k=rng.randint(1, 5)), rng.randint(1, 5)
    shuffling = rng.sample(sorted(set(cards)), rng.randint(0, len(set(cards))))
    field = f"\n  reshuffle: {str(shuffling)[1:-1]}" if shuffling else ""
    game = drawing_game(f"deck d:\n  cards: {str(cards)[1:-1]}{field}", draws)
    wanted, sums, holding = rng.choices(cards, k=2), Counter(), 0
    for hand, chance in hands_drawn(game.start()):
        sums[sum(hand)] += chance
        holding += chance * (Counter(wanted) <= Counter(hand))
    drawing = Drawing(game, deck_named(game, "d"))
    assert (drawing.sums(draws), drawing.holding(wanted, draws)) == (sums, holding)


@pytest.mark.parametrize(
    "text",
    [
        "gain 1 doom",
        "shuffle d",
        "do stir",
        "gain 1 doom\n  if doom == 2: shuffle d",
        "once: shuffle d",
        "gain 1 calm",
        "draw side from coin:\n    if side == 1: shuffle d",
    ],
)
def test_what_a_card_does_to_its_deck_counts(text):
    others = "counter doom:\n  range: 0..9\nroutine stir:\n  shuffle d\ndeck coin:\n  cards: 0, 0, 1\n"
    game = drawing_game(f"{others}card calm\ncard omen:\n  {text}\ndeck d:\n  cards: omen, 3 x calm", 4)
    expected = sum(chance for hand, chance in hands_drawn(game.start()) if hand.count("omen") >= 2)
    assert Drawing(game, deck_named(game, "d")).holding(["omen"] * 2, 4) == expected


def test_the_odds_follow_a_change_to_the_runtimes_deck(monkeypatch):
    def turn_up(deck, state, card):
        deck.pile.draw(state, card)
        deck.pile.put_under(state, card)

    monkeypatch.setattr(Deck, "turn_up", turn_up)
    game = drawing_game("deck d:\n  cards: 1, 2, 4", 4)
    expected = Counter()
    for hand, chance in hands_drawn(game.start()):
        expected[sum(hand)] += chance
    assert Drawing(game, deck_named(game, "d")).sums(4) == expected


def test_odds_that_rest_on_a_choice_are_unknown():
    omen = 'card omen:\n  may "Stir":\n    shuffle d\ncard calm\ndeck d:\n  cards: omen, calm'
    game = drawing_game(omen, 1)
    with pytest.raises(SetupError, match="unknown: its cards change the deck, and players have a say"):
        Drawing(game, deck_named(game, "d")).holding(["calm"], 2)


@pytest.mark.parametrize(("limit", "chance"), [(1, 0), (2, Fraction(1, 2))])
def test_a_spell_is_cast_from_a_hand_that_keeps_to_its_limits(limit, chance):
    cards = (
        f"card ember:\n  limit: {limit}\ncard reed\ndeck d:\n  cards: 3 x ember, reed\n  reshuffle: reed\n"
    )
    game = compile_text(f"{cards}spell scorch:\n  needs: 2 x ember\n  > Hot.").game()
    assert chance_of_casting(game, "scorch", "d", 2) == chance


def test_a_spells_odds_are_those_of_random_deals():
    cards = "card ember:\n  limit: 2\ncard reed:\n  limit: 1\ncard ash\n"
    cards += "deck d:\n  cards: 4 x ember, 2 x reed, 3 x ash\n"
    spell = "spell kindle:\n  needs: 2 x ember, reed\n  > Hot.\n"
    scene = "scene table:\n  deal 4 from d\n  if you.ember >= 2 and you.reed >= 1: end cast\n  end cold\n"
    endings = "ending cast:\n  result: win\nending cold:\n  result: loss\n"
    game = compile_text(f"character hero\n{cards}{spell}{scene}{endings}").game()
    low, high = interval(sum(ending_of(game, seed) == "cast" for seed in range(2000)), 2000, 0.999)
    assert low < chance_of_casting(game, "kindle", "d", 4) < high


def ending_of(game, seed):
    """Where there is a choice of cards, the best is played."""
    state = game.start(seed=seed)
    while not state.outcome:
        if state.awaits_chance:
            state.apply(state.luck())
        else:
            plays = [move for move in state.moves() if move.verb == "play"]
            state.apply(
                max(plays, key=lambda move: LADDER.index(move.arguments[0]), default=state.moves()[0])
            )
    return state.outcome.ending


@pytest.mark.parametrize("seed", range(4))
def test_a_characters_odds_are_those_of_random_actions(seed):
    rng = random.Random(seed)
    cards, draws = (
        [*rng.choices(LADDER, k=rng.randint(2, 7)), *["stumble"] * rng.randint(0, 3)],
        rng.randint(1, 4),
    )
    results = "".join(f"    {result}: end as_{result}\n" for result in LADDER)
    game = compile_text(
        f"character hero:\n  attributes: constitution {rng.choice((-2, 1, 3)):+}\n"
        f"card stumble:\n  at_once: yes\ndeck d:\n  cards: {', '.join(cards)}\nruleset own:\n  physical: d\n"
        f"scene table:\n  on action: extra_draws {draws - 1}\n  action physical:\n{results}"
        + "".join(f"ending as_{result}:\n  result: win\n" for result in LADDER)
    ).game()
    seen = Counter(ending_of(game, game_seed) for game_seed in range(1000))
    for result, chance in character_odds(game, "hero", "physical", draws).items():
        low, high = interval(seen[f"as_{result}"], 1000, 0.999)
        assert low <= chance <= high
