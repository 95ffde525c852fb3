"""From an edit to its diagnostics, through the language server, against inkjs compiling again."""

import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .compiling import inkjs
from .measure import QUESTWRIGHT, Matchup
from .stories import story

LINES = 10_000
EDITS = 120


class Editor:
    """The least that a client can be, so that nearly all of the time is the server's."""

    def __init__(self, server: "subprocess.Popen[bytes]", uri: str) -> None:
        assert server.stdin and server.stdout
        self.requests, self.answers, self.uri = server.stdin, server.stdout, uri
        self.version = 0

    def send(self, method: str, **rest: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, **rest}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        headers = dict(line.split(b":") for line in iter(lambda: self.answers.readline().strip(), b""))
        return json.loads(self.answers.read(int(headers[b"Content-Length"])))

    def open(self, lines: list[str], *, proves: bool = False) -> None:
        self.send("initialize", id=1, params={"capabilities": {}, "initializationOptions": {"prove": proves}})
        self.receive()
        document = {"uri": self.uri, "languageId": "questwright", "version": 0, "text": "\n".join(lines)}
        self.send("textDocument/didOpen", params={"textDocument": document})
        self.receive()

    def edit(self, lines: list[str]) -> tuple[float, int]:
        """The seconds until the diagnostics came, and how many there were."""
        self.version += 1
        changes, start = [{"text": "\n".join(lines)}], time.perf_counter()
        document = {"uri": self.uri, "version": self.version}
        self.send("textDocument/didChange", params={"textDocument": document, "contentChanges": changes})
        report: dict[str, Any] = {}
        while (report.get("uri"), report.get("version")) != (self.uri, self.version):
            report = self.receive()["params"]  # the project's other files have reports too
        return time.perf_counter() - start, len(report["diagnostics"])

    def close(self) -> None:
        self.requests.close()
        self.answers.read()


def edited(lines: list[str], rng: random.Random) -> list[str]:
    """Any line, with a letter more, written twice or taken away."""
    at = rng.randrange(len(lines))
    column = rng.randint(0, len(lines[at]))
    new = rng.choice([[f"{lines[at][:column]}x{lines[at][column:]}"], [lines[at]] * 2, []])
    return [*lines[:at], *new, *lines[at + 1 :]]


def _session(lines: list[str], edits: int, seed: int) -> tuple[float, list[float]]:
    """The server's CPU time in all, and how long each edit waited. Each is undone, which is an edit too."""
    rng, pipe, before = random.Random(seed), subprocess.PIPE, sum(os.times()[2:4])
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen([*QUESTWRIGHT, "lsp"], stdin=pipe, stdout=pipe) as server,
    ):
        editor = Editor(server, Path(folder, "story.qw").as_uri())
        editor.open(lines)
        results = [editor.edit(text) for _ in range(edits // 2) for text in (edited(lines, rng), lines)]
        editor.close()
    counts = [count for _, count in results]
    assert not edits or (any(counts[::2]) and not any(counts[1::2])), (
        "the diagnostics did not follow the edits"
    )
    return sum(os.times()[2:4]) - before, [seconds for seconds, _ in results]


def rows(seed: int) -> Iterator[Matchup]:
    lines, peer = story(LINES, seed).qw, inkjs(LINES, seed).seconds
    (idle, _), (busy, waits) = _session(lines, 0, seed), _session(lines, EDITS, seed)
    for which, ours in (("", (busy - idle) / EDITS), (", median wait", statistics.median(waits))):
        work = f"Re-check a one-line edit in {LINES:,} lines{which}"
        yield Matchup(work, f"{ours * 1000:.0f} ms", f"inkjs {peer:.2f} s", peer / ours, 20)
