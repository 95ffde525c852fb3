"""Draws are fair, and nothing makes them fall again."""

from collections import Counter

from questwright.runtime import Playthrough, load_playthrough, save_playthrough
from questwright.runtime.kernel.piles import Pile
from questwright.runtime.kernel.variables import Variables
from support import TIDE_MILL, game_of

TO_THE_BOOST = ["go quay", "read B", "read C", "check rhetoric"]


def at_the_boost(seed):
    return Playthrough(game_of(TIDE_MILL).start(["tobias", "maren"], seed=seed), moves=TO_THE_BOOST)


def at_the_draw(seed):
    state = at_the_boost(seed).state
    state.apply(state.read("boost 0"))
    return state


def test_chance_lists_its_outcomes_with_weights():
    assert {move.action: weight for move, weight in at_the_draw(0).chances()} == {
        "-2": 1,
        "-1": 1,
        "0": 2,
        "1": 1,
        "2": 1,
    }


def chi_squared(counts, weights):
    scale = counts.total() / sum(weights.values())
    return sum((counts[key] - weight * scale) ** 2 / (weight * scale) for key, weight in weights.items())


def test_no_card_is_favoured_by_the_seed_or_by_the_number_of_the_draw():
    state = at_the_draw(0)
    weights = dict(state.chances())
    by_seed, by_number, in_pairs = Counter(), Counter(), Counter()
    for number in range(12_000):
        state.seed, state.draws = number, {}
        first = state.luck()
        state.draws = {"tides": 1}
        by_seed[first] += 1
        in_pairs[first, state.luck()] += 1
        state.seed, state.draws = 7, {"tides": number}
        by_number[state.luck()] += 1
    # A fair deck passes each bound 999 times in 1,000.
    assert chi_squared(by_seed, weights) < 18.5
    assert chi_squared(by_number, weights) < 18.5
    assert chi_squared(in_pairs, {(a, b): weights[a] * weights[b] for a in weights for b in weights}) < 51.2


def test_undo_another_move_and_a_reload_all_bring_the_same_card(tmp_path):
    drawn = set()
    for seed in range(20):
        playthrough = at_the_boost(seed)
        save_playthrough(playthrough, tmp_path / "save.json")
        playthrough.play("boost 0")
        card = playthrough.moves()[-1]
        drawn.add(card)
        assert str(playthrough.undo()) == "tobias: boost 0"
        playthrough.play("boost 2")
        reloaded = load_playthrough(game_of(TIDE_MILL), tmp_path / "save.json")
        reloaded.play("boost 1")
        assert playthrough.moves()[-1] == reloaded.moves()[-1] == card
    assert len(drawn) > 3


def test_cards_put_under_a_pile_come_last_and_in_order():
    state, variables = at_the_draw(0), Variables()
    pile = Pile(variables, "pile", ["a", "b", "c"])
    state.values = [variable.initial for variable in variables]
    for card in ("c", "a"):
        pile.draw(state, card)
        pile.put_under(state, card)
    for card in ("b", "c", "a"):
        assert pile.next_cards(state) == (card,)
        pile.draw(state, card)
