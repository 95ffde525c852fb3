"""Proofs in a worker: their limits, their ends, and what is shown meanwhile."""

import json
import re
import signal
import subprocess
import sys
import time

import pytest
from mishaps import Workers, eventually, is_running

from questwright import analysis
from questwright.analysis.background.processes import SPARE
from questwright.compiler import compile_text
from support import TESTS, heed_ctrl_c, run

FAULTS = (TESTS / "background" / "faults.qw").read_text(encoding="utf-8")
PROVE = [sys.executable, "-m", "questwright.cli", "prove"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def workers(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    SPARE.keep(None)
    yield Workers(tmp_path)
    SPARE.keep(None)


def mission(folder, mishap):
    (folder / "m.qw").write_text(f"{FAULTS}flag mishap_{mishap}\n")
    return folder / "m.qw"


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        ("swell", "the memory of 200 MB ran out"),
        ("starve", "the system had no more memory to give"),
        ("abort", "the prover failed (Aborted)"),
        ("raise", "the prover failed (ZeroDivisionError: division by zero)"),
        ("killed", "the system or another program ended the prover (Killed)"),
    ],
)
def test_what_was_settled_stays_and_the_rest_is_unknown_for_the_true_reason(workers, mishap, reason):
    result = run("prove", mission(workers.folder, mishap), "--memory", 200, "--format", "json")
    data = json.loads(result.output)
    assert (result.exit_code, data["winnable"], data["softlock"]) == (1, "yes", "unknown")
    assert data["reasons"]["softlock"].startswith(f"{reason} while finding out ")
    assert not is_running(*workers.that_have("struck"))


def test_the_budget_holds_while_the_prover_hangs_and_is_no_success(workers):
    game, began, seen = compile_text(f"{FAULTS}flag mishap_hang").game(), time.monotonic(), []
    proof = analysis.prove(game, seconds=4, watch=seen.append)
    assert 3.6 < time.monotonic() - began < 4.4
    assert (proof.winnable.verdict, proof.is_sound, proof.working_on) == ("yes", False, None)
    assert proof.softlock.reason.startswith("the budget of 4 s ran out")
    assert seen[-1].winnable == proof.winnable


def test_an_unknown_names_the_things_and_lines_that_it_hangs_on(workers):
    game = compile_text(f"{FAULTS}flag mishap_blame").game()
    reason = analysis.prove(game).softlock.reason
    assert reason.endswith(
        "while finding out whether players can get stuck; it hangs on `burnt` (main.qw:22)"
    )


def test_ctrl_c_prints_what_is_known(workers):
    command = [*PROVE, mission(workers.folder, "hang")]
    with subprocess.Popen(command, env=workers.environment, preexec_fn=heed_ctrl_c, **PIPES) as process:
        (worker,) = eventually(lambda: workers.that_have("struck"))
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        said, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (1, "")
    assert "Winnable: yes\nSoft-lock: unknown, since it was interrupted" in said
    eventually(lambda: not is_running(worker), 5)


def test_no_worker_outlives_a_parent_that_is_killed(workers):
    with subprocess.Popen(
        [*PROVE, mission(workers.folder, "hang")], env=workers.environment, **PIPES
    ) as process:
        (worker,) = eventually(lambda: workers.that_have("struck"))
        process.kill()
    eventually(lambda: not is_running(worker), 5)


@pytest.mark.parametrize(
    ("megabytes", "softlock"), [(150, "(yes|unknown, since the system had no more)"), (1000, "yes")]
)
def test_under_a_limit_on_addresses_there_is_an_answer(megabytes, softlock):
    command = ["sh", "-c", f'ulimit -v {megabytes << 10} && exec "$@"', "sh", *PROVE]
    result = subprocess.run([*command, TESTS / "background" / "faults.qw"], **PIPES)
    assert (result.returncode, result.stderr) == (1, "")
    assert re.search(f"Winnable: yes\nSoft-lock: {softlock}", result.stdout)


def test_a_script_needs_no_guard_and_is_run_once(tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit('a file of the current folder was imported')")
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools" / "script.py").write_text(
        "from questwright import analysis, compiler\n"
        f"print(analysis.prove(compiler.compile_text({FAULTS!r}).game(), ['bob', 'ann']).softlock.verdict)"
    )
    result = subprocess.run([sys.executable, "tools/script.py"], cwd=tmp_path, **PIPES)
    assert (result.stdout, result.stderr) == ("yes\n", "")


def test_a_terminal_shows_the_win_while_the_proof_goes_on(workers):
    import pexpect

    arguments = [*PROVE[1:], str(mission(workers.folder, "hang"))]
    environment = workers.environment | {"TERM": "xterm", "NO_COLOR": "1"}
    with pexpect.spawn(
        PROVE[0], arguments, env=environment, encoding="utf-8", timeout=60, preexec_fn=heed_ctrl_c
    ) as terminal:
        terminal.expect(re.compile(r"Winnable: yes.*?Finding out [\w ]+\.\.\. \d+ s", re.DOTALL))
        assert terminal.isalive()
        terminal.sendintr()
        terminal.expect("Soft-lock: unknown, since it was interrupted")
