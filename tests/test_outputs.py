"""An output replaces only an earlier one of its kind, leaves no litter, and is UTF-8 in a pipe."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from xml.dom.minidom import parse

import pytest
from PIL import Image
from pypdf import PdfReader

from questwright.runtime.files import sweep, write_atomically
from support import TESTS, run

COMMAND = [sys.executable, "-m", "questwright.cli"]
MISSION = (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
MISSION += """
location hall:
  card B:
    choose "Which way?":
      option "Tür öffnen": > Łódź → fort
      option "Stay": > Nothing.
  card C
"""
OUTPUTS = {
    "compile m.qw -o": "out.json",
    "graph m.qw --budget 0 -o": "out.png",
    "graph m.qw --budget=0 -o": "out.svg",
    "graph m.qw --budget 0 --output": "out.dot",
    "simulate m.qw --games 1 --bot random --jobs 1 --report": "out.html",
    "print m.qw -o": "out.pdf",
}
READERS = {".png": lambda file: Image.open(file).verify(), ".svg": parse}
READERS[".pdf"] = lambda file: PdfReader(file, strict=True).pages[0]


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.qw").write_text(MISSION, encoding="utf-8")


@pytest.mark.parametrize(("call", "name"), OUTPUTS.items())
def test_an_output_replaces_its_own_kind_and_nothing_else(call, name):
    file = Path(name)
    assert [run(*call.split(), file).exit_code for _ in range(2)] == [0, 0]
    READERS.get(file.suffix, Path)(name)
    Image.new("RGB", (2, 2)).save("art.png")
    run("play", "m.qw", "--save", "save.json", input="")
    for theirs in (Path("art.png").read_bytes(), Path("save.json").read_bytes(), b"<svg/>", b"%PDF-1.7"):
        file.write_bytes(theirs)
        result = run(*call.split(), file)
        assert (result.exit_code, "already exists" in result.stderr, file.read_bytes()) == (2, True, theirs)


def test_card_sheets_replace_each_other_but_no_picture():
    call = ["print", "m.qw", "-o", "out.pdf", "--tts", "sheets"]
    assert [run(*call).exit_code for _ in range(2)] == [0, 0]
    assert run("graph", "m.qw", "-o", "sheets/01-faces.png").exit_code == 2
    Path("sheets/01-faces.png").unlink()
    Path("sheets/table.json").write_text('{"SaveName": "Our evening", "Date": "Friday"}')
    assert run(*call).exit_code == 2
    assert not Path("sheets/01-faces.png").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("call", ["compile m.qw -o out.json", "play m.qw --save out.json"])
def test_the_next_run_clears_up_after_one_that_was_killed(call):
    program = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); import questwright.cli.__main__"
    killed = subprocess.run([sys.executable, "-c", program, *call.split()], input=b"", check=False)
    assert (killed.returncode, len(list(Path().glob(".*.tmp")))) == (-signal.SIGKILL, 1)
    subprocess.run([*COMMAND, *call.split()], input=b"", capture_output=True, check=True)
    assert sorted(file.name for file in Path().iterdir()) == ["m.qw", "out.json"]


def test_a_draft_that_is_swept_away_is_written_again(monkeypatch):
    sweeps = iter([True, False])
    monkeypatch.setattr(os, "fsync", lambda _: next(sweeps) and sweep(Path()))
    write_atomically(Path("file"), "whole")
    assert Path("file").read_text() == "whole"


def test_pipes_are_utf_8_whatever_the_code_page():
    moves = 'go hall\nread B\nread C\npick "Tür öffnen"\n'
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [*COMMAND, "play", "m.qw"], input=moves.encode(), capture_output=True, env=environment, check=True
    )
    assert "Łódź → fort" in result.stdout.decode()
