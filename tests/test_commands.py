"""The command line: statuses, JSON, and what is left on disk."""

import json
import subprocess
import sys

import pytest

from questwright.cli.commands.new.offers import KINDS
from support import TIDE_MILL, run

BROKEN = "item key\nroutine r:\n  take kye\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["first", "My Mission", "1984", "key", "if", "钥匙", "a/b"])
def test_a_new_project_validates_passes_its_tests_and_plays(name):
    assert run("new", name).exit_code == 0
    assert json.loads(run("validate", name, "--format", "json").output) == {"diagnostics": []}
    assert json.loads(run("test", name, "--format", "json").output)["passed"] == 1
    assert "front door" in run("play", name, input="go garden\n").output


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_project_has_its_title_whatever_signs_are_in_it(kind, tmp_path):
    run("new", "mine", "--kind", kind, "--title", 'My *{Clock}*: "1/2"?')
    assert r'"My \*\{Clock\}\*: \"1/2\"?"' in (tmp_path / "mine" / f"{kind}.qw").read_text()


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "mission.qw").write_text("mine")
    assert run("new", "mine").exit_code == 2
    assert (tmp_path / "mine" / "mission.qw").read_text() == "mine"


@pytest.mark.parametrize("command", [["validate"], ["compile", "-o", "out.json"], ["test"], ["play"]])
def test_errors_give_status_1_and_one_json_object(command, tmp_path):
    (tmp_path / "a.qw").write_text(BROKEN)
    (tmp_path / "out.json").write_text("old")
    result = run(*command, "a.qw", "--format", "json")
    error = json.loads(result.output)["diagnostics"][-1]
    assert result.exit_code == 1
    assert [error[key] for key in ("code", "severity", "file", "line", "column")] == [
        "unknown-name",
        "error",
        "a.qw",
        3,
        8,
    ]
    assert (tmp_path / "out.json").read_text() == "old"


def test_warnings_alone_give_status_0(tmp_path):
    (tmp_path / "a.qw").write_text("flag spare\n")
    result = run("validate", "a.qw")
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "1 warning.")


def test_a_failing_test_gives_status_1_and_its_line(tmp_path):
    (tmp_path / "a.qw").write_text(
        TIDE_MILL.read_text(encoding="utf-8").replace("== 16", "== 15"), encoding="utf-8"
    )
    result = run("test", "a.qw")
    assert result.exit_code == 1
    assert "a.qw:140: Expected `vortex == 15`, but found 16." in result.output


@pytest.mark.parametrize(
    "arguments",
    [
        ["validate", "nothing.qw"],
        ["compile", TIDE_MILL],
        ["compile", TIDE_MILL, "-o", "story.qw"],
        ["play", TIDE_MILL, "--party", "maren"],
        ["play", TIDE_MILL, "--party", "maren,maren"],
        ["play", TIDE_MILL, "--party", "maren,nobody"],
        ["play", TIDE_MILL, "--players", "5"],
        ["play", TIDE_MILL, "--players", "3", "--party", "maren,finn"],
        ["play", TIDE_MILL, "--start", "other"],
        ["play", TIDE_MILL, "--resume", "nothing.json"],
    ],
)
def test_a_wrong_call_gives_status_2(arguments):
    assert run(*arguments).exit_code == 2


def test_a_bundle_is_the_same_wherever_it_is_compiled(tmp_path):
    (tmp_path / TIDE_MILL.name).write_bytes(TIDE_MILL.read_bytes())
    run("compile", TIDE_MILL, "-o", "a.json")
    command = [sys.executable, "-m", "questwright.cli", "compile", TIDE_MILL.name, "-o", "b.json"]
    subprocess.run(command, check=True, capture_output=True)
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    assert json.loads(run("test", "a.json", "--format", "json").output)["passed"] == 2


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "questwright.cli", *arguments]
    log = subprocess.run(command, check=True, capture_output=True, text=True, input="").stderr
    return {line.split("|")[-1].strip() for line in log.splitlines()}


def test_only_what_is_needed_is_imported():
    run("compile", TIDE_MILL, "-o", "a.json")
    playing = imported_by("play", "a.json")
    assert "rich" in playing
    assert playing.isdisjoint({"lark", "questwright.compiler", "jsonschema"})
    assert imported_by("--help").isdisjoint({"lark", "rich", "questwright.runtime"})
