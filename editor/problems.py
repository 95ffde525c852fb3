"""Diagnostics and their quick fixes, as an editor wants them."""

from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types

from ..dsl.diagnostics import Diagnostic, Source
from .fixes import fix_for
from .projects import Snapshot

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def problems(snapshot: Snapshot) -> dict[str, list[types.Diagnostic]]:
    """By the address of each file that has any."""
    by_source = defaultdict(list)
    for diagnostic in snapshot.checked.diagnostics:
        by_source[diagnostic.span.source].append(problem(snapshot, diagnostic))
    return {snapshot.uri(source): found for source, found in by_source.items()}


def problem(snapshot: Snapshot, diagnostic: Diagnostic) -> types.Diagnostic:
    fix = fix_for(snapshot, diagnostic)
    notes = [
        types.DiagnosticRelatedInformation(snapshot.location(span), text) for span, text in diagnostic.notes
    ]
    return types.Diagnostic(
        snapshot.range(diagnostic.span),
        f"{diagnostic.message}\n{diagnostic.hint}".strip(),
        _SEVERITIES[diagnostic.severity],
        diagnostic.code,
        source="questwright",
        related_information=notes or None,
        data={"fix": fix._asdict()} if fix else None,
    )


def quick_fixes(snapshot: Snapshot, source: Source, lines: types.Range) -> Iterator[types.CodeAction]:
    for diagnostic in snapshot.checked.diagnostics:
        span = diagnostic.span
        is_there = span.source is source and lines.start.line < span.line <= lines.end.line + 1
        if is_there and (fix := fix_for(snapshot, diagnostic)):
            yield types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [problem(snapshot, diagnostic)],
                is_preferred=True,
                edit=types.WorkspaceEdit({snapshot.uri(source): [types.TextEdit(fix.range, fix.text)]}),
            )
