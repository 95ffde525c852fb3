"""Two texts that were both changed from one, as one again."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel


class Merged(NamedTuple):
    text: str
    is_clash: bool  # both have changed the same lines. There, mine count.


class _Change(NamedTuple):
    """These lines take the place of those from `start` to before `end`."""

    start: int
    end: int
    lines: tuple[str, ...]

    @property
    def claims(self) -> set[int]:
        """Odd numbers stand for lines, and even ones for the gaps between them."""
        return set(range(2 * self.start + 1, 2 * self.end)) or {2 * self.start}


def merged(base: str, mine: str, other: str) -> Merged:
    lines = base.split("\n")
    own = set(_changes(lines, mine.split("\n")))
    theirs = set(_changes(lines, other.split("\n"))) - own
    claimed = set().union(*(change.claims for change in own))
    fitting = {change for change in theirs if claimed.isdisjoint(change.claims)}
    for start, end, new in sorted(own | fitting, reverse=True):
        lines[start:end] = new
    return Merged("\n".join(lines), is_clash=fitting != theirs)


def _changes(before: list[str], after: list[str]) -> Iterator[_Change]:
    numbers = {line: number for number, line in enumerate(dict.fromkeys(before + after))}
    steps = Indel.opcodes([numbers[line] for line in before], [numbers[line] for line in after])
    for is_same, group in groupby(steps, key=lambda step: step.tag == "equal"):
        run = list(group)
        start, end, new = run[0].src_start, run[-1].src_end, after[run[0].dest_start : run[-1].dest_end]
        if not is_same and 0 < end - start <= len(new):
            yield from _line_for_line(before[start:end], new, start)
        elif not is_same:
            yield _Change(start, end, tuple(new))


def _line_for_line(old: list[str], new: list[str], start: int) -> Iterator[_Change]:
    """So that a clash is as small as can be. Lines that were added above and below are changes apart."""
    first = max(range(len(new) - len(old) + 1), key=lambda at: Indel.normalized_similarity(old[0], new[at]))
    last, end = first + len(old), start + len(old)
    yield from (_Change(at, at + 1, (line,)) for at, line in enumerate(new[first:last], start))
    yield from (
        _Change(at, at, tuple(added)) for at, added in ((start, new[:first]), (end, new[last:])) if added
    )
