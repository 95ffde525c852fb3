"""Two texts that were both changed from one, as one again."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel


class Merged(NamedTuple):
    text: str
    is_clash: bool  # both have changed the same lines. There, mine count.


class Change(NamedTuple):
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
    own = set(changes(lines, mine.split("\n")))
    theirs = set(changes(lines, other.split("\n"))) - own
    claimed = set().union(*(change.claims for change in own))
    fitting = {change for change in theirs if claimed.isdisjoint(change.claims)}
    return Merged(applied(lines, own | fitting), is_clash=fitting != theirs)


def applied(lines: list[str], chosen: Iterable[Change]) -> str:
    lines = list(lines)
    for start, end, new in sorted(chosen, reverse=True):
        lines[start:end] = new
    return "\n".join(lines)


def changes(before: list[str], after: list[str]) -> Iterator[Change]:
    numbers = {line: number for number, line in enumerate(dict.fromkeys(before + after))}
    steps = Indel.opcodes([numbers[line] for line in before], [numbers[line] for line in after])
    for is_same, group in groupby(steps, key=lambda step: step.tag == "equal"):
        run = list(group)
        start, end, new = run[0].src_start, run[-1].src_end, after[run[0].dest_start : run[-1].dest_end]
        if not is_same and start < end and new:
            yield from _line_for_line(before[start:end], new, start)
        elif not is_same:
            yield Change(start, end, tuple(new))


def _line_for_line(old: list[str], new: list[str], start: int) -> Iterator[Change]:
    """So that a clash is as small as can be. Lines that come or go above and below are changes apart."""
    fewer, more = sorted((old, new), key=len)
    places = range(len(more) - len(fewer) + 1)
    above = max(places, key=lambda at: Indel.normalized_similarity(fewer[0], more[at]))
    first, new_first = (start + above, 0) if more is old else (start, above)
    last, new_last = first + len(fewer), new_first + len(fewer)
    yield from (Change(at, at + 1, (line,)) for at, line in enumerate(new[new_first:new_last], first))
    rest = Change(start, first, tuple(new[:new_first])), Change(last, start + len(old), tuple(new[new_last:]))
    yield from (one for one in rest if one.lines or one.start < one.end)
