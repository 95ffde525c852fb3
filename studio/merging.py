"""Two texts that were both changed from one, as one again."""

from typing import NamedTuple

from rapidfuzz.distance import Indel


class Merged(NamedTuple):
    text: str
    is_clash: bool  # both have changed the same lines. There, mine count.


def merged(base: str, mine: str, other: str) -> Merged:
    was, own, theirs = (text.split("\n") for text in (base, mine, other))
    in_own, in_theirs = _places(was, own), _places(was, theirs)
    untouched = [(at, in_own[at], in_theirs[at]) for at in in_own if at in in_theirs]
    lines, is_clash, last = [], False, (-1, -1, -1)
    for places in (*untouched, (len(was), len(own), len(theirs))):
        between = [
            side[start + 1 : end] for side, start, end in zip((was, own, theirs), last, places, strict=True)
        ]
        # Where no line has come or gone, changes that only lie next to each other do not clash.
        is_aligned = len(set(map(len, between))) == 1
        pieces = [[[line] for line in side] if is_aligned else [side] for side in between]
        for old, my, their in zip(*pieces, strict=True):
            lines += their if my == old else my
            is_clash |= old != my != their != old
        lines += was[places[0] : places[0] + 1]
        last = places
    return Merged("\n".join(lines), is_clash)


def _places(before: list[str], after: list[str]) -> dict[int, int]:
    """Where each line that has stayed is now."""
    numbers = {line: number for number, line in enumerate({*before, *after})}
    edits = Indel.editops([numbers[line] for line in before], [numbers[line] for line in after])
    blocks = edits.as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}
