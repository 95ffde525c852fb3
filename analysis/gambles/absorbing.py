"""Where a chain of draws ends, exactly, however often it may go round."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ..equations import Rational, Terms, rational, solve


def final_chances(steps: Sequence[Terms], start: int, spend: Callable[[float], None]) -> dict[int, Rational]:
    """Of each state that leads nowhere. What they lack of 1 is the chance that it goes round for ever.

    A state is come to as often as those before it are, by their weights. `spend` is told the terms added.
    """
    order = _finishing_order(steps, start)
    sources = defaultdict[int, list[tuple[int, Rational]]](list)
    for state in order:
        for target, weight in steps[state]:
            sources[target].append((state, weight))
    spend(sum(map(len, sources.values())))
    visits = [rational(0)] * len(steps) + [rational(1)]
    sources[start].append((len(steps), rational(1)))
    for part in _components(order, sources):
        inside = set(part)
        is_left = any(target not in inside for state in part for target, _ in steps[state])
        if is_left or not steps[part[0]]:
            solve({state: sources[state] for state in part}, visits, lambda: spend(1))
    return {state: visits[state] for state in order if not steps[state]}


def _finishing_order(steps: Sequence[Terms], start: int) -> list[int]:
    order, seen, path = [], {start}, [(start, iter(steps[start]))]
    while path:
        state, onward = path[-1]
        target = next((target for target, _ in onward if target not in seen), None)
        if target is None:
            order.append(state)
            path.pop()
        else:
            seen.add(target)
            path.append((target, iter(steps[target])))
    return order


def _components(order: list[int], sources: dict[int, list[tuple[int, Rational]]]) -> Iterator[list[int]]:
    """Kosaraju's: the parts in which all lead to each other, each before those that it leads to."""
    left = {state: rank for rank, state in enumerate(order)}
    ranks = left.copy()
    for first in reversed(order):
        if left.pop(first, None) is not None:
            part = [first]
            for state in part:
                part += [source for source, _ in sources[state] if left.pop(source, None) is not None]
            yield sorted(part, key=ranks.__getitem__)
