"""The checks of random play, on the shipped content and on every file of rule tests."""

import play_checks
import pytest

from questwright.compiler import read_project
from support import EXAMPLES, RULE_FILES, SHIPPED, game_of, short_name

CONTENT = [path for path in (*SHIPPED, *EXAMPLES, *RULE_FILES) if game_of(path).playables]
pytestmark = pytest.mark.parametrize("path", CONTENT, ids=short_name)


def test_invariants_hold_and_there_is_always_a_move(path):
    for seed in range(25):
        play_checks.invariants_hold_and_there_is_always_a_move(game_of(path), seed)


@pytest.mark.parametrize("check", play_checks.OF_COPIES_AND_SECRETS)
def test_copies_and_secrets(path, check):
    for seed in range(4):
        check(game_of(path), seed)


def test_save_and_resume_give_the_same_state(path, tmp_path):
    for seed in range(4):
        play_checks.save_and_resume_give_the_same_state(game_of(path), seed, tmp_path)


def test_any_game_can_be_written_out_as_a_test_that_passes(path):
    files = [*path.parent.glob("_*.qw"), path] if path in RULE_FILES else [path]
    sources = [source for file in files for source in read_project(file).sources]
    play_checks.any_game_can_be_written_out_as_a_test_that_passes(game_of(path), range(4), sources)
