"""What the manifest and the theme share: a short YAML file of fields, in which every value stays text."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode

from ..dsl.diagnostics import Diagnostic, Source, Span
from ..dsl.tree import SourceText
from .yaml_comments import cut_short


def span_at(source: Source, mark: Any, length: int = 1) -> Span:
    return (
        Span(source, min(mark.line + 1, len(source.lines)), mark.column + 1, length)
        if mark
        else Span(source, 1)
    )


def fields_in(source: Source, noun: str, example: str, found: list[Diagnostic]) -> MappingNode | None:
    """The noun is also the code of its diagnostics."""
    try:
        root = YAML(typ="base", pure=True).compose(source.text)
    except (YAMLError, RecursionError) as error:
        problem = getattr(error, "problem", None) or "it is not YAML"
        hint = "put quotes around text that holds a colon, and indent with spaces"
        span = span_at(source, getattr(error, "problem_mark", None))
        found.append(Diagnostic(noun, f"the {noun} cannot be read: {problem}", span, hint))
        return None
    if not isinstance(root, MappingNode):
        if root is not None:
            hint = f"write lines such as `{example}`"
            found.append(
                Diagnostic(noun, f"the {noun} has no fields", span_at(source, root.start_mark), hint)
            )
        return None
    for start, end, message, hint in cut_short(source.text, root):
        found.append(Diagnostic(noun, message, SourceText(source, 1, 1, source.text).span(start, end), hint))
    return root
