"""Find a step that costs the win, and that no `fateful` block excuses."""

from __future__ import annotations

from functools import cached_property

from ...runtime import Move
from ..proving.diagrams.space import Set, minus
from .chart import LEFT_BY_FATE, SPARED, UNDONE, PointKind
from .prospects import ChartProspects
from .regions import Passage, Region, Route


def is_real(passage: Passage) -> bool:
    return passage.signs.isdisjoint((SPARED, UNDONE))


def _may_be_a_slip(passage: Passage) -> bool:
    source = passage.source
    return source.kind in (PointKind.QUESTION, PointKind.CHOICE, PointKind.CHANCE) and not source.is_fated


def _is_within_a_move(passage: Passage) -> bool:
    """Fate's own questions are part of the move that comes to them."""
    return passage.source.kind is not PointKind.QUESTION or passage.source.is_fated


def _goes_on(passage: Passage) -> bool:
    return is_real(passage) and _is_within_a_move(passage)


def _comes_before_fate_leaves(passage: Passage) -> bool:
    return _is_within_a_move(passage) and LEFT_BY_FATE not in passage.signs


def _goes_on_until_fate_leaves(passage: Passage) -> bool:
    return is_real(passage) and _comes_before_fate_leaves(passage)


class SlipProspects(ChartProspects):
    """The `real` prospects, but that a way to the win may leave out `fateful` lines."""

    def __init__(self, real: ChartProspects) -> None:
        super().__init__(real.atlas.whole, None if real.chart.supposes else real.spread)
        self._real_spread = real.spread

    def way_to_doom(self) -> list[Move] | None:
        """By a choice or a draw outside `fateful` blocks, and on to a question. A choice that is always fatal
        is told first, and bad luck last."""
        atlas, hopeful = self.atlas, self._hopeful(only_wins=True)
        if not self.hopeless(only_wins=True):
            return None
        before = atlas.shared(self._real_spread.region, hopeful)
        always, sometimes, by_luck = (dict[Passage, Set]() for _ in range(3))
        for one in atlas.passages():
            if one.source in before and _may_be_a_slip(one):
                after = atlas.after(before[one.source], one)
                if (lost := minus(after, hopeful.get(one.target, atlas.space.nothing))).satisfiable():
                    is_luck = one.source.kind is PointKind.CHANCE
                    (by_luck if is_luck else always if lost == after else sometimes)[one] = lost
        ways = (self._way_through(slips) for slips in (always, sometimes, by_luck) if slips)
        return next(filter(None, ways), None)

    def _way_through(self, slips: dict[Passage, Set]) -> list[Move] | None:
        """Each comes with the states without hope that it leads to."""
        atlas, lost = self.atlas, Region()
        for passage, states in slips.items():
            lost[passage.target] = lost.get(passage.target, atlas.space.nothing) | states
        last = atlas.route(atlas.spread(lost, _goes_on_until_fate_leaves), self._played_on_in_vain)
        if not last:
            spread = atlas.spread(atlas.shared(lost, self._saved_by_undoing), _goes_on)
            last = atlas.route(spread, self._played_on_in_vain)
        if not last:
            return None
        slip = next(
            one for one in slips if one.target is last.start and (slips[one] & last.states).satisfiable()
        )
        before = atlas.space.before(last.states, slip.relation) & self._hopeful(only_wins=True)[slip.source]
        first = atlas.route(self._real_spread, {slip.source: before})
        return first and atlas.moves(first, Route(slip.source, before, [(slip, last.states)]), last)

    @cached_property
    def _played_on_in_vain(self) -> Region:
        """Where players are asked without hope; but not within a `fateful` block that goes on to leave."""
        atlas, hopeless = self.atlas, self.hopeless(only_wins=True)
        within = {point: states for point, states in hopeless.items() if point.is_fated}
        outside = {point: states for point, states in hopeless.items() if not point.is_fated}
        losses = self._at(PointKind.LOSS) if within else {}
        losing = atlas.leading_to(losses, self._reach, _goes_on_until_fate_leaves)
        return outside | atlas.shared(within, losing)

    @cached_property
    def _saved_by_undoing(self) -> Region:
        """Where a `fateful` block that leaves the scene would keep hope, but for other lines of the move.

        To leave out its `go` shows nothing, as the scene may have no other way on.
        """
        atlas, hopeful, leaving = self.atlas, self._hopeful(only_wins=True), Region()
        for one in atlas.passages():
            if LEFT_BY_FATE in one.signs and one.target in hopeful and one.source in self._reach:
                states = atlas.space.before(hopeful[one.target], one.relation) & self._reach[one.source]
                leaving[one.source] = leaving.get(one.source, atlas.space.nothing) | states
        return atlas.leading_to(leaving, self._reach, _comes_before_fate_leaves)

    def _ends(self, kinds: list[PointKind]) -> Region:
        """A scene that runs out only for want of its `go` or `end` is no win."""
        return {
            point: states
            for point, states in self._at(*kinds).items()
            if not (point.kind is PointKind.WIN and point.note) or point in self._real_spread.region
        }
