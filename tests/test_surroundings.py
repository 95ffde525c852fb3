"""A full disk, a read-only folder, a closed pipe, Ctrl-C, little memory, and odd terminals.

Each gives a clear message, and no damaged file.
"""

import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from questwright.cli import products
from questwright.cli.main import main
from support import ROOT, TIDE_MILL, heed_ctrl_c, run

COMMAND = [sys.executable, "-m", "questwright.cli"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
# Root may write anywhere, unless it gives that up. Another user might not reach its Python.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.name == "posix" and not os.geteuid() else []
MISSION = (ROOT / "cli" / "templates" / "mission.qw").read_text(encoding="utf-8") + "flag   unformatted\n"
WRITERS = [
    "new fresh",
    "compile m.qw -o old.json",
    "fmt m.qw",
    "translate m.qw --language de",
    "print m.qw -o old.pdf",
    "graph m.qw -o old.dot --budget 0",
    "simulate m.qw --games 1 --bot random --jobs 1 --report old.html",
    "play m.qw --save s.json",
    "serve m.qw --port 0 --save s.json",
]
EARLIER = {
    "old.json": '{"format": "questwright-bundle"}',
    "old.pdf": products.PRINTED_BOX.stamp.decode(),
    "old.dot": products.STORY_MAP.stamp.decode(),
    "old.html": products.REPORT.stamp.decode(),
}
CONTROLS = "\x1b]0;x\x07\x9b2J\u202e"
pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current one. After the test, every file in it must be as it was."""
    before = {**EARLIER, "m.qw": MISSION}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    tmp_path.chmod(0o700)
    files = (file for file in tmp_path.rglob("*") if file.is_file() and file.stat().st_size)
    assert {file.name: file.read_text() for file in files} == before


@pytest.mark.parametrize("call", WRITERS)
@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), "cannot be written: No space left."),
        (KeyboardInterrupt(), ""),
        (MemoryError(), "not enough memory"),
    ],
    ids=["full disk", "Ctrl-C", "no memory"],
)
def test_a_mishap_in_the_middle_of_writing(call, mishap, message, folder, monkeypatch):
    def fail(descriptor):
        raise mishap.with_traceback(None)

    monkeypatch.setattr(os, "fsync", fail)
    result = run(*call.split())
    assert (result.exit_code, (message or "Aborted") in result.stderr) == (1, True)


@pytest.mark.parametrize("call", WRITERS)
def test_a_read_only_folder(call, folder):
    folder.chmod(0o500)
    with subprocess.Popen([*UNPRIVILEGED, *COMMAND, *call.split()], **PIPES, text=True) as child:
        message = child.communicate()[1]
    assert re.fullmatch(r"error: \S+ cannot be (written|created): Permission denied.\n", message)


def test_a_read_only_file_is_not_replaced(folder):
    (folder / "m.qw").chmod(0o400)
    result = subprocess.run([*UNPRIVILEGED, *COMMAND, "fmt", "m.qw"], capture_output=True, text=True)
    assert result.stderr == "error: m.qw cannot be written: it is read-only.\n"


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="such a link is simply replaced")
def test_a_link_that_leads_to_itself(folder):
    (folder / "loop.json").symlink_to("loop.json")
    assert "loop.json: Too many levels" in run("compile", "m.qw", "-o", "loop.json").stderr


def test_running_out_of_memory(tmp_path):
    def limit_memory():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (200 << 20,) * 2)

    (tmp_path / "big.qw").write_text("> a\n" * 8_000_000)
    command = [*COMMAND, "validate", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_memory)
    assert (result.returncode, result.stderr) == (1, "Error: There is not enough memory for this.\n")


def test_control_characters_never_reach_the_terminal(tmp_path, monkeypatch):
    def shown(*call):
        arguments = [word.replace("%", CONTROLS) for word in call]
        moves = f"1\n1\n1\ngo {CONTROLS}\n"
        result = CliRunner().invoke(main, arguments, moves, {"NO_COLOR": "1"}, False, color=True)
        assert not re.search("[\x1b\x07\x9b\u202e]", result.output), call
        return result.output

    monkeypatch.chdir(tmp_path)
    assert "\ufffd" in shown("new", "p%")
    project = Path(f"p{CONTROLS}")
    text = re.sub(r'(?m)^(\s*> |[^"#>\n]*")', rf"\1{CONTROLS}", MISSION)
    (project / "mission.qw").write_text(f'{text}table item "t{CONTROLS}.csv"\n')
    (project / f"t{CONTROLS}.csv").write_text(f"name,title\nspare,{CONTROLS}\n")
    calls = ["validate p%", "fmt p%", "translate p% --language de", "compile p% -o b%.json", "explain %"]
    assert all("\ufffd" in shown(*call.split()) for call in [*calls, "validate p% %", "validate %"])
    po, bundle = project / "translations" / "de.po", Path(f"b{CONTROLS}.json")
    po.write_text(po.read_text().replace('msgstr ""\n\n', f'msgstr "{{{CONTROLS}}}"\n\n'))
    assert "\ufffd" in shown("play", "p%", "--language", "de")
    bundle.write_text(
        re.sub(r'"(ada|key|garden)"', lambda name: json.dumps(name[1] + CONTROLS), bundle.read_text())
    )
    calls = ["test", "play --save s%.json", "odds", "prove", "graph -o g%.dot", "print -o p%.pdf"]
    for call in [*calls, "simulate --games 1 --bot random --jobs 1"]:
        assert shown(*call.split(), "b%.json")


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

    (tmp_path / "b.json").write_text(old := EARLIER["old.json"])
    command = [sys.executable, "-B", *COMMAND[1:], "compile", TIDE_MILL, "-o", tmp_path / "b.json"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size, check=False)
    assert (result.returncode, "cannot be written" in result.stderr) == (1, True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("b.json", old)]


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*COMMAND, "play", TIDE_MILL], **PIPES) as child:
        child.stdout.close()
        child.stdin.close()
        assert child.stderr.read() == b""


def test_ctrl_c_leaves_the_game_saved(tmp_path):
    command = [*COMMAND, "play", TIDE_MILL, "--save", tmp_path / "s.json"]
    with subprocess.Popen(command, **PIPES, preexec_fn=heed_ctrl_c) as child:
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


def modules_after(*arguments):
    """Those that a command adds to what Python and click have loaded."""
    program = (
        "import atexit, sys, click; before = set(sys.modules)\n"
        "atexit.register(lambda: print(*set(sys.modules) - before, file=sys.stderr))\n"
        "from questwright.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, *arguments]
    return set(subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr.split())


def libraries(modules):
    return {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - {"questwright", "click"}


def test_help_imports_nothing_but_the_commands():
    modules = modules_after("--help")
    own = {name for name in modules if name.startswith("questwright.")}
    own -= {name for name in own if ".commands" in name and not name.endswith(".run")}  # the options
    assert libraries(modules) == set()
    assert own == {f"questwright.cli{name}" for name in ("", ".main", ".options", ".output")}


def test_playing_a_bundle_imports_nothing_but_the_runtime_and_the_terminal(tmp_path):
    run("compile", TIDE_MILL, "-o", tmp_path / "b.json")
    modules = modules_after("play", tmp_path / "b.json")
    folders = {name.split(".")[1] for name in modules if name.startswith("questwright.")}
    assert (libraries(modules), folders) == ({"jsonschema_rs", "rich"}, {"cli", "runtime", "schemas"})
    assert modules.isdisjoint({"asyncio", "questwright.cli.terminal.boards.clocks"})
