"""What must hold of any game under seeded random play. It knows no system's moves or variables."""

import random
from contextlib import contextmanager
from functools import lru_cache

import pytest

from questwright.compiler import Project, Source, compile_project
from questwright.runtime import (
    ContentError,
    Game,
    IllegalMoveError,
    Playthrough,
    SetupError,
    load_playthrough,
    save_playthrough,
    view,
)
from questwright.runtime.kernel.actions import Menu
from questwright.runtime.kernel.moves import Quoted
from questwright.runtime.words.nodes import all_within
from support import random_move

LONGEST_GAME = 250


@contextmanager
def up_to_a_fault_of_the_content():
    """Such as a division by zero. It must name its place, or say why nobody can play."""
    try:
        yield
    except ContentError as error:
        if error.place is None:
            raise
    except SetupError as error:
        assert "the project has no `character`" in str(error)


@lru_cache(maxsize=4)
def answers_in(game):
    return [Quoted(answer) for node in all_within(game.bundle) for answer in node.get("texts", ()) if answer]


def start(game, seed):
    """Each seed picks something to play, and a number of players that it allows."""
    rng = random.Random(seed)
    rules = rng.choice(list(game.playables.values()))
    return game.start(players=rng.choice(rules.player_counts), seed=seed, name=rules.name), rng


def playthrough_of(game, seed):
    state, rng = start(game, seed)
    playthrough, answers = Playthrough(state), answers_in(game)
    for _ in range(LONGEST_GAME):
        yield playthrough
        if playthrough.state.outcome:
            return
        playthrough.play(random_move(playthrough.state, rng, answers))


def invariants_hold_and_there_is_always_a_move(game, seed):
    answers = answers_in(game)
    state, rng = start(game, seed)
    for _ in range(LONGEST_GAME):
        assert state.faults() == []
        assert bool(state.moves()) == (state.outcome is None)
        if state.outcome:
            break
        assert len(set(state.moves())) == len(state.moves())
        for menu, env in state.questions():
            if isinstance(menu, Menu):  # a proof goes by the guards alone
                assert set(menu.moves(state, env)) == set(Menu.moves(menu, state, env))
        move = random_move(state, rng, answers)
        assert state.read(str(move)) == move
        state.apply(move)


def a_copy_is_independent_and_a_refused_move_changes_nothing(game, seed):
    rng, seen = random.Random(seed), []
    for playthrough in playthrough_of(game, seed):
        state = playthrough.state
        before = state.key(), tuple(state.moves()), state.events(), dict(state.draws)
        for move in rng.sample(list(state.moves()), min(3, len(state.moves()))):
            state.copy().apply(move)
        seen += state.moves()
        for move in rng.sample(seen, min(3, len(seen))):
            try:
                state.read(str(move))
            except IllegalMoveError:
                with pytest.raises(IllegalMoveError, match=r"\w"):
                    state.apply(move)
        assert (state.key(), tuple(state.moves()), state.events(), state.draws) == before
        hash(state.key())


def save_and_resume_give_the_same_state(game, seed, folder):
    for step, playthrough in enumerate(playthrough_of(game, seed)):
        if step % 9 == seed % 9 or playthrough.state.outcome:
            save_playthrough(playthrough, folder / "save.json")
            resumed = load_playthrough(game, folder / "save.json")
            assert resumed.state.key() == playthrough.state.key()
            assert resumed.state.draws == playthrough.state.draws
            assert resumed.moves() == playthrough.moves()


def reworded(data, heard):
    """The bundle with other words for all prose and answers that the seat has not been shown."""
    if isinstance(data, list):
        return [reworded(item, heard) for item in data]
    if not isinstance(data, dict):
        return data
    if isinstance(data.get("say", {}).get("text"), str) and data["say"]["text"] not in heard:
        return {"say": {**data["say"], "text": "Something else."}}
    changed = {
        key: value if key in ("power", "background", "card") else reworded(value, heard)
        for key, value in data.items()
    }
    if "texts" in data:
        changed["texts"] = ["a spelling that nobody has typed", *data["texts"]]
    return changed


def a_seat_learns_nothing_of_the_seed_or_of_texts_that_it_has_not_been_shown(game, seed):
    *_, playthrough = playthrough_of(game, seed)
    first = playthrough.moments[0].state
    seat = first.seats[seed % len(first.seats)]
    heard = {event.text for event in playthrough.events() if event.is_for(seat)}
    start = Game(reworded(game.bundle, heard)).start(first.seats, seed=seed + 99, name=first.rules.name)
    twins = Playthrough(start, moves=playthrough.moves()).moments
    for (_, state), (_, twin) in zip(playthrough.moments, twins, strict=True):
        assert view(twin, seat) == view(state, seat)
        assert [one for one in twin.events() if one.is_for(seat)] == [
            one for one in state.events() if one.is_for(seat)
        ]


def a_seat_learns_nothing_of_hidden_values(game, seed):
    rng = random.Random(seed)
    for playthrough in playthrough_of(game, seed):
        state = playthrough.state
        seat = rng.choice(state.seats)
        twin = state.as_imagined_by(seat, rng)
        assert twin.faults() == []
        assert view(twin, seat) == view(state, seat)


def any_game_can_be_written_out_as_a_test_that_passes(game, seeds, sources):
    games = [list(playthrough_of(game, seed))[-1] for seed in seeds]
    tests = Source("played.qw", "\n".join(one.as_test(f'Game "{n}"') for n, one in enumerate(games)))
    results = compile_project(Project((*sources, tests))).game().run_tests()
    assert [result.failure for result in results if result.place.file == tests.name] == [""] * len(games)


OF_COPIES_AND_SECRETS = (
    a_copy_is_independent_and_a_refused_move_changes_nothing,
    a_seat_learns_nothing_of_the_seed_or_of_texts_that_it_has_not_been_shown,
    a_seat_learns_nothing_of_hidden_values,
)
