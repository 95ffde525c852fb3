"""What a proof has found, as marks at the lines of a project, and the action that pastes a replay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lsprotocol import types

from ..analysis.background.verdicts import as_diagnostic, span_of
from ..analysis.proving import Finding
from ..dsl.diagnostics import Source
from ..runtime import Place
from .keeping import appended
from .problems import problem
from .projects import Snapshot


class Underline(NamedTuple):
    uri: str
    diagnostic: types.Diagnostic
    replay: str = ""


class Marker:
    """`mission` is the line for what is not said of any other."""

    def __init__(self, snapshot: Snapshot, mission: Place) -> None:
        self._snapshot, self._mission, self._files = snapshot, mission, snapshot.own_files

    def fault(self, finding: Finding, whom: str) -> Underline:
        notes = tuple((place, text) for place, text in finding.notes if place.file in self._files)
        if finding.place.file not in self._files:  # the standard library is not the writer's to mend
            finding = replace(finding, place=self._mission, message=f"at {finding.place}: {finding.message}")
        diagnostic = as_diagnostic(replace(finding, notes=notes), self._files)
        marked = problem(self._snapshot, diagnostic)
        marked.message = f"{marked.message}\n{whom}".strip()
        marked.data = {"replay": finding.replay} if finding.replay else None
        return Underline(self._snapshot.uri(diagnostic.span.source), marked, finding.replay)

    def unknown(self, text: str, retry: str) -> Underline:
        span = span_of(self._mission, self._files)
        severity = types.DiagnosticSeverity.Information
        marked = types.Diagnostic(self._snapshot.range(span), text, severity, "unknown", source="questwright")
        marked.data = {"retry": retry} if retry else None
        return Underline(self._snapshot.uri(span.source), marked)


def pastes(
    snapshot: Snapshot, source: Source, marks: Sequence[Underline], lines: types.Range
) -> Iterator[types.CodeAction]:
    uri = snapshot.uri(source)
    for mark in marks:
        is_there = mark.uri == uri and lines.start.line <= mark.diagnostic.range.start.line <= lines.end.line
        if is_there and mark.replay and mark.replay not in source.text:
            yield types.CodeAction(
                f"Paste the game that shows this as a test ({mark.diagnostic.code})",
                types.CodeActionKind.QuickFix,
                [mark.diagnostic],
                edit=types.WorkspaceEdit({uri: [appended(snapshot, source, mark.replay)]}),
            )
