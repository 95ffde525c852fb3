"""Saves outlive edits, and a damaged save or bundle gets a clear error and is left as it was."""

import json
import random
import re

import pytest
from tampering import bundle_plays_or_is_refused, save_plays_or_is_refused

from questwright.compiler import bundle_text, compile_text
from questwright.runtime import (
    ContentError,
    FileError,
    Game,
    OutdatedSaveError,
    Playthrough,
    load_playthrough,
    save_playthrough,
    view,
)
from questwright.runtime.files import write_atomically
from questwright.runtime.saves.loading import MOST_MOVES
from support import EXAMPLES, SHIPPED, TIDE_MILL, compiled, game_of, run, short_name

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
    "too new": (lambda data: re.sub(rb'"version": \d', b'"version": 9', data), "newer Questwright"),
    "no version": (lambda data: re.sub(rb'"version": \d', b'"version": "one"', data), "damaged"),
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


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED], ids=short_name)
def test_a_bundle_that_was_tampered_with_plays_or_is_refused(path, tmp_path):
    bundle, donor = (json.dumps(compiled(one).bundle) for one in (path, TIDE_MILL))
    loaded = [bundle_plays_or_is_refused(bundle, donor, seed, tmp_path) for seed in range(40)]
    assert 0 < sum(loaded) < len(loaded)


@pytest.mark.parametrize("path", SHIPPED, ids=short_name)
def test_a_save_that_was_tampered_with_plays_or_is_refused(path, tmp_path):
    game, saves = game_of(path), []
    for seed in range(2):
        rng = random.Random(seed)
        playthrough = Playthrough(game.start(name=game.main_playables()[0].name, seed=seed))
        while len(playthrough.moments) < 60 and not playthrough.state.outcome:
            playthrough.play(rng.choice(playthrough.state.moves()))
        save_playthrough(playthrough, tmp_path / "save.json")
        saves.append(json.dumps(json.loads((tmp_path / "save.json").read_text("utf-8")) | {"earlier": []}))
    loaded = [save_plays_or_is_refused(game, *saves, seed, tmp_path) for seed in range(60)]
    assert 0 < sum(loaded) < len(loaded)


@pytest.mark.parametrize(
    "inflate",
    [
        lambda data: data.update(moves=["maren: wait"] * (MOST_MOVES + 1)),
        lambda data: data["rest"]["draws"].update(fate=10**4299),
        lambda data: data.update(
            moves=["chance: 0"] * 999, rest={"values": {}, "draws": dict.fromkeys(range(20_000), 1)}
        ),
    ],
)
def test_a_save_that_would_eat_time_or_memory_is_refused(save, inflate):
    inflate(data := json.loads(save.read_text()))
    save.write_text(json.dumps(data))
    with pytest.raises(FileError, match="more moves or draws than any game can"):
        load_playthrough(game_of(TIDE_MILL), save)


def with_routines(first, step, count):
    """A race whose set-up hands a value through many routines, each of which does `step` to it."""
    bundle = compile_text("field road\nrace run:\n  ring: road\n  setup: do r0(1)\nroutine r0(x)").bundle
    text = json.dumps(bundle).replace('["r0", 1]', json.dumps(["r1", first]))
    bundle = json.loads(text)
    for number in range(1, count + 1):
        call = {"do": {"line": 2, "routine": [f"r{(number + 1) % (count + 1)}", step]}}
        routine = {"name": f"r{number}", "file": "f", "line": 1, "parameters": ["x"], "body": [call]}
        bundle["declarations"].append({"routine": routine})
    return bundle


X = ["local", "x"]


@pytest.mark.parametrize(
    ("first", "step", "count"),
    [
        (["text", "a"], ["+", X, X], 60),
        (["list", 1], ["+", X, X], 60),
        (1, ["+", X, X], 400),
        (1, ["list", X, X], 60),
        (["list", 1, 2], ["each", X, "y", X], 60),
    ],
)
def test_a_value_cannot_be_doubled_until_it_fills_the_memory(first, step, count):
    with pytest.raises(ContentError, match="f:2: this value has grown too large"):
        Game(with_routines(first, step, count)).start()


def test_rules_that_each_use_the_next_twice_are_stopped():
    bundle = with_routines(["rule", "q40"], X, 1)
    for number in range(41):
        claims = [{"text": "", "holds": ["rule", f"q{number - 1}"] if number else True}] * 2
        requirements = [{"require": {"line": 2, "condition": claims}}]
        rule = {"name": f"q{number}", "file": "f", "line": 1, "requirements": requirements}
        bundle["declarations"].append({"rule": rule})
    with pytest.raises(ContentError, match="f:1: this takes over 100,000 rules and lists"):
        Game(bundle).start()


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(FileError, match="No space left"):
        write_atomically(tmp_path / "file", "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]


def test_a_card_cannot_be_too_large_a_number_to_write():
    text = json.dumps(compile_text("deck luck:\n  cards: 12345").bundle).replace("12345", "9" * 4_300)
    with pytest.raises(FileError, match="damaged at declarations/0/deck/cards/0"):
        Game(json.loads(text))
