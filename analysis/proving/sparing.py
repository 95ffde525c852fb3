"""What would have come of a move with some of the lines under `fateful:` left out.

A block can be left out, and so can each plain line in it: so two blocks in a row are as one with both lines.
A loop counts as one line, since without some of its own it might never end.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ...runtime.common.control import Say
from ...runtime.common.loops import LOOP
from ...runtime.kernel.flows import Question
from ...runtime.missions.intentions import Fateful
from ...runtime.words.nodes import TypedNode
from .budget import TooManyError

_Result = TypeVar("_Result")

_MOST_VARIANTS = 300  # of one move


def is_plain(line: TypedNode, step: object) -> bool:
    """It is a loop or has no block; and is neither a question nor prose."""
    return (LOOP in line.word.opens or not line.inner()) and not isinstance(step, Question | Say)


def _lines_outside_loops(node: TypedNode) -> Iterator[TypedNode]:
    for one in node.inner():
        yield one
        yield from () if LOOP in one.word.opens else _lines_outside_loops(one)


class Sparing:
    """A linker shows it each node, and has each step that `is_optional` ask whether it is left out."""

    def __init__(self) -> None:
        self._within: set[int] = set()  # the nodes in `fateful` blocks
        self._kept: tuple[int, ...] | None = None  # by their turn in the move in hand; in a real game, all
        self._turn = 0

    def note(self, node: TypedNode) -> None:
        """Before what is within it is linked. To leave out a block's only line is nothing new."""
        if node.word.make is Fateful and len(lines := [*_lines_outside_loops(node)]) > 1:
            self._within.update(id(line.data) for line in lines)

    def is_optional(self, line: TypedNode, step: object) -> bool:
        return isinstance(step, Fateful) or (id(line.data) in self._within and is_plain(line, step))

    def leaves_out_the_next(self) -> bool:
        self._turn += 1
        return self._kept is not None and self._turn not in self._kept

    def variants(self, play: Callable[[], _Result]) -> Iterator[_Result]:
        """Each way to play it, and first the one without any block. Raises `TooManyError`."""
        tries: list[tuple[int, ...]] = [()]
        for number, kept in enumerate(tries):
            if number == _MOST_VARIANTS:
                raise TooManyError("too many lines under `fateful:` run in one move")
            self._kept, self._turn = kept, 0
            try:
                result = play()
            finally:
                self._kept = None
            turns = range(max(kept, default=0) + 1, self._turn + 1)
            tries += [(*kept, turn) for turn in turns[:_MOST_VARIANTS]]
            yield result
