"""Columns as an editor counts them, and as the compiler does.

The compiler counts characters, after joining accents to their letters. An editor counts the text as it is
stored, in the units that it has agreed on: usually UTF-16, where an emoji is two.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from lsprotocol import types
from pygls.workspace import PositionCodec

from ..dsl.diagnostics import Span


class Text:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.lines = re.split(r"\r\n?|\n", text) if "\r" in text else text.split("\n")
        self._units: Callable[[str], int] = codec.client_num_units

    def range(self, span: Span) -> types.Range:
        start, end = (self.position(span.line, column) for column in (span.column, span.column + span.length))
        return types.Range(start, end)

    def whole_lines(self, first: int, last: int) -> types.Range:
        return types.Range(types.Position(first - 1, 0), self.position(last, len(self._line(last)) * 3 + 1))

    def position(self, line: int, column: int) -> types.Position:
        return types.Position(line - 1, self.character(line, column))

    def character(self, line: int, column: int) -> int:
        text = self._line(line)
        if text.isascii():
            return min(column - 1, len(text))
        stored = bisect_right(range(len(text) + 1), column - 1, key=lambda end: _compiled_length(text[:end]))
        return self._units(text[: stored - 1])

    def column(self, position: types.Position) -> int:
        text = self._line(position.line + 1)
        stored = bisect_left(range(len(text)), position.character, key=lambda end: self._units(text[:end]))
        return _compiled_length(text[:stored]) + 1

    def _line(self, number: int) -> str:
        return self.lines[number - 1] if number <= len(self.lines) else ""


def _compiled_length(text: str) -> int:
    return len(unicodedata.normalize("NFC", text.removeprefix("\ufeff")))
