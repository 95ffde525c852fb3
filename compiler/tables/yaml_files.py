"""Read a table from YAML. Every value stays text, so `no` and `007` mean what they say."""

from collections.abc import Iterator
from math import inf

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ...dsl.diagnostics import Source
from ..yaml_comments import cut_short
from .sheets import Cell, HeadedCell, SheetRow, Spreadsheet

DEEPEST = 20
_MOST_REPEATED = 1_000_000  # characters that aliases may add
_SHAPE = "write a list of rows, each starting with `- name:`"


class _ShapeError(Exception):
    """Its arguments are a cell, a message and a hint."""


def read_yaml(source: Source) -> Spreadsheet:
    sheet = Spreadsheet(source)
    try:
        root = _composed(source.text)
        if _size(root, {}) > 2 * len(source.text) + _MOST_REPEATED:
            message = (
                f"aliases (`*name`) may add {_MOST_REPEATED:,} characters to a table, and these add more"
            )
            raise _ShapeError(_cell(root), message, "write the values out")
        sheet.rows += _rows(root)
        for start, end, message, hint in cut_short(source.text, root):
            sheet.found.append(sheet.mistake(Cell("", start, end), message, hint))
    except _ShapeError as error:
        sheet.found.append(sheet.mistake(*error.args))
    return sheet


def _composed(text: str) -> Node:
    """Nodes, among which an alias is a second reference and not yet a copy."""
    yaml = YAML(typ="base", pure=True)
    yaml.max_depth = DEEPEST
    try:
        root: Node | None = yaml.compose(text)
    except (YAMLError, ValueError, AssertionError) as error:  # the last two: a bad escape, a bad `%YAML`
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        at = min(mark.index if mark else getattr(error, "position", 0), len(text))
        if "depth" in str(problem):
            raise _ShapeError(Cell("", at, at), f"YAML may be nested {DEEPEST} deep", _SHAPE) from None
        hint = "put quotes around text that holds a colon or starts with a mark, and indent with spaces"
        raise _ShapeError(
            Cell("", at, at), f"this cannot be read: {problem or 'it is not YAML'}", hint
        ) from None
    if root is None:
        raise _ShapeError(Cell("", 0, 0), "this table has no rows", _SHAPE)
    return root


def _size(node: Node, known: dict[int, float]) -> float:
    """How long it would be with every alias written out."""
    if id(node) not in known:
        known[id(node)] = inf  # which stands if it contains itself
        if isinstance(node, ScalarNode):
            known[id(node)] = 1 + len(node.value)
        else:
            inner = (
                node.value if isinstance(node, SequenceNode) else [one for pair in node.value for one in pair]
            )
            known[id(node)] = 1 + sum([_size(one, known) for one in inner])
    return known[id(node)]


def _rows(root: Node) -> Iterator[SheetRow]:
    """A list of rows, perhaps under one heading; or rows under their names."""
    if isinstance(root, MappingNode) and len(root.value) == 1 and isinstance(root.value[0][1], SequenceNode):
        root = root.value[0][1]
    if isinstance(root, ScalarNode):
        raise _ShapeError(_cell(root), "this is no table", _SHAPE)
    for number, item in enumerate(root.value, 1):
        name, node = item if isinstance(root, MappingNode) else (None, item)
        if isinstance(node, ScalarNode) and not (name and node.value):
            name, pairs = name or node, []
        elif isinstance(node, MappingNode):
            pairs = _pairs(node)
        else:
            raise _ShapeError(_cell(node), "this is no row", _SHAPE)
        entries = [HeadedCell(_cell(name)._replace(text="name"), _cell(name))] if name else []
        entries += [entry for key, value in pairs for entry in _entries(_cell(key), value)]
        yield SheetRow(
            number, (name or node).start_mark.index, [entry for entry in entries if entry.cell.text]
        )


def _pairs(mapping: MappingNode) -> list[tuple[Node, Node]]:
    """Its own keys and values, and those that `<<` brings in."""
    pairs = [(key, value) for key, value in mapping.value if key.value != "<<"]
    for merged in [value for key, value in mapping.value if key.value == "<<"]:
        for other in merged.value if isinstance(merged, SequenceNode) else [merged]:
            if not isinstance(other, MappingNode):
                raise _ShapeError(_cell(other), "`<<` needs another row", "write `<<: *name`")
            taken = {_cell(key).text for key, _ in pairs}
            pairs += [(key, value) for key, value in _pairs(other) if _cell(key).text not in taken]
    return pairs


def _entries(heading: Cell, value: Node) -> Iterator[HeadedCell]:
    """A list is a cell of several lines, and `attributes: {might: 2}` is the column `attributes.might`."""
    if isinstance(value, MappingNode):
        for key, inner in _pairs(value):
            if not _plain(inner):
                raise _ShapeError(
                    _cell(value), "this has no value", "put quotes around text that starts with `{`"
                )
            yield HeadedCell(_cell(key)._replace(text=f"{heading.text}.{_plain(key)}"), _cell(inner))
    elif isinstance(value, SequenceNode):
        yield HeadedCell(heading, _cell(value)._replace(text="\n".join(map(_plain, value.value))))
    else:
        yield HeadedCell(heading, _cell(value))


def _plain(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _ShapeError(_cell(node), "a plain value is needed here", "put quotes around it, if it is text")
    return _cell(node).text


def _cell(node: Node) -> Cell:
    text = node.value if isinstance(node, ScalarNode) else ""
    # An escape such as "\ud83d" gives half of a pair, which no file can hold.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Cell(text.strip(), node.start_mark.index, node.end_mark.index)
