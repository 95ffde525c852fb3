"""Make a chart small: forget what can make no difference, and join points that follow each other."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

from ..proving.budget import Budget
from .chart import CERTAIN, Chart, ChartPoint, PointKind, Way, reachable, sources

_ROUNDS = 3
_FEW_WAYS, _MANY_WAYS = 64, 12_000
_WIDE = 4  # more outcomes than this are mostly dice that are about to be compared
_FEW_CASES = 32
_JOINS = {
    PointKind.FIXED: (PointKind.FIXED, PointKind.CHANCE, PointKind.CHOICE),
    PointKind.CHANCE: (PointKind.FIXED, PointKind.CHANCE),
    PointKind.CHOICE: (PointKind.FIXED, PointKind.CHOICE),
    PointKind.QUESTION: (PointKind.FIXED, PointKind.CHOICE),
}

Bundle: TypeAlias = dict[Hashable, Way]  # ways to one point, by what they do


def reduce_chart(chart: Chart, budget: Budget) -> None:
    """A point that is not kept still has its ways, so that a real game can be found on the chart."""
    masks = [field.mask for field in chart.fields]
    everywhere = points = reachable([chart.start])
    for _ in range(_ROUNDS):
        budget.check()
        _forget(points, lambda ways: _without_idle_tests(ways, masks))
        _bypass(points)
        before, points = len(points), reachable([chart.start])
        if len(points) == before:
            break
    before_each = sources(points)
    for point in points:
        if point in before_each:
            budget.check()
            _Joiner(point, before_each).join()
    chart.points = reachable([chart.start])
    _forget(chart.points, lambda ways: ways)
    for point in chart.points:
        point.is_kept = True
    for point in everywhere:
        point.live = point.live if point.is_kept else -1


def _forget(points: Sequence[ChartPoint], trimmed: Callable[[list[Way]], list[Way]]) -> None:
    """Find the live bits, from none upward, so that what only keeps itself up to date is not among them."""
    before_each, due = sources(points), dict.fromkeys(points)
    writes = {point: list({(way.target, way.written): None for way in point.ways}) for point in points}
    known: dict[ChartPoint, tuple[list[int], list[Way], int]] = {}
    for point in points:
        point.live = 0
    while due:
        point, _ = due.popitem()
        counting = [written & target.live for target, written in writes[point]]
        if point not in known or known[point][0] != counting:
            ways, tested = [_with_live_writes(way) for way in point.ways], 0
            ways = trimmed(ways) if point.kind is PointKind.FIXED else ways
            for way in ways:
                tested |= way.tested
            known[point] = counting, ways, tested
        live = known[point][2]
        for target, written in writes[point]:
            live |= target.live & ~written
        if live & ~point.live:
            point.live |= live
            due |= before_each[point]
    for point in points:
        point.ways = known[point][1]


def _with_live_writes(way: Way) -> Way:
    live = way.target.live
    return way._replace(written=way.written & live, given=way.given & live) if way.written & ~live else way


def _without_idle_tests(ways: list[Way], masks: Sequence[int]) -> list[Way]:
    """A test is idle if the ways are the same for each of its values."""
    if len(ways) < 2:
        return ways
    tested = 0
    for way in ways:
        tested |= way.tested
    for mask in [one for one in masks if one & tested]:
        by_value, others = defaultdict[int, dict[Way, None]](dict), []
        for way in ways:
            if way.tested & mask:
                target, its_tested, needed, *rest = way
                by_value[needed & mask][Way._make((target, its_tested & ~mask, needed & ~mask, *rest))] = None
            else:
                others.append(way)
        if by_value and all(one == next(iter(by_value.values())) for one in by_value.values()):
            ways = [*others, *next(iter(by_value.values()))]
    return ways


def _is_plain(point: ChartPoint) -> bool:
    return (
        point.kind in (PointKind.FIXED, PointKind.CHOICE)
        and len(point.ways) == 1
        and not point.ways[0].tested
    )


def _bypass(points: Sequence[ChartPoint]) -> None:
    """Lead past each point that has one way, whatever the code."""
    for point in reversed(points):
        for at, way in enumerate(point.ways):
            passed = {point}
            while _is_plain(way.target) and way.target not in passed:
                passed.add(way.target)
                point.ways[at] = way = _joined(way, way.target.ways[0])


def _fits(first: Way, second: Way) -> bool:
    known = first.needed & ~first.written | first.given
    return not (known ^ second.needed) & (first.tested | first.written) & second.tested


def _joined(first: Way, second: Way) -> Way:
    _, tested, needed, written, given, signs, moves, weight = first
    live = second.target.live
    return Way(
        second.target,
        tested | second.tested & ~written,
        needed | second.needed & ~written,
        (written | second.written) & live,
        (given & ~second.written | second.given) & live,
        signs | second.signs if second.signs else signs,
        moves + second.moves,
        weight if second.weight is CERTAIN else weight * second.weight,
    )


class _Joiner:
    """Takes into a point those that only it leads to, while it does not grow too large."""

    def __init__(self, point: ChartPoint, before_each: dict[ChartPoint, dict[ChartPoint, None]]) -> None:
        self._point, self._before_each = point, before_each
        self._bundles: dict[ChartPoint, Bundle] = defaultdict(dict)
        self._size, self._cases = 0, 0.0  # the ways; and at a draw, the tested values that they are for

    def join(self) -> None:
        point = self._point
        if point.kind not in _JOINS:
            return
        self._add(point.ways)
        queue = deque(self._bundles)
        while queue:
            following = queue.popleft()
            if following in self._bundles and (ways := self._through(following)) is not None:
                bundle = self._bundles.pop(following).values()
                self._size -= len(bundle)
                self._cases -= sum(float(way.weight) for way in bundle)
                point.kind = following.kind if point.kind is PointKind.FIXED else point.kind
                self._add(ways)
                del self._before_each[following]
                for target in {way.target: None for way in following.ways}:
                    self._before_each[target].pop(following, None)
                    self._before_each[target][point] = None
                    queue.append(target)
        point.ways = [way for bundle in self._bundles.values() for way in bundle.values()]

    def _add(self, ways: Sequence[Way]) -> None:
        adds_up = self._point.kind is PointKind.CHANCE
        for way in ways:
            bundle, deed = self._bundles[way.target], way[1:6]
            if (same := bundle.get(deed)) is None:
                bundle[deed] = way
                self._size += 1
            elif adds_up:
                bundle[deed] = same._replace(weight=same.weight + way.weight)
            self._cases += float(way.weight)

    def _through(self, following: ChartPoint) -> list[Way] | None:
        point, bundle = self._point, self._bundles[following]
        if (
            following is point
            or len(self._before_each[following]) > 1
            or following.is_fated != point.is_fated
        ):
            return None
        if following.kind not in _JOINS[point.kind] or len(bundle) * len(following.ways) > 8 * _MANY_WAYS:
            return None
        if (point.kind, following.kind) == (PointKind.FIXED, PointKind.CHANCE) and self._size > 1:
            return None  # its tests would multiply with all that the dice are compared to
        ways = [_joined(one, two) for one in bundle.values() for two in following.ways if _fits(one, two)]
        is_wide = point.kind is PointKind.CHANCE and self._size > _WIDE * self._cases
        is_cheap = (
            following.kind is PointKind.FIXED or self._cases <= _FEW_CASES or len(self._bundles) > _WIDE
        )
        may_grow = is_wide and is_cheap
        is_small = self._size - len(bundle) + len(ways) <= (_MANY_WAYS if may_grow else _FEW_WAYS)
        return ways if is_small or len(ways) <= len(bundle) + len(following.ways) else None
