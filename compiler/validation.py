"""Validate declarations against their schemas and audits, and report each violation at its source line."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .. import schemas
from ..dsl.diagnostics import Note, Span
from ..dsl.tree import Statement
from ..runtime.words.vocabulary import Node, Word
from .bundle import Bundle
from .unit import Declaration, Unit
from .wording import aside

if TYPE_CHECKING:
    from jsonschema import ValidationError

_ONE_IN_A_PROJECT = {"mission": "give this one its own project", "ruleset": "move its fields to the first"}


def validate(unit: Unit, bundle: Bundle) -> None:
    if not schemas.is_valid("bundle", bundle):
        statements = {id(node): statement for uses in unit.uses.values() for node, statement in uses}
        for declaration in [one for one in unit.declarations if one.node is not None]:
            for violation in schemas.violations(declaration.word.key, declaration.node):
                declaration.is_sound = False
                _report(unit, declaration, violation, statements)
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
    unit: Unit, declaration: Declaration, violation: "ValidationError", statements: dict[int, Statement]
) -> None:
    word, node, field = _locate(unit, declaration, list(violation.absolute_path))
    if (
        id(node) in unit.unsound
        and not (field and field not in word.slots)
        and violation.validator != "required"
    ):
        return
    statement = statements.get(id(node), declaration.statement)
    limit: Any = violation.validator_value
    if violation.validator == "required":
        for member in _missing(unit, word, node):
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


def _missing(unit: Unit, word: Word, node: Node) -> Iterator[Word]:
    for member in unit.vocabulary.members[word].values() if id(node) not in unit.incomplete else ():
        if member.required and member.into not in node and (id(node), member.key) not in unit.failed_fields:
            yield member


def _locate(unit: Unit, declaration: Declaration, path: list[Any]) -> tuple[Word, Node, str]:
    """The innermost node on a path into a declaration, its word, and the key within it."""
    word, data = declaration.word, declaration.node
    assert data is not None
    node, field = data, ""
    for key in path:
        field = field or key
        data = data[key]
        if isinstance(data, dict) and "line" in data and field not in word.slots and isinstance(key, str):
            members = unit.vocabulary.instructions if field == "body" else unit.vocabulary.members[word]
            if key in members and members[key].role != "field":
                word, node, field = members[key], data, ""
    return word, node, field
