"""Lay a file out in the one style. Only white space ever changes, and no line is broken or joined."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .diagnostics import Source
from .layout import parse
from .parser import tokens
from .tree import Block, Prose, Statement

INDENT = "  "

_NO_SPACE_AFTER = frozenset({"OPEN", "CALL", "DOT", "DOTS", "NEGATIVE"})
_NO_SPACE_BEFORE = frozenset({"CLOSE", "CALL", "DOT", "DOTS", "COMMA", "COLON"})
# A test's moves and claims are kept as text, in which `a-b` is not `a - b`.
_QUOTING_DECLARATION = "test"


class _Entry(NamedTuple):
    """A line of prose or code with its continuations, and the comments and blank lines above it."""

    depth: int
    column: int  # where it stood
    above: list[str]
    lines: list[str]


def format_source(text: str) -> str | None:
    """The text in the one style, or `None` if it cannot be parsed."""
    source = Source("", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    statements, mistakes = parse(source)
    if mistakes:
        return None
    written: list[str] = []
    columns: list[int] = []  # where the lines of each open block stood
    for entry in _entries(source, statements):
        written += _between(entry, columns, is_first=not written) + entry.lines
        columns[entry.depth :] = [entry.column]
    return "".join(f"{line}\n" for line in written)


def _entries(source: Source, statements: Block) -> Iterator[_Entry]:
    """The last entry has no lines: it holds what stands at the end of the file."""
    done, is_quoted = 0, False
    for depth, line in _in_order(statements, 0, 0):
        if depth == 0:
            is_quoted = isinstance(line, Statement) and line.word == _QUOTING_DECLARATION
        first = source.lines[line.number - 1]
        lines = [_prose(first)] if isinstance(line, Prose) else _code(line, is_quoted and depth > 0)
        indented = [INDENT * depth + one if one else "" for one in lines]
        yield _Entry(depth, _column(first), source.lines[done : line.number - 1], indented)
        done = line.number - 1 + len(lines)
    yield _Entry(0, 0, source.lines[done:], [])


def _in_order(block: Block, depth: int, taken: int) -> Iterator[tuple[int, Statement | Prose]]:
    """Whatever starts a line. What stands on line `taken` or before shares its header's line."""
    for line in block:
        starts_line = line.number > taken
        if starts_line:
            yield depth, line
        if isinstance(line, Statement) and line.block:
            yield from _in_order(line.block, depth + starts_line, line.number + line.text.count("\n"))


def _column(line: str) -> int:
    return len(line) - len(line.lstrip())


def _between(entry: _Entry, columns: list[int], *, is_first: bool) -> list[str]:
    """The comments above an entry, with single blank lines where there were some or must be one."""
    lines: list[str] = []
    deepest = len(columns) - 1
    closes_declaration = entry.depth == 0 and deepest > 0
    for text in entry.above:
        if not text.strip():
            at_start = not lines and (is_first or entry.depth > deepest)
            lines += [] if at_start or lines[-1:] == [""] else [""]
            continue
        # A comment goes with what follows, unless it is indented as the end of the block above.
        while deepest > entry.depth and columns[deepest] > _column(text):
            deepest -= 1
        lines.append(INDENT * max(deepest, entry.depth) + text.strip())
    if closes_declaration:
        start = max((index + 1 for index, line in enumerate(lines) if line.startswith(INDENT)), default=0)
        lines[start:start] = [] if lines[start : start + 1] == [""] else [""]
    return lines[:-1] if not entry.lines and lines[-1:] == [""] else lines


def _prose(text: str) -> str:
    """Spaces beyond the first mean nothing, but may be how a writer sets out a verse."""
    words = text.lstrip()[1:].rstrip(" \t")
    return f">{words}" if not words or words[0] in " \t" else f"> {words}"


def _code(statement: Statement, is_quoted: bool) -> list[str]:
    lines, at = [], statement.number - 1
    pieces = zip(statement.text.split("\n"), _spaced(statement.text, is_quoted), strict=True)
    last = at + statement.text.count("\n") + 1
    # Twice as deep where a block follows, so that it does not look like part of the block.
    hanging = INDENT * (2 if any(_in_order(statement.block or [], 0, last)) else 1)
    for index, (old, new) in enumerate(pieces):
        rest = statement.source.lines[at + index][
            len(old) + (0 if index else statement.column - 1) :
        ].lstrip()
        if rest.startswith(":"):
            new += f": {_prose(rest[1:])}"
        elif rest:
            new += "  " * bool(new) + rest.rstrip()
        lines.append(hanging + new if index and new and new[0] != ")" else new)
    return lines


def one_line(code: str) -> str:
    """Code that fits the grammar, spaced in the one style, for quoting it."""
    return " ".join(filter(None, _spaced(code, False)))


@lru_cache(maxsize=1 << 14)
def _spaced(code: str, is_quoted: bool) -> tuple[str, ...]:
    """Each line of the code, with one space or none between its tokens."""
    parts, before, done = [], "OPEN", 0
    for token in tokens(code):
        gap = code[done : token.start_pos]
        is_tight = not gap if is_quoted else before in _NO_SPACE_AFTER or token.type in _NO_SPACE_BEFORE
        parts.append("\n" * gap.count("\n") or " " * (not is_tight))
        is_phrase = token.type == "NOT_IN" and "\n" not in token
        parts.append(" ".join(token.split()) if is_phrase else str(token))
        before, done = token.type, token.end_pos or 0
    return tuple(line.strip() for line in "".join(parts).split("\n"))
