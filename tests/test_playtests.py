"""People's saved games in `simulate`: every file is counted rightly, or named with its cause."""

import json
import os
import random
import shutil

import pytest
from accessibility import serious_faults
from browsers import chromium_page, needs

from questwright.analysis.playtests import folders, read_playtests
from questwright.compiler import compile_text
from questwright.runtime import Game, Playthrough, load_playthrough, save_playthrough
from questwright.runtime.saves import with_its_past
from support import SHIPPED, TESTS, game_of, random_move, run

VAULT = """
mission vault "The Vault":
  hosts: ada, bo
  attributes: wits
  fate: luck
  map: hall, cellar
deck luck:
  cards: 0, +1
host ada "Ada":
  azrak: 30
  attributes: wits 2
host bo "Bo":
  azrak: 30
  attributes: wits 2
ending home "Home":
  result: win
location hall "The Hall":
  card B "The stairs":
    > They lead down into the dark.
  card C "The mirror":
    > Somebody has breathed a word on it.
location cellar "The Cellar":
  card B "The door":
    ask "Which word?":
      answer "owl": end home
      answer "bat": > Close, but it has no feathers.
  card C "The barrel":
    > It is empty, and smells of pears.
"""
HALL = ["go hall", "read B", "read C", "ada: wait", "bo: wait", "ada: leave", "ada: next"]
DOOR = [*HALL, "go cellar", "bo: read B", "ada: read C"]
FORMULA = '=HYPERLINK("x")\n<script>document.title = "run"</script>'


def answering(*texts):
    first, *others = (f'bo: answer "{text}"' for text in texts)
    return [*DOOR, first, *(move for one in others for move in ("bo: wait", "bo: explore B", one))]


def send(file, moves, notes=(), *, seed=1, text=VAULT):
    playthrough = Playthrough(compile_text(text, "vault.qw").game().start(seed=seed), players=2)
    for move in moves:
        playthrough.play(move)
    for path, note in notes:
        (key,) = [topic.key for topic in playthrough.topics(["ada", "bo"]) if topic.path == path]
        playthrough.add_note(["ada", "bo"], key, note)
    file.parent.mkdir(exist_ok=True)
    save_playthrough(playthrough, file)
    return file


def read(folder, text=VAULT):
    game = compile_text(text, "vault.qw").game()
    return read_playtests(game, game.start(), folder)


@pytest.fixture
def evenings(tmp_path, monkeypatch):
    """A writer's folder, as it looks after a week."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vault.qw").write_text(VAULT)
    folder = tmp_path / "sent"
    send(folder / "save.json", HALL, [("hall.C", "Which word?")])
    send(folder / "save (1).json", answering("Moth", "bat", "moth", "OWL!"), [("", FORMULA)])
    stuck = send(folder / "Tuesday" / "=bo.json.txt", answering("moth", "=1+1", "<b>ox", "a", "b"), seed=2)
    stuck.write_bytes(b"\xef\xbb\xbf" + stuck.read_bytes().replace(b"\n", b"\r\n"))
    older = VAULT.replace('"owl": end home', '"moth": > No.\n      answer "owl": end home')
    send(folder / "older.json", HALL[:3], [("hall.B", "Steep.")], seed=3, text=older)
    (folder / "cut.json").write_bytes(stuck.read_bytes()[:200])
    (folder / "all.zip").write_bytes(b"PK")
    (folder / ".git").mkdir()
    (folder / "list.json").write_text("[]")
    shutil.copy(TESTS / "format_1" / "tutorial.save.json", folder)
    return ["simulate", "vault.qw", "--games", 2, "--jobs", 1, "--saves", "sent"]


def test_a_writers_folder(evenings, snapshot):
    result = run(*evenings)
    assert result.exit_code == 0
    assert (
        "\n".join(map(str.rstrip, result.output[result.output.index("People's") :].splitlines())) == snapshot
    )


def test_it_is_the_same_in_json_and_the_bots_play_as_without_it(evenings):
    alone, both = (json.loads(run(*call, "--format", "json").stdout) for call in (evenings[:-2], evenings))
    people = both.pop("people")
    assert alone | {"seconds": 0, "knowing": 0} == both | {"seconds": 0, "knowing": 0}
    assert (people["games"], people["wins"], len(people["unused"])) == (3, 1, 5)
    assert people["notes"][0]["text"] == FORMULA
    assert people["riddles"][0]["answers"][0] == {"text": "moth", "games": 2, "is_accepted": False}


@needs("chromium")
def test_the_page_fits_a_phone_and_players_text_stays_text(evenings, tmp_path):
    run(*evenings, "--report", "report.html")
    with chromium_page(320, 568) as page:
        page.goto((tmp_path / "report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert (serious_faults(page), page.locator("script:not([src]):has-text('\"run\"')").count()) == (
            [],
            0,
        )
        shown = page.inner_text("main")
    assert all(f"“{text}”" in shown for text in (*FORMULA.splitlines(), "=1+1", "<b>ox", "cut.json"))
    assert not any(cell.strip().startswith("=") for cell in shown.replace("\t", "\n").splitlines())


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_each_shipped_game_is_followed_exactly(path, tmp_path):
    game, rng = game_of(path), random.Random(2)
    playthrough = Playthrough(game.start(seed=2))
    for stage in ("early", "late"):
        for _ in range(40):
            if not playthrough.state.outcome:
                playthrough.play(random_move(playthrough.state, rng))
        save_playthrough(playthrough, tmp_path / f"{stage}.json")
    (saved,) = read_playtests(game, game.start(), tmp_path).games
    assert (saved.doubts, len(saved.sent.copies)) == ([], 1)
    assert saved.moves == sum(one.move.seat != "chance" for one in playthrough.moments[1:])
    assert saved.played.outcome == playthrough.state.outcome and saved.reached


@pytest.mark.parametrize("file", sorted((TESTS / "format_1").glob("*.save.json")), ids=lambda file: file.name)
def test_a_save_of_format_1_counts(file):
    game = Game.load(file.with_name(f"{file.name.partition('.')[0]}.bundle.json"))
    whole = with_its_past(game, load_playthrough(game, file))
    (saved,) = read_playtests(game, whole.moments[0].state, file).games
    assert saved.doubts == [] and saved.reached


def test_a_game_is_followed_through_renames_and_known_again_after_them(tmp_path):
    renamed = VAULT.replace("hall", "lobby")
    send(tmp_path / "before.json", DOOR, [("hall.C", "Which word?")])
    send(tmp_path / "after.json", [move.replace("hall", "lobby") for move in answering("owl")], text=renamed)
    people = read(tmp_path, renamed)
    (saved,) = people.games
    assert (saved.sent.copies, saved.ending, saved.doubts) == (["before.json"], "Home", [])
    assert [spot.name for spot in people.notes] == ["The Hall › C: The mirror"]


def test_what_an_edit_has_cut_off_is_not_guessed_at(tmp_path):
    send(tmp_path / "save.json", answering("moth", "owl"), [("hall.C", "Which word?")])
    people = read(
        tmp_path, VAULT.replace('  card C "The mirror":\n    > Somebody has breathed a word on it.\n', "")
    )
    (saved,) = people.games
    assert "Only the first 2 of its 14 moves" in saved.doubts[1] and "could not be followed" in people.census
    assert (saved.ending, saved.last_news, saved.later_answers) == ("Home", "", ["moth", "owl"])
    assert (saved.reached, people.riddles) == ({"hall", "hall.B"}, [])
    assert [(spot.name, one.label) for spot, (one,) in people.notes.items()] == [
        ("The Hall", "The Hall › The mirror")
    ]


def test_a_game_whose_ending_is_lost_is_in_no_rate(tmp_path):
    send(tmp_path / "save.json", answering("owl"), [("", "Short.")])
    people = read(tmp_path, VAULT.replace('answer "owl"', 'answer "lark"'))
    assert (people.games[0].ending, people.results, len(people.notes)) == ("Unknown", None, 1)


def test_one_seed_with_other_moves_is_two_games_and_says_so(tmp_path):
    send(tmp_path / "a.json", answering("owl"), [("", "Short.")])
    send(tmp_path / "b.json", answering("bat"), [("", "Short.")])
    people = read(tmp_path)
    assert [len(one.doubts) for one in people.games] == [0, 1] and "“a.json”" in people.games[1].doubts[0]
    assert [len(notes) for notes in people.notes.values()] == [1]


def test_a_bots_answers_are_not_peoples(tmp_path):
    file = send(tmp_path / "save.json", answering("moth"))
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"bots": ["bo"], "players": 1}))
    assert [(one.asked, one.answers) for one in read(tmp_path).riddles] == [(1, [])]


def test_another_game_of_the_same_name_is_not_mistaken_for_this_one(tmp_path):
    other = VAULT
    for name in ("hall", "cellar", "luck", "home"):
        other = other.replace(name, f"other_{name}")
    send(tmp_path / "save.json", [], text=other)
    assert read(tmp_path).unused == [("save.json", "is a save of another game, `vault`.")]


def test_odd_files_are_named_and_none_is_waited_for(tmp_path):
    file = send(tmp_path / "new\nline\x1b[31m.json", HALL)
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"party": ["nobody"]}))
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling").symlink_to(tmp_path / "nothing")
    people = read(tmp_path)
    assert people.census == "4 files, with 0 games and 4 not used."
    assert [one.file for one in people.unused] == ["dangling", "loop", "new line\ufffd[31m.json", "pipe"]


def test_a_folder_that_is_missing_or_too_full_is_refused(evenings, monkeypatch):
    monkeypatch.setattr(folders, "MOST_FILES", 3)
    for call, cause in ((evenings, "more than 3 files"), ([*evenings[:-1], "nowhere"], "does not exist")):
        result = run(*call)
        assert result.exit_code == 2 and cause in result.output
