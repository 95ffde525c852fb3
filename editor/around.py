"""The statements that hold a line: its location, its card, its check."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from ..compiler.rechecking import Checked
from ..dsl.diagnostics import Span
from ..dsl.lines import lines_within
from ..dsl.tree import Block, Statement
from ..runtime.words.slots import NewName
from ..runtime.words.vocabulary import Word
from .hover import title_in


class Holder(NamedTuple):
    statement: Statement
    word: Word | None  # as the compiler read it
    name: str  # that it declares
    first: int  # lines of the file
    last: int


class Described(TypedDict):
    word: str
    name: str
    title: str
    line: int
    last: int


def holders(checked: Checked, place: Span) -> Iterator[Holder]:
    """The outermost comes first. A blank line belongs to the blocks that it is indented into."""
    block = checked.statements_at(place)
    text = "".join(place.source.lines[place.line - 1 : place.line])
    depth = 0 if text.strip() else len(text)
    readings = None
    while line := _last_begun(checked, block, place.line):
        first, last = line.number + checked.lines_above(line), last_line(checked, line)
        if place.line > last and not (line.block is not None and depth >= line.column):
            return
        readings = checked.readings.get(line, {}) if readings is None else readings
        reading = readings.get(line)
        fillings = reading.fillings if reading else []
        name = next((line.text[one.start : one.end] for one in fillings if isinstance(one.slot, NewName)), "")
        yield Holder(line, reading.word if reading else None, name, first, last)
        block = line.block or []


def last_line(checked: Checked, line: Statement) -> int:
    """Of its block, in its file."""
    last = [one for one in lines_within(line) if one.source is line.source][-1]
    return checked.lines_above(line) + max(one.number + one.text.count("\n") for one in (line, last))


def described(holder: Holder) -> Described:
    line, word, name, first, last = holder
    return Described(word=word.key if word else "", name=name, title=title_in(line), line=first, last=last)


def _last_begun(checked: Checked, block: Block, number: int) -> Statement | None:
    written = (one for one in block if isinstance(one, Statement) and one.source in checked.chunks)
    begun = [one for one in written if one.number + checked.lines_above(one) <= number]
    return begun[-1] if begun else None
