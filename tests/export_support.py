"""Exports for the tests. They take Pyodide from its npm package, and share one cache, so it is built once."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

RUNTIME = Path(os.environ.get("QUESTWRIGHT_RUNTIME") or Path(__file__).parent / "node_modules" / "pyodide")


def export_settings(tmp_path_factory):
    """The variables with which a process can export, and fetches no Pyodide."""
    if not RUNTIME.is_dir() and not os.environ.get("CI"):
        pytest.skip("needs `npm install --prefix tests`")
    run = tmp_path_factory.getbasetemp()
    cache = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "exporting"
    return {"QUESTWRIGHT_RUNTIME": str(RUNTIME), "QUESTWRIGHT_CACHE": str(cache)}


def export(settings, path, file, *options):
    command = [sys.executable, "-m", "questwright.cli", "export", path, "-o", file, *options]
    with FileLock(settings["QUESTWRIGHT_CACHE"] + ".lock"):
        done = subprocess.run(
            list(map(str, command)), env=os.environ | settings, capture_output=True, text=True
        )
    assert (done.returncode, done.stderr) == (0, "")
    return Path(file)
