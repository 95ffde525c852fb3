"""Whatever compiles must play. `long_run.py` does the same on many more seeds."""

from random_content import program

from questwright.runtime.language import VOCABULARY

SEEDS = range(12)


def test_the_programs_use_most_words():
    used = {word for seed in SEEDS for word in program(seed).words}
    assert len(used) > 0.8 * len(VOCABULARY.words)
