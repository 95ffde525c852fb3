"""Keep a replay as a test."""

from typing import TypedDict

from lsprotocol import types

from ..dsl.diagnostics import Source
from ..dsl.tree import Statement
from .projects import Snapshot
from .prose import TEST

# A writer would take a passing test to mean that the fault has gone.
_ADVICE = """\
# This plays the way into a fault, and passes whether or not that is mended: only the proof can tell.
# Once it is mended, put the moves that lead out in place of the `expect` lines, and end with `expect won`.
"""


class Keeping(TypedDict):
    uri: str
    line: int  # at which the test begins
    edits: list[types.TextEdit]  # none, if it is there already


def appended(snapshot: Snapshot, source: Source, test: str) -> types.TextEdit:
    text = snapshot.text(source)
    end = text.whole_lines(1, len(text.lines)).end
    return types.TextEdit(types.Range(end, end), ("\n\n" if text.lines[-1] else "\n") + _ADVICE + test)


def keeping(snapshot: Snapshot, test: str) -> Keeping:
    """In the file that has the most tests."""
    checked = snapshot.checked
    for source in checked.project.sources:
        if (at := f"{source.text}\n".find(test)) >= 0:
            return Keeping(uri=snapshot.uri(source), line=source.text.count("\n", 0, at) + 1, edits=[])

    def tests_in(source: Source) -> int:
        return sum(isinstance(one, Statement) and one.word == TEST for one in checked.statements_in(source))

    source = max(checked.project.sources, key=tests_in)
    edit = appended(snapshot, source, test)
    line = edit.range.start.line + 1 + edit.new_text.removesuffix(test).count("\n")
    return Keeping(uri=snapshot.uri(source), line=line, edits=[edit])
