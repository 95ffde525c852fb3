"""Read a project's theme, and say where it is wrong."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from .. import schemas
from ..dsl.diagnostics import Diagnostic, Source, Span
from ..dsl.tree import SourceText
from ..runtime.kernel.text import closest, listed
from ..themes.checking import Fault, Field, faults
from ..themes.layouts import LayoutError, layout_files
from ..themes.pictures import is_a_file
from ..themes.theme import shipped_names
from .settings import fields_in, span_at
from .wording import one_of

LONGEST_THEME = 40_000

_DEEPEST = 3
_MOST_FIELDS = 3_000  # aliases can make many of few


class WrittenTheme(NamedTuple):
    data: dict[str, Any]
    keys: dict[Field, Span]


def read_theme(
    name: str, place: Span, root: Path, read: Callable[[str], Source | None], found: list[Diagnostic]
) -> WrittenTheme | None:
    """The one that the manifest names at that place, unless it has a mistake. `read` gives a file's text."""
    if name.lower() in shipped_names():
        return WrittenTheme({"based_on": name.lower()}, {})
    before = len(found)
    if not (source := read(name) if name.lower().endswith((".yaml", ".yml")) else None):
        guess = closest(name, [*shipped_names(), *(file.name for file in root.glob("*.y*ml"))])
        hint = f"write {one_of(shipped_names())}, or name a file such as `theme.yaml`"
        message = f"there is no theme called `{name}`"
        if len(found) == before:
            found.append(Diagnostic("theme", message, place, f"did you mean `{guess}`?" if guess else hint))
        return None
    if len(source.text) > LONGEST_THEME:
        message = f"a theme may have {LONGEST_THEME:,} characters"
        found.append(Diagnostic("theme", message, Span(source, 1), "say under `all` what all cards share"))
        return None
    reader = _Reader(source, found)
    top = fields_in(source, "theme", "based_on: almanac", found)
    data = reader.plain(top, ()) if top else {}
    for stage in (_misfits, lambda data: faults(data, root)):
        for fault in stage(data) if len(found) == before else ():
            reader.report(fault)
    if len(found) == before and "layout" in data:
        reader.check_layout(root, data["layout"])
    return WrittenTheme(data, reader.keys) if len(found) == before else None


class _Reader:
    def __init__(self, source: Source, found: list[Diagnostic]) -> None:
        self.source, self.found = source, found
        self.keys: dict[Field, Span] = {}
        self.values: dict[Field, Span] = {}

    def plain(self, node: Node, field: Field) -> Any:
        if isinstance(node, ScalarNode):
            text = node.value.strip()
            return text if field[0] == "fonts" or is_a_file(text) else text.lower()
        if not isinstance(node, MappingNode) or len(field) == _DEEPEST or len(self.keys) > _MOST_FIELDS:
            return None
        fields = {}
        for key, value in node.value:
            name = key.value if isinstance(key, ScalarNode) else "?"
            name = name if field in (("icons",), ("decks",)) else name.lower()
            inner, span = (*field, name), span_at(self.source, key.start_mark, len(name))
            if inner in self.keys:
                self.found.append(Diagnostic("theme", f"`{name}` is given twice", span, "keep one of them"))
                continue
            self.keys[inner] = self.values[inner] = span
            if isinstance(value, ScalarNode) and value.start_mark.line == value.end_mark.line:
                length = value.end_mark.column - value.start_mark.column
                self.values[inner] = span_at(self.source, value.start_mark, length)
            if (content := self.plain(value, inner)) != "":
                fields[name] = content
        return fields

    def report(self, fault: Fault) -> None:
        span = (self.keys if fault.is_of_the_key else self.values).get(fault.field, Span(self.source, 1))
        self.found.append(Diagnostic("theme", fault.message, span, fault.hint))

    def check_layout(self, root: Path, name: str) -> None:
        try:
            layout_files(root, name)
        except LayoutError as error:
            if not error.file:
                return self.report(Fault(("layout",), error.fault, error.hint))
            text = SourceText(Source(error.file, error.text), 1, 1, error.text)
            self.found.append(Diagnostic("theme", error.fault, text.span(*error.stretch), error.hint))
        return None


def _misfits(data: object) -> list[Fault]:
    found = []
    for violation in schemas.violations("theme", data):
        schema: Any = violation.schema
        field, name = tuple(map(str, violation.absolute_path)), str(violation.instance)
        if "propertyNames" not in violation.absolute_schema_path:
            found.append(Fault(field, f"`{field[-1]}` does not fit", f"it must be {schema['description']}"))
        elif "enum" in schema:
            guess, holder = closest(name, schema["enum"]), f"`{field[-1]}`" if field else "a theme"
            hint = f"did you mean `{guess}`?" if guess else f"it can have {listed(schema['enum'])}"
            found.append(Fault((*field, name), f"{holder} has nothing called `{name}`", hint, True))
        else:
            hint = f"it must be {schema['description']}"
            found.append(Fault((*field, name), f"`{name}` cannot be an icon's name", hint, True))
    return found
