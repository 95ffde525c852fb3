"""The exact chance of a win: component by component, from the last, and by policy iteration within each."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq

from ...proving.budget import Budget
from ..graphs import Array, components_in_order
from .counting import StateGraph

Rational: TypeAlias = Any  # an `mpq`, which is many times as fast as a `Fraction`
Row: TypeAlias = dict[int, Rational]  # by state, how much of its chance counts

_ZERO, _ONE = mpq(0), mpq(1)


def exact_chance(graph: StateGraph, start: int, wins: list[int], guesses: Array, budget: Budget) -> Fraction:
    """For a graph `without_idling`. The `guesses` at the chances only say which choice to try first."""
    states, ends = np.unique(np.concatenate([[start], graph.tails, graph.heads]), return_inverse=True)
    start, (tails, heads) = int(ends[0]), ends[1:].reshape(2, -1)
    by_tail = np.lexsort((-guesses[graph.heads], tails))
    firsts = np.searchsorted(tails[by_tail], np.arange(len(states) + 1)).tolist()
    fractions = [mpq(one) for one in graph.fractions]
    targets, weights = heads[by_tail].tolist(), [fractions[one] for one in graph.weights[by_tail].tolist()]
    is_choice, chances = (
        graph.is_choice[states].tolist(),
        [_ONE if one in wins else _ZERO for one in states.tolist()],
    )

    def edges(state: int) -> Sequence[tuple[int, Rational]]:
        first, end = firsts[state], firsts[state + 1]
        return list(zip(targets[first:end], weights[first:end], strict=True))

    for members in components_in_order(len(states), tails, heads):
        budget.check()
        component = {state: edges(state) for state in members if firsts[state] < firsts[state + 1]}
        choices = {state: ways[0][0] for state, ways in component.items() if is_choice[state]}
        while True:
            _solve(
                {
                    state: [(choices[state], _ONE)] if state in choices else ways
                    for state, ways in component.items()
                },
                chances,
                budget,
            )
            best = {
                state: max((one for one, _ in component[state]), key=chances.__getitem__) for state in choices
            }
            if not (better := {state: one for state, one in best.items() if chances[one] > chances[state]}):
                break
            choices |= better
    return Fraction(int(chances[start].numerator), int(chances[start].denominator))


def _solve(edges: dict[int, Sequence[tuple[int, Rational]]], chances: list[Rational], budget: Budget) -> None:
    """Gaussian elimination on sparse rows, for these states. The chances of all others are known."""
    rows: dict[int, Row] = {state: {} for state in edges}
    known, users = dict.fromkeys(edges, _ZERO), defaultdict[int, set[int]](set)
    for state, ways in edges.items():
        for target, weight in ways:
            if target in rows:
                rows[state][target] = rows[state].get(target, 0) + weight
                users[target].add(state)
            else:
                known[state] += weight * chances[target]
    for state, row in rows.items():
        if state in row:
            again = 1 / (1 - row.pop(state))
            known[state] *= again
            row.update({target: weight * again for target, weight in row.items()})
        for user in users.pop(state, set()) - {state}:
            budget.check()
            share = rows[user].pop(state)
            known[user] += share * known[state]
            for target, weight in row.items():
                rows[user][target] = rows[user].get(target, 0) + share * weight
                users[target].add(user)
        for target in row:
            users[target].discard(state)
    for state, row in reversed(rows.items()):
        chances[state] = sum((weight * chances[target] for target, weight in row.items()), known[state])
