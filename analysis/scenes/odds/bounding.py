"""Close in on each state's chance of a win, with floats."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...proving.budget import Budget
from ..graphs import Array, adjacency, components, stages_of
from .counting import StateGraph

_SETTLED, _NEGLIGIBLE = 1e-14, 1e-30
_SWEEPS, _MOST_CHECKS = 4, 5_000


def without_idling(graph: StateGraph) -> tuple[StateGraph, Array]:
    """Where players can stay for ever and get anywhere meanwhile, one state stands for all.

    It has their ways out to choose from. Then any way of playing comes to an end, so the chances are the only
    solution of their equations. Also returns what stands for each state.
    """
    size, tails, heads = len(graph.is_choice), graph.tails, graph.heads
    while True:
        labels = components(adjacency(size, tails, heads))
        is_inner, leaks = labels[tails] == labels[heads], np.zeros(size, dtype=bool)
        leaks[tails[~is_inner]] = True
        stays = is_inner & ~(leaks & ~graph.is_choice)[tails]
        tails, heads = tails[stays], heads[stays]
        if np.array_equal(stays, is_inner):
            break
    leaders, merged = np.empty(size, np.int32), np.arange(size, dtype=np.int32)
    leaders[labels[tails]] = tails
    merged[tails] = leaders[labels[tails]]
    is_choice = graph.is_choice.copy()
    is_choice[tails] = True
    graph = graph._replace(is_choice=is_choice, tails=merged[graph.tails], heads=merged[graph.heads])
    return graph.only((graph.tails != graph.heads) | ~is_choice[graph.tails]), merged


class _SweepStage(NamedTuple):
    """States that lead only to each other and to earlier stages."""

    rows: slice
    is_cyclic: bool
    draws: csr_array  # for the first of the rows
    choices: list[tuple[Array, Array]]  # each state's first edge, its second, and so on

    def sweep(self, chances: Array) -> None:
        first = self.rows.start
        chances[first : first + self.draws.shape[0]] = self.draws @ chances
        if self.choices:
            (rows, heads), *others = self.choices
            best = chances[heads]
            for some, heads in others:
                best[some] = np.maximum(best[some], chances[heads])
            chances[rows] = best


class Sweeper:
    """Works on a matrix of chances, with a row for each state and a column for each case.

    The rows of the states without edges say how each case ends.
    """

    def __init__(self, graph: StateGraph, budget: Budget) -> None:
        self._budget, size = budget, len(graph.is_choice)
        self.graph, self.merged = without_idling(graph)
        graph = self.graph.only(self.graph.tails != self.graph.heads)  # to stay is to try again
        self.stages = stages = stages_of(size, graph.tails, graph.heads)
        places = np.empty(size, np.int32)
        places[np.argsort(2 * stages + graph.is_choice, kind="stable")] = np.arange(size)
        self.rows: Array = places[self.merged]  # by state
        weights = np.array([float(one) for one in graph.fractions])[graph.weights]
        weights /= np.bincount(graph.tails, weights, size)[graph.tails]
        matrix = csr_array((weights, (places[graph.tails], places[graph.heads])), shape=(size, size))
        counts = np.bincount(2 * stages + graph.is_choice, minlength=2 * stages.max() + 2)
        firsts = np.append(0, np.cumsum(counts)).tolist()
        self._stages = [
            _stage(matrix, *firsts[2 * stage : 2 * stage + 3], is_cyclic=bool(stage % 2))
            for stage in np.flatnonzero(np.bincount(stages)).tolist()
            if stage
        ]

    def fill(self, chances: Array, *, from_above: bool = False) -> bool:
        """Returns whether they have settled. If not, they are still bounds."""
        is_settled = True
        for stage in self._stages:
            self._budget.check()
            if stage.is_cyclic:
                chances[stage.rows] = from_above
                is_settled &= any(self._settles(stage, chances) for _ in range(_MOST_CHECKS))
            else:
                stage.sweep(chances)
        return is_settled

    def _settles(self, stage: _SweepStage, chances: Array) -> bool:
        self._budget.check()
        before = chances[stage.rows].copy()
        for _ in range(_SWEEPS):
            stage.sweep(chances)
        return is_the_same(before, chances[stage.rows])


def is_the_same(before: Array, after: Array) -> bool:
    return before.shape == after.shape and bool((abs(after - before) <= _SETTLED * after + _NEGLIGIBLE).all())


def _stage(matrix: csr_array, first: int, first_choice: int, end: int, *, is_cyclic: bool) -> _SweepStage:
    starts = matrix.indptr[first_choice : end + 1]
    rows, degrees, choices = np.arange(end - first_choice), np.diff(starts), list[tuple[Array, Array]]()
    while len(rows):
        choices.append(
            (rows if choices else rows + first_choice, matrix.indices[starts[rows] + len(choices)])
        )
        rows = rows[degrees[rows] > len(choices)]
    return _SweepStage(slice(first, end), is_cyclic, matrix[first:first_choice], choices)
