"""Read `questwright.yaml`."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from .. import schemas
from ..dsl.diagnostics import Diagnostic, Source, Span
from ..dsl.tree import SourceText
from ..runtime.kernel.text import closest, listed
from .yaml_comments import cut_short

LONGEST_MANIFEST = 4_000
_EXAMPLE = 'write lines such as `title: "The Tide Mill"`'


def read_manifest(source: Source, found: list[Diagnostic]) -> dict[str, object]:
    """Every scalar stays text, so that `title: 1984` and `language: no` mean what they say."""

    def report(mark: Any, message: str, hint: str, length: int = 1) -> None:
        line = min(mark.line + 1, len(source.lines)) if mark else 1
        found.append(
            Diagnostic("manifest", message, Span(source, line, mark.column + 1 if mark else 1, length), hint)
        )

    if len(source.text) > LONGEST_MANIFEST:
        report(
            None,
            f"a manifest may have {LONGEST_MANIFEST:,} characters",
            "keep it to title, authors and language",
        )
        return {}
    try:
        root = YAML(typ="base", pure=True).compose(source.text)
    except (YAMLError, RecursionError) as error:
        problem = getattr(error, "problem", None) or "it is not YAML"
        hint = "put quotes around text that holds a colon, and indent with spaces"
        report(getattr(error, "problem_mark", None), f"the manifest cannot be read: {problem}", hint)
        return {}
    if not isinstance(root, MappingNode):
        if root is not None:
            report(root.start_mark, "the manifest has no fields", _EXAMPLE)
        return {}
    for start, end, message, hint in cut_short(source.text, root):
        span = SourceText(source, 1, 1, source.text).span(start, end)
        found.append(Diagnostic("manifest", message, span, hint))
    details: dict[str, object] = {}
    for key, value in root.value:
        name, plain = str(_plain(key)).lower(), _plain(value)
        for violation in schemas.violations("manifest", {name: plain} if plain != "" else {}):
            schema: Any = violation.schema
            if violation.validator == "additionalProperties":
                guess = closest(name, schema["properties"])
                hint = (
                    f"did you mean `{guess}`?" if guess else f"the fields are {listed(schema['properties'])}"
                )
                report(key.start_mark, f"the manifest has no field called `{name}`", hint, len(name))
            else:
                report(value.start_mark, f"`{name}` does not fit", f"it must be {schema['description']}")
        if name in details:
            report(key.start_mark, f"`{name}` is given twice", "keep one of them", len(name))
        if plain != "":
            details[name] = [plain] if name == "authors" and isinstance(plain, str) else plain
    return details if not any(one.span.source is source for one in found) else {}


def _plain(node: Node) -> object:
    """Nothing deeper than a list of texts is followed, so aliases cannot blow up."""
    if isinstance(node, SequenceNode):
        return [item.value if isinstance(item, ScalarNode) else None for item in node.value]
    return node.value if isinstance(node, ScalarNode) else None
