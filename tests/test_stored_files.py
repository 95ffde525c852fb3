"""Saves outlive edits, and a damaged save or bundle gets a clear error and is left as it was."""

import copy
import json
import random

import pytest

from questwright.compiler import bundle_text, compile_text
from questwright.runtime import (
    FileError,
    Game,
    OutdatedSaveError,
    Playthrough,
    QuestwrightError,
    load_playthrough,
    save_playthrough,
    view,
)
from questwright.runtime.files import write_atomically
from support import EXAMPLES, SHIPPED, TIDE_MILL, compiled, game_of, random_move, run, short_name

SOURCE = TIDE_MILL.read_text(encoding="utf-8").partition("\ntest ")[0]
MOVES = [
    *("go quay", "read B", "read D", "tobias: explore C", "maren: wait", "tobias: explore D", "tobias: wait"),
    *(
        "leave",
        "next",
        "go mill",
        "read C",
        "read D",
        'tobias: answer "1871"',
        "maren: wait",
        "tobias: explore D",
    ),
    'pick "Step back"',
]


@pytest.fixture
def save(tmp_path):
    playthrough = Playthrough(compile_text(SOURCE).game().start(["maren", "tobias"]), moves=MOVES)
    save_playthrough(playthrough, tmp_path / "save.json")
    return tmp_path / "save.json"


def edited(old, new):
    assert old in SOURCE
    return compile_text(SOURCE.replace(old, new)).game()


def test_a_save_is_plain_data_by_name(save, snapshot):
    assert json.loads(save.read_text()) == snapshot


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('option "Step back"', 'option "A new first choice"\n        option "Step back"'),
        ("flag sluice_open", "flag added\nitem new_item\nflag sluice_open"),
        ("No water reaches it.", "Other words.\n      once: > And more."),
        ("2 x 0", "3 x 0"),
        ("azrak: 6", "azrak: 9"),
        ("> He will not meet your eye.", 'may "A choice in an earlier round": gain 1 alarm'),
    ],
)
def test_a_save_outlives_an_edit(save, old, new):
    resumed = load_playthrough(edited(old, new), save)
    assert resumed.moves()[-1] == 'tobias: pick "Step back"'
    assert [thing.name for thing in view(resumed.state, None).board.agents[0].things] == ["mill_key"]


def test_an_edit_that_breaks_a_save_is_named_and_the_resting_point_offered(save):
    before = save.read_bytes()
    with pytest.raises(OutdatedSaveError, match=r'Move 7 of the round, `tobias: pick "Step back"`') as raised:
        load_playthrough(edited("Step back", "Retreat"), save)
    assert [str(move) for move in raised.value.fallback.state.moves()] == [
        "tobias: go quay",
        "tobias: go mill",
    ]
    assert save.read_bytes() == before


def test_a_held_item_that_is_gone_from_the_content_is_named(save):
    with pytest.raises(OutdatedSaveError, match="The save has `mill_key`"):
        load_playthrough(edited("mill_key", "iron_key"), save)


def test_the_command_goes_on_from_the_resting_point_in_a_new_file(save, tmp_path):
    (tmp_path / "edited.qw").write_text(SOURCE.replace("Step back", "Retreat"), encoding="utf-8")
    before = save.read_bytes()
    refused = run("play", tmp_path / "edited.qw", "--resume", save)
    assert (refused.exit_code, "--resting-point" in refused.output) == (1, True)
    assert (
        run("play", tmp_path / "edited.qw", "--resume", save, "--resting-point", input="go mill\n").exit_code
        == 0
    )
    assert save.read_bytes() == before
    assert "go mill" in (tmp_path / "save.resumed-1.json").read_text()


DAMAGE = {
    "truncated": (lambda data: data[: len(data) // 2], "cut short"),
    "empty": (lambda data: b"", "cut short"),
    "binary": (lambda data: b"\xff\xfe\xfd" + data, "damaged"),
    "too new": (lambda data: data.replace(b'"version": 1', b'"version": 2'), "newer Questwright"),
    "no version": (lambda data: data.replace(b'"version": 1', b'"version": "one"'), "damaged"),
    "other JSON": (lambda data: b"[1, 2]", "not a Questwright"),
    "nested": (lambda data: b"[" * 200_000, "damaged"),
    "a key renamed": (
        lambda data: data.replace(b'"seed"', b'"sede"').replace(b'"hosts"', b'"host"'),
        "damaged",
    ),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_gets_a_clear_error_and_is_left_alone(kind, save, tmp_path):
    spoil, message = DAMAGE[kind]
    bundle = tmp_path / "bundle.json"
    bundle.write_text(bundle_text(compiled(TIDE_MILL).bundle), encoding="utf-8")
    for file, arguments in ((bundle, [bundle]), (save, [TIDE_MILL, "--resume", save])):
        file.write_bytes(damaged := spoil(file.read_bytes()))
        result = run("play", *arguments, input="")
        assert (result.exit_code, message in result.output, file.name in result.output) == (1, True, True)
        assert file.read_bytes() == damaged


JUNK = [
    None,
    -1,
    0,
    7.0,
    10**30,
    True,
    "",
    "maren",
    "quay",
    "\ud800",
    [],
    [[]],
    ["+", "quay", 1],
    {},
    {"line": 1},
]


def mutated(data, rng):
    data = copy.deepcopy(data)
    places, pending = [], [data]
    while pending:
        holder = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], dict | list) else []
    holder, key = rng.choice(places)
    other, its_key = rng.choice(places)
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(rng.choice([rng.choice(JUNK), other[its_key]]))
    return data


def play_a_while(state, rng):
    for _ in range(60):
        if not state.outcome:
            state.apply(random_move(state, rng))
            view(state, state.seats[0])
            state.events()


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED], ids=short_name)
def test_a_bundle_with_any_one_value_changed_plays_or_is_refused(path):
    refused = 0
    for seed in range(120):
        rng = random.Random(seed)
        try:
            game = Game(mutated(compiled(path).bundle, rng))
            game.run_tests()
            for name in list(game.playables)[:2]:
                play_a_while(game.start(name=name), rng)
        except QuestwrightError:
            refused += 1
    assert refused > 40


def test_a_save_with_any_one_value_changed_plays_or_is_refused(save):
    data, refused = json.loads(save.read_text()), 0
    for seed in range(400):
        rng = random.Random(seed)
        save.write_text(json.dumps(mutated(data, rng)))
        try:
            resumed = load_playthrough(game_of(TIDE_MILL), save)
        except FileError:
            refused += 1
        else:
            save_playthrough(resumed, save)
            play_a_while(resumed.state, rng)
    assert refused > 150


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(FileError, match="No space left"):
        write_atomically(tmp_path / "file", "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]
