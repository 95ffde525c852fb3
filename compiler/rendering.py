"""Show a diagnostic with its source line and a caret."""

import unicodedata
from collections.abc import Callable
from pathlib import PurePath

from ..dsl.diagnostics import Diagnostic, Span
from ..runtime.kernel.text import harmless

_WIDEST_EXCERPT = 120

Paint = Callable[[str, str], str]  # text and its role: "error", "warning", "note" or "frame"


def render(
    diagnostic: Diagnostic, root: PurePath | None = None, paint: Paint = lambda text, role: text
) -> str:
    """`root` is the project's folder as the reader would name it."""
    severity = diagnostic.severity
    places = [(diagnostic.span, diagnostic.hint, severity), *((*note, "note") for note in diagnostic.notes)]
    margin = " " * max(2, *(len(str(span.line)) for span, _, _ in places))
    lines = [paint(f"{severity}[{diagnostic.code}]", severity) + f": {harmless(diagnostic.message)}"]
    for span, text, role in places:
        name = harmless(str(root / span.source.name) if root else span.source.name)
        before, marked, after = _excerpt(span)
        marks = ("-" if role == "note" else "^") * max(1, _width(marked))
        lines += [
            paint(f"{margin}-->", "frame") + f" {name}:{span.line}:{span.column}",
            paint(f"{margin} |", "frame"),
            (paint(f"{span.line:>{len(margin)}} |", "frame") + f" {before}{marked}{after}").rstrip(),
            paint(f"{margin} |", "frame")
            + " " * (1 + _width(before))
            + paint(f"{marks} {harmless(text)}".rstrip(), role),
        ]
    return "\n".join(lines)


def _excerpt(span: Span) -> list[str]:
    line = span.source.lines[span.line - 1] if span.line <= len(span.source.lines) else ""
    start = span.column - 1
    end = start + min(span.length, _WIDEST_EXCERPT)
    first = start - _WIDEST_EXCERPT // 2 if end > _WIDEST_EXCERPT and start > _WIDEST_EXCERPT // 2 else 0
    last = max(end, first + _WIDEST_EXCERPT)
    parts = (
        ("…" if first else "") + line[first:start],
        line[start:end],
        line[end:last] + ("…" if len(line) > last else ""),
    )
    return [harmless(part).replace("\t", "    ") for part in parts]


def _width(text: str) -> int:
    """Columns in a terminal, where a Chinese character takes two and an accent none."""
    if text.isascii():
        return len(text)
    visible = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)
