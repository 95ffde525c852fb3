"""Lower prose and quoted text: a string where it is plain, and otherwise a list of pieces."""

from collections.abc import Sequence
from typing import Any

from ..dsl.diagnostics import CodeError
from ..dsl.prose import Hole, paragraph
from ..dsl.tree import Line
from ..runtime.words.slots import TEXT
from .expressions import Expressions
from .lookup import AlreadyReportedError
from .unit import Scope, Unit


def lower_text(unit: Unit, lines: Sequence[Line], scope: Scope) -> Any:
    pieces = paragraph(lines, unit.found)
    if len(pieces) == 1 and isinstance(pieces[0].content, str) and not pieces[0].style:
        return pieces[0].content
    return [
        (
            {"text": piece.content}
            if isinstance(piece.content, str)
            else {"value": _hole(unit, piece.content, scope)}
        )
        | ({"style": piece.style} if piece.style else {})
        for piece in pieces
    ]


def _hole(unit: Unit, hole: Hole, scope: Scope) -> Any:
    expressions = Expressions(unit, hole.line, scope)
    try:
        data, type = expressions.lower(expressions.only(hole.terms))
    except CodeError as error:
        unit.found.append(hole.line.diagnose(error))
    except AlreadyReportedError:
        pass
    else:
        return data if type == TEXT else ["label", data]
    unit.doubt(hole.line.text)
    return 0
