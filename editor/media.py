"""The ways to use a picture or a sound at the cursor, each with the edit that names the file."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TypedDict

from lsprotocol import types

from ..dsl.diagnostics import Span
from ..dsl.tree import Statement
from ..runtime.common.pictures import FILES
from ..runtime.kernel.moves import Quoted
from .around import Holder, holders
from .hover import title_in
from .indentation import STEP, indent_of
from .projects import Snapshot


class Use(TypedDict):
    field: str
    of: str  # such as `location villa`
    help: str
    replaces: str  # the file that the field names now
    edit: types.TextEdit


def uses(snapshot: Snapshot, cursor: Span, file: str) -> Iterator[Use]:
    """The innermost holder's come first."""
    members, suffix = snapshot.checked.reader.unit.vocabulary.members, PurePosixPath(file).suffix.lower()
    for holder in reversed(list(holders(snapshot.checked, cursor))):
        line, word = holder.statement, holder.word
        if not word or line.terms[0].start:  # one that shares its line has no room for a block
            continue
        for key, medium in FILES.items():
            if key in members[word] and suffix in medium.types:
                old = next((one for one in line.block or () if _is_field(one, key)), None)
                value = old.block[0] if isinstance(old, Statement) and old.block else None
                field = f"{key}: {Quoted(file).written()}"
                yield Use(
                    field=key,
                    of=f"{word.key} {holder.name}".strip(),
                    help=members[word][key].help,
                    replaces=title_in(value),
                    edit=_replacing(snapshot, old, field)
                    if isinstance(old, Statement)
                    else _adding(snapshot, holder, field),
                )


def _is_field(line: object, key: str) -> bool:
    return isinstance(line, Statement) and line.word == key


def _replacing(snapshot: Snapshot, old: Statement, field: str) -> types.TextEdit:
    last = old.block[0] if old.block else old
    start, end = old.head, last.span(len(last.text), len(last.text))
    return _edit(snapshot, start, end, field)


def _adding(snapshot: Snapshot, holder: Holder, field: str) -> types.TextEdit:
    """As the first line of its block. What stood after its colon moves to a line of its own."""
    line = holder.statement
    lines, first = line.source.lines, line.block[0] if line.block else None
    head_end = line.span(line.terms[-1].end, line.terms[-1].end)
    head = lines[head_end.line - 1]
    is_below = first is not None and first.number > head_end.line
    indent = indent_of(lines[first.number - 1]) if first and is_below else indent_of(head) + STEP
    rest = head[head_end.column - 1 :].lstrip().removeprefix(":").strip()
    if first and not is_below:
        written = f":\n{indent}{field}\n{indent}{rest}"
    else:
        written = f":{f'  {rest}' * bool(rest)}\n{indent}{field}"  # the rest is a comment
    return _edit(snapshot, head_end, head_end._replace(column=len(head) + 1), written)


def _edit(snapshot: Snapshot, start: Span, end: Span, text: str) -> types.TextEdit:
    ends = (snapshot.range(snapshot.checked.in_file(one)).start for one in (start, end))
    return types.TextEdit(types.Range(*ends), text)
