"""An exported game in Chromium, beside Pyodide's own start there. Each run has a new browser."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NamedTuple

from playwright.sync_api import sync_playwright

from .compiling import HERE, install_peers
from .content import write_project
from .measure import QUESTWRIGHT, Matchup

RUNS, MOVES = 3, 30
RUNTIME = HERE / "node_modules" / "pyodide"
GAMES = ("tutorial", "salt_archive", "stopped_town", "night_post", "long_year")

# Seconds are by the clock on the wall, from when the page was asked for.
_BARE = """async () => {
  const code = `import { loadPyodide } from "${location.origin}/pyodide.mjs";
    postMessage((await loadPyodide()).runPython("1"));`;
  const script = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  const worker = new Worker(script, { type: "module" });
  await new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
  return performance.now() / 1000;
}"""
_PLAYER = """async (count) => {
  const once = async (condition) => {
    while (!condition()) await new Promise((resolve) => setTimeout(resolve, 2));
    return performance.now() / 1000;
  };
  const title = await once(() => document.querySelector("#begin")?.onsubmit);
  const form = document.querySelector("#begin");
  form.elements.people.value = form.elements.start.selectedOptions[0].dataset.counts.split(" ")[0]; // no bot
  form.elements.keeps_secrets.checked = false;
  form.onchange();
  form.requestSubmit();
  await once(() => document.body.dataset.revision);
  const shown = [];
  for (let tries = 0; shown.length < count && tries < 9 * count; tries++) {
    const { revision } = document.body.dataset;
    for (const radio of document.querySelectorAll("[type=radio]:enabled")) radio.checked = true;
    const buttons = [...document.querySelectorAll("[data-action=move]:not([data-confirm]) button:enabled")];
    const button = buttons[(tries * 7) % buttons.length];
    if (!button) break;
    const tapped = performance.now() / 1000;
    button.form.requestSubmit(button);
    const answered = await once(() => document.body.ariaBusy !== "true");
    document.querySelector("dialog[open]")?.close();
    if (document.body.dataset.revision !== revision) shown.push([tapped, answered]);
  }
  return [title, shown[0][1], shown.map(([tapped, answered]) => answered - tapped)];
}"""


class Times(NamedTuple):
    title: float
    first_move: float
    moves: list[float]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _in_a_new_browser(link: str, function: str) -> Any:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(link, wait_until="commit")
        return page.evaluate(function, MOVES)


def _of_one(name: str, file: Path, bare: str) -> Iterator[Matchup]:
    """The two take turns, so that a busy machine slows both."""
    starts, runs = [], []
    for _ in range(RUNS):
        starts.append(_in_a_new_browser(bare, _BARE))
        runs.append(Times(*_in_a_new_browser(file.as_uri(), _PLAYER)))
    start, best = min(starts), min(runs, key=lambda run: run.first_move)
    peer, usual = f"Pyodide starts in {start:.2f} s", median(best.moves)
    first = f"{best.first_move:.2f} s; the title in {best.title:.2f} s"
    megabytes = file.stat().st_size / 1e6
    yield Matchup(f"{name}, {megabytes:.1f} MB: a first move", first, peer, start / best.first_move, 1 / 1.5)
    later = f"{usual * 1_000:.0f} ms, and at worst {max(best.moves) * 1_000:.0f} ms"
    yield Matchup(f"{name}: a move shows", later, peer, start / usual, 10)


def rows(seed: int) -> Iterator[Matchup]:
    install_peers()
    with TemporaryDirectory() as scratch, _served(RUNTIME) as bare:
        write_project(large := Path(scratch, "large"), "missions", 160, seed)
        for name, path in {**{name: name for name in GAMES}, "160 generated locations": str(large)}.items():
            file = Path(scratch, "game.html")
            command = [*QUESTWRIGHT, "export", path, "-o", str(file), "--runtime", str(RUNTIME)]
            settings = os.environ | {"QUESTWRIGHT_CACHE": str(Path(scratch, "cache"))}
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=settings)
            yield from _of_one(name, file, bare)
