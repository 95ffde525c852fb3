"""What the runtime remembers or skips to save time changes nothing."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from questwright.analysis.clocks.partner import study_of
from questwright.analysis.proving.budget import Budget
from questwright.analysis.proving.games.lines import Games
from questwright.analysis.proving.tracing.linking import TracingLinker
from questwright.compiler import compile_text
from questwright.runtime import Game
from questwright.runtime.clocks.attempt import HANDS, MOVER
from questwright.runtime.clocks.placing import objections, placements
from questwright.runtime.kernel.actions import Menu
from questwright.runtime.kernel.moves import parse_move
from questwright.runtime.kernel.recall import RecalledFact
from questwright.runtime.missions.agents import spokesman
from questwright.runtime.missions.group import ForTheGroup
from questwright.runtime.words.linker import Linker
from support import ROOT, SHIPPED, TESTS, TIDE_MILL, game_of, random_move, short_name

SPELLS = """
mission night:
  hosts: ida, jon
  attributes: wit
  fate: luck
  map: pier
deck luck:
  cards: 0
host ida:
  azrak: 9
  attributes: wit 2
host jon:
  azrak: 9
  attributes: wit 2
token match:
  copies: 3
token wind:
  kind: group
counter oil:
  range: 0..2
spell flare:
  needs: match, wind
spell blaze:
  needs: 2 x match
  cost: 1 oil
location pier:
  card B: take match
  card C: take wind
  card D: gain 1 oil
"""


@pytest.mark.parametrize("name", ["salt_archive", "glass_orchard"])
def test_a_game_is_the_same_when_nothing_is_remembered(name):
    game = game_of(ROOT / "missions" / name)
    for seed in range(30):
        rng, state = Random(seed), game.start(players=4, seed=seed)
        while not state.outcome:
            forgetful, move = state.copy(), random_move(state, rng)
            forgetful.memo.clear()
            state.apply(move)
            forgetful.apply(move)
            assert (state.key(), state.events()) == (forgetful.key(), forgetful.events())
            forgetful.settle()
            assert list(state.moves()) == list(forgetful.moves())


@pytest.mark.parametrize("name", ["salt_archive", "two_lights", "night_post", "glass_orchard"])
def test_a_game_is_the_same_when_no_fact_is_recalled(name):
    game = game_of(ROOT / "missions" / name)
    forgetful = Game(game.bundle, is_checked=True)
    forgetful.content.recalls_facts = False
    for seed in range(20):
        rng, state, twin = Random(seed), game.start(seed=seed), forgetful.start(seed=seed)
        while not state.outcome:
            assert list(state.moves()) == list(twin.moves())
            state.apply(move := random_move(state, rng))
            twin.apply(move)
        assert state.outcome == twin.outcome


@pytest.mark.parametrize("name", ["two_lights", "night_post", "glass_orchard"])
def test_a_game_is_the_same_when_it_is_linked_without_fast_paths(name):
    class Wrapping(Linker):
        def getter(self, expression):
            return super().getter(expression)

    game = game_of(ROOT / "missions" / name)
    slow = Game(game.bundle, is_checked=True, linking=Wrapping)
    for seed in range(20):
        rng, state, twin = Random(seed), game.start(seed=seed), slow.start(seed=seed)
        while not state.outcome:
            state.apply(move := random_move(state, rng))
            twin.apply(move)
            assert (list(state.moves()), state.events()) == (list(twin.moves()), twin.events())
        assert state.outcome == twin.outcome


def test_a_recalled_fact_is_worked_out_again_only_when_something_that_it_has_read_differs():
    game = compile_text(SPELLS + "flag lit\nflag seen\n").game()
    state, asked = game.start(), []
    lit, seen, oil = (game.content.things[name].index for name in ("lit", "seen", "oil"))

    def light(state, seat):
        asked.append(seat)
        return state.values[lit] and state.values[oil]

    def given(variable, value):
        state.values[variable] = value
        return fact.of(state, 0), len(asked)

    fact = RecalledFact(light)
    assert [given(oil, 1), given(oil, 2), given(seen, True)] == [(False, 1)] * 3
    assert [given(lit, True), given(oil, 1), given(oil, 2)] == [(2, 2), (1, 3), (2, 3)]


def test_a_fact_that_is_always_new_is_still_right_once_it_is_no_longer_kept():
    state = compile_text(SPELLS).game().start()
    fact = RecalledFact(lambda state, more: state.values[0] + more)
    for number in [*range(4_000), 0]:
        state.values[0] = number
        assert fact.of(state, number % 200) == number + number % 200


@pytest.mark.parametrize(
    "path",
    [
        *(path for path in SHIPPED if path.name in ("glass_orchard", "long_year", "stopped_town")),
        *(
            TESTS / "rules" / name
            for name in ("clocks/rules_of_play.qw", "clocks/campaign.qw", "scenes/talents.qw")
        ),
    ],
    ids=short_name,
)
def test_a_menu_lists_just_the_moves_whose_guards_hold_and_refuses_the_others(path):
    game, menus = game_of(path), 0
    for seed, rules in enumerate(game.main_playables()[:12]):
        rng, state = Random(seed), game.start(name=rules.name, seed=seed)
        for _ in range(300):
            if state.outcome:
                break
            menu, env = next(state.questions())
            if isinstance(menu, Menu) and not state.awaits_chance:
                allowed = {move for move in menu.candidates(state, env) if menu.allows(state, env, move)}
                assert set(state.moves()) == allowed
                for move in set(menu.candidates(state, env)) - allowed:
                    if state.seat_numbers[move.seat] in menu.actors(state, env):
                        assert menu.refusal(state, env, move)
                menus += 1
            state.apply(random_move(state, rng))
    assert menus


def listed_by_guards(menu, state, env):
    allowed = (move for move in menu.candidates(state, env) if menu.allows(state, env, move))
    speaker = state.seats[spokesman(state)]
    return [
        one for one in allowed if one.seat == speaker or not isinstance(menu.actions[one.verb], ForTheGroup)
    ]


def test_the_menus_of_a_mission_list_just_the_moves_whose_guards_hold():
    paths = [ROOT / "missions" / "salt_archive", ROOT / "missions" / "tutorial", TIDE_MILL]
    paths += [ROOT / "missions" / "two_lights", *sorted((TESTS / "rules" / "house").glob("*.qw"))]
    games, verbs = [*map(game_of, paths), compile_text(SPELLS).game()], set()
    for game, seed in product(games, range(6)):
        rng, state = (
            Random(seed),
            game.start(players=min(2 + seed % 3, len(game.playable().hosts)), seed=seed),
        )
        for _ in range(250):
            if state.outcome:
                break
            for menu, env in state.questions():
                if isinstance(menu, Menu):
                    assert Counter(menu.moves(state, env)) == Counter(listed_by_guards(menu, state, env))
            state.apply(move := random_move(state, rng))
            verbs |= {move.verb, move.action}
    assert verbs >= {"go", "read", "explore", "wait", "give", "leave", "next", "update", "check", "use flare"}


def test_a_mission_that_lists_lazily_has_the_same_moves():
    paths = [ROOT / "missions" / "salt_archive", ROOT / "missions" / "two_lights", TIDE_MILL]
    paths += sorted((TESTS / "rules" / "house").glob("*.qw"))
    put_off = 0
    for game, seed in product([*map(game_of, paths), compile_text(SPELLS).game()], range(3)):
        rng, state = Random(seed), game.start(players=min(2 + seed, len(game.playable().hosts)), seed=seed)
        lazy, seen = state.copy(), {}
        lazy.lists_lazily = True
        for _ in range(150):
            if state.outcome:
                break
            seen |= dict.fromkeys(() if state.awaits_chance else state.moves())
            if lazy.is_unlisted:
                put_off += 1
                assert set(filter(lazy.lists, seen)) == set(state.moves())
                assert lazy.is_unlisted and list(lazy.copy().moves()) == list(state.moves())
            state.apply(move := random_move(state, rng))
            lazy.apply(move)
            assert lazy.key() == state.key()
    assert put_off > 500


@pytest.mark.parametrize(("left", "is_played"), [(1, True), (0, False)])
def test_a_replay_does_not_pass_over_a_seal_that_stops_the_game(left, is_played):
    cards = f"  card E: set oil to {left}\n  card F:\n    sealed unless 2 / oil > 0\n    > Bright.\n"
    game = compile_text(SPELLS.replace("0..2", "0..2\n  start: 2") + cards).game()
    games = Games(TracingLinker(game), [], Budget(60))
    moves = ["ida: go pier", "ida: read B", "jon: read C", "ida: explore E", "jon: wait"]
    line = games.played(games.start(("ida", "jon")), lambda state: map(parse_move, moves))
    assert bool(line) == is_played


@pytest.mark.parametrize(
    "rules",
    [
        "allow lowest_first",
        "allow leftmost_first",
        "allow turn_goes_to(2, 3)",
        "allow last_goes_to(4)",
        "allow suit_first(lunar)",
        "allow count(cards) < 2",
        "allow count(target.next.cards) <= played.value",
        "allow not played.face_up or played.value > 6",
        "allow played.face_up or here.printed != 2",
        "segment 2:\n    allow played.value > 6\n    on play: turn_dial +1\n  allow target != second_hand",
    ],
)
def test_placements_that_look_alike_to_a_rule_have_one_verdict(rules):
    game, forbidden = compile_text(f"clock trial:\n  {rules}\n").game(), 0
    for seed in range(10):
        rng, state = Random(seed), game.start(players=3, seed=seed)
        while state.awaits_chance or (state.moves() and state.moves()[0].verb == "place"):
            if not state.awaits_chance:
                seat = state.values[MOVER] or 0
                held = state.values[HANDS][seat]
                moves = [move for card in held for move in placements(state.seats[seat], card, True)]
                one_by_one = {
                    move: rule for move in moves for rule in objections(state, seat, held, [move]).values()
                }
                assert objections(state, seat, held, moves) == one_by_one
                forbidden += len(one_by_one)
            state.apply(random_move(state, rng))
    assert forbidden


def test_a_study_of_a_clock_is_kept_only_if_no_counter_bears_on_it():
    text = "counter heat 0..9\nclock hot:\n  require count(placed) > heat\nclock one\n"
    text += "clock two:\n  value: max(cards)\nclock warm:\n  value: sum(cards) + heat\n"
    game = compile_text(text).game()
    states = [game.start(name=name) for name in ("hot", "warm", "one", "two")]
    first = {state: study_of(state) for state in states}
    assert [study_of(state) is first[state] for state in states] == [False, False, True, True]
