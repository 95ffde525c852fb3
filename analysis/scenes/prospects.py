"""What a chart says of one seating."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property, partial

from ...runtime import Move, State
from ...runtime.kernel.machine import TABLE
from .chart import GUESS, UNDONE, ChartPosition, PointKind
from .probe import at_rest
from .regions import Atlas, Passage, Region, Spread

_ENDINGS = PointKind.WIN, PointKind.LOSS
_MOST_TRIED = 32  # of a cell's other values


def _is_fair(passage: Passage) -> bool:
    return GUESS not in passage.signs


def _gives_hope(passage: Passage) -> bool:
    return passage.signs.isdisjoint((GUESS, UNDONE))


class ChartProspects:
    """What lies beyond the chart counts as possible, and never as sure."""

    def __init__(self, atlas: Atlas, spread: Spread | None = None) -> None:
        self.atlas = atlas
        self.chart = chart = atlas.chart
        self.spread = spread or atlas.spread(atlas.start)
        self._reach = self.spread.region
        beyond = [point.note for point in chart.of_kind(PointKind.BEYOND) if point in self._reach]
        self.limit: str = beyond[0] if beyond else ""  # why it does not follow every game
        self._is_certain = not beyond and not chart.of_kind(PointKind.DOUBT)
        self._regions: dict[Hashable, Region] = {}

    def signs(self) -> set[Hashable]:
        return self.atlas.signs_in(self._reach)

    def ways_to_win(self) -> list[Move] | None:
        atlas = self.atlas
        is_fair = all(map(_is_fair, atlas.passages()))
        spread = self.spread if is_fair else atlas.spread(atlas.start, _is_fair)
        route = atlas.route(spread, self._at(PointKind.WIN))
        return route and atlas.moves(route)

    def ways_to_stop(self) -> Iterator[list[Move]]:
        """To each line that cannot be carried out, and into a loop that asks nobody."""
        atlas, goals = self.atlas, [{point: states} for point, states in self._at(PointKind.STOP).items()]
        others = {point: states for point, states in self._reach.items() if point.kind not in _SILENT}
        goes_on = atlas.leading_to(others, self._reach, lambda passage: True, surely=True)
        for goal in (*goals, atlas.apart_from(self._reach, goes_on, *_SILENT)):
            if route := atlas.route(self.spread, goal):
                yield atlas.moves(route)

    @cached_property
    def may_stop(self) -> bool:
        return next(self.ways_to_stop(), None) is not None

    def is_safe(self, *, only_wins: bool) -> bool:
        """Whether there is surely a way out, or to a win, wherever players are asked."""
        sure = self._hopeful(only_wins=only_wins, surely=True)
        return not self.limit and not self.atlas.apart_from(
            self._reach, sure, PointKind.QUESTION, PointKind.ASIDE
        )

    def doubtful_way(self) -> str:
        """Where a way out is not sure, in words. It is empty if one always is."""
        unsure = self.atlas.apart_from(
            self._reach, self._hopeful(only_wins=False, surely=True), PointKind.QUESTION
        )
        places = [point.note for point in unsure if point.note]
        return f"the way on from {places[-1]} hangs on them" if places else ""

    def hopeless(self, *, only_wins: bool) -> Region:
        return self.atlas.apart_from(self._reach, self._hopeful(only_wins=only_wins), PointKind.QUESTION)

    def way_into_a_trap(self) -> list[Move] | None:
        route = self.atlas.route(self.spread, self.hopeless(only_wins=False))
        return route and self.atlas.moves(route)

    # Real games

    def positions(self, state: State) -> Iterator[ChartPosition]:
        """Where it is on the chart, and where its scene began, as far as those are within reach."""
        for one in (state, _rested(state)):
            position = one and self.chart.position_of(one)
            if position and self.atlas.holds(self._reach, position):
                yield position

    def may_hope(self, state: State, *, only_wins: bool) -> bool:
        """`False` is certain."""
        position = next(self.positions(state), None)
        return position is None or self.atlas.holds(self._hopeful(only_wins=only_wins), position)

    def is_won_from(self, state: State) -> bool:
        """Whether some game surely is."""
        position = self.chart.position_of(state) if self._is_certain else None
        return position is not None and self.atlas.holds(self._hopeful(only_wins=True), position)

    def culprits(self, state: State, *, only_wins: bool) -> list[int]:
        """The variables of which another value, by itself, would bring back hope."""
        has_hope = partial(self.atlas.holds, self._hopeful(only_wins=only_wins))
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

    def _at(self, *kinds: PointKind) -> Region:
        return {point: states for point, states in self._reach.items() if point.kind in kinds}

    def _hopeful(self, *, only_wins: bool, surely: bool = False) -> Region:
        surely = surely and not self._is_certain
        if (key := (only_wins, surely)) not in self._regions:
            kinds = [*_ENDINGS[: 1 if only_wins else 2], *[PointKind.BEYOND] * (not surely)]
            self._regions[key] = self.atlas.leading_to(
                self._ends(kinds), self._reach, _gives_hope, surely=surely
            )
        return self._regions[key]

    def _ends(self, kinds: list[PointKind]) -> Region:
        return self._at(*kinds)


_SILENT = PointKind.FIXED, PointKind.CHANCE, PointKind.DOUBT, PointKind.ASIDE, PointKind.OPTIONAL


def _rested(state: State) -> State | None:
    if state.rest is None:
        return None
    twin = state.copy()
    twin.values, twin.stacks = list(state.rest.values), {TABLE: at_rest(state)}
    return twin
