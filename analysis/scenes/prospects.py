"""What a chart says of one seating."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property, partial

from ...runtime import Move, State
from ...runtime.kernel.machine import TABLE
from ..proving.budget import Budget
from .chart import GUESS, Chart, ChartPosition, PointKind
from .probe import at_rest
from .regions import Atlas, Passage, Region

_ENDINGS = PointKind.WIN, PointKind.LOSS
_MOST_TRIED = 32  # of a cell's other values


def _is_fair(passage: Passage) -> bool:
    return GUESS not in passage.signs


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
        others = [point for point in self.chart.points if point.kind not in _SILENT]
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

    def way_to_doom(self, fateful: set[Hashable]) -> list[Move] | None:
        """From one question to the next, by no `fateful` block. A choice that is always fatal is told
        first, and bad luck last."""
        atlas, hopeful = self._atlas, self._hopeful(only_wins=True)
        if not (hopeless := self.hopeless(only_wins=True)):
            return None
        asked = {point: states for point, states in hopeful.items() if point.kind is PointKind.QUESTION}

        def is_always_fatal(passage: Passage) -> bool:
            after = atlas.after(asked.get(passage.source, atlas.space.nothing), passage)
            return not (after & hopeful.get(passage.target, atlas.space.nothing)).satisfiable()

        free = [one for one in atlas.passages() if fateful.isdisjoint(one.signs)]
        certain = [one for one in free if one.source.kind is not PointKind.CHANCE]
        plain = [one for one in certain if one.source.kind is not PointKind.QUESTION or is_always_fatal(one)]
        for passages in (plain, certain, free):
            spread = atlas.spread(asked | atlas.start, set(passages).__contains__)
            last = atlas.route(spread, hopeless)
            if last and (first := atlas.route(self._spread, {last.start: last.states})):
                return atlas.moves(first, last)
        return None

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
            goal = self.chart.of_kind(*kinds)
            self._regions[key] = self._atlas.leading_to(goal, self._reach, _is_fair, surely=surely)
        return self._regions[key]


_SILENT = PointKind.FIXED, PointKind.CHANCE, PointKind.DOUBT, PointKind.ASIDE


def _rested(state: State) -> State | None:
    if state.rest is None:
        return None
    twin = state.copy()
    twin.values, twin.stacks = list(state.rest.values), {TABLE: at_rest(state)}
    return twin
