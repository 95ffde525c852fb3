"""Whatever compiles must play, and go through every command. `long_run.py` does this on many more seeds."""

import content_checks
import pytest
from random_content import program

from questwright.runtime.language import VOCABULARY

SEEDS = range(8)
QUICK = [check for check in content_checks.OF_COMMANDS if check is not content_checks.odds]


def test_the_programs_use_most_words():
    used = {word for seed in SEEDS for word in program(seed).words}
    assert len(used) > 2 / 3 * len(VOCABULARY.words)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_plays(seed, tmp_path):
    for check in content_checks.OF_PLAY:
        check(program(seed).text, tmp_path, seed)


@pytest.mark.parametrize("check", QUICK)
def test_no_command_ends_in_a_traceback(check, tmp_path):
    for seed in SEEDS[:4]:
        (folder := tmp_path / str(seed)).mkdir()
        check(program(seed).text, folder, seed)
