"""A full disk, a closed pipe, Ctrl-C and an ASCII terminal: a clear message, and no damaged file."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import TIDE_MILL

COMMAND = [sys.executable, "-m", "questwright.cli"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")


def test_output_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [*COMMAND, "validate", TIDE_MILL], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert result.returncode != 0
    assert ("No space left" in result.stderr, "Traceback" in result.stderr) == (True, False)


def test_a_bundle_that_does_not_fit_leaves_the_old_one(tmp_path):
    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / "b.json").write_text("old")
    command = [sys.executable, "-B", *COMMAND[1:], "compile", TIDE_MILL, "-o", tmp_path / "b.json"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size, check=False)
    assert (result.returncode, "cannot be written" in result.stderr) == (1, True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("b.json", "old")]


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*COMMAND, "play", TIDE_MILL], **PIPES) as child:
        child.stdout.close()
        child.stdin.close()
        assert child.stderr.read() == b""


def test_ctrl_c_leaves_the_game_saved(tmp_path):
    command = [*COMMAND, "play", TIDE_MILL, "--save", tmp_path / "s.json"]
    with subprocess.Popen(
        command, **PIPES, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as child:
        child.stdin.write(b"go quay\n")
        child.stdin.flush()
        while b"Which card" not in child.stdout.readline():
            assert child.poll() is None
        child.send_signal(signal.SIGINT)
        assert child.stderr.read() == b""
    assert json.loads((tmp_path / "s.json").read_text())["moves"] == ["maren: go quay"]


def test_a_terminal_that_knows_only_ascii():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    result = subprocess.run(
        [*COMMAND, "play", TIDE_MILL], input=b"1\n\xff\n", capture_output=True, env=environment, check=True
    )
    assert result.stdout.isascii()
    assert b"******* 7 azrak" in result.stdout
