"""Typing in the studio, in Chromium: from a key to the mark on its mistake, and to the list of completions.

Each key is pressed while the status line says that it is proving.
Its CPU time is that of the browser, the studio and the language server.
"""

import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from playwright.sync_api import Page, sync_playwright

from .compiling import inkjs
from .measure import MOST_SECONDS, QUESTWRIGHT, Matchup
from .stories import story

LINES = 10_000
PAUSES = range(
    100, 1600, 100
)  # milliseconds before a key, so that keys meet each stage of the work behind the text
_SALT_ARCHIVE = Path(__file__).parent.parent / "missions" / "salt_archive"

_GO_TO = """async ([file, line]) => (await import("../../static/bus.js")).emit("reveal", { file, line })"""
_WATCH = """(selector) => {
  window.waited = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      resolve(performance.now() - timeStamp);
    });
    observer.observe(document.getElementById("editor"), { subtree: true, childList: true });
  }, { once: true, capture: true }));
}"""


class Wait(NamedTuple):
    cpu: float  # seconds
    wall: float


@contextmanager
def _window(folder: Path) -> Iterator[tuple[Page, list[psutil.Process]]]:
    """With the processes that a key passes through."""
    command = [*QUESTWRIGHT, "studio", str(folder), "--port", "0", "--no-browser", "--format", "json"]
    home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), str(folder.parent))
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | home) as studio,
        sync_playwright() as playwright,
    ):
        assert studio.stdout
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(MOST_SECONDS * 1000)
            page.goto(json.loads(studio.stdout.readline())["url"])
            page.wait_for_selector(".qw-keyword")
            ours = psutil.Process(studio.pid)
            server = next(one for one in ours.children() if "lsp" in one.cmdline())
            browser = [one for one in psutil.Process().children(recursive=True) if "chrom" in one.name()]
            yield page, [ours, server, *browser]
        finally:
            studio.terminate()


def _cpu(processes: Sequence[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2])
    return total


def _after_key(page: Page, processes: Sequence[psutil.Process], pause: int, key: str, selector: str) -> Wait:
    page.wait_for_selector("#proof[data-state=proving]")
    page.wait_for_timeout(pause)
    page.evaluate(_WATCH, selector)
    before = _cpu(processes)
    page.keyboard.press(key)
    wall = page.evaluate("waited") / 1000
    return Wait(_cpu(processes) - before, wall)


def _typing(folder: Path, file: str) -> dict[str, list[Wait]]:
    """At the end of a `take` in the middle of the file."""
    lines = (folder / file).read_text(encoding="utf-8").split("\n")
    takes = [number for number, line in enumerate(lines, 1) if line.lstrip().startswith("take ")]
    marks, offers = [], []
    with _window(folder) as (page, processes):
        page.evaluate(_GO_TO, [file, takes[len(takes) // 2]])
        page.keyboard.press("End")
        for pause in PAUSES:
            marks.append(_after_key(page, processes, pause, "x", ".qw-mistake"))
            page.keyboard.press("Backspace")
            offers.append(_after_key(page, processes, pause, "Control+Space", ".cm-tooltip-autocomplete"))
            page.keyboard.press("Escape")
    return {"Mark a mistake": marks, "Offer completions": offers}


def rows(seed: int) -> Iterator[Matchup]:
    goal = inkjs(LINES, seed).seconds / 4
    with TemporaryDirectory() as home:
        archive, long = shutil.copytree(_SALT_ARCHIVE, Path(home, "archive")), Path(home, "long")
        long.mkdir()
        (long / "story.qw").write_text("\n".join(story(LINES, seed).qw), encoding="utf-8")
        for name, folder, file in (
            ("`salt_archive`", archive, "town.qw"),
            (f"{LINES:,} lines", long, "story.qw"),
        ):
            for work, waits in _typing(folder, file).items():
                cpu, wall = (
                    statistics.mean(one.cpu for one in waits),
                    statistics.median(one.wall for one in waits),
                )
                for which, ours in (("", cpu), (", median wait", wall)):
                    peer = f"a quarter of a yardstick, {goal * 1000:.0f} ms"
                    yield Matchup(f"{work} in {name}{which}", f"{ours * 1000:.0f} ms", peer, goal / ours, 1)
