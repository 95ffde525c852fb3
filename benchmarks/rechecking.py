"""From an edit to its diagnostics, through the language server, against inkjs compiling again."""

import json
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from .compiling import inkjs
from .measure import QUESTWRIGHT, Row
from .stories import story

LINES = 10_000
EDITS = 60


class _Editor:
    """The least that a client can be, so that nearly all of the time is the server's."""

    def __init__(self, requests: IO[bytes], answers: IO[bytes], uri: str) -> None:
        self.requests, self.answers, self.uri = requests, answers, uri
        self.version = 0

    def send(self, method: str, **rest: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, **rest}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        headers = dict(line.split(b":") for line in iter(lambda: self.answers.readline().strip(), b""))
        return json.loads(self.answers.read(int(headers[b"Content-Length"])))

    def open(self, lines: list[str]) -> None:
        self.send("initialize", id=1, params={"capabilities": {}})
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
        report = self.receive()["params"]
        assert report["version"] == self.version
        return time.perf_counter() - start, len(report["diagnostics"])


def _edited(lines: list[str], rng: random.Random) -> list[str]:
    """Any line, with a letter more, written twice or taken away."""
    at = rng.randrange(len(lines))
    column = rng.randint(0, len(lines[at]))
    new = rng.choice([[f"{lines[at][:column]}x{lines[at][column:]}"], [lines[at]] * 2, []])
    return [*lines[:at], *new, *lines[at + 1 :]]


def rows(seed: int) -> Iterator[Row]:
    lines, rng = story(LINES, seed).qw, random.Random(seed)
    pipe, results = subprocess.PIPE, []
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen([*QUESTWRIGHT, "lsp"], stdin=pipe, stdout=pipe) as server,
    ):
        assert server.stdin and server.stdout
        editor = _Editor(server.stdin, server.stdout, Path(folder, "story.qw").as_uri())
        editor.open(lines)
        for _ in range(EDITS):
            results.append(editor.edit(_edited(lines, rng)))
            assert editor.edit(lines)[1] == 0
    assert any(count for _, count in results), "no edit was noticed"
    seconds, peer = [one for one, _ in results], inkjs(LINES, seed).seconds
    for which, ours in (
        ("median", statistics.median(seconds)),
        ("9 in 10", statistics.quantiles(seconds, n=10)[-1]),
    ):
        work = f"Re-check a one-line edit in {LINES:,} lines, {which}"
        yield Row(work, f"{ours * 1000:.0f} ms", f"inkjs {peer:.2f} s", peer / ours, 20)
