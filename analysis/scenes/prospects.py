"""What a chart says of one seating."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property, partial

from ...runtime import Move, State
from ...runtime.kernel.machine import TABLE
from ..proving.budget import Budget
from ..proving.diagrams.space import Set, minus
from .chart import GUESS, LEFT_BY_FATE, SPARED, UNDONE, Chart, ChartPoint, ChartPosition, PointKind
from .probe import at_rest
from .regions import Atlas, Passage, Region, Route, Spread

_ENDINGS = PointKind.WIN, PointKind.LOSS
_MOST_TRIED = 32  # of a cell's other values


def _is_fair(passage: Passage) -> bool:
    return GUESS not in passage.signs


def _is_real(passage: Passage) -> bool:
    return passage.signs.isdisjoint((SPARED, UNDONE))


def _gives_hope(passage: Passage) -> bool:
    return passage.signs.isdisjoint((GUESS, UNDONE))


def _may_be_a_slip(passage: Passage) -> bool:
    source = passage.source
    return source.kind in (PointKind.QUESTION, PointKind.CHOICE, PointKind.CHANCE) and not source.is_fated


def _is_within_a_move(passage: Passage) -> bool:
    """Fate's own questions are part of the move that comes to them."""
    return passage.source.kind is not PointKind.QUESTION or passage.source.is_fated


def _goes_on(passage: Passage) -> bool:
    return _is_real(passage) and _is_within_a_move(passage)


def _stays_in_the_scene(passage: Passage) -> bool:
    """As far as it is up to fate."""
    return _goes_on(passage) and LEFT_BY_FATE not in passage.signs


class ChartProspects:
    """What lies beyond the chart counts as possible, and never as sure."""

    def __init__(self, chart: Chart, budget: Budget) -> None:
        self.chart, self._atlas = chart, Atlas(chart, budget)
        self._spread = self._atlas.spread(self._atlas.start)
        self._reach = self._spread.region
        beyond = [point.note for point in chart.of_kind(PointKind.BEYOND) if point in self._reach]
        self.limit: str = beyond[0] if beyond else ""  # why it does not follow every game
        self._is_certain = not beyond and not chart.of_kind(PointKind.DOUBT)
        self._regions: dict[Hashable, Region] = {}

    def signs(self) -> set[Hashable]:
        return self._atlas.signs_in(self._reach)

    def ways_to_win(self) -> list[Move] | None:
        atlas = self._atlas
        is_fair = all(map(_is_fair, atlas.passages()))
        spread = self._spread if is_fair else atlas.spread(atlas.start, _is_fair)
        route = atlas.route(spread, self._at(PointKind.WIN))
        return route and atlas.moves(route)

    def ways_to_stop(self) -> Iterator[list[Move]]:
        """To each line that cannot be carried out, and into a loop that asks nobody."""
        atlas, goals = self._atlas, [{point: states} for point, states in self._at(PointKind.STOP).items()]
        others = {point: states for point, states in self._reach.items() if point.kind not in _SILENT}
        goes_on = atlas.leading_to(others, self._reach, lambda passage: True, surely=True)
        for goal in (*goals, atlas.apart_from(self._reach, goes_on, *_SILENT)):
            if route := atlas.route(self._spread, goal):
                yield atlas.moves(route)

    @cached_property
    def may_stop(self) -> bool:
        return next(self.ways_to_stop(), None) is not None

    def is_safe(self, *, only_wins: bool) -> bool:
        """Whether there is surely a way out, or to a win, wherever players are asked."""
        sure = self._hopeful(only_wins=only_wins, surely=True)
        return not self.limit and not self._atlas.apart_from(
            self._reach, sure, PointKind.QUESTION, PointKind.ASIDE
        )

    def doubtful_way(self) -> str:
        """Where a way out is not sure, in words. It is empty if one always is."""
        unsure = self._atlas.apart_from(
            self._reach, self._hopeful(only_wins=False, surely=True), PointKind.QUESTION
        )
        places = [point.note for point in unsure if point.note]
        return f"the way on from {places[-1]} hangs on them" if places else ""

    def hopeless(self, *, only_wins: bool) -> Region:
        return self._atlas.apart_from(self._reach, self._hopeful(only_wins=only_wins), PointKind.QUESTION)

    def way_into_a_trap(self) -> list[Move] | None:
        route = self._atlas.route(self._spread, self.hopeless(only_wins=False))
        return route and self._atlas.moves(route)

    def way_to_doom(self) -> list[Move] | None:
        """By a choice or a draw outside `fateful` blocks, and on to a question. A choice that is always fatal
        is told first, and bad luck last."""
        atlas, hopeful = self._atlas, self._hopeful(only_wins=True)
        if not self.hopeless(only_wins=True):
            return None
        before = atlas.shared(self._real_spread.region, hopeful)
        slips: tuple[dict[Passage, Set], ...] = {}, {}, {}
        for one in atlas.passages():
            if one.source in before and _may_be_a_slip(one):
                after = atlas.after(before[one.source], one)
                if (lost := minus(after, hopeful.get(one.target, atlas.space.nothing))).satisfiable():
                    slips[2 if one.source.kind is PointKind.CHANCE else int(lost != after)][one] = lost
        return next(filter(None, map(self._way_through, filter(None, slips))), None)

    def _way_through(self, slips: dict[Passage, Set]) -> list[Move] | None:
        """Each comes with the states without hope that it leads to."""
        atlas, lost = self._atlas, Region()
        for passage, states in slips.items():
            lost[passage.target] = lost.get(passage.target, atlas.space.nothing) | states
        last = atlas.route(atlas.spread(lost, _stays_in_the_scene), self._played_on_in_vain)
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
        atlas, hopeless = self._atlas, self.hopeless(only_wins=True)
        within = {point: states for point, states in hopeless.items() if point.is_fated}
        losing = (
            atlas.leading_to(self._at(PointKind.LOSS), self._reach, _stays_in_the_scene) if within else {}
        )
        return {point: one for point, one in hopeless.items() if not point.is_fated} | atlas.shared(
            within, losing
        )

    @cached_property
    def _saved_by_undoing(self) -> Region:
        """Where a `fateful` block that leaves the scene would keep hope, but for other lines of the move.

        To leave out its `go` shows nothing, as the scene may have no other way on.
        """
        atlas, hopeful, leaving = self._atlas, self._hopeful(only_wins=True), Region()
        for one in atlas.passages():
            if LEFT_BY_FATE in one.signs and one.target in hopeful and one.source in self._reach:
                states = atlas.space.before(hopeful[one.target], one.relation) & self._reach[one.source]
                leaving[one.source] = leaving.get(one.source, atlas.space.nothing) | states
        return atlas.leading_to(
            leaving, self._reach, lambda one: _is_within_a_move(one) and LEFT_BY_FATE not in one.signs
        )

    # Real games

    def positions(self, state: State) -> Iterator[ChartPosition]:
        """Where it is on the chart, and where its scene began, as far as those are within reach."""
        for one in (state, _rested(state)):
            position = one and self.chart.position_of(one)
            if position and self._atlas.holds(self._reach, position):
                yield position

    def may_hope(self, state: State, *, only_wins: bool) -> bool:
        """`False` is certain."""
        position = next(self.positions(state), None)
        return position is None or self._atlas.holds(self._hopeful(only_wins=only_wins), position)

    def is_won_from(self, state: State) -> bool:
        """Whether some game surely is."""
        position = self.chart.position_of(state) if self._is_certain else None
        return position is not None and self._atlas.holds(self._hopeful(only_wins=True), position)

    def culprits(self, state: State, *, only_wins: bool) -> list[int]:
        """The variables of which another value, by itself, would bring back hope."""
        has_hope = partial(self._atlas.holds, self._hopeful(only_wins=only_wins))
        hopeless = [position for position in self.positions(state) if not has_hope(position)]
        return [
            field.cell.indices[0]
            for field in self.chart.fields
            if len(field.cell.indices) == 1
            and any(
                has_hope(ChartPosition(point, code & ~field.mask | number << field.shift))
                for point, code in hopeless
                for number in range(0, len(field.numbers), 1 + len(field.numbers) // _MOST_TRIED)
            )
        ]

    def _at(self, kind: PointKind) -> Region:
        return {point: states for point, states in self._reach.items() if point.kind is kind}

    def _hopeful(self, *, only_wins: bool, surely: bool = False) -> Region:
        surely = surely and not self._is_certain
        if (key := (only_wins, surely)) not in self._regions:
            kinds = [*_ENDINGS[: 1 if only_wins else 2], *[PointKind.BEYOND] * (not surely)]
            goal = {point: self._reach[point] for point in self.chart.of_kind(*kinds) if self._counts(point)}
            self._regions[key] = self._atlas.leading_to(goal, self._reach, _gives_hope, surely=surely)
        return self._regions[key]

    def _counts(self, end: ChartPoint) -> bool:
        """A scene that runs out only for want of its `go` or `end` is no win."""
        has_run_out = end.kind is PointKind.WIN and end.note
        return end in (self._real_spread.region if has_run_out else self._reach)

    @cached_property
    def _real_spread(self) -> Spread:
        atlas = self._atlas
        return atlas.spread(atlas.start, _is_real) if self.chart.of_kind(PointKind.OPTIONAL) else self._spread


_SILENT = PointKind.FIXED, PointKind.CHANCE, PointKind.DOUBT, PointKind.ASIDE


def _rested(state: State) -> State | None:
    if state.rest is None:
        return None
    twin = state.copy()
    twin.values, twin.stacks = list(state.rest.values), {TABLE: at_rest(state)}
    return twin
