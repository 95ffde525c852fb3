"""Find the chances for far more states than can be listed, from the last point back.

Each point gets a table with an axis for each cell. A part of the chart, such as a fight, looks at few cells.
So its states are listed for those alone, and each combination of the others is a `Sweeper`'s column.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from ...proving.budget import OutOfReachError
from ...proving.diagrams.space import Set
from ..chart import BitField, ChartPoint, PointKind
from ..graphs import Array, components_in_order
from ..regions import Atlas, Region
from .bounding import Sweeper, is_the_same
from .counting import Census, Listed
from .lumping import mixed

Axes: TypeAlias = dict[BitField, Array]  # for each cell, the numbers of its values, in order

_FEW_STATES = 100_000  # in a loop that is listed as one part
_EDGES_PER_MEGABYTE = 3_000  # in a part
_CHANCES_PER_MEGABYTE = 22_000  # in one part, and again in all the tables that are kept


class ChanceTable(NamedTuple):
    axes: Axes
    chances: Array

    def without(self, field: BitField, *, at_best: bool) -> ChanceTable:
        if field not in self.axes:
            return self
        chances = (np.max if at_best else np.min)(self.chances, list(self.axes).index(field))
        return ChanceTable({one: values for one, values in self.axes.items() if one != field}, chances)

    def trimmed(self) -> ChanceTable:
        """Without the cells that make no difference at all, such as a thing that best play has no use for."""
        table = self
        for field in self.axes:
            if not table.bearing(field):
                axis = list(table.axes).index(field)
                first = table.chances.take([0], axis)
                if (table.chances == first).all():
                    others = {one: values for one, values in table.axes.items() if one != field}
                    table = ChanceTable(others, first.squeeze(axis))
        return table

    def bearing(self, field: BitField) -> float:
        """About how much of a difference the cell makes."""
        if field not in self.axes:
            return 0
        sample = self.chances[
            tuple(
                slice(None, None, 1 if one == field else 1 + len(values) // 4)
                for one, values in self.axes.items()
            )
        ]
        return float(np.ptp(sample, list(self.axes).index(field)).mean() / (sample.mean() or 1))


class _ChartPart:
    """One point, or a small loop."""

    def __init__(self, points: Sequence[ChartPoint], tabler: Tabler) -> None:
        census, inside = tabler.census, set(points)
        self._census, self.looks_at = census, _looked_at(points)
        entered = {point: tabler.axes_at(point, inside) for point in points}
        self.entries = {point: axes for point, axes in entered.items() if axes is not None}
        self._own = {point: _among(axes, self.looks_at) for point, axes in self.entries.items()}
        most_edges = int(census.budget.megabytes * _EDGES_PER_MEGABYTE)
        if sum(map(_size, self._own.values())) > most_edges:
            raise OutOfReachError("there are too many states")
        codes = {point: census.codes_for(axes) for point, axes in self._own.items()}
        graph, self._begun, states = census.listing(codes, inside, most_edges)
        self.exits = {point: listed for point, listed in states.items() if point not in inside}
        self._sweeper, self._states = Sweeper(graph, census.budget), len(graph.is_choice)
        exits = [listed.numbers for listed in self.exits.values()]
        self._exit_rows = self._sweeper.rows[np.concatenate([np.zeros(0, int), *exits])]
        self._edge_rows = len(self._exit_rows) + sum(map(len, self._begun.values()))
        self.points, self.left_aside = points, list[BitField]()

    def tables(
        self, known: dict[ChartPoint, ChanceTable], most: int, *, at_best: bool
    ) -> dict[ChartPoint, ChanceTable]:
        """Beyond the `most` chances, the cells with the least bearing are taken at their best or worst."""
        onward = {point: known.get(point, _NO_CHANCE) for point in self.exits}
        for field in self.left_aside:
            onward = {point: table.without(field, at_best=at_best) for point, table in onward.items()}
        while True:
            columns = self._columns(onward)
            if not columns or self._edge_rows * _size(columns) <= most:
                ends, which = self._cases(onward, columns)
                if not columns or self._states * ends.shape[1] <= most:
                    break
            field = min(columns, key=partial(_worth, onward.values(), columns))
            self.left_aside.append(field)
            onward = {point: table.without(field, at_best=at_best) for point, table in onward.items()}
        chances = np.zeros((self._states, ends.shape[1]))
        chances[self._exit_rows] = ends
        del ends  # for room
        if not self._sweeper.fill(chances):
            raise OutOfReachError("a loop is left too seldom")
        shape = [len(values) for values in columns.values()]
        return {
            point: ChanceTable(
                axes | columns,
                chances[self._sweeper.rows[self._begun[point]]][:, which].reshape(
                    [*map(len, axes.values()), *shape]
                ),
            ).trimmed()
            for point, axes in self._own.items()
        }

    def _cases(self, onward: dict[ChartPoint, ChanceTable], columns: Axes) -> tuple[Array, Array | slice]:
        """The chances at its exits, and each column's case. In a loop it pays that few columns differ."""
        ends, first = np.empty((len(self._exit_rows), *map(len, columns.values()))), 0
        for point, listed in self.exits.items():
            ends[first : first + len(listed.codes)] = self._rows(onward[point], listed, columns)
            first += len(listed.codes)
        ends = ends.reshape(len(ends), _size(columns))
        if len(self.points) == 1:
            return ends, slice(None)
        factors = mixed(np.arange(len(ends), dtype=np.uint64)) | np.uint64(1)
        digests = np.einsum("i,ij->j", factors, ends.view(np.uint64))
        _, firsts, which = np.unique(digests, return_index=True, return_inverse=True)
        cases = ends[:, firsts]
        is_sound = all(np.array_equal(some[which], row) for some, row in zip(cases, ends, strict=True))
        return (cases, which) if is_sound else (ends, slice(None))

    def _columns(self, onward: dict[ChartPoint, ChanceTable]) -> Axes:
        """The cells that it does not look at, and that make a difference later."""
        later = {field for table in onward.values() for field in table.axes if not field.mask & self.looks_at}
        return {
            field: np.unique(np.concatenate([axes[field] for axes in self.entries.values()]))
            for field in sorted(later, key=lambda field: field.shift)
        }

    def _rows(self, table: ChanceTable, listed: Listed, columns: Axes) -> Array:
        """A value that the table lacks is in no state that a game comes to, so any other may stand for it."""
        fields = list(table.axes)
        own, others = [one for one in fields if one not in columns], [one for one in columns if one in fields]
        places = [_places(table.axes[one], self._census.numbers_in(listed.codes, one)) for one in own]
        chances: Array = table.chances.transpose([fields.index(one) for one in (*own, *others)])[None]
        chances = chances[(np.zeros(len(listed.codes) if own else 1, int), *places)]
        for axis, field in enumerate(others, 1):
            if not np.array_equal(table.axes[field], columns[field]):
                chances = chances.take(_places(table.axes[field], columns[field]), axis)
        shape: list[int] = [len(columns[one]) if one in others else 1 for one in columns]
        return np.reshape(chances, [len(chances), *shape])


_NO_CHANCE = ChanceTable({}, np.zeros(()))


class Tabler:
    def __init__(self, census: Census, atlas: Atlas, reach: Region) -> None:
        self.census, self._chart, self._atlas, self._reach = census, census.chart, atlas, reach
        self._axes = {point: self._axes_of(point, states) for point, states in self._reach.items()}
        points = [point for point in self._chart.points if point in self._reach and point.ways]
        self._loops = [list(self._parts(component)) for component in self._components(points)]
        self._tables: dict[ChartPoint, ChanceTable] = {}
        self.most_chances = int(census.budget.megabytes * _CHANCES_PER_MEGABYTE)

    def _axes_of(self, point: ChartPoint, states: Set) -> Axes:
        return {field: np.array(values) for field, values in self._atlas.values_in(states, point).items()}

    def axes_at(self, point: ChartPoint, inside: set[ChartPoint]) -> Axes | None:
        """Of the states in which a game comes to it from outside a part, if any does."""
        states = self._atlas.arriving(point, self._reach, lambda passage: passage.source not in inside)
        if states == self._reach[point]:
            return self._axes[point]
        return self._axes_of(point, states) if states.satisfiable() else None

    def _components(self, points: list[ChartPoint]) -> Iterator[list[ChartPoint]]:
        """The last first."""
        for numbers in components_in_order(len(points), *self._chart.edges(points)):
            yield [points[number] for number in numbers]

    def _parts(self, component: list[ChartPoint]) -> Iterator[_ChartPart]:
        """A large loop is cut at its first point. Its parts are then gone over until nothing changes."""
        pending = [component]
        while pending:
            points = pending.pop()
            looks_at = _looked_at(points)
            if (
                len(points) == 1
                or sum(_size(_among(self._axes[one], looks_at)) for one in points) <= _FEW_STATES
            ):
                yield _ChartPart(points, self)
            else:
                pending += [points[:1], *reversed(list(self._components(points[1:])))]

    def chance(self, most: int, *, at_best: bool) -> float:
        """From the start, with at `most` so many chances in a part.

        What is beyond the chart, or has to be left aside for that, is taken at its best or its worst.
        """
        won = self._chart.of_kind(PointKind.WIN, *[PointKind.BEYOND] * at_best)
        self._tables = dict.fromkeys(won, ChanceTable({}, np.ones(())))
        to_come = set(self._reach)
        for parts in self._loops:
            for part in parts:
                part.left_aside.clear()
            while [part for part in parts if self._update(part, most, at_best=at_best)] and len(parts) > 1:
                pass
            to_come.difference_update(point for part in parts for point in part.points)
            if sum(table.chances.size for table in self._tables.values()) > self.most_chances:
                needed = {self._chart.start, *(way.target for point in to_come for way in point.ways)}
                self._tables = {point: table for point, table in self._tables.items() if point in needed}
        return float(self._tables.get(self._chart.start, _NO_CHANCE).chances.flat[0])

    def _update(self, part: _ChartPart, most: int, *, at_best: bool) -> bool:
        """Returns whether anything has changed."""
        found = part.tables(self._tables, most, at_best=at_best)
        before = [self._tables.get(point, _NO_CHANCE) for point in found]
        self._tables |= found
        return not all(
            list(old.axes) == list(new.axes) and is_the_same(old.chances, new.chances)
            for old, new in zip(before, found.values(), strict=True)
        )

    @property
    def has_left_aside(self) -> bool:
        return any(part.left_aside for parts in self._loops for part in parts)

    def estimate(self, point: ChartPoint, codes: Array) -> Array:
        """From the tables that the last `chance` has left."""
        if (table := self._tables.get(point)) is None:
            return np.full(len(codes), 0 if point.kind in (PointKind.LOSS, PointKind.STOP) else np.nan)
        numbers = {field: self.census.numbers_in(codes, field) for field in table.axes}
        places = {field: _places(values, numbers[field]) for field, values in table.axes.items()}
        chances = np.broadcast_to(table.chances[tuple(places.values())], len(codes)).copy()
        for field, values in table.axes.items():
            chances[values[places[field]] != numbers[field]] = np.nan
        return chances


def _worth(tables: Iterable[ChanceTable], columns: Axes, field: BitField) -> float:
    """What a cell tells, for the room that it takes."""
    return max(one.bearing(field) for one in tables) / float(np.log(len(columns[field]) + 0.01))


def _looked_at(points: Sequence[ChartPoint]) -> int:
    bits = 0
    for way in (way for point in points for way in point.ways):
        bits |= way.tested | way.written
    return bits


def _among(axes: Axes, bits: int) -> Axes:
    return {field: values for field, values in axes.items() if field.mask & bits}


def _size(axes: Axes) -> int:
    return prod(map(len, axes.values()))


def _places(values: Array, wanted: Array) -> Array:
    places: Array = np.minimum(np.searchsorted(values, wanted), len(values) - 1)
    return places
