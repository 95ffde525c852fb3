"""The exact chance of a win: component by component, from the last, and by policy iteration within each."""

from fractions import Fraction

import numpy as np
from gmpy2 import mpq

from ...equations import Terms, solve
from ...proving.budget import Budget
from ..graphs import Array, components_in_order
from .counting import StateGraph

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

    def edges(state: int) -> Terms:
        first, end = firsts[state], firsts[state + 1]
        return list(zip(targets[first:end], weights[first:end], strict=True))

    for members in components_in_order(len(states), tails, heads):
        budget.check()
        component = {state: edges(state) for state in members if firsts[state] < firsts[state + 1]}
        choices = {state: ways[0][0] for state, ways in component.items() if is_choice[state]}
        while True:
            solve(
                {
                    state: [(choices[state], _ONE)] if state in choices else ways
                    for state, ways in component.items()
                },
                chances,
                budget.check,
            )
            best = {
                state: max((one for one, _ in component[state]), key=chances.__getitem__) for state in choices
            }
            if not (better := {state: one for state, one in best.items() if chances[one] > chances[state]}):
                break
            choices |= better
    return Fraction(int(chances[start].numerator), int(chances[start].denominator))
