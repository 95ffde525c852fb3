"""Orders for the nodes of a graph that is given as two arrays: the tail and the head of each edge."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

Array: TypeAlias = NDArray[Any]


def adjacency(size: int, tails: Array, heads: Array) -> csr_array:
    return csr_array((np.ones(len(tails), dtype=bool), (tails, heads)), shape=(size, size))


def components(graph: csr_array) -> Array:
    """For each node, the number of the part in which all lead to each other."""
    labels: Array = connected_components(graph, connection="strong")[1]
    return labels


def spans(starts: Array, ends: Array) -> Array:
    """All the numbers of these ranges, one after the other."""
    lengths = ends - starts
    numbers: Array = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    return numbers


def heights(labels: Array, tails: Array, heads: Array) -> Array:
    """For each node, the most components that a path from its own can go on to."""
    size, tails, heads = int(labels.max()) + 1, labels[tails], labels[heads]
    between = tails != heads
    backward = adjacency(size, heads[between], tails[between])
    waiting = np.bincount(backward.indices, minlength=size)
    found, ready, height = np.zeros(size, dtype=np.int32), np.flatnonzero(waiting == 0), 0
    while len(ready):
        found[ready], height = height, height + 1
        before = backward.indices[spans(backward.indptr[ready], backward.indptr[ready + 1])]
        before, counts = np.unique(before, return_counts=True)
        waiting[before] -= counts
        ready = before[waiting[before] == 0]
    return found[labels]


def stages_of(size: int, tails: Array, heads: Array) -> Array:
    """For each node, a number above those of all that it leads to for good. In a loop it is odd."""
    labels, is_looping = components(adjacency(size, tails, heads)), np.zeros(size, dtype=bool)
    is_looping[tails[labels[tails] == labels[heads]]] = True
    stages: Array = 2 * heights(labels, tails, heads) + is_looping
    return stages


def components_in_order(size: int, tails: Array, heads: Array) -> Iterator[list[int]]:
    """Each comes after all that it leads to."""
    if size:
        labels = components(adjacency(size, tails, heads))
        order = np.lexsort((labels, heights(labels, tails, heads))).tolist()
        yield from (list(members) for _, members in groupby(order, labels.tolist().__getitem__))


def loops_first(size: int, tails: Array, heads: Array) -> Iterator[int]:
    """An order in which to go forward. The nodes of a loop are together, with its lowest last, so that
    whoever always takes the first that is due goes round each loop until it is done."""
    pending: list[tuple[Array, Array, Array]] = [(np.arange(size), tails, heads)]
    while pending:
        nodes, tails, heads = pending.pop()
        if len(nodes) == 1:
            yield int(nodes[0])
            continue
        for first, *others in components_in_order(len(nodes), *np.searchsorted(nodes, [tails, heads])):
            pending.append((nodes[[first]], tails, heads))
            if others:
                inside = np.isin(tails, nodes[others]) & np.isin(heads, nodes[others])
                pending.append((nodes[others], tails[inside], heads[inside]))
