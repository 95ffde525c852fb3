"""Lower prose and quoted text: a string where it is plain, and otherwise a list of pieces."""

from collections.abc import Sequence
from typing import Any

from ..dsl.diagnostics import CodeError
from ..dsl.prose import Hole, Plural, has_markup, paragraph
from ..dsl.tree import SourceText
from ..runtime.words.slots import NUMBER, TEXT
from .expressions import ExpressionChecker
from .lookup import AlreadyReportedError
from .plurals import inline_plural, rule_of
from .unit import Scope, Unit
from .value_types import fits


def lower_text(unit: Unit, lines: Sequence[SourceText], scope: Scope) -> object:
    if len(lines) == 1 and not has_markup(lines[0].text):  # as most have not
        return lines[0].text
    pieces = paragraph(lines, unit.found)
    if len(pieces) == 1 and isinstance(pieces[0].content, str) and not pieces[0].style:
        return pieces[0].content
    lowered: list[dict[str, Any]] = []
    numbers: dict[int, Any] = {}
    for at, piece in enumerate(pieces):
        lowered.append({"text": piece.content if isinstance(piece.content, str) else ""})
        if isinstance(piece.content, Hole):
            data, type = _hole(unit, piece.content, scope)
            lowered[at] = {"value": data if type == TEXT else ["label", data]}
            if fits(type, NUMBER):
                numbers[at] = data
        if piece.style:
            lowered[at]["style"] = piece.style
    for at, piece in enumerate(pieces):
        if isinstance(word := piece.content, Plural):
            try:
                lowered[at] = inline_plural(word.forms, piece.style, at, numbers, rule_of(unit.language))
            except CodeError as error:
                unit.error(error.code, error.message, word.line.span(0, len(word.line.text)), error.hint)
    return lowered


def _hole(unit: Unit, hole: Hole, scope: Scope) -> tuple[Any, str]:
    """Its expression and its type."""
    expressions = ExpressionChecker(unit, hole.line, scope)
    try:
        return expressions.lower(expressions.only(hole.terms))
    except CodeError as error:
        unit.found.append(hole.line.diagnose(error))
    except AlreadyReportedError:
        pass
    unit.doubt(hole.line.text)
    return 0, NUMBER
