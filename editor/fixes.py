"""The edit that mends a diagnostic: the compiler's own, or one that changes the shape of lines."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from ..compiler.tables import TABLE
from ..dsl.diagnostics import Diagnostic, Span
from ..dsl.lines import split_code
from ..dsl.syntax_errors import PROSE_HINT
from .indentation import STEP, indent_of
from .projects import Snapshot
from .standing import capitalised

_BEFORE_PROSE = re.compile(r'\s*(?:[a-z](?:[^:"]|"[^"]*")*: +(?=\S))?')  # as in `fail: He turns away.`
_FARTHEST = 300  # lines, that are looked at above a mistake and moved below it


class Fix(NamedTuple):
    title: str
    range: types.Range
    text: str


def margin_words(snapshot: Snapshot) -> set[str]:
    """With a space after it, such a word can begin only a declaration."""
    vocabulary = snapshot.checked.reader.unit.vocabulary
    inner = (word for word in vocabulary.words if word.role in ("part", "instruction"))
    return {*vocabulary.declarations, TABLE}.difference(*(word.first_words for word in inner))


def fix_for(snapshot: Snapshot, diagnostic: Diagnostic) -> Fix | None:
    span, hint = diagnostic.span, diagnostic.hint
    if span.source in snapshot.checked.project.sources and 0 < span.line <= len(span.source.lines):
        if hint == PROSE_HINT and (start := _BEFORE_PROSE.match(span.source.lines[span.line - 1])):
            return Fix(
                "Make it story text", snapshot.range(Span(span.source, span.line, start.end() + 1, 0)), "> "
            )
        if diagnostic.code in ("indentation", "misplaced") and (fix := _moving(snapshot, diagnostic)):
            return fix
    if diagnostic.replacement is None:
        return None
    title = f"Change to `{diagnostic.replacement}`" if hint.startswith("did you mean") else capitalised(hint)
    return Fix(title, snapshot.range(span), diagnostic.replacement)


def _moving(snapshot: Snapshot, diagnostic: Diagnostic) -> Fix | None:
    source, number = diagnostic.span.source, diagnostic.span.line
    line, *below = source.lines[number - 1 : number + _FARTHEST]
    above = list(filter(_counts, reversed(source.lines[max(0, number - _FARTHEST) : number - 1])))
    old = indent_of(line)
    if not above or (old and _word(line) in margin_words(snapshot)):
        new, title = "", "Move it to the margin"
    elif diagnostic.code == "indentation" or (not old and line.startswith(">")):
        new, title = _likeliest_indent(line, above)
    else:
        return None
    if new == old:
        return None
    moved = [line, *_going_with(line, below, new)]
    shifted = (new + one.removeprefix(old) if one.strip() else one for one in moved)
    end = snapshot.range(Span(source, number + len(moved) - 1, 1, len(moved[-1]))).end
    return Fix(title, types.Range(types.Position(number - 1, 0), end), "\n".join(shifted))


def _likeliest_indent(line: str, above: Sequence[str]) -> tuple[str, str]:
    """With the title of the fix. `above` has the nearest line first."""
    if split_code(above[0].strip())[0].endswith(":") and not _word(above[0]).startswith(">"):
        return indent_of(above[0]) + (
            "\t" if "\t" in indent_of(above[0]) else STEP
        ), "Indent it under the line above"
    open_lines = [above[0]]
    for one in above:
        if _width(one) < _width(open_lines[-1]):
            open_lines.append(one)
    model = min(
        open_lines,
        key=lambda one: (_word(one) != _word(line), not indent_of(one), abs(_width(one) - _width(line))),
    )
    words = model.split()
    return indent_of(model), f"Line it up with `{' '.join(words[:2])}{' …' * (len(words) > 2)}`"


def _going_with(line: str, below: Sequence[str], new: str) -> Iterator[str]:
    """Its block, unless that stands right already; and the lines that have strayed as it has."""
    old = indent_of(line)
    first = next(filter(_counts, below), "")
    if _width(first) > _width(line) and indent_of(first) in (new + STEP, new + "\t"):
        return
    for one in below:
        is_alike = indent_of(one) == old and (
            one.startswith(">") and line.startswith(">") if not old else new
        )
        is_within = one.startswith(old) and _width(one) > _width(line) and not line.startswith(">")
        if one.strip() and not (is_alike or is_within):
            return
        yield one


def _counts(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _width(line: str) -> int:
    return len(indent_of(line).expandtabs(4))


def _word(line: str) -> str:
    return line.strip().partition(" ")[0]
