"""Rules about which cards lie face up. Only so many can, which limits the layouts and steers the play."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from ...runtime.clocks.cards import SEGMENTS, SuitCard, card
from .judge import Judge, Layout
from .sizes import Sizes
from .unknown import cards_at

_MOST_TRIED = 100_000  # ways to share out the cards, times the ways to share out those that are shown


def with_faces_to_spare(judge: Judge, sizes: Sizes) -> Sizes:
    """The ways for which some cards can be shown so that no rule objects, whatever their values."""
    rulings = judge.of_faces()
    shares = list(_shares(judge.most_shown)) if rulings else []
    if not 0 < len(sizes) * len(shares) <= _MOST_TRIED:
        return sizes

    def may_pass(way: Sequence[int]) -> bool:
        layouts = (
            tuple(map(cards_at, SEGMENTS, way, shown)) for shown in shares if all(map(int.__le__, shown, way))
        )
        return any(judge.may_allow_whole(rulings, layout) for layout in layouts)

    return sizes[[may_pass(way) for way in sizes.tolist()]]


def _shares(most: int) -> Iterator[tuple[int, ...]]:
    for count in range(most + 1):
        for segments in combinations_with_replacement(SEGMENTS, count):
            yield tuple(map(segments.count, SEGMENTS))


def cards_to_show(judge: Judge, layout: Layout, placed: Sequence[SuitCard], most: int) -> Collection[str]:
    """Those that are face up, and the fewest others that the rules need, of at most so many."""
    rulings, shown = judge.of_faces(), {one for one in placed if one.face_up}
    loose = [one for cards in layout for one in cards if one not in placed] if rulings else []
    for count in range(min(most, len(loose)) + 1):
        for more in combinations(loose, count):
            faced = [tuple(card(one, 0, one in shown or one in more) for one in cards) for cards in layout]
            if judge.may_allow_whole(rulings, faced):
                return shown.union(more)
    return shown
