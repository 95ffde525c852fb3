"""Which text is for players to read, what is stressed in it, and how many words it has."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..compiler.readings import Reading
from ..compiler.rechecking import Checked
from ..compiler.tables import TABLE
from ..dsl.diagnostics import Span
from ..dsl.lines import are_apart, lines_within
from ..dsl.prose import emphases
from ..dsl.tree import Block, Prose, Statement
from ..runtime.common.pictures import FILES
from ..runtime.words.slots import Label, Slot, Wording

TEST = "test"

# Chinese and Japanese have no spaces, and are counted by the character.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w[^\s—\u3040-\u30ff\u3400-\u9fff]*")
_HOLE = re.compile(r"(?<!\\)\{[^{}]*\}")


def is_for_players(reading: Reading, slot: Slot | None) -> bool:
    """Quoted text that is no name of a file."""
    return isinstance(slot, Label | Wording) and not (reading.word and reading.word.key in (*FILES, TABLE))


def paragraphs_in(block: Block) -> list[list[Prose]]:
    paragraphs: list[list[Prose]] = []
    for above, line in pairwise([None, *block]):
        if isinstance(line, Prose) and line.text:
            if not (isinstance(above, Prose) and above.text) or are_apart(above, line):
                paragraphs.append([])
            paragraphs[-1].append(line)
    return paragraphs


def stresses(declaration: Statement | Prose) -> Iterator[tuple[str, Span]]:
    """`bold` or `italic`, for each line that it reaches into."""
    blocks = (one.block for one in lines_within(declaration) if isinstance(one, Statement) and one.block)
    for lines in (lines for block in blocks for lines in paragraphs_in(block)):
        for style, stretch in emphases(lines):
            start, end = stretch.start, stretch.stop
            for line in lines:
                if end > 0 and start < len(line.text):
                    yield style, line.span(max(start, 0), end)
                start, end = start - len(line.text), end - len(line.text)


def word_counts(checked: Checked) -> Counter[str]:
    """By the name of each file and table. A `{value}` is one word, and tests have none."""
    counts = Counter[str]()
    for top in checked.all_statements():
        if isinstance(top, Statement) and top.word != TEST:
            counts[top.source.name] += len(_WORD.findall(_HOLE.sub("x", " ".join(_texts(checked, top)))))
    return counts


def _texts(checked: Checked, declaration: Statement) -> Iterator[str]:
    readings = checked.readings.get(declaration, {})
    for line in lines_within(declaration):
        if isinstance(line, Prose):
            yield line.text
        elif '"' in line.text and (reading := readings.get(line)):
            for one in reading.fillings:
                if is_for_players(reading, one.slot):
                    yield line.text[one.start : one.end]
