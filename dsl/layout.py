"""Nest a file's lines by their indentation."""

from dataclasses import dataclass

from .diagnostics import Diagnostic, Note, Source, Span
from .lines import DEEPEST_NESTING, innermost, logical_lines, too_deep
from .syntax_errors import lookalike
from .tree import Block, Prose, SourceText, Statement


@dataclass(slots=True)
class _Level:
    indent: str
    block: Block
    first: SourceText | None = None
    doubted: bool = False  # its indentation has been reported, so the next lines are not held to it


def parse(source: Source) -> tuple[Block, list[Diagnostic]]:
    """The top-level statements of a file, and every mistake in its shape."""
    layout = _Layout()
    for indent, line in logical_lines(source, layout.found):
        layout.add(indent, line)
    return layout.levels[0].block, layout.found


def lacks_colon(statement: Statement) -> bool:
    """Whether it has a block only because the lines below it are indented."""
    last_line = statement.number + statement.text.count("\n")
    return bool(statement.block and statement.block[0].number > last_line and statement.text[-1:] != ":")


class _Layout:
    def __init__(self) -> None:
        self.found: list[Diagnostic] = []
        self.levels = [_Level("", [])]
        self.previous: Statement | Prose | None = None

    def add(self, indent: str, line: Statement | Prose) -> None:
        level = self.levels[-1]
        if indent != level.indent:
            level = self._level_for(indent, line)
        level.block.append(line)
        self.previous = line

    def _level_for(self, indent: str, line: SourceText) -> _Level:
        levels = self.levels
        if odd := indent.strip(" \t"):
            whole = SourceText(line.source, line.number, 1, indent)
            self.found.append(whole.diagnose(lookalike(indent, indent.index(odd[0]))))
            indent = "".join(character if character == "\t" else " " for character in indent)
        if len(indent) > len(levels[-1].indent) and indent.startswith(levels[-1].indent):
            return self._open(indent, line)
        for depth in range(len(levels) - 1, -1, -1):
            if levels[depth].indent == indent:
                del levels[depth + 1 :]
                return levels[-1]
        return self._stray(indent, line)

    def _open(self, indent: str, line: SourceText) -> _Level:
        parent = innermost(self.previous) if isinstance(self.previous, Statement) else self.previous
        if not isinstance(parent, Statement) or (parent.block is None and parent is not self.previous):
            message = "this line is indented, but no block starts above it"
            return self._doubt(indent, line, message, "line it up with the line above, or end that with `:`")
        if parent.block is None:
            end = parent.span(len(parent.text) - 1, len(parent.text))
            message = "the lines below are indented, but this one has no colon"
            mended = f"{parent.text[-1:]}:"
            self.found.append(
                Diagnostic("missing-colon", message, end, "end it with `:`", replacement=mended)
            )
            parent.block = []
        block = parent.block
        if len(self.levels) > DEEPEST_NESTING:
            if len(self.levels) == DEEPEST_NESTING + 1:
                self.found.append(line.diagnose(too_deep(line)))
            block.append(_unreadable(line))
            block = []
        self.levels.append(_Level(indent, block, line))
        return self.levels[-1]

    def _stray(self, indent: str, line: SourceText) -> _Level:
        """A line that lines up with no open block."""
        above = self.levels[-1]
        if ("\t" in indent) != ("\t" in above.indent) or len(set(indent)) > 1:
            message = "tabs and spaces are mixed here, so it is unclear which block this line belongs to"
            return self._doubt(indent, line, message, "indent with only spaces, or only tabs")
        return self._doubt(
            indent, line, "this line does not line up with any block above it", "move it in or out"
        )

    def _doubt(self, indent: str, line: SourceText, message: str, hint: str) -> _Level:
        """Report the line, and set it aside with its block: a guess at its place would breed false errors."""
        above = self.levels[-1]
        if not any(level.doubted for level in self.levels):
            notes: tuple[Note, ...] = ()
            if above.first:
                start = Span(line.source, above.first.number, 1, len(above.indent))
                notes = (Note(start, "the block above is indented like this"),)
            span = Span(line.source, line.number, 1, len(indent))
            self.found.append(Diagnostic("indentation", message, span, hint, notes))
        aside = _unreadable(line)
        self.levels[min(1, len(self.levels) - 1)].block.append(aside)
        if above.block and above is not self.levels[0]:
            above.block.append(_unreadable(line))
        assert aside.block is not None
        self.levels.append(_Level(indent, aside.block, line, doubted=True))
        return self.levels[-1]


def _unreadable(line: SourceText) -> Statement:
    return Statement(line.source, line.number, line.column, "", (), [])
