"""Exports for the tests. They take Pyodide from its npm package, and share one cache, so it is built once."""

import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from browsers import comes_true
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
    is_built = Path(settings["QUESTWRIGHT_CACHE"] + ".built")
    with nullcontext() if is_built.exists() else FileLock(settings["QUESTWRIGHT_CACHE"] + ".lock"):
        done = subprocess.run(
            list(map(str, command)), env=os.environ | settings, capture_output=True, text=True
        )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    is_built.touch()
    return Path(file)


def shipped_export(settings, name):
    """Made once for all tests and workers: drawing a game's pictures takes longer than playing it."""
    file = Path(f"{settings['QUESTWRIGHT_CACHE']}-{name}.html")
    with FileLock(f"{file}.lock"):
        return file if file.exists() else export(settings, name, file)


PICTURES_HAVE_LOADED = """[...document.querySelectorAll("img[src]")]
  .map((one) => Object.assign(one, { loading: "eager" }).naturalWidth).sort()[0]"""

_TYPE = """(move) => {
  const box = document.querySelector("[data-key='typed move']");
  box.value = move;
  box.form.requestSubmit();
}"""
_STANDING = """() => {
  document.querySelector("#question[open] [value=yes]")?.click();
  const { ariaBusy, dataset } = document.body;
  return ariaBusy !== "true" && [dataset.revision, document.querySelector("#reply").textContent.trim()];
}"""
_SET_UP = """(setup) => {
  const form = document.querySelector("#begin");
  for (const [name, value] of Object.entries(setup)) {
    form.elements[name][typeof value === "boolean" ? "checked" : "value"] = value;
    form.onchange();
  }
  form.requestSubmit();
}"""
_KEPT = """() => Object.entries(localStorage).filter(([place]) => place.startsWith("questwright game "))
  .map(([, game]) => JSON.parse(game)).sort((one, other) => other.time - one.time).map((game) => game.text)"""


class Player:
    """Someone at an exported page, in any browser's tab."""

    def __init__(self, tab, link=None):
        self.tab = tab
        if link:
            tab.open(link)
        self.waits_for("document.querySelector('#begin')?.onsubmit")

    def waits_for(self, condition):
        fault = "document.querySelector('.alert pre')?.textContent"
        has_come = comes_true(lambda: self.tab.run(f"() => Boolean({condition} || {fault})"))
        assert not (text := self.tab.run(f"() => {fault} ?? ''")), text
        assert has_come, self.tab.run("() => document.body.innerText")

    def begins(self, **setup):
        self.tab.run(_SET_UP, setup)
        self.sits_down()

    def sits_down(self):
        self.waits_for("document.body.dataset.revision || document.querySelector('#cover')")

    def reloads(self):
        self.tab.reload()
        self.sits_down()

    def types(self, move):
        """And agrees, if the table asks."""
        before = self.tab.run("() => document.body.dataset.revision")
        self.tab.run(_TYPE, str(move))

        def is_answered():
            standing = self.tab.run(_STANDING)
            assert not (standing and standing[1]), (move, standing[1])
            return standing and standing[0] != before

        assert comes_true(is_answered, pause=0.02), move

    def kept(self):
        """The saves in the browser, the latest first."""
        return self.tab.run(_KEPT)
