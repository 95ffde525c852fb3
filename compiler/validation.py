"""Validate declarations against their schemas and audits, and report each violation at its source line."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .. import schemas
from ..dsl.diagnostics import Note, Span
from ..dsl.tree import Statement
from ..runtime.words.nodes import TypedNode
from ..runtime.words.vocabulary import Word
from .bundle import Bundle
from .unit import Declaration, Unit
from .wording import aside

if TYPE_CHECKING:
    from jsonschema import ValidationError

_ONE_IN_A_PROJECT = {"mission": "give this one its own project", "ruleset": "move its fields to the first"}


def validate(unit: Unit, bundle: Bundle) -> None:
    if not schemas.is_valid("bundle", bundle):
        statements = {id(node.data): statement for uses in unit.uses.values() for node, statement in uses}
        for declaration, node in [(one, one.node) for one in unit.declarations if one.node]:
            for violation in schemas.violations(node.word.key, node.data):
                declaration.is_sound = False
                inner, field = _locate(node, list(violation.absolute_path))
                _report(unit, inner, field, violation, statements.get(id(inner.data), declaration.statement))
    for declaration in unit.declarations:
        _audit(unit, declaration)
    for key, hint in _ONE_IN_A_PROJECT.items():
        own = [one for one in unit.declarations if one.word.key == key and not (one.prefix or one.is_guess)]
        for extra in own[1:]:
            if extra.name != own[0].name:  # or else it has been reported as a duplicate name
                note = Note(own[0].statement.head, "the first is here")
                unit.error("duplicate", f"a project holds one {key}", extra.statement.head, hint, note)


def _audit(unit: Unit, declaration: Declaration) -> None:
    if declaration.word.audit and declaration.is_sound and declaration.node:
        for field, message, hint in declaration.word.audit(declaration.node, unit.sound_node):
            unit.error("bad-value", message, field_span(declaration.statement, field), hint)


def field_span(statement: Statement, field: str) -> Span:
    """Where a field's value is written, or else the statement itself."""
    for inner in statement.block or ():
        if isinstance(inner, Statement) and field and inner.word == field:
            value = inner.block[0] if inner.block and len(inner.terms) == 1 else inner
            return value.head if isinstance(value, Statement) and value.terms else inner.head
    return statement.head


def _report(
    unit: Unit, node: TypedNode, field: str, violation: "ValidationError", statement: Statement
) -> None:
    word = node.word
    if (
        not unit.is_sound(node)
        and not (field and field not in word.slots)
        and violation.validator != "required"
    ):
        return
    limit: Any = violation.validator_value
    if violation.validator == "required":
        for member in _missing(unit, node):
            message = f"this `{statement.word}` has no `{member.leading[0]}`"
            hint = f"add `{member.usage}`" + (f" ({aside(member.help)})" if member.role == "field" else "")
            unit.error("missing-field", message, statement.head, hint)
        return
    messages = {
        "minimum": f"`{field}` cannot be less than {limit}",
        "maximum": f"`{field}` cannot be more than {limit}",
        "minItems": f"`{field}` needs at least {limit} entries",
    }
    about = unit.vocabulary.members[word].get(field, word)
    message = messages.get(str(violation.validator), f"`{field}` does not fit: {violation.message}")
    unit.error("bad-value", message, field_span(statement, field), aside(about.help))


def _missing(unit: Unit, node: TypedNode) -> Iterator[Word]:
    for member in unit.vocabulary.members[node.word].values() if unit.is_complete(node) else ():
        if member.required and member.into not in node and not unit.has_failed(node, member.key):
            yield member


def _locate(node: TypedNode, path: list[Any]) -> tuple[TypedNode, str]:
    """The innermost node on a path into a declaration, and the key within it."""
    data: Any = node.data
    field = ""
    for key in path:
        field, data = field or key, data[key]
        if isinstance(data, dict) and (inner := [one for one in node.inner() if one.data is data]):
            node, field = inner[0], ""
    return node, field
