"""Diagnostics and their quick fixes, as an editor wants them."""

from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types

from ..dsl.diagnostics import Diagnostic, Source
from .projects import Snapshot

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def problems(snapshot: Snapshot) -> dict[str, list[types.Diagnostic]]:
    """By the address of each file that has any."""
    by_source = defaultdict(list)
    for diagnostic in snapshot.checked.diagnostics:
        by_source[diagnostic.span.source].append(problem(snapshot, diagnostic))
    return {snapshot.uri(source): found for source, found in by_source.items()}


def problem(snapshot: Snapshot, diagnostic: Diagnostic) -> types.Diagnostic:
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
    )


def quick_fixes(snapshot: Snapshot, source: Source, lines: types.Range) -> Iterator[types.CodeAction]:
    for diagnostic in snapshot.checked.diagnostics:
        span, mended = diagnostic.span, diagnostic.replacement
        if (
            mended is not None
            and span.source is source
            and lines.start.line < span.line <= lines.end.line + 1
        ):
            edit = types.TextEdit(snapshot.range(span), mended)
            is_guess = diagnostic.hint.startswith("did you mean")
            yield types.CodeAction(
                f"Change to `{mended}`" if is_guess else diagnostic.hint[:1].upper() + diagnostic.hint[1:],
                types.CodeActionKind.QuickFix,
                [problem(snapshot, diagnostic)],
                is_preferred=True,
                edit=types.WorkspaceEdit({snapshot.uri(source): [edit]}),
            )
