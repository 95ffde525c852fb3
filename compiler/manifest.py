"""Read `questwright.yaml`."""

from typing import Any, NamedTuple

from ruamel.yaml.nodes import Node, ScalarNode, SequenceNode

from .. import schemas
from ..dsl.diagnostics import Diagnostic, Source, Span
from ..runtime.kernel.text import closest, listed
from .settings import fields_in, span_at

LONGEST_MANIFEST = 4_000


class Manifest(NamedTuple):
    details: dict[str, object]
    places: dict[str, Span]  # of their values


def read_manifest(source: Source, found: list[Diagnostic]) -> Manifest:
    """Every scalar stays text, so that `title: 1984` and `language: no` mean what they say."""

    def report(mark: Any, message: str, hint: str, length: int = 1, mended: str | None = None) -> None:
        found.append(Diagnostic("manifest", message, span_at(source, mark, length), hint, replacement=mended))

    if len(source.text) > LONGEST_MANIFEST:
        hint = "keep it to title, authors, language and theme"
        report(None, f"a manifest may have {LONGEST_MANIFEST:,} characters", hint)
        return Manifest({}, {})
    root = fields_in(source, "manifest", 'title: "The Tide Mill"', found)
    details, places = Manifest({}, {})
    for key, value in root.value if root else ():
        name, plain = str(_plain(key)).lower(), _plain(value)
        for violation in schemas.violations("manifest", {name: plain} if plain != "" else {}):
            schema: Any = violation.schema
            if violation.validator == "additionalProperties":
                guess = closest(name, schema["properties"])
                hint = (
                    f"did you mean `{guess}`?" if guess else f"the fields are {listed(schema['properties'])}"
                )
                report(
                    key.start_mark,
                    f"the manifest has no field called `{name}`",
                    hint,
                    len(name),
                    None if key.style else guess,
                )
            else:
                report(value.start_mark, f"`{name}` does not fit", f"it must be {schema['description']}")
        if name in details:
            report(key.start_mark, f"`{name}` is given twice", "keep one of them", len(name))
        if plain != "":
            details[name] = [plain] if name == "authors" and isinstance(plain, str) else plain
            places[name] = span_at(source, value.start_mark, len(str(plain)))
    return Manifest({} if any(one.span.source is source for one in found) else details, places)


def _plain(node: Node) -> object:
    """Nothing deeper than a list of texts is followed, so aliases cannot blow up."""
    if isinstance(node, SequenceNode):
        return [item.value if isinstance(item, ScalarNode) else None for item in node.value]
    return node.value if isinstance(node, ScalarNode) else None
