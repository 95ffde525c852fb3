"""Diagnostics and their quick fixes, as an editor wants them."""

from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types

from ..dsl.diagnostics import Diagnostic, Source
from .projects import Snapshot
from .standing import capitalised

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def problems(snapshot: Snapshot) -> dict[str, list[types.Diagnostic]]:
    """By the address of each file that has any."""
    by_source = defaultdict(list)
    for diagnostic in snapshot.checked.diagnostics:
        by_source[diagnostic.span.source].append(problem(snapshot, diagnostic))
    return {snapshot.uri(source): found for source, found in by_source.items()}


def problem(snapshot: Snapshot, diagnostic: Diagnostic) -> types.Diagnostic:
    mended = diagnostic.replacement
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
        data=None if mended is None else {"fix": {"title": _title_of_fix(diagnostic), "text": mended}},
    )


def _title_of_fix(diagnostic: Diagnostic) -> str:
    is_guess = diagnostic.hint.startswith("did you mean")
    return f"Change to `{diagnostic.replacement}`" if is_guess else capitalised(diagnostic.hint)


def quick_fixes(snapshot: Snapshot, source: Source, lines: types.Range) -> Iterator[types.CodeAction]:
    for diagnostic in snapshot.checked.diagnostics:
        span, mended = diagnostic.span, diagnostic.replacement
        if (
            mended is not None
            and span.source is source
            and lines.start.line < span.line <= lines.end.line + 1
        ):
            edit = types.TextEdit(snapshot.range(span), mended)
            yield types.CodeAction(
                _title_of_fix(diagnostic),
                types.CodeActionKind.QuickFix,
                [problem(snapshot, diagnostic)],
                is_preferred=True,
                edit=types.WorkspaceEdit({snapshot.uri(source): [edit]}),
            )
