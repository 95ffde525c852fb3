"""What must hold of every rule system, under seeded random play. It knows no system's moves or variables."""

import json
import random
import re

import pytest

from questwright.compiler import Project, Source, compile_project, read_project
from questwright.runtime import Game, IllegalMoveError, Playthrough, load_playthrough, save_playthrough, view
from questwright.runtime.kernel.moves import Quoted
from support import EXAMPLES, RULE_FILES, SHIPPED, compiled, game_of, random_move, short_name

CONTENT = [path for path in (*SHIPPED, *EXAMPLES, *RULE_FILES) if game_of(path).playables]
LONGEST_GAME = 250
pytestmark = pytest.mark.parametrize("path", CONTENT, ids=short_name)


def answers_in(path):
    texts = re.findall(r'"texts": (\[.*?\])', json.dumps(compiled(path).bundle))
    return [Quoted(answer) for found in texts for answer in json.loads(found)]


def start(game, seed):
    """Each seed picks something to play, and a number of players that it allows."""
    rng = random.Random(seed)
    rules = rng.choice(list(game.playables.values()))
    return game.start(players=rng.choice(rules.player_counts), seed=seed, name=rules.name), rng


def playthrough_of(path, seed):
    state, rng = start(game_of(path), seed)
    playthrough, answers = Playthrough(state), answers_in(path)
    for _ in range(LONGEST_GAME):
        yield playthrough
        if playthrough.state.outcome:
            return
        playthrough.play(random_move(playthrough.state, rng, answers))


def test_invariants_hold_and_there_is_always_a_move(path):
    answers = answers_in(path)
    for seed in range(25):
        state, rng = start(game_of(path), seed)
        for _ in range(LONGEST_GAME):
            assert state.faults() == []
            assert bool(state.moves()) == (state.outcome is None)
            if state.outcome:
                break
            assert len(set(state.moves())) == len(state.moves())
            move = random_move(state, rng, answers)
            assert state.read(str(move)) == move
            state.apply(move)


def test_a_copy_is_independent_and_a_refused_move_changes_nothing(path):
    for seed in range(4):
        rng, seen = random.Random(seed), []
        for playthrough in playthrough_of(path, seed):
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


def test_save_and_resume_give_the_same_state(path, tmp_path):
    for seed in range(4):
        for step, playthrough in enumerate(playthrough_of(path, seed)):
            if step % 9 == seed or playthrough.state.outcome:
                save_playthrough(playthrough, tmp_path / "save.json")
                resumed = load_playthrough(game_of(path), tmp_path / "save.json")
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


def test_a_seat_learns_nothing_of_the_seed_or_of_texts_that_it_has_not_been_shown(path):
    for seed in range(4):
        *_, playthrough = playthrough_of(path, seed)
        first = playthrough.moments[0].state
        seat = first.seats[seed % len(first.seats)]
        heard = {event.text for event in playthrough.events() if event.is_for(seat)}
        twin = Game(reworded(compiled(path).bundle, heard)).start(
            first.seats, seed=seed + 99, name=first.rules.name
        )
        for move, state in playthrough.moments:
            if move:
                twin.apply(move)
            assert view(twin, seat) == view(state, seat)
            assert [one for one in twin.events() if one.is_for(seat)] == [
                one for one in state.events() if one.is_for(seat)
            ]


def test_a_seat_learns_nothing_of_hidden_values(path):
    for seed in range(4):
        rng = random.Random(seed)
        for playthrough in playthrough_of(path, seed):
            state = playthrough.state
            seat = rng.choice(state.seats)
            twin = state.as_imagined_by(seat, rng)
            assert twin.faults() == []
            assert view(twin, seat) == view(state, seat)


def test_any_game_can_be_written_out_as_a_test_that_passes(path):
    games = [list(playthrough_of(path, seed))[-1] for seed in range(4)]
    tests = Source(
        "played.qw", "\n".join(game.as_test(f'Game "{number}"') for number, game in enumerate(games))
    )
    files = [*path.parent.glob("_*.qw"), path] if path in RULE_FILES else [path]
    sources = [source for file in files for source in read_project(file).sources]
    results = compile_project(Project((*sources, tests))).game().run_tests()
    assert [result.failure for result in results if result.place.file == tests.name] == [""] * len(games)
