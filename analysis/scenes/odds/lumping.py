"""Let one state stand for all that have the same future, so that its fraction is worked out once.

Best play leaves many such, as with and without a thing that its path has no use for.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..graphs import Array
from .counting import StateGraph

_LOST, _WON, _ITSELF = range(3)


def lumped(graph: StateGraph, stages: Array, wins: list[int], chances: Array) -> tuple[StateGraph, Array]:
    """Also returns what stands for each state. `stages` are a `Sweeper`'s.

    A future is known by a hash of 64 bits. Only states whose `chances` agree too are taken for the same.
    """
    futures = np.full(len(stages), _LOST, np.uint64)
    futures[wins] = _WON
    for stage, edges in by_stage(graph, stages):
        hash_futures(edges, futures, stage, may_pass=True)
    states = np.flatnonzero(np.bincount(np.concatenate([graph.tails, graph.heads])))
    states = states[np.argsort(stages[states], kind="stable")]
    _, firsts, which = np.unique(futures[states], return_index=True, return_inverse=True)
    leaders, standing = states[firsts][which], np.arange(len(stages))
    standing[states] = np.where(np.isclose(chances[states], chances[leaders], 1e-9, 0), leaders, states)
    graph = graph.only(standing[graph.tails] == graph.tails)
    return graph._replace(heads=standing[graph.heads]), standing


def by_stage(graph: StateGraph, stages: Array) -> Iterator[tuple[int, StateGraph]]:
    """The edges from the states of each, in the order of their tails."""
    order = np.argsort(stages[graph.tails].astype(np.int64) << 32 | graph.tails)
    in_order = stages[graph.tails[order]]
    for first, end in pairwise(np.flatnonzero(np.diff(in_order, prepend=-1, append=-1)).tolist()):
        yield int(in_order[first]), graph.only(order[first:end])


def hash_futures(graph: StateGraph, futures: Array, stage: int, *, may_pass: bool) -> None:
    """For the states of one stage. If it `may_pass`, one whose edges all have one future has that too."""
    states, firsts = np.unique(graph.tails, return_index=True)
    weights = (2 * graph.weights + graph.is_choice[graph.tails]).astype(np.uint64)
    is_loop = graph.heads == graph.tails

    def of_edges() -> Array:
        onward = np.where(is_loop, np.uint64(_ITSELF), futures[graph.heads])
        return mixed(np.add.reduceat(mixed(mixed(onward) + weights), firsts))

    if stage % 2:  # they lead to each other, and are alike until their edges tell them apart
        futures[states], count = mixed(np.array([stage << 32], np.uint64)), 0
        while count < (count := 1 + int(np.count_nonzero(np.diff(np.sort(futures[states]))))):
            futures[states] = mixed(futures[states]) + of_edges()
    else:
        onward = futures[graph.heads]
        is_passing = np.minimum.reduceat(onward, firsts) == np.maximum.reduceat(onward, firsts)
        futures[states] = np.where(is_passing & may_pass, onward[firsts], of_edges())


def mixed(numbers: Array) -> Array:
    """SplitMix64."""
    numbers = numbers + np.uint64(0x9E3779B97F4A7C15)
    numbers = (numbers ^ numbers >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ numbers >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed: Array = numbers ^ numbers >> np.uint64(31)
    return mixed
