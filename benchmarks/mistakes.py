"""Thousands of mistakes, and odd shapes, at two sizes. For each interface, the shape that grows the most."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import QUESTWRIGHT, Matchup, Usage, measured
from .shapes import FAULTY, SOUND, Files, write

SMALL = 400
_CALLS = ("validate .", "validate . --format json", "fmt . --check", "lsp")


def _editing(file: Path) -> bytes:
    """Open the file, edit it, and ask for references, colours and completions at its first `set`."""
    text = file.read_text(encoding="utf-8")
    line = next(at for at, line in enumerate(text.split("\n")) if "set " in line)
    document = {"uri": file.as_uri(), "languageId": "questwright", "version": 1, "text": text}
    position = {"line": line, "character": text.split("\n")[line].index("set ") + 5}
    place = {"textDocument": {"uri": file.as_uri()}, "position": position}
    messages = [
        ("initialize", True, {"capabilities": {}}),
        ("textDocument/didOpen", False, {"textDocument": document}),
        ("textDocument/references", True, {**place, "context": {"includeDeclaration": True}}),
        (
            "textDocument/didChange",
            False,
            {"textDocument": document, "contentChanges": [{"text": text + "\n"}]},
        ),
        ("textDocument/semanticTokens/full", True, place),
        ("textDocument/completion", True, place),
    ]
    bodies = [
        json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": at} if is_request else {})
        )
        for at, (method, is_request, params) in enumerate(messages)
    ]
    return "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()


def _usage(call: str, files: Files) -> Usage:
    with TemporaryDirectory() as folder, suppress(subprocess.CalledProcessError):  # mistakes are expected
        write(files | {"questwright.yaml": ""}, Path(folder))
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with measured([*QUESTWRIGHT, *call.split()], cwd=folder, **pipes) as run:
            said, crash = run.process.communicate(_editing(Path(folder, "main.qw")) if call == "lsp" else b"")
    assert said and not crash, crash
    assert call != "lsp" or b'"isIncomplete"' in said, "the last request was not answered"
    return run.usage


def rows(seed: int) -> Iterator[Matchup]:
    for call in _CALLS:
        growths = []
        for name, files in (FAULTY | SOUND).items():
            small, large = (_usage(call, files(size)) for size in (SMALL, 10 * SMALL))
            growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
            growths.append((growth, name, small, large))
        growth, name, *usages = max(growths)
        figures = "; ".join(f"{one.seconds:.2f} s, {one.megabytes:.0f} MB" for one in usages)
        work = (
            f"`{call.replace(' .', '')}`, {SMALL:,} and {10 * SMALL:,}, the worst of {len(growths)}: {name}"
        )
        yield Matchup(work, figures, "ten times as much", 10 / growth, 1)
