"""What was stored in format 1 opens, whole, in every later release. Never write `format_1/` anew."""

import json
import random

import pytest

from questwright.runtime import Game, load_playthrough, save_playthrough, view
from support import TESTS, random_move

STORED = TESTS / "format_1"


@pytest.mark.parametrize("file", sorted(STORED.glob("*.bundle.json")), ids=lambda file: file.name)
def test_a_bundle_loads_and_passes_its_own_tests(file):
    results = Game.load(file).run_tests()
    assert results
    assert [result for result in results if result.failure] == []


@pytest.mark.parametrize("file", sorted(STORED.glob("*.save.json")), ids=lambda file: file.name)
def test_a_save_opens_with_nothing_lost_and_plays_on(file, tmp_path):
    stored = json.loads(file.read_text(encoding="utf-8"))
    playthrough = load_playthrough(Game.load(STORED / f"{file.name.partition('.')[0]}.bundle.json"), file)
    save_playthrough(playthrough, tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text(encoding="utf-8"))
    assert playthrough.moves() == stored["earlier"] + stored["moves"]
    assert again["rest"]["values"].items() >= stored["rest"]["values"].items()
    assert view(playthrough.state, playthrough.state.seats[0]).board
    playthrough.play(random_move(playthrough.state, random.Random(0)))
    assert playthrough.state.faults() == []
