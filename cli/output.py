"""What a command prints, for people or as one JSON object, and the status with which it exits."""

import functools
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

FAULT, WRONG_CALL = 1, 2
_WIDEST = 160  # columns

# Heavy libraries that only one command needs, by the extra that installs them.
_EXTRAS = {
    **dict.fromkeys(("msgspec", "oxidd", "platformdirs", "psutil", "scipy", "gmpy2"), "prove"),
    "pygraphviz": "graph",
    **dict.fromkeys(("pygls", "lsprotocol"), "lsp"),
    **dict.fromkeys(("ifaddr", "starlette", "uvicorn", "websockets", "segno"), "serve"),
    "typst": "print",
    **dict.fromkeys(("fontpkg_crimson_text", "nicegui"), "studio"),
    **dict.fromkeys(("deno", "fastjsonschema", "grimp", "pooch"), "export"),
}
_STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "success": {"fg": "green", "bold": True},
    "note": {"fg": "cyan"},
    "frame": {"fg": "blue"},
}
_COLOURS = re.compile(r"(\x1b\[(?:[01]|3[1-6])m)")


class Output:
    def __init__(self, *, is_json: bool) -> None:
        self.is_json = is_json
        self.fields: dict[str, object] = {}
        self.status = 0

    def data(self, **fields: object) -> None:
        self.fields |= fields

    def say(self, text: str = "") -> None:
        """Whatever a file name or a text holds, only the colours of `paint` reach the terminal."""
        from ..runtime.kernel.text import harmless

        if not self.is_json:
            parts = _COLOURS.split(text)
            parts[::2] = map(harmless, parts[::2])
            click.echo("".join(parts))
        elif text.strip():
            _tell_the_caller(remark=harmless(click.unstyle(text)).strip())

    def table(self, title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """The first column is set left, the others right."""
        if self.is_json:
            return
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        from ..runtime.kernel.text import harmless

        def text(content: object, style: str = "") -> Text:
            return Text(harmless(str(content)), style)

        table = Table(title=text(title, "bold"), title_justify="left", box=None, min_width=len(title))
        for index, head in enumerate(heads):
            table.add_column(
                text(head), justify="right" if index else "left", header_style="dim", overflow="fold"
            )
        for row in rows:
            table.add_row(*map(text, row))
        # A file or a pipe has no width that a figure must be broken for.
        Console(width=None if sys.stdout.isatty() or "COLUMNS" in os.environ else _WIDEST).print(table, "")

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """A bar on a terminal, and a function that advances it."""
        done = 0
        with click.progressbar(
            length=total, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar:

            def advance(steps: int) -> None:
                nonlocal done
                done += steps
                bar.update(steps)
                _tell_the_caller(doing=label, done=done, total=total)

            yield advance

    def fail(self, message: str, status: int) -> None:
        from ..runtime.kernel.text import harmless

        self.status = status
        self.data(error=message)
        if not self.is_json:
            click.echo(f"{paint('error', 'error')}: {harmless(message)}", err=True)


def _tell_the_caller(**news: object) -> None:
    """A program that runs a command can ask for its progress and remarks, as lines of JSON."""
    if os.environ.get("QUESTWRIGHT_NEWS"):
        import json

        click.echo(json.dumps(news), err=True)


class ReportedError(Exception):
    """The content has faults, and they have been shown."""


def paint(text: str, role: str) -> str:
    """Click takes the colour out again where the output is no terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, **_STYLES[role])


def _encoding_for(stream: io.TextIOWrapper) -> str:
    """Pipes and files hold UTF-8, whatever the system's code page. ASCII is never a system's own choice."""
    return stream.encoding if stream.isatty() or stream.encoding == "ascii" else "utf-8"


def with_output(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command its `--format` option, and turn its errors into a message and a status."""

    @click.option(
        "--format",
        "format_",
        type=click.Choice(["text", "json"]),
        default="text",
        help="For people, or for scripts.",
    )
    @functools.wraps(command)
    def run(format_: str, **arguments: object) -> None:
        from ..runtime import QuestwrightError, SetupError

        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=_encoding_for(stream), errors="replace")
        output = Output(is_json=format_ == "json")
        try:
            command(output, **arguments)
        except ReportedError:
            output.status = FAULT
        except SetupError as error:
            output.fail(str(error), WRONG_CALL)
        except QuestwrightError as error:
            output.fail(str(error), FAULT)
        except ModuleNotFoundError as error:
            if (library := (error.name or "").partition(".")[0]) not in _EXTRAS:
                raise
            line = f'pip install ".[{_EXTRAS[library]}]"'
            output.fail(
                f"This command needs {error.name}. In your clone of Questwright, run: {line}", WRONG_CALL
            )
        if output.is_json:
            import json

            click.echo(json.dumps(output.fields, indent=1))
        sys.exit(output.status)

    return run
