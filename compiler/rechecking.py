"""Check a project again and again as it is edited, reusing the work on declarations that have not changed.

Each file is cut into chunks, one for each declaration, whose lines count from 1. So a chunk stays the same
when lines are added above it, and diagnostics get their places in the files last of all.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ..dsl.diagnostics import Diagnostic, Note, Source, Span
from ..dsl.layout import parse
from ..dsl.lines import NAME, lines_within
from ..dsl.tree import Block, SourceText, Statement
from ..runtime.words.nodes import TypedNode
from .driver import Stages, in_order
from .project import Project
from .readings import LIBRARY, OWN, Key, Reading, RecordingLowering
from .unit import CallSite, Context, Declaration, Unit

# A line that starts with a letter never continues the one above, and closes every block.
_CUT = re.compile(r"\n(?=\w)")

_Way: TypeAlias = tuple[Statement, Context, tuple[str, ...]]


class Chunk(NamedTuple):
    file: Source
    lines_above: int
    statements: Block


@dataclass(frozen=True)
class Checked:
    """One state of a project, with what an editor needs to know about it."""

    project: Project
    diagnostics: tuple[Diagnostic, ...]
    reader: RecordingLowering
    chunks: dict[Source, Chunk]
    readings: dict[Statement, dict[SourceText, Reading]]  # by declaration

    def in_file(self, span: Span) -> Span:
        return _in_file(self.chunks, span)

    def lines_above(self, statement: Statement) -> int:
        """Those of its file that its own line number does not count."""
        chunk = self.chunks.get(statement.source)
        return chunk.lines_above if chunk else 0

    def statements_in(self, file: Source) -> Block:
        return [one for chunk in self.chunks.values() if chunk.file is file for one in chunk.statements]

    def statements_at(self, place: Span) -> Block:
        """Those of the chunk that holds a line of a file."""
        above = [
            one for one in self.chunks.values() if one.file is place.source and one.lines_above < place.line
        ]
        return above[-1].statements if above else []

    def all_statements(self) -> Block:
        """The project's own, with the rows of its tables."""
        declared = (one.statement for one in self.reader.unit.declarations if not one.prefix)
        written = [one for chunk in self.chunks.values() for one in chunk.statements]
        return [*written, *(one for one in declared if one.source not in self.chunks)]

    @cached_property
    def parts_called(self) -> dict[str, list[Key]]:
        """Such as the cards `B` of all locations."""
        parts = defaultdict(list)
        for table, name in self.reader.symbols:
            if table not in (OWN, LIBRARY):
                parts[name.rpartition(".")[2]].append((table, name))
        return parts


def _in_file(chunks: dict[Source, Chunk], span: Span) -> Span:
    chunk = chunks.get(span.source)  # tables and the standard library are not cut
    return Span(chunk.file, chunk.lines_above + span.line, span.column, span.length) if chunk else span


class Rechecker(Stages):
    """`check` gives the diagnostics that `compile_project` would."""

    def __init__(self) -> None:
        super().__init__()
        self._sources: dict[tuple[str, str, int], Source] = {}
        self._parsed: dict[Source, tuple[Block, list[Diagnostic]]] = {}
        self._last: _Remembering | None = None

    def check(self, project: Project) -> Checked:
        sources, parsed, chunks = {}, {}, {}
        for file in project.sources:
            for key, lines_above in _cut(file):
                source = sources[key] = self._sources.get(key) or Source(*key[:2])
                parsed[source] = self._parsed.get(source) or parse(source)
                chunks[source] = Chunk(file, lines_above, parsed[source][0])
        self._sources, self._parsed = sources, parsed
        unit = self.run(replace(project, sources=tuple(chunks)))
        for one in unit.declarations:  # a deck that names a table has been replaced by one that lists it
            if (chunk := chunks.get(one.statement.source)) and one.statement not in chunk.statements:
                same = [
                    one.statement if line.number == one.statement.number else line
                    for line in chunk.statements
                ]
                chunks[one.statement.source] = chunk._replace(statements=same)
        found = [
            replace(
                one,
                span=_in_file(chunks, one.span),
                notes=tuple(Note(_in_file(chunks, span), text) for span, text in one.notes),
            )
            for one in unit.found
        ]
        assert self._last
        return Checked(project, in_order(found), self._last, chunks, self._last.by_declaration)

    def parse(self, source: Source) -> tuple[Block, list[Diagnostic]]:
        return self._parsed[source]

    def lowering(self, unit: Unit) -> RecordingLowering:
        self._last = _Remembering(unit, self._last)
        return self._last


def _cut(file: Source) -> Iterator[tuple[tuple[str, str, int], int]]:
    """What tells each chunk from all others, even from one with the same text, and the lines above it."""
    lines_above, seen = 0, Counter[str]()
    for text in _CUT.split(file.text):
        seen[text] += 1
        yield (file.name, text, seen[text]), lines_above
        lines_above += text.count("\n") + 1


class _Lowered(NamedTuple):
    """A declaration without a mistake, and all that lowering it did to the unit."""

    names: frozenset[str]  # it holds for as long as none of these means something else
    node: TypedNode | None
    marks: set[tuple[Key, str]]
    calls: list[CallSite]
    uses: dict[str, list[tuple[TypedNode, Statement]]]
    maybe_used: set[str]
    readings: dict[SourceText, Reading]


class _Remembering(RecordingLowering):
    """What has a mistake is always checked anew, since its hints depend on every name in the project."""

    def __init__(self, unit: Unit, last: "_Remembering | None") -> None:
        super().__init__(unit)
        self.by_declaration: dict[Statement, dict[SourceText, Reading]] = {}
        self.lowered: dict[_Way, _Lowered] = {}
        self.meanings: set[tuple[Key, str, Statement | None]] = {
            (key, one.kind.name, one.declaration.statement if one.declaration else None)
            for key, one in self.symbols.items()
        }
        self.meanings |= {((OWN, name), "declared twice", None) for name in unit.declared_twice}
        self._earlier: dict[_Way, _Lowered] = {}
        if last:
            changed = {name.partition(".")[0] for (_, name), _, _ in self.meanings ^ last.meanings}
            self._earlier = {way: one for way, one in last.lowered.items() if one.names.isdisjoint(changed)}

    def declaration(self, declaration: Declaration, context: Context, types: tuple[str, ...]) -> None:
        unit, way = self.unit, (declaration.statement, context, types)
        if lowered := self._earlier.get(way):
            self.lowered[way], declaration.node = lowered, lowered.node
            unit.calls += lowered.calls
            for key, how in lowered.marks:
                self.symbols[key].mark(how)
        else:
            before = len(unit.found), self.mistakes
            lowered = self._anew(declaration, context, types)
            if (len(unit.found), self.mistakes) == before:
                self.lowered[way] = lowered
        for word, uses in lowered.uses.items():
            unit.uses[word] += uses
        unit.maybe_used |= lowered.maybe_used
        self.by_declaration.setdefault(declaration.statement, lowered.readings)

    def _anew(self, declaration: Declaration, context: Context, types: tuple[str, ...]) -> _Lowered:
        unit, calls = self.unit, len(self.unit.calls)
        whole = unit.uses, unit.maybe_used
        unit.uses, unit.maybe_used, self.readings = defaultdict(list), set(), {}
        self.journal.clear()
        super().declaration(declaration, context, types)
        uses, maybe_used = unit.uses, unit.maybe_used
        unit.uses, unit.maybe_used = whole
        marks = {(self.keys[symbol], how) for symbol, how in self.journal}
        code = (line.text for line in lines_within(declaration.statement) if _may_name(line))
        names = frozenset(
            [*NAME.findall(" ".join(code)), *(name.partition(".")[0] for (_, name), _ in marks)]
        )
        return _Lowered(names, declaration.node, marks, unit.calls[calls:], uses, maybe_used, self.readings)


def _may_name(line: SourceText) -> bool:
    return isinstance(line, Statement) or "{" in line.text
