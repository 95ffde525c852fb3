"""Columns as an editor counts them, and as the compiler does.

The compiler counts characters, after joining accents to their letters. An editor counts the text as it is
stored, in the units that it has agreed on: usually UTF-16, where an emoji is two.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

from ..dsl.diagnostics import Span

_RUNS = re.compile(r".[^\x00-\x7f]*")  # a character of ASCII never joins the one before it


class DocumentText:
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
        compiled, units = _rulers(text, self._units)
        return units[bisect_right(compiled, column - 1) - 1]

    def column(self, position: types.Position) -> int:
        compiled, units = _rulers(self._line(position.line + 1), self._units)
        return compiled[bisect_left(units, min(position.character, units[-1]))] + 1

    def _line(self, number: int) -> str:
        return self.lines[number - 1] if number <= len(self.lines) else ""


@lru_cache(maxsize=16)
def _rulers(line: str, count_units: Callable[[str], int]) -> tuple[Sequence[int], Sequence[int]]:
    """For each place in a stored line, how much lies before it: for the compiler, and for the editor."""
    units = [0, *accumulate(map(count_units, line))]
    text = line.removeprefix("\ufeff")
    compiled = [0] * (1 + len(line) - len(text))
    if unicodedata.is_normalized("NFC", text):
        return [*compiled, *range(1, len(text) + 1)], units
    for run in _RUNS.findall(text):
        before = compiled[-1]
        compiled += (before + len(unicodedata.normalize("NFC", run[: end + 1])) for end in range(len(run)))
    return compiled, units
